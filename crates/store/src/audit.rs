//! The trail of who did what, which Postgres refuses to change, and the notes beside it.

use diesel::prelude::*;
use rules::{Actor, OperationId, TeamName, Time, WorkflowId};

use super::{
    DbError, fresh_id,
    schema::{audit, notes},
    storable,
    transaction::WriteDsl,
};

#[derive(Clone, Debug, Insertable, Queryable, Selectable, QueryableByName)]
#[diesel(table_name = audit, treat_none_as_default_value = false)]
pub struct Entry {
    pub id: String,
    pub at: Time,
    pub actor_kind: String,
    pub actor: String,
    /// A [`rules::Action`], or the name of something done outside an operation.
    pub action: String,
    pub choice: Option<String>,
    pub subject: Option<String>,
    pub operation_id: Option<String>,
    pub stage: Option<String>,
    pub version: Option<i32>,
    /// What `choice` replaced.
    pub previous: Option<String>,
    /// Who may read it, besides those who see everything. See [`Self::of_workflow`] and [`Self::of_team`].
    pub belongs_to: String,
}

/// An entry, and the free text that its actor gave.
pub type Noted = (Entry, Option<String>);

impl Entry {
    pub fn new(actor: &Actor, action: &str, at: Time) -> Self {
        Self {
            id: fresh_id("aud"),
            at,
            actor_kind: actor.kind().to_owned(),
            actor: actor.name().to_owned(),
            action: action.to_owned(),
            choice: None,
            subject: None,
            operation_id: None,
            stage: None,
            version: None,
            previous: None,
            belongs_to: String::new(),
        }
    }

    pub fn about(self, subject: &str) -> Self {
        Self { subject: Some(subject.to_owned()), ..self }
    }

    /// It is read by whoever sees the workflow.
    pub fn of_workflow(self, workflow: &WorkflowId) -> Self {
        Self { belongs_to: workflow.to_string(), ..self }
    }

    /// For an account, a token, a destination or a job that is one team's alone.
    pub fn of_team(self, team: Option<&TeamName>) -> Self {
        Self { belongs_to: team.map(team_mark).unwrap_or_default(), ..self }
    }

    pub fn actor(&self) -> Actor {
        Actor::from_parts(&self.actor_kind, &self.actor)
    }
}

/// No workflow's id has a colon.
pub(crate) fn team_mark(team: &TeamName) -> String {
    format!("team:{team}")
}

/// Call it inside the transaction that does what the entries say.
pub fn append(connection: &mut PgConnection, entries: &[Noted]) -> Result<(), DbError> {
    let trail: Vec<_> = entries.iter().map(|(entry, _)| entry).collect();
    // Diesel would spend a round trip on inserting nothing.
    if trail.is_empty() {
        return Ok(());
    }
    diesel::insert_into(audit::table).values(trail).write(connection)?;
    let texts: Vec<_> = (entries.iter())
        .filter_map(|(entry, note)| Some((notes::audit_id.eq(&entry.id), notes::text.eq(storable(note.as_ref()?)))))
        .collect();
    diesel::insert_into(notes::table).values(texts).write(connection)?;
    Ok(())
}

/// Oldest first.
pub fn of_operation(connection: &mut PgConnection, operation: &OperationId) -> Result<Vec<Noted>, DbError> {
    Ok(audit::table
        .left_join(notes::table)
        .filter(audit::operation_id.eq(operation.as_str()))
        .order((audit::at, audit::id))
        .select((Entry::as_select(), notes::text.nullable()))
        .load(connection)?)
}
