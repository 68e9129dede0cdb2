//! Sealed refresh tokens, which one server at a time renews.

use std::time::Duration;

use diesel::prelude::*;
use rules::Digest;

use crate::{DbError, now, schema::grants, transaction::atomically};

/// Its generation, and what was sealed last.
pub fn read(connection: &mut PgConnection, id: &Digest) -> Result<(i64, Option<Vec<u8>>), DbError> {
    let row = grants::table.find(id.as_str()).select((grants::generation, grants::sealed)).first(connection);
    Ok(row.optional()?.unwrap_or_default())
}

/// False if another server holds the lease, or `generation` has passed.
pub fn lease(connection: &mut PgConnection, id: &Digest, generation: i64, length: Duration) -> Result<bool, DbError> {
    atomically(connection, |connection| {
        let (now, first) = (now(connection)?, (grants::id.eq(id.as_str()), grants::generation.eq(0)));
        diesel::insert_into(grants::table).values(first).on_conflict_do_nothing().execute(connection)?;
        let is_free = grants::leased_until.is_null().or(grants::leased_until.lt(now));
        let row = grants::table.find(id.as_str()).filter(grants::generation.eq(generation)).filter(is_free);
        Ok(diesel::update(row).set(grants::leased_until.eq(now + length)).execute(connection)? == 1)
    })
}

/// With `sealed`, the next generation begins. Safe to repeat.
pub fn release(
    connection: &mut PgConnection,
    id: &Digest,
    generation: i64,
    sealed: Option<&[u8]>,
) -> Result<(), DbError> {
    atomically(connection, |connection| {
        let row = grants::table.find(id.as_str()).filter(grants::generation.eq(generation));
        let next = sealed.map(|sealed| (grants::generation.eq(generation + 1), grants::sealed.eq(sealed)));
        diesel::update(row).set((grants::leased_until.eq(None::<rules::Time>), next)).execute(connection)?;
        Ok(())
    })
}
