//! How a part follows its lead, and how the lead learns where the part stands. Both happen under both their locks.

use super::{
    AccountName, Confirmation, Context, Counts, Operation, OperationId, Outcome, Proof, Reason, Settlement, Stage,
    Standing, Step, Stop,
    approving::enlist,
    builder::DecisionBuilder,
    guard::{Guard, guarded},
    next_step,
    part::Source,
};

/// All that the parts of one stage take over from their lead.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Orders {
    cancelled: bool,
    stop: Option<Stop>,
    on_probation: bool,
    sponsors: Vec<AccountName>,
    source: Source,
    listing: u32,
}

impl Operation {
    /// Its lead's id if it is a part, and else its own.
    pub fn request(&self) -> &OperationId {
        self.part.as_ref().map_or(&self.id, |part| &part.lead)
    }

    /// It is an effect that requests share.
    pub fn is_shared(&self) -> bool {
        self.part.as_ref().is_some_and(|part| part.is_shared)
    }

    pub(super) fn source(&self, at: usize) -> Source {
        (self.payload().clone(), self.stages[at].template.clone())
    }

    pub(super) fn orders(&self, at: usize) -> Option<Orders> {
        let listing = self.stages[at].parts.as_ref()?.listing;
        // One item's hold stops none of its siblings.
        let is_held_elsewhere = (0..self.stages.len()).any(|other| other != at && self.parts_held_for(other).is_some());
        let is_attended = self.has_own_hold() || is_held_elsewhere || self.handed_off.is_some();
        Some(Orders {
            cancelled: self.cancelled,
            stop: self.undecided().map(Stop::Undecided).or(is_attended.then_some(Stop::Attended)),
            on_probation: self.on_probation,
            sponsors: self.sponsors.clone(),
            source: self.source(at),
            listing,
        })
    }

    /// Whether parts that it led as `before` must be looked at again.
    pub fn has_news_for_parts(&self, before: &Self) -> bool {
        (0..self.stages.len()).any(|at| before.orders(at).is_some_and(|old| Some(old) != self.orders(at)))
    }

    /// Whether requests that waited for this shared part as `before` can now go on, or take it over.
    pub fn has_news_for_waiters(&self, before: &Self) -> bool {
        let ending = |it: &Self| (it.cancelled, it.stages[0].is_settled(), it.stages[0].is_confirmed());
        self.is_shared() && self.has_ended() && ending(self) != ending(before)
    }

    /// The gravest reason for which a part of the stage is held. Cancelling lifts the others, as soon as each follows.
    pub fn parts_held_for(&self, at: usize) -> Option<Reason> {
        let mut reasons = self.stages[at].parts.iter().flat_map(|parts| parts.counts.held()).map(|(reason, _)| reason);
        reasons.find(|reason| !self.cancelled || reason.is_acknowledgeable())
    }

    /// Of a part, what its lead counts.
    pub(super) fn standing(&self, context: &Context) -> Counts {
        let (stage, is_running) = (&self.stages[0], !self.has_ended());
        let is_listed = self.part.as_ref().is_some_and(|part| !part.is_dropped);
        let is_suspect = stage.suspect && !stage.is_settled();
        let was_sent = stage.sends().any(|send| send.final_outcome() != Some(Outcome::NotApplied));
        let awaits_approval = matches!(next_step(self, context), Step::AwaitApproval { .. });
        let standings = [
            (Standing::Open, is_listed && !stage.is_settled()),
            (Standing::Begun, stage.is_confirmed() || was_sent || is_suspect),
            (Standing::Unsure, stage.open_attempt().is_some() && !stage.is_confirmed() || is_suspect),
            (Standing::InDoubt, stage.doubt().is_some()),
            (Standing::Reconciling, is_running && stage.doubt().is_some() && !awaits_approval),
            (Standing::AwaitingApproval, awaits_approval),
            (Standing::Outdated, is_running && stage.needs_content()),
            (Standing::Skipped, is_listed && stage.is_skipped()),
        ];
        Counts::of_one(standings.into_iter().filter_map(|(it, holds)| holds.then_some(it)), stage.held_for())
    }
}

impl<'a> DecisionBuilder<'a> {
    /// Of a part, its lead and the stage there that it belongs to.
    pub(super) fn lead(&self) -> Option<(&'a Operation, usize)> {
        let own = &self.decision.operation;
        let id = &own.part.as_ref()?.lead;
        let lead = self.linked.iter().find(|other| other.id == *id)?;
        Some((lead, lead.stage_index(own.stages[0].name.as_str())?))
    }

