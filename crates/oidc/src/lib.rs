//! OpenID Connect's code flow, with PKCE, state and nonce. It tells who someone is, and decides nothing.

mod claims;
mod transport;

use definition::IdentityProvider;
use openidconnect::{
    AuthType, AuthorizationCode, ClientId, ClientSecret, CsrfToken, DiscoveryError, EndpointMaybeSet, EndpointNotSet,
    EndpointSet, IssuerUrl, Nonce, PkceCodeChallenge, PkceCodeVerifier, RedirectUrl, Scope, TokenResponse,
    core::{CoreAuthenticationFlow, CoreClient, CoreClientAuthMethod, CoreJwsSigningAlgorithm, CoreProviderMetadata},
};
use url::Url;

pub use self::claims::Person;
use self::transport::{Transport, TransportError};

/// The texts are for the log. They hold no secret and no token.
#[derive(Debug, thiserror::Error)]
pub enum OidcError {
    #[error("it could not be reached: {0}")]
    Unreachable(String),
    #[error("its settings could not be read: {0}")]
    Discovery(String),
    #[error("it did not exchange the code: {0}")]
    Exchange(String),
    #[error("its ID token is not valid: {0}")]
    Token(String),
}

/// What ties the provider's answer to the browser that asked. Each is random, and `verifier` has 43 characters or more.
pub struct FlowSecrets {
    pub state: String,
    pub nonce: String,
    pub verifier: String,
}

type Client =
    CoreClient<EndpointSet, EndpointNotSet, EndpointNotSet, EndpointNotSet, EndpointMaybeSet, EndpointMaybeSet>;

/// A provider, with the addresses and keys that it publishes now.
pub struct Discovered<'a> {
    settings: &'a IdentityProvider,
    transport: Transport,
    client: Client,
    algorithms: Vec<CoreJwsSigningAlgorithm>,
}

impl<'a> Discovered<'a> {
    /// `callback` is where the provider sends the browser back to.
    pub async fn ask(settings: &'a IdentityProvider, callback: String) -> Result<Self, OidcError> {
        let failed = |error: &dyn std::error::Error| OidcError::Discovery(with_causes(error));
        let issuer = IssuerUrl::new(settings.issuer.clone()).map_err(|error| failed(&error))?;
        let transport = Transport::new(settings, issuer.url()).map_err(|error| failed(&error))?;
        let metadata = CoreProviderMetadata::discover_async(issuer, &|request| transport.send(request)).await;
        let metadata = metadata.map_err(|error| match error {
            DiscoveryError::Request(TransportError::Http(error)) => OidcError::Unreachable(with_causes(&error)),
            error => failed(&error),
        })?;
        let mut algorithms = metadata.id_token_signing_alg_values_supported().clone();
        algorithms.retain(|algorithm| *algorithm != CoreJwsSigningAlgorithm::None);
        let methods = metadata.token_endpoint_auth_methods_supported();
        let takes_basic = methods.is_none_or(|methods| methods.contains(&CoreClientAuthMethod::ClientSecretBasic));
        let secret = settings.client_secret.as_ref().map(|secret| ClientSecret::new(secret.expose().to_owned()));
        let client = CoreClient::from_provider_metadata(metadata, ClientId::new(settings.client_id.clone()), secret)
            .set_auth_type(if takes_basic { AuthType::BasicAuth } else { AuthType::RequestBody })
            .set_redirect_uri(RedirectUrl::new(callback).map_err(|error| failed(&error))?);
        Ok(Self { settings, transport, client, algorithms })
    }

    /// Where to send the browser.
    pub fn sign_in_address(&self, FlowSecrets { state, nonce, verifier }: FlowSecrets) -> Url {
        let flow = CoreAuthenticationFlow::AuthorizationCode;
        (self.client.authorize_url(flow, || CsrfToken::new(state), || Nonce::new(nonce)))
            .add_scopes(self.settings.scopes.iter().cloned().map(Scope::new))
            .set_pkce_challenge(PkceCodeChallenge::from_code_verifier_sha256(&PkceCodeVerifier::new(verifier)))
            .url()
            .0
    }

    /// Call it once the state that came with `code` is known to be this browser's.
    pub async fn identify(&self, code: &str, secrets: FlowSecrets) -> Result<Person, OidcError> {
        let request = self.client.exchange_code(AuthorizationCode::new(code.to_owned()));
        let request = request.map_err(|error| OidcError::Discovery(with_causes(&error)))?;
        let send = |request| self.transport.send(request);
        let answer = request.set_pkce_verifier(PkceCodeVerifier::new(secrets.verifier)).request_async(&send).await;
        let answer = answer.map_err(|error| OidcError::Exchange(with_causes(&error)))?;
        let token = answer.id_token().ok_or_else(|| OidcError::Token("there is none".to_owned()))?;
        let verifier = self.client.id_token_verifier().set_allowed_algs(self.algorithms.clone());
        let claims = token.claims(&verifier, &Nonce::new(secrets.nonce));
        let claims = claims.map_err(|error| OidcError::Token(with_causes(&error)))?;
        Person::read(self.settings, claims, &token.to_string())
    }
}

fn with_causes(error: &dyn std::error::Error) -> String {
    let causes = std::iter::successors(Some(error), |error| error.source());
    causes.map(ToString::to_string).collect::<Vec<_>>().join(": ")
}
