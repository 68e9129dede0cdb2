//! The figures behind the reports page, its CSV files, the API and Prometheus. `docs/reports.md` defines each.

pub mod effort;
pub mod evidence;
pub(crate) mod fates;
mod figure;
mod period;
mod queries;
mod report;
pub mod sample;
mod scope;
mod source;
pub mod tallies;

pub use figure::{Figure, Unit};
pub use period::{Choice, LONGEST_PERIOD, Period, Selection};
pub use queries::{
    Figures, Group, HoldCause, Row, at_one_moment, causes, days, figures, known_workflows, rows, unresolved,
};
pub use report::{Report, Share, Split};
pub use scope::{Age, NONE, Narrowing, ReportScope};
