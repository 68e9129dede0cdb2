//! The workflows, and posting to one with a token, so that a flow needs only that one credential.

use actix_web::{
    HttpRequest, HttpResponse,
    http::StatusCode,
    web::{Data, Json, Path, Payload},
};
use definition::Workflow;
use engine::door::Admitted;
use rules::{Channel, EventOutcome, Reason, Refusal};
use serde::{Deserialize, Serialize};
use store::Reach;
use utoipa::{IntoParams, ToSchema};

use super::{
    AnyToken, AutomateToken,
    external::{ReservationJson, SavedResult, reserve_for},
};
use crate::web::{
    App,
    hooks::{self, EventAnswer},
    problem::Problem,
};

#[derive(Serialize, ToSchema)]
pub struct Workflows {
    workflows: Vec<WorkflowJson>,
    /// That of the token which asked.
    scope: store::accounts::tokens::Scope,
}

#[derive(Serialize, ToSchema)]
#[schema(as = Workflow)]
struct WorkflowJson {
    name: String,
    team: Option<String>,
    /// What identifies a request: JSON Pointers into the event, and `header:NAME`. Empty if its source has a key of its own.
    key: Vec<String>,
    /// Whether a token may post its events. Not if its source signs them.
    takes_tokens: bool,
    /// Whether a body is a batch of events.
    splits: bool,
    stages: Vec<PlanJson>,
}

#[derive(Serialize, ToSchema)]
#[schema(as = PlannedStage)]
struct PlanJson {
    name: String,
    destination: String,
    /// Whether a caller performs it, by reserving and reporting.
    external: bool,
}

/// A signature says that the service itself spoke, which no token can stand in for.
fn takes_tokens(workflow: &Workflow) -> bool {
    workflow.source.sender.proof.signature().is_none()
}

/// List the workflows
#[utoipa::path(
    get, path = "/api/v1/workflows", tag = "operations",
    responses((status = 200, description = "Those that the token sees, by name", body = Workflows))
)]
pub async fn list_workflows(AnyToken(token, reach): AnyToken, app: Data<App>) -> Json<Workflows> {
    let plan = |plan: rules::StagePlan| PlanJson {
        name: plan.name.to_string(),
        destination: plan.destination.to_string(),
        external: plan.channel == Channel::External,
    };
    let describe = |workflow: &Workflow| WorkflowJson {
        name: workflow.name.clone(),
        team: reach.team_of(&workflow.id).map(ToString::to_string),
        key: workflow.key.iter().map(ToString::to_string).collect(),
        takes_tokens: takes_tokens(workflow),
        splits: workflow.split.is_some(),
        stages: workflow.plans().into_iter().map(plan).collect(),
    };
    Json(Workflows { workflows: app.workflows(&reach).into_iter().map(describe).collect(), scope: token.scope })
}

async fn open_to_tokens<'a>(app: &'a App, reach: &Reach, name: &str) -> Result<&'a Workflow, Problem> {
    match app.workflow(reach, name) {
        Some(workflow) if takes_tokens(workflow) => Ok(workflow),
        Some(_) => {
            let detail = format!("the events of {name} are signed by their source, so a token cannot post them");
            Err(Problem::new(StatusCode::FORBIDDEN, "signed_source", detail))
        }
        None if reach.is_whole() && app.door.is_hook_elsewhere(name).await? => Err(Problem::out_of_date()),
        None => Err(Problem::new(StatusCode::NOT_FOUND, "no_such_workflow", format!("there is no workflow {name:?}"))),
    }
}

