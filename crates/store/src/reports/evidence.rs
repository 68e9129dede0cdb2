//! The data behind one operation, for its whole record.

use diesel::{
    prelude::*,
    sql_types::{BigInt, Bytea, Nullable, Text},
};
use rules::{Operation, Time};

use crate::{DbError, schema::corrections};

/// Of distinct bodies. A source that stamps each repeat with its time can send thousands.
const MOST_BYTES: i64 = 20 << 20;

#[derive(QueryableByName)]
pub struct Body {
    #[diesel(sql_type = Text)]
    pub event: String,
    /// None once erased.
    #[diesel(sql_type = Nullable<Text>)]
    pub sha256: Option<String>,
    /// None if an earlier event had the same bytes, or past the limit.
    #[diesel(sql_type = Nullable<Bytea>)]
    pub bytes: Option<Vec<u8>>,
}

/// Oldest first. An operation that was reissued or split off began with another's event, which is included.
pub fn bodies(connection: &mut PgConnection, operation: &Operation) -> Result<Vec<Body>, DbError> {
    let query = diesel::sql_query(
        "SELECT id AS event, sha256, CASE WHEN is_new AND sum(size) FILTER (WHERE is_new) OVER (ORDER BY received_at, id) <= $3 \
             THEN (SELECT body FROM events WHERE events.id = ranked.id) END AS bytes \
         FROM ( \
             SELECT *, row_number() OVER (PARTITION BY sha256 ORDER BY received_at, id) = 1 AS is_new FROM ( \
                 SELECT id, received_at, length(body) AS size, encode(sha256(body), 'hex') AS sha256 \
                 FROM events WHERE operation_id = $1 OR id = $2 \
             ) AS digested \
         ) AS ranked ORDER BY received_at, id",
    );
    let query = query.bind::<Text, _>(operation.id.as_str()).bind::<Text, _>(operation.first_event.as_str());
    Ok(query.bind::<BigInt, _>(MOST_BYTES).load(connection)?)
}

/// Data that a person supplied.
#[derive(Queryable, Selectable)]
#[diesel(table_name = corrections)]
pub struct Supplied {
    pub id: String,
    pub author: String,
    pub created_at: Time,
    /// JSON. None once erased.
    pub data: Option<String>,
}

/// Oldest first, with the data that it was reissued with.
pub fn supplied(connection: &mut PgConnection, operation: &Operation) -> Result<Vec<Supplied>, DbError> {
    let theirs =
        corrections::operation_id.eq(operation.id.as_str()).or(corrections::id.eq(operation.payload().as_str()));
    Ok(corrections::table.filter(theirs).order(corrections::id).select(Supplied::as_select()).load(connection)?)
}
