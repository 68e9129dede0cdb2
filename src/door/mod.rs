//! The one way to a stage, for the worker, the console and the API alike.
//!
//! 1. Lock the operation, read it again, ask the rules, insert the attempt, commit (`lane`, `pass`).
//! 2. Make the one call that this buys, holding no connection (`calls`).
//! 3. Record the outcome, fenced by the attempt's id, in a transaction that may reserve the next call.

mod admission;
mod batch;
mod calls;
mod destinations;
mod job;
mod journal;
mod lane;
mod materials;
mod opening;
mod pass;
pub mod receipts;
mod requests;
mod reservation;
mod slots;
mod snapshot;

use std::{
    collections::{BTreeMap, HashMap},
    sync::{Arc, Mutex, atomic::AtomicUsize, mpsc},
    time::Duration,
};

use tokio::sync::{Notify, oneshot};
use tokio_util::task::TaskTracker;

pub use self::{
    destinations::{ProbeFinding, probe, send_notice},
    job::{Acted, Admitted, Call, DoorError, Request},
    opening::{OpenError, register_workflows},
    slots::Slot,
    snapshot::Snapshot,
};
use self::{
    job::{Done, Job, Work},
    lane::Lane,
    snapshot::World,
};
use crate::{
    config::{Config, StageTemplate},
    intake::Arrival,
    rules::{
        Actor, Ask, AttemptId, Command, DestinationName, Digest, Finding, IdSecret, OperationId, Policies, Proof,
        Refusal, Stage, StageName, decide,
    },
    store::{
        self, Db, DbError, audit,
        installation::{self, Surroundings},
        operations,
        transaction::atomically,
    },
};

/// How often a worker looks for what other servers left. What this server leaves, it is told of at once.
pub const POLL: Duration = Duration::from_secs(1);
/// How long a button waits for room at a destination.
const WAIT_FOR_ROOM: Duration = Duration::from_secs(10);

#[derive(Clone)]
pub struct Door(Arc<Shared>);

struct Shared {
    duty: Duty,
    config: Arc<Config>,
    db: Db,
    secret: IdSecret,
    policies: Arc<Policies>,
    stations: BTreeMap<DestinationName, Station>,
    /// Rung when a step that makes no call will soon be due.
    timer_bell: Notify,
    templates: Mutex<HashMap<Digest, Arc<StageTemplate>>>,
    /// Events have a lane of their own, so that no backlog of other jobs delays an acknowledgement.
    arrivals: mpsc::Sender<Job>,
    jobs: mpsc::Sender<Job>,
    /// The size of the batch that `jobs` is working on.
    jobs_in_hand: AtomicUsize,
    lone_room: lane::LoneRoom,
    calls: TaskTracker,
    runtime: tokio::runtime::Handle,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Duty {
    /// Makes each call that falls due.
    Serving,
    /// Makes only the calls that it is asked for.
    Errands,
}

/// What this server keeps for one destination.
struct Station {
    client: destinations::Client,
    slots: slots::Slots,
    /// Rung when a call to it will soon be due.
    bell: Notify,
}

impl Shared {
    fn world(&self, surroundings: Surroundings) -> Arc<World> {
        Arc::new(World { config: self.config.clone(), policies: self.policies.clone(), surroundings })
    }
}

pub fn fresh_operation_id() -> OperationId {
    OperationId::fresh(rand::random())
}

impl Door {
    /// Calls run on the runtime that opens the door.
    pub async fn open(config: Arc<Config>, db: Db) -> Result<Self, OpenError> {
        Self::open_for(Duty::Serving, config, db).await
    }

    /// For a command that ends soon: calls that fall due are left to the servers.
    pub async fn open_for_errands(config: Arc<Config>, db: Db) -> Result<Self, OpenError> {
        Self::open_for(Duty::Errands, config, db).await
    }

    async fn open_for(duty: Duty, config: Arc<Config>, db: Db) -> Result<Self, OpenError> {
        let own = config.clone();
        let prepare = move |connection: &mut _| {
            opening::keep_templates(connection, &own)?;
            installation::secret(connection)
        };
        let secret = db.run(prepare).await?;
        let calls = TaskTracker::new();
        let mut stations = BTreeMap::new();
        for (name, destination) in &config.destinations {
            let client = destinations::Client::new(destination)
                .map_err(|problem| OpenError::Destination { destination: name.clone(), problem })?;
            let slots = slots::Slots::new(name, destination, calls.clone());
            stations.insert(name.clone(), Station { client, slots, bell: Notify::new() });
        }
        let policies = config.policies();
        let ((arrivals, arrived), (jobs, waiting)) = (mpsc::channel(), mpsc::channel());
        let shared = Arc::new(Shared {
            duty,
            config,
            db,
            secret,
            policies: Arc::new(policies),
            stations,
            timer_bell: Notify::new(),
            templates: Mutex::default(),
            arrivals,
            jobs,
            jobs_in_hand: AtomicUsize::new(0),
            lone_room: lane::LoneRoom::default(),
            calls,
            runtime: tokio::runtime::Handle::current(),
        });
        for (lane, queue) in [(Lane::Arrivals, arrived), (Lane::Jobs, waiting)] {
            let weak = Arc::downgrade(&shared);
            std::thread::Builder::new().name("door".to_owned()).spawn(move || lane::run(&weak, lane, &queue))?;
        }
        Ok(Self(shared))
    }

