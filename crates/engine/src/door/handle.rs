//! What the rest of the program can ask of the door.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use definition::Config;
use rules::{
    Actor, AttemptId, Command, Content, DestinationName, Finding, IdSecret, OperationId, Proof, Refusal, Stage,
    StageName,
};
use store::{Db, DbError, audit, installation, transaction::atomically};
use tokio::sync::Notify;
use tokio_util::task::TaskTracker;

use super::{
    error::{DoorError, OpenError},
    job::{Call, Extras, JobResult, Queues},
    lane::{self, LoneRoom},
    loaded::{Duty, LoadedConfig, ReadyConfig},
    renderer::Renderer,
    request::ActionRequest,
    resources::Resources,
    slots::Slot,
    snapshot::Snapshot,
    submitter::Submitter,
    work::{
        act::{Act, ActDone, makes_call},
        apply::{Apply, Wake},
        take_due::{Pass, TakeDue},
    },
};

/// How long a button waits for room at a destination.
const WAIT_FOR_ROOM: Duration = Duration::from_secs(10);
/// How long an outside caller waits for a turn at a shared rate.
const WAIT_FOR_TURN: Duration = Duration::from_secs(2);

/// A handle keeps showing the configuration that it was taken under. Decisions always go by the current one.
#[derive(Clone)]
pub struct Door {
    pub(super) submitter: Arc<Submitter>,
    pub(super) loaded: Arc<LoadedConfig>,
}

pub struct Acted {
    pub snapshot: Snapshot,
    pub offspring: Option<OperationId>,
    /// The attempt that the request opened.
    pub attempt: Option<AttemptId>,
    /// What a Reserve reserved.
    pub content: Option<Content>,
    /// A look-up found a record that is not what the person's finding said.
    pub overruled: bool,
    pub call: Call,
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
    pub async fn open_for_command(config: Arc<Config>, db: Db) -> Result<Self, OpenError> {
        Self::open_for(Duty::OnRequest, config, db).await
    }

    async fn open_for(duty: Duty, config: Arc<Config>, db: Db) -> Result<Self, OpenError> {
        let (ReadyConfig(loaded), secret) = (Self::make_ready(config, &db).await?, db.run(installation::secret).await?);
        let (latest, watched) = tokio::sync::watch::channel(loaded.clone());
        let (queues, lanes) = Queues::new();
        let submitter = Arc::new(Submitter {
            renderer: Renderer::new(db.clone(), secret.clone(), watched),
            resources: Resources {
                duty,
                loaded: latest,
                db,
                secret,
                slots: Some(BTreeMap::new()).into(),
                timer_wake: Arc::default(),
                watchers: Arc::default(),
                calls: TaskTracker::new(),
                runtime: tokio::runtime::Handle::current(),
            },
            queues,
            jobs_in_hand: 0.into(),
            clock_ahead_micros: 0.into(),
        });
        let lone_room = Arc::new(LoneRoom::default());
        for (lane, queue) in lanes {
            let (weak, lone_room) = (Arc::downgrade(&submitter), lone_room.clone());
            let pool = submitter.resources.db.batch_pool();
            let thread = std::thread::Builder::new().name("door".to_owned());
            thread.spawn(move || lane::run(&weak, lane, &pool, &queue, &lone_room))?;
        }
        let door = Self { submitter, loaded };
        door.switch_to(ReadyConfig(door.loaded.clone()));
        Ok(door)
    }

    pub fn config(&self) -> &Arc<Config> {
        &self.loaded.config
    }

    pub fn db(&self) -> &Db {
        &self.submitter.resources.db
    }

    pub fn secret(&self) -> &IdSecret {
        &self.submitter.resources.secret
    }

    /// Reserves no further call, and waits until each call under way has its outcome recorded.
    pub async fn close(&self) {
        self.reserve_no_calls();
        self.submitter.resources.calls.close();
        self.submitter.resources.calls.wait().await;
    }

    /// From now on, calls that fall due are left to other servers.
    pub fn reserve_no_calls(&self) {
        self.submitter.resources.close_slots();
        self.submitter.resources.watchers.close();
    }

