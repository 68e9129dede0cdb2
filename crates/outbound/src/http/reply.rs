//! An answer, read whole, and the ways in which none comes.

use std::{
    error::Error,
    sync::OnceLock,
    time::{Duration, SystemTime},
};

use definition::{
    Expression, Matcher, ReplyPlace, Selector, Verdicts,
    json_size::{JsonError, parse_within},
    kept_fields,
};
use reqwest::{
    RequestBuilder, Response, StatusCode,
    header::{HeaderMap, RETRY_AFTER},
};
use rules::{Keep, KeptFields};
use serde_json::{Value, json};
use tokio::{
    runtime::{Handle, RuntimeFlavor},
    sync::{Semaphore, SemaphorePermit},
    time::{Instant, timeout_at},
};

const REPLY_MIB: usize = 8;
const REPLY_VALUES: usize = 1_000_000;
/// Working on more would hold up the other calls on its thread.
const SMALL_REPLY: usize = 64 * 1024;
const LARGE_REPLY: usize = 1 << 20;
const LARGE_AT_ONCE: usize = 4;
const LONGEST_ID: usize = 255;
const LONGEST_WAIT: Duration = Duration::from_secs(86_400);

pub struct Reply {
    pub status: StatusCode,
    headers: HeaderMap,
    pub body: String,
    parsed: OnceLock<Result<Value, String>>,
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

/// Reads one destination's replies, so that they take bounded memory and delay no other destination's.
pub struct Reader {
    /// Further large replies wait in the network.
    large: Semaphore,
    /// Parsed, a reply is many times its size. So those that are not small take turns.
    turn: Semaphore,
}

impl Reader {
    pub fn new() -> Self {
        Self { large: Semaphore::new(LARGE_AT_ONCE), turn: Semaphore::new(1) }
    }

    /// Makes the request, and gives what `examine` makes of the reply. All work on a reply belongs in there.
    pub async fn ask<T>(
        &self,
        request: RequestBuilder,
        deadline: Instant,
        examine: impl FnOnce(Reply) -> T,
    ) -> Result<T, Failure> {
        self.hear(async { request.send().await }, deadline, examine).await
    }

    /// The same, for a caller that makes the request itself.
    pub async fn hear<T>(
        &self,
        asking: impl Future<Output = reqwest::Result<Response>>,
        deadline: Instant,
        examine: impl FnOnce(Reply) -> T,
    ) -> Result<T, Failure> {
        let late = |_| Failure::Silence("no answer came in time".to_owned());
        let (mut response, body, _room) = timeout_at(deadline, self.receive(asking)).await.map_err(late)??;
        let (status, headers, size) = (response.status(), std::mem::take(response.headers_mut()), body.len());
        drop(response);
        let _turn = if size > SMALL_REPLY { self.turn.acquire().await.ok() } else { None };
        Ok(unshared(size, move || {
            let reply = Reply::new(status, headers, &body);
            drop(body);
            examine(reply)
        }))
    }

    async fn receive(
        &self,
        asking: impl Future<Output = reqwest::Result<Response>>,
    ) -> Result<(Response, Vec<u8>, Option<SemaphorePermit<'_>>), Failure> {
        let broken = |error: reqwest::Error| Failure::Silence(causes(&error.without_url()));
        let mut response = asking.await.map_err(broken)?;
        let (mut body, mut room) = (Vec::new(), None);
        let announced = response.content_length().unwrap_or_default();
        while let Some(chunk) = response.chunk().await.map_err(broken)? {
            let size = body.len() + chunk.len();
            if size > REPLY_MIB << 20 {
                return Err(Failure::Unusable(format!("the answer is larger than {REPLY_MIB} MiB")));
            }
            if room.is_none() && announced.max(size as u64) > LARGE_REPLY as u64 {
                room = self.large.acquire().await.ok();
                body.reserve((REPLY_MIB << 20) - body.len());
            }
            body.extend_from_slice(&chunk);
        }
        Ok((response, body, room))
    }
}

/// Does `work` on `size` bytes. If they are many, the thread's other tasks move to another thread first.
pub fn unshared<T>(size: usize, work: impl FnOnce() -> T) -> T {
    let can_move = || Handle::current().runtime_flavor() == RuntimeFlavor::MultiThread;
    if size > SMALL_REPLY && can_move() { tokio::task::block_in_place(work) } else { work() }
}

impl Reply {
    pub fn new(status: StatusCode, headers: HeaderMap, body: &[u8]) -> Self {
        Self { status, headers, body: encoding_rs::UTF_8.decode(body).0.into_owned(), parsed: OnceLock::new() }
    }

    /// Null for a 204.
    pub fn json(&self) -> Result<&Value, String> {
        let parse = || match parse_within(self.body.as_bytes(), REPLY_VALUES) {
            _ if self.status == StatusCode::NO_CONTENT => Ok(Value::Null),
            Ok(json) => Ok(json),
            Err(JsonError::TooManyValues(_)) => {
                Err(format!("the answer ({}) has more than {REPLY_VALUES} values", self.status))
            }
            Err(JsonError::Invalid(_)) => Err(format!("the answer ({}) is not JSON", self.status)),
        };
        self.parsed.get_or_init(parse).as_ref().map_err(String::clone)
    }

