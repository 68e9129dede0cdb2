//! What an approval covers, who may give it, and when it stops counting.

use super::{
    AccountName, Actor, Approver, Cause, Context, Operation, Refusal, Stage, Time,
    approval::{Approval, VoidedApproval, VoidedBy},
    guard::{Guard, guarded},
    prepared::wants_approval,
    refusal::require,
};

impl Stage {
    pub fn needs_approval(&self) -> bool {
        let by_rule = wants_approval(&self.judgements) && guarded(Guard::ApprovalByRule);
        !self.shape.is_read && (self.approval_planned || self.approval_imposed || self.lead_on_probation || by_rule)
    }

    /// The approval of the current version, even if it has lapsed.
    pub fn current_approval(&self) -> Option<&Approval> {
        let version = self.version.as_ref()?;
        self.approval.as_ref().filter(|approval| approval.digest == version.digest)
    }

    pub fn lacks_approval(&self, now: Time) -> bool {
        self.needs_approval() && self.current_approval().is_none_or(|approval| approval.lapses_at <= now)
    }

    /// The approval, unless a send that it allowed still stands.
    pub fn unused_approval(&self) -> Option<&Approval> {
        let sent = self.standing_send().filter(|send| send.cause != Some(Cause::Restored));
        let is_unused = |approval: &&Approval| sent.is_none_or(|send| send.started_at < approval.at);
        self.current_approval().filter(|_| !self.is_settled()).filter(is_unused)
    }

    /// The version that an approver should compare the current one with.
    pub fn compared_version(&self) -> Option<u32> {
        let (current, since) = (self.version.as_ref()?.number, self.authorship.as_ref()?.since);
        (since < current).then_some(since)
    }

    /// The people behind the current version's text that no approver has accepted.
    pub(super) fn unapproved_authors(&self) -> Vec<AccountName> {
        let unapproved = self.authorship.iter().filter(|_| self.current_approval().is_none());
        unapproved.flat_map(|authorship| authorship.people.clone()).collect()
    }

    /// Voids an unused approval whose address or approver no longer holds. Returns whether approvers must look again.
    pub(super) fn review_approval(&mut self, context: &Context) -> bool {
        let is_used = self.current_approval().is_some() && self.unused_approval().is_none();
        if !self.needs_approval() || self.version.is_none() || self.is_settled() || is_used {
            return false;
        }
        let address = context.policy(self).map(|policy| policy.settings.address).or(self.approval_address);
        let before = std::mem::replace(&mut self.approval_address, address);
        let because = if before.is_some() && before != address && guarded(Guard::ApprovalNamesAddress) {
            VoidedBy::NewAddress
        } else if self.current_approval().is_some_and(|approval| !still_may_approve(&approval.by, self, context)) {
            VoidedBy::FormerApprover
        } else {
            return false;
        };
        if let Some(Approval { by, .. }) = self.approval.take() {
            self.voided_approval = Some(VoidedApproval { by, because });
        }
        true
    }
}

fn still_may_approve(person: &AccountName, stage: &Stage, context: &Context) -> bool {
    let has_standing = match context.approvers.get(person) {
        Some(Approver::Former) => !guarded(Guard::ApproverStillMay),
        Some(Approver::Of(teams)) => teams.see(context.access.team.as_ref()) || !guarded(Guard::ApproverOfTeam),
        None => true,
    };
    has_standing && named_approver(stage, person, context).is_ok()
}

/// Where a stage names its approvers, nobody else answers for it.
pub(super) fn named_approver(stage: &Stage, person: &AccountName, context: &Context) -> Result<(), Refusal> {
    let is_named = context.access.lets_approve(&stage.name, person);
    require(is_named || !guarded(Guard::NamedApprover), Refusal::NotNamedApprover)
}

/// Nobody approves what they had a hand in.
pub(super) fn second_person(operation: &Operation, stage: &Stage, actor: &Actor) -> Result<(), Refusal> {
    let Some(person) = actor.person().filter(|_| operation.terms.second_person) else { return Ok(()) };
    let wrote_part = stage.authorship.as_ref().is_some_and(|it| it.people.contains(person));
    require(stage.version.as_ref().is_none_or(|version| version.author != *actor), Refusal::OwnVersion)?;
    require(!wrote_part || !guarded(Guard::AuthorsCannotApprove), Refusal::OwnVersion)?;
    require(stage.attested_by.as_ref() != Some(person), Refusal::OwnAttestation)?;
    require(!operation.sponsors.contains(person) || !guarded(Guard::SponsorsCannotApprove), Refusal::OwnOperation)
}

/// Adds `person` to `people` once.
pub(super) fn enlist(people: &mut Vec<AccountName>, person: &AccountName) {
    if !people.contains(person) {
        people.push(person.clone());
    }
}
