//! The one call that a committed attempt buys, and the recording of its outcome.

use std::time::Duration;

use tokio::{sync::oneshot, time::Instant};

use super::{
    Door, DoorError, Slot, Snapshot,
    job::{Call, Done, Work},
    lane::Committed,
    reservation::{Reservation, SendOrder},
    slots::Spent,
};
use crate::rules::{AttemptId, Cause, Command, Finding, OperationId, Reference, SendResult};

const RECORD_AGAIN_AFTER: Duration = Duration::from_millis(250);
/// While stopping, an outcome that cannot be recorded is given up after this long. Its attempt then expires.
const LAST_CHANCE: Duration = Duration::from_secs(10);

pub(super) struct Order {
    pub operation: OperationId,
    pub attempt: AttemptId,
    pub slot: Slot,
    pub deadline: Instant,
    pub errand: Errand,
}

pub(super) enum Errand {
    Send(SendOrder),
    /// `check` is a person's finding, and their note, which wait for this look-up.
    Lookup {
        reference: Reference,
        check: Option<(Finding, Option<String>)>,
    },
}

enum Ready {
    Send(Reservation),
    Lookup(Reference, Option<(Finding, Option<String>)>),
}

pub(super) fn start(door: &Door, committed: &Committed, order: Order) -> Call {
    let Order { operation, attempt, slot, deadline, errand } = order;
    let ready = match errand {
        Errand::Send(send) => Ready::Send(Reservation::new(committed, send, deadline)),
        Errand::Lookup { reference, check } => Ready::Lookup(reference, check),
    };
    let (finished, call) = oneshot::channel();
    let own = door.clone();
    let task = async move {
        let Some(client) = own.0.stations.get(&slot.destination).map(|station| &station.client) else { return };
        let (command, note) = match ready {
            Ready::Send(reservation) => (Command::SendEnded { attempt, result: client.send(reservation).await }, None),
            Ready::Lookup(reference, check) => match (client.lookup(&reference, deadline).await, check) {
                (result, Some((finding, note))) => (Command::Checked { attempt, result, finding }, note),
                (result, None) => (Command::LookupEnded { attempt, result }, None),
            },
        };
        let spent = if was_unreachable(&command) { slot.rest() } else { slot.spend() };
        let _ = finished.send(record(&own, Work::Tell { operation, command, note }, spent).await);
    };
    door.0.calls.spawn_on(task, &door.0.runtime);
    Call(Some(call))
}

fn was_unreachable(command: &Command) -> bool {
    matches!(command, Command::SendEnded { result: SendResult::NotApplied { cause: Cause::Unreachable, .. }, .. })
}

/// An outcome is worth keeping through a database outage: recorded late, it still counts as proof.
async fn record(door: &Door, work: Work, spent: Spent) -> Result<Snapshot, DoorError> {
    let work = std::sync::Arc::new(work);
    let mut pause = RECORD_AGAIN_AFTER;
    let (mut spent, mut give_up_at) = (Some(spent), None);
    loop {
        match door.queue(work.clone(), None, spent.take()).await.and_then(Done::into_snapshot) {
            Err(DoorError::Db(error)) if give_up_at.is_none_or(|at| Instant::now() < at) => {
                let operation = work.operation().map(OperationId::as_str);
                tracing::warn!(operation, %error, "an outcome is not recorded yet");
            }
            result => return result,
        }
        if door.0.calls.is_closed() {
            give_up_at.get_or_insert(Instant::now() + LAST_CHANCE);
        }
        tokio::time::sleep(pause).await;
        pause = (pause * 2).min(LAST_CHANCE / 2);
    }
}
