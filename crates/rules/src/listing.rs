//! Giving each item of a stage its part: a new one, the one that it has, or one that another request gave up.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    Counts, Digest, Epochs, Gap, Listing, Opening, Operation, OperationId, Part, PartDraft, Parts, Round, SettingsId,
    Settlement, Stage, Standing,
    approving::enlist,
    builder::DecisionBuilder,
    drafting::Hands,
    following::Orders,
    guard::{Guard, guarded},
};

type ById<'a> = BTreeMap<&'a OperationId, &'a Operation>;

impl Operation {
    /// Whether the stage's items must be rendered, and their parts looked at.
    pub(super) fn must_list(&self, at: usize) -> bool {
        self.stages[at].parts.as_ref().is_none_or(|parts| {
            parts.must_recount || parts.source != self.source(at) || parts.counts.has(Standing::Outdated)
        })
    }

    /// The operation whose id goes into those of the stage's items.
    pub fn item_owner<'a>(&'a self, stage: &'a Stage) -> &'a OperationId {
        stage.items_of.as_ref().map_or(&self.id, |it| &it.operation)
    }
}

impl Stage {
    /// The list that positions refer to, once an item of it may be done.
    pub(super) fn fixed_list(&self) -> Option<&Digest> {
        let own = self.parts.as_ref().filter(|parts| parts.counts.has(Standing::Begun));
        own.and_then(|parts| parts.by_position.as_ref()).or_else(|| self.items_of.as_ref()?.by_position.as_ref())
    }

    fn goes_where(&self, other: &Self) -> bool {
        (&self.destination, self.channel, &self.shape.action)
            == (&other.destination, other.channel, &other.shape.action)
    }
}

