//! Jobs that wait together share one transaction and one commit. A lone job is a batch of one.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{Arc, Weak, atomic::Ordering, mpsc::Receiver},
    thread::sleep,
    time::Duration,
};

use chrono::TimeDelta;
use diesel::PgConnection;
use rules::Due;
use store::{BatchPool, DbError, transaction::in_batch};
use tokio::{sync::Semaphore, task::spawn_blocking};

use super::{
    batch::Batch,
    calls,
    job::{Extras, Job, Lane},
    needs::Needs,
    order::CallOrder,
    reservation::Committed,
    submitter::Submitter,
    transaction::{Transaction, Written},
};

/// How often a worker looks for what other servers left. What this server leaves, it is told of at once.
pub const POLL: Duration = Duration::from_secs(1);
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

/// Past this many, a further job of a failed batch is turned away.
const MOST_LONE_WAITING: usize = 4096;

/// Room for the jobs of failed batches.
pub(super) struct LoneRoom {
    waiting: Arc<Semaphore>,
    running: [Semaphore; 2],
}

impl Default for LoneRoom {
    fn default() -> Self {
        Self { waiting: Semaphore::new(MOST_LONE_WAITING).into(), running: [LONE_JOBS; 2].map(Semaphore::new) }
    }
}

/// A batch that has committed, with the call that each of its jobs reserved.
struct CommittedBatch {
    proof: Committed,
    calls: Vec<Option<CallOrder>>,
    due: Vec<(Due, TimeDelta)>,
}

/// Runs on a thread of its own until the door is dropped.
pub(super) fn run(
    submitter: &Weak<Submitter>,
    lane: Lane,
    pool: &BatchPool,
    queue: &Receiver<Job>,
    lone_room: &Arc<LoneRoom>,
) {
    let mut next = Batch::default();
    while let Ok(first) = queue.recv() {
        let Some(submitter) = submitter.upgrade() else { return };
        next.add(first);
        if let Err(why) = work_off(&submitter, lane, pool, &mut next, queue, lone_room) {
            // Those that queued up meanwhile would each wait as long again, for the same answer.
            turn_away(next.take().into_iter().chain(queue.try_iter()), &why);
        }
    }
}

/// Commits batch after batch, until no job waits. The error says why the database is away.
fn work_off(
    submitter: &Arc<Submitter>,
    lane: Lane,
    pool: &BatchPool,
    next: &mut Batch,
    queue: &Receiver<Job>,
    lone_room: &Arc<LoneRoom>,
) -> Result<(), String> {
    let note_in_hand = |size| {
        if lane == Lane::Jobs {
            submitter.jobs_in_hand.store(size, Ordering::Relaxed);
        }
    };
    loop {
        next.add_waiting(queue);
        if next.len() == 0 {
            note_in_hand(0);
            return Ok(());
        }
        let mut connection = submitter.resources.db.batch_connection(pool).map_err(|error| match error {
            DbError::Unavailable(why) => why,
            other => other.to_string(),
        })?;
        next.add_waiting(queue);
        let mut batch = next.take();
        let size = batch.len();
        note_in_hand(size);
        let result = commit(submitter, &mut connection, &mut batch, BATCH_PATIENCE);
        next.add_waiting(queue);
        // A sender that gets its answer is likely to come again at once.
        let expected = next.len() + size;
        match result {
            Ok(committed) => answer(submitter, batch, committed),
            Err(DbError::Unavailable(why)) => {
                turn_away(batch, &why);
                return Err(why);
            }
            // Nothing was committed. One locked or unreadable operation must not fail or delay the others.
            Err(error) => {
                tracing::debug!(%error, jobs = size, "a batch failed, so its jobs go one by one");
                for Job { work, extras } in batch {
                    // It may wait long, and must not keep other calls waiting too.
                    let job = Job { work, extras: Extras { spent: None, ..extras } };
                    submitter.resources.runtime.spawn(run_alone(submitter.clone(), lone_room.clone(), job));
                }
            }
        }
        match lane {
            _ if size < BUSY || next.is_full() => {}
            Lane::Jobs => sleep(GATHER_FOR),
            Lane::Arrivals => {
                let excess = submitter.jobs_in_hand.load(Ordering::Relaxed).saturating_sub(BEHIND);
                sleep(GIVE_WAY_FOR * excess as u32);
                next.fill_to(expected, queue, GATHER_FOR);
            }
        }
    }
}

fn turn_away(jobs: impl IntoIterator<Item = Job>, why: &str) {
    jobs.into_iter().for_each(|job| job.work.answer(Err(DbError::Unavailable(why.to_owned()))));
}

