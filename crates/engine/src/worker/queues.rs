//! One loop a destination, and one for steps that call none, so that a dead destination delays nothing else.

use std::time::Duration;

use rules::{DestinationName, OperationId};
use store::{DbError, queue};
use tokio_util::sync::CancellationToken;

use crate::door::{Door, DoorError, POLL};

const ROUND: i64 = 256;
/// How long an operation that the door cannot process keeps out of the others' way.
const SET_ASIDE_FOR: Duration = Duration::from_secs(30);

pub async fn run(door: Door, queue: Option<DestinationName>, stop: CancellationToken) {
    let work = async {
        loop {
            let pause = round(&door, queue.as_ref()).await.unwrap_or_else(|error| {
                tracing::debug!(%error, "cannot look for due work");
                POLL
            });
            if !pause.is_zero() {
                let _ = tokio::time::timeout(pause, door.wake(queue.as_ref()).notified()).await;
            }
        }
    };
    stop.run_until_cancelled(work).await;
}

/// Advances what is due, and returns how long until there may be more.
async fn round(door: &Door, queue: Option<&DestinationName>) -> Result<Duration, DbError> {
    let (name, foreign) = (queue.cloned(), door.foreign_workflows());
    let upcoming =
        door.db().run(move |connection| queue::upcoming(connection, name.as_ref(), &foreign, POLL, ROUND)).await?;
    let pause = upcoming.first().map_or(POLL, |(_, wait)| *wait);
    let mut advances = Vec::new();
    for (id, _) in upcoming.into_iter().take_while(|(_, wait)| wait.is_zero()) {
        let slot = match queue {
            Some(destination) => match door.room_at(destination).await {
                None => return Ok(POLL),
                slot => slot,
            },
            None => None,
        };
        advances.push((door.advance(&id, slot), id));
    }
    for (advance, id) in advances {
        match advance.await {
            Ok(()) => {}
            Err(DoorError::Db(error @ DbError::Unavailable(_))) => return Err(error),
            Err(error) => set_aside(door, id, &error).await?,
        }
    }
    Ok(pause)
}

async fn set_aside(door: &Door, id: OperationId, error: &DoorError) -> Result<(), DbError> {
    tracing::error!(operation = %id, %error, "an operation cannot be processed, and will be tried again later");
    door.db().run(move |connection| queue::postpone(connection, &id, SET_ASIDE_FOR)).await
}
