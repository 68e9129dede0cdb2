//! A deadline for every wait on the database. A connection that misses it is shut down, and fails as a cut one does.
//!
//! Slow work and a silent connection look alike from here. So when a statement takes long, a second connection asks
//! whether Postgres is working on it, and the deadline moves on for as long as it is.

use std::{
    os::fd::{AsRawFd, OwnedFd},
    sync::{Arc, Mutex, MutexGuard, PoisonError, Weak},
    thread,
    time::{Duration, Instant},
};

use diesel::{
    connection::{Instrumentation, InstrumentationEvent},
    prelude::*,
    sql_types::{Array, Double},
};
use nix::sys::socket::{Shutdown, shutdown};

use super::{
    DbError,
    socket::{self, Statements},
};

/// Deadlines are counted in these, so that a process which was frozen does not blame the database when it wakes.
const TICK: Duration = Duration::from_millis(250);
/// How long a statement may go with neither an answer nor a sign that Postgres is working on it.
const SILENCE: Duration = Duration::from_secs(15);
const ASK_EVERY: Duration = Duration::from_secs(4);
/// A pooler may keep a statement waiting for this long before Postgres sees it.
const LATEST_START: Duration = Duration::from_secs(5);

/// How long each statement may take, even if Postgres is working on it.
#[derive(Clone, Copy)]
pub(super) struct Deadline {
    pub limit: Duration,
    /// From then on, it keeps events waiting.
    pub stalls_after: Option<Duration>,
}

impl Deadline {
    pub const ORDINARY: Self = Self::of(Duration::from_secs(3600));
    pub const MIGRATION: Self = Self::of(Duration::from_secs(24 * 3600));
    pub const PING: Self = Self::of(Duration::from_secs(3));

    const fn of(limit: Duration) -> Self {
        Self { limit, stalls_after: None }
    }

    /// Applies to the statements of `work`.
    pub fn over<T>(self, connection: &mut PgConnection, work: impl FnOnce(&mut PgConnection) -> T) -> T {
        let Some(watched) = watched(connection) else { return work(connection) };
        let outer = std::mem::replace(&mut locked(&watched).deadline, self);
        let result = work(connection);
        locked(&watched).deadline = outer;
        result
    }
}

/// Its two threads end once it and its connections are dropped.
#[derive(Clone)]
pub(super) struct Watchdog(Arc<Shared>);

struct Shared {
    url: String,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    connections: Vec<Weak<Mutex<Watched>>>,
    last_shutdown: Option<Instant>,
    is_stopping: bool,
}

/// One connection.
struct Watched {
    socket: Option<OwnedFd>,
    deadline: Deadline,
    wait: Option<Wait>,
    last_answer: Instant,
}

/// One statement that has no answer yet.
struct Wait {
    began: Instant,
    lasted: Duration,
    silent_for: Duration,
}

impl Wait {
    fn new() -> Self {
        Self { began: Instant::now(), lasted: Duration::ZERO, silent_for: Duration::ZERO }
    }
}

/// Lives in the connection, and is told by Diesel of each statement.
struct Reporter {
    watched: Arc<Mutex<Watched>>,
    _watchdog: Watchdog,
}

impl Instrumentation for Reporter {
    fn on_connection_event(&mut self, event: InstrumentationEvent<'_>) {
        let mut watched = locked(&self.watched);
        match event {
            InstrumentationEvent::StartQuery { .. } => watched.wait = Some(Wait::new()),
            InstrumentationEvent::FinishQuery { .. } => (watched.wait, watched.last_answer) = (None, Instant::now()),
            _ => {}
        }
    }
}

