//! The HTTP client that `openidconnect` is given: bounded, and following no redirect.

use std::time::Duration;

use definition::IdentityProvider;
use openidconnect::{HttpRequest, HttpResponse};
use reqwest::{Certificate, Client, Request, redirect::Policy};
use url::Url;

const TIMEOUT: Duration = Duration::from_secs(10);
const LARGEST_ANSWER: usize = 1 << 20;

#[derive(Debug, thiserror::Error)]
pub(crate) enum TransportError {
    #[error(transparent)]
    Http(#[from] reqwest::Error),
    #[error("it names an address without TLS")]
    NotPrivate,
    #[error("its answer is larger than 1 MiB")]
    TooLarge,
}

pub(crate) struct Transport(Client);

impl Transport {
    pub fn new(settings: &IdentityProvider, issuer: &Url) -> Result<Self, reqwest::Error> {
        let authorities = settings.authorities.iter().map(|it| Certificate::from_der(it));
        let builder = Client::builder()
            .user_agent(concat!("constancia/", env!("CARGO_PKG_VERSION")))
            .redirect(Policy::none())
            .timeout(TIMEOUT)
            .tls_certs_merge(authorities.collect::<Result<Vec<_>, _>>()?);
        (if IdentityProvider::is_local(issuer) { builder.no_proxy() } else { builder }).build().map(Self)
    }

    pub async fn send(&self, request: HttpRequest) -> Result<HttpResponse, TransportError> {
        let request = Request::try_from(request)?;
        if !IdentityProvider::is_private(request.url()) {
            return Err(TransportError::NotPrivate);
        }
        let mut reply = self.0.execute(request).await?;
        let mut answer = HttpResponse::default();
        (*answer.status_mut(), *answer.headers_mut()) = (reply.status(), reply.headers().clone());
        while let Some(chunk) = reply.chunk().await? {
            answer.body_mut().extend_from_slice(&chunk);
            if answer.body().len() > LARGEST_ANSWER {
                return Err(TransportError::TooLarge);
            }
        }
        Ok(answer)
    }
}
