//! From bytes on the wire to an arrival or a report that the door can take.

mod arrival;
mod batch;
mod body;
mod compare;
mod event;
mod key;
mod leaves;
pub mod receipts;
pub mod source;

pub use arrival::{Arrival, Identity, Unreadable, can_judge_again, claim_on, identify, likeness_of};
pub use body::{
    BODY_LIMIT, BodyError, MOST_ELEMENTS, MULTIPART_LIMIT, NESTING_LIMIT, UploadedFile, files_in, is_multipart,
    parse_body,
};
pub use compare::{Difference, Differences, differences, fingerprint};
pub use event::Event;
pub use key::{KEY_LIMIT, KeyTooLong, contact_of, key_of};

/// A request's headers, by lower-case name.
pub type Headers = std::collections::BTreeMap<String, String>;
