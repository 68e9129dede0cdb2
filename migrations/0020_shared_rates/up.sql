-- For each destination whose `rate` is shared, the latest time that any server has been given for a call.
CREATE TABLE rate_turns (
    destination text PRIMARY KEY,
    last_turn   timestamptz NOT NULL
);
