//! The right to make one send.

use tokio::time::Instant;

use crate::rules::{Content, Reference, Time};

/// Proof that a transaction has committed. Only a lane makes one.
pub(super) struct Committed(pub(super) ());

/// Exists only once its attempt is committed. It cannot be cloned, and a destination's `send` consumes it.
#[derive(Debug)]
pub struct Reservation {
    order: SendOrder,
    deadline: Instant,
}

/// What a send will carry, worked out inside the transaction that reserves it.
#[derive(Debug)]
pub(super) struct SendOrder {
    pub reference: Reference,
    pub version: u32,
    pub attempt: u32,
    pub content: Content,
    pub first_sent_at: Time,
}

impl Reservation {
    pub(super) fn new(_: &Committed, order: SendOrder, deadline: Instant) -> Self {
        Self { order, deadline }
    }

    pub fn reference(&self) -> &Reference {
        &self.order.reference
    }

    /// The same for every send of one version: the idempotency key, and the left half of the Message-ID.
    pub fn key(&self) -> String {
        self.order.reference.versioned(self.order.version)
    }

    /// The attempt's number within its operation.
    pub fn attempt(&self) -> u32 {
        self.order.attempt
    }

    pub fn content(&self) -> &Content {
        &self.order.content
    }

    /// The same for a send and its protected resends, so that a mail's `Date` does not change its bytes.
    pub fn first_sent_at(&self) -> Time {
        self.order.first_sent_at
    }

    /// Past this nothing may be written. It is counted from before the reservation was asked for.
    pub fn deadline(&self) -> Instant {
        self.deadline
    }
}
