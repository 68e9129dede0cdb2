//! Hooks, the API and the console.

pub mod api;
pub mod body;
pub mod console;
pub mod health;
pub mod hooks;
pub mod metrics;
pub mod problem;
pub mod receipts;
pub mod room;

use std::sync::Arc;

use actix_web::web::ServiceConfig;
use definition::Config;
use engine::door::Door;
use store::Db;

pub struct App {
    pub config: Arc<Config>,
    pub db: Db,
    pub door: Door,
    pub room: room::Room,
    pub storage: health::Storage,
}

pub fn routes(config: &mut ServiceConfig) {
    hooks::routes(config);
    health::routes(config);
    receipts::routes(config);
    metrics::routes(config);
    api::routes(config);
    // Last, since it answers every other address with a page.
    console::routes(config);
}
