//! Room at a destination: its `concurrency` and its rate limit. Room is taken before a call is reserved.

use rules::OperationId;
use std::collections::BTreeMap;
use std::{sync::Arc, time::Duration};

use definition::Destination;
use rules::DestinationName;
use tokio::{
    sync::{Mutex, Notify, OwnedSemaphorePermit, Semaphore},
    time::Instant,
};
use tokio_util::task::{TaskTracker, task_tracker::TaskTrackerToken};

use super::loaded::lock;

/// A refused connection takes no time, so a dead destination's retries would otherwise keep the door busy.
const COOL_DOWN: Duration = Duration::from_secs(1);

pub(super) struct Slots {
    destination: DestinationName,
    free: Arc<Semaphore>,
    /// Also counts the calls whose outcomes wait to be recorded, which a crash would leave unknown.
    unrecorded: Arc<Semaphore>,
    /// The concurrency, and the gap between calls.
    limits: std::sync::Mutex<(usize, Option<Duration>)>,
    /// When the next call may start.
    next_turn: Mutex<Instant>,
    /// The operations whose calls have failed since the last that did not.
    /// With whether it was a read that failed.
    failing: std::sync::Mutex<BTreeMap<OperationId, bool>>,
    /// Wakes the destination's worker.
    pub wake: Arc<Notify>,
    calls: TaskTracker,
}

/// Room for one call. A graceful stop waits for it.
pub struct Slot {
    pub(super) destination: DestinationName,
    /// It may be used while the destination rests.
    pub(super) is_for_try: bool,
    calling: OwnedSemaphorePermit,
    spent: Spent,
}

/// What is left of a slot when its call has ended, until the outcome's batch has ended.
pub(super) struct Spent {
    _unrecorded: OwnedSemaphorePermit,
    _tracked: TaskTrackerToken,
}

impl Slot {
    pub(super) fn for_try(self) -> Self {
        Self { is_for_try: true, ..self }
    }

    /// Lets the next call be reserved in the transaction that records this one.
    pub(super) fn spend(self) -> Spent {
        self.spent
    }

    /// For a call that could not reach the destination: its room stays taken for a moment.
    pub(super) fn cool_down(self) -> Spent {
        let Self { calling, spent, .. } = self;
        tokio::spawn(async move {
            tokio::time::sleep(COOL_DOWN).await;
            drop(calling);
        });
        spent
    }
}

impl Slots {
    /// With no room until [`Self::set_limits`].
    pub fn new(name: &DestinationName, calls: TaskTracker) -> Self {
        Self {
            destination: name.clone(),
            free: Arc::new(Semaphore::new(0)),
            unrecorded: Arc::new(Semaphore::new(0)),
            limits: Default::default(),
            failing: Default::default(),
            next_turn: Mutex::new(Instant::now()),
            wake: Arc::default(),
            calls,
        }
    }

    pub fn set_limits(&self, destination: &Destination) {
        let (concurrency, gap) = (destination.concurrency, destination.rate.map(|rate| rate.per / rate.calls.max(1)));
        let (before, _) = std::mem::replace(&mut *lock(&self.limits), (concurrency, gap));
        resize(&self.free, before, concurrency);
        resize(&self.unrecorded, 2 * before, 2 * concurrency);
    }

    /// True if that makes `limit` in a row. Operations are counted, so that one bad request cannot stop the others.
    pub fn count_failure(&self, operation: OperationId, is_of_read: bool, limit: usize) -> bool {
        let mut failing = lock(&self.failing);
        failing.insert(operation, is_of_read);
        let is_reached = failing.len() >= limit;
        if is_reached {
            failing.clear();
        }
        is_reached
    }

    /// A read that works says nothing of the sends that failed.
    pub fn forget_failures(&self, only_of_reads: bool) {
        lock(&self.failing).retain(|_, is_of_read| only_of_reads && !*is_of_read);
    }

    fn gap(&self) -> Option<Duration> {
        lock(&self.limits).1
    }

    /// None if there is no room now. Whoever waits in [`Self::take`] goes first.
    pub fn try_take(&self) -> Option<Slot> {
        let calling = self.free.clone().try_acquire_owned().ok()?;
        let unrecorded = self.unrecorded.clone().try_acquire_owned().ok()?;
        if let Some(gap) = self.gap() {
            let now = Instant::now();
            *self.next_turn.try_lock().ok().filter(|next| **next <= now)? = now + gap;
        }
        Some(self.slot(calling, unrecorded))
    }

    /// None once the door is closing. A caller that stops waiting uses up no turn.
    pub async fn take(&self) -> Option<Slot> {
        let calling = self.free.clone().acquire_owned().await.ok()?;
        let unrecorded = self.unrecorded.clone().acquire_owned().await.ok()?;
        if let Some(gap) = self.gap() {
            let mut next = self.next_turn.lock().await;
            // The turn may have been set under a slower rate.
            tokio::time::sleep_until((*next).min(Instant::now() + gap)).await;
            *next = Instant::now() + gap;
        }
        (!self.free.is_closed()).then(|| self.slot(calling, unrecorded))
    }

    pub fn close(&self) {
        self.free.close();
        self.unrecorded.close();
    }

    fn slot(&self, calling: OwnedSemaphorePermit, unrecorded: OwnedSemaphorePermit) -> Slot {
        let spent = Spent { _unrecorded: unrecorded, _tracked: self.calls.token() };
        Slot { destination: self.destination.clone(), is_for_try: false, calling, spent }
    }
}

/// Room that is in use is taken away as its calls end.
fn resize(semaphore: &Arc<Semaphore>, before: usize, after: usize) {
    semaphore.add_permits(after.saturating_sub(before));
    let excess = before.saturating_sub(after);
    let in_use = excess - semaphore.forget_permits(excess);
    if in_use > 0 {
        let ended = semaphore.clone().acquire_many_owned(in_use as u32);
        tokio::spawn(async { ended.await.map(OwnedSemaphorePermit::forget) });
    }
}
