//! Work on its way to a transaction, and its typed reply on the way back.

use std::{
    sync::{Arc, mpsc},
    time::Duration,
};

use store::DbError;
use tokio::sync::oneshot;

use super::{
    error::DoorError,
    needs::Needs,
    rendering::Rendering,
    slots::{Slot, Spent},
    snapshot::Snapshot,
    transaction::Transaction,
};

/// In each lane. Past it an event is answered 503, and an outcome tries again.
const MOST_WAITING: usize = 16_384;

/// Events have a lane of their own, so that no backlog of other jobs delays an acknowledgement.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Lane {
    Arrivals,
    Jobs,
}

/// One kind of thing that is done under the lock.
pub(super) trait Work: Send + Sync + 'static {
    type Reply: Send;
    const LANE: Lane = Lane::Jobs;

    fn add_needs<'a>(&'a self, needs: &mut Needs<'a>);

    /// It may run more than once, but only one run is committed.
    fn run(&self, transaction: &mut Transaction) -> Result<Self::Reply, DoorError>;

    /// How much it adds to the transaction, where that can be much.
    fn bytes(&self) -> usize {
        0
    }
}

/// What a job brings along to save a further commit.
#[derive(Default)]
pub(super) struct Extras {
    /// Room that was waited for. Without it, a call is reserved only if there is room at once.
    pub slot: Option<Slot>,
    /// Of the call whose outcome this is.
    #[expect(dead_code, reason = "held until the batch has ended")]
    pub spent: Option<Spent>,
    pub rendering: Option<Arc<Rendering>>,
    /// An outside caller has a turn at a shared rate.
    pub has_turn: bool,
}

/// A call that runs by itself, whether or not anyone waits for it.
#[derive(Default)]
pub struct Call(pub(super) Option<oneshot::Receiver<Result<Snapshot, DoorError>>>);

impl Call {
    /// The operation once the call's outcome is recorded. None if there was no call, or it outlasts `patience`.
    pub async fn finished(self, patience: Duration) -> Option<Snapshot> {
        tokio::time::timeout(patience, self.0?).await.ok()?.ok()?.ok()
    }
}

/// Given only after the commit, with the call that the job reserved.
pub(super) type JobResult<W> = Result<(<W as Work>::Reply, Call), DoorError>;

pub(super) struct Job {
    pub work: Box<dyn Awaited>,
    pub extras: Extras,
}

/// Any [`Work`], with whoever waits for its reply.
pub(super) trait Awaited: Send {
    fn add_needs<'a>(&'a self, needs: &mut Needs<'a>);
    fn bytes(&self) -> usize;
    /// Keeps the reply or the refusal for after the commit, and says whether it was a reply.
    fn run(&mut self, transaction: &mut Transaction) -> Result<bool, DbError>;
    fn answer(self: Box<Self>, committed: Result<Call, DbError>);
}

struct Waiting<W: Work> {
    work: Arc<W>,
    reply: Result<W::Reply, DoorError>,
    waiter: oneshot::Sender<JobResult<W>>,
}

impl<W: Work> Awaited for Waiting<W> {
    fn add_needs<'a>(&'a self, needs: &mut Needs<'a>) {
        self.work.add_needs(needs);
    }

    fn bytes(&self) -> usize {
        self.work.bytes()
    }

    fn run(&mut self, transaction: &mut Transaction) -> Result<bool, DbError> {
        self.reply = match self.work.run(transaction) {
            Err(DoorError::Db(error)) => return Err(error),
            reply => reply,
        };
        Ok(self.reply.is_ok())
    }

    fn answer(self: Box<Self>, committed: Result<Call, DbError>) {
        let Self { reply, waiter, .. } = *self;
        let _ = waiter.send(committed.map_err(DoorError::from).and_then(|call| Ok((reply?, call))));
    }
}

pub(super) struct Queues {
    arrivals: mpsc::SyncSender<Job>,
    jobs: mpsc::SyncSender<Job>,
}

impl Queues {
    pub fn new() -> (Self, [(Lane, mpsc::Receiver<Job>); 2]) {
        let [(arrivals, arrived), (jobs, waiting)] = [MOST_WAITING; 2].map(mpsc::sync_channel);
        (Self { arrivals, jobs }, [(Lane::Arrivals, arrived), (Lane::Jobs, waiting)])
    }

    /// The job is queued before the future is awaited.
    pub fn submit<W: Work>(&self, work: Arc<W>, extras: Extras) -> impl Future<Output = JobResult<W>> + use<W> {
        let (waiter, answer) = oneshot::channel();
        let queue = if W::LANE == Lane::Arrivals { &self.arrivals } else { &self.jobs };
        let work = Box::new(Waiting { work, reply: Err(DoorError::Busy), waiter });
        // If the lane is full or gone, the job is dropped with its half of the channel.
        let _ = queue.try_send(Job { work, extras });
        async { answer.await.map_err(|_| DbError::Unavailable("the server is overloaded or stopping".to_owned()))? }
    }
}
