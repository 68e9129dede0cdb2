//! One intended effect, with its evidence.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{
    AccountName, Actor, Approval, Attempt, AttemptId, Authorship, Channel, DestinationName, Digest, ItemsOf, Judgement,
    KeptFields, OperationId, Parts, Reason, SettingsId, Settlement, Shape, StageName, Standing, Time, VoidedApproval,
    Wait, named_enum, settlement::Confirmation, shape::is_default,
};

named_enum! {
    /// What reports say of one recipient. A later variant outranks an earlier one.
    pub enum Delivery {
        Unconfirmed, Delayed, Relayed,
        /// The provider took the mail and then dropped it, for a reason of its own. The address is not at fault.
        Unsent,
        Delivered, Bounced,
    }
}

impl Delivery {
    /// The mail will not arrive.
    pub fn is_failure(self) -> bool {
        matches!(self, Self::Unsent | Self::Bounced)
    }
}

/// A stage as the workflow declared it when the operation began.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StagePlan {
    pub name: StageName,
    pub destination: DestinationName,
    pub channel: Channel,
    /// Names the stored template that renders it.
    pub template: Digest,
    /// The look-up that the template was written for.
    pub written_for: Option<SettingsId>,
    /// The settings that protections were declared of then.
    pub planned_under: Option<SettingsId>,
    pub approval: bool,
    pub shape: Arc<Shape>,
}

/// Stored as JSON in its operation's row: a new field needs a default, and none is ever renamed.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Stage {
    pub name: StageName,
    pub destination: DestinationName,
    pub channel: Channel,
    pub template: Digest,
    #[serde(default, skip_serializing_if = "is_default")]
    pub written_for: Option<SettingsId>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub planned_under: Option<SettingsId>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub approval_planned: bool,
    /// Set by an edit, an attested absence or a person's go-ahead, whatever the workflow planned.
    #[serde(default, skip_serializing_if = "is_default")]
    pub approval_imposed: bool,
    /// Of a part: a person began its lead, and none of that one's effects has been approved yet.
    #[serde(default, skip_serializing_if = "is_default")]
    pub lead_on_probation: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub shape: Arc<Shape>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub wait: Option<Wait>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub judgements: Vec<Judgement>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub fields: KeptFields,
    /// Who typed some of `fields`, or the data that they were read for.
    #[serde(default, skip_serializing_if = "is_default")]
    pub typed_by: Vec<AccountName>,
    /// Of a read that is rendered again: the answer that counts if its question stays the same.
    #[serde(default, skip_serializing_if = "is_default")]
    pub earlier_answer: Option<Confirmation>,
    /// None until its items are listed.
    #[serde(default, skip_serializing_if = "is_default")]
    pub parts: Option<Box<Parts>>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub items_of: Option<ItemsOf>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub version: Option<Version>,
    /// The operation's data changed since `version`: render again once no send stands.
    #[serde(default, skip_serializing_if = "is_default")]
    pub outdated: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub approval: Option<Approval>,
    /// Where an approval, given or asked for, lets it go.
    #[serde(default, skip_serializing_if = "is_default")]
    pub approval_address: Option<SettingsId>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub voided_approval: Option<VoidedApproval>,
    /// None for a first version that no person had a hand in.
    #[serde(default, skip_serializing_if = "is_default")]
    pub authorship: Option<Authorship>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub attested_by: Option<AccountName>,
    /// Operations that this one reissues, and that may have made this effect after all. Look-ups search for theirs too.
    #[serde(default, skip_serializing_if = "is_default")]
    pub tried_by: Vec<OperationId>,
    #[serde(flatten)]
    pub settlement: Settlement,
    #[serde(default, skip_serializing_if = "is_default")]
    pub hold: Option<Hold>,
    /// A restored backup may have forgotten a send of this stage.
    #[serde(default, skip_serializing_if = "is_default")]
    pub suspect: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub round: Round,
    #[serde(default, skip_serializing_if = "is_default")]
    pub acceptance: Option<Acceptance>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub recipients: Vec<Recipient>,
    /// In order. They have a table of their own.
    #[serde(skip)]
    pub attempts: Vec<Attempt>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Version {
    pub number: u32,
    pub digest: Digest,
    pub author: Actor,
    pub at: Time,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Hold {
    pub reason: Reason,
    pub since: Time,
}

/// The mail server's 250 reply. It is not delivery.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Acceptance {
    pub reply: String,
    pub at: Time,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Recipient {
    pub address: String,
    pub delivery: Delivery,
}

/// How much of the destination's schedules has been used.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Round {
    #[serde(skip_serializing_if = "is_default")]
    pub sends: u32,
    /// Look-ups since the last send.
    #[serde(skip_serializing_if = "is_default")]
    pub lookups: u32,
    /// From when the stage may be sent. An `external` stage's `claim_within` counts from here.
    #[serde(skip_serializing_if = "is_default")]
    pub send_at: Option<Time>,
    #[serde(skip_serializing_if = "is_default")]
    pub lookup_at: Option<Time>,
    /// When the last look-up before a send that rests on a person's word began.
    #[serde(skip_serializing_if = "is_default")]
    pub last_lookup_at: Option<Time>,
}

