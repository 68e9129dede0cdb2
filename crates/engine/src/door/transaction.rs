//! One transaction at the door: lock the operations, read them again, ask the rules, and write what follows.

use std::{
    collections::{BTreeSet, HashMap},
    mem,
    sync::Arc,
};

use diesel::PgConnection;
use rules::{
    Actor, AttemptId, Command, Content, DestinationName, Digest, Due, Listing, Operation, OperationId, Prepared,
    StageName, Step, Teams, decide, next_step, next_to_lock,
};
use store::{
    DbError, accounts, conflicts,
    ledger::{Ledger, OperationRow},
    locking::{self, AsWritten, ToLock},
    parts, queue,
    restores::{self, Checked},
    search_terms::{self, SearchTerm, SearchTermKind},
};
use tokio::time::Instant;

use super::{
    error::DoorError,
    journal::{self, LockedOperation},
    loaded::Duty,
    materials::Materials,
    needs::Needs,
    order::CallOrder,
    rendering::Rendering,
    resources::Resources,
    slots::Slot,
    snapshot::{Circumstances, ListedItems, Snapshot, approvers_of},
};

pub(super) struct Transaction<'a> {
    pub resources: &'a Resources,
    pub connection: &'a mut PgConnection,
    pub circumstances: Arc<Circumstances>,
    pub materials: Materials,
    /// What the jobs before the one in hand will write.
    pub ledger: Ledger,
    pub job: JobInHand,
    /// Taken just before the database's clock was read, so a sender gives up before its attempt expires.
    pub started: Instant,
    /// For each queue, the due operations that this transaction has locked for it, soonest first.
    pub claimed: HashMap<Option<DestinationName>, std::vec::IntoIter<OperationId>>,
    checked: Checked,
    entries: HashMap<OperationId, LockedOperation>,
    /// An operation for each likeness that the jobs asked about.
    alike: HashMap<Digest, OperationId>,
    /// Those of the keys with these likenesses that were handled elsewhere.
    imported: BTreeSet<OperationId>,
    opened: Vec<AttemptId>,
}

/// What the job in hand brought, and what it has done so far. If it is refused, all of it is dropped.
#[derive(Default)]
pub(super) struct JobInHand {
    /// Those of the person whom it is for.
    pub teams: Teams,
    pub slot: Option<Slot>,
    pub rendering: Option<Arc<Rendering>>,
    pub has_turn: bool,
    pub ledger: Ledger,
    pub call: Option<CallOrder>,
    /// The stage whose items it listed.
    listed: Option<(StageName, Arc<Listing>)>,
    likenesses: Vec<(Digest, OperationId)>,
    opened: Vec<AttemptId>,
    /// Each entry as it was before a change. None for one that the job added.
    undo: Vec<(OperationId, Option<LockedOperation>)>,
}

/// What a command led to, besides the change to its operation.
pub(super) struct Consequences {
    pub changed: bool,
    pub opened: Option<(usize, AttemptId)>,
    pub offspring: Option<OperationId>,
}

/// What a transaction wrote, as far as its lane must act on it.
pub(super) struct Written {
    pub checked: Checked,
    pub opened: Vec<AttemptId>,
    /// The next steps, counted from the database's clock.
    pub due: Vec<(Due, chrono::TimeDelta)>,
    /// The operations that have come to a result which a caller waits for.
    pub awaited: Vec<Snapshot>,
    pub operations: HashMap<OperationId, AsWritten>,
}

