//! A model check of the real [`decide`](super::decide): every interleaving, within bounds, of workers, people and a
//! destination. `docs/guarantees.md` gives the method and its assumptions.

mod explore;
mod scenario;
mod world;

use strum::VariantArray;

use self::{explore::explore, scenario::Scenario};
use super::guard::{Guard, TAKEN_OUT};

macro_rules! holds {
    ($($name:ident),* $(,)?) => {$(
        #[test]
        fn $name() {
            let found = explore(&Scenario::$name()).unwrap_or_else(|counterexample| panic!("{counterexample}"));
            println!("{}: {} states, {} transitions", stringify!($name), found.states, found.transitions);
            assert!(found.completed > 0, "no run completed, so the scenario proves nothing");
        }
    )*};
}

holds! {
    no_protection, lookup_alone, idempotency_key, key_and_lookup, unique_reference, settles_within, edits_under_a_key,
    protection_declared_later, two_stages_and_an_approval, outside_callers, restore_under_a_key, restore_with_settling,
}

#[test]
fn taking_out_any_guard_gives_a_counterexample() {
    for guard in Guard::VARIANTS {
        let scenario = match guard {
            Guard::NoStandingSend | Guard::ExpiryIsUnknown => Scenario::no_protection(),
            Guard::AbsenceMustSettle => Scenario::lookup_alone(),
            Guard::NoOpenAttempt => Scenario::unique_reference(),
            Guard::WindowFromFirstSend | Guard::WindowOutlastsDeadline | Guard::ResendInheritsDoubt => {
                Scenario::idempotency_key()
            }
            Guard::NoEditWhileStanding => Scenario::edits_under_a_key(),
            Guard::DeclaredAtFirstSend => Scenario::protection_declared_later(),
            Guard::SuspectAfterRestore | Guard::OlderEpochIsSuspect => Scenario::restore_under_a_key(),
            Guard::EarlierStagesSettled
            | Guard::NotCancelled
            | Guard::NotHeldAtIntake
            | Guard::Approved
            | Guard::ApprovalNamesVersion => Scenario::two_stages_and_an_approval(),
        };
        TAKEN_OUT.set(Some(*guard));
        let Err(counterexample) = explore(&scenario) else { panic!("the promise holds without {guard:?}") };
        println!("without {guard:?}: {counterexample}");
    }
}
