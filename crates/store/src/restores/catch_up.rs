//! How far the pass has come that brings unfinished operations up to the current epoch, and which server is at it.

use std::time::Duration;

use diesel::prelude::*;
use rules::OperationId;

use crate::{
    DbError,
    schema::catch_up,
    transaction::{WriteDsl, atomically},
    upkeep,
};

/// After this long without a page done, another server takes over.
const LEASE: Duration = Duration::from_secs(5);
const PAGE: i64 = 256;

pub(super) fn start_over(connection: &mut PgConnection) -> Result<(), DbError> {
    let afresh = (catch_up::visited.eq(None::<&str>), catch_up::server.eq(None::<&str>));
    let insert = diesel::insert_into(catch_up::table).values(afresh);
    insert.on_conflict(catch_up::only_row).do_update().set(afresh).execute(connection)?;
    Ok(())
}

/// The next operations for `server` to visit. None if there is no pass, or another server is at it.
pub fn next_page(connection: &mut PgConnection, server: &str) -> Result<Option<Vec<OperationId>>, DbError> {
    if catch_up::table.count().get_result::<i64>(connection)? == 0 {
        return Ok(None);
    }
    let now = crate::now(connection)?;
    let free = catch_up::server.is_null().or(catch_up::server.eq(server)).or(catch_up::leased_until.lt(now));
    let lease = (catch_up::server.eq(server), catch_up::leased_until.eq(now + LEASE));
    let taken = diesel::update(catch_up::table.filter(free)).set(lease).returning(catch_up::visited);
    let taken = atomically(connection, |connection| {
        Ok::<_, DbError>(taken.get_result::<Option<String>>(connection).optional()?)
    })?;
    let Some(visited) = taken else { return Ok(None) };
    upkeep::unfinished(connection, visited.map(OperationId::new).as_ref(), PAGE).map(Some)
}

/// An empty page ends the pass. Does nothing if the pass has started over meanwhile.
pub fn page_done(connection: &mut PgConnection, server: &str, page: &[OperationId]) -> Result<(), DbError> {
    let own = catch_up::table.filter(catch_up::server.eq(server));
    match page.last() {
        Some(last) => diesel::update(own).set(catch_up::visited.eq(last.as_str())).write(connection)?,
        None => diesel::delete(own).write(connection)?,
    };
    Ok(())
}
