//! Postgres: the schema, the queries, and the private server used when none is named.

pub mod accounts;
pub mod announcements;
pub mod audit;
pub mod bulk;
mod db;
pub mod embedded;
pub mod listing;
pub mod oversight;
pub mod receipts;
pub mod reports;
pub mod schema;

pub use db::*;
