//! What `demo` needs to give a database a made-up past, and to say so afterwards.

use diesel::{connection::SimpleConnection, dsl::sql, prelude::*, sql_types::Bool};
use rules::Time;

use crate::DbError;

/// Marks the database as holding sample history, for good.
pub fn begin(connection: &mut PgConnection) -> Result<(), DbError> {
    Ok(connection.batch_execute("INSERT INTO sample_history VALUES (clock_timestamp())")?)
}

pub fn is_present(connection: &mut PgConnection) -> Result<bool, DbError> {
    Ok(diesel::select(sql::<Bool>("EXISTS (SELECT FROM sample_history)")).get_result(connection)?)
}

/// Stops the database's clock at `time` or, with None, gives it the real time back.
pub fn set_clock(connection: &mut PgConnection, time: Option<Time>) -> Result<(), DbError> {
    let time = time.map_or("clock_timestamp()".to_owned(), |time| format!("timestamptz '{}'", time.to_rfc3339()));
    Ok(connection.batch_execute(&format!(
        "CREATE OR REPLACE FUNCTION db_now() RETURNS timestamptz LANGUAGE sql VOLATILE AS $$SELECT {time}$$"
    ))?)
}
