-- One operation in three commits, each one prepared statement, with no HTTP.
\set key random(1, 4000000000000000000)
WITH event AS (INSERT INTO events (operation, body) VALUES (:key, repeat('e', 90))),
     operation AS (INSERT INTO operations (id, state) VALUES (:key, 'in_progress') ON CONFLICT DO NOTHING RETURNING id)
INSERT INTO attempts (operation, stage, content) SELECT id, 0, repeat('c', 100) FROM operation;
WITH operation AS (SELECT id FROM operations WHERE id = :key FOR UPDATE),
     result AS (UPDATE attempts SET outcome = 'confirmed', external_id = '4711'
                WHERE operation = (SELECT id FROM operation) AND stage = 0 AND outcome IS NULL RETURNING operation)
INSERT INTO attempts (operation, stage, content) SELECT operation, 1, repeat('c', 100) FROM result;
WITH result AS (UPDATE attempts SET outcome = 'confirmed', external_id = '4712'
                WHERE operation = :key AND stage = 1 AND outcome IS NULL RETURNING operation)
UPDATE operations SET state = 'completed' WHERE id = (SELECT operation FROM result);
