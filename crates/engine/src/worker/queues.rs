//! One loop a destination, and one for steps that call none, so that a dead destination delays nothing else.

use std::time::{Duration, Instant};
use store::outages;

use futures_util::future::join_all;
use rules::{DestinationName, OperationId};
use store::{DbError, parts, queue};
use tokio_util::sync::CancellationToken;

use crate::door::{Door, DoorError, POLL, Pass, RenderedAhead, Slot};

const ROUND: i64 = 256;
/// How long an operation that the door cannot process keeps out of the others' way.
const SET_ASIDE_FOR: Duration = Duration::from_secs(30);
/// When other servers have in hand all that is due.
const LOOK_AGAIN_AFTER: Duration = Duration::from_millis(100);

pub async fn run(door: Door, queue: Option<DestinationName>, stop: CancellationToken) {
    let work = async {
        if let Some(destination) = &queue
            && let Err(error) = reconsider_rest(&door, destination).await
        {
            tracing::debug!(%destination, %error, "a resting destination keeps to its schedule");
        }
        loop {
            let pause = round(&door, queue.as_ref()).await.unwrap_or_else(|error| {
                tracing::debug!(%error, "cannot look for due work");
                POLL
            });
            let wake = door.wake(queue.as_ref());
            if pause >= POLL {
                wake.notified().await;
            } else if !pause.is_zero() {
                let _ = tokio::time::timeout(pause, wake.notified()).await;
            }
        }
    };
    stop.run_until_cancelled(work).await;
}

/// Advances what is due, and returns how long until there may be more.
async fn round(door: &Door, queue: Option<&DestinationName>) -> Result<Duration, DbError> {
    let has_woken = queue.is_none() && wake_waiters(door).await?;
    let (name, foreign) = (queue.cloned(), door.foreign_workflows());
    let read = move |connection: &mut _| {
        let upcoming = queue::upcoming(connection, name.as_ref(), &foreign, POLL, ROUND)?;
        let resting = name.filter(|_| !upcoming.is_empty()).map(|name| outages::is_resting(connection, &name));
        Ok::<_, DbError>((upcoming, resting.transpose()? == Some(true)))
    };
    let (upcoming, is_resting) = door.db().run(read).await?;
    if let (Some(destination), Some((id, Duration::ZERO)), true) = (queue, upcoming.first(), is_resting) {
        return try_resting(door, destination, id).await;
    }
    let pause = if has_woken { Duration::ZERO } else { upcoming.first().map_or(POLL, |(_, wait)| *wait) };
    let due: Vec<_> = upcoming.into_iter().take_while(|(_, wait)| wait.is_zero()).map(|(id, _)| id).collect();
    let ahead = if queue.is_none() { door.render_waking(&due).await } else { RenderedAhead::nothing() };
    let (pass, mut advances) = (Pass::new(queue.cloned(), door.foreign_workflows(), ahead), Vec::new());
    let began = Instant::now();
    // Under a slow rate, a fault must not wait long to be seen.
    for likely in due.iter().take_while(|_| !pass.has_run_dry() && began.elapsed() < POLL) {
        let Some(mut slot) = room_in(door, queue).await else { return Ok(POLL) };
        if slot.is_none() {
            slot = door.room_for_waking(&pass.ahead, likely).await;
        }
        advances.push(door.advance_next(&pass, slot));
    }
    match join_all(advances).await.into_iter().collect() {
        Ok(()) if pass.has_run_dry() && pass.taken().is_empty() && !has_woken => Ok(LOOK_AGAIN_AFTER),
        Ok(()) => Ok(pause),
        Err(DoorError::Db(error @ DbError::Unavailable(_))) => Err(error),
        Err(_) => advance_by_name(door, queue, due).await.map(|()| pause),
    }
}

/// None if there will be none. The steps that call no destination need no slot.
async fn room_in(door: &Door, queue: Option<&DestinationName>) -> Option<Option<Slot>> {
    match queue {
        Some(destination) => door.room_at(destination).await.map(Some),
        None => Some(None),
    }
}

/// Finds the operation that made a pass fail.
async fn advance_by_name(door: &Door, queue: Option<&DestinationName>, due: Vec<OperationId>) -> Result<(), DbError> {
    let mut advances = Vec::new();
    for id in due {
        let Some(slot) = room_in(door, queue).await else { break };
        advances.push((door.advance(&id, slot), id));
    }
    for (advance, id) in advances {
        match advance.await {
            Ok(()) => {}
            Err(DoorError::Db(error @ DbError::Unavailable(_))) => return Err(error),
            Err(error) => set_aside(door, id, &error).await?,
        }
    }
    Ok(())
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

/// A start or a reload may have brought a new secret or address, or the setting that it never rests.
async fn reconsider_rest(door: &Door, destination: &DestinationName) -> Result<(), DbError> {
    let (name, rests) =
        (destination.clone(), door.config().destinations.get(destination).is_some_and(|it| it.rest_after.is_some()));
    door.db()
        .run(
            move |connection| {
                if rests { outages::try_now(connection, &name) } else { outages::end(connection, &name).map(drop) }
            },
        )
        .await
}

/// Makes the next try, if one is due. Gives the time until the next round.
async fn try_resting(door: &Door, destination: &DestinationName, oldest: &OperationId) -> Result<Duration, DbError> {
    if door.is_outdated(destination) {
        return Ok(POLL);
    }
    let (name, lease) = (destination.clone(), door.try_within(destination));
    let Some(turn) = door.db().run(move |connection| outages::take_turn(connection, &name, lease)).await? else {
        // Not woken by each event that joins the queue.
        tokio::time::sleep(POLL / 4).await;
        return Ok(POLL);
    };
    let (name, foreign) = (destination.clone(), door.foreign_workflows());
    let choose = move |connection: &mut _| {
        queue::recall_lapsed(connection, &name)?;
        queue::for_try(connection, &name, &foreign, &turn)
    };
    let id = door.db().run(choose).await?.unwrap_or_else(|| oldest.clone());
    match door.try_resting(destination, &id, turn).await {
        Ok(was_made) => Ok(if was_made { Duration::ZERO } else { POLL }),
        Err(DoorError::Db(error @ DbError::Unavailable(_))) => Err(error),
        Err(error) => set_aside(door, id, &error).await.map(|()| POLL),
    }
}
