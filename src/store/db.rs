//! The connection pool, and the way queries leave the async threads.

use std::{sync::Arc, time::Duration};

use diesel::{
    connection::CacheSize,
    prelude::*,
    r2d2::{self, ConnectionManager, CustomizeConnection, Pool, PooledConnection},
    result::{DatabaseErrorKind, Error},
};

use super::{
    migrations::{Unfit, migrate},
    restores::Memory,
};
use crate::rules::Time;

const POOL_SIZE: u32 = 16;
/// Short, so that a sender hears 503 before its own deadline.
const CONNECTION_WAIT: Duration = Duration::from_secs(2);

#[derive(Debug, thiserror::Error)]
pub enum DbError {
    #[error("the database cannot be reached: {0}")]
    Unavailable(String),
    #[error("a database query failed: {0}")]
    Query(Error),
    #[error("the database holds a record that this version cannot read: {0}")]
    Unreadable(String),
    #[error("the database cannot be migrated: {0}")]
    Migration(String),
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
    pool: Pool<ConnectionManager<PgConnection>>,
    memory: Arc<Memory>,
}

/// Unnamed statements work behind a pooler in transaction mode, and are planned for today's table sizes.
#[derive(Debug)]
struct NoStatementCache;

impl CustomizeConnection<PgConnection, r2d2::Error> for NoStatementCache {
    fn on_acquire(&self, connection: &mut PgConnection) -> Result<(), r2d2::Error> {
        connection.set_prepared_statement_cache_size(CacheSize::Disabled);
        Ok(())
    }
}

impl Db {
    /// Connects and migrates. Blocks.
    pub fn open(url: &str) -> Result<Self, DbError> {
        let mut first = PgConnection::establish(url).map_err(|error| DbError::Unavailable(error.to_string()))?;
        first.set_prepared_statement_cache_size(CacheSize::Disabled);
        migrate(&mut first)?;
        let pool = Pool::builder()
            .max_size(POOL_SIZE)
            .min_idle(Some(1))
            .connection_timeout(CONNECTION_WAIT)
            .connection_customizer(Box::new(NoStatementCache))
            .error_handler(Box::new(r2d2::NopErrorHandler))
            .build_unchecked(ConnectionManager::new(url));
        Ok(Self { pool, memory: Arc::default() })
    }

    pub fn memory(&self) -> &Memory {
        &self.memory
    }

    /// Blocks. Async code uses [`Self::run`].
    pub fn connection(&self) -> Result<PooledConnection<ConnectionManager<PgConnection>>, DbError> {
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

/// A unique id that sorts by time, so that new rows share index pages.
pub fn fresh_id(prefix: &str) -> String {
    let micros = chrono::Utc::now().timestamp_micros().to_be_bytes();
    let bytes = [&micros[1..], &rand::random::<[u8; 8]>()].concat();
    format!("{prefix}_{}", data_encoding::BASE32_DNSSEC.encode(&bytes))
}

/// A standby answers queries, but could not store an event.
pub fn check_writable(connection: &mut PgConnection) -> Result<(), DbError> {
    let read_only = diesel::dsl::sql::<diesel::sql_types::Bool>("current_setting('transaction_read_only')::boolean");
    match diesel::select(read_only).get_result(connection)? {
        true => Err(DbError::Unavailable("it is read-only".to_owned())),
        false => Ok(()),
    }
}
