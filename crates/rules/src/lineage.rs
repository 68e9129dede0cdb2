//! Operations that stand for one another: copies, splits and reissues. They are locked and decided together.

use super::{
    AccountName, Command, Confirmation, Epochs, Link, Opening, Operation, OperationId, PayloadId, Proof, Reason,
    Refusal, Relation, Settlement, Stage, StageName, Supplied, Suspicion,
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
    followed.chain(command.named_original()).find(|id| held().all(|it| it.id != **id))
}

fn among<'a>(linked: &[&'a Operation], id: &OperationId) -> Option<&'a Operation> {
    linked.iter().copied().find(|other| other.id == *id)
}

/// The operation's reissue, that one's reissue, and so on.
pub(super) fn reissues_of<'a>(operation: &Operation, linked: &[&'a Operation]) -> Vec<&'a Operation> {
    let next = |of: &Operation| among(linked, of.linked(Relation::ReissuedAs)?);
    std::iter::successors(next(operation), |reissue| next(reissue)).collect()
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
        require(!self.operation().stages.iter().all(carries_over), Refusal::NothingToReissue)?;
        self.create_offspring(&person, id, (Relation::ReissuedAs, Relation::ReissueOf), |offspring, original| {
            offspring.correction = original.correction.clone();
            offspring.departs_from = original.departs_from.clone();
            offspring.former_contacts = original.former_contacts.clone();
            // Reissuing what one began, before anyone has approved it, does not make it another's.
            original.sponsors.iter().filter(|_| original.on_probation).for_each(|it| offspring.put_on_probation(it));
            if let Some(supplied) = correction {
                offspring.take_typed_data(person.clone(), supplied, now);
            }
            for (stage, old) in offspring.stages.iter_mut().zip(&original.stages) {
                // Whoever attested an absence does not get to approve the new send by reissuing it.
                stage.attested_by = old.attested_by.clone();
                stage.approval_imposed = old.attested_by.is_some();
                if carries_over(old) {
                    let carried = |it| Confirmation { proof: Proof::CarriedOver, at: now, ..it };
                    stage.settlement =
                        old.confirmation().cloned().map(carried).map_or(Settlement::Skipped, Settlement::confirmed);
                } else if !old.is_confirmed() && (old.attested_by.is_some() || old.met_restore()) {
                    stage.tried_by = [&old.tried_by[..], std::slice::from_ref(&original.id)].concat();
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
