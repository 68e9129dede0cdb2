//! Room at a destination: its `concurrency` and its rate limit.
//!
//! Room is taken before a call is reserved, and a line while it is made. There are `concurrency` lines. A fast
//! destination has more room than lines, or they would stand idle while the next reservations commit.

use std::{
    collections::BTreeMap,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    time::Duration,
};

use definition::{Destination, Rate};
use rules::{DestinationName, OperationId};
use store::Db;
use tokio::{
    sync::{Mutex, Notify, OwnedSemaphorePermit, Semaphore},
    time::{Instant, timeout_at},
};
use tokio_util::task::{TaskTracker, task_tracker::TaskTrackerToken};

use super::{
    loaded::lock,
    shared_rate::{SharedRate, Turn},
};

/// A refused connection takes no time, so a dead destination's retries would otherwise keep the door busy.
const COOL_DOWN: Duration = Duration::from_secs(1);
/// No more is reserved than the destination gets through in this time, since a crash would leave it all unknown.
const RESERVE_AHEAD: Duration = Duration::from_millis(100);
const MOST_ROOM_AHEAD: usize = 256;
/// What a destination's calls are taken to last at first, and again after a failure.
const SLOW: Duration = Duration::from_secs(1);
/// Each call moves the mean time by one part in this many.
const SMOOTHING: u32 = 16;
/// How long a reserved call waits for a line or a turn, and at most a quarter of its time.
const LONGEST_WAIT: Duration = Duration::from_millis(500);

pub(super) struct Slots {
    destination: DestinationName,
    room: Arc<Semaphore>,
    lines: Arc<Semaphore>,
    /// Also counts the calls whose outcomes wait to be recorded, which a crash would leave unknown.
    unrecorded: Arc<Semaphore>,
    limits: std::sync::Mutex<Limits>,
    /// When the next call may start, under a rate that is this server's own.
    next_turn: Mutex<Instant>,
    shared_rate: SharedRate,
    /// The operations whose calls have failed since the last that did not.
    /// With whether it was a read that failed.
    failing: std::sync::Mutex<BTreeMap<OperationId, bool>>,
    /// How often those have been enough for a rest.
    rests: AtomicU64,
    /// Wakes the destination's worker.
    pub wake: Arc<Notify>,
    calls: TaskTracker,
}

#[derive(Clone, Copy)]
struct Limits {
    concurrency: usize,
    rate: Option<Rate>,
    /// The mean of the latest calls.
    call_time: Duration,
}

impl Limits {
    fn room(self) -> usize {
        // Such a rate spaces the reservations, and calls that waited for a line could then leave together.
        if self.rate.is_some_and(|rate| !rate.shared) {
            return self.concurrency;
        }
        // A power of two, so that it seldom changes.
        let calls_a_line = 1 << (RESERVE_AHEAD.div_duration_f64(self.call_time) as usize).clamp(1, 16).ilog2();
        (self.concurrency * calls_a_line).min(MOST_ROOM_AHEAD).max(self.concurrency)
    }
}

/// Room for one call. A graceful stop waits for it.
pub struct Slot {
    slots: Arc<Slots>,
    /// It may be used while the destination rests.
    pub(super) is_for_try: bool,
    /// None for a call that a rest does not hold back.
    rests_before: Option<u64>,
    turn: Option<Turn>,
    room: OwnedSemaphorePermit,
    line: Option<(OwnedSemaphorePermit, Instant)>,
    spent: Spent,
}

/// What is left of a slot when its call has ended, until the outcome's batch has ended.
pub(super) struct Spent {
    _unrecorded: OwnedSemaphorePermit,
    _tracked: TaskTrackerToken,
}

impl Slot {
    pub(super) fn destination(&self) -> &DestinationName {
        &self.slots.destination
    }

    pub(super) fn for_try(self) -> Self {
        Self { is_for_try: true, ..self }
    }

    /// The automation would not make a person's call again, so it has its line before it is reserved.
    pub(super) async fn for_person(self) -> Option<Self> {
        let line = self.slots.lines.clone().acquire_owned().await.ok()?;
        Some(Self { line: Some((line, Instant::now())), rests_before: None, ..self })
    }

    /// Waits until the call may start. False if it must not be made: that took too long, or a rest has begun.
    pub(super) async fn take_line(&mut self, deadline: Instant) -> bool {
        let (slots, now) = (&self.slots, Instant::now());
        let longest = if self.line.is_some() { Duration::MAX } else { LONGEST_WAIT };
        let until = now + longest.min(deadline.saturating_duration_since(now) / 4);
        if let Some(turn) = self.turn {
            turn.begun().await;
        }
        let line = match self.line.take() {
            Some((line, _)) => Some(line),
            None => timeout_at(until, slots.lines.clone().acquire_owned()).await.ok().and_then(Result::ok),
        };
        let Some(line) = line else {
            slots.slow_down();
            return false;
        };
        if !slots.keep_turn(self.turn, until).await
            || self.rests_before.is_some_and(|before| before != slots.rests.load(Relaxed))
        {
            return false;
        }
        self.line = Some((line, Instant::now()));
        true
    }

    /// Lets the next call be reserved in the transaction that records this one.
    pub(super) fn spend(self) -> Spent {
        if let Some((_, began)) = &self.line {
            self.slots.change(|it| it.call_time = (it.call_time * (SMOOTHING - 1) + began.elapsed()) / SMOOTHING);
        }
        self.spent
    }

    /// For a call that could not reach the destination: its room stays taken for a moment.
    pub(super) fn cool_down(self) -> Spent {
        let Self { room, line, spent, .. } = self;
        tokio::spawn(async move {
            tokio::time::sleep(COOL_DOWN).await;
            drop((line, room));
        });
        spent
    }
}