impl<'a> Transaction<'a> {
    pub fn begin(resources: &'a Resources, connection: &'a mut PgConnection, needs: &Needs) -> Result<Self, DbError> {
        let (mut stored, mut claimed) = (locking::lock(connection, &needs.operations)?, HashMap::new());
        // After the locks that are waited for, so that this transaction waits for nothing while it holds these.
        for (pass, count) in &needs.passes {
            let passed_over = [pass.taken(), needs.operations.ids().iter().copied().cloned().collect()].concat();
            let due = queue::claim(connection, pass.queue.as_ref(), &pass.except, &passed_over, *count)?;
            let mut with_leads = ToLock::default();
            let leads = due.iter().filter_map(|it| it.lead.as_ref()).filter(|lead| !stored.contains_key(*lead));
            due.iter().map(|it| &it.id).chain(leads).for_each(|id| with_leads.add_alone(id));
            stored.extend(locking::lock(connection, &with_leads)?);
            claimed.insert(pass.queue.clone(), Vec::from_iter(due.into_iter().map(|it| it.id)).into_iter());
        }
        let alike = search_terms::alike(connection, &needs.likenesses)?;
        let imported = alike.iter().filter(|it| it.is_imported).map(|it| it.operation.clone()).collect();
        let alike = alike.into_iter().map(|it| (it.likeness, it.operation)).collect();
        let for_calls = claimed.iter().filter(|(queue, _)| queue.is_some()).flat_map(|(_, ids)| ids.as_slice());
        let calling = needs.calling.iter().copied().chain(for_calls);
        let calling: Vec<_> = calling.filter_map(|id| Some(&*stored.get(id)?.operation)).collect();
        let waking = claimed.get(&None).into_iter().flat_map(|ids| ids.as_slice());
        let waking: Vec<_> = waking.filter_map(|id| Some(&*stored.get(id)?.operation)).collect();
        let materials = Materials::gather(connection, &calling, &waking)?;
        let approvers = [approvers_of(stored.values().map(|it| &*it.operation)), needs.approvers.clone()].concat();
        let approvers = accounts::lock_approvers(connection, &approvers)?;
        let started = Instant::now();
        let (surroundings, checked) = restores::check_in_door(connection, resources.db.memory())?;
        let circumstances = resources.circumstances(connection, surroundings, approvers)?;
        let entries = stored.into_iter().map(|(id, stored)| (id, LockedOperation::stored(stored))).collect();
        let (ledger, job, opened) = Default::default();
        Ok(Self {
            resources,
            connection,
            circumstances,
            materials,
            ledger,
            job,
            started,
            claimed,
            checked,
            entries,
            alike,
            imported,
            opened,
        })
    }

    /// Keeps what the job in hand has done, and gives the call that it reserved.
    pub fn keep_job(&mut self) -> Option<CallOrder> {
        let JobInHand { ledger, call, likenesses, opened, .. } = mem::take(&mut self.job);
        self.ledger.append(ledger);
        self.opened.extend(opened);
        for (likeness, id) in likenesses {
            self.alike.entry(likeness).or_insert(id);
        }
        call
    }

    pub fn discard_job(&mut self) {
        for (id, before) in mem::take(&mut self.job).undo.into_iter().rev() {
            match before {
                Some(entry) => self.entries.insert(id, entry),
                None => self.entries.remove(&id),
            };
        }
    }

    pub fn write(self) -> Result<Written, DbError> {
        let Self { resources, connection, circumstances, entries, mut ledger, opened, checked, .. } = self;
        let now = circumstances.surroundings.now;
        entries
            .into_values()
            .filter(|entry| entry.is_worked_on)
            .for_each(|entry| entry.close(&circumstances, &mut ledger));
        ledger.write(connection, now)?;
        let checked = checked.writing(&ledger);
        let rows = ledger.new_operations.iter().chain(&ledger.changed_operations);
        let awaited =
            rows.clone().filter(|row| !row.status.state.is_under_way() && resources.watchers.wants(&row.operation.id));
        let awaited = awaited.map(|row| Snapshot {
            operation: row.operation.clone(),
            status: row.status.clone(),
            events: row.events,
            state_since: row.state_since,
            circumstances: circumstances.clone(),
            listed: None,
        });
        let as_written = |row: &OperationRow| AsWritten { operation: row.operation.clone(), stamp: row.stamp };
        let operations = rows.clone().map(|row| (row.operation.id.clone(), as_written(row))).collect();
        let has_news = !ledger.recalling.is_empty() || !ledger.ended_parts.is_empty();
        let due = rows.filter_map(|row| row.status.due.clone()).chain(has_news.then_some(Due { at: now, queue: None }));
        Ok(Written {
            checked,
            opened,
            awaited: awaited.collect(),
            operations,
            due: due.map(|due| (due.clone(), due.at - now)).collect(),
        })
    }

