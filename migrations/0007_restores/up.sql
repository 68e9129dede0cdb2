-- Each time that the database may have forgotten commits. A number is never used twice.
CREATE TABLE restore_epochs (
    number         integer PRIMARY KEY,
    began_at       timestamptz NOT NULL,
    cause          text NOT NULL,
    -- What differed, for the admin.
    seen           text NOT NULL,
    -- Until then, a new operation may be the redelivery of a forgotten one.
    window_ends_at timestamptz NOT NULL,
    -- When an admin said that nothing was lost.
    cleared_at     timestamptz,
    -- False once the database has moved again, since "nothing was lost" speaks of the latest move alone.
    clearable      boolean NOT NULL DEFAULT true
);

-- An open window carries over as epoch 0, which makes no existing operation suspect.
INSERT INTO restore_epochs (number, began_at, cause, seen, window_ends_at)
SELECT 0, coalesce((SELECT max(at) FROM audit WHERE action = 'after_restore'), db_now()), 'declared', '', suspect_until
FROM installation WHERE suspect_until > db_now();

-- Version 0.1.0 reads this in every transaction of its door, so a frozen server of it can write no record again.
ALTER TABLE installation DROP COLUMN suspect_until;

-- These two are null where Postgres will not tell, as on a standby or at a host that withholds the function.
CREATE FUNCTION db_system() RETURNS bigint LANGUAGE plpgsql AS $$
BEGIN
    RETURN (pg_control_system()).system_identifier;
EXCEPTION WHEN insufficient_privilege OR feature_not_supported OR undefined_function THEN
    RETURN NULL;
END $$;

-- Not from pg_control_checkpoint(), which names the old timeline for a while after a promotion.
CREATE FUNCTION db_timeline() RETURNS bigint LANGUAGE plpgsql AS $$
BEGIN
    RETURN ('x' || left(pg_walfile_name(pg_current_wal_lsn()), 8))::bit(32)::bigint;
EXCEPTION WHEN insufficient_privilege OR feature_not_supported OR undefined_function
            OR object_not_in_prerequisite_state THEN
    RETURN NULL;
END $$;

-- Where the data was when a server last looked. A copy carries this row to a place that it does not describe.
CREATE TABLE database_identity (
    only_row     boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    system       bigint,
    timeline     bigint,
    database_oid bigint NOT NULL,
    -- Of `installation`. pg_restore --clean keeps the database, but makes its tables anew.
    table_oid    bigint NOT NULL,
    -- Whether commits waited for a standby.
    synchronous  boolean NOT NULL DEFAULT false,
    -- Each heartbeat moves it on, and never back.
    checked_at   timestamptz NOT NULL
);
INSERT INTO database_identity (system, timeline, database_oid, table_oid, checked_at)
SELECT db_system(), db_timeline(), oid::bigint, 'installation'::regclass::oid::bigint, db_now()
FROM pg_database WHERE datname = current_database();

-- Has its row while the unfinished operations are being brought up to the current epoch.
CREATE TABLE catch_up (
    only_row     boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    -- The last operation visited.
    visited      text,
    -- The server that is at it. Starting over takes it away.
    server       text,
    leased_until timestamptz
);
INSERT INTO catch_up (only_row) SELECT true WHERE EXISTS (SELECT FROM operations);

ALTER TABLE announcements ADD COLUMN restore_cause text;
