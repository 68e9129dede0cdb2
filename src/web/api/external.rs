//! An outside caller's two steps around its own effect: reserve, then report.

use actix_web::{
    HttpRequest, HttpResponse,
    http::StatusCode,
    web::{Data, Json, Path, Payload},
};
use chrono::{DateTime, Utc};
use engine::door::{Acted, ActionRequest, DoorError};
use rules::{
    Ask, AttemptId, Cause, Channel, Command, Keep, KeptFields, OperationId, Refusal, SendResult, StageName, named_enum,
};
use serde::{Deserialize, Deserializer, Serialize, de::IntoDeserializer};
use serde_json::{Map, Value};
use store::{DbError, Reach, storable};
use utoipa::ToSchema;

use super::{
    AutomateToken,
    drafts::content_json,
    input::{check_length, read_fields, scalar},
    problems::bad_field,
    reading::{StagePath, stage_of},
};
use crate::{
    auth::tokens::Token,
    web::{App, operation_json::OperationJson, problem::Problem},
};

const LONGEST_ID: usize = 255;
const LONGEST_DETAIL: usize = 2000;

/// The right to perform a stage once.
#[derive(Serialize, ToSchema)]
#[schema(as = Reservation)]
pub struct ReservationJson {
    operation: String,
    /// Report the outcome to this attempt.
    attempt: String,
    /// Store it in the record that you make, so that a look-up or a person can find that record.
    reference: String,
    /// Send it if the destination honours such keys. It is the same for each attempt with this content.
    idempotency_key: String,
    /// The header for that key, if the destination declares `idempotency`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    idempotency_header: Option<String>,
    version: u32,
    /// The stage's `body`, as frozen and, if need be, approved. Act on this, not on your own copy.
    #[schema(value_type = Object)]
    content: Value,
    /// Do not start after this. With no report by the end of the destination's `grace`, the outcome is unknown.
    expires_at: DateTime<Utc>,
    /// The same, counted from when you asked, for a caller whose clock may differ from ours.
    expires_in_ms: i64,
}

/// The stage was done before.
#[derive(Serialize, ToSchema)]
pub struct SavedResult {
    /// Always `confirmed`.
    state: &'static str,
    external_id: Option<String>,
    /// Null if its key was imported.
    operation: Option<String>,
}

/// Reserve an external stage
///
/// Exactly one caller gets 201. Act on nothing else. The request needs no body.
#[utoipa::path(
    post, path = "/api/v1/operations/{id}/stages/{stage}/reserve", tag = "guard", params(StagePath),
    responses(
        (status = 201, description = "Act now, once, then report", body = ReservationJson),
        (status = 200, description = "Already done: do not act", body = SavedResult),
        (status = 409, description = "Do not act. `code` says why, and `retryable` whether asking again can help",
            body = Problem, content_type = "application/problem+json"),
    )
)]
pub async fn reserve(
    AutomateToken(token, reach): AutomateToken,
    app: Data<App>,
    path: Path<StagePath>,
) -> Result<HttpResponse, Problem> {
    reserve_for(&app, (&token, &reach), path.operation()?, &path.stage).await
}

pub(super) async fn reserve_for(
    app: &App,
    (token, reach): (&Token, &Reach),
    request: OperationId,
    stage: &str,
) -> Result<HttpResponse, Problem> {
    let (mut operation, ask) = (request.clone(), Ask::Reserve { stage: StageName::new(stage) });
    let act = |operation| {
        app.door.act(ActionRequest {
            operation,
            actor: token.actor(),
            reach: reach.clone(),
            revision: None,
            ask: ask.clone(),
            note: None,
            supplied: None,
        })
    };
    let mut answer = act(operation.clone()).await;
    if let Err(DoorError::Refused(Refusal::HasParts)) = answer {
        operation = app.door.effect_of(app.door.read(reach, &request).await?, stage).await?.operation.id.clone();
        answer = act(operation.clone()).await;
    }
    match answer {
        Ok(acted) => {
            let lost = || DbError::Unreadable(format!("the reservation of {operation}"));
            Ok(HttpResponse::Created()
                .json(ReservationJson::of(acted, &request, stage, app.door.latest().config()).ok_or_else(lost)?))
        }
        Err(DoorError::Refused(Refusal::AlreadyConfirmed)) => {
            let snapshot = app.door.read(reach, &operation).await?;
            let external_id = stage_of(&snapshot, stage)?.1.external_id().map(str::to_owned);
            Ok(HttpResponse::Ok().json(SavedResult {
                state: "confirmed",
                external_id,
                operation: Some(request.to_string()),
            }))
        }
        Err(DoorError::Refused(refusal)) => Err(Problem::from(refusal).about(&request)),
        Err(error) => Err(error.into()),
    }
}

