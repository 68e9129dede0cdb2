-- PostgreSQL database dump



SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;


CREATE FUNCTION public.attend_hold() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    UPDATE spells SET attended_at = NEW.at
    WHERE operation_id = NEW.operation_id AND kind = 'held' AND attended_at IS NULL
        AND began_at < NEW.at AND (ended_at IS NULL OR ended_at >= NEW.at);
    RETURN NULL;
END $$;
CREATE FUNCTION public.db_now() RETURNS timestamp with time zone
    LANGUAGE sql
    AS $$SELECT clock_timestamp()$$;
CREATE FUNCTION public.quarter_of(timestamp with time zone) RETURNS timestamp with time zone
    LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN date_bin('00:15:00'::interval, $1, '2000-01-01 00:00:00+00'::timestamp with time zone);
CREATE FUNCTION public.rebuild_tallies() RETURNS void
    LANGUAGE plpgsql
    AS $$
BEGIN
    LOCK TABLE fresh_tallies, tallies IN EXCLUSIVE MODE;
    DELETE FROM fresh_tallies;
    DELETE FROM tallies;
    INSERT INTO tallies
    SELECT quarter_of(at), workflow,
        count(*) FILTER (WHERE source = 'events'),
        count(*) FILTER (WHERE kind = 'duplicate'),
        count(*) FILTER (WHERE kind = 'conflict'),
        count(*) FILTER (WHERE kind = 'ignored'),
        count(*) FILTER (WHERE source = 'operations'),
        count(*) FILTER (WHERE kind = 'send'),
        count(*) FILTER (WHERE kind = 'lookup'),
        count(*) FILTER (WHERE kind = 'confirmed'),
        count(*) FILTER (WHERE kind = 'accepted'),
        count(*) FILTER (WHERE kind = 'delivered'),
        count(*) FILTER (WHERE kind = 'bounced'),
        count(*) FILTER (WHERE kind = 'doubt_began'),
        count(*) FILTER (WHERE kind = 'doubt_settled_alone'),
        count(*) FILTER (WHERE kind = 'doubt_settled_by_person')
    FROM (
        SELECT 'events', received_at, workflow, outcome FROM events
        UNION ALL SELECT 'operations', created_at, workflow, NULL FROM operations
        UNION ALL SELECT 'attempts', started_at, workflow, kind FROM attempts WHERE actor_kind <> 'restore'
        UNION ALL SELECT 'milestones', at, workflow, kind FROM milestones
    ) AS records (source, at, workflow, kind)
    GROUP BY 1, 2;
END $$;
CREATE FUNCTION public.refuse_change() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    RAISE EXCEPTION '% is a permanent record: % is refused', TG_TABLE_NAME, TG_OP;
END $$;


SET default_tablespace = '';

SET default_table_access_method = heap;


CREATE TABLE public.__diesel_schema_migrations (
    version character varying(50) NOT NULL,
    run_on timestamp without time zone DEFAULT CURRENT_TIMESTAMP NOT NULL
);
CREATE TABLE public.accounts (
    name text NOT NULL,
    email text NOT NULL,
    roles text[] NOT NULL,
    password_hash text NOT NULL,
    language text,
    time_zone text,
    theme text NOT NULL,
    created_at timestamp with time zone NOT NULL,
    disabled_at timestamp with time zone
);
CREATE TABLE public.alarms (
    kind text NOT NULL,
    subject text NOT NULL COLLATE pg_catalog."C",
    since timestamp with time zone NOT NULL
);
CREATE TABLE public.announcements (
    id text NOT NULL COLLATE pg_catalog."C",
    audience text NOT NULL,
    kind text NOT NULL,
    workflow text NOT NULL,
    operation_id text COLLATE pg_catalog."C",
    stage text,
    state text,
    reason text,
    owner text,
    created_at timestamp with time zone NOT NULL,
    routed boolean DEFAULT false NOT NULL
);
CREATE TABLE public.attempts (
    operation_id text NOT NULL COLLATE pg_catalog."C",
    number integer NOT NULL,
    id text NOT NULL,
    workflow text NOT NULL,
    stage text NOT NULL COLLATE pg_catalog."C",
    destination text NOT NULL,
    kind text NOT NULL,
    actor_kind text NOT NULL,
    actor text NOT NULL,
    version integer,
    started_at timestamp with time zone NOT NULL,
    deadline timestamp with time zone NOT NULL,
    ended_at timestamp with time zone,
    outcome text,
    cause text,
    late_outcome text,
    freed text,
    resend_of integer,
    protection text DEFAULT '{}'::text NOT NULL,
    external_id text,
    detail text,
    CONSTRAINT ended_with_outcome CHECK (((ended_at IS NULL) = (outcome IS NULL))),
    CONSTRAINT open_send_stands CHECK (((freed IS NULL) OR (ended_at IS NOT NULL)))
);
CREATE TABLE public.audit (
    id text NOT NULL COLLATE pg_catalog."C",
    at timestamp with time zone NOT NULL,
    actor_kind text NOT NULL,
    actor text NOT NULL,
    action text NOT NULL,
    choice text,
    subject text,
    operation_id text COLLATE pg_catalog."C",
    stage text,
    version integer
);
CREATE TABLE public.bulk_items (
    job_id text NOT NULL COLLATE pg_catalog."C",
    operation_id text NOT NULL COLLATE pg_catalog."C",
    "position" integer NOT NULL,
    stage text NOT NULL,
    destination text NOT NULL,
    revision bigint NOT NULL,
    state text NOT NULL,
    refusal text,
    due_at timestamp with time zone NOT NULL
);
CREATE TABLE public.bulk_jobs (
    id text NOT NULL COLLATE pg_catalog."C",
    action text NOT NULL,
    account text NOT NULL,
    created_at timestamp with time zone NOT NULL,
    audit_id text NOT NULL COLLATE pg_catalog."C",
    stopped_at timestamp with time zone,
    stopped_by text
);
CREATE TABLE public.chores (
    name text NOT NULL,
    began_at timestamp with time zone NOT NULL
);
CREATE TABLE public.corrections (
    id text NOT NULL COLLATE pg_catalog."C",
    operation_id text NOT NULL COLLATE pg_catalog."C",
    author text NOT NULL,
    created_at timestamp with time zone NOT NULL,
    data text
);
CREATE TABLE public.dispatches (
    announcement_id text NOT NULL COLLATE pg_catalog."C",
    route text NOT NULL COLLATE pg_catalog."C",
    tries integer DEFAULT 0 NOT NULL,
    due_at timestamp with time zone,
    outcome text,
    CONSTRAINT due_or_settled CHECK (((due_at IS NULL) <> (outcome IS NULL)))
);
CREATE TABLE public.efforts (
    id text NOT NULL COLLATE pg_catalog."C",
    at timestamp with time zone NOT NULL,
    account text NOT NULL,
    declared boolean NOT NULL,
    millis bigint NOT NULL,
    operation_id text NOT NULL COLLATE pg_catalog."C",
    workflow text NOT NULL,
    reason text,
    destination text,
    CONSTRAINT efforts_millis_check CHECK ((millis > 0))
);
CREATE TABLE public.events (
    id text NOT NULL COLLATE pg_catalog."C",
    workflow text NOT NULL COLLATE pg_catalog."C",
    operation_id text COLLATE pg_catalog."C",
    outcome text NOT NULL,
    received_at timestamp with time zone NOT NULL,
    delivery_id text,
    origin text NOT NULL,
    contact text COLLATE pg_catalog."C",
    body bytea,
    data text
);
CREATE TABLE public.fresh_tallies (
    quarter timestamp with time zone NOT NULL,
    workflow text NOT NULL,
    events integer NOT NULL,
    repeats integer NOT NULL,
    conflicts integer NOT NULL,
    ignored integer NOT NULL,
    operations integer NOT NULL,
    sends integer NOT NULL,
    lookups integer NOT NULL,
    effects_confirmed integer NOT NULL,
    mail_accepted integer NOT NULL,
    mail_delivered integer NOT NULL,
    mail_bounced integer NOT NULL,
    unknown_outcomes integer NOT NULL,
    settled_alone integer NOT NULL,
    settled_by_person integer NOT NULL
);
CREATE TABLE public.installation (
    only_row boolean DEFAULT true NOT NULL,
    secret bytea NOT NULL,
    suspect_until timestamp with time zone,
    CONSTRAINT installation_only_row_check CHECK (only_row)
);
CREATE TABLE public.mailboxes (
    destination text NOT NULL,
    numbering text DEFAULT ''::text NOT NULL,
    last_uid bigint DEFAULT 0 NOT NULL,
    turn_at timestamp with time zone NOT NULL,
    read_at timestamp with time zone,
    problem text
);
CREATE TABLE public.milestones (
    at timestamp with time zone NOT NULL,
    kind text NOT NULL,
    operation_id text NOT NULL COLLATE pg_catalog."C",
    stage text NOT NULL,
    workflow text NOT NULL,
    destination text NOT NULL
);
CREATE TABLE public.notes (
    audit_id text NOT NULL COLLATE pg_catalog."C",
    text text NOT NULL
);
CREATE TABLE public.operations (
    id text NOT NULL COLLATE pg_catalog."C",
    workflow text NOT NULL,
    state text NOT NULL,
    reason text,
    owner text,
    stage text,
    destination text,
    created_at timestamp with time zone NOT NULL,
    state_since timestamp with time zone NOT NULL,
    due_at timestamp with time zone,
    queue text NOT NULL COLLATE pg_catalog."C",
    approval_wanted_at timestamp with time zone,
    protected_until timestamp with time zone,
    events bigint NOT NULL,
    erasable boolean DEFAULT false NOT NULL,
    record text NOT NULL
);
CREATE TABLE public.pauses (
    destination text NOT NULL,
    paused boolean NOT NULL,
    changed_at timestamp with time zone NOT NULL,
    changed_by text NOT NULL
);
CREATE TABLE public.receipt_tokens (
    token text NOT NULL COLLATE pg_catalog."C",
    event text NOT NULL,
    seen_at timestamp with time zone NOT NULL
);
CREATE TABLE public.receipts (
    id text NOT NULL COLLATE pg_catalog."C",
    fingerprint text NOT NULL COLLATE pg_catalog."C",
    destination text NOT NULL COLLATE pg_catalog."C",
    received_at timestamp with time zone NOT NULL,
    operation_id text COLLATE pg_catalog."C",
    stage text,
    recipient text NOT NULL COLLATE pg_catalog."C",
    delivery text NOT NULL,
    detail text NOT NULL,
    evidence text NOT NULL,
    CONSTRAINT matched_with_stage CHECK (((operation_id IS NULL) = (stage IS NULL)))
);
CREATE TABLE public.routes (
    name text NOT NULL COLLATE pg_catalog."C",
    free_at timestamp with time zone DEFAULT '-infinity'::timestamp with time zone NOT NULL
);
CREATE TABLE public.sample_history (
    written_at timestamp with time zone NOT NULL
);
CREATE TABLE public.servers (
    id text NOT NULL,
    seen_at timestamp with time zone NOT NULL
);
CREATE TABLE public.setup_links (
    digest bytea NOT NULL,
    expires_at timestamp with time zone NOT NULL
);
CREATE TABLE public.sign_in_tries (
    name_digest bytea NOT NULL,
    address text NOT NULL,
    tries integer NOT NULL,
    expires_at timestamp with time zone NOT NULL
);
CREATE TABLE public.sign_ins (
    digest bytea NOT NULL,
    account text NOT NULL,
    expires_at timestamp with time zone NOT NULL
);
CREATE TABLE public.spells (
    id bigint NOT NULL,
    operation_id text NOT NULL COLLATE pg_catalog."C",
    workflow text NOT NULL,
    kind text NOT NULL,
    reason text,
    destination text,
    began_at timestamp with time zone NOT NULL,
    ended_at timestamp with time zone,
    ended_by_kind text,
    ended_by text,
    attended_at timestamp with time zone
);
ALTER TABLE public.spells ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.spells_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE public.tallies (
    quarter timestamp with time zone NOT NULL,
    workflow text NOT NULL,
    events integer NOT NULL,
    repeats integer NOT NULL,
    conflicts integer NOT NULL,
    ignored integer NOT NULL,
    operations integer NOT NULL,
    sends integer NOT NULL,
    lookups integer NOT NULL,
    effects_confirmed integer NOT NULL,
    mail_accepted integer NOT NULL,
    mail_delivered integer NOT NULL,
    mail_bounced integer NOT NULL,
    unknown_outcomes integer NOT NULL,
    settled_alone integer NOT NULL,
    settled_by_person integer NOT NULL
);
CREATE TABLE public.templates (
    digest text NOT NULL,
    definition text NOT NULL
);
CREATE TABLE public.terms (
    term text NOT NULL COLLATE pg_catalog."C",
    kind text NOT NULL COLLATE pg_catalog."C",
    operation_id text NOT NULL COLLATE pg_catalog."C"
);

ALTER TABLE ONLY public.terms REPLICA IDENTITY FULL;
CREATE TABLE public.tokens (
    name text NOT NULL,
    digest bytea NOT NULL,
    scope text NOT NULL,
    created_at timestamp with time zone NOT NULL,
    last_used_at timestamp with time zone,
    revoked_at timestamp with time zone
);
CREATE TABLE public.versions (
    operation_id text NOT NULL COLLATE pg_catalog."C",
    stage text NOT NULL COLLATE pg_catalog."C",
    number integer NOT NULL,
    digest text NOT NULL,
    author_kind text NOT NULL,
    author text NOT NULL,
    created_at timestamp with time zone NOT NULL,
    content text
);
CREATE TABLE public.visits (
    account text NOT NULL,
    spell_id bigint NOT NULL,
    seen_at timestamp with time zone NOT NULL,
    counted_until timestamp with time zone,
    millis bigint NOT NULL
);
CREATE TABLE public.workflows (
    id text NOT NULL,
    key_spec text NOT NULL,
    retired boolean DEFAULT false NOT NULL
);
INSERT INTO public.__diesel_schema_migrations VALUES ('0001', '2026-12-27 11:17:17.480407');
INSERT INTO public.__diesel_schema_migrations VALUES ('0002', '2026-12-27 11:17:17.480407');
INSERT INTO public.__diesel_schema_migrations VALUES ('0003', '2026-12-27 11:17:17.480407');
INSERT INTO public.__diesel_schema_migrations VALUES ('0004', '2026-12-27 11:17:17.480407');
INSERT INTO public.__diesel_schema_migrations VALUES ('0005', '2026-12-27 11:17:17.480407');
INSERT INTO public.__diesel_schema_migrations VALUES ('0006', '2026-12-27 11:17:17.480407');
INSERT INTO public.accounts VALUES ('both', 'both@example.com', '{operator,approver}', '$argon2id$v=19$m=19456,t=2,p=1$t2KHo+ZMr0MV8qTzmhSWNA$/PamKq2tuINecLdIZ3U6FOuXhRKn49lHneoLtUqDT9Q', NULL, NULL, 'system', '2026-03-02 08:00:00.373429+00', NULL);
INSERT INTO public.accounts VALUES ('everything', 'everything@example.com', '{operator,approver,manager,admin}', '$argon2id$v=19$m=19456,t=2,p=1$LZhCUXgHRVb9V/IC7aHMHQ$UN9Kp3iJT99EHfoN4ZZTg3hvuHuxS/+/caUxZNcm3TI', NULL, NULL, 'system', '2026-03-02 08:00:00.611723+00', NULL);
INSERT INTO public.accounts VALUES ('ops', 'ops@example.com', '{operator}', '$argon2id$v=19$m=19456,t=2,p=1$yor4BtfKLLPUxnMPBkhRgw$rz3Usuyex2rgYxFiVU/Lc19rhOQvdB4zmOKfD23mrA4', NULL, NULL, 'system', '2026-03-02 08:00:00.85748+00', NULL);
INSERT INTO public.accounts VALUES ('ops2', 'ops2@example.com', '{operator}', '$argon2id$v=19$m=19456,t=2,p=1$77MtZEVqhBdo0xjwjKkrag$P6qZzuOTXahSsugPW++gCYr5df8/eC7oAKVQyXTfaeg', NULL, NULL, 'system', '2026-03-02 08:00:01.176494+00', NULL);
INSERT INTO public.accounts VALUES ('approver', 'approver@example.com', '{approver}', '$argon2id$v=19$m=19456,t=2,p=1$D9IHOjfK138icitYM49hPg$fdfMj8XuBUB3MdNvwUUNkrpindcAvgz9Yk1auxyBdTA', NULL, NULL, 'system', '2026-03-02 08:00:01.443038+00', NULL);
INSERT INTO public.accounts VALUES ('approver2', 'approver2@example.com', '{approver}', '$argon2id$v=19$m=19456,t=2,p=1$m8S01b3zGjm84pyxZ+L6dw$wVUTA6YBSc31XAptlsKyC1IwiXKBqK1KLsu9WEEjrPs', NULL, NULL, 'system', '2026-03-02 08:00:01.848004+00', NULL);
INSERT INTO public.accounts VALUES ('manager', 'manager@example.com', '{manager}', '$argon2id$v=19$m=19456,t=2,p=1$iQ0IexgnDkzMXbmBORrG7g$TNsqgf7tbKYMvmzFUjfZYskD969ShoYY3bpFzco60fM', NULL, NULL, 'system', '2026-03-02 08:00:02.175484+00', NULL);
INSERT INTO public.accounts VALUES ('admin', 'admin@example.com', '{admin}', '$argon2id$v=19$m=19456,t=2,p=1$QqCKJ8jo0UaoLcMsJVivrg$wVgVQKDvXSTZ7tjrVXK41nRQMl4D4gpPmQiLtNZwh30', NULL, NULL, 'system', '2026-03-02 08:00:02.509104+00', NULL);
INSERT INTO public.accounts VALUES ('left', 'left@example.com', '{operator}', '$argon2id$v=19$m=19456,t=2,p=1$lqjWlFuD2LAZvlej7l1Iww$YN5uxty4fwc+KOY2evQ455r6no12/QK2Gl6ashlq2Sg', NULL, NULL, 'system', '2026-03-02 08:00:02.917061+00', '2026-03-02 08:00:03.081764+00');






