//! API tokens, of which only a digest is kept.

use chrono::TimeDelta;
use diesel::{
    pg::Pg,
    prelude::*,
    sql_types::{Array, Text},
};
use rules::{Actor, Teams, Time, named_enum};

use crate::{DbError, Reach, schema::tokens, storable, transaction::WriteDsl, values::db_now};

named_enum! {
    /// A later scope includes an earlier one.
    pub enum Scope { Read, Automate }
}

#[derive(Clone, Debug, PartialEq, Eq, Queryable, Selectable)]
#[diesel(table_name = tokens)]
pub struct Token {
    pub name: String,
    #[diesel(deserialize_as = String)]
    pub scope: Scope,
    #[diesel(deserialize_as = StoredTeams)]
    pub teams: Teams,
    pub created_at: Time,
    /// Right to within a minute.
    pub last_used_at: Option<Time>,
    pub revoked_at: Option<Time>,
}

pub struct StoredTeams(Vec<String>);

impl Queryable<Array<Text>, Pg> for StoredTeams {
    type Row = Vec<String>;

    fn build(names: Vec<String>) -> diesel::deserialize::Result<Self> {
        Ok(Self(names))
    }
}

impl From<StoredTeams> for Teams {
    fn from(StoredTeams(names): StoredTeams) -> Self {
        super::teams_from(names)
    }
}

impl TryFrom<String> for Scope {
    type Error = strum::ParseError;

    fn try_from(name: String) -> Result<Self, Self::Error> {
        name.parse()
    }
}

impl Token {
    pub fn allows(&self, scope: Scope) -> bool {
        self.scope >= scope
    }

    pub fn reach(&self, connection: &mut PgConnection) -> Result<Reach, DbError> {
        Reach::of(connection, &self.teams)
    }

    pub fn actor(&self) -> Actor {
        Actor::Token(self.name.clone())
    }
}

/// By name, revoked ones included.
pub fn all(connection: &mut PgConnection) -> Result<Vec<Token>, DbError> {
    Ok(tokens::table.order(tokens::name).select(Token::as_select()).load(connection)?)
}

/// False if the name is taken.
pub fn insert(
    connection: &mut PgConnection,
    name: &str,
    digest: &[u8],
    scope: Scope,
    teams: &Teams,
) -> Result<bool, DbError> {
    let values = (
        tokens::name.eq(name),
        tokens::digest.eq(digest),
        tokens::scope.eq(scope.as_str()),
        tokens::teams.eq(super::team_names(teams)),
        tokens::created_at.eq(db_now()),
    );
    Ok(diesel::insert_into(tokens::table).values(values).on_conflict_do_nothing().execute(connection)? == 1)
}

/// False if no such token is in use.
pub fn revoke(connection: &mut PgConnection, name: &str) -> Result<bool, DbError> {
    let token = tokens::table.find(storable(name)).filter(tokens::revoked_at.is_null());
    Ok(diesel::update(token).set(tokens::revoked_at.eq(db_now().nullable())).execute(connection)? == 1)
}

/// Finds a token that is not revoked, and notes its use: once a minute, so that reading the API seldom writes.
pub fn use_token(connection: &mut PgConnection, digest: &[u8]) -> Result<Option<Token>, DbError> {
    let live = tokens::table.filter(tokens::digest.eq(digest).and(tokens::revoked_at.is_null()));
    let found = live.select((Token::as_select(), db_now())).first::<(Token, Time)>(connection).optional()?;
    let Some((token, now)) = found else { return Ok(None) };
    if token.last_used_at.is_none_or(|used| now - used > TimeDelta::minutes(1)) {
        diesel::update(tokens::table.find(&token.name)).set(tokens::last_used_at.eq(now)).write_one(connection)?;
    }
    Ok(Some(token))
}
