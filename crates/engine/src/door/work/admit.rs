//! Stores an arrival, as what the rules say that it is.

use std::sync::Arc;

use definition::{Config, Workflow};
use intake::{Arrival, Identity, claim_on};
use rules::{
    Actor, Command, Digest, EventOutcome, Opening, Operation, OperationId, PayloadId, Redelivery, Refusal, Repeat,
    Twins, admit_new, admit_repeat,
};
use store::{
    audit::Entry,
    conflicts::{self, Conflict},
    events::{self, NewEvent},
    search_terms::addresses_in,
};

use crate::door::{
    error::DoorError,
    job::{Lane, Work},
    journal::note_addresses,
    needs::{Needs, lock_for},
    renderer::{EventData, SMALL_DATA},
    snapshot::Snapshot,
    transaction::{Transaction, as_refs},
};

pub struct Admitted {
    pub outcome: EventOutcome,
    /// None for an ignored event, or one whose key was imported.
    pub snapshot: Option<Snapshot>,
}

#[derive(Clone)]
pub(in crate::door) struct Admit {
    pub arrival: Arc<Arrival>,
    /// Who runs it, if it was ignored before.
    pub by: Actor,
    /// The one that it was identified under.
    pub config: Arc<Config>,
    /// Whether its data is that of its operation's first event, once they have been compared.
    pub same_as_first: Option<bool>,
}

pub(in crate::door) enum Admission {
    Stored(Admitted),
    /// Nothing was stored: comparing is slow, and is done outside the lock.
    CompareWith(PayloadId),
}

/// Who takes an operation's next steps.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sequel {
    AtOnce,
    /// A job can reserve only one call.
    LeftToWorker,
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

/// Whatever gives a workflow a key takes this lock. Postgres has room for few, so batches have one for all their keys.
pub(in crate::door) fn lock_for_key(workflow: Option<&Workflow>, likeness: &Digest) -> Option<i64> {
    match workflow.filter(|workflow| workflow.split.is_some()) {
        Some(workflow) => lock_for(&Digest::of(workflow.id.as_str().as_bytes())),
        None => lock_for(likeness),
    }
}

impl Work for Admit {
    type Reply = Admission;
    const LANE: Lane = Lane::Arrivals;

    fn add_needs<'a>(&'a self, needs: &mut Needs<'a>) {
        if let Identity::Keyed { id, likeness, .. } = &self.arrival.identity {
            needs.operations.add_alone(id);
            let lock = lock_for_key(self.config.workflow_by_id(&self.arrival.envelope.workflow), likeness);
            needs.locks.keys.extend(lock.filter(|lock| needs.locks.keys.last() != Some(lock)));
            needs.likenesses.extend([likeness.clone(), claim_on(id)]);
        }
    }

    fn bytes(&self) -> usize {
        self.arrival.envelope.body.len()
    }

    fn run(&self, transaction: &mut Transaction) -> Result<Admission, DoorError> {
        if let Some(first) = self.prepare(transaction)? {
            return Ok(Admission::CompareWith(first));
        }
        let admitted = self.store(transaction, Sequel::AtOnce)?;
        if let Some(ignored) = &self.arrival.reruns {
            let entry = Entry::new(&self.by, "run_ignored", transaction.circumstances.surroundings.now);
            let entry = entry.of_workflow(&self.arrival.envelope.workflow);
            let operation_id = admitted.snapshot.as_ref().map(|it| it.operation.id.to_string());
            transaction.job.ledger.audit.push((Entry { operation_id, ..entry.about(ignored.as_str()) }, None));
            // Last, since a refusal after it could not take it back.
            if !events::mark_rerun(transaction.connection, ignored, &self.arrival.envelope.id)? {
                return Err(Refusal::NothingToDecide.into());
            }
        }
        Ok(Admission::Stored(admitted))
    }
}

impl Admit {
    fn workflow(&self) -> Result<&Workflow, Refusal> {
        self.config.workflow_by_id(&self.arrival.envelope.workflow).ok_or(Refusal::WorkflowRemoved)
    }

    /// The operation that its key has, and its data's fingerprint as that one would know it.
    fn known(&self, transaction: &Transaction) -> Option<(Arc<Operation>, &Digest)> {
        let Identity::Keyed { id, fingerprint, .. } = &self.arrival.identity else { return None };
        let known = transaction.operation(id).ok()?;
        let former = self.arrival.former_fingerprint.as_ref().filter(|it| known.accepted.contains(it));
        Some((known, former.unwrap_or(fingerprint)))
    }

    fn dispute_with(&self, fingerprint: &Digest) -> Command {
        Command::Dispute { event: self.arrival.envelope.id.clone(), fingerprint: fingerprint.clone() }
    }

