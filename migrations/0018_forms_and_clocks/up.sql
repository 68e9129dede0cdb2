-- What a form was answered, or what was typed into one that had expired. Only the browser has the key to either.
CREATE TABLE kept_forms (
    digest   bytea PRIMARY KEY,
    is_draft boolean NOT NULL,
    kept_at  timestamptz NOT NULL,
    -- Null while the form is being answered.
    sealed   bytea
);
CREATE INDEX kept_forms_by_age ON kept_forms (kept_at);

-- A hold that was lifted, and whose work has not moved on yet. Its row in `spells` stays open.
ALTER TABLE operations ADD COLUMN lifted_hold text;

-- The page that each person last opened.
CREATE TABLE whereabouts (
    account  text PRIMARY KEY,
    -- 0 for the preview of an action on many operations. Null for a page about no hold.
    spell_id bigint,
    seen_at  timestamptz NOT NULL,
    -- Tells their latest preview from one of other operations.
    preview  text NOT NULL
);

-- The time between two of a person's requests, on a page about a hold. It joins an effort only if they act.
CREATE TABLE stretches (
    id        bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    account   text NOT NULL,
    spell_id  bigint NOT NULL,
    ended_at  timestamptz NOT NULL,
    millis    bigint NOT NULL,
    effort_id text COLLATE "C"
);
CREATE INDEX stretches_of_hold ON stretches (account, spell_id);
INSERT INTO stretches (account, spell_id, ended_at, millis)
SELECT account, spell_id, seen_at, millis FROM visits WHERE millis > 0;
DROP TABLE visits;

-- A request that is held on arrival has no mail yet, so it is found by the addresses in its data.
INSERT INTO terms (term, kind, operation_id)
SELECT DISTINCT lower(found[1]), 'address', operations.id
FROM operations
JOIN events ON events.operation_id = operations.id AND events.outcome IN ('created', 'no_key'),
regexp_matches(coalesce(events.data, encode(events.body, 'escape')),
               '"([A-Za-z0-9._%+-]{1,64}@[A-Za-z0-9.-]{1,120})"', 'g') AS found
WHERE operations.state IN ('needs_review', 'handed_off')
  AND operations.reason IN ('no_key', 'similar_key', 'missing_data')
ON CONFLICT DO NOTHING;
