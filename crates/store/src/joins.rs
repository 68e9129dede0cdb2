//! Which tables may meet in one query. Allowing every pair would take long to compile.

use crate::schema::{
    accounts, announcements, audit, bulk_items, conflicts, dispatches, events, items, notes, operations, sign_ins,
    terms, unread_contacts,
};

diesel::joinable!(sign_ins -> accounts (account));
diesel::allow_tables_to_appear_in_same_query!(accounts, sign_ins);
diesel::joinable!(dispatches -> announcements (announcement_id));
diesel::allow_tables_to_appear_in_same_query!(announcements, dispatches);
diesel::allow_tables_to_appear_in_same_query!(bulk_items, operations);
diesel::joinable!(notes -> audit (audit_id));
diesel::allow_tables_to_appear_in_same_query!(audit, notes);
diesel::allow_tables_to_appear_in_same_query!(operations, terms);
diesel::allow_columns_to_appear_in_same_group_by_clause!(
    operations::reason,
    operations::destination,
    operations::state
);
diesel::allow_columns_to_appear_in_same_group_by_clause!(attempts::destination, attempts::kind, attempts::outcome);
diesel::allow_tables_to_appear_in_same_query!(events, unread_contacts);
diesel::allow_tables_to_appear_in_same_query!(events, conflicts);

diesel::allow_tables_to_appear_in_same_query!(items, operations);
