//! Everything that one transaction of the door writes, gathered so that it takes few round trips.

use std::sync::Arc;

use rules::{
    AccountName, Actor, Attempt, Content, DestinationName, Operation, OperationId, OperationState, Reason, Stage,
    StageName, Status, Time, Version, WorkflowId, named_enum,
};

use super::{
    audit::Noted,
    conflicts::Conflict,
    erasure::Erased,
    events::{NewCorrection, NewEvent},
    locking::Stamp,
    parts::NewItem,
    search_terms::SearchTerm,
};

named_enum! {
    /// `held` is one wait from `needs_review` through any hand-offs and failed tries, until the work moves on.
    pub enum WaitKind { Reconciling, Held, Approval }
}

named_enum! {
    pub enum MilestoneKind {
        Confirmed, Accepted, Delivered, Bounced,
        /// A send's outcome became unknown.
        DoubtBegan, DoubtSettledAlone, DoubtSettledByPerson,
    }
}

named_enum! {
    pub enum Audience { People, Callback }
}

named_enum! {
    pub enum News { ApprovalWaiting, Held, HandedOff, Approved, Finished }
}

/// Where in an operation something happened.
#[derive(Clone, Debug)]
pub struct Place {
    pub operation: OperationId,
    pub workflow: WorkflowId,
    pub stage: Option<StageName>,
    pub destination: Option<DestinationName>,
}

impl Place {
    pub fn new(operation: &Operation, stage: Option<&Stage>) -> Self {
        Self {
            operation: operation.id.clone(),
            workflow: operation.workflow.clone(),
            stage: stage.map(|stage| stage.name.clone()),
            destination: stage.map(|stage| stage.destination.clone()),
        }
    }

    pub(crate) fn stage(&self) -> Option<&str> {
        self.stage.as_ref().map(StageName::as_str)
    }

    pub(crate) fn destination(&self) -> Option<&str> {
        self.destination.as_ref().map(DestinationName::as_str)
    }
}

pub struct OperationRow {
    pub operation: Arc<Operation>,
    pub stamp: Stamp,
    pub status: Status,
    pub incident: Option<String>,
    pub state_since: Time,
    /// A [`LiftedHold`], as JSON.
    pub lifted_hold: Option<String>,
    pub events: i64,
}

/// A hold that no longer stops its operation, but lasts until the work has moved on.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct LiftedHold {
    pub since: Time,
    pub by: Actor,
    pub reason: Reason,
    /// The stage whose turn it was.
    pub stage: usize,
}

pub struct NewWait {
    pub place: Place,
    pub kind: WaitKind,
    pub reason: Option<Reason>,
    /// Set if it also ended in this transaction.
    pub ended_by: Option<Actor>,
}

pub struct NewAnnouncement {
    pub place: Place,
    pub audience: Audience,
    pub news: News,
    pub state: OperationState,
    pub reason: Option<Reason>,
    pub owner: Option<AccountName>,
}

#[derive(Default)]
pub struct Ledger {
    pub new_operations: Vec<OperationRow>,
    pub changed_operations: Vec<OperationRow>,
    pub new_attempts: Vec<(Place, Attempt)>,
    pub changed_attempts: Vec<(Place, Attempt)>,
    /// The positions in `changed_attempts` of those that were open.
    pub ended_attempts: Vec<usize>,
    pub events: Vec<NewEvent>,
    pub corrections: Vec<NewCorrection>,
    pub conflicts: Vec<Conflict>,
    pub versions: Vec<(Place, Version, Content)>,
    pub terms: Vec<SearchTerm>,
    pub milestones: Vec<(Place, MilestoneKind)>,
    /// What reports now say of an accepted mail. Each replaces the one before.
    pub fates: Vec<(Place, Option<MilestoneKind>)>,
    pub files: Vec<crate::files::HeldFile>,
    pub new_waits: Vec<NewWait>,
    pub ended_waits: Vec<(OperationId, Actor)>,
    pub announcements: Vec<NewAnnouncement>,
    pub audit: Vec<Noted>,
    pub erased: Vec<Erased>,
    pub items: Vec<NewItem>,
    /// Requests whose parts must follow a change.
    pub recalling: Vec<OperationId>,
    /// Shared parts that have ended, and whether each was confirmed.
    pub ended_parts: Vec<(OperationId, bool)>,
}

impl Ledger {
    pub fn end_wait(&mut self, operation: OperationId, by: Actor) {
        match self.new_waits.iter_mut().rfind(|wait| wait.place.operation == operation) {
            Some(begun_here) => begun_here.ended_by = Some(by),
            None => self.ended_waits.push((operation, by)),
        }
    }

    /// Adds what happened later.
    pub fn append(&mut self, later: Self) {
        let Self {
            new_operations,
            changed_operations,
            new_attempts,
            changed_attempts,
            ended_attempts,
            events,
            corrections,
            conflicts,
            versions,
            terms,
            milestones,
            fates,
            files,
            new_waits,
            ended_waits,
            announcements,
            audit,
            erased,
            items,
            recalling,
            ended_parts,
        } = later;
        ended_waits.into_iter().for_each(|(operation, by)| self.end_wait(operation, by));
        self.new_operations.extend(new_operations);
        self.changed_operations.extend(changed_operations);
        self.new_attempts.extend(new_attempts);
        self.ended_attempts.extend(ended_attempts.into_iter().map(|at| self.changed_attempts.len() + at));
        self.changed_attempts.extend(changed_attempts);
        self.events.extend(events);
        self.corrections.extend(corrections);
        self.conflicts.extend(conflicts);
        self.versions.extend(versions);
        self.terms.extend(terms);
        self.milestones.extend(milestones);
        self.fates.extend(fates);
        self.files.extend(files);
        self.new_waits.extend(new_waits);
        self.announcements.extend(announcements);
        self.audit.extend(audit);
        self.erased.extend(erased);
        self.items.extend(items);
        self.recalling.extend(recalling);
        self.ended_parts.extend(ended_parts);
    }
}
