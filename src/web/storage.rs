//! Whether events can be stored.

use std::{
    sync::{Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use store::{Db, DbError, fitness};

const BETWEEN_TRIALS: Duration = Duration::from_secs(3);

/// What the latest events say of the database. A full disk answers every query, and fails only a write.
#[derive(Default)]
pub struct Storage(Mutex<State>);

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum State {
    #[default]
    Working,
    /// A write failed. Only a trial ends this: a small event may be stored while others still fail.
    Failing { next_trial: Instant },
}

impl Storage {
    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn event_failed(&self, error: &DbError) {
        let mut state = self.state();
        match error {
            // The trial might pass where events do not, so a refusal counts for a while by itself.
            DbError::Query(_) => *state = State::Failing { next_trial: Instant::now() + BETWEEN_TRIALS },
            DbError::Unavailable(_) if *state == State::Working => {
                *state = State::Failing { next_trial: Instant::now() }
            }
            _ => {}
        }
    }

    pub async fn check(&self, db: &Db) -> Result<(), DbError> {
        if db.is_stalled() {
            return Err(DbError::Unavailable("it is late in answering".to_owned()));
        }
        db.run(fitness::check_writable).await?;
        match &mut *self.state() {
            State::Working => return Ok(()),
            State::Failing { next_trial } if Instant::now() < *next_trial => {
                return Err(DbError::Unavailable("it could not store an event".to_owned()));
            }
            State::Failing { next_trial } => *next_trial = Instant::now() + BETWEEN_TRIALS,
        }
        db.run(fitness::try_storing).await?;
        *self.state() = State::Working;
        Ok(())
    }
}
