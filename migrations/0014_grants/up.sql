-- A refresh token that its service replaces at each use, and the access tokens that came with it.
CREATE TABLE grants (
    -- A digest of the token in the configuration. `sealed` is encrypted with a key made from that token.
    id           text COLLATE "C" PRIMARY KEY,
    generation   bigint NOT NULL,
    sealed       bytea,
    -- While a server renews it.
    leased_until timestamptz
);
