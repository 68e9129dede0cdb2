//! A call that a transaction has reserved, to be made once it has committed.

use std::sync::Arc;

use outbound::{Client, Wanted};
use rules::{AttemptId, AttemptKind, Content, Finding, Keep, Operation, OperationId, Refusal};
use store::locking::AsWritten;
use tokio::time::Instant;

use super::{
    error::DoorError, renderer::EventData, reservation::SendOrder, slots::Slot, snapshot::Snapshot,
    transaction::Transaction,
};

pub(super) struct CallOrder {
    pub operation: OperationId,
    pub attempt: AttemptId,
    /// Made from the settings that the attempt was reserved under.
    pub client: Arc<Client>,
    pub slot: Slot,
    pub deadline: Instant,
    pub kind: CallKind,
    /// The call is a try of a resting destination.
    pub was_resting: bool,
    /// For rendering the next stage before the outcome is recorded, so that both take one commit.
    pub sequel: Option<(Snapshot, Option<EventData>)>,
    /// Set once the transaction has written it.
    pub as_written: Option<AsWritten>,
}

pub(super) enum CallKind {
    Send(SendOrder),
    Lookup { wanted: Wanted, checks: Option<PendingFinding> },
    Read { question: Content, keep: Keep },
}

/// What a person found, waiting for the look-up that checks it.
#[derive(Clone)]
pub(super) struct PendingFinding {
    pub finding: Finding,
    pub note: Option<String>,
    pub teams: rules::Teams,
}

impl Transaction<'_> {
    /// Whether the automation must leave the stage's destination alone for now. A person may still try it.
    pub fn must_let_rest(&self, operation: &Operation, at: usize) -> bool {
        let destination = &operation.stages[at].destination;
        let is_try = self.job.slot.as_ref().is_some_and(|slot| slot.is_for_try && slot.destination() == destination);
        self.circumstances.surroundings.outages.contains_key(destination) && !is_try
    }

    /// Whether this process may call the stage's destination, and the job in hand has room for that.
    pub fn find_room(&mut self, operation: &Operation, at: usize) -> bool {
        let destination = &operation.stages[at].destination;
        if !self.circumstances.definitions.allow_call(&operation.workflow, destination) {
            return false;
        }
        if self.job.slot.as_ref().is_none_or(|slot| slot.destination() != destination) {
            self.job.slot = self.resources.slots(destination).and_then(|slots| slots.try_take());
        }
        self.job.slot.is_some()
    }

    /// Prepares the call for an attempt that was just opened, in the room that [`Self::find_room`] found.
    pub fn order_call(&mut self, id: &OperationId, at: usize, attempt: AttemptId) -> Result<(), DoorError> {
        let operation = self.operation(id)?;
        let stage = &operation.stages[at];
        // The attempt is recorded under the current settings, so no client made from others may make it.
        if !self.circumstances.definitions.allow_call(&operation.workflow, &stage.destination) {
            return Err(DoorError::OutOfDate);
        }
        let opened = stage.attempt(&attempt).ok_or(Refusal::NoSuchAttempt)?;
        let timeout =
            self.circumstances.context(&operation.workflow).policy(stage).ok_or(Refusal::DestinationRemoved)?.timeout;
        let client = self.circumstances.loaded.clients.get(&stage.destination);
        let client =
            client.and_then(|it| it.for_action(stage.shape.action.as_ref())).ok_or(DoorError::OutOfDate)?.clone();
        let keep = stage.shape.keep.clone();
        let kind = match (opened.kind, opened.version) {
            (AttemptKind::Send, Some(version)) => CallKind::Send(SendOrder {
                reference: operation.reference(stage),
                version,
                attempt: opened.number,
                content: self.materials.content(self.connection, &operation, at)?,
                keep,
                first_sent_at: stage.dated(opened),
            }),
            (AttemptKind::Read, _) => {
                CallKind::Read { question: self.materials.content(self.connection, &operation, at)?, keep }
            }
            _ => {
                let needs_content = client.looks_by_content();
                let sent = needs_content.then(|| self.materials.kept_content(self.connection, &operation, at));
                let (references, since) = (operation.references(stage), operation.earliest_effect(stage));
                let version = stage.version.as_ref().map_or(1, |version| version.number);
                let wanted = Wanted { references, keep, sent: sent.transpose()?.flatten(), since, version };
                CallKind::Lookup { wanted, checks: None }
            }
        };
        let (slot, deadline) = (self.job.slot.take().ok_or(DoorError::Busy)?, self.started + timeout);
        let was_resting = self.circumstances.surroundings.outages.contains_key(&stage.destination);
        self.job.call = Some(CallOrder {
            was_resting,
            operation: id.clone(),
            attempt,
            client,
            slot,
            deadline,
            kind,
            sequel: None,
            as_written: None,
        });
        Ok(())
    }
}
