//! How a stage ended.

use serde::{Deserialize, Serialize};

use super::{Time, named_enum};

named_enum! {
    /// How we know that the effect happened.
    pub enum Proof {
        Reply, LateReply, Lookup, Report, Person, CarriedOver,
        /// Each of its parts has its own.
        Parts,
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Confirmation {
    pub proof: Proof,
    pub external_id: Option<String>,
    pub at: Time,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "StoredSettlement", into = "StoredSettlement")]
pub enum Settlement {
    Open,
    /// A person said that later stages may run without it. Proof that it happened after all still confirms it.
    Skipped,
    /// Its `when` did not hold.
    LeftOut {
        at: Time,
    },
    Confirmed {
        confirmation: Confirmation,
        /// A comparison found no record of it at the destination, and a person was told.
        found_missing: bool,
    },
}

impl Settlement {
    pub(super) fn confirmed(confirmation: Confirmation) -> Self {
        Self::Confirmed { confirmation, found_missing: false }
    }
}

/// The fields that it has in a stage's JSON.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct StoredSettlement {
    #[serde(skip_serializing_if = "Option::is_none")]
    confirmation: Option<Confirmation>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    skipped: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    found_missing: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    left_out_at: Option<Time>,
}

impl From<StoredSettlement> for Settlement {
    fn from(StoredSettlement { confirmation, skipped, found_missing, left_out_at }: StoredSettlement) -> Self {
        match confirmation {
            Some(confirmation) => Self::Confirmed { confirmation, found_missing },
            None if skipped => Self::Skipped,
            None => left_out_at.map_or(Self::Open, |at| Self::LeftOut { at }),
        }
    }
}

impl From<Settlement> for StoredSettlement {
    fn from(settlement: Settlement) -> Self {
        match settlement {
            Settlement::Open => Self::default(),
            Settlement::Skipped => Self { skipped: true, ..Self::default() },
            Settlement::LeftOut { at } => Self { left_out_at: Some(at), ..Self::default() },
            Settlement::Confirmed { confirmation, found_missing } => {
                Self { confirmation: Some(confirmation), found_missing, ..Self::default() }
            }
        }
    }
}
