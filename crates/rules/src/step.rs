//! What the automation does next, left to itself.

use super::{
    Attempt, AttemptKind, Cause, Channel, Context, Cover, Operation, Policy, Reason, Stage, Time,
    guard::{Guard, guarded},
};

/// `stage` is an index into the operation's stages.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// An attempt is open. At its deadline it is closed.
    Expire {
        stage: usize,
        at: Time,
    },
    /// The stage is rendered outside the lock, and the result brought as a command.
    Render {
        stage: usize,
    },
    /// Record the send that a restored backup may have forgotten.
    Presume {
        stage: usize,
    },
    Send {
        stage: usize,
        at: Time,
    },
    Lookup {
        stage: usize,
        at: Time,
    },
    Read {
        stage: usize,
        at: Time,
    },
    /// Nothing of the stage is judged or rendered before `until`.
    Wait {
        stage: usize,
        until: Time,
    },
    /// Its parts take their own steps.
    AwaitParts {
        stage: usize,
    },
    Hold {
        stage: usize,
        reason: Reason,
    },
    /// An `external` stage can be reserved. At `until` it is held for `reason`.
    AwaitCaller {
        stage: usize,
        until: Time,
        reason: Reason,
    },
    AwaitApproval {
        stage: usize,
    },
    /// Held, handed off or finished.
    Rest,
}

impl Step {
    pub fn stage(&self) -> Option<usize> {
        match *self {
            Self::Expire { stage, .. }
            | Self::Render { stage }
            | Self::Presume { stage }
            | Self::Send { stage, .. }
            | Self::Lookup { stage, .. }
            | Self::Read { stage, .. }
            | Self::Wait { stage, .. }
            | Self::AwaitParts { stage }
            | Self::Hold { stage, .. }
            | Self::AwaitCaller { stage, .. }
            | Self::AwaitApproval { stage } => Some(stage),
            Self::Rest => None,
        }
    }

    /// None if only a person, or a part, can move things on.
    pub fn due(&self, now: Time) -> Option<Time> {
        match *self {
            Self::Expire { at, .. } | Self::Send { at, .. } | Self::Lookup { at, .. } | Self::Read { at, .. } => {
                Some(at)
            }
            Self::AwaitCaller { until, .. } | Self::Wait { until, .. } => Some(until),
            Self::Render { .. } | Self::Presume { .. } | Self::Hold { .. } => Some(now),
            Self::AwaitApproval { .. } | Self::AwaitParts { .. } | Self::Rest => None,
        }
    }

    pub fn makes_call(&self) -> bool {
        matches!(self, Self::Send { .. } | Self::Lookup { .. } | Self::Read { .. })
    }
}

pub fn next_step(operation: &Operation, context: &Context) -> Step {
    let stages = || operation.stages.iter().enumerate();
    let open = stages().filter_map(|(stage, it)| Some((it.open_attempt()?.deadline, stage))).min();
    if let Some((at, stage)) = open {
        return Step::Expire { stage, at };
    }
    let current = operation.current_stage().filter(|_| !operation.cancelled || !guarded(Guard::NotCancelled));
    match current.map_or(Step::Rest, |at| step_of_current(operation, at, context)) {
        // A doubt that was skipped or cancelled holds nothing up, but is still worth looking into.
        Step::Rest => stages()
            .filter(|(at, _)| Some(*at) != current && !operation.erased)
            .find_map(|(at, stage)| lookup(stage, at, context.policy(stage)?, context.now))
            .unwrap_or(Step::Rest),
        step => step,
    }
}