    pub fn operation(&self, id: &OperationId) -> Result<Arc<Operation>, DoorError> {
        self.entries.get(id).map(|entry| entry.operation.clone()).ok_or(DoorError::NoSuchOperation)
    }

    fn entry(&mut self, id: &OperationId) -> Result<(&mut LockedOperation, &mut Ledger), DoorError> {
        let entry = self.entries.get_mut(id).ok_or(DoorError::NoSuchOperation)?;
        self.job.undo.push((id.clone(), Some(entry.clone())));
        entry.is_worked_on = true;
        Ok((entry, &mut self.job.ledger))
    }

    pub fn count_event(&mut self, id: &OperationId) -> Result<(), DoorError> {
        self.entry(id).map(|(entry, _)| entry.events += 1)
    }

    pub fn add(&mut self, operation: Operation, events: i64) -> OperationId {
        let id = operation.id.clone();
        // A part is found by its own key. The rest is its request's.
        let of_request = operation.part.as_ref().zip(operation.key.as_ref()).map_or(0, |(_, key)| key.len() - 1);
        let keys =
            operation.key.iter().flatten().skip(of_request).map(|part| SearchTerm::new(SearchTermKind::Key, part, &id));
        self.job
            .ledger
            .terms
            .extend(keys.chain(operation.contacts().map(|it| SearchTerm::new(SearchTermKind::Contact, it, &id))));
        self.job.undo.push((id.clone(), self.entries.insert(id.clone(), LockedOperation::new(operation, events))));
        id
    }

    /// An operation that has `likeness`, which must be among the batch's needs.
    pub fn operation_like(&self, likeness: &Digest) -> Option<OperationId> {
        self.alike.get(likeness).cloned()
    }

    /// Its likeness must be among the batch's needs.
    pub fn was_imported(&self, id: &OperationId) -> bool {
        self.imported.contains(id)
    }

    pub fn file_likeness(&mut self, likeness: &Digest, id: &OperationId) {
        self.job.ledger.terms.push(SearchTerm::new(SearchTermKind::Likeness, likeness.as_str(), id));
        self.job.likenesses.push((likeness.clone(), id.clone()));
    }

    fn lock_too(&mut self, ids: &[&OperationId]) -> Result<(), DbError> {
        let new: Vec<_> = ids.iter().copied().filter(|id| !self.entries.contains_key(*id)).collect();
        if !new.is_empty() {
            let locked = locking::lock(self.connection, &ToLock::of(new))?;
            self.entries.extend(locked.into_iter().map(|(id, stored)| (id, LockedOperation::stored(stored))));
        }
        Ok(())
    }

    /// Those that the request leads.
    pub fn lock_parts_of(&mut self, request: &Operation) -> Result<Vec<OperationId>, DbError> {
        let led = parts::led_by(self.connection, request)?;
        self.lock_too(&led.iter().collect::<Vec<_>>())?;
        // A job earlier in this batch may have made some, or taken some over.
        let is_led =
            |entry: &&LockedOperation| entry.operation.part.as_ref().is_some_and(|part| part.lead == request.id);
        Ok(self.entries.values().filter(is_led).map(|entry| entry.operation.id.clone()).collect())
    }

