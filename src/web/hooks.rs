//! Where events come in.

use actix_web::{
    HttpRequest, HttpResponse, ResponseError,
    http::{StatusCode, header},
    web::{self, Data, Path, Payload, ServiceConfig},
};
use definition::SourceKind;
use engine::door::DoorError;
use intake::{
    Arrival, BODY_LIMIT, Unreadable,
    source::{self, Unauthenticated},
};
use rules::EventOutcome;
use serde::Serialize;
use store::DbError;
use utoipa::ToSchema;

use super::{
    App,
    body::{Announced, headers_of},
    problem::Problem,
    room::BodyQueue,
};
use crate::web::operation_json::OperationJson;

pub fn routes(config: &mut ServiceConfig) {
    let hook =
        web::resource(["/hooks/{workflow}", "/hooks/{workflow}/"]).post(take_event).default_service(web::to(post_only));
    config.service(hook);
}

/// What became of a stored event.
#[derive(Serialize, ToSchema)]
pub struct EventAnswer {
    outcome: EventOutcome,
    /// Null for an ignored event.
    operation: Option<OperationJson>,
}

/// Post an event
///
/// Answered only once the event is stored. Sending it again is always safe, provided that it has a key.
#[utoipa::path(
    post, path = "/hooks/{workflow}", tag = "events", security(("source" = [])),
    params(("workflow" = String, Path, description = "The workflow's name")),
    request_body(content((Object = "application/json"), (Object = "application/x-www-form-urlencoded"))),
    responses(
        (status = 200, description = "Stored", body = EventAnswer),
        (status = 422, description = "Stored, and in conflict with earlier data (`bearer` sources)", body = EventAnswer),
        (status = 400, description = "Unreadable", body = Problem, content_type = "application/problem+json"),
        (status = 401, description = "Wrong secret or signature", body = Problem, content_type = "application/problem+json"),
        (status = 404, description = "No such workflow", body = Problem, content_type = "application/problem+json"),
        (status = 408, description = "Sent too slowly", body = Problem, content_type = "application/problem+json"),
        (status = 413, description = "Over 5 MiB, or too many values", body = Problem, content_type = "application/problem+json"),
        (status = 503, description = "The database is away, or the server is full or its configuration is out of date", body = Problem, content_type = "application/problem+json"),
    )
)]
pub async fn take_event(
    app: Data<App>,
    name: Path<String>,
    request: HttpRequest,
    payload: Payload,
) -> Result<HttpResponse, Problem> {
    let Some(workflow) = app.config.workflows.get(name.as_str()) else {
        // A sender may take a 404 as final.
        return Err(match app.door.is_hook_elsewhere(&name).await? {
            true => Problem::out_of_date(),
            false => {
                Problem::new(StatusCode::NOT_FOUND, "no_such_workflow", format!("there is no workflow {:?}", *name))
            }
        });
    };
    let (body, headers) = (Announced::new(&request, payload, BODY_LIMIT)?, headers_of(&request));
    source::check_headers(&workflow.source, &headers, chrono::Utc::now()).map_err(unauthenticated)?;
    let body = body.read(&app.room).await?;
    let (route, is_large, own) = (BodyQueue::Hook(workflow.id.clone()), body.is_large(), workflow.clone());
    let verify =
        move || source::authenticate(&own.source, &headers, body.bytes(), chrono::Utc::now()).map(|()| (headers, body));
    let (headers, body) = app.room.run(&route, is_large, verify).await?.map_err(unauthenticated)?;
    let (body, held) = body.hold(&app.room, &route).await?;
    let (door, own, peer) = (app.door.clone(), workflow.clone(), request.peer_addr().map(|peer| peer.ip().to_string()));
    let read = move || Arrival::read(door.secret(), &own, &headers, peer, body).map(|arrival| (arrival, held));
    let (arrival, held) = app.room.run(&route, is_large || workflow.when.is_some(), read).await?.map_err(unreadable)?;
    // A task of its own, since the data waits for its commit even if the sender hangs up.
    let door = app.door.clone();
    let admitted = actix_web::rt::spawn(async move {
        let _held = held;
        door.admit(arrival).await
    });
    let admitted = match admitted.await.map_err(|error| DbError::Unavailable(error.to_string()))? {
        Ok(admitted) => Ok(admitted),
        Err(DoorError::OutOfDate) => {
            tracing::warn!(
                workflow = *name,
                "an event was answered 503: the database has another key or id for this workflow. Reload this server"
            );
            return Err(Problem::out_of_date());
        }
        Err(DoorError::Db(error)) => Err(error),
        Err(other) => Err(DbError::Unreadable(other.to_string())),
    };
    let admitted = admitted.inspect_err(|error| app.storage.event_failed(error))?;
    // A webhook sender would retry, or drop its subscription, on anything but 200.
    let tells_conflict = admitted.outcome == EventOutcome::Conflict && workflow.source.kind == SourceKind::Bearer;
    let operation = match &admitted.snapshot {
        // The event is stored, so the answer does not fail for want of the items.
        Some(it) => {
            Some(OperationJson::whole(it, &app.door).await.unwrap_or_else(|_| OperationJson::of(it, &app.config)))
        }
        None => None,
    };
    let status = if tells_conflict { StatusCode::UNPROCESSABLE_ENTITY } else { StatusCode::OK };
    Ok(HttpResponse::build(status).json(EventAnswer { outcome: admitted.outcome, operation }))
}

fn unauthenticated(error: Unauthenticated) -> Problem {
    Problem::new(StatusCode::UNAUTHORIZED, "unauthenticated", error)
}

fn unreadable(error: Unreadable) -> Problem {
    match error {
        Unreadable::Body(error) => error.into(),
        Unreadable::Key(error) => Problem::new(StatusCode::BAD_REQUEST, "unreadable", error),
    }
}

async fn post_only() -> HttpResponse {
    let problem = Problem::new(StatusCode::METHOD_NOT_ALLOWED, "method_not_allowed", "send events with POST");
    let mut response = problem.error_response();
    response.headers_mut().insert(header::ALLOW, header::HeaderValue::from_static("POST"));
    response
}
