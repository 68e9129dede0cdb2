//! The way into the database, and the way queries leave the async threads.

use std::sync::Arc;

use diesel::{
    prelude::*,
    r2d2::{Pool, PooledConnection},
};

use super::{
    error::DbError, fitness, migrations::migrate, pool, restores::Memory, socket::Statements, watchdog::Watchdog,
};

#[derive(Clone)]
pub struct Db {
    pool: Pool<pool::Manager>,
    watchdog: Watchdog,
    memory: Arc<Memory>,
}

/// One connection, for a thread that commits batch after batch with the same statements.
pub struct BatchPool(Pool<pool::Manager>);

/// A connection outside any pool, to a database that is not migrated by it. Blocks.
pub fn connect(url: &str) -> Result<PgConnection, DbError> {
    let mut connection = Watchdog::start(url)?.connect(Statements::Unnamed)?;
    fitness::check_encoding(&mut connection)?;
    Ok(connection)
}

impl Db {
    /// Connects and migrates. Blocks.
    pub fn open(url: &str) -> Result<Self, DbError> {
        migrate(&mut connect(url)?)?;
        let watchdog = Watchdog::start(url)?;
        Ok(Self { pool: pool::shared(watchdog.clone()), watchdog, memory: Arc::default() })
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
        self.take_from(&self.pool)
    }

    pub fn batch_pool(&self) -> BatchPool {
        BatchPool(pool::for_batches(self.watchdog.clone()))
    }

    /// Blocks. Take it anew for each batch, so that its plans follow the tables' growth.
    pub fn batch_connection(&self, own: &BatchPool) -> Result<PooledConnection<pool::Manager>, DbError> {
        self.take_from(&own.0)
    }

    fn take_from(&self, pool: &Pool<pool::Manager>) -> Result<PooledConnection<pool::Manager>, DbError> {
        self.memory.refuse_if_newer()?;
        pool.get().map_err(|error| DbError::Unavailable(error.to_string()))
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
