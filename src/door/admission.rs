//! An arrival, under the lock: new, repeated, in conflict, keyless or nearly a repeat.

use serde_json::Value;

use super::{DoorError, job::Done, pass::Pass};
use crate::{
    config::{SimilarKeys, Workflow},
    intake::{Arrival, Headers, Identity, claim_on, fingerprint, identify, key_of},
    rules::{Actor, Command, Digest, Opening, Operation, OperationId, Question, Refusal},
    store::{
        events::{EventOutcome, NewEvent},
        terms::{self, Term, TermKind},
        transaction,
    },
};

/// Equal and similar keys take turns, so that they see each other even when they come together.
pub(super) fn likeness_lock(likeness: &Digest) -> Option<i64> {
    i64::from_str_radix(likeness.as_str().get(..12)?, 32).ok()
}

impl Pass<'_> {
    pub(super) fn admit(&mut self, arrival: &Arrival) -> Result<Done, DoorError> {
        let config = self.shared.config.clone();
        let workflow = config.workflow_by_id(&arrival.envelope.workflow).ok_or(Refusal::WorkflowRemoved)?;
        self.materials.keep_data(&arrival.envelope.id, arrival.data.clone());
        let outcome = match &arrival.identity {
            Identity::Ignored => EventOutcome::Ignored,
            Identity::Keyless { id } => {
                self.open(id, workflow, arrival, Some(Question::NoKey))?;
                EventOutcome::NoKey
            }
            Identity::Keyed { id, fingerprint, .. } if self.entries.contains_key(id) => {
                self.repeat(id, workflow, arrival, fingerprint)?
            }
            Identity::Keyed { id, likeness, .. } => {
                let twin = self.alike.entry(likeness.clone()).or_insert_with(|| id.clone()).clone();
                let similar = (twin != *id && workflow.similar_keys == SimilarKeys::Review).then_some(twin);
                let twin = self.alike.get(&claim_on(id)).cloned().or(similar);
                self.ledger.terms.push(Term::new(TermKind::Likeness, likeness.as_str(), id));
                self.open(id, workflow, arrival, twin.map(|of| Question::SimilarKey { of }))?;
                EventOutcome::Created
            }
        };
        let operation = arrival.identity.operation().cloned();
        let snapshot = operation.as_ref().map(|id| self.finish(id, &Actor::Worker)).transpose()?;
        let known = snapshot.as_ref().map(|snapshot| &snapshot.operation);
        // A redelivery must not bring back what was erased.
        let (envelope, contact) = match known {
            Some(known) if known.erased && outcome == EventOutcome::Duplicate => {
                (arrival.envelope.emptied().into(), None)
            }
            _ => (arrival.envelope.clone(), arrival.contact.clone()),
        };
        let other_contact = contact.filter(|contact| known.is_none_or(|it| it.contact.as_ref() != Some(contact)));
        self.ledger.events.push(NewEvent { envelope, operation, outcome, other_contact });
        Ok(Done { snapshot, outcome: Some(outcome), ..Done::default() })
    }

    /// A key that a person types into a keyless operation cannot become its identity. But an operation that has
    /// that key, now or later, must not run beside it unnoticed.
    pub(super) fn claim_key(&mut self, id: &OperationId, data: &Value) -> Result<(), DoorError> {
        let (config, operation) = (self.shared.config.clone(), self.operation(id)?);
        let Some(workflow) = config.workflow_by_id(&operation.workflow).filter(|_| operation.key.is_none()) else {
            return Ok(());
        };
        let key = key_of(workflow, &Headers::new(), data).ok().flatten();
        let Identity::Keyed { id: keyed, likeness, .. } = identify(&self.shared.secret, workflow, key, data) else {
            return Ok(());
        };
        likeness_lock(&likeness).map(|lock| transaction::lock(self.connection, lock)).transpose()?;
        let stored = terms::alike(self.connection, std::slice::from_ref(&likeness))?.remove(&likeness);
        let twin = self.alike.entry(likeness.clone()).or_insert_with(|| stored.unwrap_or_else(|| id.clone())).clone();
        let filed = [likeness, claim_on(&keyed)].map(|term| Term::new(TermKind::Likeness, term.as_str(), id));
        self.ledger.terms.extend(filed);
        if twin != *id {
            self.apply(id, Command::Resembles { of: twin }, &Actor::Worker)?;
        }
        Ok(())
    }

    fn open(
        &mut self,
        id: &OperationId,
        workflow: &Workflow,
        arrival: &Arrival,
        question: Option<Question>,
    ) -> Result<(), DoorError> {
        let (key, fingerprint) = match &arrival.identity {
            Identity::Keyed { key, fingerprint, .. } => (Some(key.clone()), Some(fingerprint.clone())),
            _ => (None, None),
        };
        let opening = Opening {
            id: id.clone(),
            workflow: workflow.id.clone(),
            key,
            contact: arrival.contact.clone(),
            owner: workflow.owner.clone(),
            terms: workflow.terms,
            event: arrival.envelope.id.clone(),
            fingerprint,
            question,
            stages: workflow.plans(),
        };
        self.add(Operation::open(opening, self.world.surroundings.now, self.world.surroundings.epochs), 1);
        if let Some(gap) = &arrival.gap {
            self.apply(id, Command::Rendered { stage: 0, content: Err(gap.clone()) }, &Actor::Worker)?;
        }
        Ok(())
    }

    fn repeat(
        &mut self,
        id: &OperationId,
        workflow: &Workflow,
        arrival: &Arrival,
        arrived: &Digest,
    ) -> Result<EventOutcome, DoorError> {
        let entry = self.entries.get_mut(id).ok_or(DoorError::NoSuchOperation)?;
        entry.events += 1;
        if entry.operation.accepted.contains(arrived) {
            return Ok(EventOutcome::Duplicate);
        }
        // The stored fingerprint may be from before `ignore` or `compare` changed.
        let first = self.materials.data(self.connection, &entry.operation.first_event)?;
        if first.is_some_and(|first| fingerprint(&self.shared.secret, workflow, &first) == *arrived) {
            return Ok(EventOutcome::Duplicate);
        }
        // The unsent stages of a reissued operation now belong to its latest reissue.
        let line: Vec<_> = std::iter::once(id.clone()).chain(self.reissues(id)?).collect();
        let operations = || line.iter().filter_map(|id| self.operation(id).ok());
        if operations().any(|operation| operation.accepted.contains(arrived)) {
            return Ok(EventOutcome::Duplicate);
        }
        if !operations().any(|operation| operation.disputed.contains(arrived)) {
            let live = line.last().unwrap_or(id);
            let dispute = Command::Dispute { event: arrival.envelope.id.clone(), fingerprint: arrived.clone() };
            self.apply(live, dispute, &Actor::Worker)?;
            self.take_stock(live, &Actor::Worker)?;
        }
        Ok(EventOutcome::Conflict)
    }
}
