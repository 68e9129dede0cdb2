//! The pools of watched connections.

use std::{
    sync::{Mutex, PoisonError},
    time::{Duration, Instant},
};

use diesel::{
    PgConnection,
    connection::SimpleConnection,
    r2d2::{self, ManageConnection, Pool, R2D2Connection},
};

use super::{
    DbError,
    socket::Statements,
    watchdog::{Deadline, Watchdog},
};

/// The door's two lanes have one more each.
const SHARED: u32 = 14;
/// Short, so that a sender hears 503 before its own deadline.
const CONNECTION_WAIT: Duration = Duration::from_secs(2);
/// A plan that suited a small table can be ruinous on a large one, and Postgres may not notice for a minute.
const PLANS_LAST: Duration = Duration::from_secs(2);

pub struct Manager {
    watchdog: Watchdog,
    /// When its one connection last dropped its plans. None if its connections keep none.
    planned_at: Option<Mutex<Instant>>,
}

pub(super) fn shared(watchdog: Watchdog) -> Pool<Manager> {
    pool_of(SHARED, 1, Manager { watchdog, planned_at: None })
}

/// Of one connection, which keeps its statements prepared.
pub(super) fn for_batches(watchdog: Watchdog) -> Pool<Manager> {
    pool_of(1, 0, Manager { watchdog, planned_at: Some(Instant::now().into()) })
}

fn pool_of(most: u32, idle: u32, manager: Manager) -> Pool<Manager> {
    Pool::builder()
        .max_size(most)
        .min_idle(Some(idle))
        .connection_timeout(CONNECTION_WAIT)
        .error_handler(Box::new(r2d2::NopErrorHandler))
        .build_unchecked(manager)
}

impl Manager {
    /// True once for each time that they have lasted long enough.
    fn gives_up_plans(&self) -> bool {
        let Some(planned_at) = &self.planned_at else { return false };
        let mut planned_at = planned_at.lock().unwrap_or_else(PoisonError::into_inner);
        let are_old = planned_at.elapsed() > PLANS_LAST;
        if are_old {
            *planned_at = Instant::now();
        }
        are_old
    }
}

/// Only the cause, which the pool puts into an error of its own.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Unusable(String);

impl ManageConnection for Manager {
    type Connection = PgConnection;
    type Error = Unusable;

    fn connect(&self) -> Result<PgConnection, Unusable> {
        let statements = if self.planned_at.is_some() { Statements::Prepared } else { Statements::Unnamed };
        self.watchdog.connect(statements).map_err(|error| match error {
            DbError::Unavailable(why) => Unusable(why),
            other => Unusable(other.to_string()),
        })
    }

    fn is_valid(&self, connection: &mut PgConnection) -> Result<(), Unusable> {
        // Otherwise a caller could wait out the deadline of each idle connection in turn.
        if self.watchdog.suspects(connection) {
            return Err(Unusable("it did not answer in time".to_owned()));
        }
        let ping = if self.gives_up_plans() { "DISCARD PLANS" } else { "SELECT" };
        Deadline::PING
            .over(connection, |connection| connection.batch_execute(ping))
            .map_err(|error| Unusable(error.to_string()))
    }

    fn has_broken(&self, connection: &mut PgConnection) -> bool {
        std::thread::panicking() || connection.is_broken()
    }
}
