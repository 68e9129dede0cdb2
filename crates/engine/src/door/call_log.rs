//! A line in the log for each call. It leaves out the destination's own words, which can hold a customer's data.

use rules::{Command, LookupResult, OperationId, ReadResult};

pub(super) fn ended(operation: &OperationId, command: &Command) {
    let (attempt, kind, outcome) = match command {
        Command::SendEnded { attempt, result } => (attempt, "send", result.outcome().as_str()),
        Command::ReadEnded { attempt, result: ReadResult::Answered { .. } } => (attempt, "read", "answered"),
        Command::ReadEnded { attempt, .. } => (attempt, "read", "failed"),
        Command::LookupEnded { attempt, result } | Command::Checked { attempt, result, .. } => {
            let outcome = match result {
                LookupResult::Found { .. } => "found",
                LookupResult::Several { .. } => "several",
                LookupResult::Absent => "absent",
                LookupResult::Inconclusive { .. } | LookupResult::Deferred { .. } => "inconclusive",
            };
            (attempt, "lookup", outcome)
        }
        _ => return,
    };
    tracing::info!(target: "operations", %operation, %attempt, kind, outcome, "a call ended");
}
