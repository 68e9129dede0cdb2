//! The `smtp` destination.

use lettre::Address;
use rules::Protection;

use super::{
    Api, ConfigError, Item, Receipts,
    connection::{Authorities, Login, Tls, parse_authorities, parse_host},
    content::is_address,
    presets,
    provider::Provider,
    reader::DAY,
};

#[derive(Clone, Debug)]
pub struct Smtp {
    pub host: String,
    pub port: u16,
    pub tls: Tls,
    pub authorities: Authorities,
    pub login: Option<Login>,
    /// What we call ourselves to the server. None is this machine's name.
    pub ehlo_name: Option<String>,
    /// Where delivery reports go. None is each mail's `from`.
    pub return_path: Option<Address>,
    pub provider: Option<Provider>,
    pub receipts: Option<Receipts>,
    /// The provider's search, as the look-up for an unknown send.
    pub search: Option<Api>,
}

impl Smtp {
    /// Besides those that every destination has.
    pub(super) const KEYS: &[&str] = &[
        "host",
        "port",
        "tls",
        "ca_file",
        "username",
        "password",
        "ehlo_name",
        "return_path",
        "provider",
        "receipts",
        "lookup",
    ];

    pub(super) fn parse(item: &Item) -> Result<Self, ConfigError> {
        let receipts = item.optional("receipts", Receipts::parse)?;
        let provider = parse_provider(item, receipts.as_ref())?;
        if item.get("lookup").is_some() && provider != Some(Provider::Postmark) {
            return Err(item.error_at("lookup", r#"needs provider = "postmark", the one that has a search: remove it"#));
        }
        // A host of the user's own may be a relay, with other ports and names than the provider's.
        let direct = provider.filter(|_| item.get("host").is_none());
        let port = item.optional("port", |item| item.number(1..=u16::MAX))?;
        let starts_plain = matches!(port, Some(25 | 587 | 2525 | 2587)) || provider == Some(Provider::Postmark);
        let tls =
            item.optional("tls", Item::choice)?.unwrap_or(if starts_plain { Tls::Starttls } else { Tls::Implicit });
        let usual_port = match tls {
            Tls::Implicit => 465,
            Tls::Starttls => 587,
            Tls::None => 25,
        };
        let signs_in = direct.is_some() || item.get("username").or(item.get("password")).is_some();
        Ok(Self {
            host: match direct {
                Some(provider) => provider.host().to_owned(),
                None => parse_host(&item.need("host", r#""smtp.example.com""#)?)?,
            },
            port: port.unwrap_or(usual_port),
            tls,
            authorities: item.optional("ca_file", parse_authorities)?.unwrap_or_default(),
            login: signs_in.then(|| parse_login(item, provider)).transpose()?,
            ehlo_name: item.optional("ehlo_name", parse_host)?,
            return_path: item.optional("return_path", parse_address)?,
            provider,
            receipts,
            search: item.optional("lookup", presets::postmark_search)?,
        })
    }

    pub(super) fn protection(&self) -> Protection {
        let idempotency_window = (self.provider == Some(Provider::Resend)).then_some(DAY);
        Protection { idempotency_window, ..Protection::default() }
    }
}

/// A provider's webhooks name only the mail that carried its headers, so `receipts` implies `provider`.
fn parse_provider(item: &Item, receipts: Option<&Receipts>) -> Result<Option<Provider>, ConfigError> {
    let written = item.optional("provider", Item::choice)?;
    let Some(&Receipts::Webhook(reporter, _)) = receipts else { return Ok(written) };
    match written {
        Some(provider) if provider != reporter => {
            Err(item
                .error_at("receipts", format!(r#"are {reporter}'s, but `provider` is "{provider}": make them agree"#)))
        }
        _ => Ok(Some(reporter)),
    }
}

fn parse_login(item: &Item, provider: Option<Provider>) -> Result<Login, ConfigError> {
    let password = item.need("password", r#"{ env = "SMTP_PASSWORD" }"#)?.secret()?;
    let username = match provider.and_then(|provider| provider.username(&password)) {
        Some(usual) if item.get("username").is_none() => usual,
        _ => item.need("username", r#""hello@example.com""#)?.secret()?,
    };
    Ok(Login { username, password })
}

fn parse_address(item: &Item) -> Result<Address, ConfigError> {
    let address = Some(item.string()?).filter(|text| is_address(text)).and_then(|text| text.parse().ok());
    address.ok_or_else(|| item.error(r#"must be a bare mail address, such as "bounces@example.com""#))
}
