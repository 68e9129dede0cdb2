//! Does what a person or a token asks, if the rules allow it.

use std::sync::Arc;

use rules::{
    Action, Actor, Ask, AttemptId, Channel, Command, Content, Digest, Finding, OperationId, PayloadId, Ruling,
    Supplied, Teams,
};
use serde_json::Value;
use store::events::NewCorrection;

use super::{apply::record_lock, audit::note_action};
use crate::door::{
    error::DoorError,
    job::Work,
    journal::note_addresses,
    needs::Needs,
    order::{CallKind, CallOrder, PendingFinding},
    snapshot::Snapshot,
    transaction::Transaction,
};

/// A request with all the slow work done.
pub(in crate::door) struct Act {
    pub operation: OperationId,
    pub actor: Actor,
    pub teams: Teams,
    pub revision: Option<u32>,
    pub ask: Ask,
    pub note: Option<String>,
    pub typed: Option<TypedData>,
    /// With this, `ask` is the look-up that checks it.
    pub finding: Option<Finding>,
}

/// The whole data that a person corrected, and what was read from it.
pub(in crate::door) struct TypedData {
    pub id: PayloadId,
    pub data: Arc<Value>,
    pub contact: Option<String>,
    /// If it gives a keyless operation a key: that key's likeness, and the claim on its operation.
    pub key: Option<[Digest; 2]>,
    pub key_lock: Option<i64>,
    /// Its key's parts and its addresses, which people will search for.
    pub terms: Vec<String>,
}

pub(in crate::door) struct ActDone {
    pub snapshot: Snapshot,
    pub offspring: Option<Snapshot>,
    pub attempt: Option<AttemptId>,
    /// What a Reserve reserved.
    pub content: Option<Content>,
}

pub(in crate::door) fn makes_call(action: Action, channel: Channel) -> bool {
    action == Action::Verify || action == Action::Resume && channel != Channel::External
}

impl Act {
    fn command(&self, request: Ask) -> Command {
        Command::Ask { actor: self.actor.clone(), revision: self.revision, request }
    }

    /// With the typed data, and the twin that only the lock can tell.
    fn completed_ask(&self, transaction: &Transaction) -> Ask {
        let mut ask = self.ask.clone();
        if let Ask::Decide(Ruling::Supply { correction, .. }) | Ask::Reissue { correction, .. } = &mut ask {
            *correction = self.typed.as_ref().map(|typed| Supplied {
                payload: typed.id.clone(),
                contact: typed.contact.clone(),
                twin: typed.key.as_ref().and_then(|[likeness, _]| transaction.operation_like(likeness)),
            });
        }
        ask
    }
}

impl Work for Act {
    type Reply = ActDone;

    fn add_needs<'a>(&'a self, needs: &mut Needs<'a>) {
        needs.operations.add(&self.operation);
        match &self.ask {
            Ask::Decide(Ruling::Copy { of, .. }) => needs.operations.add(of),
            Ask::Approve { .. } => needs.approvers.extend(self.actor.person()),
            Ask::Resolve { .. } => needs.locks.keys.extend(record_lock(&self.command(self.ask.clone()))),
            _ => {}
        }
        if let Some([likeness, _]) = self.typed.as_ref().and_then(|typed| typed.key.as_ref()) {
            needs.locks.keys.extend(self.typed.as_ref().and_then(|typed| typed.key_lock));
            needs.likenesses.push(likeness.clone());
        }
    }

    fn run(&self, transaction: &mut Transaction) -> Result<ActDone, DoorError> {
        let Self { operation: id, actor, .. } = self;
        let workflow = transaction.operation(id)?.workflow.clone();
        if !self.teams.see(transaction.circumstances.definitions.access_of(&workflow).team.as_ref()) {
            return Err(DoorError::NoSuchOperation);
        }
        transaction.job.teams = self.teams.clone();
        // Software need not wait for a worker to expire an attempt.
        if self.revision.is_none() && transaction.job.slot.is_none() {
            transaction.finish(id, &Actor::Worker)?;
        }
        let (operation, ask) = (transaction.operation(id)?, self.completed_ask(transaction));
        let stage = ask.stage().and_then(|name| operation.stage_index(name.as_str()));
        let calls_at = stage.filter(|at| makes_call(ask.action(), operation.stages[*at].channel));
        if calls_at.is_some_and(|at| !transaction.find_room(&operation, at)) {
            return Err(DoorError::Busy);
        }
        let decided = transaction.decide(id, self.command(ask.clone()), actor)?;
        if let Some(TypedData { id: payload, data, key, terms, .. }) = &self.typed {
            let user = decided.offspring.as_ref().unwrap_or(id);
            key.iter().flatten().for_each(|likeness| transaction.file_likeness(likeness, user));
            note_addresses(user, terms, &mut transaction.job.ledger);
            let correction = NewCorrection {
                id: payload.clone(),
                operation: user.clone(),
                author: actor.clone(),
                data: data.clone(),
            };
            transaction.job.ledger.corrections.push(correction);
        }
        let mut content = None;
        match (&decided.opened, calls_at) {
            (Some((at, attempt)), Some(_)) => transaction.order_call(id, *at, attempt.clone())?,
            (Some((at, _)), None) => {
                let name = &operation.stages[*at].destination;
                let rate = transaction.circumstances.loaded.config.destinations.get(name).and_then(|it| it.rate);
                if rate.is_some_and(|rate| rate.shared) && !transaction.job.has_turn {
                    return Err(DoorError::RateLimited(name.clone()));
                }
                content = Some(transaction.materials.content(transaction.connection, &operation, *at)?)
            }
            (None, _) => {}
        }
        match (&self.finding, &mut transaction.job.call) {
            (Some(finding), Some(CallOrder { kind: CallKind::Lookup { checks, .. }, .. })) => {
                *checks = Some(PendingFinding {
                    finding: finding.clone(),
                    note: self.note.clone(),
                    teams: self.teams.clone(),
                });
            }
            // A reservation is on record as an attempt.
            _ if ask.action() == Action::Reserve => {}
            _ if decided.changed || self.note.is_some() && ask == Ask::Note => {
                note_action(transaction, id, actor, &ask, self.note.as_deref())?;
            }
            _ => {}
        }
        Ok(ActDone {
            snapshot: transaction.finish(id, actor)?,
            offspring: decided.offspring.map(|offspring| transaction.finish(&offspring, actor)).transpose()?,
            attempt: decided.opened.map(|(_, attempt)| attempt),
            content,
        })
    }
}
