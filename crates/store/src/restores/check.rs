//! Is this still the database that was written to? Asked in each transaction of the door, and at each heartbeat.

use std::time::Duration;

use diesel::{
    prelude::*,
    sql_types::{Array, BigInt, Nullable, Text},
};
use rules::{Actor, Time};

use super::{
    epochs::{self, RestoreCause},
    identity::{self, Comparison},
    memory::{Checked, LastCommits, Mark, Memory},
};
use crate::{
    DbError,
    announcements::alarms,
    audit,
    installation::{self, Surroundings, SurroundingsRow},
    migrations,
    prepared::Prepared,
    servers::HEARTBEAT,
    transaction::in_transaction,
};

const LOCK_PATIENCE: Duration = Duration::from_secs(5);

#[derive(QueryableByName)]
struct DatabaseState {
    #[diesel(embed)]
    surroundings: SurroundingsRow,
    #[diesel(embed)]
    identity: Comparison,
    #[diesel(sql_type = BigInt)]
    marks_found: i64,
    #[diesel(sql_type = Nullable<Text>)]
    unknown_migration: Option<String>,
}

impl DatabaseState {
    fn lacks_marks(&self, own: &LastCommits) -> bool {
        self.marks_found < own.marks.len() as i64
    }

    fn lacks_heartbeat(&self, own: &LastCommits) -> bool {
        own.heartbeat.is_some_and(|heartbeat| self.identity.checked_at < heartbeat)
    }

    /// A recovery to a point in time looks like a failover. Only a server that was there to the end can tell them apart.
    fn is_synchronous_failover(&self, own: &LastCommits) -> bool {
        let was_there = |heartbeat| (heartbeat..=heartbeat + 3 * HEARTBEAT).contains(&self.identity.checked_at);
        self.identity.synchronous && own.heartbeat.is_some_and(was_there) && !self.lacks_marks(own)
    }
}

/// The surroundings, with the epoch raised first if the database has forgotten. One round trip unless it has.
pub fn check_in_door(connection: &mut PgConnection, memory: &Memory) -> Result<(Surroundings, Checked), DbError> {
    let own = memory.last_commits();
    let reading = read(connection, memory, &own)?;
    let lost_standby = reading.identity.synchronous && !reading.identity.synchronous_now;
    if reading.identity.has_moved() || lost_standby || reading.lacks_marks(&own) || reading.lacks_heartbeat(&own) {
        let checked = judge(connection, memory)?;
        return Ok((installation::surroundings(connection)?, checked));
    }
    let at = reading.surroundings.now;
    let checked = Checked { at, looked_for: own.marks, loss_is_recorded: false, heartbeat: None, mark: None };
    Ok((reading.surroundings.read()?, checked))
}

/// The same check in a transaction of its own, which also keeps the stored identity current.
pub fn heartbeat(connection: &mut PgConnection, memory: &Memory) -> Result<(), DbError> {
    memory.committed(in_transaction(connection, LOCK_PATIENCE, |connection| judge(connection, memory))?);
    memory.save();
    Ok(())
}

/// Fails, and makes every later use of the database fail, if a newer Constancia has migrated it.
pub fn stop_if_newer(connection: &mut PgConnection, memory: &Memory) -> Result<(), DbError> {
    memory.note_unknown_migration(migrations::unknown(connection)?)
}

fn read(connection: &mut PgConnection, memory: &Memory, own: &LastCommits) -> Result<DatabaseState, DbError> {
    let [mut events, mut entries, mut operations, mut attempts] = <[Vec<&str>; 4]>::default();
    for mark in &own.marks {
        match mark {
            Mark::Event(id) => events.push(id),
            Mark::Audit(id) => entries.push(id),
            Mark::Attempt(operation, id) => {
                operations.push(operation.as_str());
                attempts.push(id.as_str());
            }
        }
    }
    let mut reading: DatabaseState = Prepared::new(
        "SELECT *, count_marks($1, $2, $3, $4) AS marks_found, unknown_migration($5)
         FROM surroundings(), compare_identity()",
    )
    .bind::<Array<Text>, _>(events)
    .bind::<Array<Text>, _>(entries)
    .bind::<Array<Text>, _>(operations)
    .bind::<Array<Text>, _>(attempts)
    .bind::<Array<Text>, _>(&*migrations::KNOWN)
    .get_result(connection)?;
    memory.note_unknown_migration(reading.unknown_migration.take())?;
    Ok(reading)
}

/// Looks again under the lock, raises an epoch if one is called for, and adopts the present identity.
fn judge(connection: &mut PgConnection, memory: &Memory) -> Result<Checked, DbError> {
    // First, so that the tables are locked in the order that a migration locks them.
    stop_if_newer(connection, memory)?;
    identity::lock(connection)?;
    let own = memory.last_commits();
    let reading = read(connection, memory, &own)?;
    let (now, identity) = (reading.surroundings.now, &reading.identity);

    // An epoch that began since, on whichever server, answers for the loss.
    let mut unanswered = |is_missing: bool, made_at: Option<Time>| match made_at.filter(|_| is_missing) {
        Some(made_at) => epochs::any_since(connection, made_at).map(|answered| (!answered).then_some(made_at)),
        None => Ok(None),
    };
    let gone = |what: &str, at: Time| format!("{what} of {} is gone", at.format("%Y-%m-%d %H:%M:%S UTC"));
    let lost_marks = unanswered(reading.lacks_marks(&own), own.marked_at)?;
    let lost_heartbeat = unanswered(reading.lacks_heartbeat(&own), own.heartbeat)?;
    let signs = [
        (RestoreCause::LostCommits, lost_marks.map(|at| gone("a commit", at))),
        (RestoreCause::Copied, identity.copied()),
        (RestoreCause::NewTimeline, identity.new_timeline().filter(|_| !reading.is_synchronous_failover(&own))),
        (RestoreCause::LostCommits, lost_heartbeat.map(|at| gone("the heartbeat", at))),
    ];
    let (causes, seen): (Vec<_>, Vec<_>) = signs.into_iter().filter_map(|(cause, it)| Some((cause, it?))).unzip();
    if let Some(cause) = causes.first() {
        raise(connection, *cause, &seen.join("; "), now)?;
    } else if let Some(seen) = identity.new_timeline() {
        epochs::keep_all(connection)?;
        tracing::info!(seen, "a synchronous standby has taken over, and nothing was lost");
    }
    let heartbeat = Some(identity::adopt(connection, identity, now)?);
    Ok(Checked { at: now, loss_is_recorded: reading.lacks_marks(&own), looked_for: own.marks, heartbeat, mark: None })
}

fn raise(connection: &mut PgConnection, cause: RestoreCause, seen: &str, now: Time) -> Result<(), DbError> {
    let epoch = epochs::raise(connection, cause, seen, now, epochs::USUAL_WINDOW)?;
    let entry = audit::Entry::new(&Actor::Worker, "restore_noticed", now);
    audit::append(connection, &[(audit::Entry { choice: Some(cause.to_string()), ..entry }, Some(seen.to_owned()))])?;
    alarms::raise_restore(connection, cause, now)?;
    tracing::error!(
        epoch,
        %cause,
        seen,
        "the database may have forgotten commits, as after a restore or a failover. Events are still taken, but each \
         unfinished stage is looked up or held before it is sent. If this was a planned move that lost nothing, run: \
         constancia after-restore --nothing-lost"
    );
    Ok(())
}