    /// Brings evidence, or another fact that nobody asks permission for.
    pub async fn apply(&self, operation: &OperationId, command: Command) -> Result<Snapshot, DoorError> {
        let (applied, _) = self.submitter.submit(Apply::new(operation, command), Extras::default()).await?;
        Ok(self.submitter.render_rest(applied.snapshot).await)
    }

    /// Takes whatever step is due, and waits for no rendering. The job is queued before the future is awaited.
    pub fn advance(
        &self,
        operation: &OperationId,
        slot: Option<Slot>,
    ) -> impl Future<Output = Result<(), DoorError>> + use<> {
        let advance = Apply::new(operation, Command::Advance);
        let (advanced, own) =
            (self.submitter.submit(advance, Extras { slot, ..Extras::default() }), self.submitter.clone());
        async move { advanced.await.map(|(applied, _)| drop(own.render_in_background(&applied.snapshot, None))) }
    }

    /// Like [`Self::advance`], for the next due operation of `pass` that no other server has in hand.
    pub(crate) fn advance_next(
        &self,
        pass: &Arc<Pass>,
        slot: Option<Slot>,
    ) -> impl Future<Output = Result<(), DoorError>> + use<> {
        let (advanced, own) =
            (self.submitter.submit(TakeDue::new(pass), Extras { slot, ..Extras::default() }), self.submitter.clone());
        async move {
            advanced.await.map(|(left, _)| drop(left.and_then(|(left, data)| own.render_in_background(&left, data))))
        }
    }

    /// Brings a request the word that shared parts have left for it.
    pub(crate) async fn wake_waiter(&self, operation: OperationId) -> Result<(), DoorError> {
        let (snapshot, _) = self.submitter.submit(Wake(operation), Extras::default()).await?;
        self.submitter.render_in_background(&snapshot, None);
        Ok(())
    }

    /// Looks a sent stage up when its destination has room, and gives the result with the look-up's id.
    pub async fn compare(
        &self,
        operation: &OperationId,
        stage: &StageName,
        destination: &DestinationName,
    ) -> Result<(Snapshot, AttemptId), DoorError> {
        let no_room = || if self.is_outdated(destination) { DoorError::OutOfDate } else { DoorError::Busy };
        let slot = Some(self.room_at(destination).await.ok_or_else(no_room)?);
        let compare = Apply::new(operation, Command::Compare { stage: stage.clone() });
        let (applied, call) = self.submitter.submit(compare, Extras { slot, ..Extras::default() }).await?;
        let (attempt, call) = applied.attempt.zip(call.0).ok_or(DoorError::Busy)?;
        Ok((call.await.map_err(|_| DoorError::Busy)??, attempt))
    }

    pub async fn act(&self, request: ActionRequest) -> Result<Acted, DoorError> {
        let (act, slot) = self.prepare(request).await?;
        let (act, extras) = (Arc::new(act), Extras { slot, ..Extras::default() });
        let mut answer = self.submitter.queues.submit(act.clone(), extras).await;
        // A refusal keeps nothing, so a step that software is waiting for is taken by itself.
        if matches!(answer, Err(DoorError::Refused(Refusal::NotReached | Refusal::LookingUp))) && act.revision.is_none()
        {
            self.apply(&act.operation, Command::Advance).await?;
            answer = self.submitter.queues.submit(act.clone(), Extras::default()).await;
        }
        let (done, mut call) = match answer {
            Err(DoorError::RateLimited(destination)) => self.reserve_in_turn(&act, destination).await?,
            answer => answer?,
        };
        let ActDone { snapshot, offspring, attempt, content } = done;
        let mut snapshot = self.submitter.render_rest(snapshot).await;
        let offspring = match offspring {
            Some(offspring) => Some(self.submitter.render_rest(offspring).await.operation.id.clone()),
            None => None,
        };
        let mut overruled = false;
        if let Some((finding, checked)) = act.finding.as_ref().and_then(|finding| Some((finding, call.0.take()?))) {
            snapshot = checked.await.map_err(|_| DoorError::Busy)??;
            let mut stages = snapshot.operation.stages.iter();
            overruled = stages.any(|stage| Some(&stage.name) == act.ask.stage() && overrules(stage, finding));
        }
        Ok(Acted { snapshot, offspring, attempt, content, overruled, call })
    }

