//! How a server is reached: its host, its TLS and the login.

use super::{Grant, OAuth};
use std::net::IpAddr;

use rules::named_enum;
use rustls::pki_types::{CertificateDer, pem::PemObject};

use super::{ConfigError, Item, Secret};

named_enum! {
    pub enum Tls { Implicit, Starttls, None }
}

/// Certificate authorities to trust besides the system's.
pub type Authorities = Vec<CertificateDer<'static>>;

#[derive(Clone, Debug)]
pub struct Login {
    pub username: Secret,
    pub credential: Credential,
}

#[derive(Clone, Debug)]
pub enum Credential {
    Password(Secret),
    /// For XOAUTH2.
    Token(Box<OAuth>),
}

impl Credential {
    /// None if the table gives neither `password` nor `oauth`.
    pub(super) fn parse(item: &Item) -> Result<Option<Self>, ConfigError> {
        match (item.get("password"), item.get("oauth").filter(|it| !it.is_false())) {
            (Some(password), Some(_)) => {
                Err(password.error("and `oauth` are two ways to sign in: remove it, or write oauth = false"))
            }
            (Some(password), None) => Ok(Some(Self::Password(password.secret()?))),
            (None, Some(oauth)) => Ok(Some(Self::Token(OAuth::parse(&oauth, None)?.into()))),
            (None, None) => Ok(None),
        }
    }
}

impl Login {
    /// A service account acts for the mailbox that signs in, unless its `subject` names another.
    pub(super) fn new(username: Secret, mut credential: Credential) -> Self {
        if let Credential::Token(oauth) = &mut credential
            && let Grant::Jwt(signer) = &mut oauth.grant
        {
            signer.subject.get_or_insert_with(|| username.expose().to_owned());
        }
        Self { username, credential }
    }
}

pub(super) fn parse_host(item: &Item) -> Result<String, ConfigError> {
    let host = item.string()?;
    let is_name = host.bytes().all(|byte| byte.is_ascii_alphanumeric() || b".-_".contains(&byte));
    if is_name || host.parse::<IpAddr>().is_ok() {
        return Ok(host);
    }
    Err(item.error(r#"must be a bare host name such as "mail.example.com", with no scheme and no port"#))
}

pub(super) fn parse_authorities(item: &Item) -> Result<Authorities, ConfigError> {
    let read = CertificateDer::pem_file_iter(item.path()?).and_then(Iterator::collect::<Result<Authorities, _>>);
    match read {
        Ok(authorities) if !authorities.is_empty() => Ok(authorities),
        Ok(_) => Err(item.error("names a file that holds no certificate: give one in PEM")),
        Err(error) => Err(item.error(format!("names a file that cannot be read as PEM: {error}"))),
    }
}
