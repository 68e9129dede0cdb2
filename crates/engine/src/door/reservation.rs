//! The right to make one send.

use outbound::{Client, Outgoing};
use rules::{Content, Keep, Reference, SendResult, Time};
use tokio::time::Instant;

/// Proof that a transaction has committed. Only a lane makes one.
pub(super) struct Committed(pub(super) ());

/// Exists only once its attempt is committed. It cannot be cloned, and sending consumes it.
#[derive(Debug)]
pub(super) struct Reservation(Outgoing);

/// What a send will carry, worked out inside the transaction that reserves it.
#[derive(Debug)]
pub(super) struct SendOrder {
    pub reference: Reference,
    pub version: u32,
    pub attempt: u32,
    pub content: Content,
    pub keep: Keep,
    pub first_sent_at: Time,
}

impl Reservation {
    pub fn new(_: &Committed, order: SendOrder, deadline: Instant) -> Self {
        let SendOrder { reference, version, attempt, content, keep, first_sent_at } = order;
        Self(Outgoing { reference, version, attempt, content, files: Vec::new(), keep, first_sent_at, deadline })
    }

    pub async fn send(self, client: &Client, db: &store::Db) -> SendResult {
        match super::attachments::load(db, &self.0.content).await {
            Ok(files) => client.send(Outgoing { files, ..self.0 }).await,
            Err(not_sent) => not_sent,
        }
    }
}
