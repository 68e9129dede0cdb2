//! API tokens. A token is shown once, when it is made.

use diesel::PgConnection;
use rules::{Actor, Teams};
use store::{
    Db, DbError, Reach,
    accounts::{self, AccountChange, tokens},
    audit,
    transaction::atomically,
};

use super::{AuthError, Credential, entry, fold_name, managed_by, new_name, record_first_teams};

pub use store::accounts::tokens::{Scope, Token};

/// Lets a secret scanner recognise a token that leaked.
const PREFIX: &str = "cst_";

pub async fn list(db: &Db) -> Result<Vec<Token>, DbError> {
    db.run(tokens::all).await
}

pub async fn add(db: &Db, name: &str, scope: Scope, teams: Teams, by: &Actor) -> Result<Credential, AuthError> {
    let (name, by) = (new_name(name)?, by.clone());
    let add = move |connection: &mut PgConnection| {
        accounts::lock(connection)?;
        if !managed_by(connection, &by)?.cover(&teams) {
            return Err(AuthError::BeyondOwnTeams);
        }
        let credential = Credential::fresh(PREFIX);
        if !tokens::insert(connection, name.as_str(), &credential.digest(), scope, &teams)? {
            return Err(AuthError::NameTaken);
        }
        let entry = entry(connection, &by, AccountChange::AddToken, (name.as_str(), &teams))?;
        audit::append(connection, &[(audit::Entry { choice: Some(scope.to_string()), ..entry }, None)])?;
        record_first_teams(connection, &by, name.as_str(), &teams)?;
        Ok(credential)
    };
    db.run(|connection| atomically(connection, add)).await
}

pub async fn revoke(db: &Db, name: &str, by: &Actor) -> Result<(), AuthError> {
    let (name, by) = (fold_name(name), by.clone());
    let revoke = move |connection: &mut PgConnection| {
        accounts::lock(connection)?;
        let own = managed_by(connection, &by)?;
        let token = tokens::all(connection)?.into_iter().find(|it| it.name == name.as_str() && own.cover(&it.teams));
        let token = token.ok_or(AuthError::NoSuchToken)?;
        if !tokens::revoke(connection, &token.name)? {
            return Err(AuthError::NoSuchToken);
        }
        let entry = entry(connection, &by, AccountChange::RevokeToken, (&token.name, &token.teams))?;
        Ok(audit::append(connection, &[(entry, None)])?)
    };
    db.run(|connection| atomically(connection, revoke)).await
}

/// `bearer` is what follows `Bearer` in the header.
pub async fn authenticate(db: &Db, bearer: &str) -> Result<Option<(Token, Reach)>, DbError> {
    let digest = Credential::presented(bearer).digest();
    db.run(move |connection| {
        let Some(token) = tokens::use_token(connection, &digest)? else { return Ok(None) };
        token.reach(connection).map(|reach| Some((token, reach)))
    })
    .await
}
