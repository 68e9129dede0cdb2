//! Adding and changing accounts. `by` is who does it, for the audit trail.

use diesel::PgConnection;
use engine::door::{Door, DoorError};
use rules::{AccountName, Actor, Command, Teams};
use store::{
    Db, DbError,
    accounts::{self, AccountChange, identities, links, sign_ins},
    transaction::atomically,
};

use super::{
    Account, AuthError, Credential, Preferences, Role, command_line, managed_by, new_name, password, record,
    record_first_teams, record_replacement, sign_in,
};

/// As typed: nothing here has been checked.
#[derive(Clone, Default)]
pub struct NewAccount {
    pub name: String,
    pub email: String,
    pub roles: Vec<Role>,
    pub teams: Teams,
    /// None for someone who will follow a link, or sign in through a provider.
    pub password: Option<String>,
    pub preferences: Preferences,
}

pub async fn list(db: &Db) -> Result<Vec<Account>, DbError> {
    db.run(accounts::all).await
}

/// How a person can get in.
pub struct WaysIn {
    pub has_password: bool,
    pub identities: Vec<identities::Identity>,
    /// When their invitation or reset expires.
    pub link_until: Option<rules::Time>,
}

impl WaysIn {
    pub fn follows_file(&self) -> bool {
        self.identities.iter().any(|identity| identity.follows_file)
    }
}

pub async fn ways_in(db: &Db, name: &AccountName) -> Result<WaysIn, DbError> {
    let name = name.clone();
    db.run(move |connection| {
        Ok(WaysIn {
            has_password: accounts::password_hash(connection, &name)?.is_some(),
            identities: identities::of(connection, &name)?,
            link_until: links::open_until(connection, &name)?,
        })
    })
    .await
}

pub async fn add(db: &Db, new: NewAccount, by: &Actor) -> Result<Account, AuthError> {
    let (checked, by) = (Checked::of(new).await?, by.clone());
    db.run(move |connection| atomically(connection, |connection| checked.insert(connection, &by))).await
}

pub(super) struct Checked {
    pub name: AccountName,
    email: String,
    roles: Vec<Role>,
    teams: Teams,
    preferences: Preferences,
    hash: Option<String>,
}

impl Checked {
    pub async fn of(new: NewAccount) -> Result<Self, AuthError> {
        let checked = Self::without_password(&new)?;
        match &new.password {
            Some(password) => Ok(Self { hash: Some(password::hash_new(password).await?), ..checked }),
            None => Ok(checked),
        }
    }

    pub fn without_password(new: &NewAccount) -> Result<Self, AuthError> {
        Ok(Self {
            name: new_name(&new.name)?,
            email: checked_email(&new.email)?,
            roles: checked_roles(new.roles.clone())?,
            teams: new.teams.clone(),
            preferences: new.preferences,
            hash: None,
        })
    }

    pub fn insert(self, connection: &mut PgConnection, by: &Actor) -> Result<Account, AuthError> {
        let Self { name, email, roles, teams, preferences, hash } = self;
        accounts::lock(connection)?;
        if !managed_by(connection, by)?.cover(&teams) {
            return Err(AuthError::BeyondOwnTeams);
        }
        let created_at = store::now(connection)?;
        let account = Account { name, email, roles, teams, preferences, created_at, disabled_at: None };
        if !accounts::insert(connection, &account, hash.as_deref())? {
            return Err(AuthError::NameTaken);
        }
        sign_ins::spend_setup_links(connection)?;
        record(connection, by, AccountChange::AddAccount, &account.name, Some(role_list(&account.roles)))?;
        record_first_teams(connection, by, account.name.as_str(), &account.teams)?;
        Ok(account)
    }
}

fn choose_roles(
    connection: &mut PgConnection,
    account: &mut Account,
    roles: Vec<Role>,
    by: &Actor,
) -> Result<(), AuthError> {
    let roles = checked_roles(roles)?;
    if account.roles != roles && identities::of(connection, &account.name)?.iter().any(|it| it.follows_file) {
        return Err(AuthError::RolesFollowFile);
    }
    Ok(replace_roles(connection, account, roles, by)?)
}

pub(super) fn replace_roles(
    connection: &mut PgConnection,
    account: &mut Account,
    roles: Vec<Role>,
    by: &Actor,
) -> Result<(), DbError> {
    if account.roles != roles {
        let lists = [role_list(&account.roles), role_list(&roles)];
        record_replacement(connection, by, AccountChange::SetRoles, account, lists)?;
        account.roles = roles;
    }
    Ok(())
}

fn choose_teams(
    connection: &mut PgConnection,
    account: &mut Account,
    teams: Teams,
    by: &Actor,
) -> Result<(), AuthError> {
    if account.teams != teams && identities::of(connection, &account.name)?.iter().any(|it| it.follows_file) {
        return Err(AuthError::RolesFollowFile);
    }
    Ok(replace_teams(connection, account, teams, by)?)
}

