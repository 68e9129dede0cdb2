//! Who may do what, and when. Pages draw their buttons from here, and the door asks again under the lock.

use super::preparing_again::may_prepare_again;
use super::{
    Action, Actor, Channel, Context, Cover, Operation, Reason, Refusal, Relation, Stage, Standing, Step, Stop,
    approving::{named_approver, second_person},
    guard::{Guard, guarded},
    next_step,
    refusal::require,
};

type Permission = Result<(), Refusal>;

/// Whether `actor` may take `action` now. `stage` is needed for the actions that name one. Roles are not checked here.
pub fn permit(
    operation: &Operation,
    action: Action,
    stage: Option<usize>,
    actor: &Actor,
    context: &Context,
) -> Permission {
    let open_to_software = matches!(action, Action::Edit | Action::Reserve | Action::Note | Action::Cancel);
    require(open_to_software || actor.person().is_some(), Refusal::PeopleOnly)?;
    let at = || stage.filter(|at| *at < operation.stages.len()).ok_or(Refusal::NoSuchStage);
    fits_shape(operation, action, at().ok())?;
    match action {
        Action::Verify => may_verify(&operation.stages[at()?], context),
        // Where a last look-up must come first, Resume begins with that.
        Action::Resume => may_send(operation, at()?, context).or_else(|it| require(it == Refusal::LookingUp, it)),
        Action::Reserve => may_reserve(operation, at()?, context),
        Action::HandOff => {
            at()?;
            require(!operation.has_ended() || operation.is_held(), Refusal::Finished)?;
            no_open_attempt(operation)
        }
        Action::Resolve => may_resolve(&operation.stages[at()?]),
        Action::Approve => {
            let stage = may_answer_approval(operation, at()?, actor, context)?;
            second_person(operation, stage, actor)
        }
        Action::Reject => {
            let stage = may_answer_approval(operation, at()?, actor, context)?;
            require(stage.standing_send().is_none(), Refusal::InDoubt)?;
            require(stage.held_for() != Some(Reason::Rejected), Refusal::Held(Reason::Rejected))
        }
        Action::Withdraw => {
            let stage = unsent(operation, at()?)?;
            require(stage.current_approval().is_some(), Refusal::NothingToWithdraw)
        }
        Action::Edit => {
            let stage = unsent(operation, at()?)?;
            require(stage.standing_send().is_none() || !guarded(Guard::NoEditWhileStanding), Refusal::InDoubt)
        }
        Action::SendNow => {
            let stage = &operation.stages[at()?];
            require(!operation.cancelled, Refusal::Cancelled)?;
            require(stage.waits_until(context.now).is_some(), Refusal::NotWaiting)
        }
        Action::FillIn => may_fill_in(operation, at()?),
        Action::Redraft => may_redraft(operation, at()?),
        Action::PrepareAgain => may_prepare_again(operation, at()?, context),
        Action::Decide => require(!operation.reviews.is_empty(), Refusal::NothingToDecide),
        Action::Reissue => {
            require(!operation.erased, Refusal::Erased)?;
            require(operation.linked(Relation::ReissuedAs).is_none(), Refusal::AlreadyReissued)?;
            require(context.workflow_configured, Refusal::WorkflowRemoved)?;
            not_held_at_intake(operation)?;
            nothing_unknown(operation)
        }
        Action::Cancel => {
            require(!operation.cancelled, Refusal::Cancelled)?;
            require(operation.current_stage().is_some(), Refusal::Finished)?;
            no_open_attempt(operation)
        }
        Action::Release => {
            let unclaimed = operation.stages.iter().any(|stage| stage.held_for() == Some(Reason::Unclaimed));
            require(operation.handed_off.is_some() || unclaimed, Refusal::NothingToRelease)
        }
        Action::Acknowledge => {
            let mut reasons = operation.stages.iter().filter_map(Stage::held_for);
            require(reasons.any(Reason::is_acknowledgeable), Refusal::NothingToAcknowledge)
        }
        Action::Take => {
            require(!operation.has_ended() || operation.is_held(), Refusal::Finished)?;
            require(operation.owner.as_ref() != actor.person(), Refusal::AlreadyYours)
        }
        Action::Note => Ok(()),
    }
}

