//! Jobs that wait together share one transaction and one commit. A lone job is a batch of one.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{Weak, atomic::Ordering, mpsc::Receiver},
    thread::sleep,
    time::Duration,
};

use diesel::PgConnection;
use tokio::{sync::Semaphore, task::spawn_blocking};

use super::{
    Door, Shared,
    admission::likeness_lock,
    batch::Batch,
    calls,
    job::{Job, Work},
    pass::{self, Passed},
};
use crate::{
    intake::Identity,
    store::{DbError, transaction::in_batch},
};

/// After a batch of this many, the next is given time to fill: a transaction costs as much as several jobs.
const BUSY: usize = 8;
const GATHER_FOR: Duration = Duration::from_millis(5);
/// From a batch of this many, the other lane is falling behind, and a flood of events gives way to it. Otherwise they
/// outrun the recording of outcomes, find no room for their calls, and each cost a transaction more.
const BEHIND: usize = 160;
/// For each job beyond that. It comes to 12 ms at most.
const GIVE_WAY_FOR: Duration = Duration::from_micros(125);
/// A batch does not wait long for a lock, since all its jobs would.
const BATCH_PATIENCE: Duration = Duration::from_millis(500);
/// A lone job first only looks whether its locks are free. Then it waits longer than a frozen process can keep one.
const LONE_PATIENCE: [Duration; 2] = [Duration::from_millis(50), Duration::from_secs(15)];
/// For each patience, so that lone jobs leave most of the connections to others.
const LONE_JOBS: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Lane {
    Arrivals,
    Jobs,
}

/// Room for the jobs of failed batches.
pub(super) struct LoneRoom([Semaphore; 2]);

impl Default for LoneRoom {
    fn default() -> Self {
        Self([LONE_JOBS; 2].map(Semaphore::new))
    }
}

/// Proof that a transaction has committed.
pub(super) struct Committed(());

/// Runs on a thread of its own until the door is dropped.
pub(super) fn run(shared: &Weak<Shared>, lane: Lane, queue: &Receiver<Job>) {
    let mut next = Batch::default();
    while let Ok(first) = queue.recv() {
        let Some(door) = shared.upgrade().map(Door) else { return };
        next.add(first);
        if let Err(why) = work_off(&door, lane, &mut next, queue) {
            // Those that queued up meanwhile would each wait as long again, for the same answer.
            turn_away(next.take().into_iter().chain(queue.try_iter()), &why);
        }
    }
}

/// Commits batch after batch on one connection, until no job waits. The error says why the database is away.
fn work_off(door: &Door, lane: Lane, next: &mut Batch, queue: &Receiver<Job>) -> Result<(), String> {
    let mut connection = door.db().connection().map_err(|error| match error {
        DbError::Unavailable(why) => why,
        other => other.to_string(),
    })?;
    loop {
        next.add_waiting(queue);
        let mut batch = next.take();
        let size = batch.len();
        if lane == Lane::Jobs {
            door.0.jobs_in_hand.store(size, Ordering::Relaxed);
        }
        if size == 0 {
            return Ok(());
        }
        let result = commit(door, &mut connection, &mut batch, BATCH_PATIENCE);
        next.add_waiting(queue);
        // A sender that gets its answer is likely to come again at once.
        let expected = next.len() + size;
        match result {
            Ok((committed, passed)) => answer(door, &committed, batch, passed),
            Err(DbError::Unavailable(why)) => {
                turn_away(batch, &why);
                return Err(why);
            }
            // Nothing was committed. One locked or unreadable operation must not fail or delay the others.
            Err(error) => {
                tracing::debug!(%error, jobs = size, "a batch failed, so its jobs go one by one");
                for job in batch {
                    // It may wait long, and must not keep other calls waiting too.
                    door.0.runtime.spawn(alone(door.clone(), Job { _spent: None, ..job }));
                }
            }
        }
        match lane {
            _ if size < BUSY || next.is_full() => {}
            Lane::Jobs => sleep(GATHER_FOR),
            Lane::Arrivals => {
                let excess = door.0.jobs_in_hand.load(Ordering::Relaxed).saturating_sub(BEHIND);
                sleep(GIVE_WAY_FOR * excess as u32);
                next.fill_to(expected, queue, GATHER_FOR);
            }
        }
    }
}

fn turn_away(jobs: impl IntoIterator<Item = Job>, why: &str) {
    for job in jobs {
        let _ = job.answer.send(Err(DbError::Unavailable(why.to_owned()).into()));
    }
}

async fn alone(door: Door, mut job: Job) {
    for (round, patience) in LONE_PATIENCE.into_iter().enumerate() {
        let _room = door.0.lone_room.0[round].acquire().await;
        let (own, is_last) = (door.clone(), round + 1 == LONE_PATIENCE.len());
        let Ok(Some(unanswered)) = spawn_blocking(move || try_alone(&own, job, patience, is_last)).await else {
            return;
        };
        job = unanswered;
    }
}

/// Gives the job back if it surely did nothing, and may try again.
fn try_alone(door: &Door, job: Job, patience: Duration, is_last: bool) -> Option<Job> {
    let mut batch = [job];
    let result = door.db().connection().and_then(|mut connection| commit(door, &mut connection, &mut batch, patience));
    let [job] = batch;
    match result {
        Ok((committed, passed)) => answer(door, &committed, vec![job], passed),
        Err(DbError::Query(_)) if !is_last => return Some(job),
        Err(error) => drop(job.answer.send(Err(error.into()))),
    }
    None
}

fn commit(
    door: &Door,
    connection: &mut PgConnection,
    batch: &mut [Job],
    patience: Duration,
) -> Result<(Committed, Vec<Passed>), DbError> {
    let locks: Vec<i64> = batch.iter().filter_map(|job| lock_of(&job.work)).collect();
    let (passed, checked) = in_batch(connection, &locks, patience, |connection| {
        // A bug that one operation meets must not take the lane down with it.
        catch_unwind(AssertUnwindSafe(|| pass::run(&door.0, connection, batch)))
            .unwrap_or_else(|_| Err(DbError::Unreadable("processing it panicked".to_owned())))
    })?;
    door.db().memory().committed(checked);
    Ok((Committed(()), passed))
}

fn lock_of(work: &Work) -> Option<i64> {
    let Work::Admit(arrival) = work else { return None };
    let Identity::Keyed { likeness, .. } = &arrival.identity else { return None };
    likeness_lock(likeness)
}

fn answer(door: &Door, committed: &Committed, batch: Vec<Job>, passed: Vec<Passed>) {
    for (job, Passed { mut result, call }) in batch.into_iter().zip(passed) {
        let call = call.map(|order| calls::start(door, committed, order));
        if let Ok(done) = &mut result {
            done.call = call.unwrap_or_default();
            done.snapshot.iter().for_each(|snapshot| door.ring(snapshot));
        }
        let _ = job.answer.send(result);
    }
}
