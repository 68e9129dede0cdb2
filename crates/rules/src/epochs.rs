//! The restores that a database has been through, and what an operation keeps of them.

use serde::{Deserialize, Serialize};

use super::shape::is_default;

/// The restores that still count. An epoch stops counting once an admin says that it lost nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Epochs {
    /// The newest, or 0.
    pub current: u32,
    /// The oldest whose forgotten events may still be redelivered.
    pub window: Option<u32>,
}

/// A restore may have forgotten something that was done for an operation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Suspicion {
    /// The oldest epoch that gives cause for it.
    pub epoch: u32,
    /// What was forgotten would carry another operation's reference, so no protection covers it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub under_other_reference: bool,
}
