//! Why a stage cannot be rendered.

use serde::{Deserialize, Serialize};

use super::DestinationName;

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
    #[error("{field} is not a number, or could be read as two")]
    NotANumber { field: String },
    #[error("{field} is not a date or a time such as 2026-01-15T09:00:00Z")]
    NotATime { field: String },
    /// `field` is the second one's. The positions count from 1.
    #[error("the items {first} and {second} have the same key, {field}")]
    SameKey { field: String, first: usize, second: usize },
    #[error("{field} has {count} items, and the limit is {limit}")]
    TooManyItems { field: String, count: usize, limit: usize },
    #[error("its items have changed since some were sent, and cannot be told apart")]
    ItemsMoved,
    #[error("the effect that it shares was last sent to another destination or action, at {destination}")]
    SharedElsewhere { destination: DestinationName },
}

impl Gap {
    pub(super) const WHEN: &str = "when";

    /// The field or the setting that it is about.
    pub fn field(&self) -> Option<&str> {
        match self {
            Self::Absent { field }
            | Self::InvalidAddress { field }
            | Self::Unrenderable { setting: field, .. }
            | Self::NotANumber { field }
            | Self::NotATime { field }
            | Self::SameKey { field, .. }
            | Self::TooManyItems { field, .. } => Some(field),
            Self::ItemsMoved | Self::SharedElsewhere { .. } => None,
        }
    }

    /// The field whose value a person could correct.
    pub fn faulty_field(&mut self) -> Option<&mut String> {
        match self {
            Self::Absent { field }
            | Self::InvalidAddress { field }
            | Self::NotANumber { field }
            | Self::NotATime { field }
            | Self::SameKey { field, .. } => Some(field),
            _ => None,
        }
    }

    /// The workflow's `when` could not be judged.
    pub fn in_when(problem: String) -> Self {
        Self::Unrenderable { setting: Self::WHEN.to_owned(), problem }
    }
}
