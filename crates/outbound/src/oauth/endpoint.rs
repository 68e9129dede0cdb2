//! One request to a token endpoint.

use std::time::Duration;

use definition::{OAuth, OAuthClient, Secret};
use tokio::time::Instant;

use crate::http::{Failure, Reader, Reply, without_secrets};

/// For a token that states none. It is shorter than the shortest session that a known service gives.
const ASSUMED_LIFE: Duration = Duration::from_secs(600);
const LONGEST_LIFE: Duration = Duration::from_secs(86_400);

pub(super) struct Endpoint {
    pub settings: OAuth,
    http: reqwest::Client,
    replies: Reader,
}

pub(super) struct Issued {
    pub access: Secret,
    /// From now, with a margin.
    pub usable_for: Duration,
    pub refresh: Option<Secret>,
}

impl Endpoint {
    pub fn new(settings: OAuth, http: reqwest::Client) -> Self {
        Self { settings, http, replies: Reader::new() }
    }

    /// `proof` is the grant's own field.
    pub async fn ask(
        &self,
        client: Option<&OAuthClient>,
        grant_type: &str,
        proof: Option<(&str, &Secret)>,
        deadline: Instant,
    ) -> Result<Issued, Failure> {
        let (mut request, mut form) = (self.http.post(&self.settings.token_url), vec![("grant_type", grant_type)]);
        form.extend(proof.map(|(name, value)| (name, value.expose())));
        if let Some(OAuthClient { id, secret, uses_basic }) = client {
            let secret = secret.as_ref().map(Secret::expose);
            if *uses_basic {
                request = request.basic_auth(id.expose(), secret);
            } else {
                form.extend([("client_id", id.expose())].into_iter().chain(secret.map(|it| ("client_secret", it))));
            }
            form.extend(self.settings.scope.as_deref().map(|scope| ("scope", scope)));
        }
        let secrets = [proof.map(|(_, value)| value), client.and_then(|it| it.secret.as_ref())];
        let hide = |text: &str| without_secrets(text, secrets.into_iter().flatten());
        let examine = |mut reply: Reply| {
            if !reply.status.is_success() {
                reply.body = hide(&reply.body);
            }
            reply.success_json()
        };
        let asked_at = Instant::now();
        let request = request.header(reqwest::header::ACCEPT, "application/json").form(&form);
        let answer = self.replies.ask(request, deadline, examine).await??;
        let text = |name: &str| answer[name].as_str().filter(|value| !value.is_empty());
        let access = text("access_token").map(Secret::new).ok_or_else(|| {
            let why = text("error").map(|error| format!(": {}", hide(error))).unwrap_or_default();
            Failure::Unusable(format!("the token endpoint gave no access_token{why}"))
        })?;
        let seconds = answer["expires_in"].as_u64().or_else(|| text("expires_in")?.parse().ok());
        let life = seconds.map_or(ASSUMED_LIFE, Duration::from_secs).min(LONGEST_LIFE);
        let usable_for = (life / 10 * 9).saturating_sub(asked_at.elapsed());
        Ok(Issued { access, usable_for, refresh: text("refresh_token").map(Secret::new) })
    }
}
