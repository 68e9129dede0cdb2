//! What would end each cause of holds.

use definition::{Config, Destination, DestinationKind};
use rules::Reason;
use store::reports::HoldCause;

pub struct Remedy {
    /// In the family of messages `remedy`.
    pub advice: &'static str,
    /// Where in constancia.toml. None if no setting would help.
    pub setting: Option<String>,
}

impl Remedy {
    pub fn of(cause: &HoldCause, config: &Config) -> Self {
        let Ok(reason) = cause.reason.parse::<Reason>() else { return Self { advice: "handed_off", setting: None } };
        let at_destination = |key| Some(format!("destinations.{}.{key}", cause.destination));
        let in_workflow = |key| Some(format!("workflows.*.{key}"));
        let setting = match reason {
            Reason::OutcomeUnknown => {
                let Some(destination) = config.destinations.get(cause.destination.as_str()) else {
                    return Self { advice: Reason::DestinationRemoved.as_str(), setting: None };
                };
                let key = against_doubt(destination);
                return Self { advice: key, setting: at_destination(key) };
            }
            Reason::RetriesExhausted => at_destination("retry"),
            Reason::Unclaimed => at_destination("claim_within"),
            Reason::Conflict => in_workflow("ignore"),
            Reason::NoKey => in_workflow("key"),
            Reason::SimilarKey => in_workflow("similar_keys"),
            Reason::MissingData | Reason::Rejected => in_workflow("stages"),
            Reason::Doubled
            | Reason::Refused
            | Reason::Bounced
            | Reason::Contradicted
            | Reason::DestinationRemoved
            | Reason::WorkflowRemoved => None,
        };
        Self { advice: reason.as_str(), setting }
    }
}

/// The first defence against unknown outcomes that the destination lacks.
fn against_doubt(destination: &Destination) -> &'static str {
    let policy = &destination.policy;
    let can_resend = policy.protection.unique_reference || policy.protection.idempotency_window.is_some();
    match &destination.kind {
        DestinationKind::Smtp(_) | DestinationKind::MailApi(_) if destination.mail_receipts().is_none() => "receipts",
        DestinationKind::Smtp(_) | DestinationKind::MailApi(_) => "timeout",
        _ if can_resend => "retry",
        _ if policy.lookup.is_none() => "lookup",
        _ if policy.protection.settles_within.is_none() => "settles_within",
        _ => "idempotency",
    }
}
