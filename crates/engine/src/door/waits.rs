//! How long an operation has been in its state, and when each of its waits begins and ends.

use rules::{Actor, Context, Operation, OperationState, Reason, Status, Step, Time, next_step};
use store::ledger::{Ledger, LiftedHold, NewWait, Place, WaitKind};

#[derive(Clone)]
pub(super) struct Waits {
    pub state_since: Time,
    pub lifted_hold: Option<LiftedHold>,
    /// The stage whose turn it was at the last look.
    pub stage: Option<usize>,
}

impl Waits {
    /// Follows the operation from its state and reason `before` to `status`, crediting any change to `by`.
    pub fn follow(
        &mut self,
        before: Option<(OperationState, Option<Reason>)>,
        (operation, status): (&Operation, &Status),
        by: &Actor,
        context: &Context,
        ledger: &mut Ledger,
    ) {
        let (state, reason) = before.unzip();
        let stage = std::mem::replace(&mut self.stage, operation.current_stage());
        let just_lifted = reason.flatten().zip(stage).filter(|_| !status.state.needs_person());
        let just_lifted =
            just_lifted.map(|(reason, stage)| LiftedHold { since: self.state_since, by: by.clone(), reason, stage });
        let (ended_by, keeps_age) = match self.lifted_hold.take().or(just_lifted) {
            Some(hold) if !has_moved_on(&hold, operation, status, context) => {
                if status.state.is_unresolved() {
                    self.state_since = hold.since;
                } else if state != Some(status.state) {
                    self.state_since = context.now;
                }
                self.lifted_hold = Some(hold).filter(|_| !status.state.needs_person());
                return;
            }
            Some(hold) => (Some(if by.person().is_some() { by.clone() } else { hold.by }), false),
            None if state == Some(status.state) => return,
            None => match state.and_then(wait_of) {
                wait if wait.is_some() && wait == wait_of(status.state) => return,
                // Handing a doubt back to the worker recovers nothing.
                Some(WaitKind::Held) if is_about_hand_off(state, status.state) => (Some(Actor::Worker), true),
                wait => (wait.map(|_| by.clone()), is_about_hand_off(state, status.state)),
            },
        };
        if !keeps_age {
            self.state_since = context.now;
        }
        // A part's waits are its request's, which shows the state of its parts.
        if operation.part.is_some() {
            return;
        }
        ended_by.into_iter().for_each(|by| ledger.end_wait(operation.id.clone(), by));
        if let Some(kind) = wait_of(status.state) {
            let place = Place::new(operation, status.stage.map(|at| &operation.stages[at]));
            ledger.new_waits.push(NewWait { place, kind, reason: status.reason, ended_by: None });
        }
    }
}

fn wait_of(state: OperationState) -> Option<WaitKind> {
    match state {
        OperationState::Reconciling => Some(WaitKind::Reconciling),
        OperationState::AwaitingApproval => Some(WaitKind::Approval),
        _ => state.needs_person().then_some(WaitKind::Held),
    }
}

/// A doubt is no younger for having changed hands.
fn is_about_hand_off(before: Option<OperationState>, now: OperationState) -> bool {
    use OperationState::*;
    matches!((before, now), (Some(Reconciling), HandedOff) | (Some(HandedOff), Reconciling))
}

/// Another try is not yet progress: the stage must get through, or pass to an approver or a planned wait.
fn has_moved_on(hold: &LiftedHold, operation: &Operation, status: &Status, context: &Context) -> bool {
    use {OperationState::*, Reason::*};
    let has_passed_on = matches!(status.state, Waiting | AwaitingApproval | Completed | Cancelled);
    if has_passed_on || operation.current_stage() != Some(hold.stage) {
        return true;
    }
    match hold.reason {
        OutcomeUnknown | Refused | RetriesExhausted | Unclaimed | DestinationRemoved | WorkflowRemoved => false,
        MissingData => !status.state.needs_person() && !matches!(next_step(operation, context), Step::Render { .. }),
        Doubled | Rejected | Conflict | NoKey | SimilarKey | Bounced | Contradicted => true,
    }
}
