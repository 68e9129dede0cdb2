//! A model check of the real [`decide`](super::decide): every interleaving, within bounds, of workers, people and a
//! destination. `docs/guarantees.md` gives the method and its assumptions.

mod calls;
mod deeds;
mod explore;
mod linked;
mod scenario;
mod shapes;
mod world;

use strum::VariantArray;

use self::{explore::explore, linked::Linked, scenario::Scenario, shapes::Shapes};
use super::guard::{Guard, TAKEN_OUT};

macro_rules! holds {
    ($model:ident: $($name:ident),* $(,)?) => {$(
        #[test]
        fn $name() {
            let found = explore(&$model::$name()).unwrap_or_else(|counterexample| panic!("{counterexample}"));
            println!("{}: {} states, {} transitions", stringify!($name), found.states, found.transitions);
            assert!(found.completed > 0, "no run completed, so the scenario proves nothing");
        }
    )*};
}

holds! {
    Scenario: no_protection, lookup_alone, idempotency_key, key_and_lookup, unique_reference, settles_within,
    edits_under_a_key, protection_declared_later, two_stages_and_an_approval, outside_callers, restore_under_a_key,
    restore_with_settling, changed_settings, approvals_that_stop_counting, a_wrong_attestation, lost_commit_replies,
    a_move_that_lost_nothing, restore_after_changed_settings, reports_by_reference, a_quota_under_a_key, a_rest_under_a_key, a_mended_template,
}

holds! { Linked: twins, reissues_and_splits, reissues_across_a_restore, supplied_and_edited }

holds! {
    Shapes: a_wait_and_an_approval_rule, either_branch, drafts_and_typed_fields, items, corrected_items,
    corrected_positions, items_across_a_restore, a_shared_effect, a_shared_effect_across_a_restore,
}

#[test]
fn taking_out_any_guard_gives_a_counterexample() {
    use Guard::*;
    for guard in Guard::VARIANTS {
        TAKEN_OUT.set(Some(*guard));
        let explored = match guard {
            NoStandingSend | ExpiryIsUnknown => explore(&Scenario::no_protection()),
            AbsenceMustSettle => explore(&Scenario::lookup_alone()),
            NoOpenAttempt => explore(&Scenario::unique_reference()),
            WindowFromFirstSend | WindowOutlastsDeadline | ResendInheritsDoubt => explore(&Scenario::idempotency_key()),
            NoEditWhileStanding | NoOutdatedContent => explore(&Scenario::edits_under_a_key()),
            DeclaredAtFirstSend => explore(&Scenario::protection_declared_later()),
            SuspectAfterRestore | OlderEpochIsSuspect => explore(&Scenario::restore_under_a_key()),
            EarlierStagesSettled | NotCancelled | NotHeldAtIntake | Approved | ApprovalNamesVersion => {
                explore(&Scenario::two_stages_and_an_approval())
            }
            SameSettings | TemplateFitsLookup => explore(&Scenario::changed_settings()),
            ApprovalNamesAddress | ApproverStillMay | ApproverOfTeam | NamedApprover => {
                explore(&Scenario::approvals_that_stop_counting())
            }
            NoPreparingInDoubt | PreparingVoidsApproval => explore(&Scenario::a_mended_template()),
            LastLookup => explore(&Scenario::a_wrong_attestation()),
            OriginalStillRuns => explore(&Linked::twins()),
            NoOffspringInDoubt
            | ReissueCancelsOriginal
            | OffspringOnProbation
            | SponsorsCannotApprove
            | ConflictReachesReissue => explore(&Linked::reissues_and_splits()),
            OffspringInheritDoubt => explore(&Linked::reissues_across_a_restore()),
            AuthorsCannotApprove | SuppliedDataNeedsApproval => explore(&Linked::supplied_and_edited()),
            WaitComesFirst | ApprovalByRule => explore(&Shapes::a_wait_and_an_approval_rule()),
            LeftOutStaysOut => explore(&Shapes::either_branch()),
            FirstAnswerStands | RedraftOutdates | NoRedraftOnceUsed | TypedFieldsNeedApproval => {
                explore(&Shapes::drafts_and_typed_fields())
            }
            LaterStagesAwaitItems | PartsFollowLead | ReissueKeepsItems => explore(&Shapes::items()),
            PositionsStayPut => explore(&Shapes::corrected_positions()),
            PartsInheritDoubt => explore(&Shapes::items_across_a_restore()),
            OnePartPerKey | OthersAwaitShared => explore(&Shapes::a_shared_effect()),
        };
        let Err(counterexample) = explored else { panic!("the promise holds without {guard:?}") };
        println!("without {guard:?}: {counterexample}");
    }
}
