-- What each delivery report said of one recipient.
CREATE TABLE receipts (
    id           text COLLATE "C" PRIMARY KEY,
    -- The same for every arrival of one report.
    fingerprint  text COLLATE "C" NOT NULL UNIQUE,
    destination  text COLLATE "C" NOT NULL,
    received_at  timestamptz NOT NULL,
    -- Both null if the report matched no send.
    operation_id text COLLATE "C" REFERENCES operations,
    stage        text,
    -- ASCII letters in lower case.
    recipient    text COLLATE "C" NOT NULL,
    delivery     text NOT NULL,
    detail       text NOT NULL,
    evidence     text NOT NULL,
    CONSTRAINT matched_with_stage CHECK ((operation_id IS NULL) = (stage IS NULL))
);
CREATE INDEX receipts_of_operation ON receipts (operation_id) WHERE operation_id IS NOT NULL;
CREATE INDEX receipts_unmatched ON receipts (id) WHERE operation_id IS NULL;
CREATE INDEX receipts_of_recipient ON receipts (recipient) WHERE delivery = 'bounced' OR operation_id IS NULL;

-- Mailgun signs a token and not the event, so each token is bound to the first event that came with it.
CREATE TABLE receipt_tokens (
    token   text COLLATE "C" PRIMARY KEY,
    event   text NOT NULL,
    seen_at timestamptz NOT NULL
);
CREATE INDEX receipt_tokens_by_age ON receipt_tokens (seen_at);

-- How far each destination's IMAP mailbox has been read.
CREATE TABLE mailboxes (
    destination text PRIMARY KEY,
    -- A digest of the server, account, folder and UIDVALIDITY, outside which `last_uid` means nothing.
    numbering   text NOT NULL DEFAULT '',
    last_uid    bigint NOT NULL DEFAULT 0,
    -- When a server last took its turn to read, or made progress.
    turn_at     timestamptz NOT NULL,
    -- When it was last read to its end.
    read_at     timestamptz,
    -- Why the last reading failed.
    problem     text
);
