//! The way into the database, and the way queries leave the async threads.

use std::sync::Arc;

use diesel::{
    prelude::*,
    r2d2::{Pool, PooledConnection},
};

use super::{error::DbError, fitness, migrations::migrate, pool, restores::Memory, watchdog::Watchdog};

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
