//! Who people are at OpenID Connect providers.

use diesel::prelude::*;
use rules::AccountName;

use crate::{DbError, schema::identities, transaction::WriteDsl};

#[derive(Clone, Debug, Queryable, Selectable, Insertable)]
#[diesel(table_name = identities)]
pub struct Identity {
    pub issuer: String,
    pub subject: String,
    pub account: String,
    /// The configuration let them in, and decides their roles anew at each sign-in.
    pub follows_file: bool,
}

pub fn find(connection: &mut PgConnection, issuer: &str, subject: &str) -> Result<Option<Identity>, DbError> {
    Ok(identities::table.find((issuer, subject)).select(Identity::as_select()).first(connection).optional()?)
}

pub fn of(connection: &mut PgConnection, name: &AccountName) -> Result<Vec<Identity>, DbError> {
    let theirs = identities::table.filter(identities::account.eq(name.as_str()));
    Ok(theirs.order(identities::issuer).select(Identity::as_select()).load(connection)?)
}

/// False if it belongs to an account already, or this account has another at that issuer.
pub fn insert(connection: &mut PgConnection, identity: &Identity) -> Result<bool, DbError> {
    Ok(diesel::insert_into(identities::table).values(identity).on_conflict_do_nothing().execute(connection)? == 1)
}

pub fn remove_all(connection: &mut PgConnection, name: &AccountName) -> Result<(), DbError> {
    diesel::delete(identities::table.filter(identities::account.eq(name.as_str()))).write(connection).map(drop)
}
