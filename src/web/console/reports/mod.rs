//! Reports and exports.

mod effort;
pub mod sheet;

use actix_web::web;

pub use self::effort::time_requests;
use super::shell::{PageError, PageResult};
use crate::{
    door::Snapshot,
    rules::{Operation, OperationId},
    web::App,
};

pub fn routes(config: &mut web::ServiceConfig) {
    config.service(web::resource("/operations/{id}/time").get(effort::show).post(effort::change));
}

async fn read(app: &App, id: &str) -> PageResult<Snapshot> {
    Ok(app.door.read(&OperationId::parse(id).ok_or(PageError::NotFound)?).await?)
}

/// Its business key or, without one, its id.
fn title(operation: &Operation) -> String {
    operation.key.as_ref().map_or_else(|| operation.id.to_string(), |key| key.join(" · "))
}