    pub fn config(&self) -> &Arc<Config> {
        &self.0.config
    }

    pub fn db(&self) -> &Db {
        &self.0.db
    }

    pub fn secret(&self) -> &IdSecret {
        &self.0.secret
    }

    /// Reserves no further call, and waits until each call under way has its outcome recorded.
    pub async fn close(&self) {
        self.reserve_no_calls();
        self.0.calls.close();
        self.0.calls.wait().await;
    }

    /// From now on, calls that fall due are left to other servers.
    pub fn reserve_no_calls(&self) {
        self.0.stations.values().for_each(|station| station.slots.close());
    }

    /// Stores an event, and answers only after the commit.
    pub async fn admit(&self, arrival: Arrival) -> Result<Admitted, DoorError> {
        let done = self.submit(Arc::new(Work::Admit(arrival)), None).await?;
        Ok(Admitted { outcome: done.outcome.ok_or(DoorError::NoSuchOperation)?, snapshot: done.snapshot })
    }

    /// Brings evidence, or another fact that nobody asks permission for.
    pub async fn tell(&self, operation: &OperationId, command: Command) -> Result<Snapshot, DoorError> {
        self.submit(tell(operation, command), None).await?.into_snapshot()
    }

    /// The worker's knock: takes whatever step is due. The job is queued before the future is awaited.
    pub fn knock(
        &self,
        operation: &OperationId,
        slot: Option<Slot>,
    ) -> impl Future<Output = Result<(), DoorError>> + use<> {
        let done = self.submit(tell(operation, Command::Advance), slot);
        async { done.await.map(drop) }
    }

    /// Looks a sent stage up when its destination has room, and gives the result with the look-up's id.
    pub async fn compare(
        &self,
        operation: &OperationId,
        stage: &StageName,
        destination: &DestinationName,
    ) -> Result<(Snapshot, AttemptId), DoorError> {
        let slot = self.room_at(destination).await;
        let done = self.submit(tell(operation, Command::Compare { stage: stage.clone() }), slot).await?;
        let (attempt, call) = done.attempt.zip(done.call.0).ok_or(DoorError::Busy)?;
        Ok((call.await.map_err(|_| DoorError::Busy)??, attempt))
    }

    pub async fn act(&self, mut request: Request) -> Result<Acted, DoorError> {
        let (mut slot, mut finding) = (None, None);
        if let Ask::Verify { stage } | Ask::Resume { stage } | Ask::Resolve { stage, .. } = &request.ask {
            // A refusal need not wait for room. The rules are asked again under the lock.
            let seen = self.read(&request.operation).await?;
            let Request { actor, revision, ask, .. } = request.clone();
            decide(&seen.operation, Command::Ask { actor, revision, request: ask }, &seen.context())?;
            let stage = seen.operation.stages.iter().find(|it| it.name == *stage).ok_or(Refusal::NoSuchStage)?;
            finding = checkable(&request.ask, stage, &seen);
            if finding.is_some() {
                request.ask = Ask::Verify { stage: stage.name.clone() };
                request.revision = Some(seen.operation.revision);
            }
            if requests::makes_call(request.ask.action(), stage.channel) {
                let room = tokio::time::timeout(WAIT_FOR_ROOM, self.room_at(&stage.destination)).await;
                slot = Some(room.ok().flatten().ok_or(DoorError::Busy)?);
            }
        }
        let stage = request.ask.stage().cloned();
        let work = Work::Act { request, finding: finding.clone() };
        let Done { snapshot, offspring, attempt, content, mut call, .. } = self.submit(Arc::new(work), slot).await?;
        let mut snapshot = snapshot.ok_or(DoorError::NoSuchOperation)?;
        let mut overruled = false;
        if let Some((finding, checked)) = finding.and_then(|finding| Some((finding, call.0.take()?))) {
            snapshot = checked.await.map_err(|_| DoorError::Busy)??;
            let mut stages = snapshot.operation.stages.iter();
            overruled = stages.any(|it| Some(&it.name) == stage.as_ref() && overrules(it, &finding));
        }
        Ok(Acted { snapshot, offspring, attempt, content, overruled, call })
    }

