//! `oauth`: how an access token is obtained.

use rustls::pki_types::{PrivateKeyDer, pem::PemObject};
use serde::Deserialize;
use url::Url;

use super::{ConfigError, Item, Secret, UNSET_VARIABLE, api::under, reader::decode};

#[derive(Clone, Debug)]
pub struct OAuth {
    pub token_url: String,
    pub scope: Option<String>,
    pub grant: Grant,
}

#[derive(Clone, Debug)]
pub enum Grant {
    ClientCredentials(OAuthClient),
    RefreshToken(OAuthClient, Secret),
    Jwt(JwtSigner),
}

#[derive(Clone, Debug)]
pub struct OAuthClient {
    pub id: Secret,
    /// A public client has none.
    pub secret: Option<Secret>,
    /// They go in the Authorization header, and not in the form.
    pub uses_basic: bool,
}

/// Signs an assertion with RS256.
#[derive(Clone, Debug)]
pub struct JwtSigner {
    pub issuer: Secret,
    pub subject: Option<String>,
    pub audience: Option<String>,
    private_key: Secret,
}

const OF_ANY: &[&str] = &["token_url", "scope"];
const OF_CLIENTS: &[&str] = &["client_id", "client_secret", "refresh_token", "basic"];
const OF_SIGNERS: &[&str] =
    &["private_key", "issuer", "service_account", "service_account_file", "subject", "audience"];

impl OAuth {
    /// With a `base_url`, `token_url` may be a path.
    pub(super) fn parse(item: &Item, base_url: Option<&Url>) -> Result<Self, ConfigError> {
        item.only(&[OF_ANY, OF_CLIENTS, OF_SIGNERS].concat())?;
        let token_url = item.need("token_url", r#""https://login.example.com/oauth2/token""#)?;
        let signs = OF_SIGNERS.iter().any(|key| item.get(key).is_some());
        if let Some(setting) = OF_CLIENTS.iter().find_map(|key| item.get(key)).filter(|_| signs) {
            return Err(setting.error("is not used by a signed grant, which needs only its key: remove one of them"));
        }
        Ok(Self {
            token_url: match (token_url.text()?, base_url) {
                (path, Some(base_url)) if path.starts_with('/') => under(base_url, path),
                _ => token_url.url()?.into(),
            },
            scope: item.optional("scope", Item::string)?,
            grant: if signs { Grant::Jwt(JwtSigner::parse(item)?) } else { parse_client_grant(item)? },
        })
    }
}

fn parse_client_grant(item: &Item) -> Result<Grant, ConfigError> {
    let client = OAuthClient {
        id: item.need("client_id", r#"{ env = "CRM_CLIENT_ID" }"#)?.secret()?,
        secret: item.optional("client_secret", Item::secret)?,
        uses_basic: item.optional("basic", Item::flag)?.unwrap_or(false),
    };
    match item.optional("refresh_token", Item::secret)? {
        Some(token) => Ok(Grant::RefreshToken(client, token)),
        None => {
            item.need("client_secret", r#"{ env = "CRM_CLIENT_SECRET" }"#).map(|_| Grant::ClientCredentials(client))
        }
    }
}

impl JwtSigner {
    fn parse(item: &Item) -> Result<Self, ConfigError> {
        let (source, issuer, key) = match (item.get("service_account"), item.get("service_account_file")) {
            (Some(_), Some(file)) => return Err(file.error("and `service_account` both give a key: keep one")),
            (Some(text), None) => read_service_account(text.secret()?.expose(), text)?,
            (None, Some(file)) => {
                let path = file.path()?;
                let bytes =
                    std::fs::read(&path).map_err(|error| file.error(format!("names {}: {error}", path.display())))?;
                read_service_account(&decode(&bytes).unwrap_or_default(), file)?
            }
            (None, None) => {
                let key = item.need("private_key", r#"{ env = "PRIVATE_KEY" }"#)?;
                (key.clone(), item.need("issuer", r#""the client's id""#)?.secret()?, key.secret()?)
            }
        };
        let signer = Self {
            issuer,
            subject: item.optional("subject", Item::string)?,
            audience: item.optional("audience", Item::string)?,
            // As it comes when it is copied out of JSON into a variable.
            private_key: Secret::new(key.expose().replace(r"\n", "\n")),
        };
        if signer.key().is_none() && key.expose() != UNSET_VARIABLE {
            return Err(source.error("holds no private key in PEM: give all of it, from -----BEGIN to its last dashes"));
        }
        Ok(signer)
    }

    pub fn key(&self) -> Option<PrivateKeyDer<'static>> {
        PrivateKeyDer::from_pem_slice(self.private_key.expose().as_bytes()).ok()
    }
}

/// Gives `item` back, with the issuer and the key.
fn read_service_account<'a>(json: &str, item: Item<'a>) -> Result<(Item<'a>, Secret, Secret), ConfigError> {
    #[derive(Deserialize)]
    struct Account {
        client_email: String,
        private_key: String,
    }
    match serde_json::from_str(json) {
        Ok(Account { client_email, private_key }) => Ok((item, Secret::new(client_email), Secret::new(private_key))),
        Err(_) if json == UNSET_VARIABLE => Ok((item, Secret::new(json), Secret::new(json))),
        Err(_) => {
            Err(item.error("is not a service account's key, which is JSON with `client_email` and `private_key`"))
        }
    }
}