impl Stage {
    pub fn planned(plan: StagePlan) -> Self {
        Self {
            name: plan.name,
            destination: plan.destination,
            channel: plan.channel,
            template: plan.template,
            written_for: plan.written_for,
            planned_under: plan.planned_under,
            approval_planned: plan.approval,
            approval_imposed: false,
            lead_on_probation: false,
            shape: plan.shape,
            wait: None,
            judgements: Vec::new(),
            fields: KeptFields::default(),
            typed_by: Vec::new(),
            earlier_answer: None,
            parts: None,
            items_of: None,
            version: None,
            outdated: false,
            approval: None,
            approval_address: None,
            voided_approval: None,
            authorship: None,
            attested_by: None,
            tried_by: Vec::new(),
            settlement: Settlement::Open,
            hold: None,
            suspect: false,
            round: Round::default(),
            acceptance: None,
            recipients: Vec::new(),
            attempts: Vec::new(),
        }
    }

    /// For an operation that is made from this one.
    pub(super) fn plan(&self) -> StagePlan {
        StagePlan {
            name: self.name.clone(),
            destination: self.destination.clone(),
            channel: self.channel,
            template: self.template.clone(),
            // An older record does not say, and its template may be older than any look-up that is configured now.
            written_for: self.written_for.or(Some(SettingsId::default())),
            planned_under: self.planned_under,
            approval: self.approval_planned,
            shape: self.shape.clone(),
        }
    }

    /// A part is one plain effect.
    pub(super) fn plan_of_part(&self) -> StagePlan {
        let Shape { action, keep, models, .. } = Shape::clone(&self.shape);
        StagePlan { shape: Shape { action, keep, models, ..Shape::default() }.into(), ..self.plan() }
    }

    pub fn confirmation(&self) -> Option<&Confirmation> {
        if let Settlement::Confirmed { confirmation, .. } = &self.settlement { Some(confirmation) } else { None }
    }

    pub fn is_confirmed(&self) -> bool {
        self.confirmation().is_some()
    }

    pub fn is_skipped(&self) -> bool {
        self.settlement == Settlement::Skipped
    }

    pub fn is_left_out(&self) -> bool {
        matches!(self.settlement, Settlement::LeftOut { .. })
    }

    pub(super) fn settled_at(&self) -> Option<Time> {
        match &self.settlement {
            Settlement::Open => None,
            Settlement::Skipped => self.attempts.last().map(|attempt| attempt.started_at),
            Settlement::LeftOut { at } => Some(*at),
            Settlement::Confirmed { confirmation, .. } => Some(confirmation.at),
        }
    }

