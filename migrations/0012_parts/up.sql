-- The effect for one item, or one that requests share, is an operation of its own. This names the request that leads it.
ALTER TABLE operations ADD part_of text COLLATE "C";
CREATE INDEX operations_parts ON operations (part_of) WHERE part_of IS NOT NULL;

-- Lists and figures are of requests.
DROP INDEX operations_by_age, operations_of_workflow, operations_of_owner, operations_waiting;
CREATE INDEX operations_by_age ON operations (created_at, id) WHERE part_of IS NULL;
CREATE INDEX operations_of_workflow ON operations (workflow, created_at, id) WHERE part_of IS NULL;
CREATE INDEX operations_of_owner ON operations (owner, created_at, id) WHERE part_of IS NULL;
CREATE INDEX operations_waiting ON operations (state, state_since)
    INCLUDE (id, workflow, reason, destination, owner, protected_until)
    WHERE state IN ('reconciling', 'needs_review', 'handed_off', 'awaiting_approval') AND part_of IS NULL;

-- Each item of each listing of a stage. Corrected data makes a further listing.
CREATE TABLE items (
    operation_id text COLLATE "C" NOT NULL,
    stage        text COLLATE "C" NOT NULL,
    listing      integer NOT NULL,
    position     integer NOT NULL,
    -- Empty once erased.
    key          text NOT NULL,
    -- Null if the stage's `when` leaves it out.
    part_id      text COLLATE "C",
    -- Then, that judgement as JSON, until it is erased.
    left_out_by  text,
    PRIMARY KEY (operation_id, stage, listing, position)
);
CREATE INDEX items_of_part ON items (part_id) WHERE part_id IS NOT NULL;

-- A shared part has ended, and this request may be waiting for it. The part's transaction cannot lock the request.
CREATE TABLE wakeups (
    operation_id text COLLATE "C" NOT NULL,
    confirmed    boolean NOT NULL
);
CREATE INDEX wakeups_of_operation ON wakeups (operation_id);
ALTER TABLE wakeups REPLICA IDENTITY FULL;

ALTER TABLE operations DROP CONSTRAINT known_state, ADD CONSTRAINT known_state
    CHECK (state = ANY ('{received,in_progress,waiting,awaiting_approval,reconciling,needs_review,handed_off,completed,cancelled}')) NOT VALID;
ALTER TABLE attempts DROP CONSTRAINT known_kind, ADD CONSTRAINT known_kind
    CHECK (kind = ANY ('{send,lookup,hand_off,resolve,read}')) NOT VALID;
ALTER TABLE attempts DROP CONSTRAINT known_outcome, ADD CONSTRAINT known_outcome
    CHECK (outcome = ANY ('{confirmed,not_applied,unknown,found,absent,several,inconclusive,applied,skipped,handed_off,answered,failed}')) NOT VALID;

-- The request that an operation is, or is a part of.
CREATE FUNCTION request_of(text) RETURNS text LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN coalesce((SELECT part_of FROM operations WHERE id = $1 COLLATE "C"), $1 COLLATE "C");
END $$;

CREATE OR REPLACE FUNCTION attend_hold() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    UPDATE spells SET attended_at = NEW.at
    WHERE operation_id = request_of(NEW.operation_id) AND kind = 'held' AND attended_at IS NULL
        AND began_at < NEW.at AND (ended_at IS NULL OR ended_at >= NEW.at);
    RETURN NULL;
END $$;

CREATE OR REPLACE FUNCTION rebuild_tallies() RETURNS void LANGUAGE plpgsql AS $$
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
        UNION ALL SELECT 'operations', created_at, workflow, NULL FROM operations WHERE part_of IS NULL
        UNION ALL SELECT 'attempts', started_at, workflow, kind FROM attempts WHERE actor_kind <> 'restore'
        UNION ALL SELECT 'milestones', at, workflow, kind FROM milestones
    ) AS records (source, at, workflow, kind)
    GROUP BY 1, 2;
END $$;
