//! The tables that operations live in. Other tables are declared beside their queries.

diesel::table! {
    installation (only_row) { only_row -> Bool, secret -> Bytea }
}

diesel::table! {
    restore_epochs (number) {
        number -> Integer,
        began_at -> Timestamptz,
        cause -> Text,
        seen -> Text,
        window_ends_at -> Timestamptz,
        cleared_at -> Nullable<Timestamptz>,
        clearable -> Bool,
    }
}

diesel::table! {
    database_identity (only_row) {
        only_row -> Bool,
        system -> Nullable<BigInt>,
        timeline -> Nullable<BigInt>,
        database_oid -> BigInt,
        table_oid -> BigInt,
        synchronous -> Bool,
        checked_at -> Timestamptz,
    }
}

diesel::table! {
    catch_up (only_row) {
        only_row -> Bool,
        visited -> Nullable<Text>,
        server -> Nullable<Text>,
        leased_until -> Nullable<Timestamptz>,
    }
}

diesel::table! {
    workflows (id) { id -> Text, key_spec -> Text, retired -> Bool }
}

diesel::table! {
    templates (digest) { digest -> Text, definition -> Text }
}

diesel::table! {
    pauses (destination) { destination -> Text, paused -> Bool, changed_at -> Timestamptz, changed_by -> Text }
}

diesel::table! {
    servers (id) { id -> Text, seen_at -> Timestamptz }
}

diesel::table! {
    operations (id) {
        id -> Text,
        workflow -> Text,
        state -> Text,
        reason -> Nullable<Text>,
        owner -> Nullable<Text>,
        stage -> Nullable<Text>,
        destination -> Nullable<Text>,
        created_at -> Timestamptz,
        state_since -> Timestamptz,
        due_at -> Nullable<Timestamptz>,
        queue -> Text,
        approval_wanted_at -> Nullable<Timestamptz>,
        protected_until -> Nullable<Timestamptz>,
        events -> BigInt,
        record -> Text,
    }
}

diesel::table! {
    terms (term, kind, operation_id) { term -> Text, kind -> Text, operation_id -> Text }
}

diesel::table! {
    events (id) {
        id -> Text,
        workflow -> Text,
        operation_id -> Nullable<Text>,
        outcome -> Text,
        received_at -> Timestamptz,
        delivery_id -> Nullable<Text>,
        origin -> Text,
        contact -> Nullable<Text>,
        body -> Nullable<Bytea>,
        data -> Nullable<Text>,
    }
}

diesel::table! {
    corrections (id) {
        id -> Text,
        operation_id -> Text,
        author -> Text,
        created_at -> Timestamptz,
        data -> Nullable<Text>,
    }
}

diesel::table! {
    versions (operation_id, stage, number) {
        operation_id -> Text,
        stage -> Text,
        number -> Integer,
        digest -> Text,
        author_kind -> Text,
        author -> Text,
        created_at -> Timestamptz,
        content -> Nullable<Text>,
    }
}

diesel::table! {
    attempts (operation_id, number) {
        operation_id -> Text,
        number -> Integer,
        id -> Text,
        workflow -> Text,
        stage -> Text,
        destination -> Text,
        kind -> Text,
        actor_kind -> Text,
        actor -> Text,
        version -> Nullable<Integer>,
        started_at -> Timestamptz,
        deadline -> Timestamptz,
        ended_at -> Nullable<Timestamptz>,
        outcome -> Nullable<Text>,
        cause -> Nullable<Text>,
        late_outcome -> Nullable<Text>,
        freed -> Nullable<Text>,
        resend_of -> Nullable<Integer>,
        protection -> Text,
        external_id -> Nullable<Text>,
        detail -> Nullable<Text>,
    }
}

diesel::table! {
    audit (id) {
        id -> Text,
        at -> Timestamptz,
        actor_kind -> Text,
        actor -> Text,
        action -> Text,
        choice -> Nullable<Text>,
        subject -> Nullable<Text>,
        operation_id -> Nullable<Text>,
        stage -> Nullable<Text>,
        version -> Nullable<Integer>,
    }
}

diesel::table! {
    notes (audit_id) { audit_id -> Text, text -> Text }
}

diesel::joinable!(notes -> audit (audit_id));
diesel::allow_tables_to_appear_in_same_query!(audit, notes);
diesel::allow_tables_to_appear_in_same_query!(operations, terms);
diesel::allow_columns_to_appear_in_same_group_by_clause!(
    operations::reason,
    operations::destination,
    operations::state
);
diesel::allow_columns_to_appear_in_same_group_by_clause!(attempts::destination, attempts::kind, attempts::outcome);

diesel::table! {
    conflicts (operation_id, fingerprint) {
        operation_id -> Text,
        fingerprint -> Text,
        event_id -> Text,
        queue_number -> Nullable<Integer>,
    }
}

diesel::table! {
    unread_contacts (operation_id, payload_id) { operation_id -> Text, payload_id -> Text }
}
diesel::allow_tables_to_appear_in_same_query!(events, unread_contacts);
diesel::allow_tables_to_appear_in_same_query!(events, conflicts);
