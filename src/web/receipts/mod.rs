//! Where delivery reports come in.

mod sns;

use actix_web::{
    HttpRequest, HttpResponse,
    http::StatusCode,
    web::{self, Data, Json, Path, Payload, ServiceConfig},
};
use chrono::Utc;
use definition::{MessageReceipts, ProviderTraits, Receipts};
use engine::door::{DoorError, receipts::Taken};
use intake::{
    BODY_LIMIT,
    receipts::{self, Claim, MAILGUN_TOLERANCE, Posted, Rejected},
    source::{self, Sent},
};
use rules::DestinationName;
use serde::Serialize;
use store::{DbError, receipts::tokens};
use utoipa::ToSchema;

use super::{
    App,
    body::Announced,
    problem::Problem,
    room::BodyQueue,
    sent::{plain_answer, sent_by},
};

pub fn routes(config: &mut ServiceConfig) {
    let resource = web::resource(["/receipts/{destination}", "/receipts/{destination}/"]);
    config.service(resource.post(take_reports).get(answer_test).head(answer_test));
}

#[derive(Clone)]
enum Reporter {
    Mail(Box<Receipts>),
    Messages(Box<MessageReceipts>),
}

impl Reporter {
    async fn of(app: &App, name: &DestinationName) -> Result<Self, Problem> {
        let reporter = app.config.destinations.get(name).and_then(|destination| match destination.mail_receipts() {
            Some(receipts) => Some(Self::Mail(receipts.clone().into())),
            None => destination.message_receipts().map(|it| Self::Messages(it.clone().into())),
        });
        // A provider may take a 404 as final.
        if reporter.is_none() && app.door.is_destination_elsewhere(name).await? {
            return Err(Problem::out_of_date());
        }
        reporter.ok_or_else(|| not_found(format!("there is no destination {:?} that has `receipts`", name.as_str())))
    }

    fn check_headers(&self, sent: &Sent) -> Result<(), Rejected> {
        match self {
            Self::Mail(settings) => receipts::check_headers(settings, &sent.headers, Utc::now()),
            Self::Messages(settings) => Ok(source::check_headers(&settings.source, sent, Utc::now())?),
        }
    }

    fn read(&self, sent: &Sent, body: &[u8]) -> Result<Posted, Rejected> {
        match self {
            Self::Mail(settings) => receipts::read(settings, &sent.headers, body, Utc::now()),
            Self::Messages(settings) => {
                Ok(Posted { readings: receipts::messages::read(settings, sent, body, Utc::now())?, claim: None })
            }
        }
    }
}

/// Services test an address before they save it.
async fn answer_test(app: Data<App>, name: Path<String>, request: HttpRequest) -> Result<HttpResponse, Problem> {
    let challenge = match Reporter::of(&app, &DestinationName::new(&*name)).await? {
        Reporter::Mail(_) => None,
        Reporter::Messages(it) => {
            source::answer_handshake(&it.source, request.query_string()).map_err(unauthenticated)?
        }
    };
    Ok(plain_answer(challenge.unwrap_or_else(|| "Send reports here with POST.\n".to_owned())))
}

/// What the reports said, one entry for each recipient. Empty for a message that is no delivery report.
#[derive(Serialize, ToSchema)]
pub struct ReceiptsAnswer {
    receipts: Vec<Taken>,
}