fn step_of_current(operation: &Operation, at: usize, context: &Context) -> Step {
    let stage = &operation.stages[at];
    if let Some(until) = stage.waits_until(context.now).filter(|_| guarded(Guard::WaitComesFirst)) {
        return Step::Wait { stage: at, until };
    }
    let lacks_content = if stage.shape.has_parts() { operation.must_list(at) } else { stage.needs_content() };
    match lacks_content {
        // Its lead renders it.
        true if operation.part.is_some() => return Step::Rest,
        true if operation.reviews.is_empty() => return Step::Render { stage: at },
        _ if stage.shape.has_parts() => return Step::AwaitParts { stage: at },
        _ => {}
    }
    let is_configured = context.policy(stage).is_some() && context.workflow_configured;
    if stage.suspect && is_configured && guarded(Guard::SuspectAfterRestore) {
        return Step::Presume { stage: at };
    }
    if stage.hold.is_some() || stage.version.is_none() && stage.doubt().is_none() {
        return Step::Rest;
    }
    let Some(policy) = context.policy(stage) else {
        return Step::Hold { stage: at, reason: Reason::DestinationRemoved };
    };
    if !context.workflow_configured {
        return Step::Hold { stage: at, reason: Reason::WorkflowRemoved };
    }
    // A shared part can be taken over in doubt after its content was erased.
    let may_send = !operation.is_attended() && !operation.erased;
    match stage.doubt() {
        Some(doubt) if guarded(Guard::NoStandingSend) => step_from_doubt(stage, at, doubt, may_send, policy, context),
        _ if !may_send => Step::Rest,
        _ if stage.round.sends >= policy.retry.attempts => Step::Hold { stage: at, reason: Reason::RetriesExhausted },
        _ if stage.shape.is_read => Step::Read { stage: at, at: stage.round.send_at.unwrap_or(context.now) },
        _ if stage.lacks_approval(context.now) && guarded(Guard::Approved) => Step::AwaitApproval { stage: at },
        _ => match stage.last_lookup_due(policy, context) {
            Some(due) => Step::Lookup { stage: at, at: due },
            None => send(stage, at, Reason::Unclaimed, policy, context),
        },
    }
}

/// Look it up; resend under protection; look again; hold.
fn step_from_doubt(
    stage: &Stage,
    at: usize,
    doubt: &Attempt,
    may_send: bool,
    policy: &Policy,
    context: &Context,
) -> Step {
    let look = lookup(stage, at, policy, context.now);
    if let Some(first_look) = look.filter(|_| stage.round.lookups == 0) {
        return first_look;
    }
    let start = sendable_from(stage, policy, context.now).max(context.now);
    let worth_resending = may_send
        && !matches!(doubt.cause, Some(Cause::Duplicate | Cause::Refused))
        && stage.round.sends < policy.retry.attempts
        && stage.is_covered(policy, start);
    let resend = match stage.lacks_approval(start) {
        _ if !worth_resending => None,
        false => Some(send(stage, at, Reason::OutcomeUnknown, policy, context)),
        // Only a protection without end can wait for an approver.
        true => (stage.cover(policy) == Some(Cover::UniqueReference) && stage.lacks_approval(context.now))
            .then_some(Step::AwaitApproval { stage: at }),
    };
    match (resend, look) {
        (Some(Step::AwaitCaller { .. }), Some(look)) => look,
        (resend, look) => resend.or(look).unwrap_or(Step::Hold { stage: at, reason: Reason::OutcomeUnknown }),
    }
}

fn send(stage: &Stage, at: usize, unclaimed: Reason, policy: &Policy, context: &Context) -> Step {
    let from = sendable_from(stage, policy, context.now);
    if stage.channel != Channel::External {
        return Step::Send { stage: at, at: from };
    }
    let unpaused_at = context.pauses.get(&stage.destination).filter(|pause| !pause.paused).map(|it| it.changed_at);
    let mut until = from.max(unpaused_at.unwrap_or(from)) + policy.claim_within;
    if let Some(Cover::Key { until: lapses }) = stage.cover(policy) {
        until = until.min(lapses);
    }
    Step::AwaitCaller { stage: at, until, reason: unclaimed }
}

fn sendable_from(stage: &Stage, policy: &Policy, now: Time) -> Time {
    stage.round.send_at.max(stage.repeats_from(policy)).unwrap_or(now)
}

/// The next look-up on the destination's schedule, plus one at the moment when absence starts to be proof.
fn lookup(stage: &Stage, at: usize, policy: &Policy, now: Time) -> Option<Step> {
    let doubt = stage.doubt().filter(|_| stage.hold.is_none())?;
    let scheduled = (stage.round.lookups < policy.lookup?.attempts).then(|| stage.round.lookup_at.unwrap_or(now));
    let was_made = |it: &&Attempt| it.kind == AttemptKind::Lookup && it.cause != Some(Cause::NeverMade);
    let last_look = stage.attempts.iter().rfind(was_made).filter(|it| it.number > doubt.number);
    let decisive = stage.settles_at(policy).filter(|settles| last_look.is_none_or(|it| it.started_at < *settles));
    Some(Step::Lookup { stage: at, at: scheduled.into_iter().chain(decisive).min()? })
}
