//! Takes the items of bulk jobs through the door, a few at a time for each destination, as the person who asked.

use rules::{Ask, Command};
use std::{collections::HashMap, sync::Arc, time::Duration};
use store::bulk::BulkAction;

use diesel::PgConnection;
use futures_util::future::join_all;
use rules::{Actor, DestinationName, Refusal};
use store::{
    DbError, Reach, accounts,
    bulk::{
        self, BulkItem, BulkJob,
        queue::{self, ItemOutcome},
    },
};
use tokio_util::{sync::CancellationToken, task::AbortOnDropHandle};

use super::poll::Wakes;
use crate::door::{ActionRequest, Door, DoorError, POLL};

/// For each destination. More would be faster, but take connections from intake and slip past a stop.
const MOST_IN_HAND: usize = 4;
/// How long an item that the door cannot process keeps out of the others' way.
const SET_ASIDE_FOR: Duration = Duration::from_secs(30);

/// An item that is in hand at `stop` is taken again later, as after a crash.
pub(super) async fn run(door: Door, wakes: Arc<Wakes>, stop: CancellationToken) {
    let mut lanes = HashMap::<Option<DestinationName>, AbortOnDropHandle<()>>::new();
    let work = async {
        loop {
            wakes.bulk.notified().await;
            lanes.retain(|_, lane| !lane.is_finished());
            let destinations = door.db().run(queue::destinations).await.unwrap_or_else(|error| {
                tracing::debug!(%error, "cannot look for bulk actions");
                Vec::new()
            });
            for destination in destinations {
                let start = || AbortOnDropHandle::new(tokio::spawn(lane(door.latest(), destination.clone())));
                lanes.entry(destination.clone()).or_insert_with(start);
            }
        }
    };
    stop.run_until_cancelled(work).await;
}

/// `destination` is None for the items that make no call.
async fn lane(door: Door, destination: Option<DestinationName>) {
    let configured = destination.as_ref().and_then(|name| door.config().destinations.get(name));
    let hands = configured.map_or(MOST_IN_HAND, |it| it.concurrency.min(MOST_IN_HAND));
    let drained = join_all((0..hands).map(|_| drain(&door, destination.as_ref()))).await;
    if let Some(error) = drained.into_iter().find_map(Result::err) {
        tracing::warn!(?destination, %error, "a bulk action is interrupted, and will go on");
    }
}

async fn drain(door: &Door, destination: Option<&DestinationName>) -> Result<(), DbError> {
    let try_within = destination.map(|name| door.try_within(name)).unwrap_or_default();
    loop {
        let destination = destination.cloned();
        let taken = door.db().run(move |connection| take_allowed(connection, destination.as_ref(), try_within)).await?;
        let Some((job, item, reach)) = taken else { return Ok(()) };
        let verdict = outcome_of(act(door, &job, &item, reach).await, &job, &item);
        let settle = move |connection: &mut _| {
            // If the item was a resting destination's try and was refused, the next need not wait.
            if let (Some(destination), ItemOutcome::Refused(_)) = (&item.destination, &verdict) {
                store::outages::try_now(connection, destination)?;
            }
            queue::settle(connection, &job.id, &item, verdict)
        };
        door.db().run(settle).await?;
    }
}

/// Stops each job that it meets whose account is disabled or has lost the role or a team.
fn take_allowed(
    connection: &mut PgConnection,
    destination: Option<&DestinationName>,
    try_within: Duration,
) -> Result<Option<(BulkJob, BulkItem, Reach)>, DbError> {
    while let Some((job, item)) = queue::take(connection, destination, try_within)? {
        let account = accounts::get(connection, &job.account)?.filter(|it| it.is_active() && it.has(job.action.role()));
        if let Some(reach) = account.map(|it| it.reach(connection)).transpose()?.filter(|reach| job.is_within(reach)) {
            return Ok(Some((job, item, reach)));
        }
        bulk::stop(connection, &job, &Actor::Worker)?;
    }
    Ok(None)
}

/// Gives the number of the call that it made.
async fn act(door: &Door, job: &BulkJob, item: &BulkItem, reach: Reach) -> Result<Option<u32>, DoorError> {
    let (actor, revision) = (Actor::Person(job.account.clone()), Some(item.revision));
    let seen = door.read(&reach, &item.operation).await?;
    // What is asked is read from the operation, so that must still be what the person saw.
    seen.try_out(Command::Ask { actor: actor.clone(), revision, request: Ask::Note })?;
    let stage = seen.operation.stages.iter().find(|stage| stage.name == item.stage).ok_or(Refusal::NoSuchStage)?;
    let ask = job.action.ask(&seen.operation, stage, job.choice.as_deref(), item.subject.as_deref())?;
    if job.action == BulkAction::Resume
        && seen.context().is_resting(&stage.destination)
        && door.fails_search(&seen, stage).await?
    {
        return Err(DoorError::Busy);
    }
    let (operation, note) = (item.operation.clone(), job.note.clone());
    let acted = door.act(ActionRequest { operation, actor, reach, revision, ask, note, supplied: None }).await?;
    let call =
        acted.snapshot.operation.attempts().find(|it| Some(&it.id) == acted.attempt.as_ref()).map(|it| it.number);
    if let Some(destination) = item.destination.as_ref().filter(|name| seen.context().is_resting(name)) {
        acted.call.finished(door.try_within(destination)).await;
    }
    Ok(call)
}

fn outcome_of(acted: Result<Option<u32>, DoorError>, job: &BulkJob, item: &BulkItem) -> ItemOutcome {
    match acted {
        Ok(call) => ItemOutcome::Done(call),
        // It went through, and its server stopped before it could say so.
        Err(DoorError::Refused(Refusal::Stale { by: Some(act) }))
            if (act.actor.person(), act.action, act.revision - 1)
                == (Some(&job.account), job.action.action(), item.revision) =>
        {
            ItemOutcome::Done(None)
        }
        Err(
            DoorError::Busy
            | DoorError::RateLimited(_)
            | DoorError::OutOfDate
            | DoorError::Refused(Refusal::Paused | Refusal::AttemptOpen),
        ) => ItemOutcome::Later(POLL),
        Err(DoorError::Refused(refusal)) => ItemOutcome::Refused(refusal),
        Err(error @ (DoorError::Db(_) | DoorError::NoSuchOperation)) => {
            tracing::warn!(operation = %item.operation, %error, "an item of a bulk action will be tried again later");
            ItemOutcome::Later(SET_ASIDE_FOR)
        }
    }
}
