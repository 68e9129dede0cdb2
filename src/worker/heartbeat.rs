//! Tells the console that this server's worker is alive.

use tokio_util::sync::CancellationToken;

use crate::{
    door::Door,
    store::{fresh_id, servers},
};

pub async fn run(door: Door, stop: CancellationToken) {
    let id = fresh_id("srv");
    let mut beats = tokio::time::interval(servers::HEARTBEAT);
    beats.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Delay);
    while stop.run_until_cancelled(beats.tick()).await.is_some() {
        let id = id.clone();
        if let Err(error) = door.db().run(move |connection| servers::beat(connection, &id)).await {
            tracing::warn!(%error, "no heartbeat");
        }
    }
    if let Err(error) = door.db().run(move |connection| servers::leave(connection, &id)).await {
        tracing::debug!(%error, "the last heartbeat stays on record");
    }
}