    /// Those of the listed parts that exist, and the other requests that lead any.
    fn listed(&mut self, request: &OperationId, listing: &Listing) -> Result<Vec<Arc<Operation>>, DbError> {
        let mut found: Vec<_> = listing.parts().filter_map(|part| self.operation(&part.id).ok()).collect();
        let leads = found.iter().filter_map(|it| Some(it.part.as_ref()?.lead.clone()));
        let leads: BTreeSet<_> = leads.filter(|lead| lead != request).collect();
        self.lock_too(&leads.iter().collect::<Vec<_>>())?;
        found.extend(leads.iter().filter_map(|lead| self.operation(lead).ok()));
        Ok(found)
    }

    /// Locks and gives the other operations that the rules need to judge `command`.
    pub fn linked(&mut self, operation: &Operation, command: &Command) -> Result<Vec<Arc<Operation>>, DbError> {
        let mut linked: Vec<Arc<Operation>> = Vec::new();
        while let Some(next) = next_to_lock(operation, &as_refs(&linked), command).cloned() {
            self.lock_too(&[&next])?;
            let Ok(found) = self.operation(&next) else { break };
            linked.push(found);
        }
        if let Some(listing) = command.listing() {
            linked.extend(self.listed(&operation.id, listing)?);
        }
        if let Some(record) = command.claimed_record() {
            let holders = search_terms::holders_of_record(self.connection, record)?;
            self.lock_too(&holders.iter().collect::<Vec<_>>())?;
            // A job earlier in this batch may have claimed it too.
            let others = self.entries.values().map(|entry| &entry.operation).filter(|other| other.id != operation.id);
            // Nobody hears of a record in a team that they do not see.
            let is_seen = |it: &Operation| {
                self.job.teams.see(self.circumstances.definitions.access_of(&it.workflow).team.as_ref())
            };
            linked.extend(others.filter(|other| is_seen(other)).cloned());
        }
        Ok(linked)
    }

    /// Asks the rules, and on a yes takes their decision over. `by` is whom the figures credit with it.
    pub fn decide(&mut self, id: &OperationId, command: Command, by: &Actor) -> Result<Consequences, DoorError> {
        let (circumstances, before) = (self.circumstances.clone(), self.operation(id)?);
        let linked = self.linked(&before, &command)?;
        let listing = if let Command::Rendered { stage, prepared: Ok(Prepared::Parts(listing)) } = &command {
            Some((*stage, listing.clone()))
        } else {
            None
        };
        let decision = decide(&before, &as_refs(&linked), command, &circumstances.context(&before.workflow))?;
        let changed = decision.operation != *before;
        if let Some((at, listing)) = listing {
            let is_new = journal::note_items(&before, &decision.operation, at, &listing, &mut self.job.ledger);
            self.job.listed = is_new.then(|| (before.stages[at].name.clone(), listing));
        }
        self.take_over(decision.operation, decision.content, by)?;
        for (other, content) in decision.linked.into_iter().map(|other| (other, None)).chain(decision.parts) {
            let id = other.id.clone();
            if !self.entries.contains_key(&id) {
                self.add(other.clone(), 0);
            }
            self.take_over(other, content, by)?;
            let (entry, ledger) = self.entry(&id)?;
            entry.note_state(by, &circumstances, ledger);
            entry.is_in_hand = false;
        }
        self.job.opened.extend(decision.call.iter().map(|(_, attempt)| attempt.clone()));
        let offspring = decision.offspring.map(|offspring| self.add(offspring, 0));
        Ok(Consequences { changed, opened: decision.call, offspring })
    }

    /// Puts `operation` in the place of what it was, with the content of its new version.
    fn take_over(
        &mut self,
        operation: Operation,
        content: Option<(usize, Content)>,
        by: &Actor,
    ) -> Result<(), DoorError> {
        let circumstances = self.circumstances.clone();
        let (entry, ledger) = self.entry(&operation.id)?;
        journal::note_progress(&entry.operation, &operation, content.as_ref(), by, &circumstances, ledger);
        entry.operation = operation.into();
        if let (operation, Some((at, content))) = (entry.operation.clone(), content) {
            self.materials.keep_content(&operation, at, content);
        }
        Ok(())
    }