impl Slots {
    /// With no room until [`Self::set_limits`].
    pub fn new(name: &DestinationName, calls: TaskTracker, db: Db) -> Self {
        let [room, lines, unrecorded] = [0; 3].map(Semaphore::new).map(Arc::new);
        Self {
            destination: name.clone(),
            room,
            lines,
            unrecorded,
            limits: Limits { concurrency: 0, rate: None, call_time: SLOW }.into(),
            failing: Default::default(),
            rests: 0.into(),
            next_turn: Mutex::new(Instant::now()),
            shared_rate: SharedRate::new(name, db),
            wake: Arc::default(),
            calls,
        }
    }

    pub fn set_limits(&self, destination: &Destination) {
        self.change(|limits| (limits.concurrency, limits.rate) = (destination.concurrency, destination.rate));
    }

    /// Nothing is reserved ahead until the destination has again shown that it is fast.
    pub fn slow_down(&self) {
        self.change(|limits| limits.call_time = limits.call_time.max(SLOW));
    }

    fn change(&self, change: impl FnOnce(&mut Limits)) {
        let mut limits = lock(&self.limits);
        let before = *limits;
        change(&mut limits);
        resize(&self.lines, before.concurrency, limits.concurrency);
        resize(&self.room, before.room(), limits.room());
        resize(&self.unrecorded, 2 * before.room(), 2 * limits.room());
    }

    /// True if that makes `limit` in a row. Operations are counted, so that one bad request cannot stop the others.
    pub fn count_failure(&self, operation: OperationId, is_of_read: bool, limit: usize) -> bool {
        let mut failing = lock(&self.failing);
        failing.insert(operation, is_of_read);
        let is_reached = failing.len() >= limit;
        if is_reached {
            failing.clear();
            self.rests.fetch_add(1, Relaxed);
        }
        is_reached
    }

    /// A read that works says nothing of the sends that failed.
    pub fn forget_failures(&self, only_of_reads: bool) {
        lock(&self.failing).retain(|_, is_of_read| only_of_reads && !*is_of_read);
    }

    /// Whether room that is taken is soon free again.
    pub fn is_fast(&self) -> bool {
        let limits = lock(&self.limits);
        limits.rate.is_none() && limits.call_time < RESERVE_AHEAD / 2
    }

    fn rate(&self) -> Option<Rate> {
        lock(&self.limits).rate
    }

    /// None if there is no room now. Whoever waits in [`Self::take`] goes first.
    pub fn try_take(self: &Arc<Self>) -> Option<Slot> {
        let room = self.room.clone().try_acquire_owned().ok()?;
        let unrecorded = self.unrecorded.clone().try_acquire_owned().ok()?;
        if let Some(rate) = self.rate() {
            let now = Instant::now();
            *self.next_turn.try_lock().ok().filter(|next| **next <= now && !rate.shared)? = now + rate.gap();
        }
        Some(self.slot(room, unrecorded, None))
    }

    /// None once the door is closing, or if the database cannot give a turn.
    pub async fn take(self: &Arc<Self>) -> Option<Slot> {
        let room = self.room.clone().acquire_owned().await.ok()?;
        let unrecorded = self.unrecorded.clone().acquire_owned().await.ok()?;
        let mut turn = None;
        match self.rate() {
            Some(rate) if rate.shared => turn = Some(self.shared_rate.next_turn(rate).await?),
            Some(rate) => {
                let mut next = self.next_turn.lock().await;
                // The turn may have been set under a slower rate.
                tokio::time::sleep_until((*next).min(Instant::now() + rate.gap())).await;
                *next = Instant::now() + rate.gap();
            }
            None => {}
        }
        (!self.room.is_closed()).then(|| self.slot(room, unrecorded, turn))
    }

    /// For a call that someone else will make. None unless the rate is shared.
    pub async fn take_turn(&self) -> Option<Turn> {
        self.shared_rate.next_turn(self.rate().filter(|rate| rate.shared)?).await
    }

    /// Waits for `turn`, and for another if it has been missed. False if none has come by `until`.
    pub async fn keep_turn(&self, turn: Option<Turn>, until: Instant) -> bool {
        let Some(mut turn) = turn else { return true };
        while !turn.begun().await {
            self.shared_rate.note_miss();
            let Ok(Some(next)) = timeout_at(until, self.take_turn()).await else { return false };
            turn = next;
        }
        true
    }

    pub fn close(&self) {
        self.room.close();
        self.unrecorded.close();
    }

    fn slot(
        self: &Arc<Self>,
        room: OwnedSemaphorePermit,
        unrecorded: OwnedSemaphorePermit,
        turn: Option<Turn>,
    ) -> Slot {
        let (spent, rests_before) =
            (Spent { _unrecorded: unrecorded, _tracked: self.calls.token() }, Some(self.rests.load(Relaxed)));
        Slot { slots: self.clone(), is_for_try: false, rests_before, turn, room, line: None, spent }
    }
}

/// Room that is in use is taken away as its calls end.
fn resize(semaphore: &Arc<Semaphore>, before: usize, after: usize) {
    if before == after {
        return;
    }
    semaphore.add_permits(after.saturating_sub(before));
    let excess = before.saturating_sub(after);
    let in_use = excess - semaphore.forget_permits(excess);
    if in_use > 0 {
        let ended = semaphore.clone().acquire_many_owned(in_use as u32);
        tokio::spawn(async { ended.await.map(OwnedSemaphorePermit::forget) });
    }
}
