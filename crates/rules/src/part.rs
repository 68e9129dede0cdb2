//! What a request and its parts store of each other.
//!
//! The effect for one item, and an effect that requests share, is a *part*: an operation with one stage, whose id
//! follows from its key. So it has its own reference, reservation and evidence, under the same rules and indexes. The
//! request that answers for it is its *lead*, which is locked whenever the part is.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Digest, OperationId, PayloadId, Reason, named_enum, shape::is_default};

/// Stored as JSON: a new field needs a default, and none is ever renamed.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Part {
    pub lead: OperationId,
    /// The number of the lead's latest listing that named it.
    pub listing: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_shared: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub stop: Option<Stop>,
    /// The lead's data was corrected, and no longer has this item.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_dropped: bool,
    /// The earlier leads that a person let go on without it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub skipped_for: Vec<OperationId>,
    /// Its share of the lead's [`Parts::counts`].
    #[serde(default, skip_serializing_if = "is_default")]
    pub counted: Counts,
}

/// Why a lead keeps its parts from being sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stop {
    /// It is held at intake, so nobody may send.
    Undecided(Reason),
    /// It is held or handed off, so only a person may send.
    Attended,
}

/// What a stage knows of its parts. Its size does not grow with their number.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Parts {
    /// Whose list of items it is: a reissue carries its original's over.
    pub listed_by: OperationId,
    /// Grows each time that the items are rendered from other data or another template.
    pub listing: u32,
    pub source: Source,
    /// A digest of the parts' ids.
    pub ids: Digest,
    #[serde(default, skip_serializing_if = "is_default")]
    pub by_position: Option<Digest>,
    pub total: u32,
    /// Items that have no part, since the stage's `when` does not hold for them.
    #[serde(default, skip_serializing_if = "is_default")]
    pub left_out: u32,
    /// Of those that it leads.
    #[serde(default, skip_serializing_if = "is_default")]
    pub counts: Counts,
    /// Unsettled parts that another request leads.
    #[serde(default, skip_serializing_if = "is_default")]
    pub awaited: u32,
    /// Parts that were skipped while another request led them.
    #[serde(default, skip_serializing_if = "is_default")]
    pub skipped_elsewhere: u32,
    /// The awaited parts may have ended, so they must be looked at again.
    #[serde(default, skip_serializing_if = "is_default")]
    pub must_recount: bool,
    /// Grows when a settled part gains a field, so that no rendering from before is used.
    #[serde(default, skip_serializing_if = "is_default")]
    pub amendments: u32,
    /// The shared part of a stage without `for_each`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub only: Option<OperationId>,
    /// Stands for what the destination said of the part that was held last, so that the request joins that incident.
    #[serde(default, skip_serializing_if = "is_default")]
    pub complaint: Option<Digest>,
}

/// The data and the template that content is rendered from.
pub type Source = (PayloadId, Digest);

/// The operation whose items a reissue goes on with, so that none which is done is done again.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ItemsOf {
    pub operation: OperationId,
    /// The list that their positions refer to, if any of them may be done.
    #[serde(default, skip_serializing_if = "is_default")]
    pub by_position: Option<Digest>,
}

named_enum! {
    /// What can be true of a part. Several can be at once.
    pub enum Standing {
        /// Neither settled nor dropped.
        Open,
        /// It had its effect, or may have.
        Begun,
        /// A call is under way, or a restore may have forgotten one.
        Unsure,
        InDoubt,
        Reconciling,
        AwaitingApproval,
        /// It waits for the lead to render it again.
        Outdated,
        Skipped,
    }
}

/// How many parts are in each standing, and held for each reason.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Counts {
    #[serde(skip_serializing_if = "is_default")]
    standings: BTreeMap<Standing, u32>,
    #[serde(skip_serializing_if = "is_default")]
    held: BTreeMap<Reason, u32>,
}

impl Counts {
    pub(super) fn of_one(standings: impl IntoIterator<Item = Standing>, held: Option<Reason>) -> Self {
        Self {
            standings: standings.into_iter().map(|it| (it, 1)).collect(),
            held: held.into_iter().map(|it| (it, 1)).collect(),
        }
    }

    pub fn count(&self, standing: Standing) -> u32 {
        self.standings.get(&standing).copied().unwrap_or(0)
    }

    pub fn has(&self, standing: Standing) -> bool {
        self.standings.contains_key(&standing)
    }

    /// Doubts come first.
    pub fn held(&self) -> impl Iterator<Item = (Reason, u32)> + Clone {
        self.held.iter().map(|(reason, count)| (*reason, *count))
    }

    pub(super) fn exchange(&mut self, old: &Self, new: &Self) {
        exchange(&mut self.standings, &old.standings, &new.standings);
        exchange(&mut self.held, &old.held, &new.held);
    }
}

fn exchange<K: Ord + Copy>(counts: &mut BTreeMap<K, u32>, old: &BTreeMap<K, u32>, new: &BTreeMap<K, u32>) {
    new.iter().for_each(|(key, more)| *counts.entry(*key).or_default() += more);
    counts.retain(|key, count| {
        *count = count.saturating_sub(old.get(key).copied().unwrap_or(0));
        *count > 0
    });
}

impl Parts {
    /// Those that the stage still waits for.
    pub fn open(&self) -> u32 {
        self.counts.count(Standing::Open) + self.awaited
    }

    pub fn skipped(&self) -> u32 {
        self.counts.count(Standing::Skipped) + self.skipped_elsewhere
    }

    pub fn done(&self) -> u32 {
        self.total.saturating_sub(self.open() + self.skipped())
    }
}