async fn run_alone(submitter: Arc<Submitter>, room: Arc<LoneRoom>, mut job: Job) {
    let Ok(_waiting) = room.waiting.try_acquire() else { return turn_away([job], "too many jobs wait for locks") };
    for (round, patience) in LONE_PATIENCE.into_iter().enumerate() {
        let _running = room.running[round].acquire().await;
        let (own, is_last) = (submitter.clone(), round + 1 == LONE_PATIENCE.len());
        let Ok(Some(unanswered)) = spawn_blocking(move || try_alone(&own, job, patience, is_last)).await else {
            return;
        };
        job = unanswered;
    }
}

/// Gives the job back if it surely did nothing, and may try again.
fn try_alone(submitter: &Arc<Submitter>, job: Job, patience: Duration, is_last: bool) -> Option<Job> {
    let mut batch = [job];
    let connection = submitter.resources.db.connection();
    let result = connection.and_then(|mut connection| commit(submitter, &mut connection, &mut batch, patience));
    let [job] = batch;
    match result {
        Ok(committed) => answer(submitter, vec![job], committed),
        Err(DbError::Query(_)) if !is_last => return Some(job),
        Err(error) => job.work.answer(Err(error)),
    }
    None
}

fn commit(
    submitter: &Arc<Submitter>,
    connection: &mut PgConnection,
    batch: &mut [Job],
    patience: Duration,
) -> Result<CommittedBatch, DbError> {
    let (locks, mut ready) = (needs_of(batch).locks, None);
    let committed = in_batch(connection, &locks, patience, |connection| {
        // A bug that one operation meets must not take the lane down with it.
        let run = catch_unwind(AssertUnwindSafe(|| run_jobs(submitter, connection, batch)));
        ready = Some(run.unwrap_or_else(|_| Err(DbError::Unreadable("processing it panicked".to_owned())))?);
        Ok(())
    });
    match (committed, ready) {
        (Ok(()), Some((calls, Written { checked, due, awaited, .. }))) => {
            submitter.resources.db.memory().committed(checked);
            awaited.iter().for_each(|snapshot| submitter.resources.watchers.tell(snapshot));
            Ok(CommittedBatch { proof: Committed(()), calls, due })
        }
        (failed, ready) => {
            ready.into_iter().flat_map(|(_, written)| written.opened).for_each(|it| calls::withdraw(submitter, it));
            Err(failed.err().unwrap_or_else(|| DbError::Unreadable("the batch never ran".to_owned())))
        }
    }
}

fn needs_of(batch: &[Job]) -> Needs<'_> {
    let mut needs = Needs::default();
    for job in batch {
        let first = needs.operations.ids().len();
        job.work.add_needs(&mut needs);
        needs.calling.extend(needs.operations.ids().get(first).copied().filter(|_| job.extras.slot.is_some()));
        job.extras.rendering.iter().filter_map(|it| it.command.listing()).for_each(|it| needs.add_listing(it));
    }
    needs
}

fn run_jobs(
    submitter: &Submitter,
    connection: &mut PgConnection,
    batch: &mut [Job],
) -> Result<(Vec<Option<CallOrder>>, Written), DbError> {
    let mut transaction = Transaction::begin(&submitter.resources, connection, &needs_of(batch))?;
    submitter.note_clock(transaction.circumstances.surroundings.now);
    let mut calls = Vec::with_capacity(batch.len());
    for Job { work, extras } in batch {
        (transaction.job.slot, transaction.job.rendering) = (extras.slot.take(), extras.rendering.clone());
        transaction.job.has_turn = extras.has_turn;
        if !work.run(&mut transaction)? {
            transaction.discard_job();
        }
        calls.push(transaction.keep_job());
    }
    let written = transaction.write()?;
    calls.iter_mut().flatten().for_each(|call| call.as_written = written.operations.get(&call.operation).cloned());
    Ok((calls, written))
}

fn answer(submitter: &Arc<Submitter>, batch: Vec<Job>, CommittedBatch { proof, calls, due }: CommittedBatch) {
    for (job, order) in batch.into_iter().zip(calls) {
        job.work.answer(Ok(order.map(|order| calls::start(submitter, &proof, order)).unwrap_or_default()));
    }
    let poll = TimeDelta::from_std(POLL).unwrap_or_default();
    for (due, _) in due.iter().filter(|(_, wait)| *wait < poll) {
        submitter.resources.wake(due.queue.as_ref()).notify_one();
    }
}
