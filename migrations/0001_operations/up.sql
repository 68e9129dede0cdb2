-- The one clock. Unlike now(), it moves inside a transaction. A test can replace it in its own database.
CREATE FUNCTION db_now() RETURNS timestamptz LANGUAGE sql VOLATILE AS 'SELECT clock_timestamp()';

CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE EXCEPTION '% is a permanent record: % is refused', TG_TABLE_NAME, TG_OP;
END $$;

CREATE TABLE installation (
    only_row      boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    -- Keys the operation ids. With another secret, every old request would look new.
    secret        bytea NOT NULL,
    -- Until then, a new operation may have run before a restore from backup.
    suspect_until timestamptz
);
INSERT INTO installation (secret) VALUES (uuid_send(gen_random_uuid()) || uuid_send(gen_random_uuid()));

-- What each workflow's operation ids were made from.
CREATE TABLE workflows (
    id       text PRIMARY KEY,
    key_spec text NOT NULL,
    -- It left the configuration, and the user confirmed that it was not renamed.
    retired  boolean NOT NULL DEFAULT false
);

-- Stage templates as JSON, so that an operation keeps the stages it began with.
CREATE TABLE templates (
    digest     text PRIMARY KEY,
    definition text NOT NULL
);

CREATE TABLE pauses (
    destination text PRIMARY KEY,
    paused      boolean NOT NULL,
    changed_at  timestamptz NOT NULL,
    changed_by  text NOT NULL
);

-- When each periodic job last began, on any server.
CREATE TABLE chores (
    name     text PRIMARY KEY,
    began_at timestamptz NOT NULL
);

CREATE TABLE servers (
    id      text PRIMARY KEY,
    seen_at timestamptz NOT NULL
);

-- `record` is the operation. The other columns are derived from it, for lists and for the worker.
-- JSON is kept as text throughout, since jsonb cannot hold \u0000.
CREATE TABLE operations (
    id                 text COLLATE "C" PRIMARY KEY,
    workflow           text NOT NULL,
    state              text NOT NULL,
    reason             text,
    owner              text,
    stage              text,
    destination        text,
    created_at         timestamptz NOT NULL,
    state_since        timestamptz NOT NULL,
    due_at             timestamptz,
    -- The destination that the next step calls; empty if it calls none.
    queue              text COLLATE "C" NOT NULL,
    approval_wanted_at timestamptz,
    protected_until    timestamptz,
    events             bigint NOT NULL,
    -- It has finished, and holds data that retention will remove.
    erasable           boolean NOT NULL DEFAULT false,
    record             text NOT NULL
);
-- Rows that name an operation are written under its lock, and it is never deleted. So the busiest tables do without
-- foreign keys, whose checks cost a query a row.
CREATE TRIGGER permanent BEFORE DELETE OR TRUNCATE ON operations EXECUTE FUNCTION refuse_change();
CREATE INDEX operations_by_age ON operations (created_at, id);
CREATE INDEX operations_due ON operations (queue, due_at) WHERE due_at IS NOT NULL;
CREATE INDEX operations_not_completed ON operations (state, created_at, id) WHERE state <> 'completed';
CREATE INDEX operations_for_approvers ON operations (approval_wanted_at) WHERE approval_wanted_at IS NOT NULL;
CREATE INDEX operations_erasable ON operations (state_since, id) WHERE erasable;

-- What an operation can be found by. A row may repeat, which harms nothing and spares each insert a search.
CREATE TABLE terms (
    term         text COLLATE "C" NOT NULL,
    kind         text COLLATE "C" NOT NULL,
    operation_id text COLLATE "C" NOT NULL
);
CREATE INDEX terms_by_text ON terms (term, kind, operation_id);
-- With no primary key, logical replication needs this to delete a row.
ALTER TABLE terms REPLICA IDENTITY FULL;
-- For erasure, which knows an operation's other terms from its record.
CREATE INDEX terms_addresses ON terms (operation_id) WHERE kind = 'address';

CREATE TABLE events (
    id           text COLLATE "C" PRIMARY KEY,
    workflow     text COLLATE "C" NOT NULL,
    -- Null for an ignored event.
    operation_id text COLLATE "C",
    outcome      text NOT NULL,
    received_at  timestamptz NOT NULL,
    delivery_id  text,
    origin       text NOT NULL,
    -- Whom it is about, if that is not its operation's contact. Erasure finds it by this.
    contact      text COLLATE "C",
    -- The raw bytes; null once erased.
    body         bytea,
    -- The body as JSON, unless it is that already.
    data         text
);
CREATE INDEX events_of_operation ON events (operation_id, received_at);
CREATE INDEX events_of_workflow ON events (workflow, received_at);
CREATE INDEX events_of_other_contacts ON events (contact) WHERE contact IS NOT NULL;
CREATE INDEX events_ignored ON events (received_at) WHERE operation_id IS NULL AND body IS NOT NULL;

