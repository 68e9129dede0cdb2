//! The figures behind the reports page, its CSV files, the API and Prometheus. `docs/reports.md` defines each.

pub mod effort;
mod figure;
mod queries;
pub mod sample;
mod scope;
mod source;
pub mod tallies;

pub use figure::{Figure, Unit};
pub use queries::*;
pub use scope::{Age, NONE, Narrowing, Scope};
