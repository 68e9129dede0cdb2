//! The worlds that are explored. Time moves in whole seconds, and an attempt's deadline is one second away.

use std::time::Duration;

use self::Deed::*;
use super::world::Loss;
use crate::{Channel, Policy, Protection, Schedule};

pub const SECOND: Duration = Duration::from_secs(1);

/// What a person, or the world outside the automation, can do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Deed {
    Verify,
    Resume,
    HandOff,
    Release,
    /// Resolve truthfully: "it happened", or "it did not" once it no longer can.
    Attest,
    Skip,
    Cancel,
    Approve,
    /// Approve from a form that still shows the first version.
    ApproveFirstVersion,
    Withdraw,
    Edit,
    Dispute,
    Correct,
    Pause,
    Declare,
    BackUp,
    Restore,
    /// The epoch rises though nothing was lost, and then an admin says so.
    PlannedMove,
    NothingLost,
    /// "It did not happen", of an effect that did.
    AttestWrongly,
    /// The destination is pointed at another host.
    Repoint,
    /// The look-up searches a field that the stage's template does not fill.
    ChangeLookup,
    /// The approver is disabled, leaves the team, or is no longer named by the stage.
    Lose(Loss),
    /// The reply to the commit that reserved a call is lost.
    LoseCommit,
    /// The destination reports on an effect, by our reference alone.
    Report,
    /// It puts a call off for longer than any schedule would.
    PutOff,
    /// The destination begins or ends a rest. Any call may be its try.
    Rest,
    /// From a template that gives other content.
    PrepareAgain,
    /// From another template that gives the same content.
    PrepareAlike,
}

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
    /// A look-up that is answered sees every effect.
    pub search_is_current: bool,
}

const RECOVERY: &[Deed] = &[Verify, Resume, HandOff, Release, Attest, Approve, Skip, Cancel, Pause];
const NONE: Protection = Protection {
    idempotency_window: None,
    repeats_after: None,
    unique_reference: false,
    settles_within: None,
    under: None,
};
const KEY: Protection = Protection { idempotency_window: Some(Duration::from_secs(3)), ..NONE };
const UNIQUE: Protection = Protection { unique_reference: true, ..NONE };
const SETTLES: Protection = Protection { settles_within: Some(SECOND), ..NONE };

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
            settings: Default::default(),
            lacks_create: false,
            actions: Default::default(),
        };
        Self {
            policy,
            stages: &[false],
            deeds: RECOVERY,
            most_deeds: 1,
            horizon: 3,
            declared_later: false,
            search_is_current: false,
        }
    }

    pub fn no_protection() -> Self {
        Self { most_deeds: 3, ..Self::new(NONE, 2, 0) }
    }

    pub fn lookup_alone() -> Self {
        Self { most_deeds: 2, horizon: 2, ..Self::new(NONE, 2, 1) }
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
        Self { stages: &[false, true], deeds, most_deeds: 3, horizon: 2, ..Self::new(NONE, 1, 0) }
    }

    pub fn outside_callers() -> Self {
        let mut scenario = Self { deeds: &[Resume, Release, Attest, Cancel, Pause], ..Self::new(KEY, 2, 0) };
        scenario.policy.channel = Channel::External;
        scenario
    }

    pub fn restore_under_a_key() -> Self {
        Self { deeds: &[BackUp, Restore, Resume], most_deeds: 2, ..Self::new(KEY, 1, 0) }
    }

    pub fn changed_settings() -> Self {
        Self { deeds: &[Repoint, ChangeLookup], horizon: 2, ..Self::new(SETTLES, 2, 1) }
    }

    pub fn restore_after_changed_settings() -> Self {
        Self { deeds: &[Repoint, Restore], most_deeds: 2, horizon: 3, ..Self::new(SETTLES, 1, 1) }
    }

    pub fn approvals_that_stop_counting() -> Self {
        let deeds = &[Approve, Repoint, Lose(Loss::Role), Lose(Loss::Team), Lose(Loss::Name), Resume];
        Self { stages: &[true], deeds, most_deeds: 3, horizon: 1, ..Self::new(NONE, 2, 0) }
    }

    /// The clock stops before both look-ups could expire: a search that stays broken protects nothing.
    pub fn a_wrong_attestation() -> Self {
        let deeds = &[AttestWrongly, Approve, Resume];
        Self { deeds, most_deeds: 3, horizon: 1, search_is_current: true, ..Self::new(NONE, 1, 2) }
    }

    pub fn lost_commit_replies() -> Self {
        Self { deeds: &[LoseCommit], most_deeds: 2, horizon: 2, ..Self::new(KEY, 2, 1) }
    }

    pub fn reports_by_reference() -> Self {
        Self { deeds: &[Report, Attest, Approve, Resume], most_deeds: 3, horizon: 1, ..Self::new(NONE, 2, 0) }
    }

    pub fn a_quota_under_a_key() -> Self {
        Self { deeds: &[PutOff], most_deeds: 2, horizon: 3, ..Self::new(KEY, 2, 1) }
    }

    pub fn a_rest_under_a_key() -> Self {
        Self { deeds: &[Rest], most_deeds: 2, horizon: 2, ..Self::new(KEY, 2, 1) }
    }

    pub fn a_mended_template() -> Self {
        let deeds = &[Approve, PrepareAgain, PrepareAlike, Resume];
        Self { stages: &[true], deeds, most_deeds: 3, horizon: 1, ..Self::new(KEY, 2, 0) }
    }

    pub fn a_move_that_lost_nothing() -> Self {
        Self { deeds: &[PlannedMove, NothingLost], most_deeds: 2, horizon: 2, ..Self::new(NONE, 2, 1) }
    }

    pub fn restore_with_settling() -> Self {
        Self { deeds: &[Restore], horizon: 3, ..Self::new(SETTLES, 2, 1) }
    }
}
