//! The cases that one cause holds, and what can be done to them all at once.

use messages::Text;
use rules::{Question, Reason};
use store::{bulk::BulkAction, listing::Criteria};

use super::{
    bulk::is_worth_offering,
    case::{Case, gap_in_words},
};

/// An incident, told from one of its cases.
pub struct Incident<'a> {
    pub example: Case<'a>,
    pub reason: Reason,
    /// Of the list that holds exactly its cases.
    pub query: String,
}

impl<'a> Incident<'a> {
    /// None if the case is no longer held. `within` narrows the list, as to one owner.
    pub fn of(example: Case<'a>, within: &Criteria) -> Option<Self> {
        let (reason, incident) = example.status.reason.zip(example.operation.incident())?;
        let state = rules::OperationState::NeedsReview.to_string();
        let members = Criteria { state, reason: reason.to_string(), incident, ..within.clone() };
        Some(Self { example, reason, query: members.to_query() })
    }

    pub fn summary(&self, count: &i64) -> Text {
        let (case, page) = (self.example, self.example.viewer);
        let destination = case.status.stage.map_or("", |at| case.stage(at).destination.as_str());
        page.word("incident", self.reason)
            .with("count", count)
            .with("destination", destination)
            .with("workflow", case.workflow())
    }

    /// What a template could not do.
    pub fn gap(&self) -> Option<Text> {
        let page = self.example.viewer;
        let Question::MissingData { stage, gap } = &self.example.operation.reviews.first()?.question else {
            return None;
        };
        (self.reason == Reason::MissingData)
            .then(|| page.t("incident-gap").with("stage", stage).with("gap", gap_in_words(page, gap)))
    }

    pub fn next(&self) -> Text {
        let page = self.example.viewer;
        if self.example.may_be_mended() {
            page.t("incident-next-mended")
        } else {
            page.word("incident-next", self.reason)
        }
    }

    /// The best first. The preview says to how many each can be done.
    pub fn remedies(&self) -> Vec<BulkAction> {
        use BulkAction::*;
        let fitting: &[_] = match self.reason {
            Reason::OutcomeUnknown => &[Verify, Resume, Resolve],
            Reason::Bounced | Reason::Doubled | Reason::Contradicted => &[Acknowledge],
            Reason::Conflict | Reason::NoKey | Reason::SimilarKey => &[Decide],
            Reason::Rejected | Reason::MissingData => &[Decide, Cancel],
            Reason::Refused | Reason::RetriesExhausted | Reason::Unclaimed => &[Resume, Approve],
            Reason::DestinationRemoved | Reason::WorkflowRemoved => &[Resume, Cancel],
        };
        let all = self.example.may_be_mended().then_some(&PrepareAgain).into_iter().chain(fitting).copied();
        all.filter(|action| self.example.viewer.has(action.role()) && is_worth_offering(self.example, *action))
            .collect()
    }
}
