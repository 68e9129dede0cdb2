//! Bulk actions, destinations, the audit trail and accounts, through the built binary.

mod audit;
mod bulk;
mod destinations;
mod guide;
mod people;
pub mod routes;
mod safety;
pub mod scene;
