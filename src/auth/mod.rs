//! Accounts, roles, sign-ins and tokens. Every change here is checked and audited.

pub mod accounts;
pub mod links;
mod password;
pub mod providers;
mod secret;
pub mod setup;
pub mod sign_in;
pub mod tokens;

use diesel::PgConnection;
use rules::{AccountName, Actor, Teams};
use store::{DbError, accounts::AccountChange, audit};
use unicode_normalization::UnicodeNormalization;

pub use password::{LONGEST_PASSWORD, SHORTEST_PASSWORD};
pub use secret::Credential;
pub use setup::first_run_link;

pub use store::accounts::{Account, Preferences, Role, Theme};

const LONGEST_NAME: usize = 64;

/// The text is for the command line. Pages look `auth-` and [`AuthError::code`] up in their catalogues.
#[derive(Debug, thiserror::Error, strum::IntoStaticStr, strum::VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum AuthError {
    #[error("a name has up to {LONGEST_NAME} letters, digits and . _ - @, and starts with a letter or a digit")]
    BadName,
    #[error("that name is reserved for Constancia's own actions")]
    ReservedName,
    #[error("that name is taken; names are never used again, since the audit trail refers to them")]
    NameTaken,
    #[error("that is not a mail address")]
    BadEmail,
    #[error("an account needs at least one role")]
    NoRole,
    #[error("a password needs at least {SHORTEST_PASSWORD} characters")]
    ShortPassword,
    #[error("a password can have at most {LONGEST_PASSWORD} characters")]
    LongPassword,
    #[error("the name or the password is wrong")]
    WrongPassword,
    #[error("too many wrong passwords; wait a quarter of an hour")]
    Throttled,
    #[error("there is no account of that name")]
    NoSuchAccount,
    #[error("no token of that name is in use")]
    NoSuchToken,
    #[error("an admin with teams can give only those teams")]
    BeyondOwnTeams,
    #[error("that would leave no admin, or none who sees every team")]
    LastAdmin,
    #[error("the set-up link has been used or has expired")]
    SpentLink,
    #[error("the link has been used, has been replaced or has expired")]
    SpentInvitation,
    #[error("the account is disabled: enable it first")]
    Disabled,
    #[error("passwords are turned off")]
    PasswordsOff,
    #[error("nothing gives this person access")]
    NoAccess,
    #[error("another account has this person's address")]
    AddressTaken,
    #[error("that identity belongs to another account, or this account has another at that provider")]
    IdentityTaken,
    #[error("this person's roles follow the configuration")]
    RolesFollowFile,
    #[error("the account has changed since it was read")]
    Stale,
    #[error("the password could not be hashed")]
    Hashing,
    #[error(transparent)]
    Db(#[from] DbError),
}

impl AuthError {
    pub fn code(&self) -> &'static str {
        self.into()
    }
}

impl From<diesel::result::Error> for AuthError {
    fn from(error: diesel::result::Error) -> Self {
        Self::Db(error.into())
    }
}

/// A name as it is stored, however it was typed.
pub fn fold_name(typed: &str) -> AccountName {
    AccountName::new(typed.trim().to_lowercase().nfc().collect::<String>())
}

/// Whom the audit trail names for a change made with `constancia user` or `constancia token`. No name has a space.
pub fn command_line() -> Actor {
    Actor::Person(AccountName::new("command line"))
}

fn new_name(typed: &str) -> Result<AccountName, AuthError> {
    let name = fold_name(typed);
    let text = name.as_str();
    let well_formed = text.starts_with(char::is_alphanumeric)
        && text.chars().count() <= LONGEST_NAME
        && text.chars().all(|letter| letter.is_alphanumeric() || "._-@".contains(letter));
    match text {
        _ if !well_formed => Err(AuthError::BadName),
        _ if [Actor::Worker.name(), Actor::Restore.name()].contains(&text) => Err(AuthError::ReservedName),
        _ => Ok(name),
    }
}

/// The teams whose people and tokens `by` manages. Call it with the accounts locked.
///
/// The command line and a provider's rules have no account, and no limit.
fn managed_by(connection: &mut PgConnection, by: &Actor) -> Result<Teams, DbError> {
    let account = by.person().map(|name| store::accounts::get(connection, name)).transpose()?.flatten();
    Ok(account.map_or(Teams::All, |account| account.teams))
}

/// An entry about the account or the token `name`, which has `teams`.
fn entry(
    connection: &mut PgConnection,
    by: &Actor,
    change: AccountChange,
    (name, teams): (&str, &Teams),
) -> Result<audit::Entry, DbError> {
    Ok(audit::Entry::new(by, change.as_str(), store::now(connection)?).about(name).of_team(teams.sole()))
}

/// `choice` is the roles, separated by commas, or a provider.
fn record(
    connection: &mut PgConnection,
    by: &Actor,
    change: AccountChange,
    name: &AccountName,
    choice: Option<String>,
) -> Result<(), DbError> {
    let teams = store::accounts::get(connection, name)?.map(|account| account.teams).unwrap_or_default();
    let entry = entry(connection, by, change, (name.as_str(), &teams))?;
    audit::append(connection, &[(audit::Entry { choice, ..entry }, None)])
}

fn record_replacement(
    connection: &mut PgConnection,
    by: &Actor,
    change: AccountChange,
    account: &Account,
    [old, new]: [String; 2],
) -> Result<(), DbError> {
    let entry = entry(connection, by, change, (account.name.as_str(), &account.teams))?;
    audit::append(connection, &[(audit::Entry { previous: Some(old), choice: Some(new), ..entry }, None)])
}

/// Beside the entry that adds an account or a token, so that the trail says what it saw from the start.
fn record_first_teams(connection: &mut PgConnection, by: &Actor, name: &str, teams: &Teams) -> Result<(), DbError> {
    if *teams == Teams::All {
        return Ok(());
    }
    let entry = entry(connection, by, AccountChange::SetTeams, (name, teams))?;
    audit::append(connection, &[(audit::Entry { choice: Some(teams.to_string()), ..entry }, None)])
}
