//! A workflow's `callback`: where its operations' outcomes are announced.

use std::{fmt, time::Duration};

use rules::Schedule;
use url::Url;

use super::{ConfigError, Item, Secret, source::secrets, webhook_key};

/// Stands in for a variable that is not set, where its value is not used. It passes as a signing secret and as a URL.
pub const UNSET_VARIABLE: &str = "whsec_AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA";

/// About a day in all.
const USUAL_RETRY: Schedule =
    Schedule { attempts: 18, first: Duration::from_secs(5), max: Duration::from_secs(4 * 3600) };

#[derive(Clone, Debug)]
pub struct Callback {
    pub url: SecretUrl,
    /// Each signs every callback, so that one can be replaced while the receiver still knows the other.
    pub secrets: Vec<Secret>,
    pub retry: Schedule,
}

impl Callback {
    pub(super) fn parse(item: &Item) -> Result<Self, ConfigError> {
        item.only(&["url", "secret", "retry"])?;
        let url = SecretUrl::parse(&item.need("url", r#""https://example.com/constancia""#)?)?;
        let secrets = secrets(item, "CALLBACK_SECRET")?;
        if secrets.iter().any(|secret| webhook_key(secret).is_none()) {
            let advice = "must be whsec_ and then base 64: make one with `echo whsec_$(openssl rand -base64 32)`";
            return Err(item.error_at("secret", advice));
        }
        let retry = item.optional("retry", |retry| {
            retry.only(&["attempts", "first", "max"])?;
            retry.schedule(USUAL_RETRY)
        })?;
        Ok(Self { url, secrets, retry: retry.unwrap_or(USUAL_RETRY) })
    }
}

/// A webhook's address, whose path or query is often its only credential.
#[derive(Clone)]
pub struct SecretUrl(Url);

impl SecretUrl {
    pub(super) fn parse(item: &Item) -> Result<Self, ConfigError> {
        let secret = item.secret()?;
        let written = if secret.expose() == UNSET_VARIABLE { "https://unset.invalid" } else { secret.expose() };
        let url = Url::parse(written).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        url.map(Self).ok_or_else(|| item.error(r#"is not a web address: write one such as "https://example.com/hook""#))
    }

    pub fn expose(&self) -> &Url {
        &self.0
    }
}

impl fmt::Debug for SecretUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("[secret]")
    }
}