    fn json_or_null(&self) -> &Value {
        self.json().unwrap_or(&Value::Null)
    }

    /// Only its start is kept.
    pub fn into_refusal(self) -> Failure {
        let body = self.body[..self.body.floor_char_boundary(SMALL_REPLY)].to_owned();
        Failure::Refusal(Box::new(Self { body, parsed: OnceLock::new(), ..self }))
    }

    /// For a request that changes nothing.
    pub fn success_json(mut self) -> Result<Value, Failure> {
        if !self.status.is_success() {
            return Err(self.into_refusal());
        }
        self.json().map_err(Failure::Unusable)?;
        Ok(self.parsed.take().and_then(Result::ok).unwrap_or_default())
    }

    pub fn header(&self, name: &str) -> Option<String> {
        self.headers.get(name).map(|value| String::from_utf8_lossy(value.as_bytes()).into_owned())
    }

    /// The first that describes it.
    pub fn listed_in<'a>(&self, matchers: impl IntoIterator<Item = &'a Matcher>) -> Option<&'a Matcher> {
        let matches = |it: &&Matcher| it.matches(self.status.as_u16(), &self.body, || self.json_or_null());
        // A 2xx that cannot be read fails `succeeded` whatever happened, so its status alone proves nothing.
        matchers.into_iter().filter(matches).find(|it| !it.takes_any_success() || self.json().is_ok())
    }

    /// One that is not JSON is given to the expression as text.
    pub fn fulfils(&self, succeeded: &Expression) -> bool {
        let reply = self.json().map_or_else(|_| json!(self.body.trim()), Value::clone);
        succeeded.holds_for(&Value::from_iter([("status", json!(self.status.as_u16())), ("reply", reply)]))
    }

    fn texts_at(&self, place: &ReplyPlace) -> Vec<String> {
        match place {
            ReplyPlace::Header(name) => Vec::from_iter(self.header(name)),
            ReplyPlace::Body(at) => (at.all(self.json_or_null()).into_iter())
                .filter_map(|it| it.as_str().map(str::to_owned).or_else(|| Some(it.as_number()?.to_string())))
                .collect(),
        }
    }

    /// What it says in seconds or as a date, or else what is known of such answers.
    pub fn retry_after(&self, verdicts: &Verdicts) -> Option<Duration> {
        let seconds = |text: &str| Duration::try_from_secs_f64(text.parse::<f64>().ok()?.min(u32::MAX.into())).ok();
        let until = |text: &str| httpdate::parse_http_date(text).ok()?.duration_since(SystemTime::now()).ok();
        let elsewhere = verdicts.retry_after.iter().flat_map(|place| self.texts_at(place));
        let mut said = self.header(RETRY_AFTER.as_str()).into_iter().chain(elsewhere);
        let is_number = |text: &&str| text.starts_with(|first: char| first.is_ascii_digit() || first == '.');
        let wait =
            said.find_map(|text| Some(text.trim()).filter(is_number).and_then(seconds).or_else(|| until(text.trim())));
        let wait = wait.or_else(|| self.listed_in(&verdicts.not_applied)?.wait)?;
        Some(Duration::from_millis(wait.min(LONGEST_WAIT).as_millis() as u64))
    }

    /// The status and the destination's own words: those at `places`, or else the whole body.
    pub fn words(&self, places: &[ReplyPlace]) -> String {
        let found = places.iter().flat_map(|place| self.texts_at(place)).collect::<Vec<_>>().join("; ");
        match if found.is_empty() { self.body.trim() } else { &found } {
            "" => format!("HTTP {}", self.status.as_u16()),
            words => format!("HTTP {}: {words}", self.status.as_u16()),
        }
    }
}

pub fn is_fit_id(id: &str) -> bool {
    (1..=LONGEST_ID).contains(&id.len()) && !id.contains(char::is_control)
}

/// A record's id, if it is fit to be stored and shown.
pub fn id_in(record: &Value, at: &Selector) -> Option<String> {
    at.text(record).filter(|id| is_fit_id(id))
}

/// The effect stands whatever its record holds, so fields that are too large are only left out.
pub fn fields_of_record(keep: &Keep, record: &Value) -> KeptFields {
    let alone = |(name, pointer): (&String, &String)| Keep::from([(name.clone(), pointer.clone())]);
    let fits =
        |field: &(&String, &String)| kept_fields(&alone(*field), record).bytes() <= KeptFields::MOST_BYTES / keep.len();
    match kept_fields(keep, record) {
        all if all.bytes() <= KeptFields::MOST_BYTES => all,
        _ => kept_fields(&keep.iter().filter(fits).flat_map(alone).collect(), record),
    }
}

/// The library's outermost message says only that a request failed.
pub fn causes(error: &dyn Error) -> String {
    let chain = std::iter::successors(error.source(), |cause| (*cause).source());
    let specific: Vec<_> = chain.map(ToString::to_string).filter(|cause| !cause.starts_with("client error")).collect();
    if specific.is_empty() { error.to_string() } else { specific.join(": ") }
}