    /// Returns when the caller's turn at the destination's shared rate begins.
    async fn reserve_in_turn(&self, act: &Arc<Act>, destination: DestinationName) -> JobResult<Act> {
        let (slots, limited) =
            (self.submitter.resources.slots(&destination).ok_or(DoorError::Busy)?, DoorError::RateLimited(destination));
        let Ok(turn @ Some(_)) = tokio::time::timeout(WAIT_FOR_TURN, slots.take_turn()).await else {
            return Err(limited);
        };
        let (done, call) =
            self.submitter.queues.submit(act.clone(), Extras { has_turn: true, ..Extras::default() }).await?;
        if slots.keep_turn(turn, tokio::time::Instant::now() + WAIT_FOR_TURN).await {
            return Ok((done, call));
        }
        done.attempt.into_iter().for_each(|attempt| super::calls::withdraw(&self.submitter, attempt));
        Err(limited)
    }

    /// Does the slow part, and waits for room if the request makes a call.
    async fn prepare(&self, request: ActionRequest) -> Result<(Act, Option<Slot>), DoorError> {
        if !request.needs_preparing() {
            return Ok((request.into_act(), None));
        }
        let (seen, own) = (self.read(&request.reach, &request.operation).await?, self.submitter.clone());
        let prepared = tokio::task::spawn_blocking(move || (request.prepare(&seen, &own.resources), seen)).await;
        let (act, seen) = prepared.map_err(|_| DbError::Unreadable("preparing a request panicked".to_owned()))?;
        let act = act?;
        let stage = seen.operation.stages.iter().find(|stage| Some(&stage.name) == act.ask.stage());
        let Some(stage) = stage.filter(|stage| makes_call(act.ask.action(), stage.channel)) else {
            return Ok((act, None));
        };
        let room = async { self.room_at(&stage.destination).await?.for_person().await };
        let room = tokio::time::timeout(WAIT_FOR_ROOM, room).await;
        Ok((act, Some(room.ok().flatten().ok_or(DoorError::Busy)?)))
    }

    pub async fn set_paused(
        &self,
        destination: &DestinationName,
        change: installation::PauseChange,
        actor: &Actor,
        note: Option<String>,
    ) -> Result<bool, DoorError> {
        self.config().destinations.get(destination).ok_or(Refusal::DestinationRemoved)?;
        let wake = self.submitter.resources.wake(Some(destination));
        let team = self.config().sole_team_at(destination).cloned();
        let (destination, actor) = (destination.clone(), actor.clone());
        let switch = move |connection: &mut diesel::PgConnection| {
            let now = store::now(connection)?;
            if !installation::set_paused(connection, &destination, change, &actor, now)? {
                return Ok(false);
            }
            let action = if change == installation::PauseChange::Begin { "pause" } else { "unpause" };
            let entry = audit::Entry::new(&actor, action, now).about(destination.as_str()).of_team(team.as_ref());
            audit::append(connection, &[(entry, note.filter(|it| !it.trim().is_empty()))]).map(|()| true)
        };
        let changed = self.db().run(|connection| atomically(connection, switch)).await?;
        wake.notify_one();
        Ok(changed)
    }

    /// Waits for room for one call. None if this process has no current definition of it, or the door is closing.
    pub async fn room_at(&self, destination: &DestinationName) -> Option<Slot> {
        if self.is_outdated(destination) {
            return None;
        }
        self.submitter.resources.slots(destination)?.take().await
    }

    pub(crate) fn is_outdated(&self, destination: &DestinationName) -> bool {
        self.submitter
            .resources
            .latest()
            .last_read()
            .is_some_and(|read| read.outdated_destinations.contains(destination))
    }

    /// Notified when something in `queue` falls due sooner than the next poll.
    pub fn wake(&self, queue: Option<&DestinationName>) -> Arc<Notify> {
        self.submitter.resources.wake(queue)
    }
}

fn overrules(stage: &Stage, finding: &Finding) -> bool {
    let proven = stage.confirmation().filter(|confirmation| confirmation.proof != Proof::Person);
    proven.is_some_and(|confirmation| match finding {
        Finding::Applied { external_id, .. } => external_id.is_some() && *external_id != confirmation.external_id,
        Finding::NotApplied | Finding::Skip => true,
    })
}