impl DecisionBuilder<'_> {
    /// Safe to repeat. `linked` holds each listed part that exists, and its lead.
    pub(super) fn list_parts(&mut self, at: usize, listing: &Listing) -> Result<(), Gap> {
        let known: ById = self.linked.iter().map(|other| (&other.id, *other)).collect();
        let mut seen = BTreeSet::new();
        let items = listing.items.iter().filter_map(|item| Some((item.key.as_str(), item.part.as_ref().ok()?)));
        let items: Vec<_> = items.filter(|(_, part)| seen.insert(&part.id)).collect();
        let ids = Digest::of(seen.iter().map(|id| id.as_str()).collect::<String>().as_bytes());
        self.check_listing(at, listing, &ids, &known)?;
        self.begin_listing(at, listing, ids, items.len());

        let Some(orders) = self.decision.operation.orders(at) else { return Ok(()) };
        let (hands, mut only) = (Hands::of(&self.decision.operation, at), None);
        for (key, listed) in items {
            let found = known.get(&listed.id).copied().filter(|_| guarded(Guard::OnePartPerKey));
            let part = self.list_part(at, (key, listed), found, &known, (&orders, &hands));
            part.typed_by.iter().for_each(|person| enlist(&mut self.stage(at).typed_by, person));
            only = Some(part).filter(|_| !self.stage(at).shape.for_each);
        }
        self.settle_by_parts(at, only.as_ref());
        Ok(())
    }

    fn check_listing(&self, at: usize, listing: &Listing, ids: &Digest, known: &ById) -> Result<(), Gap> {
        let (operation, stage) = (&self.decision.operation, &self.decision.operation.stages[at]);
        let has_moved = stage.fixed_list().is_some_and(|fixed| Some(fixed) != listing.by_position.as_ref());
        let has_other_keys = stage.parts.as_ref().is_some_and(|it| it.source == operation.source(at) && it.ids != *ids);
        if has_moved && guarded(Guard::PositionsStayPut) || has_other_keys {
            return Err(Gap::ItemsMoved);
        }
        let is_elsewhere =
            |other: &&Stage| !other.is_confirmed() && other.sends().next().is_some() && !other.goes_where(stage);
        match listing.parts().filter_map(|part| known.get(&part.id)?.stages.first()).find(is_elsewhere) {
            Some(other) => Err(Gap::SharedElsewhere { destination: other.destination.clone() }),
            None => Ok(()),
        }
    }

    pub(super) fn begin_listing(&mut self, at: usize, listing: &Listing, ids: Digest, total: usize) {
        let (listed_by, source) = (self.operation().id.clone(), self.operation().source(at));
        let stage = self.stage(at);
        let before = stage.parts.take();
        let next = before.as_ref().map_or(1, |it| it.listing + 1);
        let same = before.filter(|it| it.source == source && it.ids == ids);
        let (number, counts) = same.map_or((next, Counts::default()), |it| (it.listing, it.counts));
        stage.parts = Some(Box::new(Parts {
            listed_by,
            listing: number,
            source,
            ids,
            by_position: listing.by_position.clone(),
            total: total as u32,
            left_out: listing.items.iter().filter(|item| item.part.is_err()).count() as u32,
            counts,
            awaited: 0,
            skipped_elsewhere: 0,
            must_recount: false,
            amendments: 0,
            complaint: None,
            only: listing.parts().next().filter(|_| !stage.shape.for_each).map(|part| part.id.clone()),
        }));
        // From here on, each part answers for what a restore may have forgotten of it.
        (stage.judgements, stage.suspect) = (Vec::from_iter(listing.when.clone()), false);
    }

    /// Gives the part's stage.
    fn list_part(
        &mut self,
        at: usize,
        (key, listed): (&str, &PartDraft),
        found: Option<&Operation>,
        known: &ById,
        (orders, hands): (&Orders, &Hands),
    ) -> Stage {
        let opened = found.is_none().then(|| self.open_part(at, key, listed));
        let Some(stored) = found.or(opened.as_ref()) else { unreachable!("a part is found or opened") };
        let lead = stored.part.as_ref().map(|part| &part.lead).filter(|lead| **lead != self.decision.operation.id);
        let other_lead = Vec::from_iter(lead.and_then(|lead| known.get(lead).copied()));
        let mut part = DecisionBuilder::of(stored, &other_lead, self.context);
        if lead.is_some() && !self.take_over(at, &mut part) {
            return part.decision.operation.stages.remove(0);
        }
        self.keep_listed(at, &mut part, orders);
        if !part.operation().has_ended() && part.stage(0).needs_content() {
            self.render_part(at, &mut part, (key, listed), hands);
        }
        part.tidy();
        let (old, new) = part.recount();
        self.stage(at).parts.iter_mut().for_each(|parts| parts.counts.exchange(&old, &new));
        let (mut operation, content) = (part.decision.operation, part.decision.content);
        let stage = operation.stages[0].clone();
        if operation != *stored {
            operation.revision += u32::from(found.is_some());
            self.decision.parts.push((operation, content));
        }
        stage
    }

    fn open_part(&self, at: usize, key: &str, listed: &PartDraft) -> Operation {
        let (lead, stage) = (&self.decision.operation, &self.decision.operation.stages[at]);
        let opening = Opening {
            id: listed.id.clone(),
            workflow: lead.workflow.clone(),
            workflow_version: lead.workflow_version,
            key: Some(part_key(lead, key, listed)),
            contact: None,
            owner: None,
            terms: lead.terms,
            event: lead.payload().clone(),
            fingerprint: None,
            stages: vec![stage.plan_of_part()],
        };
        let is_shared = listed.shared_key.is_some();
        // A forgotten request may have made a shared effect, though this one is older than the restore's window.
        let window = self.context.epochs.window.filter(|_| is_shared);
        let mut part = Operation::open(opening, self.context.now, Epochs { window, ..self.context.epochs });
        if let Some(suspicion) = lead.suspicion().filter(|_| guarded(Guard::PartsInheritDoubt)) {
            // A forgotten read or model may have given another list, whose items then had other references.
            let is_by_position = stage.parts.as_ref().is_some_and(|parts| parts.by_position.is_some());
            let may_differ = is_by_position && !stage.shape.rests_on.is_empty() || !stage.shape.models.is_empty();
            let under_other_reference = (suspicion.under_other_reference || may_differ) && !is_shared;
            part.suspect(super::Suspicion { under_other_reference, ..suspicion });
        }
        part.part = Some(Box::new(Part {
            lead: lead.id.clone(),
            listing: 0,
            is_shared,
            stop: None,
            is_dropped: false,
            skipped_for: Vec::new(),
            counted: Counts::default(),
        }));
        part
    }

    /// Leads a part that another request has given up. Otherwise it notes what the part is to this one, and says no.
    fn take_over(&mut self, at: usize, change: &mut DecisionBuilder) -> bool {
        let (own_id, former_lead) = (self.operation().id.clone(), change.lead());
        let operation = &mut change.decision.operation;
        let (Some(part), [stage]) = (&mut operation.part, &mut operation.stages[..]) else { return false };
        let was_skipped = part.skipped_for.contains(&own_id) || stage.is_skipped() && !part.is_shared;
        let is_given_up = stage.is_skipped() || operation.cancelled;
        if stage.is_confirmed() || was_skipped || !is_given_up {
            if let Some(parts) = self.stage(at).parts.as_mut().filter(|_| !stage.is_confirmed()) {
                *(if was_skipped { &mut parts.skipped_elsewhere } else { &mut parts.awaited }) += 1;
            }
            return false;
        }
        let left = Counts::of_one(Some(Standing::Skipped).filter(|it| part.counted.has(*it)), None);
        if let Some((lead, at)) = former_lead {
            let counted = self.former_lead(lead).stages[at].parts.as_mut();
            counted.into_iter().for_each(|parts| parts.counts.exchange(&part.counted, &left));
        }
        let former = std::mem::replace(&mut part.lead, own_id);
        part.skipped_for.extend(stage.is_skipped().then_some(former));
        (part.listing, part.counted, stage.settlement) = (0, Counts::default(), Settlement::Open);
        // So that a skipped one is taken up again just as a cancelled one is.
        operation.cancelled = true;
        let own = &self.decision.operation;
        (operation.terms, operation.workflow_version) = (own.terms, own.workflow_version);
        true
    }

    fn former_lead(&mut self, lead: &Operation) -> &mut Operation {
        let changed = &mut self.decision.former_leads;
        let at = changed.iter().position(|it| it.id == lead.id).unwrap_or(changed.len());
        changed.extend((at == changed.len()).then(|| lead.clone()));
        &mut changed[at]
    }

    /// Makes the part one of the present listing, and wanted again if it had been given up.
    fn keep_listed(&self, at: usize, change: &mut DecisionBuilder, orders: &Orders) {
        let (lead, now) = (&self.decision.operation, self.context.now);
        let listing = lead.stages[at].parts.as_ref().map_or(0, |parts| parts.listing);
        let operation = change.operation();
        if let Some(part) = operation.part.as_mut().filter(|part| part.listing != listing) {
            (part.listing, part.is_dropped, part.counted) = (listing, false, Counts::default());
        }
        if std::mem::take(&mut operation.cancelled) && !operation.stages[0].is_settled() {
            let stage = &mut operation.stages[0];
            (stage.outdated, stage.approval) = (true, None);
            stage.round = Round { send_at: Some(now), ..Round::default() };
            if stage.planned_under != lead.stages[at].planned_under {
                stage.planned_under = Some(SettingsId::default());
            }
            // It was at rest during the restore, but may have been taken up since the backup.
            if let Some(suspicion) = operation.suspicion.or(lead.suspicion()) {
                operation.suspect(suspicion);
            }
        }
        change.follow(orders);
    }

    fn render_part(&self, at: usize, part: &mut DecisionBuilder, (key, listed): (&str, &PartDraft), hands: &Hands) {
        let (lead, operation) = (&self.decision.operation, part.operation());
        let plan = lead.stages[at].plan_of_part();
        (operation.key, operation.erased) = (Some(part_key(lead, key, listed)), false);
        let stage = part.stage(0);
        (stage.destination, stage.channel, stage.shape) = (plan.destination, plan.channel, plan.shape);
        stage.written_for = plan.written_for;
        stage.approval_planned |= plan.approval;
        part.take_draft(0, listed.draft.clone(), hands);
    }

    /// Shared parts that it waits for have ended. That is only a hint: it goes on once it has seen them under the lock.
    pub(super) fn parts_ended(&mut self, confirmed: u32, otherwise: u32) {
        self.routine = true;
        let Some(at) = self.operation().current_stage() else { return };
        if let Some(parts) = self.stage(at).parts.as_mut().filter(|parts| parts.awaited > 0) {
            parts.must_recount |= otherwise > 0 || confirmed >= parts.awaited;
            parts.awaited -= confirmed.min(parts.awaited - 1);
        }
    }
}

/// What people call the part.
fn part_key(lead: &Operation, item_key: &str, listed: &PartDraft) -> Vec<String> {
    match &listed.shared_key {
        Some(shared) => vec![shared.clone()],
        None => lead.key.iter().flatten().cloned().chain([item_key.to_owned()]).collect(),
    }
}
