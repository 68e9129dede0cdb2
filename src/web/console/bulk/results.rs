//! What a job has achieved, worked out from its calls and from where its operations stand.

use messages::Text;
use rules::{AttemptKind, Cause, OperationState, Outcome};
use store::bulk::{
    BulkAction, BulkJob, ItemState,
    progress::{CallResult, ItemGroup},
};

use crate::web::console::shell::{Badge, Page, Tone};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Fate {
    /// It needs no operator any more, or for a hand-off or a rejection, it has gone where it was sent.
    Achieved,
    Moving,
    Failed,
}

pub(super) struct Results<'a> {
    pub page: &'a Page,
    pub job: BulkJob,
    pub groups: Vec<ItemGroup>,
}

impl Results<'_> {
    fn count(&self, holds: impl Fn(&ItemGroup) -> bool) -> usize {
        self.groups.iter().filter(|group| holds(group)).map(|group| group.count).sum()
    }

    pub fn total(&self) -> usize {
        self.count(|_| true)
    }

    pub fn waiting(&self) -> usize {
        self.count(|group| group.state == ItemState::Waiting)
    }

    pub fn stopped(&self) -> usize {
        self.count(|group| group.state == ItemState::Stopped)
    }

    pub fn moving(&self) -> usize {
        self.count(|group| self.fate(group) == Fate::Moving)
    }

    pub fn achieved(&self) -> usize {
        self.count(|group| self.fate(group) == Fate::Achieved)
    }

    fn fate(&self, group: &ItemGroup) -> Fate {
        use OperationState::*;
        let action = self.job.action;
        let call_failed = group.call.and_then(|call| call.outcome).is_some_and(|outcome| match outcome {
            Outcome::NotApplied | Outcome::Unknown | Outcome::Failed => true,
            Outcome::Absent | Outcome::Inconclusive => action == BulkAction::Verify,
            _ => false,
        });
        match group.standing.0 {
            _ if group.state != ItemState::Done => Fate::Failed,
            _ if matches!(action, BulkAction::HandOff | BulkAction::Reject | BulkAction::Cancel) => Fate::Achieved,
            // Whatever cleared it later, this job did not.
            _ if call_failed => Fate::Failed,
            Received | InProgress | Reconciling => Fate::Moving,
            NeedsReview | HandedOff => Fate::Failed,
            Waiting | AwaitingApproval | Completed | Cancelled => Fate::Achieved,
        }
    }

    pub fn title(&self) -> Text {
        self.page.word("bulk-title", self.job.action).with("count", self.total())
    }

    pub fn badge(&self) -> Badge {
        let (tone, name) = match self.achieved() {
            _ if self.waiting() + self.moving() > 0 => (Tone::Busy, "running"),
            _ if self.stopped() > 0 => (Tone::Closed, "stopped"),
            0 => (Tone::Bad, "none-worked"),
            some if some < self.total() => (Tone::Doubt, "some-worked"),
            _ => (Tone::Good, "all-worked"),
        };
        Badge { tone, text: self.page.word("bulk", name) }
    }

    pub fn headline(&self) -> Text {
        let what = match self.job.action {
            action @ (BulkAction::HandOff | BulkAction::Reject | BulkAction::Cancel) => action.as_str(),
            _ => "moved-on",
        };
        self.page.word("bulk-achieved", what).with("done", self.achieved()).with("count", self.total())
    }

    pub fn call_in_words(&self, call: CallResult) -> Text {
        let is_finding = self.job.action == BulkAction::Resolve;
        let what = match (call.outcome, call.kind) {
            (None, _) => "under-way",
            (Some(Outcome::NotApplied), _) if call.cause == Some(Cause::Refused) => "refused",
            (Some(Outcome::Found), AttemptKind::Lookup) if is_finding => "overruled",
            (Some(Outcome::Absent), _) if is_finding => "checked",
            (Some(Outcome::Inconclusive), _) if is_finding => "unchecked",
            (Some(outcome), _) => outcome.as_str(),
        };
        self.page.word("bulk-result", what)
    }
}
