//! Jobs that wait together share one transaction and one commit. A lone job is a batch of one.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{Weak, mpsc::Receiver},
    time::Duration,
};

use tokio::{sync::Semaphore, task::spawn_blocking};

use super::{
    Door, Shared,
    admission::likeness_lock,
    calls,
    job::{Job, Work},
    pass::{self, Passed},
};
use crate::{
    intake::Identity,
    store::{DbError, transaction::in_batch},
};

const MOST_JOBS: usize = 256;
const MOST_BYTES: usize = 16 * 1024 * 1024;
/// After a batch of this many, the next is given time to fill: a transaction costs as much as several jobs.
const BUSY: usize = 8;
const GATHER_FOR: Duration = Duration::from_millis(5);
/// A batch does not wait long for a lock, since all its jobs would.
const BATCH_PATIENCE: Duration = Duration::from_millis(500);
/// A lone job first only looks whether its locks are free. Then it waits longer than a frozen process can keep one.
const LONE_PATIENCE: [Duration; 2] = [Duration::from_millis(50), Duration::from_secs(15)];
/// For each patience, so that lone jobs leave most of the connections to others.
const LONE_JOBS: usize = 3;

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
pub(super) fn run(shared: &Weak<Shared>, jobs: &Receiver<Job>) {
    let mut was_busy = false;
    while let Ok(first) = jobs.recv() {
        if was_busy {
            std::thread::sleep(GATHER_FOR);
        }
        let Some(door) = shared.upgrade().map(Door) else { return };
        let mut bytes = 0;
        let mut batch = Vec::new();
        for mut job in std::iter::once(first).chain(jobs.try_iter()) {
            job.spent = None;
            if let Work::Admit(arrival) = &*job.work {
                bytes += arrival.envelope.body.len();
            }
            batch.push(job);
            if batch.len() >= MOST_JOBS || bytes >= MOST_BYTES {
                break;
            }
        }
        was_busy = (BUSY..MOST_JOBS).contains(&batch.len());
        match commit(&door, &mut batch, BATCH_PATIENCE) {
            Ok((committed, passed)) => answer(&door, &committed, batch, passed),
            Err(DbError::Unavailable(why)) => {
                // Those that queued up meanwhile would each wait as long again, for the same answer.
                for job in batch.into_iter().chain(jobs.try_iter()) {
                    let _ = job.answer.send(Err(DbError::Unavailable(why.clone()).into()));
                }
            }
            // Nothing was committed. One locked or unreadable operation must not fail or delay the others.
            Err(error) => {
                tracing::debug!(%error, jobs = batch.len(), "a batch failed, so its jobs go one by one");
                for job in batch {
                    door.0.runtime.spawn(alone(door.clone(), job));
                }
            }
        }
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
    let result = commit(door, &mut batch, patience);
    let [job] = batch;
    match result {
        Ok((committed, passed)) => answer(door, &committed, vec![job], passed),
        Err(DbError::Query(_)) if !is_last => return Some(job),
        Err(error) => drop(job.answer.send(Err(error.into()))),
    }
    None
}

fn commit(door: &Door, batch: &mut [Job], patience: Duration) -> Result<(Committed, Vec<Passed>), DbError> {
    let locks: Vec<i64> = batch.iter().filter_map(|job| lock_of(&job.work)).collect();
    let mut connection = door.db().connection()?;
    let passed = in_batch(&mut connection, &locks, patience, |connection| {
        // A bug that one operation meets must not take the lane down with it.
        catch_unwind(AssertUnwindSafe(|| pass::run(&door.0, connection, batch)))
            .unwrap_or_else(|_| Err(DbError::Unreadable("processing it panicked".to_owned())))
    })?;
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
