//! People's accounts. [`crate::auth`] checks and audits changes to them.

pub mod identities;
pub mod links;
pub mod sign_ins;
pub mod tokens;

use chrono_tz::Tz;
use diesel::{connection::SimpleConnection, prelude::*};
use rules::{AccountName, Actor, Approver, Approvers, Language, TeamName, Teams, Time, named_enum};

use super::{DbError, Reach, storable};
use crate::{schema::accounts, transaction::WriteDsl};

pub use rules::Role;

named_enum! {
    pub enum Theme { System, Light, Dark }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Preferences {
    /// None follows the browser.
    pub language: Option<Language>,
    /// None until the person chooses one; times are then in UTC.
    pub time_zone: Option<Tz>,
    pub theme: Theme,
}

impl Default for Preferences {
    fn default() -> Self {
        Self { language: None, time_zone: None, theme: Theme::System }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Account {
    pub name: AccountName,
    pub email: String,
    pub roles: Vec<Role>,
    pub teams: Teams,
    pub preferences: Preferences,
    pub created_at: Time,
    pub disabled_at: Option<Time>,
}

impl Account {
    pub fn is_active(&self) -> bool {
        self.disabled_at.is_none()
    }

    pub fn has(&self, role: Role) -> bool {
        self.roles.contains(&role)
    }

    pub fn may_approve(&self) -> bool {
        self.is_active() && self.has(Role::Approver)
    }

    pub fn reach(&self, connection: &mut PgConnection) -> Result<Reach, DbError> {
        Reach::of(connection, &self.teams)
    }

    pub fn actor(&self) -> Actor {
        Actor::Person(self.name.clone())
    }
}

#[derive(Queryable, Selectable, Insertable, AsChangeset)]
#[diesel(table_name = accounts, primary_key(name), treat_none_as_null = true)]
struct Row {
    name: String,
    email: String,
    roles: Vec<String>,
    teams: Vec<String>,
    language: Option<String>,
    time_zone: Option<String>,
    theme: String,
    created_at: Time,
    disabled_at: Option<Time>,
}

fn teams_from(stored: Vec<String>) -> Teams {
    stored.into_iter().map(TeamName::new).collect()
}

fn team_names(teams: &Teams) -> Vec<String> {
    teams.names().map(ToString::to_string).collect()
}

impl From<Row> for Account {
    fn from(row: Row) -> Self {
        Self {
            name: AccountName::new(row.name),
            email: row.email,
            roles: row.roles.iter().filter_map(|role| role.parse().ok()).collect(),
            teams: teams_from(row.teams),
            preferences: Preferences {
                language: row.language.and_then(|language| language.parse().ok()),
                time_zone: row.time_zone.and_then(|zone| zone.parse().ok()),
                theme: row.theme.parse().unwrap_or(Theme::System),
            },
            created_at: row.created_at,
            disabled_at: row.disabled_at,
        }
    }
}

impl From<&Account> for Row {
    fn from(account: &Account) -> Self {
        Self {
            name: account.name.to_string(),
            email: account.email.clone(),
            roles: account.roles.iter().map(Role::to_string).collect(),
            teams: team_names(&account.teams),
            language: account.preferences.language.map(|language| language.to_string()),
            time_zone: account.preferences.time_zone.map(|zone| zone.name().to_owned()),
            theme: account.preferences.theme.to_string(),
            created_at: account.created_at,
            disabled_at: account.disabled_at,
        }
    }
}

/// By name, disabled ones included.
pub fn all(connection: &mut PgConnection) -> Result<Vec<Account>, DbError> {
    let rows = accounts::table.order(accounts::name).select(Row::as_select()).load(connection)?;
    Ok(rows.into_iter().map(Account::from).collect())
}

pub fn active(connection: &mut PgConnection) -> Result<Vec<Account>, DbError> {
    Ok(all(connection)?.into_iter().filter(Account::is_active).collect())
}

pub fn get(connection: &mut PgConnection, name: &AccountName) -> Result<Option<Account>, DbError> {
    let row = accounts::table.find(storable(name.as_str())).select(Row::as_select()).first(connection);
    Ok(row.optional()?.map(Account::from))
}

/// How each of `names` stands as an approver.
pub fn approvers(connection: &mut PgConnection, names: &[&AccountName]) -> Result<Approvers, DbError> {
    if names.is_empty() {
        return Ok(Approvers::new());
    }
    let named = accounts::table.filter(accounts::name.eq_any(names.iter().map(|name| name.as_str())));
    let accounts = named.select(Row::as_select()).load(connection)?.into_iter().map(Account::from);
    let standing =
        |it: Account| if it.may_approve() { (it.name, Approver::Of(it.teams)) } else { (it.name, Approver::Former) };
    Ok(accounts.map(standing).collect())
}

/// The same, and none of `names` changes until the transaction ends: once a disabling has returned, no send follows.
pub fn lock_approvers(connection: &mut PgConnection, names: &[&AccountName]) -> Result<Approvers, DbError> {
    if !names.is_empty() {
        let named = accounts::table.filter(accounts::name.eq_any(names.iter().map(|name| name.as_str())));
        named.select(accounts::name).for_share().execute(connection)?;
    }
    approvers(connection, names)
}

/// Until the transaction ends nobody else changes an account, so two admins cannot each remove the other.
pub fn lock(connection: &mut PgConnection) -> Result<(), DbError> {
    Ok(connection.batch_execute("LOCK TABLE accounts IN SHARE ROW EXCLUSIVE MODE")?)
}

/// False if the name is taken.
pub fn insert(connection: &mut PgConnection, account: &Account, password_hash: Option<&str>) -> Result<bool, DbError> {
    let values = (Row::from(account), accounts::password_hash.eq(password_hash));
    Ok(diesel::insert_into(accounts::table).values(values).on_conflict_do_nothing().execute(connection)? == 1)
}

pub fn update(connection: &mut PgConnection, account: &Account) -> Result<(), DbError> {
    diesel::update(accounts::table.find(account.name.as_str())).set(Row::from(account)).write_one(connection)?;
    Ok(())
}

/// None for an account that does not exist, is disabled, or has no password.
pub fn password_hash(connection: &mut PgConnection, name: &AccountName) -> Result<Option<String>, DbError> {
    let account = accounts::table.find(storable(name.as_str())).filter(accounts::disabled_at.is_null());
    Ok(account.select(accounts::password_hash).first::<Option<String>>(connection).optional()?.flatten())
}

pub fn set_password_hash(connection: &mut PgConnection, name: &AccountName, hash: Option<&str>) -> Result<(), DbError> {
    diesel::update(accounts::table.find(name.as_str())).set(accounts::password_hash.eq(hash)).write_one(connection)?;
    Ok(())
}

named_enum! {
    /// The `action` of an audit entry about an account or a token, which is its `subject`.
    pub enum AccountChange {
        AddAccount, SetRoles,
 SetTeams, SetEmail, DisableAccount, EnableAccount, ResetPassword, ChangePassword,
        MakeLink, UseLink, ConnectProvider, AddToken, RevokeToken,
    }
}
