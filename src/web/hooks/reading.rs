//! From a request to the arrivals in it, with nothing parsed before it is known who sent it.

use crate::web::client_address::client_address;
use std::sync::Arc;

use actix_web::{HttpRequest, http::StatusCode, web::Payload};
use chrono::Utc;
use definition::Workflow;
use intake::{
    Arrival, BODY_LIMIT, BodyError, Event, KeyTooLong, MULTIPART_LIMIT, Unreadable, is_multipart,
    source::{self, LONGEST_PING, Sent, Unauthenticated},
};
use serde_json::Value;
use store::refusals::RefusalCause;

use crate::web::{
    App,
    body::{Announced, Body, Unread},
    problem::Problem,
    room::{BodyQueue, Held, Overloaded},
    sent::sent_by,
};

pub(super) enum Posted {
    Events(Vec<Arrival>, Held),
    /// The sender only tests the address, and wants this answer.
    Test(Value),
}

pub(super) struct Refused(pub RefusalCause, pub Problem);

pub(super) async fn read(
    app: &App,
    workflow: &Workflow,
    request: &HttpRequest,
    payload: Payload,
) -> Result<Posted, Refused> {
    let (sent, route) = (Arc::new(sent_by(app, request)), BodyQueue::Hook(workflow.id.clone()));
    let announced = announced(&sent, request, payload)?;
    if let Err(unproven) = source::check_headers(&workflow.source, &sent, Utc::now()) {
        let ping = match workflow.source.sender.ping {
            Some(_) => announced.at_most(LONGEST_PING).read(&app.room).await.ok(),
            None => None,
        };
        return if ping.is_some_and(|it| source::is_ping(&workflow.source, it.bytes())) {
            Ok(pong())
        } else {
            Err(unproven.into())
        };
    }
    let body = authentic(app, workflow, &route, &sent, announced.read(&app.room).await?).await?;
    if source::is_ping(&workflow.source, body.bytes()) {
        return Ok(pong());
    }
    events_in(app, workflow, request, sent, body, None).await
}

pub(super) async fn read_from_token(
    app: &App,
    workflow: &Workflow,
    token: &str,
    request: &HttpRequest,
    payload: Payload,
) -> Result<(Vec<Arrival>, Held), Refused> {
    let (sent, route) = (Arc::new(sent_by(app, request)), BodyQueue::Hook(workflow.id.clone()));
    let body = announced(&sent, request, payload)?.read(&app.room).await?;
    let body = app.room.run(&route, body.is_packed(), move || body.unpacked()).await??;
    match events_in(app, workflow, request, sent, body, Some(token.to_owned())).await? {
        Posted::Events(arrivals, held) => Ok((arrivals, held)),
        Posted::Test(_) => {
            let problem = Problem::new(
                StatusCode::BAD_REQUEST,
                "unreadable",
                "that is a sender's test of its address, and no event",
            );
            Err(Refused(RefusalCause::Unreadable, problem))
        }
    }
}

fn announced(sent: &Sent, request: &HttpRequest, payload: Payload) -> Result<Announced, Unread> {
    let has_files = sent.headers.get("content-type").is_some_and(|it| is_multipart(it));
    Announced::maybe_packed(request, payload, if has_files { MULTIPART_LIMIT } else { BODY_LIMIT })
}

async fn events_in(
    app: &App,
    workflow: &Workflow,
    request: &HttpRequest,
    sent: Arc<Sent>,
    body: Body,
    token: Option<String>,
) -> Result<Posted, Refused> {
    let route = BodyQueue::Hook(workflow.id.clone());
    let may_be_slow = body.is_large() || workflow.when.is_some() || workflow.split.is_some();
    let (body, held) = body.hold(&app.room, &route).await?;
    let (door, own) = (app.door.clone(), workflow.clone());
    let peer = client_address(&app.config.server, request).map(|address| address.to_string());
    let read = move || {
        let events = Event::read_all(&own, &sent.headers, body)?;
        if let Some(answer) = events.first().and_then(|event| source::echo(&own.source, &event.data)) {
            return Ok(Posted::Test(answer));
        }
        let arrive = |event| {
            Arrival::of(door.secret(), &own, &sent.headers, peer.clone(), event).map(|it| it.posted_with(token.clone()))
        };
        Ok::<_, Unreadable>(Posted::Events(events.into_iter().map(arrive).collect::<Result<_, KeyTooLong>>()?, held))
    };
    Ok(app.room.run(&route, may_be_slow, read).await??)
}

fn pong() -> Posted {
    Posted::Test(Value::Object(Default::default()))
}

/// The body, unpacked. A sender may have signed it before or after packing it.
async fn authentic(
    app: &App,
    workflow: &Workflow,
    route: &BodyQueue,
    sent: &Arc<Sent>,
    body: Body,
) -> Result<Body, Refused> {
    let (source, sent, may_be_slow) = (workflow.source.clone(), sent.clone(), body.is_large() || body.is_packed());
    let verify = move || {
        let check = |body: &Body| source::authenticate(&source, &sent, body.bytes(), Utc::now());
        match check(&body) {
            Ok(()) => Ok(body.unpacked()?),
            Err(unproven) if !body.is_packed() => Err(Refused::from(unproven)),
            Err(unproven) => {
                let body = body.modestly_unpacked().map_err(|_| unproven)?;
                Ok(check(&body).map(|()| body)?)
            }
        }
    };
    app.room.run(route, may_be_slow, verify).await?
}

impl From<Unauthenticated> for Refused {
    fn from(error: Unauthenticated) -> Self {
        let cause = match error {
            Unauthenticated::Missing(_) => RefusalCause::NoProof,
            Unauthenticated::WrongSecret => RefusalCause::WrongSecret,
            Unauthenticated::WrongSignature | Unauthenticated::UnusableSecret(_) => RefusalCause::WrongSignature,
            Unauthenticated::Stale(_) => RefusalCause::StaleSignature,
        };
        Self(cause, Problem::new(StatusCode::UNAUTHORIZED, "unauthenticated", error))
    }
}

impl From<Unread> for Refused {
    fn from(error: Unread) -> Self {
        let cause = match error {
            Unread::TooLarge(_) => RefusalCause::TooLarge,
            Unread::Compressed(_) | Unread::Broken(_) => RefusalCause::Unreadable,
            Unread::TooSlow => RefusalCause::TooSlow,
            Unread::Overloaded(_) => RefusalCause::Busy,
        };
        Self(cause, error.into())
    }
}

impl From<Overloaded> for Refused {
    fn from(error: Overloaded) -> Self {
        Unread::from(error).into()
    }
}

impl From<Unreadable> for Refused {
    fn from(error: Unreadable) -> Self {
        match error {
            Unreadable::Body(error) if BodyError::is_about_size(&error) => Self(RefusalCause::TooLarge, error.into()),
            _ => Self(RefusalCause::Unreadable, Problem::new(StatusCode::BAD_REQUEST, "unreadable", error)),
        }
    }
}
