//! One POST to a webhook, and what its answer proves.

use std::{error::Error, net::IpAddr, time::Duration};

use definition::SecretUrl;
use reqwest::{Client, StatusCode, header::CONTENT_TYPE};
use rules::{Cause, SendResult};

pub const TIMEOUT: Duration = Duration::from_secs(15);
/// Shorter than [`TIMEOUT`], so that a host that never answers is known to have got nothing.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

pub struct Webhook {
    url: SecretUrl,
    client: Client,
}

impl Webhook {
    pub fn new(url: &SecretUrl) -> Result<Self, reqwest::Error> {
        let mut builder = Client::builder()
            .user_agent(concat!("constancia/", env!("CARGO_PKG_VERSION")))
            .retry(reqwest::retry::never())
            .redirect(reqwest::redirect::Policy::none())
            // A kept connection that the other side has closed would turn a plain failure into a doubt.
            .pool_max_idle_per_host(0)
            .connect_timeout(CONNECT_TIMEOUT)
            .timeout(TIMEOUT);
        let host = url.expose().host_str().unwrap_or_default().trim_matches(['[', ']']);
        if host == "localhost" || host.parse::<IpAddr>().is_ok_and(|ip| ip.is_loopback()) {
            builder = builder.no_proxy();
        }
        if url.expose().scheme() == "http" {
            builder = builder.tls_certs_only([]);
        }
        Ok(Self { url: url.clone(), client: builder.build()? })
    }

    /// The result's `detail` is fit for a log: it has neither the address nor the answer's body.
    pub async fn post(&self, headers: &[(&'static str, String)], json: String) -> SendResult {
        let request = self.client.post(self.url.expose().clone()).header(CONTENT_TYPE, "application/json");
        let request = headers.iter().fold(request, |request, (name, value)| request.header(*name, value));
        match request.body(json).send().await {
            Ok(answer) => judge(answer.status()),
            Err(error) => {
                let (never_left, error) = (error.is_connect(), error.without_url());
                let causes = std::iter::successors(Some(&error as &dyn Error), |error| (*error).source());
                let detail = causes.map(ToString::to_string).collect::<Vec<_>>().join(": ");
                match never_left {
                    true => SendResult::NotApplied { cause: Cause::Unreachable, detail, retry_after: None },
                    false => SendResult::Unknown { cause: Cause::NoReply, detail },
                }
            }
        }
    }
}

fn judge(status: StatusCode) -> SendResult {
    let detail = format!("it answered {status}");
    match status.as_u16() {
        200..=299 => SendResult::confirmed(None),
        410 => SendResult::NotApplied { cause: Cause::Refused, detail, retry_after: None },
        408 | 409 | ..400 | 500.. => SendResult::Unknown { cause: Cause::UnclearReply, detail },
        _ => SendResult::NotApplied { cause: Cause::Deferred, detail, retry_after: None },
    }
}
