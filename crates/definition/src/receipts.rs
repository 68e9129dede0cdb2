//! A mail destination's `receipts`: where its delivery reports come from.

use std::time::Duration;

use data_encoding::BASE64;
use rules::named_enum;

use url::Url;

use super::{ConfigError, Imap, Item, Login, Provider, Secret, reader::MINUTE, source};

named_enum! {
    pub enum ReceiptsKind { Dsn, Imap, Postmark, Resend, Mailgun, Sendgrid, Ses, Brevo }
}

#[derive(Clone, Debug)]
pub enum Receipts {
    /// Whole report messages, posted with one of these secrets.
    Dsn(Vec<Secret>),
    /// A folder, and how often it is read.
    Imap(Imap, Duration),
    Webhook(Provider, Vec<Secret>),
    /// Amazon SES's events.
    Sns(SnsTopic),
}

#[derive(Clone, Debug)]
pub struct SnsTopic {
    /// Any customer of SNS can have a message signed, so only this topic's are believed.
    pub arn: String,
    /// The only server that a message can make us fetch from.
    pub endpoint: Url,
}

impl Receipts {
    /// A mailbox is on the server of the `sent` folder, and opened with the destination's `login`, unless it says otherwise.
    pub(super) fn parse(item: &Item, sent: Option<&Imap>, login: Option<&Login>) -> Result<Self, ConfigError> {
        let secrets = || item.only(&["kind", "secret"]).and_then(|()| source::secrets(item, "RECEIPTS_SECRET"));
        Ok(match item.need("kind", r#""imap""#)?.choice()? {
            ReceiptsKind::Dsn => Self::Dsn(secrets()?),
            ReceiptsKind::Imap => {
                item.only(&[&["kind", "every"], Imap::KEYS].concat())?;
                let mut imap = Imap::parse(item, sent, login)?;
                imap.folder.get_or_insert_with(|| "INBOX".to_owned());
                Self::Imap(imap, item.optional("every", Item::duration)?.unwrap_or(MINUTE))
            }
            ReceiptsKind::Postmark => Self::Webhook(Provider::Postmark, secrets()?),
            ReceiptsKind::Resend => Self::Webhook(Provider::Resend, secrets()?),
            ReceiptsKind::Mailgun => Self::Webhook(Provider::Mailgun, secrets()?),
            ReceiptsKind::Sendgrid => Self::Webhook(Provider::Sendgrid, secrets()?),
            ReceiptsKind::Brevo => Self::Webhook(Provider::Brevo, secrets()?),
            ReceiptsKind::Ses => Self::Sns(SnsTopic::parse(item)?),
        })
    }

    pub fn kind(&self) -> ReceiptsKind {
        match self {
            Self::Dsn(_) => ReceiptsKind::Dsn,
            Self::Imap(..) => ReceiptsKind::Imap,
            Self::Webhook(Provider::Postmark, _) => ReceiptsKind::Postmark,
            Self::Webhook(Provider::Resend, _) => ReceiptsKind::Resend,
            Self::Webhook(Provider::Mailgun, _) => ReceiptsKind::Mailgun,
            Self::Webhook(Provider::Sendgrid, _) => ReceiptsKind::Sendgrid,
            Self::Webhook(Provider::Brevo, _) => ReceiptsKind::Brevo,
            Self::Webhook(Provider::Ses, _) | Self::Sns(_) => ReceiptsKind::Ses,
        }
    }

    /// Whose webhooks they are.
    pub fn provider(&self) -> Option<Provider> {
        match self {
            Self::Dsn(_) | Self::Imap(..) => None,
            Self::Webhook(provider, _) => Some(*provider),
            Self::Sns(_) => Some(Provider::Ses),
        }
    }

    /// Why one of its secrets can never verify anything.
    pub fn unusable_secret(&self) -> Option<&'static str> {
        match self {
            Self::Webhook(Provider::Resend, secrets) => {
                secrets.iter().any(|secret| source::webhook_key(secret).is_none()).then_some(source::NOT_A_WEBHOOK_KEY)
            }
            Self::Webhook(Provider::Sendgrid, keys) => {
                keys.iter().any(|key| sendgrid_key(key).is_none()).then_some(NOT_A_SENDGRID_KEY)
            }
            _ => None,
        }
    }
}

pub const NOT_A_SENDGRID_KEY: &str = "the configured secret is not a SendGrid verification key, which begins with MFkw";

/// The P-256 point in a public key, written in base 64 with or without PEM's armour.
pub fn sendgrid_key(key: &Secret) -> Option<Vec<u8>> {
    const P256_HEADING: &[u8] =
        b"\x30\x59\x30\x13\x06\x07\x2a\x86\x48\xce\x3d\x02\x01\x06\x08\x2a\x86\x48\xce\x3d\x03\x01\x07\x03\x42\x00";
    let text: String = key.expose().lines().map(str::trim).filter(|line| !line.starts_with("-----")).collect();
    BASE64.decode(text.as_bytes()).ok()?.strip_prefix(P256_HEADING).map(<[u8]>::to_vec)
}

impl SnsTopic {
    fn parse(item: &Item) -> Result<Self, ConfigError> {
        const EXAMPLE: &str = r#""arn:aws:sns:eu-west-1:123456789012:mail-events""#;
        item.only(&["kind", "topic", "endpoint"])?;
        let topic = item.need("topic", EXAMPLE)?;
        let arn = topic.string()?;
        let is_region = |text: &str| text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
        let usual = match arn.split(':').collect::<Vec<_>>()[..] {
            ["arn", partition, "sns", region, _, _] if is_region(region) && !region.is_empty() => {
                let country = if partition == "aws-cn" { ".cn" } else { "" };
                Url::parse(&format!("https://sns.{region}.amazonaws.com{country}")).ok()
            }
            _ => None,
        };
        let usual = usual.ok_or_else(|| topic.error(format!("must be the ARN of a topic, such as {EXAMPLE}")))?;
        Ok(Self { endpoint: item.optional("endpoint", Item::url)?.unwrap_or(usual), arn })
    }

    /// `address`, if it is at the topic's own SNS.
    pub fn own_address(&self, address: &str) -> Option<Url> {
        let is_own =
            |url: &Url| url.origin() == self.endpoint.origin() && url.username().is_empty() && url.password().is_none();
        Url::parse(address).ok().filter(is_own)
    }
}
