-- A destination that keeps failing, and is tried by one call at a time. The row goes when it works again.
CREATE TABLE outages (
    destination text PRIMARY KEY,
    kind        text NOT NULL CONSTRAINT known_kind CHECK (kind = ANY ('{down,credential}')),
    since       timestamptz NOT NULL,
    tries       integer NOT NULL,
    -- Moved on while a server makes a try.
    next_try_at timestamptz NOT NULL,
    -- The latest send or read that failed. Its words stay with the attempt, where erasure reaches them.
    failed_at   timestamptz NOT NULL,
    attempt_id  text COLLATE "C" NOT NULL,
    is_of_read  boolean NOT NULL,
    -- Of the failed tries: the sends and reads, and the searches since one last worked. Each sets its own next wait.
    failed_calls    integer NOT NULL DEFAULT 1,
    failed_searches integer NOT NULL DEFAULT 0
);

DROP FUNCTION surroundings();
CREATE FUNCTION surroundings()
RETURNS TABLE (now timestamptz, pauses text, outages text, definitions_stamp bigint, current_epoch integer,
               window_epoch integer)
LANGUAGE plpgsql STABLE ROWS 1 AS $$
#variable_conflict use_column
BEGIN
    RETURN QUERY
    SELECT at, (SELECT coalesce(json_object_agg(destination, pause)::text, '{}') FROM pauses AS pause),
           (SELECT coalesce(json_object_agg(destination, outage)::text, '{}') FROM outages AS outage),
           (SELECT definitions_stamp FROM installation WHERE only_row),
           (SELECT max(number) FROM restore_epochs WHERE cleared_at IS NULL),
           (SELECT min(number) FROM restore_epochs WHERE cleared_at IS NULL AND window_ends_at > at)
    FROM db_now() AS at;
END $$;

ALTER TABLE announcements ADD COLUMN destination text;

-- The same for all the operations that one cause holds. A server that starts fills it in for older ones.
ALTER TABLE operations ADD COLUMN incident text COLLATE "C";
DROP INDEX operations_waiting;
CREATE INDEX operations_waiting ON operations (state, state_since)
    INCLUDE (id, workflow, reason, destination, owner, protected_until, incident)
    WHERE state IN ('reconciling', 'needs_review', 'handed_off', 'awaiting_approval') AND part_of IS NULL;
CREATE INDEX operations_of_incident ON operations (incident, state_since) WHERE incident IS NOT NULL;

-- The finding, the ruling or the account that the person chose.
ALTER TABLE bulk_jobs ADD COLUMN choice text;
-- The version, the templates or the record that the form named for this operation.
ALTER TABLE bulk_items ADD COLUMN subject text;
-- The number of the call that the item made.
ALTER TABLE bulk_items ADD COLUMN attempt integer;
-- For erasure, which also removes the note of a job that the operation was in.
CREATE INDEX bulk_items_of_operation ON bulk_items (operation_id);
