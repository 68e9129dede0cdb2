//! Hooks, the API and the console.

pub mod api;
mod app;
pub mod body;
mod client_address;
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
mod sub_path;
mod within_reach;

use actix_web::{dev::ServiceRequest, web::ServiceConfig};
use rules::{AttemptId, OperationId};

pub use self::app::App;

pub fn routes(config: &mut ServiceConfig) {
    hooks::routes(config);
    health::routes(config);
    receipts::routes(config);
    api::routes(config);
    // Last, since it answers every other address with a page.
    console::routes(config);
}

/// Puts the id of the operation that an address names on every line that is logged while it is answered.
pub fn operation_span(request: &ServiceRequest) -> tracing::Span {
    let named = |segment: &str| OperationId::parse(segment).or_else(|| AttemptId::new(segment).operation());
    // A hook's address can hold a secret, of any shape.
    let mut segments = request.path().split('/').take_while(|segment| !matches!(*segment, "hooks" | "receipts"));
    match segments.find_map(named) {
        Some(operation) => tracing::error_span!("request", %operation),
        None => tracing::Span::none(),
    }
}
