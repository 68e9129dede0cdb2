//! What a delivery report says of one recipient, and why one is not taken.

use definition::json_size::TooManyValues;
use rules::{Delivery, Digest, Reference, Tag};

use crate::{BodyError, source::Unauthenticated};

pub(super) const LONGEST_ADDRESS: usize = 320;

pub(super) const LONGEST_DETAIL: usize = 500;

pub(super) const LONGEST_EVIDENCE: usize = 4000;

/// What a report says of one recipient.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RecipientOutcome {
    /// None if the report names no mail of ours.
    pub tag: Option<Tag>,
    /// A message carries these in place of a tag.
    pub reference: Option<Reference>,
    pub external_id: Option<String>,
    pub recipient: String,
    /// The address that was written to, which an alias may have turned into `recipient`.
    pub original_recipient: Option<String>,
    pub delivery: Delivery,
    pub detail: String,
    pub evidence: String,
    /// The same for every arrival of this report.
    pub fingerprint: Digest,
}

impl RecipientOutcome {
    /// `identity` tells the report from every other of its reporter.
    pub(super) fn new(identity: &str, recipient: &str, delivery: Delivery, detail: &str, evidence: &str) -> Self {
        let cut = |text: &str, limit| text.chars().take(limit).collect::<String>();
        Self {
            tag: None,
            reference: None,
            external_id: None,
            recipient: cut(&recipient.trim().replace(char::is_control, "\u{FFFD}"), LONGEST_ADDRESS),
            original_recipient: None,
            delivery,
            detail: cut(&detail.split_whitespace().collect::<Vec<_>>().join(" "), LONGEST_DETAIL),
            evidence: cut(evidence, LONGEST_EVIDENCE),
            fingerprint: Digest::of(format!("{identity}\n{recipient}\n{delivery}").as_bytes()),
        }
    }
}

#[derive(Debug, thiserror::Error)]
pub enum Rejected {
    #[error("this destination's reports are read from a mailbox, and cannot be posted")]
    NotPosted,
    #[error(transparent)]
    Unauthenticated(#[from] Unauthenticated),
    #[error(transparent)]
    Body(#[from] BodyError),
    #[error("the body is not JSON: {0}")]
    NotJson(serde_json::Error),
    #[error("the body is too large: {0}")]
    TooManyValues(TooManyValues),
    #[error("the body is not this provider's event: it lacks {0}")]
    Lacks(&'static str),
    #[error("the report names more than {} recipients", MOST_RECIPIENTS)]
    TooManyRecipients,
    #[error("the message is not from the configured SNS topic: {0}")]
    OtherTopic(&'static str),
    #[error("the report has lost its line breaks: post it unchanged, with --data-binary if you use curl")]
    OneLine,
}

pub const MOST_RECIPIENTS: usize = 1000;
