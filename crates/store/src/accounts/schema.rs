//! The tables of people and their credentials.

diesel::table! {
    accounts (name) {
        name -> Text,
        email -> Text,
        roles -> Array<Text>,
        password_hash -> Text,
        language -> Nullable<Text>,
        time_zone -> Nullable<Text>,
        theme -> Text,
        created_at -> Timestamptz,
        disabled_at -> Nullable<Timestamptz>,
    }
}

diesel::table! {
    sign_ins (digest) { digest -> Bytea, account -> Text, expires_at -> Timestamptz }
}

diesel::table! {
    tokens (name) {
        name -> Text,
        digest -> Bytea,
        scope -> Text,
        created_at -> Timestamptz,
        last_used_at -> Nullable<Timestamptz>,
        revoked_at -> Nullable<Timestamptz>,
    }
}

diesel::table! {
    setup_links (digest) { digest -> Bytea, expires_at -> Timestamptz }
}

diesel::table! {
    sign_in_tries (name_digest, address) {
        name_digest -> Bytea,
        address -> Text,
        tries -> Integer,
        expires_at -> Timestamptz,
    }
}

diesel::joinable!(sign_ins -> accounts (account));
diesel::allow_tables_to_appear_in_same_query!(accounts, sign_ins);
