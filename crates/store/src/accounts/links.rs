//! One-time links to an account: invitations and resets.

use diesel::prelude::*;
use rules::{AccountName, Time};

use crate::{DbError, schema::account_links as links, transaction::WriteDsl, values::db_now};

#[derive(Clone, Debug, Queryable, Selectable, Insertable)]
#[diesel(table_name = links)]
pub struct Link {
    pub account: String,
    pub expires_at: Time,
    /// The admin, or none for the command line.
    pub made_by: Option<String>,
}

impl Link {
    /// Made on the command line: it can sign in by itself.
    pub fn is_rescue(&self) -> bool {
        self.made_by.is_none()
    }
}

/// In place of any other link to that account.
pub fn put(connection: &mut PgConnection, link: &Link, digest: &[u8]) -> Result<(), DbError> {
    remove(connection, &AccountName::new(&link.account))?;
    diesel::insert_into(links::table).values((link, links::digest.eq(digest))).write_one(connection)
}

pub fn find(connection: &mut PgConnection, digest: &[u8]) -> Result<Option<Link>, DbError> {
    let open = links::table.filter(links::digest.eq(digest).and(links::expires_at.gt(db_now())));
    Ok(open.select(Link::as_select()).first(connection).optional()?)
}

/// When the account's link expires, if it has one that is open.
pub fn open_until(connection: &mut PgConnection, name: &AccountName) -> Result<Option<Time>, DbError> {
    let open = links::table.find(name.as_str()).filter(links::expires_at.gt(db_now()));
    Ok(open.select(links::expires_at).first(connection).optional()?)
}

pub fn remove(connection: &mut PgConnection, name: &AccountName) -> Result<(), DbError> {
    diesel::delete(links::table.find(name.as_str())).write(connection).map(drop)
}

pub fn remove_made_by(connection: &mut PgConnection, admin: &AccountName) -> Result<(), DbError> {
    diesel::delete(links::table.filter(links::made_by.eq(admin.as_str()))).write(connection).map(drop)
}
