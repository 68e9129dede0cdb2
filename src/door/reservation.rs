//! The right to make one send.

use tokio::time::Instant;

use crate::rules::{Content, Reference, Time};

/// Exists only once its attempt is committed. It cannot be cloned, and a destination's `send` consumes it.
#[derive(Debug)]
pub struct Reservation {
    reference: Reference,
    version: u32,
    attempt: u32,
    content: Content,
    first_sent_at: Time,
    deadline: Instant,
}

impl Reservation {
    pub fn reference(&self) -> &Reference {
        &self.reference
    }

    /// The same for every send of one version: the idempotency key, and the left half of the Message-ID.
    pub fn key(&self) -> String {
        self.reference.versioned(self.version)
    }

    /// The attempt's number within its operation.
    pub fn attempt(&self) -> u32 {
        self.attempt
    }

    pub fn content(&self) -> &Content {
        &self.content
    }

    /// The same for a send and its protected resends, so that a mail's `Date` does not change its bytes.
    pub fn first_sent_at(&self) -> Time {
        self.first_sent_at
    }

    /// Past this nothing may be written. It is counted from before the reservation was asked for.
    pub fn deadline(&self) -> Instant {
        self.deadline
    }
}