INSERT INTO public.attempts VALUES ('op_1n2tg809gsobuoorkmdq78qk', 1, 'att_1n2tg809gsobuoorkmdq78qk_1_b212a3e5', 'retired', 'task', 'slow', 'send', 'worker', 'worker', 1, '2026-03-02 08:00:04.55766+00', '2026-03-02 08:10:09.55766+00', '2026-03-02 08:00:04.606334+00', 'not_applied', 'deferred', NULL, 'not_applied', NULL, '{"settles_within":{"secs":3600,"nanos":0}}', NULL, 'HTTP 429: {"error":"on cue"}');
INSERT INTO public.attempts VALUES ('op_84lf7hq8b39rv2q5uecuh83k', 1, 'att_84lf7hq8b39rv2q5uecuh83k_1_8906e514', 'patient', 'task', 'gone', 'send', 'worker', 'worker', 1, '2026-03-02 08:00:04.66693+00', '2026-03-02 08:00:19.66693+00', '2026-03-02 08:00:04.705015+00', 'not_applied', 'deferred', NULL, 'not_applied', NULL, '{}', NULL, 'HTTP 429: {"error":"on cue"}');
INSERT INTO public.attempts VALUES ('op_s7a42ilo6fqfm0nvdntajual', 1, 'att_s7a42ilo6fqfm0nvdntajual_1_4210dbf7', 'campaign', 'task', 'crm', 'send', 'worker', 'worker', 1, '2026-03-02 10:00:05.390053+00', '2026-03-02 10:10:10.390053+00', '2026-03-02 10:00:05.461675+00', 'confirmed', NULL, NULL, NULL, NULL, '{}', '4711', NULL);
INSERT INTO public.attempts VALUES ('op_s7a42ilo6fqfm0nvdntajual', 2, 'att_s7a42ilo6fqfm0nvdntajual_2_b2c109f3', 'campaign', 'mail', 'mail', 'send', 'worker', 'worker', 1, '2026-03-02 10:00:05.461675+00', '2026-03-02 10:10:10.461675+00', '2026-03-02 10:00:05.547387+00', 'confirmed', NULL, NULL, NULL, NULL, '{}', NULL, '250 2.0.0 Ok: queued as Q1');
INSERT INTO public.attempts VALUES ('op_2l6v22sj5sas88mefea9ub5i', 1, 'att_2l6v22sj5sas88mefea9ub5i_1_473d8784', 'campaign', 'task', 'crm', 'send', 'worker', 'worker', 1, '2026-03-02 10:00:05.59974+00', '2026-03-02 10:10:10.59974+00', '2026-03-02 10:00:05.645057+00', 'confirmed', NULL, NULL, NULL, NULL, '{}', '4712', NULL);
INSERT INTO public.attempts VALUES ('op_2l6v22sj5sas88mefea9ub5i', 2, 'att_2l6v22sj5sas88mefea9ub5i_2_3686419c', 'campaign', 'mail', 'mail', 'send', 'worker', 'worker', 1, '2026-03-02 10:00:05.645057+00', '2026-03-02 10:10:10.645057+00', '2026-03-02 10:00:05.75309+00', 'confirmed', NULL, NULL, NULL, NULL, '{}', NULL, '250 2.0.0 Ok: queued as Q2');
INSERT INTO public.attempts VALUES ('op_s7a42ilo6fqfm0nvdntajual', 3, 'att_s7a42ilo6fqfm0nvdntajual_3_46f8cd39', 'campaign', 'task', 'crm', 'lookup', 'worker', 'worker', 1, '2026-03-02 10:00:06.096311+00', '2026-03-02 10:10:11.096311+00', '2026-03-02 10:00:06.149783+00', 'absent', NULL, NULL, NULL, NULL, '{}', NULL, NULL);
INSERT INTO public.attempts VALUES ('op_2l6v22sj5sas88mefea9ub5i', 3, 'att_2l6v22sj5sas88mefea9ub5i_3_a8ac05aa', 'campaign', 'task', 'crm', 'lookup', 'worker', 'worker', 1, '2026-03-02 10:00:06.096311+00', '2026-03-02 10:10:11.096311+00', '2026-03-02 10:00:06.173374+00', 'several', NULL, NULL, NULL, NULL, '{}', NULL, '4712, 4713');
INSERT INTO public.attempts VALUES ('op_jnmmd710cq6e1k83t0rudsro', 1, 'att_jnmmd710cq6e1k83t0rudsro_1_6d0b3584', 'campaign', 'task', 'crm', 'send', 'worker', 'worker', 1, '2026-03-02 10:00:06.317834+00', '2026-03-02 10:10:11.317834+00', '2026-03-02 10:00:06.364041+00', 'confirmed', NULL, NULL, NULL, NULL, '{}', '4714', NULL);
INSERT INTO public.attempts VALUES ('op_jnmmd710cq6e1k83t0rudsro', 2, 'att_jnmmd710cq6e1k83t0rudsro_2_9fc88fd', 'campaign', 'mail', 'mail', 'send', 'worker', 'worker', 1, '2026-03-02 10:00:06.364041+00', '2026-03-02 10:10:11.364041+00', '2026-03-02 10:00:06.452955+00', 'confirmed', NULL, NULL, NULL, NULL, '{}', NULL, '250 2.0.0 Ok: queued as Q3');
INSERT INTO public.attempts VALUES ('op_gp3rbir7elm1t67lusqd9i3i', 1, 'att_gp3rbir7elm1t67lusqd9i3i_1_a038e462', 'campaign', 'task', 'crm', 'send', 'worker', 'worker', 1, '2026-03-02 10:00:06.851857+00', '2026-03-02 10:10:11.851857+00', '2026-03-02 10:00:06.883441+00', 'confirmed', NULL, NULL, NULL, NULL, '{}', '4715', NULL);
INSERT INTO public.attempts VALUES ('op_gp3rbir7elm1t67lusqd9i3i', 2, 'att_gp3rbir7elm1t67lusqd9i3i_2_4b959f3d', 'campaign', 'mail', 'mail', 'send', 'worker', 'worker', 1, '2026-03-02 10:00:06.883441+00', '2026-03-02 10:10:11.883441+00', '2026-03-02 10:00:06.950211+00', 'confirmed', NULL, NULL, NULL, NULL, '{}', NULL, '250 2.0.0 Ok: queued as Q4');
INSERT INTO public.attempts VALUES ('op_i94mhtesrne7iai1bv30himk', 1, 'att_i94mhtesrne7iai1bv30himk_1_65edd636', 'campaign', 'task', 'crm', 'send', 'worker', 'worker', 1, '2026-03-02 10:00:07.070494+00', '2026-03-02 10:10:12.070494+00', '2026-03-02 10:00:07.101676+00', 'confirmed', NULL, NULL, NULL, NULL, '{}', '4716', NULL);
INSERT INTO public.attempts VALUES ('op_i94mhtesrne7iai1bv30himk', 2, 'att_i94mhtesrne7iai1bv30himk_2_37a2e4d9', 'campaign', 'mail', 'mail', 'send', 'worker', 'worker', 1, '2026-03-02 10:00:07.101676+00', '2026-03-02 10:10:12.101676+00', '2026-03-02 10:00:07.175254+00', 'confirmed', NULL, NULL, NULL, NULL, '{}', NULL, NULL);
INSERT INTO public.attempts VALUES ('op_usqr48a66aehbbpqmqcaecrk', 1, 'att_usqr48a66aehbbpqmqcaecrk_1_5f11293f', 'campaign', 'task', 'crm', 'send', 'worker', 'worker', 1, '2026-03-02 10:00:07.493625+00', '2026-03-02 10:10:12.493625+00', '2026-03-02 10:00:07.529245+00', 'confirmed', NULL, NULL, NULL, NULL, '{}', '4717', NULL);
INSERT INTO public.attempts VALUES ('op_usqr48a66aehbbpqmqcaecrk', 2, 'att_usqr48a66aehbbpqmqcaecrk_2_e3d195f4', 'campaign', 'mail', 'mail', 'send', 'worker', 'worker', 1, '2026-03-02 10:00:07.529245+00', '2026-03-02 10:10:12.529245+00', '2026-03-02 10:00:07.607213+00', 'confirmed', NULL, NULL, NULL, NULL, '{}', NULL, '250 2.0.0 Ok: queued as Q6');
INSERT INTO public.attempts VALUES ('op_i4ik5pl1ncesr0qbkgnc7pg8', 1, 'att_i4ik5pl1ncesr0qbkgnc7pg8_1_afebbe73', 'campaign', 'task', 'crm', 'send', 'worker', 'worker', 1, '2026-03-02 10:00:07.699001+00', '2026-03-02 10:10:12.699001+00', '2026-03-02 10:00:07.736956+00', 'confirmed', NULL, NULL, NULL, NULL, '{}', '4718', NULL);
INSERT INTO public.attempts VALUES ('op_i4ik5pl1ncesr0qbkgnc7pg8', 2, 'att_i4ik5pl1ncesr0qbkgnc7pg8_2_f31c8ad4', 'campaign', 'mail', 'mail', 'send', 'worker', 'worker', 1, '2026-03-02 10:00:07.736956+00', '2026-03-02 10:10:12.736956+00', '2026-03-02 10:00:07.841648+00', 'confirmed', NULL, NULL, NULL, NULL, '{}', NULL, '250 2.0.0 Ok: queued as Q7');
INSERT INTO public.attempts VALUES ('op_6k1c3tukn3pdc8sej5n64ave', 1, 'att_6k1c3tukn3pdc8sej5n64ave_1_ac99725b', 'campaign', 'task', 'crm', 'send', 'worker', 'worker', 1, '2026-03-02 10:00:08.10542+00', '2026-03-02 10:10:13.10542+00', '2026-03-02 10:00:08.136292+00', 'confirmed', NULL, NULL, NULL, NULL, '{}', '4719', NULL);
INSERT INTO public.attempts VALUES ('op_6k1c3tukn3pdc8sej5n64ave', 2, 'att_6k1c3tukn3pdc8sej5n64ave_2_6f765d30', 'campaign', 'mail', 'mail', 'send', 'worker', 'worker', 1, '2026-03-02 10:00:08.136292+00', '2026-03-02 10:10:13.136292+00', '2026-03-02 10:00:08.233298+00', 'confirmed', NULL, NULL, NULL, NULL, '{}', NULL, '250 2.0.0 Ok: queued as Q8');
INSERT INTO public.attempts VALUES ('op_31i3668d2tik82sslqu79h5n', 1, 'att_31i3668d2tik82sslqu79h5n_1_c53a36c4', 'campaign', 'mail', 'mail', 'send', 'worker', 'worker', 1, '2026-03-02 10:00:08.730594+00', '2026-03-02 10:10:13.730594+00', '2026-03-02 10:00:08.803064+00', 'confirmed', NULL, NULL, NULL, NULL, '{}', NULL, '250 2.0.0 Ok: queued as Q9');
INSERT INTO public.attempts VALUES ('op_d87jkqda54v1l4u98maqi4pk', 1, 'att_d87jkqda54v1l4u98maqi4pk_1_395c75a2', 'campaign', 'task', 'crm', 'send', 'worker', 'worker', 1, '2026-03-02 10:00:08.869233+00', '2026-03-02 10:10:13.869233+00', '2026-03-02 10:00:08.905365+00', 'not_applied', 'refused', NULL, 'not_applied', NULL, '{}', NULL, 'HTTP 422: The subject is too long');
INSERT INTO public.attempts VALUES ('op_24b1eigrnrqd8um334f41dl8', 1, 'att_24b1eigrnrqd8um334f41dl8_1_f54a2776', 'campaign', 'task', 'crm', 'send', 'worker', 'worker', 1, '2026-03-02 10:00:09.133733+00', '2026-03-02 10:10:14.133733+00', '2026-03-02 10:00:09.16511+00', 'not_applied', 'refused', NULL, 'not_applied', NULL, '{}', NULL, 'HTTP 422: The subject is too long');
INSERT INTO public.attempts VALUES ('op_ul73t4kknltce9401t5jasnv', 1, 'att_ul73t4kknltce9401t5jasnv_1_16eeefe5', 'campaign', 'task', 'crm', 'send', 'worker', 'worker', 1, '2026-03-02 10:00:09.478998+00', '2026-03-02 10:10:14.478998+00', '2026-03-02 10:00:09.510355+00', 'not_applied', 'refused', NULL, 'not_applied', NULL, '{}', NULL, 'HTTP 422: The subject is too long');
INSERT INTO public.attempts VALUES ('op_ul73t4kknltce9401t5jasnv', 2, 'att_ul73t4kknltce9401t5jasnv_2_f13b6b8', 'campaign', 'task', 'crm', 'resolve', 'person', 'ops', 1, '2026-03-02 10:00:09.65329+00', '2026-03-02 10:00:09.65329+00', '2026-03-02 10:00:09.65329+00', 'skipped', NULL, NULL, NULL, NULL, '{}', NULL, NULL);
INSERT INTO public.attempts VALUES ('op_ul73t4kknltce9401t5jasnv', 3, 'att_ul73t4kknltce9401t5jasnv_3_9b513c52', 'campaign', 'mail', 'mail', 'send', 'worker', 'worker', 1, '2026-03-02 10:00:09.65329+00', '2026-03-02 10:10:14.65329+00', '2026-03-02 10:00:09.715747+00', 'confirmed', NULL, NULL, NULL, NULL, '{}', NULL, '250 2.0.0 Ok: queued as Q10');
INSERT INTO public.attempts VALUES ('op_8ubpddt0ndinmqbss0g4ak3i', 1, 'att_8ubpddt0ndinmqbss0g4ak3i_1_508e850f', 'campaign', 'task', 'crm', 'send', 'worker', 'worker', 1, '2026-03-02 10:00:09.807416+00', '2026-03-02 10:10:14.807416+00', '2026-03-02 10:00:09.831945+00', 'not_applied', 'refused', NULL, 'not_applied', NULL, '{}', NULL, 'HTTP 422: The subject is too long');
INSERT INTO public.attempts VALUES ('op_8ubpddt0ndinmqbss0g4ak3i', 2, 'att_8ubpddt0ndinmqbss0g4ak3i_2_d0696531', 'campaign', 'task', 'crm', 'hand_off', 'person', 'ops', 1, '2026-03-02 10:00:10.013036+00', '2026-03-02 10:00:10.013036+00', '2026-03-02 10:00:10.013036+00', 'handed_off', NULL, NULL, NULL, NULL, '{}', NULL, NULL);
INSERT INTO public.attempts VALUES ('op_g3op2fahni3o3aue1l5jm6m1', 1, 'att_g3op2fahni3o3aue1l5jm6m1_1_1809dd81', 'campaign', 'task', 'crm', 'send', 'worker', 'worker', 1, '2026-03-02 10:00:10.157955+00', '2026-03-02 10:10:15.157955+00', '2026-03-02 10:00:10.190695+00', 'not_applied', 'deferred', NULL, 'not_applied', NULL, '{}', NULL, 'HTTP 429: {"error":"on cue"}');
INSERT INTO public.attempts VALUES ('op_g3op2fahni3o3aue1l5jm6m1', 2, 'att_g3op2fahni3o3aue1l5jm6m1_2_c5d1693a', 'campaign', 'task', 'crm', 'send', 'worker', 'worker', 1, '2026-03-02 10:00:10.368926+00', '2026-03-02 10:10:15.368926+00', '2026-03-02 10:00:10.396666+00', 'not_applied', 'deferred', NULL, 'not_applied', NULL, '{}', NULL, 'HTTP 429: {"error":"on cue"}');
INSERT INTO public.attempts VALUES ('op_egjmp6emdqlfq1keqj3ir24j', 1, 'att_egjmp6emdqlfq1keqj3ir24j_1_500e48f7', 'campaign', 'task', 'crm', 'send', 'worker', 'worker', 1, '2026-03-02 10:00:10.467975+00', '2026-03-02 10:10:15.467975+00', '2026-03-02 10:00:10.517747+00', 'not_applied', 'deferred', NULL, 'not_applied', NULL, '{}', NULL, 'HTTP 429: {"error":"on cue"}');
INSERT INTO public.attempts VALUES ('op_egjmp6emdqlfq1keqj3ir24j', 2, 'att_egjmp6emdqlfq1keqj3ir24j_2_4bc63384', 'campaign', 'task', 'crm', 'send', 'worker', 'worker', 1, '2026-03-02 10:00:10.706529+00', '2026-03-02 10:10:15.706529+00', '2026-03-02 10:00:10.733306+00', 'not_applied', 'deferred', NULL, 'not_applied', NULL, '{}', NULL, 'HTTP 429: {"error":"on cue"}');
INSERT INTO public.attempts VALUES ('op_egjmp6emdqlfq1keqj3ir24j', 3, 'att_egjmp6emdqlfq1keqj3ir24j_3_caa553a6', 'campaign', 'task', 'crm', 'send', 'person', 'ops', 1, '2026-03-02 10:00:11.260978+00', '2026-03-02 10:10:16.260978+00', '2026-03-02 10:00:11.295456+00', 'confirmed', NULL, NULL, NULL, NULL, '{}', '4720', NULL);
INSERT INTO public.attempts VALUES ('op_egjmp6emdqlfq1keqj3ir24j', 4, 'att_egjmp6emdqlfq1keqj3ir24j_4_adbd1f36', 'campaign', 'mail', 'mail', 'send', 'worker', 'worker', 1, '2026-03-02 10:00:11.295456+00', '2026-03-02 10:10:16.295456+00', '2026-03-02 10:00:11.382474+00', 'confirmed', NULL, NULL, NULL, NULL, '{}', NULL, '250 2.0.0 Ok: queued as Q11');
INSERT INTO public.attempts VALUES ('op_vnmbg3g9otgf8cpss27pah85', 1, 'att_vnmbg3g9otgf8cpss27pah85_1_3f38a722', 'campaign', 'task', 'crm', 'send', 'worker', 'worker', 1, '2026-03-02 10:00:11.448992+00', '2026-03-02 10:10:16.448992+00', '2026-03-02 10:00:11.486303+00', 'unknown', 'no_reply', NULL, NULL, NULL, '{}', NULL, 'connection closed before message completed');
INSERT INTO public.attempts VALUES ('op_vnmbg3g9otgf8cpss27pah85', 2, 'att_vnmbg3g9otgf8cpss27pah85_2_c89680ba', 'campaign', 'task', 'crm', 'lookup', 'worker', 'worker', 1, '2026-03-02 10:00:11.486303+00', '2026-03-02 10:10:16.486303+00', '2026-03-02 10:00:11.529038+00', 'found', NULL, NULL, NULL, NULL, '{}', '4721', NULL);
INSERT INTO public.attempts VALUES ('op_vnmbg3g9otgf8cpss27pah85', 3, 'att_vnmbg3g9otgf8cpss27pah85_3_966af416', 'campaign', 'mail', 'mail', 'send', 'worker', 'worker', 1, '2026-03-02 10:00:11.529038+00', '2026-03-02 10:10:16.529038+00', '2026-03-02 10:00:11.625338+00', 'confirmed', NULL, NULL, NULL, NULL, '{}', NULL, '250 2.0.0 Ok: queued as Q12');
INSERT INTO public.attempts VALUES ('op_ijqr223lgc6jgplae2s1cakl', 2, 'att_ijqr223lgc6jgplae2s1cakl_2_c8cf048e', 'archive', 'task', 'paused-crm', 'send', 'worker', 'worker', 1, '2026-03-02 10:00:17.030344+00', '2026-03-02 10:10:22.030344+00', '2026-03-02 10:00:17.04639+00', 'not_applied', 'deferred', NULL, 'not_applied', NULL, '{}', NULL, 'HTTP 429: {"error":"on cue"}');
INSERT INTO public.attempts VALUES ('op_10oiebq8gpt0mj0l9jc90ple', 1, 'att_10oiebq8gpt0mj0l9jc90ple_1_2f2238ba', 'patient', 'task', 'slow', 'send', 'worker', 'worker', 1, '2026-03-02 10:00:17.7172+00', '2026-03-02 10:10:22.7172+00', '2026-03-02 10:00:17.737263+00', 'not_applied', 'deferred', NULL, 'not_applied', NULL, '{"settles_within":{"secs":3600,"nanos":0}}', NULL, 'HTTP 429: {"error":"on cue"}');
INSERT INTO public.attempts VALUES ('op_gg86d33tav2ujfo2kpsir1gb', 1, 'att_gg86d33tav2ujfo2kpsir1gb_1_8047c57d', 'campaign', 'task', 'crm', 'send', 'worker', 'worker', 1, '2026-03-02 10:00:11.703519+00', '2026-03-02 10:10:16.703519+00', '2026-03-02 10:00:11.732397+00', 'unknown', 'no_reply', NULL, NULL, NULL, '{}', NULL, 'connection closed before message completed');
INSERT INTO public.attempts VALUES ('op_gg86d33tav2ujfo2kpsir1gb', 2, 'att_gg86d33tav2ujfo2kpsir1gb_2_d07b10d4', 'campaign', 'task', 'crm', 'lookup', 'worker', 'worker', 1, '2026-03-02 10:00:11.732397+00', '2026-03-02 10:10:16.732397+00', '2026-03-02 10:00:11.770484+00', 'absent', NULL, NULL, NULL, NULL, '{}', NULL, NULL);
INSERT INTO public.attempts VALUES ('op_gg86d33tav2ujfo2kpsir1gb', 3, 'att_gg86d33tav2ujfo2kpsir1gb_3_32d340a', 'campaign', 'task', 'crm', 'lookup', 'worker', 'worker', 1, '2026-03-02 10:00:11.934028+00', '2026-03-02 10:10:16.934028+00', '2026-03-02 10:00:11.966085+00', 'absent', NULL, NULL, NULL, NULL, '{}', NULL, NULL);
INSERT INTO public.attempts VALUES ('op_9t1urb6ko3g8ble2dm2e2t7c', 2, 'att_9t1urb6ko3g8ble2dm2e2t7c_2_530b1f43', 'campaign', 'task', 'crm', 'lookup', 'worker', 'worker', 1, '2026-03-02 10:00:12.070324+00', '2026-03-02 10:10:17.070324+00', '2026-03-02 10:00:12.117213+00', 'absent', NULL, NULL, NULL, NULL, '{}', NULL, NULL);
INSERT INTO public.attempts VALUES ('op_9t1urb6ko3g8ble2dm2e2t7c', 1, 'att_9t1urb6ko3g8ble2dm2e2t7c_1_514053e8', 'campaign', 'task', 'crm', 'send', 'worker', 'worker', 1, '2026-03-02 10:00:12.041908+00', '2026-03-02 10:10:17.041908+00', '2026-03-02 10:00:12.070324+00', 'unknown', 'no_reply', NULL, 'attested', NULL, '{}', NULL, 'connection closed before message completed');
INSERT INTO public.attempts VALUES ('op_9t1urb6ko3g8ble2dm2e2t7c', 3, 'att_9t1urb6ko3g8ble2dm2e2t7c_3_def7ce36', 'campaign', 'task', 'crm', 'lookup', 'worker', 'worker', 1, '2026-03-02 10:00:12.330568+00', '2026-03-02 10:10:17.330568+00', '2026-03-02 10:00:12.34717+00', 'absent', NULL, NULL, NULL, NULL, '{}', NULL, NULL);
INSERT INTO public.attempts VALUES ('op_9t1urb6ko3g8ble2dm2e2t7c', 4, 'att_9t1urb6ko3g8ble2dm2e2t7c_4_ba019d33', 'campaign', 'task', 'crm', 'lookup', 'person', 'both', 1, '2026-03-02 10:00:12.774054+00', '2026-03-02 10:10:17.774054+00', '2026-03-02 10:00:12.790824+00', 'absent', NULL, NULL, NULL, NULL, '{}', NULL, NULL);
INSERT INTO public.attempts VALUES ('op_9t1urb6ko3g8ble2dm2e2t7c', 5, 'att_9t1urb6ko3g8ble2dm2e2t7c_5_34988aa7', 'campaign', 'task', 'crm', 'resolve', 'person', 'both', 1, '2026-03-02 10:00:12.790824+00', '2026-03-02 10:00:12.790824+00', '2026-03-02 10:00:12.790824+00', 'not_applied', NULL, NULL, NULL, NULL, '{}', NULL, NULL);
INSERT INTO public.attempts VALUES ('op_iuhsiq5end1csghlsfbgafvk', 1, 'att_iuhsiq5end1csghlsfbgafvk_1_890992df', 'campaign', 'task', 'crm', 'send', 'worker', 'worker', 1, '2026-03-02 10:00:12.858566+00', '2026-03-02 10:10:17.858566+00', '2026-03-02 10:00:12.882373+00', 'confirmed', NULL, NULL, NULL, NULL, '{}', '4722', NULL);
INSERT INTO public.attempts VALUES ('op_iuhsiq5end1csghlsfbgafvk', 2, 'att_iuhsiq5end1csghlsfbgafvk_2_eed76ec', 'campaign', 'mail', 'mail', 'send', 'worker', 'worker', 1, '2026-03-02 10:00:12.882373+00', '2026-03-02 10:10:17.882373+00', '2026-03-02 10:00:12.953605+00', 'unknown', 'no_reply', NULL, NULL, NULL, '{}', NULL, 'the mail was written, and no readable reply came: incomplete response');
INSERT INTO public.attempts VALUES ('op_s0kbn76i8gaa8ethhr94pm26', 3, 'att_s0kbn76i8gaa8ethhr94pm26_3_65b4a002', 'campaign', 'mail', 'mail', 'resolve', 'person', 'ops', 1, '2026-03-02 10:00:13.228933+00', '2026-03-02 10:00:13.228933+00', '2026-03-02 10:00:13.228933+00', 'applied', NULL, NULL, NULL, NULL, '{}', NULL, NULL);
INSERT INTO public.attempts VALUES ('op_a05q9ai14f8bjngg8cn20h5u', 1, 'att_a05q9ai14f8bjngg8cn20h5u_1_77eeab7e', 'reviewed', 'task', 'crm', 'send', 'worker', 'worker', 1, '2026-03-02 10:00:16.654154+00', '2026-03-02 10:10:21.654154+00', '2026-03-02 10:00:16.684744+00', 'confirmed', NULL, NULL, NULL, NULL, '{}', '4731', NULL);
INSERT INTO public.attempts VALUES ('op_ijqr223lgc6jgplae2s1cakl', 1, 'att_ijqr223lgc6jgplae2s1cakl_1_d8167658', 'archive', 'task', 'paused-crm', 'send', 'worker', 'worker', 1, '2026-03-02 10:00:16.782462+00', '2026-03-02 10:10:21.782462+00', '2026-03-02 10:00:16.813162+00', 'not_applied', 'deferred', NULL, 'not_applied', NULL, '{}', NULL, 'HTTP 429: {"error":"on cue"}');
INSERT INTO public.attempts VALUES ('op_9rmvhatkoorhuc4tc9itlhhc', 1, 'att_9rmvhatkoorhuc4tc9itlhhc_1_23306f8e', 'patient', 'task', 'slow', 'send', 'worker', 'worker', 1, '2026-03-02 10:00:17.79432+00', '2026-03-02 10:10:22.79432+00', '2026-03-02 10:00:17.825474+00', 'unknown', 'no_reply', NULL, NULL, NULL, '{"settles_within":{"secs":3600,"nanos":0}}', NULL, 'connection closed before message completed');
INSERT INTO public.attempts VALUES ('op_9rmvhatkoorhuc4tc9itlhhc', 2, 'att_9rmvhatkoorhuc4tc9itlhhc_2_541c4352', 'patient', 'task', 'slow', 'lookup', 'worker', 'worker', 1, '2026-03-02 10:00:17.825474+00', '2026-03-02 10:10:22.825474+00', '2026-03-02 10:00:17.858274+00', 'inconclusive', NULL, NULL, NULL, NULL, '{}', NULL, 'HTTP 500: {"error":"on cue"}');
INSERT INTO public.attempts VALUES ('op_f9t4pnfdi4v0cgec7ivbeqpa', 1, 'att_f9t4pnfdi4v0cgec7ivbeqpa_1_75be5617', 'patient', 'task', 'slow', 'send', 'worker', 'worker', 1, '2026-03-02 10:00:17.915798+00', '2026-03-02 10:10:22.915798+00', '2026-03-02 10:00:17.953657+00', 'unknown', 'no_reply', NULL, NULL, NULL, '{"settles_within":{"secs":3600,"nanos":0}}', NULL, 'connection closed before message completed');
INSERT INTO public.attempts VALUES ('op_f9t4pnfdi4v0cgec7ivbeqpa', 2, 'att_f9t4pnfdi4v0cgec7ivbeqpa_2_9fe80444', 'patient', 'task', 'slow', 'lookup', 'worker', 'worker', 1, '2026-03-02 10:00:17.953657+00', '2026-03-02 10:10:22.953657+00', '2026-03-02 10:00:17.982975+00', 'inconclusive', NULL, NULL, NULL, NULL, '{}', NULL, 'HTTP 500: {"error":"on cue"}');
INSERT INTO public.attempts VALUES ('op_aq4ficm0tjakqtborhqkneu7', 1, 'att_aq4ficm0tjakqtborhqkneu7_1_2464c756', 'guarded', 'task', 'caller', 'send', 'token', 'tests', 1, '2026-03-02 10:00:18.198578+00', '2026-03-02 10:10:23.198578+00', NULL, NULL, NULL, NULL, NULL, NULL, '{}', NULL, NULL);
INSERT INTO public.attempts VALUES ('op_ah8lda9c6b38uodg64c2fanj', 1, 'att_ah8lda9c6b38uodg64c2fanj_1_3cc28cdb', 'campaign', 'task', 'crm', 'send', 'worker', 'worker', 1, '2026-03-02 10:00:18.22648+00', '2026-03-02 10:10:23.22648+00', NULL, NULL, NULL, NULL, NULL, NULL, '{}', NULL, NULL);
INSERT INTO public.attempts VALUES ('op_174743qelk0eg3vpf0hhhsai', 1, 'att_174743qelk0eg3vpf0hhhsai_1_591e031e', 'keyed', 'task', 'keyed', 'send', 'worker', 'worker', 1, '2026-03-02 10:00:18.302765+00', '2026-03-02 10:10:23.302765+00', NULL, NULL, NULL, NULL, NULL, NULL, '{"idempotency_window":{"secs":3600,"nanos":0}}', NULL, NULL);
INSERT INTO public.attempts VALUES ('op_s0kbn76i8gaa8ethhr94pm26', 1, 'att_s0kbn76i8gaa8ethhr94pm26_1_60c08369', 'campaign', 'task', 'crm', 'send', 'worker', 'worker', 1, '2026-03-02 10:00:13.003898+00', '2026-03-02 10:10:18.003898+00', '2026-03-02 10:00:13.030399+00', 'confirmed', NULL, NULL, NULL, NULL, '{}', '4723', NULL);
INSERT INTO public.attempts VALUES ('op_s0kbn76i8gaa8ethhr94pm26', 2, 'att_s0kbn76i8gaa8ethhr94pm26_2_784d23f3', 'campaign', 'mail', 'mail', 'send', 'worker', 'worker', 1, '2026-03-02 10:00:13.030399+00', '2026-03-02 10:10:18.030399+00', '2026-03-02 10:00:13.100237+00', 'unknown', 'no_reply', NULL, NULL, NULL, '{}', NULL, 'the mail was written, and no readable reply came: incomplete response');
INSERT INTO public.attempts VALUES ('op_4kecs95stufii9b346ipspt2', 1, 'att_4kecs95stufii9b346ipspt2_1_56b85fa8', 'reviewed', 'task', 'crm', 'send', 'worker', 'worker', 1, '2026-03-02 10:00:13.333875+00', '2026-03-02 10:10:18.333875+00', '2026-03-02 10:00:13.361148+00', 'confirmed', NULL, NULL, NULL, NULL, '{}', '4724', NULL);
INSERT INTO public.attempts VALUES ('op_8cbpf1bhvk0j1pb7rb4i7jed', 1, 'att_8cbpf1bhvk0j1pb7rb4i7jed_1_d9b36cf7', 'campaign', 'task', 'crm', 'send', 'worker', 'worker', 1, '2026-03-02 10:00:15.621008+00', '2026-03-02 10:10:20.621008+00', '2026-03-02 10:00:15.677551+00', 'confirmed', NULL, NULL, NULL, NULL, '{}', '4727', NULL);
INSERT INTO public.attempts VALUES ('op_8cbpf1bhvk0j1pb7rb4i7jed', 2, 'att_8cbpf1bhvk0j1pb7rb4i7jed_2_48e7e2f6', 'campaign', 'mail', 'mail', 'send', 'worker', 'worker', 1, '2026-03-02 10:00:15.677551+00', '2026-03-02 10:10:20.677551+00', '2026-03-02 10:00:15.761446+00', 'confirmed', NULL, NULL, NULL, NULL, '{}', NULL, '250 2.0.0 Ok: queued as Q16');
INSERT INTO public.attempts VALUES ('op_u5jlnvl2qhob1sn8e1s1qbku', 1, 'att_u5jlnvl2qhob1sn8e1s1qbku_1_16f86b0a', 'reviewed', 'task', 'crm', 'send', 'worker', 'worker', 1, '2026-03-02 10:00:15.854194+00', '2026-03-02 10:10:20.854194+00', '2026-03-02 10:00:15.893314+00', 'confirmed', NULL, NULL, NULL, NULL, '{}', '4728', NULL);
INSERT INTO public.attempts VALUES ('op_9m95c2h4694pjdhds2d8g651', 1, 'att_9m95c2h4694pjdhds2d8g651_1_bfc6b93d', 'reviewed', 'task', 'crm', 'send', 'worker', 'worker', 1, '2026-03-02 10:00:15.981697+00', '2026-03-02 10:10:20.981697+00', '2026-03-02 10:00:16.025376+00', 'confirmed', NULL, NULL, NULL, NULL, '{}', '4729', NULL);
INSERT INTO public.attempts VALUES ('op_kn0rbkuv3iuf06o39k7f92am', 1, 'att_kn0rbkuv3iuf06o39k7f92am_1_f56410ac', 'reviewed', 'task', 'crm', 'send', 'worker', 'worker', 1, '2026-03-02 10:00:16.238977+00', '2026-03-02 10:10:21.238977+00', '2026-03-02 10:00:16.28145+00', 'confirmed', NULL, NULL, NULL, NULL, '{}', '4730', NULL);
INSERT INTO public.attempts VALUES ('op_9qn07bfbc53cj7qrabnarllu', 1, 'att_9qn07bfbc53cj7qrabnarllu_1_5897f103', 'reviewed', 'task', 'crm', 'send', 'worker', 'worker', 1, '2026-03-02 10:00:13.545621+00', '2026-03-02 10:10:18.545621+00', '2026-03-02 10:00:13.586632+00', 'confirmed', NULL, NULL, NULL, NULL, '{}', '4725', NULL);
INSERT INTO public.attempts VALUES ('op_794fv9i3o9nma6pbqgld4r58', 1, 'att_794fv9i3o9nma6pbqgld4r58_1_bc2d537c', 'campaign', 'task', 'crm', 'send', 'worker', 'worker', 1, '2026-03-02 10:00:13.958368+00', '2026-03-02 10:10:18.958368+00', '2026-03-02 10:00:13.985516+00', 'confirmed', NULL, NULL, NULL, NULL, '{}', '4726', NULL);
INSERT INTO public.attempts VALUES ('op_794fv9i3o9nma6pbqgld4r58', 2, 'att_794fv9i3o9nma6pbqgld4r58_2_e9cc2bb6', 'campaign', 'mail', 'mail', 'send', 'worker', 'worker', 1, '2026-03-02 10:00:13.985516+00', '2026-03-02 10:10:18.985516+00', '2026-03-02 10:00:14.094292+00', 'confirmed', NULL, NULL, NULL, NULL, '{}', NULL, '250 2.0.0 Ok: queued as Q15');
INSERT INTO public.audit VALUES ('aud_0phpncpnac61u6r60bvemb8f', '2026-03-02 08:00:00.384827+00', 'person', 'command line', 'add_account', 'operator,approver', 'both', NULL, NULL, NULL);
INSERT INTO public.audit VALUES ('aud_0phpncpqps5tp6q4it448p7v', '2026-03-02 08:00:00.61324+00', 'person', 'command line', 'add_account', 'operator,approver,manager,admin', 'everything', NULL, NULL, NULL);
INSERT INTO public.audit VALUES ('aud_0phpncpulelehg44mv5a8s5l', '2026-03-02 08:00:00.866287+00', 'person', 'command line', 'add_account', 'operator', 'ops', NULL, NULL, NULL);
INSERT INTO public.audit VALUES ('aud_0phpncq3h3o42c1mgaektsdg', '2026-03-02 08:00:01.185071+00', 'person', 'command line', 'add_account', 'operator', 'ops2', NULL, NULL, NULL);
INSERT INTO public.audit VALUES ('aud_0phpncq7icsi8mc9eb5hhmud', '2026-03-02 08:00:01.449847+00', 'person', 'command line', 'add_account', 'approver', 'approver', NULL, NULL, NULL);
INSERT INTO public.audit VALUES ('aud_0phpncqdp37ea2qgednov85c', '2026-03-02 08:00:01.852892+00', 'person', 'command line', 'add_account', 'approver', 'approver2', NULL, NULL, NULL);
INSERT INTO public.audit VALUES ('aud_0phpncqinq98bkf6cnc69ad2', '2026-03-02 08:00:02.181858+00', 'person', 'command line', 'add_account', 'manager', 'manager', NULL, NULL, NULL);
INSERT INTO public.audit VALUES ('aud_0phpncqnuu5i40565i7fdl2r', '2026-03-02 08:00:02.524002+00', 'person', 'command line', 'add_account', 'admin', 'admin', NULL, NULL, NULL);
INSERT INTO public.audit VALUES ('aud_0phpncqu3ndlprhm9k4pmqhj', '2026-03-02 08:00:02.927138+00', 'person', 'command line', 'add_account', 'operator', 'left', NULL, NULL, NULL);
INSERT INTO public.audit VALUES ('aud_0phpncr0f8a35rk8jcnvqb7v', '2026-03-02 08:00:03.081878+00', 'person', 'command line', 'disable_account', NULL, 'left', NULL, NULL, NULL);
INSERT INTO public.audit VALUES ('aud_0phpncr4000lg7sa8dtmt86e', '2026-03-02 08:00:03.304102+00', 'person', 'command line', 'add_token', 'automate', 'tests', NULL, NULL, NULL);
INSERT INTO public.audit VALUES ('aud_0phpncr75r0qr2lfehfjnfdc', '2026-03-02 08:00:03.518561+00', 'person', 'command line', 'add_token', 'read', 'reader', NULL, NULL, NULL);
INSERT INTO public.audit VALUES ('aud_0phpncr9daj5h0qp8c0m9isg', '2026-03-02 08:00:03.667713+00', 'person', 'command line', 'add_token', 'read', 'revoked', NULL, NULL, NULL);
INSERT INTO public.audit VALUES ('aud_0phpncrbghhrs49nv98se2dd', '2026-03-02 08:00:03.805367+00', 'person', 'command line', 'revoke_token', NULL, 'revoked', NULL, NULL, NULL);
INSERT INTO public.audit VALUES ('aud_0phpncso53h3ug3rc852cfvj', '2026-03-02 10:00:06.73076+00', 'person', 'ops', 'note', NULL, NULL, 'op_jnmmd710cq6e1k83t0rudsro', NULL, NULL);
INSERT INTO public.audit VALUES ('aud_0phpncspo6jav2rb2sq3ssgc', '2026-03-02 10:00:06.835467+00', 'token', 'tests', 'note', NULL, NULL, 'op_jnmmd710cq6e1k83t0rudsro', NULL, NULL);
INSERT INTO public.audit VALUES ('aud_0phpnct2q60843ilr5il9ncc', '2026-03-02 10:00:07.429105+00', 'worker', 'worker', 'erase', NULL, NULL, 'op_i94mhtesrne7iai1bv30himk', NULL, NULL);
INSERT INTO public.audit VALUES ('aud_0phpnctbhmt1ki9ognc7ph3r', '2026-03-02 10:00:08.001622+00', 'person', 'ops', 'reissue', NULL, 'op_gq4n0921f5ogo1f0pg6mf705', 'op_i4ik5pl1ncesr0qbkgnc7pg8', NULL, NULL);
INSERT INTO public.audit VALUES ('aud_0phpnctig0fmqf0nfpe91lar', '2026-03-02 10:00:08.453226+00', 'person', 'ops', 'reissue', NULL, 'op_31i3668d2tik82sslqu79h5n', 'op_6k1c3tukn3pdc8sej5n64ave', NULL, NULL);
INSERT INTO public.audit VALUES ('aud_0phpnctmlhqpp5i6k3gm3i2o', '2026-03-02 10:00:08.730594+00', 'person', 'approver', 'approve', NULL, NULL, 'op_31i3668d2tik82sslqu79h5n', 'mail', 1);
INSERT INTO public.audit VALUES ('aud_0phpncu0a2ah9503vki8a99k', '2026-03-02 10:00:09.362346+00', 'person', 'ops', 'cancel', NULL, NULL, 'op_24b1eigrnrqd8um334f41dl8', NULL, NULL);
INSERT INTO public.audit VALUES ('aud_0phpncu4o4dqilkfjb9nd2nd', '2026-03-02 10:00:09.65329+00', 'person', 'ops', 'resolve', 'skip', NULL, 'op_ul73t4kknltce9401t5jasnv', 'task', 1);
INSERT INTO public.audit VALUES ('aud_0phpncua7s7nbmcs3tbl4oen', '2026-03-02 10:00:10.013036+00', 'person', 'ops', 'hand_off', NULL, 'ops2', 'op_8ubpddt0ndinmqbss0g4ak3i', 'task', 1);
INSERT INTO public.audit VALUES ('aud_0phpncun3ilrb6ql3dq51ipt', '2026-03-02 10:00:10.838465+00', 'person', 'ops', 'start_bulk', 'resume', 'job_0phpncumg8eh3gqst10o7hj9', NULL, NULL, NULL);
INSERT INTO public.audit VALUES ('aud_0phpncutd75sppf2r05atceh', '2026-03-02 10:00:11.260978+00', 'person', 'ops', 'resume', NULL, NULL, 'op_egjmp6emdqlfq1keqj3ir24j', 'task', 1);
INSERT INTO public.audit VALUES ('aud_0phpncvkl0psttffhr0gdpln', '2026-03-02 10:00:12.790824+00', 'person', 'both', 'resolve', 'not_applied', NULL, 'op_9t1urb6ko3g8ble2dm2e2t7c', 'task', 1);
INSERT INTO public.audit VALUES ('aud_0phpncvr9vu8d5aalrtjmv2b', '2026-03-02 10:00:13.228933+00', 'person', 'ops', 'resolve', 'applied', NULL, 'op_s0kbn76i8gaa8ethhr94pm26', 'mail', 1);
INSERT INTO public.audit VALUES ('aud_0phpnd04h8aqbsku5lf2gf5i', '2026-03-02 10:00:13.833498+00', 'person', 'ops', 'decide', 'correct', 'evt_0phpnd022tqo6ajieq8hgp6n', 'op_9qn07bfbc53cj7qrabnarllu', NULL, NULL);
INSERT INTO public.audit VALUES ('aud_0phpnd0bl9h6ebu4gb004uhh', '2026-03-02 10:00:14.300147+00', 'person', 'ops', 'decide', 'split', 'op_t2unu7vahfili4d5ubi32ogl', 'op_794fv9i3o9nma6pbqgld4r58', NULL, NULL);
INSERT INTO public.audit VALUES ('aud_0phpnd0jkpi639lmcoouaus9', '2026-03-02 10:00:14.823855+00', 'person', 'ops', 'decide', 'copy', 'op_jnmmd710cq6e1k83t0rudsro', 'op_09bafg14n9l38lgdue43498g', NULL, NULL);
INSERT INTO public.audit VALUES ('aud_0phpnd0pevumhnse25s7bjbq', '2026-03-02 10:00:15.205175+00', 'person', 'ops', 'decide', 'go_ahead', NULL, 'op_97hs601lctgb4oh2m6d907ri', NULL, NULL);
INSERT INTO public.audit VALUES ('aud_0phpnd0vrteej3o1bl0jtapa', '2026-03-02 10:00:15.621008+00', 'person', 'ops', 'decide', 'supply', NULL, 'op_8cbpf1bhvk0j1pb7rb4i7jed', NULL, NULL);
INSERT INTO public.audit VALUES ('aud_0phpnd18s7aabsk7u4lroco7', '2026-03-02 10:00:16.211841+00', 'person', 'approver', 'reject', NULL, NULL, 'op_9m95c2h4694pjdhds2d8g651', 'mail', 1);
INSERT INTO public.audit VALUES ('aud_0phpnd1c9434von1qkkbednt', '2026-03-02 10:00:16.43822+00', 'person', 'approver', 'edit', NULL, NULL, 'op_kn0rbkuv3iuf06o39k7f92am', 'mail', 2);
INSERT INTO public.audit VALUES ('aud_0phpnd1fa20vfthv5578fc9g', '2026-03-02 10:00:16.636744+00', 'person', 'approver2', 'edit', NULL, NULL, 'op_kn0rbkuv3iuf06o39k7f92am', 'mail', 3);
INSERT INTO public.audit VALUES ('aud_0phpnd1h399792onqckp155t', '2026-03-02 10:00:16.753901+00', 'token', 'tests', 'edit', NULL, NULL, 'op_a05q9ai14f8bjngg8cn20h5u', 'mail', 2);
INSERT INTO public.audit VALUES ('aud_0phpnd1o2pt2p1hu9elv8c0g', '2026-03-02 10:00:17.209018+00', 'person', 'ops', 'pause', NULL, 'paused-crm', NULL, NULL, NULL);
INSERT INTO public.audit VALUES ('aud_0phpnd1p4o34t8lulgg47996', '2026-03-02 10:00:17.278059+00', 'person', 'ops', 'pause', NULL, 'paused-mail', NULL, NULL, NULL);
INSERT INTO public.audit VALUES ('aud_0phpnd1qnmlfuiqo9ej61ikc', '2026-03-02 10:00:17.368828+00', 'person', 'ops', 'start_bulk', 'resume', 'job_0phpnd1pvsjje590038qdtb1', NULL, NULL, NULL);
INSERT INTO public.audit VALUES ('aud_0phpnd1v8j4furuoqdlbaf8r', '2026-03-02 10:00:17.682384+00', 'person', 'approver', 'approve', NULL, NULL, 'op_9ls0bmbh899q3c01ao783hsp', 'mail', 1);
INSERT INTO public.bulk_items VALUES ('job_0phpncumg8eh3gqst10o7hj9', 'op_egjmp6emdqlfq1keqj3ir24j', 0, 'task', 'crm', 7, 'done', NULL, '2026-03-02 10:00:26.230737+00');
INSERT INTO public.bulk_items VALUES ('job_0phpnd1pvsjje590038qdtb1', 'op_ijqr223lgc6jgplae2s1cakl', 0, 'task', 'paused-crm', 7, 'waiting', NULL, '2026-03-02 10:00:17.368828+00');
INSERT INTO public.bulk_jobs VALUES ('job_0phpncumg8eh3gqst10o7hj9', 'resume', 'ops', '2026-03-02 10:00:10.838465+00', 'aud_0phpncun3ilrb6ql3dq51ipt', NULL, NULL);
INSERT INTO public.bulk_jobs VALUES ('job_0phpnd1pvsjje590038qdtb1', 'resume', 'ops', '2026-03-02 10:00:17.368828+00', 'aud_0phpnd1qnmlfuiqo9ej61ikc', NULL, NULL);



INSERT INTO public.corrections VALUES ('cor_0phpnctbhhfvvs5snpeolq2v', 'op_i4ik5pl1ncesr0qbkgnc7pg8', 'ops', '2026-03-02 10:00:08.001622+00', '{"request_id":"reissued","contact":{"id":"C-reissued","name":"Begoña Muñoz","email":"reissue@example.org"},"message":"Thank you."}');
INSERT INTO public.corrections VALUES ('cor_0phpnctifpu92auv2l2oqh7p', 'op_6k1c3tukn3pdc8sej5n64ave', 'ops', '2026-03-02 10:00:08.453226+00', '{"request_id":"reissued-to-new-contact","contact":{"id":"C-new-in-reissue","name":"Begoña Muñoz","email":"new-in-reissue@example.org"},"message":"Thank you."}');
INSERT INTO public.corrections VALUES ('cor_0phpnd0vros2bko9tn2c89h3', 'op_8cbpf1bhvk0j1pb7rb4i7jed', 'ops', '2026-03-02 10:00:15.621008+00', '{"request_id":"supplied-new-contact","contact":{"id":"C-supplied","name":"Begoña Muñoz","email":"supplied@example.org"},"message":"Thank you."}');



