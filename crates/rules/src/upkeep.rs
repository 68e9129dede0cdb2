//! What keeps a record true and lawful over the years: comparisons with the destination, and erasure.

use super::{
    Actor, Digest, Erasure, KeptFields, Operation, Outcome, Proof, Reason, Refusal, Settlement, Stage, StageName,
    builder::DecisionBuilder, refusal::require,
};

impl Stage {
    /// Whether the destination should hold a record with this stage's reference, or may.
    pub fn is_comparable(&self) -> bool {
        let by_hand = self.confirmation().is_some_and(|confirmation| confirmation.proof == Proof::Person);
        self.standing_send().is_some_and(|send| !send.is_open()) && !by_hand
    }
}

impl DecisionBuilder<'_> {
    pub(super) fn compare(&mut self, stage: &StageName) -> Result<(), Refusal> {
        let (context, at) = (self.context, self.stage_named(stage.as_str())?);
        let stage = self.stage(at);
        require(context.policy(stage).is_some_and(|policy| policy.lookup.is_some()), Refusal::NoLookup)?;
        require(stage.open_attempt().is_none(), Refusal::AttemptOpen)?;
        require(stage.is_comparable(), Refusal::NotReached)?;
        require(!context.is_paused(&stage.destination), Refusal::Paused)?;
        self.routine = true;
        self.open_lookup(at, &Actor::Worker)
    }

    /// A person hears of it once, however often the comparison runs.
    pub(super) fn flag_missing(&mut self, stage: &StageName) -> Result<(), Refusal> {
        let at = self.stage_named(stage.as_str())?;
        if let Settlement::Confirmed { found_missing: found_missing @ false, .. } = &mut self.stage(at).settlement {
            *found_missing = true;
            self.hold(at, Reason::Contradicted);
        }
        Ok(())
    }

    pub(super) fn held_contact(&mut self, contact: String) {
        self.routine = true;
        let operation = self.operation();
        let is_forgotten = operation.erased && operation.key.is_none() && operation.contact.is_none();
        if !is_forgotten && operation.contacts().all(|known| *known != contact) {
            operation.former_contacts.push(contact);
        }
    }

    /// What stays is what deduplication and the figures need: ids, keyed digests, states and times.
    pub(super) fn erase(&mut self, erasure: Erasure) -> Result<(), Refusal> {
        require(!self.operation().has_open_attempt(), Refusal::AttemptOpen)?;
        let operation = self.operation();
        // A conflicting event may be another person's request.
        let in_conflict = operation.reviews.iter().any(|review| review.question.reason() == Reason::Conflict);
        require(!in_conflict, Refusal::HeldAtIntake(Reason::Conflict))?;
        // A reissued or split-off operation renders from its forebear's events. Erasure spares a stranger's.
        let own = &self.decision.operation;
        let needs_data = |other: &&Operation| {
            let is_other = |contact| own.contacts().all(|it| it != contact);
            let is_stranger = other.contacts().next().is_some() && other.contacts().all(is_other);
            (!other.has_ended() || other.is_held()) && !(is_stranger && erasure == Erasure::PersonEvenIfOpen)
        };
        // A person's erasure reaches a part only with its lead, which has answered for the rest.
        let follows_lead = own.part.is_some() && erasure != Erasure::Payloads;
        require(follows_lead || !self.linked.iter().any(needs_data), Refusal::NotReached)?;
        // Its request can be reissued for as long as it has its data, and then reads its items' fields.
        let is_needed = !follows_lead && !own.is_shared() && self.lead().is_some_and(|(lead, _)| !lead.erased);
        require(!is_needed, Refusal::NotReached)?;
        let operation = self.operation();
        if erasure == Erasure::PersonEvenIfOpen {
            operation.cancelled = operation.current_stage().is_some();
            operation.reviews.clear();
            self.lift_holds(|_| true);
        }
        let operation = self.operation();
        // Its parts are erased after it, and their holds lifted then.
        let is_held = if erasure == Erasure::PersonEvenIfOpen { operation.has_own_hold() } else { operation.is_held() };
        require(operation.has_ended() && !is_held, Refusal::NotReached)?;
        // Later requests still read a shared effect's fields.
        let keeps_fields = erasure == Erasure::Payloads && operation.is_shared();
        (operation.erased, operation.data_since_erasure) = (true, false);
        if erasure != Erasure::Payloads {
            (operation.key, operation.contact, operation.former_contacts) = (None, None, Vec::new());
        }
        for stage in &mut operation.stages {
            // Templated content is guessable, and its plain digest would confirm a guess.
            stage.version.iter_mut().for_each(|version| version.digest = Digest::new(""));
            stage.approval.iter_mut().for_each(|approval| approval.digest = Digest::new(""));
            stage
                .acceptance
                .iter_mut()
                .for_each(|it| it.reply = it.reply.chars().take_while(char::is_ascii_digit).collect());
            stage.recipients.iter_mut().for_each(|recipient| recipient.address.clear());
            stage.judgements.iter_mut().for_each(|judgement| judgement.values.clear());
            if !keeps_fields {
                stage.fields = KeptFields::default();
            }
            stage.attempts.iter_mut().filter(|it| it.outcome != Some(Outcome::Several)).for_each(|it| it.detail = None);
        }
        Ok(())
    }
}