    /// Takes every step that is due, up to and including one call if its destination has room.
    fn advance(&mut self, id: &OperationId) -> Result<(), DoorError> {
        let circumstances = self.circumstances.clone();
        let now = circumstances.surroundings.now;
        while let Some(number) = self.operation(id)?.conflict_to_take() {
            let (event, fingerprint) = conflicts::queued(self.connection, &self.ledger.conflicts, id, number)?;
            self.decide(id, Command::NextConflict { event, fingerprint }, &Actor::Worker)?;
        }
        self.decide(id, Command::CatchUp, &Actor::Worker)?;
        loop {
            let operation = self.operation(id)?;
            let step = next_step(&operation, &circumstances.context(&operation.workflow));
            let (Some(at), true) = (step.stage(), step.due(now).is_some_and(|due| due <= now)) else { return Ok(()) };
            if step == (Step::Render { stage: at }) {
                let Some(rendering) = self.job.rendering.take_if(|it| it.fits(&operation, at)) else { return Ok(()) };
                journal::note_addresses(id, &rendering.later_recipients, &mut self.job.ledger);
                self.job
                    .ledger
                    .files
                    .extend(rendering.files.iter().map(|it| store::files::HeldFile::new(&operation, it)));
                self.decide(id, rendering.command.clone(), &Actor::Worker)?;
                continue;
            }
            let may_call =
                self.job.call.is_none() && self.resources.duty == Duty::Serving && !self.must_let_rest(&operation, at);
            if step.makes_call() && !(may_call && self.find_room(&operation, at)) {
                return Ok(());
            }
            let Consequences { changed, opened, .. } = self.decide(id, Command::Advance, &Actor::Worker)?;
            if let Some((at, attempt)) = opened {
                self.order_call(id, at, attempt)?;
            }
            if !changed {
                return Ok(());
            }
        }
    }

    /// Ends a job's work on an operation: takes the steps that are due, notes where that leaves it, and shows it.
    pub fn finish(&mut self, id: &OperationId, by: &Actor) -> Result<Snapshot, DoorError> {
        self.advance(id)?;
        let snapshot = self.note_state(id, by)?;
        self.entry(id)?.0.is_in_hand = true;
        let has_sequel = snapshot.operation.stages.iter().any(|stage| stage.version.is_none() || stage.outdated);
        if let Some(call) = self.job.call.as_mut().filter(|call| call.operation == *id && has_sequel) {
            call.sequel = Some((snapshot.clone(), self.materials.data.get(snapshot.operation.payload()).cloned()));
        }
        Ok(snapshot)
    }

    /// The items that the job in hand has listed, unless it left any of their parts untouched.
    pub fn listed_items(&self) -> Option<ListedItems> {
        let (stage, listing) = self.job.listed.clone()?;
        let with_part = |item: &rules::Item| {
            let entry = |part: &rules::PartDraft| self.entries.get(&part.id).filter(|entry| entry.is_worked_on);
            let part = item.part.as_ref().map_or(Some(None), |part| entry(part).map(Some))?;
            Some((item.into(), part.map(|entry| entry.snapshot(&self.circumstances))))
        };
        Some(ListedItems { stage, items: listing.items.iter().map(with_part).collect::<Option<_>>()? })
    }

    pub fn note_state(&mut self, id: &OperationId, by: &Actor) -> Result<Snapshot, DoorError> {
        let circumstances = self.circumstances.clone();
        self.entry(id).map(|(entry, ledger)| entry.note_state(by, &circumstances, ledger))
    }
}

pub(super) fn as_refs(operations: &[Arc<Operation>]) -> Vec<&Operation> {
    operations.iter().map(|operation| &**operation).collect()
}
