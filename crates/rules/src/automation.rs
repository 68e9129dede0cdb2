//! The steps that the automation takes by itself.

use super::{
    Actor, AttemptKind, Cause, LookupResult, Question, ReadResult, Refusal, SendResult, Step,
    builder::DecisionBuilder,
    guard::{Guard, guarded},
    next_step,
};

impl DecisionBuilder<'_> {
    pub(super) fn advance(&mut self) -> Result<(), Refusal> {
        let now = self.context.now;
        let step = next_step(&self.decision.operation, self.context);
        let (Some(at), true) = (step.stage(), step.due(now).is_some_and(|due| due <= now)) else { return Ok(()) };
        let paused = self.context.is_paused(&self.decision.operation.stages[at].destination);
        match step {
            Step::Expire { .. } => self.expire(at)?,
            Step::Presume { .. } => self.presume(at)?,
            Step::Hold { reason, .. } => self.hold(at, reason),
            Step::Send { .. } | Step::Lookup { .. } | Step::Read { .. } | Step::AwaitCaller { .. } if paused => {}
            Step::Read { .. } => self.open_read(at, &Actor::Worker)?,
            Step::Send { .. } => self.open_send(at, &Actor::Worker)?,
            Step::Lookup { .. } => {
                self.routine = true;
                self.stage(at).round.lookups += 1;
                self.open_lookup(at, &Actor::Worker)?;
            }
            Step::AwaitCaller { reason, .. } => self.hold(at, reason),
            Step::Render { .. }
            | Step::Wait { .. }
            | Step::AwaitApproval { .. }
            | Step::AwaitParts { .. }
            | Step::Rest => {}
        }
        Ok(())
    }

    pub(super) fn expire(&mut self, at: usize) -> Result<(), Refusal> {
        let open = self.stage(at).open_attempt().ok_or(Refusal::NoSuchAttempt)?.clone();
        let detail = String::new();
        match open.kind {
            AttemptKind::Send if guarded(Guard::ExpiryIsUnknown) => {
                self.send_ended(&open.id, SendResult::Unknown { cause: Cause::Expired, detail })
            }
            AttemptKind::Send => {
                self.send_ended(&open.id, SendResult::NotApplied { cause: Cause::Expired, detail, retry_after: None })
            }
            AttemptKind::Read => {
                self.read_ended(&open.id, ReadResult::Failed { cause: Cause::Expired, detail, retry_after: None })
            }
            _ => {
                self.routine = true;
                self.close_lookup(at, &open.id, &LookupResult::Inconclusive { detail }, Some(Cause::Expired));
                Ok(())
            }
        }
    }

    /// Draws the consequences that any change can have.
    pub(super) fn tidy(&mut self) {
        let (context, operation) = (self.context, self.operation());
        if operation.has_ended() && !operation.is_held() {
            operation.handed_off = None;
        }
        if let Some(at) = operation.current_stage().filter(|_| operation.on_probation) {
            let stage = &mut operation.stages[at];
            // Its parts take the probation over, and a read has no effect to approve.
            stage.approval_imposed |= !stage.shape.is_read && !stage.shape.has_parts();
        }
        let waits_for_people = operation.is_attended();
        for stage in operation.stages.iter_mut().filter(|_| !operation.cancelled) {
            stage.review_approval(context);
            // People take their time, so the look-up would no longer be just before the send.
            stage.round.last_lookup_at.take_if(|_| waits_for_people);
        }
        let unsent: Vec<_> = operation.stages.iter().filter(|it| !it.is_settled()).map(|it| it.name.clone()).collect();
        operation.reviews.retain(|review| match &review.question {
            Question::MissingData { stage, .. } => unsent.contains(stage),
            _ => true,
        });
    }
}
