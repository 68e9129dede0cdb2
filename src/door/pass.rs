//! One transaction at the door: lock the operations, read them again, ask the rules, and write what follows.

use std::{collections::HashMap, sync::Arc};

use diesel::PgConnection;
use tokio::time::Instant;

use super::{
    DoorError, Duty, Shared, Slot, Snapshot,
    calls::{Errand, Order},
    job::{Done, Job, Work},
    journal::{self, Entry},
    materials::Materials,
    reservation::SendOrder,
    snapshot::World,
};
use crate::{
    intake::{Identity, claim_on},
    rules::{
        Actor, AttemptId, AttemptKind, Command, Digest, Operation, OperationId, Refusal, Relation, Step, decide,
        next_step,
    },
    store::{
        DbError,
        ledger::Ledger,
        operations,
        restores::{self, Checked},
        terms::{self, Term, TermKind},
    },
};

/// A job's result, and the call that it reserved.
pub(super) struct Passed {
    pub result: Result<Done, DoorError>,
    pub call: Option<Order>,
}

pub(super) struct Pass<'a> {
    pub shared: &'a Shared,
    pub connection: &'a mut PgConnection,
    pub world: Arc<World>,
    /// Taken just before the database's clock was read, so a sender gives up before its attempt expires.
    started: Instant,
    pub entries: HashMap<OperationId, Entry>,
    /// An operation for each likeness that this batch's new keys have.
    pub alike: HashMap<Digest, OperationId>,
    pub materials: Materials,
    pub ledger: Ledger,
    /// The room that the job in hand brought, and the call that it has reserved.
    pub slot: Option<Slot>,
    pub call: Option<Order>,
}

/// What a command led to, besides the change to its operation.
#[derive(Default)]
pub(super) struct Applied {
    pub changed: bool,
    pub opened: Option<(usize, AttemptId)>,
    pub offspring: Option<OperationId>,
}

pub(super) fn run(
    shared: &Shared,
    connection: &mut PgConnection,
    jobs: &mut [Job],
) -> Result<(Vec<Passed>, Checked), DbError> {
    let ids: Vec<_> = jobs.iter().filter_map(|job| job.work.operation()).collect();
    let stored = operations::lock(connection, &ids)?;
    let new_keys = jobs.iter().filter_map(|job| match &*job.work {
        Work::Admit(arrival) => match &arrival.identity {
            Identity::Keyed { id, likeness, .. } if !stored.contains_key(id) => Some([likeness.clone(), claim_on(id)]),
            _ => None,
        },
        _ => None,
    });
    let alike = terms::alike(connection, &new_keys.flatten().collect::<Vec<_>>())?;
    let materials = Materials::gather(connection, jobs, &stored)?;
    let started = Instant::now();
    let (surroundings, checked) = restores::check_in_door(connection, shared.db.memory())?;
    let world = shared.world(surroundings);
    let entries = stored.into_iter().map(|(id, stored)| (id, Entry::stored(stored))).collect();
    let ledger = Ledger::default();
    let mut pass =
        Pass { shared, connection, world, started, entries, alike, materials, ledger, slot: None, call: None };
    let passed = jobs.iter_mut().map(|job| pass.job(job)).collect::<Result<_, _>>()?;
    let Pass { connection, world, entries, mut ledger, .. } = pass;
    entries.into_values().for_each(|entry| entry.close(&world, &mut ledger));
    ledger.write(connection, world.surroundings.now)?;
    Ok((passed, checked.writing(&ledger)))
}

