//! The `smtp` destination.

use std::path::PathBuf;

use super::{Api, ConfigError, Item, Receipts, Secret, presets, reader::DAY};
use crate::rules::{Protection, named_enum};

named_enum! {
    pub enum Tls { Implicit, Starttls, None }
}

named_enum! {
    pub enum Provider { Postmark, Resend, Mailgun, Sendgrid }
}

#[derive(Clone, Debug)]
pub struct Smtp {
    pub host: String,
    pub port: u16,
    pub tls: Tls,
    pub login: Option<Login>,
    /// Further authorities to trust, in PEM.
    pub ca_file: Option<PathBuf>,
    pub provider: Option<Provider>,
    pub receipts: Option<Receipts>,
    /// The provider's search, as the look-up for an unknown send.
    pub search: Option<Api>,
}

#[derive(Clone, Debug)]
pub struct Login {
    pub username: Secret,
    pub password: Secret,
}

impl Smtp {
    /// Besides those that every destination has.
    pub(super) const KEYS: &[&str] =
        &["host", "port", "tls", "username", "password", "ca_file", "provider", "receipts", "lookup"];

    pub(super) fn parse(item: &Item) -> Result<Self, ConfigError> {
        let tls = item.optional("tls", Item::choice)?.unwrap_or(Tls::Implicit);
        let usual_port = match tls {
            Tls::Implicit => 465,
            Tls::Starttls => 587,
            Tls::None => 25,
        };
        let provider = item.optional("provider", Item::choice)?;
        if item.get("lookup").is_some() && provider != Some(Provider::Postmark) {
            return Err(item.error_at("lookup", r#"needs provider = "postmark", the one that has a search: remove it"#));
        }
        let signs_in = item.get("username").or(item.get("password")).is_some();
        Ok(Self {
            host: item.need("host", r#""smtp.example.com""#)?.string()?,
            port: item.optional("port", |item| item.number(1..=u16::MAX))?.unwrap_or(usual_port),
            tls,
            login: signs_in.then(|| Login::parse(item)).transpose()?,
            ca_file: item.optional("ca_file", Item::path)?,
            provider,
            receipts: item.optional("receipts", Receipts::parse)?,
            search: item.optional("lookup", presets::postmark_search)?,
        })
    }

    pub(super) fn protection(&self) -> Protection {
        let idempotency_window = (self.provider == Some(Provider::Resend)).then_some(DAY);
        Protection { idempotency_window, ..Protection::default() }
    }
}

impl Login {
    fn parse(item: &Item) -> Result<Self, ConfigError> {
        Ok(Self {
            username: item.need("username", r#""hello@example.com""#)?.secret()?,
            password: item.need("password", r#"{ env = "SMTP_PASSWORD" }"#)?.secret()?,
        })
    }
}
