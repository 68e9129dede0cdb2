//! Reading operations.

use actix_web::web::{Data, Json, Path};
use engine::door::{DoorError, Snapshot};
use rules::{OperationId, Refusal, Stage};
use serde::{Deserialize, Serialize};
use store::{
    Reach, accounts,
    listing::{self, Criteria, Cursor, Filter, Owner},
    reports,
};
use utoipa::{IntoParams, ToSchema};

use super::{AnyToken, Query, problems::bad_query};
use crate::web::{App, operation_json::OperationJson, problem::Problem};

const USUAL_LIMIT: usize = 50;
const GREATEST_LIMIT: usize = 1000;

/// An empty parameter does not filter. An unknown one is refused: ignored, it would list everything.
#[derive(Default, Deserialize, IntoParams)]
#[serde(default, deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct ListQuery {
    /// A workflow's name.
    workflow: String,
    /// A team's name.
    team: String,
    /// A state, `unresolved` or `needs_person`.
    state: String,
    /// Why the operation waits for a person.
    reason: String,
    /// An account's name, or `-` for nobody.
    owner: String,
    /// The destination at which an unfinished operation stands.
    destination: String,
    /// The cause that holds them, as an operation's `incident` names it.
    incident: String,
    /// Created on or after this day (`2026-01-31`, UTC) or RFC 3339 time.
    from: String,
    /// Created on or before this day, or before this time.
    to: String,
    /// A key, contact, address, reference, operation id or destination's id.
    q: String,
    /// How many to return: 1 to 1000.
    #[param(value_type = usize, minimum = 1, maximum = 1000, default = 50)]
    limit: String,
    /// The `next` of the page before.
    cursor: String,
}

#[derive(Serialize, ToSchema)]
pub struct OperationPage {
    operations: Vec<OperationJson>,
    /// The `cursor` of the next page. Null on the last.
    next: Option<String>,
}

/// List operations
///
/// Newest first. Operations that arrive while you page do not shift the pages.
#[utoipa::path(
    get, path = "/api/v1/operations", tag = "operations", params(ListQuery),
    responses((status = 200, description = "One page", body = OperationPage))
)]
pub async fn list_operations(
    token: AnyToken,
    app: Data<App>,
    Query(query): Query<ListQuery>,
) -> Result<Json<OperationPage>, Problem> {
    let reach = token.narrowed(&query.team)?;
    let ListQuery { team: _, workflow, state, reason, owner, destination, incident, from, to, q, limit, cursor } =
        query;
    let criteria = Criteria { state, workflow, reason, owner, destination, incident, from, to, q };
    let filter = criteria.filter(&app.config.workflow_ids(), chrono_tz::UTC).map_err(bad_query)?;
    let limit = match limit.trim() {
        "" => USUAL_LIMIT,
        given => (given.parse().ok().filter(|limit| (1..=GREATEST_LIMIT).contains(limit)))
            .ok_or_else(|| bad_query(format!("`limit` must be a whole number from 1 to {GREATEST_LIMIT}")))?,
    };
    let cursor = Some(cursor.trim()).filter(|cursor| !cursor.is_empty());
    let cursor = cursor.map(str::parse::<Cursor>).transpose().map_err(bad_query)?;
    let (asked, seen) = (filter.clone(), reach.clone());
    let listed =
        app.db.run(move |connection| listing::page(connection, &seen, &filter, cursor.as_ref(), limit)).await?;
    if listed.ids.is_empty() {
        explain_emptiness(&app, reach.clone(), asked).await?;
    }
    let snapshots = app.door.read_many(&reach, listed.ids).await?;
    Ok(Json(OperationPage {
        operations: snapshots.iter().map(|snapshot| OperationJson::of(snapshot, &app.config)).collect(),
        next: listed.next.map(|cursor| cursor.to_string()),
    }))
}

/// Refuses a filter that can match nothing: its empty page would look like a true answer.
async fn explain_emptiness(app: &App, reach: Reach, filter: Filter) -> Result<(), Problem> {
    if filter.created_from.zip(filter.created_before).is_some_and(|(from, before)| from >= before) {
        return Err(bad_query("`from` must not be after `to`"));
    }
    let config = app.config.clone();
    let check = move |connection: &mut _| {
        if let Some(workflow) = &filter.workflow
            && !reports::known_workflows(connection, &reach, &config.workflow_ids())?.contains(workflow)
        {
            return Err(bad_query("`workflow` must be a workflow's name"));
        }
        if let Some(Owner::Account(name)) = &filter.owner
            && !config.workflows.values().any(|it| it.owner.as_ref() == Some(name) && reach.sees(&it.id))
            && accounts::get(connection, name)?.is_none_or(|account| !account.teams.meet(reach.teams()))
        {
            return Err(bad_query("`owner` must be an account's name, or `-` for nobody"));
        }
        Ok(())
    };
    app.db.run(check).await
}

/// Read an operation
#[utoipa::path(
    get, path = "/api/v1/operations/{id}", tag = "operations",
    params(("id" = String, Path, description = "The operation's id")),
    responses((status = 200, description = "The operation", body = OperationJson))
)]
pub async fn get_operation(
    AnyToken(_, reach): AnyToken,
    app: Data<App>,
    id: Path<String>,
) -> Result<Json<OperationJson>, Problem> {
    let snapshot = app.door.read(&reach, &operation_id(&id)?).await?;
    Ok(Json(OperationJson::whole(&snapshot, &app.door).await?))
}

pub(super) fn operation_id(text: &str) -> Result<OperationId, DoorError> {
    OperationId::parse(text.trim()).ok_or(DoorError::NoSuchOperation)
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Path)]
pub struct StagePath {
    /// The operation's id
    id: String,
    /// The stage's name
    pub stage: String,
}

impl StagePath {
    pub(super) fn operation(&self) -> Result<OperationId, DoorError> {
        operation_id(&self.id)
    }

    /// The operation in which the stage's effect is.
    pub(super) async fn read(&self, app: &App, reach: &Reach) -> Result<Snapshot, DoorError> {
        app.door.effect_of(app.door.read(reach, &self.operation()?).await?, &self.stage).await
    }
}

pub(super) fn stage_of<'a>(snapshot: &'a Snapshot, name: &str) -> Result<(usize, &'a Stage), Refusal> {
    let at = snapshot.operation.stage_index(name).ok_or(Refusal::NoSuchStage)?;
    Ok((at, &snapshot.operation.stages[at]))
}