    /// It has a wait, whose end is not worked out yet.
    pub fn lacks_wait(&self) -> bool {
        self.shape.has_wait() && self.wait.is_none()
    }

    /// When its wait ends, if it has not yet.
    pub fn waits_until(&self, now: Time) -> Option<Time> {
        self.wait.map(|wait| wait.until).filter(|until| *until > now && !self.is_settled())
    }

    /// It has no content, or content that must be replaced and can be.
    pub(super) fn needs_content(&self) -> bool {
        self.version.is_none() || self.outdated && self.standing_send().is_none()
    }

    /// Of a stage with `once_per` and no `for_each`, the operation that is its effect.
    pub fn shared_part(&self) -> Option<&OperationId> {
        self.parts.as_ref()?.only.as_ref()
    }

    /// Whether any part that it leads is in this standing.
    pub fn has_part(&self, standing: Standing) -> bool {
        self.parts.as_ref().is_some_and(|parts| parts.counts.has(standing))
    }

    /// Confirmed, skipped or left out: later stages may run.
    pub fn is_settled(&self) -> bool {
        self.settlement != Settlement::Open
    }

    pub fn external_id(&self) -> Option<&str> {
        self.confirmation()?.external_id.as_deref()
    }

    /// Whether `id` is a second record beside the confirmed one. One mail goes by a different id at each hop.
    pub fn names_another_record(&self, id: &str) -> bool {
        self.channel != Channel::Smtp && self.external_id().is_some_and(|known| known != id)
    }

    pub fn held_for(&self) -> Option<Reason> {
        self.hold.map(|hold| hold.reason)
    }

    pub fn attempt(&self, id: &AttemptId) -> Option<&Attempt> {
        self.attempts.iter().find(|attempt| attempt.id == *id)
    }

    pub fn open_attempt(&self) -> Option<&Attempt> {
        self.attempts.iter().find(|attempt| attempt.is_open())
    }

    pub fn sends(&self) -> impl DoubleEndedIterator<Item = &Attempt> {
        self.attempts.iter().filter(|attempt| attempt.is_send())
    }

    pub fn standing_send(&self) -> Option<&Attempt> {
        self.sends().find(|send| send.stands())
    }

    /// The standing send, if nobody knows whether the effect happened. A first send in flight is not yet in doubt.
    pub fn doubt(&self) -> Option<&Attempt> {
        self.standing_send().filter(|send| !self.is_confirmed() && (!send.is_open() || send.resend_of.is_some()))
    }

    /// The first send of `send`'s chain, then each resend.
    pub fn chain<'a>(&'a self, send: &Attempt) -> impl Iterator<Item = &'a Attempt> + use<'a> {
        let chain = send.chain();
        self.sends().filter(move |other| other.chain() == chain)
    }

    /// The time that `send`'s bytes carry. An idempotency key demands the same bytes of every send that it covers.
    pub fn dated(&self, send: &Attempt) -> Time {
        let shares_key = |earlier: &&Attempt| {
            let window = earlier.protection.idempotency_window;
            earlier.version == send.version
                && window.is_some_and(|window| send.started_at < earlier.started_at + window)
        };
        let first = self.chain(send).next().unwrap_or(send);
        self.sends().find(shares_key).map_or(first.started_at, |earlier| earlier.started_at.min(first.started_at))
    }

    /// It is a mail, or a message that a report has come about.
    pub fn has_delivery(&self) -> bool {
        self.channel == Channel::Smtp || !self.recipients.is_empty()
    }

    /// The worst failure of any recipient, otherwise what is known of the least advanced recipient.
    pub fn delivery(&self) -> Delivery {
        let each = || self.recipients.iter().map(|recipient| recipient.delivery);
        each().filter(|it| it.is_failure()).max().or(each().min()).unwrap_or(Delivery::Unconfirmed)
    }
}
