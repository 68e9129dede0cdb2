//! Removes the payloads and content of operations that finished long ago.

use std::time::Duration;

use futures_util::future::join_all;

use crate::{
    door::{Door, DoorError},
    rules::{Command, Erasure, Operation, OperationId, Relation},
    store::{self, erasure},
};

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
        let mut unused = Vec::new();
        for snapshot in door.read_many(page.into_iter().map(|(_, id)| id).collect()).await? {
            if !feeds_open_work(door, &snapshot.operation).await? {
                unused.push(snapshot.operation.id);
            }
        }
        for result in join_all(unused.iter().map(|id| door.tell(id, Command::Erase(Erasure::Payloads)))).await {
            match result {
                Ok(_) => erased += 1,
                // It came back to life since it was listed.
                Err(DoorError::Refused(_)) => {}
                Err(error) => return Err(error),
            }
        }
    }
}

/// A reissued or split-off operation renders from its forebear's events.
pub async fn feeds_open_work(door: &Door, operation: &Operation) -> Result<bool, DoorError> {
    let offspring = |operation: &Operation| -> Vec<OperationId> {
        let links =
            operation.links.iter().filter(|it| matches!(it.relation, Relation::ReissuedAs | Relation::SplitInto));
        links.map(|link| link.operation.clone()).collect()
    };
    let mut generation = offspring(operation);
    while !generation.is_empty() {
        let snapshots = door.read_many(generation).await?;
        if snapshots.iter().any(|snapshot| !snapshot.status.state.is_finished()) {
            return Ok(true);
        }
        generation = snapshots.iter().flat_map(|snapshot| offspring(&snapshot.operation)).collect();
    }
    Ok(false)
}
