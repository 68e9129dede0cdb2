//! Where events come in.

mod reading;

use actix_web::{
    HttpRequest, HttpResponse, ResponseError,
    http::{StatusCode, header},
    web::{self, Data, Payload, ServiceConfig},
};
use definition::Workflow;
use engine::door::{Admitted, DoorError};
use intake::source;
use rules::EventOutcome;
use serde::Serialize;
use store::{DbError, refusals::RefusalCause};
use utoipa::ToSchema;

use self::reading::{Posted, Refused};
use super::{
    App,
    body::headers_of,
    operation_json::OperationJson,
    problem::{Problem, RETRY_AFTER_SECONDS},
    sent::plain_answer,
};

pub fn routes(config: &mut ServiceConfig) {
    // Whatever follows the name may be a secret, so no other handler must get it.
    let hook = web::resource(["/hooks/{workflow}", "/hooks/{workflow}/{secret:.*}"]);
    config.service(hook.post(take_event).get(answer_test).head(answer_test).default_service(web::to(post_only)));
}

/// What became of a stored event.
#[derive(Serialize, ToSchema)]
pub struct EventAnswer {
    outcome: EventOutcome,
    /// Null for an ignored event, or one whose key was imported.
    operation: Option<OperationJson>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum HookAnswer {
    One(EventAnswer),
    /// For a workflow with `split`: one for each element, in their order.
    Batch {
        events: Vec<EventAnswer>,
    },
}

/// Post an event
///
/// Answered only once the event is stored. Sending it again is always safe, provided that it has a key.
#[utoipa::path(
    post, path = "/hooks/{workflow}", tag = "events", security(("source" = [])),
    params(("workflow" = String, Path, description = "The workflow's name")),
    request_body(content((Object = "application/json"), (Object = "application/x-www-form-urlencoded"), (Object = "multipart/form-data"))),
    responses(
        (status = 200, description = "Stored. A workflow with `split` answers with a list of these, as `events`", body = EventAnswer),
        (status = 422, description = "Stored, and in conflict with earlier data (`bearer` sources)", body = EventAnswer),
        (status = 400, description = "Unreadable", body = Problem, content_type = "application/problem+json"),
        (status = 401, description = "Wrong secret or signature", body = Problem, content_type = "application/problem+json"),
        (status = 404, description = "No such workflow", body = Problem, content_type = "application/problem+json"),
        (status = 408, description = "Sent too slowly", body = Problem, content_type = "application/problem+json"),
        (status = 413, description = "Too large, or too many values", body = Problem, content_type = "application/problem+json"),
        (status = 503, description = "The database is away, or the server is full or its configuration is out of date", body = Problem, content_type = "application/problem+json"),
    )
)]
pub async fn take_event(app: Data<App>, request: HttpRequest, payload: Payload) -> Result<HttpResponse, Problem> {
    let workflow = workflow_of(&app, &request).await?;
    let (mut arrivals, held) = match reading::read(&app, workflow, &request, payload).await {
        Ok(Posted::Events(arrivals, held)) => (arrivals, held),
        Ok(Posted::Test(answer)) => return Ok(HttpResponse::Ok().json(answer)),
        Err(refused) => return Err(counted(&app, Some(workflow), refused)),
    };
    // A task of its own, since the data waits for its commit even if the sender hangs up.
    let (door, is_batch) = (app.door.clone(), workflow.split.is_some());
    let admitted = actix_web::rt::spawn(async move {
        let _held = held;
        match arrivals.pop_if(|_| !is_batch) {
            Some(arrival) => door.admit(arrival).await.map(|admitted| vec![admitted]),
            None => door.admit_batch(arrivals).await,
        }
    });
    let admitted = match admitted.await.map_err(|error| DbError::Unavailable(error.to_string()))? {
        Ok(admitted) => Ok(admitted),
        Err(DoorError::OutOfDate) => {
            tracing::warn!(
                workflow = workflow.name,
                "an event was answered 503: the database has another key or id for this workflow. Reload this server"
            );
            return Err(Problem::out_of_date());
        }
        Err(DoorError::Db(error)) => Err(error),
        Err(other) => Err(DbError::Unreadable(other.to_string())),
    };
    Ok(answer(&app, workflow, &admitted.inspect_err(|error| app.storage.event_failed(error))?).await)
}

async fn answer(app: &App, workflow: &Workflow, admitted: &[Admitted]) -> HttpResponse {
    for Admitted { outcome, snapshot, .. } in admitted {
        let operation = snapshot.as_ref().map(|it| it.operation.id.as_str());
        tracing::info!(target: "operations", operation, workflow = workflow.name, %outcome, "an event was taken");
    }
    let brief = |Admitted { outcome, snapshot }: &Admitted| EventAnswer {
        outcome: *outcome,
        operation: snapshot.as_ref().map(|it| OperationJson::of(it, &app.config)),
    };
    let ([one], None) = (admitted, &workflow.split) else {
        return HttpResponse::Ok().json(HookAnswer::Batch { events: admitted.iter().map(brief).collect() });
    };
    let whole = match &one.snapshot {
        Some(snapshot) => OperationJson::whole(snapshot, &app.door).await.ok(),
        None => None,
    };
    // The event is stored, so the answer does not fail for want of the items.
    let answer = whole.map_or_else(|| brief(one), |whole| EventAnswer { outcome: one.outcome, operation: Some(whole) });
    let tells_conflict = one.outcome == EventOutcome::Conflict && workflow.source.sender.tells_conflict;
    let status = if tells_conflict { StatusCode::UNPROCESSABLE_ENTITY } else { StatusCode::OK };
    HttpResponse::build(status).json(HookAnswer::One(answer))
}

async fn workflow_of<'a>(app: &'a App, request: &HttpRequest) -> Result<&'a Workflow, Problem> {
    let name = request.match_info().query("workflow");
    if let Some(workflow) = app.config.workflows.get(name) {
        return Ok(workflow);
    }
    // A sender may take a 404 as final.
    if app.door.is_hook_elsewhere(name).await? {
        return Err(Problem::out_of_date());
    }
    let unknown = |status| Problem::new(status, "no_such_workflow", format!("there is no workflow {name:?}"));
    let problem = match source::gives_up_on_404(&headers_of(request)) {
        true => unknown(StatusCode::SERVICE_UNAVAILABLE).retry(Some(RETRY_AFTER_SECONDS)),
        false => unknown(StatusCode::NOT_FOUND),
    };
    Err(counted(app, None, Refused(RefusalCause::UnknownWorkflow, problem)))
}

fn counted(app: &App, workflow: Option<&Workflow>, Refused(cause, problem): Refused) -> Problem {
    app.count_refusal(workflow.map(|it| it.id.clone()), cause);
    problem
}

/// Senders test an address before they save it.
async fn answer_test(app: Data<App>, request: HttpRequest) -> Result<HttpResponse, Problem> {
    let workflow = workflow_of(&app, &request).await?;
    let challenge = source::answer_handshake(&workflow.source, request.query_string());
    let challenge = challenge.map_err(|error| counted(&app, Some(workflow), error.into()))?;
    Ok(plain_answer(challenge.unwrap_or_else(|| "Send events here with POST.\n".to_owned())))
}

async fn post_only() -> HttpResponse {
    let problem = Problem::new(StatusCode::METHOD_NOT_ALLOWED, "method_not_allowed", "send events with POST");
    let mut response = problem.error_response();
    response.headers_mut().insert(header::ALLOW, header::HeaderValue::from_static("POST, GET, HEAD"));
    response
}
