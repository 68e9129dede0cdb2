//! The mail providers whose settings are known.

use std::time::Duration;

use rules::named_enum;

use super::{Matcher, Secret, reader::HOUR};

named_enum! {
    pub enum Provider { Postmark, Resend, Mailgun, Sendgrid, Ses, Brevo }
}

impl Provider {
    /// None if it depends on the account.
    pub(super) fn host(self) -> Option<&'static str> {
        match self {
            Self::Postmark => Some("smtp.postmarkapp.com"),
            Self::Resend => Some("smtp.resend.com"),
            Self::Mailgun => Some("smtp.mailgun.org"),
            Self::Sendgrid => Some("smtp.sendgrid.net"),
            Self::Ses => None,
            Self::Brevo => Some("smtp-relay.brevo.com"),
        }
    }

    /// The limits that it reports with a code that means a lasting refusal.
    pub(super) fn not_applied(self) -> Vec<Matcher> {
        let limit = |words: &str, wait| Matcher {
            status: 550,
            body_contains: Some(words.to_owned()),
            field: None,
            wait: Some(wait),
        };
        match self {
            Self::Resend => vec![limit("Too many requests", Duration::from_secs(1)), limit("sending quota", HOUR)],
            _ => Vec::new(),
        }
    }

    /// It drops a report that is answered with any other error.
    pub fn retries_only_429(self) -> bool {
        self == Self::Brevo
    }

    pub(super) fn username(self, password: &Secret) -> Option<Secret> {
        match self {
            Self::Postmark => Some(password.clone()),
            Self::Resend => Some(Secret::new("resend")),
            Self::Mailgun | Self::Ses | Self::Brevo => None,
            Self::Sendgrid => Some(Secret::new("apikey")),
        }
    }
}
