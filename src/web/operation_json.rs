//! An operation as programs see it.

use chrono::{DateTime, Utc};
use definition::Config;
use engine::door::{Door, DoorError, Snapshot};
use rules::{
    Acceptance, Attempt, AttemptKind, Cause, Channel, Delivery, Judgement, OperationState, Outcome, Parts, Reason,
    Recipient, Rule, Stage, StageState,
};
use serde::Serialize;
use serde_json::Value;
use store::parts::StoredItem;
use utoipa::ToSchema;

#[derive(Serialize, ToSchema)]
#[schema(as = Operation)]
pub struct OperationJson {
    id: String,
    workflow: String,
    /// The workflow's team. Null if it has none.
    team: Option<String>,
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
    /// The same for all the operations that one cause holds. Null if it is not held.
    incident: Option<Box<str>>,
    created_at: DateTime<Utc>,
    /// Only for the effect of one item, or one that requests share: the request that answers for it.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    part_of: Option<String>,
    stages: Vec<StageJson>,
}

#[derive(Serialize, ToSchema)]
#[schema(as = Stage)]
struct StageJson {
    name: String,
    destination: String,
    /// Only where the stage names one of its destination's actions.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    action: Option<String>,
    /// `skipped` by a person or, if `rules` has a `when` that does not hold, by that.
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
    /// What `keep` names, or a model's answer. A field is null until it is known.
    #[schema(value_type = Object)]
    fields: Value,
    /// What its `when` and its `approval` expression gave, once they are judged.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schema(required = false)]
    rules: Vec<RuleJson>,
    /// Only for a stage with `after` or `not_before`, once its turn has come.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    waits_until: Option<DateTime<Utc>>,
    /// Only with `once_per` and no `for_each`: the operation that is the shared effect.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    shared: Option<String>,
    /// Only with `for_each`, once its items are listed.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    items: Option<ItemCounts>,
    /// Only with `for_each`, and not in a list of operations.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    each: Option<Vec<ItemJson>>,
    attempts: Vec<AttemptJson>,
}

#[derive(Serialize, ToSchema)]
#[schema(as = Judgement)]
struct RuleJson {
    setting: Rule,
    expression: String,
    holds: bool,
    /// What it read: the start of each value's JSON text, or null for a missing one.
    #[schema(value_type = Object)]
    values: Value,
}

#[derive(Serialize, ToSchema)]
struct ItemCounts {
    confirmed: u32,
    open: u32,
    /// By a person.
    skipped: u32,
    /// By the stage's `when`.
    left_out: u32,
}

#[derive(Serialize, ToSchema)]
#[schema(as = Item)]
struct ItemJson {
    key: String,
    /// The operation that is its effect, for reserving or drafting. Null if the stage's `when` leaves it out.
    operation: Option<String>,
    state: StageState,
    reason: Option<Reason>,
    reference: Option<String>,
    external_id: Option<String>,
    #[schema(value_type = Object)]
    fields: Value,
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
    /// With each stage's items, and the evidence of each shared effect.
    pub async fn whole(snapshot: &Snapshot, door: &Door) -> Result<Self, DoorError> {
        let mut json = Self::of(snapshot, door.config());
        for (stage, json) in snapshot.operation.stages.iter().zip(&mut json.stages) {
            let items = match snapshot.items_at_hand(&stage.name) {
                Some(items) => items,
                None => &door.read_items(stage).await?,
            };
            if stage.shape.for_each {
                json.each = Some(items.iter().map(|(item, part)| ItemJson::of(item, part.as_ref())).collect());
            } else if let Some((_, Some(part))) = items.first() {
                let StageJson { state, version, acceptance, delivery, recipients, attempts, .. } =
                    StageJson::of(&part.operation.stages[0], part);
                (json.version, json.attempts) = (version, attempts);
                (json.acceptance, json.delivery, json.recipients) = (acceptance, delivery, recipients);
                // Until it has gone on from a confirmed effect, it does not have that effect's id.
                let is_shown = !stage.is_settled() && !snapshot.operation.cancelled && !part.operation.has_ended();
                json.state = if is_shown { state } else { json.state };
            }
        }
        Ok(json)
    }

    pub fn of(snapshot: &Snapshot, config: &Config) -> Self {
        let operation = &snapshot.operation;
        Self {
            id: operation.id.to_string(),
            workflow: config.workflow_name(&operation.workflow).to_owned(),
            team: snapshot.context().access.team.as_ref().map(ToString::to_string),
            workflow_version: operation.workflow_version,
            key: operation.key.clone(),
            contact: operation.contact.clone(),
            owner: operation.owner.as_ref().map(ToString::to_string),
            events: snapshot.events,
            state: snapshot.status.state,
            reason: snapshot.status.reason,
            incident: snapshot.operation.incident().map(Into::into),
            created_at: operation.created_at,
            part_of: operation.part.as_ref().map(|part| part.lead.to_string()),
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
            action: stage.shape.action.as_ref().map(ToString::to_string),
            state: match stage.state(snapshot.now()) {
                // Nothing is waited for any more.
                StageState::AwaitingApproval | StageState::Waiting if snapshot.operation.cancelled => {
                    StageState::Pending
                }
                state => state,
            },
            reference: snapshot.operation.reference(stage).to_string(),
            version: stage.version.as_ref().map(|version| version.number),
            external_id: stage.external_id().map(str::to_owned),
            acceptance: is_mail.then(|| stage.acceptance.as_ref().map(acceptance)),
            delivery: stage.has_delivery().then(|| stage.delivery()),
            recipients: stage.has_delivery().then(|| stage.recipients.iter().map(recipient).collect()),
            fields: if stage.shape.for_each {
                Value::Object(Default::default())
            } else {
                stage.fields.to_json(&stage.shape.keep)
            },
            rules: stage.judgements.iter().map(RuleJson::of).collect(),
            waits_until: stage.wait.map(|wait| wait.until),
            shared: stage.shared_part().map(ToString::to_string),
            items: stage.parts.as_deref().filter(|_| stage.shape.for_each).map(ItemCounts::of),
            each: None,
            attempts: stage.attempts.iter().map(AttemptJson::of).collect(),
        }
    }
}

impl RuleJson {
    fn of(judgement: &Judgement) -> Self {
        Self {
            setting: judgement.rule,
            expression: judgement.expression.clone(),
            holds: judgement.holds,
            values: judgement.values.iter().cloned().collect(),
        }
    }
}

impl ItemCounts {
    fn of(parts: &Parts) -> Self {
        Self { confirmed: parts.done(), open: parts.open(), skipped: parts.skipped(), left_out: parts.left_out }
    }
}

impl ItemJson {
    fn of(item: &StoredItem, part: Option<&Snapshot>) -> Self {
        let effect = part.map(|part| StageJson::of(&part.operation.stages[0], part));
        Self {
            key: item.key.clone(),
            operation: item.part.as_ref().map(ToString::to_string),
            state: effect.as_ref().map_or(StageState::Skipped, |it| it.state),
            reason: part.and_then(|part| part.status.reason),
            reference: effect.as_ref().map(|it| it.reference.clone()),
            external_id: effect.as_ref().and_then(|it| it.external_id.clone()),
            fields: effect.as_ref().map_or(Value::Object(Default::default()), |it| it.fields.clone()),
            attempts: effect.map(|it| it.attempts).unwrap_or_default(),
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
