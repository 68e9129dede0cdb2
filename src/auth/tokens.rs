//! API tokens. A token is shown once, when it is made.

use rules::Actor;
use store::{
    Db, DbError,
    accounts::{AccountChange, tokens},
    transaction::atomically,
};

use super::{AuthError, Credential, fold_name, new_name, record};

pub use store::accounts::tokens::{Scope, Token};

/// Lets a secret scanner recognise a token that leaked.
const PREFIX: &str = "cst_";

pub async fn list(db: &Db) -> Result<Vec<Token>, DbError> {
    db.run(tokens::all).await
}

pub async fn add(db: &Db, name: &str, scope: Scope, by: &Actor) -> Result<Credential, AuthError> {
    let (name, by) = (new_name(name)?, by.clone());
    db.run(move |connection| {
        atomically(connection, |connection| {
            let credential = Credential::fresh(PREFIX);
            if !tokens::insert(connection, name.as_str(), &credential.digest(), scope)? {
                return Err(AuthError::NameTaken);
            }
            record(connection, &by, AccountChange::AddToken, name.as_str(), Some(scope.to_string()))?;
            Ok(credential)
        })
    })
    .await
}

pub async fn revoke(db: &Db, name: &str, by: &Actor) -> Result<(), AuthError> {
    let (name, by) = (fold_name(name), by.clone());
    db.run(move |connection| {
        atomically(connection, |connection| {
            if !tokens::revoke(connection, name.as_str())? {
                return Err(AuthError::NoSuchToken);
            }
            Ok(record(connection, &by, AccountChange::RevokeToken, name.as_str(), None)?)
        })
    })
    .await
}

/// `bearer` is what follows `Bearer` in the header.
pub async fn authenticate(db: &Db, bearer: &str) -> Result<Option<Token>, DbError> {
    let digest = Credential::presented(bearer).digest();
    db.run(move |connection| tokens::use_token(connection, &digest)).await
}
