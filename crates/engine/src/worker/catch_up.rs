//! Follows a restore epoch that was raised or cleared.
//!
//! An operation catches up with the epoch whenever it is touched. Visiting them all only makes the lists true sooner.

use std::sync::Arc;

use futures_util::future::join_all;
use store::{DbError, fresh_id, restores::catch_up};
use tokio_util::sync::CancellationToken;

use super::poll::Wakes;
use crate::door::{Door, DoorError};

pub async fn run(door: Door, wakes: Arc<Wakes>, stop: CancellationToken) {
    let server = fresh_id("srv");
    let work = async {
        loop {
            match visit_page(&door, &server).await {
                Ok(true) => continue,
                Ok(false) => {}
                Err(error) => tracing::debug!(%error, "cannot catch up with the restore epoch"),
            }
            wakes.catch_up.notified().await;
        }
    };
    stop.run_until_cancelled(work).await;
}

/// False if there was none to visit.
async fn visit_page(door: &Door, server: &str) -> Result<bool, DbError> {
    let name = server.to_owned();
    let next = move |connection: &mut _| catch_up::next_page(connection, &name);
    let Some(page) = door.db().run(next).await? else { return Ok(false) };
    for (id, advanced) in page.iter().zip(join_all(page.iter().map(|id| door.advance(id, None))).await) {
        match advanced {
            Ok(()) => {}
            Err(DoorError::Db(error @ DbError::Unavailable(_))) => return Err(error),
            Err(error) => tracing::warn!(operation = %id, %error, "an operation will catch up when it is next touched"),
        }
    }
    let name = server.to_owned();
    door.db().run(move |connection| catch_up::page_done(connection, &name, &page)).await?;
    Ok(true)
}
