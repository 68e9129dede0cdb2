//! Removes the payloads and content of operations that finished long ago.

use std::time::Duration;

use futures_util::future::join_all;
use rules::{Command, Erasure};
use store::erasure;

use crate::door::{Door, DoorError};

/// Small, since live work waits for the transaction that erases them.
const AT_ONCE: i64 = 32;
const STRAYS_AT_ONCE: i64 = 1000;

/// Returns how many operations it erased.
pub async fn expire(door: &Door, keep_for: Duration) -> Result<usize, DoorError> {
    let cutoff = door.db().run(store::now).await? - keep_for;
    while door.db().run(move |connection| erasure::expire_strays(connection, cutoff, STRAYS_AT_ONCE)).await? > 0 {}
    let (mut erased, mut from) = (0, None);
    loop {
        let page = door.db().run(move |connection| erasure::expired(connection, cutoff, from, AT_ONCE)).await?;
        from = page.last().cloned();
        if from.is_none() {
            return Ok(erased);
        }
        for result in join_all(page.iter().map(|(_, id)| door.apply(id, Command::Erase(Erasure::Payloads)))).await {
            match result {
                Ok(_) => erased += 1,
                // It came back to life since it was listed, or an operation made from it still needs its data.
                Err(DoorError::Refused(_)) => {}
                Err(error) => return Err(error),
            }
        }
    }
}
