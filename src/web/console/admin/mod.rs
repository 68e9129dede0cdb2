//! People, tokens, one's own account, destinations and the audit trail.

pub fn routes(_config: &mut actix_web::web::ServiceConfig) {}