impl Pass<'_> {
    fn job(&mut self, job: &mut Job) -> Result<Passed, DbError> {
        self.slot = job.slot.take();
        let result = match &*job.work {
            Work::Admit(arrival) => self.admit(arrival),
            Work::Tell { operation, command, note } => self.tell(operation, command, note.as_deref()),
            Work::Act { request, finding } => self.act(request, finding.as_ref()),
        };
        self.slot = None;
        match result {
            Err(DoorError::Db(error)) => Err(error),
            result => Ok(Passed { result, call: self.call.take() }),
        }
    }

    pub fn operation(&self, id: &OperationId) -> Result<&Operation, DoorError> {
        self.entries.get(id).map(|entry| &entry.operation).ok_or(DoorError::NoSuchOperation)
    }

    /// Asks the rules, and on a yes takes their decision over. `by` is whom the figures credit with it.
    pub fn apply(&mut self, id: &OperationId, command: Command, by: &Actor) -> Result<Applied, DoorError> {
        let entry = self.entries.get_mut(id).ok_or(DoorError::NoSuchOperation)?;
        let decision = decide(&entry.operation, command, &self.world.context(&entry.operation.workflow))?;
        let changed = decision.operation != entry.operation;
        journal::note_progress(&entry.operation, &decision, by, &self.world, &mut self.ledger);
        let mut stages = entry.operation.stages.iter().zip(&decision.operation.stages);
        let confirmed = stages.find(|(old, new)| new.is_confirmed() && !old.is_confirmed());
        let forestalled = confirmed.filter(|_| entry.operation.linked(Relation::ReissuedAs).is_some());
        let forestalled = forestalled.map(|(stage, _)| Command::Forestalled { stage: stage.name.clone() });
        entry.operation = decision.operation;
        if let Some((at, content)) = decision.content {
            self.materials.keep_content(&entry.operation, at, content);
        }
        let offspring = decision.offspring.map(|offspring| self.add(offspring, 0));
        if let Some(news) = forestalled {
            for reissue in self.reissues(id)? {
                self.apply(&reissue, news.clone(), by)?;
                self.take_stock(&reissue, by)?;
            }
        }
        Ok(Applied { changed, opened: decision.call, offspring })
    }

    /// Locks the operation's reissue, that one's reissue and so on, and gives them in that order.
    pub fn reissues(&mut self, id: &OperationId) -> Result<Vec<OperationId>, DoorError> {
        let mut chain = Vec::new();
        while let Some(next) = self.operation(chain.last().unwrap_or(id))?.linked(Relation::ReissuedAs).cloned() {
            if !self.entries.contains_key(&next) {
                let locked = operations::lock(self.connection, &[&next])?;
                self.entries.extend(locked.into_iter().map(|(id, stored)| (id, Entry::stored(stored))));
            }
            chain.push(next);
        }
        Ok(chain)
    }

    pub fn add(&mut self, operation: Operation, events: i64) -> OperationId {
        let id = operation.id.clone();
        let keys = operation.key.iter().flatten().map(|part| Term::new(TermKind::Key, part, &id));
        self.ledger.terms.extend(keys.chain(operation.contact.iter().map(|it| Term::new(TermKind::Contact, it, &id))));
        self.entries.insert(id.clone(), Entry::new(operation, events));
        id
    }

    /// Takes every step that is due, up to and including one call if its destination has room.
    pub fn carry_on(&mut self, id: &OperationId) -> Result<(), DoorError> {
        let world = self.world.clone();
        let now = world.surroundings.now;
        let operation = self.operation(id)?;
        if operation.is_behind(&world.context(&operation.workflow)) {
            self.apply(id, Command::CatchUp, &Actor::Worker)?;
        }
        loop {
            let operation = self.operation(id)?;
            let step = next_step(operation, &world.context(&operation.workflow));
            let (Some(at), true) = (step.stage(), step.due(now).is_some_and(|due| due <= now)) else { return Ok(()) };
            if step == (Step::Render { stage: at }) {
                self.render(id, at)?;
                continue;
            }
            if step.makes_call()
                && (self.call.is_some() || self.shared.duty == Duty::Errands || !self.find_room(id, at)?)
            {
                return Ok(());
            }
            let applied = self.apply(id, Command::Advance, &Actor::Worker)?;
            if let Some((at, attempt)) = &applied.opened {
                self.order_call(id, *at, attempt)?;
            }
            if !applied.changed {
                return Ok(());
            }
        }
    }

    /// Whether the job in hand has room for a call to the stage's destination.
    pub fn find_room(&mut self, id: &OperationId, at: usize) -> Result<bool, DoorError> {
        let destination = self.operation(id)?.stages[at].destination.clone();
        if self.slot.as_ref().is_none_or(|slot| slot.destination != destination) {
            self.slot = self.shared.stations.get(&destination).and_then(|station| station.slots.try_take());
        }
        Ok(self.slot.is_some())
    }

    /// Prepares the call for an attempt that was just opened, in the room that [`Self::find_room`] found.
    pub fn order_call(&mut self, id: &OperationId, at: usize, attempt: &AttemptId) -> Result<(), DoorError> {
        let operation = &self.entries.get(id).ok_or(DoorError::NoSuchOperation)?.operation;
        let stage = &operation.stages[at];
        let opened = stage.attempt(attempt).ok_or(Refusal::NoSuchAttempt)?;
        let timeout = self.shared.policies.get(&stage.destination).ok_or(Refusal::DestinationRemoved)?.timeout;
        let reference = operation.reference(stage);
        let errand = match (opened.kind, opened.version) {
            (AttemptKind::Send, Some(version)) => Errand::Send(SendOrder {
                reference,
                version,
                attempt: opened.number,
                content: self.materials.content(self.connection, operation, at)?,
                first_sent_at: stage.dated(opened),
            }),
            _ => Errand::Lookup { reference, check: None },
        };
        let slot = self.slot.take().ok_or(DoorError::Busy)?;
        let deadline = self.started + timeout;
        self.call = Some(Order { operation: id.clone(), attempt: attempt.clone(), slot, deadline, errand });
        Ok(())
    }

    /// Before anything is sent from new data, later stages are tried too: a gap should stop the first effect.
    fn render(&mut self, id: &OperationId, at: usize) -> Result<(), DoorError> {
        let operation = &self.entries.get(id).ok_or(DoorError::NoSuchOperation)?.operation;
        let content = self.materials.render(self.shared, self.connection, operation, at)?;
        let mut rendered = Command::Rendered { stage: at, content: content.clone() };
        if content.is_ok() && (operation.attempts().next().is_none() || operation.correction.is_some()) {
            for later in (at + 1..operation.stages.len()).filter(|later| !operation.stages[*later].is_settled()) {
                match self.materials.render(self.shared, self.connection, operation, later)? {
                    Ok(content) => journal::note_addresses(id, &content, &mut self.ledger),
                    Err(gap) => {
                        rendered = Command::Rendered { stage: later, content: Err(gap) };
                        break;
                    }
                }
            }
        }
        self.apply(id, rendered, &Actor::Worker).map(drop)
    }

    /// Ends a job's work on an operation: carries on, notes where that leaves it, and shows it.
    pub fn finish(&mut self, id: &OperationId, by: &Actor) -> Result<Snapshot, DoorError> {
        self.carry_on(id)?;
        self.take_stock(id, by)
    }

    pub fn take_stock(&mut self, id: &OperationId, by: &Actor) -> Result<Snapshot, DoorError> {
        let entry = self.entries.get_mut(id).ok_or(DoorError::NoSuchOperation)?;
        Ok(entry.take_stock(by, &self.world, &mut self.ledger))
    }
}
