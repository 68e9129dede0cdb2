//! Everything that can be asked of an operation, or told to it.

use super::{
    AccountName, Actor, AttemptId, Content, Delivery, Digest, Gap, KeptFields, Listing, LookupResult, OperationId,
    PayloadId, Prepared, ReadResult, SendResult, StageName, StagePlan, action::Action,
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Command {
    /// Take the [`next_step`](super::next_step), if it is due.
    Advance,
    /// The answer to [`Step::Render`](super::Step::Render), or a gap found in a stage that is not reached yet.
    Rendered {
        stage: usize,
        prepared: Result<Prepared, Gap>,
    },
    /// Data arrived under this operation's key that is not the data it has accepted.
    Dispute {
        event: PayloadId,
        fingerprint: Digest,
    },
    /// The conflict whose turn it is, from the operation's queue.
    NextConflict {
        event: PayloadId,
        fingerprint: Digest,
    },
    /// An older record held this contact without saying so.
    HeldContact {
        contact: String,
    },
    /// The process that reserved this call knows that it never made it.
    NeverMade {
        attempt: AttemptId,
    },
    SendEnded {
        attempt: AttemptId,
        result: SendResult,
    },
    LookupEnded {
        attempt: AttemptId,
        result: LookupResult,
    },
    ReadEnded {
        attempt: AttemptId,
        result: ReadResult,
    },
    /// How many shared parts that another request led were confirmed since, and how many ended otherwise.
    PartsEnded {
        confirmed: u32,
        otherwise: u32,
    },
    /// The end of a look-up that a person's Resolve began. Their finding applies unless it found the record.
    Checked {
        attempt: AttemptId,
        result: LookupResult,
        /// None if the finding was refused, so that the look-up only ends.
        finding: Option<Finding>,
    },
    /// A delivery report.
    Reported(DeliveryReport),
    /// Look a sent stage up, to compare our record with the destination's.
    Compare {
        stage: StageName,
    },
    /// That look-up did not find a confirmed stage's record.
    FlagMissing {
        stage: StageName,
    },
    Erase(Erasure),
    /// Only what every command does first: [`Operation::catch_up`](super::Operation::catch_up).
    CatchUp,
    /// The owner's account was disabled.
    Disown {
        account: AccountName,
    },
    /// `revision` is what the asker saw, if the request depends on it.
    Ask {
        actor: Actor,
        revision: Option<u32>,
        request: Ask,
    },
}

/// Data that a person typed, and what was read from it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Supplied {
    pub payload: PayloadId,
    pub contact: Option<String>,
    /// For a keyless operation, another that has the key which was typed, or one like it.
    pub twin: Option<OperationId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Erasure {
    /// Payloads, content and free text, of a finished operation.
    Payloads,
    /// Those, and the key and the contact.
    Person,
    /// The same, cancelling the operation if it has not finished.
    PersonEvenIfOpen,
}

/// What a person or a token asks for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ask {
    Verify {
        stage: StageName,
    },
    Resume {
        stage: StageName,
    },
    HandOff {
        stage: StageName,
        to: AccountName,
    },
    Resolve {
        stage: StageName,
        finding: Finding,
    },
    Approve {
        stage: StageName,
        digest: Digest,
    },
    Reject {
        stage: StageName,
    },
    Withdraw {
        stage: StageName,
    },
    /// A new version, from a person or from software. The content has been validated.
    Edit {
        stage: StageName,
        content: Content,
    },
    /// An outside caller wants to perform an `external` stage.
    Reserve {
        stage: StageName,
    },
    /// End the stage's wait.
    SendNow {
        stage: StageName,
    },
    /// Give fields that the stage should have kept.
    FillIn {
        stage: StageName,
        fields: KeptFields,
    },
    /// Ask a model again.
    Redraft {
        stage: StageName,
    },
    /// Render the unsent stages from `plans`, the workflow as it is now. `seen` is the [`templates_id`](super::templates_id) that the asker saw.
    PrepareAgain {
        stage: StageName,
        plans: Vec<StagePlan>,
        seen: Option<Digest>,
    },
    Decide(Ruling),
    /// `again` names the settled stages to run again; `correction` is data that the person supplied.
    Reissue {
        id: OperationId,
        again: Vec<StageName>,
        correction: Option<Supplied>,
    },
    Cancel,
    Release,
    Acknowledge,
    Take,
    Note,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Finding {
    /// `shared` if the person knows that the record is another operation's too.
    Applied {
        external_id: Option<String>,
        shared: bool,
        fields: KeptFields,
    },
    NotApplied,
    Skip,
}

/// A person's answer to a hold at intake.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ruling {
    /// Dismiss one conflicting event, or all of them.
    KeepOriginal { event: Option<PayloadId> },
    /// Render the unsent stages from a conflicting event, which is about `contact`.
    Correct { event: PayloadId, contact: Option<String> },
    /// Render again, from supplied data if any, with the templates that the workflow has now.
    Supply { correction: Option<Supplied>, plans: Vec<StagePlan> },
    /// The operation, or if named one conflicting event, repeats another operation.
    Copy { of: OperationId, event: Option<PayloadId> },
    /// A keyless or similarly keyed operation is a request of its own.
    GoAhead,
    /// A conflicting event is a request of its own, about `contact`.
    Split { event: PayloadId, id: OperationId, contact: Option<String> },
}

