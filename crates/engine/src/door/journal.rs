//! Turns what the rules decided into rows: the operation itself, and what search, reports and notifications need.

use std::{sync::Arc, time::Duration};

use rules::{
    Actor, Channel, Content, Delivery, Operation, OperationId, OperationState, Proof, Reason, Stage, Status, Step,
    Time, next_step,
};
use store::{
    ledger::{Audience, Ledger, MilestoneKind, NewAnnouncement, NewWait, News, OperationRow, Place, WaitKind},
    operations::Stored,
    search_terms::{SearchTerm, SearchTermKind},
};

use super::snapshot::{Circumstances, Snapshot};

/// Whoever left a stage unrendered is rendering it. The worker takes over if they have not finished by then.
const RENDER_WITHIN: Duration = Duration::from_secs(10);

/// An operation that a transaction holds. A clone is cheap, so that a refused job can put it back.
#[derive(Clone)]
pub(super) struct LockedOperation {
    pub operation: Arc<Operation>,
    pub events: i64,
    /// False while it is only locked. Its row then stays as it is, so that no change of state goes unannounced.
    pub is_worked_on: bool,
    /// As the transaction found it. None if the transaction made it.
    found: Option<Arc<Operation>>,
    /// As [`Self::note_state`] last saw it.
    noted: Option<(OperationState, Option<Reason>)>,
    state_since: Time,
}

impl LockedOperation {
    pub fn stored(Stored { operation, state, reason, state_since, events }: Stored) -> Self {
        let operation = Arc::new(operation);
        Self {
            found: Some(operation.clone()),
            operation,
            events,
            is_worked_on: false,
            noted: Some((state, reason)),
            state_since,
        }
    }

    pub fn new(operation: Operation, events: i64) -> Self {
        Self {
            state_since: operation.created_at,
            operation: operation.into(),
            events,
            is_worked_on: true,
            found: None,
            noted: None,
        }
    }

    /// Notes a change of state since the last time, crediting it to `by`.
    pub fn note_state(&mut self, by: &Actor, circumstances: &Arc<Circumstances>, ledger: &mut Ledger) -> Snapshot {
        let operation = &*self.operation;
        let status = operation.status(&circumstances.context(&operation.workflow));
        let before = self.noted.replace((status.state, status.reason));
        let state_before = before.map(|(state, _)| state);
        let wait_before = state_before.and_then(wait_of);
        // A hand-off does not restart the age of a hold.
        if state_before != Some(status.state) && (wait_before.is_none() || wait_before != wait_of(status.state)) {
            self.state_since = circumstances.surroundings.now;
            turn_wait(operation, &status, wait_before, by, ledger);
        }
        let news = match status.state {
            _ if before == self.noted => None,
            OperationState::AwaitingApproval => Some(News::ApprovalWaiting),
            OperationState::NeedsReview => Some(News::Held),
            OperationState::HandedOff if status.reason.is_some() && state_before == Some(status.state) => {
                Some(News::Held)
            }
            OperationState::Completed | OperationState::Cancelled => Some(News::Finished),
            _ => None,
        };
        if let Some(news) = news {
            announce(operation, status.stage, news, circumstances, ledger);
        }
        let (events, state_since) = (self.events, self.state_since);
        Snapshot { operation: operation.clone(), status, events, state_since, circumstances: circumstances.clone() }
    }

    /// Adds the rows that differ from what the transaction found.
    pub fn close(self, circumstances: &Circumstances, ledger: &mut Ledger) {
        let Self { operation, events, found, state_since, .. } = self;
        for (at, stage) in operation.stages.iter().enumerate() {
            let known = found.as_ref().map_or(&[][..], |found| &found.stages[at].attempts);
            let row = |attempt: &rules::Attempt| (Place::new(&operation, Some(stage)), attempt.clone());
            let changed = stage.attempts.iter().zip(known).filter(|(now, before)| now != before);
            ledger.changed_attempts.extend(changed.map(|(now, _)| row(now)));
            ledger.new_attempts.extend(stage.attempts.iter().skip(known.len()).map(row));
        }
        let context = circumstances.context(&operation.workflow);
        let mut status = operation.status(&context);
        if let (Some(due), Step::Render { .. }) = (&mut status.due, next_step(&operation, &context)) {
            due.at += RENDER_WITHIN;
        }
        let rows = if found.is_some() { &mut ledger.changed_operations } else { &mut ledger.new_operations };
        drop(found);
        rows.push(OperationRow { operation: Arc::unwrap_or_clone(operation), status, state_since, events });
    }
}

fn wait_of(state: OperationState) -> Option<WaitKind> {
    match state {
        OperationState::Reconciling => Some(WaitKind::Reconciling),
        OperationState::AwaitingApproval => Some(WaitKind::Approval),
        _ => state.needs_person().then_some(WaitKind::Held),
    }
}

