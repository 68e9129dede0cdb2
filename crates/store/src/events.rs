//! Arrivals as they came, and data that people supplied in their place.

use std::{collections::HashMap, sync::Arc};

use diesel::{
    dsl::sql,
    prelude::*,
    sql_types::{Array, BigInt, Nullable, Text, Timestamptz},
};
use rules::{Actor, Envelope, EventOutcome, OperationId, Origin, PayloadId, Time, WorkflowId};
use serde_json::Value;

use super::{
    DbError, Reach,
    operations::{from_json, named},
    prepared::Prepared,
    schema::{corrections, events},
    storable,
    walk::{Walk, in_step},
};

const AS_JSON: &str = "coalesce(data, convert_from(body, 'UTF8'))";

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
    pub workflow: WorkflowId,
    /// None if it was ignored, or its key was imported.
    pub operation: Option<OperationId>,
    pub outcome: EventOutcome,
    /// Of an ignored one that an operator has run.
    pub rerun_as: Option<PayloadId>,
    pub received_at: Time,
    pub delivery_id: Option<String>,
    pub origin: Origin,
}

#[derive(Queryable, Selectable)]
#[diesel(table_name = events)]
struct Row {
    id: String,
    workflow: String,
    rerun_as: Option<String>,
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
            workflow: WorkflowId::new(self.workflow),
            rerun_as: self.rerun_as.map(PayloadId::new),
            operation: self.operation_id.map(OperationId::new),
            outcome: named(self.outcome)?,
            received_at: self.received_at,
            delivery_id: self.delivery_id,
            origin: from_json(&self.origin)?,
        })
    }
}

#[derive(Clone, Default)]
pub struct EventFilter {
    pub operation: Option<OperationId>,
    pub workflow: Option<WorkflowId>,
    /// Those of them that still have their data.
    pub only_ignored: bool,
}

/// Newest first.
pub fn page_of(
    connection: &mut PgConnection,
    reach: &Reach,
    operation: &OperationId,
    before: Option<&PayloadId>,
    limit: i64,
) -> Result<Vec<Event>, DbError> {
    page(
        connection,
        reach,
        &EventFilter { operation: Some(operation.clone()), ..EventFilter::default() },
        before,
        limit,
    )
}

/// Newest first.
pub fn page(
    connection: &mut PgConnection,
    reach: &Reach,
    filter: &EventFilter,
    before: Option<&PayloadId>,
    limit: i64,
) -> Result<Vec<Event>, DbError> {
    let mut query = events::table.into_boxed();
    if let Some(operation) = &filter.operation {
        query = query.filter(events::operation_id.eq(operation.as_str()));
    }
    if filter.only_ignored {
        let is_stray = events::operation_id.is_null().and(events::body.is_not_null());
        query = query.filter(is_stray.and(events::outcome.eq(EventOutcome::Ignored.as_str())));
    }
    if let Some(last) = before.map(|id| summary(connection, reach, id)).transpose()?.flatten() {
        let is_older = events::received_at.lt(last.received_at).or(events::id.lt(last.id.to_string()));
        query = query.filter(events::received_at.le(last.received_at).and(is_older));
    }
    let (query, order) = (query.limit(limit), (events::received_at.desc(), events::id.desc()));
    let query = match reach.workflows_within(filter.workflow.as_ref()) {
        None => query,
        Some(seen) if filter.operation.is_some() || filter.only_ignored => query.filter(events::workflow.eq_any(seen)),
        Some(seen) => {
            let query = query.filter(in_step("events.workflow")).select((events::received_at, events::id));
            let query = query.order((events::workflow.desc(), order.0, order.1));
            let newest = Walk { workflows: &seen, owners: &[], query, is_newest_first: true, limit };
            let ids = newest.load::<(Time, String)>(connection)?.into_iter().map(|(_, id)| id);
            events::table.filter(events::id.eq_any(Vec::from_iter(ids))).into_boxed()
        }
    };
    query.order(order).select(Row::as_select()).load(connection)?.into_iter().map(Row::into_event).collect()
}

pub fn summary(connection: &mut PgConnection, reach: &Reach, id: &PayloadId) -> Result<Option<Event>, DbError> {
    let row = events::table.find(storable(id.as_str())).select(Row::as_select()).first(connection).optional()?;
    Ok(row.map(Row::into_event).transpose()?.filter(|event| reach.sees(&event.workflow)))
}

/// None if there is no such event, or it was erased.
pub fn raw_body(connection: &mut PgConnection, id: &PayloadId) -> Result<Option<Vec<u8>>, DbError> {
    let query = events::table.find(storable(id.as_str())).select(events::body);
    Ok(query.first::<Option<Vec<u8>>>(connection).optional()?.flatten())
}

/// Its data as JSON text. None if there is no such event, or it was erased.
pub fn json(connection: &mut PgConnection, id: &PayloadId) -> Result<Option<String>, DbError> {
    Ok(events::table
        .find(storable(id.as_str()))
        .select(sql::<Nullable<Text>>(AS_JSON))
        .first::<Option<String>>(connection)
        .optional()?
        .flatten())
}

/// False if it has been run already, or erased. Call it in the transaction that stores `again`.
pub fn mark_rerun(connection: &mut PgConnection, ignored: &PayloadId, again: &PayloadId) -> Result<bool, DbError> {
    let unrun = events::table.find(ignored.as_str()).filter(events::rerun_as.is_null().and(events::body.is_not_null()));
    Ok(diesel::update(unrun).set(events::rerun_as.eq(again.as_str())).execute(connection)? == 1)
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
        texts = events::table
            .filter(events::id.eq_any(arrived))
            .select((events::id, sql::<Nullable<Text>>(AS_JSON)))
            .load(connection)?;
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
    #[derive(QueryableByName)]
    struct Row {
        #[diesel(sql_type = Text)]
        id: String,
        #[diesel(sql_type = Nullable<Text>)]
        json: Option<String>,
    }
    let rows: Vec<Row> = Prepared::new(format!(
        "SELECT id, {AS_JSON} AS json FROM events WHERE id = ANY ($1) AND octet_length(body) <= $2"
    ))
    .bind::<Array<Text>, _>(Vec::from_iter(ids.iter().map(|id| id.as_str())))
    .bind::<BigInt, _>(limit as i64)
    .load(connection)?;
    Ok(rows.into_iter().filter_map(|row| Some((PayloadId::new(row.id), row.json?))).collect())
}

/// When each workflow's source last spoke, in their order.
pub fn last_heard_of_each(
    connection: &mut PgConnection,
    workflows: &[WorkflowId],
) -> Result<Vec<Option<Time>>, DbError> {
    let heard = sql::<Array<Nullable<Timestamptz>>>(
        "ARRAY(SELECT (SELECT received_at FROM events WHERE workflow BETWEEN step.workflow AND step.workflow \
         ORDER BY workflow DESC, received_at DESC LIMIT 1) FROM unnest(",
    );
    let ids = Vec::from_iter(workflows.iter().map(WorkflowId::as_str));
    Ok(diesel::select(heard.bind::<Array<Text>, _>(ids).sql(") AS step (workflow))")).get_result(connection)?)
}
