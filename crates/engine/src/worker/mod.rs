//! What a server does unasked: finds due stages and brings them to the door, and runs the background jobs.

pub mod announcements;
pub mod bulk;
mod catch_up;
mod heartbeat;
mod mailbox;
pub mod older_contacts;
mod periodic;
mod poll;
mod queues;
pub mod reconcile;
pub mod retention;
mod tallies;

use std::sync::Arc;

use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;

use self::poll::Wakes;
use crate::{configuration::LiveConfig, door::Door};

/// Runs until `stop`, and then until each job has finished what it was doing.
pub async fn run(config: LiveConfig, stop: CancellationToken) {
    let (mut door, mut jobs, wakes) = (config.door(), JoinSet::new(), Arc::<Wakes>::default());
    jobs.spawn(heartbeat::run(config, stop.clone()));
    jobs.spawn(tallies::run(door.clone(), stop.clone()));
    jobs.spawn(older_contacts::record_at_start(door.clone(), stop.clone()));
    jobs.spawn(catch_up::run(door.clone(), wakes.clone(), stop.clone()));
    jobs.spawn(bulk::run(door.clone(), wakes.clone(), stop.clone()));
    jobs.spawn(periodic::retention(door.clone(), stop.clone()));
    jobs.spawn(periodic::reconciliation(door.clone(), stop.clone()));
    let mut configured = start_configured(&mut jobs, &door, &wakes, &stop);
    while !jobs.is_empty() {
        tokio::select! {
            () = door.superseded(), if !stop.is_cancelled() => {
                // The old ones finish what they have begun, beside the new ones, as another server's would.
                configured.cancel();
                door = door.latest();
                configured = start_configured(&mut jobs, &door, &wakes, &stop);
            }
            Some(ended) = jobs.join_next() => {
                if let Err(error) = ended {
                    // A server that answers but no longer works would hide the fault.
                    tracing::error!(%error, "a background job failed, so the server stops");
                    stop.cancel();
                }
            }
        }
    }
}

/// Starts the jobs that depend on the configuration, and gives what stops them alone.
fn start_configured(
    jobs: &mut JoinSet<()>,
    door: &Door,
    wakes: &Arc<Wakes>,
    stop: &CancellationToken,
) -> CancellationToken {
    let stop = stop.child_token();
    for queue in door.config().destinations.keys().cloned().map(Some).chain([None]) {
        jobs.spawn(queues::run(door.clone(), queue, stop.clone()));
    }
    jobs.spawn(poll::run(door.clone(), wakes.clone(), stop.clone()));
    jobs.spawn(mailbox::run(door.clone(), stop.clone()));
    jobs.spawn(announcements::run(door.clone(), stop.clone()));
    stop
}