pub(super) fn replace_teams(
    connection: &mut PgConnection,
    account: &mut Account,
    teams: Teams,
    by: &Actor,
) -> Result<(), DbError> {
    if account.teams != teams {
        let (old, new) = (account.teams.to_string(), teams.to_string());
        // It names teams on both sides, so it is no one team's to read.
        let of_all = Account { teams: Teams::All, ..account.clone() };
        record_replacement(connection, by, AccountChange::SetTeams, &of_all, [old, new])?;
        // An admin of the old teams may hold a link to it, and it may hold links to their people.
        links::remove(connection, &account.name)?;
        links::remove_made_by(connection, &account.name)?;
        account.teams = teams;
    }
    Ok(())
}

fn replace_email(
    connection: &mut PgConnection,
    account: &mut Account,
    email: String,
    by: &Actor,
) -> Result<(), DbError> {
    if account.email != email {
        let addresses = [account.email.clone(), email.clone()];
        record_replacement(connection, by, AccountChange::SetEmail, account, addresses)?;
        // It may have been sent to the wrong address.
        links::remove(connection, &account.name)?;
        account.email = email;
    }
    Ok(())
}

/// All that an admin's form shows of an account, and so must name: when it was disabled, its roles, address and teams.
pub fn standing(account: &Account) -> String {
    let disabled = account.disabled_at.map_or(0, |at| at.timestamp_micros());
    format!("{disabled} {} {} {}", role_list(&account.roles), account.email, account.teams).trim_end().to_owned()
}

/// What an admin sets. `None` leaves that alone.
#[derive(Default)]
pub struct Changes {
    pub email: Option<String>,
    pub roles: Option<Vec<Role>>,
    pub teams: Option<Teams>,
    /// The account's [`standing`], if they are to be made only while it holds.
    pub seen: Option<String>,
}

/// All of them or none. It then frees the cases that the person no longer sees.
pub async fn update(door: &Door, name: &AccountName, changes: Changes, by: &Actor) -> Result<(), AuthError> {
    let Changes { email, roles, teams, seen } = changes;
    change(door.db(), name, by, move |connection, account, by| {
        if seen.is_some_and(|seen| seen != standing(account)) {
            return Err(AuthError::Stale);
        }
        let email = email.as_deref().map(checked_email).transpose()?;
        roles.map(|roles| choose_roles(connection, account, roles, by)).transpose()?;
        email.map(|email| replace_email(connection, account, email, by)).transpose()?;
        teams.map_or(Ok(()), |teams| choose_teams(connection, account, teams, by))
    })
    .await?;
    free_cases(door, name).await
}

pub async fn set_preferences(db: &Db, name: &AccountName, preferences: Preferences) -> Result<(), AuthError> {
    change(db, name, &Actor::Person(name.clone()), move |_, account, _| {
        account.preferences = preferences;
        Ok(())
    })
    .await
}

pub async fn enable(db: &Db, name: &AccountName, by: &Actor) -> Result<(), AuthError> {
    change(db, name, by, |connection, account, by| match account.disabled_at.take() {
        Some(_) => Ok(record(connection, by, AccountChange::EnableAccount, &account.name, None)?),
        None => Ok(()),
    })
    .await
}

/// Ends the person's sign-ins and frees their cases. Repeating it finishes what a failure left undone.
pub async fn disable(door: &Door, name: &AccountName, by: &Actor) -> Result<(), AuthError> {
    change(door.db(), name, by, |connection, account, by| {
        if account.is_active() {
            account.disabled_at = Some(store::now(connection)?);
            record(connection, by, AccountChange::DisableAccount, &account.name, None)?;
        }
        links::remove(connection, &account.name)?;
        Ok(sign_ins::end_all(connection, &account.name, None)?)
    })
    .await?;
    free_cases(door, name).await
}

/// Takes the person off the open cases that they can no longer work on.
async fn free_cases(door: &Door, name: &AccountName) -> Result<(), AuthError> {
    let owner = name.clone();
    let read = move |connection: &mut PgConnection| {
        let account = accounts::get(connection, &owner)?.filter(Account::is_active);
        let reach = account.map(|it| it.reach(connection)).transpose()?.unwrap_or_default();
        let cases = if reach.is_whole() { Vec::new() } else { store::listing::open_cases_of(connection, &owner)? };
        Ok::<_, DbError>(Vec::from_iter(cases.into_iter().filter(|(_, workflow)| !reach.sees(workflow))))
    };
    for (id, _) in door.db().run(read).await? {
        // Any other refusal means that the case is gone, and so needs no freeing.
        if let Err(DoorError::Db(error)) = door.apply(&id, Command::Disown { account: name.clone() }).await {
            return Err(error.into());
        }
    }
    Ok(())
}

