//! One request, for ever: everything the rules know about it.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{
    AccountName, Action, Actor, Attempt, Digest, OperationId, Part, PayloadId, Reason, Reference, Stage, StageName,
    StagePlan, Standing, Stop, Suspicion, Time, WorkflowId, gap::Gap, shape::is_default,
};

/// Stored as JSON: a new field needs a default, and none is ever renamed.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Operation {
    pub id: OperationId,
    pub workflow: WorkflowId,
    /// The numbered version of the workflow that it began with. Older records have none.
    #[serde(default, skip_serializing_if = "is_default")]
    pub workflow_version: Option<u32>,
    pub key: Option<Vec<String>>,
    pub contact: Option<String>,
    /// Whom it was about before its data was corrected, oldest first. Erasure finds it by these too.
    #[serde(default, skip_serializing_if = "is_default")]
    pub former_contacts: Vec<String>,
    pub owner: Option<AccountName>,
    pub created_at: Time,
    /// Grows with every change that could alter a person's decision. Forms carry it.
    pub revision: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub last_act: Option<LastAction>,
    pub terms: ApprovalTerms,
    /// The event that began it.
    pub first_event: PayloadId,
    /// Data that a person chose or supplied in place of the first event's.
    #[serde(default, skip_serializing_if = "is_default")]
    pub correction: Option<Correction>,
    /// The event that a person's data, or a split-off event, departs from. See [`Self::baseline`].
    #[serde(default, skip_serializing_if = "is_default")]
    pub departs_from: Option<PayloadId>,
    /// Fingerprints of the data that counts as a repeat.
    #[serde(default, skip_serializing_if = "is_default")]
    pub accepted: Vec<Digest>,
    /// Fingerprints of other data that came under this key. Only old records have any: they now have a table.
    #[serde(default, skip_serializing_if = "is_default")]
    pub disputed: Vec<Digest>,
    /// Holds at intake. While there is one, nothing is sent.
    #[serde(default, skip_serializing_if = "is_default")]
    pub reviews: Vec<Review>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub conflict_queue: ConflictQueue,
    /// Who reissued it, split it off or let it go ahead.
    #[serde(default, skip_serializing_if = "is_default")]
    pub sponsors: Vec<AccountName>,
    /// A person began it, so its first effect needs an approval.
    #[serde(default, skip_serializing_if = "is_default")]
    pub on_probation: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub handed_off: Option<Time>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub cancelled: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub links: Vec<Link>,
    /// Its payloads and content were removed.
    #[serde(default, skip_serializing_if = "is_default")]
    pub erased: bool,
    /// An event, a report or a note came afterwards, so there is more to erase.
    #[serde(default, skip_serializing_if = "is_default")]
    pub data_since_erasure: bool,
    /// The restore epoch that it has caught up with.
    #[serde(default, skip_serializing_if = "is_default")]
    pub epoch: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub suspicion: Option<Suspicion>,
    /// Set if it is no request, but one effect of a request's stage.
    #[serde(default, skip_serializing_if = "is_default")]
    pub part: Option<Box<Part>>,
    pub stages: Vec<Stage>,
}

/// The workflow's terms of approval when the operation began.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ApprovalTerms {
    pub second_person: bool,
    pub approval_valid_for: Duration,
}

/// The latest action of a person or a token, so that a stale form can say who came first.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct LastAction {
    pub actor: Actor,
    pub action: Action,
    pub at: Time,
    /// The revision that it made.
    pub revision: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Correction {
    pub payload: PayloadId,
    /// Whoever typed the data wrote the versions rendered from it. None if it is a later event's.
    pub author: Option<AccountName>,
    /// Whoever typed data that `author` then built on.
    #[serde(default, skip_serializing_if = "is_default")]
    pub earlier_authors: Vec<AccountName>,
}

/// Conflicts for which `reviews` has no room wait in a table, numbered from 0, so that the record stays small.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ConflictQueue {
    pub added: u32,
    pub taken: u32,
}

