//! A call that a transaction has reserved, to be made once it has committed.

use std::sync::Arc;

use outbound::Client;
use rules::{AttemptId, Content, Finding, Keep, OperationId, Reference};
use tokio::time::Instant;

use super::{renderer::EventData, reservation::SendOrder, slots::Slot, snapshot::Snapshot};

pub(super) struct CallOrder {
    pub operation: OperationId,
    pub attempt: AttemptId,
    /// Made from the settings that the attempt was reserved under.
    pub client: Arc<Client>,
    pub slot: Slot,
    pub deadline: Instant,
    pub kind: CallKind,
    /// For rendering the next stage before the outcome is recorded, so that both take one commit.
    pub sequel: Option<(Snapshot, Option<EventData>)>,
}

pub(super) enum CallKind {
    Send(SendOrder),
    Lookup { references: Vec<Reference>, keep: Keep, checks: Option<PendingFinding> },
    Read { question: Content, keep: Keep },
}

/// What a person found, waiting for the look-up that checks it.
#[derive(Clone)]
pub(super) struct PendingFinding {
    pub finding: Finding,
    pub note: Option<String>,
}
