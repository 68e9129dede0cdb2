//! A person's answers to the questions raised at intake.

use super::{
    AccountName, Correction, Digest, Operation, PayloadId, Question, Reason, Refusal, Relation, Review, Ruling, Stage,
    StagePlan, Supplied, Time, Wait, approving::enlist, builder::DecisionBuilder, refusal::require,
};

impl DecisionBuilder<'_> {
    pub(super) fn rule(&mut self, person: AccountName, ruling: Ruling) -> Result<(), Refusal> {
        let now = self.context.now;
        match ruling {
            Ruling::KeepOriginal { event: None } => {
                self.answer(&[Reason::Conflict])?;
                let queue = &mut self.operation().conflict_queue;
                queue.taken = queue.added;
            }
            Ruling::KeepOriginal { event: Some(event) } => drop(self.answer_conflict(&event)?),
            Ruling::Correct { event, contact } => {
                let fingerprint = self.answer_conflict(&event)?;
                // A send that stands keeps its content, so the correction must have another stage to go into.
                let operation = self.operation();
                let is_unsent = |stage: &Stage| !stage.is_settled() && stage.standing_send().is_none();
                require(operation.has_ended() || operation.stages.iter().any(is_unsent), Refusal::InDoubt)?;
                operation.accepted.push(fingerprint);
                operation.take_event(event, contact);
                self.render_again(true)?;
            }
            Ruling::Supply { correction, plans } => {
                let was_unwanted = self.operation().reviews.iter().any(|review| review.question.is_about_when());
                self.answer(&[Reason::MissingData])?;
                self.adopt_templates(&plans);
                let operation = self.operation();
                let has_new_data = correction.is_some();
                if let Some(supplied) = correction {
                    // Their data decides that the workflow runs at all, even if no stage quotes it.
                    if was_unwanted && operation.terms.second_person {
                        operation.put_on_probation(&person);
                    }
                    operation.take_typed_data(person, supplied, now);
                }
                self.render_again(has_new_data)?;
            }
            Ruling::Copy { of, event } => self.mark_copy(&of, event)?,
            Ruling::GoAhead => {
                self.answer(&[Reason::NoKey, Reason::SimilarKey])?;
                self.operation().put_on_probation(&person);
            }
            Ruling::Split { event, id, contact } => {
                self.answer_conflict(&event)?;
                self.split(&person, id, event, contact)?;
            }
        }
        Ok(())
    }

    pub(super) fn answer(&mut self, reasons: &[Reason]) -> Result<(), Refusal> {
        let reviews = &mut self.operation().reviews;
        let before = reviews.len();
        reviews.retain(|review| !reasons.contains(&review.question.reason()));
        require(reviews.len() < before, Refusal::NothingToDecide)
    }

    /// Closes the review of `event`, and returns the event's fingerprint.
    pub(super) fn answer_conflict(&mut self, event: &PayloadId) -> Result<Digest, Refusal> {
        let reviews = &mut self.operation().reviews;
        let found = reviews.iter().enumerate().find_map(|(at, review)| match &review.question {
            Question::Conflict { event: it, fingerprint } if it == event => Some((at, fingerprint.clone())),
            _ => None,
        });
        let (at, fingerprint) = found.ok_or(Refusal::NothingToDecide)?;
        reviews.remove(at);
        Ok(fingerprint)
    }

    fn render_again(&mut self, has_new_data: bool) -> Result<(), Refusal> {
        require(!self.operation().has_ended(), Refusal::NothingToCorrect)?;
        self.look_for_gaps_again();
        if has_new_data {
            self.reconsider_since_last_effect();
        }
        self.operation().stages.iter_mut().filter(|stage| !stage.is_settled()).for_each(Stage::outdate);
        Ok(())
    }

    /// The gap may have been a mistake in a template, since mended.
    pub(super) fn adopt_templates(&mut self, plans: &[StagePlan]) {
        // What a standing send carries was written for the old look-up.
        let is_unsent = |stage: &Stage| stage.standing_send().is_none();
        for stage in self.operation().stages.iter_mut().filter(|stage| !stage.is_settled()) {
            if let Some(plan) = stage.plan_among(plans) {
                stage.approval_planned |= plan.approval && plan.template != stage.template;
                // A wait that it did not have comes too late for a stage that is under way.
                let past = stage.is_used().then_some(Wait { until: Time::UNIX_EPOCH, was_cut_short: false });
                stage.wait = stage.wait.or(past.filter(|_| plan.shape.has_wait()));
                (stage.template, stage.shape) = (plan.template.clone(), plan.shape.clone());
                stage.written_for = if is_unsent(stage) { plan.written_for } else { stage.written_for };
            }
        }
    }
}

impl Stage {
    /// Has it rendered again when its turn comes.
    pub(super) fn outdate(&mut self) {
        self.outdated = self.version.is_some();
        // The new data may name another time, even for a stage whose old one has come.
        let is_from_data = self.shape.has_not_before && !self.is_used();
        self.wait.take_if(|wait| is_from_data && !wait.was_cut_short);
    }
}

impl Operation {
    pub(super) fn put_on_probation(&mut self, sponsor: &AccountName) {
        self.on_probation = true;
        enlist(&mut self.sponsors, sponsor);
    }

    fn take_event(&mut self, event: PayloadId, contact: Option<String>) {
        self.correction = Some(Correction { payload: event, author: None, earlier_authors: Vec::new() });
        self.departs_from = None;
        self.change_contact(contact);
    }

    pub(super) fn take_typed_data(&mut self, author: AccountName, supplied: Supplied, now: Time) {
        if !self.has_typed_data() && self.departs_from.is_none() {
            self.departs_from = Some(self.payload().clone());
        }
        let others = self.correction.iter().flat_map(Correction::authors).filter(|name| **name != author);
        let earlier_authors = others.cloned().collect();
        self.correction = Some(Correction { payload: supplied.payload, author: Some(author), earlier_authors });
        self.change_contact(supplied.contact);
        // A typed key cannot become its identity, but the operation that has that key must not run beside it unseen.
        if let Some(of) =
            supplied.twin.filter(|twin| *twin != self.id && self.linked(Relation::ReissueOf) != Some(twin))
        {
            self.reviews.push(Review { question: Question::SimilarKey { of }, since: now });
        }
    }

    fn change_contact(&mut self, contact: Option<String>) {
        if contact.is_some() && contact != self.contact {
            let old = std::mem::replace(&mut self.contact, contact);
            self.former_contacts.extend(old.filter(|old| !self.former_contacts.contains(old)));
        }
    }
}
