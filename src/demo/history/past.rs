//! The door, with a clock that can be set back.

use std::time::Duration;
use store::Reach;

use chrono::TimeDelta;
use engine::door::{Door, Snapshot};
use futures_util::future::try_join_all;
use rules::{OperationId, Time};
use store::reports::sample;

/// A door with no worker behind it, and its clock.
pub(super) struct Past {
    pub door: Door,
    /// The real time.
    pub today: Time,
}

impl Past {
    pub(super) async fn set_clock(&self, time: Time) -> anyhow::Result<()> {
        Ok(self.door.db().run(move |connection| sample::set_clock(connection, Some(time))).await?)
    }

    /// Does the worker's job for these operations, moving the clock on to each step that is due within minutes.
    pub(super) async fn settle(&self, ids: &[OperationId]) -> anyhow::Result<Vec<Snapshot>> {
        loop {
            let snapshots = self.door.read_many(&Reach::whole(), ids.to_vec()).await?;
            if snapshots.iter().any(|snapshot| snapshot.operation.has_open_attempt()) {
                tokio::time::sleep(Duration::from_millis(10)).await;
                continue;
            }
            let soon = |it: &Snapshot| {
                let due = it.status.due.as_ref().filter(|due| due.at < it.now() + TimeDelta::minutes(5))?;
                Some((it.operation.id.clone(), due.at.max(it.now())))
            };
            let due: Vec<_> = snapshots.iter().filter_map(soon).collect();
            let Some(last) = due.iter().map(|(_, at)| *at).max() else { return Ok(snapshots) };
            self.set_clock(last).await?;
            try_join_all(due.iter().map(|(id, _)| self.door.advance(id, None))).await?;
        }
    }
}
