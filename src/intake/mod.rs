//! From bytes on the wire to an arrival or a report that the door can take.

pub mod receipts;
pub mod source;
