//! Asks the database once a second what there is to do, and wakes the loops that have work. The others cost nothing.

use std::sync::Arc;

use store::{queue, restores};
use tokio::sync::Notify;
use tokio_util::sync::CancellationToken;

use crate::door::{Door, POLL};

/// For the loops that serve no queue.
#[derive(Default)]
pub struct Wakes {
    pub bulk: Notify,
    pub catch_up: Notify,
}

pub async fn run(door: Door, wakes: Arc<Wakes>, stop: CancellationToken) {
    let work = async {
        loop {
            let (db, names) = (door.db().clone(), Vec::from_iter(door.config().destinations.keys().cloned()));
            let look = move |connection: &mut _| {
                restores::stop_if_newer(connection, db.memory())?;
                queue::pending(connection, &names, POLL)
            };
            match door.db().run(look).await {
                Ok(pending) => {
                    pending.queues().for_each(|queue| door.wake(queue.as_ref()).notify_one());
                    let others = [(pending.has_bulk_items, &wakes.bulk), (pending.must_catch_up, &wakes.catch_up)];
                    others.into_iter().filter(|(has_work, _)| *has_work).for_each(|(_, wake)| wake.notify_one());
                }
                Err(error) => tracing::debug!(%error, "cannot look for due work"),
            }
            tokio::time::sleep(POLL).await;
        }
    };
    stop.run_until_cancelled(work).await;
}
