//! Periodic jobs that one server does for all.

use std::time::Duration;

use store::upkeep::{self, Period};
use tokio_util::sync::CancellationToken;

use super::{reconcile, retention};
use crate::door::{Door, DoorError};

const LOOK_EVERY: Duration = Duration::from_secs(30);
const RETENTION_EVERY: Duration = Duration::from_secs(3600);
/// A scheduled comparison leaves out younger sends, which a lagging search index would report as missing.
const INDEX_LAG: Duration = Duration::from_secs(3600);

pub async fn retention(door: Door, stop: CancellationToken) {
    let Some(keep_for) = door.config().retention else { return };
    let chore = async || {
        let operations = retention::expire(&door, keep_for).await?;
        tracing::debug!(operations, "old payloads were removed");
        Ok(())
    };
    repeat(&door, "retention", RETENTION_EVERY, &stop, chore).await;
}

pub async fn reconciliation(door: Door, stop: CancellationToken) {
    let Some(schedule) = door.config().reconcile else { return };
    let chore = async || {
        let to = door.db().run(store::now).await? - INDEX_LAG;
        let found = reconcile::compare(&door, &Period { from: to - schedule.period, to, workflow: None }, true).await?;
        tracing::info!(looked_up = found.looked_up, discrepancies = found.discrepancies.len(), "reconciled");
        Ok(())
    };
    repeat(&door, "reconcile", schedule.every, &stop, chore).await;
}

async fn repeat<Run: Future<Output = Result<(), DoorError>>>(
    door: &Door,
    name: &'static str,
    interval: Duration,
    stop: &CancellationToken,
    chore: impl Fn() -> Run,
) {
    while !stop.is_cancelled() {
        if let Ok(true) = door.db().run(move |connection| upkeep::take_turn(connection, name, interval)).await {
            let ended = stop.run_until_cancelled(chore()).await;
            if let Some(Err(error)) = &ended {
                tracing::warn!(chore = name, %error, "a periodic job failed, and will run again");
            }
            if !matches!(ended, Some(Ok(()))) {
                let _ = door.db().run(move |connection| upkeep::give_up_turn(connection, name)).await;
            }
        }
        stop.run_until_cancelled(tokio::time::sleep(LOOK_EVERY.min(interval))).await;
    }
}
