//! What all operations share: the secret, the clock, pauses, stored templates and each workflow's key.

use diesel::{
    prelude::*,
    sql_types::{Integer, Nullable, Text, Timestamptz},
    upsert::excluded,
};
use rules::Outages;
use rules::{Actor, DestinationName, Digest, Epochs, IdSecret, Pauses, Time};

use super::{
    DbError,
    operations::from_json,
    schema::{installation, pauses, templates, workflows},
    transaction::WriteDsl,
};

/// The world outside an operation, at one moment.
#[derive(Clone, Debug)]
pub struct Surroundings {
    pub now: Time,
    pub pauses: Pauses,
    pub outages: Outages,
    pub epochs: Epochs,
    /// Differs whenever a definition or a key does.
    pub definitions_stamp: i64,
}

/// A row of `surroundings()`.
#[derive(QueryableByName)]
pub(super) struct SurroundingsRow {
    #[diesel(sql_type = Timestamptz)]
    pub now: Time,
    #[diesel(sql_type = Text)]
    pauses: String,
    #[diesel(sql_type = Text)]
    outages: String,
    #[diesel(sql_type = Nullable<Integer>)]
    current_epoch: Option<i32>,
    #[diesel(sql_type = Nullable<Integer>)]
    window_epoch: Option<i32>,
    #[diesel(sql_type = diesel::sql_types::BigInt)]
    definitions_stamp: i64,
}

impl SurroundingsRow {
    pub fn read(self) -> Result<Surroundings, DbError> {
        let current = self.current_epoch.map_or(0, i32::unsigned_abs);
        let epochs = Epochs { current, window: self.window_epoch.map(i32::unsigned_abs) };
        Ok(Surroundings {
            now: self.now,
            pauses: from_json(&self.pauses)?,
            outages: from_json(&self.outages)?,
            epochs,
            definitions_stamp: self.definitions_stamp,
        })
    }
}

/// For reading. A transaction that may reserve a call takes them from [`super::restores::check_in_door`].
pub fn surroundings(connection: &mut PgConnection) -> Result<Surroundings, DbError> {
    diesel::sql_query("SELECT * FROM surroundings()").get_result::<SurroundingsRow>(connection)?.read()
}

pub fn secret(connection: &mut PgConnection) -> Result<IdSecret, DbError> {
    Ok(IdSecret::new(&installation::table.select(installation::secret).first::<Vec<u8>>(connection)?))
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PauseChange {
    Begin,
    /// Only the pause that the person saw, if they saw one.
    End {
        begun_at: Option<Time>,
    },
    EndAny,
}

/// Returns whether that changed anything.
pub fn set_paused(
    connection: &mut PgConnection,
    destination: &DestinationName,
    change: PauseChange,
    by: &Actor,
    at: Time,
) -> Result<bool, DbError> {
    let paused = change == PauseChange::Begin;
    let state = (pauses::paused.eq(paused), pauses::changed_at.eq(at), pauses::changed_by.eq(by.name()));
    let switched = pauses::table.find(destination.as_str()).filter(pauses::paused.ne(paused));
    let mut changed = match change {
        PauseChange::Begin | PauseChange::EndAny => diesel::update(switched).set(state).execute(connection)?,
        PauseChange::End { begun_at } => diesel::update(switched.filter(pauses::changed_at.nullable().eq(begun_at)))
            .set(state)
            .execute(connection)?,
    };
    if paused {
        let first = diesel::insert_into(pauses::table).values((pauses::destination.eq(destination.as_str()), state));
        changed += first.on_conflict_do_nothing().execute(connection)?;
    }
    Ok(changed > 0)
}

pub fn keep_template(connection: &mut PgConnection, digest: &Digest, definition: &str) -> Result<(), DbError> {
    let row = (templates::digest.eq(digest.as_str()), templates::definition.eq(definition));
    diesel::insert_into(templates::table).values(row).on_conflict_do_nothing().write(connection)?;
    Ok(())
}

pub fn template<T: serde::de::DeserializeOwned>(connection: &mut PgConnection, digest: &Digest) -> Result<T, DbError> {
    from_json(&templates::table.find(digest.as_str()).select(templates::definition).first::<String>(connection)?)
}

#[derive(Clone, Debug, Queryable, Insertable)]
#[diesel(table_name = workflows)]
pub struct KnownWorkflow {
    pub id: String,
    pub key_spec: String,
    pub retired: bool,
    /// The name under which it takes events, until another workflow takes that name.
    pub route: Option<String>,
}

/// Call it in a transaction: it keeps servers that start together from passing each other.
pub fn lock_workflows(connection: &mut PgConnection) -> Result<Vec<KnownWorkflow>, DbError> {
    diesel::sql_query("LOCK TABLE workflows IN EXCLUSIVE MODE").execute(connection)?;
    workflows(connection)
}

pub fn workflows(connection: &mut PgConnection) -> Result<Vec<KnownWorkflow>, DbError> {
    Ok(workflows::table.order(workflows::id).load(connection)?)
}

pub fn keep_workflow(connection: &mut PgConnection, workflow: &KnownWorkflow) -> Result<(), DbError> {
    let same = (
        workflows::key_spec.eq(excluded(workflows::key_spec)),
        workflows::retired.eq(excluded(workflows::retired)),
        workflows::route.eq(&workflow.route),
    );
    let namesakes = workflows::table.filter(workflows::route.eq(&workflow.route));
    diesel::update(namesakes).set(workflows::route.eq(None::<&str>)).execute(connection)?;
    let insert = diesel::insert_into(workflows::table).values(workflow);
    insert.on_conflict(workflows::id).do_update().set(same).execute(connection)?;
    Ok(())
}