/// Post an event with a token
///
/// The same as posting it to the workflow's hook, for a workflow whose source does not sign its events.
#[utoipa::path(
    post, path = "/api/v1/workflows/{workflow}/events", tag = "guard", request_body = Object,
    params(
        ("workflow" = String, Path, description = "The workflow's name"),
        ("Prefer" = Option<String>, Header, description = "`wait=SECONDS`, up to 60: hold the answer until the operation has ended, needs a person or waits for a time"),
    ),
    responses((status = 200, description = "Stored. An event in conflict with earlier data has the same body, with 422 for a `bearer` source", body = EventAnswer))
)]
pub async fn post_event(
    AutomateToken(token, reach): AutomateToken,
    app: Data<App>,
    name: Path<String>,
    request: HttpRequest,
    payload: Payload,
) -> Result<HttpResponse, Problem> {
    let workflow = open_to_tokens(&app, &reach, &name).await?;
    let posted = hooks::read_from_token(&app, workflow, &token.name, &request, payload).await?;
    hooks::store_and_answer(&app, workflow, &request, posted).await
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Path)]
pub struct WorkflowStage {
    /// The workflow's name
    workflow: String,
    /// The stage's name
    stage: String,
}

/// Post an event and reserve a stage
///
/// The body is the event. It is stored, and the stage of its operation is reserved, with the answers of reserving alone.
#[utoipa::path(
    post, path = "/api/v1/workflows/{workflow}/stages/{stage}/reserve", tag = "guard", request_body = Object,
    params(WorkflowStage),
    responses(
        (status = 201, description = "Act now, once, then report", body = ReservationJson),
        (status = 200, description = "Already done: do not act", body = SavedResult),
        (status = 409, description = "Do not act. `code` says why, and `retryable` whether asking again can help", body = Problem, content_type = "application/problem+json"),
    )
)]
pub async fn post_and_reserve(
    AutomateToken(token, reach): AutomateToken,
    app: Data<App>,
    path: Path<WorkflowStage>,
    request: HttpRequest,
    payload: Payload,
) -> Result<HttpResponse, Problem> {
    let workflow = open_to_tokens(&app, &reach, &path.workflow).await?;
    check_reservable(workflow, &path.stage)?;
    let (arrivals, held) = hooks::read_from_token(&app, workflow, &token.name, &request, payload).await?;
    let admitted = hooks::store(&app, workflow, arrivals, held).await?.pop();
    if let Some(keyless) =
        admitted.as_ref().and_then(|it| it.snapshot.as_ref()).filter(|it| it.status.reason == Some(Reason::NoKey))
    {
        let key = Vec::from_iter(workflow.key.iter().map(ToString::to_string)).join(", ");
        let detail = format!(
            "the event lacks its key ({key}), so it waits for a person; to post it again would make another case"
        );
        return Err(Problem::new(StatusCode::CONFLICT, "held", detail).retry(None).about(&keyless.operation.id));
    }
    match admitted.map(|Admitted { outcome, snapshot }| (outcome, snapshot.map(|it| it.operation.id.clone()))) {
        // Whatever was done or may be, was for other data.
        Some((EventOutcome::Conflict, Some(id))) => {
            let detail = "this key came before with other data; a person decides which of the two counts";
            Err(Problem::new(StatusCode::CONFLICT, "conflict", detail).retry(Some(super::problems::LATER)).about(&id))
        }
        Some((_, Some(id))) => reserve_for(&app, (&token, &reach), id, &path.stage).await,
        Some((EventOutcome::Duplicate, None)) => Ok(HttpResponse::Ok().json(SavedResult::imported())),
        _ => Err(Problem::new(StatusCode::CONFLICT, "ignored", "the workflow's `when` does not hold for this event")
            .retry(None)),
    }
}

/// Before anything is stored, so that a mistake in the address starts no other stage.
fn check_reservable(workflow: &Workflow, stage: &str) -> Result<(), Problem> {
    let plans = workflow.stages.iter().map(|it| &it.plan);
    let Some(plan) = plans.clone().find(|plan| plan.name.as_str() == stage) else {
        let names = Vec::from_iter(plans.map(|plan| plan.name.as_str())).join(", ");
        let detail = format!("{} has no stage {stage:?}; it has {names}", workflow.name);
        return Err(Problem::new(StatusCode::NOT_FOUND, "no_such_stage", detail));
    };
    if workflow.split.is_some() {
        let detail = "a body of this workflow is a batch: post it, and reserve each of its operations";
        return Err(Problem::new(StatusCode::CONFLICT, "is_batch", detail).retry(None));
    }
    if plan.channel == Channel::External { Ok(()) } else { Err(Refusal::NotExternal.into()) }
}