/// Sets a password without knowing the old one, and closes every other way into the account.
pub async fn reset_password(db: &Db, name: &AccountName, password: &str, by: &Actor) -> Result<(), AuthError> {
    set_password(db, name, password, None, by.clone(), AccountChange::ResetPassword).await
}

/// A person's change of their own password. Every sign-in of theirs ends but `current`.
pub async fn change_password(
    db: &Db,
    name: &AccountName,
    old: &str,
    new: &str,
    current: &Credential,
) -> Result<(), AuthError> {
    sign_in::check_password(db, name, old, "signed in").await?;
    set_password(db, name, new, Some(current.digest()), Actor::Person(name.clone()), AccountChange::ChangePassword)
        .await
}

async fn set_password(
    db: &Db,
    name: &AccountName,
    password: &str,
    kept_sign_in: Option<Vec<u8>>,
    by: Actor,
    how: AccountChange,
) -> Result<(), AuthError> {
    let hash = password::hash_new(password).await?;
    change(db, name, &by, move |connection, account, by| {
        keep_following_file(connection, &account.name, by)?;
        accounts::set_password_hash(connection, &account.name, Some(&hash))?;
        links::remove(connection, &account.name)?;
        match &kept_sign_in {
            Some(kept) => sign_ins::end_all(connection, &account.name, Some(kept.as_slice()))?,
            None => disconnect(connection, &account.name)?,
        }
        sign_in::forget_tries(connection, &account.name)?;
        Ok(record(connection, by, how, &account.name, None)?)
    })
    .await
}

/// For a reset: ends the account's sign-ins, and the ways back in that whoever held one could have left.
pub(super) fn disconnect(connection: &mut PgConnection, name: &AccountName) -> Result<(), DbError> {
    identities::remove_all(connection, name)?;
    links::remove_made_by(connection, name)?;
    sign_ins::end_all(connection, name, None)
}

/// A reset takes an account out of the file's `access`, which only the command line may do.
pub(super) fn keep_following_file(
    connection: &mut PgConnection,
    name: &AccountName,
    by: &Actor,
) -> Result<(), AuthError> {
    if *by != command_line() && identities::of(connection, name)?.iter().any(|it| it.follows_file) {
        return Err(AuthError::RolesFollowFile);
    }
    Ok(())
}

pub(super) fn is_admin(account: &Account) -> bool {
    account.is_active() && account.has(Role::Admin)
}

/// To an admin with teams, nobody exists who sees anything else. Call it with the accounts locked.
pub(super) fn managed(connection: &mut PgConnection, name: &AccountName, by: &Actor) -> Result<Account, AuthError> {
    let own = managed_by(connection, by)?;
    accounts::get(connection, name)?.filter(|account| own.cover(&account.teams)).ok_or(AuthError::NoSuchAccount)
}

/// Applies `edit` in one transaction, unless it widens someone's reach beyond that of `by`, or takes away the last admin.
async fn change(
    db: &Db,
    name: &AccountName,
    by: &Actor,
    edit: impl FnOnce(&mut PgConnection, &mut Account, &Actor) -> Result<(), AuthError> + Send + 'static,
) -> Result<(), AuthError> {
    let (name, by) = (name.clone(), by.clone());
    db.run(move |connection| {
        atomically(connection, |connection| {
            accounts::lock(connection)?;
            let before = managed(connection, &name, &by)?;
            let mut account = before.clone();
            edit(connection, &mut account, &by)?;
            if !managed_by(connection, &by)?.cover(&account.teams) {
                return Err(AuthError::BeyondOwnTeams);
            }
            save(connection, &before, &account)?;
            let succeeds = |it: &Account| is_admin(it) && (it.teams == Teams::All || before.teams != Teams::All);
            if is_admin(&before) && !accounts::all(connection)?.iter().any(succeeds) {
                return Err(AuthError::LastAdmin);
            }
            Ok(())
        })
    })
    .await
}

pub(super) fn save(connection: &mut PgConnection, before: &Account, account: &Account) -> Result<(), DbError> {
    accounts::update(connection, account)?;
    if is_admin(before) && !is_admin(account) {
        links::remove_made_by(connection, &account.name)?;
    }
    if before.may_approve() && !(account.may_approve() && account.teams.cover(&before.teams)) {
        store::queue::recall_approved(connection)?;
    }
    Ok(())
}

fn checked_email(typed: &str) -> Result<String, AuthError> {
    definition::typed_address(typed).ok_or(AuthError::BadEmail)
}

fn checked_roles(mut roles: Vec<Role>) -> Result<Vec<Role>, AuthError> {
    roles.sort();
    roles.dedup();
    if roles.is_empty() { Err(AuthError::NoRole) } else { Ok(roles) }
}

fn role_list(roles: &[Role]) -> String {
    roles.iter().map(|role| role.as_str()).collect::<Vec<_>>().join(",")
}
