//! What each server has loaded, so that the others know what is still served.

use std::{collections::BTreeMap, time::Duration};

use diesel::{dsl::exists, prelude::*};
use rules::Time;
use serde_json::json;

use super::{
    DbError, definitions::DefinitionKind, operations::from_json, schema::server_configurations as rows,
    servers::HEARTBEAT, storable, transaction::WriteDsl,
};

/// A server is gone once it has missed three heartbeats.
pub const GONE_AFTER: Duration = HEARTBEAT.saturating_mul(3);
const FORGOTTEN_AFTER: Duration = Duration::from_secs(24 * 3600);

diesel::define_sql_function! {
    /// Not the clock that a drill or the demo sets: servers live in real time.
    fn clock_timestamp() -> diesel::sql_types::Timestamptz;
}

/// By kind, and then by name.
pub type Digests = BTreeMap<DefinitionKind, BTreeMap<String, String>>;

#[derive(Clone, Debug)]
pub struct ServerConfiguration {
    pub server: String,
    /// Its host, and the address that it listens on.
    pub place: String,
    pub loaded_at: Time,
    pub digests: Digests,
    /// Why its files could not be read again.
    pub problem: Option<String>,
    /// `WORKFLOW:DIGEST` for each new key that waits for an admin's word.
    pub unconfirmed_keys: Vec<String>,
    /// Settings that differ in the file, and that only a restart changes.
    pub needs_restart: Vec<String>,
}

impl ServerConfiguration {
    pub fn digest(&self, kind: DefinitionKind, name: &str) -> Option<&String> {
        self.digests.get(&kind)?.get(name)
    }
}

pub fn real_time(connection: &mut PgConnection) -> Result<Time, DbError> {
    Ok(diesel::select(clock_timestamp()).get_result(connection)?)
}

/// Also a sign of life. Returns whether an admin has asked this server to read its files again, once.
pub fn keep(connection: &mut PgConnection, own: &ServerConfiguration, now: Time) -> Result<bool, DbError> {
    let was_asked =
        rows::table.find(&own.server).select(rows::reload_asked).for_update().first(connection).optional()?;
    let state = (
        rows::place.eq(&own.place),
        rows::loaded_at.eq(own.loaded_at),
        rows::seen_at.eq(now),
        rows::has_stopped.eq(false),
        rows::digests.eq(json!(own.digests).to_string()),
        rows::problem.eq(own.problem.as_deref().map(storable)),
        rows::unconfirmed_keys.eq(json!(own.unconfirmed_keys).to_string()),
        rows::needs_restart.eq(json!(own.needs_restart).to_string()),
        rows::reload_asked.eq(false),
        rows::version.eq(env!("CARGO_PKG_VERSION")),
    );
    let insert = diesel::insert_into(rows::table).values((rows::server.eq(&own.server), state.clone()));
    insert.on_conflict(rows::server).do_update().set(state).write_one(connection)?;
    Ok(was_asked.unwrap_or(false))
}

/// Forgets whichever server ran at this place before, and those that are long gone.
pub fn take_place(connection: &mut PgConnection, place: &str, now: Time) -> Result<(), DbError> {
    let gone = rows::place.eq(place).or(rows::seen_at.lt(now - FORGOTTEN_AFTER));
    diesel::delete(rows::table.filter(gone)).write(connection).map(drop)
}

pub fn note_stopped(connection: &mut PgConnection, server: &str) -> Result<(), DbError> {
    let stopped = (rows::has_stopped.eq(true), rows::seen_at.eq(clock_timestamp()));
    diesel::update(rows::table.find(server)).set(stopped).write(connection).map(drop)
}

pub fn ask_others_to_reload(connection: &mut PgConnection, own: &str) -> Result<(), DbError> {
    diesel::update(rows::table.filter(rows::server.ne(own)))
        .set(rows::reload_asked.eq(true))
        .write(connection)
        .map(drop)
}

/// Those seen after `since`, in the order in which they loaded their files.
pub fn seen_after(
    connection: &mut PgConnection,
    since: Time,
    with_stopped: bool,
) -> Result<Vec<ServerConfiguration>, DbError> {
    let columns = (
        rows::server,
        rows::place,
        rows::loaded_at,
        rows::digests,
        rows::problem,
        rows::unconfirmed_keys,
        rows::needs_restart,
    );
    let seen = rows::table.filter(rows::seen_at.gt(since).and(rows::has_stopped.eq_any([false, with_stopped])));
    let seen: Vec<(_, _, _, String, _, String, String)> =
        seen.select(columns).order((rows::loaded_at, rows::server)).load(connection)?;
    let read = seen.into_iter().map(|(server, place, loaded_at, digests, problem, keys, restart)| {
        let (unconfirmed_keys, needs_restart) = (from_json(&keys)?, from_json(&restart)?);
        Ok(ServerConfiguration {
            server,
            place,
            loaded_at,
            digests: from_json(&digests)?,
            problem,
            unconfirmed_keys,
            needs_restart,
        })
    });
    read.collect()
}

/// From when a server counts as live. If none has been heard since, the database may have been away from them all.
pub fn live_since(connection: &mut PgConnection) -> Result<Time, DbError> {
    let last_heard: Option<Time> = rows::table.select(diesel::dsl::max(rows::seen_at)).first(connection)?;
    Ok(last_heard.map_or_else(|| real_time(connection), Ok)? - GONE_AFTER)
}

pub fn running(connection: &mut PgConnection) -> Result<Vec<ServerConfiguration>, DbError> {
    let since = real_time(connection)? - GONE_AFTER;
    seen_after(connection, since, false)
}

/// Whether a running server has refused its files.
pub fn any_refused(connection: &mut PgConnection) -> Result<bool, DbError> {
    let window = diesel::data_types::PgInterval::from_microseconds(GONE_AFTER.as_micros() as i64);
    let is_running = rows::has_stopped.eq(false).and((rows::seen_at + window).gt(clock_timestamp()));
    Ok(diesel::select(exists(rows::table.filter(is_running.and(rows::problem.is_not_null()))))
        .get_result(connection)?)
}