fn watched(connection: &mut PgConnection) -> Option<Arc<Mutex<Watched>>> {
    connection.instrumentation().downcast_ref::<Reporter>().map(|reporter| reporter.watched.clone())
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Watchdog {
    pub fn start(url: &str) -> Result<Self, DbError> {
        let shared = Arc::new(Shared { url: url.to_owned(), state: Mutex::default() });
        let weak = Arc::downgrade(&shared);
        for (every, job) in [(TICK, Self::enforce as fn(&Self)), (ASK_EVERY, Self::excuse_slow_work)] {
            let weak = weak.clone();
            let repeat = move || {
                while let Some(shared) = weak.upgrade() {
                    job(&Self(shared));
                    thread::sleep(every);
                }
            };
            let spawned = thread::Builder::new().name("watchdog".to_owned()).spawn(repeat);
            spawned.map_err(|error| DbError::Unavailable(format!("no thread to watch it: {error}")))?;
        }
        Ok(Self(shared))
    }

    /// Blocks.
    pub fn connect(&self, statements: Statements) -> Result<PgConnection, DbError> {
        let watched = Watched { socket: None, deadline: Deadline::PING, wait: None, last_answer: Instant::now() };
        let watched = Arc::new(Mutex::new(watched));
        locked(&self.0.state).connections.push(Arc::downgrade(&watched));
        let own = watched.clone();
        // Diesel sets the session up before it reports any statement, and a pooler logs us in with no Postgres at all.
        let mut connection = socket::connect(&self.0.url, statements, move |socket| {
            let mut own = locked(&own);
            (own.socket, own.wait) = (Some(socket), Some(Wait::new()));
        })?;
        let mut ready = locked(&watched);
        (ready.deadline, ready.wait, ready.last_answer) = (Deadline::ORDINARY, None, Instant::now());
        drop(ready);
        connection.set_instrumentation(Reporter { watched, _watchdog: self.clone() });
        Ok(connection)
    }

    /// Whether it has been idle since before another missed its deadline. Connections tend to fall silent together.
    pub fn suspects(&self, connection: &mut PgConnection) -> bool {
        let last_shutdown = locked(&self.0.state).last_shutdown;
        watched(connection).zip(last_shutdown).is_some_and(|(watched, at)| locked(&watched).last_answer < at)
    }

    /// Whether a statement that events wait for is late.
    pub fn is_stalled(&self) -> bool {
        self.connections().iter().map(|watched| locked(watched)).any(|watched| {
            watched.wait.as_ref().zip(watched.deadline.stalls_after).is_some_and(|(wait, after)| wait.lasted > after)
        })
    }

    /// From now on, slow work is no excuse.
    pub fn begin_stopping(&self) {
        locked(&self.0.state).is_stopping = true;
    }

    fn connections(&self) -> Vec<Arc<Mutex<Watched>>> {
        let mut state = locked(&self.0.state);
        state.connections.retain(|watched| watched.strong_count() > 0);
        state.connections.iter().filter_map(Weak::upgrade).collect()
    }

    fn enforce(&self) {
        for watched in self.connections() {
            let mut watched = locked(&watched);
            let limit = watched.deadline.limit;
            let Some(wait) = &mut watched.wait else { continue };
            wait.lasted += TICK;
            wait.silent_for += TICK;
            let seconds = wait.lasted.as_secs();
            if (wait.lasted > limit || wait.silent_for > SILENCE)
                && let Some(socket) = watched.socket.take()
            {
                locked(&self.0.state).last_shutdown = Some(Instant::now());
                // It fails only if the connection is closed already.
                let _ = shutdown(socket.as_raw_fd(), Shutdown::Both);
                drop(watched);
                tracing::warn!(seconds, "the database did not answer in time, so a connection was closed");
            }
        }
    }

    fn excuse_slow_work(&self) {
        let mut slow = self.connections();
        slow.retain(|watched| locked(watched).wait.as_ref().is_some_and(|wait| wait.silent_for >= ASK_EVERY / 2));
        if slow.is_empty() || locked(&self.0.state).is_stopping {
            return;
        }
        let asked = self.connect(Statements::Unnamed).and_then(|mut connection| {
            let asked_at = Instant::now();
            Ok((asked_at, Deadline::PING.over(&mut connection, ages_of_running_statements)?))
        });
        let (asked_at, ages) = match asked {
            Ok(answer) => answer,
            Err(error) => return tracing::debug!(%error, "cannot tell slow work from a silent connection"),
        };
        for watched in slow {
            let Some(wait) = &mut locked(&watched).wait else { continue };
            // Behind a pooler, the time at which a statement began is all that identifies it.
            let (least, most) = (asked_at.saturating_duration_since(wait.began), wait.began.elapsed() + TICK);
            let ours = least.saturating_sub(LATEST_START).as_secs_f64()..=most.as_secs_f64();
            if ages.iter().any(|age| ours.contains(age)) {
                wait.silent_for = Duration::ZERO;
            }
        }
    }
}

/// In seconds. One that waits for its client is not running.
fn ages_of_running_statements(connection: &mut PgConnection) -> Result<Vec<f64>, DbError> {
    let ages = diesel::dsl::sql::<Array<Double>>(
        "ARRAY(SELECT extract(epoch FROM clock_timestamp() - query_start)::float8 FROM pg_stat_activity \
               WHERE datname = current_database() AND usename = session_user AND pid <> pg_backend_pid() \
                 AND state = 'active' AND query_start IS NOT NULL AND wait_event_type IS DISTINCT FROM 'Client')",
    );
    Ok(diesel::select(ages).get_result(connection)?)
}