    pub(super) fn follow(&mut self, orders: &Orders) {
        let operation = &mut self.decision.operation;
        let is_outdated = operation.source(0) != orders.source;
        let (Some(part), [stage]) = (&mut operation.part, &mut operation.stages[..]) else { return };
        if part.listing != orders.listing {
            // The lead counted afresh, without this one.
            (part.listing, part.is_dropped, part.counted) = (orders.listing, true, Counts::default());
        }
        if stage.is_settled() || !guarded(Guard::PartsFollowLead) {
            return;
        }
        part.stop = orders.stop;
        (stage.lead_on_probation, operation.sponsors) = (orders.on_probation, orders.sponsors.clone());
        if is_outdated {
            if stage.template != orders.source.1 && stage.doubt().is_none() {
                stage.approval = None;
            }
            (operation.first_event, stage.template) = orders.source.clone();
            stage.outdated = true;
            operation.revision += 1;
        }
        if (orders.cancelled || part.is_dropped) && !operation.cancelled {
            operation.revision += 1;
            self.cancel();
        }
    }

    /// Brings the part's share of its lead's counts up to date, and gives the old share and the new.
    pub(super) fn recount(&mut self) -> (Counts, Counts) {
        let new = self.decision.operation.standing(self.context);
        let old = self.operation().part.as_mut().map(|part| std::mem::replace(&mut part.counted, new.clone()));
        (old.unwrap_or_default(), new)
    }

    /// Counts change nothing that a person decides about the lead, so its forms stay good.
    pub(super) fn report_to_lead(&mut self, before: &Operation) {
        let Some((lead, at)) = self.lead() else { return };
        let (old, new) = self.recount();
        let stage = &self.decision.operation.stages[0];
        let was_amended = before.stages[0].is_confirmed() && before.stages[0].fields != stage.fields;
        if old == new && !was_amended {
            return;
        }
        let mut change = DecisionBuilder::of(lead, &[], self.context);
        let is_approved_effect = old.has(Standing::Open) && stage.is_confirmed() && stage.current_approval().is_some();
        change.operation().on_probation &= !is_approved_effect;
        stage.typed_by.iter().for_each(|person| enlist(&mut change.stage(at).typed_by, person));
        let Some(parts) = &mut change.stage(at).parts else { return };
        parts.counts.exchange(&old, &new);
        parts.amendments += u32::from(was_amended);
        parts.complaint =
            stage.complaint_id().or(parts.complaint.take()).filter(|_| parts.counts.held().next().is_some());
        let only = parts.only.as_ref().filter(|id| **id == self.decision.operation.id).map(|_| stage);
        if was_amended && !lead.erased {
            change.take_fields(at, only.map(|it| it.fields.clone()).unwrap_or_default());
            change.look_for_gaps_again();
        }
        change.settle_by_parts(at, only);
        change.tidy();
        self.decision.linked.push(change.decision.operation);
    }

    /// `only` is the stage of the part that [`Parts::only`](super::Parts::only) names.
    pub(super) fn settle_by_parts(&mut self, at: usize, only: Option<&Stage>) {
        let (now, operation) = (self.context.now, self.operation());
        let is_current = !operation.cancelled && !operation.must_list(at);
        let stage = &mut operation.stages[at];
        let Some(parts) = stage.parts.as_ref().filter(|_| is_current && !stage.is_settled()) else { return };
        let own_are_open = parts.counts.has(Standing::Open) && guarded(Guard::LaterStagesAwaitItems);
        if own_are_open || parts.awaited > 0 && guarded(Guard::OthersAwaitShared) {
            return;
        }
        let external_id = only.and_then(Stage::external_id).map(str::to_owned);
        stage.settlement = match parts.total {
            0 if parts.left_out > 0 => Settlement::LeftOut { at: now },
            total @ 1.. if total == parts.skipped() => Settlement::Skipped,
            _ => Settlement::confirmed(Confirmation { proof: Proof::Parts, external_id, at: now }),
        };
        if let Some(only) = only {
            stage.fields = only.fields.clone();
            only.typed_by.iter().for_each(|person| enlist(&mut stage.typed_by, person));
        }
        operation.revision += 1;
    }
}
