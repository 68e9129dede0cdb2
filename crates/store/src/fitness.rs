//! Whether a database can do what is asked of it.

use std::time::Duration;

use diesel::{
    connection::SimpleConnection,
    dsl::sql,
    prelude::*,
    sql_types::{Bool, Text},
};

use super::{DbError, fresh_id, transaction::in_transaction};

const LOCK_PATIENCE: Duration = Duration::from_secs(1);

/// `SQL_ASCII` converts nothing, so it gives back the UTF-8 that it was given. Any other would refuse some text.
pub(super) fn check_encoding(connection: &mut PgConnection) -> Result<(), DbError> {
    let encoding: String = diesel::select(sql::<Text>("current_setting('server_encoding')")).get_result(connection)?;
    match encoding.as_str() {
        "UTF8" | "SQL_ASCII" => Ok(()),
        _ => Err(DbError::Encoding(encoding)),
    }
}

/// A standby answers queries, but could not store an event.
pub fn check_writable(connection: &mut PgConnection) -> Result<(), DbError> {
    match diesel::select(sql::<Bool>("current_setting('transaction_read_only')::boolean")).get_result(connection)? {
        true => Err(DbError::Unavailable("it is read-only".to_owned())),
        false => Ok(()),
    }
}

/// Writes an event and a mebibyte more, and takes both back.
pub fn try_storing(connection: &mut PgConnection) -> Result<(), DbError> {
    // A row can fit in a page that a full disk already holds. A new table cannot, and its file goes with it.
    let trial = format!(
        "SAVEPOINT trial; \
         INSERT INTO events (id, workflow, outcome, received_at, origin) VALUES ('{id}', '', 'ignored', now(), '{{}}'); \
         CREATE TABLE {id} AS SELECT repeat('x', 1024) FROM generate_series(1, 1024); \
         ROLLBACK TO trial",
        id = fresh_id("trial"),
    );
    in_transaction(connection, LOCK_PATIENCE, |connection| Ok(connection.batch_execute(&trial)?))
}
