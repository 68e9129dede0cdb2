//! Removing payloads, content and free text, and finding what is due for that.

use diesel::{
    prelude::*,
    sql_types::{Array, BigInt, Bool, Nullable, Text, Timestamptz},
};
use rules::{Operation, OperationId, Time, WorkflowId};

use super::{
    DbError,
    schema::operations,
    search_terms::{SearchTermKind, normalise},
    storable,
    transaction::WriteDsl,
};

/// An operation whose record the rules have just erased.
pub struct Erased {
    /// As it was before.
    pub operation: Operation,
    /// A person's erasure, which also takes the key and the contact. Otherwise it is retention.
    pub of_person: bool,
}

const FORGET_EVENT: &str = "body = NULL, data = NULL, contact = NULL, delivery_id = NULL, \
                            origin = json_build_object('source', substring(origin FROM '\"source\":\"([^\"]*)\"'))::text";

pub(super) fn erase_rows(connection: &mut PgConnection, erased: &Erased) -> Result<(), DbError> {
    let Erased { operation, of_person } = erased;
    let named: Vec<_> = operation.key.iter().flatten().chain(operation.contacts()).map(|it| normalise(it)).collect();
    let addresses = operation.stages.iter().flat_map(|stage| &stage.recipients);
    let addresses: Vec<_> = addresses.map(|it| storable(&it.address).to_ascii_lowercase()).collect();
    // A split-off operation's own event is filed under the operation that it came from.
    let is_split = operation.linked(rules::Relation::SplitFrom).is_some();
    // An event about another contact, which came under this key, is that contact's to erase.
    diesel::sql_query(format!(
        "WITH own_events AS (UPDATE events SET {FORGET_EVENT} \
                         WHERE body IS NOT NULL AND (id = $6 OR operation_id = $1 \
                                                     AND (contact IS NULL OR contact = ANY ($4) OR NOT $2))), \
              ignored AS (UPDATE events SET {FORGET_EVENT} \
                          WHERE rerun_as IN (SELECT id FROM events WHERE operation_id = $1 \
                                               AND (contact IS NULL OR contact = ANY ($4) OR NOT $2))), \
              corrections AS (UPDATE corrections SET data = NULL WHERE operation_id = $1 OR id = $5), \
              taken_over AS (UPDATE versions AS old SET content = NULL, digest = '' \
                             WHERE $2 AND operation_id IN (SELECT part_id FROM items WHERE operation_id = $1) \
                               AND number < (SELECT max(number) FROM versions WHERE operation_id = old.operation_id)), \
              versions AS (UPDATE versions SET content = NULL, digest = '' WHERE operation_id = $1), \
         files AS (DELETE FROM files WHERE operation_id = $1), \
              notes AS (DELETE FROM notes WHERE audit_id IN (SELECT id FROM audit WHERE operation_id = $1 \
                UNION SELECT audit_id FROM bulk_jobs JOIN bulk_items ON job_id = id WHERE operation_id = $1)), \
              items AS (UPDATE items SET left_out_by = NULL, key = CASE WHEN $2 THEN '' ELSE key END \
                        WHERE operation_id = $1), \
              addresses AS (DELETE FROM terms WHERE operation_id = $1 AND kind = '{address}'), \
              names AS (DELETE FROM terms WHERE $2 AND term = ANY ($3) AND kind IN ('{key}', '{contact}') \
                                            AND operation_id = $1) \
         SELECT",
        address = SearchTermKind::Address,
        key = SearchTermKind::Key,
        contact = SearchTermKind::Contact,
    ))
    .bind::<Text, _>(operation.id.as_str())
    .bind::<Bool, _>(of_person)
    .bind::<Array<Text>, _>(named)
    .bind::<Array<Text>, _>(operation.contacts().map(|it| storable(it)).collect::<Vec<_>>())
    .bind::<Text, _>(if *of_person && operation.part.is_none() { operation.payload().as_str() } else { "" })
    .bind::<Text, _>(if *of_person && is_split { operation.first_event.as_str() } else { "" })
    .execute(connection)?;
    super::receipts::erase(connection, &operation.id, if *of_person { &addresses } else { &[] })
}

/// Erases the contact's events that no operation of theirs owns: ignored ones, and those under another's key.
pub fn erase_stray_events(
    connection: &mut PgConnection,
    workflow: &WorkflowId,
    contact: &str,
) -> Result<usize, DbError> {
    diesel::sql_query(format!("UPDATE events SET {FORGET_EVENT} WHERE workflow = $1 AND contact = $2"))
        .bind::<Text, _>(workflow.as_str())
        .bind::<Text, _>(storable(contact))
        .write(connection)
}

/// Erases up to `limit` ignored events, and every unmatched delivery report, from before `cutoff`.
pub fn expire_strays(connection: &mut PgConnection, cutoff: Time, limit: i64) -> Result<usize, DbError> {
    diesel::sql_query(format!(
        "WITH reports AS (DELETE FROM receipts WHERE operation_id IS NULL AND received_at < $1) \
         UPDATE events SET {FORGET_EVENT} WHERE id IN \
           (SELECT id FROM events WHERE operation_id IS NULL AND body IS NOT NULL AND received_at < $1 LIMIT $2)"
    ))
    .bind::<Timestamptz, _>(cutoff)
    .bind::<BigInt, _>(limit)
    .write(connection)
}

/// Operations that finished before `cutoff` and still hold data, from after `from` on, with when each finished.
pub fn expired(
    connection: &mut PgConnection,
    cutoff: Time,
    from: Option<(Time, OperationId)>,
    limit: i64,
) -> Result<Vec<(Time, OperationId)>, DbError> {
    #[derive(QueryableByName)]
    #[diesel(table_name = operations)]
    struct Row {
        state_since: Time,
        id: String,
    }
    let (time, id) = from.unzip();
    let rows: Vec<Row> = diesel::sql_query(
        "SELECT state_since, id FROM operations WHERE erasable AND state_since < $1 \
           AND (state_since, id) > (coalesce($2, '-infinity'), coalesce($3, '')) ORDER BY state_since, id LIMIT $4",
    )
    .bind::<Timestamptz, _>(cutoff)
    .bind::<Nullable<Timestamptz>, _>(time)
    .bind::<Nullable<Text>, _>(id.as_ref().map(OperationId::as_str))
    .bind::<BigInt, _>(limit)
    .load(connection)?;
    Ok(rows.into_iter().map(|row| (row.state_since, OperationId::new(row.id))).collect())
}
