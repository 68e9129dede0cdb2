//! Room at a destination: its `concurrency` and its rate limit. Room is taken before a call is reserved.

use std::{
    sync::{Arc, Mutex, PoisonError},
    time::Duration,
};

use tokio::{
    sync::{OwnedSemaphorePermit, Semaphore},
    time::Instant,
};
use tokio_util::task::{TaskTracker, task_tracker::TaskTrackerToken};

use crate::{config::Destination, rules::DestinationName};

pub(super) struct Slots {
    destination: DestinationName,
    free: Arc<Semaphore>,
    /// The gap between calls, and when the next may start.
    pace: Option<(Duration, Mutex<Instant>)>,
    calls: TaskTracker,
}

/// Room for one call. A graceful stop waits for it.
pub struct Slot {
    pub(super) destination: DestinationName,
    _permit: OwnedSemaphorePermit,
    _tracked: TaskTrackerToken,
}

impl Slots {
    pub fn new(name: &DestinationName, destination: &Destination, calls: TaskTracker) -> Self {
        Self {
            destination: name.clone(),
            free: Arc::new(Semaphore::new(destination.concurrency)),
            pace: destination.rate.as_ref().map(|rate| (rate.per / rate.calls.max(1), Mutex::new(Instant::now()))),
            calls,
        }
    }

    /// None if there is no room now. Whoever waits in [`Self::take`] goes first.
    pub fn try_take(&self) -> Option<Slot> {
        let permit = self.free.clone().try_acquire_owned().ok()?;
        self.book(false).map(|_| self.slot(permit))
    }

    /// None once the door is closing.
    pub async fn take(&self) -> Option<Slot> {
        let permit = self.free.clone().acquire_owned().await.ok()?;
        let turn = self.book(true)?;
        if turn > Instant::now() {
            tokio::time::sleep_until(turn).await;
        }
        (!self.free.is_closed()).then(|| self.slot(permit))
    }

    pub fn close(&self) {
        self.free.close();
    }

    /// Books the next turn under the rate limit, and returns its time.
    fn book(&self, will_wait: bool) -> Option<Instant> {
        let now = Instant::now();
        let Some((gap, next)) = &self.pace else { return Some(now) };
        let mut next = next.lock().unwrap_or_else(PoisonError::into_inner);
        let turn = now.max(*next);
        (will_wait || turn == now).then(|| *next = turn + *gap).map(|()| turn)
    }

    fn slot(&self, permit: OwnedSemaphorePermit) -> Slot {
        Slot { destination: self.destination.clone(), _permit: permit, _tracked: self.calls.token() }
    }
}
