//! Turns what the rules decided into rows: the operation itself, and what search, reports and notifications need.

use std::sync::Arc;

use super::{Snapshot, snapshot::World};
use crate::{
    rules::{
        Actor, Channel, Content, Decision, Delivery, Operation, OperationId, OperationState, Proof, Reason, Stage,
        Status, Time,
    },
    store::{
        ledger::{Announcement, Audience, Ledger, MilestoneKind, News, OperationRow, Place, Spell, SpellKind},
        operations::Stored,
        terms::{Term, TermKind},
    },
};

/// An operation that a transaction holds.
pub(super) struct Entry {
    pub operation: Operation,
    pub events: i64,
    /// As the transaction found it. None if the transaction made it.
    found: Option<Stored>,
    /// As it was last taken stock of.
    noted: Option<(OperationState, Option<Reason>)>,
    state_since: Time,
}

impl Entry {
    pub fn stored(stored: Stored) -> Self {
        Self {
            operation: stored.operation.clone(),
            events: stored.events,
            noted: Some((stored.state, stored.reason)),
            state_since: stored.state_since,
            found: Some(stored),
        }
    }

    pub fn new(operation: Operation, events: i64) -> Self {
        Self { state_since: operation.created_at, operation, events, found: None, noted: None }
    }

    /// Notes a change of state since the last time, crediting it to `by`.
    pub fn take_stock(&mut self, by: &Actor, world: &Arc<World>, ledger: &mut Ledger) -> Snapshot {
        let operation = &self.operation;
        let status = operation.status(&world.context(&operation.workflow));
        let before = self.noted.replace((status.state, status.reason));
        let state_before = before.map(|(state, _)| state);
        let spell_before = state_before.and_then(spell_of);
        // A hand-off does not restart the age of a hold.
        if state_before != Some(status.state) && (spell_before.is_none() || spell_before != spell_of(status.state)) {
            self.state_since = world.surroundings.now;
            turn_spell(operation, &status, spell_before, by, ledger);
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
            announce(operation, status.stage, news, world, ledger);
        }
        let (events, state_since) = (self.events, self.state_since);
        Snapshot { operation: operation.clone(), status, events, state_since, world: world.clone() }
    }

    /// Adds the rows that differ from what the transaction found.
    pub fn close(self, world: &World, ledger: &mut Ledger) {
        let Self { operation, events, found, state_since, .. } = self;
        for (at, stage) in operation.stages.iter().enumerate() {
            let known = found.as_ref().map_or(&[][..], |found| &found.operation.stages[at].attempts);
            let row = |attempt: &crate::rules::Attempt| (Place::new(&operation, Some(stage)), attempt.clone());
            let changed = stage.attempts.iter().zip(known).filter(|(now, before)| now != before);
            ledger.changed_attempts.extend(changed.map(|(now, _)| row(now)));
            ledger.new_attempts.extend(stage.attempts.iter().skip(known.len()).map(row));
        }
        let status = operation.status(&world.context(&operation.workflow));
        let rows = if found.is_some() { &mut ledger.changed_operations } else { &mut ledger.new_operations };
        rows.push(OperationRow { operation, status, state_since, events });
    }
}

fn spell_of(state: OperationState) -> Option<SpellKind> {
    match state {
        OperationState::Reconciling => Some(SpellKind::Reconciling),
        OperationState::AwaitingApproval => Some(SpellKind::Approval),
        _ => state.needs_person().then_some(SpellKind::Held),
    }
}

fn turn_spell(operation: &Operation, status: &Status, before: Option<SpellKind>, by: &Actor, ledger: &mut Ledger) {
    if before.is_some() {
        match ledger.new_spells.iter_mut().rfind(|spell| spell.place.operation == operation.id) {
            Some(begun_here) => begun_here.ended_by = Some(by.clone()),
            None => ledger.ended_spells.push((operation.id.clone(), by.clone())),
        }
    }
    if let Some(kind) = spell_of(status.state) {
        let place = Place::new(operation, status.stage.map(|at| &operation.stages[at]));
        ledger.new_spells.push(Spell { place, kind, reason: status.reason, ended_by: None });
    }
}

fn announce(operation: &Operation, stage: Option<usize>, news: News, world: &World, ledger: &mut Ledger) {
    let for_people = matches!(news, News::ApprovalWaiting | News::Held | News::HandedOff);
    let for_software = matches!(news, News::Approved | News::Held | News::Finished);
    let has_callback = || world.config.workflow_by_id(&operation.workflow).is_some_and(|it| it.callback.is_some());
    let audiences = [
        (for_people && world.config.notifications.is_some()).then_some(Audience::People),
        (for_software && has_callback()).then_some(Audience::Callback),
    ];
    for audience in audiences.into_iter().flatten() {
        let Status { state, reason, .. } = operation.status(&world.context(&operation.workflow));
        let place = Place::new(operation, stage.map(|at| &operation.stages[at]));
        ledger.announcements.push(Announcement {
            place,
            audience,
            news,
            state,
            reason,
            owner: operation.owner.clone(),
        });
    }
}

/// Notes what one decision achieved.
pub(super) fn note_progress(before: &Operation, decision: &Decision, by: &Actor, world: &World, ledger: &mut Ledger) {
    let operation = &decision.operation;
    for (at, (old, stage)) in before.stages.iter().zip(&operation.stages).enumerate() {
        let place = || Place::new(operation, Some(stage));
        ledger.milestones.extend(milestones(old, stage, by).map(|kind| (place(), kind)));
        if let Some(id) = stage.external_id().filter(|id| old.external_id() != Some(id)) {
            ledger.terms.push(Term::new(TermKind::ExternalId, id, &operation.id));
        }
        if stage.approval.is_some() && stage.approval != old.approval {
            announce(operation, Some(at), News::Approved, world, ledger);
        }
        if let (Some((_, content)), Some(version)) = (decision.content.as_ref().filter(|it| it.0 == at), &stage.version)
        {
            note_addresses(&operation.id, content, ledger);
            ledger.versions.push((place(), version.clone(), content.clone()));
        }
    }
    if operation.handed_off.is_some() && operation.handed_off != before.handed_off {
        announce(operation, operation.current_stage(), News::HandedOff, world, ledger);
    }
}

pub(super) fn note_addresses(operation: &OperationId, content: &Content, ledger: &mut Ledger) {
    ledger.terms.extend(content.recipients().iter().map(|address| Term::new(TermKind::Address, address, operation)));
}

fn milestones(old: &Stage, new: &Stage, by: &Actor) -> impl Iterator<Item = MilestoneKind> + use<> {
    let began = |holds: &dyn Fn(&Stage) -> bool| holds(new) && !holds(old);
    let accepted = |stage: &Stage| {
        let proven =
            stage.confirmation.as_ref().is_some_and(|it| !matches!(it.proof, Proof::Person | Proof::CarriedOver));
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
