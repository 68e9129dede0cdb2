-- Names are in lower case. An account is never deleted, so a name in the audit trail means one person for ever.
CREATE TABLE accounts (
    name          text PRIMARY KEY,
    email         text NOT NULL,
    roles         text[] NOT NULL,
    password_hash text NOT NULL,
    -- Null follows the browser.
    language      text,
    time_zone     text,
    theme         text NOT NULL,
    created_at    timestamptz NOT NULL,
    disabled_at   timestamptz
);

-- Here and below, a digest is the SHA-256 of a random secret that only its holder has.
CREATE TABLE sign_ins (
    digest     bytea PRIMARY KEY,
    account    text NOT NULL REFERENCES accounts,
    expires_at timestamptz NOT NULL
);

CREATE TABLE tokens (
    name         text PRIMARY KEY,
    digest       bytea NOT NULL UNIQUE,
    scope        text NOT NULL,
    created_at   timestamptz NOT NULL,
    last_used_at timestamptz,
    revoked_at   timestamptz
);

CREATE TABLE setup_links (
    digest     bytea PRIMARY KEY,
    expires_at timestamptz NOT NULL
);

-- Kept for any name, known or not. The name is hashed, since people type passwords into the wrong field.
CREATE TABLE sign_in_tries (
    name_digest bytea NOT NULL,
    address     text NOT NULL,
    tries       integer NOT NULL,
    expires_at  timestamptz NOT NULL,
    PRIMARY KEY (name_digest, address)
);

CREATE INDEX operations_of_workflow ON operations (workflow, created_at, id);
CREATE INDEX operations_of_owner ON operations (owner, created_at, id);
