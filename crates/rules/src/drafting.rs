//! Taking over what a stage was rendered to: its wait, its conditions and its content.

use super::{
    AccountName, Actor, Deviation, Digest, Draft, Gap, Judgement, Listing, Operation, Prepared, Question, Reason,
    Refusal, Review, Settlement, Step, Time, Wait,
    approving::enlist,
    builder::DecisionBuilder,
    guard::{Guard, guarded},
    next_step,
    prepared::wants_approval,
    refusal::require,
};

/// Who had a hand in what a stage is rendered from.
pub(super) struct Hands {
    /// Of the operation's data, the latest last.
    typists: Vec<AccountName>,
    has_typed_data: bool,
    /// Of kept fields that the stage reads, where a second person must see them.
    fillers: Vec<AccountName>,
}

impl Hands {
    pub fn of(operation: &Operation, at: usize) -> Self {
        let rests_on = &operation.stages[at].shape.rests_on;
        let read = operation.stages.iter().filter(|it| rests_on.contains(&it.name) && operation.terms.second_person);
        Self {
            typists: operation.correction.iter().flat_map(|it| it.authors()).cloned().collect(),
            has_typed_data: operation.has_typed_data(),
            fillers: read.flat_map(|it| &it.typed_by).cloned().collect(),
        }
    }
}

impl DecisionBuilder<'_> {
    pub(super) fn rendered(&mut self, at: usize, prepared: Result<Prepared, Gap>) -> Result<(), Refusal> {
        let stage = self.operation().stages.get(at).ok_or(Refusal::NoSuchStage)?;
        let (name, lacks_wait) = (stage.name.clone(), stage.lacks_wait());
        let taken = match prepared {
            Ok(prepared) => {
                let is_due = next_step(&self.decision.operation, self.context) == Step::Render { stage: at };
                require(is_due && lacks_wait == matches!(prepared, Prepared::Wait { .. }), Refusal::NotReached)?;
                require(prepared.fits(&self.stage(at).shape), Refusal::WrongContent)?;
                self.take_prepared(at, prepared)
            }
            Err(gap) => Err(gap),
        };
        if let Err(gap) = taken {
            let review = Review { question: Question::MissingData { stage: name, gap }, since: self.context.now };
            self.operation().reviews.push(review);
        }
        Ok(())
    }

    fn take_prepared(&mut self, at: usize, prepared: Prepared) -> Result<(), Gap> {
        match prepared {
            Prepared::Wait { not_before } => self.begin_wait(at, not_before),
            Prepared::LeftOut(when) => self.leave_out(at, when),
            Prepared::One(draft) => self.take_draft(at, draft, &Hands::of(&self.decision.operation, at)),
            Prepared::Parts(listing) => return self.list_parts(at, &listing),
        }
        Ok(())
    }

    fn begin_wait(&mut self, at: usize, not_before: Option<Time>) {
        let (now, operation) = (self.context.now, self.operation());
        let start = operation.stages[..at].last().map_or(Some(operation.created_at), |before| before.settled_at());
        let after = operation.stages[at].shape.after.map(|after| start.unwrap_or(now) + after);
        operation.stages[at].wait =
            after.max(not_before).or(Some(now)).map(|until| Wait { until, was_cut_short: false });
    }

    fn leave_out(&mut self, at: usize, when: Judgement) {
        if self.stage(at).parts.is_some() {
            let nothing = Listing { items: Vec::new(), by_position: None, when: None };
            self.begin_listing(at, &nothing, Digest::new(""), 0);
        }
        let (now, stage) = (self.context.now, self.stage(at));
        (stage.settlement, stage.judgements) = (Settlement::LeftOut { at: now }, vec![when]);
        stage.fields = Default::default();
        stage.hold.take_if(|hold| !hold.reason.is_acknowledgeable());
    }

    pub(super) fn take_draft(&mut self, at: usize, draft: Draft, hands: &Hands) {
        let Draft { content, judgements, deviation } = draft;
        // What one person typed is an edit like any other. So is the address of an event that they split off.
        let is_edit = matches!(deviation, Deviation::Recipients | Deviation::Edit)
            || deviation == Deviation::Content && hands.has_typed_data;
        let stage = self.stage(at);
        stage.outdated = false;
        stage.approval_imposed |= is_edit && guarded(Guard::SuppliedDataNeedsApproval);
        stage.approval_imposed |= !hands.fillers.is_empty() && guarded(Guard::TypedFieldsNeedApproval);
        // Other data can call for an approval, but cannot call one off.
        stage.approval_imposed |= wants_approval(&stage.judgements) && !wants_approval(&judgements);
        stage.judgements = judgements;
        let mut people = hands.typists.clone();
        hands.fillers.iter().for_each(|person| enlist(&mut people, person));
        let is_new =
            self.new_version(at, content, hands.typists.last().cloned().map_or(Actor::Worker, Actor::Person), people);
        if self.stage(at).shape.is_read {
            self.prepare_read(at, is_new, if is_edit { &hands.typists } else { &[] });
        }
    }

    /// A gap may have closed. If it has not, rendering finds it again.
    pub(super) fn look_for_gaps_again(&mut self) {
        self.operation()
            .reviews
            .retain(|it| it.question.reason() != Reason::MissingData || it.question.is_about_when());
    }

    pub(super) fn send_now(&mut self, at: usize) {
        self.stage(at).wait = Some(Wait { until: self.context.now, was_cut_short: true });
    }
}
