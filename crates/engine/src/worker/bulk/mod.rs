//! Takes the items of bulk jobs through the door, a few at a time for each destination, as the person who asked.

use std::{collections::HashMap, time::Duration};

use diesel::PgConnection;
use futures_util::future::join_all;
use rules::{Actor, DestinationName, Refusal};
use store::{
    DbError,
    accounts::{self, Role},
    bulk::{
        self, BulkItem, BulkJob,
        queue::{self, ItemOutcome},
    },
};
use tokio_util::{sync::CancellationToken, task::AbortOnDropHandle};

use crate::door::{ActionRequest, Door, DoorError, POLL};

/// For each destination. More would be faster, but take connections from intake and slip past a stop.
const MOST_IN_HAND: usize = 4;
/// How long an item that the door cannot process keeps out of the others' way.
const SET_ASIDE_FOR: Duration = Duration::from_secs(30);

/// An item that is in hand at `stop` is taken again later, as after a crash.
pub async fn run(door: Door, stop: CancellationToken) {
    let mut lanes = HashMap::<DestinationName, AbortOnDropHandle<()>>::new();
    let work = async {
        loop {
            lanes.retain(|_, lane| !lane.is_finished());
            let destinations = door.db().run(queue::destinations).await.unwrap_or_else(|error| {
                tracing::debug!(%error, "cannot look for bulk actions");
                Vec::new()
            });
            for destination in destinations {
                let start = || AbortOnDropHandle::new(tokio::spawn(lane(door.latest(), destination.clone())));
                lanes.entry(destination.clone()).or_insert_with(start);
            }
            tokio::time::sleep(POLL).await;
        }
    };
    stop.run_until_cancelled(work).await;
}

async fn lane(door: Door, destination: DestinationName) {
    let hands = door.config().destinations.get(&destination).map_or(1, |it| it.concurrency.min(MOST_IN_HAND));
    let drained = join_all((0..hands).map(|_| drain(&door, &destination))).await;
    if let Some(error) = drained.into_iter().find_map(Result::err) {
        tracing::warn!(%destination, %error, "a bulk action is interrupted, and will go on");
    }
}

async fn drain(door: &Door, destination: &DestinationName) -> Result<(), DbError> {
    loop {
        let destination = destination.clone();
        let taken = door.db().run(move |connection| take_allowed(connection, &destination)).await?;
        let Some((job, item)) = taken else { return Ok(()) };
        let verdict = act(door, &job, &item).await;
        door.db().run(move |connection| queue::settle(connection, &job.id, &item, verdict)).await?;
    }
}

/// Stops each job that it meets whose account is disabled or no longer an operator.
fn take_allowed(
    connection: &mut PgConnection,
    destination: &DestinationName,
) -> Result<Option<(BulkJob, BulkItem)>, DbError> {
    while let Some((job, item)) = queue::take(connection, destination)? {
        if accounts::get(connection, &job.account)?.is_some_and(|it| it.is_active() && it.has(Role::Operator)) {
            return Ok(Some((job, item)));
        }
        bulk::stop(connection, &job, &Actor::Worker)?;
    }
    Ok(None)
}

async fn act(door: &Door, job: &BulkJob, item: &BulkItem) -> ItemOutcome {
    let actor = Actor::Person(job.account.clone());
    let request = ActionRequest {
        operation: item.operation.clone(),
        actor: actor.clone(),
        revision: Some(item.revision),
        ask: job.action.ask(item.stage.clone()),
        note: job.note.clone(),
        supplied: None,
    };
    match door.act(request).await {
        Ok(_) => ItemOutcome::Done,
        // It went through, and its server stopped before it could say so.
        Err(DoorError::Refused(Refusal::Stale { by: Some(act) }))
            if (&act.actor, act.action, act.revision - 1) == (&actor, job.action.action(), item.revision) =>
        {
            ItemOutcome::Done
        }
        Err(DoorError::Busy | DoorError::OutOfDate | DoorError::Refused(Refusal::Paused | Refusal::AttemptOpen)) => {
            ItemOutcome::Later(POLL)
        }
        Err(DoorError::Refused(refusal)) => ItemOutcome::Refused(refusal),
        Err(error @ (DoorError::Db(_) | DoorError::NoSuchOperation)) => {
            tracing::warn!(operation = %item.operation, %error, "an item of a bulk action will be tried again later");
            ItemOutcome::Later(SET_ASIDE_FOR)
        }
    }
}
