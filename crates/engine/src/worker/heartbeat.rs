//! Tells the console that this server's worker is alive, and lets an idle server notice a database that forgot.

use store::{fresh_id, restores, servers};
use tokio_util::sync::CancellationToken;

use crate::door::Door;

pub async fn run(door: Door, stop: CancellationToken) {
    let id = fresh_id("srv");
    let mut beats = tokio::time::interval(servers::HEARTBEAT);
    beats.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Delay);
    while stop.run_until_cancelled(beats.tick()).await.is_some() {
        let (id, db) = (id.clone(), door.db().clone());
        let beat = move |connection: &mut _| {
            restores::heartbeat(connection, db.memory())?;
            servers::beat(connection, &id)
        };
        if let Err(error) = door.db().run(beat).await {
            tracing::warn!(%error, "no heartbeat");
        }
    }
    if let Err(error) = door.db().run(move |connection| servers::leave(connection, &id)).await {
        tracing::debug!(%error, "the last heartbeat stays on record");
    }
}
