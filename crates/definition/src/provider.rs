//! The mail providers whose settings are known, as one table.

use std::time::Duration;

use rules::{Tag, named_enum};

use super::{
    Matcher, Secret,
    reader::{DAY, HOUR},
};

named_enum! {
    pub enum Provider { Postmark, Resend, Mailgun, Sendgrid, Ses, Brevo }
}

/// How sending through a provider differs from plain SMTP.
pub struct ProviderTraits {
    /// None if it depends on the account.
    pub(super) host: Option<&'static str>,
    /// It has no port with implicit TLS.
    pub(super) starts_plain: bool,
    username: Username,
    /// The code, the words and the wait of each limit that it reports as if it were a lasting refusal.
    limits: &'static [(u16, &'static str, Duration)],
    pub(super) idempotency_window: Option<Duration>,
    pub(super) has_search: bool,
    /// The header that takes `configuration_set`.
    pub configuration_set_header: Option<&'static str>,
    /// What names a send to it. `{tag}` and `{undotted_tag}` stand for the attempt, `{key}` for the version, and
    /// `{reference}` for the stage.
    pub headers: &'static [(&'static str, &'static str)],
    /// It drops a report that is answered with any other error.
    pub retries_only_429: bool,
}

enum Username {
    OfTheAccount,
    SameAsPassword,
    Always(&'static str),
}

const PLAIN: ProviderTraits = ProviderTraits {
    host: None,
    starts_plain: false,
    username: Username::OfTheAccount,
    limits: &[],
    idempotency_window: None,
    has_search: false,
    configuration_set_header: None,
    headers: &[],
    retries_only_429: false,
};
const SECOND: Duration = Duration::from_secs(1);

impl ProviderTraits {
    pub fn of(provider: Option<Provider>) -> Self {
        let Some(provider) = provider else { return PLAIN };
        match provider {
            Provider::Postmark => Self {
                host: Some("smtp.postmarkapp.com"),
                starts_plain: true,
                username: Username::SameAsPassword,
                has_search: true,
                headers: &[
                    ("X-PM-Metadata-constancia", "{tag}"),
                    ("X-PM-Metadata-reference", "{reference}"),
                    ("X-PM-KeepID", "true"),
                ],
                ..PLAIN
            },
            Provider::Resend => Self {
                host: Some("smtp.resend.com"),
                username: Username::Always("resend"),
                limits: &[(550, "Too many requests", SECOND), (550, "sending quota", HOUR)],
                idempotency_window: Some(DAY),
                // No attempt number: a resend must have the same bytes.
                headers: &[("Resend-Idempotency-Key", "{key}"), (Tag::HEADER, "{key}")],
                ..PLAIN
            },
            Provider::Mailgun => Self {
                host: Some("smtp.mailgun.org"),
                headers: &[("X-Mailgun-Variables", r#"{"constancia":"{tag}"}"#)],
                ..PLAIN
            },
            Provider::Sendgrid => Self {
                host: Some("smtp.sendgrid.net"),
                username: Username::Always("apikey"),
                headers: &[("X-SMTPAPI", r#"{"unique_args":{"constancia":"{tag}"}}"#)],
                ..PLAIN
            },
            Provider::Ses => Self {
                configuration_set_header: Some("X-SES-CONFIGURATION-SET"),
                headers: &[("X-SES-MESSAGE-TAGS", "constancia={undotted_tag}"), (Tag::HEADER, "{tag}")],
                ..PLAIN
            },
            Provider::Brevo => Self {
                host: Some("smtp-relay.brevo.com"),
                headers: &[("X-Mailin-custom", "{tag}")],
                retries_only_429: true,
                ..PLAIN
            },
        }
    }

    pub(super) fn not_applied(&self) -> impl Iterator<Item = Matcher> {
        self.limits.iter().map(|&(status, words, wait)| Matcher {
            status,
            body_contains: Some(words.to_owned()),
            field: None,
            wait: Some(wait),
        })
    }

    pub(super) fn username(&self, password: &Secret) -> Option<Secret> {
        match self.username {
            Username::OfTheAccount => None,
            Username::SameAsPassword => Some(password.clone()),
            Username::Always(name) => Some(Secret::new(name)),
        }
    }
}
