//! Delivery reports, matched or not, and what is needed to take each of them once.

pub mod mailboxes;
pub mod tokens;

use diesel::{
    dsl::sql,
    prelude::*,
    sql_types::{Array, Bool, Nullable, Text},
    upsert::excluded,
};
use rules::{Delivery, DestinationName, Digest, OperationId, StageName, Time};

use super::{DbError, Reach, fresh_id, now, storable, transaction::WriteDsl};
use crate::schema::receipts;

const ROWS_AT_ONCE: usize = 1000;

/// What one report said of one recipient.
#[derive(Clone, Debug)]
pub struct Receipt {
    /// Sorts by time.
    pub id: String,
    pub destination: DestinationName,
    pub received_at: Time,
    /// None if it matched no send.
    pub about: Option<(OperationId, StageName)>,
    pub recipient: String,
    /// [`Delivery::Unconfirmed`] if it proves acceptance only.
    pub delivery: Delivery,
    /// The reporter's words, on one line.
    pub detail: String,
    /// The report's own fields, as text.
    pub evidence: String,
}

pub struct NewReceipt {
    pub fingerprint: Digest,
    pub about: Option<(OperationId, StageName)>,
    pub recipient: String,
    pub delivery: Delivery,
    pub detail: String,
    pub evidence: String,
}

#[derive(Insertable, Queryable)]
#[diesel(table_name = receipts, treat_none_as_default_value = false)]
struct Row {
    id: String,
    fingerprint: String,
    destination: String,
    received_at: Time,
    operation_id: Option<String>,
    stage: Option<String>,
    recipient: String,
    delivery: String,
    detail: String,
    evidence: String,
}

fn read(rows: Vec<Row>) -> Result<Vec<Receipt>, DbError> {
    let receipt = |row: Row| {
        Ok(Receipt {
            delivery: row.delivery.parse().map_err(|_| DbError::Unreadable(format!("receipt {}", row.id)))?,
            id: row.id,
            destination: DestinationName::new(row.destination),
            received_at: row.received_at,
            about: row.operation_id.map(OperationId::new).zip(row.stage.map(StageName::new)),
            recipient: row.recipient,
            detail: row.detail,
            evidence: row.evidence,
        })
    };
    rows.into_iter().map(receipt).collect()
}

fn folded(address: &str) -> String {
    storable(address).to_ascii_lowercase()
}

/// A repeat adds nothing, unless it matches a send that its first arrival did not.
pub fn keep(connection: &mut PgConnection, destination: &DestinationName, new: Vec<NewReceipt>) -> Result<(), DbError> {
    let received_at = now(connection)?;
    let row = |new: NewReceipt| {
        let (operation_id, stage) = new.about.map(|(id, stage)| (id.to_string(), stage.to_string())).unzip();
        Row {
            id: fresh_id("rcp"),
            fingerprint: new.fingerprint.to_string(),
            destination: destination.to_string(),
            received_at,
            operation_id,
            stage,
            recipient: folded(&new.recipient),
            delivery: new.delivery.to_string(),
            detail: storable(&new.detail),
            evidence: storable(&new.evidence),
        }
    };
    let mut rows: Vec<_> = new.into_iter().map(row).collect();
    // One order for every writer, so that two cannot deadlock; and one statement cannot touch a row twice.
    rows.sort_by(|a, b| a.fingerprint.cmp(&b.fingerprint));
    rows.dedup_by(|a, b| a.fingerprint == b.fingerprint);
    for rows in rows.chunks(ROWS_AT_ONCE) {
        let upsert =
            diesel::insert_into(receipts::table).values(rows).on_conflict(receipts::fingerprint).do_update().set((
                receipts::operation_id.eq(excluded(receipts::operation_id)),
                receipts::stage.eq(excluded(receipts::stage)),
            ));
        diesel::query_dsl::methods::FilterDsl::filter(upsert, receipts::operation_id.is_null()).write(connection)?;
    }
    Ok(())
}

/// Oldest first.
pub fn of_operation(connection: &mut PgConnection, operation: &OperationId) -> Result<Vec<Receipt>, DbError> {
    read(receipts::table.filter(receipts::operation_id.eq(operation.as_str())).order(receipts::id).load(connection)?)
}

/// Newest first. `before` is the id of the last receipt on the previous page.
/// They are no team's, so only someone who sees everything reads them.
pub fn unmatched(
    connection: &mut PgConnection,
    reach: &Reach,
    before: Option<&str>,
    limit: i64,
) -> Result<Vec<Receipt>, DbError> {
    if !reach.is_whole() {
        return Ok(Vec::new());
    }
    let mut query = receipts::table.filter(receipts::operation_id.is_null()).into_boxed();
    if let Some(before) = before {
        query = query.filter(receipts::id.lt(storable(before)));
    }
    read(query.order(receipts::id.desc()).limit(limit).load(connection)?)
}

/// The latest bounce of each of these bare addresses that has ever had one.
pub fn last_bounces(
    connection: &mut PgConnection,
    reach: &Reach,
    addresses: &[String],
) -> Result<Vec<Receipt>, DbError> {
    let is_seen = sql::<Bool>(
        "(SELECT seen IS NULL OR (SELECT workflow FROM operations WHERE id = operation_id) = ANY (seen) FROM (SELECT ",
    )
    .bind::<Nullable<Array<Text>>, _>(reach.workflows())
    .sql(") AS reach (seen))");
    let bounces = receipts::table
        .filter(receipts::delivery.eq(Delivery::Bounced.as_str()).and(is_seen))
        .filter(receipts::recipient.eq_any(addresses.iter().map(|address| folded(address))))
        .distinct_on(receipts::recipient)
        .order((receipts::recipient, receipts::id.desc()));
    read(bounces.load(connection)?)
}

/// Removes the operation's reports, and the unmatched ones about the bare addresses that it wrote to.
pub fn erase(connection: &mut PgConnection, operation: &OperationId, addresses: &[String]) -> Result<(), DbError> {
    let theirs = receipts::recipient.eq_any(addresses.iter().map(|address| folded(address)));
    diesel::delete(receipts::table.filter(receipts::operation_id.eq(operation.as_str()))).execute(connection)?;
    diesel::delete(receipts::table.filter(receipts::operation_id.is_null()).filter(theirs)).execute(connection)?;
    Ok(())
}
