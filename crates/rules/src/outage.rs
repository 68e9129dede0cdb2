//! A destination that keeps failing rests: it is tried by one call at a time, and those tries cost no attempts.

use super::builder::DecisionBuilder;
use std::{collections::BTreeMap, time::Duration};

use serde::Deserialize;

use super::{
    Cause, Command, Context, DestinationName, LookupResult, ReadResult, Schedule, SendResult, Stage, Time, named_enum,
    quota::{LONGEST_PATIENCE, MOST_DEFERRALS},
};

/// The waits between tries that left nothing unknown.
const TRIES: Schedule = Schedule { attempts: u32::MAX, first: Duration::from_secs(1), max: Duration::from_secs(300) };
/// A try that may add a doubt is made less often.
const RISKY_TRIES: Schedule = Schedule { first: Duration::from_secs(2), max: Duration::from_secs(900), ..TRIES };

named_enum! {
    pub enum OutageKind { Down, Credential }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub struct Outage {
    pub kind: OutageKind,
    pub since: Time,
    pub next_try_at: Time,
}

pub type Outages = BTreeMap<DestinationName, Outage>;

/// A call that failed for a reason that any other call would meet too.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Failure {
    pub kind: OutageKind,
    pub is_of_read: bool,
    adds_doubt: bool,
    retry_after: Option<Duration>,
}

/// What the end of a call shows of its destination.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Health {
    /// It judged a send on its merits, if only to refuse it.
    Working,
    /// The same of a read, which says nothing of sends.
    ReadWorking,
    /// The call ended before the destination could show anything.
    Untried,
    Failing(Failure),
    /// A search often works while writes do not, and the other way round, so neither begins or ends a rest.
    SearchWorking,
    SearchFailing(Failure),
}

impl Failure {
    /// How long to wait after this failure, which ended the try number `tries`.
    pub fn wait(&self, tries: u32) -> Duration {
        let schedule = if self.adds_doubt { RISKY_TRIES } else { TRIES };
        schedule.wait(tries, 0).max(self.retry_after.unwrap_or_default().min(RISKY_TRIES.max))
    }
}

impl OutageKind {
    /// None if the failure is the request's own.
    pub(super) fn of(cause: Cause, detail: &str) -> Option<Self> {
        match cause {
            Cause::Refused | Cause::Deferred | Cause::Unreachable if is_about_credential(detail) => {
                Some(Self::Credential)
            }
            Cause::Refused if detail.starts_with("signing in") => Some(Self::Credential),
            Cause::Unreachable | Cause::Deferred | Cause::NoReply => Some(Self::Down),
            // A success that lacks its id comes from a destination that works.
            Cause::UnclearReply if !matches!(status_in(detail), Some("409") | None) && !is_success(detail) => {
                Some(Self::Down)
            }
            _ => None,
        }
    }
}

/// The HTTP status or SMTP reply code that a call's detail quotes.
pub(super) fn status_in(detail: &str) -> Option<&str> {
    let is_status = |word: &&str| word.len() == 3 && word.bytes().all(|byte| byte.is_ascii_digit());
    detail.split_whitespace().map(|word| word.trim_end_matches([':', ','])).find(is_status)
}

fn is_success(detail: &str) -> bool {
    status_in(detail).is_some_and(|status| status.starts_with('2'))
}

fn is_about_credential(detail: &str) -> bool {
    let codes: &[&str] = if detail.contains("HTTP ") { &["401"] } else { &["530", "534", "535"] };
    status_in(detail).is_some_and(|status| codes.contains(&status))
}

impl Health {
    /// None if `ended` is not the end of a call.
    pub fn shown_by(ended: &Command) -> Option<Self> {
        let is_of_read = matches!(ended, Command::ReadEnded { .. });
        let working = if is_of_read { Self::ReadWorking } else { Self::Working };
        let judge = |cause, detail: &str, adds_doubt, retry_after| match OutageKind::of(cause, detail) {
            Some(kind) => Self::Failing(Failure { kind, is_of_read, adds_doubt, retry_after }),
            None if cause == Cause::UnfitAnswer || status_in(detail).is_some() => working,
            None => Self::Untried,
        };
        Some(match ended {
            Command::SendEnded { result: SendResult::NotApplied { cause, detail, retry_after }, .. }
            | Command::ReadEnded { result: ReadResult::Failed { cause, detail, retry_after }, .. } => {
                judge(*cause, detail, false, *retry_after)
            }
            Command::SendEnded { result: SendResult::Unknown { cause, detail }, .. } => {
                judge(*cause, detail, true, None)
            }
            Command::SendEnded { .. } | Command::ReadEnded { .. } => working,
            Command::LookupEnded { result, .. } | Command::Checked { result, .. } => Self::of_search(result),
            _ => return None,
        })
    }

    pub fn of_search(result: &LookupResult) -> Self {
        let (detail, retry_after) = match result {
            LookupResult::Inconclusive { detail } => (detail, None),
            LookupResult::Deferred { detail, retry_after } => (detail, Some(*retry_after)),
            _ => return Self::SearchWorking,
        };
        let kind = if is_about_credential(detail) { OutageKind::Credential } else { OutageKind::Down };
        Self::SearchFailing(Failure { kind, is_of_read: false, adds_doubt: false, retry_after })
    }
}

impl Context<'_> {
    pub fn is_resting(&self, destination: &DestinationName) -> bool {
        self.outages.contains_key(destination)
    }

    /// Whether a failed call of `stage` was a try of a resting destination. As with a quota, patience has an end.
    pub(super) fn excuses(&self, stage: &Stage) -> bool {
        let is_patient = |outage: &Outage| self.now < outage.since + LONGEST_PATIENCE;
        self.outages.get(&stage.destination).is_some_and(is_patient) && stage.attempts.len() <= MOST_DEFERRALS
    }
}

impl DecisionBuilder<'_> {
    /// Whether a call that did nothing only met the outage that its destination rests from.
    pub(super) fn is_excused(&self, at: usize, cause: Cause, detail: &str) -> bool {
        OutageKind::of(cause, detail).is_some() && self.context.excuses(&self.decision.operation.stages[at])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_any_request_would_meet_is_an_outage() {
        use OutageKind::*;
        for (cause, detail, kind) in [
            (Cause::UnclearReply, "HTTP 503: later", Some(Down)),
            (Cause::UnclearReply, "HTTP 409: taken", None),
            (Cause::UnclearReply, "the answer has no id at /id. HTTP 201: {}", None),
            (Cause::Unreachable, "nothing was sent: connection refused", Some(Down)),
            (Cause::Refused, "HTTP 401", Some(Credential)),
            (Cause::Refused, "signing in failed: HTTP 400: invalid_grant", Some(Credential)),
            (Cause::Deferred, "535 5.7.8 Authentication failed", Some(Credential)),
            (Cause::Refused, "HTTP 422: room 401 is taken", None),
            (Cause::Refused, "550 5.1.1 No such user", None),
        ] {
            assert_eq!(OutageKind::of(cause, detail), kind, "{detail}");
        }
    }
}
