//! Turns what the rules decided into rows: the operation itself, and what search, reports and notifications need.

use std::{sync::Arc, time::Duration};

use rules::{
    Actor, Channel, Content, Delivery, Listing, Operation, OperationId, OperationState, Proof, Reason, Stage, Status,
    Step, next_step,
};
use store::{
    ledger::{Audience, Ledger, MilestoneKind, NewAnnouncement, News, OperationRow, Place},
    locking::Stamp,
    operations::Stored,
    parts::NewItem,
    search_terms::{SearchTerm, SearchTermKind},
};

use super::{
    snapshot::{Circumstances, Snapshot},
    waits::Waits,
};

/// Whoever left a stage unrendered is rendering it. The worker takes over if they have not finished by then.
const RENDER_WITHIN: Duration = Duration::from_secs(10);

/// An operation that a transaction holds. A clone is cheap, so that a refused job can put it back.
#[derive(Clone)]
pub(super) struct LockedOperation {
    pub operation: Arc<Operation>,
    pub events: i64,
    /// False while it is only locked. Its row then stays as it is, so that no change of state goes unannounced.
    pub is_worked_on: bool,
    /// Whoever asked for the last change to it will render what is due. Nobody will for one that changed with another.
    pub is_in_hand: bool,
    /// As the transaction found it. None if the transaction made it.
    found: Option<Arc<Operation>>,
    /// As [`Self::note_state`] last saw it.
    noted: Option<(OperationState, Option<Reason>)>,
    waits: Waits,
}

impl LockedOperation {
    pub fn stored(stored: Stored<Arc<Operation>>) -> Self {
        let Stored { operation, state, reason, state_since, lifted_hold, events } = stored;
        let waits = Waits { state_since, lifted_hold, stage: operation.current_stage() };
        Self {
            found: Some(operation.clone()),
            operation,
            events,
            is_worked_on: false,
            is_in_hand: false,
            noted: Some((state, reason)),
            waits,
        }
    }

    pub fn new(operation: Operation, events: i64) -> Self {
        Self {
            waits: Waits { state_since: operation.created_at, lifted_hold: None, stage: None },
            operation: operation.into(),
            events,
            is_worked_on: true,
            is_in_hand: false,
            found: None,
            noted: None,
        }
    }

    /// Notes a change of state since the last time, crediting it to `by`.
    pub fn note_state(&mut self, by: &Actor, circumstances: &Arc<Circumstances>, ledger: &mut Ledger) -> Snapshot {
        let (snapshot, operation) = (self.snapshot(circumstances), &*self.operation);
        let (status, context) = (&snapshot.status, circumstances.context(&operation.workflow));
        let before = self.noted.replace((status.state, status.reason));
        let state_before = before.map(|(state, _)| state);
        self.waits.follow(before, (operation, status), by, &context, ledger);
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
        Snapshot { state_since: self.waits.state_since, ..snapshot }
    }

    pub fn snapshot(&self, circumstances: &Arc<Circumstances>) -> Snapshot {
        Snapshot {
            status: self.operation.status(&circumstances.context(&self.operation.workflow)),
            operation: self.operation.clone(),
            events: self.events,
            state_since: self.waits.state_since,
            circumstances: circumstances.clone(),
            listed: None,
        }
    }

    /// Adds the rows that differ from what the transaction found.
    pub fn close(self, circumstances: &Circumstances, ledger: &mut Ledger) {
        let Self { operation, events, found, waits, is_in_hand, .. } = self;
        for (at, stage) in operation.stages.iter().enumerate() {
            let known = found.as_ref().map_or(&[][..], |found| &found.stages[at].attempts);
            let row = |attempt: &rules::Attempt| (Place::new(&operation, Some(stage)), attempt.clone());
            let changed = stage.attempts.iter().zip(known).filter(|(now, before)| now != before);
            for (now, before) in changed {
                ledger.ended_attempts.extend(before.is_open().then_some(ledger.changed_attempts.len()));
                ledger.changed_attempts.push(row(now));
            }
            ledger.new_attempts.extend(stage.attempts.iter().skip(known.len()).map(row));
        }
        let context = circumstances.context(&operation.workflow);
        let mut status = operation.status(&context);
        if let (Some(due), Step::Render { .. }, true) = (&mut status.due, next_step(&operation, &context), is_in_hand) {
            due.at += RENDER_WITHIN;
        }
        let rows = if found.is_some() { &mut ledger.changed_operations } else { &mut ledger.new_operations };
        rows.push(OperationRow {
            incident: operation.incident(),
            operation,
            stamp: Stamp::fresh(),
            status,
            state_since: waits.state_since,
            lifted_hold: waits.lifted_hold.map(|hold| serde_json::json!(hold).to_string()),
            events,
        });
    }
}

