//! `/api/v1`.

mod operation;

pub use operation::OperationJson;

pub fn routes(_: &mut actix_web::web::ServiceConfig) {}
