//! Adding and changing accounts. `by` is who does it, for the audit trail.

use diesel::PgConnection;
use engine::door::{Door, DoorError};
use rules::{AccountName, Actor, Command};
use store::{
    Db, DbError,
    accounts::{self, AccountChange, identities, links, sign_ins},
    transaction::atomically,
};

use super::{
    Account, AuthError, Credential, Preferences, Role, command_line, new_name, password, record, record_replacement,
    sign_in,
};

/// As typed: nothing here has been checked.
#[derive(Clone, Default)]
pub struct NewAccount {
    pub name: String,
    pub email: String,
    pub roles: Vec<Role>,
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
            preferences: new.preferences,
            hash: None,
        })
    }

    pub fn insert(self, connection: &mut PgConnection, by: &Actor) -> Result<Account, AuthError> {
        let Self { name, email, roles, preferences, hash } = self;
        let created_at = store::now(connection)?;
        let account = Account { name, email, roles, preferences, created_at, disabled_at: None };
        if !accounts::insert(connection, &account, hash.as_deref())? {
            return Err(AuthError::NameTaken);
        }
        sign_ins::spend_setup_links(connection)?;
        record(connection, by, AccountChange::AddAccount, account.name.as_str(), Some(role_list(&account.roles)))?;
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
        record_replacement(connection, by, AccountChange::SetRoles, &account.name, lists)?;
        account.roles = roles;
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
        record_replacement(connection, by, AccountChange::SetEmail, &account.name, addresses)?;
        // It may have been sent to the wrong address.
        links::remove(connection, &account.name)?;
        account.email = email;
    }
    Ok(())
}

/// All that an admin's form shows of an account, and so must name: when it was disabled, its roles and its address.
pub fn standing(account: &Account) -> String {
    let disabled = account.disabled_at.map_or(0, |at| at.timestamp_micros());
    format!("{disabled} {} {}", role_list(&account.roles), account.email)
}

/// Both or neither, and only if the account's [`standing`] is still `seen`, if given. `None` leaves the roles alone.
pub async fn set_email_and_roles(
    db: &Db,
    name: &AccountName,
    (email, roles): (&str, Option<Vec<Role>>),
    seen: Option<String>,
    by: &Actor,
) -> Result<(), AuthError> {
    let (email, by) = (email.to_owned(), by.clone());
    change(db, name, move |connection, account| {
        if seen.is_some_and(|seen| seen != standing(account)) {
            return Err(AuthError::Stale);
        }
        let email = checked_email(&email)?;
        if let Some(roles) = roles {
            choose_roles(connection, account, roles, &by)?;
        }
        Ok(replace_email(connection, account, email, &by)?)
    })
    .await
}

pub async fn set_preferences(db: &Db, name: &AccountName, preferences: Preferences) -> Result<(), AuthError> {
    change(db, name, move |_, account| {
        account.preferences = preferences;
        Ok(())
    })
    .await
}

pub async fn enable(db: &Db, name: &AccountName, by: &Actor) -> Result<(), AuthError> {
    let by = by.clone();
    change(db, name, move |connection, account| match account.disabled_at.take() {
        Some(_) => Ok(record(connection, &by, AccountChange::EnableAccount, account.name.as_str(), None)?),
        None => Ok(()),
    })
    .await
}

/// Ends the person's sign-ins and frees their cases. Repeating it finishes what a failure left undone.
pub async fn disable(door: &Door, name: &AccountName, by: &Actor) -> Result<(), AuthError> {
    let by = by.clone();
    change(door.db(), name, move |connection, account| {
        if account.is_active() {
            account.disabled_at = Some(store::now(connection)?);
            record(connection, &by, AccountChange::DisableAccount, account.name.as_str(), None)?;
        }
        links::remove(connection, &account.name)?;
        Ok(sign_ins::end_all(connection, &account.name, None)?)
    })
    .await?;
    let owner = name.clone();
    for id in door.db().run(move |connection| store::listing::open_cases_of(connection, &owner)).await? {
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
    change(db, name, move |connection, account| {
        keep_following_file(connection, &account.name, &by)?;
        accounts::set_password_hash(connection, &account.name, Some(&hash))?;
        links::remove(connection, &account.name)?;
        match &kept_sign_in {
            Some(kept) => sign_ins::end_all(connection, &account.name, Some(kept.as_slice()))?,
            None => disconnect(connection, &account.name)?,
        }
        sign_in::forget_tries(connection, &account.name)?;
        Ok(record(connection, &by, how, account.name.as_str(), None)?)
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

/// Applies `edit` in one transaction, unless it takes away the last admin.
async fn change(
    db: &Db,
    name: &AccountName,
    edit: impl FnOnce(&mut PgConnection, &mut Account) -> Result<(), AuthError> + Send + 'static,
) -> Result<(), AuthError> {
    let name = name.clone();
    db.run(move |connection| {
        atomically(connection, |connection| {
            accounts::lock(connection)?;
            let mut account = accounts::get(connection, &name)?.ok_or(AuthError::NoSuchAccount)?;
            let before = account.clone();
            edit(connection, &mut account)?;
            save(connection, &before, &account)?;
            if is_admin(&before) && !accounts::all(connection)?.iter().any(is_admin) {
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
    if before.may_approve() && !account.may_approve() {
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
