//! Why an operation waits for a person.

use super::{Reason::*, named_enum};

named_enum! {
    /// Why an operation waits for a person.
    pub enum Reason {
        OutcomeUnknown, Doubled, Refused, Rejected, Unclaimed, RetriesExhausted, Conflict, NoKey, SimilarKey,
        MissingData, Bounced,
        /// A report or a comparison with the destination disagrees with our record.
        Contradicted,
        DestinationRemoved, WorkflowRemoved,
    }
}

impl Reason {
    /// A fact to take note of: nothing can be retried or decided.
    pub fn is_acknowledgeable(self) -> bool {
        matches!(self, Doubled | Bounced | Contradicted)
    }
}
