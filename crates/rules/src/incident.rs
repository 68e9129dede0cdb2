//! What went wrong, in a form that is the same for all the operations that one cause holds.

use super::{Attempt, AttemptKind, Digest, Gap, Operation, Question, Reason, Stage, outage::status_in};

const ID_LENGTH: usize = 16;
/// Past these, a long answer tends to repeat the request.
const WORDS_COMPARED: usize = 40;

impl Stage {
    /// What the destination said to the call that left this stage held or unknown.
    pub fn complaint(&self) -> Option<&str> {
        let is_call = |it: &&Attempt| it.is_send() || it.kind == AttemptKind::Read;
        let is_about_call = |it| matches!(it, Reason::Refused | Reason::RetriesExhausted | Reason::OutcomeUnknown);
        self.attempts.iter().rfind(is_call).filter(|_| self.held_for().is_some_and(is_about_call))?.detail.as_deref()
    }

    /// The same for complaints that differ only in ids, numbers and addresses. It tells nothing of the request.
    pub(super) fn complaint_id(&self) -> Option<Digest> {
        Some(Digest::of(gist(self.complaint()?).as_bytes()))
    }
}

fn gist(complaint: &str) -> String {
    let words = complaint.split(|letter: char| !letter.is_alphanumeric() && !"@._-+".contains(letter));
    let general = words.filter(|word| !word.is_empty() && !word.contains(|it: char| it.is_numeric() || it == '@'));
    Vec::from_iter(status_in(complaint).into_iter().chain(general.take(WORDS_COMPARED))).join(" ")
}

impl Operation {
    /// Names the cause of its first hold. None if it is not held.
    pub fn incident(&self) -> Option<String> {
        let (reason, at) = self.first_hold()?;
        let particulars = match (at.map(|at| &self.stages[at]), self.reviews.first().map(|it| &it.question)) {
            (Some(stage), _) => {
                let of_parts =
                    stage.parts.as_ref().filter(|_| stage.hold.is_none()).and_then(|it| it.complaint.clone());
                format!("{} {:?}", stage.destination, stage.complaint_id().or(of_parts).as_ref().map(Digest::as_str))
            }
            (None, Some(Question::MissingData { stage, gap })) => {
                format!("{} {stage} {}", self.workflow, gist_of_gap(gap))
            }
            (None, _) => self.workflow.to_string(),
        };
        Some(Digest::of(format!("{reason} {particulars}").as_bytes()).as_str().chars().take(ID_LENGTH).collect())
    }
}

/// Without the positions of items, which differ from one request to the next.
fn gist_of_gap(gap: &Gap) -> String {
    gap.to_string().replace(|letter: char| letter.is_ascii_digit(), "")
}

#[cfg(test)]
mod tests {
    use super::gist;

    #[test]
    fn complaints_are_told_apart_by_status_and_words_and_not_by_ids() {
        assert_eq!(
            gist("HTTP 422: ana@example.org is locked (req-17a)"),
            gist("HTTP 422: bo@example.org is locked (9f)")
        );
        assert_ne!(gist("HTTP 401"), gist("HTTP 403"));
        assert_ne!(gist("HTTP 422: no field 'subjcet'"), gist("HTTP 422: no field 'ownr'"));
    }
}
