use crate::schema::operations;

diesel::table! {
    bulk_jobs (id) {
        id -> Text,
        action -> Text,
        account -> Text,
        created_at -> Timestamptz,
        audit_id -> Text,
        stopped_at -> Nullable<Timestamptz>,
        stopped_by -> Nullable<Text>,
    }
}

diesel::table! {
    bulk_items (job_id, operation_id) {
        job_id -> Text,
        operation_id -> Text,
        position -> Integer,
        stage -> Text,
        destination -> Text,
        revision -> BigInt,
        state -> Text,
        refusal -> Nullable<Text>,
        due_at -> Timestamptz,
    }
}

diesel::allow_tables_to_appear_in_same_query!(bulk_items, operations);
