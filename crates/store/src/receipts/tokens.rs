//! Signed tokens that do not cover the event they come with.

use std::time::Duration;

use diesel::prelude::*;
use rules::Digest;

use crate::{DbError, now, schema::receipt_tokens, transaction::atomically};

/// Whether `event` is the first that came with `token`. Tokens older than `remember` are forgotten.
pub fn bind(
    connection: &mut PgConnection,
    token: &Digest,
    event: &Digest,
    remember: Duration,
) -> Result<bool, DbError> {
    atomically(connection, |connection| {
        use receipt_tokens as tokens;
        let now = now(connection)?;
        diesel::delete(tokens::table.filter(tokens::seen_at.lt(now - remember))).execute(connection)?;
        let first: String = diesel::insert_into(tokens::table)
            .values((tokens::token.eq(token.as_str()), tokens::event.eq(event.as_str()), tokens::seen_at.eq(now)))
            .on_conflict(tokens::token)
            .do_update()
            .set(tokens::seen_at.eq(now))
            .returning(tokens::event)
            .get_result(connection)?;
        Ok(first == event.as_str())
    })
}
