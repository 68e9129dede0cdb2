//! The `smtp` destination.

use lettre::Address;
use rules::Protection;

use super::{
    Api, ConfigError, Credential, Item, Mailing, Matcher, SentFolder,
    connection::{Authorities, Login, Tls, parse_authorities, parse_host},
    mailbox::is_address,
    presets,
    provider::{Provider, ProviderTraits},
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
    /// Of Amazon SES: it names where the mail's events go.
    pub configuration_set: Option<String>,
    /// The 5xx replies that are limits which pass, and no refusals.
    pub not_applied: Vec<Matcher>,
    pub mailing: Mailing,
    pub sent_folder: Option<SentFolder>,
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
        "preset",
        "oauth",
        "sent_folder",
        "not_applied",
        "configuration_set",
        "lookup",
    ];

    pub(super) fn parse(item: &Item) -> Result<Self, ConfigError> {
        let provider = parse_provider(item)?;
        let traits = ProviderTraits::of(provider);
        if item.get("lookup").is_some() && item.get("sent_folder").is_some() {
            return Err(item.error_at("sent_folder", "and `lookup` are two ways to find a mail: keep one"));
        }
        if item.get("lookup").is_some() && !traits.has_search {
            return Err(item.error_at("lookup", r#"needs provider = "postmark", the one that has a search: remove it"#));
        }
        // A host of the user's own may be a relay, with other ports and names than the provider's.
        let direct = traits.host.filter(|_| item.get("host").is_none());
        let port = item.optional("port", |item| item.number(1..=u16::MAX))?;
        let starts_plain = matches!(port, Some(25 | 587 | 2525 | 2587)) || traits.starts_plain;
        let tls =
            item.optional("tls", Item::choice)?.unwrap_or(if starts_plain { Tls::Starttls } else { Tls::Implicit });
        let usual_port = match tls {
            Tls::Implicit => 465,
            Tls::Starttls => 587,
            Tls::None => 25,
        };
        let credential = Credential::parse(item)?;
        let signs_in = direct.is_some() || credential.is_some() || item.get("username").is_some();
        let login = signs_in.then(|| parse_login(item, &traits, credential)).transpose()?;
        let sent_folder = item.optional("sent_folder", |item| SentFolder::parse(item, login.as_ref()))?;
        let listed = item.optional("not_applied", |list| list.each(parse_limit))?.unwrap_or_default();
        Ok(Self {
            host: match direct {
                Some(host) => host.to_owned(),
                None => parse_host(&item.need("host", r#""smtp.example.com""#)?)?,
            },
            port: port.unwrap_or(usual_port),
            tls,
            authorities: item.optional("ca_file", parse_authorities)?.unwrap_or_default(),
            ehlo_name: item.optional("ehlo_name", parse_host)?,
            return_path: item.optional("return_path", parse_address)?,
            provider,
            configuration_set: item.optional("configuration_set", |item| parse_configuration_set(item, &traits))?,
            not_applied: listed.into_iter().chain(traits.not_applied()).collect(),
            mailing: Mailing::parse(item, sent_folder.as_ref().map(|it| &it.imap), login.as_ref())?,
            sent_folder,
            login,
            search: item.optional("lookup", presets::postmark_search)?,
        })
    }

    pub(super) fn protection(&self) -> Protection {
        let idempotency_window = ProviderTraits::of(self.provider).idempotency_window;
        Protection { idempotency_window, ..Protection::default() }
    }
}

/// A provider's webhooks name only the mail that carried its headers, so `receipts` implies `provider`.
fn parse_provider(item: &Item) -> Result<Option<Provider>, ConfigError> {
    let written = item.optional("provider", Item::choice)?;
    let reporter = item.get("receipts").and_then(|receipts| receipts.get("kind")?.choice::<Provider>().ok());
    let Some(reporter) = reporter else { return Ok(written) };
    match written {
        Some(provider) if provider != reporter => {
            Err(item
                .error_at("receipts", format!(r#"are {reporter}'s, but `provider` is "{provider}": make them agree"#)))
        }
        _ => Ok(Some(reporter)),
    }
}

fn parse_login(item: &Item, traits: &ProviderTraits, given: Option<Credential>) -> Result<Login, ConfigError> {
    let credential = match given {
        Some(credential) => credential,
        None => Credential::Password(item.need("password", r#"{ env = "SMTP_PASSWORD" }"#)?.secret()?),
    };
    let usual = if let Credential::Password(it) = &credential { traits.username(it) } else { None };
    let username = match usual {
        Some(usual) if item.get("username").is_none() => usual,
        _ => item.need("username", r#""hello@example.com""#)?.secret()?,
    };
    Ok(Login::new(username, credential))
}

fn parse_limit(item: &Item) -> Result<Matcher, ConfigError> {
    let matcher = Matcher::parse(item)?;
    item.only(&["status", "body_contains", "wait"])?;
    match matcher.status {
        400.. => Ok(matcher),
        _ => Err(item.error_at("status", "must be a 4xx or 5xx reply: no other proves that the mail was not taken")),
    }
}

fn parse_configuration_set(item: &Item, traits: &ProviderTraits) -> Result<String, ConfigError> {
    let name = item.string()?;
    match name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte)) {
        _ if traits.configuration_set_header.is_none() => Err(item.error(r#"is for provider = "ses": remove it"#)),
        true => Ok(name),
        false => Err(item.error("must be a configuration set's name: letters, digits, `_` and `-`")),
    }
}

fn parse_address(item: &Item) -> Result<Address, ConfigError> {
    let address = Some(item.string()?).filter(|text| is_address(text)).and_then(|text| text.parse().ok());
    address.ok_or_else(|| item.error(r#"must be a bare mail address, such as "bounces@example.com""#))
}
