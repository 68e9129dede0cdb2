-- Whether its dispatches have been made.
ALTER TABLE announcements ADD COLUMN routed boolean NOT NULL DEFAULT false;
CREATE INDEX announcements_to_route ON announcements (audience, id) WHERE NOT routed;
CREATE INDEX announcements_by_age ON announcements (created_at);

-- Where announcements go: 'webhook', 'mail:' and an account, or 'callback:' and a workflow.
CREATE TABLE routes (
    name    text COLLATE "C" PRIMARY KEY,
    -- Until then, notifications gather into a digest.
    free_at timestamptz NOT NULL DEFAULT '-infinity'
);

-- One announcement on its way along one route.
CREATE TABLE dispatches (
    announcement_id text COLLATE "C" NOT NULL REFERENCES announcements ON DELETE CASCADE,
    route           text COLLATE "C" NOT NULL,
    tries           integer NOT NULL DEFAULT 0,
    due_at          timestamptz,
    outcome         text,
    PRIMARY KEY (announcement_id, route),
    CONSTRAINT due_or_settled CHECK ((due_at IS NULL) <> (outcome IS NULL))
);
CREATE INDEX dispatches_due ON dispatches (route, due_at) WHERE due_at IS NOT NULL;

-- What has been announced as overdue (an operation) or quiet (a workflow), so that no server says it again.
CREATE TABLE alarms (
    kind    text NOT NULL,
    subject text COLLATE "C" NOT NULL,
    since   timestamptz NOT NULL,
    PRIMARY KEY (kind, subject)
);
