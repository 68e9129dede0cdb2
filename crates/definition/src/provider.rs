//! The mail providers whose settings are known.

use rules::named_enum;

use super::Secret;

named_enum! {
    pub enum Provider { Postmark, Resend, Mailgun, Sendgrid }
}

impl Provider {
    pub(super) fn host(self) -> &'static str {
        match self {
            Self::Postmark => "smtp.postmarkapp.com",
            Self::Resend => "smtp.resend.com",
            Self::Mailgun => "smtp.mailgun.org",
            Self::Sendgrid => "smtp.sendgrid.net",
        }
    }

    pub(super) fn username(self, password: &Secret) -> Option<Secret> {
        match self {
            Self::Postmark => Some(password.clone()),
            Self::Resend => Some(Secret::new("resend")),
            Self::Mailgun => None,
            Self::Sendgrid => Some(Secret::new("apikey")),
        }
    }
}
