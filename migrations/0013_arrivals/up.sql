-- Of an ignored event that an operator has run: the event that it came in again as.
ALTER TABLE events ADD rerun_as text COLLATE "C";
CREATE INDEX events_rerun_as ON events (rerun_as) WHERE rerun_as IS NOT NULL;

-- Requests that were turned away. Nothing that they brought is kept, so a stranger can add no row of their choosing.
CREATE TABLE refusals (
    -- Empty if there is no such workflow.
    workflow text COLLATE "C" NOT NULL,
    cause    text NOT NULL,
    count    bigint NOT NULL,
    last_at  timestamptz NOT NULL,
    PRIMARY KEY (workflow, cause)
);