    /// Changes nothing. Gives the event that it must be compared with before it can be stored.
    pub(super) fn prepare(&self, transaction: &mut Transaction) -> Result<Option<PayloadId>, DoorError> {
        // Another server would give the same request another id, and so a second operation.
        if !transaction.circumstances.definitions.has_key_of(self.workflow()?) {
            return Err(DoorError::OutOfDate);
        }
        let Some((known, fingerprint)) = self.known(transaction) else { return Ok(None) };
        let linked = transaction.linked(&known, &self.dispute_with(fingerprint))?;
        let arrived =
            Redelivery { fingerprint: fingerprint.clone(), same_as_first: self.same_as_first, disputed_before: false };
        let is_judged = admit_repeat(&known, &as_refs(&linked), &arrived) != Repeat::NotCompared;
        Ok((!is_judged).then(|| known.first_event.clone()))
    }

    pub(super) fn store(&self, transaction: &mut Transaction, sequel: Sequel) -> Result<Admitted, DoorError> {
        let arrival = &*self.arrival;
        let mut operation = arrival.identity.operation().cloned();
        let (outcome, was_erased) = match self.known(transaction) {
            Some((known, fingerprint)) => self.repeat(transaction, &known, fingerprint)?,
            None if operation.take_if(|id| transaction.was_imported(id)).is_some() => (EventOutcome::Duplicate, false),
            None => (self.open(transaction, self.workflow()?)?, false),
        };
        let snapshot = match (&operation, sequel) {
            (None, _) => None,
            (Some(id), Sequel::AtOnce) => {
                let left = transaction.finish(id, &Actor::Worker)?;
                Some(Snapshot { listed: transaction.listed_items().map(Arc::new), ..left })
            }
            (Some(id), Sequel::LeftToWorker) => Some(transaction.note_state(id, &Actor::Worker)?),
        };
        let known = snapshot.as_ref().map(|snapshot| &snapshot.operation);
        // A redelivery must not bring back what was erased.
        let (envelope, contact) = match was_erased {
            true => (arrival.envelope.emptied().into(), None),
            false => (arrival.envelope.clone(), arrival.contact.clone()),
        };
        let other_contact = contact.filter(|contact| known.is_none_or(|it| it.contact.as_ref() != Some(contact)));
        transaction.job.ledger.events.push(NewEvent { envelope, operation, outcome, other_contact });
        Ok(Admitted { outcome, snapshot })
    }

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
        if operation.is_held() {
            note_addresses(&operation.id, &addresses_in(&arrival.data), &mut transaction.job.ledger);
        }
        transaction.add(operation, 1);
        if self.bytes() < SMALL_DATA {
            transaction.materials.data.insert(
                arrival.envelope.id.clone(),
                EventData::Parsed(arrival.data.clone(), arrival.envelope.body.len()),
            );
        }
        Ok(outcome)
    }

    /// The outcome, and whether the same data was erased.
    fn repeat(
        &self,
        transaction: &mut Transaction,
        known: &Operation,
        fingerprint: &Digest,
    ) -> Result<(EventOutcome, bool), DoorError> {
        let dispute = self.dispute_with(fingerprint);
        let linked = transaction.linked(known, &dispute)?;
        let line: Vec<_> = linked.iter().map(|reissue| &reissue.id).chain([&known.id]).collect();
        let disputed_before = !known.accepted.contains(fingerprint)
            && conflicts::is_known(transaction.connection, &transaction.ledger.conflicts, &line, fingerprint)?;
        // If it was not compared, the operation was opened by an element of the same batch, so fingerprints decide.
        let same_as_first = self.same_as_first.or(Some(false));
        let arrived = Redelivery { fingerprint: fingerprint.clone(), same_as_first, disputed_before };
        let erased = || as_refs(&linked).into_iter().chain([known]).filter(|it| it.erased);
        let judged = match admit_repeat(known, &as_refs(&linked), &arrived) {
            Repeat::NotCompared => unreachable!("it is said whether the data is the same"),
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
        Ok(judged)
    }

    fn dispute(
        &self,
        transaction: &mut Transaction,
        operation: OperationId,
        dispute: Command,
        fingerprint: Digest,
    ) -> Result<EventOutcome, DoorError> {
        let known = transaction.operation(&operation)?;
        // Another contact's addresses would outlive their erasure.
        if known.contact == self.arrival.contact {
            note_addresses(&operation, &addresses_in(&self.arrival.data), &mut transaction.job.ledger);
        }
        let next_in_queue = known.conflict_queue.added;
        transaction.decide(&operation, dispute, &Actor::Worker)?;
        let queued = transaction.note_state(&operation, &Actor::Worker)?.operation.conflict_queue.added > next_in_queue;
        let (event, queue_number) = (self.arrival.envelope.id.clone(), queued.then_some(next_in_queue));
        transaction.job.ledger.conflicts.push(Conflict { operation, fingerprint, event, queue_number });
        Ok(EventOutcome::Conflict)
    }
}