    pub async fn read(&self, operation: &OperationId) -> Result<Snapshot, DoorError> {
        self.read_many(vec![operation.clone()]).await?.pop().ok_or(DoorError::NoSuchOperation)
    }

    /// In the order of `ids`, leaving out those that do not exist.
    pub async fn read_many(&self, ids: Vec<OperationId>) -> Result<Vec<Snapshot>, DoorError> {
        let shared = self.0.clone();
        let read = move |connection: &mut diesel::PgConnection| {
            let mut found = operations::read(connection, &ids)?;
            let world = shared.world(installation::surroundings(connection)?);
            let show = |operations::Stored { mut operation, events, state_since, .. }| {
                operation.catch_up(&world.context(&operation.workflow));
                let status = operation.status(&world.context(&operation.workflow));
                Snapshot { operation, status, events, state_since, world: world.clone() }
            };
            Ok::<_, DbError>(ids.iter().filter_map(|id| found.remove(id)).map(show).collect())
        };
        Ok(self.db().run(|connection| connection.build_transaction().read_only().repeatable_read().run(read)).await?)
    }

    pub async fn set_paused(
        &self,
        destination: &DestinationName,
        paused: bool,
        actor: &Actor,
        note: Option<String>,
    ) -> Result<(), DoorError> {
        let station = self.0.stations.get(destination).ok_or(Refusal::DestinationRemoved)?;
        let (destination, actor) = (destination.clone(), actor.clone());
        let switch = move |connection: &mut diesel::PgConnection| {
            let now = store::now(connection)?;
            if !installation::set_paused(connection, &destination, paused, &actor, now)? {
                return Ok(());
            }
            let entry = audit::Entry::new(&actor, if paused { "pause" } else { "unpause" }, now);
            audit::append(connection, &[(entry.about(destination.as_str()), note.filter(|it| !it.trim().is_empty()))])
        };
        self.db().run(|connection| atomically(connection, switch)).await?;
        station.bell.notify_one();
        Ok(())
    }

    /// Waits for room for one call. None if there is no such destination, or the door is closing.
    pub async fn room_at(&self, destination: &DestinationName) -> Option<Slot> {
        self.0.stations.get(destination)?.slots.take().await
    }

    /// Rung when something in `queue` falls due sooner than the next poll.
    pub fn bell(&self, queue: Option<&DestinationName>) -> &Notify {
        queue.and_then(|name| self.0.stations.get(name)).map_or(&self.0.timer_bell, |station| &station.bell)
    }

    fn ring(&self, snapshot: &Snapshot) {
        if let Some(due) = snapshot.status.due.as_ref().filter(|due| due.at < snapshot.now() + POLL) {
            self.bell(due.queue.as_ref()).notify_one();
        }
    }

    fn submit(&self, work: Arc<Work>, slot: Option<Slot>) -> impl Future<Output = Result<Done, DoorError>> + use<> {
        self.queue(work, slot, None)
    }

    fn queue(
        &self,
        work: Arc<Work>,
        slot: Option<Slot>,
        spent: Option<slots::Spent>,
    ) -> impl Future<Output = Result<Done, DoorError>> + use<> {
        let (answer, answered) = oneshot::channel();
        let lane = if matches!(*work, Work::Admit(_)) { &self.0.arrivals } else { &self.0.jobs };
        // If the lane is gone, the job is dropped with its half of the channel.
        let _ = lane.send(Job { work, slot, _spent: spent, answer });
        async { answered.await.map_err(|_| DbError::Unavailable("the server is stopping".to_owned()))? }
    }
}

fn tell(operation: &OperationId, command: Command) -> Arc<Work> {
    Arc::new(Work::Tell { operation: operation.clone(), command, note: None })
}

/// A person's finding, if a look-up can check it first.
fn checkable(ask: &Ask, stage: &Stage, seen: &Snapshot) -> Option<Finding> {
    let Ask::Resolve { finding, .. } = ask else { return None };
    let can_look = seen.context().policy(stage).is_some_and(|policy| policy.lookup.is_some());
    (can_look && *finding != Finding::Skip).then(|| finding.clone())
}

fn overrules(stage: &Stage, finding: &Finding) -> bool {
    let proven = stage.confirmation.as_ref().filter(|confirmation| confirmation.proof != Proof::Person);
    proven.is_some_and(|confirmation| match finding {
        Finding::Applied { external_id } => external_id.is_some() && *external_id != confirmation.external_id,
        Finding::NotApplied | Finding::Skip => true,
    })
}
