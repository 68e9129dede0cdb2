//! The states that users see, derived from an operation's facts.

use super::{
    Channel, Context, Cover, DestinationName, Operation, Reason::*, Stage, Standing, Step, Time, named_enum, next_step,
    reason::Reason,
};

named_enum! {
    pub enum OperationState {
        Received, InProgress, Waiting, AwaitingApproval, Reconciling, NeedsReview, HandedOff, Completed, Cancelled,
    }
}

named_enum! {
    pub enum StageState { Pending, Waiting, AwaitingApproval, InFlight, Unknown, NotApplied, Confirmed, Skipped }
}

impl OperationState {
    pub fn is_unresolved(self) -> bool {
        self == Self::Reconciling || self.needs_person()
    }

    pub fn needs_person(self) -> bool {
        matches!(self, Self::NeedsReview | Self::HandedOff)
    }

    /// It has not ended, and waits for neither a person nor a time.
    pub fn is_under_way(self) -> bool {
        matches!(self, Self::Received | Self::InProgress | Self::Reconciling)
    }

    pub fn is_finished(self) -> bool {
        matches!(self, Self::Completed | Self::Cancelled)
    }
}

/// An operation in summary: what lists filter on, and when the worker must come back.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Status {
    pub state: OperationState,
    pub reason: Option<Reason>,
    /// The stage that the state is about. None for a hold at intake that no stage caused, and when finished.
    pub stage: Option<usize>,
    pub due: Option<Due>,
    /// From when an approver is wanted: in the future while an approval is valid and the stage unsent.
    pub approval_wanted_at: Option<Time>,
    /// When the idempotency key of a send in doubt stops covering a resend.
    pub protected_until: Option<Time>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Due {
    pub at: Time,
    /// The destination that must have room and not be paused. None if the step makes no call.
    pub queue: Option<DestinationName>,
}

impl Stage {
    pub fn state(&self, now: Time) -> StageState {
        match self.standing_send() {
            _ if self.is_confirmed() => StageState::Confirmed,
            _ if self.is_skipped() || self.is_left_out() => StageState::Skipped,
            _ if self.waits_until(now).is_some() => StageState::Waiting,
            _ if self.has_part(Standing::Reconciling) => StageState::Unknown,
            _ if self.has_part(Standing::AwaitingApproval) => StageState::AwaitingApproval,
            _ if self.parts.iter().any(|parts| parts.counts.held().next().is_some()) => StageState::NotApplied,
            _ if self.has_part(Standing::Unsure) => StageState::InFlight,
            _ if self.shape.is_read && self.open_attempt().is_some() => StageState::InFlight,
            _ if self.shape.is_read && self.hold.is_some() => StageState::NotApplied,
            Some(send) if send.is_open() => StageState::InFlight,
            Some(_) => StageState::Unknown,
            None if self.version.is_some() && self.held_for() != Some(Rejected) && self.lacks_approval(now) => {
                StageState::AwaitingApproval
            }
            None if self.sends().next().is_some() => StageState::NotApplied,
            None => StageState::Pending,
        }
    }
}

impl Operation {
    /// The hold to show first, and its stage. A doubt comes before a question, whose answers may depend on it.
    pub fn first_hold(&self) -> Option<(Reason, Option<usize>)> {
        let held_for = |(at, stage): (usize, &Stage)| Some((stage.held_for().or(self.parts_held_for(at))?, Some(at)));
        let mut on_stages = self.stages.iter().enumerate().filter_map(held_for);
        let in_doubt = on_stages.clone().find(|(reason, _)| matches!(reason, OutcomeUnknown | Doubled));
        let at_intake = self.reviews.first().map(|review| (review.question.reason(), None));
        in_doubt.or(at_intake).or_else(|| on_stages.next())
    }

    pub fn status(&self, context: &Context) -> Status {
        let step = next_step(self, context);
        let hold = self.first_hold();
        let current = self.current_stage().filter(|_| !self.cancelled);
        let stage = current.map(|at| &self.stages[at]);
        let state = match stage {
            _ if self.handed_off.is_some() => OperationState::HandedOff,
            _ if hold.is_some() => OperationState::NeedsReview,
            None if self.cancelled => OperationState::Cancelled,
            None => OperationState::Completed,
            Some(_) if matches!(step, Step::AwaitApproval { .. }) => OperationState::AwaitingApproval,
            Some(stage) if stage.doubt().is_some() || stage.has_part(Standing::Reconciling) => {
                OperationState::Reconciling
            }
            Some(stage) if stage.has_part(Standing::AwaitingApproval) => OperationState::AwaitingApproval,
            Some(stage) if stage.waits_until(context.now).is_some() => OperationState::Waiting,
            Some(_) if self.attempts().next().is_none() && !self.has_begun() => OperationState::Received,
            Some(_) => OperationState::InProgress,
        };
        Status {
            state,
            reason: hold.map(|(reason, _)| reason),
            stage: hold.map_or(current, |(_, at)| at),
            due: self.due(&step, context),
            approval_wanted_at: stage.and_then(|stage| self.approval_wanted_at(stage, context)),
            protected_until: stage.and_then(|stage| match stage.cover(context.policy(stage)?)? {
                Cover::Key { until } => Some(until),
                Cover::UniqueReference => None,
            }),
        }
    }

    fn due(&self, step: &Step, context: &Context) -> Option<Due> {
        let queue = step.stage().map(|at| &self.stages[at]).filter(|stage| {
            // A pause also stops the clock of a stage that waits for its caller.
            let awaits_caller = stage.channel == Channel::External && matches!(step, Step::AwaitCaller { .. });
            step.makes_call() || awaits_caller && context.is_paused(&stage.destination)
        });
        Some(Due { at: step.due(context.now)?, queue: queue.map(|stage| stage.destination.clone()) })
    }

    fn approval_wanted_at(&self, stage: &Stage, context: &Context) -> Option<Time> {
        let could_be_sent = match stage.standing_send() {
            None => true,
            Some(send) => {
                !send.is_open() && context.policy(stage).is_some_and(|policy| stage.is_covered(policy, context.now))
            }
        };
        let wanted = stage.needs_approval()
            && self.undecided().is_none()
            && stage.waits_until(context.now).is_none()
            && stage.held_for() != Some(Rejected);
        let version = stage.version.as_ref().filter(|_| wanted && could_be_sent)?;
        Some(stage.current_approval().map_or(version.at, |approval| approval.lapses_at))
    }
}
