//! Why the rules said no.

use super::{LastAction, OperationId, Reason};

/// The text is for the API. Pages look [`Refusal::code`] up in their catalogues.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error, strum::IntoStaticStr, strum::VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum Refusal {
    /// `by` is None when the automation made the change.
    #[error("the operation has changed since it was read")]
    Stale { by: Option<LastAction> },
    #[error("the operation has no such stage")]
    NoSuchStage,
    #[error("the operation has no such attempt")]
    NoSuchAttempt,
    #[error("only a person can do this")]
    PeopleOnly,
    #[error("an attempt is under way")]
    AttemptOpen,
    #[error("an earlier stage is not finished")]
    NotReached,
    #[error("the stage is already confirmed")]
    AlreadyConfirmed,
    #[error("the stage was skipped")]
    Skipped,
    #[error("the stage was left out by its `when`")]
    LeftOut,
    #[error("the stage waits for its time")]
    Waiting,
    #[error("the stage is not waiting for a time")]
    NotWaiting,
    #[error("the stage only reads, and has no effect")]
    IsRead,
    #[error("each effect of the stage is an operation of its own, which `each` names")]
    HasParts,
    #[error("it is one effect of a request, and this can be done only to the request")]
    IsPart,
    #[error("the request that it belongs to waits for a person")]
    RequestAttended,
    #[error("the stage lacks no field that could be given now")]
    NothingToFillIn,
    #[error("the stage has no answer from a model")]
    NothingToRedraft,
    #[error("the workflow has not changed for any unsent stage")]
    NothingToPrepare,
    #[error("the workflow has changed again since it was read")]
    WorkflowChanged,
    #[error("something that rests on the model's answer has been sent, or may have been")]
    DraftUsed,
    #[error("the operation was cancelled")]
    Cancelled,
    #[error("the operation has finished")]
    Finished,
    #[error("the operation waits for a person's decision ({0})")]
    HeldAtIntake(Reason),
    #[error("the operation waits for a person ({0})")]
    Held(Reason),
    #[error("the operation was handed to a person")]
    HandedOff,
    #[error("the destination is paused")]
    Paused,
    #[error("the destination is no longer configured")]
    DestinationRemoved,
    #[error("the workflow is no longer configured")]
    WorkflowRemoved,
    #[error("the stage needs an approval")]
    NeedsApproval,
    #[error("the approval has lapsed")]
    ApprovalLapsed,
    #[error("an earlier send may have taken effect, and the destination would not refuse a second")]
    CouldDuplicate,
    #[error("an earlier send may have taken effect, and its idempotency key has run out")]
    ProtectionLapsed,
    #[error("an earlier send may have taken effect, and is being looked up")]
    LookingUp,
    #[error("the outcome of a send is unknown")]
    InDoubt,
    #[error("the destination has no look-up")]
    NoLookup,
    #[error("the stage's destination is not external")]
    NotExternal,
    #[error("the stage is not held, and no send of it is unknown")]
    NothingToResolve,
    #[error("no send of the stage is unknown")]
    NothingInDoubt,
    #[error("there is no such question to decide")]
    NothingToDecide,
    #[error("every stage has been sent, so nothing is left to correct")]
    NothingToCorrect,
    #[error("the operation is neither handed off nor unclaimed")]
    NothingToRelease,
    #[error("there is nothing to acknowledge")]
    NothingToAcknowledge,
    #[error("the stage needs no approval now")]
    NothingToApprove,
    #[error("there is no approval to withdraw")]
    NothingToWithdraw,
    #[error("the reissue would run no stage")]
    NothingToReissue,
    #[error("the operation has been reissued already")]
    AlreadyReissued,
    #[error("the operation is yours already")]
    AlreadyYours,
    #[error("the content has changed since it was read")]
    VersionChanged,
    #[error("the stage names other people as its approvers")]
    NotNamedApprover,
    #[error("a second person must approve a version that you wrote")]
    OwnVersion,
    #[error("a second person must approve after an absence that you attested")]
    OwnAttestation,
    #[error("a second person must approve an operation that you began or let go ahead")]
    OwnOperation,
    #[error("that content is not of the kind that this stage sends")]
    WrongContent,
    #[error("a field that carries the stage's reference was changed or left out, so a repeat could not be detected")]
    ReferenceDropped,
    #[error("the workflow's `when` does not hold for that data")]
    Unwanted,
    #[error("an operation cannot be a copy of itself")]
    CopyOfItself,
    #[error("there is no such operation for it to be a copy of")]
    NoSuchOriginal,
    #[error("that operation is itself a copy")]
    OriginalIsCopy,
    #[error("that operation was cancelled, so nothing would carry out the request")]
    OriginalCancelled,
    #[error("that operation belongs to another workflow")]
    OriginalInOtherWorkflow,
    #[error("that record belongs to the operation {by}")]
    RecordTaken { by: OperationId },
    #[error("the operation's data was erased")]
    Erased,
}

impl Refusal {
    pub fn code(&self) -> &'static str {
        self.into()
    }

    /// The operation that a person named as the original cannot be that.
    pub fn is_about_original(&self) -> bool {
        use Refusal::*;
        matches!(self, NoSuchOriginal | OriginalIsCopy | OriginalCancelled | OriginalInOtherWorkflow | CopyOfItself)
    }
}

pub(super) fn require(holds: bool, otherwise: Refusal) -> Result<(), Refusal> {
    if holds { Ok(()) } else { Err(otherwise) }
}
