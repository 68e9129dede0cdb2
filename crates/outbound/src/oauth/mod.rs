//! Access tokens: one at a time, renewed before it lapses and when it is refused.

mod endpoint;
mod jwt;
mod rotation;

use std::{sync::Arc, time::Duration};

use definition::{Grant, OAuth, Secret};
use tokio::{
    sync::Mutex,
    time::{Instant, timeout_at},
};

use self::{endpoint::Endpoint, rotation::Rotation};
use crate::http::Failure;

pub use self::rotation::{GrantStore, StoreAnswer, StoredGrant};

pub struct Tokens {
    endpoint: Arc<Endpoint>,
    /// Where the servers share a refresh token. Without it, none is used.
    store: Option<Arc<dyn GrantStore>>,
    current: Mutex<Option<Token>>,
}

#[derive(Clone)]
pub struct Token {
    pub value: Secret,
    /// It was issued for this very request, so a refusal is not for its age.
    pub is_new: bool,
    renew_at: Instant,
}

impl Token {
    fn lasting(value: Secret, usable_for: Duration, is_new: bool) -> Self {
        Self { value, is_new, renew_at: Instant::now() + usable_for }
    }
}

impl Tokens {
    pub fn new(settings: OAuth, http: reqwest::Client, store: Option<Arc<dyn GrantStore>>) -> Self {
        Self { endpoint: Arc::new(Endpoint::new(settings, http)), store, current: Mutex::default() }
    }

    /// Using a refresh token may spend it, so only a process that can store its successor does.
    pub fn is_out_of_reach(&self) -> bool {
        matches!(self.endpoint.settings.grant, Grant::RefreshToken(..)) && self.store.is_none()
    }

    pub async fn get(&self, deadline: Instant) -> Result<Token, Failure> {
        let late = |_| Failure::Silence("no access token came in time".to_owned());
        let mut current = timeout_at(deadline, self.current.lock()).await.map_err(late)?;
        if let Some(token) = current.as_ref().filter(|token| Instant::now() < token.renew_at) {
            return Ok(Token { is_new: false, ..token.clone() });
        }
        let spent = current.as_ref().map(|token| token.value.clone());
        let token = timeout_at(deadline, self.fetch(spent, deadline)).await.map_err(late)??;
        Ok(current.insert(token).clone())
    }

    /// While a renewal holds the lock there is nothing to forget.
    pub fn forget(&self, refused: &Token) {
        if let Ok(mut current) = self.current.try_lock()
            && let Some(token) = current.as_mut().filter(|token| token.renew_at == refused.renew_at)
        {
            token.renew_at = Instant::now();
        }
    }

    async fn fetch(&self, spent: Option<Secret>, deadline: Instant) -> Result<Token, Failure> {
        let endpoint = &self.endpoint;
        let issued = match (&endpoint.settings.grant, &self.store) {
            (Grant::ClientCredentials(client), _) => {
                endpoint.ask(Some(client), "client_credentials", None, deadline).await?
            }
            (Grant::Jwt(signer), _) => {
                let assertion = jwt::assertion(signer, &endpoint.settings)?;
                endpoint.ask(None, jwt::GRANT_TYPE, Some(("assertion", &assertion)), deadline).await?
            }
            (Grant::RefreshToken(client, first), Some(store)) => {
                return Rotation::new(endpoint.clone(), client.clone(), first.clone(), store.clone())
                    .token(spent)
                    .await;
            }
            (Grant::RefreshToken(..), None) => {
                return Err(Failure::Unusable("only a running server uses the refresh token".to_owned()));
            }
        };
        Ok(Token::lasting(issued.access, issued.usable_for, true))
    }
}
