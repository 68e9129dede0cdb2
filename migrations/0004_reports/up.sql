-- Counts by quarter of an hour, so that a day in any time zone is a whole number of rows.
CREATE TABLE tallies (
    quarter           timestamptz NOT NULL,
    workflow          text NOT NULL,
    events            integer NOT NULL,
    repeats           integer NOT NULL,
    conflicts         integer NOT NULL,
    ignored           integer NOT NULL,
    operations        integer NOT NULL,
    sends             integer NOT NULL,
    lookups           integer NOT NULL,
    effects_confirmed integer NOT NULL,
    mail_accepted     integer NOT NULL,
    mail_delivered    integer NOT NULL,
    mail_bounced      integer NOT NULL,
    unknown_outcomes  integer NOT NULL,
    settled_alone     integer NOT NULL,
    settled_by_person integer NOT NULL,
    PRIMARY KEY (quarter, workflow)
);

-- Each transaction of the door appends here, so that servers share no row. A job moves these into `tallies`.
CREATE TABLE fresh_tallies (LIKE tallies);

CREATE FUNCTION quarter_of(timestamptz) RETURNS timestamptz LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN date_bin('15 minutes', $1, timestamptz '2000-01-01 00:00:00+00');

-- Counts again from the records. Only needed after rows were loaded by SQL. The door waits meanwhile.
CREATE FUNCTION rebuild_tallies() RETURNS void LANGUAGE plpgsql AS $$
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
SELECT rebuild_tallies();

-- When a person first acted on a hold, after it began.
ALTER TABLE spells ADD attended_at timestamptz;

CREATE FUNCTION attend_hold() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    UPDATE spells SET attended_at = NEW.at
    WHERE operation_id = NEW.operation_id AND kind = 'held' AND attended_at IS NULL
        AND began_at < NEW.at AND (ended_at IS NULL OR ended_at >= NEW.at);
    RETURN NULL;
END $$;
CREATE TRIGGER attend_hold AFTER INSERT ON audit
    FOR EACH ROW WHEN (NEW.actor_kind = 'person' AND NEW.operation_id IS NOT NULL) EXECUTE FUNCTION attend_hold();

-- A person's visit to a hold. Its time becomes an effort only if they act.
CREATE TABLE visits (
    account       text NOT NULL,
    -- 0 for the preview of an action on many operations.
    spell_id      bigint NOT NULL,
    seen_at       timestamptz NOT NULL,
    -- The person's time before this is spoken for, whichever tab it went to.
    counted_until timestamptz,
    millis        bigint NOT NULL,
    PRIMARY KEY (account, spell_id)
);

-- Operator time, under the cause of the hold that it was spent on.
CREATE TABLE efforts (
    id           text COLLATE "C" PRIMARY KEY,
    at           timestamptz NOT NULL,
    account      text NOT NULL,
    declared     boolean NOT NULL,
    millis       bigint NOT NULL CHECK (millis > 0),
    operation_id text COLLATE "C" NOT NULL,
    workflow     text NOT NULL,
    reason       text,
    destination  text
);
CREATE INDEX efforts_by_age ON efforts (declared, at);
CREATE INDEX efforts_of_operation ON efforts (operation_id);

-- Has a row if `demo` made up part of this database's past.
CREATE TABLE sample_history (
    written_at timestamptz NOT NULL
);

CREATE INDEX events_by_age ON events (received_at);
-- It holds all that the inbox and the reports ask of waiting operations, so that they read no row.
CREATE INDEX operations_waiting ON operations (state, state_since)
    INCLUDE (id, workflow, reason, destination, owner, protected_until)
    WHERE state IN ('reconciling', 'needs_review', 'handed_off', 'awaiting_approval');
CREATE INDEX spells_held ON spells (began_at) WHERE kind = 'held';
CREATE INDEX spells_ended_by_people ON spells (kind, ended_at) WHERE ended_by_kind = 'person';
-- Only these can be open at a midnight. Most spells of reconciling last seconds.
CREATE INDEX spells_lasting ON spells (ended_at)
    WHERE kind <> 'approval' AND quarter_of(began_at) IS DISTINCT FROM quarter_of(ended_at);
CREATE INDEX audit_overrides ON audit (at) WHERE action IN ('resolve', 'decide', 'reissue', 'cancel', 'edit');
