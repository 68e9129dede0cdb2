//! What can be done to many operations, and what that asks of each.

use rules::{
    AccountName, Action, Ask, Digest, Finding, Operation, OperationId, Question, Refusal, Ruling, Stage, named_enum,
};

use crate::accounts::Role;

named_enum! {
    pub enum BulkAction {
        Verify, Resume, PrepareAgain, Resolve, Decide, Acknowledge, Release, HandOff, Cancel, Approve, Reject,
    }
}

named_enum! {
    /// A finding or a ruling that can hold for many.
    pub enum BulkChoice { NotApplied, Applied, Skip, Keep, Correct, Split, GoAhead, Copy, Supply }
}

impl BulkAction {
    pub fn action(self) -> Action {
        match self {
            Self::Verify => Action::Verify,
            Self::Resume => Action::Resume,
            Self::PrepareAgain => Action::PrepareAgain,
            Self::Resolve => Action::Resolve,
            Self::Decide => Action::Decide,
            Self::Acknowledge => Action::Acknowledge,
            Self::Release => Action::Release,
            Self::HandOff => Action::HandOff,
            Self::Cancel => Action::Cancel,
            Self::Approve => Action::Approve,
            Self::Reject => Action::Reject,
        }
    }

    pub fn role(self) -> Role {
        if matches!(self, Self::Approve | Self::Reject) { Role::Approver } else { Role::Operator }
    }

    pub fn choices(self) -> &'static [BulkChoice] {
        use BulkChoice::*;
        match self {
            Self::Resolve => &[NotApplied, Applied, Skip],
            Self::Decide => &[Keep, Correct, Split, GoAhead, Copy, Supply],
            _ => &[],
        }
    }

    /// What it asks of one operation, given a job's `choice` and an item's `subject`. The door adds the workflow's plans.
    pub fn ask(
        self,
        operation: &Operation,
        at: &Stage,
        choice: Option<&str>,
        subject: Option<&str>,
    ) -> Result<Ask, Refusal> {
        let (stage, chosen) = (at.name.clone(), choice.and_then(|name| name.parse().ok()));
        Ok(match self {
            Self::Verify => Ask::Verify { stage },
            Self::Resume => Ask::Resume { stage },
            Self::PrepareAgain => Ask::PrepareAgain { stage, plans: Vec::new(), seen: subject.map(Digest::new) },
            Self::Resolve => {
                Ask::Resolve { stage, finding: finding(chosen, subject).ok_or(Refusal::NothingToResolve)? }
            }
            Self::Decide => Ask::Decide(ruling(operation, chosen).ok_or(Refusal::NothingToDecide)?),
            Self::Acknowledge => Ask::Acknowledge,
            Self::Release => Ask::Release,
            Self::HandOff => Ask::HandOff { stage, to: AccountName::new(choice.unwrap_or_default()) },
            Self::Cancel => Ask::Cancel,
            Self::Approve => {
                let named = at.version.as_ref().filter(|version| subject == Some(&version.number.to_string()));
                Ask::Approve { stage, digest: named.ok_or(Refusal::VersionChanged)?.digest.clone() }
            }
            Self::Reject => Ask::Reject { stage },
        })
    }
}

fn finding(choice: Option<BulkChoice>, record: Option<&str>) -> Option<Finding> {
    match choice? {
        BulkChoice::NotApplied => Some(Finding::NotApplied),
        BulkChoice::Applied => Some(Finding::applied(record.map(str::to_owned))),
        BulkChoice::Skip => Some(Finding::Skip),
        _ => None,
    }
}

/// None if the choice does not answer the operation's first question.
fn ruling(operation: &Operation, choice: Option<BulkChoice>) -> Option<Ruling> {
    // With several later arrivals, a person must say which.
    let is_only = operation.undecided_conflicts() == 1;
    Some(match (choice?, &operation.reviews.first()?.question) {
        (BulkChoice::Keep, Question::Conflict { .. }) => Ruling::KeepOriginal { event: None },
        (BulkChoice::Correct, Question::Conflict { event, .. }) if is_only => {
            Ruling::Correct { event: event.clone(), contact: None }
        }
        (BulkChoice::Split, Question::Conflict { event, .. }) if is_only => {
            Ruling::Split { event: event.clone(), id: OperationId::fresh(rand::random()), contact: None }
        }
        (BulkChoice::GoAhead, Question::NoKey | Question::SimilarKey { .. }) => Ruling::GoAhead,
        (BulkChoice::Copy, Question::SimilarKey { of }) => Ruling::Copy { of: of.clone(), event: None },
        (BulkChoice::Supply, question) if question.is_about_when() => {
            Ruling::Supply { correction: None, plans: Vec::new() }
        }
        _ => return None,
    })
}
