//! One send, look-up, read, hand-off or resolution: a permanent record.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Actor, AttemptId, KeptFields, Protection, Time, named_enum};

named_enum! {
    pub enum AttemptKind { Send, Lookup, HandOff, Resolve, Read }
}

named_enum! {
    pub enum Outcome {
        Confirmed, NotApplied, Unknown,
        Found, Absent, Several, Inconclusive,
        Applied, Skipped, HandedOff,
        Answered, Failed,
    }
}

named_enum! {
    /// Why a send no longer stands.
    pub enum Freed {
        /// The destination's answer, or the lack of a connection, proved that it had no effect.
        NotApplied,
        /// A look-up found nothing after `settles_within`.
        Settled,
        /// A person attested that it had no effect.
        Attested,
        /// A later send took its place, and its doubt.
        Superseded,
    }
}

named_enum! {
    /// The kind of failure behind an outcome, for pages to put in words. The destination's own words are in `detail`.
    pub enum Cause {
        /// Nothing was written: DNS, a refused connection, TLS.
        Unreachable,
        /// The destination asked us to come back later.
        Deferred,
        /// The destination said no, and will say so again.
        Refused,
        /// The destination says that it has this reference already.
        Duplicate,
        /// The request left and no answer came.
        NoReply,
        /// An answer came that proves nothing.
        UnclearReply,
        /// The deadline passed with no outcome recorded: a crash, or a silent caller.
        Expired,
        /// A restored backup may have forgotten a send.
        Restored,
        /// The server that reserved the call never heard that its reservation was committed, so it made none.
        NeverMade,
        /// A read's answer cannot be used: it is not JSON or, from a model, refused, cut off or not as declared.
        UnfitAnswer,
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Attempt {
    pub id: AttemptId,
    /// Counts from 1 across the whole operation.
    pub number: u32,
    pub kind: AttemptKind,
    pub actor: Actor,
    pub version: Option<u32>,
    pub started_at: Time,
    pub deadline: Time,
    pub ended_at: Option<Time>,
    pub outcome: Option<Outcome>,
    pub cause: Option<Cause>,
    /// What a send's own answer said, when it came after the outcome was recorded.
    pub late_outcome: Option<Outcome>,
    pub freed: Option<Freed>,
    /// For a protected resend, the number of the first send whose doubt it inherits.
    pub resend_of: Option<u32>,
    /// What the destination declared when this send left.
    pub protection: Protection,
    pub external_id: Option<String>,
    /// The destination's words.
    pub detail: Option<String>,
}

impl Attempt {
    pub fn is_open(&self) -> bool {
        self.outcome.is_none()
    }

    pub fn is_send(&self) -> bool {
        self.kind == AttemptKind::Send
    }

    /// A send that is in flight, unknown or confirmed.
    pub fn stands(&self) -> bool {
        self.is_send() && self.freed.is_none()
    }

    /// The last word on this attempt itself.
    pub fn final_outcome(&self) -> Option<Outcome> {
        self.late_outcome.or(self.outcome)
    }

    /// The number of the send that began this one's chain of resends.
    pub fn chain(&self) -> u32 {
        self.resend_of.unwrap_or(self.number)
    }
}

/// How a send ended, as its sender saw it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SendResult {
    /// For mail, `reply` is the server's 250 line.
    Confirmed {
        external_id: Option<String>,
        reply: Option<String>,
        fields: KeptFields,
    },
    /// Proof of no effect. Only [`Cause::Refused`] is lasting.
    NotApplied {
        cause: Cause,
        detail: String,
        retry_after: Option<Duration>,
    },
    Unknown {
        cause: Cause,
        detail: String,
    },
}

/// How a read ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ReadResult {
    Answered {
        fields: KeptFields,
        detail: String,
    },
    /// Only [`Cause::Refused`] is lasting.
    Failed {
        cause: Cause,
        detail: String,
        retry_after: Option<Duration>,
    },
}

impl SendResult {
    /// With no reply and no fields to keep.
    pub fn confirmed(external_id: Option<String>) -> Self {
        Self::Confirmed { external_id, reply: None, fields: KeptFields::default() }
    }

    pub fn outcome(&self) -> Outcome {
        match self {
            Self::Confirmed { .. } => Outcome::Confirmed,
            Self::NotApplied { .. } => Outcome::NotApplied,
            Self::Unknown { .. } => Outcome::Unknown,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LookupResult {
    /// Exactly one record carries our exact reference.
    Found {
        external_id: String,
        fields: KeptFields,
    },
    Several {
        external_ids: Vec<String>,
    },
    Absent,
    Inconclusive {
        detail: String,
    },
    /// Inconclusive too: the destination asks us to come back later.
    Deferred {
        detail: String,
        retry_after: Duration,
    },
}

impl LookupResult {
    /// With no fields to keep.
    pub fn found(external_id: impl Into<String>) -> Self {
        Self::Found { external_id: external_id.into(), fields: KeptFields::default() }
    }

    /// What two searches for one effect show together.
    pub fn and(self, other: Self) -> Self {
        let records = |result: &Self| match result {
            Self::Found { external_id, .. } => vec![external_id.clone()],
            Self::Several { external_ids } => external_ids.clone(),
            Self::Absent | Self::Inconclusive { .. } | Self::Deferred { .. } => Vec::new(),
        };
        let (mut external_ids, more) = (records(&self), records(&other));
        let new: Vec<_> = more.into_iter().filter(|id| !external_ids.contains(id)).collect();
        external_ids.extend(new);
        match external_ids.len() {
            0 if self == Self::Absent => other,
            0 => self,
            1 if matches!(self, Self::Found { .. }) => self,
            1 if matches!(other, Self::Found { .. }) => other,
            _ => Self::Several { external_ids },
        }
    }
}
