//! Where events come in.

mod prefer;
mod reading;
mod storing;

use actix_web::{
    HttpRequest, HttpResponse, ResponseError,
    http::{StatusCode, header},
    web::{self, Data, Payload, ServiceConfig},
};
use definition::Workflow;
use intake::{Arrival, source};
use store::refusals::RefusalCause;

use self::reading::{Posted, Refused};
pub use self::storing::{EventAnswer, store, store_and_answer};
use super::{
    App,
    body::headers_of,
    problem::{Problem, RETRY_AFTER_SECONDS},
    room::Held,
    sent::plain_answer,
};

pub fn routes(config: &mut ServiceConfig) {
    // Whatever follows the name may be a secret, so no other handler must get it.
    let hook = web::resource(["/hooks/{workflow}", "/hooks/{workflow}/{secret:.*}"]);
    config.service(hook.post(take_event).get(answer_test).head(answer_test).default_service(web::to(post_only)));
}

/// Post an event
///
/// Answered only once the event is stored. Sending it again is always safe, provided that it has a key.
#[utoipa::path(
    post, path = "/hooks/{workflow}", tag = "events", security(("source" = [])),
    params(
        ("workflow" = String, Path, description = "The workflow's name"),
        ("Prefer" = Option<String>, Header, description = "`wait=SECONDS`, up to 60: hold the answer until the operation has ended, needs a person or waits for a time"),
    ),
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
    match reading::read(&app, workflow, &request, payload).await {
        Ok(Posted::Events(arrivals, held)) => store_and_answer(&app, workflow, &request, (arrivals, held)).await,
        Ok(Posted::Test(answer)) => Ok(HttpResponse::Ok().json(answer)),
        Err(refused) => Err(counted(&app, Some(workflow), refused)),
    }
}

/// The events in a request whose token stands in for the source's secret.
pub async fn read_from_token(
    app: &App,
    workflow: &Workflow,
    token: &str,
    request: &HttpRequest,
    payload: Payload,
) -> Result<(Vec<Arrival>, Held), Problem> {
    let read = reading::read_from_token(app, workflow, token, request, payload).await;
    read.map_err(|refused| counted(app, Some(workflow), refused))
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
