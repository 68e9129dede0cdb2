//! What can go wrong with the database.

use diesel::result::{DatabaseErrorKind, Error};

/// Why a database is not opened.
#[derive(Debug, thiserror::Error)]
pub enum Unfit {
    #[error("a newer Constancia has used this database (migration {0}); upgrade this one")]
    Newer(String),
    #[error(
        "a server of an older Constancia is running on this database, so it was not upgraded. Stop every server first"
    )]
    OlderServerRuns,
    #[error(
        "Constancia's tables are in the schema {schema}, which does not come first in this connection's search_path. \
         Put it first, for example with: ALTER DATABASE {database} SET search_path = {schema}"
    )]
    OtherSchema { schema: String, database: String },
    #[error("a restore into this database did not finish. Its data is whole, but not safe to run: run after-restore")]
    RestoreLoaded,
    #[error("a restore into this database did not finish, and has loaded nothing so far: run restore again")]
    RestoreNotLoaded,
    #[error(
        "this database is in use, and restore overwrites nothing: name an empty one in DATABASE_URL, or a new data_dir"
    )]
    InUse,
}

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
