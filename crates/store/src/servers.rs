//! Which servers are alive, so that an empty inbox can be trusted.

use std::time::Duration;

use diesel::prelude::*;
use rules::Time;

use super::{DbError, now, schema::servers, transaction::WriteDsl};

pub const HEARTBEAT: Duration = Duration::from_secs(10);
const FORGOTTEN_AFTER: Duration = Duration::from_secs(24 * 3600);

pub fn beat(connection: &mut PgConnection, id: &str) -> Result<(), DbError> {
    let now = now(connection)?;
    let seen = servers::seen_at.eq(now);
    let insert = diesel::insert_into(servers::table).values((servers::id.eq(id), seen));
    insert.on_conflict(servers::id).do_update().set(seen).write(connection)?;
    diesel::delete(servers::table.filter(servers::seen_at.lt(now - FORGOTTEN_AFTER))).write(connection)?;
    Ok(())
}

pub fn leave(connection: &mut PgConnection, id: &str) -> Result<(), DbError> {
    diesel::delete(servers::table.find(id)).write(connection)?;
    Ok(())
}

/// The latest heartbeat of any server.
pub fn last_seen(connection: &mut PgConnection) -> Result<Option<Time>, DbError> {
    Ok(servers::table.select(diesel::dsl::max(servers::seen_at)).first(connection)?)
}

/// How many servers have missed fewer than three heartbeats.
pub fn alive(connection: &mut PgConnection) -> Result<i64, DbError> {
    let since = now(connection)? - 3 * HEARTBEAT;
    Ok(servers::table.filter(servers::seen_at.gt(since)).count().get_result(connection)?)
}
