//! An answer, read whole, and the ways in which none comes.

use std::{
    error::Error,
    time::{Duration, SystemTime},
};

use reqwest::{
    RequestBuilder, StatusCode,
    header::{HeaderMap, RETRY_AFTER},
};
use serde_json::Value;
use tokio::time::{Instant, timeout_at};

use crate::config::{ErrorText, Selector};

const REPLY_MIB: usize = 8;
const LONGEST_ID: usize = 255;
const LONGEST_WAIT: Duration = Duration::from_secs(86_400);

pub struct Reply {
    pub status: StatusCode,
    headers: HeaderMap,
    pub body: String,
}

/// Why a request gave us nothing to use.
pub enum Failure {
    /// No whole answer came.
    Silence(String),
    /// An answer came that is not a success.
    Refusal(Box<Reply>),
    /// The request could not be made, or its answer could not be understood.
    Unusable(String),
}

impl Failure {
    pub fn status(&self) -> Option<StatusCode> {
        if let Self::Refusal(reply) = self { Some(reply.status) } else { None }
    }
}

impl Reply {
    pub async fn to(request: RequestBuilder, deadline: Instant) -> Result<Self, Failure> {
        let late = |_| Failure::Silence("no answer came in time".to_owned());
        timeout_at(deadline, Self::read(request)).await.map_err(late)?
    }

    async fn read(request: RequestBuilder) -> Result<Self, Failure> {
        let broken = |error: reqwest::Error| Failure::Silence(causes(&error.without_url()));
        let mut response = request.send().await.map_err(broken)?;
        let mut body = Vec::new();
        while let Some(chunk) = response.chunk().await.map_err(broken)? {
            body.extend_from_slice(&chunk);
            if body.len() > REPLY_MIB << 20 {
                return Err(Failure::Unusable(format!("the answer is larger than {REPLY_MIB} MiB")));
            }
        }
        let body = encoding_rs::UTF_8.decode(&body).0.into_owned();
        Ok(Self { status: response.status(), headers: std::mem::take(response.headers_mut()), body })
    }

    pub fn json(&self) -> Option<Value> {
        serde_json::from_str(&self.body).ok()
    }

    pub fn success_json(self) -> Result<Value, Failure> {
        if !self.status.is_success() {
            return Err(Failure::Refusal(Box::new(self)));
        }
        self.json().ok_or_else(|| Failure::Unusable(format!("the answer ({}) is not JSON", self.status)))
    }

    fn header(&self, name: &str) -> Option<String> {
        self.headers.get(name).map(|value| String::from_utf8_lossy(value.as_bytes()).into_owned())
    }

    /// Given in seconds, or as a date.
    pub fn retry_after(&self) -> Option<Duration> {
        let value = self.header(RETRY_AFTER.as_str())?;
        let until = || httpdate::parse_http_date(value.trim()).ok()?.duration_since(SystemTime::now()).ok();
        let wait = value.trim().parse().map(Duration::from_secs).ok().or_else(until)?;
        Some(Duration::from_millis(wait.min(LONGEST_WAIT).as_millis() as u64))
    }

    /// The status and the destination's own words: those at `places`, or else the whole body.
    pub fn words(&self, places: &[ErrorText]) -> String {
        let json = self.json().unwrap_or_default();
        let found = places.iter().flat_map(|place| match place {
            ErrorText::Header(name) => Vec::from_iter(self.header(name)),
            ErrorText::Body(at) => at.all(&json).into_iter().filter_map(Value::as_str).map(str::to_owned).collect(),
        });
        let found = found.collect::<Vec<_>>().join("; ");
        match if found.is_empty() { self.body.trim() } else { &found } {
            "" => format!("HTTP {}", self.status.as_u16()),
            words => format!("HTTP {}: {words}", self.status.as_u16()),
        }
    }
}

/// A record's id, if it is fit to be stored and shown.
pub fn id_in(record: &Value, at: &Selector) -> Option<String> {
    at.text(record).filter(|id| id.len() <= LONGEST_ID && !id.contains(char::is_control))
}

/// The library's outermost message says only that a request failed.
pub fn causes(error: &dyn Error) -> String {
    let chain = std::iter::successors(error.source(), |cause| (*cause).source());
    let specific: Vec<_> = chain.map(ToString::to_string).filter(|cause| !cause.starts_with("client error")).collect();
    if specific.is_empty() { error.to_string() } else { specific.join(": ") }
}
