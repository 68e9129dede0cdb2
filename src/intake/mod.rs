//! From bytes on the wire to an arrival or a report that the door can take.

mod arrival;
mod body;
mod compare;
mod key;
mod leaves;
pub mod receipts;
mod size;
pub mod source;

pub use arrival::*;
pub use body::{BODY_LIMIT, BodyError, NESTING_LIMIT, parse_body};
pub use compare::{Difference, Differences, differences, fingerprint};
pub use key::{KEY_LIMIT, KeyTooLong, contact_of, key_of};
pub use size::{JsonError, TooManyValues, VALUE_LIMIT, memory_for, parse_within};

/// A request's headers, by lower-case name.
pub type Headers = std::collections::BTreeMap<String, String>;
