//! What each action of a person or a token does, once [`permit`](super::permit) has allowed it.

use super::{
    AccountName, Actor, Approval, Ask, AttemptId, AttemptKind, Channel, Content, Digest, Finding, Freed, LookupResult,
    OperationId, Outcome, Proof, Reason, Refusal, Round, Settlement, Stage,
    approving::enlist,
    builder::DecisionBuilder,
    guard::{Guard, guarded},
    refusal::require,
};

impl DecisionBuilder<'_> {
    pub(super) fn ask(&mut self, actor: &Actor, request: Ask) -> Result<(), Refusal> {
        let now = self.context.now;
        let at = request.stage().map_or(Err(Refusal::NoSuchStage), |name| self.stage_named(name.as_str()));
        let person = || actor.person().cloned().ok_or(Refusal::PeopleOnly);
        match request {
            Ask::Verify { .. } => self.open_lookup(at?, actor)?,
            Ask::Resume { .. } => self.resume(at?, actor)?,
            Ask::Reserve { .. } => self.open_send(at?, actor)?,
            Ask::HandOff { to, .. } => {
                self.record(at?, AttemptKind::HandOff, actor, Some(Outcome::HandedOff));
                self.operation().owner = Some(to);
                self.operation().handed_off = Some(now);
            }
            Ask::Resolve { finding, .. } => self.resolve(at?, person()?, finding)?,
            Ask::Approve { digest, .. } => self.approve(at?, person()?, &digest)?,
            Ask::Reject { .. } => self.hold(at?, Reason::Rejected),
            Ask::Withdraw { .. } => self.stage(at?).approval = None,
            Ask::Edit { content, .. } => self.edit(at?, actor, content)?,
            Ask::SendNow { .. } => self.send_now(at?),
            Ask::FillIn { fields, .. } => self.fill_in(at?, &person()?, fields)?,
            Ask::Redraft { .. } => self.redraft(at?),
            Ask::PrepareAgain { plans, seen, .. } => self.prepare_again(&plans, seen.as_ref())?,
            Ask::Decide(ruling) => self.rule(person()?, ruling)?,
            Ask::Reissue { id, again, correction } => self.reissue(person()?, id, &again, correction)?,
            Ask::Cancel => self.cancel(),
            Ask::Release => self.release(),
            Ask::Acknowledge => self.lift_holds(Reason::is_acknowledgeable),
            Ask::Take => self.operation().owner = Some(person()?),
            Ask::Note => {}
        }
        Ok(())
    }

    fn resume(&mut self, at: usize, actor: &Actor) -> Result<(), Refusal> {
        let (context, now) = (self.context, self.context.now);
        self.operation().handed_off = None;
        let stage = self.stage(at);
        stage.hold = None;
        if stage.shape.is_read {
            return self.open_read(at, actor);
        }
        if stage.channel == Channel::External {
            // Only the caller can perform it, so it is offered to the caller again.
            stage.round = Round { sends: 0, send_at: Some(now), ..stage.round };
            return Ok(());
        }
        let Some(policy) = context.policy(stage).filter(|policy| stage.last_lookup_due(policy, context).is_some())
        else {
            return self.open_send(at, actor);
        };
        // The worker makes the one send, once the look-up has found nothing.
        let sends = stage.round.sends.min(policy.retry.attempts.saturating_sub(1));
        stage.round = Round { sends, lookups: 1, send_at: Some(now), ..Round::default() };
        self.open_lookup(at, actor)
    }

    /// One step, so that an empty look-up cannot free a send that the person says took effect. Returns the person.
    pub(super) fn checked(
        &mut self,
        id: &AttemptId,
        result: LookupResult,
        finding: Option<Finding>,
    ) -> Result<Actor, Refusal> {
        let (at, lookup) = self.find(id, AttemptKind::Lookup)?;
        let person = lookup.actor.person().cloned().ok_or(Refusal::PeopleOnly)?;
        if matches!(result, LookupResult::Found { .. } | LookupResult::Several { .. }) {
            self.lookup_ended(id, result)?;
            return Ok(lookup.actor);
        }
        // Once the look-up has expired, anything may have been sent since the person looked.
        require(lookup.is_open(), Refusal::Stale { by: None })?;
        self.close_lookup(at, id, &result, None);
        let stage = self.stage(at);
        let still_applies =
            |it: &Finding| !stage.is_confirmed() && (*it != Finding::NotApplied || stage.doubt().is_some());
        if let Some(finding) = finding.filter(still_applies) {
            self.resolve(at, person, finding)?;
        }
        Ok(lookup.actor)
    }

    fn resolve(&mut self, at: usize, person: AccountName, finding: Finding) -> Result<(), Refusal> {
        let now = self.context.now;
        let actor = Actor::Person(person.clone());
        match finding {
            Finding::Applied { external_id, shared, fields } => {
                require(!self.stage(at).shape.is_read, Refusal::IsRead)?;
                if let Some(by) = external_id.as_ref().filter(|_| !shared).and_then(|id| self.holder_of(at, id)) {
                    return Err(Refusal::RecordTaken { by });
                }
                self.record(at, AttemptKind::Resolve, &actor, Some(Outcome::Applied)).external_id = external_id.clone();
                self.confirm(at, Proof::Person, external_id, None);
                if self.take_fields(at, fields) {
                    enlist(&mut self.stage(at).typed_by, &person);
                }
            }
            Finding::NotApplied => {
                require(self.stage(at).doubt().is_some(), Refusal::NothingInDoubt)?;
                self.record(at, AttemptKind::Resolve, &actor, Some(Outcome::NotApplied));
                self.lift_doubt(at, Freed::Attested);
                let stage = self.stage(at);
                (stage.approval, stage.approval_imposed, stage.attested_by) = (None, true, Some(person));
                stage.round = Round { send_at: Some(now), ..Round::default() };
            }
            Finding::Skip => {
                require(!self.stage(at).is_skipped(), Refusal::Skipped)?;
                require(!self.operation().cancelled, Refusal::Cancelled)?;
                self.record(at, AttemptKind::Resolve, &actor, Some(Outcome::Skipped));
                let stage = self.stage(at);
                (stage.settlement, stage.hold) = (Settlement::Skipped, None);
            }
        }
        Ok(())
    }

    /// Another operation that has the record `id` at this stage's destination and action. People type ids in either case.
    fn holder_of(&self, at: usize, id: &str) -> Option<OperationId> {
        let own = &self.decision.operation.stages[at];
        let has_it = |stage: &Stage| {
            (&stage.destination, &stage.shape.action) == (&own.destination, &own.shape.action)
                && stage.external_id().is_some_and(|it| it.eq_ignore_ascii_case(id))
        };
        self.linked.iter().find(|other| other.stages.iter().any(has_it)).map(|other| other.id.clone())
    }

    fn approve(&mut self, at: usize, by: AccountName, seen: &Digest) -> Result<(), Refusal> {
        let now = self.context.now;
        let lapses_at = now + self.operation().terms.approval_valid_for;
        let stage = self.stage(at);
        let digest = stage.version.as_ref().ok_or(Refusal::NotReached)?.digest.clone();
        require(digest == *seen || !guarded(Guard::ApprovalNamesVersion), Refusal::VersionChanged)?;
        (stage.approval, stage.voided_approval) = (Some(Approval { digest, by, at: now, lapses_at }), None);
        if stage.rests_on_attestation() {
            stage.round = Round { sends: stage.round.sends, send_at: stage.round.send_at, ..Round::default() };
        }
        stage.hold.take_if(|hold| hold.reason == Reason::Rejected);
        stage.round.send_at = stage.round.send_at.max(Some(now));
        Ok(())
    }

    fn edit(&mut self, at: usize, author: &Actor, content: Content) -> Result<(), Refusal> {
        let sends_mail = self.stage(at).channel == Channel::Smtp;
        require(sends_mail == matches!(content, Content::Mail(_)) && !content.is_read(), Refusal::WrongContent)?;
        let earlier_authors = self.stage(at).unapproved_authors();
        if self.new_version(at, content, author.clone(), earlier_authors) {
            self.stage(at).approval_imposed = true;
        }
        Ok(())
    }

    /// A conflicting event is another request, which cancelling this one must not drop.
    pub(super) fn cancel(&mut self) {
        self.operation().cancelled = true;
        self.operation().reviews.retain(|review| review.question.reason() == Reason::Conflict);
        self.lift_holds(|_| true);
    }

    fn release(&mut self) {
        let now = self.context.now;
        self.operation().handed_off = None;
        self.lift_holds(|reason| reason == Reason::Unclaimed);
        if let Some(at) = self.operation().current_stage() {
            let round = &mut self.stage(at).round;
            round.send_at = round.send_at.max(Some(now));
        }
    }

    pub(super) fn lift_holds(&mut self, which: impl Fn(Reason) -> bool) {
        for stage in &mut self.operation().stages {
            stage.hold.take_if(|hold| which(hold.reason));
        }
    }

    pub(super) fn disown(&mut self, account: &AccountName) {
        self.operation().owner.take_if(|owner| owner == account);
    }
}
