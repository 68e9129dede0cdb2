-- The least that keeps the promise: events, a unique key, and attempts under both unique indexes.
CREATE TABLE operations (id bigint PRIMARY KEY, state text NOT NULL, created_at timestamptz NOT NULL DEFAULT now());
CREATE TABLE events (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    operation   bigint NOT NULL,
    body        text NOT NULL,
    received_at timestamptz NOT NULL DEFAULT now()
);
CREATE TABLE attempts (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    operation   bigint NOT NULL,
    stage       integer NOT NULL,
    content     text NOT NULL,
    started_at  timestamptz NOT NULL DEFAULT now(),
    outcome     text,
    external_id text
);
CREATE UNIQUE INDEX ON attempts (operation, stage) WHERE outcome IS NULL;
CREATE UNIQUE INDEX ON attempts (operation, stage) WHERE outcome IS DISTINCT FROM 'not_applied';
