//! Reads, which have no effect and so are never in doubt, and the fields that stages keep.

use super::{
    AccountName, Actor, AttemptId, AttemptKind, Cause, Confirmation, KeptFields, Operation, Outcome, Parts, Proof,
    ReadResult, Reason, Refusal, Round, Settlement, Stage, Standing,
    approving::enlist,
    builder::DecisionBuilder,
    guard::{Guard, guarded},
    permit::may_send,
    refusal::require,
};

impl Stage {
    /// The fields that it should have kept, and lacks.
    pub fn lacking_fields(&self) -> impl Iterator<Item = &String> {
        self.shape.keep.keys().filter(|name| !self.fields.has(name))
    }

    /// It came to an end with no effect, so it can be opened again at no risk.
    pub(super) fn ended_without_effect(&self) -> bool {
        self.shape.is_read && self.is_confirmed() || self.is_left_out()
    }

    /// An effect has been made from its content, or may have been.
    pub(super) fn is_used(&self) -> bool {
        let is_done = self.is_confirmed() && !self.shape.is_read;
        let has_begun = |parts: &Parts| parts.counts.has(Standing::Begun) || parts.awaited + parts.done() > 0;
        is_done || self.standing_send().is_some() || self.parts.as_deref().is_some_and(has_begun)
    }
}

impl Operation {
    /// The later stages that read what this one keeps.
    pub(super) fn resting_on(&self, at: usize) -> Vec<usize> {
        let name = &self.stages[at].name;
        (at + 1..self.stages.len()).filter(|later| self.stages[*later].shape.rests_on.contains(name)).collect()
    }
}

impl DecisionBuilder<'_> {
    /// After a read was rendered. `typists` changed its question, and so had a hand in its answer.
    pub(super) fn prepare_read(&mut self, at: usize, is_new_question: bool, typists: &[AccountName]) {
        let (now, stage) = (self.context.now, self.stage(at));
        match stage.earlier_answer.take().filter(|_| !is_new_question) {
            Some(answer) => stage.settlement = Settlement::confirmed(answer),
            None => {
                (stage.fields, stage.typed_by) = (KeptFields::default(), typists.to_vec());
                stage.round = Round { send_at: Some(now), ..Round::default() };
            }
        }
    }

    pub(super) fn open_read(&mut self, at: usize, actor: &Actor) -> Result<(), Refusal> {
        let context = self.context;
        may_send(&self.decision.operation, at, context)?;
        let policy = context.policy(self.stage(at)).ok_or(Refusal::DestinationRemoved)?;
        let read = self.record(at, AttemptKind::Read, actor, None);
        read.deadline = policy.deadline(context.now);
        self.decision.call = Some((at, read.id.clone()));
        self.stage(at).round.sends += 1;
        Ok(())
    }

    /// An answer that comes after its attempt has expired is dropped: another may have been used by then.
    pub(super) fn read_ended(&mut self, id: &AttemptId, result: ReadResult) -> Result<(), Refusal> {
        let (now, (at, read)) = (self.context.now, self.find(id, AttemptKind::Read)?);
        if !read.is_open() && guarded(Guard::FirstAnswerStands) {
            return Ok(());
        }
        let (outcome, cause, detail) = match &result {
            ReadResult::Answered { detail, .. } => (Outcome::Answered, None, detail.clone()),
            ReadResult::Failed { cause, detail, .. } => (Outcome::Failed, Some(*cause), detail.clone()),
        };
        self.amend(at, id, |read| {
            (read.outcome, read.ended_at, read.cause) = (Some(outcome), Some(now), cause);
            read.detail = Some(detail).filter(|detail| !detail.is_empty());
        });
        match result {
            // The data was corrected meanwhile, so the question may be the wrong one.
            _ if self.stage(at).outdated => {}
            ReadResult::Answered { fields, .. } => self.take_answer(at, Proof::Reply, fields),
            ReadResult::Failed { cause, detail, retry_after } if self.is_excused(at, cause, &detail) => {
                self.schedule_send(at, retry_after, true)
            }
            ReadResult::Failed { cause: Cause::Refused, .. } => self.hold(at, Reason::Refused),
            ReadResult::Failed { retry_after, .. } => self.schedule_send(at, retry_after, false),
        }
        Ok(())
    }

    fn take_answer(&mut self, at: usize, proof: Proof, fields: KeptFields) {
        let (now, stage) = (self.context.now, self.stage(at));
        stage.settlement = Settlement::confirmed(Confirmation { proof, external_id: None, at: now });
        (stage.fields, stage.hold) = (KeptFields::default(), None);
        stage.fields.fill(fields, &stage.shape.keep);
    }

    /// A field that a confirmed stage has never changes. Returns whether it gained one.
    pub(super) fn take_fields(&mut self, at: usize, fields: KeptFields) -> bool {
        let stage = self.stage(at);
        let has_news = stage.is_confirmed() && stage.fields.fill(fields, &stage.shape.keep);
        if has_news {
            self.look_for_gaps_again();
        }
        has_news
    }

    /// A person gives the fields that a record's answer lacked, or the answer of a read that keeps failing.
    pub(super) fn fill_in(&mut self, at: usize, person: &AccountName, fields: KeptFields) -> Result<(), Refusal> {
        if self.stage(at).is_confirmed() {
            require(self.take_fields(at, fields), Refusal::NothingToFillIn)?;
        } else {
            self.take_answer(at, Proof::Person, fields);
        }
        enlist(&mut self.stage(at).typed_by, person);
        Ok(())
    }

    pub(super) fn redraft(&mut self, at: usize) {
        for later in self.operation().resting_on(at).into_iter().filter(|_| guarded(Guard::RedraftOutdates)) {
            self.reconsider(later);
            self.stage(later).approval = None;
        }
        self.reconsider(at);
        self.stage(at).earlier_answer = None;
        self.look_for_gaps_again();
    }

    /// After the data was corrected: what was read or left out since the last effect is worked out again.
    pub(super) fn reconsider_since_last_effect(&mut self) {
        let operation = &self.decision.operation;
        let is_unused = |at: &usize| !operation.stages[*at].is_used() || !guarded(Guard::LeftOutStaysOut);
        let Some(current) = operation.current_stage().filter(is_unused) else { return };
        let earlier = operation.stages[..current].iter().rev();
        let first = current - earlier.take_while(|stage| stage.ended_without_effect() && !stage.is_used()).count();
        if first < current {
            (first..=current).for_each(|at| self.reconsider(at));
        }
    }

    /// Has the stage rendered again. A read whose question stays the same keeps its answer.
    fn reconsider(&mut self, at: usize) {
        let is_suspect = self.operation().suspicion.is_some();
        let stage = self.stage(at);
        if stage.ended_without_effect() {
            stage.earlier_answer = stage.confirmation().cloned();
            (stage.settlement, stage.suspect) = (Settlement::Open, is_suspect && !stage.shape.is_read);
        }
        if !stage.is_settled() {
            stage.outdated = stage.version.is_some();
            // They were about the old content, and would keep the stages before it from running.
            stage
                .hold
                .take_if(|hold| matches!(hold.reason, Reason::Rejected | Reason::Refused | Reason::RetriesExhausted));
            stage.round.sends = 0;
        }
    }
}