-- Data that a person supplied in place of an event's.
CREATE TABLE corrections (
    id           text COLLATE "C" PRIMARY KEY,
    operation_id text COLLATE "C" NOT NULL REFERENCES operations,
    author       text NOT NULL,
    created_at   timestamptz NOT NULL,
    data         text
);
CREATE INDEX corrections_of_operation ON corrections (operation_id);

CREATE TABLE versions (
    operation_id text COLLATE "C" NOT NULL,
    stage        text COLLATE "C" NOT NULL,
    number       integer NOT NULL,
    digest       text NOT NULL,
    author_kind  text NOT NULL,
    author       text NOT NULL,
    created_at   timestamptz NOT NULL,
    -- Null once erased.
    content      text,
    PRIMARY KEY (operation_id, stage, number)
);

CREATE TABLE attempts (
    operation_id text COLLATE "C" NOT NULL,
    number       integer NOT NULL,
    id           text NOT NULL,
    workflow     text NOT NULL,
    stage        text COLLATE "C" NOT NULL,
    destination  text NOT NULL,
    kind         text NOT NULL,
    actor_kind   text NOT NULL,
    actor        text NOT NULL,
    version      integer,
    started_at   timestamptz NOT NULL,
    deadline     timestamptz NOT NULL,
    ended_at     timestamptz,
    outcome      text,
    cause        text,
    late_outcome text,
    -- Why a send no longer stands.
    freed        text,
    resend_of    integer,
    protection   text NOT NULL DEFAULT '{}',
    external_id  text,
    detail       text,
    PRIMARY KEY (operation_id, number),
    CONSTRAINT ended_with_outcome CHECK ((ended_at IS NULL) = (outcome IS NULL)),
    CONSTRAINT open_send_stands CHECK (freed IS NULL OR ended_at IS NOT NULL)
);
CREATE UNIQUE INDEX one_open_attempt ON attempts (operation_id, stage) WHERE ended_at IS NULL;
CREATE UNIQUE INDEX one_standing_send ON attempts (operation_id, stage) WHERE kind = 'send' AND freed IS NULL;
CREATE INDEX attempts_by_age ON attempts (started_at);
CREATE TRIGGER permanent BEFORE DELETE OR TRUNCATE ON attempts EXECUTE FUNCTION refuse_change();

CREATE TABLE audit (
    id           text COLLATE "C" PRIMARY KEY,
    at           timestamptz NOT NULL,
    actor_kind   text NOT NULL,
    actor        text NOT NULL,
    action       text NOT NULL,
    -- The finding or ruling that was chosen.
    choice       text,
    -- The account, token, destination, event or other operation that the action names.
    subject      text,
    operation_id text COLLATE "C",
    stage        text,
    version      integer
);
CREATE INDEX audit_by_age ON audit (at, id);
CREATE INDEX audit_of_operation ON audit (operation_id) WHERE operation_id IS NOT NULL;
CREATE TRIGGER permanent BEFORE UPDATE OR DELETE OR TRUNCATE ON audit EXECUTE FUNCTION refuse_change();

-- Free text lives beside the trail, where it can be erased.
CREATE TABLE notes (
    audit_id text COLLATE "C" PRIMARY KEY REFERENCES audit,
    text     text NOT NULL
);

-- Each stretch of time that an operation spent reconciling, held for a person, or awaiting approval.
CREATE TABLE spells (
    id            bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    operation_id  text COLLATE "C" NOT NULL,
    workflow      text NOT NULL,
    kind          text NOT NULL,
    -- The reason and destination when it began. A hand-off with no hold has no reason.
    reason        text,
    destination   text,
    began_at      timestamptz NOT NULL,
    ended_at      timestamptz,
    ended_by_kind text,
    ended_by      text
);
CREATE INDEX spells_of_operation ON spells (operation_id);
CREATE INDEX spells_by_end ON spells (ended_at);

-- What happened to a stage, for counting.
CREATE TABLE milestones (
    at           timestamptz NOT NULL,
    kind         text NOT NULL,
    operation_id text COLLATE "C" NOT NULL,
    stage        text NOT NULL,
    workflow     text NOT NULL,
    destination  text NOT NULL
);
CREATE INDEX milestones_by_age ON milestones (at);

-- News for people (notifications) and for software (callbacks), queued in the transaction that causes it.
CREATE TABLE announcements (
    id           text COLLATE "C" PRIMARY KEY,
    audience     text NOT NULL,
    kind         text NOT NULL,
    workflow     text NOT NULL,
    operation_id text COLLATE "C",
    stage        text,
    state        text,
    reason       text,
    owner        text,
    created_at   timestamptz NOT NULL
);
