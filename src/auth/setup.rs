//! The one-time link that makes the first account.

use chrono::TimeDelta;
use definition::Config;
use rules::Actor;
use store::{
    Db, DbError,
    accounts::{self, sign_ins},
    transaction::atomically,
};

use super::{
    AuthError, Credential, Role,
    accounts::{Checked, NewAccount},
    sign_in,
};

const LINK_LASTS: TimeDelta = TimeDelta::days(1);

/// A fresh link to `/setup`, while there is no account.
pub async fn first_run_link(db: &Db, config: &Config) -> Result<Option<String>, DbError> {
    let address = config.server.link("/setup");
    db.run(move |connection| {
        if !accounts::all(connection)?.is_empty() {
            return Ok(None);
        }
        let (credential, until) = (Credential::fresh(""), store::now(connection)? + LINK_LASTS);
        sign_ins::add_setup_link(connection, &credential.digest(), until)?;
        Ok(Some(format!("{address}?token={}", credential.expose())))
    })
    .await
}

pub async fn is_open(db: &Db, token: &str) -> Result<bool, DbError> {
    let digest = Credential::presented(token).digest();
    db.run(
        move |connection| Ok(sign_ins::has_setup_link(connection, &digest)? && accounts::all(connection)?.is_empty()),
    )
    .await
}

/// Makes the first account, an admin whatever other roles it has, and signs it in.
pub async fn complete(db: &Db, token: &str, mut new: NewAccount) -> Result<Credential, AuthError> {
    if !is_open(db, token).await? {
        return Err(AuthError::SpentLink);
    }
    new.roles.push(Role::Admin);
    let checked = Checked::of(new).await?;
    db.run(move |connection| {
        atomically(connection, |connection| {
            accounts::lock(connection)?;
            if !accounts::all(connection)?.is_empty() {
                return Err(AuthError::SpentLink);
            }
            let by = Actor::Person(checked.name.clone());
            let account = checked.insert(connection, &by)?;
            Ok(sign_in::begin(connection, &account.name, sign_in::SIGN_IN_LASTS)?)
        })
    })
    .await
}
