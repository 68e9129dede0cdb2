//! Room at a destination: its `concurrency` and its rate limit. Room is taken before a call is reserved.

use std::{sync::Arc, time::Duration};

use definition::Destination;
use rules::DestinationName;
use tokio::{
    sync::{Mutex, OwnedSemaphorePermit, Semaphore},
    time::Instant,
};
use tokio_util::task::{TaskTracker, task_tracker::TaskTrackerToken};

/// A refused connection takes no time, so a dead destination's retries would otherwise keep the door busy.
const REST: Duration = Duration::from_secs(1);

pub(super) struct Slots {
    destination: DestinationName,
    free: Arc<Semaphore>,
    /// Also counts the calls whose outcomes wait to be recorded, which a crash would leave unknown.
    unrecorded: Arc<Semaphore>,
    /// The gap between calls, and when the next may start.
    pace: Option<(Duration, Mutex<Instant>)>,
    calls: TaskTracker,
}

/// Room for one call. A graceful stop waits for it.
pub struct Slot {
    pub(super) destination: DestinationName,
    calling: OwnedSemaphorePermit,
    spent: Spent,
}

/// What is left of a slot when its call has ended, until the outcome's batch has ended.
pub(super) struct Spent {
    _unrecorded: OwnedSemaphorePermit,
    _tracked: TaskTrackerToken,
}

impl Slot {
    /// Lets the next call be reserved in the transaction that records this one.
    pub(super) fn spend(self) -> Spent {
        self.spent
    }

    /// For a call that could not reach the destination: its room stays taken for a moment.
    pub(super) fn rest(self) -> Spent {
        let Self { calling, spent, .. } = self;
        tokio::spawn(async move {
            tokio::time::sleep(REST).await;
            drop(calling);
        });
        spent
    }
}

impl Slots {
    pub fn new(name: &DestinationName, destination: &Destination, calls: TaskTracker) -> Self {
        Self {
            destination: name.clone(),
            free: Arc::new(Semaphore::new(destination.concurrency)),
            unrecorded: Arc::new(Semaphore::new(2 * destination.concurrency)),
            pace: destination.rate.as_ref().map(|rate| (rate.per / rate.calls.max(1), Mutex::new(Instant::now()))),
            calls,
        }
    }

    /// None if there is no room now. Whoever waits in [`Self::take`] goes first.
    pub fn try_take(&self) -> Option<Slot> {
        let calling = self.free.clone().try_acquire_owned().ok()?;
        let unrecorded = self.unrecorded.clone().try_acquire_owned().ok()?;
        if let Some((gap, next)) = &self.pace {
            let now = Instant::now();
            *next.try_lock().ok().filter(|next| **next <= now)? = now + *gap;
        }
        Some(self.slot(calling, unrecorded))
    }

    /// None once the door is closing. A caller that stops waiting uses up no turn.
    pub async fn take(&self) -> Option<Slot> {
        let calling = self.free.clone().acquire_owned().await.ok()?;
        let unrecorded = self.unrecorded.clone().acquire_owned().await.ok()?;
        if let Some((gap, next)) = &self.pace {
            let mut next = next.lock().await;
            tokio::time::sleep_until(*next).await;
            *next = Instant::now() + *gap;
        }
        (!self.free.is_closed()).then(|| self.slot(calling, unrecorded))
    }

    pub fn close(&self) {
        self.free.close();
        self.unrecorded.close();
    }

    fn slot(&self, calling: OwnedSemaphorePermit, unrecorded: OwnedSemaphorePermit) -> Slot {
        let spent = Spent { _unrecorded: unrecorded, _tracked: self.calls.token() };
        Slot { destination: self.destination.clone(), calling, spent }
    }
}
