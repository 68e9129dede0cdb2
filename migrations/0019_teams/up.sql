-- Empty for someone who sees every workflow. A workflow's team and approvers are in `definitions.policy`.
ALTER TABLE accounts ADD teams text[] NOT NULL DEFAULT '{}';
ALTER TABLE tokens ADD teams text[] NOT NULL DEFAULT '{}';

-- A workflow's id, or `team:` and a team. Empty for what concerns the whole installation.
ALTER TABLE audit ADD belongs_to text COLLATE "C" NOT NULL DEFAULT '';
ALTER TABLE audit DISABLE TRIGGER permanent;
UPDATE audit SET belongs_to = workflow FROM operations WHERE operations.id = operation_id;
UPDATE audit SET belongs_to = subject WHERE action = 'configure_workflow';
ALTER TABLE audit ENABLE TRIGGER permanent;
CREATE INDEX audit_of_team ON audit (belongs_to, at, id);
CREATE INDEX audit_actors_of_team ON audit (actor, belongs_to);
CREATE INDEX audit_actions_of_team ON audit (action, belongs_to);

-- Those of its items. Only someone who sees them all sees the job.
ALTER TABLE bulk_jobs ADD workflows text[] NOT NULL DEFAULT '{}';
UPDATE bulk_jobs SET workflows = ARRAY(
    SELECT DISTINCT workflow FROM bulk_items JOIN operations ON operations.id = operation_id WHERE job_id = bulk_jobs.id
);

-- Lists walk these one workflow at a time, so that a small team's page never passes over a large team's rows.
DROP INDEX operations_not_completed, operations_of_owner, operations_for_approvers;
CREATE INDEX operations_not_completed ON operations (state, workflow, created_at, id) WHERE state <> 'completed';
CREATE INDEX operations_of_owner ON operations (owner, workflow, created_at, id) WHERE part_of IS NULL;
CREATE INDEX operations_for_approvers ON operations (approval_wanted_at, id) INCLUDE (workflow)
    WHERE approval_wanted_at IS NOT NULL;

-- The last day's calls and arrivals by outcome, so that no page reads the records to count them.
CREATE TABLE traffic (
    quarter     timestamptz NOT NULL,
    workflow    text COLLATE "C" NOT NULL,
    -- Empty for arrivals, whose kind is `event`.
    destination text COLLATE "C" NOT NULL,
    kind        text COLLATE "C" NOT NULL,
    outcome     text COLLATE "C" NOT NULL,
    count       bigint NOT NULL,
    latest      timestamptz NOT NULL,
    PRIMARY KEY (quarter, workflow, destination, kind, outcome)
);
-- Each transaction of the door appends here, so that servers share no row. A job moves these into `traffic`.
CREATE TABLE fresh_traffic (LIKE traffic);
ALTER TABLE fresh_traffic REPLICA IDENTITY FULL;

-- Counts again from the records. Only needed after rows were loaded by SQL. The door waits meanwhile.
CREATE FUNCTION rebuild_traffic() RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    LOCK TABLE fresh_traffic, traffic IN EXCLUSIVE MODE;
    DELETE FROM fresh_traffic;
    DELETE FROM traffic;
    INSERT INTO traffic
    SELECT quarter_of(at), workflow, destination, kind, outcome, count(*), max(at)
    FROM (
        SELECT started_at, workflow COLLATE "C", destination, kind, outcome FROM attempts WHERE outcome IS NOT NULL
        UNION ALL SELECT received_at, workflow, '', 'event', outcome FROM events
    ) AS records (at, workflow, destination, kind, outcome)
    WHERE at > (SELECT db_now()) - interval '25 hours'
    GROUP BY 1, 2, 3, 4, 5;
END $$;
SELECT rebuild_traffic();
