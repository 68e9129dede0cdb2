//! Keeps the tables behind the reports and the forms small. No figure depends on when it last ran.

use std::time::Duration;

use store::reports::{effort, tallies};
use tokio_util::sync::CancellationToken;

use crate::door::Door;

const EVERY: Duration = Duration::from_secs(10);

pub async fn run(door: Door, stop: CancellationToken) {
    while stop.run_until_cancelled(tokio::time::sleep(EVERY)).await.is_some() {
        let tidy = door.db().run(|connection| {
            tallies::fold(connection)?;
            store::oversight::traffic_counts::fold(connection)?;
            effort::forget_stretches(connection)?;
            store::kept_forms::forget_old(connection)
        });
        if let Err(error) = tidy.await {
            tracing::warn!(%error, "the tallies were not folded");
        }
    }
}
