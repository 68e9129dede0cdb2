//! Brings an operation evidence, or another fact that nobody asks permission for.

use rules::{Actor, Ask, AttemptId, Command, Digest, Erasure, OperationId, PayloadId};
use store::{audit::Entry, erasure::Erased, locking::AsWritten, parts, search_terms};

use super::audit::note_action;
use crate::door::{
    error::DoorError,
    job::Work,
    needs::{Needs, lock_for},
    renderer::EventData,
    snapshot::Snapshot,
    transaction::Transaction,
};

pub(in crate::door) struct Apply {
    pub operation: OperationId,
    pub command: Command,
    /// With a [`Command::Checked`]: the person's note, and their teams.
    pub note: Option<String>,
    pub teams: rules::Teams,
    /// Handed on to the next call, if this reserves one.
    pub data: Option<(PayloadId, EventData)>,
    /// Those that a read has fetched.
    pub files: Vec<rules::File>,
    /// With a call's outcome: the operation as its reservation left it.
    pub as_written: Option<AsWritten>,
}

pub(in crate::door) struct Applied {
    pub snapshot: Snapshot,
    /// The attempt that the command itself opened.
    pub attempt: Option<AttemptId>,
}

/// Two people who claim one record at once take turns.
pub(super) fn record_lock(command: &Command) -> Option<i64> {
    lock_for(&Digest::of(search_terms::normalise(command.claimed_record()?).as_bytes()))
}

impl Apply {
    pub fn new(operation: &OperationId, command: Command) -> Self {
        Self {
            operation: operation.clone(),
            command,
            note: None,
            teams: rules::Teams::All,
            data: None,
            files: Vec::new(),
            as_written: None,
        }
    }

    /// A part's retention runs out by itself, but a person's erasure must not leave any behind.
    fn erase(&self, transaction: &mut Transaction, erasure: Erasure) -> Result<(), DoorError> {
        let (of_person, operation) = (erasure != Erasure::Payloads, transaction.operation(&self.operation)?);
        let parts = if of_person { transaction.lock_parts_of(&operation)? } else { Vec::new() };
        for id in std::iter::once(&self.operation).chain(&parts) {
            let operation = (*transaction.operation(id)?).clone();
            transaction.decide(id, Command::Erase(erasure), &Actor::Worker)?;
            transaction.job.ledger.erased.push(Erased { operation, of_person });
        }
        if of_person {
            let entry = Entry::new(&Actor::Worker, "erase", transaction.circumstances.surroundings.now)
                .of_workflow(&operation.workflow);
            transaction
                .job
                .ledger
                .audit
                .push((Entry { operation_id: Some(self.operation.to_string()), ..entry }, None));
        }
        Ok(())
    }
}

impl Work for Apply {
    type Reply = Applied;

    fn add_needs<'a>(&'a self, needs: &mut Needs<'a>) {
        match &self.as_written {
            Some(written) => needs.operations.add_as_written(written),
            None => needs.operations.add(&self.operation),
        }
        needs.locks.keys.extend(record_lock(&self.command));
    }

    fn run(&self, transaction: &mut Transaction) -> Result<Applied, DoorError> {
        let Self { operation: id, command, note, teams, data, files, .. } = self;
        transaction.job.teams = teams.clone();
        transaction.materials.data.extend(data.clone());
        let operation = transaction.operation(id)?;
        let kept = files.iter().filter(|_| !operation.erased);
        transaction.job.ledger.files.extend(kept.map(|file| store::files::HeldFile::new(&operation, file)));
        let ended = match command {
            Command::SendEnded { attempt, .. }
            | Command::LookupEnded { attempt, .. }
            | Command::ReadEnded { attempt, .. }
            | Command::Checked { attempt, .. } => {
                operation.stages.iter().find_map(|stage| Some((&stage.name, &stage.attempt(attempt)?.actor)))
            }
            _ => None,
        };
        let (by, mut attempt) = (ended.map_or(&Actor::Worker, |(_, actor)| actor), None);
        match (command, ended) {
            // Finishing takes the due steps, and finds room before it reserves.
            (Command::Advance, _) => {}
            (Command::Erase(erasure), _) => self.erase(transaction, *erasure)?,
            (Command::Checked { finding: Some(finding), .. }, Some((stage, _))) => {
                transaction.decide(id, command.clone(), by)?;
                let resolve = Ask::Resolve { stage: stage.clone(), finding: finding.clone() };
                note_action(transaction, id, by, &resolve, note.as_deref())?;
            }
            _ => {
                if let Some((at, opened)) = transaction.decide(id, command.clone(), by)?.opened {
                    transaction.order_call(id, at, opened.clone())?;
                    attempt = Some(opened);
                }
            }
        }
        Ok(Applied { snapshot: transaction.finish(id, by)?, attempt })
    }
}

/// Tells a request that shared parts which it may be waiting for have ended.
pub(in crate::door) struct Wake(pub OperationId);

impl Work for Wake {
    type Reply = Snapshot;

    fn add_needs<'a>(&'a self, needs: &mut Needs<'a>) {
        needs.operations.add(&self.0);
    }

    fn run(&self, transaction: &mut Transaction) -> Result<Snapshot, DoorError> {
        let (confirmed, otherwise) = parts::take_wakeups(transaction.connection, &self.0)?;
        transaction.decide(&self.0, Command::PartsEnded { confirmed, otherwise }, &Actor::Worker)?;
        transaction.finish(&self.0, &Actor::Worker)
    }
}