/// An effect is acted on where it is: in its part. A request is acted on as a whole, and a read has no effect.
fn fits_shape(operation: &Operation, action: Action, stage: Option<usize>) -> Permission {
    use Action::*;
    require(
        operation.part.is_none() || !matches!(action, HandOff | Take | Reissue | Cancel | PrepareAgain),
        Refusal::IsPart,
    )?;
    let Some(stage) = stage.map(|at| &operation.stages[at]) else { return Ok(()) };
    let is_about_effect = matches!(action, Verify | Approve | Reject | Withdraw | Edit | Reserve);
    require(!stage.shape.is_read || !is_about_effect, Refusal::IsRead)?;
    if stage.shape.has_parts() && (is_about_effect || matches!(action, Resume | Resolve)) {
        require(stage.parts.is_some() || stage.is_settled(), Refusal::NotReached)?;
        require(!stage.is_left_out(), Refusal::LeftOut)?;
        return Err(Refusal::HasParts);
    }
    Ok(())
}

fn may_fill_in(operation: &Operation, at: usize) -> Permission {
    let stage = &operation.stages[at];
    require(!operation.cancelled, Refusal::Cancelled)?;
    // Later requests still read a shared effect's fields.
    require(!operation.erased || operation.is_shared(), Refusal::Erased)?;
    require(!stage.shape.for_each, Refusal::HasParts)?;
    require(stage.open_attempt().is_none(), Refusal::AttemptOpen)?;
    let is_stuck_read = stage.shape.is_read && stage.hold.is_some() && !stage.outdated;
    let is_needed = operation.part.is_some() || !operation.has_ended();
    let has_room = (stage.is_confirmed() && is_needed || is_stuck_read) && stage.lacking_fields().next().is_some();
    require(has_room, Refusal::NothingToFillIn)
}

fn may_redraft(operation: &Operation, at: usize) -> Permission {
    let stage = &operation.stages[at];
    require(stage.channel == Channel::Model && stage.is_confirmed(), Refusal::NothingToRedraft)?;
    require(!operation.cancelled, Refusal::Cancelled)?;
    require(!operation.has_ended(), Refusal::Finished)?;
    no_open_attempt(operation)?;
    // Parts are rendered again only from other data, so a new answer would not reach them.
    let is_fixed = |stage: usize| operation.stages[stage].is_used() || operation.stages[stage].parts.is_some();
    let is_used = operation.resting_on(at).into_iter().any(is_fixed);
    require(!is_used || !guarded(Guard::NoRedraftOnceUsed), Refusal::DraftUsed)?;
    // The automation would leave a stage that is under way, to go back to this one.
    let is_under_way = operation.current_stage().is_some_and(is_fixed);
    require(!is_under_way || !guarded(Guard::NoRedraftOnceUsed), Refusal::InDoubt)
}

/// What every send and every read needs, first or repeated, by whomever.
pub(super) fn may_send(operation: &Operation, at: usize, context: &Context) -> Permission {
    let is_waiting = operation.stages[at].waits_until(context.now).is_some() && !operation.cancelled;
    require(!is_waiting || !guarded(Guard::WaitComesFirst), Refusal::Waiting)?;
    let stage = unsent(operation, at)?;
    let policy = context.policy(stage).ok_or(Refusal::DestinationRemoved)?;
    require(context.workflow_configured, Refusal::WorkflowRemoved)?;
    require(!operation.erased, Refusal::Erased)?;
    if stage.standing_send().is_some() && guarded(Guard::NoStandingSend) && !stage.is_covered(policy, context.now) {
        let has_lapsed = matches!(stage.cover(policy), Some(Cover::Key { until }) if until <= context.now);
        return Err(if has_lapsed { Refusal::ProtectionLapsed } else { Refusal::CouldDuplicate });
    }
    require(!stage.suspect || !guarded(Guard::SuspectAfterRestore), Refusal::CouldDuplicate)?;
    not_held_at_intake(operation)?;
    if stage.lacks_approval(context.now) && guarded(Guard::Approved) {
        return Err(if stage.current_approval().is_some() { Refusal::ApprovalLapsed } else { Refusal::NeedsApproval });
    }
    require(!context.is_paused(&stage.destination), Refusal::Paused)?;
    require(stage.last_lookup_due(policy, context).is_none(), Refusal::LookingUp)
}

