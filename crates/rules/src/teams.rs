//! Whose work a workflow is, and who may approve its stages.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt,
    str::FromStr,
};

use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use super::{AccountName, StageName, TeamName};

const LONGEST_NAME: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "a team's name has up to {LONGEST_NAME} letters, digits, spaces and . _ -, and starts with a letter or a digit"
)]
pub struct BadTeamName;

/// Letter case and stray spaces make no difference.
impl FromStr for TeamName {
    type Err = BadTeamName;

    fn from_str(typed: &str) -> Result<Self, BadTeamName> {
        let name: String = Vec::from_iter(typed.split_whitespace()).join(" ").to_lowercase().nfc().collect();
        let is_plain = name.chars().all(|letter| letter.is_alphanumeric() || " ._-".contains(letter));
        let is_valid = is_plain && name.starts_with(char::is_alphanumeric) && name.chars().count() <= LONGEST_NAME;
        is_valid.then(|| Self::new(name)).ok_or(BadTeamName)
    }
}

/// Whose work an account or a token sees.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Teams {
    /// Every workflow, those of no team included.
    #[default]
    All,
    Only(BTreeSet<TeamName>),
}

/// Naming no team sets no limit.
impl FromIterator<TeamName> for Teams {
    fn from_iter<I: IntoIterator<Item = TeamName>>(names: I) -> Self {
        let names = BTreeSet::from_iter(names);
        if names.is_empty() { Self::All } else { Self::Only(names) }
    }
}

impl Teams {
    /// None for [`Self::All`].
    pub fn names(&self) -> impl Iterator<Item = &TeamName> {
        match self {
            Self::All => None,
            Self::Only(names) => Some(names),
        }
        .into_iter()
        .flatten()
    }

    /// The team, if there is exactly one.
    pub fn sole(&self) -> Option<&TeamName> {
        self.names().next().filter(|_| self.names().count() == 1)
    }

    /// Whether they see a workflow of `team`.
    pub fn see(&self, team: Option<&TeamName>) -> bool {
        match self {
            Self::All => true,
            Self::Only(names) => team.is_some_and(|team| names.contains(team)),
        }
    }

    /// Whether they see all that `others` do.
    pub fn cover(&self, others: &Self) -> bool {
        match others {
            Self::All => *self == Self::All,
            Self::Only(names) => names.iter().all(|name| self.see(Some(name))),
        }
    }

    /// Whether some work could be seen by both.
    pub fn meet(&self, others: &Self) -> bool {
        *others == Self::All || others.names().any(|name| self.see(Some(name)))
    }
}

/// "north,south". Empty for [`Teams::All`].
impl fmt::Display for Teams {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&Vec::from_iter(self.names().map(TeamName::as_str)).join(","))
    }
}

/// Stored as JSON with each version of its workflow: a new field needs a default, and none is ever renamed.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Access {
    pub team: Option<TeamName>,
    /// Only the stages that name theirs.
    pub approvers: BTreeMap<StageName, BTreeSet<AccountName>>,
}

impl Access {
    /// Of a workflow with no team, whose stages any approver may approve.
    pub const OPEN: &Self = &Self { team: None, approvers: BTreeMap::new() };

    pub fn lets_approve(&self, stage: &StageName, person: &AccountName) -> bool {
        self.approvers.get(stage).is_none_or(|named| named.contains(person))
    }
}

/// How the account of someone who gave an approval stands now.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Approver {
    Of(Teams),
    /// Disabled, or without the role.
    Former,
}

pub type Approvers = BTreeMap<AccountName, Approver>;
