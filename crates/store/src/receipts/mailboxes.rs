//! How far each IMAP mailbox has been read, and whose turn it is.

use std::time::Duration;

use diesel::prelude::*;
use rules::{DestinationName, Digest, Time};

use crate::{DbError, now, schema::mailboxes, storable, transaction::WriteDsl};

#[derive(Clone, Debug, Queryable, Selectable)]
#[diesel(table_name = mailboxes)]
pub struct Health {
    pub destination: String,
    /// When it was last read to its end.
    pub read_at: Option<Time>,
    /// Why the last reading failed.
    pub problem: Option<String>,
}

pub fn health(connection: &mut PgConnection) -> Result<Vec<Health>, DbError> {
    Ok(mailboxes::table.select(Health::as_select()).load(connection)?)
}

/// True for one server in each period. It only spares the mail server: two readers at once do no harm.
pub fn take_turn(connection: &mut PgConnection, name: &DestinationName, every: Duration) -> Result<bool, DbError> {
    let now = now(connection)?;
    let upsert = diesel::insert_into(mailboxes::table)
        .values((mailboxes::destination.eq(name.as_str()), mailboxes::turn_at.eq(now)))
        .on_conflict(mailboxes::destination)
        .do_update()
        .set(mailboxes::turn_at.eq(now));
    let due = diesel::query_dsl::methods::FilterDsl::filter(upsert, mailboxes::turn_at.le(now - every));
    Ok(due.write(connection)? == 1)
}

/// The last UID that was dealt with. Under a new `numbering`, reading starts again from the beginning.
pub fn resume(connection: &mut PgConnection, name: &DestinationName, numbering: &Digest) -> Result<i64, DbError> {
    let mailbox = mailboxes::table.find(name.as_str());
    diesel::update(mailbox.filter(mailboxes::numbering.ne(numbering.as_str())))
        .set((mailboxes::numbering.eq(numbering.as_str()), mailboxes::last_uid.eq(0)))
        .write(connection)?;
    let ours = mailbox.filter(mailboxes::numbering.eq(numbering.as_str()));
    Ok(ours.select(mailboxes::last_uid).first(connection).optional()?.unwrap_or(0))
}

/// Call it once every report up to `uid` is stored and applied. A reader that fell behind changes nothing.
pub fn advance(
    connection: &mut PgConnection,
    name: &DestinationName,
    numbering: &Digest,
    uid: i64,
) -> Result<(), DbError> {
    let now = now(connection)?;
    let ours = mailboxes::table.find(name.as_str()).filter(mailboxes::numbering.eq(numbering.as_str()));
    diesel::update(ours.filter(mailboxes::last_uid.lt(uid)))
        .set((mailboxes::last_uid.eq(uid), mailboxes::turn_at.eq(now)))
        .write(connection)?;
    Ok(())
}

pub fn end_turn(connection: &mut PgConnection, name: &DestinationName, problem: Option<&str>) -> Result<(), DbError> {
    let read_at = problem.is_none().then_some(mailboxes::read_at.eq(now(connection)?));
    diesel::update(mailboxes::table.find(name.as_str()))
        .set((mailboxes::problem.eq(problem.map(storable)), read_at))
        .write_one(connection)
}
