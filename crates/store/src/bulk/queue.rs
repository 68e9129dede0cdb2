//! How servers share the items that wait.

use super::BulkAction;
use std::time::Duration;

use diesel::prelude::*;
use rules::{DestinationName, OperationId, Refusal, StageName};

use super::{BulkItem, BulkJob, ItemState, JobId};
use crate::{
    DbError, now, outages,
    schema::{bulk_items, pauses},
    transaction::{WriteDsl, atomically},
};

/// Longer than the door waits for room. It only spares work: the revision is what prevents a second action.
const IN_HAND_FOR: Duration = Duration::from_secs(15);

/// What the door made of an item.
pub enum ItemOutcome {
    /// With the number of the call that it made.
    Done(Option<u32>),
    Refused(Refusal),
    Later(Duration),
}

/// Those where an item waits. None stands for the items that make no call.
pub fn destinations(connection: &mut PgConnection) -> Result<Vec<Option<DestinationName>>, DbError> {
    let waiting = bulk_items::table.filter(bulk_items::state.eq(ItemState::Waiting.as_str()));
    let names: Vec<String> = waiting.select(bulk_items::destination).distinct().load(connection)?;
    Ok(names.into_iter().map(|name| (!name.is_empty()).then(|| DestinationName::new(name))).collect())
}

/// The next item that is due at a destination, unless that is paused. If it rests, an item that sends is its next try, which may
/// take up to `try_within`.
pub fn take(
    connection: &mut PgConnection,
    destination: Option<&DestinationName>,
    try_within: Duration,
) -> Result<Option<(BulkJob, BulkItem)>, DbError> {
    let name = destination.map_or("", DestinationName::as_str);
    atomically(connection, |connection| {
        if pauses::table.find(name).select(pauses::paused).first(connection).optional()? == Some(true) {
            return Ok(None);
        }
        let now = now(connection)?;
        let next = bulk_items::table
            .filter(bulk_items::state.eq(ItemState::Waiting.as_str()))
            .filter(bulk_items::destination.eq(name))
            .filter(bulk_items::due_at.le(now))
            .order((bulk_items::due_at, bulk_items::position))
            .select((
                bulk_items::job_id,
                bulk_items::operation_id,
                bulk_items::stage,
                bulk_items::revision,
                bulk_items::subject,
            ))
            .for_update()
            .skip_locked();
        let next: Option<(String, String, String, i64, Option<String>)> = next.first(connection).optional()?;
        let Some((job, operation, stage, revision, subject)) = next else { return Ok(None) };
        let Some(job) = super::get(connection, &crate::Reach::whole(), &JobId(job))? else { return Ok(None) };
        if let Some(destination) = destination.filter(|_| job.action == BulkAction::Resume)
            && outages::is_resting(connection, destination)?
            && outages::take_turn(connection, destination, try_within)?.is_none()
        {
            return Ok(None);
        }
        let taken = diesel::update(bulk_items::table.find((&job.id.0, &operation)));
        taken.set(bulk_items::due_at.eq(now + IN_HAND_FOR)).write_one(connection)?;
        let item = BulkItem {
            operation: OperationId::new(operation),
            stage: StageName::new(stage),
            destination: destination.cloned(),
            subject,
            revision: revision.try_into().map_err(|_| DbError::Unreadable(format!("revision {revision}")))?,
        };
        Ok(Some((job, item)))
    })
}

/// Done is final, and outranks a stop that came while the item was in hand.
pub fn settle(
    connection: &mut PgConnection,
    job: &JobId,
    item: &BulkItem,
    verdict: ItemOutcome,
) -> Result<(), DbError> {
    let row = bulk_items::table.find((&job.0, item.operation.as_str()));
    let waiting = diesel::update(row.filter(bulk_items::state.eq(ItemState::Waiting.as_str())));
    let ended = |state: ItemState, refusal| (bulk_items::state.eq(state.as_str()), bulk_items::refusal.eq(refusal));
    match verdict {
        ItemOutcome::Done(call) => {
            let call = call.map(|number| bulk_items::attempt.eq(number.cast_signed()));
            diesel::update(row).set((ended(ItemState::Done, None), call)).write_one(connection).map(|()| 1)
        }
        ItemOutcome::Refused(refusal) => waiting.set(ended(ItemState::Refused, Some(refusal.code()))).write(connection),
        ItemOutcome::Later(wait) => waiting.set(bulk_items::due_at.eq(now(connection)? + wait)).write(connection),
    }?;
    Ok(())
}
