//! Stores an arrival, as what the rules say that it is.

use std::sync::Arc;

use definition::{Config, Workflow};
use intake::{Arrival, Identity, claim_on};
use rules::{
    Actor, Command, Digest, EventOutcome, Opening, Operation, OperationId, PayloadId, Redelivery, Refusal, Repeat,
    Twins, admit_new, admit_repeat,
};
use store::{
    conflicts::{self, Conflict},
    events::NewEvent,
};

use crate::door::{
    error::DoorError,
    job::{Lane, Work},
    renderer::{EventData, SMALL_DATA},
    snapshot::Snapshot,
    transaction::{Needs, Transaction, as_refs, lock_for},
};

pub struct Admitted {
    pub outcome: EventOutcome,
    /// None for an ignored event.
    pub snapshot: Option<Snapshot>,
}

pub(in crate::door) struct Admit {
    pub arrival: Arc<Arrival>,
    /// The one that it was identified under.
    pub config: Arc<Config>,
    /// Whether its data is that of its operation's first event, once they have been compared.
    pub same_as_first: Option<bool>,
}

#[expect(clippy::large_enum_variant, reason = "nearly every one is the large one")]
pub(in crate::door) enum Admission {
    Stored(Admitted),
    /// Nothing was stored: comparing is slow, and is done outside the lock.
    CompareWith(PayloadId),
}

/// What the operation of a new arrival starts from. None for an ignored one.
pub(in crate::door) fn opening_of(arrival: &Arrival, workflow: &Workflow) -> Option<Opening> {
    let (key, fingerprint) = match &arrival.identity {
        Identity::Keyed { key, fingerprint, .. } => (Some(key.clone()), Some(fingerprint.clone())),
        _ => (None, None),
    };
    Some(Opening {
        id: arrival.identity.operation()?.clone(),
        workflow: workflow.id.clone(),
        workflow_version: None,
        key,
        contact: arrival.contact.clone(),
        owner: workflow.owner.clone(),
        terms: workflow.terms,
        event: arrival.envelope.id.clone(),
        fingerprint,
        stages: workflow.plans(),
    })
}

impl Work for Admit {
    type Reply = Admission;
    const LANE: Lane = Lane::Arrivals;

    fn add_needs<'a>(&'a self, needs: &mut Needs<'a>) {
        if let Identity::Keyed { id, likeness, .. } = &self.arrival.identity {
            needs.operations.push(id);
            needs.locks.extend(lock_for(likeness));
            needs.likenesses.extend([likeness.clone(), claim_on(id)]);
        }
    }

    fn bytes(&self) -> usize {
        self.arrival.envelope.body.len()
    }

    fn run(&self, transaction: &mut Transaction) -> Result<Admission, DoorError> {
        let arrival = &*self.arrival;
        let workflow = self.config.workflow_by_id(&arrival.envelope.workflow).ok_or(Refusal::WorkflowRemoved)?;
        // Another server would give the same request another id, and so a second operation.
        if !transaction.circumstances.definitions.has_key_of(workflow) {
            return Err(DoorError::OutOfDate);
        }
        let known = arrival.identity.operation().and_then(|id| transaction.operation(id).ok());
        let (outcome, was_erased) = match (&arrival.identity, known) {
            (Identity::Keyed { fingerprint, .. }, Some(known)) => {
                match self.repeat(transaction, &known, fingerprint)? {
                    Some(judged) => judged,
                    None => return Ok(Admission::CompareWith(known.first_event.clone())),
                }
            }
            _ => (self.open(transaction, workflow)?, false),
        };
        let operation = arrival.identity.operation().cloned();
        let snapshot = operation.as_ref().map(|id| transaction.finish(id, &Actor::Worker)).transpose()?;
        let known = snapshot.as_ref().map(|snapshot| &snapshot.operation);
        // A redelivery must not bring back what was erased.
        let (envelope, contact) = match was_erased {
            true => (arrival.envelope.emptied().into(), None),
            false => (arrival.envelope.clone(), arrival.contact.clone()),
        };
        let other_contact = contact.filter(|contact| known.is_none_or(|it| it.contact.as_ref() != Some(contact)));
        transaction.job.ledger.events.push(NewEvent { envelope, operation, outcome, other_contact });
        Ok(Admission::Stored(Admitted { outcome, snapshot }))
    }
}

