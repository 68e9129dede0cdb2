//! The steps that the automation takes by itself.

use super::{
    Actor, AttemptKind, Cause, Content, Deviation, Gap, LookupResult, Question, Refusal, Review, SendResult, Step,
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
            Step::Send { .. } | Step::Lookup { .. } | Step::AwaitCaller { .. } if paused => {}
            Step::Send { .. } => self.open_send(at, &Actor::Worker)?,
            Step::Lookup { .. } => {
                self.routine = true;
                self.stage(at).round.lookups += 1;
                self.open_lookup(at, &Actor::Worker)?;
            }
            Step::AwaitCaller { reason, .. } => self.hold(at, reason),
            Step::Render { .. } | Step::AwaitApproval { .. } | Step::Rest => {}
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
            _ => {
                self.routine = true;
                self.close_lookup(at, &open.id, &LookupResult::Inconclusive { detail }, Some(Cause::Expired));
                Ok(())
            }
        }
    }

    pub(super) fn rendered(
        &mut self,
        at: usize,
        content: Result<Content, Gap>,
        deviation: Deviation,
    ) -> Result<(), Refusal> {
        let now = self.context.now;
        let name = self.operation().stages.get(at).ok_or(Refusal::NoSuchStage)?.name.clone();
        match content {
            Err(gap) => {
                let question = Question::MissingData { stage: name, gap };
                self.operation().reviews.push(Review { question, since: now });
            }
            Ok(_) if next_step(&self.decision.operation, self.context) != (Step::Render { stage: at }) => {
                return Err(Refusal::NotReached);
            }
            Ok(content) => {
                let operation = self.operation();
                let typists: Vec<_> = operation.correction.iter().flat_map(|it| it.authors()).cloned().collect();
                // What one person typed is an edit like any other. So is the address of an event that they split off.
                let is_edit =
                    deviation == Deviation::Recipients || deviation == Deviation::Content && operation.has_typed_data();
                let stage = self.stage(at);
                stage.outdated = false;
                stage.approval_imposed |= is_edit && guarded(Guard::SuppliedDataNeedsApproval);
                self.new_version(at, content, typists.last().cloned().map_or(Actor::Worker, Actor::Person), typists);
            }
        }
        Ok(())
    }

    /// Draws the consequences that any change can have.
    pub(super) fn tidy(&mut self) {
        let (context, operation) = (self.context, self.operation());
        if operation.has_ended() && !operation.is_held() {
            operation.handed_off = None;
        }
        if let Some(at) = operation.current_stage().filter(|_| operation.on_probation) {
            operation.stages[at].approval_imposed = true;
        }
        let waits_for_people = operation.is_held() || operation.handed_off.is_some();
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
