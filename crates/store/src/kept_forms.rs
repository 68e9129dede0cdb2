//! What a form was answered, and what was typed into one that had expired. Both come sealed.

use chrono::TimeDelta;
use diesel::prelude::*;

use crate::{DbError, now, schema::kept_forms, transaction::WriteDsl};

pub const KEPT_FOR: TimeDelta = TimeDelta::days(1);
/// A draft comes from someone who is not signed in, so the oldest make way.
const MOST_DRAFTS: i64 = 200;

pub enum Turn {
    First,
    /// The same form is being answered.
    Waiting,
    Answered(Vec<u8>),
}

pub fn claim(connection: &mut PgConnection, digest: &[u8]) -> Result<Turn, DbError> {
    let row = (kept_forms::digest.eq(digest), kept_forms::is_draft.eq(false), kept_forms::kept_at.eq(now(connection)?));
    if diesel::insert_into(kept_forms::table).values(row).on_conflict_do_nothing().write(connection)? == 1 {
        return Ok(Turn::First);
    }
    Ok(sealed(connection, digest)?.map_or(Turn::Waiting, Turn::Answered))
}

pub fn answer(connection: &mut PgConnection, digest: &[u8], sealed: &[u8]) -> Result<(), DbError> {
    diesel::update(kept_forms::table.find(digest)).set(kept_forms::sealed.eq(sealed)).write(connection).map(drop)
}

pub fn keep_draft(connection: &mut PgConnection, digest: &[u8], sealed: &[u8]) -> Result<(), DbError> {
    let drafts = kept_forms::table.filter(kept_forms::is_draft).order(kept_forms::kept_at.desc());
    let oldest: Vec<Vec<u8>> = drafts.select(kept_forms::digest).offset(MOST_DRAFTS - 1).load(connection)?;
    diesel::delete(kept_forms::table.filter(kept_forms::digest.eq_any(oldest))).write(connection)?;
    let row = (kept_forms::digest.eq(digest), kept_forms::is_draft.eq(true), kept_forms::kept_at.eq(now(connection)?));
    diesel::insert_into(kept_forms::table).values((row, kept_forms::sealed.eq(sealed))).write(connection).map(drop)
}

pub fn sealed(connection: &mut PgConnection, digest: &[u8]) -> Result<Option<Vec<u8>>, DbError> {
    let found = kept_forms::table.find(digest).select(kept_forms::sealed).first::<Option<Vec<u8>>>(connection);
    Ok(found.optional()?.flatten())
}

pub fn forget(connection: &mut PgConnection, digest: &[u8]) -> Result<(), DbError> {
    diesel::delete(kept_forms::table.find(digest)).write(connection).map(drop)
}

pub fn forget_old(connection: &mut PgConnection) -> Result<(), DbError> {
    let old = kept_forms::kept_at.lt(now(connection)? - KEPT_FOR);
    diesel::delete(kept_forms::table.filter(old)).write(connection).map(drop)
}
