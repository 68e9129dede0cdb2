-- One action that a person asked for on many operations.
CREATE TABLE bulk_jobs (
    id         text COLLATE "C" PRIMARY KEY,
    action     text NOT NULL,
    account    text NOT NULL,
    created_at timestamptz NOT NULL,
    -- The audit entry that holds the person's note.
    audit_id   text COLLATE "C" NOT NULL,
    stopped_at timestamptz,
    -- Null if it stopped because its account may no longer act.
    stopped_by text
);
CREATE INDEX bulk_jobs_by_age ON bulk_jobs (created_at);

CREATE TABLE bulk_items (
    job_id       text COLLATE "C" NOT NULL REFERENCES bulk_jobs,
    operation_id text COLLATE "C" NOT NULL,
    position     integer NOT NULL,
    stage        text NOT NULL,
    destination  text NOT NULL,
    -- What the person saw. The door refuses any other, so an item that is taken twice acts once.
    revision     bigint NOT NULL,
    state        text NOT NULL,
    refusal      text,
    -- Moved on while a server has the item in hand, and when it must wait.
    due_at       timestamptz NOT NULL,
    PRIMARY KEY (job_id, operation_id)
);
CREATE INDEX bulk_items_waiting ON bulk_items (destination, due_at, position) WHERE state = 'waiting';

CREATE INDEX audit_by_actor ON audit (actor, at, id);
CREATE INDEX audit_by_action ON audit (action, at, id);
