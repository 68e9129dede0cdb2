//! The way into the database, and the way queries leave the async threads.

use std::sync::Arc;

use diesel::{
    prelude::*,
    r2d2::{Pool, PooledConnection},
    result::{DatabaseErrorKind, Error},
};
use rules::Time;

use super::{
    fitness,
    migrations::{Unfit, migrate},
    pool,
    restores::Memory,
    watchdog::Watchdog,
};

#[derive(Debug, thiserror::Error)]
pub enum DbError {
    #[error("the database cannot be reached: {0}")]
    Unavailable(String),
    #[error("a database query failed: {0}")]
    Query(Error),
    #[error("the database holds a record that this version cannot read: {0}")]
    Unreadable(String),
    #[error("a write was to change {expected} rows but met {hit}, so nothing was changed")]
    RowCount { expected: usize, hit: usize },
    #[error("the database cannot be migrated: {0}")]
    Migration(String),
    #[error(
        "the database's encoding is {0}, which cannot hold every event's text. Use one made with: \
         CREATE DATABASE name ENCODING 'UTF8' LOCALE 'C' TEMPLATE template0. If this one holds Constancia's data, \
         save it with pg_dump --format=custom, and load that into the new one with: constancia restore"
    )]
    Encoding(String),
    #[error(transparent)]
    Unfit(#[from] Unfit),
}

impl From<Error> for DbError {
    fn from(error: Error) -> Self {
        match error {
            Error::DatabaseError(DatabaseErrorKind::ClosedConnection | DatabaseErrorKind::UnableToSendCommand, _)
            | Error::BrokenTransactionManager
            | Error::RollbackErrorOnCommit { .. } => Self::Unavailable(error.to_string()),
            _ => Self::Query(error),
        }
    }
}

#[derive(Clone)]
pub struct Db {
    pool: Pool<pool::Manager>,
    watchdog: Watchdog,
    memory: Arc<Memory>,
}

/// A connection outside any pool, to a database that is not migrated by it. Blocks.
pub fn connect(url: &str) -> Result<PgConnection, DbError> {
    let mut connection = Watchdog::start(url)?.connect()?;
    fitness::check_encoding(&mut connection)?;
    Ok(connection)
}

impl Db {
    /// Connects and migrates. Blocks.
    pub fn open(url: &str) -> Result<Self, DbError> {
        migrate(&mut connect(url)?)?;
        let watchdog = Watchdog::start(url)?;
        Ok(Self { pool: pool::new(watchdog.clone()), watchdog, memory: Arc::default() })
    }

    pub fn memory(&self) -> &Memory {
        &self.memory
    }

    /// Whether events are waiting for a statement that should have had its answer.
    pub fn is_stalled(&self) -> bool {
        self.watchdog.is_stalled()
    }

    /// From now on, no statement is waited for long, even if Postgres is working on it.
    pub fn begin_stopping(&self) {
        self.watchdog.begin_stopping();
    }

    /// Blocks. Async code uses [`Self::run`].
    pub fn connection(&self) -> Result<PooledConnection<pool::Manager>, DbError> {
        self.memory.refuse_if_newer()?;
        self.pool.get().map_err(|error| DbError::Unavailable(error.to_string()))
    }

    /// Runs `work` on a blocking thread. Dropping the future does not cancel it.
    pub async fn run<T, E>(&self, work: impl FnOnce(&mut PgConnection) -> Result<T, E> + Send + 'static) -> Result<T, E>
    where
        T: Send + 'static,
        E: From<DbError> + Send + 'static,
    {
        let db = self.clone();
        let done = tokio::task::spawn_blocking(move || work(&mut *db.connection()?)).await;
        done.map_err(|error| DbError::Unavailable(error.to_string()))?
    }
}

diesel::define_sql_function! {
    /// The database's clock. In a `WHERE`, read it first with [`now`]: a volatile function cannot use an index.
    fn db_now() -> diesel::sql_types::Timestamptz;
}

pub fn now(connection: &mut PgConnection) -> Result<Time, DbError> {
    Ok(diesel::select(db_now()).get_result(connection)?)
}

/// Postgres's `text` cannot hold NUL. Outside text passes through here on its way to a column or a comparison.
pub fn storable(text: &str) -> String {
    text.replace('\0', "\u{FFFD}")
}

pub fn fresh_id(prefix: &str) -> String {
    rules::sortable_id(prefix, chrono::Utc::now(), rand::random())
}
