//! Hooks, the API and the console.

pub mod api;
mod app;
pub mod body;
pub mod console;
mod files;
pub mod health;
pub mod hooks;
mod operation_json;
pub mod problem;
pub mod receipts;
mod refusals;
pub mod room;
mod sent;
mod storage;

use actix_web::web::ServiceConfig;

pub use self::app::App;

pub fn routes(config: &mut ServiceConfig) {
    hooks::routes(config);
    health::routes(config);
    receipts::routes(config);
    api::routes(config);
    // Last, since it answers every other address with a page.
    console::routes(config);
}