/// What a report says of one recipient of a mail or a message.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DeliveryReport {
    pub stage: StageName,
    /// The version that the report names, if it names one.
    pub version: Option<u32>,
    /// The number of the send that the report names, if it names one.
    pub attempt: Option<u32>,
    /// The message's id, where it keeps one from end to end.
    pub external_id: Option<String>,
    pub recipient: String,
    /// [`Delivery::Unconfirmed`] for a report that proves acceptance only.
    pub delivery: Delivery,
}

impl Finding {
    /// With no kept fields, of a record that is this operation's alone.
    pub fn applied(external_id: Option<String>) -> Self {
        Self::Applied { external_id, shared: false, fields: KeptFields::default() }
    }
}

impl Command {
    /// The items that it lists. Their parts, and each one's lead, must be locked with the operation.
    pub fn listing(&self) -> Option<&Listing> {
        if let Self::Rendered { prepared: Ok(prepared), .. } = self { prepared.listing() } else { None }
    }

    /// The record that a person says is the stage's.
    pub fn claimed_record(&self) -> Option<&str> {
        match self {
            Self::Ask { request: Ask::Resolve { finding, .. }, .. } | Self::Checked { finding: Some(finding), .. } => {
                let Finding::Applied { external_id, shared: false, .. } = finding else { return None };
                external_id.as_deref()
            }
            _ => None,
        }
    }

    /// The operation that a person says is the original.
    pub fn named_original(&self) -> Option<&OperationId> {
        if let Self::Ask { request: Ask::Decide(Ruling::Copy { of, .. }), .. } = self { Some(of) } else { None }
    }
}

impl Ask {
    pub fn action(&self) -> Action {
        match self {
            Self::Verify { .. } => Action::Verify,
            Self::Resume { .. } => Action::Resume,
            Self::HandOff { .. } => Action::HandOff,
            Self::Resolve { .. } => Action::Resolve,
            Self::Approve { .. } => Action::Approve,
            Self::Reject { .. } => Action::Reject,
            Self::Withdraw { .. } => Action::Withdraw,
            Self::Edit { .. } => Action::Edit,
            Self::Reserve { .. } => Action::Reserve,
            Self::SendNow { .. } => Action::SendNow,
            Self::FillIn { .. } => Action::FillIn,
            Self::Redraft { .. } => Action::Redraft,
            Self::PrepareAgain { .. } => Action::PrepareAgain,
            Self::Decide(_) => Action::Decide,
            Self::Reissue { .. } => Action::Reissue,
            Self::Cancel => Action::Cancel,
            Self::Release => Action::Release,
            Self::Acknowledge => Action::Acknowledge,
            Self::Take => Action::Take,
            Self::Note => Action::Note,
        }
    }

    pub fn stage(&self) -> Option<&StageName> {
        match self {
            Self::Verify { stage }
            | Self::Resume { stage }
            | Self::HandOff { stage, .. }
            | Self::Resolve { stage, .. }
            | Self::Approve { stage, .. }
            | Self::Reject { stage }
            | Self::Withdraw { stage }
            | Self::Edit { stage, .. }
            | Self::SendNow { stage }
            | Self::FillIn { stage, .. }
            | Self::Redraft { stage }
            | Self::PrepareAgain { stage, .. }
            | Self::Reserve { stage } => Some(stage),
            _ => None,
        }
    }

    /// For the audit trail: which finding or ruling was chosen, and whom or what it names. Never free text.
    pub fn particulars(&self) -> (Option<&'static str>, Option<&str>) {
        match self {
            Self::HandOff { to, .. } => (None, Some(to.as_str())),
            Self::Resolve { finding: Finding::Applied { .. }, .. } => (Some("applied"), None),
            Self::Resolve { finding: Finding::NotApplied, .. } => (Some("not_applied"), None),
            Self::Resolve { finding: Finding::Skip, .. } => (Some("skip"), None),
            Self::Decide(Ruling::KeepOriginal { event }) => (Some("keep"), event.as_ref().map(PayloadId::as_str)),
            Self::Decide(Ruling::Correct { event, .. }) => (Some("correct"), Some(event.as_str())),
            Self::Decide(Ruling::Supply { .. }) => (Some("supply"), None),
            Self::Decide(Ruling::Copy { of, .. }) => (Some("copy"), Some(of.as_str())),
            Self::Decide(Ruling::GoAhead) => (Some("go_ahead"), None),
            Self::Decide(Ruling::Split { id, .. }) => (Some("split"), Some(id.as_str())),
            Self::Reissue { id, .. } => (None, Some(id.as_str())),
            _ => (None, None),
        }
    }
}
