//! The memory and the threads that requests' bodies may take, shared out so that no sender can starve the others.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use rules::{DestinationName, WorkflowId};
use tokio::{
    sync::{OwnedSemaphorePermit, Semaphore},
    time::timeout,
};
use tokio_util::sync::CancellationToken;

const MIB: usize = 1 << 20;
/// Working on a larger body would hold up the other requests on its thread.
pub const SMALL_BODY: usize = 64 * 1024;
/// For bodies that are arriving. Small ones may go further than large ones, so they always have some.
const BUFFERS_FOR_LARGE: usize = 32 * MIB;
const BUFFERS_FOR_SMALL: usize = 48 * MIB;
/// A body that has been arriving for this long gives way to any other that lacks room.
const SLOW_AFTER: Duration = Duration::from_secs(1);
/// For each route's bodies that were read and wait for their answer. All routes together get twice as much.
const SHARE_FOR_LIGHT: usize = 32 * MIB;
const SHARE_FOR_HEAVY: usize = 80 * MIB;
const HEAVY: usize = MIB;
const WAIT_FOR_SHARE: Duration = Duration::from_secs(2);
const THREADS_A_ROUTE: usize = 2;
const WAIT_FOR_THREAD: Duration = Duration::from_secs(10);

#[derive(Debug, thiserror::Error)]
#[error("the server is taking all the data that it can hold; send the same request again")]
pub struct Overloaded;

/// Whose share a body counts against.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum BodyQueue {
    Hook(WorkflowId),
    Receipts(DestinationName),
    Api,
    Console,
    /// The console, before anybody has signed in.
    SignIn,
}

pub struct Room {
    buffers: Arc<Mutex<Buffers>>,
    light: Arc<Semaphore>,
    heavy: Arc<Semaphore>,
    shares: Mutex<HashMap<BodyQueue, Share>>,
}

#[derive(Clone)]
struct Share {
    light: Arc<Semaphore>,
    heavy: Arc<Semaphore>,
    threads: Arc<Semaphore>,
}

/// Memory for a body's data, until this is dropped.
#[derive(Clone)]
pub struct Held {
    _permits: Arc<[OwnedSemaphorePermit; 2]>,
}

fn semaphore(permits: usize) -> Arc<Semaphore> {
    Arc::new(Semaphore::new(permits))
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Default for Room {
    fn default() -> Self {
        let (light, heavy) = (semaphore(2 * SHARE_FOR_LIGHT), semaphore(2 * SHARE_FOR_HEAVY));
        Self { buffers: Arc::default(), light, heavy, shares: Mutex::default() }
    }
}

impl Room {
    fn share(&self, route: &BodyQueue) -> Share {
        let new = || Share {
            light: semaphore(SHARE_FOR_LIGHT),
            heavy: semaphore(SHARE_FOR_HEAVY),
            threads: semaphore(THREADS_A_ROUTE),
        };
        locked(&self.shares).entry(route.clone()).or_insert_with(new).clone()
    }

    /// Few heavy bodies fit at once, so they wait a moment for each other.
    pub async fn hold(&self, route: &BodyQueue, bytes: usize) -> Result<Held, Overloaded> {
        let share = self.share(route);
        let (own, common, wait) = match bytes {
            ..HEAVY => (share.light, self.light.clone(), Duration::ZERO),
            _ => (share.heavy, self.heavy.clone(), WAIT_FOR_SHARE),
        };
        let bytes = bytes.min(SHARE_FOR_HEAVY) as u32;
        let both =
            async { Some([own.acquire_many_owned(bytes).await.ok()?, common.acquire_many_owned(bytes).await.ok()?]) };
        let permits = timeout(wait, both).await.ok().flatten().ok_or(Overloaded)?;
        Ok(Held { _permits: Arc::new(permits) })
    }

    /// Does `work` on one of the route's threads if it `may_be_slow`, and otherwise at once.
    pub async fn run<T: Send + 'static>(
        &self,
        route: &BodyQueue,
        may_be_slow: bool,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, Overloaded> {
        if !may_be_slow {
            return Ok(work());
        }
        let turn = timeout(WAIT_FOR_THREAD, self.share(route).threads.acquire_owned()).await.map_err(|_| Overloaded)?;
        let work = move || {
            let _turn = turn;
            work()
        };
        actix_web::web::block(work).await.map_err(|_| Overloaded)
    }

    pub(super) fn buffer(&self) -> Buffer {
        let mut buffers = locked(&self.buffers);
        buffers.last_id += 1;
        let (id, evicted) = (buffers.last_id, CancellationToken::new());
        buffers.each.insert(id, Use { bytes: 0, arriving_since: Some(Instant::now()), evicted: evicted.clone() });
        Buffer { buffers: self.buffers.clone(), id, evicted }
    }
}

#[derive(Default)]
struct Buffers {
    each: HashMap<u64, Use>,
    total: usize,
    last_id: u64,
}

struct Use {
    bytes: usize,
    /// None once the body is whole.
    arriving_since: Option<Instant>,
    evicted: CancellationToken,
}

impl Buffers {
    fn remove(&mut self, id: u64) {
        if let Some(gone) = self.each.remove(&id) {
            self.total -= gone.bytes;
            gone.evicted.cancel();
        }
    }
}

/// Room for the bytes of one body. It counts those that came, not those that were announced, which cost a sender nothing.
pub(super) struct Buffer {
    buffers: Arc<Mutex<Buffers>>,
    id: u64,
    /// Its room went to another body.
    pub evicted: CancellationToken,
}

impl Buffer {
    /// Without room, the largest body that is slow gives way. To a small body, so does any that is still arriving.
    pub fn grow(&self, more: usize) -> Result<(), Overloaded> {
        let mut buffers = locked(&self.buffers);
        let is_small = buffers.each.get(&self.id).ok_or(Overloaded)?.bytes + more <= SMALL_BODY;
        while buffers.total + more > if is_small { BUFFERS_FOR_SMALL } else { BUFFERS_FOR_LARGE } {
            let gives_way = |it: &Use| it.arriving_since.is_some_and(|since| is_small || since.elapsed() > SLOW_AFTER);
            let others = buffers.each.iter().filter(|(id, it)| **id != self.id && it.bytes > 0 && gives_way(it));
            let largest = *others.max_by_key(|(_, it)| it.bytes).ok_or(Overloaded)?.0;
            buffers.remove(largest);
        }
        buffers.each.get_mut(&self.id).ok_or(Overloaded)?.bytes += more;
        buffers.total += more;
        Ok(())
    }

    /// From now on it gives way to none.
    pub fn complete(&self) -> Result<(), Overloaded> {
        locked(&self.buffers).each.get_mut(&self.id).ok_or(Overloaded)?.arriving_since = None;
        Ok(())
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        locked(&self.buffers).remove(self.id);
    }
}
