//! What is brought to the door, and what comes back.

use std::{sync::Arc, time::Duration};

use serde_json::Value;
use tokio::sync::oneshot;

use super::{Slot, Snapshot, slots::Spent};
use crate::{
    intake::Arrival,
    rules::{Actor, Ask, AttemptId, Command, Content, Finding, OperationId, Refusal},
    store::{DbError, events::EventOutcome},
};

#[derive(Debug, thiserror::Error)]
pub enum DoorError {
    #[error("there is no such operation")]
    NoSuchOperation,
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error("the destination has no room for another call now")]
    Busy,
    #[error(transparent)]
    Db(#[from] DbError),
}

/// What a person or a token asks of an operation.
#[derive(Clone, Debug)]
pub struct Request {
    pub operation: OperationId,
    pub actor: Actor,
    /// The revision that the asker saw, if the request depends on it.
    pub revision: Option<u32>,
    pub ask: Ask,
    pub note: Option<String>,
    /// The whole corrected data, for a Supply or a Reissue.
    pub supplied: Option<Value>,
}

pub struct Acted {
    pub snapshot: Snapshot,
    pub offspring: Option<OperationId>,
    /// The attempt that the request opened.
    pub attempt: Option<AttemptId>,
    /// What a Reserve reserved.
    pub content: Option<Content>,
    /// A look-up found a record that is not what the person's finding said.
    pub overruled: bool,
    pub call: Call,
}

/// A call that runs by itself, whether or not anyone waits for it.
#[derive(Default)]
pub struct Call(pub(super) Option<oneshot::Receiver<Result<Snapshot, DoorError>>>);

impl Call {
    /// The operation once the call's outcome is recorded. None if there was no call, or it outlasts `patience`.
    pub async fn finished(self, patience: Duration) -> Option<Snapshot> {
        tokio::time::timeout(patience, self.0?).await.ok()?.ok()?.ok()
    }
}

pub struct Admitted {
    pub outcome: EventOutcome,
    /// None for an ignored event.
    pub snapshot: Option<Snapshot>,
}

pub(super) enum Work {
    Admit(Arrival),
    /// `note` goes with a [`Command::Checked`].
    Tell {
        operation: OperationId,
        command: Command,
        note: Option<String>,
    },
    /// With `finding`, the request is the look-up that checks it.
    Act {
        request: Request,
        finding: Option<Finding>,
    },
}

impl Work {
    pub fn operation(&self) -> Option<&OperationId> {
        match self {
            Self::Admit(arrival) => arrival.identity.operation(),
            Self::Tell { operation, .. } => Some(operation),
            Self::Act { request, .. } => Some(&request.operation),
        }
    }
}

pub(super) struct Job {
    pub work: Arc<Work>,
    /// Room that was waited for. Without it, a call is reserved only if there is room at once.
    pub slot: Option<Slot>,
    /// Of the call whose outcome this brings.
    pub _spent: Option<Spent>,
    pub answer: oneshot::Sender<Result<Done, DoorError>>,
}

/// A job's result, given only after the commit.
#[derive(Default)]
pub(super) struct Done {
    pub snapshot: Option<Snapshot>,
    pub outcome: Option<EventOutcome>,
    pub offspring: Option<OperationId>,
    pub attempt: Option<AttemptId>,
    pub content: Option<Content>,
    pub call: Call,
}

impl Done {
    pub fn into_snapshot(self) -> Result<Snapshot, DoorError> {
        self.snapshot.ok_or(DoorError::NoSuchOperation)
    }
}
