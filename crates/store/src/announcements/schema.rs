//! The tables of announcements and their way out.

diesel::table! {
    announcements {
        id -> Text,
        audience -> Text,
        kind -> Text,
        workflow -> Text,
        operation_id -> Nullable<Text>,
        stage -> Nullable<Text>,
        state -> Nullable<Text>,
        reason -> Nullable<Text>,
        owner -> Nullable<Text>,
        restore_cause -> Nullable<Text>,
        created_at -> Timestamptz,
        routed -> Bool,
    }
}

diesel::table! {
    routes (name) { name -> Text, free_at -> Timestamptz }
}

diesel::table! {
    dispatches (announcement_id, route) {
        announcement_id -> Text,
        route -> Text,
        tries -> Integer,
        due_at -> Nullable<Timestamptz>,
        outcome -> Nullable<Text>,
    }
}

diesel::joinable!(dispatches -> announcements (announcement_id));
diesel::allow_tables_to_appear_in_same_query!(announcements, dispatches);
