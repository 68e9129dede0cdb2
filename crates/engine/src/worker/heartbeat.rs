//! Tells the console that this server's worker is alive, and lets an idle server notice a database that forgot.

use store::{fresh_id, restores, servers};
use tokio_util::sync::CancellationToken;

use crate::configuration::LiveConfig;

pub async fn run(config: LiveConfig, stop: CancellationToken) {
    let (door, id) = (config.door(), fresh_id("srv"));
    let mut beats = tokio::time::interval(servers::HEARTBEAT);
    beats.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Delay);
    while stop.run_until_cancelled(beats.tick()).await.is_some() {
        let (id, db) = (id.clone(), door.db().clone());
        let beat = move |connection: &mut _| {
            restores::heartbeat(connection, db.memory())?;
            servers::beat(connection, &id)?;
            store::outages::end_idle(connection)
        };
        if let Err(error) = async {
            door.db().run(beat).await?;
            config.beat().await
        }
        .await
        {
            tracing::warn!(%error, "no heartbeat");
        }
    }
    let leave = door.db().run(move |connection| servers::leave(connection, &id));
    if let Err(error) = tokio::try_join!(leave, config.leave()) {
        tracing::debug!(%error, "the last heartbeat stays on record");
    }
}
