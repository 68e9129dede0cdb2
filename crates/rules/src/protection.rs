//! When a further send of a stage cannot make a second effect.

use std::time::Duration;

use super::{
    Attempt, AttemptKind, Cause, Context, Operation, Outcome, Policy, Protection, Stage, Time,
    guard::{Guard, guarded},
};

/// A last look-up that is older than this is made again.
const LAST_LOOKUP_GOOD_FOR: Duration = Duration::from_secs(600);

const CLOCKS_DIFFER_BY: Duration = Duration::from_secs(600);
const UNRECORDED_SENDS_WITHIN: Duration = Duration::from_secs(7 * 24 * 3600);

/// What makes a resend of an unknown send safe.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cover {
    /// The destination refuses a second record with our reference, for ever.
    UniqueReference,
    /// The destination honours our idempotency key. A resend must start before `until`.
    Key { until: Time },
}

impl Stage {
    /// What was declared at the first send in doubt, at each resend, and still is.
    fn protection(&self, doubt: &Attempt, policy: &Policy) -> Protection {
        if !guarded(Guard::DeclaredAtFirstSend) {
            return policy.protection_of(self);
        }
        self.chain(doubt).fold(policy.protection_of(self), |weakest, send| weakest.weakest(send.protection))
    }

    /// The protection of the send in doubt, even if its time has run out.
    pub fn cover(&self, policy: &Policy) -> Option<Cover> {
        let doubt = self.doubt()?;
        let protection = self.protection(doubt, policy);
        if protection.unique_reference {
            return Some(Cover::UniqueReference);
        }
        let first = if guarded(Guard::WindowFromFirstSend) { self.chain(doubt).next()? } else { doubt };
        let closes = first.started_at + protection.idempotency_window?;
        let margin =
            if guarded(Guard::WindowOutlastsDeadline) { policy.timeout + policy.grace } else { <_>::default() };
        Some(Cover::Key { until: closes - margin })
    }

    /// Whether a resend that starts at `start` cannot make a second effect.
    pub fn is_covered(&self, policy: &Policy, start: Time) -> bool {
        match self.cover(policy) {
            Some(Cover::UniqueReference) => true,
            Some(Cover::Key { until }) => start < until && self.repeats_from(policy).is_none_or(|from| from <= start),
            None => false,
        }
    }

    /// From when a repeatable request may be repeated: one that overlaps the last may create as well.
    pub(super) fn repeats_from(&self, policy: &Policy) -> Option<Time> {
        let doubt = self.doubt()?;
        let pause = self.protection(doubt, policy).repeats_after.filter(|pause| !pause.is_zero())?;
        Some(self.chain(doubt).map(|send| send.ended_at.unwrap_or(send.deadline)).max()? + pause)
    }

    /// From when an empty look-up proves that the send in doubt had no effect.
    pub fn settles_at(&self, policy: &Policy) -> Option<Time> {
        let doubt = self.doubt()?;
        // The destination itself said that the record exists, so not seeing it proves nothing.
        if self.chain(doubt).any(|send| send.cause == Some(Cause::Duplicate)) {
            return None;
        }
        let last_deadline = self.chain(doubt).map(|send| send.deadline).max()?;
        Some(last_deadline + self.protection(doubt, policy).settles_within?)
    }

    /// Whether `lookup`, having found nothing, proves that the send in doubt had no effect.
    pub(super) fn is_settled_by(&self, lookup: &Attempt, policy: &Policy) -> bool {
        let same_search = lookup.protection.weakest(policy.protection_of(self)).settles_within.is_some();
        same_search && self.settles_at(policy).is_some_and(|settles| lookup.started_at >= settles)
    }

    /// Whether the next send is safe only if a person was right that an earlier one did not happen.
    pub fn rests_on_attestation(&self) -> bool {
        self.attested_by.is_some() && !self.is_settled() && self.standing_send().is_none()
    }

    /// When to make the look-up that must come just before such a send. None if there is none to make.
    pub(super) fn last_lookup_due(&self, policy: &Policy, context: &Context) -> Option<Time> {
        let schedule = policy.lookup.filter(|_| self.rests_on_attestation() && guarded(Guard::LastLookup))?;
        let sendable_from = self.round.send_at.max(context.pauses.get(&self.destination).map(|it| it.changed_at));
        let Some(looked) = self.round.last_lookup_at else {
            return sendable_from.max(self.round.lookup_at).or(Some(context.now));
        };
        // Behind a very slow rate limit no look-up stays fresh, so they are not repeated for ever.
        let is_fresh = context.now < looked + LAST_LOOKUP_GOOD_FOR || self.round.lookups > schedule.attempts;
        (Some(looked) < sendable_from || !is_fresh).then(|| sendable_from.unwrap_or(context.now))
    }

    /// Whether the latest look-up gave no clear answer.
    pub fn last_search_failed(&self) -> bool {
        let latest = self.attempts.iter().rfind(|attempt| attempt.kind == AttemptKind::Lookup && !attempt.is_open());
        latest.is_some_and(|lookup| lookup.outcome == Some(Outcome::Inconclusive))
    }
}

impl Operation {
    /// From when a look-up that reads a list by time must read it. It is a good guess, and no protection rests on it.
    pub fn earliest_effect(&self, stage: &Stage) -> Time {
        let first = stage.sends().next().map_or(self.created_at, |send| send.started_at);
        let has_unrecorded_sends = stage.met_restore() || !stage.tried_by.is_empty();
        first - if has_unrecorded_sends { UNRECORDED_SENDS_WITHIN } else { CLOCKS_DIFFER_BY }
    }
}

impl Policy {
    /// What protects a call that is made now for `stage`.
    pub fn protection_of(&self, stage: &Stage) -> Protection {
        let mut protection = self.protection;
        // A template written for another look-up may put the reference where this one does not search.
        if stage.written_for != Some(self.settings.lookup) && guarded(Guard::TemplateFitsLookup) {
            (protection.unique_reference, protection.settles_within) = (false, None);
            // Or it may be the plain create that came before an upsert.
            if protection.repeats_after.take().is_some() {
                protection.idempotency_window = None;
            }
        }
        Protection { under: (protection != Protection::default()).then_some(self.settings.protection), ..protection }
    }
}
