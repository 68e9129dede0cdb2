//! `/healthz`: how a load balancer knows that events can be stored.

use std::time::Duration;

use actix_web::web::{self, Data, Json, ServiceConfig};
use serde::Serialize;
use store::DbError;
use utoipa::ToSchema;

use super::{App, problem::Problem};

const ANSWER_WITHIN: Duration = Duration::from_secs(3);

pub fn routes(config: &mut ServiceConfig) {
    config.service(web::resource("/healthz").get(health).head(health));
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
