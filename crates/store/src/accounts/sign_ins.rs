//! Sign-ins, the tries that lead to them, and the link that makes the first account.

use diesel::prelude::*;
use rules::{AccountName, Time};

use super::{Account, Row};
use crate::{
    DbError,
    schema::{accounts, setup_links, sign_in_tries, sign_ins},
    transaction::{WriteDsl, atomically},
    values::db_now,
};

pub fn begin(connection: &mut PgConnection, digest: &[u8], name: &AccountName, until: Time) -> Result<(), DbError> {
    diesel::delete(sign_ins::table.filter(sign_ins::expires_at.le(db_now()))).write(connection)?;
    let values = (sign_ins::digest.eq(digest), sign_ins::account.eq(name.as_str()), sign_ins::expires_at.eq(until));
    diesel::insert_into(sign_ins::table).values(values).write(connection)?;
    Ok(())
}

pub fn account_of(connection: &mut PgConnection, digest: &[u8]) -> Result<Option<Account>, DbError> {
    let row = (sign_ins::table.inner_join(accounts::table))
        .filter(sign_ins::digest.eq(digest).and(sign_ins::expires_at.gt(db_now())))
        .filter(accounts::disabled_at.is_null())
        .select(Row::as_select())
        .first(connection);
    Ok(row.optional()?.map(Account::from))
}

pub fn end(connection: &mut PgConnection, digest: &[u8]) -> Result<(), DbError> {
    diesel::delete(sign_ins::table.find(digest)).write(connection)?;
    Ok(())
}

pub fn end_all(connection: &mut PgConnection, name: &AccountName, except: Option<&[u8]>) -> Result<(), DbError> {
    let theirs = sign_ins::table.filter(sign_ins::account.eq(name.as_str()));
    diesel::delete(theirs.filter(sign_ins::digest.ne(except.unwrap_or_default()))).write(connection)?;
    Ok(())
}

/// Recent tries at one name.
pub struct Tries {
    pub from_this_address: i64,
    pub from_anywhere: i64,
}

/// Counts one more try. An address's count is forgotten at the `until` of its first try.
pub fn count_try(connection: &mut PgConnection, name: &[u8], address: &str, until: Time) -> Result<Tries, DbError> {
    atomically(connection, |connection| {
        use sign_in_tries::{expires_at, name_digest, table, tries};
        diesel::delete(table.filter(expires_at.le(db_now()))).execute(connection)?;
        let here: i32 = diesel::insert_into(table)
            .values((name_digest.eq(name), sign_in_tries::address.eq(address), tries.eq(1), expires_at.eq(until)))
            .on_conflict((name_digest, sign_in_tries::address))
            .do_update()
            .set(tries.eq(tries + 1))
            .returning(tries)
            .get_result(connection)?;
        let each: Vec<i32> = table.filter(name_digest.eq(name)).select(tries).load(connection)?;
        // Refused tries are left out of the total, or one address could lock a person out everywhere.
        let from_anywhere = each.into_iter().map(|count| i64::from(count).min(TRIES_PER_ADDRESS)).sum();
        Ok(Tries { from_this_address: here.into(), from_anywhere })
    })
}

const TRIES_PER_ADDRESS: i64 = 10;
const TRIES_PER_NAME: i64 = 50;

impl Tries {
    pub fn are_too_many(&self) -> bool {
        self.from_this_address > TRIES_PER_ADDRESS || self.from_anywhere > TRIES_PER_NAME
    }
}

pub fn forget_tries(connection: &mut PgConnection, name: &[u8]) -> Result<(), DbError> {
    diesel::delete(sign_in_tries::table.filter(sign_in_tries::name_digest.eq(name))).write(connection)?;
    Ok(())
}

pub fn add_setup_link(connection: &mut PgConnection, digest: &[u8], until: Time) -> Result<(), DbError> {
    let values = (setup_links::digest.eq(digest), setup_links::expires_at.eq(until));
    diesel::insert_into(setup_links::table).values(values).write(connection)?;
    Ok(())
}

pub fn has_setup_link(connection: &mut PgConnection, digest: &[u8]) -> Result<bool, DbError> {
    let link = setup_links::table.find(digest).filter(setup_links::expires_at.gt(db_now()));
    Ok(diesel::select(diesel::dsl::exists(link)).get_result(connection)?)
}

/// Any account, however it was made, spends every link.
pub fn spend_setup_links(connection: &mut PgConnection) -> Result<(), DbError> {
    diesel::delete(setup_links::table).execute(connection)?;
    Ok(())
}
