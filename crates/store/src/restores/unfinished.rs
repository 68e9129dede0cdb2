//! The sign that `restore` has begun and not ended. It is committed before the data, and goes as the epoch rises.
//!
//! A backup of version 0.1.0 holds no identity, and `pg_restore` can outlive whoever started it. So nothing else would
//! keep such a database from being served.

use diesel::{connection::SimpleConnection, dsl::sql, prelude::*, sql_types::Bool};

use crate::{DbError, error::Unfit, installed};

/// Of an empty table or, where `search_path` names no schema that exists yet, of an empty schema.
const NAME: &str = "constancia_unfinished_restore";

pub(super) fn exists(connection: &mut PgConnection) -> Result<bool, DbError> {
    let either = format!(
        "EXISTS (SELECT FROM pg_class WHERE relname = '{NAME}') \
         OR EXISTS (SELECT FROM pg_namespace WHERE nspname = '{NAME}')"
    );
    Ok(diesel::select(sql::<Bool>(&either)).get_result(connection)?)
}

/// Fails if a restore is unfinished, saying how to finish it.
pub fn refuse(connection: &mut PgConnection) -> Result<(), DbError> {
    match exists(connection)? {
        false => Ok(()),
        true if installed::is_installed(connection)? => Err(Unfit::RestoreLoaded.into()),
        true => Err(Unfit::RestoreNotLoaded.into()),
    }
}

/// Fails unless the database is empty. False if an earlier restore had left the sign.
pub fn begin(connection: &mut PgConnection) -> Result<bool, DbError> {
    installed::exclusively(connection, |connection| {
        if installed::is_installed(connection)? {
            refuse(connection)?;
            return Err(Unfit::InUse.into());
        }
        if exists(connection)? {
            return Ok(false);
        }
        connection.batch_execute(&format!(
            "DO $$BEGIN
                 IF current_schema() IS NULL THEN CREATE SCHEMA {NAME}; ELSE CREATE TABLE {NAME} (); END IF;
             END$$"
        ))?;
        Ok(true)
    })
}

pub fn end(connection: &mut PgConnection) -> Result<(), DbError> {
    Ok(connection.batch_execute(&format!(
        "DO $$DECLARE sign regclass; BEGIN
             FOR sign IN SELECT oid FROM pg_class WHERE relname = '{NAME}' LOOP
                 EXECUTE 'DROP TABLE ' || sign;
             END LOOP;
             IF to_regnamespace('{NAME}') IS NOT NULL THEN DROP SCHEMA {NAME}; END IF;
         END$$"
    ))?)
}
