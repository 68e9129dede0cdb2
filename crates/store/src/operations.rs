//! Reading operations from their rows.

use std::{collections::HashMap, str::FromStr, sync::Arc};

use diesel::prelude::*;
use rules::{Actor, Attempt, AttemptId, Channel, Operation, OperationId, OperationState, Reason, Time};

use super::{
    DbError, Reach,
    schema::{attempts, operations},
};

/// An operation, with what its row adds to the record.
#[derive(Clone, Debug)]
pub struct Stored<O = Operation> {
    pub operation: O,
    pub state: OperationState,
    pub reason: Option<Reason>,
    pub state_since: Time,
    pub lifted_hold: Option<crate::ledger::LiftedHold>,
    pub events: i64,
}

impl Stored {
    pub(crate) fn shared(self) -> Stored<Arc<Operation>> {
        let Self { operation, state, reason, state_since, lifted_hold, events } = self;
        Stored { operation: operation.into(), state, reason, state_since, lifted_hold, events }
    }
}

#[derive(Queryable, Selectable, QueryableByName)]
#[diesel(table_name = operations)]
pub(crate) struct Row {
    state: String,
    reason: Option<String>,
    state_since: Time,
    events: i64,
    lifted_hold: Option<String>,
    record: String,
}

impl Row {
    pub(crate) fn with<O>(self, operation: O) -> Result<Stored<O>, DbError> {
        let (state, reason) = (named(self.state)?, self.reason.map(named).transpose()?);
        let lifted_hold = self.lifted_hold.as_deref().map(from_json).transpose()?;
        Ok(Stored { operation, state, reason, lifted_hold, state_since: self.state_since, events: self.events })
    }
}

#[derive(Queryable, Selectable)]
#[diesel(table_name = attempts)]
struct AttemptRow {
    operation_id: String,
    number: i32,
    id: String,
    stage: String,
    kind: String,
    actor_kind: String,
    actor: String,
    version: Option<i32>,
    started_at: Time,
    deadline: Time,
    ended_at: Option<Time>,
    outcome: Option<String>,
    cause: Option<String>,
    late_outcome: Option<String>,
    freed: Option<String>,
    resend_of: Option<i32>,
    protection: String,
    external_id: Option<String>,
    detail: Option<String>,
}

/// For a consistent view, call it in a repeatable-read transaction.
pub fn read(
    connection: &mut PgConnection,
    reach: &Reach,
    ids: &[OperationId],
) -> Result<HashMap<OperationId, Stored>, DbError> {
    read_in(connection, reach, ids, Detail::Whole)
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    Whole,
    /// Enough for each stage's state and delivery: a completed operation comes without its attempts, unless it has mail.
    States,
}

pub fn read_in(
    connection: &mut PgConnection,
    reach: &Reach,
    ids: &[OperationId],
    detail: Detail,
) -> Result<HashMap<OperationId, Stored>, DbError> {
    let ids: Vec<_> = ids.iter().map(|id| super::storable(id.as_str())).collect();
    let rows = operations::table.filter(operations::id.eq_any(ids)).select(Row::as_select()).load(connection)?;
    let mut found = assemble(connection, rows, detail)?;
    found.retain(|_, stored| reach.sees(&stored.operation.workflow));
    Ok(found)
}

pub(crate) fn assemble(
    connection: &mut PgConnection,
    rows: Vec<Row>,
    detail: Detail,
) -> Result<HashMap<OperationId, Stored>, DbError> {
    let mut found = HashMap::with_capacity(rows.len());
    for row in rows {
        let mut operation: Operation = from_json(&row.record)?;
        super::older_records::add_people(connection, &mut operation)?;
        found.insert(operation.id.clone(), row.with(operation)?);
    }
    let needs_attempts = |stored: &&Stored| {
        detail == Detail::Whole
            || stored.state != OperationState::Completed
            || stored.operation.stages.iter().any(|stage| stage.channel == Channel::Smtp)
    };
    let ids: Vec<_> = found.values().filter(needs_attempts).map(|stored| stored.operation.id.as_str()).collect();
    if ids.is_empty() {
        return Ok(found);
    }
    let mut rows: Vec<AttemptRow> =
        attempts::table.filter(attempts::operation_id.eq_any(ids)).select(AttemptRow::as_select()).load(connection)?;
    rows.sort_unstable_by_key(|row| row.number);
    for row in rows {
        let mut stages = found.get_mut(row.operation_id.as_str()).into_iter().flat_map(|it| &mut it.operation.stages);
        let stage = stages.find(|stage| stage.name.as_str() == row.stage);
        let stage = stage.ok_or_else(|| DbError::Unreadable(format!("attempt {} has no stage", row.id)))?;
        stage.attempts.push(row.into_attempt()?);
    }
    Ok(found)
}

impl AttemptRow {
    fn into_attempt(self) -> Result<Attempt, DbError> {
        Ok(Attempt {
            id: AttemptId::new(self.id),
            number: self.number.unsigned_abs(),
            kind: named(self.kind)?,
            actor: Actor::from_parts(&self.actor_kind, &self.actor),
            version: self.version.map(i32::unsigned_abs),
            started_at: self.started_at,
            deadline: self.deadline,
            ended_at: self.ended_at,
            outcome: self.outcome.map(named).transpose()?,
            cause: self.cause.map(named).transpose()?,
            late_outcome: self.late_outcome.map(named).transpose()?,
            freed: self.freed.map(named).transpose()?,
            resend_of: self.resend_of.map(i32::unsigned_abs),
            protection: from_json(&self.protection)?,
            external_id: self.external_id,
            detail: self.detail,
        })
    }
}

/// A column that holds the name of an enum's variant.
pub fn named<T: FromStr>(name: String) -> Result<T, DbError> {
    name.parse().map_err(|_| DbError::Unreadable(format!("{name:?} is no {}", std::any::type_name::<T>())))
}

/// The error gives a position and no value, since it may reach a log.
pub fn from_json<T: serde::de::DeserializeOwned>(text: &str) -> Result<T, DbError> {
    serde_json::from_str(text)
        .map_err(|error| DbError::Unreadable(format!("{} at column {}", std::any::type_name::<T>(), error.column())))
}
