//! Transactions whose commit is durable, and whose locks cannot be held or awaited for long.

use std::time::Duration;

use diesel::{
    connection::{AnsiTransactionManager, SimpleConnection, TransactionManager},
    prelude::*,
    result::Error,
};

use super::DbError;

/// A frozen process loses its locks after this long.
const IDLE_LIMIT: Duration = Duration::from_secs(10);

/// Runs `work` in the outermost transaction. `patience` bounds each wait for a lock.
pub fn in_transaction<T>(
    connection: &mut PgConnection,
    patience: Duration,
    work: impl FnOnce(&mut PgConnection) -> Result<T, DbError>,
) -> Result<T, DbError> {
    run(connection, &settings(patience), work)
}

/// Like [`in_transaction`], for work on many rows by their keys, holding the advisory `locks`.
pub fn in_batch<T>(
    connection: &mut PgConnection,
    locks: &[i64],
    patience: Duration,
    work: impl FnOnce(&mut PgConnection) -> Result<T, DbError>,
) -> Result<T, DbError> {
    // Otherwise the planner copies each array, and weighs each key and each way to join, to reach the same plan.
    let planning = "SET LOCAL plan_cache_mode = force_generic_plan; \
                    SET LOCAL enable_mergejoin = off; SET LOCAL enable_hashjoin = off";
    run(connection, &format!("{}; {planning}; {}", settings(patience), locking(locks)), work)
}

/// Takes a further advisory lock, until the transaction ends.
pub fn lock(connection: &mut PgConnection, lock: i64) -> Result<(), DbError> {
    Ok(connection.batch_execute(&locking(&[lock]))?)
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
    format!(
        "SET LOCAL idle_in_transaction_session_timeout = {}; SET LOCAL lock_timeout = {}; \
         SET LOCAL enable_seqscan = off; SET LOCAL jit = off; \
         SELECT set_config('synchronous_commit', 'on', true) WHERE current_setting('synchronous_commit') = 'off'",
        IDLE_LIMIT.as_millis(),
        patience.as_millis(),
    )
}

fn run<T>(
    connection: &mut PgConnection,
    prelude: &str,
    work: impl FnOnce(&mut PgConnection) -> Result<T, DbError>,
) -> Result<T, DbError> {
    begin(connection, prelude)?;
    match work(connection) {
        Ok(value) => {
            // Whatever the error, the commit may have happened.
            let committed = AnsiTransactionManager::commit_transaction(connection);
            committed.map(|()| value).map_err(|error| DbError::Unavailable(error.to_string()))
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
