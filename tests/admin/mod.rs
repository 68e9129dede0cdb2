//! Bulk actions, destinations, the audit trail and accounts, through the built binary.

mod audit;
mod bulk;
mod destinations;
mod guide;
mod identity_provider;
mod links;
mod people;
mod proxies;
pub mod routes;
mod safety;
pub mod scene;
mod single_sign_on;
mod status;
