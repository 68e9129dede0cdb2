//! Why a stage cannot be rendered.

use serde::{Deserialize, Serialize};

/// Why a stage cannot be rendered.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, thiserror::Error)]
#[serde(rename_all = "snake_case")]
pub enum Gap {
    /// `field` is as the template spells it: `event.contact.email`.
    #[error("the field {field} is missing")]
    Absent { field: String },
    /// `field` is what the template reads if that is one value, otherwise the setting: `to`.
    #[error("{field} is not a valid mail address")]
    InvalidAddress { field: String },
    #[error("{setting} cannot be rendered: {problem}")]
    Unrenderable { setting: String, problem: String },
}

impl Gap {
    pub(super) const WHEN: &str = "when";

    /// The workflow's `when` could not be judged.
    pub fn in_when(problem: String) -> Self {
        Self::Unrenderable { setting: Self::WHEN.to_owned(), problem }
    }
}
