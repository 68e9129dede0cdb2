//! Evidence and requests, under the lock.

use std::sync::Arc;

use serde_json::Value;

use super::{
    DoorError, Request,
    calls::{Errand, Order},
    job::Done,
    pass::Pass,
};
use crate::{
    config::Workflow,
    intake::contact_of,
    rules::{Action, Actor, Ask, Channel, Command, Erasure, Finding, OperationId, PayloadId, Refusal, Ruling},
    store::{
        audit::Entry,
        erasure::Erased,
        events::{self, Correction},
        fresh_id,
    },
};

impl Pass<'_> {
    pub(super) fn tell(&mut self, id: &OperationId, command: &Command, note: Option<&str>) -> Result<Done, DoorError> {
        let operation = self.operation(id)?;
        let ended = match command {
            Command::SendEnded { attempt, .. }
            | Command::LookupEnded { attempt, .. }
            | Command::Checked { attempt, .. } => {
                operation.stages.iter().find_map(|stage| Some((stage.name.clone(), stage.attempt(attempt)?)))
            }
            _ => None,
        };
        let (stage, by) = ended.map_or((None, Actor::Worker), |(stage, attempt)| (Some(stage), attempt.actor.clone()));
        let mut done = Done::default();
        match (command, stage) {
            // The worker's knock is nothing but carrying on, which finds room before it reserves.
            (Command::Advance, _) => {}
            (Command::Erase(erasure), _) => self.erase(id, *erasure)?,
            (Command::Checked { finding, .. }, Some(stage)) => {
                self.apply(id, command.clone(), &by)?;
                self.audit(id, &by, &Ask::Resolve { stage, finding: finding.clone() }, note)?;
            }
            (Command::Compare { .. }, _) if self.slot.is_none() => return Err(DoorError::Busy),
            _ => {
                if let Some((at, attempt)) = self.apply(id, command.clone(), &by)?.opened {
                    self.order_call(id, at, &attempt)?;
                    done.attempt = Some(attempt);
                }
            }
        }
        Ok(Done { snapshot: Some(self.finish(id, &by)?), ..done })
    }

    fn erase(&mut self, id: &OperationId, erasure: Erasure) -> Result<(), DoorError> {
        let operation = self.operation(id)?.clone();
        self.apply(id, Command::Erase(erasure), &Actor::Worker)?;
        let of_person = erasure != Erasure::Payloads;
        if of_person {
            let entry = Entry::new(&Actor::Worker, "erase", self.world.surroundings.now);
            self.ledger.audit.push((Entry { operation_id: Some(id.to_string()), ..entry }, None));
        }
        self.ledger.erased.push(Erased { operation, of_person });
        Ok(())
    }

    pub(super) fn act(&mut self, request: &Request, finding: Option<&Finding>) -> Result<Done, DoorError> {
        let Request { operation: id, actor, .. } = request;
        // Software need not wait for a worker to render a stage or to expire an attempt.
        if request.revision.is_none() && self.slot.is_none() {
            self.finish(id, &Actor::Worker)?;
        }
        let correction = request.supplied.as_ref().map(|data| Correction {
            id: PayloadId::new(fresh_id("cor")),
            operation: id.clone(),
            author: actor.clone(),
            data: Arc::new(data.clone()),
        });
        let ask = self.complete(id, request.ask.clone(), correction.as_ref().map(|it| it.id.clone()))?;
        self.vet(id, &ask, request.supplied.as_ref())?;
        let calls_at = self.stage_called(id, &ask)?;
        if let Some(at) = calls_at
            && !self.find_room(id, at)?
        {
            return Err(DoorError::Busy);
        }
        let command = Command::Ask { actor: actor.clone(), revision: request.revision, request: ask.clone() };
        let applied = self.apply(id, command, actor)?;
        if let Some(correction) = correction {
            self.materials.keep_data(&correction.id, correction.data.clone());
            self.claim_key(applied.offspring.as_ref().unwrap_or(id), &correction.data)?;
            self.ledger.corrections.push(correction);
        }
        let mut done = Done { offspring: applied.offspring, ..Done::default() };
        if let Some((at, attempt)) = applied.opened {
            match calls_at {
                Some(_) => self.order_call(id, at, &attempt)?,
                None => {
                    done.content = Some(self.materials.content(self.connection, &self.entries[id].operation, at)?)
                }
            }
            done.attempt = Some(attempt);
        }
        match (finding, &mut self.call) {
            (Some(finding), Some(Order { errand: Errand::Lookup { check, .. }, .. })) => {
                *check = Some((finding.clone(), request.note.clone()));
            }
            // A reservation is on record as an attempt.
            _ if ask.action() == Action::Reserve => {}
            _ if applied.changed || request.note.is_some() && ask == Ask::Note => {
                self.audit(id, actor, &ask, request.note.as_deref())?;
            }
            _ => {}
        }
        done.snapshot = Some(self.finish(id, actor)?);
        if let Some(offspring) = &done.offspring {
            self.finish(offspring, actor)?;
        }
        Ok(done)
    }

    /// Refuses what the rules cannot judge, since they see neither content nor data.
    fn vet(&mut self, id: &OperationId, ask: &Ask, supplied: Option<&Value>) -> Result<(), DoorError> {
        let operation = &self.entries.get(id).ok_or(DoorError::NoSuchOperation)?.operation;
        match ask {
            Ask::Edit { stage, content } => {
                let is_looked_up = |at: &usize| {
                    let stage = &operation.stages[*at];
                    let has_lookup = self.shared.policies.get(&stage.destination).is_none_or(|it| it.lookup.is_some());
                    has_lookup && stage.version.is_some() && !operation.erased
                };
                let Some(at) = operation.stage_index(stage.as_str()).filter(is_looked_up) else { return Ok(()) };
                let earlier = self.materials.content(self.connection, operation, at)?;
                if !content.keeps_reference_of(&earlier, &operation.reference(&operation.stages[at])) {
                    return Err(Refusal::ReferenceDropped.into());
                }
            }
            Ask::Decide(Ruling::Supply { .. }) if operation.reviews.iter().any(|it| it.question.is_about_when()) => {
                let workflow = self.shared.config.workflow_by_id(&operation.workflow);
                let Some(when) = workflow.and_then(|workflow| workflow.when.as_ref()) else { return Ok(()) };
                let headers = events::summary(self.connection, &operation.first_event)?.map(|it| it.origin.headers);
                let stored = self.materials.data(self.connection, operation.payload())?;
                let data = supplied.or(stored.as_deref()).ok_or(Refusal::Erased)?;
                if when.holds(data, &headers.unwrap_or_default()) != Ok(true) {
                    return Err(Refusal::Unwanted.into());
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// The stage at whose destination this server makes a call if `ask` is allowed.
    fn stage_called(&self, id: &OperationId, ask: &Ask) -> Result<Option<usize>, DoorError> {
        let operation = self.operation(id)?;
        let at = ask.stage().and_then(|name| operation.stage_index(name.as_str()));
        Ok(at.filter(|at| makes_call(ask.action(), operation.stages[*at].channel)))
    }

    /// Fills in what only the door knows.
    fn complete(&mut self, id: &OperationId, ask: Ask, correction: Option<PayloadId>) -> Result<Ask, DoorError> {
        let config = self.shared.config.clone();
        let workflow = config.workflow_by_id(&self.operation(id)?.workflow);
        Ok(match ask {
            Ask::Decide(Ruling::Supply { .. }) => {
                Ask::Decide(Ruling::Supply { correction, plans: workflow.map(Workflow::plans).unwrap_or_default() })
            }
            Ask::Decide(Ruling::Split { event, id, .. }) => {
                let data = self.materials.data(self.connection, &event)?;
                let contact = workflow.zip(data).and_then(|(workflow, data)| contact_of(workflow, &data));
                Ask::Decide(Ruling::Split { event, id, contact })
            }
            Ask::Reissue { id, again, .. } => Ask::Reissue { id, again, correction },
            other => other,
        })
    }

    fn audit(&mut self, id: &OperationId, actor: &Actor, ask: &Ask, note: Option<&str>) -> Result<(), DoorError> {
        let operation = self.operation(id)?;
        let stage = ask.stage().and_then(|name| operation.stages.iter().find(|stage| stage.name == *name));
        let (choice, subject) = ask.particulars();
        let entry = Entry {
            choice: choice.map(str::to_owned),
            subject: subject.map(str::to_owned),
            operation_id: Some(id.to_string()),
            stage: stage.map(|stage| stage.name.to_string()),
            version: stage.and_then(|stage| stage.version.as_ref()?.number.try_into().ok()),
            ..Entry::new(actor, ask.action().as_str(), self.world.surroundings.now)
        };
        let note = note.map(str::trim).filter(|note| !note.is_empty());
        self.ledger.audit.push((entry, note.map(str::to_owned)));
        Ok(())
    }
}

pub(super) fn makes_call(action: Action, channel: Channel) -> bool {
    action == Action::Verify || action == Action::Resume && channel != Channel::External
}
