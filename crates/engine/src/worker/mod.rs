//! What a server does unasked: finds due stages and knocks at the door, and runs the background jobs.

pub mod announcements;
pub mod bulk;
mod catch_up;
mod chores;
mod heartbeat;
mod mailbox;
pub mod older_contacts;
mod queues;
pub mod reconcile;
pub mod retention;
mod tallies;

use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;

use crate::door::Door;

/// Runs until `stop`, and then until each job has finished what it was doing.
pub async fn run(door: Door, stop: CancellationToken) {
    let mut jobs = JoinSet::new();
    for queue in door.config().destinations.keys().cloned().map(Some).chain([None]) {
        jobs.spawn(queues::run(door.clone(), queue, stop.clone()));
    }
    jobs.spawn(tallies::run(door.clone(), stop.clone()));
    jobs.spawn(heartbeat::run(door.clone(), stop.clone()));
    jobs.spawn(older_contacts::record_at_start(door.clone(), stop.clone()));
    jobs.spawn(catch_up::run(door.clone(), stop.clone()));
    jobs.spawn(mailbox::run(door.clone(), stop.clone()));
    jobs.spawn(bulk::run(door.clone(), stop.clone()));
    jobs.spawn(announcements::run(door.clone(), stop.clone()));
    jobs.spawn(chores::retention(door.clone(), stop.clone()));
    jobs.spawn(chores::reconciliation(door.clone(), stop.clone()));
    while let Some(ended) = jobs.join_next().await {
        if let Err(error) = ended {
            // A server that answers but no longer works would hide the fault.
            tracing::error!(%error, "a background job failed, so the server stops");
            stop.cancel();
        }
    }
}