INSERT INTO public.efforts VALUES ('eff_0phpnctbts3sih287l4hipf0', '2026-03-02 10:00:08.026304+00', 'ops', false, 48, 'op_i4ik5pl1ncesr0qbkgnc7pg8', 'campaign', 'bounced', 'mail');
INSERT INTO public.efforts VALUES ('eff_0phpnctive7i1h09et5ucuqn', '2026-03-02 10:00:08.488315+00', 'ops', false, 57, 'op_6k1c3tukn3pdc8sej5n64ave', 'campaign', 'bounced', 'mail');
INSERT INTO public.efforts VALUES ('eff_0phpnctqhg0s5ef2ktgknlv7', '2026-03-02 10:00:09.061806+00', 'ops', true, 720000, 'op_d87jkqda54v1l4u98maqi4pk', 'campaign', 'refused', 'crm');
INSERT INTO public.efforts VALUES ('eff_0phpnctro9gb7ep35tt0eepp', '2026-03-02 10:00:09.06347+00', 'ops', false, 68, 'op_d87jkqda54v1l4u98maqi4pk', 'campaign', 'refused', 'crm');
INSERT INTO public.efforts VALUES ('eff_0phpncu0jk93849g46gj0lhf', '2026-03-02 10:00:09.381356+00', 'ops', false, 64, 'op_24b1eigrnrqd8um334f41dl8', 'campaign', 'refused', 'crm');
INSERT INTO public.efforts VALUES ('eff_0phpncu5t4clunbq4qhuh7qt', '2026-03-02 10:00:09.719878+00', 'ops', false, 43, 'op_ul73t4kknltce9401t5jasnv', 'campaign', 'refused', 'crm');
INSERT INTO public.efforts VALUES ('eff_0phpncuaniu8blnfbqdlbmbn', '2026-03-02 10:00:10.0451+00', 'ops', false, 56, 'op_8ubpddt0ndinmqbss0g4ak3i', 'campaign', 'refused', 'crm');
INSERT INTO public.efforts VALUES ('eff_0phpncunc0164dsnq1qlua01', '2026-03-02 10:00:10.859514+00', 'ops', false, 44, 'op_egjmp6emdqlfq1keqj3ir24j', 'campaign', 'retries_exhausted', 'crm');
INSERT INTO public.efforts VALUES ('eff_0phpncvkt1f73gg4mjrddluf', '2026-03-02 10:00:12.807705+00', 'both', false, 66, 'op_9t1urb6ko3g8ble2dm2e2t7c', 'campaign', 'outcome_unknown', 'crm');
INSERT INTO public.efforts VALUES ('eff_0phpncvre3asdt2k7a5lr3hb', '2026-03-02 10:00:13.23354+00', 'ops', false, 34, 'op_s0kbn76i8gaa8ethhr94pm26', 'campaign', 'outcome_unknown', 'mail');
INSERT INTO public.efforts VALUES ('eff_0phpnd052eo6iff5b0bu37ol', '2026-03-02 10:00:13.857435+00', 'ops', false, 79, 'op_9qn07bfbc53cj7qrabnarllu', 'reviewed', 'conflict', NULL);
INSERT INTO public.efforts VALUES ('eff_0phpnd0ch2ref636368643oj', '2026-03-02 10:00:14.356866+00', 'ops', false, 73, 'op_794fv9i3o9nma6pbqgld4r58', 'campaign', 'conflict', NULL);
INSERT INTO public.efforts VALUES ('eff_0phpnd0jq9v35r8f57074tf0', '2026-03-02 10:00:14.834872+00', 'ops', false, 187, 'op_09bafg14n9l38lgdue43498g', 'campaign', 'no_key', NULL);
INSERT INTO public.efforts VALUES ('eff_0phpnd0pq9gb8n0bvbfm6fia', '2026-03-02 10:00:15.228004+00', 'ops', false, 174, 'op_97hs601lctgb4oh2m6d907ri', 'campaign', 'similar_key', NULL);
INSERT INTO public.efforts VALUES ('eff_0phpnd1144nu4pfstk1g4cb8', '2026-03-02 10:00:15.70687+00', 'ops', false, 73, 'op_8cbpf1bhvk0j1pb7rb4i7jed', 'campaign', 'missing_data', NULL);
INSERT INTO public.efforts VALUES ('eff_0phpnd1qu5rdf618pg87crpu', '2026-03-02 10:00:17.397604+00', 'ops', false, 64, 'op_ijqr223lgc6jgplae2s1cakl', 'archive', 'retries_exhausted', 'paused-crm');
INSERT INTO public.events VALUES ('evt_0phpncrmnof7h6053mm2ib47', 'retired', 'op_1n2tg809gsobuoorkmdq78qk', 'created', '2026-03-02 08:00:04.55766+00', NULL, '{"source":"bearer","peer":"127.0.0.1","headers":{"content-type":"application/json","user-agent":"ureq/3.6.0"}}', NULL, '\x7b22726571756573745f6964223a22776f726b666c6f772d72656d6f766564222c22636f6e74616374223a7b226964223a22432d776f726b666c6f772d72656d6f766564222c226e616d65223a224265676fc3b161204d75c3b16f7a222c22656d61696c223a22776f726b666c6f772d72656d6f766564406578616d706c652e6f7267227d2c226d657373616765223a225468616e6b20796f752e227d', NULL);
INSERT INTO public.events VALUES ('evt_0phpncrocvdrrrmbg7c9vtso', 'patient', 'op_84lf7hq8b39rv2q5uecuh83k', 'created', '2026-03-02 08:00:04.66693+00', NULL, '{"source":"bearer","peer":"127.0.0.1","headers":{"content-type":"application/json","user-agent":"ureq/3.6.0"}}', NULL, '\x7b22726571756573745f6964223a2264657374696e6174696f6e2d72656d6f766564222c22636f6e74616374223a7b226964223a22432d64657374696e6174696f6e2d72656d6f766564222c226e616d65223a224265676fc3b161204d75c3b16f7a222c22656d61696c223a2264657374696e6174696f6e2d72656d6f766564406578616d706c652e6f7267227d2c226d657373616765223a225468616e6b20796f752e227d', NULL);
INSERT INTO public.events VALUES ('evt_0phpncrpvovjaoafbdllgnsn', 'guarded', 'op_146d9och4hdidl3fsek3qcv9', 'created', '2026-03-02 08:00:04.758125+00', NULL, '{"source":"bearer","peer":"127.0.0.1","headers":{"content-type":"application/json","user-agent":"ureq/3.6.0"}}', NULL, '\x7b22726571756573745f6964223a22756e636c61696d6564222c22636f6e74616374223a7b226964223a22432d756e636c61696d6564222c226e616d65223a224265676fc3b161204d75c3b16f7a222c22656d61696c223a22756e636c61696d6564406578616d706c652e6f7267227d2c226d657373616765223a225468616e6b20796f752e227d', NULL);
INSERT INTO public.events VALUES ('evt_0phpncs3ana1nigvartsae16', 'campaign', 'op_s7a42ilo6fqfm0nvdntajual', 'created', '2026-03-02 10:00:05.390053+00', NULL, '{"source":"bearer","peer":"127.0.0.1","headers":{"content-type":"application/json","user-agent":"ureq/3.6.0"}}', NULL, '\x7b22726571756573745f6964223a22636f6e747261646963746564222c22636f6e74616374223a7b226964223a22432d636f6e747261646963746564222c226e616d65223a224265676fc3b161204d75c3b16f7a222c22656d61696c223a22636f6e747261646963746564406578616d706c652e6f7267227d2c226d657373616765223a225468616e6b20796f752e227d', NULL);
INSERT INTO public.events VALUES ('evt_0phpncs6numaomb9nbc5ppl7', 'campaign', 'op_2l6v22sj5sas88mefea9ub5i', 'created', '2026-03-02 10:00:05.59974+00', NULL, '{"source":"bearer","peer":"127.0.0.1","headers":{"content-type":"application/json","user-agent":"ureq/3.6.0"}}', NULL, '\x7b22726571756573745f6964223a22646f75626c6564222c22636f6e74616374223a7b226964223a22432d646f75626c6564222c226e616d65223a224265676fc3b161204d75c3b16f7a222c22656d61696c223a22646f75626c6564406578616d706c652e6f7267227d2c226d657373616765223a225468616e6b20796f752e227d', NULL);
INSERT INTO public.events VALUES ('evt_0phpncshlf9ege2v6iqao3lb', 'campaign', 'op_jnmmd710cq6e1k83t0rudsro', 'created', '2026-03-02 10:00:06.317834+00', NULL, '{"source":"bearer","peer":"127.0.0.1","headers":{"content-type":"application/json","user-agent":"ureq/3.6.0"}}', NULL, '\x7b22726571756573745f6964223a22636f6d706c65746564222c22636f6e74616374223a7b226964223a22432d636f6d706c65746564222c226e616d65223a224265676fc3b161204d75c3b16f7a222c22656d61696c223a22636f6d706c65746564406578616d706c652e6f7267227d2c226d657373616765223a225468616e6b20796f752e227d', NULL);
INSERT INTO public.events VALUES ('evt_0phpncskjfgnhiu8auppegtm', 'campaign', 'op_jnmmd710cq6e1k83t0rudsro', 'duplicate', '2026-03-02 10:00:06.519035+00', NULL, '{"source":"bearer","peer":"127.0.0.1","headers":{"content-type":"application/json","user-agent":"ureq/3.6.0"}}', NULL, '\x7b22726571756573745f6964223a22636f6d706c65746564222c22636f6e74616374223a7b226964223a22432d636f6d706c65746564222c226e616d65223a224265676fc3b161204d75c3b16f7a222c22656d61696c223a22636f6d706c65746564406578616d706c652e6f7267227d2c226d657373616765223a225468616e6b20796f752e227d', NULL);
INSERT INTO public.events VALUES ('evt_0phpncsl8tlpv8m4fih1jkd1', 'campaign', NULL, 'ignored', '2026-03-02 10:00:06.552409+00', NULL, '{"source":"bearer","peer":"127.0.0.1","headers":{"content-type":"application/json","user-agent":"ureq/3.6.0"}}', 'C-ignored', '\x7b22726571756573745f6964223a2269676e6f726564222c22636f6e74616374223a7b226964223a22432d69676e6f726564222c226e616d65223a224265676fc3b161204d75c3b16f7a222c22656d61696c223a2269676e6f726564406578616d706c652e6f7267227d2c226d657373616765223a2249676e6f7265206d652e227d', NULL);
INSERT INTO public.events VALUES ('evt_0phpncspv6d6g2b5qcrkjv43', 'campaign', 'op_gp3rbir7elm1t67lusqd9i3i', 'created', '2026-03-02 10:00:06.851857+00', NULL, '{"source":"bearer","peer":"127.0.0.1","headers":{"content-type":"application/json","user-agent":"ureq/3.6.0"}}', NULL, '\x7b22726571756573745f6964223a2264656c697665726564222c22636f6e74616374223a7b226964223a22432d64656c697665726564222c226e616d65223a224265676fc3b161204d75c3b16f7a222c22656d61696c223a2264656c697665726564406578616d706c652e6f7267227d2c226d657373616765223a225468616e6b20796f752e227d', NULL);
INSERT INTO public.events VALUES ('evt_0phpncst5kqun9bus06vrfp8', 'campaign', 'op_i94mhtesrne7iai1bv30himk', 'created', '2026-03-02 10:00:07.070494+00', NULL, '{"source" : "bearer"}', NULL, NULL, NULL);
INSERT INTO public.events VALUES ('evt_0phpnct3ne547r2jmd3fmsth', 'campaign', 'op_usqr48a66aehbbpqmqcaecrk', 'created', '2026-03-02 10:00:07.493625+00', NULL, '{"source":"bearer","peer":"127.0.0.1","headers":{"content-type":"application/json","user-agent":"ureq/3.6.0"}}', NULL, '\x7b22726571756573745f6964223a22626f756e636564222c22636f6e74616374223a7b226964223a22432d626f756e636564222c226e616d65223a224265676fc3b161204d75c3b16f7a222c22656d61696c223a22626f756e636564406578616d706c652e6f7267227d2c226d657373616765223a225468616e6b20796f752e227d', NULL);
INSERT INTO public.events VALUES ('evt_0phpnct6r864slv62qar8355', 'campaign', 'op_i4ik5pl1ncesr0qbkgnc7pg8', 'created', '2026-03-02 10:00:07.699001+00', NULL, '{"source":"bearer","peer":"127.0.0.1","headers":{"content-type":"application/json","user-agent":"ureq/3.6.0"}}', NULL, '\x7b22726571756573745f6964223a227265697373756564222c22636f6e74616374223a7b226964223a22432d7265697373756564222c226e616d65223a224265676fc3b161204d75c3b16f7a222c22656d61696c223a227265697373756564406578616d706c652e6f7267227d2c226d657373616765223a225468616e6b20796f752e227d', NULL);
INSERT INTO public.events VALUES ('evt_0phpnctd1d2dkln7ng3ee9qp', 'campaign', 'op_6k1c3tukn3pdc8sej5n64ave', 'created', '2026-03-02 10:00:08.10542+00', NULL, '{"source":"bearer","peer":"127.0.0.1","headers":{"content-type":"application/json","user-agent":"ureq/3.6.0"}}', NULL, '\x7b22726571756573745f6964223a2272656973737565642d746f2d6e65772d636f6e74616374222c22636f6e74616374223a7b226964223a22432d72656973737565642d746f2d6e65772d636f6e74616374222c226e616d65223a224265676fc3b161204d75c3b16f7a222c22656d61696c223a2272656973737565642d746f2d6e65772d636f6e74616374406578616d706c652e6f7267227d2c226d657373616765223a225468616e6b20796f752e227d', NULL);
INSERT INTO public.events VALUES ('evt_0phpnctoheb3jbt3j3ulpi6g', 'campaign', 'op_d87jkqda54v1l4u98maqi4pk', 'created', '2026-03-02 10:00:08.869233+00', NULL, '{"source":"bearer","peer":"127.0.0.1","headers":{"content-type":"application/json","user-agent":"ureq/3.6.0"}}', NULL, '\x7b22726571756573745f6964223a2272656675736564222c22636f6e74616374223a7b226964223a22432d72656675736564222c226e616d65223a224265676fc3b161204d75c3b16f7a222c22656d61696c223a2272656675736564406578616d706c652e6f7267227d2c226d657373616765223a225468616e6b20796f752e227d', NULL);
INSERT INTO public.events VALUES ('evt_0phpnctsmahfdjrsrjth2v3e', 'campaign', 'op_24b1eigrnrqd8um334f41dl8', 'created', '2026-03-02 10:00:09.133733+00', NULL, '{"source":"bearer","peer":"127.0.0.1","headers":{"content-type":"application/json","user-agent":"ureq/3.6.0"}}', NULL, '\x7b22726571756573745f6964223a2263616e63656c6c6564222c22636f6e74616374223a7b226964223a22432d63616e63656c6c6564222c226e616d65223a224265676fc3b161204d75c3b16f7a222c22656d61696c223a2263616e63656c6c6564406578616d706c652e6f7267227d2c226d657373616765223a225468616e6b20796f752e227d', NULL);
INSERT INTO public.events VALUES ('evt_0phpncu1ur1q510ien1jmab9', 'campaign', 'op_ul73t4kknltce9401t5jasnv', 'created', '2026-03-02 10:00:09.478998+00', NULL, '{"source":"bearer","peer":"127.0.0.1","headers":{"content-type":"application/json","user-agent":"ureq/3.6.0"}}', NULL, '\x7b22726571756573745f6964223a22736b6970706564222c22636f6e74616374223a7b226964223a22432d736b6970706564222c226e616d65223a224265676fc3b161204d75c3b16f7a222c22656d61696c223a22736b6970706564406578616d706c652e6f7267227d2c226d657373616765223a225468616e6b20796f752e227d', NULL);
INSERT INTO public.events VALUES ('evt_0phpncu6s7184e8bmpge99cd', 'campaign', 'op_8ubpddt0ndinmqbss0g4ak3i', 'created', '2026-03-02 10:00:09.807416+00', NULL, '{"source":"bearer","peer":"127.0.0.1","headers":{"content-type":"application/json","user-agent":"ureq/3.6.0"}}', NULL, '\x7b22726571756573745f6964223a2268616e6465642d6f6666222c22636f6e74616374223a7b226964223a22432d68616e6465642d6f6666222c226e616d65223a224265676fc3b161204d75c3b16f7a222c22656d61696c223a2268616e6465642d6f6666406578616d706c652e6f7267227d2c226d657373616765223a225468616e6b20796f752e227d', NULL);
INSERT INTO public.events VALUES ('evt_0phpncuc4n6dbi8od0n80g6m', 'campaign', 'op_g3op2fahni3o3aue1l5jm6m1', 'created', '2026-03-02 10:00:10.157955+00', NULL, '{"source":"bearer","peer":"127.0.0.1","headers":{"content-type":"application/json","user-agent":"ureq/3.6.0"}}', NULL, '\x7b22726571756573745f6964223a22726574726965732d657868617573746564222c22636f6e74616374223a7b226964223a22432d726574726965732d657868617573746564222c226e616d65223a224265676fc3b161204d75c3b16f7a222c22656d61696c223a22726574726965732d657868617573746564406578616d706c652e6f7267227d2c226d657373616765223a225468616e6b20796f752e227d', NULL);
INSERT INTO public.events VALUES ('evt_0phpncuh4pdkdtllurv3522e', 'campaign', 'op_egjmp6emdqlfq1keqj3ir24j', 'created', '2026-03-02 10:00:10.467975+00', NULL, '{"source":"bearer","peer":"127.0.0.1","headers":{"content-type":"application/json","user-agent":"ureq/3.6.0"}}', NULL, '\x7b22726571756573745f6964223a22726573756d65642d696e2d62756c6b222c22636f6e74616374223a7b226964223a22432d726573756d65642d696e2d62756c6b222c226e616d65223a224265676fc3b161204d75c3b16f7a222c22656d61696c223a22726573756d65642d696e2d62756c6b406578616d706c652e6f7267227d2c226d657373616765223a225468616e6b20796f752e227d', NULL);
INSERT INTO public.events VALUES ('evt_0phpncuvtgp2e42l8cr8ubdq', 'campaign', 'op_vnmbg3g9otgf8cpss27pah85', 'created', '2026-03-02 10:00:11.448992+00', NULL, '{"source":"bearer","peer":"127.0.0.1","headers":{"content-type":"application/json","user-agent":"ureq/3.6.0"}}', NULL, '\x7b22726571756573745f6964223a22666f756e642d62792d6c6f6f6b7570222c22636f6e74616374223a7b226964223a22432d666f756e642d62792d6c6f6f6b7570222c226e616d65223a224265676fc3b161204d75c3b16f7a222c22656d61696c223a22666f756e642d62792d6c6f6f6b7570406578616d706c652e6f7267227d2c226d657373616765223a225468616e6b20796f752e227d', NULL);
INSERT INTO public.events VALUES ('evt_0phpncv40870io69decok7o0', 'campaign', 'op_gg86d33tav2ujfo2kpsir1gb', 'created', '2026-03-02 10:00:11.703519+00', NULL, '{"source":"bearer","peer":"127.0.0.1","headers":{"content-type":"application/json","user-agent":"ureq/3.6.0"}}', NULL, '\x7b22726571756573745f6964223a22756e6b6e6f776e2d7461736b2d6e6f742d6d616465222c22636f6e74616374223a7b226964223a22432d756e6b6e6f776e2d7461736b2d6e6f742d6d616465222c226e616d65223a224265676fc3b161204d75c3b16f7a222c22656d61696c223a22756e6b6e6f776e2d7461736b2d6e6f742d6d616465406578616d706c652e6f7267227d2c226d657373616765223a225468616e6b20796f752e227d', NULL);
INSERT INTO public.events VALUES ('evt_0phpncv8v2ng51n0oigpvbuv', 'campaign', 'op_9t1urb6ko3g8ble2dm2e2t7c', 'created', '2026-03-02 10:00:12.041908+00', NULL, '{"source":"bearer","peer":"127.0.0.1","headers":{"content-type":"application/json","user-agent":"ureq/3.6.0"}}', NULL, '\x7b22726571756573745f6964223a2261747465737465642d616273656e74222c22636f6e74616374223a7b226964223a22432d61747465737465642d616273656e74222c226e616d65223a224265676fc3b161204d75c3b16f7a222c22656d61696c223a2261747465737465642d616273656e74406578616d706c652e6f7267227d2c226d657373616765223a225468616e6b20796f752e227d', NULL);
INSERT INTO public.events VALUES ('evt_0phpncvliq1b29fliuu3kinu', 'campaign', 'op_iuhsiq5end1csghlsfbgafvk', 'created', '2026-03-02 10:00:12.858566+00', NULL, '{"source":"bearer","peer":"127.0.0.1","headers":{"content-type":"application/json","user-agent":"ureq/3.6.0"}}', NULL, '\x7b22726571756573745f6964223a22756e6b6e6f776e2d6d61696c2d73656e74222c22636f6e74616374223a7b226964223a22432d756e6b6e6f776e2d6d61696c2d73656e74222c226e616d65223a224265676fc3b161204d75c3b16f7a222c22656d61696c223a22756e6b6e6f776e2d6d61696c2d73656e74406578616d706c652e6f7267227d2c226d657373616765223a225468616e6b20796f752e227d', NULL);
INSERT INTO public.events VALUES ('evt_0phpnd1fgmi0qkg85prg49l7', 'reviewed', 'op_a05q9ai14f8bjngg8cn20h5u', 'created', '2026-03-02 10:00:16.654154+00', NULL, '{"source":"bearer","peer":"127.0.0.1","headers":{"content-type":"application/json","user-agent":"ureq/3.6.0"}}', NULL, '\x7b22726571756573745f6964223a2264726166746564222c22636f6e74616374223a7b226964223a22432d64726166746564222c226e616d65223a224265676fc3b161204d75c3b16f7a222c22656d61696c223a2264726166746564406578616d706c652e6f7267227d2c226d657373616765223a225468616e6b20796f752e227d', NULL);
INSERT INTO public.events VALUES ('evt_0phpnd1hd78knr748rhap80s', 'archive', 'op_ijqr223lgc6jgplae2s1cakl', 'created', '2026-03-02 10:00:16.782462+00', NULL, '{"source":"bearer","peer":"127.0.0.1","headers":{"content-type":"application/json","user-agent":"ureq/3.6.0"}}', NULL, '\x7b22726571756573745f6964223a2277616974696e672d696e2d62756c6b222c22636f6e74616374223a7b226964223a22432d77616974696e672d696e2d62756c6b222c226e616d65223a224265676fc3b161204d75c3b16f7a222c22656d61696c223a2277616974696e672d696e2d62756c6b406578616d706c652e6f7267227d2c226d657373616765223a225468616e6b20796f752e227d', NULL);
INSERT INTO public.events VALUES ('evt_0phpnd20snob62aauqc7hutg', 'patient', 'op_9rmvhatkoorhuc4tc9itlhhc', 'created', '2026-03-02 10:00:17.79432+00', NULL, '{"source":"bearer","peer":"127.0.0.1","headers":{"content-type":"application/json","user-agent":"ureq/3.6.0"}}', NULL, '\x7b22726571756573745f6964223a227265636f6e63696c696e672d7461736b2d6d616465222c22636f6e74616374223a7b226964223a22432d7265636f6e63696c696e672d7461736b2d6d616465222c226e616d65223a224265676fc3b161204d75c3b16f7a222c22656d61696c223a227265636f6e63696c696e672d7461736b2d6d616465406578616d706c652e6f7267227d2c226d657373616765223a225468616e6b20796f752e227d', NULL);
INSERT INTO public.events VALUES ('evt_0phpnd22pfas1faeuilmr0op', 'patient', 'op_f9t4pnfdi4v0cgec7ivbeqpa', 'created', '2026-03-02 10:00:17.915798+00', NULL, '{"source":"bearer","peer":"127.0.0.1","headers":{"content-type":"application/json","user-agent":"ureq/3.6.0"}}', NULL, '\x7b22726571756573745f6964223a227265636f6e63696c696e672d7461736b2d6e6f742d6d616465222c22636f6e74616374223a7b226964223a22432d7265636f6e63696c696e672d7461736b2d6e6f742d6d616465222c226e616d65223a224265676fc3b161204d75c3b16f7a222c22656d61696c223a227265636f6e63696c696e672d7461736b2d6e6f742d6d616465406578616d706c652e6f7267227d2c226d657373616765223a225468616e6b20796f752e227d', NULL);
INSERT INTO public.events VALUES ('evt_0phpnd2416dr8rudhso5ol8q', 'guarded', 'op_aq4ficm0tjakqtborhqkneu7', 'created', '2026-03-02 10:00:18.006765+00', NULL, '{"source":"bearer","peer":"127.0.0.1","headers":{"content-type":"application/json","user-agent":"ureq/3.6.0"}}', NULL, '\x7b22726571756573745f6964223a2272657365727665642d62792d63616c6c6572222c22636f6e74616374223a7b226964223a22432d72657365727665642d62792d63616c6c6572222c226e616d65223a224265676fc3b161204d75c3b16f7a222c22656d61696c223a2272657365727665642d62792d63616c6c6572406578616d706c652e6f7267227d2c226d657373616765223a225468616e6b20796f752e227d', NULL);
INSERT INTO public.events VALUES ('evt_0phpnd259givikpv797ug7ns', 'guarded', 'op_gvq67omsh870ghbg45oo9o24', 'created', '2026-03-02 10:00:18.090389+00', NULL, '{"source":"bearer","peer":"127.0.0.1","headers":{"content-type":"application/json","user-agent":"ureq/3.6.0"}}', NULL, '\x7b22726571756573745f6964223a226177616974696e672d63616c6c6572222c22636f6e74616374223a7b226964223a22432d6177616974696e672d63616c6c6572222c226e616d65223a224265676fc3b161204d75c3b16f7a222c22656d61696c223a226177616974696e672d63616c6c6572406578616d706c652e6f7267227d2c226d657373616765223a225468616e6b20796f752e227d', NULL);
INSERT INTO public.events VALUES ('evt_0phpnd27ehsiav3k2e9cjpl3', 'campaign', 'op_ah8lda9c6b38uodg64c2fanj', 'created', '2026-03-02 10:00:18.22648+00', NULL, '{"source":"bearer","peer":"127.0.0.1","headers":{"content-type":"application/json","user-agent":"ureq/3.6.0"}}', NULL, '\x7b22726571756573745f6964223a22696e2d666c69676874222c22636f6e74616374223a7b226964223a22432d696e2d666c69676874222c226e616d65223a224265676fc3b161204d75c3b16f7a222c22656d61696c223a22696e2d666c69676874406578616d706c652e6f7267227d2c226d657373616765223a225468616e6b20796f752e227d', NULL);
INSERT INTO public.events VALUES ('evt_0phpnd28l01d3a8eu6dq8oki', 'keyed', 'op_174743qelk0eg3vpf0hhhsai', 'created', '2026-03-02 10:00:18.302765+00', NULL, '{"source":"bearer","peer":"127.0.0.1","headers":{"content-type":"application/json","user-agent":"ureq/3.6.0"}}', NULL, '\x7b22726571756573745f6964223a22696e2d666c696768742d756e6465722d6b6579222c22636f6e74616374223a7b226964223a22432d696e2d666c696768742d756e6465722d6b6579222c226e616d65223a224265676fc3b161204d75c3b16f7a222c22656d61696c223a22696e2d666c696768742d756e6465722d6b6579406578616d706c652e6f7267227d2c226d657373616765223a225468616e6b20796f752e227d', NULL);
INSERT INTO public.events VALUES ('evt_0phpncvnqvndhc91f684otuq', 'campaign', 'op_s0kbn76i8gaa8ethhr94pm26', 'created', '2026-03-02 10:00:13.003898+00', NULL, '{"source":"bearer","peer":"127.0.0.1","headers":{"content-type":"application/json","user-agent":"ureq/3.6.0"}}', NULL, '\x7b22726571756573745f6964223a2261747465737465642d73656e74222c22636f6e74616374223a7b226964223a22432d61747465737465642d73656e74222c226e616d65223a224265676fc3b161204d75c3b16f7a222c22656d61696c223a2261747465737465642d73656e74406578616d706c652e6f7267227d2c226d657373616765223a225468616e6b20796f752e227d', NULL);
INSERT INTO public.events VALUES ('evt_0phpncvsofq9jnefjulgkh4u', 'reviewed', 'op_4kecs95stufii9b346ipspt2', 'created', '2026-03-02 10:00:13.333875+00', NULL, '{"source":"bearer","peer":"127.0.0.1","headers":{"content-type":"application/json","user-agent":"ureq/3.6.0"}}', NULL, '\x7b22726571756573745f6964223a22636f6e666c69637473222c22636f6e74616374223a7b226964223a22432d636f6e666c69637473222c226e616d65223a224265676fc3b161204d75c3b16f7a222c22656d61696c223a22636f6e666c69637473406578616d706c652e6f7267227d2c226d657373616765223a225468616e6b20796f752e227d', NULL);
INSERT INTO public.events VALUES ('evt_0phpncvugfrbdm3iork48j84', 'reviewed', 'op_4kecs95stufii9b346ipspt2', 'conflict', '2026-03-02 10:00:13.441377+00', NULL, '{"source":"bearer","peer":"127.0.0.1","headers":{"content-type":"application/json","user-agent":"ureq/3.6.0"}}', NULL, '\x7b22726571756573745f6964223a22636f6e666c69637473222c22636f6e74616374223a7b226964223a22432d636f6e666c69637473222c226e616d65223a224265676fc3b161204d75c3b16f7a222c22656d61696c223a22636f6e666c69637473406578616d706c652e6f7267227d2c226d657373616765223a2241207365636f6e642e227d', NULL);
INSERT INTO public.events VALUES ('evt_0phpncvv1bke3erjfgp87rdo', 'reviewed', 'op_4kecs95stufii9b346ipspt2', 'conflict', '2026-03-02 10:00:13.478751+00', NULL, '{"source":"bearer","peer":"127.0.0.1","headers":{"content-type":"application/json","user-agent":"ureq/3.6.0"}}', NULL, '\x7b22726571756573745f6964223a22636f6e666c69637473222c22636f6e74616374223a7b226964223a22432d636f6e666c69637473222c226e616d65223a224265676fc3b161204d75c3b16f7a222c22656d61696c223a22636f6e666c69637473406578616d706c652e6f7267227d2c226d657373616765223a22412074686972642e227d', NULL);
INSERT INTO public.events VALUES ('evt_0phpncvverbqp0jphpn8lgs1', 'reviewed', 'op_4kecs95stufii9b346ipspt2', 'conflict', '2026-03-02 10:00:13.513375+00', NULL, '{"source":"bearer","peer":"127.0.0.1","headers":{"content-type":"application/json","user-agent":"ureq/3.6.0"}}', NULL, '\x7b22726571756573745f6964223a22636f6e666c69637473222c22636f6e74616374223a7b226964223a22432d636f6e666c69637473222c226e616d65223a224265676fc3b161204d75c3b16f7a222c22656d61696c223a22636f6e666c69637473406578616d706c652e6f7267227d2c226d657373616765223a224120666f757274682e227d', NULL);
INSERT INTO public.events VALUES ('evt_0phpncvvspc7o24dgn95jmu4', 'reviewed', 'op_9qn07bfbc53cj7qrabnarllu', 'created', '2026-03-02 10:00:13.545621+00', NULL, '{"source":"bearer","peer":"127.0.0.1","headers":{"content-type":"application/json","user-agent":"ureq/3.6.0"}}', NULL, '\x7b22726571756573745f6964223a226c617465722d646174612d6368616e6765642d636f6e74616374222c22636f6e74616374223a7b226964223a22432d6c617465722d646174612d6368616e6765642d636f6e74616374222c226e616d65223a224265676fc3b161204d75c3b16f7a222c22656d61696c223a226c617465722d646174612d6368616e6765642d636f6e74616374406578616d706c652e6f7267227d2c226d657373616765223a225468616e6b20796f752e227d', NULL);
INSERT INTO public.events VALUES ('evt_0phpnd022tqo6ajieq8hgp6n', 'reviewed', 'op_9qn07bfbc53cj7qrabnarllu', 'conflict', '2026-03-02 10:00:13.678698+00', NULL, '{"source":"bearer","peer":"127.0.0.1","headers":{"content-type":"application/json","user-agent":"ureq/3.6.0"}}', 'C-later', '\x7b22726571756573745f6964223a226c617465722d646174612d6368616e6765642d636f6e74616374222c22636f6e74616374223a7b226964223a22432d6c61746572222c226e616d65223a224265676fc3b161204d75c3b16f7a222c22656d61696c223a226c61746572406578616d706c652e6f7267227d2c226d657373616765223a225468616e6b20796f752e227d', NULL);
INSERT INTO public.events VALUES ('evt_0phpnd06bbvrt7a3c69dk3mg', 'campaign', 'op_794fv9i3o9nma6pbqgld4r58', 'created', '2026-03-02 10:00:13.958368+00', NULL, '{"source":"bearer","peer":"127.0.0.1","headers":{"content-type":"application/json","user-agent":"ureq/3.6.0"}}', NULL, '\x7b22726571756573745f6964223a2273706c69742d66726f6d222c22636f6e74616374223a7b226964223a22432d73706c69742d66726f6d222c226e616d65223a224265676fc3b161204d75c3b16f7a222c22656d61696c223a2273706c69742d66726f6d406578616d706c652e6f7267227d2c226d657373616765223a225468616e6b20796f752e227d', NULL);
INSERT INTO public.events VALUES ('evt_0phpnd09apabksg5vvhdl9sn', 'campaign', 'op_794fv9i3o9nma6pbqgld4r58', 'conflict', '2026-03-02 10:00:14.161366+00', NULL, '{"source":"bearer","peer":"127.0.0.1","headers":{"content-type":"application/json","user-agent":"ureq/3.6.0"}}', 'C-split', '\x7b22726571756573745f6964223a2273706c69742d66726f6d222c22636f6e74616374223a7b226964223a22432d73706c6974222c226e616d65223a224265676fc3b161204d75c3b16f7a222c22656d61696c223a2273706c6974406578616d706c652e6f7267227d2c226d657373616765223a225468616e6b20796f752e227d', NULL);
INSERT INTO public.events VALUES ('evt_0phpnd0s191jomat5j40nj83', 'campaign', 'op_ocn6ih6mtg5rccodkklsr3f4', 'created', '2026-03-02 10:00:15.376165+00', NULL, '{"source":"bearer","peer":"127.0.0.1","headers":{"content-type":"application/json","user-agent":"ureq/3.6.0"}}', NULL, '\x7b22726571756573745f6964223a226d697373696e672d64617461222c22636f6e74616374223a7b226964223a22432d6d697373696e672d64617461222c226e616d65223a224265676fc3b161204d75c3b16f7a222c22656d61696c223a226e6f7420616e2061646472657373227d2c226d657373616765223a225468616e6b20796f752e227d', NULL);
INSERT INTO public.events VALUES ('evt_0phpnd0srakvgkhiivmk5e2q', 'campaign', 'op_8cbpf1bhvk0j1pb7rb4i7jed', 'created', '2026-03-02 10:00:15.429509+00', NULL, '{"source":"bearer","peer":"127.0.0.1","headers":{"content-type":"application/json","user-agent":"ureq/3.6.0"}}', NULL, '\x7b22726571756573745f6964223a22737570706c6965642d6e65772d636f6e74616374222c22636f6e74616374223a7b226964223a22432d737570706c6965642d6e65772d636f6e74616374222c226e616d65223a224265676fc3b161204d75c3b16f7a222c22656d61696c223a226e6f7420616e2061646472657373227d2c226d657373616765223a225468616e6b20796f752e227d', NULL);
INSERT INTO public.events VALUES ('evt_0phpnd135prcqihfb11fc0tp', 'reviewed', 'op_u5jlnvl2qhob1sn8e1s1qbku', 'created', '2026-03-02 10:00:15.854194+00', NULL, '{"source":"bearer","peer":"127.0.0.1","headers":{"content-type":"application/json","user-agent":"ureq/3.6.0"}}', NULL, '\x7b22726571756573745f6964223a226177616974696e672d617070726f76616c222c22636f6e74616374223a7b226964223a22432d6177616974696e672d617070726f76616c222c226e616d65223a224265676fc3b161204d75c3b16f7a222c22656d61696c223a226177616974696e672d617070726f76616c406578616d706c652e6f7267227d2c226d657373616765223a225468616e6b20796f752e227d', NULL);
INSERT INTO public.events VALUES ('evt_0phpnd153vs50ieeletdldhr', 'reviewed', 'op_9m95c2h4694pjdhds2d8g651', 'created', '2026-03-02 10:00:15.981697+00', NULL, '{"source":"bearer","peer":"127.0.0.1","headers":{"content-type":"application/json","user-agent":"ureq/3.6.0"}}', NULL, '\x7b22726571756573745f6964223a2272656a6563746564222c22636f6e74616374223a7b226964223a22432d72656a6563746564222c226e616d65223a224265676fc3b161204d75c3b16f7a222c22656d61696c223a2272656a6563746564406578616d706c652e6f7267227d2c226d657373616765223a225468616e6b20796f752e227d', NULL);
INSERT INTO public.events VALUES ('evt_0phpnd192tjfslir0vhhmgu4', 'reviewed', 'op_kn0rbkuv3iuf06o39k7f92am', 'created', '2026-03-02 10:00:16.238977+00', NULL, '{"source":"bearer","peer":"127.0.0.1","headers":{"content-type":"application/json","user-agent":"ureq/3.6.0"}}', NULL, '\x7b22726571756573745f6964223a226564697465642d62792d74776f222c22636f6e74616374223a7b226964223a22432d6564697465642d62792d74776f222c226e616d65223a224265676fc3b161204d75c3b16f7a222c22656d61696c223a226564697465642d62792d74776f406578616d706c652e6f7267227d2c226d657373616765223a225468616e6b20796f752e227d', NULL);
INSERT INTO public.events VALUES ('evt_0phpnd0ebl94ee5liic3mu07', 'patient', 'op_239dln429e17k3k2p97dpv3h', 'no_key', '2026-03-02 10:00:14.493331+00', NULL, '{"source":"bearer","peer":"127.0.0.1","headers":{"content-type":"application/json","user-agent":"ureq/3.6.0"}}', NULL, '\x7b22726571756573745f6964223a6e756c6c2c22636f6e74616374223a7b226964223a22432d6e6f2d6b6579222c226e616d65223a224265676fc3b161204d75c3b16f7a222c22656d61696c223a226e6f2d6b6579406578616d706c652e6f7267227d2c226d657373616765223a225468616e6b20796f752e227d', NULL);
INSERT INTO public.events VALUES ('evt_0phpnd0f575nj8e73mvinvrm', 'campaign', 'op_09bafg14n9l38lgdue43498g', 'no_key', '2026-03-02 10:00:14.534156+00', NULL, '{"source":"bearer","peer":"127.0.0.1","headers":{"content-type":"application/json","user-agent":"ureq/3.6.0"}}', NULL, '\x7b22726571756573745f6964223a6e756c6c2c22636f6e74616374223a7b226964223a22432d636f6d706c65746564222c226e616d65223a224265676fc3b161204d75c3b16f7a222c22656d61696c223a22636f6d706c65746564406578616d706c652e6f7267227d2c226d657373616765223a225468616e6b20796f752e227d', NULL);
INSERT INTO public.events VALUES ('evt_0phpnd0knsad48gq47og14u8', 'campaign', 'op_gagne892mjjvevqfhpmk4ufe', 'created', '2026-03-02 10:00:14.906422+00', NULL, '{"source":"bearer","peer":"127.0.0.1","headers":{"content-type":"application/json","user-agent":"ureq/3.6.0"}}', NULL, '\x7b22726571756573745f6964223a2244656c697665726564222c22636f6e74616374223a7b226964223a22432d44656c697665726564222c226e616d65223a224265676fc3b161204d75c3b16f7a222c22656d61696c223a2244656c697665726564406578616d706c652e6f7267227d2c226d657373616765223a225468616e6b20796f752e227d', NULL);
INSERT INTO public.events VALUES ('evt_0phpnd0lcge5aph662uhjrl6', 'campaign', 'op_97hs601lctgb4oh2m6d907ri', 'created', '2026-03-02 10:00:14.946457+00', NULL, '{"source":"bearer","peer":"127.0.0.1","headers":{"content-type":"application/json","user-agent":"ureq/3.6.0"}}', NULL, '\x7b22726571756573745f6964223a22426f756e636564222c22636f6e74616374223a7b226964223a22432d676f2d6168656164222c226e616d65223a224265676fc3b161204d75c3b16f7a222c22656d61696c223a22676f2d6168656164406578616d706c652e6f7267227d2c226d657373616765223a225468616e6b20796f752e227d', NULL);
INSERT INTO public.events VALUES ('evt_0phpnd1r9299l6glo4ptv6pc', 'archive', 'op_f9pq67eojpgg3eu903cpmp5i', 'created', '2026-03-02 10:00:17.429971+00', NULL, '{"source":"bearer","peer":"127.0.0.1","headers":{"content-type":"application/json","user-agent":"ureq/3.6.0"}}', NULL, '\x7b22726571756573745f6964223a227265636569766564222c22636f6e74616374223a7b226964223a22432d7265636569766564222c226e616d65223a224265676fc3b161204d75c3b16f7a222c22656d61696c223a227265636569766564406578616d706c652e6f7267227d2c226d657373616765223a225468616e6b20796f752e227d', NULL);
INSERT INTO public.events VALUES ('evt_0phpnd1sgcj8srbcfgtb8gv5', 'newsletter', 'op_9ls0bmbh899q3c01ao783hsp', 'created', '2026-03-02 10:00:17.50417+00', NULL, '{"source":"bearer","peer":"127.0.0.1","headers":{"content-type":"application/json","user-agent":"ureq/3.6.0"}}', NULL, '\x7b22726571756573745f6964223a22617070726f7665642d756e73656e74222c22636f6e74616374223a7b226964223a22432d617070726f7665642d756e73656e74222c226e616d65223a224265676fc3b161204d75c3b16f7a222c22656d61696c223a22617070726f7665642d756e73656e74406578616d706c652e6f7267227d2c226d657373616765223a225468616e6b20796f752e227d', NULL);
INSERT INTO public.events VALUES ('evt_0phpnd1vlo9klpgqftf2e1m0', 'patient', 'op_10oiebq8gpt0mj0l9jc90ple', 'created', '2026-03-02 10:00:17.7172+00', NULL, '{"source":"bearer","peer":"127.0.0.1","headers":{"content-type":"application/json","user-agent":"ureq/3.6.0"}}', NULL, '\x7b22726571756573745f6964223a227265747279696e67222c22636f6e74616374223a7b226964223a22432d7265747279696e67222c226e616d65223a224265676fc3b161204d75c3b16f7a222c22656d61696c223a227265747279696e67406578616d706c652e6f7267227d2c226d657373616765223a225468616e6b20796f752e227d', NULL);



INSERT INTO public.installation VALUES (true, '\x04f68242c25640e5815eaeafa343be38dc93a82e6d58450cb0232030c76aae6b', NULL);



