//! The worlds that are explored. Time moves in whole seconds, and an attempt's deadline is one second away.

use std::time::Duration;

use super::world::Deed::{self, *};
use crate::rules::{Channel, Policy, Protection, Schedule};

pub const SECOND: Duration = Duration::from_secs(1);

pub struct Scenario {
    pub policy: Policy,
    /// Whether each stage needs an approval.
    pub stages: &'static [bool],
    /// What people may do, and how many such things in one run.
    pub deeds: &'static [Deed],
    pub most_deeds: u8,
    /// The clock stops here. Every run is still followed to its end, to see that it has one.
    pub horizon: i64,
    /// The destination has no protection until someone declares it.
    pub declared_later: bool,
}

const RECOVERY: &[Deed] = &[Verify, Resume, HandOff, Release, Attest, Approve, Skip, Cancel, Pause];
const KEY: Protection =
    Protection { idempotency_window: Some(Duration::from_secs(3)), unique_reference: false, settles_within: None };
const UNIQUE: Protection = Protection { idempotency_window: None, unique_reference: true, settles_within: None };
const SETTLES: Protection =
    Protection { idempotency_window: None, unique_reference: false, settles_within: Some(SECOND) };

impl Scenario {
    fn new(protection: Protection, sends: u32, lookups: u32) -> Self {
        // With no waits, every pace that a schedule could set is among the interleavings.
        let schedule = |attempts| Schedule { attempts, first: Duration::ZERO, max: Duration::ZERO };
        let policy = Policy {
            channel: Channel::Http,
            timeout: SECOND,
            grace: Duration::ZERO,
            retry: schedule(sends),
            lookup: (lookups > 0).then(|| schedule(lookups)),
            protection,
            claim_within: SECOND,
        };
        Self { policy, stages: &[false], deeds: RECOVERY, most_deeds: 1, horizon: 3, declared_later: false }
    }

    pub fn no_protection() -> Self {
        Self { most_deeds: 3, ..Self::new(Protection::default(), 2, 0) }
    }

    pub fn lookup_alone() -> Self {
        Self { most_deeds: 2, horizon: 2, ..Self::new(Protection::default(), 2, 1) }
    }

    pub fn idempotency_key() -> Self {
        Self::new(KEY, 3, 0)
    }

    pub fn key_and_lookup() -> Self {
        Self { deeds: &[Resume, Attest], horizon: 2, ..Self::new(KEY, 2, 1) }
    }

    pub fn unique_reference() -> Self {
        Self { deeds: &[Verify, Resume, Attest], horizon: 1, ..Self::new(UNIQUE, 2, 1) }
    }

    pub fn settles_within() -> Self {
        Self { deeds: &[Verify, Resume, Cancel], horizon: 2, ..Self::new(SETTLES, 2, 1) }
    }

    pub fn edits_under_a_key() -> Self {
        Self { deeds: &[Edit, Approve, Dispute, Correct, Resume], most_deeds: 3, horizon: 1, ..Self::new(KEY, 2, 0) }
    }

    pub fn protection_declared_later() -> Self {
        Self { deeds: &[Declare, Resume], most_deeds: 2, declared_later: true, ..Self::new(KEY, 2, 0) }
    }

    pub fn two_stages_and_an_approval() -> Self {
        let deeds = &[Resume, Approve, ApproveFirstVersion, Edit, Withdraw, Dispute, Correct, Skip, Cancel];
        Self { stages: &[false, true], deeds, most_deeds: 3, horizon: 2, ..Self::new(Protection::default(), 1, 0) }
    }

    pub fn outside_callers() -> Self {
        let mut scenario = Self { deeds: &[Resume, Release, Attest, Cancel, Pause], ..Self::new(KEY, 2, 0) };
        scenario.policy.channel = Channel::External;
        scenario
    }

    pub fn restore_under_a_key() -> Self {
        Self { deeds: &[BackUp, Restore, Resume], most_deeds: 2, ..Self::new(KEY, 1, 0) }
    }

    pub fn restore_with_settling() -> Self {
        Self { deeds: &[Restore], horizon: 3, ..Self::new(SETTLES, 2, 1) }
    }
}
