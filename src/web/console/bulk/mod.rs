//! Verifying or resuming many operations at once.

pub fn routes(_config: &mut actix_web::web::ServiceConfig) {}
