//! A small document from an address that the caller has checked.

use std::time::Duration;

use tokio::time::Instant;
use url::Url;

use crate::http::{Failure, Reader, client_for};

const PATIENCE: Duration = Duration::from_secs(10);

/// It follows no redirect, so it asks no other host.
pub async fn fetch_text(url: &Url) -> Result<String, String> {
    let request = client_for(url.as_str(), &Vec::new())?.get(url.clone());
    let read = |reply: crate::http::Reply| match reply.status.is_success() {
        true => Ok(reply.body),
        false => Err(format!("HTTP {}", reply.status)),
    };
    Reader::new().ask(request, Instant::now() + PATIENCE, read).await.map_err(|failure| match failure {
        Failure::Silence(problem) | Failure::Unusable(problem) => problem,
        Failure::Refusal(reply) => format!("HTTP {}", reply.status),
    })?
}