INSERT INTO public.milestones VALUES ('2026-03-02 10:00:05.461675+00', 'confirmed', 'op_s7a42ilo6fqfm0nvdntajual', 'task', 'campaign', 'crm');
INSERT INTO public.milestones VALUES ('2026-03-02 10:00:05.547387+00', 'confirmed', 'op_s7a42ilo6fqfm0nvdntajual', 'mail', 'campaign', 'mail');
INSERT INTO public.milestones VALUES ('2026-03-02 10:00:05.547387+00', 'accepted', 'op_s7a42ilo6fqfm0nvdntajual', 'mail', 'campaign', 'mail');
INSERT INTO public.milestones VALUES ('2026-03-02 10:00:05.645057+00', 'confirmed', 'op_2l6v22sj5sas88mefea9ub5i', 'task', 'campaign', 'crm');
INSERT INTO public.milestones VALUES ('2026-03-02 10:00:05.75309+00', 'confirmed', 'op_2l6v22sj5sas88mefea9ub5i', 'mail', 'campaign', 'mail');
INSERT INTO public.milestones VALUES ('2026-03-02 10:00:05.75309+00', 'accepted', 'op_2l6v22sj5sas88mefea9ub5i', 'mail', 'campaign', 'mail');
INSERT INTO public.milestones VALUES ('2026-03-02 10:00:06.364041+00', 'confirmed', 'op_jnmmd710cq6e1k83t0rudsro', 'task', 'campaign', 'crm');
INSERT INTO public.milestones VALUES ('2026-03-02 10:00:06.452955+00', 'confirmed', 'op_jnmmd710cq6e1k83t0rudsro', 'mail', 'campaign', 'mail');
INSERT INTO public.milestones VALUES ('2026-03-02 10:00:06.452955+00', 'accepted', 'op_jnmmd710cq6e1k83t0rudsro', 'mail', 'campaign', 'mail');
INSERT INTO public.milestones VALUES ('2026-03-02 10:00:06.883441+00', 'confirmed', 'op_gp3rbir7elm1t67lusqd9i3i', 'task', 'campaign', 'crm');
INSERT INTO public.milestones VALUES ('2026-03-02 10:00:06.950211+00', 'confirmed', 'op_gp3rbir7elm1t67lusqd9i3i', 'mail', 'campaign', 'mail');
INSERT INTO public.milestones VALUES ('2026-03-02 10:00:06.950211+00', 'accepted', 'op_gp3rbir7elm1t67lusqd9i3i', 'mail', 'campaign', 'mail');
INSERT INTO public.milestones VALUES ('2026-03-02 10:00:07.029652+00', 'delivered', 'op_gp3rbir7elm1t67lusqd9i3i', 'mail', 'campaign', 'mail');
INSERT INTO public.milestones VALUES ('2026-03-02 10:00:07.101676+00', 'confirmed', 'op_i94mhtesrne7iai1bv30himk', 'task', 'campaign', 'crm');
INSERT INTO public.milestones VALUES ('2026-03-02 10:00:07.175254+00', 'confirmed', 'op_i94mhtesrne7iai1bv30himk', 'mail', 'campaign', 'mail');
INSERT INTO public.milestones VALUES ('2026-03-02 10:00:07.175254+00', 'accepted', 'op_i94mhtesrne7iai1bv30himk', 'mail', 'campaign', 'mail');
INSERT INTO public.milestones VALUES ('2026-03-02 10:00:07.529245+00', 'confirmed', 'op_usqr48a66aehbbpqmqcaecrk', 'task', 'campaign', 'crm');
INSERT INTO public.milestones VALUES ('2026-03-02 10:00:07.607213+00', 'confirmed', 'op_usqr48a66aehbbpqmqcaecrk', 'mail', 'campaign', 'mail');
INSERT INTO public.milestones VALUES ('2026-03-02 10:00:07.607213+00', 'accepted', 'op_usqr48a66aehbbpqmqcaecrk', 'mail', 'campaign', 'mail');
INSERT INTO public.milestones VALUES ('2026-03-02 10:00:07.661021+00', 'bounced', 'op_usqr48a66aehbbpqmqcaecrk', 'mail', 'campaign', 'mail');
INSERT INTO public.milestones VALUES ('2026-03-02 10:00:07.736956+00', 'confirmed', 'op_i4ik5pl1ncesr0qbkgnc7pg8', 'task', 'campaign', 'crm');
INSERT INTO public.milestones VALUES ('2026-03-02 10:00:07.841648+00', 'confirmed', 'op_i4ik5pl1ncesr0qbkgnc7pg8', 'mail', 'campaign', 'mail');
INSERT INTO public.milestones VALUES ('2026-03-02 10:00:07.841648+00', 'accepted', 'op_i4ik5pl1ncesr0qbkgnc7pg8', 'mail', 'campaign', 'mail');
INSERT INTO public.milestones VALUES ('2026-03-02 10:00:07.881856+00', 'bounced', 'op_i4ik5pl1ncesr0qbkgnc7pg8', 'mail', 'campaign', 'mail');
INSERT INTO public.milestones VALUES ('2026-03-02 10:00:08.136292+00', 'confirmed', 'op_6k1c3tukn3pdc8sej5n64ave', 'task', 'campaign', 'crm');
INSERT INTO public.milestones VALUES ('2026-03-02 10:00:08.233298+00', 'confirmed', 'op_6k1c3tukn3pdc8sej5n64ave', 'mail', 'campaign', 'mail');
INSERT INTO public.milestones VALUES ('2026-03-02 10:00:08.233298+00', 'accepted', 'op_6k1c3tukn3pdc8sej5n64ave', 'mail', 'campaign', 'mail');
INSERT INTO public.milestones VALUES ('2026-03-02 10:00:08.294989+00', 'bounced', 'op_6k1c3tukn3pdc8sej5n64ave', 'mail', 'campaign', 'mail');
INSERT INTO public.milestones VALUES ('2026-03-02 10:00:08.803064+00', 'confirmed', 'op_31i3668d2tik82sslqu79h5n', 'mail', 'campaign', 'mail');
INSERT INTO public.milestones VALUES ('2026-03-02 10:00:08.803064+00', 'accepted', 'op_31i3668d2tik82sslqu79h5n', 'mail', 'campaign', 'mail');
INSERT INTO public.milestones VALUES ('2026-03-02 10:00:09.715747+00', 'confirmed', 'op_ul73t4kknltce9401t5jasnv', 'mail', 'campaign', 'mail');
INSERT INTO public.milestones VALUES ('2026-03-02 10:00:09.715747+00', 'accepted', 'op_ul73t4kknltce9401t5jasnv', 'mail', 'campaign', 'mail');
INSERT INTO public.milestones VALUES ('2026-03-02 10:00:11.295456+00', 'confirmed', 'op_egjmp6emdqlfq1keqj3ir24j', 'task', 'campaign', 'crm');
INSERT INTO public.milestones VALUES ('2026-03-02 10:00:11.382474+00', 'confirmed', 'op_egjmp6emdqlfq1keqj3ir24j', 'mail', 'campaign', 'mail');
INSERT INTO public.milestones VALUES ('2026-03-02 10:00:11.382474+00', 'accepted', 'op_egjmp6emdqlfq1keqj3ir24j', 'mail', 'campaign', 'mail');
INSERT INTO public.milestones VALUES ('2026-03-02 10:00:11.486303+00', 'doubt_began', 'op_vnmbg3g9otgf8cpss27pah85', 'task', 'campaign', 'crm');
INSERT INTO public.milestones VALUES ('2026-03-02 10:00:11.529038+00', 'confirmed', 'op_vnmbg3g9otgf8cpss27pah85', 'task', 'campaign', 'crm');
INSERT INTO public.milestones VALUES ('2026-03-02 10:00:11.529038+00', 'doubt_settled_alone', 'op_vnmbg3g9otgf8cpss27pah85', 'task', 'campaign', 'crm');
INSERT INTO public.milestones VALUES ('2026-03-02 10:00:11.625338+00', 'confirmed', 'op_vnmbg3g9otgf8cpss27pah85', 'mail', 'campaign', 'mail');
INSERT INTO public.milestones VALUES ('2026-03-02 10:00:11.625338+00', 'accepted', 'op_vnmbg3g9otgf8cpss27pah85', 'mail', 'campaign', 'mail');
INSERT INTO public.milestones VALUES ('2026-03-02 10:00:11.732397+00', 'doubt_began', 'op_gg86d33tav2ujfo2kpsir1gb', 'task', 'campaign', 'crm');
INSERT INTO public.milestones VALUES ('2026-03-02 10:00:12.070324+00', 'doubt_began', 'op_9t1urb6ko3g8ble2dm2e2t7c', 'task', 'campaign', 'crm');
INSERT INTO public.milestones VALUES ('2026-03-02 10:00:12.790824+00', 'doubt_settled_by_person', 'op_9t1urb6ko3g8ble2dm2e2t7c', 'task', 'campaign', 'crm');
INSERT INTO public.milestones VALUES ('2026-03-02 10:00:12.882373+00', 'confirmed', 'op_iuhsiq5end1csghlsfbgafvk', 'task', 'campaign', 'crm');
INSERT INTO public.milestones VALUES ('2026-03-02 10:00:12.953605+00', 'doubt_began', 'op_iuhsiq5end1csghlsfbgafvk', 'mail', 'campaign', 'mail');
INSERT INTO public.milestones VALUES ('2026-03-02 10:00:13.030399+00', 'confirmed', 'op_s0kbn76i8gaa8ethhr94pm26', 'task', 'campaign', 'crm');
INSERT INTO public.milestones VALUES ('2026-03-02 10:00:13.100237+00', 'doubt_began', 'op_s0kbn76i8gaa8ethhr94pm26', 'mail', 'campaign', 'mail');
INSERT INTO public.milestones VALUES ('2026-03-02 10:00:13.228933+00', 'confirmed', 'op_s0kbn76i8gaa8ethhr94pm26', 'mail', 'campaign', 'mail');
INSERT INTO public.milestones VALUES ('2026-03-02 10:00:13.228933+00', 'doubt_settled_by_person', 'op_s0kbn76i8gaa8ethhr94pm26', 'mail', 'campaign', 'mail');
INSERT INTO public.milestones VALUES ('2026-03-02 10:00:13.361148+00', 'confirmed', 'op_4kecs95stufii9b346ipspt2', 'task', 'reviewed', 'crm');
INSERT INTO public.milestones VALUES ('2026-03-02 10:00:13.586632+00', 'confirmed', 'op_9qn07bfbc53cj7qrabnarllu', 'task', 'reviewed', 'crm');
INSERT INTO public.milestones VALUES ('2026-03-02 10:00:13.985516+00', 'confirmed', 'op_794fv9i3o9nma6pbqgld4r58', 'task', 'campaign', 'crm');
INSERT INTO public.milestones VALUES ('2026-03-02 10:00:14.094292+00', 'confirmed', 'op_794fv9i3o9nma6pbqgld4r58', 'mail', 'campaign', 'mail');
INSERT INTO public.milestones VALUES ('2026-03-02 10:00:14.094292+00', 'accepted', 'op_794fv9i3o9nma6pbqgld4r58', 'mail', 'campaign', 'mail');
INSERT INTO public.milestones VALUES ('2026-03-02 10:00:15.677551+00', 'confirmed', 'op_8cbpf1bhvk0j1pb7rb4i7jed', 'task', 'campaign', 'crm');
INSERT INTO public.milestones VALUES ('2026-03-02 10:00:15.761446+00', 'confirmed', 'op_8cbpf1bhvk0j1pb7rb4i7jed', 'mail', 'campaign', 'mail');
INSERT INTO public.milestones VALUES ('2026-03-02 10:00:15.761446+00', 'accepted', 'op_8cbpf1bhvk0j1pb7rb4i7jed', 'mail', 'campaign', 'mail');
INSERT INTO public.milestones VALUES ('2026-03-02 10:00:15.893314+00', 'confirmed', 'op_u5jlnvl2qhob1sn8e1s1qbku', 'task', 'reviewed', 'crm');
INSERT INTO public.milestones VALUES ('2026-03-02 10:00:16.025376+00', 'confirmed', 'op_9m95c2h4694pjdhds2d8g651', 'task', 'reviewed', 'crm');
INSERT INTO public.milestones VALUES ('2026-03-02 10:00:16.28145+00', 'confirmed', 'op_kn0rbkuv3iuf06o39k7f92am', 'task', 'reviewed', 'crm');
INSERT INTO public.milestones VALUES ('2026-03-02 10:00:16.684744+00', 'confirmed', 'op_a05q9ai14f8bjngg8cn20h5u', 'task', 'reviewed', 'crm');
INSERT INTO public.milestones VALUES ('2026-03-02 10:00:17.825474+00', 'doubt_began', 'op_9rmvhatkoorhuc4tc9itlhhc', 'task', 'patient', 'slow');
INSERT INTO public.milestones VALUES ('2026-03-02 10:00:17.953657+00', 'doubt_began', 'op_f9t4pnfdi4v0cgec7ivbeqpa', 'task', 'patient', 'slow');
INSERT INTO public.notes VALUES ('aud_0phpncso53h3ug3rc852cfvj', 'She called to say “gracias”.');
INSERT INTO public.notes VALUES ('aud_0phpncspo6jav2rb2sq3ssgc', 'A program''s note.');
INSERT INTO public.notes VALUES ('aud_0phpncu0a2ah9503vki8a99k', 'No longer wanted.');
INSERT INTO public.notes VALUES ('aud_0phpncu4o4dqilkfjb9nd2nd', 'No task is needed.');
INSERT INTO public.notes VALUES ('aud_0phpncua7s7nbmcs3tbl4oen', 'Yours today.');
INSERT INTO public.notes VALUES ('aud_0phpncun3ilrb6ql3dq51ipt', 'The CRM is back.');
INSERT INTO public.notes VALUES ('aud_0phpncutd75sppf2r05atceh', 'The CRM is back.');
INSERT INTO public.notes VALUES ('aud_0phpncvkl0psttffhr0gdpln', 'Searched by hand.');
INSERT INTO public.notes VALUES ('aud_0phpncvr9vu8d5aalrtjmv2b', 'It is in the log.');
INSERT INTO public.notes VALUES ('aud_0phpnd18s7aabsk7u4lroco7', 'Too curt.');
INSERT INTO public.notes VALUES ('aud_0phpnd1h399792onqckp155t', 'Shorter.');
INSERT INTO public.operations VALUES ('op_146d9och4hdidl3fsek3qcv9', 'guarded', 'needs_review', 'unclaimed', 'ops', 'task', 'caller', '2026-03-02 08:00:04.758125+00', '2026-03-02 10:00:05.182205+00', NULL, '', NULL, NULL, 1, false, '{"id":"op_146d9och4hdidl3fsek3qcv9","workflow":"guarded","key":["unclaimed"],"contact":"C-unclaimed","owner":"ops","created_at":"2026-03-02T08:00:04.758125Z","revision":3,"terms":{"second_person":true,"approval_valid_for":{"secs":604800,"nanos":0}},"first_event":"evt_0phpncrpvovjaoafbdllgnsn","accepted":["8jkl0vut8m48vvrvmq2e8jfg"],"stages":[{"name":"task","destination":"caller","channel":"external","template":"t4onau2vqik0b2mp6nlh67jb","version":{"number":1,"digest":"1niekjbi9ta1ln34kendcb75","author":"worker","at":"2026-03-02T08:00:04.758125Z"},"hold":{"reason":"unclaimed","since":"2026-03-02T10:00:05.182205Z"},"round":{"send_at":"2026-03-02T08:00:04.758125Z"}}]}');
INSERT INTO public.operations VALUES ('op_1n2tg809gsobuoorkmdq78qk', 'retired', 'needs_review', 'workflow_removed', NULL, 'task', 'slow', '2026-03-02 08:00:04.55766+00', '2026-03-02 10:00:05.182205+00', NULL, '', NULL, NULL, 1, false, '{"id":"op_1n2tg809gsobuoorkmdq78qk","workflow":"retired","key":["workflow-removed"],"contact":null,"owner":null,"created_at":"2026-03-02T08:00:04.557660Z","revision":5,"terms":{"second_person":true,"approval_valid_for":{"secs":604800,"nanos":0}},"first_event":"evt_0phpncrmnof7h6053mm2ib47","accepted":["mu4b5ncolp6sbkt50i17107v"],"stages":[{"name":"task","destination":"slow","channel":"http","template":"rmaqtubcfu946jv22r8fg2oa","version":{"number":1,"digest":"v82fpfn0fplto7qts35jssim","author":"worker","at":"2026-03-02T08:00:04.557660Z"},"hold":{"reason":"workflow_removed","since":"2026-03-02T10:00:05.182205Z"},"round":{"sends":1,"send_at":"2026-03-02T08:50:04.306334Z"}}]}');
INSERT INTO public.operations VALUES ('op_84lf7hq8b39rv2q5uecuh83k', 'patient', 'needs_review', 'destination_removed', 'ops', 'task', 'gone', '2026-03-02 08:00:04.66693+00', '2026-03-02 10:00:05.182205+00', NULL, '', NULL, NULL, 1, false, '{"id":"op_84lf7hq8b39rv2q5uecuh83k","workflow":"patient","key":["destination-removed"],"contact":"C-destination-removed","owner":"ops","created_at":"2026-03-02T08:00:04.666930Z","revision":5,"terms":{"second_person":true,"approval_valid_for":{"secs":604800,"nanos":0}},"first_event":"evt_0phpncrocvdrrrmbg7c9vtso","accepted":["5dc8rjehba96ff2t6ab5hq9b"],"stages":[{"name":"task","destination":"gone","channel":"http","template":"8oarmr79cjkoj3uka30e6hsv","version":{"number":1,"digest":"qt5989dgov18dl4510f662l3","author":"worker","at":"2026-03-02T08:00:04.666930Z"},"hold":{"reason":"destination_removed","since":"2026-03-02T10:00:05.182205Z"},"round":{"sends":1,"send_at":"2026-03-02T08:45:51.505015Z"}}]}');
INSERT INTO public.operations VALUES ('op_2l6v22sj5sas88mefea9ub5i', 'campaign', 'needs_review', 'doubled', 'ops', 'task', 'crm', '2026-03-02 10:00:05.59974+00', '2026-03-02 10:00:06.173374+00', NULL, '', NULL, NULL, 1, false, '{"id":"op_2l6v22sj5sas88mefea9ub5i","workflow":"campaign","key":["doubled"],"contact":"C-doubled","owner":"ops","created_at":"2026-03-02T10:00:05.599740Z","revision":8,"terms":{"second_person":true,"approval_valid_for":{"secs":604800,"nanos":0}},"first_event":"evt_0phpncs6numaomb9nbc5ppl7","accepted":["6nfi4ukv91ilq06onl0koh3t"],"stages":[{"name":"task","destination":"crm","channel":"http","template":"8oarmr79cjkoj3uka30e6hsv","version":{"number":1,"digest":"clkcmds1tj469jsnqepdk888","author":"worker","at":"2026-03-02T10:00:05.599740Z"},"confirmation":{"proof":"reply","external_id":"4712","at":"2026-03-02T10:00:05.645057Z"},"hold":{"reason":"doubled","since":"2026-03-02T10:00:06.173374Z"},"round":{"sends":1,"lookup_at":"2026-03-02T10:00:06.361374Z"}},{"name":"mail","destination":"mail","channel":"smtp","template":"lt6ou3ubvts57lbs9ab611ls","version":{"number":1,"digest":"7gtiathrrphvadp7i5qemkc7","author":"worker","at":"2026-03-02T10:00:05.645057Z"},"confirmation":{"proof":"reply","external_id":null,"at":"2026-03-02T10:00:05.753090Z"},"round":{"sends":1},"acceptance":{"reply":"250 2.0.0 Ok: queued as Q2","at":"2026-03-02T10:00:05.753090Z"},"recipients":[{"address":"doubled@example.org","delivery":"unconfirmed"}]}]}');
INSERT INTO public.operations VALUES ('op_6k1c3tukn3pdc8sej5n64ave', 'campaign', 'completed', NULL, 'ops', NULL, NULL, '2026-03-02 10:00:08.10542+00', '2026-03-02 10:00:08.453226+00', NULL, '', NULL, NULL, 1, true, '{"id":"op_6k1c3tukn3pdc8sej5n64ave","workflow":"campaign","key":["reissued-to-new-contact"],"contact":"C-reissued-to-new-contact","owner":"ops","created_at":"2026-03-02T10:00:08.105420Z","revision":9,"last_act":{"actor":{"person":"ops"},"action":"reissue","at":"2026-03-02T10:00:08.453226Z","revision":9},"terms":{"second_person":true,"approval_valid_for":{"secs":604800,"nanos":0}},"first_event":"evt_0phpnctd1d2dkln7ng3ee9qp","accepted":["e868ng9mnqj8bhb0ttdkcdqo"],"links":[{"relation":"reissued_as","operation":"op_31i3668d2tik82sslqu79h5n"}],"stages":[{"name":"task","destination":"crm","channel":"http","template":"8oarmr79cjkoj3uka30e6hsv","version":{"number":1,"digest":"2aavh2la0ff5i8bnfet4dntc","author":"worker","at":"2026-03-02T10:00:08.105420Z"},"confirmation":{"proof":"reply","external_id":"4719","at":"2026-03-02T10:00:08.136292Z"},"round":{"sends":1}},{"name":"mail","destination":"mail","channel":"smtp","template":"lt6ou3ubvts57lbs9ab611ls","version":{"number":1,"digest":"jpjmsi0hf832rm8pf6pukdld","author":"worker","at":"2026-03-02T10:00:08.136292Z"},"confirmation":{"proof":"reply","external_id":null,"at":"2026-03-02T10:00:08.233298Z"},"round":{"sends":1},"acceptance":{"reply":"250 2.0.0 Ok: queued as Q8","at":"2026-03-02T10:00:08.233298Z"},"recipients":[{"address":"reissued-to-new-contact@example.org","delivery":"bounced"}]}]}');
INSERT INTO public.operations VALUES ('op_a05q9ai14f8bjngg8cn20h5u', 'reviewed', 'awaiting_approval', NULL, 'ops', 'mail', 'mail', '2026-03-02 10:00:16.654154+00', '2026-03-02 10:00:16.684744+00', NULL, '', '2026-03-02 10:00:16.753901+00', NULL, 1, false, '{"id":"op_a05q9ai14f8bjngg8cn20h5u","workflow":"reviewed","key":["drafted"],"contact":"C-drafted","owner":"ops","created_at":"2026-03-02T10:00:16.654154Z","revision":6,"last_act":{"actor":{"token":"tests"},"action":"edit","at":"2026-03-02T10:00:16.753901Z","revision":6},"terms":{"second_person":true,"approval_valid_for":{"secs":604800,"nanos":0}},"first_event":"evt_0phpnd1fgmi0qkg85prg49l7","accepted":["p2qvl0mkco4n6ahtcq5q35sr"],"stages":[{"name":"task","destination":"crm","channel":"http","template":"8oarmr79cjkoj3uka30e6hsv","version":{"number":1,"digest":"6udmhakgdsdpki6n59frguub","author":"worker","at":"2026-03-02T10:00:16.654154Z"},"confirmation":{"proof":"reply","external_id":"4731","at":"2026-03-02T10:00:16.684744Z"},"round":{"sends":1}},{"name":"mail","destination":"mail","channel":"smtp","template":"p5f42nlqrdaq98mk6r4ijigo","approval_planned":true,"approval_imposed":true,"version":{"number":2,"digest":"imj14fcai2f7tmu7b3pvlddb","author":{"token":"tests"},"at":"2026-03-02T10:00:16.753901Z"},"round":{"send_at":"2026-03-02T10:00:16.753901Z"},"recipients":[{"address":"drafted@example.org","delivery":"unconfirmed"}]}]}');
INSERT INTO public.operations VALUES ('op_s7a42ilo6fqfm0nvdntajual', 'campaign', 'needs_review', 'contradicted', 'ops', 'task', 'crm', '2026-03-02 10:00:05.390053+00', '2026-03-02 10:00:06.190294+00', NULL, '', NULL, NULL, 1, false, '{"id":"op_s7a42ilo6fqfm0nvdntajual","workflow":"campaign","key":["contradicted"],"contact":"C-contradicted","owner":"ops","created_at":"2026-03-02T10:00:05.390053Z","revision":8,"terms":{"second_person":true,"approval_valid_for":{"secs":604800,"nanos":0}},"first_event":"evt_0phpncs3ana1nigvartsae16","accepted":["l9eguejl5j71f6th78jff93v"],"stages":[{"name":"task","destination":"crm","channel":"http","template":"8oarmr79cjkoj3uka30e6hsv","version":{"number":1,"digest":"bd9o8p9o9e0gvggpjhbh47et","author":"worker","at":"2026-03-02T10:00:05.390053Z"},"confirmation":{"proof":"reply","external_id":"4711","at":"2026-03-02T10:00:05.461675Z"},"hold":{"reason":"contradicted","since":"2026-03-02T10:00:06.190294Z"},"found_missing":true,"round":{"sends":1,"lookup_at":"2026-03-02T10:00:06.319783Z"}},{"name":"mail","destination":"mail","channel":"smtp","template":"lt6ou3ubvts57lbs9ab611ls","version":{"number":1,"digest":"id0uff1nf445eu9dmr9cqlt4","author":"worker","at":"2026-03-02T10:00:05.461675Z"},"confirmation":{"proof":"reply","external_id":null,"at":"2026-03-02T10:00:05.547387Z"},"round":{"sends":1},"acceptance":{"reply":"250 2.0.0 Ok: queued as Q1","at":"2026-03-02T10:00:05.547387Z"},"recipients":[{"address":"contradicted@example.org","delivery":"unconfirmed"}]}]}');
INSERT INTO public.operations VALUES ('op_jnmmd710cq6e1k83t0rudsro', 'campaign', 'completed', NULL, 'ops', NULL, NULL, '2026-03-02 10:00:06.317834+00', '2026-03-02 10:00:06.452955+00', NULL, '', NULL, NULL, 2, true, '{"id":"op_jnmmd710cq6e1k83t0rudsro","workflow":"campaign","key":["completed"],"contact":"C-completed","owner":"ops","created_at":"2026-03-02T10:00:06.317834Z","revision":7,"terms":{"second_person":true,"approval_valid_for":{"secs":604800,"nanos":0}},"first_event":"evt_0phpncshlf9ege2v6iqao3lb","accepted":["4uk7vbovq5fs9gt0r24t9htn"],"stages":[{"name":"task","destination":"crm","channel":"http","template":"8oarmr79cjkoj3uka30e6hsv","version":{"number":1,"digest":"l0a0rnluqio2na58lcukqmmi","author":"worker","at":"2026-03-02T10:00:06.317834Z"},"confirmation":{"proof":"reply","external_id":"4714","at":"2026-03-02T10:00:06.364041Z"},"round":{"sends":1}},{"name":"mail","destination":"mail","channel":"smtp","template":"lt6ou3ubvts57lbs9ab611ls","version":{"number":1,"digest":"88i19ki9sl7n2kbhrvjrol66","author":"worker","at":"2026-03-02T10:00:06.364041Z"},"confirmation":{"proof":"reply","external_id":null,"at":"2026-03-02T10:00:06.452955Z"},"round":{"sends":1},"acceptance":{"reply":"250 2.0.0 Ok: queued as Q3","at":"2026-03-02T10:00:06.452955Z"},"recipients":[{"address":"completed@example.org","delivery":"unconfirmed"}]}]}');
INSERT INTO public.operations VALUES ('op_i94mhtesrne7iai1bv30himk', 'campaign', 'completed', NULL, 'ops', NULL, NULL, '2026-03-02 10:00:07.070494+00', '2026-03-02 10:00:07.175254+00', NULL, '', NULL, NULL, 1, false, '{"id":"op_i94mhtesrne7iai1bv30himk","workflow":"campaign","key":null,"contact":null,"owner":"ops","created_at":"2026-03-02T10:00:07.070494Z","revision":8,"terms":{"second_person":true,"approval_valid_for":{"secs":604800,"nanos":0}},"first_event":"evt_0phpncst5kqun9bus06vrfp8","accepted":["n7qen99bvn6s34vcacs6bjkj"],"erased":true,"stages":[{"name":"task","destination":"crm","channel":"http","template":"8oarmr79cjkoj3uka30e6hsv","version":{"number":1,"digest":"","author":"worker","at":"2026-03-02T10:00:07.070494Z"},"confirmation":{"proof":"reply","external_id":"4716","at":"2026-03-02T10:00:07.101676Z"},"round":{"sends":1}},{"name":"mail","destination":"mail","channel":"smtp","template":"lt6ou3ubvts57lbs9ab611ls","version":{"number":1,"digest":"","author":"worker","at":"2026-03-02T10:00:07.101676Z"},"confirmation":{"proof":"reply","external_id":null,"at":"2026-03-02T10:00:07.175254Z"},"round":{"sends":1},"acceptance":{"reply":"250","at":"2026-03-02T10:00:07.175254Z"},"recipients":[{"address":"","delivery":"unconfirmed"}]}]}');
INSERT INTO public.operations VALUES ('op_usqr48a66aehbbpqmqcaecrk', 'campaign', 'needs_review', 'bounced', 'ops', 'mail', 'mail', '2026-03-02 10:00:07.493625+00', '2026-03-02 10:00:07.661021+00', NULL, '', NULL, NULL, 1, false, '{"id":"op_usqr48a66aehbbpqmqcaecrk","workflow":"campaign","key":["bounced"],"contact":"C-bounced","owner":"ops","created_at":"2026-03-02T10:00:07.493625Z","revision":8,"terms":{"second_person":true,"approval_valid_for":{"secs":604800,"nanos":0}},"first_event":"evt_0phpnct3ne547r2jmd3fmsth","accepted":["6f63ssd413fitnc9sao93nv9"],"stages":[{"name":"task","destination":"crm","channel":"http","template":"8oarmr79cjkoj3uka30e6hsv","version":{"number":1,"digest":"gerd4p4lnsr3st3rrab3sgjj","author":"worker","at":"2026-03-02T10:00:07.493625Z"},"confirmation":{"proof":"reply","external_id":"4717","at":"2026-03-02T10:00:07.529245Z"},"round":{"sends":1}},{"name":"mail","destination":"mail","channel":"smtp","template":"lt6ou3ubvts57lbs9ab611ls","version":{"number":1,"digest":"qr8gebl7mj2vbnhen32845i6","author":"worker","at":"2026-03-02T10:00:07.529245Z"},"confirmation":{"proof":"reply","external_id":null,"at":"2026-03-02T10:00:07.607213Z"},"hold":{"reason":"bounced","since":"2026-03-02T10:00:07.661021Z"},"round":{"sends":1},"acceptance":{"reply":"250 2.0.0 Ok: queued as Q6","at":"2026-03-02T10:00:07.607213Z"},"recipients":[{"address":"bounced@example.org","delivery":"bounced"}]}]}');
INSERT INTO public.operations VALUES ('op_ijqr223lgc6jgplae2s1cakl', 'archive', 'needs_review', 'retries_exhausted', 'ops', 'task', 'paused-crm', '2026-03-02 10:00:16.782462+00', '2026-03-02 10:00:17.04639+00', NULL, '', NULL, NULL, 1, false, '{"id":"op_ijqr223lgc6jgplae2s1cakl","workflow":"archive","key":["waiting-in-bulk"],"contact":"C-waiting-in-bulk","owner":"ops","created_at":"2026-03-02T10:00:16.782462Z","revision":7,"terms":{"second_person":true,"approval_valid_for":{"secs":604800,"nanos":0}},"first_event":"evt_0phpnd1hd78knr748rhap80s","accepted":["guao72p43ji46c9fmvf7de01"],"stages":[{"name":"task","destination":"paused-crm","channel":"http","template":"8oarmr79cjkoj3uka30e6hsv","version":{"number":1,"digest":"up5u275s6tvjfnns2o5q10p3","author":"worker","at":"2026-03-02T10:00:16.782462Z"},"hold":{"reason":"retries_exhausted","since":"2026-03-02T10:00:17.046390Z"},"round":{"sends":2,"send_at":"2026-03-02T10:00:17.205390Z"}}]}');
INSERT INTO public.operations VALUES ('op_9rmvhatkoorhuc4tc9itlhhc', 'patient', 'reconciling', NULL, 'ops', 'task', 'slow', '2026-03-02 10:00:17.79432+00', '2026-03-02 10:00:17.825474+00', '2026-03-02 10:55:01.058274+00', 'slow', NULL, NULL, 1, false, '{"id":"op_9rmvhatkoorhuc4tc9itlhhc","workflow":"patient","key":["reconciling-task-made"],"contact":"C-reconciling-task-made","owner":"ops","created_at":"2026-03-02T10:00:17.794320Z","revision":4,"terms":{"second_person":true,"approval_valid_for":{"secs":604800,"nanos":0}},"first_event":"evt_0phpnd20snob62aauqc7hutg","accepted":["qtb5d483srpsuaqiokl1o2sd"],"stages":[{"name":"task","destination":"slow","channel":"http","template":"8oarmr79cjkoj3uka30e6hsv","version":{"number":1,"digest":"nm2jdsikq8emf3tgr5v8b681","author":"worker","at":"2026-03-02T10:00:17.794320Z"},"round":{"sends":1,"lookups":1,"send_at":"2026-03-02T10:50:25.625474Z","lookup_at":"2026-03-02T10:55:01.058274Z"}}]}');
INSERT INTO public.operations VALUES ('op_f9t4pnfdi4v0cgec7ivbeqpa', 'patient', 'reconciling', NULL, 'ops', 'task', 'slow', '2026-03-02 10:00:17.915798+00', '2026-03-02 10:00:17.953657+00', '2026-03-02 10:58:52.482975+00', 'slow', NULL, NULL, 1, false, '{"id":"op_f9t4pnfdi4v0cgec7ivbeqpa","workflow":"patient","key":["reconciling-task-not-made"],"contact":"C-reconciling-task-not-made","owner":"ops","created_at":"2026-03-02T10:00:17.915798Z","revision":4,"terms":{"second_person":true,"approval_valid_for":{"secs":604800,"nanos":0}},"first_event":"evt_0phpnd22pfas1faeuilmr0op","accepted":["47i55cfhiq9qa01mib4i3brc"],"stages":[{"name":"task","destination":"slow","channel":"http","template":"8oarmr79cjkoj3uka30e6hsv","version":{"number":1,"digest":"293d1fafv91607js3p2l1b7h","author":"worker","at":"2026-03-02T10:00:17.915798Z"},"round":{"sends":1,"lookups":1,"send_at":"2026-03-02T10:50:32.953657Z","lookup_at":"2026-03-02T10:58:52.482975Z"}}]}');
INSERT INTO public.operations VALUES ('op_gp3rbir7elm1t67lusqd9i3i', 'campaign', 'completed', NULL, 'ops', NULL, NULL, '2026-03-02 10:00:06.851857+00', '2026-03-02 10:00:06.950211+00', NULL, '', NULL, NULL, 1, true, '{"id":"op_gp3rbir7elm1t67lusqd9i3i","workflow":"campaign","key":["delivered"],"contact":"C-delivered","owner":"ops","created_at":"2026-03-02T10:00:06.851857Z","revision":8,"terms":{"second_person":true,"approval_valid_for":{"secs":604800,"nanos":0}},"first_event":"evt_0phpncspv6d6g2b5qcrkjv43","accepted":["nmghs108ermv16cgmk1iuv0d"],"stages":[{"name":"task","destination":"crm","channel":"http","template":"8oarmr79cjkoj3uka30e6hsv","version":{"number":1,"digest":"hcqudib2kjs64ci52o5dhe0t","author":"worker","at":"2026-03-02T10:00:06.851857Z"},"confirmation":{"proof":"reply","external_id":"4715","at":"2026-03-02T10:00:06.883441Z"},"round":{"sends":1}},{"name":"mail","destination":"mail","channel":"smtp","template":"lt6ou3ubvts57lbs9ab611ls","version":{"number":1,"digest":"4jisrvc4jkh013lh56jsi6mm","author":"worker","at":"2026-03-02T10:00:06.883441Z"},"confirmation":{"proof":"reply","external_id":null,"at":"2026-03-02T10:00:06.950211Z"},"round":{"sends":1},"acceptance":{"reply":"250 2.0.0 Ok: queued as Q4","at":"2026-03-02T10:00:06.950211Z"},"recipients":[{"address":"delivered@example.org","delivery":"delivered"}]}]}');
INSERT INTO public.operations VALUES ('op_9t1urb6ko3g8ble2dm2e2t7c', 'campaign', 'awaiting_approval', NULL, 'ops', 'task', 'crm', '2026-03-02 10:00:12.041908+00', '2026-03-02 10:00:12.790824+00', NULL, '', '2026-03-02 10:00:12.041908+00', NULL, 1, false, '{"id":"op_9t1urb6ko3g8ble2dm2e2t7c","workflow":"campaign","key":["attested-absent"],"contact":"C-attested-absent","owner":"ops","created_at":"2026-03-02T10:00:12.041908Z","revision":7,"last_act":{"actor":{"person":"both"},"action":"resolve","at":"2026-03-02T10:00:12.790824Z","revision":7},"terms":{"second_person":true,"approval_valid_for":{"secs":604800,"nanos":0}},"first_event":"evt_0phpncv8v2ng51n0oigpvbuv","accepted":["q8s599ku1ot150sv9dfhuklu"],"stages":[{"name":"task","destination":"crm","channel":"http","template":"8oarmr79cjkoj3uka30e6hsv","approval_imposed":true,"version":{"number":1,"digest":"stol6dqahflbblrq87sdvouh","author":"worker","at":"2026-03-02T10:00:12.041908Z"},"attested_by":"both","round":{"send_at":"2026-03-02T10:00:12.790824Z"}},{"name":"mail","destination":"mail","channel":"smtp","template":"lt6ou3ubvts57lbs9ab611ls"}]}');
INSERT INTO public.operations VALUES ('op_iuhsiq5end1csghlsfbgafvk', 'campaign', 'needs_review', 'outcome_unknown', 'ops', 'mail', 'mail', '2026-03-02 10:00:12.858566+00', '2026-03-02 10:00:12.953605+00', NULL, '', NULL, NULL, 1, false, '{"id":"op_iuhsiq5end1csghlsfbgafvk","workflow":"campaign","key":["unknown-mail-sent"],"contact":"C-unknown-mail-sent","owner":"ops","created_at":"2026-03-02T10:00:12.858566Z","revision":8,"terms":{"second_person":true,"approval_valid_for":{"secs":604800,"nanos":0}},"first_event":"evt_0phpncvliq1b29fliuu3kinu","accepted":["gonh80l08osd1pheqf6s3tjb"],"stages":[{"name":"task","destination":"crm","channel":"http","template":"8oarmr79cjkoj3uka30e6hsv","version":{"number":1,"digest":"9diinsk6jamn5o83pnfpthn1","author":"worker","at":"2026-03-02T10:00:12.858566Z"},"confirmation":{"proof":"reply","external_id":"4722","at":"2026-03-02T10:00:12.882373Z"},"round":{"sends":1}},{"name":"mail","destination":"mail","channel":"smtp","template":"lt6ou3ubvts57lbs9ab611ls","version":{"number":1,"digest":"6rkh86njhr6p9rg2ea8g5mv6","author":"worker","at":"2026-03-02T10:00:12.882373Z"},"hold":{"reason":"outcome_unknown","since":"2026-03-02T10:00:12.953605Z"},"round":{"sends":1,"send_at":"2026-03-02T10:00:13.152605Z"},"recipients":[{"address":"unknown-mail-sent@example.org","delivery":"unconfirmed"}]}]}');
INSERT INTO public.operations VALUES ('op_09bafg14n9l38lgdue43498g', 'campaign', 'cancelled', NULL, 'ops', NULL, NULL, '2026-03-02 10:00:14.534156+00', '2026-03-02 10:00:14.823855+00', NULL, '', NULL, NULL, 1, true, '{"id":"op_09bafg14n9l38lgdue43498g","workflow":"campaign","key":null,"contact":"C-completed","owner":"ops","created_at":"2026-03-02T10:00:14.534156Z","revision":2,"last_act":{"actor":{"person":"ops"},"action":"decide","at":"2026-03-02T10:00:14.823855Z","revision":2},"terms":{"second_person":true,"approval_valid_for":{"secs":604800,"nanos":0}},"first_event":"evt_0phpnd0f575nj8e73mvinvrm","cancelled":true,"links":[{"relation":"copy_of","operation":"op_jnmmd710cq6e1k83t0rudsro"}],"stages":[{"name":"task","destination":"crm","channel":"http","template":"8oarmr79cjkoj3uka30e6hsv"},{"name":"mail","destination":"mail","channel":"smtp","template":"lt6ou3ubvts57lbs9ab611ls"}]}');
INSERT INTO public.operations VALUES ('op_gagne892mjjvevqfhpmk4ufe', 'campaign', 'needs_review', 'similar_key', 'ops', NULL, NULL, '2026-03-02 10:00:14.906422+00', '2026-03-02 10:00:14.906422+00', NULL, '', NULL, NULL, 1, false, '{"id":"op_gagne892mjjvevqfhpmk4ufe","workflow":"campaign","key":["Delivered"],"contact":"C-Delivered","owner":"ops","created_at":"2026-03-02T10:00:14.906422Z","revision":1,"terms":{"second_person":true,"approval_valid_for":{"secs":604800,"nanos":0}},"first_event":"evt_0phpnd0knsad48gq47og14u8","accepted":["4f1as75urq9d452s62jojkp1"],"reviews":[{"question":{"similar_key":{"of":"op_gp3rbir7elm1t67lusqd9i3i"}},"since":"2026-03-02T10:00:14.906422Z"}],"stages":[{"name":"task","destination":"crm","channel":"http","template":"8oarmr79cjkoj3uka30e6hsv"},{"name":"mail","destination":"mail","channel":"smtp","template":"lt6ou3ubvts57lbs9ab611ls"}]}');
INSERT INTO public.operations VALUES ('op_97hs601lctgb4oh2m6d907ri', 'campaign', 'awaiting_approval', NULL, 'ops', 'task', 'crm', '2026-03-02 10:00:14.946457+00', '2026-03-02 10:00:15.205175+00', NULL, '', '2026-03-02 10:00:15.205175+00', NULL, 1, false, '{"id":"op_97hs601lctgb4oh2m6d907ri","workflow":"campaign","key":["Bounced"],"contact":"C-go-ahead","owner":"ops","created_at":"2026-03-02T10:00:14.946457Z","revision":3,"last_act":{"actor":{"person":"ops"},"action":"decide","at":"2026-03-02T10:00:15.205175Z","revision":2},"terms":{"second_person":true,"approval_valid_for":{"secs":604800,"nanos":0}},"first_event":"evt_0phpnd0lcge5aph662uhjrl6","accepted":["6famn6j64c4isqa8rsciei5l"],"on_probation":true,"stages":[{"name":"task","destination":"crm","channel":"http","template":"8oarmr79cjkoj3uka30e6hsv","approval_imposed":true,"version":{"number":1,"digest":"ko83v05j9qvjscmclej3qfjq","author":"worker","at":"2026-03-02T10:00:15.205175Z"},"round":{"send_at":"2026-03-02T10:00:15.205175Z"}},{"name":"mail","destination":"mail","channel":"smtp","template":"lt6ou3ubvts57lbs9ab611ls"}]}');
INSERT INTO public.operations VALUES ('op_8cbpf1bhvk0j1pb7rb4i7jed', 'campaign', 'completed', NULL, 'ops', NULL, NULL, '2026-03-02 10:00:15.429509+00', '2026-03-02 10:00:15.761446+00', NULL, '', NULL, NULL, 1, true, '{"id":"op_8cbpf1bhvk0j1pb7rb4i7jed","workflow":"campaign","key":["supplied-new-contact"],"contact":"C-supplied-new-contact","owner":"ops","created_at":"2026-03-02T10:00:15.429509Z","revision":9,"last_act":{"actor":{"person":"ops"},"action":"decide","at":"2026-03-02T10:00:15.621008Z","revision":3},"terms":{"second_person":true,"approval_valid_for":{"secs":604800,"nanos":0}},"first_event":"evt_0phpnd0srakvgkhiivmk5e2q","correction":{"payload":"cor_0phpnd0vros2bko9tn2c89h3","author":"ops"},"accepted":["0mfloqvk7d9213b2e0pcs6hc"],"stages":[{"name":"task","destination":"crm","channel":"http","template":"8oarmr79cjkoj3uka30e6hsv","version":{"number":1,"digest":"m72qc96o9f95qcs7a77nigtf","author":{"person":"ops"},"at":"2026-03-02T10:00:15.621008Z"},"confirmation":{"proof":"reply","external_id":"4727","at":"2026-03-02T10:00:15.677551Z"},"round":{"sends":1}},{"name":"mail","destination":"mail","channel":"smtp","template":"lt6ou3ubvts57lbs9ab611ls","version":{"number":1,"digest":"lvkd4b347vnuq7d2ivgbfhmv","author":{"person":"ops"},"at":"2026-03-02T10:00:15.677551Z"},"confirmation":{"proof":"reply","external_id":null,"at":"2026-03-02T10:00:15.761446Z"},"round":{"sends":1},"acceptance":{"reply":"250 2.0.0 Ok: queued as Q16","at":"2026-03-02T10:00:15.761446Z"},"recipients":[{"address":"supplied@example.org","delivery":"unconfirmed"}]}]}');
INSERT INTO public.operations VALUES ('op_i4ik5pl1ncesr0qbkgnc7pg8', 'campaign', 'completed', NULL, 'ops', NULL, NULL, '2026-03-02 10:00:07.699001+00', '2026-03-02 10:00:08.001622+00', NULL, '', NULL, NULL, 1, true, '{"id":"op_i4ik5pl1ncesr0qbkgnc7pg8","workflow":"campaign","key":["reissued"],"contact":"C-reissued","owner":"ops","created_at":"2026-03-02T10:00:07.699001Z","revision":9,"last_act":{"actor":{"person":"ops"},"action":"reissue","at":"2026-03-02T10:00:08.001622Z","revision":9},"terms":{"second_person":true,"approval_valid_for":{"secs":604800,"nanos":0}},"first_event":"evt_0phpnct6r864slv62qar8355","accepted":["gndbd2opsh67c3v3hrcpgqkq"],"links":[{"relation":"reissued_as","operation":"op_gq4n0921f5ogo1f0pg6mf705"}],"stages":[{"name":"task","destination":"crm","channel":"http","template":"8oarmr79cjkoj3uka30e6hsv","version":{"number":1,"digest":"vlojot7lg291e8oifrhp7u0a","author":"worker","at":"2026-03-02T10:00:07.699001Z"},"confirmation":{"proof":"reply","external_id":"4718","at":"2026-03-02T10:00:07.736956Z"},"round":{"sends":1}},{"name":"mail","destination":"mail","channel":"smtp","template":"lt6ou3ubvts57lbs9ab611ls","version":{"number":1,"digest":"vcbl5c7gn57decf7oeeice75","author":"worker","at":"2026-03-02T10:00:07.736956Z"},"confirmation":{"proof":"reply","external_id":null,"at":"2026-03-02T10:00:07.841648Z"},"round":{"sends":1},"acceptance":{"reply":"250 2.0.0 Ok: queued as Q7","at":"2026-03-02T10:00:07.841648Z"},"recipients":[{"address":"reissued@example.org","delivery":"bounced"}]}]}');
INSERT INTO public.operations VALUES ('op_gq4n0921f5ogo1f0pg6mf705', 'campaign', 'awaiting_approval', NULL, 'ops', 'mail', 'mail', '2026-03-02 10:00:08.001622+00', '2026-03-02 10:00:08.001622+00', NULL, '', '2026-03-02 10:00:08.001622+00', NULL, 0, false, '{"id":"op_gq4n0921f5ogo1f0pg6mf705","workflow":"campaign","key":["reissued"],"contact":"C-reissued","owner":"ops","created_at":"2026-03-02T10:00:08.001622Z","revision":2,"terms":{"second_person":true,"approval_valid_for":{"secs":604800,"nanos":0}},"first_event":"evt_0phpnct6r864slv62qar8355","correction":{"payload":"cor_0phpnctbhhfvvs5snpeolq2v","author":"ops"},"on_probation":true,"links":[{"relation":"reissue_of","operation":"op_i4ik5pl1ncesr0qbkgnc7pg8"}],"stages":[{"name":"task","destination":"crm","channel":"http","template":"8oarmr79cjkoj3uka30e6hsv","confirmation":{"proof":"carried_over","external_id":"4718","at":"2026-03-02T10:00:08.001622Z"}},{"name":"mail","destination":"mail","channel":"smtp","template":"lt6ou3ubvts57lbs9ab611ls","approval_imposed":true,"version":{"number":1,"digest":"dv7heslniha2oj847re3m5bm","author":{"person":"ops"},"at":"2026-03-02T10:00:08.001622Z"},"round":{"send_at":"2026-03-02T10:00:08.001622Z"},"recipients":[{"address":"reissue@example.org","delivery":"unconfirmed"}]}]}');
INSERT INTO public.operations VALUES ('op_24b1eigrnrqd8um334f41dl8', 'campaign', 'cancelled', NULL, 'ops', NULL, NULL, '2026-03-02 10:00:09.133733+00', '2026-03-02 10:00:09.362346+00', NULL, '', NULL, NULL, 1, true, '{"id":"op_24b1eigrnrqd8um334f41dl8","workflow":"campaign","key":["cancelled"],"contact":"C-cancelled","owner":"ops","created_at":"2026-03-02T10:00:09.133733Z","revision":5,"last_act":{"actor":{"person":"ops"},"action":"cancel","at":"2026-03-02T10:00:09.362346Z","revision":5},"terms":{"second_person":true,"approval_valid_for":{"secs":604800,"nanos":0}},"first_event":"evt_0phpnctsmahfdjrsrjth2v3e","accepted":["dftufjj3vbl8bkq6p277suu4"],"cancelled":true,"stages":[{"name":"task","destination":"crm","channel":"http","template":"8oarmr79cjkoj3uka30e6hsv","version":{"number":1,"digest":"sctl72j3qgc202s66a9rljr5","author":"worker","at":"2026-03-02T10:00:09.133733Z"},"round":{"sends":1,"send_at":"2026-03-02T10:00:09.329110Z"}},{"name":"mail","destination":"mail","channel":"smtp","template":"lt6ou3ubvts57lbs9ab611ls"}]}');
INSERT INTO public.operations VALUES ('op_egjmp6emdqlfq1keqj3ir24j', 'campaign', 'completed', NULL, 'ops', NULL, NULL, '2026-03-02 10:00:10.467975+00', '2026-03-02 10:00:11.382474+00', NULL, '', NULL, NULL, 1, true, '{"id":"op_egjmp6emdqlfq1keqj3ir24j","workflow":"campaign","key":["resumed-in-bulk"],"contact":"C-resumed-in-bulk","owner":"ops","created_at":"2026-03-02T10:00:10.467975Z","revision":12,"last_act":{"actor":{"person":"ops"},"action":"resume","at":"2026-03-02T10:00:11.260978Z","revision":8},"terms":{"second_person":true,"approval_valid_for":{"secs":604800,"nanos":0}},"first_event":"evt_0phpncuh4pdkdtllurv3522e","accepted":["dmj3m4dmr7f2g5a626o2i669"],"stages":[{"name":"task","destination":"crm","channel":"http","template":"8oarmr79cjkoj3uka30e6hsv","version":{"number":1,"digest":"b24rusg6ei9k3kbkvivgr1ja","author":"worker","at":"2026-03-02T10:00:10.467975Z"},"confirmation":{"proof":"reply","external_id":"4720","at":"2026-03-02T10:00:11.295456Z"},"round":{"sends":3}},{"name":"mail","destination":"mail","channel":"smtp","template":"lt6ou3ubvts57lbs9ab611ls","version":{"number":1,"digest":"nufdq2rlte2n3kf1b1q76fme","author":"worker","at":"2026-03-02T10:00:11.295456Z"},"confirmation":{"proof":"reply","external_id":null,"at":"2026-03-02T10:00:11.382474Z"},"round":{"sends":1},"acceptance":{"reply":"250 2.0.0 Ok: queued as Q11","at":"2026-03-02T10:00:11.382474Z"},"recipients":[{"address":"resumed-in-bulk@example.org","delivery":"unconfirmed"}]}]}');
INSERT INTO public.operations VALUES ('op_vnmbg3g9otgf8cpss27pah85', 'campaign', 'completed', NULL, 'ops', NULL, NULL, '2026-03-02 10:00:11.448992+00', '2026-03-02 10:00:11.625338+00', NULL, '', NULL, NULL, 1, true, '{"id":"op_vnmbg3g9otgf8cpss27pah85","workflow":"campaign","key":["found-by-lookup"],"contact":"C-found-by-lookup","owner":"ops","created_at":"2026-03-02T10:00:11.448992Z","revision":8,"terms":{"second_person":true,"approval_valid_for":{"secs":604800,"nanos":0}},"first_event":"evt_0phpncuvtgp2e42l8cr8ubdq","accepted":["r4j73c06mhd1n30pouv960kj"],"stages":[{"name":"task","destination":"crm","channel":"http","template":"8oarmr79cjkoj3uka30e6hsv","version":{"number":1,"digest":"emc0ijkckiftcpr0ksri043m","author":"worker","at":"2026-03-02T10:00:11.448992Z"},"confirmation":{"proof":"lookup","external_id":"4721","at":"2026-03-02T10:00:11.529038Z"},"round":{"sends":1,"lookups":1,"send_at":"2026-03-02T10:00:11.642303Z","lookup_at":"2026-03-02T10:00:11.692038Z"}},{"name":"mail","destination":"mail","channel":"smtp","template":"lt6ou3ubvts57lbs9ab611ls","version":{"number":1,"digest":"ghp83hog805n0icvncmbnlpj","author":"worker","at":"2026-03-02T10:00:11.529038Z"},"confirmation":{"proof":"reply","external_id":null,"at":"2026-03-02T10:00:11.625338Z"},"round":{"sends":1},"acceptance":{"reply":"250 2.0.0 Ok: queued as Q12","at":"2026-03-02T10:00:11.625338Z"},"recipients":[{"address":"found-by-lookup@example.org","delivery":"unconfirmed"}]}]}');
INSERT INTO public.operations VALUES ('op_t2unu7vahfili4d5ubi32ogl', 'campaign', 'awaiting_approval', NULL, 'ops', 'task', 'crm', '2026-03-02 10:00:14.300147+00', '2026-03-02 10:00:14.300147+00', NULL, '', '2026-03-02 10:00:14.300147+00', NULL, 0, false, '{"id":"op_t2unu7vahfili4d5ubi32ogl","workflow":"campaign","key":["split-from"],"contact":"C-split","owner":"ops","created_at":"2026-03-02T10:00:14.300147Z","revision":2,"terms":{"second_person":true,"approval_valid_for":{"secs":604800,"nanos":0}},"first_event":"evt_0phpnd09apabksg5vvhdl9sn","on_probation":true,"links":[{"relation":"split_from","operation":"op_794fv9i3o9nma6pbqgld4r58"}],"stages":[{"name":"task","destination":"crm","channel":"http","template":"8oarmr79cjkoj3uka30e6hsv","approval_imposed":true,"version":{"number":1,"digest":"mse49fbv7mlenjp7s08jg5kr","author":"worker","at":"2026-03-02T10:00:14.300147Z"},"round":{"send_at":"2026-03-02T10:00:14.300147Z"}},{"name":"mail","destination":"mail","channel":"smtp","template":"lt6ou3ubvts57lbs9ab611ls"}]}');
INSERT INTO public.operations VALUES ('op_239dln429e17k3k2p97dpv3h', 'patient', 'needs_review', 'no_key', 'ops', NULL, NULL, '2026-03-02 10:00:14.493331+00', '2026-03-02 10:00:14.493331+00', NULL, '', NULL, NULL, 1, false, '{"id":"op_239dln429e17k3k2p97dpv3h","workflow":"patient","key":null,"contact":"C-no-key","owner":"ops","created_at":"2026-03-02T10:00:14.493331Z","revision":1,"terms":{"second_person":true,"approval_valid_for":{"secs":604800,"nanos":0}},"first_event":"evt_0phpnd0ebl94ee5liic3mu07","reviews":[{"question":"no_key","since":"2026-03-02T10:00:14.493331Z"}],"stages":[{"name":"task","destination":"slow","channel":"http","template":"8oarmr79cjkoj3uka30e6hsv"}]}');
INSERT INTO public.operations VALUES ('op_31i3668d2tik82sslqu79h5n', 'campaign', 'completed', NULL, 'ops', NULL, NULL, '2026-03-02 10:00:08.453226+00', '2026-03-02 10:00:08.803064+00', NULL, '', NULL, NULL, 0, true, '{"id":"op_31i3668d2tik82sslqu79h5n","workflow":"campaign","key":["reissued-to-new-contact"],"contact":"C-reissued-to-new-contact","owner":"ops","created_at":"2026-03-02T10:00:08.453226Z","revision":5,"last_act":{"actor":{"person":"approver"},"action":"approve","at":"2026-03-02T10:00:08.730594Z","revision":3},"terms":{"second_person":true,"approval_valid_for":{"secs":604800,"nanos":0}},"first_event":"evt_0phpnctd1d2dkln7ng3ee9qp","correction":{"payload":"cor_0phpnctifpu92auv2l2oqh7p","author":"ops"},"links":[{"relation":"reissue_of","operation":"op_6k1c3tukn3pdc8sej5n64ave"}],"stages":[{"name":"task","destination":"crm","channel":"http","template":"8oarmr79cjkoj3uka30e6hsv","confirmation":{"proof":"carried_over","external_id":"4719","at":"2026-03-02T10:00:08.453226Z"}},{"name":"mail","destination":"mail","channel":"smtp","template":"lt6ou3ubvts57lbs9ab611ls","approval_imposed":true,"version":{"number":1,"digest":"k1eck7if523lr4q3ka3873dn","author":{"person":"ops"},"at":"2026-03-02T10:00:08.453226Z"},"approval":{"digest":"k1eck7if523lr4q3ka3873dn","by":"approver","at":"2026-03-02T10:00:08.730594Z","lapses_at":"2026-03-09T10:00:08.730594Z"},"confirmation":{"proof":"reply","external_id":null,"at":"2026-03-02T10:00:08.803064Z"},"round":{"sends":1},"acceptance":{"reply":"250 2.0.0 Ok: queued as Q9","at":"2026-03-02T10:00:08.803064Z"},"recipients":[{"address":"new-in-reissue@example.org","delivery":"unconfirmed"}]}]}');
INSERT INTO public.operations VALUES ('op_d87jkqda54v1l4u98maqi4pk', 'campaign', 'needs_review', 'refused', 'ops', 'task', 'crm', '2026-03-02 10:00:08.869233+00', '2026-03-02 10:00:08.905365+00', NULL, '', NULL, NULL, 1, false, '{"id":"op_d87jkqda54v1l4u98maqi4pk","workflow":"campaign","key":["refused"],"contact":"C-refused","owner":"ops","created_at":"2026-03-02T10:00:08.869233Z","revision":4,"terms":{"second_person":true,"approval_valid_for":{"secs":604800,"nanos":0}},"first_event":"evt_0phpnctoheb3jbt3j3ulpi6g","accepted":["cschgk609f378loms2d2qm5p"],"stages":[{"name":"task","destination":"crm","channel":"http","template":"8oarmr79cjkoj3uka30e6hsv","version":{"number":1,"digest":"mcp9mbomtpa6t0dms5s6c6bf","author":"worker","at":"2026-03-02T10:00:08.869233Z"},"hold":{"reason":"refused","since":"2026-03-02T10:00:08.905365Z"},"round":{"sends":1,"send_at":"2026-03-02T10:00:09.092365Z"}},{"name":"mail","destination":"mail","channel":"smtp","template":"lt6ou3ubvts57lbs9ab611ls"}]}');
INSERT INTO public.operations VALUES ('op_ul73t4kknltce9401t5jasnv', 'campaign', 'completed', NULL, 'ops', NULL, NULL, '2026-03-02 10:00:09.478998+00', '2026-03-02 10:00:09.715747+00', NULL, '', NULL, NULL, 1, true, '{"id":"op_ul73t4kknltce9401t5jasnv","workflow":"campaign","key":["skipped"],"contact":"C-skipped","owner":"ops","created_at":"2026-03-02T10:00:09.478998Z","revision":8,"last_act":{"actor":{"person":"ops"},"action":"resolve","at":"2026-03-02T10:00:09.653290Z","revision":5},"terms":{"second_person":true,"approval_valid_for":{"secs":604800,"nanos":0}},"first_event":"evt_0phpncu1ur1q510ien1jmab9","accepted":["ftmbcigqf8uq68oj0jnpmot0"],"stages":[{"name":"task","destination":"crm","channel":"http","template":"8oarmr79cjkoj3uka30e6hsv","version":{"number":1,"digest":"aes54um3opvloplh2o5kd5rb","author":"worker","at":"2026-03-02T10:00:09.478998Z"},"skipped":true,"round":{"sends":1,"send_at":"2026-03-02T10:00:09.676355Z"}},{"name":"mail","destination":"mail","channel":"smtp","template":"lt6ou3ubvts57lbs9ab611ls","version":{"number":1,"digest":"ieikjjo05f4dk5nc9ad2rsln","author":"worker","at":"2026-03-02T10:00:09.653290Z"},"confirmation":{"proof":"reply","external_id":null,"at":"2026-03-02T10:00:09.715747Z"},"round":{"sends":1},"acceptance":{"reply":"250 2.0.0 Ok: queued as Q10","at":"2026-03-02T10:00:09.715747Z"},"recipients":[{"address":"skipped@example.org","delivery":"unconfirmed"}]}]}');
INSERT INTO public.operations VALUES ('op_8ubpddt0ndinmqbss0g4ak3i', 'campaign', 'handed_off', 'refused', 'ops2', 'task', 'crm', '2026-03-02 10:00:09.807416+00', '2026-03-02 10:00:09.831945+00', NULL, '', NULL, NULL, 1, false, '{"id":"op_8ubpddt0ndinmqbss0g4ak3i","workflow":"campaign","key":["handed-off"],"contact":"C-handed-off","owner":"ops2","created_at":"2026-03-02T10:00:09.807416Z","revision":5,"last_act":{"actor":{"person":"ops"},"action":"hand_off","at":"2026-03-02T10:00:10.013036Z","revision":5},"terms":{"second_person":true,"approval_valid_for":{"secs":604800,"nanos":0}},"first_event":"evt_0phpncu6s7184e8bmpge99cd","accepted":["1o3p9mmeofeduiv35ev8h4oe"],"handed_off":"2026-03-02T10:00:10.013036Z","stages":[{"name":"task","destination":"crm","channel":"http","template":"8oarmr79cjkoj3uka30e6hsv","version":{"number":1,"digest":"voclqajniu53tu63aabjthqc","author":"worker","at":"2026-03-02T10:00:09.807416Z"},"hold":{"reason":"refused","since":"2026-03-02T10:00:09.831945Z"},"round":{"sends":1,"send_at":"2026-03-02T10:00:10.017945Z"}},{"name":"mail","destination":"mail","channel":"smtp","template":"lt6ou3ubvts57lbs9ab611ls"}]}');
INSERT INTO public.operations VALUES ('op_g3op2fahni3o3aue1l5jm6m1', 'campaign', 'needs_review', 'retries_exhausted', 'ops', 'task', 'crm', '2026-03-02 10:00:10.157955+00', '2026-03-02 10:00:10.396666+00', NULL, '', NULL, NULL, 1, false, '{"id":"op_g3op2fahni3o3aue1l5jm6m1","workflow":"campaign","key":["retries-exhausted"],"contact":"C-retries-exhausted","owner":"ops","created_at":"2026-03-02T10:00:10.157955Z","revision":7,"terms":{"second_person":true,"approval_valid_for":{"secs":604800,"nanos":0}},"first_event":"evt_0phpncuc4n6dbi8od0n80g6m","accepted":["jq3pfakl4e8bp8203sudq39f"],"stages":[{"name":"task","destination":"crm","channel":"http","template":"8oarmr79cjkoj3uka30e6hsv","version":{"number":1,"digest":"ccoh3n04i61ps519r9r896m9","author":"worker","at":"2026-03-02T10:00:10.157955Z"},"hold":{"reason":"retries_exhausted","since":"2026-03-02T10:00:10.396666Z"},"round":{"sends":2,"send_at":"2026-03-02T10:00:10.553666Z"}},{"name":"mail","destination":"mail","channel":"smtp","template":"lt6ou3ubvts57lbs9ab611ls"}]}');
INSERT INTO public.operations VALUES ('op_gg86d33tav2ujfo2kpsir1gb', 'campaign', 'needs_review', 'outcome_unknown', 'ops', 'task', 'crm', '2026-03-02 10:00:11.703519+00', '2026-03-02 10:00:11.966085+00', NULL, '', NULL, NULL, 1, false, '{"id":"op_gg86d33tav2ujfo2kpsir1gb","workflow":"campaign","key":["unknown-task-not-made"],"contact":"C-unknown-task-not-made","owner":"ops","created_at":"2026-03-02T10:00:11.703519Z","revision":5,"terms":{"second_person":true,"approval_valid_for":{"secs":604800,"nanos":0}},"first_event":"evt_0phpncv40870io69decok7o0","accepted":["01e5ga9q9obsioagulhiglos"],"stages":[{"name":"task","destination":"crm","channel":"http","template":"8oarmr79cjkoj3uka30e6hsv","version":{"number":1,"digest":"nleh8r1dlisvprspo54cprd2","author":"worker","at":"2026-03-02T10:00:11.703519Z"},"hold":{"reason":"outcome_unknown","since":"2026-03-02T10:00:11.966085Z"},"round":{"sends":1,"lookups":2,"send_at":"2026-03-02T10:00:11.926397Z","lookup_at":"2026-03-02T10:00:12.122085Z"}},{"name":"mail","destination":"mail","channel":"smtp","template":"lt6ou3ubvts57lbs9ab611ls"}]}');
INSERT INTO public.operations VALUES ('op_s0kbn76i8gaa8ethhr94pm26', 'campaign', 'completed', NULL, 'ops', NULL, NULL, '2026-03-02 10:00:13.003898+00', '2026-03-02 10:00:13.228933+00', NULL, '', NULL, NULL, 1, true, '{"id":"op_s0kbn76i8gaa8ethhr94pm26","workflow":"campaign","key":["attested-sent"],"contact":"C-attested-sent","owner":"ops","created_at":"2026-03-02T10:00:13.003898Z","revision":9,"last_act":{"actor":{"person":"ops"},"action":"resolve","at":"2026-03-02T10:00:13.228933Z","revision":9},"terms":{"second_person":true,"approval_valid_for":{"secs":604800,"nanos":0}},"first_event":"evt_0phpncvnqvndhc91f684otuq","accepted":["6v4qorrrlri119u34vtkqufi"],"stages":[{"name":"task","destination":"crm","channel":"http","template":"8oarmr79cjkoj3uka30e6hsv","version":{"number":1,"digest":"pos6l58bcvlvvgmkb9gn1dbe","author":"worker","at":"2026-03-02T10:00:13.003898Z"},"confirmation":{"proof":"reply","external_id":"4723","at":"2026-03-02T10:00:13.030399Z"},"round":{"sends":1}},{"name":"mail","destination":"mail","channel":"smtp","template":"lt6ou3ubvts57lbs9ab611ls","version":{"number":1,"digest":"sh16nuugtnpplvsp10tp030c","author":"worker","at":"2026-03-02T10:00:13.030399Z"},"confirmation":{"proof":"person","external_id":null,"at":"2026-03-02T10:00:13.228933Z"},"round":{"sends":1,"send_at":"2026-03-02T10:00:13.262237Z"},"recipients":[{"address":"attested-sent@example.org","delivery":"unconfirmed"}]}]}');
INSERT INTO public.operations VALUES ('op_9qn07bfbc53cj7qrabnarllu', 'reviewed', 'awaiting_approval', NULL, 'ops', 'mail', 'mail', '2026-03-02 10:00:13.545621+00', '2026-03-02 10:00:13.833498+00', NULL, '', '2026-03-02 10:00:13.833498+00', NULL, 2, false, '{"id":"op_9qn07bfbc53cj7qrabnarllu","workflow":"reviewed","key":["later-data-changed-contact"],"contact":"C-later-data-changed-contact","owner":"ops","created_at":"2026-03-02T10:00:13.545621Z","revision":8,"last_act":{"actor":{"person":"ops"},"action":"decide","at":"2026-03-02T10:00:13.833498Z","revision":7},"terms":{"second_person":true,"approval_valid_for":{"secs":604800,"nanos":0}},"first_event":"evt_0phpncvvspc7o24dgn95jmu4","correction":{"payload":"evt_0phpnd022tqo6ajieq8hgp6n","author":null},"accepted":["ts515f4daup8rqolv7brfc19","tudeffi0etp9d2pdierg7seq"],"disputed":["tudeffi0etp9d2pdierg7seq"],"stages":[{"name":"task","destination":"crm","channel":"http","template":"8oarmr79cjkoj3uka30e6hsv","version":{"number":1,"digest":"57rn8kndairppemtqg6hv60q","author":"worker","at":"2026-03-02T10:00:13.545621Z"},"confirmation":{"proof":"reply","external_id":"4725","at":"2026-03-02T10:00:13.586632Z"},"round":{"sends":1}},{"name":"mail","destination":"mail","channel":"smtp","template":"p5f42nlqrdaq98mk6r4ijigo","approval_planned":true,"version":{"number":2,"digest":"627f9bkrj7dm3mqq7hbsje4a","author":"worker","at":"2026-03-02T10:00:13.833498Z"},"round":{"send_at":"2026-03-02T10:00:13.833498Z"},"recipients":[{"address":"later@example.org","delivery":"unconfirmed"}]}]}');
INSERT INTO public.operations VALUES ('op_4kecs95stufii9b346ipspt2', 'reviewed', 'needs_review', 'conflict', 'ops', NULL, NULL, '2026-03-02 10:00:13.333875+00', '2026-03-02 10:00:13.441377+00', NULL, '', NULL, NULL, 4, false, '{"id":"op_4kecs95stufii9b346ipspt2","workflow":"reviewed","key":["conflicts"],"contact":"C-conflicts","owner":"ops","created_at":"2026-03-02T10:00:13.333875Z","revision":8,"terms":{"second_person":true,"approval_valid_for":{"secs":604800,"nanos":0}},"first_event":"evt_0phpncvsofq9jnefjulgkh4u","accepted":["vrqusfqq4o97tnu9o9t0a40l"],"disputed":["dno3hftftid3k2gnlakt1fhr","hkmfoieo20qsob7k6o92kaag","la9ntvgf4urgfqi42olju5u6"],"reviews":[{"question":{"conflict":{"event":"evt_0phpncvugfrbdm3iork48j84","fingerprint":"dno3hftftid3k2gnlakt1fhr"}},"since":"2026-03-02T10:00:13.441377Z"},{"question":{"conflict":{"event":"evt_0phpncvv1bke3erjfgp87rdo","fingerprint":"hkmfoieo20qsob7k6o92kaag"}},"since":"2026-03-02T10:00:13.478751Z"},{"question":{"conflict":{"event":"evt_0phpncvverbqp0jphpn8lgs1","fingerprint":"la9ntvgf4urgfqi42olju5u6"}},"since":"2026-03-02T10:00:13.513375Z"}],"stages":[{"name":"task","destination":"crm","channel":"http","template":"8oarmr79cjkoj3uka30e6hsv","version":{"number":1,"digest":"d9rf1okjqk97on7pphiis5rg","author":"worker","at":"2026-03-02T10:00:13.333875Z"},"confirmation":{"proof":"reply","external_id":"4724","at":"2026-03-02T10:00:13.361148Z"},"round":{"sends":1}},{"name":"mail","destination":"mail","channel":"smtp","template":"p5f42nlqrdaq98mk6r4ijigo","approval_planned":true,"version":{"number":1,"digest":"jr0k10jfjldoe20v7mvpg3f4","author":"worker","at":"2026-03-02T10:00:13.361148Z"},"round":{"send_at":"2026-03-02T10:00:13.361148Z"},"recipients":[{"address":"conflicts@example.org","delivery":"unconfirmed"}]}]}');
INSERT INTO public.operations VALUES ('op_kn0rbkuv3iuf06o39k7f92am', 'reviewed', 'awaiting_approval', NULL, 'ops', 'mail', 'mail', '2026-03-02 10:00:16.238977+00', '2026-03-02 10:00:16.28145+00', NULL, '', '2026-03-02 10:00:16.636744+00', NULL, 1, false, '{"id":"op_kn0rbkuv3iuf06o39k7f92am","workflow":"reviewed","key":["edited-by-two"],"contact":"C-edited-by-two","owner":"ops","created_at":"2026-03-02T10:00:16.238977Z","revision":7,"last_act":{"actor":{"person":"approver2"},"action":"edit","at":"2026-03-02T10:00:16.636744Z","revision":7},"terms":{"second_person":true,"approval_valid_for":{"secs":604800,"nanos":0}},"first_event":"evt_0phpnd192tjfslir0vhhmgu4","accepted":["rcnnpbogpj52en2u0k3ol653"],"stages":[{"name":"task","destination":"crm","channel":"http","template":"8oarmr79cjkoj3uka30e6hsv","version":{"number":1,"digest":"h2aks8til4fe59p96l11vqkp","author":"worker","at":"2026-03-02T10:00:16.238977Z"},"confirmation":{"proof":"reply","external_id":"4730","at":"2026-03-02T10:00:16.281450Z"},"round":{"sends":1}},{"name":"mail","destination":"mail","channel":"smtp","template":"p5f42nlqrdaq98mk6r4ijigo","approval_planned":true,"approval_imposed":true,"version":{"number":3,"digest":"mpop2qvfolaimmo0e7do5o1i","author":{"person":"approver2"},"at":"2026-03-02T10:00:16.636744Z"},"round":{"send_at":"2026-03-02T10:00:16.636744Z"},"recipients":[{"address":"someone-else@example.org","delivery":"unconfirmed"}]}]}');
INSERT INTO public.operations VALUES ('op_f9pq67eojpgg3eu903cpmp5i', 'archive', 'received', NULL, 'ops', 'task', 'paused-crm', '2026-03-02 10:00:17.429971+00', '2026-03-02 10:00:17.429971+00', '2026-03-02 10:00:17.429971+00', 'paused-crm', NULL, NULL, 1, false, '{"id":"op_f9pq67eojpgg3eu903cpmp5i","workflow":"archive","key":["received"],"contact":"C-received","owner":"ops","created_at":"2026-03-02T10:00:17.429971Z","revision":2,"terms":{"second_person":true,"approval_valid_for":{"secs":604800,"nanos":0}},"first_event":"evt_0phpnd1r9299l6glo4ptv6pc","accepted":["hcah9mc36ph61i3b9iif6tgv"],"stages":[{"name":"task","destination":"paused-crm","channel":"http","template":"8oarmr79cjkoj3uka30e6hsv","version":{"number":1,"digest":"o22nsr2mqtdjo8sqn0fagcd1","author":"worker","at":"2026-03-02T10:00:17.429971Z"},"round":{"send_at":"2026-03-02T10:00:17.429971Z"}}]}');
INSERT INTO public.operations VALUES ('op_794fv9i3o9nma6pbqgld4r58', 'campaign', 'completed', NULL, 'ops', NULL, NULL, '2026-03-02 10:00:13.958368+00', '2026-03-02 10:00:14.300147+00', NULL, '', NULL, NULL, 2, true, '{"id":"op_794fv9i3o9nma6pbqgld4r58","workflow":"campaign","key":["split-from"],"contact":"C-split-from","owner":"ops","created_at":"2026-03-02T10:00:13.958368Z","revision":9,"last_act":{"actor":{"person":"ops"},"action":"decide","at":"2026-03-02T10:00:14.300147Z","revision":9},"terms":{"second_person":true,"approval_valid_for":{"secs":604800,"nanos":0}},"first_event":"evt_0phpnd06bbvrt7a3c69dk3mg","accepted":["naiqd7jrc1vpfunev6ktoac4"],"disputed":["1eaqsmdpssdhofncfpqdp23l"],"links":[{"relation":"split_into","operation":"op_t2unu7vahfili4d5ubi32ogl"}],"stages":[{"name":"task","destination":"crm","channel":"http","template":"8oarmr79cjkoj3uka30e6hsv","version":{"number":1,"digest":"jgpa91g0l2dsevvs0a729qro","author":"worker","at":"2026-03-02T10:00:13.958368Z"},"confirmation":{"proof":"reply","external_id":"4726","at":"2026-03-02T10:00:13.985516Z"},"round":{"sends":1}},{"name":"mail","destination":"mail","channel":"smtp","template":"lt6ou3ubvts57lbs9ab611ls","version":{"number":1,"digest":"6i7fub9egdhvfsqfm0ok1799","author":"worker","at":"2026-03-02T10:00:13.985516Z"},"confirmation":{"proof":"reply","external_id":null,"at":"2026-03-02T10:00:14.094292Z"},"round":{"sends":1},"acceptance":{"reply":"250 2.0.0 Ok: queued as Q15","at":"2026-03-02T10:00:14.094292Z"},"recipients":[{"address":"split-from@example.org","delivery":"unconfirmed"}]}]}');
INSERT INTO public.operations VALUES ('op_ocn6ih6mtg5rccodkklsr3f4', 'campaign', 'needs_review', 'missing_data', 'ops', NULL, NULL, '2026-03-02 10:00:15.376165+00', '2026-03-02 10:00:15.376165+00', NULL, '', NULL, NULL, 1, false, '{"id":"op_ocn6ih6mtg5rccodkklsr3f4","workflow":"campaign","key":["missing-data"],"contact":"C-missing-data","owner":"ops","created_at":"2026-03-02T10:00:15.376165Z","revision":2,"terms":{"second_person":true,"approval_valid_for":{"secs":604800,"nanos":0}},"first_event":"evt_0phpnd0s191jomat5j40nj83","accepted":["30mgnkhkcn0u7dds1dghg9j8"],"reviews":[{"question":{"missing_data":{"stage":"mail","gap":{"invalid_address":{"field":"event.contact.email"}}}},"since":"2026-03-02T10:00:15.376165Z"}],"stages":[{"name":"task","destination":"crm","channel":"http","template":"8oarmr79cjkoj3uka30e6hsv"},{"name":"mail","destination":"mail","channel":"smtp","template":"lt6ou3ubvts57lbs9ab611ls"}]}');
INSERT INTO public.operations VALUES ('op_u5jlnvl2qhob1sn8e1s1qbku', 'reviewed', 'awaiting_approval', NULL, 'ops', 'mail', 'mail', '2026-03-02 10:00:15.854194+00', '2026-03-02 10:00:15.893314+00', NULL, '', '2026-03-02 10:00:15.893314+00', NULL, 1, false, '{"id":"op_u5jlnvl2qhob1sn8e1s1qbku","workflow":"reviewed","key":["awaiting-approval"],"contact":"C-awaiting-approval","owner":"ops","created_at":"2026-03-02T10:00:15.854194Z","revision":5,"terms":{"second_person":true,"approval_valid_for":{"secs":604800,"nanos":0}},"first_event":"evt_0phpnd135prcqihfb11fc0tp","accepted":["uu9srcsadkn6btv63vnlqu1c"],"stages":[{"name":"task","destination":"crm","channel":"http","template":"8oarmr79cjkoj3uka30e6hsv","version":{"number":1,"digest":"asemh26lp2sjc3v16u8me0vq","author":"worker","at":"2026-03-02T10:00:15.854194Z"},"confirmation":{"proof":"reply","external_id":"4728","at":"2026-03-02T10:00:15.893314Z"},"round":{"sends":1}},{"name":"mail","destination":"mail","channel":"smtp","template":"p5f42nlqrdaq98mk6r4ijigo","approval_planned":true,"version":{"number":1,"digest":"v2vc0dd7ccjneuqtgnp3ss6t","author":"worker","at":"2026-03-02T10:00:15.893314Z"},"round":{"send_at":"2026-03-02T10:00:15.893314Z"},"recipients":[{"address":"awaiting-approval@example.org","delivery":"unconfirmed"}]}]}');
INSERT INTO public.operations VALUES ('op_9m95c2h4694pjdhds2d8g651', 'reviewed', 'needs_review', 'rejected', 'ops', 'mail', 'mail', '2026-03-02 10:00:15.981697+00', '2026-03-02 10:00:16.211841+00', NULL, '', NULL, NULL, 1, false, '{"id":"op_9m95c2h4694pjdhds2d8g651","workflow":"reviewed","key":["rejected"],"contact":"C-rejected","owner":"ops","created_at":"2026-03-02T10:00:15.981697Z","revision":6,"last_act":{"actor":{"person":"approver"},"action":"reject","at":"2026-03-02T10:00:16.211841Z","revision":6},"terms":{"second_person":true,"approval_valid_for":{"secs":604800,"nanos":0}},"first_event":"evt_0phpnd153vs50ieeletdldhr","accepted":["7h4kk11df7o0n79i9bq07gn5"],"stages":[{"name":"task","destination":"crm","channel":"http","template":"8oarmr79cjkoj3uka30e6hsv","version":{"number":1,"digest":"5kklh4snq1k2kb4drpov2kbj","author":"worker","at":"2026-03-02T10:00:15.981697Z"},"confirmation":{"proof":"reply","external_id":"4729","at":"2026-03-02T10:00:16.025376Z"},"round":{"sends":1}},{"name":"mail","destination":"mail","channel":"smtp","template":"p5f42nlqrdaq98mk6r4ijigo","approval_planned":true,"version":{"number":1,"digest":"9en2dra2du31f5j4l0b6v43c","author":"worker","at":"2026-03-02T10:00:16.025376Z"},"hold":{"reason":"rejected","since":"2026-03-02T10:00:16.211841Z"},"round":{"send_at":"2026-03-02T10:00:16.025376Z"},"recipients":[{"address":"rejected@example.org","delivery":"unconfirmed"}]}]}');
INSERT INTO public.operations VALUES ('op_9ls0bmbh899q3c01ao783hsp', 'newsletter', 'received', NULL, 'ops', 'mail', 'paused-mail', '2026-03-02 10:00:17.50417+00', '2026-03-02 10:00:17.682384+00', '2026-03-02 10:00:17.682384+00', 'paused-mail', '2026-03-09 10:00:17.682384+00', NULL, 1, false, '{"id":"op_9ls0bmbh899q3c01ao783hsp","workflow":"newsletter","key":["approved-unsent"],"contact":"C-approved-unsent","owner":"ops","created_at":"2026-03-02T10:00:17.504170Z","revision":3,"last_act":{"actor":{"person":"approver"},"action":"approve","at":"2026-03-02T10:00:17.682384Z","revision":3},"terms":{"second_person":true,"approval_valid_for":{"secs":604800,"nanos":0}},"first_event":"evt_0phpnd1sgcj8srbcfgtb8gv5","accepted":["86rmnbnvlt6b1hqirqsik2uf"],"stages":[{"name":"mail","destination":"paused-mail","channel":"smtp","template":"lt6ou3ubvts57lbs9ab611ls","approval_planned":true,"version":{"number":1,"digest":"b07aau7fgefcid8pr63m825o","author":"worker","at":"2026-03-02T10:00:17.504170Z"},"approval":{"digest":"b07aau7fgefcid8pr63m825o","by":"approver","at":"2026-03-02T10:00:17.682384Z","lapses_at":"2026-03-09T10:00:17.682384Z"},"round":{"send_at":"2026-03-02T10:00:17.682384Z"},"recipients":[{"address":"approved-unsent@example.org","delivery":"unconfirmed"}]}]}');
INSERT INTO public.operations VALUES ('op_10oiebq8gpt0mj0l9jc90ple', 'patient', 'in_progress', NULL, 'ops', 'task', 'slow', '2026-03-02 10:00:17.7172+00', '2026-03-02 10:00:17.7172+00', '2026-03-02 10:58:24.337263+00', 'slow', NULL, NULL, 1, false, '{"id":"op_10oiebq8gpt0mj0l9jc90ple","workflow":"patient","key":["retrying"],"contact":"C-retrying","owner":"ops","created_at":"2026-03-02T10:00:17.717200Z","revision":4,"terms":{"second_person":true,"approval_valid_for":{"secs":604800,"nanos":0}},"first_event":"evt_0phpnd1vlo9klpgqftf2e1m0","accepted":["eqjvppkvpded9mhgn9i6imq2"],"stages":[{"name":"task","destination":"slow","channel":"http","template":"8oarmr79cjkoj3uka30e6hsv","version":{"number":1,"digest":"r7e8h7d59ouhb081eebq355j","author":"worker","at":"2026-03-02T10:00:17.717200Z"},"round":{"sends":1,"send_at":"2026-03-02T10:58:24.337263Z"}}]}');
INSERT INTO public.operations VALUES ('op_gvq67omsh870ghbg45oo9o24', 'guarded', 'received', NULL, 'ops', 'task', 'caller', '2026-03-02 10:00:18.090389+00', '2026-03-02 10:00:18.090389+00', '2026-03-02 11:00:18.090389+00', '', NULL, NULL, 1, false, '{"id":"op_gvq67omsh870ghbg45oo9o24","workflow":"guarded","key":["awaiting-caller"],"contact":"C-awaiting-caller","owner":"ops","created_at":"2026-03-02T10:00:18.090389Z","revision":2,"terms":{"second_person":true,"approval_valid_for":{"secs":604800,"nanos":0}},"first_event":"evt_0phpnd259givikpv797ug7ns","accepted":["jkdt4m86b8f1irceltpsn3am"],"stages":[{"name":"task","destination":"caller","channel":"external","template":"t4onau2vqik0b2mp6nlh67jb","version":{"number":1,"digest":"7htk3of0stnus9b66n0haf66","author":"worker","at":"2026-03-02T10:00:18.090389Z"},"round":{"send_at":"2026-03-02T10:00:18.090389Z"}}]}');
INSERT INTO public.operations VALUES ('op_aq4ficm0tjakqtborhqkneu7', 'guarded', 'in_progress', NULL, 'ops', 'task', 'caller', '2026-03-02 10:00:18.006765+00', '2026-03-02 10:00:18.198578+00', '2026-03-02 10:10:23.198578+00', '', NULL, NULL, 1, false, '{"id":"op_aq4ficm0tjakqtborhqkneu7","workflow":"guarded","key":["reserved-by-caller"],"contact":"C-reserved-by-caller","owner":"ops","created_at":"2026-03-02T10:00:18.006765Z","revision":3,"last_act":{"actor":{"token":"tests"},"action":"reserve","at":"2026-03-02T10:00:18.198578Z","revision":3},"terms":{"second_person":true,"approval_valid_for":{"secs":604800,"nanos":0}},"first_event":"evt_0phpnd2416dr8rudhso5ol8q","accepted":["5q460h3lgdc8ehbc8o0e6al7"],"stages":[{"name":"task","destination":"caller","channel":"external","template":"t4onau2vqik0b2mp6nlh67jb","version":{"number":1,"digest":"b2c2i8lp687bcgff21t2man8","author":"worker","at":"2026-03-02T10:00:18.006765Z"},"round":{"sends":1}}]}');
INSERT INTO public.operations VALUES ('op_ah8lda9c6b38uodg64c2fanj', 'campaign', 'in_progress', NULL, 'ops', 'task', 'crm', '2026-03-02 10:00:18.22648+00', '2026-03-02 10:00:18.22648+00', '2026-03-02 10:10:23.22648+00', '', NULL, NULL, 1, false, '{"id":"op_ah8lda9c6b38uodg64c2fanj","workflow":"campaign","key":["in-flight"],"contact":"C-in-flight","owner":"ops","created_at":"2026-03-02T10:00:18.226480Z","revision":3,"terms":{"second_person":true,"approval_valid_for":{"secs":604800,"nanos":0}},"first_event":"evt_0phpnd27ehsiav3k2e9cjpl3","accepted":["1dshsn4beqc78togkhph26s6"],"stages":[{"name":"task","destination":"crm","channel":"http","template":"8oarmr79cjkoj3uka30e6hsv","version":{"number":1,"digest":"ubbp1gmuo36503i60qdli54g","author":"worker","at":"2026-03-02T10:00:18.226480Z"},"round":{"sends":1}},{"name":"mail","destination":"mail","channel":"smtp","template":"lt6ou3ubvts57lbs9ab611ls"}]}');
INSERT INTO public.operations VALUES ('op_174743qelk0eg3vpf0hhhsai', 'keyed', 'in_progress', NULL, 'ops', 'task', 'keyed', '2026-03-02 10:00:18.302765+00', '2026-03-02 10:00:18.302765+00', '2026-03-02 10:10:23.302765+00', '', NULL, NULL, 1, false, '{"id":"op_174743qelk0eg3vpf0hhhsai","workflow":"keyed","key":["in-flight-under-key"],"contact":"C-in-flight-under-key","owner":"ops","created_at":"2026-03-02T10:00:18.302765Z","revision":3,"terms":{"second_person":true,"approval_valid_for":{"secs":604800,"nanos":0}},"first_event":"evt_0phpnd28l01d3a8eu6dq8oki","accepted":["413095gouhu8dkmtej8fiams"],"stages":[{"name":"task","destination":"keyed","channel":"http","template":"8oarmr79cjkoj3uka30e6hsv","version":{"number":1,"digest":"v9ci5v6tdj5lgcqk0ics9qh9","author":"worker","at":"2026-03-02T10:00:18.302765Z"},"round":{"sends":1}}]}');
INSERT INTO public.pauses VALUES ('paused-crm', true, '2026-03-02 10:00:17.209018+00', 'ops');
INSERT INTO public.pauses VALUES ('paused-mail', true, '2026-03-02 10:00:17.278059+00', 'ops');



