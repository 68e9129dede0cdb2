//! What admins watch of the installation itself: its servers, its size and its last backup.

use diesel::{
    dsl::sql,
    prelude::*,
    sql_types::{BigInt, Bool, Text},
};
use rules::Time;

use crate::{
    DbError,
    schema::{last_backup, server_configurations as servers},
    server_configurations::{self, GONE_AFTER, ServerConfiguration},
    transaction::WriteDsl,
    values::db_now,
};

#[derive(Clone, Debug)]
pub struct ServerStatus {
    pub configuration: ServerConfiguration,
    /// None for a release that did not record it.
    pub version: Option<String>,
    pub seen_at: Time,
    pub life: Life,
}

rules::named_enum! {
    /// `Silent` has missed its heartbeats without saying that it stops.
    pub enum Life { Running, Silent, Stopped }
}

/// Those of the last day, running ones first.
pub fn servers(connection: &mut PgConnection) -> Result<Vec<ServerStatus>, DbError> {
    let now = server_configurations::real_time(connection)?;
    let columns = (servers::server, servers::version, servers::seen_at, servers::has_stopped);
    let signs: Vec<(String, Option<String>, Time, bool)> = servers::table.select(columns).load(connection)?;
    let status = |configuration: ServerConfiguration| {
        let (_, version, seen_at, has_stopped) = signs.iter().find(|it| it.0 == configuration.server)?.clone();
        let life = match has_stopped {
            true => Life::Stopped,
            false if seen_at + GONE_AFTER < now => Life::Silent,
            false => Life::Running,
        };
        Some(ServerStatus { configuration, version, seen_at, life })
    };
    let recent = server_configurations::seen_after(connection, now - chrono::TimeDelta::days(1), true)?;
    let mut servers: Vec<_> = recent.into_iter().filter_map(status).collect();
    servers.sort_by_key(|server| server.life);
    Ok(servers)
}

#[derive(Clone, Debug, Queryable)]
pub struct Database {
    pub bytes: i64,
    pub version: String,
}

pub fn database(connection: &mut PgConnection) -> Result<Database, DbError> {
    let size = sql::<BigInt>("pg_database_size(current_database())");
    let version = sql::<Text>("split_part(current_setting('server_version'), ' ', 1)");
    Ok(diesel::select((size, version)).get_result(connection)?)
}

#[derive(Clone, Debug, Queryable, Selectable)]
#[diesel(table_name = last_backup)]
pub struct Backup {
    pub made_at: Time,
    pub bytes: i64,
}

pub fn last_backup(connection: &mut PgConnection) -> Result<Option<Backup>, DbError> {
    Ok(last_backup::table.select(Backup::as_select()).first(connection).optional()?)
}

/// A backup migrates nothing, so that of an older release's database goes unnoted.
pub fn note_backup(connection: &mut PgConnection, bytes: i64) -> Result<(), DbError> {
    if !diesel::select(sql::<Bool>("to_regclass('last_backup') IS NOT NULL")).get_result(connection)? {
        return Ok(());
    }
    let made = (last_backup::made_at.eq(db_now()), last_backup::bytes.eq(bytes));
    let insert = diesel::insert_into(last_backup::table).values(made);
    insert.on_conflict(last_backup::only_row).do_update().set(made).write_one(connection)
}