/// The stage whose turn it is, with content and no attempt under way.
fn unsent(operation: &Operation, at: usize) -> Result<&Stage, Refusal> {
    let stage = &operation.stages[at];
    require(!stage.is_confirmed(), Refusal::AlreadyConfirmed)?;
    require(!stage.is_skipped(), Refusal::Skipped)?;
    require(!stage.is_left_out(), Refusal::LeftOut)?;
    require(!operation.cancelled || !guarded(Guard::NotCancelled), Refusal::Cancelled)?;
    if guarded(Guard::EarlierStagesSettled) {
        require(operation.current_stage() == Some(at), Refusal::NotReached)?;
        if stage.version.is_none() {
            not_held_at_intake(operation)?;
            return Err(Refusal::NotReached);
        }
    }
    if stage.outdated && stage.standing_send().is_none() && guarded(Guard::NoOutdatedContent) {
        not_held_at_intake(operation)?;
        return Err(Refusal::NotReached);
    }
    require(stage.open_attempt().is_none() || !guarded(Guard::NoOpenAttempt), Refusal::AttemptOpen)?;
    Ok(stage)
}

/// An outside caller is automation: it gets what the worker would, and no more.
fn may_reserve(operation: &Operation, at: usize, context: &Context) -> Permission {
    let stage = &operation.stages[at];
    require(stage.channel == Channel::External, Refusal::NotExternal)?;
    require(!stage.is_confirmed(), Refusal::AlreadyConfirmed)?;
    if !operation.cancelled && !stage.is_settled() {
        require(operation.stop() != Some(Stop::Attended), Refusal::RequestAttended)?;
        require(operation.handed_off.is_none(), Refusal::HandedOff)?;
        if let Some((reason, _)) = operation.first_hold() {
            return Err(Refusal::Held(reason));
        }
    }
    let looking = matches!(next_step(operation, context), Step::Lookup { stage, .. } if stage == at);
    match may_send(operation, at, context) {
        Err(Refusal::CouldDuplicate | Refusal::ProtectionLapsed) if looking => Err(Refusal::LookingUp),
        Ok(()) if looking && stage.round.lookups == 0 => Err(Refusal::LookingUp),
        Ok(()) if context.policy(stage).is_some_and(|policy| stage.round.sends >= policy.retry.attempts) => {
            Err(if looking { Refusal::LookingUp } else { Refusal::Held(Reason::RetriesExhausted) })
        }
        final_outcome => final_outcome,
    }
}

fn may_verify(stage: &Stage, context: &Context) -> Permission {
    let policy = context.policy(stage).ok_or(Refusal::DestinationRemoved)?;
    require(policy.lookup.is_some(), Refusal::NoLookup)?;
    require(stage.version.is_some() || stage.sends().next().is_some(), Refusal::NotReached)?;
    require(stage.open_attempt().is_none(), Refusal::AttemptOpen)
}

fn may_resolve(stage: &Stage) -> Permission {
    require(!stage.is_confirmed(), Refusal::AlreadyConfirmed)?;
    require(stage.open_attempt().is_none(), Refusal::AttemptOpen)?;
    require(stage.hold.is_some() || stage.doubt().is_some(), Refusal::NothingToResolve)
}

fn may_answer_approval<'a>(
    operation: &'a Operation,
    at: usize,
    actor: &Actor,
    context: &Context,
) -> Result<&'a Stage, Refusal> {
    let stage = unsent(operation, at)?;
    not_held_at_intake(operation)?;
    require(stage.lacks_approval(context.now), Refusal::NothingToApprove)?;
    named_approver(stage, actor.person().ok_or(Refusal::PeopleOnly)?, context)?;
    Ok(stage)
}

fn not_held_at_intake(operation: &Operation) -> Permission {
    match operation.undecided() {
        Some(reason) if guarded(Guard::NotHeldAtIntake) => Err(Refusal::HeldAtIntake(reason)),
        _ => Ok(()),
    }
}

fn no_open_attempt(operation: &Operation) -> Permission {
    require(!operation.has_open_attempt(), Refusal::AttemptOpen)
}

/// What a reissue or a split needs of the original: either would repeat an effect that nobody knows about.
pub fn nothing_unknown(operation: &Operation) -> Permission {
    no_open_attempt(operation)?;
    let is_unsure = |stage: &Stage| stage.suspect || stage.has_part(Standing::Unsure);
    let maybe_forgotten = operation.current_stage().is_some_and(|at| is_unsure(&operation.stages[at]));
    require(!operation.has_doubt() && !maybe_forgotten || !guarded(Guard::NoOffspringInDoubt), Refusal::InDoubt)
}
