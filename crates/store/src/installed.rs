//! Whether a database holds an installation, and the lock under which that changes.

use diesel::{
    connection::SimpleConnection,
    prelude::*,
    sql_types::{Bool, Text},
};

use super::{DbError, error::Unfit, transaction::atomically, watchdog::Deadline};

/// Whether the database has Constancia's tables. If the connection would miss them and make new ones, that is an error.
pub fn is_installed(connection: &mut PgConnection) -> Result<bool, DbError> {
    #[derive(QueryableByName)]
    struct Found {
        #[diesel(sql_type = Text)]
        schema: String,
        #[diesel(sql_type = Text)]
        database: String,
        #[diesel(sql_type = Bool)]
        is_first: bool,
    }
    let found = diesel::sql_query(
        "SELECT quote_ident(nspname) AS schema, quote_ident(current_database()) AS database,
                nspname IS NOT DISTINCT FROM current_schema() AS is_first
         FROM pg_class JOIN pg_namespace ON pg_namespace.oid = relnamespace
         WHERE relname = 'installation' AND relkind = 'r'
           AND EXISTS (SELECT FROM pg_attribute WHERE attrelid = pg_class.oid AND attname = 'only_row')
         ORDER BY is_first DESC, nspname LIMIT 1",
    );
    match found.get_result::<Found>(connection).optional()? {
        Some(Found { is_first: false, schema, database }) => Err(Unfit::OtherSchema { schema, database }.into()),
        found => Ok(found.is_some()),
    }
}

/// One transaction under one lock, since several servers may start at once.
pub(super) fn exclusively<T>(
    connection: &mut PgConnection,
    work: impl FnOnce(&mut PgConnection) -> Result<T, DbError>,
) -> Result<T, DbError> {
    let locked = |connection: &mut PgConnection| {
        connection.batch_execute(
            "SET LOCAL client_min_messages = warning; SELECT pg_advisory_xact_lock(hashtext('constancia'), 0)",
        )?;
        work(connection)
    };
    Deadline::MIGRATION.over(connection, |connection| atomically(connection, locked))
}
