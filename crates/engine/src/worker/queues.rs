//! One loop a destination, and one for steps that call none, so that a dead destination delays nothing else.

use std::time::Duration;

use futures_util::future::join_all;
use rules::{DestinationName, OperationId};
use store::{DbError, parts, queue};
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
    let has_woken = queue.is_none() && wake_waiters(door).await?;
    let (name, foreign) = (queue.cloned(), door.foreign_workflows());
    let upcoming =
        door.db().run(move |connection| queue::upcoming(connection, name.as_ref(), &foreign, POLL, ROUND)).await?;
    let pause = if has_woken { Duration::ZERO } else { upcoming.first().map_or(POLL, |(_, wait)| *wait) };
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

/// True if any was woken, so that there may be more.
async fn wake_waiters(door: &Door) -> Result<bool, DbError> {
    let woken = door.db().run(|connection| parts::woken(connection, ROUND)).await?;
    let told = join_all(woken.into_iter().map(|id| door.wake_waiter(id))).await;
    for error in told.iter().filter_map(|it| it.as_ref().err()) {
        tracing::warn!(%error, "a request will hear later that its shared effect has ended");
    }
    Ok(told.iter().any(Result::is_ok))
}

async fn set_aside(door: &Door, id: OperationId, error: &DoorError) -> Result<(), DbError> {
    tracing::error!(operation = %id, %error, "an operation cannot be processed, and will be tried again later");
    door.db().run(move |connection| queue::postpone(connection, &id, SET_ASIDE_FOR)).await
}