fn turn_wait(operation: &Operation, status: &Status, before: Option<WaitKind>, by: &Actor, ledger: &mut Ledger) {
    if before.is_some() {
        ledger.end_wait(operation.id.clone(), by.clone());
    }
    if let Some(kind) = wait_of(status.state) {
        let place = Place::new(operation, status.stage.map(|at| &operation.stages[at]));
        ledger.new_waits.push(NewWait { place, kind, reason: status.reason, ended_by: None });
    }
}

fn announce(
    operation: &Operation,
    stage: Option<usize>,
    news: News,
    circumstances: &Circumstances,
    ledger: &mut Ledger,
) {
    let for_people = matches!(news, News::ApprovalWaiting | News::Held | News::HandedOff);
    let for_software = matches!(news, News::Approved | News::Held | News::Finished);
    let has_callback = || circumstances.definitions.workflows.get(&operation.workflow) == Some(&true);
    let audiences = [
        (for_people && circumstances.loaded.config.notifications.is_some()).then_some(Audience::People),
        (for_software && has_callback()).then_some(Audience::Callback),
    ];
    for audience in audiences.into_iter().flatten() {
        let Status { state, reason, .. } = operation.status(&circumstances.context(&operation.workflow));
        let place = Place::new(operation, stage.map(|at| &operation.stages[at]));
        ledger.announcements.push(NewAnnouncement {
            place,
            audience,
            news,
            state,
            reason,
            owner: operation.owner.clone(),
        });
    }
}

/// Notes what one decision achieved for an operation. `content` is that of a new version, and its stage.
pub(super) fn note_progress(
    before: &Operation,
    operation: &Operation,
    content: Option<&(usize, Content)>,
    by: &Actor,
    circumstances: &Circumstances,
    ledger: &mut Ledger,
) {
    let new_contacts = operation.contacts().filter(|contact| before.contacts().all(|known| known != *contact));
    ledger.terms.extend(new_contacts.map(|contact| SearchTerm::new(SearchTermKind::Contact, contact, &operation.id)));
    for (at, (old, stage)) in before.stages.iter().zip(&operation.stages).enumerate() {
        let place = || Place::new(operation, Some(stage));
        ledger.milestones.extend(milestones(old, stage, by).map(|kind| (place(), kind)));
        if let Some(id) = stage.external_id().filter(|id| old.external_id() != Some(id)) {
            ledger.terms.push(SearchTerm::new(SearchTermKind::ExternalId, id, &operation.id));
        }
        if stage.approval.is_some() && stage.approval != old.approval {
            announce(operation, Some(at), News::Approved, circumstances, ledger);
        }
        if let (Some((_, content)), Some(version)) = (content.filter(|it| it.0 == at), &stage.version) {
            note_addresses(&operation.id, &content.recipients(), ledger);
            ledger.versions.push((place(), version.clone(), content.clone()));
        }
    }
    if operation.handed_off.is_some() && operation.handed_off != before.handed_off {
        announce(operation, operation.current_stage(), News::HandedOff, circumstances, ledger);
    }
}

pub(super) fn note_addresses(operation: &OperationId, addresses: &[String], ledger: &mut Ledger) {
    ledger.terms.extend(addresses.iter().map(|address| SearchTerm::new(SearchTermKind::Address, address, operation)));
}

fn milestones(old: &Stage, new: &Stage, by: &Actor) -> impl Iterator<Item = MilestoneKind> + use<> {
    let began = |holds: &dyn Fn(&Stage) -> bool| holds(new) && !holds(old);
    let accepted = |stage: &Stage| {
        let proven = stage.confirmation().is_some_and(|it| !matches!(it.proof, Proof::Person | Proof::CarriedOver));
        let reported = stage.recipients.iter().any(|it| it.delivery != Delivery::Unconfirmed);
        stage.channel == Channel::Smtp && (proven || reported || stage.acceptance.is_some())
    };
    let doubt_ended = began(&|stage| stage.doubt().is_none());
    [
        (MilestoneKind::Confirmed, began(&Stage::is_confirmed)),
        (MilestoneKind::Accepted, began(&accepted)),
        (MilestoneKind::Delivered, began(&|stage| stage.delivery() == Delivery::Delivered)),
        (MilestoneKind::Bounced, began(&|stage| stage.delivery() == Delivery::Bounced)),
        (MilestoneKind::DoubtBegan, began(&|stage| stage.doubt().is_some())),
        (MilestoneKind::DoubtSettledAlone, doubt_ended && by.person().is_none()),
        (MilestoneKind::DoubtSettledByPerson, doubt_ended && by.person().is_some()),
    ]
    .into_iter()
    .filter_map(|(kind, reached)| reached.then_some(kind))
}
