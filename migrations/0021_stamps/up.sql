-- Random, and new whenever the door writes the operation or its attempts. A server that finds the stamp which it wrote
-- need not read them again. A counter would not do: after a restore, it could reach the same number another way.
ALTER TABLE operations ADD COLUMN stamp bigint;