fn announce(
    operation: &Operation,
    stage: Option<usize>,
    news: News,
    circumstances: &Circumstances,
    ledger: &mut Ledger,
) {
    // Its request tells the rest.
    if operation.part.is_some() && news != News::Approved {
        return;
    }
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
        let place = Place { operation: operation.request().clone(), ..place };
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
        let is_effect = !stage.shape.is_read && !stage.shape.has_parts();
        ledger.milestones.extend(milestones(old, stage, by).filter(|_| is_effect).map(|kind| (place(), kind)));
        // Erasure forgets the recipients, and not what became of their mail.
        if is_effect && !operation.erased && fate(stage) != fate(old) {
            ledger.fates.push((place(), fate(stage)));
        }
        if let Some(id) = stage.external_id().filter(|id| old.external_id() != Some(id) && is_effect) {
            ledger.terms.push(SearchTerm::new(SearchTermKind::ExternalId, id, &operation.id));
        }
        if is_effect && stage.fields != old.fields {
            // Such as an invoice's number. Like an address, it goes with the operation's data.
            let kept = stage.fields.to_json(&stage.shape.keep);
            let texts = kept.as_object().into_iter().flatten().filter(|(name, _)| !old.fields.has(name));
            let texts = texts.filter_map(|(_, it)| it.as_str().or(it.as_number().map(|number| number.as_str())));
            ledger.terms.extend(texts.map(|text| SearchTerm::new(SearchTermKind::Address, text, &operation.id)));
        }
        if stage.approval.is_some() && stage.approval != old.approval {
            announce(operation, Some(at), News::Approved, circumstances, ledger);
        }
        if let (Some((_, content)), Some(version)) = (content.filter(|it| it.0 == at), &stage.version) {
            note_addresses(&operation.id, &content.recipients(), ledger);
            ledger.versions.push((place(), version.clone(), content.clone()));
        }
    }
    ledger.recalling.extend(operation.has_news_for_parts(before).then(|| operation.id.clone()));
    let ended = || (operation.id.clone(), operation.stages[0].is_confirmed());
    ledger.ended_parts.extend(operation.has_news_for_waiters(before).then(ended));
    if operation.handed_off.is_some() && operation.handed_off != before.handed_off {
        announce(operation, operation.current_stage(), News::HandedOff, circumstances, ledger);
    }
}

/// Notes the stage's items, unless it had this listing before. Says whether it did so.
pub(super) fn note_items(
    before: &Operation,
    operation: &Operation,
    at: usize,
    listing: &Listing,
    ledger: &mut Ledger,
) -> bool {
    let number_in = |it: &Operation| it.stages[at].parts.as_ref().map(|parts| parts.listing);
    let Some(number) = number_in(operation).filter(|number| Some(*number) != number_in(before)) else { return false };
    ledger.items.extend(listing.items.iter().zip(0..).map(|(item, position)| NewItem {
        operation: operation.id.clone(),
        stage: operation.stages[at].name.clone(),
        listing: number,
        position,
        key: item.key.clone(),
        part: item.part.as_ref().ok().map(|part| part.id.clone()),
        left_out_by: item.part.as_ref().err().map(|when| serde_json::json!(when).to_string()),
    }));
    true
}

pub(super) fn note_addresses(operation: &OperationId, addresses: &[String], ledger: &mut Ledger) {
    ledger.terms.extend(addresses.iter().map(|address| SearchTerm::new(SearchTermKind::Address, address, operation)));
}

fn milestones(old: &Stage, new: &Stage, by: &Actor) -> impl Iterator<Item = MilestoneKind> + use<> {
    let began = |holds: &dyn Fn(&Stage) -> bool| holds(new) && !holds(old);
    let is_mail = new.channel == Channel::Smtp;
    let accepted = |stage: &Stage| {
        let proven = stage.confirmation().is_some_and(|it| !matches!(it.proof, Proof::Person | Proof::CarriedOver));
        let reported = stage.recipients.iter().any(|it| it.delivery != Delivery::Unconfirmed);
        is_mail && (proven || reported || stage.acceptance.is_some())
    };
    let doubt_ended = began(&|stage| stage.doubt().is_none());
    [
        (MilestoneKind::Confirmed, began(&Stage::is_confirmed)),
        (MilestoneKind::Accepted, began(&accepted)),
        (MilestoneKind::DoubtBegan, began(&|stage| stage.doubt().is_some())),
        (MilestoneKind::DoubtSettledAlone, doubt_ended && by.person().is_none()),
        (MilestoneKind::DoubtSettledByPerson, doubt_ended && by.person().is_some()),
    ]
    .into_iter()
    .filter_map(|(kind, reached)| reached.then_some(kind))
}

/// What reports say of a mail as a whole, if they have had their say.
fn fate(stage: &Stage) -> Option<MilestoneKind> {
    match stage.delivery() {
        _ if stage.channel != Channel::Smtp => None,
        Delivery::Delivered => Some(MilestoneKind::Delivered),
        delivery => delivery.is_failure().then_some(MilestoneKind::Bounced),
    }
}
