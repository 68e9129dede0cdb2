-- Null for someone who is invited, or who signs in through a provider.
ALTER TABLE accounts ALTER password_hash DROP NOT NULL;

-- Who a person is at an OpenID Connect provider.
CREATE TABLE identities (
    issuer       text NOT NULL,
    subject      text NOT NULL,
    account      text NOT NULL REFERENCES accounts,
    -- The configuration let them in, and decides their roles anew at each sign-in.
    follows_file boolean NOT NULL,
    PRIMARY KEY (issuer, subject),
    UNIQUE (account, issuer)
);

-- An invitation or a reset. A newer one replaces it.
CREATE TABLE account_links (
    account    text PRIMARY KEY REFERENCES accounts,
    digest     bytea NOT NULL UNIQUE,
    expires_at timestamptz NOT NULL,
    -- Null for the command line, whose link can sign in by itself when passwords are off and the provider is away.
    made_by    text REFERENCES accounts
);

-- What `choice` replaced.
ALTER TABLE audit ADD previous text;

ALTER TABLE server_configurations ADD version text;

-- When it was last claimed, and why that try failed.
ALTER TABLE dispatches ADD tried_at timestamptz, ADD problem text;
CREATE INDEX dispatches_failed ON dispatches (route) WHERE problem IS NOT NULL OR outcome IN ('given_up', 'unknown');

CREATE TABLE last_backup (
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    made_at  timestamptz NOT NULL,
    bytes    bigint NOT NULL
);
