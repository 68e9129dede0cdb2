//! The values that every write needs: the time, a new id, and text that Postgres takes.

use diesel::prelude::*;
use rules::Time;

use super::error::DbError;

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

diesel::define_sql_function! {
    /// The database's clock. In a `WHERE`, read it first with [`now`]: a volatile function cannot use an index.
    fn db_now() -> diesel::sql_types::Timestamptz;
}
