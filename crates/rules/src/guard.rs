//! Names the checks that the promise rests on, so that the model check can take each out and watch the promise fail.

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::VariantArray)]
pub enum Guard {
    EarlierStagesSettled,
    NotCancelled,
    NotHeldAtIntake,
    Approved,
    ApprovalNamesVersion,
    NoOpenAttempt,
    NoStandingSend,
    ExpiryIsUnknown,
    WindowFromFirstSend,
    WindowOutlastsDeadline,
    DeclaredAtFirstSend,
    ResendInheritsDoubt,
    AbsenceMustSettle,
    NoEditWhileStanding,
    SuspectAfterRestore,
    OlderEpochIsSuspect,
    OffspringInheritDoubt,
    SameSettings,
    TemplateFitsLookup,
    ApprovalNamesAddress,
    ApproverStillMay,
    ApproverOfTeam,
    NamedApprover,
    AuthorsCannotApprove,
    SponsorsCannotApprove,
    SuppliedDataNeedsApproval,
    NoOutdatedContent,
    LastLookup,
    OriginalStillRuns,
    NoOffspringInDoubt,
    ReissueCancelsOriginal,
    OffspringOnProbation,
    ConflictReachesReissue,
    WaitComesFirst,
    LeftOutStaysOut,
    ApprovalByRule,
    FirstAnswerStands,
    RedraftOutdates,
    NoRedraftOnceUsed,
    TypedFieldsNeedApproval,
    OnePartPerKey,
    LaterStagesAwaitItems,
    OthersAwaitShared,
    PartsFollowLead,
    PartsInheritDoubt,
    ReissueKeepsItems,
    PositionsStayPut,
    NoPreparingInDoubt,
    PreparingVoidsApproval,
}

#[cfg(not(test))]
pub const fn guarded(_: Guard) -> bool {
    true
}

#[cfg(test)]
thread_local! {
    pub static TAKEN_OUT: std::cell::Cell<Option<Guard>> = const { std::cell::Cell::new(None) };
}

#[cfg(test)]
pub fn guarded(guard: Guard) -> bool {
    TAKEN_OUT.get() != Some(guard)
}