/// Post a delivery report
///
/// A mail or message provider's webhook or, for `dsn`, a whole report message. Answered only once it is stored and applied.
/// Sending it again is always safe.
#[utoipa::path(
    post, path = "/receipts/{destination}", tag = "events", security(("source" = [])),
    params(("destination" = String, Path, description = "The name of a destination that has `receipts`")),
    request_body(content((String = "message/rfc822"), (Object = "application/json"))),
    responses(
        (status = 200, description = "Stored", body = ReceiptsAnswer),
        (status = 400, description = "Unreadable", body = Problem, content_type = "application/problem+json"),
        (status = 401, description = "Wrong secret or signature", body = Problem, content_type = "application/problem+json"),
        (status = 404, description = "No such destination", body = Problem, content_type = "application/problem+json"),
        (status = 408, description = "Sent too slowly", body = Problem, content_type = "application/problem+json"),
        (status = 413, description = "Over 5 MiB, or too many values", body = Problem, content_type = "application/problem+json"),
        (status = 429, description = "In place of 503, for a provider that would not retry that", body = Problem, content_type = "application/problem+json"),
        (status = 503, description = "The database is away, or the server is full", body = Problem, content_type = "application/problem+json"),
    )
)]
pub async fn take_reports(
    app: Data<App>,
    name: Path<String>,
    request: HttpRequest,
    payload: Payload,
) -> Result<Json<ReceiptsAnswer>, Problem> {
    let name = DestinationName::new(&*name);
    let provider = app.config.destinations.get(&name).and_then(|it| it.mail_receipts()?.provider());
    let later = ProviderTraits::of(provider).retries_only_429.then_some(StatusCode::TOO_MANY_REQUESTS);
    take(&app, name, &request, payload).await.map_err(|problem| problem.saying_later_with(later))
}

async fn take(
    app: &App,
    name: DestinationName,
    request: &HttpRequest,
    payload: Payload,
) -> Result<Json<ReceiptsAnswer>, Problem> {
    let reporter = Reporter::of(app, &name).await?;
    let (body, sent) = (Announced::new(request, payload, BODY_LIMIT)?, sent_by(app, request));
    reporter.check_headers(&sent).map_err(refusal)?;
    let route = BodyQueue::Receipts(name.clone());
    let (body, held) = body.read(&app.room).await?.hold(&app.room, &route).await?;
    let (posted, _held) = match &reporter {
        Reporter::Mail(receipts) if let Receipts::Sns(topic) = &**receipts => {
            let own = topic.clone();
            let read = move || receipts::sns::Unverified::read(&own, &body).map(|message| (message, held));
            let (message, held) = app.room.run(&route, true, read).await?.map_err(refusal)?;
            (sns::take(app, &route, topic, message).await?, held)
        }
        _ => {
            let read = move || reporter.read(&sent, &body).map(|posted| (posted, held));
            app.room.run(&route, true, read).await?.map_err(refusal)?
        }
    };
    if let Some(Claim { token, event }) = posted.claim {
        // A signed time is believed from one tolerance before it until one after.
        if !app.db.run(move |connection| tokens::bind(connection, &token, &event, 2 * MAILGUN_TOLERANCE)).await? {
            return Err(unauthenticated("this signature has already come with another event"));
        }
    }
    let taken = app.door.take_receipts(&name, posted.readings).await.map_err(|error| match error {
        DoorError::Db(error) => error,
        other => DbError::Unavailable(other.to_string()),
    })?;
    Ok(Json(ReceiptsAnswer { receipts: taken }))
}

fn refusal(rejected: Rejected) -> Problem {
    match rejected {
        Rejected::NotPosted => not_found(rejected),
        Rejected::Unauthenticated(_) | Rejected::OtherTopic(_) => unauthenticated(rejected),
        Rejected::TooManyValues(_) => Problem::new(StatusCode::PAYLOAD_TOO_LARGE, "too_large", rejected),
        Rejected::Body(_)
        | Rejected::NotJson(_)
        | Rejected::Lacks(_)
        | Rejected::TooManyRecipients
        | Rejected::OneLine => Problem::new(StatusCode::BAD_REQUEST, "unreadable", rejected),
    }
}

fn not_found(why: impl ToString) -> Problem {
    Problem::new(StatusCode::NOT_FOUND, "no_such_destination", why)
}

fn unauthenticated(why: impl ToString) -> Problem {
    Problem::new(StatusCode::UNAUTHORIZED, "unauthenticated", why)
}
