//! A private Postgres for practice, whose data is removed when it is dropped.

use std::time::Duration;

use diesel::{PgConnection, connection::SimpleConnection};
use tempfile::TempDir;

use super::{Durability, Embedded, error::EmbeddedError};
use crate::{Db, DbError, connect, fresh_id};

pub struct Scratch {
    // In this order, so that Postgres stops before its folder goes.
    embedded: Embedded,
    _folder: TempDir,
}

impl Scratch {
    /// Blocks.
    pub fn start() -> Result<Self, EmbeddedError> {
        let folder = TempDir::with_prefix("constancia-")
            .map_err(|cause| EmbeddedError::Folder { folder: std::env::temp_dir(), cause })?;
        Ok(Self { embedded: Embedded::start_as(folder.path(), Durability::Disposable)?, _folder: folder })
    }

    /// A new database, migrated. Blocks.
    pub fn database(&self) -> Result<Db, DbError> {
        let name = fresh_id("scratch");
        connect(&self.embedded.url())?.batch_execute(&format!("CREATE DATABASE {name}"))?;
        Db::open(&self.embedded.cluster.url(&name))
    }
}

/// Makes a scratch database's clock run this far ahead of the real one.
pub fn set_clock_ahead(connection: &mut PgConnection, ahead: Duration) -> Result<(), DbError> {
    Ok(connection.batch_execute(&format!(
        "CREATE OR REPLACE FUNCTION db_now() RETURNS timestamptz LANGUAGE sql VOLATILE \
         AS $$SELECT clock_timestamp() + interval '{} milliseconds'$$",
        ahead.as_millis()
    ))?)
}
