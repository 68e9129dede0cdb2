//! From a request to the arrivals in it, with nothing parsed before it is known who sent it.

use std::sync::Arc;

use actix_web::{HttpRequest, http::StatusCode, web::Payload};
use chrono::Utc;
use definition::Workflow;
use intake::{
    Arrival, BODY_LIMIT, BodyError, Event, KeyTooLong, MULTIPART_LIMIT, Unreadable, is_multipart,
    source::{self, LONGEST_PING, Sent, Unauthenticated},
};
use percent_encoding::percent_decode_str;
use serde_json::Value;
use store::refusals::RefusalCause;

use crate::web::{
    App,
    body::{Announced, Body, Unread, headers_of},
    problem::Problem,
    room::{BodyQueue, Held, Overloaded},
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
    let has_files = sent.headers.get("content-type").is_some_and(|it| is_multipart(it));
    let limit = if has_files { MULTIPART_LIMIT } else { BODY_LIMIT };
    let announced = Announced::maybe_packed(request, payload, limit)?;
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
    let may_be_slow = body.is_large() || workflow.when.is_some() || workflow.split.is_some();
    let (body, held) = body.hold(&app.room, &route).await?;
    let (door, own, peer) = (app.door.clone(), workflow.clone(), request.peer_addr().map(|peer| peer.ip().to_string()));
    let read = move || {
        let events = Event::read_all(&own, &sent.headers, body)?;
        if let Some(answer) = events.first().and_then(|event| source::echo(&own.source, &event.data)) {
            return Ok(Posted::Test(answer));
        }
        let arrivals =
            events.into_iter().map(|event| Arrival::of(door.secret(), &own, &sent.headers, peer.clone(), event));
        Ok::<_, Unreadable>(Posted::Events(arrivals.collect::<Result<_, KeyTooLong>>()?, held))
    };
    Ok(app.room.run(&route, may_be_slow, read).await??)
}

fn pong() -> Posted {
    Posted::Test(Value::Object(Default::default()))
}

fn sent_by(app: &App, request: &HttpRequest) -> Sent {
    // Both as they came, since a secret can hold any character.
    let in_path =
        request.uri().path().splitn(4, '/').nth(3).map(|it| it.trim_end_matches('/')).filter(|it| !it.is_empty());
    let in_query = || request.query_string().split('&').find_map(|pair| pair.strip_prefix("token="));
    let address = request.uri().path_and_query().map_or("", |it| it.as_str());
    Sent {
        headers: headers_of(request),
        url: format!("{}{address}", app.config.server.public_url.as_str().trim_end_matches('/')),
        secret_in_address: in_path.or_else(in_query).map(|it| percent_decode_str(it).decode_utf8_lossy().into_owned()),
    }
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
