-- The bytes of attachments. An operation has its own copy, which is erased with it.
CREATE TABLE files (
    sha256       text COLLATE "C" NOT NULL,
    -- Both are empty for a file that the configuration names, which is kept as long as its template.
    operation_id text COLLATE "C" NOT NULL,
    -- The operation's first event, which its reissues share.
    event_id     text COLLATE "C" NOT NULL,
    bytes        bytea NOT NULL,
    PRIMARY KEY (sha256, operation_id)
);
CREATE INDEX files_of_operation ON files (operation_id);

ALTER TABLE receipts DROP CONSTRAINT known_delivery, ADD CONSTRAINT known_delivery
    CHECK (delivery = ANY ('{unconfirmed,delayed,relayed,delivered,unsent,bounced}')) NOT VALID;

-- An accepted mail has one fate at most, which counts at the time of its acceptance. A bounce outranks a delivery.
CREATE INDEX milestones_of_mail ON milestones (operation_id, stage) WHERE kind IN ('accepted', 'delivered', 'bounced');

WITH reported AS (
    DELETE FROM milestones WHERE kind IN ('delivered', 'bounced') RETURNING *
), fates AS (
    INSERT INTO milestones
    SELECT DISTINCT ON (operation_id, stage)
        coalesce(accepted.at, reported.at), reported.kind, operation_id, stage, reported.workflow, reported.destination
    FROM reported LEFT JOIN (SELECT * FROM milestones WHERE kind = 'accepted') AS accepted USING (operation_id, stage)
    ORDER BY operation_id, stage, reported.kind = 'delivered', accepted.at
    RETURNING *
)
INSERT INTO fresh_tallies
SELECT quarter_of(at), workflow, 0, 0, 0, 0, 0, 0, 0, 0, 0,
    coalesce(sum(change) FILTER (WHERE kind = 'delivered'), 0), coalesce(sum(change) FILTER (WHERE kind = 'bounced'), 0),
    0, 0, 0
FROM (SELECT at, workflow, kind, 1 AS change FROM fates UNION ALL SELECT at, workflow, kind, -1 FROM reported) AS changes
GROUP BY 1, 2;