INSERT INTO public.receipts VALUES ('rcp_0phpncssocuun4gumts83n1g', '0572ub14rlb1r177agrcfr01', 'mail', '2026-03-02 10:00:07.03271+00', 'op_gp3rbir7elm1t67lusqd9i3i', 'mail', 'delivered@example.org', 'delivered', '250 2.0.0 delivered to the mailbox', 'Reporting-MTA: dns; practice.test
Original-Envelope-Id: cst-gp3rbir7elm1t67lusqd9i3i-mail.v1.a2

Final-Recipient: rfc822; delivered@example.org
Action: delivered
Status: 2.0.0
Diagnostic-Code: smtp; 250 2.0.0 delivered to the mailbox');
INSERT INTO public.receipts VALUES ('rcp_0phpncst0jobi5o2b0msvghk', 'tlpd1rkuk5i1dngo01j2r2h9', 'mail', '2026-03-02 10:00:07.049502+00', NULL, NULL, 'stranger@example.org', 'bounced', '550 5.1.1 no such mailbox', 'Reporting-MTA: dns; practice.test
Original-Envelope-Id: other-gp3rbir7elm1t67lusqd9i3i-mail.v1.a2

Final-Recipient: rfc822; stranger@example.org
Action: failed
Status: 5.1.1
Diagnostic-Code: smtp; 550 5.1.1 no such mailbox');
INSERT INTO public.receipts VALUES ('rcp_0phpnct6hcgl317okn89om06', 'd0qr3vf61rtmoqsrcfb6tk9g', 'mail', '2026-03-02 10:00:07.673715+00', 'op_usqr48a66aehbbpqmqcaecrk', 'mail', 'bounced@example.org', 'bounced', '550 5.1.1 no such mailbox', 'Reporting-MTA: dns; practice.test
Original-Envelope-Id: cst-usqr48a66aehbbpqmqcaecrk-mail.v1.a2

Final-Recipient: rfc822; bounced@example.org
Action: failed
Status: 5.1.1
Diagnostic-Code: smtp; 550 5.1.1 no such mailbox');
INSERT INTO public.receipts VALUES ('rcp_0phpnct9qsfijn1hafd3g6r5', 'n4846to7jpmj8qgm27vdssoq', 'mail', '2026-03-02 10:00:07.889776+00', 'op_i4ik5pl1ncesr0qbkgnc7pg8', 'mail', 'reissued@example.org', 'bounced', '550 5.1.1 no such mailbox', 'Reporting-MTA: dns; practice.test
Original-Envelope-Id: cst-i4ik5pl1ncesr0qbkgnc7pg8-mail.v1.a2

Final-Recipient: rfc822; reissued@example.org
Action: failed
Status: 5.1.1
Diagnostic-Code: smtp; 550 5.1.1 no such mailbox');
INSERT INTO public.receipts VALUES ('rcp_0phpnctgbg6b12mkakdqq4ag', 'h9oj5lbpjjnu7s7utteact7n', 'mail', '2026-03-02 10:00:08.316843+00', 'op_6k1c3tukn3pdc8sej5n64ave', 'mail', 'reissued-to-new-contact@example.org', 'bounced', '550 5.1.1 no such mailbox', 'Reporting-MTA: dns; practice.test
Original-Envelope-Id: cst-6k1c3tukn3pdc8sej5n64ave-mail.v1.a2

Final-Recipient: rfc822; reissued-to-new-contact@example.org
Action: failed
Status: 5.1.1
Diagnostic-Code: smtp; 550 5.1.1 no such mailbox');















INSERT INTO public.sign_ins VALUES ('\xadfa114bd9b4633c73bce1c830c3864878acac2a8f1d40c4e6486ff5deaf62f9', 'ops', '2026-03-16 08:00:04.322554+00');
INSERT INTO public.sign_ins VALUES ('\x7f739bd00e853334b395fc3c4d01e1db728ef0ab4beb7460826aebdf79c5a863', 'approver', '2026-03-16 08:00:04.53362+00');
INSERT INTO public.sign_ins VALUES ('\x165036e5d0c5d89970942a5168ca6126d174fe007f9d753496017f2a42790dea', 'both', '2026-03-16 10:00:12.644404+00');
INSERT INTO public.sign_ins VALUES ('\xef6a839cef736a7133309620183dacfa0f92cb955084781f71679450396b6e84', 'approver2', '2026-03-16 10:00:16.583078+00');
INSERT INTO public.sign_ins VALUES ('\x3e8db7e0a692051049dbfa2cddd15f0a7a9d7a3c7e1ede03d61459134dae7765', 'everything', '2026-03-16 10:00:18.447909+00');
INSERT INTO public.spells OVERRIDING SYSTEM VALUE VALUES (1, 'op_146d9och4hdidl3fsek3qcv9', 'guarded', 'held', 'unclaimed', 'caller', '2026-03-02 10:00:05.182205+00', NULL, NULL, NULL, NULL);
INSERT INTO public.spells OVERRIDING SYSTEM VALUE VALUES (2, 'op_1n2tg809gsobuoorkmdq78qk', 'retired', 'held', 'workflow_removed', 'slow', '2026-03-02 10:00:05.182205+00', NULL, NULL, NULL, NULL);
INSERT INTO public.spells OVERRIDING SYSTEM VALUE VALUES (3, 'op_84lf7hq8b39rv2q5uecuh83k', 'patient', 'held', 'destination_removed', 'gone', '2026-03-02 10:00:05.182205+00', NULL, NULL, NULL, NULL);
INSERT INTO public.spells OVERRIDING SYSTEM VALUE VALUES (4, 'op_2l6v22sj5sas88mefea9ub5i', 'campaign', 'held', 'doubled', 'crm', '2026-03-02 10:00:06.173374+00', NULL, NULL, NULL, NULL);
INSERT INTO public.spells OVERRIDING SYSTEM VALUE VALUES (5, 'op_s7a42ilo6fqfm0nvdntajual', 'campaign', 'held', 'contradicted', 'crm', '2026-03-02 10:00:06.190294+00', NULL, NULL, NULL, NULL);
INSERT INTO public.spells OVERRIDING SYSTEM VALUE VALUES (6, 'op_usqr48a66aehbbpqmqcaecrk', 'campaign', 'held', 'bounced', 'mail', '2026-03-02 10:00:07.661021+00', NULL, NULL, NULL, NULL);
INSERT INTO public.spells OVERRIDING SYSTEM VALUE VALUES (8, 'op_gq4n0921f5ogo1f0pg6mf705', 'campaign', 'approval', NULL, 'mail', '2026-03-02 10:00:08.001622+00', NULL, NULL, NULL, NULL);
INSERT INTO public.spells OVERRIDING SYSTEM VALUE VALUES (7, 'op_i4ik5pl1ncesr0qbkgnc7pg8', 'campaign', 'held', 'bounced', 'mail', '2026-03-02 10:00:07.881856+00', '2026-03-02 10:00:08.001622+00', 'person', 'ops', '2026-03-02 10:00:08.001622+00');
INSERT INTO public.spells OVERRIDING SYSTEM VALUE VALUES (9, 'op_6k1c3tukn3pdc8sej5n64ave', 'campaign', 'held', 'bounced', 'mail', '2026-03-02 10:00:08.294989+00', '2026-03-02 10:00:08.453226+00', 'person', 'ops', '2026-03-02 10:00:08.453226+00');
INSERT INTO public.spells OVERRIDING SYSTEM VALUE VALUES (10, 'op_31i3668d2tik82sslqu79h5n', 'campaign', 'approval', NULL, 'mail', '2026-03-02 10:00:08.453226+00', '2026-03-02 10:00:08.730594+00', 'person', 'approver', NULL);
INSERT INTO public.spells OVERRIDING SYSTEM VALUE VALUES (11, 'op_d87jkqda54v1l4u98maqi4pk', 'campaign', 'held', 'refused', 'crm', '2026-03-02 10:00:08.905365+00', NULL, NULL, NULL, NULL);
INSERT INTO public.spells OVERRIDING SYSTEM VALUE VALUES (12, 'op_24b1eigrnrqd8um334f41dl8', 'campaign', 'held', 'refused', 'crm', '2026-03-02 10:00:09.16511+00', '2026-03-02 10:00:09.362346+00', 'person', 'ops', '2026-03-02 10:00:09.362346+00');
INSERT INTO public.spells OVERRIDING SYSTEM VALUE VALUES (13, 'op_ul73t4kknltce9401t5jasnv', 'campaign', 'held', 'refused', 'crm', '2026-03-02 10:00:09.510355+00', '2026-03-02 10:00:09.65329+00', 'person', 'ops', '2026-03-02 10:00:09.65329+00');
INSERT INTO public.spells OVERRIDING SYSTEM VALUE VALUES (14, 'op_8ubpddt0ndinmqbss0g4ak3i', 'campaign', 'held', 'refused', 'crm', '2026-03-02 10:00:09.831945+00', NULL, NULL, NULL, '2026-03-02 10:00:10.013036+00');
INSERT INTO public.spells OVERRIDING SYSTEM VALUE VALUES (15, 'op_g3op2fahni3o3aue1l5jm6m1', 'campaign', 'held', 'retries_exhausted', 'crm', '2026-03-02 10:00:10.396666+00', NULL, NULL, NULL, NULL);
INSERT INTO public.spells OVERRIDING SYSTEM VALUE VALUES (16, 'op_egjmp6emdqlfq1keqj3ir24j', 'campaign', 'held', 'retries_exhausted', 'crm', '2026-03-02 10:00:10.733306+00', '2026-03-02 10:00:11.260978+00', 'person', 'ops', '2026-03-02 10:00:11.260978+00');
INSERT INTO public.spells OVERRIDING SYSTEM VALUE VALUES (17, 'op_vnmbg3g9otgf8cpss27pah85', 'campaign', 'reconciling', NULL, 'crm', '2026-03-02 10:00:11.486303+00', '2026-03-02 10:00:11.529038+00', 'worker', 'worker', NULL);
INSERT INTO public.spells OVERRIDING SYSTEM VALUE VALUES (19, 'op_gg86d33tav2ujfo2kpsir1gb', 'campaign', 'held', 'outcome_unknown', 'crm', '2026-03-02 10:00:11.966085+00', NULL, NULL, NULL, NULL);
INSERT INTO public.spells OVERRIDING SYSTEM VALUE VALUES (18, 'op_gg86d33tav2ujfo2kpsir1gb', 'campaign', 'reconciling', NULL, 'crm', '2026-03-02 10:00:11.732397+00', '2026-03-02 10:00:11.966085+00', 'worker', 'worker', NULL);
INSERT INTO public.spells OVERRIDING SYSTEM VALUE VALUES (20, 'op_9t1urb6ko3g8ble2dm2e2t7c', 'campaign', 'reconciling', NULL, 'crm', '2026-03-02 10:00:12.070324+00', '2026-03-02 10:00:12.34717+00', 'worker', 'worker', NULL);
INSERT INTO public.spells OVERRIDING SYSTEM VALUE VALUES (22, 'op_9t1urb6ko3g8ble2dm2e2t7c', 'campaign', 'approval', NULL, 'crm', '2026-03-02 10:00:12.790824+00', NULL, NULL, NULL, NULL);
INSERT INTO public.spells OVERRIDING SYSTEM VALUE VALUES (21, 'op_9t1urb6ko3g8ble2dm2e2t7c', 'campaign', 'held', 'outcome_unknown', 'crm', '2026-03-02 10:00:12.34717+00', '2026-03-02 10:00:12.790824+00', 'person', 'both', '2026-03-02 10:00:12.790824+00');
INSERT INTO public.spells OVERRIDING SYSTEM VALUE VALUES (23, 'op_iuhsiq5end1csghlsfbgafvk', 'campaign', 'held', 'outcome_unknown', 'mail', '2026-03-02 10:00:12.953605+00', NULL, NULL, NULL, NULL);
INSERT INTO public.spells OVERRIDING SYSTEM VALUE VALUES (24, 'op_s0kbn76i8gaa8ethhr94pm26', 'campaign', 'held', 'outcome_unknown', 'mail', '2026-03-02 10:00:13.100237+00', '2026-03-02 10:00:13.228933+00', 'person', 'ops', '2026-03-02 10:00:13.228933+00');
INSERT INTO public.spells OVERRIDING SYSTEM VALUE VALUES (26, 'op_4kecs95stufii9b346ipspt2', 'reviewed', 'held', 'conflict', NULL, '2026-03-02 10:00:13.441377+00', NULL, NULL, NULL, NULL);
INSERT INTO public.spells OVERRIDING SYSTEM VALUE VALUES (25, 'op_4kecs95stufii9b346ipspt2', 'reviewed', 'approval', NULL, 'mail', '2026-03-02 10:00:13.361148+00', '2026-03-02 10:00:13.441377+00', 'worker', 'worker', NULL);
INSERT INTO public.spells OVERRIDING SYSTEM VALUE VALUES (27, 'op_9qn07bfbc53cj7qrabnarllu', 'reviewed', 'approval', NULL, 'mail', '2026-03-02 10:00:13.586632+00', '2026-03-02 10:00:13.678698+00', 'worker', 'worker', NULL);
INSERT INTO public.spells OVERRIDING SYSTEM VALUE VALUES (29, 'op_9qn07bfbc53cj7qrabnarllu', 'reviewed', 'approval', NULL, 'mail', '2026-03-02 10:00:13.833498+00', NULL, NULL, NULL, NULL);
INSERT INTO public.spells OVERRIDING SYSTEM VALUE VALUES (28, 'op_9qn07bfbc53cj7qrabnarllu', 'reviewed', 'held', 'conflict', NULL, '2026-03-02 10:00:13.678698+00', '2026-03-02 10:00:13.833498+00', 'person', 'ops', '2026-03-02 10:00:13.833498+00');
INSERT INTO public.spells OVERRIDING SYSTEM VALUE VALUES (31, 'op_t2unu7vahfili4d5ubi32ogl', 'campaign', 'approval', NULL, 'crm', '2026-03-02 10:00:14.300147+00', NULL, NULL, NULL, NULL);
INSERT INTO public.spells OVERRIDING SYSTEM VALUE VALUES (30, 'op_794fv9i3o9nma6pbqgld4r58', 'campaign', 'held', 'conflict', NULL, '2026-03-02 10:00:14.161366+00', '2026-03-02 10:00:14.300147+00', 'person', 'ops', '2026-03-02 10:00:14.300147+00');
INSERT INTO public.spells OVERRIDING SYSTEM VALUE VALUES (32, 'op_239dln429e17k3k2p97dpv3h', 'patient', 'held', 'no_key', NULL, '2026-03-02 10:00:14.493331+00', NULL, NULL, NULL, NULL);
INSERT INTO public.spells OVERRIDING SYSTEM VALUE VALUES (33, 'op_09bafg14n9l38lgdue43498g', 'campaign', 'held', 'no_key', NULL, '2026-03-02 10:00:14.534156+00', '2026-03-02 10:00:14.823855+00', 'person', 'ops', '2026-03-02 10:00:14.823855+00');
INSERT INTO public.spells OVERRIDING SYSTEM VALUE VALUES (34, 'op_gagne892mjjvevqfhpmk4ufe', 'campaign', 'held', 'similar_key', NULL, '2026-03-02 10:00:14.906422+00', NULL, NULL, NULL, NULL);
INSERT INTO public.spells OVERRIDING SYSTEM VALUE VALUES (36, 'op_97hs601lctgb4oh2m6d907ri', 'campaign', 'approval', NULL, 'crm', '2026-03-02 10:00:15.205175+00', NULL, NULL, NULL, NULL);
INSERT INTO public.spells OVERRIDING SYSTEM VALUE VALUES (35, 'op_97hs601lctgb4oh2m6d907ri', 'campaign', 'held', 'similar_key', NULL, '2026-03-02 10:00:14.946457+00', '2026-03-02 10:00:15.205175+00', 'person', 'ops', '2026-03-02 10:00:15.205175+00');
INSERT INTO public.spells OVERRIDING SYSTEM VALUE VALUES (37, 'op_ocn6ih6mtg5rccodkklsr3f4', 'campaign', 'held', 'missing_data', NULL, '2026-03-02 10:00:15.376165+00', NULL, NULL, NULL, NULL);
INSERT INTO public.spells OVERRIDING SYSTEM VALUE VALUES (38, 'op_8cbpf1bhvk0j1pb7rb4i7jed', 'campaign', 'held', 'missing_data', NULL, '2026-03-02 10:00:15.429509+00', '2026-03-02 10:00:15.621008+00', 'person', 'ops', '2026-03-02 10:00:15.621008+00');
INSERT INTO public.spells OVERRIDING SYSTEM VALUE VALUES (39, 'op_u5jlnvl2qhob1sn8e1s1qbku', 'reviewed', 'approval', NULL, 'mail', '2026-03-02 10:00:15.893314+00', NULL, NULL, NULL, NULL);
INSERT INTO public.spells OVERRIDING SYSTEM VALUE VALUES (41, 'op_9m95c2h4694pjdhds2d8g651', 'reviewed', 'held', 'rejected', 'mail', '2026-03-02 10:00:16.211841+00', NULL, NULL, NULL, NULL);
INSERT INTO public.spells OVERRIDING SYSTEM VALUE VALUES (40, 'op_9m95c2h4694pjdhds2d8g651', 'reviewed', 'approval', NULL, 'mail', '2026-03-02 10:00:16.025376+00', '2026-03-02 10:00:16.211841+00', 'person', 'approver', NULL);
INSERT INTO public.spells OVERRIDING SYSTEM VALUE VALUES (42, 'op_kn0rbkuv3iuf06o39k7f92am', 'reviewed', 'approval', NULL, 'mail', '2026-03-02 10:00:16.28145+00', NULL, NULL, NULL, NULL);
INSERT INTO public.spells OVERRIDING SYSTEM VALUE VALUES (43, 'op_a05q9ai14f8bjngg8cn20h5u', 'reviewed', 'approval', NULL, 'mail', '2026-03-02 10:00:16.684744+00', NULL, NULL, NULL, NULL);
INSERT INTO public.spells OVERRIDING SYSTEM VALUE VALUES (44, 'op_ijqr223lgc6jgplae2s1cakl', 'archive', 'held', 'retries_exhausted', 'paused-crm', '2026-03-02 10:00:17.04639+00', NULL, NULL, NULL, NULL);
INSERT INTO public.spells OVERRIDING SYSTEM VALUE VALUES (45, 'op_9ls0bmbh899q3c01ao783hsp', 'newsletter', 'approval', NULL, 'paused-mail', '2026-03-02 10:00:17.50417+00', '2026-03-02 10:00:17.682384+00', 'person', 'approver', NULL);
INSERT INTO public.spells OVERRIDING SYSTEM VALUE VALUES (46, 'op_9rmvhatkoorhuc4tc9itlhhc', 'patient', 'reconciling', NULL, 'slow', '2026-03-02 10:00:17.825474+00', NULL, NULL, NULL, NULL);
INSERT INTO public.spells OVERRIDING SYSTEM VALUE VALUES (47, 'op_f9t4pnfdi4v0cgec7ivbeqpa', 'patient', 'reconciling', NULL, 'slow', '2026-03-02 10:00:17.953657+00', NULL, NULL, NULL, NULL);
INSERT INTO public.tallies VALUES ('2026-03-02 08:00:00+00', 'patient', 1, 0, 0, 0, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0);
INSERT INTO public.tallies VALUES ('2026-03-02 08:00:00+00', 'guarded', 1, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0);
INSERT INTO public.tallies VALUES ('2026-03-02 08:00:00+00', 'retired', 1, 0, 0, 0, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0);
INSERT INTO public.tallies VALUES ('2026-03-02 10:00:00+00', 'reviewed', 10, 0, 4, 0, 6, 6, 0, 6, 0, 0, 0, 0, 0, 0);
INSERT INTO public.tallies VALUES ('2026-03-02 10:00:00+00', 'newsletter', 1, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0);
INSERT INTO public.tallies VALUES ('2026-03-02 10:00:00+00', 'campaign', 29, 1, 1, 1, 29, 41, 8, 29, 14, 1, 3, 5, 1, 2);
INSERT INTO public.tallies VALUES ('2026-03-02 10:00:00+00', 'archive', 2, 0, 0, 0, 2, 2, 0, 0, 0, 0, 0, 0, 0, 0);
INSERT INTO public.tallies VALUES ('2026-03-02 10:00:00+00', 'guarded', 2, 0, 0, 0, 2, 1, 0, 0, 0, 0, 0, 0, 0, 0);
INSERT INTO public.tallies VALUES ('2026-03-02 10:00:00+00', 'patient', 4, 0, 0, 0, 4, 3, 2, 0, 0, 0, 0, 2, 0, 0);
INSERT INTO public.tallies VALUES ('2026-03-02 10:00:00+00', 'keyed', 1, 0, 0, 0, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0);
INSERT INTO public.templates VALUES ('k3tu036nuvsv2iksvn82lvib', '{"request":{"path":"/tasks","body":"{\"subject\":\"Call {{ event.contact.name }}\",\"ref\":\"{{ reference }}\"}","contact_email":null}}');
INSERT INTO public.templates VALUES ('lt6ou3ubvts57lbs9ab611ls', '{"mail":{"from":"Shop <hello@example.com>","to":["{{ event.contact.email }}"],"cc":[],"subject":"Request {{ event.request_id }}","text":"Hello {{ event.contact.name }}. {{ event.message }}","html":null}}');
INSERT INTO public.templates VALUES ('pskhf0g1hsf21mahd7gu6iiu', '{"request":{"path":"","body":"{\"subject\":\"Call {{ event.contact.name }}\",\"ref\":\"{{ reference }}\"}","contact_email":null}}');
INSERT INTO public.templates VALUES ('p5f42nlqrdaq98mk6r4ijigo', '{"mail":{"from":"Shop <hello@example.com>","to":["{{ event.contact.email }}"],"cc":[],"subject":"Request {{ event.request_id }}","text":"Hello {{ event.contact.name }}. {{ event.message }}","html":"<p>{{ event.message }}</p>"}}');
INSERT INTO public.templates VALUES ('8oarmr79cjkoj3uka30e6hsv', '{"request":{"path":"/tasks","body":"{\"ref\":\"{{ reference }}\",\"subject\":\"Call {{ event.contact.name }}\"}","contact_email":null}}');
INSERT INTO public.templates VALUES ('t4onau2vqik0b2mp6nlh67jb', '{"request":{"path":"","body":"{\"ref\":\"{{ reference }}\",\"subject\":\"Call {{ event.contact.name }}\"}","contact_email":null}}');
INSERT INTO public.templates VALUES ('rmaqtubcfu946jv22r8fg2oa', '{"request":{"path":"/tasks","body":"{\"ref\":\"{{ reference }}\"}","contact_email":null}}');
INSERT INTO public.terms VALUES ('87dvelh17k35bm0jfprtqqll', 'likeness', 'op_1n2tg809gsobuoorkmdq78qk');
INSERT INTO public.terms VALUES ('workflow-removed', 'key', 'op_1n2tg809gsobuoorkmdq78qk');
INSERT INTO public.terms VALUES ('brjlcskuuc3lrjdmq96h5tqg', 'likeness', 'op_84lf7hq8b39rv2q5uecuh83k');
INSERT INTO public.terms VALUES ('destination-removed', 'key', 'op_84lf7hq8b39rv2q5uecuh83k');
INSERT INTO public.terms VALUES ('c-destination-removed', 'contact', 'op_84lf7hq8b39rv2q5uecuh83k');
INSERT INTO public.terms VALUES ('vsdaumg8620lbsuoaisic07n', 'likeness', 'op_146d9och4hdidl3fsek3qcv9');
INSERT INTO public.terms VALUES ('unclaimed', 'key', 'op_146d9och4hdidl3fsek3qcv9');
INSERT INTO public.terms VALUES ('c-unclaimed', 'contact', 'op_146d9och4hdidl3fsek3qcv9');
INSERT INTO public.terms VALUES ('3li6jt39nkqla4uhk3sqpgcv', 'likeness', 'op_s7a42ilo6fqfm0nvdntajual');
INSERT INTO public.terms VALUES ('contradicted', 'key', 'op_s7a42ilo6fqfm0nvdntajual');
INSERT INTO public.terms VALUES ('c-contradicted', 'contact', 'op_s7a42ilo6fqfm0nvdntajual');
INSERT INTO public.terms VALUES ('contradicted@example.org', 'address', 'op_s7a42ilo6fqfm0nvdntajual');
INSERT INTO public.terms VALUES ('4711', 'external_id', 'op_s7a42ilo6fqfm0nvdntajual');
INSERT INTO public.terms VALUES ('contradicted@example.org', 'address', 'op_s7a42ilo6fqfm0nvdntajual');
INSERT INTO public.terms VALUES ('gq5c01ql6eia9vrlffinpueb', 'likeness', 'op_2l6v22sj5sas88mefea9ub5i');
INSERT INTO public.terms VALUES ('doubled', 'key', 'op_2l6v22sj5sas88mefea9ub5i');
INSERT INTO public.terms VALUES ('c-doubled', 'contact', 'op_2l6v22sj5sas88mefea9ub5i');
INSERT INTO public.terms VALUES ('doubled@example.org', 'address', 'op_2l6v22sj5sas88mefea9ub5i');
INSERT INTO public.terms VALUES ('4712', 'external_id', 'op_2l6v22sj5sas88mefea9ub5i');
INSERT INTO public.terms VALUES ('doubled@example.org', 'address', 'op_2l6v22sj5sas88mefea9ub5i');
INSERT INTO public.terms VALUES ('41ivcoid2at4gb4cro84l34t', 'likeness', 'op_jnmmd710cq6e1k83t0rudsro');
INSERT INTO public.terms VALUES ('completed', 'key', 'op_jnmmd710cq6e1k83t0rudsro');
INSERT INTO public.terms VALUES ('c-completed', 'contact', 'op_jnmmd710cq6e1k83t0rudsro');
INSERT INTO public.terms VALUES ('completed@example.org', 'address', 'op_jnmmd710cq6e1k83t0rudsro');
INSERT INTO public.terms VALUES ('4714', 'external_id', 'op_jnmmd710cq6e1k83t0rudsro');
INSERT INTO public.terms VALUES ('completed@example.org', 'address', 'op_jnmmd710cq6e1k83t0rudsro');
INSERT INTO public.terms VALUES ('j5u6c48evsf9phe26ottg0df', 'likeness', 'op_gp3rbir7elm1t67lusqd9i3i');
INSERT INTO public.terms VALUES ('delivered', 'key', 'op_gp3rbir7elm1t67lusqd9i3i');
INSERT INTO public.terms VALUES ('c-delivered', 'contact', 'op_gp3rbir7elm1t67lusqd9i3i');
INSERT INTO public.terms VALUES ('delivered@example.org', 'address', 'op_gp3rbir7elm1t67lusqd9i3i');
INSERT INTO public.terms VALUES ('4715', 'external_id', 'op_gp3rbir7elm1t67lusqd9i3i');
INSERT INTO public.terms VALUES ('delivered@example.org', 'address', 'op_gp3rbir7elm1t67lusqd9i3i');
INSERT INTO public.terms VALUES ('h72u0qrnqu82n9552ikttqa1', 'likeness', 'op_i94mhtesrne7iai1bv30himk');
INSERT INTO public.terms VALUES ('4716', 'external_id', 'op_i94mhtesrne7iai1bv30himk');
INSERT INTO public.terms VALUES ('kgnvq5jjc4c8j0tsn80fnn89', 'likeness', 'op_usqr48a66aehbbpqmqcaecrk');
INSERT INTO public.terms VALUES ('bounced', 'key', 'op_usqr48a66aehbbpqmqcaecrk');
INSERT INTO public.terms VALUES ('c-bounced', 'contact', 'op_usqr48a66aehbbpqmqcaecrk');
INSERT INTO public.terms VALUES ('bounced@example.org', 'address', 'op_usqr48a66aehbbpqmqcaecrk');
INSERT INTO public.terms VALUES ('4717', 'external_id', 'op_usqr48a66aehbbpqmqcaecrk');
INSERT INTO public.terms VALUES ('bounced@example.org', 'address', 'op_usqr48a66aehbbpqmqcaecrk');
INSERT INTO public.terms VALUES ('39mfr755rega077rlq2ml0k8', 'likeness', 'op_i4ik5pl1ncesr0qbkgnc7pg8');
INSERT INTO public.terms VALUES ('reissued', 'key', 'op_i4ik5pl1ncesr0qbkgnc7pg8');
INSERT INTO public.terms VALUES ('c-reissued', 'contact', 'op_i4ik5pl1ncesr0qbkgnc7pg8');
INSERT INTO public.terms VALUES ('reissued@example.org', 'address', 'op_i4ik5pl1ncesr0qbkgnc7pg8');
INSERT INTO public.terms VALUES ('4718', 'external_id', 'op_i4ik5pl1ncesr0qbkgnc7pg8');
INSERT INTO public.terms VALUES ('reissued@example.org', 'address', 'op_i4ik5pl1ncesr0qbkgnc7pg8');
INSERT INTO public.terms VALUES ('reissued', 'key', 'op_gq4n0921f5ogo1f0pg6mf705');
INSERT INTO public.terms VALUES ('c-reissued', 'contact', 'op_gq4n0921f5ogo1f0pg6mf705');
INSERT INTO public.terms VALUES ('reissue@example.org', 'address', 'op_gq4n0921f5ogo1f0pg6mf705');
INSERT INTO public.terms VALUES ('h6pb7n5f2bnfgnpf45n9sfso', 'likeness', 'op_6k1c3tukn3pdc8sej5n64ave');
INSERT INTO public.terms VALUES ('reissued-to-new-contact', 'key', 'op_6k1c3tukn3pdc8sej5n64ave');
INSERT INTO public.terms VALUES ('c-reissued-to-new-contact', 'contact', 'op_6k1c3tukn3pdc8sej5n64ave');
INSERT INTO public.terms VALUES ('reissued-to-new-contact@example.org', 'address', 'op_6k1c3tukn3pdc8sej5n64ave');
INSERT INTO public.terms VALUES ('4719', 'external_id', 'op_6k1c3tukn3pdc8sej5n64ave');
INSERT INTO public.terms VALUES ('reissued-to-new-contact@example.org', 'address', 'op_6k1c3tukn3pdc8sej5n64ave');
INSERT INTO public.terms VALUES ('reissued-to-new-contact', 'key', 'op_31i3668d2tik82sslqu79h5n');
INSERT INTO public.terms VALUES ('c-reissued-to-new-contact', 'contact', 'op_31i3668d2tik82sslqu79h5n');
INSERT INTO public.terms VALUES ('new-in-reissue@example.org', 'address', 'op_31i3668d2tik82sslqu79h5n');
INSERT INTO public.terms VALUES ('sbjlmt105mofgbr6ek5icp36', 'likeness', 'op_d87jkqda54v1l4u98maqi4pk');
INSERT INTO public.terms VALUES ('refused', 'key', 'op_d87jkqda54v1l4u98maqi4pk');
INSERT INTO public.terms VALUES ('c-refused', 'contact', 'op_d87jkqda54v1l4u98maqi4pk');
INSERT INTO public.terms VALUES ('refused@example.org', 'address', 'op_d87jkqda54v1l4u98maqi4pk');
INSERT INTO public.terms VALUES ('ulkeos5a4ic8jb40ikpdv0hh', 'likeness', 'op_24b1eigrnrqd8um334f41dl8');
INSERT INTO public.terms VALUES ('cancelled', 'key', 'op_24b1eigrnrqd8um334f41dl8');
INSERT INTO public.terms VALUES ('c-cancelled', 'contact', 'op_24b1eigrnrqd8um334f41dl8');
INSERT INTO public.terms VALUES ('cancelled@example.org', 'address', 'op_24b1eigrnrqd8um334f41dl8');
INSERT INTO public.terms VALUES ('hru5j07uft5p7e3v8kb227ul', 'likeness', 'op_ul73t4kknltce9401t5jasnv');
INSERT INTO public.terms VALUES ('skipped', 'key', 'op_ul73t4kknltce9401t5jasnv');
INSERT INTO public.terms VALUES ('c-skipped', 'contact', 'op_ul73t4kknltce9401t5jasnv');
INSERT INTO public.terms VALUES ('skipped@example.org', 'address', 'op_ul73t4kknltce9401t5jasnv');
INSERT INTO public.terms VALUES ('skipped@example.org', 'address', 'op_ul73t4kknltce9401t5jasnv');
INSERT INTO public.terms VALUES ('gc7cjbc48g60f3k0ph0omsji', 'likeness', 'op_8ubpddt0ndinmqbss0g4ak3i');
INSERT INTO public.terms VALUES ('handed-off', 'key', 'op_8ubpddt0ndinmqbss0g4ak3i');
INSERT INTO public.terms VALUES ('c-handed-off', 'contact', 'op_8ubpddt0ndinmqbss0g4ak3i');
INSERT INTO public.terms VALUES ('handed-off@example.org', 'address', 'op_8ubpddt0ndinmqbss0g4ak3i');
INSERT INTO public.terms VALUES ('5mfu8fej031bj25b7qdf2buk', 'likeness', 'op_g3op2fahni3o3aue1l5jm6m1');
INSERT INTO public.terms VALUES ('retries-exhausted', 'key', 'op_g3op2fahni3o3aue1l5jm6m1');
INSERT INTO public.terms VALUES ('c-retries-exhausted', 'contact', 'op_g3op2fahni3o3aue1l5jm6m1');
INSERT INTO public.terms VALUES ('retries-exhausted@example.org', 'address', 'op_g3op2fahni3o3aue1l5jm6m1');
INSERT INTO public.terms VALUES ('ec695hflqq1nmijnrm983hkp', 'likeness', 'op_egjmp6emdqlfq1keqj3ir24j');
INSERT INTO public.terms VALUES ('resumed-in-bulk', 'key', 'op_egjmp6emdqlfq1keqj3ir24j');
INSERT INTO public.terms VALUES ('c-resumed-in-bulk', 'contact', 'op_egjmp6emdqlfq1keqj3ir24j');
INSERT INTO public.terms VALUES ('resumed-in-bulk@example.org', 'address', 'op_egjmp6emdqlfq1keqj3ir24j');
INSERT INTO public.terms VALUES ('4720', 'external_id', 'op_egjmp6emdqlfq1keqj3ir24j');
INSERT INTO public.terms VALUES ('resumed-in-bulk@example.org', 'address', 'op_egjmp6emdqlfq1keqj3ir24j');
INSERT INTO public.terms VALUES ('1gj1l3830n415ejiiurhcmvf', 'likeness', 'op_vnmbg3g9otgf8cpss27pah85');
INSERT INTO public.terms VALUES ('found-by-lookup', 'key', 'op_vnmbg3g9otgf8cpss27pah85');
INSERT INTO public.terms VALUES ('c-found-by-lookup', 'contact', 'op_vnmbg3g9otgf8cpss27pah85');
INSERT INTO public.terms VALUES ('found-by-lookup@example.org', 'address', 'op_vnmbg3g9otgf8cpss27pah85');
INSERT INTO public.terms VALUES ('4721', 'external_id', 'op_vnmbg3g9otgf8cpss27pah85');
INSERT INTO public.terms VALUES ('found-by-lookup@example.org', 'address', 'op_vnmbg3g9otgf8cpss27pah85');
INSERT INTO public.terms VALUES ('fdvptbgqp2d2gujg7oq9n23u', 'likeness', 'op_gg86d33tav2ujfo2kpsir1gb');
INSERT INTO public.terms VALUES ('unknown-task-not-made', 'key', 'op_gg86d33tav2ujfo2kpsir1gb');
INSERT INTO public.terms VALUES ('c-unknown-task-not-made', 'contact', 'op_gg86d33tav2ujfo2kpsir1gb');
INSERT INTO public.terms VALUES ('unknown-task-not-made@example.org', 'address', 'op_gg86d33tav2ujfo2kpsir1gb');
INSERT INTO public.terms VALUES ('su1unp6f4l3pefi4l587kh7g', 'likeness', 'op_9t1urb6ko3g8ble2dm2e2t7c');
INSERT INTO public.terms VALUES ('attested-absent', 'key', 'op_9t1urb6ko3g8ble2dm2e2t7c');
INSERT INTO public.terms VALUES ('c-attested-absent', 'contact', 'op_9t1urb6ko3g8ble2dm2e2t7c');
INSERT INTO public.terms VALUES ('attested-absent@example.org', 'address', 'op_9t1urb6ko3g8ble2dm2e2t7c');
INSERT INTO public.terms VALUES ('teloevipqlb34biqm9ocbsp1', 'likeness', 'op_iuhsiq5end1csghlsfbgafvk');
INSERT INTO public.terms VALUES ('unknown-mail-sent', 'key', 'op_iuhsiq5end1csghlsfbgafvk');
INSERT INTO public.terms VALUES ('c-unknown-mail-sent', 'contact', 'op_iuhsiq5end1csghlsfbgafvk');
INSERT INTO public.terms VALUES ('unknown-mail-sent@example.org', 'address', 'op_iuhsiq5end1csghlsfbgafvk');
INSERT INTO public.terms VALUES ('4722', 'external_id', 'op_iuhsiq5end1csghlsfbgafvk');
INSERT INTO public.terms VALUES ('unknown-mail-sent@example.org', 'address', 'op_iuhsiq5end1csghlsfbgafvk');
INSERT INTO public.terms VALUES ('go-ahead@example.org', 'address', 'op_97hs601lctgb4oh2m6d907ri');
INSERT INTO public.terms VALUES ('4730', 'external_id', 'op_kn0rbkuv3iuf06o39k7f92am');
INSERT INTO public.terms VALUES ('edited-by-two@example.org', 'address', 'op_kn0rbkuv3iuf06o39k7f92am');
INSERT INTO public.terms VALUES ('someone-else@example.org', 'address', 'op_kn0rbkuv3iuf06o39k7f92am');
INSERT INTO public.terms VALUES ('someone-else@example.org', 'address', 'op_kn0rbkuv3iuf06o39k7f92am');
INSERT INTO public.terms VALUES ('407klds9a4h2p93g1rv4biko', 'likeness', 'op_a05q9ai14f8bjngg8cn20h5u');
INSERT INTO public.terms VALUES ('drafted', 'key', 'op_a05q9ai14f8bjngg8cn20h5u');
INSERT INTO public.terms VALUES ('c-drafted', 'contact', 'op_a05q9ai14f8bjngg8cn20h5u');
INSERT INTO public.terms VALUES ('drafted@example.org', 'address', 'op_a05q9ai14f8bjngg8cn20h5u');
INSERT INTO public.terms VALUES ('4731', 'external_id', 'op_a05q9ai14f8bjngg8cn20h5u');
INSERT INTO public.terms VALUES ('drafted@example.org', 'address', 'op_a05q9ai14f8bjngg8cn20h5u');
INSERT INTO public.terms VALUES ('drafted@example.org', 'address', 'op_a05q9ai14f8bjngg8cn20h5u');
INSERT INTO public.terms VALUES ('i0uas52aijg296953o44icn0', 'likeness', 'op_ijqr223lgc6jgplae2s1cakl');
INSERT INTO public.terms VALUES ('waiting-in-bulk', 'key', 'op_ijqr223lgc6jgplae2s1cakl');
INSERT INTO public.terms VALUES ('c-waiting-in-bulk', 'contact', 'op_ijqr223lgc6jgplae2s1cakl');
INSERT INTO public.terms VALUES ('kig3qphushv0k16kvup75tdn', 'likeness', 'op_9rmvhatkoorhuc4tc9itlhhc');
INSERT INTO public.terms VALUES ('reconciling-task-made', 'key', 'op_9rmvhatkoorhuc4tc9itlhhc');
INSERT INTO public.terms VALUES ('c-reconciling-task-made', 'contact', 'op_9rmvhatkoorhuc4tc9itlhhc');
INSERT INTO public.terms VALUES ('vkq6dnkqjq4s0df68jtcgi6i', 'likeness', 'op_f9t4pnfdi4v0cgec7ivbeqpa');
INSERT INTO public.terms VALUES ('reconciling-task-not-made', 'key', 'op_f9t4pnfdi4v0cgec7ivbeqpa');
INSERT INTO public.terms VALUES ('c-reconciling-task-not-made', 'contact', 'op_f9t4pnfdi4v0cgec7ivbeqpa');
INSERT INTO public.terms VALUES ('kluf638a84pjuam6n149gm6e', 'likeness', 'op_aq4ficm0tjakqtborhqkneu7');
INSERT INTO public.terms VALUES ('reserved-by-caller', 'key', 'op_aq4ficm0tjakqtborhqkneu7');
INSERT INTO public.terms VALUES ('c-reserved-by-caller', 'contact', 'op_aq4ficm0tjakqtborhqkneu7');
INSERT INTO public.terms VALUES ('pm31rgr888bd3kp93v2u3b5t', 'likeness', 'op_gvq67omsh870ghbg45oo9o24');
INSERT INTO public.terms VALUES ('awaiting-caller', 'key', 'op_gvq67omsh870ghbg45oo9o24');
INSERT INTO public.terms VALUES ('c-awaiting-caller', 'contact', 'op_gvq67omsh870ghbg45oo9o24');
INSERT INTO public.terms VALUES ('lm18q0sk7fdnejkv3kfi0kuc', 'likeness', 'op_ah8lda9c6b38uodg64c2fanj');
INSERT INTO public.terms VALUES ('in-flight', 'key', 'op_ah8lda9c6b38uodg64c2fanj');
INSERT INTO public.terms VALUES ('c-in-flight', 'contact', 'op_ah8lda9c6b38uodg64c2fanj');
INSERT INTO public.terms VALUES ('in-flight@example.org', 'address', 'op_ah8lda9c6b38uodg64c2fanj');
INSERT INTO public.terms VALUES ('gheggorhrd3qgumjisp8u7k5', 'likeness', 'op_174743qelk0eg3vpf0hhhsai');
INSERT INTO public.terms VALUES ('in-flight-under-key', 'key', 'op_174743qelk0eg3vpf0hhhsai');
INSERT INTO public.terms VALUES ('c-in-flight-under-key', 'contact', 'op_174743qelk0eg3vpf0hhhsai');
INSERT INTO public.terms VALUES ('sdl97iphcbtcr5ivh3os3g91', 'likeness', 'op_s0kbn76i8gaa8ethhr94pm26');
INSERT INTO public.terms VALUES ('attested-sent', 'key', 'op_s0kbn76i8gaa8ethhr94pm26');
INSERT INTO public.terms VALUES ('c-attested-sent', 'contact', 'op_s0kbn76i8gaa8ethhr94pm26');
INSERT INTO public.terms VALUES ('attested-sent@example.org', 'address', 'op_s0kbn76i8gaa8ethhr94pm26');
INSERT INTO public.terms VALUES ('4723', 'external_id', 'op_s0kbn76i8gaa8ethhr94pm26');
INSERT INTO public.terms VALUES ('attested-sent@example.org', 'address', 'op_s0kbn76i8gaa8ethhr94pm26');
INSERT INTO public.terms VALUES ('hd7lrbaj4l16f5q662aq5uo4', 'likeness', 'op_4kecs95stufii9b346ipspt2');
INSERT INTO public.terms VALUES ('conflicts', 'key', 'op_4kecs95stufii9b346ipspt2');
INSERT INTO public.terms VALUES ('c-conflicts', 'contact', 'op_4kecs95stufii9b346ipspt2');
INSERT INTO public.terms VALUES ('conflicts@example.org', 'address', 'op_4kecs95stufii9b346ipspt2');
INSERT INTO public.terms VALUES ('4724', 'external_id', 'op_4kecs95stufii9b346ipspt2');
INSERT INTO public.terms VALUES ('conflicts@example.org', 'address', 'op_4kecs95stufii9b346ipspt2');
INSERT INTO public.terms VALUES ('7r9h7k3cm033mu6b8hnulls3', 'likeness', 'op_ocn6ih6mtg5rccodkklsr3f4');
INSERT INTO public.terms VALUES ('missing-data', 'key', 'op_ocn6ih6mtg5rccodkklsr3f4');
INSERT INTO public.terms VALUES ('c-missing-data', 'contact', 'op_ocn6ih6mtg5rccodkklsr3f4');
INSERT INTO public.terms VALUES ('0vn1pg72iha9q8aavn2v5mj3', 'likeness', 'op_8cbpf1bhvk0j1pb7rb4i7jed');
INSERT INTO public.terms VALUES ('supplied-new-contact', 'key', 'op_8cbpf1bhvk0j1pb7rb4i7jed');
INSERT INTO public.terms VALUES ('c-supplied-new-contact', 'contact', 'op_8cbpf1bhvk0j1pb7rb4i7jed');
INSERT INTO public.terms VALUES ('supplied@example.org', 'address', 'op_8cbpf1bhvk0j1pb7rb4i7jed');
INSERT INTO public.terms VALUES ('4727', 'external_id', 'op_8cbpf1bhvk0j1pb7rb4i7jed');
INSERT INTO public.terms VALUES ('supplied@example.org', 'address', 'op_8cbpf1bhvk0j1pb7rb4i7jed');
INSERT INTO public.terms VALUES ('eaf7kdpo2cm0r5qlu1nbt2eg', 'likeness', 'op_u5jlnvl2qhob1sn8e1s1qbku');
INSERT INTO public.terms VALUES ('awaiting-approval', 'key', 'op_u5jlnvl2qhob1sn8e1s1qbku');
INSERT INTO public.terms VALUES ('c-awaiting-approval', 'contact', 'op_u5jlnvl2qhob1sn8e1s1qbku');
INSERT INTO public.terms VALUES ('awaiting-approval@example.org', 'address', 'op_u5jlnvl2qhob1sn8e1s1qbku');
INSERT INTO public.terms VALUES ('4728', 'external_id', 'op_u5jlnvl2qhob1sn8e1s1qbku');
INSERT INTO public.terms VALUES ('awaiting-approval@example.org', 'address', 'op_u5jlnvl2qhob1sn8e1s1qbku');
INSERT INTO public.terms VALUES ('herqc3l5nsgvhsn8f4urp425', 'likeness', 'op_9m95c2h4694pjdhds2d8g651');
INSERT INTO public.terms VALUES ('rejected', 'key', 'op_9m95c2h4694pjdhds2d8g651');
INSERT INTO public.terms VALUES ('c-rejected', 'contact', 'op_9m95c2h4694pjdhds2d8g651');
INSERT INTO public.terms VALUES ('rejected@example.org', 'address', 'op_9m95c2h4694pjdhds2d8g651');
INSERT INTO public.terms VALUES ('4729', 'external_id', 'op_9m95c2h4694pjdhds2d8g651');
INSERT INTO public.terms VALUES ('rejected@example.org', 'address', 'op_9m95c2h4694pjdhds2d8g651');
INSERT INTO public.terms VALUES ('7tids7c4nrho44ebmk4qnl94', 'likeness', 'op_kn0rbkuv3iuf06o39k7f92am');
INSERT INTO public.terms VALUES ('edited-by-two', 'key', 'op_kn0rbkuv3iuf06o39k7f92am');
INSERT INTO public.terms VALUES ('c-edited-by-two', 'contact', 'op_kn0rbkuv3iuf06o39k7f92am');
INSERT INTO public.terms VALUES ('edited-by-two@example.org', 'address', 'op_kn0rbkuv3iuf06o39k7f92am');
INSERT INTO public.terms VALUES ('k0kn96e1s5dmvk537rkhdeqe', 'likeness', 'op_9qn07bfbc53cj7qrabnarllu');
INSERT INTO public.terms VALUES ('later-data-changed-contact', 'key', 'op_9qn07bfbc53cj7qrabnarllu');
INSERT INTO public.terms VALUES ('c-later-data-changed-contact', 'contact', 'op_9qn07bfbc53cj7qrabnarllu');
INSERT INTO public.terms VALUES ('later-data-changed-contact@example.org', 'address', 'op_9qn07bfbc53cj7qrabnarllu');
INSERT INTO public.terms VALUES ('4725', 'external_id', 'op_9qn07bfbc53cj7qrabnarllu');
INSERT INTO public.terms VALUES ('later-data-changed-contact@example.org', 'address', 'op_9qn07bfbc53cj7qrabnarllu');
INSERT INTO public.terms VALUES ('later@example.org', 'address', 'op_9qn07bfbc53cj7qrabnarllu');
INSERT INTO public.terms VALUES ('nukjblj8dltooeu8uj9ldi6t', 'likeness', 'op_794fv9i3o9nma6pbqgld4r58');
INSERT INTO public.terms VALUES ('split-from', 'key', 'op_794fv9i3o9nma6pbqgld4r58');
INSERT INTO public.terms VALUES ('c-split-from', 'contact', 'op_794fv9i3o9nma6pbqgld4r58');
INSERT INTO public.terms VALUES ('split-from@example.org', 'address', 'op_794fv9i3o9nma6pbqgld4r58');
INSERT INTO public.terms VALUES ('4726', 'external_id', 'op_794fv9i3o9nma6pbqgld4r58');
INSERT INTO public.terms VALUES ('split-from@example.org', 'address', 'op_794fv9i3o9nma6pbqgld4r58');
INSERT INTO public.terms VALUES ('split-from', 'key', 'op_t2unu7vahfili4d5ubi32ogl');
INSERT INTO public.terms VALUES ('c-split', 'contact', 'op_t2unu7vahfili4d5ubi32ogl');
INSERT INTO public.terms VALUES ('split@example.org', 'address', 'op_t2unu7vahfili4d5ubi32ogl');
INSERT INTO public.terms VALUES ('c-no-key', 'contact', 'op_239dln429e17k3k2p97dpv3h');
INSERT INTO public.terms VALUES ('c-completed', 'contact', 'op_09bafg14n9l38lgdue43498g');
INSERT INTO public.terms VALUES ('j5u6c48evsf9phe26ottg0df', 'likeness', 'op_gagne892mjjvevqfhpmk4ufe');
INSERT INTO public.terms VALUES ('delivered', 'key', 'op_gagne892mjjvevqfhpmk4ufe');
INSERT INTO public.terms VALUES ('c-delivered', 'contact', 'op_gagne892mjjvevqfhpmk4ufe');
INSERT INTO public.terms VALUES ('kgnvq5jjc4c8j0tsn80fnn89', 'likeness', 'op_97hs601lctgb4oh2m6d907ri');
INSERT INTO public.terms VALUES ('bounced', 'key', 'op_97hs601lctgb4oh2m6d907ri');
INSERT INTO public.terms VALUES ('c-go-ahead', 'contact', 'op_97hs601lctgb4oh2m6d907ri');
INSERT INTO public.terms VALUES ('l7foruk2h3k5s6m1kuomfq7d', 'likeness', 'op_f9pq67eojpgg3eu903cpmp5i');
INSERT INTO public.terms VALUES ('received', 'key', 'op_f9pq67eojpgg3eu903cpmp5i');
INSERT INTO public.terms VALUES ('c-received', 'contact', 'op_f9pq67eojpgg3eu903cpmp5i');
INSERT INTO public.terms VALUES ('5hh509j68topkrs0g18m09i3', 'likeness', 'op_9ls0bmbh899q3c01ao783hsp');
INSERT INTO public.terms VALUES ('approved-unsent', 'key', 'op_9ls0bmbh899q3c01ao783hsp');
INSERT INTO public.terms VALUES ('c-approved-unsent', 'contact', 'op_9ls0bmbh899q3c01ao783hsp');
INSERT INTO public.terms VALUES ('approved-unsent@example.org', 'address', 'op_9ls0bmbh899q3c01ao783hsp');
INSERT INTO public.terms VALUES ('jr9qd7n3mrsqbg3tm6h2rgc0', 'likeness', 'op_10oiebq8gpt0mj0l9jc90ple');
INSERT INTO public.terms VALUES ('retrying', 'key', 'op_10oiebq8gpt0mj0l9jc90ple');
INSERT INTO public.terms VALUES ('c-retrying', 'contact', 'op_10oiebq8gpt0mj0l9jc90ple');
INSERT INTO public.tokens VALUES ('revoked', '\xb8120e43665bc8c5a41b7344f1c071119dee61aa95def30b9970bcf45d5abfe8', 'read', '2026-03-02 08:00:03.66551+00', NULL, '2026-03-02 08:00:03.802495+00');
INSERT INTO public.tokens VALUES ('tests', '\xe8d6cbf23f5d59ad37a324c4690a12fa5acdc11300dd9ac4afc49718be718a6e', 'automate', '2026-03-02 08:00:03.303316+00', '2026-03-02 10:00:05.217441+00', NULL);
INSERT INTO public.tokens VALUES ('reader', '\x2c145daa90e1d18433018b72ea8fe520403c7ebc142d18c0946cdea45290a25b', 'read', '2026-03-02 08:00:03.51791+00', '2026-03-02 10:00:18.479367+00', NULL);
INSERT INTO public.versions VALUES ('op_1n2tg809gsobuoorkmdq78qk', 'task', 1, 'v82fpfn0fplto7qts35jssim', 'worker', 'worker', '2026-03-02 08:00:04.55766+00', '{"request":{"path":"/tasks","body":"{\"ref\":\"cst-1n2tg809gsobuoorkmdq78qk-task\"}"}}');
INSERT INTO public.versions VALUES ('op_84lf7hq8b39rv2q5uecuh83k', 'task', 1, 'qt5989dgov18dl4510f662l3', 'worker', 'worker', '2026-03-02 08:00:04.66693+00', '{"request":{"path":"/tasks","body":"{\"ref\":\"cst-84lf7hq8b39rv2q5uecuh83k-task\",\"subject\":\"Call Begoña Muñoz\"}"}}');
INSERT INTO public.versions VALUES ('op_146d9och4hdidl3fsek3qcv9', 'task', 1, '1niekjbi9ta1ln34kendcb75', 'worker', 'worker', '2026-03-02 08:00:04.758125+00', '{"request":{"path":"","body":"{\"ref\":\"cst-146d9och4hdidl3fsek3qcv9-task\",\"subject\":\"Call Begoña Muñoz\"}"}}');
INSERT INTO public.versions VALUES ('op_s7a42ilo6fqfm0nvdntajual', 'task', 1, 'bd9o8p9o9e0gvggpjhbh47et', 'worker', 'worker', '2026-03-02 10:00:05.390053+00', '{"request":{"path":"/tasks","body":"{\"ref\":\"cst-s7a42ilo6fqfm0nvdntajual-task\",\"subject\":\"Call Begoña Muñoz\"}"}}');
INSERT INTO public.versions VALUES ('op_s7a42ilo6fqfm0nvdntajual', 'mail', 1, 'id0uff1nf445eu9dmr9cqlt4', 'worker', 'worker', '2026-03-02 10:00:05.461675+00', '{"mail":{"from":"Shop <hello@example.com>","to":["contradicted@example.org"],"cc":[],"subject":"Request contradicted","text":"Hello Begoña Muñoz. Thank you.","html":null}}');
INSERT INTO public.versions VALUES ('op_2l6v22sj5sas88mefea9ub5i', 'task', 1, 'clkcmds1tj469jsnqepdk888', 'worker', 'worker', '2026-03-02 10:00:05.59974+00', '{"request":{"path":"/tasks","body":"{\"ref\":\"cst-2l6v22sj5sas88mefea9ub5i-task\",\"subject\":\"Call Begoña Muñoz\"}"}}');
INSERT INTO public.versions VALUES ('op_2l6v22sj5sas88mefea9ub5i', 'mail', 1, '7gtiathrrphvadp7i5qemkc7', 'worker', 'worker', '2026-03-02 10:00:05.645057+00', '{"mail":{"from":"Shop <hello@example.com>","to":["doubled@example.org"],"cc":[],"subject":"Request doubled","text":"Hello Begoña Muñoz. Thank you.","html":null}}');
INSERT INTO public.versions VALUES ('op_jnmmd710cq6e1k83t0rudsro', 'task', 1, 'l0a0rnluqio2na58lcukqmmi', 'worker', 'worker', '2026-03-02 10:00:06.317834+00', '{"request":{"path":"/tasks","body":"{\"ref\":\"cst-jnmmd710cq6e1k83t0rudsro-task\",\"subject\":\"Call Begoña Muñoz\"}"}}');
INSERT INTO public.versions VALUES ('op_jnmmd710cq6e1k83t0rudsro', 'mail', 1, '88i19ki9sl7n2kbhrvjrol66', 'worker', 'worker', '2026-03-02 10:00:06.364041+00', '{"mail":{"from":"Shop <hello@example.com>","to":["completed@example.org"],"cc":[],"subject":"Request completed","text":"Hello Begoña Muñoz. Thank you.","html":null}}');
INSERT INTO public.versions VALUES ('op_gp3rbir7elm1t67lusqd9i3i', 'task', 1, 'hcqudib2kjs64ci52o5dhe0t', 'worker', 'worker', '2026-03-02 10:00:06.851857+00', '{"request":{"path":"/tasks","body":"{\"ref\":\"cst-gp3rbir7elm1t67lusqd9i3i-task\",\"subject\":\"Call Begoña Muñoz\"}"}}');
INSERT INTO public.versions VALUES ('op_gp3rbir7elm1t67lusqd9i3i', 'mail', 1, '4jisrvc4jkh013lh56jsi6mm', 'worker', 'worker', '2026-03-02 10:00:06.883441+00', '{"mail":{"from":"Shop <hello@example.com>","to":["delivered@example.org"],"cc":[],"subject":"Request delivered","text":"Hello Begoña Muñoz. Thank you.","html":null}}');
INSERT INTO public.versions VALUES ('op_i94mhtesrne7iai1bv30himk', 'task', 1, '', 'worker', 'worker', '2026-03-02 10:00:07.070494+00', NULL);
INSERT INTO public.versions VALUES ('op_i94mhtesrne7iai1bv30himk', 'mail', 1, '', 'worker', 'worker', '2026-03-02 10:00:07.101676+00', NULL);
INSERT INTO public.versions VALUES ('op_usqr48a66aehbbpqmqcaecrk', 'task', 1, 'gerd4p4lnsr3st3rrab3sgjj', 'worker', 'worker', '2026-03-02 10:00:07.493625+00', '{"request":{"path":"/tasks","body":"{\"ref\":\"cst-usqr48a66aehbbpqmqcaecrk-task\",\"subject\":\"Call Begoña Muñoz\"}"}}');
INSERT INTO public.versions VALUES ('op_usqr48a66aehbbpqmqcaecrk', 'mail', 1, 'qr8gebl7mj2vbnhen32845i6', 'worker', 'worker', '2026-03-02 10:00:07.529245+00', '{"mail":{"from":"Shop <hello@example.com>","to":["bounced@example.org"],"cc":[],"subject":"Request bounced","text":"Hello Begoña Muñoz. Thank you.","html":null}}');
INSERT INTO public.versions VALUES ('op_i4ik5pl1ncesr0qbkgnc7pg8', 'task', 1, 'vlojot7lg291e8oifrhp7u0a', 'worker', 'worker', '2026-03-02 10:00:07.699001+00', '{"request":{"path":"/tasks","body":"{\"ref\":\"cst-i4ik5pl1ncesr0qbkgnc7pg8-task\",\"subject\":\"Call Begoña Muñoz\"}"}}');
INSERT INTO public.versions VALUES ('op_i4ik5pl1ncesr0qbkgnc7pg8', 'mail', 1, 'vcbl5c7gn57decf7oeeice75', 'worker', 'worker', '2026-03-02 10:00:07.736956+00', '{"mail":{"from":"Shop <hello@example.com>","to":["reissued@example.org"],"cc":[],"subject":"Request reissued","text":"Hello Begoña Muñoz. Thank you.","html":null}}');
INSERT INTO public.versions VALUES ('op_gq4n0921f5ogo1f0pg6mf705', 'mail', 1, 'dv7heslniha2oj847re3m5bm', 'person', 'ops', '2026-03-02 10:00:08.001622+00', '{"mail":{"from":"Shop <hello@example.com>","to":["reissue@example.org"],"cc":[],"subject":"Request reissued","text":"Hello Begoña Muñoz. Thank you.","html":null}}');
INSERT INTO public.versions VALUES ('op_6k1c3tukn3pdc8sej5n64ave', 'task', 1, '2aavh2la0ff5i8bnfet4dntc', 'worker', 'worker', '2026-03-02 10:00:08.10542+00', '{"request":{"path":"/tasks","body":"{\"ref\":\"cst-6k1c3tukn3pdc8sej5n64ave-task\",\"subject\":\"Call Begoña Muñoz\"}"}}');
INSERT INTO public.versions VALUES ('op_6k1c3tukn3pdc8sej5n64ave', 'mail', 1, 'jpjmsi0hf832rm8pf6pukdld', 'worker', 'worker', '2026-03-02 10:00:08.136292+00', '{"mail":{"from":"Shop <hello@example.com>","to":["reissued-to-new-contact@example.org"],"cc":[],"subject":"Request reissued-to-new-contact","text":"Hello Begoña Muñoz. Thank you.","html":null}}');
INSERT INTO public.versions VALUES ('op_31i3668d2tik82sslqu79h5n', 'mail', 1, 'k1eck7if523lr4q3ka3873dn', 'person', 'ops', '2026-03-02 10:00:08.453226+00', '{"mail":{"from":"Shop <hello@example.com>","to":["new-in-reissue@example.org"],"cc":[],"subject":"Request reissued-to-new-contact","text":"Hello Begoña Muñoz. Thank you.","html":null}}');
INSERT INTO public.versions VALUES ('op_d87jkqda54v1l4u98maqi4pk', 'task', 1, 'mcp9mbomtpa6t0dms5s6c6bf', 'worker', 'worker', '2026-03-02 10:00:08.869233+00', '{"request":{"path":"/tasks","body":"{\"ref\":\"cst-d87jkqda54v1l4u98maqi4pk-task\",\"subject\":\"Call Begoña Muñoz\"}"}}');
INSERT INTO public.versions VALUES ('op_24b1eigrnrqd8um334f41dl8', 'task', 1, 'sctl72j3qgc202s66a9rljr5', 'worker', 'worker', '2026-03-02 10:00:09.133733+00', '{"request":{"path":"/tasks","body":"{\"ref\":\"cst-24b1eigrnrqd8um334f41dl8-task\",\"subject\":\"Call Begoña Muñoz\"}"}}');
INSERT INTO public.versions VALUES ('op_ul73t4kknltce9401t5jasnv', 'task', 1, 'aes54um3opvloplh2o5kd5rb', 'worker', 'worker', '2026-03-02 10:00:09.478998+00', '{"request":{"path":"/tasks","body":"{\"ref\":\"cst-ul73t4kknltce9401t5jasnv-task\",\"subject\":\"Call Begoña Muñoz\"}"}}');
INSERT INTO public.versions VALUES ('op_ul73t4kknltce9401t5jasnv', 'mail', 1, 'ieikjjo05f4dk5nc9ad2rsln', 'worker', 'worker', '2026-03-02 10:00:09.65329+00', '{"mail":{"from":"Shop <hello@example.com>","to":["skipped@example.org"],"cc":[],"subject":"Request skipped","text":"Hello Begoña Muñoz. Thank you.","html":null}}');
INSERT INTO public.versions VALUES ('op_8ubpddt0ndinmqbss0g4ak3i', 'task', 1, 'voclqajniu53tu63aabjthqc', 'worker', 'worker', '2026-03-02 10:00:09.807416+00', '{"request":{"path":"/tasks","body":"{\"ref\":\"cst-8ubpddt0ndinmqbss0g4ak3i-task\",\"subject\":\"Call Begoña Muñoz\"}"}}');
INSERT INTO public.versions VALUES ('op_g3op2fahni3o3aue1l5jm6m1', 'task', 1, 'ccoh3n04i61ps519r9r896m9', 'worker', 'worker', '2026-03-02 10:00:10.157955+00', '{"request":{"path":"/tasks","body":"{\"ref\":\"cst-g3op2fahni3o3aue1l5jm6m1-task\",\"subject\":\"Call Begoña Muñoz\"}"}}');
INSERT INTO public.versions VALUES ('op_egjmp6emdqlfq1keqj3ir24j', 'task', 1, 'b24rusg6ei9k3kbkvivgr1ja', 'worker', 'worker', '2026-03-02 10:00:10.467975+00', '{"request":{"path":"/tasks","body":"{\"ref\":\"cst-egjmp6emdqlfq1keqj3ir24j-task\",\"subject\":\"Call Begoña Muñoz\"}"}}');
INSERT INTO public.versions VALUES ('op_egjmp6emdqlfq1keqj3ir24j', 'mail', 1, 'nufdq2rlte2n3kf1b1q76fme', 'worker', 'worker', '2026-03-02 10:00:11.295456+00', '{"mail":{"from":"Shop <hello@example.com>","to":["resumed-in-bulk@example.org"],"cc":[],"subject":"Request resumed-in-bulk","text":"Hello Begoña Muñoz. Thank you.","html":null}}');
INSERT INTO public.versions VALUES ('op_vnmbg3g9otgf8cpss27pah85', 'task', 1, 'emc0ijkckiftcpr0ksri043m', 'worker', 'worker', '2026-03-02 10:00:11.448992+00', '{"request":{"path":"/tasks","body":"{\"ref\":\"cst-vnmbg3g9otgf8cpss27pah85-task\",\"subject\":\"Call Begoña Muñoz\"}"}}');
INSERT INTO public.versions VALUES ('op_vnmbg3g9otgf8cpss27pah85', 'mail', 1, 'ghp83hog805n0icvncmbnlpj', 'worker', 'worker', '2026-03-02 10:00:11.529038+00', '{"mail":{"from":"Shop <hello@example.com>","to":["found-by-lookup@example.org"],"cc":[],"subject":"Request found-by-lookup","text":"Hello Begoña Muñoz. Thank you.","html":null}}');
INSERT INTO public.versions VALUES ('op_gg86d33tav2ujfo2kpsir1gb', 'task', 1, 'nleh8r1dlisvprspo54cprd2', 'worker', 'worker', '2026-03-02 10:00:11.703519+00', '{"request":{"path":"/tasks","body":"{\"ref\":\"cst-gg86d33tav2ujfo2kpsir1gb-task\",\"subject\":\"Call Begoña Muñoz\"}"}}');
INSERT INTO public.versions VALUES ('op_9t1urb6ko3g8ble2dm2e2t7c', 'task', 1, 'stol6dqahflbblrq87sdvouh', 'worker', 'worker', '2026-03-02 10:00:12.041908+00', '{"request":{"path":"/tasks","body":"{\"ref\":\"cst-9t1urb6ko3g8ble2dm2e2t7c-task\",\"subject\":\"Call Begoña Muñoz\"}"}}');
INSERT INTO public.versions VALUES ('op_iuhsiq5end1csghlsfbgafvk', 'task', 1, '9diinsk6jamn5o83pnfpthn1', 'worker', 'worker', '2026-03-02 10:00:12.858566+00', '{"request":{"path":"/tasks","body":"{\"ref\":\"cst-iuhsiq5end1csghlsfbgafvk-task\",\"subject\":\"Call Begoña Muñoz\"}"}}');
INSERT INTO public.versions VALUES ('op_iuhsiq5end1csghlsfbgafvk', 'mail', 1, '6rkh86njhr6p9rg2ea8g5mv6', 'worker', 'worker', '2026-03-02 10:00:12.882373+00', '{"mail":{"from":"Shop <hello@example.com>","to":["unknown-mail-sent@example.org"],"cc":[],"subject":"Request unknown-mail-sent","text":"Hello Begoña Muñoz. Thank you.","html":null}}');
INSERT INTO public.versions VALUES ('op_97hs601lctgb4oh2m6d907ri', 'task', 1, 'ko83v05j9qvjscmclej3qfjq', 'worker', 'worker', '2026-03-02 10:00:15.205175+00', '{"request":{"path":"/tasks","body":"{\"ref\":\"cst-97hs601lctgb4oh2m6d907ri-task\",\"subject\":\"Call Begoña Muñoz\"}"}}');
INSERT INTO public.versions VALUES ('op_kn0rbkuv3iuf06o39k7f92am', 'mail', 1, 'hq3umh4g5rhrncs5p6fa7hqh', 'worker', 'worker', '2026-03-02 10:00:16.28145+00', '{"mail":{"from":"Shop <hello@example.com>","to":["edited-by-two@example.org"],"cc":[],"subject":"Request edited-by-two","text":"Hello Begoña Muñoz. Thank you.","html":"<p>Thank you.</p>"}}');
INSERT INTO public.versions VALUES ('op_kn0rbkuv3iuf06o39k7f92am', 'mail', 2, '86jmjk1qtl352nmttkv3kvun', 'person', 'approver', '2026-03-02 10:00:16.43822+00', '{"mail":{"from":"Shop <hello@example.com>","to":["someone-else@example.org"],"cc":[],"subject":"Request edited-by-two","text":"Hello Begoña Muñoz. Thank you.","html":"<p>Thank you.</p>"}}');
INSERT INTO public.versions VALUES ('op_kn0rbkuv3iuf06o39k7f92am', 'mail', 3, 'mpop2qvfolaimmo0e7do5o1i', 'person', 'approver2', '2026-03-02 10:00:16.636744+00', '{"mail":{"from":"Shop <hello@example.com>","to":["someone-else@example.org"],"cc":[],"subject":"Request, edited","text":"Hello Begoña Muñoz. Thank you.","html":"<p>Thank you.</p>"}}');
INSERT INTO public.versions VALUES ('op_a05q9ai14f8bjngg8cn20h5u', 'task', 1, '6udmhakgdsdpki6n59frguub', 'worker', 'worker', '2026-03-02 10:00:16.654154+00', '{"request":{"path":"/tasks","body":"{\"ref\":\"cst-a05q9ai14f8bjngg8cn20h5u-task\",\"subject\":\"Call Begoña Muñoz\"}"}}');
INSERT INTO public.versions VALUES ('op_a05q9ai14f8bjngg8cn20h5u', 'mail', 1, '8s57lu75228t6ef31vvmjigd', 'worker', 'worker', '2026-03-02 10:00:16.684744+00', '{"mail":{"from":"Shop <hello@example.com>","to":["drafted@example.org"],"cc":[],"subject":"Request drafted","text":"Hello Begoña Muñoz. Thank you.","html":"<p>Thank you.</p>"}}');
INSERT INTO public.versions VALUES ('op_a05q9ai14f8bjngg8cn20h5u', 'mail', 2, 'imj14fcai2f7tmu7b3pvlddb', 'token', 'tests', '2026-03-02 10:00:16.753901+00', '{"mail":{"from":"Shop <hello@example.com>","to":["drafted@example.org"],"cc":[],"subject":"Request drafted","text":"A model wrote this.","html":null}}');
INSERT INTO public.versions VALUES ('op_ijqr223lgc6jgplae2s1cakl', 'task', 1, 'up5u275s6tvjfnns2o5q10p3', 'worker', 'worker', '2026-03-02 10:00:16.782462+00', '{"request":{"path":"/tasks","body":"{\"ref\":\"cst-ijqr223lgc6jgplae2s1cakl-task\",\"subject\":\"Call Begoña Muñoz\"}"}}');
INSERT INTO public.versions VALUES ('op_9rmvhatkoorhuc4tc9itlhhc', 'task', 1, 'nm2jdsikq8emf3tgr5v8b681', 'worker', 'worker', '2026-03-02 10:00:17.79432+00', '{"request":{"path":"/tasks","body":"{\"ref\":\"cst-9rmvhatkoorhuc4tc9itlhhc-task\",\"subject\":\"Call Begoña Muñoz\"}"}}');
INSERT INTO public.versions VALUES ('op_f9t4pnfdi4v0cgec7ivbeqpa', 'task', 1, '293d1fafv91607js3p2l1b7h', 'worker', 'worker', '2026-03-02 10:00:17.915798+00', '{"request":{"path":"/tasks","body":"{\"ref\":\"cst-f9t4pnfdi4v0cgec7ivbeqpa-task\",\"subject\":\"Call Begoña Muñoz\"}"}}');
INSERT INTO public.versions VALUES ('op_aq4ficm0tjakqtborhqkneu7', 'task', 1, 'b2c2i8lp687bcgff21t2man8', 'worker', 'worker', '2026-03-02 10:00:18.006765+00', '{"request":{"path":"","body":"{\"ref\":\"cst-aq4ficm0tjakqtborhqkneu7-task\",\"subject\":\"Call Begoña Muñoz\"}"}}');
INSERT INTO public.versions VALUES ('op_gvq67omsh870ghbg45oo9o24', 'task', 1, '7htk3of0stnus9b66n0haf66', 'worker', 'worker', '2026-03-02 10:00:18.090389+00', '{"request":{"path":"","body":"{\"ref\":\"cst-gvq67omsh870ghbg45oo9o24-task\",\"subject\":\"Call Begoña Muñoz\"}"}}');
INSERT INTO public.versions VALUES ('op_ah8lda9c6b38uodg64c2fanj', 'task', 1, 'ubbp1gmuo36503i60qdli54g', 'worker', 'worker', '2026-03-02 10:00:18.22648+00', '{"request":{"path":"/tasks","body":"{\"ref\":\"cst-ah8lda9c6b38uodg64c2fanj-task\",\"subject\":\"Call Begoña Muñoz\"}"}}');
INSERT INTO public.versions VALUES ('op_174743qelk0eg3vpf0hhhsai', 'task', 1, 'v9ci5v6tdj5lgcqk0ics9qh9', 'worker', 'worker', '2026-03-02 10:00:18.302765+00', '{"request":{"path":"/tasks","body":"{\"ref\":\"cst-174743qelk0eg3vpf0hhhsai-task\",\"subject\":\"Call Begoña Muñoz\"}"}}');
INSERT INTO public.versions VALUES ('op_s0kbn76i8gaa8ethhr94pm26', 'task', 1, 'pos6l58bcvlvvgmkb9gn1dbe', 'worker', 'worker', '2026-03-02 10:00:13.003898+00', '{"request":{"path":"/tasks","body":"{\"ref\":\"cst-s0kbn76i8gaa8ethhr94pm26-task\",\"subject\":\"Call Begoña Muñoz\"}"}}');
INSERT INTO public.versions VALUES ('op_s0kbn76i8gaa8ethhr94pm26', 'mail', 1, 'sh16nuugtnpplvsp10tp030c', 'worker', 'worker', '2026-03-02 10:00:13.030399+00', '{"mail":{"from":"Shop <hello@example.com>","to":["attested-sent@example.org"],"cc":[],"subject":"Request attested-sent","text":"Hello Begoña Muñoz. Thank you.","html":null}}');
INSERT INTO public.versions VALUES ('op_4kecs95stufii9b346ipspt2', 'task', 1, 'd9rf1okjqk97on7pphiis5rg', 'worker', 'worker', '2026-03-02 10:00:13.333875+00', '{"request":{"path":"/tasks","body":"{\"ref\":\"cst-4kecs95stufii9b346ipspt2-task\",\"subject\":\"Call Begoña Muñoz\"}"}}');
INSERT INTO public.versions VALUES ('op_4kecs95stufii9b346ipspt2', 'mail', 1, 'jr0k10jfjldoe20v7mvpg3f4', 'worker', 'worker', '2026-03-02 10:00:13.361148+00', '{"mail":{"from":"Shop <hello@example.com>","to":["conflicts@example.org"],"cc":[],"subject":"Request conflicts","text":"Hello Begoña Muñoz. Thank you.","html":"<p>Thank you.</p>"}}');
INSERT INTO public.versions VALUES ('op_8cbpf1bhvk0j1pb7rb4i7jed', 'task', 1, 'm72qc96o9f95qcs7a77nigtf', 'person', 'ops', '2026-03-02 10:00:15.621008+00', '{"request":{"path":"/tasks","body":"{\"ref\":\"cst-8cbpf1bhvk0j1pb7rb4i7jed-task\",\"subject\":\"Call Begoña Muñoz\"}"}}');
INSERT INTO public.versions VALUES ('op_8cbpf1bhvk0j1pb7rb4i7jed', 'mail', 1, 'lvkd4b347vnuq7d2ivgbfhmv', 'person', 'ops', '2026-03-02 10:00:15.677551+00', '{"mail":{"from":"Shop <hello@example.com>","to":["supplied@example.org"],"cc":[],"subject":"Request supplied-new-contact","text":"Hello Begoña Muñoz. Thank you.","html":null}}');
INSERT INTO public.versions VALUES ('op_u5jlnvl2qhob1sn8e1s1qbku', 'task', 1, 'asemh26lp2sjc3v16u8me0vq', 'worker', 'worker', '2026-03-02 10:00:15.854194+00', '{"request":{"path":"/tasks","body":"{\"ref\":\"cst-u5jlnvl2qhob1sn8e1s1qbku-task\",\"subject\":\"Call Begoña Muñoz\"}"}}');
INSERT INTO public.versions VALUES ('op_u5jlnvl2qhob1sn8e1s1qbku', 'mail', 1, 'v2vc0dd7ccjneuqtgnp3ss6t', 'worker', 'worker', '2026-03-02 10:00:15.893314+00', '{"mail":{"from":"Shop <hello@example.com>","to":["awaiting-approval@example.org"],"cc":[],"subject":"Request awaiting-approval","text":"Hello Begoña Muñoz. Thank you.","html":"<p>Thank you.</p>"}}');
INSERT INTO public.versions VALUES ('op_9m95c2h4694pjdhds2d8g651', 'task', 1, '5kklh4snq1k2kb4drpov2kbj', 'worker', 'worker', '2026-03-02 10:00:15.981697+00', '{"request":{"path":"/tasks","body":"{\"ref\":\"cst-9m95c2h4694pjdhds2d8g651-task\",\"subject\":\"Call Begoña Muñoz\"}"}}');
INSERT INTO public.versions VALUES ('op_9m95c2h4694pjdhds2d8g651', 'mail', 1, '9en2dra2du31f5j4l0b6v43c', 'worker', 'worker', '2026-03-02 10:00:16.025376+00', '{"mail":{"from":"Shop <hello@example.com>","to":["rejected@example.org"],"cc":[],"subject":"Request rejected","text":"Hello Begoña Muñoz. Thank you.","html":"<p>Thank you.</p>"}}');
INSERT INTO public.versions VALUES ('op_kn0rbkuv3iuf06o39k7f92am', 'task', 1, 'h2aks8til4fe59p96l11vqkp', 'worker', 'worker', '2026-03-02 10:00:16.238977+00', '{"request":{"path":"/tasks","body":"{\"ref\":\"cst-kn0rbkuv3iuf06o39k7f92am-task\",\"subject\":\"Call Begoña Muñoz\"}"}}');
INSERT INTO public.versions VALUES ('op_9qn07bfbc53cj7qrabnarllu', 'task', 1, '57rn8kndairppemtqg6hv60q', 'worker', 'worker', '2026-03-02 10:00:13.545621+00', '{"request":{"path":"/tasks","body":"{\"ref\":\"cst-9qn07bfbc53cj7qrabnarllu-task\",\"subject\":\"Call Begoña Muñoz\"}"}}');
INSERT INTO public.versions VALUES ('op_9qn07bfbc53cj7qrabnarllu', 'mail', 1, '79o9jm4gv0nm43bopbu5ggvl', 'worker', 'worker', '2026-03-02 10:00:13.586632+00', '{"mail":{"from":"Shop <hello@example.com>","to":["later-data-changed-contact@example.org"],"cc":[],"subject":"Request later-data-changed-contact","text":"Hello Begoña Muñoz. Thank you.","html":"<p>Thank you.</p>"}}');
INSERT INTO public.versions VALUES ('op_9qn07bfbc53cj7qrabnarllu', 'mail', 2, '627f9bkrj7dm3mqq7hbsje4a', 'worker', 'worker', '2026-03-02 10:00:13.833498+00', '{"mail":{"from":"Shop <hello@example.com>","to":["later@example.org"],"cc":[],"subject":"Request later-data-changed-contact","text":"Hello Begoña Muñoz. Thank you.","html":"<p>Thank you.</p>"}}');
INSERT INTO public.versions VALUES ('op_794fv9i3o9nma6pbqgld4r58', 'task', 1, 'jgpa91g0l2dsevvs0a729qro', 'worker', 'worker', '2026-03-02 10:00:13.958368+00', '{"request":{"path":"/tasks","body":"{\"ref\":\"cst-794fv9i3o9nma6pbqgld4r58-task\",\"subject\":\"Call Begoña Muñoz\"}"}}');
INSERT INTO public.versions VALUES ('op_794fv9i3o9nma6pbqgld4r58', 'mail', 1, '6i7fub9egdhvfsqfm0ok1799', 'worker', 'worker', '2026-03-02 10:00:13.985516+00', '{"mail":{"from":"Shop <hello@example.com>","to":["split-from@example.org"],"cc":[],"subject":"Request split-from","text":"Hello Begoña Muñoz. Thank you.","html":null}}');
INSERT INTO public.versions VALUES ('op_t2unu7vahfili4d5ubi32ogl', 'task', 1, 'mse49fbv7mlenjp7s08jg5kr', 'worker', 'worker', '2026-03-02 10:00:14.300147+00', '{"request":{"path":"/tasks","body":"{\"ref\":\"cst-t2unu7vahfili4d5ubi32ogl-task\",\"subject\":\"Call Begoña Muñoz\"}"}}');
INSERT INTO public.versions VALUES ('op_f9pq67eojpgg3eu903cpmp5i', 'task', 1, 'o22nsr2mqtdjo8sqn0fagcd1', 'worker', 'worker', '2026-03-02 10:00:17.429971+00', '{"request":{"path":"/tasks","body":"{\"ref\":\"cst-f9pq67eojpgg3eu903cpmp5i-task\",\"subject\":\"Call Begoña Muñoz\"}"}}');
INSERT INTO public.versions VALUES ('op_9ls0bmbh899q3c01ao783hsp', 'mail', 1, 'b07aau7fgefcid8pr63m825o', 'worker', 'worker', '2026-03-02 10:00:17.50417+00', '{"mail":{"from":"Shop <hello@example.com>","to":["approved-unsent@example.org"],"cc":[],"subject":"Request approved-unsent","text":"Hello Begoña Muñoz. Thank you.","html":null}}');
INSERT INTO public.versions VALUES ('op_10oiebq8gpt0mj0l9jc90ple', 'task', 1, 'r7e8h7d59ouhb081eebq355j', 'worker', 'worker', '2026-03-02 10:00:17.7172+00', '{"request":{"path":"/tasks","body":"{\"ref\":\"cst-10oiebq8gpt0mj0l9jc90ple-task\",\"subject\":\"Call Begoña Muñoz\"}"}}');
INSERT INTO public.visits VALUES ('ops', 7, '2026-03-02 10:00:07.975017+00', '2026-03-02 10:00:07.975017+00', 0);
INSERT INTO public.visits VALUES ('ops', 9, '2026-03-02 10:00:08.40915+00', '2026-03-02 10:00:08.40915+00', 0);
INSERT INTO public.visits VALUES ('ops', 11, '2026-03-02 10:00:09.091364+00', '2026-03-02 10:00:09.091364+00', 61);
INSERT INTO public.visits VALUES ('ops', 12, '2026-03-02 10:00:09.318571+00', '2026-03-02 10:00:09.318571+00', 0);
INSERT INTO public.visits VALUES ('ops', 13, '2026-03-02 10:00:09.629713+00', '2026-03-02 10:00:09.629713+00', 0);
INSERT INTO public.visits VALUES ('ops', 14, '2026-03-02 10:00:10.074104+00', '2026-03-02 10:00:10.074104+00', 131);
INSERT INTO public.visits VALUES ('both', 21, '2026-03-02 10:00:12.739381+00', '2026-03-02 10:00:12.739381+00', 0);
INSERT INTO public.visits VALUES ('ops', 24, '2026-03-02 10:00:13.203679+00', '2026-03-02 10:00:13.203679+00', 0);
INSERT INTO public.visits VALUES ('ops', 28, '2026-03-02 10:00:13.793291+00', '2026-03-02 10:00:13.793291+00', 0);
INSERT INTO public.visits VALUES ('ops', 30, '2026-03-02 10:00:14.277824+00', '2026-03-02 10:00:14.277824+00', 0);
INSERT INTO public.visits VALUES ('ops', 33, '2026-03-02 10:00:14.797269+00', '2026-03-02 10:00:14.797269+00', 0);
INSERT INTO public.visits VALUES ('ops', 35, '2026-03-02 10:00:15.157409+00', '2026-03-02 10:00:15.157409+00', 0);
INSERT INTO public.visits VALUES ('ops', 38, '2026-03-02 10:00:15.577767+00', '2026-03-02 10:00:15.577767+00', 0);
INSERT INTO public.visits VALUES ('ops', 0, '2026-03-02 10:00:17.397604+00', '2026-03-02 10:00:17.397604+00', 0);
INSERT INTO public.visits VALUES ('everything', 6, '2026-03-02 10:00:18.479367+00', NULL, 0);
INSERT INTO public.visits VALUES ('everything', 26, '2026-03-02 10:00:18.479367+00', NULL, 0);
INSERT INTO public.visits VALUES ('everything', 5, '2026-03-02 10:00:18.479367+00', NULL, 0);
INSERT INTO public.visits VALUES ('everything', 3, '2026-03-02 10:00:18.479367+00', NULL, 0);
INSERT INTO public.visits VALUES ('everything', 4, '2026-03-02 10:00:18.479367+00', NULL, 0);
INSERT INTO public.visits VALUES ('everything', 14, '2026-03-02 10:00:18.479367+00', NULL, 0);
INSERT INTO public.visits VALUES ('everything', 37, '2026-03-02 10:00:18.479367+00', NULL, 0);
INSERT INTO public.visits VALUES ('everything', 32, '2026-03-02 10:00:18.479367+00', NULL, 0);
INSERT INTO public.visits VALUES ('everything', 11, '2026-03-02 10:00:18.479367+00', NULL, 0);
INSERT INTO public.visits VALUES ('everything', 41, '2026-03-02 10:00:18.479367+00', NULL, 0);
INSERT INTO public.visits VALUES ('everything', 15, '2026-03-02 10:00:18.479367+00', NULL, 0);
INSERT INTO public.visits VALUES ('everything', 34, '2026-03-02 10:00:18.479367+00', NULL, 0);
INSERT INTO public.visits VALUES ('everything', 1, '2026-03-02 10:00:18.479367+00', NULL, 0);
INSERT INTO public.visits VALUES ('everything', 23, '2026-03-02 10:00:18.479367+00', NULL, 0);
INSERT INTO public.visits VALUES ('everything', 19, '2026-03-02 10:00:18.479367+00', NULL, 0);
INSERT INTO public.visits VALUES ('everything', 44, '2026-03-02 10:00:18.479367+00', NULL, 0);
INSERT INTO public.visits VALUES ('everything', 2, '2026-03-02 10:00:18.479367+00', NULL, 0);
INSERT INTO public.workflows VALUES ('retired', '["/request_id"]', false);
INSERT INTO public.workflows VALUES ('archive', '["/request_id"]', false);
INSERT INTO public.workflows VALUES ('campaign', '["/request_id"]', false);
INSERT INTO public.workflows VALUES ('guarded', '["/request_id"]', false);
INSERT INTO public.workflows VALUES ('keyed', '["/request_id"]', false);
INSERT INTO public.workflows VALUES ('newsletter', '["/request_id"]', false);
INSERT INTO public.workflows VALUES ('patient', '["/request_id"]', false);
INSERT INTO public.workflows VALUES ('reviewed', '["/request_id"]', false);
SELECT pg_catalog.setval('public.spells_id_seq', 47, true);
ALTER TABLE ONLY public.__diesel_schema_migrations
    ADD CONSTRAINT __diesel_schema_migrations_pkey PRIMARY KEY (version);
ALTER TABLE ONLY public.accounts
    ADD CONSTRAINT accounts_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.alarms
    ADD CONSTRAINT alarms_pkey PRIMARY KEY (kind, subject);
ALTER TABLE ONLY public.announcements
    ADD CONSTRAINT announcements_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.attempts
    ADD CONSTRAINT attempts_pkey PRIMARY KEY (operation_id, number);
ALTER TABLE ONLY public.audit
    ADD CONSTRAINT audit_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.bulk_items
    ADD CONSTRAINT bulk_items_pkey PRIMARY KEY (job_id, operation_id);
ALTER TABLE ONLY public.bulk_jobs
    ADD CONSTRAINT bulk_jobs_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.chores
    ADD CONSTRAINT chores_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.corrections
    ADD CONSTRAINT corrections_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.dispatches
    ADD CONSTRAINT dispatches_pkey PRIMARY KEY (announcement_id, route);
ALTER TABLE ONLY public.efforts
    ADD CONSTRAINT efforts_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.events
    ADD CONSTRAINT events_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.installation
    ADD CONSTRAINT installation_pkey PRIMARY KEY (only_row);
ALTER TABLE ONLY public.mailboxes
    ADD CONSTRAINT mailboxes_pkey PRIMARY KEY (destination);
ALTER TABLE ONLY public.notes
    ADD CONSTRAINT notes_pkey PRIMARY KEY (audit_id);
ALTER TABLE ONLY public.operations
    ADD CONSTRAINT operations_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.pauses
    ADD CONSTRAINT pauses_pkey PRIMARY KEY (destination);
ALTER TABLE ONLY public.receipt_tokens
    ADD CONSTRAINT receipt_tokens_pkey PRIMARY KEY (token);
ALTER TABLE ONLY public.receipts
    ADD CONSTRAINT receipts_fingerprint_key UNIQUE (fingerprint);
ALTER TABLE ONLY public.receipts
    ADD CONSTRAINT receipts_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.routes
    ADD CONSTRAINT routes_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.servers
    ADD CONSTRAINT servers_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.setup_links
    ADD CONSTRAINT setup_links_pkey PRIMARY KEY (digest);
ALTER TABLE ONLY public.sign_in_tries
    ADD CONSTRAINT sign_in_tries_pkey PRIMARY KEY (name_digest, address);
ALTER TABLE ONLY public.sign_ins
    ADD CONSTRAINT sign_ins_pkey PRIMARY KEY (digest);
ALTER TABLE ONLY public.spells
    ADD CONSTRAINT spells_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.tallies
    ADD CONSTRAINT tallies_pkey PRIMARY KEY (quarter, workflow);
ALTER TABLE ONLY public.templates
    ADD CONSTRAINT templates_pkey PRIMARY KEY (digest);
ALTER TABLE ONLY public.tokens
    ADD CONSTRAINT tokens_digest_key UNIQUE (digest);
ALTER TABLE ONLY public.tokens
    ADD CONSTRAINT tokens_pkey PRIMARY KEY (name);
ALTER TABLE ONLY public.versions
    ADD CONSTRAINT versions_pkey PRIMARY KEY (operation_id, stage, number);
ALTER TABLE ONLY public.visits
    ADD CONSTRAINT visits_pkey PRIMARY KEY (account, spell_id);
ALTER TABLE ONLY public.workflows
    ADD CONSTRAINT workflows_pkey PRIMARY KEY (id);
CREATE INDEX announcements_by_age ON public.announcements USING btree (created_at);
CREATE INDEX announcements_to_route ON public.announcements USING btree (audience, id) WHERE (NOT routed);
CREATE INDEX attempts_by_age ON public.attempts USING btree (started_at);
CREATE INDEX audit_by_action ON public.audit USING btree (action, at, id);
CREATE INDEX audit_by_actor ON public.audit USING btree (actor, at, id);
CREATE INDEX audit_by_age ON public.audit USING btree (at, id);
CREATE INDEX audit_of_operation ON public.audit USING btree (operation_id) WHERE (operation_id IS NOT NULL);
CREATE INDEX audit_overrides ON public.audit USING btree (at) WHERE (action = ANY (ARRAY['resolve'::text, 'decide'::text, 'reissue'::text, 'cancel'::text, 'edit'::text]));
CREATE INDEX bulk_items_waiting ON public.bulk_items USING btree (destination, due_at, "position") WHERE (state = 'waiting'::text);
CREATE INDEX bulk_jobs_by_age ON public.bulk_jobs USING btree (created_at);
CREATE INDEX corrections_of_operation ON public.corrections USING btree (operation_id);
CREATE INDEX dispatches_due ON public.dispatches USING btree (route, due_at) WHERE (due_at IS NOT NULL);
CREATE INDEX efforts_by_age ON public.efforts USING btree (declared, at);
CREATE INDEX efforts_of_operation ON public.efforts USING btree (operation_id);
CREATE INDEX events_by_age ON public.events USING btree (received_at);
CREATE INDEX events_ignored ON public.events USING btree (received_at) WHERE ((operation_id IS NULL) AND (body IS NOT NULL));
CREATE INDEX events_of_operation ON public.events USING btree (operation_id, received_at);
CREATE INDEX events_of_other_contacts ON public.events USING btree (contact) WHERE (contact IS NOT NULL);
CREATE INDEX events_of_workflow ON public.events USING btree (workflow, received_at);
CREATE INDEX milestones_by_age ON public.milestones USING btree (at);
CREATE UNIQUE INDEX one_open_attempt ON public.attempts USING btree (operation_id, stage) WHERE (ended_at IS NULL);
CREATE UNIQUE INDEX one_standing_send ON public.attempts USING btree (operation_id, stage) WHERE ((kind = 'send'::text) AND (freed IS NULL));
CREATE INDEX operations_by_age ON public.operations USING btree (created_at, id);
CREATE INDEX operations_due ON public.operations USING btree (queue, due_at) WHERE (due_at IS NOT NULL);
CREATE INDEX operations_erasable ON public.operations USING btree (state_since, id) WHERE erasable;
CREATE INDEX operations_for_approvers ON public.operations USING btree (approval_wanted_at) WHERE (approval_wanted_at IS NOT NULL);
CREATE INDEX operations_not_completed ON public.operations USING btree (state, created_at, id) WHERE (state <> 'completed'::text);
CREATE INDEX operations_of_owner ON public.operations USING btree (owner, created_at, id);
CREATE INDEX operations_of_workflow ON public.operations USING btree (workflow, created_at, id);
CREATE INDEX operations_waiting ON public.operations USING btree (state, state_since) INCLUDE (id, workflow, reason, destination, owner, protected_until) WHERE (state = ANY (ARRAY['reconciling'::text, 'needs_review'::text, 'handed_off'::text, 'awaiting_approval'::text]));
CREATE INDEX receipt_tokens_by_age ON public.receipt_tokens USING btree (seen_at);
CREATE INDEX receipts_of_operation ON public.receipts USING btree (operation_id) WHERE (operation_id IS NOT NULL);
CREATE INDEX receipts_of_recipient ON public.receipts USING btree (recipient) WHERE ((delivery = 'bounced'::text) OR (operation_id IS NULL));
CREATE INDEX receipts_unmatched ON public.receipts USING btree (id) WHERE (operation_id IS NULL);
CREATE INDEX spells_by_end ON public.spells USING btree (ended_at);
CREATE INDEX spells_ended_by_people ON public.spells USING btree (kind, ended_at) WHERE (ended_by_kind = 'person'::text);
CREATE INDEX spells_held ON public.spells USING btree (began_at) WHERE (kind = 'held'::text);
CREATE INDEX spells_lasting ON public.spells USING btree (ended_at) WHERE ((kind <> 'approval'::text) AND (public.quarter_of(began_at) IS DISTINCT FROM public.quarter_of(ended_at)));
CREATE INDEX spells_of_operation ON public.spells USING btree (operation_id);
CREATE INDEX terms_addresses ON public.terms USING btree (operation_id) WHERE (kind = 'address'::text);
CREATE INDEX terms_by_text ON public.terms USING btree (term, kind, operation_id);
CREATE TRIGGER attend_hold AFTER INSERT ON public.audit FOR EACH ROW WHEN (((new.actor_kind = 'person'::text) AND (new.operation_id IS NOT NULL))) EXECUTE FUNCTION public.attend_hold();
CREATE TRIGGER permanent BEFORE DELETE OR TRUNCATE ON public.attempts FOR EACH STATEMENT EXECUTE FUNCTION public.refuse_change();
CREATE TRIGGER permanent BEFORE DELETE OR UPDATE OR TRUNCATE ON public.audit FOR EACH STATEMENT EXECUTE FUNCTION public.refuse_change();
CREATE TRIGGER permanent BEFORE DELETE OR TRUNCATE ON public.operations FOR EACH STATEMENT EXECUTE FUNCTION public.refuse_change();
ALTER TABLE ONLY public.bulk_items
    ADD CONSTRAINT bulk_items_job_id_fkey FOREIGN KEY (job_id) REFERENCES public.bulk_jobs(id);
ALTER TABLE ONLY public.corrections
    ADD CONSTRAINT corrections_operation_id_fkey FOREIGN KEY (operation_id) REFERENCES public.operations(id);
ALTER TABLE ONLY public.dispatches
    ADD CONSTRAINT dispatches_announcement_id_fkey FOREIGN KEY (announcement_id) REFERENCES public.announcements(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.notes
    ADD CONSTRAINT notes_audit_id_fkey FOREIGN KEY (audit_id) REFERENCES public.audit(id);
ALTER TABLE ONLY public.receipts
    ADD CONSTRAINT receipts_operation_id_fkey FOREIGN KEY (operation_id) REFERENCES public.operations(id);
ALTER TABLE ONLY public.sign_ins
    ADD CONSTRAINT sign_ins_account_fkey FOREIGN KEY (account) REFERENCES public.accounts(name);


-- PostgreSQL database dump complete
