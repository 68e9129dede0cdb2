//! Questions raised at intake, a person's answers to them, and the operations that grow out of another.

use super::{
    AccountName, Confirmation, Correction, Digest, Epochs, Link, Opening, Operation, OperationId, PayloadId, Proof,
    Question, Reason, Refusal, Relation, Review, Ruling, Stage, StageName, StagePlan, Suspicion, decide::Change,
    nothing_unknown, permit::require,
};

impl Change<'_> {
    /// The same other data opens one review, however often it arrives.
    pub(super) fn dispute(&mut self, event: PayloadId, fingerprint: Digest) {
        let since = self.context.now;
        let operation = self.operation();
        if !operation.accepted.contains(&fingerprint) && !operation.disputed.contains(&fingerprint) {
            operation.disputed.push(fingerprint.clone());
            operation.reviews.push(Review { question: Question::Conflict { event, fingerprint }, since });
        }
    }

    pub(super) fn resembles(&mut self, of: OperationId) {
        let since = self.context.now;
        if self.operation().linked(Relation::ReissueOf) != Some(&of) {
            self.operation().reviews.push(Review { question: Question::SimilarKey { of }, since });
        }
    }

    pub(super) fn rule(&mut self, person: AccountName, ruling: Ruling) -> Result<(), Refusal> {
        match ruling {
            Ruling::KeepOriginal { event: None } => self.answer(&[Reason::Conflict])?,
            Ruling::KeepOriginal { event: Some(event) } => drop(self.answer_conflict(&event)?),
            Ruling::Correct { event } => {
                let fingerprint = self.answer_conflict(&event)?;
                // A send that stands keeps its content, so the correction must have another stage to go into.
                let operation = self.operation();
                let is_unsent = |stage: &Stage| !stage.is_settled() && stage.standing_send().is_none();
                require(operation.has_ended() || operation.stages.iter().any(is_unsent), Refusal::InDoubt)?;
                operation.accepted.push(fingerprint);
                self.correct(Some(Correction { payload: event, author: None }))?;
            }
            Ruling::Supply { correction, plans } => {
                self.answer(&[Reason::MissingData])?;
                self.adopt_templates(&plans);
                self.correct(correction.map(|payload| Correction { payload, author: Some(person) }))?;
            }
            Ruling::Copy { of, event } => self.mark_copy(of, event)?,
            Ruling::GoAhead => {
                self.answer(&[Reason::NoKey, Reason::SimilarKey])?;
                self.operation().on_probation = true;
            }
            Ruling::Split { event, id, contact } => {
                self.answer_conflict(&event)?;
                nothing_unknown(self.operation())?;
                self.beget(id, Relation::SplitInto, Relation::SplitFrom, |offspring, _| {
                    (offspring.first_event, offspring.contact) = (event, contact);
                });
            }
        }
        Ok(())
    }

    fn answer(&mut self, reasons: &[Reason]) -> Result<(), Refusal> {
        let reviews = &mut self.operation().reviews;
        let before = reviews.len();
        reviews.retain(|review| !reasons.contains(&review.question.reason()));
        require(reviews.len() < before, Refusal::NothingToDecide)
    }

    /// Closes the review of `event`, and returns the event's fingerprint.
    fn answer_conflict(&mut self, event: &PayloadId) -> Result<Digest, Refusal> {
        let reviews = &mut self.operation().reviews;
        let found = reviews.iter().enumerate().find_map(|(at, review)| match &review.question {
            Question::Conflict { event: it, fingerprint } if it == event => Some((at, fingerprint.clone())),
            _ => None,
        });
        let (at, fingerprint) = found.ok_or(Refusal::NothingToDecide)?;
        reviews.remove(at);
        Ok(fingerprint)
    }

    fn correct(&mut self, correction: Option<Correction>) -> Result<(), Refusal> {
        let operation = self.operation();
        require(!operation.has_ended(), Refusal::NothingToCorrect)?;
        operation.correction = correction.or(operation.correction.take());
        // The door looks for gaps afresh in the new data.
        operation.reviews.retain(|it| it.question.reason() != Reason::MissingData || it.question.is_about_when());
        for stage in operation.stages.iter_mut().filter(|stage| !stage.is_settled()) {
            stage.outdated = stage.version.is_some();
        }
        Ok(())
    }

    /// The gap may have been a mistake in a template, since mended.
    fn adopt_templates(&mut self, plans: &[StagePlan]) {
        for stage in self.operation().stages.iter_mut().filter(|stage| !stage.is_settled()) {
            let same = |plan: &&StagePlan| {
                (&plan.name, &plan.destination, plan.channel) == (&stage.name, &stage.destination, stage.channel)
            };
            if let Some(plan) = plans.iter().find(same) {
                stage.template = plan.template.clone();
            }
        }
    }

    fn mark_copy(&mut self, of: OperationId, event: Option<PayloadId>) -> Result<(), Refusal> {
        require(of != self.operation().id, Refusal::CopyOfItself)?;
        if let Some(event) = event {
            return self.answer_conflict(&event).map(drop);
        }
        self.answer(&[Reason::NoKey, Reason::SimilarKey, Reason::MissingData])?;
        require(!self.operation().has_open_attempt(), Refusal::AttemptOpen)?;
        self.cancel();
        self.operation().links.push(Link { relation: Relation::CopyOf, operation: of });
        Ok(())
    }

    pub(super) fn reissue(
        &mut self,
        person: AccountName,
        id: OperationId,
        again: &[StageName],
        correction: Option<PayloadId>,
    ) -> Result<(), Refusal> {
        let now = self.context.now;
        again.iter().try_for_each(|name| self.stage_named(name.as_str()).map(drop))?;
        let carries_over = |stage: &Stage| stage.is_settled() && !again.contains(&stage.name);
        require(!self.operation().stages.iter().all(carries_over), Refusal::NothingToReissue)?;
        self.beget(id, Relation::ReissuedAs, Relation::ReissueOf, |offspring, original| {
            let supplied = correction.map(|payload| Correction { payload, author: Some(person) });
            offspring.correction = supplied.or(original.correction.clone());
            for (stage, old) in offspring.stages.iter_mut().zip(&original.stages) {
                // Whoever attested an absence does not get to approve the new send by reissuing it.
                stage.attested_by = old.attested_by.clone();
                stage.approval_imposed = old.attested_by.is_some();
                if carries_over(old) {
                    stage.skipped = old.skipped;
                    stage.confirmation = (old.confirmation.clone()).map(|confirmation| Confirmation {
                        proof: Proof::CarriedOver,
                        at: now,
                        ..confirmation
                    });
                }
            }
        });
        self.operation().cancelled = self.operation().current_stage().is_some();
        self.lift_holds(|_| true);
        Ok(())
    }

    /// The operation that this one reissues turns out to have done `stage` after all.
    pub(super) fn forestalled(&mut self, stage: &StageName) -> Result<(), Refusal> {
        let (at, cancelled) = (self.stage_named(stage.as_str())?, self.operation().cancelled);
        let stage = self.stage(at);
        if stage.standing_send().is_some() {
            self.hold(at, Reason::Doubled);
        } else if !stage.is_settled() && !cancelled {
            (stage.approval, stage.approval_imposed) = (None, true);
            self.hold(at, Reason::Contradicted);
        }
        Ok(())
    }

    fn beget(&mut self, id: OperationId, to: Relation, from: Relation, shape: impl FnOnce(&mut Operation, &Operation)) {
        let (now, epochs) = (self.context.now, self.context.epochs);
        let original = self.operation();
        let opening = Opening {
            id: id.clone(),
            workflow: original.workflow.clone(),
            key: original.key.clone(),
            contact: original.contact.clone(),
            owner: original.owner.clone(),
            terms: original.terms,
            event: original.first_event.clone(),
            fingerprint: None,
            question: None,
            stages: original.stages.iter().map(Stage::plan).collect(),
        };
        let mut offspring = Operation::open(opening, now, Epochs { window: None, ..epochs });
        offspring.on_probation = true;
        offspring.links.push(Link { relation: from, operation: original.id.clone() });
        shape(&mut offspring, original);
        if let Some(Suspicion { epoch, .. }) = original.suspicion() {
            offspring.suspect(Suspicion { epoch, under_other_reference: true });
        }
        original.links.push(Link { relation: to, operation: id });
        self.decision.offspring = Some(offspring);
    }
}
