//! Operations that stand for one another: copies, splits and reissues. They are locked and decided together.

use super::{
    AccountName, Command, Confirmation, Counts, Epochs, ItemsOf, Link, Opening, Operation, OperationId, Parts,
    PayloadId, Proof, Reason, Refusal, Relation, Settlement, Stage, StageName, Supplied, Suspicion, Time,
    builder::DecisionBuilder,
    guard::{Guard, guarded},
    nothing_unknown,
    refusal::require,
};

/// A further operation that [`decide`](super::decide) needs in `linked` for `command`. Ask until there is none.
pub fn next_to_lock<'a>(
    operation: &'a Operation,
    linked: &[&'a Operation],
    command: &'a Command,
) -> Option<&'a OperationId> {
    let is_followed = |link: &&Link| {
        link.relation == Relation::ReissuedAs
            || link.relation == Relation::SplitInto && matches!(command, Command::Erase(_))
    };
    let held = || std::iter::once(operation).chain(linked.iter().copied());
    let followed = held().flat_map(|it| &it.links).filter(is_followed).map(|link| &link.operation);
    let lead = operation.part.as_ref().map(|part| &part.lead);
    lead.into_iter().chain(followed).chain(command.named_original()).find(|id| held().all(|it| it.id != **id))
}

fn among<'a>(linked: &[&'a Operation], id: &OperationId) -> Option<&'a Operation> {
    linked.iter().copied().find(|other| other.id == *id)
}

/// The operation's reissue, that one's reissue, and so on.
pub(super) fn reissues_of<'a>(operation: &Operation, linked: &[&'a Operation]) -> Vec<&'a Operation> {
    let next = |of: &Operation| among(linked, of.linked(Relation::ReissuedAs)?);
    std::iter::successors(next(operation), |reissue| next(reissue)).collect()
}

impl Stage {
    fn carry_over(&mut self, old: &Self, now: Time) {
        let carried = |it| Settlement::confirmed(Confirmation { proof: Proof::CarriedOver, at: now, ..it });
        self.settlement = old.confirmation().cloned().map_or_else(|| old.settlement.clone(), carried);
        (self.fields, self.typed_by) = (old.fields.clone(), old.typed_by.clone());
        (self.judgements, self.items_of) = (old.judgements.clone(), old.items_of.clone());
        // The original goes on leading them.
        let unled = |it: &Parts| Parts { counts: Counts::default(), skipped_elsewhere: it.skipped(), ..it.clone() };
        self.parts = old.parts.as_deref().map(unled).map(Box::new);
    }

    fn run_again(&mut self, old: &Self, original: &Operation) {
        // A time that the data gives is read again, since the data may have been corrected.
        self.wait = old.wait.filter(|wait| wait.was_cut_short || !old.shape.has_not_before);
        if old.is_confirmed() {
            return;
        }
        if !old.shape.has_parts() && (old.attested_by.is_some() || old.met_restore()) {
            self.tried_by = [&old.tried_by[..], std::slice::from_ref(&original.id)].concat();
        }
        // If every item was skipped, there is none to spare, and a person has asked for them.
        if old.shape.for_each && !old.is_skipped() && guarded(Guard::ReissueKeepsItems) {
            let operation = original.item_owner(old).clone();
            self.items_of = Some(ItemsOf { operation, by_position: old.fixed_list().cloned() });
        }
    }
}

