//! The other data that came under each key, kept beside the operation so that its record stays small.

use diesel::prelude::*;
use rules::{Digest, EventOutcome, OperationId, PayloadId};

use super::{
    DbError,
    schema::{conflicts, events},
};

pub struct Conflict {
    pub operation: OperationId,
    pub fingerprint: Digest,
    pub event: PayloadId,
    /// Its place in the operation's queue, if the record had no room for it.
    pub queue_number: Option<u32>,
}

/// `unwritten` are those that this transaction has yet to write.
pub fn is_known(
    connection: &mut PgConnection,
    unwritten: &[Conflict],
    operations: &[&OperationId],
    fingerprint: &Digest,
) -> Result<bool, DbError> {
    let stored = conflicts::table
        .filter(conflicts::operation_id.eq_any(operations.iter().map(|id| id.as_str())))
        .filter(conflicts::fingerprint.eq(fingerprint.as_str()));
    Ok(unwritten.iter().any(|it| it.fingerprint == *fingerprint && operations.contains(&&it.operation))
        || diesel::select(diesel::dsl::exists(stored)).get_result(connection)?)
}

/// Whether the event that first brought this conflict has been erased. With `any_event`, whether any conflict's has.
pub fn was_erased(
    connection: &mut PgConnection,
    operations: &[&OperationId],
    fingerprint: &Digest,
    any_event: bool,
) -> Result<bool, DbError> {
    let ids: Vec<_> = operations.iter().map(|id| id.as_str()).collect();
    let first = conflicts::table
        .filter(conflicts::operation_id.eq_any(&ids).and(conflicts::fingerprint.eq(fingerprint.as_str())))
        .select(conflicts::event_id);
    let erased = events::table
        .filter(events::operation_id.eq_any(&ids).and(events::body.is_null()))
        .filter(events::outcome.eq(EventOutcome::Conflict.as_str()))
        .filter(events::id.eq_any(first).or(any_event.into_sql::<diesel::sql_types::Bool>()));
    Ok(diesel::select(diesel::dsl::exists(erased)).get_result(connection)?)
}

/// The event and fingerprint at `number` in the operation's queue.
pub fn queued(
    connection: &mut PgConnection,
    unwritten: &[Conflict],
    operation: &OperationId,
    number: u32,
) -> Result<(PayloadId, Digest), DbError> {
    if let Some(it) = unwritten.iter().find(|it| it.operation == *operation && it.queue_number == Some(number)) {
        return Ok((it.event.clone(), it.fingerprint.clone()));
    }
    let (event, fingerprint): (String, String) = conflicts::table
        .filter(conflicts::operation_id.eq(operation.as_str()).and(conflicts::queue_number.eq(number.cast_signed())))
        .select((conflicts::event_id, conflicts::fingerprint))
        .first(connection)?;
    Ok((PayloadId::new(event), Digest::new(fingerprint)))
}
