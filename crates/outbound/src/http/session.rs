//! Connections and credentials for one service.

use definition::Authorities;
use std::{net::IpAddr, sync::Arc, time::Duration};

use definition::{Api, Secret};
use reqwest::{
    Certificate, Method, RequestBuilder, StatusCode,
    header::{ACCEPT, CONTENT_TYPE, HeaderMap, HeaderName, HeaderValue},
};
use serde_json::Value;
use tokio::time::Instant;
use url::Url;

use super::reply::{Failure, Reader, Reply, causes};
use crate::{
    GrantStore,
    oauth::{Token, Tokens},
};

/// Shorter than servers keep an idle connection: a write that races their close would end as unknown.
const IDLE: Duration = Duration::from_secs(1);
pub const JSON: &str = "application/json";
const LONGEST_DETAIL: usize = 2000;
/// Hiding anything shorter, such as a version number in a header, would only garble the text.
const SHORTEST_SECRET: usize = 4;

pub struct Session {
    pub api: Api,
    pub replies: Reader,
    http: reqwest::Client,
    headers: HeaderMap,
    tokens: Option<Tokens>,
}

impl Session {
    pub fn new(api: &Api, grants: Option<&Arc<dyn GrantStore>>) -> Result<Self, ClientError> {
        let token_url = api.oauth.as_ref().map(|oauth| oauth.token_url.as_str());
        let uses_tls = api.base_url.scheme() == "https" || token_url.is_some_and(|url| url.starts_with("https"));
        let http = build_client(&api.base_url, uses_tls, &api.authorities).map_err(ClientError::Setup)?;
        Ok(Self {
            headers: header_map(api)?,
            tokens: api.oauth.clone().map(|oauth| Tokens::new(oauth, http.clone(), grants.cloned())),
            http,
            api: api.clone(),
            replies: Reader::new(),
        })
    }

    pub async fn token(&self, deadline: Instant) -> Result<Option<Token>, Failure> {
        let Some(tokens) = &self.tokens else { return Ok(None) };
        tokens.get(deadline).await.map(Some)
    }

    pub fn can_sign_in(&self) -> bool {
        self.tokens.as_ref().is_none_or(|tokens| !tokens.is_out_of_reach())
    }

    pub fn request(
        &self,
        method: Method,
        url: &str,
        token: Option<&Token>,
        content_type: &'static str,
    ) -> RequestBuilder {
        let mut headers = self.headers.clone();
        if method != Method::GET {
            headers.entry(CONTENT_TYPE).or_insert(HeaderValue::from_static(content_type));
        }
        let request = self.http.request(method, url).headers(headers);
        token.into_iter().fold(request, |request, token| request.bearer_auth(token.value.expose()))
    }

    /// Forgets a token that `reply` refuses. True if a new one may do better.
    pub fn outlived(&self, token: Option<&Token>, reply: &Reply) -> bool {
        let refused = self.tokens.as_ref().zip(token).filter(|_| reply.status == StatusCode::UNAUTHORIZED);
        refused.inspect(|(tokens, token)| tokens.forget(token)).is_some_and(|(_, token)| !token.is_new)
    }

    /// A request that changes nothing, and so can be asked once more with a new token.
    pub async fn read<T>(
        &self,
        method: &Method,
        url: &str,
        body: Option<&Value>,
        deadline: Instant,
        mut examine: impl FnMut(Reply) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let mut may_renew = true;
        loop {
            let token = self.token(deadline).await?;
            let request = self.request(method.clone(), url, token.as_ref(), JSON);
            let request = body.into_iter().fold(request, |request, body| request.body(body.to_string()));
            let answer = self.replies.ask(request, deadline, |mut reply| {
                if self.outlived(token.as_ref(), &reply) && std::mem::take(&mut may_renew) {
                    return None;
                }
                hide_token(&mut reply, token.as_ref());
                Some(examine(reply))
            });
            if let Some(answer) = answer.await? {
                return answer;
            }
        }
    }

    /// Text that is fit to be stored: bounded, and without our credentials, which some services repeat in their errors.
    pub fn detail(&self, text: &str) -> String {
        without_secrets(text, &self.api.secrets).chars().filter(|c| *c != '\0').take(LONGEST_DETAIL).collect()
    }
}

/// For a single address, such as a token endpoint's.
pub fn client_for(url: &str, authorities: &Authorities) -> Result<reqwest::Client, String> {
    let url = Url::parse(url).map_err(|error| error.to_string())?;
    build_client(&url, url.scheme() == "https", authorities)
}

fn build_client(url: &Url, uses_tls: bool, authorities: &Authorities) -> Result<reqwest::Client, String> {
    let broken = |error: reqwest::Error| causes(&error);
    let mut builder = reqwest::Client::builder()
        .user_agent(concat!("constancia/", env!("CARGO_PKG_VERSION")))
        .retry(reqwest::retry::never())
        .redirect(reqwest::redirect::Policy::none())
        .pool_idle_timeout(IDLE);
    let authorities = authorities.iter().map(|der| Certificate::from_der(der));
    let authorities = authorities.collect::<Result<Vec<_>, _>>().map_err(broken)?;
    // Plain HTTP must work on a machine that has no certificates.
    builder = if uses_tls { builder.tls_certs_merge(authorities) } else { builder.tls_certs_only([]) };
    if is_local(url) {
        builder = builder.no_proxy();
    }
    builder.build().map_err(broken)
}

pub fn without_secrets<'a>(text: &str, secrets: impl IntoIterator<Item = &'a Secret>) -> String {
    let secrets = secrets.into_iter().map(Secret::expose).filter(|secret| secret.len() >= SHORTEST_SECRET);
    // Some services escape the slashes in their JSON.
    secrets.fold(text.to_owned(), |text, it| text.replace(it, "[secret]").replace(&it.replace('/', r"\/"), "[secret]"))
}

pub fn hide_token(reply: &mut Reply, token: Option<&Token>) {
    if let Some(token) = token.filter(|token| reply.body.contains(token.value.expose())) {
        reply.body = without_secrets(&reply.body, [&token.value]);
    }
}

fn header_map(api: &Api) -> Result<HeaderMap, ClientError> {
    let mut headers = HeaderMap::from_iter([(ACCEPT, HeaderValue::from_static(JSON))]);
    for (name, secret) in &api.headers {
        let header = HeaderName::try_from(name).ok().zip(HeaderValue::from_str(secret.expose()).ok());
        let (name, mut value) = header.ok_or_else(|| ClientError::Setup(format!("the header {name} is not valid")))?;
        value.set_sensitive(true);
        headers.insert(name, value);
    }
    Ok(headers)
}

/// A proxy named in the environment would reach its own machine instead.
fn is_local(url: &Url) -> bool {
    let host = url.host_str().unwrap_or_default().trim_matches(['[', ']']);
    host == "localhost" || host.parse::<IpAddr>().is_ok_and(|ip| ip.is_loopback())
}

#[derive(Debug, thiserror::Error)]
pub enum ClientError {
    #[error("the destination is not reached over HTTP")]
    NotHttp,
    #[error("cannot set up HTTP: {0}")]
    Setup(String),
}
