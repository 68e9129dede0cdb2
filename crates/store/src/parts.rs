//! Which parts a stage's items have, and how news travels between a part and the requests that depend on it.

use diesel::{
    prelude::*,
    sql_types::{Array, Bool, Text},
};
use rules::{Item, Judgement, Operation, OperationId, OperationState, Stage, StageName};

use super::{
    DbError,
    operations::from_json,
    prepared::Prepared,
    schema::{items, operations, wakeups},
    transaction::WriteDsl,
};

/// Of the requests that share one part.
const MOST_SHARERS: i64 = 10_000;

pub struct NewItem {
    pub operation: OperationId,
    pub stage: StageName,
    pub listing: u32,
    pub position: u32,
    pub key: String,
    pub part: Option<OperationId>,
    /// A [`Judgement`], as JSON.
    pub left_out_by: Option<String>,
}

#[derive(Clone)]
pub struct StoredItem {
    pub key: String,
    /// None if it was left out.
    pub part: Option<OperationId>,
    /// None once erased, too.
    pub left_out_by: Option<Judgement>,
}

impl From<&Item> for StoredItem {
    fn from(item: &Item) -> Self {
        Self {
            key: super::storable(&item.key),
            part: item.part.as_ref().ok().map(|part| part.id.clone()),
            left_out_by: item.part.as_ref().err().cloned(),
        }
    }
}

/// In their order. Empty until they are listed.
pub fn items_of(connection: &mut PgConnection, stage: &Stage) -> Result<Vec<StoredItem>, DbError> {
    let Some(parts) = &stage.parts else { return Ok(Vec::new()) };
    let rows: Vec<(String, Option<String>, Option<String>)> = items::table
        .filter(items::operation_id.eq(parts.listed_by.as_str()).and(items::stage.eq(stage.name.as_str())))
        .filter(items::listing.eq(parts.listing.cast_signed()))
        .order(items::position)
        .select((items::key, items::part_id, items::left_out_by))
        .load(connection)?;
    let item = |(key, part, judgement): (_, Option<String>, Option<String>)| {
        Ok(StoredItem {
            key,
            part: part.map(OperationId::new),
            left_out_by: judgement.as_deref().map(from_json).transpose()?,
        })
    };
    rows.into_iter().map(item).collect()
}

/// Every part that the request leads, whether or not its latest listing has it.
pub fn led_by(connection: &mut PgConnection, lead: &Operation) -> Result<Vec<OperationId>, DbError> {
    if lead.stages.iter().all(|stage| stage.parts.is_none()) {
        return Ok(Vec::new());
    }
    let led = operations::table.filter(operations::part_of.eq(lead.id.as_str())).select(operations::id);
    Ok(led.load::<String>(connection)?.into_iter().map(OperationId::new).collect())
}

/// The parts that `leads` answer for, in one of `states`.
pub fn in_states(
    connection: &mut PgConnection,
    leads: &[OperationId],
    states: &[OperationState],
    limit: i64,
) -> Result<Vec<OperationId>, DbError> {
    let ids = operations::table
        .filter(operations::part_of.eq_any(leads.iter().map(OperationId::as_str)))
        .filter(operations::state.eq_any(states.iter().map(|state| state.as_str())))
        .order(operations::id)
        .limit(limit)
        .select(operations::id);
    Ok(ids.load::<String>(connection)?.into_iter().map(OperationId::new).collect())
}

/// The requests that have any of `parts` among their items.
pub fn requests_with(connection: &mut PgConnection, parts: &[String]) -> Result<Vec<String>, DbError> {
    let listing = items::table.filter(items::part_id.eq_any(parts)).select(items::operation_id);
    Ok(listing.distinct().limit(MOST_SHARERS).load(connection)?)
}

/// Makes the unfinished parts of `leads` due, so that each follows its lead. Whoever holds a lead's lock may.
pub(super) fn recall(connection: &mut PgConnection, leads: &[OperationId]) -> Result<(), DbError> {
    if !leads.is_empty() {
        Prepared::new(
            "UPDATE operations SET queue = '', due_at = (SELECT db_now()) \
             WHERE part_of = ANY ($1) AND state <> ALL ('{completed,cancelled}')",
        )
        .bind::<Array<Text>, _>(leads.iter().map(OperationId::as_str).collect::<Vec<_>>())
        .write(connection)?;
    }
    Ok(())
}

/// Leaves word for the unfinished requests that share these parts, each with whether it was confirmed.
pub(super) fn wake_waiters(connection: &mut PgConnection, ended: &[(OperationId, bool)]) -> Result<(), DbError> {
    if !ended.is_empty() {
        let (parts, confirmed): (Vec<_>, Vec<_>) =
            ended.iter().map(|(id, confirmed)| (id.as_str(), *confirmed)).unzip();
        Prepared::new(
            "INSERT INTO wakeups SELECT operation_id, confirmed FROM ( \
                 SELECT DISTINCT operation_id, part, confirmed FROM unnest($1, $2) AS ended (part, confirmed) \
                 JOIN items ON part_id = part JOIN operations ON id = operation_id \
                 WHERE state <> ALL ('{completed,cancelled}') AND operation_id <> request_of(part)) AS waiters",
        )
        .bind::<Array<Text>, _>(parts)
        .bind::<Array<Bool>, _>(confirmed)
        .write(connection)?;
    }
    Ok(())
}

/// Requests that have word waiting.
pub fn woken(connection: &mut PgConnection, limit: i64) -> Result<Vec<OperationId>, DbError> {
    let ids = wakeups::table.select(wakeups::operation_id).distinct().limit(limit).load::<String>(connection)?;
    Ok(ids.into_iter().map(OperationId::new).collect())
}

/// Call it under the request's lock. Gives how many parts were confirmed, and how many ended otherwise.
pub fn take_wakeups(connection: &mut PgConnection, request: &OperationId) -> Result<(u32, u32), DbError> {
    let taken = diesel::delete(wakeups::table.filter(wakeups::operation_id.eq(request.as_str())));
    let confirmed: Vec<bool> = taken.returning(wakeups::confirmed).load(connection)?;
    let count = |wanted| confirmed.iter().filter(|it| **it == wanted).count() as u32;
    Ok((count(true), count(false)))
}
