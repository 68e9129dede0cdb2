//! What tells this database from a copy of it, and from a standby that took over.

use diesel::{
    prelude::*,
    sql_types::{BigInt, Bool, Nullable, Timestamptz},
};
use rules::Time;

use crate::{DbError, transaction::WriteDsl};

/// The stored identity beside the present one.
#[derive(Debug, QueryableByName)]
pub(super) struct Comparison {
    #[diesel(sql_type = Nullable<BigInt>)]
    system: Option<i64>,
    #[diesel(sql_type = Nullable<BigInt>)]
    system_now: Option<i64>,
    #[diesel(sql_type = Nullable<BigInt>)]
    timeline: Option<i64>,
    #[diesel(sql_type = Nullable<BigInt>)]
    timeline_now: Option<i64>,
    #[diesel(sql_type = BigInt)]
    database_oid: i64,
    #[diesel(sql_type = BigInt)]
    database_oid_now: i64,
    #[diesel(sql_type = BigInt)]
    table_oid: i64,
    #[diesel(sql_type = BigInt)]
    table_oid_now: i64,
    #[diesel(sql_type = Bool)]
    pub synchronous: bool,
    #[diesel(sql_type = Bool)]
    pub synchronous_now: bool,
    #[diesel(sql_type = Timestamptz)]
    pub checked_at: Time,
}

impl Comparison {
    /// In words, what shows that the data is a copy.
    pub fn copied(&self) -> Option<String> {
        change("system identifier", self.system, self.system_now)
            .or_else(|| change("database OID", Some(self.database_oid), Some(self.database_oid_now)))
            .or_else(|| change("table OID", Some(self.table_oid), Some(self.table_oid_now)))
    }

    pub fn new_timeline(&self) -> Option<String> {
        change("timeline", self.timeline, self.timeline_now)
    }

    pub fn has_moved(&self) -> bool {
        self.copied().is_some() || self.new_timeline().is_some()
    }
}

fn change(what: &str, before: Option<i64>, now: Option<i64>) -> Option<String> {
    before.zip(now).filter(|(before, now)| before != now).map(|(before, now)| format!("{what} {before} → {now}"))
}

/// Whoever judges a difference holds this until the commit, so that one event raises one epoch.
pub(super) fn lock(connection: &mut PgConnection) -> Result<(), DbError> {
    diesel::sql_query("SELECT FROM database_identity FOR UPDATE").execute(connection)?;
    Ok(())
}

pub(super) fn compare(connection: &mut PgConnection) -> Result<Comparison, DbError> {
    Ok(diesel::sql_query("SELECT * FROM compare_identity()").get_result(connection)?)
}

/// Stores the present identity, and gives the new `checked_at`.
pub(super) fn adopt(connection: &mut PgConnection, seen: &Comparison, now: Time) -> Result<Time, DbError> {
    use crate::schema::database_identity::{dsl as it, table};
    let checked_at = seen.checked_at.max(now);
    let present = (
        it::system.eq(seen.system_now.or(seen.system)),
        it::timeline.eq(seen.timeline_now.or(seen.timeline)),
        it::database_oid.eq(seen.database_oid_now),
        it::table_oid.eq(seen.table_oid_now),
        it::synchronous.eq(seen.synchronous_now),
        it::checked_at.eq(checked_at),
    );
    diesel::update(table).set(present).write_one(connection)?;
    Ok(checked_at)
}
