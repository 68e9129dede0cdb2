//! The pool of watched connections.

use std::time::Duration;

use diesel::{
    PgConnection,
    r2d2::{self, ManageConnection, Pool, R2D2Connection},
};

use super::{
    DbError,
    watchdog::{Deadline, Watchdog},
};

const SIZE: u32 = 16;
/// Short, so that a sender hears 503 before its own deadline.
const CONNECTION_WAIT: Duration = Duration::from_secs(2);

pub struct Manager(Watchdog);

pub(super) fn new(watchdog: Watchdog) -> Pool<Manager> {
    Pool::builder()
        .max_size(SIZE)
        .min_idle(Some(1))
        .connection_timeout(CONNECTION_WAIT)
        .error_handler(Box::new(r2d2::NopErrorHandler))
        .build_unchecked(Manager(watchdog))
}

/// Only the cause, which the pool puts into an error of its own.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Unusable(String);

impl ManageConnection for Manager {
    type Connection = PgConnection;
    type Error = Unusable;

    fn connect(&self) -> Result<PgConnection, Unusable> {
        self.0.connect().map_err(|error| match error {
            DbError::Unavailable(why) => Unusable(why),
            other => Unusable(other.to_string()),
        })
    }

    fn is_valid(&self, connection: &mut PgConnection) -> Result<(), Unusable> {
        // Otherwise a caller could wait out the deadline of each idle connection in turn.
        if self.0.suspects(connection) {
            return Err(Unusable("it did not answer in time".to_owned()));
        }
        Deadline::PING.over(connection, R2D2Connection::ping).map_err(|error| Unusable(error.to_string()))
    }

    fn has_broken(&self, connection: &mut PgConnection) -> bool {
        std::thread::panicking() || connection.is_broken()
    }
}