impl Correction {
    pub fn authors(&self) -> impl Iterator<Item = &AccountName> {
        self.earlier_authors.iter().chain(&self.author)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Review {
    pub question: Question,
    pub since: Time,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Question {
    Conflict { event: PayloadId, fingerprint: Digest },
    NoKey,
    SimilarKey { of: OperationId },
    MissingData { stage: StageName, gap: Gap },
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Link {
    pub relation: Relation,
    pub operation: OperationId,
}

super::named_enum! {
    pub enum Relation { CopyOf, OriginalOf, SplitFrom, SplitInto, ReissueOf, ReissuedAs }
}

impl Question {
    pub fn is_about_when(&self) -> bool {
        matches!(self, Self::MissingData { gap: Gap::Unrenderable { setting, .. }, .. } if setting == Gap::WHEN)
    }

    pub fn reason(&self) -> Reason {
        match self {
            Self::Conflict { .. } => Reason::Conflict,
            Self::NoKey => Reason::NoKey,
            Self::SimilarKey { .. } => Reason::SimilarKey,
            Self::MissingData { .. } => Reason::MissingData,
        }
    }
}

/// What an operation starts from.
#[derive(Clone, Debug)]
pub struct Opening {
    pub id: OperationId,
    pub workflow: WorkflowId,
    pub workflow_version: Option<u32>,
    pub key: Option<Vec<String>>,
    pub contact: Option<String>,
    pub owner: Option<AccountName>,
    pub terms: ApprovalTerms,
    pub event: PayloadId,
    pub fingerprint: Option<Digest>,
    pub stages: Vec<StagePlan>,
}

impl Operation {
    pub fn has_typed_data(&self) -> bool {
        self.correction.as_ref().is_some_and(|correction| correction.author.is_some())
    }

    /// The data to compare each rendering with, where a second person must see what one person changed.
    pub fn baseline(&self) -> Option<&PayloadId> {
        self.data_departed_from().filter(|_| self.terms.second_person)
    }

    /// Older records name no event for typed data, so it is their first.
    pub fn data_departed_from(&self) -> Option<&PayloadId> {
        self.departs_from.as_ref().or(self.has_typed_data().then_some(&self.first_event))
    }

    /// Every contact that it has held, the present one last.
    pub fn contacts(&self) -> impl Iterator<Item = &String> {
        self.former_contacts.iter().chain(&self.contact)
    }

    /// The data that its stages are rendered from.
    pub fn payload(&self) -> &PayloadId {
        self.correction.as_ref().map_or(&self.first_event, |correction| &correction.payload)
    }

    pub fn stage_index(&self, name: &str) -> Option<usize> {
        self.stages.iter().position(|stage| stage.name.as_str() == name)
    }

    /// The first stage that is not settled.
    pub fn current_stage(&self) -> Option<usize> {
        self.stages.iter().position(|stage| !stage.is_settled())
    }

    pub fn reference(&self, stage: &Stage) -> Reference {
        Reference::of(stage.shared_part().unwrap_or(&self.id), &stage.name)
    }

    /// What a look-up of `stage` searches for.
    pub fn references(&self, stage: &Stage) -> Vec<Reference> {
        std::iter::once(&self.id).chain(&stage.tried_by).map(|id| Reference::of(id, &stage.name)).collect()
    }

    pub fn attempts(&self) -> impl Iterator<Item = &Attempt> {
        self.stages.iter().flat_map(|stage| &stage.attempts)
    }

    pub fn has_open_attempt(&self) -> bool {
        self.attempts().any(Attempt::is_open)
    }

    pub fn has_doubt(&self) -> bool {
        self.stages.iter().any(|stage| stage.doubt().is_some() || stage.has_part(Standing::InDoubt))
    }

    pub(super) fn has_own_hold(&self) -> bool {
        !self.reviews.is_empty() || self.stages.iter().any(|stage| stage.hold.is_some())
    }

    /// Itself, or in one of its parts.
    pub fn is_held(&self) -> bool {
        self.has_own_hold() || (0..self.stages.len()).any(|at| self.parts_held_for(at).is_some())
    }

    /// Why its lead keeps a part from being sent.
    pub fn stop(&self) -> Option<Stop> {
        self.part.as_ref()?.stop
    }

    /// The first question at intake that it, or its lead, waits on.
    pub fn undecided(&self) -> Option<Reason> {
        let of_lead = if let Some(Stop::Undecided(reason)) = self.stop() { Some(reason) } else { None };
        self.reviews.first().map(|review| review.question.reason()).or(of_lead)
    }

    /// The automation must leave it to people.
    pub(super) fn is_attended(&self) -> bool {
        self.is_held() || self.handed_off.is_some() || self.stop().is_some()
    }

    /// Whether anything was sent or looked up for it. A read is neither.
    pub fn has_begun(&self) -> bool {
        self.stages.iter().any(|stage| stage.parts.is_some() || !stage.shape.is_read && !stage.attempts.is_empty())
    }

    /// Nothing is left to send. It can still be held, by a bounce for example.
    pub fn has_ended(&self) -> bool {
        self.cancelled || self.current_stage().is_none()
    }

    pub fn linked(&self, relation: Relation) -> Option<&OperationId> {
        self.links.iter().find(|link| link.relation == relation).map(|link| &link.operation)
    }
}
