//! How a server is reached: its host, its TLS and the login.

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
    pub password: Secret,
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
