//! How a stage differs from one plain effect, as far as the rules must know.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use serde::{Deserialize, Serialize};

use super::{ActionName, Digest, StageName, Time, named_enum};

/// Stored as JSON in each stage: a new field needs a default, and none is ever renamed.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Shape {
    /// One of its destination's `actions`.
    #[serde(skip_serializing_if = "is_default")]
    pub action: Option<ActionName>,
    /// It asks a service or a model, and has no effect.
    #[serde(skip_serializing_if = "is_default")]
    pub is_read: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub keep: Keep,
    #[serde(skip_serializing_if = "is_default")]
    pub after: Option<Duration>,
    #[serde(skip_serializing_if = "is_default")]
    pub has_not_before: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub has_when: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub for_each: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub once_per: bool,
    /// A digest of the settings that give its parts their identities.
    #[serde(skip_serializing_if = "is_default")]
    pub keyed_by: Option<Digest>,
    /// The earlier stages whose kept fields it reads, itself or through a read.
    #[serde(skip_serializing_if = "is_default")]
    pub rests_on: Vec<StageName>,
    /// Those of them that ask a model.
    #[serde(skip_serializing_if = "is_default")]
    pub models: Vec<StageName>,
}

/// The name of each field to keep, and its JSON Pointer.
pub type Keep = BTreeMap<String, String>;

impl Shape {
    pub fn has_wait(&self) -> bool {
        self.after.is_some() || self.has_not_before
    }

    /// Its effects are operations of their own: one for each item, or one that many requests share.
    pub fn has_parts(&self) -> bool {
        self.for_each || self.once_per
    }

    /// Whether a stage can change from one to the other before it is sent.
    pub(super) fn is_same_kind(&self, other: &Self) -> bool {
        let kind = |it: &Self| (it.action.clone(), it.is_read, it.for_each, it.once_per);
        kind(self) == kind(other)
    }
}

/// What was kept of an answer: each field's JSON text, so that its digits stay exact. A null is left out.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct KeptFields(BTreeMap<String, Arc<str>>);

impl KeptFields {
    /// For all the fields of one stage together. They travel with the record through every transaction.
    pub const MOST_BYTES: usize = 512 * 1024;

    pub fn bytes(&self) -> usize {
        self.0.values().map(|json| json.len()).sum()
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    /// Every field of `keep`, null where it is lacking.
    pub fn to_json(&self, keep: &Keep) -> serde_json::Value {
        let value = |name| self.0.get(name).and_then(|json| serde_json::from_str(json).ok());
        keep.keys().map(|name| (name.clone(), value(name).unwrap_or(serde_json::Value::Null))).collect()
    }

    /// Takes those of `more` that `keep` names and that it lacks, and says whether there were any.
    pub(super) fn fill(&mut self, more: Self, keep: &Keep) -> bool {
        let new: Vec<_> = more.0.into_iter().filter(|(name, _)| keep.contains_key(name) && !self.has(name)).collect();
        let has_news = !new.is_empty();
        self.0.extend(new);
        has_news
    }
}

impl FromIterator<(String, serde_json::Value)> for KeptFields {
    fn from_iter<I: IntoIterator<Item = (String, serde_json::Value)>>(fields: I) -> Self {
        let given = fields.into_iter().filter(|(_, value)| !value.is_null());
        Self(given.map(|(name, value)| (name, value.to_string().into())).collect())
    }
}

named_enum! {
    /// A stage's settings that hold a condition.
    pub enum Rule { When, Approval }
}

/// What one of a stage's conditions gave, and why.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Judgement {
    pub rule: Rule,
    pub expression: String,
    pub holds: bool,
    /// What it read, each with the start of its JSON text. None for a field that was missing.
    pub values: Vec<(String, Option<String>)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Wait {
    pub until: Time,
    /// A person said to send it now.
    #[serde(default, skip_serializing_if = "is_default")]
    pub was_cut_short: bool,
}

pub(super) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
