//! Postgres: the schema, the queries, and the private server used when none is named.

pub mod accounts;
pub mod announcements;
pub mod audit;
pub mod bulk;
mod columns;
pub mod conflicts;
mod db;
pub mod definitions;
pub mod embedded;
pub mod erasure;
mod error;
pub mod events;
pub mod fitness;
pub mod grants;
pub mod imports;
pub mod installation;
mod installed;
mod joins;
pub mod ledger;
mod ledger_rows;
pub mod listing;
pub mod migrations;
pub mod older_records;
pub mod operations;
pub mod oversight;
pub mod parts;
mod pool;
pub mod queue;
pub mod receipts;
pub mod refusals;
pub mod reports;
pub mod restores;
pub mod server_configurations;
mod values;
#[rustfmt::skip]
pub mod schema;
pub mod search_terms;
pub mod servers;
mod socket;
pub mod transaction;
pub mod upkeep;
pub mod versions;
mod watchdog;

pub use db::{Db, connect};
pub use error::DbError;
pub use values::{fresh_id, now, storable};
