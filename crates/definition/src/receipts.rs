//! An `smtp` destination's `receipts`: where its delivery reports come from.

use std::time::Duration;

use data_encoding::BASE64;
use rules::named_enum;

use super::{Authorities, ConfigError, Item, Login, Provider, Secret, Tls, connection, reader::MINUTE, source};

named_enum! {
    pub enum ReceiptsKind { Dsn, Imap, Postmark, Resend, Mailgun, Sendgrid }
}

#[derive(Clone, Debug)]
pub enum Receipts {
    /// Whole report messages, posted with one of these secrets.
    Dsn(Vec<Secret>),
    Imap(Imap),
    Webhook(Provider, Vec<Secret>),
}

#[derive(Clone, Debug)]
pub struct Imap {
    pub host: String,
    pub port: u16,
    pub tls: Tls,
    pub authorities: Authorities,
    pub login: Login,
    pub folder: String,
    pub every: Duration,
}

impl Receipts {
    pub(super) fn parse(item: &Item) -> Result<Self, ConfigError> {
        let secrets = || item.only(&["kind", "secret"]).and_then(|()| source::secrets(item, "RECEIPTS_SECRET"));
        Ok(match item.need("kind", r#""imap""#)?.choice()? {
            ReceiptsKind::Dsn => Self::Dsn(secrets()?),
            ReceiptsKind::Imap => Self::Imap(Imap::parse(item)?),
            ReceiptsKind::Postmark => Self::Webhook(Provider::Postmark, secrets()?),
            ReceiptsKind::Resend => Self::Webhook(Provider::Resend, secrets()?),
            ReceiptsKind::Mailgun => Self::Webhook(Provider::Mailgun, secrets()?),
            ReceiptsKind::Sendgrid => Self::Webhook(Provider::Sendgrid, secrets()?),
        })
    }

    pub fn kind(&self) -> ReceiptsKind {
        match self {
            Self::Dsn(_) => ReceiptsKind::Dsn,
            Self::Imap(_) => ReceiptsKind::Imap,
            Self::Webhook(Provider::Postmark, _) => ReceiptsKind::Postmark,
            Self::Webhook(Provider::Resend, _) => ReceiptsKind::Resend,
            Self::Webhook(Provider::Mailgun, _) => ReceiptsKind::Mailgun,
            Self::Webhook(Provider::Sendgrid, _) => ReceiptsKind::Sendgrid,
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

impl Imap {
    fn parse(item: &Item) -> Result<Self, ConfigError> {
        item.only(&["kind", "host", "port", "tls", "ca_file", "username", "password", "folder", "every"])?;
        let tls = item.optional("tls", Item::choice)?.unwrap_or(Tls::Implicit);
        let usual_port = if tls == Tls::Implicit { 993 } else { 143 };
        Ok(Self {
            host: connection::parse_host(&item.need("host", r#""imap.example.com""#)?)?,
            port: item.optional("port", |item| item.number(1..=u16::MAX))?.unwrap_or(usual_port),
            tls,
            authorities: item.optional("ca_file", connection::parse_authorities)?.unwrap_or_default(),
            login: Login {
                username: item.need("username", r#""hello@example.com""#)?.secret()?,
                password: item.need("password", r#"{ env = "IMAP_PASSWORD" }"#)?.secret()?,
            },
            folder: item.optional("folder", Item::string)?.unwrap_or_else(|| "INBOX".to_owned()),
            every: item.optional("every", Item::duration)?.unwrap_or(MINUTE),
        })
    }
}
