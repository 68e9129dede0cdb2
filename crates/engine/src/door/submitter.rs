//! Submits jobs, and does the rendering that they would otherwise wait for.

use std::{
    sync::{
        Arc,
        atomic::{AtomicI64, AtomicUsize, Ordering::Relaxed},
    },
    time::Duration,
};

use chrono::{TimeDelta, Utc};
use rules::{Command, Operation, PayloadId, Time};
use tokio::{task::JoinHandle, time::timeout};

use super::{
    error::DoorError,
    job::{Extras, JobResult, Queues, Work},
    renderer::{EventData, Renderer},
    rendering::Rendering,
    resources::Resources,
    snapshot::Snapshot,
    work::apply::Apply,
};

/// How long an event, an outcome or a button waits for a rendering. After that it goes ahead, and the rendering follows.
const RENDER_PATIENCE: Duration = Duration::from_millis(500);

pub(super) struct Submitter {
    pub resources: Resources,
    pub renderer: Renderer,
    pub queues: Queues,
    /// The size of the batch that the lane of jobs is working on.
    pub jobs_in_hand: AtomicUsize,
    /// How far the database's clock was ahead of ours in the last transaction.
    pub clock_ahead_micros: AtomicI64,
}

impl Submitter {
    pub fn submit<W: Work>(&self, work: W, extras: Extras) -> impl Future<Output = JobResult<W>> + use<W> {
        self.queues.submit(Arc::new(work), extras)
    }

    pub fn note_clock(&self, database_now: Time) {
        self.clock_ahead_micros.store((database_now - Utc::now()).num_microseconds().unwrap_or(0), Relaxed);
    }

    /// Only for guessing what a transaction will find.
    pub fn guess_now(&self) -> Time {
        Utc::now() + TimeDelta::microseconds(self.clock_ahead_micros.load(Relaxed))
    }

    /// Renders a stage of `expected`, which is what a job is likely to leave. A wrong guess is never used.
    pub async fn render_ahead(
        &self,
        expected: Arc<Operation>,
        stage: usize,
        data: Option<EventData>,
    ) -> Option<Arc<Rendering>> {
        Some(Arc::new(timeout(RENDER_PATIENCE, self.renderer.render(expected, stage, data)).await.ok()?.ok()?))
    }

    /// Renders what a job left unrendered, and gives the operation as it is after that, or after a short wait.
    pub async fn render_rest(self: &Arc<Self>, left: Snapshot) -> Snapshot {
        self.render_rest_from(left, None).await
    }

    /// The same, sparing a second parse if `at_hand` is the operation's data.
    pub async fn render_rest_from(
        self: &Arc<Self>,
        left: Snapshot,
        at_hand: Option<(PayloadId, EventData)>,
    ) -> Snapshot {
        let data = at_hand.filter(|(id, _)| id == left.operation.payload()).map(|(_, data)| data);
        let Some(rendering) = self.render_in_background(&left, data) else { return left };
        timeout(RENDER_PATIENCE * 4, rendering).await.ok().and_then(|it| it.ok()?).unwrap_or(left)
    }

    pub fn render_in_background(
        self: &Arc<Self>,
        left: &Snapshot,
        data: Option<EventData>,
    ) -> Option<JoinHandle<Option<Snapshot>>> {
        left.stage_to_render()?;
        let (turn, own, left) = (self.renderer.background_turn(&left.operation)?, self.clone(), left.clone());
        Some(self.resources.runtime.spawn(async move {
            let (operation, _turn) = (left.operation.id.clone(), turn);
            let rendered = own.render_until_done(left, data).await;
            rendered.inspect_err(|error| tracing::warn!(%operation, %error, "a stage will be rendered later")).ok()
        }))
    }

    async fn render_until_done(
        &self,
        mut snapshot: Snapshot,
        mut data: Option<EventData>,
    ) -> Result<Snapshot, DoorError> {
        while let Some(stage) = snapshot.stage_to_render() {
            let small = data.clone().filter(EventData::is_small).map(|it| (snapshot.operation.payload().clone(), it));
            let advance = Apply { data: small, ..Apply::new(&snapshot.operation.id, Command::Advance) };
            let rendering = Some(Arc::new(self.renderer.render(snapshot.operation, stage, data.take()).await?));
            snapshot = self.submit(advance, Extras { rendering, ..Extras::default() }).await?.0.snapshot;
        }
        Ok(snapshot)
    }
}
