//! An operation as programs see it.

use chrono::{DateTime, Utc};
use definition::Config;
use engine::door::Snapshot;
use rules::{
    Acceptance, Attempt, AttemptKind, Cause, Channel, Delivery, OperationState, Outcome, Reason, Recipient, Stage,
    StageState,
};
use serde::Serialize;
use utoipa::ToSchema;

#[derive(Serialize, ToSchema)]
#[schema(as = Operation)]
pub struct OperationJson {
    id: String,
    workflow: String,
    /// The version of the workflow that it began with. Null if it began before versions were kept.
    workflow_version: Option<u32>,
    /// Null if the event had no key, or the key was erased.
    key: Option<Vec<String>>,
    contact: Option<String>,
    owner: Option<String>,
    /// Arrivals, repeats included.
    events: i64,
    state: OperationState,
    reason: Option<Reason>,
    created_at: DateTime<Utc>,
    stages: Vec<StageJson>,
}

#[derive(Serialize, ToSchema)]
#[schema(as = Stage)]
struct StageJson {
    name: String,
    destination: String,
    state: StageState,
    reference: String,
    /// Null until the stage is reached.
    version: Option<u32>,
    external_id: Option<String>,
    /// Only for mail: the server's 250 reply, or null. It is not delivery.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<AcceptanceJson>)]
    acceptance: Option<Option<AcceptanceJson>>,
    /// Only for mail.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    delivery: Option<Delivery>,
    /// Only for mail.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    recipients: Option<Vec<RecipientJson>>,
    attempts: Vec<AttemptJson>,
}

#[derive(Serialize, ToSchema)]
#[schema(as = Acceptance)]
struct AcceptanceJson {
    reply: String,
    at: DateTime<Utc>,
}

#[derive(Serialize, ToSchema)]
#[schema(as = Recipient)]
struct RecipientJson {
    address: String,
    delivery: Delivery,
}

#[derive(Serialize, ToSchema)]
#[schema(as = Attempt)]
struct AttemptJson {
    id: String,
    kind: AttemptKind,
    actor: String,
    /// Null while the attempt is open.
    outcome: Option<Outcome>,
    cause: Option<Cause>,
    /// What was proven of a send after its outcome was recorded.
    late_outcome: Option<Outcome>,
    /// The destination's words.
    detail: Option<String>,
    started_at: DateTime<Utc>,
    ended_at: Option<DateTime<Utc>>,
}

impl OperationJson {
    pub fn of(snapshot: &Snapshot, config: &Config) -> Self {
        let operation = &snapshot.operation;
        Self {
            id: operation.id.to_string(),
            workflow: config.workflow_name(&operation.workflow).to_owned(),
            workflow_version: operation.workflow_version,
            key: operation.key.clone(),
            contact: operation.contact.clone(),
            owner: operation.owner.as_ref().map(ToString::to_string),
            events: snapshot.events,
            state: snapshot.status.state,
            reason: snapshot.status.reason,
            created_at: operation.created_at,
            stages: operation.stages.iter().map(|stage| StageJson::of(stage, snapshot)).collect(),
        }
    }
}

impl StageJson {
    fn of(stage: &Stage, snapshot: &Snapshot) -> Self {
        let is_mail = stage.channel == Channel::Smtp;
        let acceptance = |it: &Acceptance| AcceptanceJson { reply: it.reply.clone(), at: it.at };
        let recipient = |it: &Recipient| RecipientJson { address: it.address.clone(), delivery: it.delivery };
        Self {
            name: stage.name.to_string(),
            destination: stage.destination.to_string(),
            state: match stage.state(snapshot.now()) {
                // No approver is waited for any more.
                StageState::AwaitingApproval if snapshot.operation.cancelled => StageState::Pending,
                state => state,
            },
            reference: snapshot.operation.reference(stage).to_string(),
            version: stage.version.as_ref().map(|version| version.number),
            external_id: stage.external_id().map(str::to_owned),
            acceptance: is_mail.then(|| stage.acceptance.as_ref().map(acceptance)),
            delivery: is_mail.then(|| stage.delivery()),
            recipients: is_mail.then(|| stage.recipients.iter().map(recipient).collect()),
            attempts: stage.attempts.iter().map(AttemptJson::of).collect(),
        }
    }
}

impl AttemptJson {
    fn of(attempt: &Attempt) -> Self {
        Self {
            id: attempt.id.to_string(),
            kind: attempt.kind,
            actor: attempt.actor.name().to_owned(),
            outcome: attempt.outcome,
            cause: attempt.cause,
            late_outcome: attempt.late_outcome,
            detail: attempt.detail.clone(),
            started_at: attempt.started_at,
            ended_at: attempt.ended_at,
        }
    }
}