impl Admit {
    fn open(&self, transaction: &mut Transaction, workflow: &Workflow) -> Result<EventOutcome, DoorError> {
        let (arrival, circumstances) = (&*self.arrival, transaction.circumstances.clone());
        let Some(opening) = opening_of(arrival, workflow) else { return Ok(EventOutcome::Ignored) };
        let opening = Opening { workflow_version: circumstances.definitions.number_of(workflow), ..opening };
        let mut twins = Twins::default();
        if let Identity::Keyed { id, likeness, .. } = &arrival.identity {
            twins = Twins {
                claimant: transaction.operation_like(&claim_on(id)),
                similar: transaction.operation_like(likeness),
            };
            transaction.file_likeness(likeness, id);
        }
        let context = circumstances.context(&workflow.id);
        let (outcome, operation) = admit_new(opening, twins, workflow.similar_keys, arrival.gap.clone(), &context);
        transaction.add(operation, 1);
        if self.bytes() < SMALL_DATA {
            transaction.materials.data.insert(
                arrival.envelope.id.clone(),
                EventData::Parsed(arrival.data.clone(), arrival.envelope.body.len()),
            );
        }
        Ok(outcome)
    }

    /// The outcome, and whether the same data was erased. None if it must first be compared with the first event.
    fn repeat(
        &self,
        transaction: &mut Transaction,
        known: &Operation,
        fingerprint: &Digest,
    ) -> Result<Option<(EventOutcome, bool)>, DoorError> {
        let dispute = Command::Dispute { event: self.arrival.envelope.id.clone(), fingerprint: fingerprint.clone() };
        let linked = transaction.linked(known, &dispute)?;
        let line: Vec<_> = linked.iter().map(|reissue| &reissue.id).chain([&known.id]).collect();
        let disputed_before = self.same_as_first.is_some()
            && conflicts::is_known(transaction.connection, &transaction.ledger.conflicts, &line, fingerprint)?;
        let arrived =
            Redelivery { fingerprint: fingerprint.clone(), same_as_first: self.same_as_first, disputed_before };
        let erased = || as_refs(&linked).into_iter().chain([known]).filter(|it| it.erased);
        let judged = match admit_repeat(known, &as_refs(&linked), &arrived) {
            Repeat::NotCompared => return Ok(None),
            Repeat::Duplicate => {
                (EventOutcome::Duplicate, known.erased || erased().any(|it| it.accepted.contains(fingerprint)))
            }
            Repeat::KnownConflict => {
                // Older records do not name the event of a conflict, so theirs count as erased once any is.
                let is_older = as_refs(&linked).into_iter().chain([known]).any(|it| it.disputed.contains(fingerprint));
                let was_erased = conflicts::was_erased(transaction.connection, &line, fingerprint, is_older)?;
                (EventOutcome::Conflict, was_erased)
            }
            Repeat::NewConflict(of) => (self.dispute(transaction, of, dispute, arrived.fingerprint)?, false),
        };
        transaction.count_event(&known.id)?;
        Ok(Some(judged))
    }

    fn dispute(
        &self,
        transaction: &mut Transaction,
        operation: OperationId,
        dispute: Command,
        fingerprint: Digest,
    ) -> Result<EventOutcome, DoorError> {
        let next_in_queue = transaction.operation(&operation)?.conflict_queue.added;
        transaction.decide(&operation, dispute, &Actor::Worker)?;
        let queued = transaction.note_state(&operation, &Actor::Worker)?.operation.conflict_queue.added > next_in_queue;
        let (event, queue_number) = (self.arrival.envelope.id.clone(), queued.then_some(next_in_queue));
        transaction.job.ledger.conflicts.push(Conflict { operation, fingerprint, event, queue_number });
        Ok(EventOutcome::Conflict)
    }
}