impl ReservationJson {
    fn of(
        Acted { snapshot, attempt, content, .. }: Acted,
        request: &OperationId,
        stage: &str,
        config: &definition::Config,
    ) -> Option<Self> {
        let (_, stage) = stage_of(&snapshot, stage).ok()?;
        let attempt = stage.attempt(&attempt?)?;
        let (reference, version) = (snapshot.operation.reference(stage), attempt.version?);
        // The grace is for the request to arrive and the report to come back.
        let expires_at = attempt.deadline - snapshot.context().policy(stage)?.grace;
        Some(Self {
            operation: request.to_string(),
            attempt: attempt.id.to_string(),
            idempotency_key: reference.versioned(version),
            idempotency_header: (config.destinations.get(&stage.destination))
                .and_then(|it| it.callers_idempotency_header())
                .map(str::to_owned),
            reference: reference.to_string(),
            version,
            content: content_json(&content?).ok()?,
            expires_at,
            expires_in_ms: (expires_at - attempt.started_at).num_milliseconds(),
        })
    }
}

impl SavedResult {
    pub(super) fn imported() -> Self {
        Self { state: "confirmed", external_id: None, operation: None }
    }
}

named_enum! {
    /// `not_applied`: you have proof that nothing was done, and the stage can be reserved again.
    /// `refused`: nothing was done, and trying again would not help, so a person is asked.
    /// `unknown`: anything else that is not success, such as a timeout or a 5xx.
    pub enum ReportedOutcome { Confirmed, NotApplied, Refused, Unknown }
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(example = json!({ "outcome": "confirmed", "external_id": "4711" }))]
#[schema(as = Report)]
pub struct AttemptReport {
    #[serde(deserialize_with = "outcome")]
    outcome: ReportedOutcome,
    /// With `confirmed`: the destination's id for what was made. A number counts as its digits.
    #[serde(default, deserialize_with = "scalar")]
    #[schema(max_length = 255)]
    external_id: Option<String>,
    /// The destination's words, for whoever takes up the case. The first 2,000 characters are kept.
    #[serde(default, deserialize_with = "scalar")]
    detail: Option<String>,
    /// With `confirmed`: the record that was made, for a stage whose `keep` points into it.
    #[serde(default)]
    #[schema(value_type = Option<Object>)]
    record: Option<Map<String, Value>>,
}

fn outcome<'de, D: Deserializer<'de>>(field: D) -> Result<ReportedOutcome, D::Error> {
    let typed = String::deserialize(field)?;
    ReportedOutcome::deserialize(typed.trim().to_lowercase().replace(['-', ' '], "_").into_deserializer())
}

impl AttemptReport {
    fn into_result(self, keep: &Keep) -> Result<SendResult, Problem> {
        check_length("external_id", self.external_id.as_deref(), LONGEST_ID)?;
        let external_id = self.external_id.as_deref().map(storable);
        let reply = self.detail.map(|detail| storable(&detail).chars().take(LONGEST_DETAIL).collect::<String>());
        let detail = reply.clone().unwrap_or_default();
        let fields = definition::kept_fields(keep, &self.record.unwrap_or_default().into());
        if fields.bytes() > KeptFields::MOST_BYTES {
            return Err(bad_field(format!(
                "record: the fields to keep are larger than {} KiB",
                KeptFields::MOST_BYTES >> 10
            )));
        }
        Ok(match self.outcome {
            ReportedOutcome::Confirmed => SendResult::Confirmed { external_id, reply, fields },
            other if external_id.is_some() => {
                return Err(bad_field(format!("external_id: it goes with `confirmed`, not with `{other}`")));
            }
            ReportedOutcome::NotApplied => SendResult::NotApplied { cause: Cause::Deferred, detail, retry_after: None },
            ReportedOutcome::Refused => SendResult::NotApplied { cause: Cause::Refused, detail, retry_after: None },
            ReportedOutcome::Unknown => SendResult::Unknown { cause: Cause::UnclearReply, detail },
        })
    }
}

/// Report an attempt's outcome
///
/// Use the token that made the reservation. It is safe to repeat, and a late report still counts. One that contradicts
/// the record holds the operation for a person.
#[utoipa::path(
    post, path = "/api/v1/attempts/{id}/report", tag = "guard", request_body = AttemptReport,
    params(("id" = String, Path, description = "The reservation's `attempt`")),
    responses((status = 200, description = "Recorded", body = OperationJson))
)]
pub async fn report(
    AutomateToken(token, reach): AutomateToken,
    app: Data<App>,
    id: Path<String>,
    request: HttpRequest,
    payload: Payload,
) -> Result<Json<OperationJson>, Problem> {
    let report = read_fields::<AttemptReport>(&request, payload).await?;
    let attempt = AttemptId::new(id.trim());
    let operation = attempt.operation().ok_or(Refusal::NoSuchAttempt)?;
    let seen = app.door.read(&reach, &operation).await?;
    let mut stages = seen.operation.stages.iter();
    let (stage, send) = stages.find_map(|it| Some((it, it.attempt(&attempt)?))).ok_or(Refusal::NoSuchAttempt)?;
    // Whoever did not make the call can only attest its outcome, and that is for people.
    if stage.channel != Channel::External || !send.is_send() || send.actor != token.actor() {
        let detail = format!("the token {} did not reserve that attempt, so it cannot report on it", token.name);
        return Err(Problem::new(StatusCode::FORBIDDEN, "not_your_attempt", detail));
    }
    let result = report.into_result(&stage.shape.keep)?;
    let snapshot = app.door.apply(&operation, Command::SendEnded { attempt, result }).await?;
    Ok(Json(OperationJson::whole(&snapshot, &app.door).await?))
}
