//! What a verified ID token says of a person.

use data_encoding::BASE64URL_NOPAD;
use definition::{IdentityProvider, Membership};
use openidconnect::core::CoreIdTokenClaims;
use serde_json::Value;

use crate::OidcError;

#[derive(Clone, Debug)]
pub struct Person {
    /// With the issuer, it is who they are. An address can change, or pass to someone else.
    pub subject: String,
    /// None if the provider calls it unverified. Some do not say, so it grants nothing.
    pub email: Option<String>,
    pub membership: Membership,
}

impl Person {
    /// `claims` are the verified ones of `token`. The settings can name any other.
    pub(crate) fn read(
        settings: &IdentityProvider,
        claims: &CoreIdTokenClaims,
        token: &str,
    ) -> Result<Self, OidcError> {
        let payload = token.split('.').nth(1).and_then(|part| BASE64URL_NOPAD.decode(part.as_bytes()).ok());
        let all: Option<Value> = payload.and_then(|bytes| serde_json::from_slice(&bytes).ok());
        let all = all.ok_or_else(|| OidcError::Token("its claims cannot be read".to_owned()))?;
        let claim = |name: &str| all.get(name).or_else(|| all.pointer(name));
        let email = claims.email().map(|email| email.as_str());
        let domain = match &settings.domain_claim {
            Some(name) => claim(name).and_then(Value::as_str),
            None => email.filter(|_| claims.email_verified() == Some(true)).and_then(|it| Some(it.rsplit_once('@')?.1)),
        };
        let groups = match claim(&settings.groups_claim) {
            Some(Value::Array(groups)) => groups.iter().filter_map(Value::as_str).map(str::to_owned).collect(),
            one => Vec::from_iter(one.and_then(Value::as_str).map(str::to_owned)),
        };
        let address = email.or(claims.preferred_username().map(|name| name.as_str()));
        Ok(Self {
            subject: claims.subject().to_string(),
            email: address.filter(|_| claims.email_verified() != Some(false)).map(str::to_owned),
            membership: Membership { domain: domain.map(str::to_owned), groups },
        })
    }
}
