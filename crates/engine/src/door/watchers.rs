//! Callers who wait for an operation's result. None of them holds a database connection.
//!
//! This server's commits tell them at once. One query for them all finds what other servers have done.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
    time::Duration,
};

use rules::OperationId;
use store::Reach;
use tokio::{
    sync::oneshot,
    time::{Instant, sleep, timeout_at},
};

use super::{Door, Snapshot, loaded::lock};

/// On one server. Each element of a batch counts.
pub const MOST_WATCHED: usize = 2000;
const LOOK_EVERY: Duration = Duration::from_millis(100);
/// Past its deadline, how long a caller waits for a last reading.
const LAST_READING: Duration = Duration::from_secs(1);

#[derive(Default)]
pub(super) struct Watchers(Mutex<State>);

#[derive(Default)]
struct State {
    waiting: HashMap<OperationId, Vec<Watcher>>,
    is_looking: bool,
    is_closed: bool,
}

struct Watcher {
    until: Instant,
    tell: oneshot::Sender<Snapshot>,
}

/// A wait for one operation. Dropping it gives its place back.
pub struct Watch {
    until: Instant,
    told: oneshot::Receiver<Snapshot>,
}

impl Watch {
    /// The operation once it has a result, or as it stands at the deadline. `known` is the caller's latest reading.
    pub async fn result(self, known: Snapshot) -> Snapshot {
        if !known.status.state.is_under_way() {
            return known;
        }
        let told = timeout_at(self.until + LAST_READING, self.told).await.ok().and_then(Result::ok);
        // Its items have moved on meanwhile.
        told.unwrap_or(Snapshot { listed: None, ..known })
    }
}

impl Watchers {
    pub fn wants(&self, id: &OperationId) -> bool {
        lock(&self.0).waiting.contains_key(id)
    }

    /// Answers those for whom `snapshot` is the result, or the last reading.
    pub fn tell(&self, snapshot: &Snapshot) {
        let (mut state, now) = (lock(&self.0), Instant::now());
        let Some(watchers) = state.waiting.get_mut(&snapshot.operation.id) else { return };
        for watcher in watchers.extract_if(.., |it| !snapshot.status.state.is_under_way() || it.until <= now) {
            let _ = watcher.tell.send(snapshot.clone());
        }
    }

    /// Lets every caller go with what it knows, so that none delays a stop.
    pub fn close(&self) {
        *lock(&self.0) = State { is_closed: true, ..State::default() };
    }

    /// The operations that are waited for: those whose time is up, and the others. None ends the looking.
    fn wanted(&self) -> Option<(Vec<OperationId>, Vec<OperationId>)> {
        let (mut state, now) = (lock(&self.0), Instant::now());
        state.forget_the_gone();
        state.is_looking = !state.waiting.is_empty();
        let is_late = |id: &OperationId| state.waiting[id].iter().any(|watcher| watcher.until <= now);
        state.is_looking.then(|| state.waiting.keys().cloned().partition(is_late))
    }
}

impl State {
    /// Gives how many are left.
    fn forget_the_gone(&mut self) -> usize {
        self.waiting.retain(|_, watchers| {
            watchers.retain(|watcher| !watcher.tell.is_closed());
            !watchers.is_empty()
        });
        self.waiting.values().map(Vec::len).sum()
    }
}

impl Door {
    /// One for each of `ids`, or None if there is no room for them all. Call it before their events are stored, so that
    /// no result can slip by.
    pub fn watch(&self, ids: &[&OperationId], patience: Duration) -> Option<Vec<Watch>> {
        let (resources, until) = (&self.submitter.resources, Instant::now() + patience);
        let mut state = lock(&resources.watchers.0);
        if state.is_closed || state.forget_the_gone() + ids.len() > MOST_WATCHED {
            return None;
        }
        if !std::mem::replace(&mut state.is_looking, true) {
            resources.runtime.spawn(look(self.clone(), resources.watchers.clone()));
        }
        let watch = |id: &&OperationId| {
            let (tell, told) = oneshot::channel();
            state.waiting.entry((*id).clone()).or_default().push(Watcher { until, tell });
            Watch { until, told }
        };
        Some(ids.iter().map(watch).collect())
    }
}

async fn look(door: Door, watchers: Arc<Watchers>) {
    loop {
        sleep(LOOK_EVERY).await;
        let Some((late, others)) = watchers.wanted() else { return };
        let read = async {
            let ended = door.db().run(move |connection| store::queue::with_result(connection, &others)).await?;
            door.read_many(&Reach::whole(), [late, ended].concat()).await
        };
        match read.await {
            Ok(snapshots) => snapshots.iter().for_each(|snapshot| watchers.tell(snapshot)),
            Err(error) => tracing::debug!(%error, "cannot look for the results that callers wait for"),
        }
    }
}