impl DecisionBuilder<'_> {
    /// Changes a linked operation, as part of this decision.
    fn change_linked(&mut self, other: &Operation, alter: impl FnOnce(&mut DecisionBuilder)) {
        let mut change = DecisionBuilder::of(other, &[], self.context);
        alter(&mut change);
        self.decision.linked.push(change.decision.operation);
    }

    /// The request lives on only if the original, or its latest reissue, has run or still can.
    pub(super) fn mark_copy(&mut self, of: &OperationId, event: Option<PayloadId>) -> Result<(), Refusal> {
        let own = &self.decision.operation;
        require(*of != own.id, Refusal::CopyOfItself)?;
        let named = among(self.linked, of).ok_or(Refusal::NoSuchOriginal)?;
        let original = reissues_of(named, self.linked).pop().unwrap_or(named);
        require(named.part.is_none(), Refusal::NoSuchOriginal)?;
        require(named.workflow == own.workflow, Refusal::OriginalInOtherWorkflow)?;
        require(original.linked(Relation::ReissuedAs) != Some(&own.id), Refusal::CopyOfItself)?;
        if guarded(Guard::OriginalStillRuns) {
            require(original.linked(Relation::CopyOf).is_none(), Refusal::OriginalIsCopy)?;
            require(!original.cancelled, Refusal::OriginalCancelled)?;
        }
        if let Some(event) = event {
            return self.answer_conflict(&event).map(drop);
        }
        self.answer(&[Reason::NoKey, Reason::SimilarKey, Reason::MissingData])?;
        require(!self.operation().has_open_attempt(), Refusal::AttemptOpen)?;
        self.cancel();
        self.operation().links.push(Link { relation: Relation::CopyOf, operation: of.clone() });
        // That makes any open form of the original stale, so nobody cancels it as the spare one.
        let copy = Link { relation: Relation::OriginalOf, operation: self.operation().id.clone() };
        self.change_linked(original, |original| original.operation().links.push(copy));
        Ok(())
    }

    pub(super) fn split(
        &mut self,
        person: &AccountName,
        id: OperationId,
        event: PayloadId,
        contact: Option<String>,
    ) -> Result<(), Refusal> {
        nothing_unknown(self.operation())?;
        self.create_offspring(person, id, (Relation::SplitInto, Relation::SplitFrom), |offspring, original| {
            (offspring.first_event, offspring.contact) = (event, contact);
            offspring.departs_from = Some(original.payload().clone());
        });
        Ok(())
    }

    pub(super) fn reissue(
        &mut self,
        person: AccountName,
        id: OperationId,
        again: &[StageName],
        correction: Option<Supplied>,
    ) -> Result<(), Refusal> {
        let now = self.context.now;
        again.iter().try_for_each(|name| self.stage_named(name.as_str()).map(drop))?;
        let carries_over = |stage: &Stage| stage.is_settled() && !again.contains(&stage.name);
        let mut carried: Vec<_> = self.operation().stages.iter().map(carries_over).collect();
        require(carried.contains(&false), Refusal::NothingToReissue)?;
        // What was read or left out on the way to a stage that runs may be otherwise with corrected data.
        for at in (1..carried.len()).rev().filter(|_| correction.is_some()) {
            carried[at - 1] &= carried[at] || !self.stage(at - 1).ended_without_effect();
        }
        self.create_offspring(&person, id, (Relation::ReissuedAs, Relation::ReissueOf), |offspring, original| {
            offspring.correction = original.correction.clone();
            offspring.departs_from = original.departs_from.clone();
            offspring.former_contacts = original.former_contacts.clone();
            // Reissuing what one began, before anyone has approved it, does not make it another's.
            original.sponsors.iter().filter(|_| original.on_probation).for_each(|it| offspring.put_on_probation(it));
            if let Some(supplied) = correction {
                offspring.take_typed_data(person.clone(), supplied, now);
            }
            for ((stage, old), is_carried) in offspring.stages.iter_mut().zip(&original.stages).zip(carried) {
                // Whoever attested an absence does not get to approve the new send by reissuing it.
                stage.attested_by = old.attested_by.clone();
                stage.approval_imposed = old.attested_by.is_some();
                if is_carried {
                    stage.carry_over(old, now);
                } else {
                    stage.run_again(old, original);
                }
            }
        });
        if guarded(Guard::ReissueCancelsOriginal) {
            self.operation().cancelled = self.operation().current_stage().is_some();
        }
        self.lift_holds(|_| true);
        Ok(())
    }

    /// `relations` are the original's to the offspring, and the offspring's to the original.
    fn create_offspring(
        &mut self,
        sponsor: &AccountName,
        id: OperationId,
        relations: (Relation, Relation),
        shape: impl FnOnce(&mut Operation, &Operation),
    ) {
        let (now, epochs) = (self.context.now, self.context.epochs);
        let original = self.operation();
        let opening = Opening {
            id: id.clone(),
            workflow: original.workflow.clone(),
            workflow_version: original.workflow_version,
            key: original.key.clone(),
            contact: original.contact.clone(),
            owner: original.owner.clone(),
            terms: original.terms,
            event: original.first_event.clone(),
            fingerprint: None,
            stages: original.stages.iter().map(Stage::plan).collect(),
        };
        let mut offspring = Operation::open(opening, now, Epochs { window: None, ..epochs });
        offspring.put_on_probation(sponsor);
        offspring.on_probation = guarded(Guard::OffspringOnProbation);
        offspring.links.push(Link { relation: relations.1, operation: original.id.clone() });
        shape(&mut offspring, original);
        // A restore may have forgotten the original's own sends, or an earlier offspring with another id.
        let epoch = original.suspicion().map(|suspicion| suspicion.epoch).or(epochs.window);
        if let Some(epoch) = epoch.filter(|_| guarded(Guard::OffspringInheritDoubt)) {
            offspring.suspect(Suspicion { epoch, under_other_reference: true });
        }
        original.links.push(Link { relation: relations.0, operation: id });
        self.decision.offspring = Some(offspring);
    }

    /// A reissue was made in the belief that a stage had not happened. Late proof that it did must reach the reissue.
    pub(super) fn stop_reissues_of_proven_stages(&mut self, before: &Operation) {
        let mut stages = before.stages.iter().zip(&self.decision.operation.stages);
        let Some(at) = stages.position(|(old, new)| new.is_confirmed() && !old.is_confirmed()) else { return };
        for reissue in reissues_of(before, self.linked) {
            self.change_linked(reissue, |reissue| reissue.done_by_original(at));
        }
    }

    fn done_by_original(&mut self, at: usize) {
        let cancelled = self.operation().cancelled;
        let stage = self.stage(at);
        stage.tried_by.clear();
        if stage.standing_send().is_some() {
            self.hold(at, Reason::Doubled);
        } else if !stage.is_settled() && !cancelled {
            (stage.approval, stage.approval_imposed) = (None, true);
            self.hold(at, Reason::Contradicted);
        }
    }
}
