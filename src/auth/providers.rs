//! Which account a person has, once a provider has said who they are. An address never leads to an account.

use definition::IdentityProvider;
use diesel::PgConnection;
use oidc::Person;
use rules::{AccountName, Actor};
use store::{
    Db,
    accounts::{
        self, AccountChange,
        identities::{self, Identity},
        sign_ins,
    },
    storable,
    transaction::atomically,
};

use super::{
    Account, AuthError, Credential, LONGEST_NAME,
    accounts::{Checked, NewAccount, replace_roles, replace_teams, save},
    fold_name, links, new_name, record,
    sign_in::{self, PROVIDER_SIGN_IN_LASTS},
};

/// Why the person went to the provider.
pub enum Purpose {
    SignIn,
    /// To use an invitation or a reset.
    Accept(Credential),
    /// To add this way in to the account that they are signed in to.
    Connect {
        sign_in: Credential,
        /// From [`prove_password`]. An account with no password needs none.
        proof: String,
    },
}

/// What the browser keeps while it is at the provider, to show that the holder of `current` knew the password.
pub async fn prove_password(
    db: &Db,
    name: &AccountName,
    password: &str,
    current: &Credential,
) -> Result<String, AuthError> {
    let hash = sign_in::check_password(db, name, password, "signed in").await?;
    Ok(proof_key(&hash, current).derive(PROOF))
}

const PROOF: &str = "password known";

/// The salted hash never leaves the server, so a stolen sign-in cannot make the proof. A new password ends it.
fn proof_key(hash: &str, current: &Credential) -> Credential {
    Credential::presented(&format!("{hash} {}", current.expose()))
}

/// Judged under the lock, so that a reset which came meanwhile leaves no identity behind.
fn account_to_connect(
    connection: &mut PgConnection,
    current: &Credential,
    proof: &str,
) -> Result<AccountName, AuthError> {
    let name = sign_in::account_of(connection, current)?.ok_or(AuthError::NoAccess)?.name;
    if accounts::password_hash(connection, &name)?.is_some_and(|hash| !proof_key(&hash, current).accepts(PROOF, proof))
    {
        return Err(AuthError::WrongPassword);
    }
    Ok(name)
}

pub async fn sign_in(
    db: &Db,
    provider: &IdentityProvider,
    person: Person,
    purpose: Purpose,
) -> Result<(Account, Credential), AuthError> {
    let visitor = Visitor { provider: provider.clone(), person };
    let admit = move |connection: &mut PgConnection| {
        accounts::lock(connection)?;
        let name = match purpose {
            Purpose::SignIn => visitor.known_or_new(connection)?,
            Purpose::Accept(token) => {
                let name = links::start_afresh(connection, &token)?;
                visitor.connect(connection, name, false)?
            }
            Purpose::Connect { sign_in, proof } => {
                let name = account_to_connect(connection, &sign_in, &proof)?;
                // Through a second provider, they would keep roles that the first no longer gives.
                if identities::of(connection, &name)?.iter().any(|identity| identity.follows_file) {
                    return Err(AuthError::RolesFollowFile);
                }
                visitor.connect(connection, name, false)?
            }
        };
        // No error, since the loss of their roles must be committed.
        let account = accounts::get(connection, &name)?.filter(|it| it.is_active() && !it.roles.is_empty());
        let Some(account) = account else { return Ok(None) };
        Ok(Some((account, sign_in::begin(connection, &name, PROVIDER_SIGN_IN_LASTS)?)))
    };
    db.run(move |connection| atomically(connection, admit)).await?.ok_or(AuthError::NoAccess)
}

struct Visitor {
    provider: IdentityProvider,
    person: Person,
}

impl Visitor {
    /// Whom the audit trail names for what the file's `access` does. No person's name has a space.
    fn actor(&self) -> Actor {
        Actor::Person(AccountName::new(format!("{} (sign-in)", self.provider.name.to_lowercase())))
    }

    fn known_or_new(&self, connection: &mut PgConnection) -> Result<AccountName, AuthError> {
        let Some(identity) = identities::find(connection, &self.provider.issuer, &storable(&self.person.subject))?
        else {
            return self.add_account(connection);
        };
        let name = AccountName::new(identity.account);
        if identity.follows_file {
            self.follow_file(connection, &name)?;
        }
        Ok(name)
    }

    fn follow_file(&self, connection: &mut PgConnection, name: &AccountName) -> Result<(), AuthError> {
        let before = accounts::get(connection, name)?.ok_or(AuthError::NoSuchAccount)?;
        let mut account = before.clone();
        let (roles, teams) = self.provider.access_of(&self.person.membership);
        if !roles.is_empty() {
            replace_teams(connection, &mut account, teams, &self.actor())?;
        }
        replace_roles(connection, &mut account, roles, &self.actor())?;
        if account.roles.is_empty() {
            sign_ins::end_all(connection, name, None)?;
        }
        Ok(save(connection, &before, &account)?)
    }

    fn add_account(&self, connection: &mut PgConnection) -> Result<AccountName, AuthError> {
        let (roles, teams) = self.provider.access_of(&self.person.membership);
        if roles.is_empty() {
            return Err(AuthError::NoAccess);
        }
        let email = self.person.email.as_deref().and_then(definition::typed_address).ok_or(AuthError::BadEmail)?;
        let others = accounts::all(connection)?;
        // A second account would split one person's record, or get round the disabling of the first.
        if others.iter().any(|other| other.email.eq_ignore_ascii_case(&email)) {
            return Err(AuthError::AddressTaken);
        }
        let new = NewAccount { name: free_name(&email, &others), email, roles, teams, ..NewAccount::default() };
        let account = Checked::without_password(&new)?.insert(connection, &self.actor())?;
        self.connect(connection, account.name, true)
    }

    fn connect(
        &self,
        connection: &mut PgConnection,
        name: AccountName,
        follows_file: bool,
    ) -> Result<AccountName, AuthError> {
        let (issuer, subject) = (self.provider.issuer.clone(), storable(&self.person.subject));
        if !identities::insert(connection, &Identity { issuer, subject, account: name.to_string(), follows_file })? {
            return Err(AuthError::IdentityTaken);
        }
        let (by, label) = (Actor::Person(name.clone()), self.provider.label.clone());
        record(connection, &by, AccountChange::ConnectProvider, &name, Some(label))?;
        Ok(name)
    }
}

/// The whole address. Its first part alone could be the name that a workflow's `owner` keeps for someone else.
fn free_name(email: &str, others: &[Account]) -> String {
    let folded = fold_name(email);
    let letters = folded.as_str().chars().filter(|letter| letter.is_alphanumeric() || "._-@".contains(*letter));
    let plain: String = letters.skip_while(|letter| !letter.is_alphanumeric()).take(LONGEST_NAME - 4).collect();
    let mut names = std::iter::once(plain.clone()).chain((2..1000).map(|number| format!("{plain}-{number}")));
    let is_free = |name: &String| new_name(name).is_ok_and(|name| others.iter().all(|other| other.name != name));
    names.find(is_free).unwrap_or_default()
}
