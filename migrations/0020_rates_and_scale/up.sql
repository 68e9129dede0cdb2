-- For each destination whose `rate` is shared, the latest time that any server has been given for a call.
CREATE TABLE rate_turns (
    destination text PRIMARY KEY,
    last_turn   timestamptz NOT NULL
);

-- Each step leaves a dead row, which the worker's index must step over. By default they could grow to a fifth of a table.
ALTER TABLE operations SET (autovacuum_vacuum_scale_factor = 0.02);
ALTER TABLE attempts SET (autovacuum_vacuum_scale_factor = 0.02);

-- For the rows behind a figure that counts what is rare, where a flood of other work came in the same quarter of an hour.
CREATE INDEX milestones_rare ON milestones (kind, at) WHERE kind NOT IN ('confirmed', 'accepted', 'delivered');
CREATE INDEX attempts_rare ON attempts (kind, started_at) WHERE kind <> 'send';
