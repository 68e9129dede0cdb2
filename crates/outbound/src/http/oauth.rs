//! OAuth 2 client credentials: one token at a time, renewed before it lapses and when it is refused.

use std::time::Duration;

use definition::{OAuth, Secret};
use tokio::{
    sync::Mutex,
    time::{Instant, timeout_at},
};

use super::reply::{Failure, Reader, Reply};

/// For a token that states none. Salesforce's shortest session lasts fifteen minutes.
const ASSUMED_LIFE: Duration = Duration::from_secs(600);
const LONGEST_LIFE: Duration = Duration::from_secs(86_400);

pub struct Tokens {
    settings: OAuth,
    replies: Reader,
    current: Mutex<Option<Token>>,
}

#[derive(Clone)]
pub struct Token {
    pub value: Secret,
    /// It was issued for this very request, so a refusal is not for its age.
    pub is_new: bool,
    renew_at: Instant,
}

impl Tokens {
    pub fn new(settings: OAuth) -> Self {
        Self { settings, current: Mutex::default(), replies: Reader::new() }
    }

    pub async fn get(&self, http: &reqwest::Client, deadline: Instant) -> Result<Token, Failure> {
        let late = |_| Failure::Silence("no access token came in time".to_owned());
        let mut current = timeout_at(deadline, self.current.lock()).await.map_err(late)?;
        if let Some(token) = current.as_ref().filter(|token| Instant::now() < token.renew_at) {
            return Ok(Token { is_new: false, ..token.clone() });
        }
        Ok(current.insert(self.fetch(http, deadline).await?).clone())
    }

    /// While a renewal holds the lock there is nothing to forget.
    pub fn forget(&self, refused: &Token) {
        if let Ok(mut current) = self.current.try_lock() {
            current.take_if(|token| token.renew_at == refused.renew_at);
        }
    }

    async fn fetch(&self, http: &reqwest::Client, deadline: Instant) -> Result<Token, Failure> {
        let OAuth { token_url, client_id, client_secret, scope } = &self.settings;
        let mut form = vec![
            ("grant_type", "client_credentials"),
            ("client_id", client_id.expose()),
            ("client_secret", client_secret.expose()),
        ];
        form.extend(scope.as_deref().map(|scope| ("scope", scope)));
        let asked_at = Instant::now();
        let answer = self.replies.ask(http.post(token_url).form(&form), deadline, Reply::success_json).await??;
        let value = answer["access_token"].as_str().filter(|value| !value.is_empty());
        let value = value.ok_or_else(|| Failure::Unusable("the token endpoint gave no access_token".to_owned()))?;
        let seconds = answer["expires_in"].as_u64().or_else(|| answer["expires_in"].as_str()?.parse().ok());
        let life = seconds.map_or(ASSUMED_LIFE, Duration::from_secs).min(LONGEST_LIFE);
        Ok(Token { value: Secret::new(value), is_new: true, renew_at: asked_at + life / 10 * 9 })
    }
}
