//! The destinations that rest, and whose turn it is to try one.

use std::time::Duration;

use diesel::prelude::*;
use rules::{AttemptId, DestinationName, Failure, Outage, Time, WorkflowId};

use super::{
    DbError, Reach, installation, now,
    schema::{attempts, operations, outages},
    transaction::{WriteDsl, atomically},
};
use crate::listing::{COUNT_CAP, Count};

/// The right to make one call to a resting destination.
#[derive(Clone, Copy)]
pub struct Turn {
    /// When a send or a read last failed there.
    pub failed_at: Time,
    pub now: Time,
    /// Those made so far.
    pub tries: i32,
}

/// A rest, as people are shown it.
pub struct Rest {
    pub destination: DestinationName,
    pub outage: Outage,
    /// What the destination said to the latest send or read.
    pub complaint: Option<String>,
    /// The operations whose next step is a call to it.
    pub waiting: Count,
}

/// Changes nothing if it rests already.
pub fn begin(
    connection: &mut PgConnection,
    destination: &DestinationName,
    attempt: &AttemptId,
    failure: Failure,
) -> Result<bool, DbError> {
    let now = now(connection)?;
    let row = (
        outages::destination.eq(destination.as_str()),
        outages::kind.eq(failure.kind.as_str()),
        outages::since.eq(now),
        outages::tries.eq(1),
        outages::next_try_at.eq(now + failure.wait(1)),
        outages::failed_at.eq(now),
        outages::attempt_id.eq(attempt.as_str()),
        outages::is_of_read.eq(failure.is_of_read),
    );
    Ok(diesel::insert_into(outages::table).values(row).on_conflict_do_nothing().write(connection)? == 1)
}

/// After a try that failed. `attempt` is that try, unless it was a look-up.
pub fn prolong(
    connection: &mut PgConnection,
    destination: &DestinationName,
    attempt: Option<&AttemptId>,
    failure: Failure,
) -> Result<(), DbError> {
    atomically(connection, |connection| {
        let (row, now) = (outages::table.find(destination.as_str()), now(connection)?);
        let counted = diesel::update(row).set(outages::tries.eq(outages::tries + 1));
        let before = counted.returning((outages::failed_calls, outages::failed_searches));
        let Some((calls, searches)) = before.get_result::<(i32, i32)>(connection).optional()? else { return Ok(()) };
        let (calls, searches) = if attempt.is_some() { (calls + 1, 0) } else { (calls, searches + 1) };
        let wait = failure.wait(if attempt.is_some() { calls } else { searches }.unsigned_abs());
        let counts = (outages::failed_calls.eq(calls), outages::failed_searches.eq(searches));
        let latest = attempt.map(|id| {
            (
                outages::kind.eq(failure.kind.as_str()),
                outages::failed_at.eq(now),
                outages::attempt_id.eq(id.as_str()),
                outages::is_of_read.eq(failure.is_of_read),
            )
        });
        diesel::update(row).set((outages::next_try_at.eq(now + wait), counts, latest)).write_one(connection)
    })
}

pub fn end(connection: &mut PgConnection, destination: &DestinationName) -> Result<bool, DbError> {
    Ok(diesel::delete(outages::table.find(destination.as_str())).write(connection)? == 1)
}

/// A read that works ends only a rest that reads have kept up.
pub fn end_if_of_reads(connection: &mut PgConnection, destination: &DestinationName) -> Result<bool, DbError> {
    let row = outages::table.find(destination.as_str()).filter(outages::is_of_read);
    Ok(diesel::delete(row).write(connection)? == 1)
}

/// Ends the rests that nothing is left to try, so that later work does not meet an outage that is long over.
pub fn end_idle(connection: &mut PgConnection) -> Result<(), DbError> {
    diesel::sql_query(
        "DELETE FROM outages WHERE failed_at < (SELECT db_now()) - interval '1 hour' \
         AND NOT EXISTS (SELECT FROM operations WHERE queue = outages.destination AND due_at IS NOT NULL)",
    )
    .write(connection)
    .map(drop)
}

/// So that a search which fails now and then costs a short wait each time, and not an ever longer one. It counts as a
/// try, or doubts would keep the turn from sends.
pub fn search_worked(connection: &mut PgConnection, destination: &DestinationName) -> Result<(), DbError> {
    let afresh = (
        outages::next_try_at.eq(now(connection)?),
        outages::failed_searches.eq(0),
        outages::tries.eq(outages::tries + 1),
    );
    diesel::update(outages::table.find(destination.as_str())).set(afresh).write(connection).map(drop)
}

/// Brings the next try forward, if it rests.
pub fn try_now(connection: &mut PgConnection, destination: &DestinationName) -> Result<(), DbError> {
    let now = now(connection)?;
    diesel::update(outages::table.find(destination.as_str()))
        .set(outages::next_try_at.eq(now))
        .write(connection)
        .map(drop)
}

pub fn is_resting(connection: &mut PgConnection, destination: &DestinationName) -> Result<bool, DbError> {
    Ok(diesel::select(diesel::dsl::exists(outages::table.find(destination.as_str()))).get_result(connection)?)
}

/// None unless a try is due. No other server gets a turn until this one's call has ended, or `lease` has passed.
pub fn take_turn(
    connection: &mut PgConnection,
    destination: &DestinationName,
    lease: Duration,
) -> Result<Option<Turn>, DbError> {
    atomically(connection, |connection| {
        let now = now(connection)?;
        let due = outages::table.find(destination.as_str()).filter(outages::next_try_at.le(now));
        let taken = diesel::update(due)
            .set(outages::next_try_at.eq(now + lease))
            .returning((outages::failed_at, outages::tries));
        Ok(taken.get_result(connection).optional()?.map(|(failed_at, tries)| Turn { failed_at, now, tries }))
    })
}

/// A rest is the destination's. Its complaint and its queue are the reader's own.
pub fn all(connection: &mut PgConnection, reach: &Reach) -> Result<Vec<Rest>, DbError> {
    let mut rests = Vec::new();
    for (destination, outage) in installation::surroundings(connection)?.outages {
        let attempt = outages::table
            .find(destination.as_str())
            .select(outages::attempt_id)
            .first::<String>(connection)
            .optional()?;
        let mut complaint = None;
        if let Some((operation, id)) = attempt.and_then(|id| Some((AttemptId::new(&id).operation()?, id))) {
            let row = attempts::table.filter(attempts::operation_id.eq(operation.as_str()).and(attempts::id.eq(id)));
            let said = row.select((attempts::workflow, attempts::detail)).first::<(String, Option<String>)>(connection);
            complaint =
                said.optional()?.filter(|(workflow, _)| reach.sees(&WorkflowId::new(workflow))).and_then(|it| it.1);
        }
        let queued =
            operations::table.filter(operations::queue.eq(destination.as_str()).and(operations::due_at.is_not_null()));
        let queued = reach
            .workflows()
            .into_iter()
            .fold(queued.into_boxed(), |it, seen| it.filter(operations::workflow.eq_any(seen)));
        let waiting =
            Count::up_to(COUNT_CAP, queued.select(operations::events).limit(COUNT_CAP + 1).execute(connection)?);
        rests.push(Rest { destination, outage, complaint, waiting });
    }
    Ok(rests)
}
