//! What a destination guarantees.

use std::{collections::BTreeMap, time::Duration};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::{
    ActionName, Time,
    guard::{Guard, guarded},
    named_enum,
    shape::is_default,
};

named_enum! {
    pub enum Channel { Http, Smtp, External, Model }
}

/// Stored as JSON with each version of its destination: a new field needs a default, and none is ever renamed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Policy {
    pub channel: Channel,
    pub timeout: Duration,
    pub grace: Duration,
    /// `attempts` counts the first send.
    pub retry: Schedule,
    pub lookup: Option<Schedule>,
    pub protection: Protection,
    /// How long an `external` stage waits for its caller.
    pub claim_within: Duration,
    pub settings: SettingsIds,
    /// It is only read from, or written to through its actions.
    #[serde(default, skip_serializing_if = "is_default")]
    pub lacks_create: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub actions: BTreeMap<ActionName, Policy>,
}

/// A digest of some of a destination's settings. It holds no secret, so a new secret changes nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct SettingsId(u64);

impl SettingsId {
    /// Stored and compared, so `settings` must be spelt the same by every version.
    pub fn of(settings: &serde_json::Value) -> Self {
        let digest = Sha256::digest(settings.to_string());
        Self(digest.iter().take(8).fold(0, |id, byte| id << 8 | u64::from(*byte)))
    }
}

/// The settings that safety decisions rest on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SettingsIds {
    /// Where sends go. An approval is given for it.
    pub address: SettingsId,
    /// What the look-up asks and reads, and a request that is repeatable. A stage's template is written for them.
    pub lookup: SettingsId,
    /// Both, and the header of the idempotency key. A protection covers sends made under it.
    pub protection: SettingsId,
}

impl Policy {
    /// Whether it, or one of its actions, has a look-up.
    pub fn can_look_up(&self) -> bool {
        self.lookup.is_some() || self.actions.values().any(Self::can_look_up)
    }

    /// The deadline of an attempt that starts at `start`.
    pub fn deadline(&self, start: Time) -> Time {
        start + self.timeout + self.grace
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Schedule {
    pub attempts: u32,
    pub first: Duration,
    pub max: Duration,
}

impl Schedule {
    /// The wait after `made` tries: doubling up to `max`, less up to a quarter so that a backlog spreads out.
    pub fn wait(&self, made: u32, entropy: u32) -> Duration {
        let full = self.first.saturating_mul(2u32.saturating_pow(made.saturating_sub(1))).min(self.max);
        let jitter = full / 4000 * (entropy % 1000);
        // Postgres keeps microseconds, so a finer time would change on its way through the database.
        Duration::from_millis((full - jitter).as_millis() as u64)
    }
}

/// What a destination documents about repeats and late writes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Protection {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub idempotency_window: Option<Duration>,
    /// Set if the window rests on what the request does, as an upsert's, and on no key. The pause between two sends.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub repeats_after: Option<Duration>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub unique_reference: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub settles_within: Option<Duration>,
    /// On an attempt, the settings that it was made under.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub under: Option<SettingsId>,
}

impl Protection {
    /// What both promise. A protection declared after a send does not cover it, and a withdrawn one covers nothing.
    /// Nor does one that was declared of another address, look-up or header.
    pub fn weakest(self, other: Self) -> Self {
        if self.under != other.under && guarded(Guard::SameSettings) {
            return Self::default();
        }
        Self {
            under: self.under,
            idempotency_window: self.idempotency_window.zip(other.idempotency_window).map(|(a, b)| a.min(b)),
            repeats_after: self.repeats_after.max(other.repeats_after),
            unique_reference: self.unique_reference && other.unique_reference,
            settles_within: self.settles_within.zip(other.settles_within).map(|(a, b)| a.max(b)),
        }
    }
}
