-- Each piece of other data that came under an operation's key. The record holds only the few that are being reviewed.
CREATE TABLE conflicts (
    operation_id text COLLATE "C" NOT NULL,
    fingerprint  text COLLATE "C" NOT NULL,
    event_id     text COLLATE "C" NOT NULL,
    -- Its place in the operation's queue, if the record had no room for it.
    queue_number integer,
    PRIMARY KEY (operation_id, fingerprint)
);
CREATE UNIQUE INDEX conflicts_queued ON conflicts (operation_id, queue_number) WHERE queue_number IS NOT NULL;

-- Data that an operation took over while a new contact in it was not yet recorded. Only the configuration says where
-- data names its contact, so the program works these off.
CREATE TABLE unread_contacts (
    operation_id text COLLATE "C" NOT NULL,
    payload_id   text COLLATE "C" NOT NULL,
    PRIMARY KEY (operation_id, payload_id)
);
INSERT INTO unread_contacts
SELECT operation_id, id FROM corrections WHERE data IS NOT NULL
UNION SELECT operation_id, subject FROM audit WHERE action = 'decide' AND choice = 'correct';
