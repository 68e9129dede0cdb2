//! Arrivals as they came, and data that people supplied in their place.

use std::{collections::HashMap, sync::Arc};

use diesel::{
    expression::SqlLiteral,
    prelude::*,
    sql_types::{BigInt, Bool, Nullable, Text},
};
use rules::{Actor, Envelope, EventOutcome, OperationId, Origin, PayloadId, Time, WorkflowId};
use serde_json::Value;

use super::{
    DbError,
    operations::{from_json, named},
    schema::{corrections, events},
    storable,
};

pub struct NewEvent {
    pub envelope: Arc<Envelope>,
    pub operation: Option<OperationId>,
    pub outcome: EventOutcome,
    /// Whom it is about, if that is not its operation's contact.
    pub other_contact: Option<String>,
}

pub struct NewCorrection {
    pub id: PayloadId,
    pub operation: OperationId,
    pub author: Actor,
    pub data: Arc<Value>,
}

/// An event without its body.
#[derive(Clone, Debug)]
pub struct Event {
    pub id: PayloadId,
    pub operation: Option<OperationId>,
    pub outcome: EventOutcome,
    pub received_at: Time,
    pub delivery_id: Option<String>,
    pub origin: Origin,
}

#[derive(Queryable, Selectable)]
#[diesel(table_name = events)]
struct Row {
    id: String,
    operation_id: Option<String>,
    outcome: String,
    received_at: Time,
    delivery_id: Option<String>,
    origin: String,
}

impl Row {
    fn into_event(self) -> Result<Event, DbError> {
        Ok(Event {
            id: PayloadId::new(self.id),
            operation: self.operation_id.map(OperationId::new),
            outcome: named(self.outcome)?,
            received_at: self.received_at,
            delivery_id: self.delivery_id,
            origin: from_json(&self.origin)?,
        })
    }
}

/// Newest first.
pub fn page_of(
    connection: &mut PgConnection,
    operation: &OperationId,
    before: Option<&PayloadId>,
    limit: i64,
) -> Result<Vec<Event>, DbError> {
    let mut query = events::table.filter(events::operation_id.eq(operation.as_str())).into_boxed();
    if let Some(last) = before.map(|id| summary(connection, id)).transpose()?.flatten() {
        let tied = events::received_at.eq(last.received_at).and(events::id.lt(last.id.to_string()));
        query = query.filter(events::received_at.lt(last.received_at).or(tied));
    }
    let query = query.order((events::received_at.desc(), events::id.desc())).limit(limit).select(Row::as_select());
    query.load(connection)?.into_iter().map(Row::into_event).collect()
}

pub fn summary(connection: &mut PgConnection, id: &PayloadId) -> Result<Option<Event>, DbError> {
    let row = events::table.find(storable(id.as_str())).select(Row::as_select()).first(connection).optional()?;
    row.map(Row::into_event).transpose()
}

/// None if there is no such event, or it was erased.
pub fn raw_body(connection: &mut PgConnection, id: &PayloadId) -> Result<Option<Vec<u8>>, DbError> {
    let query = events::table.find(storable(id.as_str())).select(events::body);
    Ok(query.first::<Option<Vec<u8>>>(connection).optional()?.flatten())
}

/// An event's or a correction's data. None if it was erased.
pub fn data(connection: &mut PgConnection, id: &PayloadId) -> Result<Option<Value>, DbError> {
    Ok(data_of_each(connection, &[id])?.remove(id))
}

pub fn data_of_each(connection: &mut PgConnection, ids: &[&PayloadId]) -> Result<HashMap<PayloadId, Value>, DbError> {
    let (supplied, arrived): (Vec<_>, Vec<_>) =
        ids.iter().map(|id| storable(id.as_str())).partition(|id| id.starts_with("cor_"));
    let mut texts: Vec<(String, Option<String>)> = Vec::new();
    if !arrived.is_empty() {
        texts = events::table.filter(events::id.eq_any(arrived)).select((events::id, as_json())).load(connection)?;
    }
    if !supplied.is_empty() {
        let query = corrections::table.filter(corrections::id.eq_any(supplied));
        texts.extend(query.select((corrections::id, corrections::data)).load(connection)?);
    }
    let kept = texts.into_iter().filter_map(|(id, text)| Some((id, text?)));
    kept.map(|(id, text)| Ok((PayloadId::new(id), from_json(&text)?))).collect()
}

/// The JSON text of those events that have at most `limit` bytes, unparsed.
pub fn small_json_of_each(
    connection: &mut PgConnection,
    ids: &[&PayloadId],
    limit: usize,
) -> Result<Vec<(PayloadId, String)>, DbError> {
    if ids.is_empty() {
        return Ok(Vec::new());
    }
    let is_small = diesel::dsl::sql::<Bool>("octet_length(body) <= ").bind::<BigInt, _>(limit as i64);
    let small = events::table.filter(events::id.eq_any(ids.iter().map(|id| id.as_str()))).filter(is_small);
    let rows: Vec<(String, Option<String>)> = small.select((events::id, as_json())).load(connection)?;
    Ok(rows.into_iter().filter_map(|(id, json)| Some((PayloadId::new(id), json?))).collect())
}

fn as_json() -> SqlLiteral<Nullable<Text>> {
    diesel::dsl::sql("coalesce(data, convert_from(body, 'UTF8'))")
}

/// When the workflow's source last spoke.
pub fn last_heard(connection: &mut PgConnection, workflow: &WorkflowId) -> Result<Option<Time>, DbError> {
    let of_workflow = events::table.filter(events::workflow.eq(workflow.as_str()));
    Ok(of_workflow.select(diesel::dsl::max(events::received_at)).first(connection)?)
}
