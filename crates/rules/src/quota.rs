//! A destination that asks us to stay away for long, as at the end of a daily quota, is waited for at no cost in tries.

use std::time::Duration;

use super::{Attempt, AttemptKind, Cause, Schedule, Stage, Time};

/// A destination that asks for a longer wait is asked again after this one.
pub(super) const LONGEST_RETRY_AFTER: Duration = Duration::from_secs(24 * 3600);
/// A wait is long from this on, or if it is longer than any of its schedule's.
const LONG_WAIT: Duration = Duration::from_secs(600);
/// After either, deferrals count again, so that a quota which never comes back reaches a person.
pub(super) const LONGEST_PATIENCE: Duration = Duration::from_secs(3 * 24 * 3600);
pub(super) const MOST_DEFERRALS: usize = 200;

impl Stage {
    /// The latest calls of this kind, as far back as each was deferred.
    fn deferrals(&self, kind: AttemptKind) -> impl Iterator<Item = &Attempt> {
        let calls = self.attempts.iter().rev().filter(move |call| call.kind == kind);
        calls.take_while(|call| call.cause == Some(Cause::Deferred))
    }

    /// Whether the call that has just ended, and was told to `wait`, is not counted against `schedule`.
    pub(super) fn is_waiting_out(&self, kind: AttemptKind, wait: Duration, schedule: Schedule, now: Time) -> bool {
        let is_patient = self.deferrals(kind).last().is_some_and(|first| now < first.started_at + LONGEST_PATIENCE);
        (wait >= LONG_WAIT || wait > schedule.max) && is_patient && self.deferrals(kind).count() <= MOST_DEFERRALS
    }

    /// The last call was put off by the destination.
    pub fn was_deferred(&self) -> bool {
        self.attempts.last().is_some_and(|call| call.cause == Some(Cause::Deferred))
    }
}
