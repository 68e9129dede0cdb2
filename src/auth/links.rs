//! Invitations and resets: one-time links with which a person chooses how they sign in. No admin learns a password.

use chrono::TimeDelta;
use definition::Server;
use diesel::PgConnection;
use rules::{AccountName, Actor};
use store::{
    Db,
    accounts::{
        self, AccountChange,
        links::{self, Link},
    },
    transaction::atomically,
};

use super::{
    Account, AuthError, Credential,
    accounts::{Checked, NewAccount, disconnect, is_admin, keep_following_file, managed},
    command_line, password, record, sign_in,
};

const LINK_LASTS: TimeDelta = TimeDelta::days(3);

pub fn address(server: &Server, token: &Credential) -> String {
    format!("{}?token={}", server.link("/welcome"), token.expose())
}

/// Adds an account that nobody can sign in to until its link is used.
pub async fn invite(db: &Db, new: NewAccount, by: &Actor) -> Result<(Account, Credential), AuthError> {
    let (checked, by) = (Checked::without_password(&new)?, by.clone());
    db.run(move |connection| {
        atomically(connection, |connection| {
            let account = checked.insert(connection, &by)?;
            let token = put(connection, &account.name, &by)?;
            Ok((account, token))
        })
    })
    .await
}

/// It replaces any earlier link. Until it is used, the person signs in as before.
pub async fn make(db: &Db, name: &AccountName, by: &Actor) -> Result<Credential, AuthError> {
    let (name, by) = (name.clone(), by.clone());
    db.run(move |connection| {
        atomically(connection, |connection| {
            accounts::lock(connection)?;
            let account = managed(connection, &name, &by)?;
            keep_following_file(connection, &name, &by)?;
            match account.is_active() {
                true => put(connection, &name, &by),
                false => Err(AuthError::Disabled),
            }
        })
    })
    .await
}

/// Call it with the accounts locked: an admin's links end with their role, so none may be added just after.
fn put(connection: &mut PgConnection, name: &AccountName, by: &Actor) -> Result<Credential, AuthError> {
    let made_by = (*by != command_line()).then(|| by.name().to_owned());
    if let Some(maker) = &made_by {
        accounts::get(connection, &AccountName::new(maker))?.filter(is_admin).ok_or(AuthError::NoAccess)?;
    }
    let (token, expires_at) = (Credential::fresh(""), store::now(connection)? + LINK_LASTS);
    let link = Link { account: name.to_string(), expires_at, made_by };
    links::put(connection, &link, &token.digest())?;
    record(connection, by, AccountChange::MakeLink, name, None)?;
    Ok(token)
}

/// Changes nothing, since mail scanners open links.
pub async fn look_at(db: &Db, token: &Credential) -> Result<Link, AuthError> {
    let digest = token.digest();
    db.run(move |connection| links::find(connection, &digest)).await?.ok_or(AuthError::SpentInvitation)
}

pub async fn choose_password(db: &Db, token: Credential, password: &str) -> Result<Credential, AuthError> {
    let hash = password::hash_new(password).await?;
    db.run(move |connection| {
        atomically(connection, |connection| {
            let name = start_afresh(connection, &token)?;
            accounts::set_password_hash(connection, &name, Some(&hash))?;
            Ok(sign_in::begin(connection, &name, sign_in::SIGN_IN_LASTS)?)
        })
    })
    .await
}

/// Signs in with a link from the command line, and leaves the person's usual way in as it is.
pub async fn rescue(db: &Db, token: Credential) -> Result<Credential, AuthError> {
    db.run(move |connection| {
        atomically(connection, |connection| {
            let link = spend(connection, &token)?;
            if !link.is_rescue() {
                return Err(AuthError::PasswordsOff);
            }
            Ok(sign_in::begin(connection, &AccountName::new(link.account), sign_in::PROVIDER_SIGN_IN_LASTS)?)
        })
    })
    .await
}

/// Spends the link, and closes every other way into its account. Call it inside a transaction.
pub(super) fn start_afresh(connection: &mut PgConnection, token: &Credential) -> Result<AccountName, AuthError> {
    let name = AccountName::new(spend(connection, token)?.account);
    accounts::set_password_hash(connection, &name, None)?;
    disconnect(connection, &name)?;
    Ok(name)
}

fn spend(connection: &mut PgConnection, token: &Credential) -> Result<Link, AuthError> {
    accounts::lock(connection)?;
    let link = links::find(connection, &token.digest())?.ok_or(AuthError::SpentInvitation)?;
    let name = AccountName::new(&link.account);
    links::remove(connection, &name)?;
    record(connection, &Actor::Person(name.clone()), AccountChange::UseLink, &name, None)?;
    Ok(link)
}
