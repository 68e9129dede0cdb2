//! Transactions whose commit is durable, and whose locks cannot be held or awaited for long.
//!
//! Every write goes through here. Diesel's own `transaction`, and a lone `execute`, would run at the database's default
//! isolation level, and a setting of the session does not last behind a pooler.

use std::{collections::BTreeSet, fmt::Display, time::Duration};

use diesel::{
    connection::{AnsiTransactionManager, SimpleConnection, TransactionManager},
    prelude::*,
    query_dsl::methods::ExecuteDsl,
    result::Error,
};

use super::{DbError, watchdog::Deadline};

/// A frozen process loses its locks after this long.
const IDLE_LIMIT: Duration = Duration::from_secs(10);
/// Beyond its wait for locks, a batch's statement counts as stalled after the first, and is given up after the second.
const BATCH_STALLS_AFTER: Duration = Duration::from_secs(2);
const BATCH_LIMIT: Duration = Duration::from_secs(20);

/// Runs `work` in a transaction, or as part of the one that is open. Only the watchdog bounds its waits for locks.
pub fn atomically<T, E: From<DbError> + Display>(
    connection: &mut PgConnection,
    work: impl FnOnce(&mut PgConnection) -> Result<T, E>,
) -> Result<T, E> {
    let depth = AnsiTransactionManager::transaction_manager_status_mut(connection).transaction_depth();
    match depth.map_err(DbError::from)? {
        Some(_) => work(connection),
        None => run(connection, &safeguards(Duration::ZERO), work),
    }
}

/// `execute`, for a statement that may run outside any transaction.
pub trait WriteDsl: ExecuteDsl<PgConnection> {
    fn write(self, connection: &mut PgConnection) -> Result<usize, DbError> {
        atomically(connection, |connection| Ok(ExecuteDsl::execute(self, connection)?))
    }

    /// For a statement that must hit exactly one row. Otherwise it fails, and so does its transaction.
    fn write_one(self, connection: &mut PgConnection) -> Result<(), DbError> {
        atomically(connection, |connection| match ExecuteDsl::execute(self, connection)? {
            1 => Ok(()),
            hit => Err(DbError::RowCount { expected: 1, hit }),
        })
    }
}

impl<Statement: ExecuteDsl<PgConnection>> WriteDsl for Statement {}

/// Runs `work` in the outermost transaction. `patience` bounds each wait for a lock.
pub fn in_transaction<T>(
    connection: &mut PgConnection,
    patience: Duration,
    work: impl FnOnce(&mut PgConnection) -> Result<T, DbError>,
) -> Result<T, DbError> {
    run(connection, &settings(patience), work)
}

/// Advisory locks, for what has no row to lock.
#[derive(Default)]
pub struct Locks {
    pub keys: Vec<i64>,
    /// Keys of which there can be thousands. Postgres has room for few locks, so past a limit one stands for them all.
    pub crowd: BTreeSet<i64>,
}

impl Locks {
    const WHOLE_CROWD: &str = "hashtext('constancia.crowd'), 0";
    const MOST_OF_A_CROWD: usize = 256;

    fn statements(&self) -> String {
        let whole = Self::WHOLE_CROWD;
        match self.crowd.len() {
            0 => locking(&self.keys),
            1..=Self::MOST_OF_A_CROWD => {
                let keys = Vec::from_iter(self.keys.iter().chain(&self.crowd).copied());
                format!("SELECT pg_advisory_xact_lock_shared({whole}); {}", locking(&keys))
            }
            _ => format!("SELECT pg_advisory_xact_lock({whole}); {}", locking(&self.keys)),
        }
    }
}

/// Like [`in_transaction`], for work on many rows by their keys, holding the advisory `locks`.
pub fn in_batch<T>(
    connection: &mut PgConnection,
    locks: &Locks,
    patience: Duration,
    work: impl FnOnce(&mut PgConnection) -> Result<T, DbError>,
) -> Result<T, DbError> {
    // Otherwise the planner copies each array, and weighs each key and each way to join, to reach the same plan.
    let planning = "SET LOCAL plan_cache_mode = force_generic_plan; \
                    SET LOCAL enable_mergejoin = off; SET LOCAL enable_hashjoin = off";
    let prelude = format!("{}; {planning}; {}", settings(patience), locks.statements());
    let deadline = Deadline { limit: patience + BATCH_LIMIT, stalls_after: Some(patience + BATCH_STALLS_AFTER) };
    deadline.over(connection, |connection| run(connection, &prelude, work))
}

/// In order, so that two batches cannot wait for each other.
fn locking(locks: &[i64]) -> String {
    if locks.is_empty() {
        return String::new();
    }
    let mut locks = locks.to_vec();
    locks.sort_unstable();
    let locks: Vec<_> = locks.iter().map(i64::to_string).collect();
    format!("SELECT count(pg_advisory_xact_lock(key)) FROM unnest('{{{}}}'::bigint[]) AS key", locks.join(","))
}

fn settings(patience: Duration) -> String {
    // Every access here is by key. The planner would scan a table that was small when last analysed.
    format!("{}; SET LOCAL enable_seqscan = off; SET LOCAL jit = off", safeguards(patience))
}

/// What the database's own defaults must not change. A `patience` of zero is no limit.
fn safeguards(patience: Duration) -> String {
    format!(
        "SET LOCAL idle_in_transaction_session_timeout = {}; SET LOCAL lock_timeout = {}; \
         SET LOCAL statement_timeout = 0; \
         SELECT set_config('synchronous_commit', 'on', true) WHERE current_setting('synchronous_commit') = 'off'",
        IDLE_LIMIT.as_millis(),
        patience.as_millis(),
    )
}

fn run<T, E: From<DbError> + Display>(
    connection: &mut PgConnection,
    prelude: &str,
    work: impl FnOnce(&mut PgConnection) -> Result<T, E>,
) -> Result<T, E> {
    begin(connection, prelude)?;
    match work(connection) {
        Ok(value) => {
            // Whatever the error, the commit may have happened.
            let committed = AnsiTransactionManager::commit_transaction(connection);
            committed.map(|()| value).map_err(|error| DbError::Unavailable(error.to_string()).into())
        }
        Err(error) => {
            AnsiTransactionManager::rollback_transaction(connection)
                .map_err(|_| DbError::Unavailable(error.to_string()))?;
            Err(error)
        }
    }
}

/// In one round trip. Fails inside another transaction, where a commit would only release a savepoint.
fn begin(connection: &mut PgConnection, prelude: &str) -> Result<(), DbError> {
    let sql = format!("BEGIN ISOLATION LEVEL READ COMMITTED; {prelude}");
    match AnsiTransactionManager::begin_transaction_sql(connection, &sql) {
        // Diesel takes it that nothing began, but a lock can time out after the `BEGIN`.
        Err(error) if error != Error::AlreadyInTransaction => {
            connection.batch_execute("ROLLBACK").map_err(|_| DbError::Unavailable(error.to_string()))?;
            Err(error.into())
        }
        begun => Ok(begun?),
    }
}
