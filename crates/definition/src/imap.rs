//! The folders that are read over IMAP: one of delivery reports, and the Sent folder.

use std::time::Duration;

use rules::Schedule;

use super::{Authorities, ConfigError, Credential, Item, Login, Tls, connection, reader::MINUTE};

#[derive(Clone, Debug)]
pub struct Imap {
    pub host: String,
    pub port: u16,
    pub tls: Tls,
    pub authorities: Authorities,
    pub login: Login,
    /// None is the one that the server marks as Sent.
    pub folder: Option<String>,
}

/// Where the server files a copy of each mail that it accepts, as the look-up for an unknown send.
#[derive(Clone, Debug)]
pub struct SentFolder {
    pub imap: Imap,
    pub schedule: Schedule,
}

impl Imap {
    pub(super) const KEYS: &[&str] = &["host", "port", "tls", "ca_file", "username", "password", "oauth", "folder"];

    /// What it does not say is taken from the destination: from its other folder, and from its own sign-in.
    pub(super) fn parse(item: &Item, other: Option<&Self>, login: Option<&Login>) -> Result<Self, ConfigError> {
        let other = other.filter(|_| item.get("host").is_none());
        let login = other.map(|it| &it.login).or(login);
        let written_tls = item.optional("tls", Item::choice)?;
        let tls = written_tls.or(other.map(|it| it.tls)).unwrap_or(Tls::Implicit);
        let port = item.optional("port", |item| item.number(1..=u16::MAX))?;
        let port = port.or(other.filter(|it| it.tls == tls).map(|it| it.port));
        let authorities = item.optional("ca_file", connection::parse_authorities)?;
        Ok(Self {
            host: match other {
                Some(other) => other.host.clone(),
                None => connection::parse_host(&item.need("host", r#""imap.example.com""#)?)?,
            },
            port: port.unwrap_or(if tls == Tls::Implicit { 993 } else { 143 }),
            tls,
            authorities: authorities.or(other.map(|it| it.authorities.clone())).unwrap_or_default(),
            login: parse_login(item, login)?,
            folder: item.optional("folder", Item::string)?,
        })
    }
}

fn parse_login(item: &Item, inherited: Option<&Login>) -> Result<Login, ConfigError> {
    let username = match inherited.filter(|_| item.get("username").is_none()) {
        Some(login) => login.username.clone(),
        None => item.need("username", r#""hello@example.com""#)?.secret()?,
    };
    let credential = match Credential::parse(item)?.or(inherited.map(|login| login.credential.clone())) {
        Some(credential) => credential,
        None => Credential::Password(item.need("password", r#"{ env = "IMAP_PASSWORD" }"#)?.secret()?),
    };
    Ok(Login::new(username, credential))
}

impl SentFolder {
    pub(super) fn parse(item: &Item, login: Option<&Login>) -> Result<Self, ConfigError> {
        item.only(&[Imap::KEYS, &["attempts", "first", "max"]].concat())?;
        let usual = Schedule { attempts: 10, first: Duration::from_secs(10), max: 10 * MINUTE };
        Ok(Self { imap: Imap::parse(item, None, login)?, schedule: item.schedule(usual)? })
    }
}
