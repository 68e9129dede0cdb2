//! Periodic jobs that one server does for all.

use std::time::Duration;

use definition::Config;
use store::upkeep::{self, ComparedPeriod};
use tokio_util::sync::CancellationToken;

use super::{reconcile, retention};
use crate::door::{Door, DoorError};

const LOOK_EVERY: Duration = Duration::from_secs(30);
const RETENTION_EVERY: Duration = Duration::from_secs(3600);
/// A scheduled comparison leaves out younger sends, which a lagging search index would report as missing.
const INDEX_LAG: Duration = Duration::from_secs(3600);

pub async fn retention(door: Door, stop: CancellationToken) {
    let schedule = |config: &Config| Some((RETENTION_EVERY, config.retention?));
    let job = async |door: Door, keep_for| {
        let operations = retention::expire(&door, keep_for).await?;
        tracing::debug!(operations, "old payloads were removed");
        Ok(())
    };
    repeat(&door, "retention", &stop, schedule, job).await;
}

pub async fn reconciliation(door: Door, stop: CancellationToken) {
    let schedule = |config: &Config| config.reconcile.map(|it| (it.every, it.period));
    let job = async |door: Door, period| {
        let to = door.db().run(store::now).await? - INDEX_LAG;
        let found = reconcile::compare(&door, &ComparedPeriod { from: to - period, to, workflow: None }, true).await?;
        tracing::info!(looked_up = found.looked_up, discrepancies = found.discrepancies.len(), "reconciled");
        Ok(())
    };
    repeat(&door, "reconcile", &stop, schedule, job).await;
}

/// `schedule` gives the interval and the span of time that `job` works on, if the job is configured.
async fn repeat<Run: Future<Output = Result<(), DoorError>>>(
    door: &Door,
    name: &'static str,
    stop: &CancellationToken,
    schedule: impl Fn(&Config) -> Option<(Duration, Duration)>,
    job: impl Fn(Door, Duration) -> Run,
) {
    while !stop.is_cancelled() {
        let door = door.latest();
        let Some((interval, span)) = schedule(door.config()) else {
            stop.run_until_cancelled(door.superseded()).await;
            continue;
        };
        if let Ok(true) = door.db().run(move |connection| upkeep::take_turn(connection, name, interval)).await {
            let ended = stop.run_until_cancelled(job(door.clone(), span)).await;
            if let Some(Err(error)) = &ended {
                tracing::warn!(job = name, %error, "a periodic job failed, and will run again");
            }
            if !matches!(ended, Some(Ok(()))) {
                let _ = door.db().run(move |connection| upkeep::give_up_turn(connection, name)).await;
            }
        }
        stop.run_until_cancelled(tokio::time::sleep(LOOK_EVERY.min(interval))).await;
    }
}
