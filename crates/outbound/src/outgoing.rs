//! What one send carries, and what a look-up knows of it.

use rules::{Content, Keep, Reference, Time};
use tokio::time::Instant;

const MOST_VERSIONS_SOUGHT: usize = 10;

/// It cannot be cloned, and a client's `send` consumes it.
#[derive(Debug)]
pub struct Outgoing {
    pub reference: Reference,
    pub version: u32,
    /// The attempt's number within its operation.
    pub attempt: u32,
    pub content: Content,
    /// The bytes of its attachments, in their order.
    pub files: Vec<Vec<u8>>,
    /// What to keep of the record that it makes.
    pub keep: Keep,
    /// The same for a send and its protected resends, so that a mail's `Date` does not change its bytes.
    pub first_sent_at: Time,
    /// Past this nothing may be written. It is counted from before the reservation was asked for.
    pub deadline: Instant,
}

impl Outgoing {
    /// The same for every send of one version: the idempotency key, and the left half of the Message-ID.
    pub fn key(&self) -> String {
        self.reference.versioned(self.version)
    }
}

/// The record that a look-up is for.
#[derive(Debug)]
pub struct Wanted {
    /// It may carry any of them.
    pub references: Vec<Reference>,
    pub keep: Keep,
    /// Given only to a client that asks for it, and while it is not erased.
    pub sent: Option<Content>,
    /// It was not made before this.
    pub since: Time,
    /// The number of the content's latest version.
    pub version: u32,
}

impl Wanted {
    /// Those that the latest versions of the mail have under `reference`. None without `sent`.
    pub(crate) fn message_ids(&self, reference: &Reference) -> Vec<String> {
        let Some(Content::Mail(mail)) = &self.sent else { return Vec::new() };
        let versions = (1..=self.version).rev().take(MOST_VERSIONS_SOUGHT);
        versions.map(|version| crate::letter::message_id(&reference.versioned(version), mail)).collect()
    }
}
