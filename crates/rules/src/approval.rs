//! What a stage keeps of its approvals and its authors.

use serde::{Deserialize, Serialize};

use super::{AccountName, Digest, Time, named_enum};

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Approval {
    pub digest: Digest,
    pub by: AccountName,
    pub at: Time,
    pub lapses_at: Time,
}

/// An approval that stopped counting before it was used.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct VoidedApproval {
    pub by: AccountName,
    pub because: VoidedBy,
}

named_enum! {
    pub enum VoidedBy { NewAddress, FormerApprover }
}

/// What has been written since a stage's content was last approved.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Authorship {
    /// The last version that was approved, or else the first.
    pub since: u32,
    pub people: Vec<AccountName>,
}
