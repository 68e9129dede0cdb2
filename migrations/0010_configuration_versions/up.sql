-- Every version of each workflow and destination. A row without a digest is a removal.
CREATE TABLE definitions (
    kind text NOT NULL CONSTRAINT known_kind CHECK (kind = ANY ('{workflow,destination}')),
    -- A workflow's id, or a destination's name.
    name text NOT NULL,
    number integer NOT NULL,
    is_latest boolean NOT NULL,
    created_at timestamptz NOT NULL,
    digest text,
    -- JSON, without secrets.
    settings text,
    -- What the rules know of a destination, as JSON.
    policy text,
    has_callback boolean NOT NULL,
    PRIMARY KEY (kind, name, number)
);
CREATE UNIQUE INDEX definitions_latest ON definitions (kind, name) WHERE is_latest;

-- A new random value with each change of a definition or a key. A counter could repeat itself after a restore.
ALTER TABLE installation ADD definitions_stamp bigint NOT NULL DEFAULT 0;

-- The name under which it takes events, until another workflow takes that name.
ALTER TABLE workflows ADD route text;

-- What each server has loaded.
CREATE TABLE server_configurations (
    server text PRIMARY KEY,
    -- Its host and the address that it listens on. A server that starts there takes its predecessor's place.
    place text NOT NULL,
    loaded_at timestamptz NOT NULL,
    seen_at timestamptz NOT NULL,
    has_stopped boolean NOT NULL,
    -- JSON: the digest of each workflow and destination.
    digests text NOT NULL,
    -- Why its files could not be read again.
    problem text,
    -- JSON lists: workflows whose new key waits for an admin, and settings that wait for a restart.
    unconfirmed_keys text NOT NULL,
    needs_restart text NOT NULL,
    reload_asked boolean NOT NULL DEFAULT false
);
