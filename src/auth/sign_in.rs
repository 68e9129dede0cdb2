//! Signing in and out. A sign-in is a row, so ending it takes effect at once on every server.

use chrono::TimeDelta;
use diesel::PgConnection;
use rules::AccountName;
use store::{
    Db, DbError,
    accounts::{self, sign_ins},
    transaction::atomically,
};

use super::{Account, AuthError, Credential, fold_name, password};

pub const SIGN_IN_LASTS: TimeDelta = TimeDelta::days(14);
/// Only a new sign-in asks the provider whether the person still belongs.
pub(super) const PROVIDER_SIGN_IN_LASTS: TimeDelta = TimeDelta::hours(12);
const TRIES_COUNT_FOR: TimeDelta = TimeDelta::minutes(15);

/// `address` is where the request came from. A name that does not exist is treated exactly like one that does.
pub async fn sign_in(db: &Db, name: &str, password: &str, address: &str) -> Result<Credential, AuthError> {
    let name = fold_name(name);
    let hash = check_password(db, &name, password, address).await?;
    db.run(move |connection| {
        atomically(connection, |connection| {
            // A reset that came while the old password was being checked must not leave this sign-in behind.
            accounts::lock(connection)?;
            if accounts::password_hash(connection, &name)? != Some(hash) {
                return Err(AuthError::WrongPassword);
            }
            Ok(begin(connection, &name, SIGN_IN_LASTS)?)
        })
    })
    .await
}

pub async fn sign_out(db: &Db, credential: &Credential) -> Result<(), DbError> {
    let digest = credential.digest();
    db.run(move |connection| sign_ins::end(connection, &digest)).await
}

pub fn account_of(connection: &mut PgConnection, credential: &Credential) -> Result<Option<Account>, DbError> {
    sign_ins::account_of(connection, &credential.digest())
}

pub(super) fn begin(
    connection: &mut PgConnection,
    name: &AccountName,
    lasts: TimeDelta,
) -> Result<Credential, DbError> {
    let credential = Credential::fresh("");
    let until = store::now(connection)? + lasts;
    sign_ins::begin(connection, &credential.digest(), name, until)?;
    forget_tries(connection, name)?;
    Ok(credential)
}

/// Returns the hash that matched. The try is counted first, so that guesses sent together are throttled too.
pub(super) async fn check_password(
    db: &Db,
    name: &AccountName,
    password: &str,
    address: &str,
) -> Result<String, AuthError> {
    let (name, address) = (name.clone(), address.to_owned());
    let hash = db.run(move |connection| {
        let until = store::now(connection)? + TRIES_COUNT_FOR;
        if sign_ins::count_try(connection, &name_digest(&name), &address, until)?.are_too_many() {
            return Err(AuthError::Throttled);
        }
        Ok(accounts::password_hash(connection, &name)?)
    });
    let hash = hash.await?;
    let right = password::matches(password, hash.clone()).await?;
    hash.filter(|_| right).ok_or(AuthError::WrongPassword)
}

pub(super) fn forget_tries(connection: &mut PgConnection, name: &AccountName) -> Result<(), DbError> {
    sign_ins::forget_tries(connection, &name_digest(name))
}

fn name_digest(name: &AccountName) -> Vec<u8> {
    Credential::presented(name.as_str()).digest()
}
