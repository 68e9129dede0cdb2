//! `/healthz`: how a load balancer knows that events can be stored.

use std::{
    sync::{Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use actix_web::web::{self, Data, Json, ServiceConfig};
use serde::Serialize;
use store::{Db, DbError, fitness};
use utoipa::ToSchema;

use super::{App, problem::Problem};

const ANSWER_WITHIN: Duration = Duration::from_secs(3);
const BETWEEN_TRIALS: Duration = Duration::from_secs(3);

pub fn routes(config: &mut ServiceConfig) {
    config.service(web::resource("/healthz").get(health).head(health));
}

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

    async fn check(&self, db: &Db) -> Result<(), DbError> {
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

#[derive(Serialize, ToSchema)]
pub struct Health {
    status: &'static str,
}

/// Check that events can be taken
#[utoipa::path(
    get, path = "/healthz", tag = "events", security(()),
    responses(
        (status = 200, description = "Ready", body = Health),
        (status = 503, description = "The database is away", body = Problem, content_type = "application/problem+json"),
    )
)]
pub async fn health(app: Data<App>) -> Result<Json<Health>, Problem> {
    let checked = tokio::time::timeout(ANSWER_WITHIN, app.storage.check(&app.db)).await;
    checked.map_err(|_| DbError::Unavailable("it did not answer in time".to_owned()))??;
    Ok(Json(Health { status: "ok" }))
}
