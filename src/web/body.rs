//! Reading a request's body, within limits of size, time and memory.

use std::time::Duration;

use actix_web::{
    HttpRequest,
    http::{StatusCode, header},
    web::Payload,
};
use definition::json_size::memory_for;
use futures_util::StreamExt;
use intake::{BodyError, Headers};

use super::{
    problem::Problem,
    room::{BodyQueue, Buffer, Held, Overloaded, Room, SMALL_BODY},
};

/// A client that sends its body more slowly than this is cut off.
pub const BODY_TIME_LIMIT: Duration = Duration::from_secs(30);
/// What a request takes whatever its body.
const REQUEST_BYTES: usize = 4096;

#[derive(Debug, thiserror::Error)]
pub enum Unread {
    #[error("the body is larger than the limit of {0} bytes")]
    TooLarge(usize),
    #[error("the body is compressed ({0}); send it without a Content-Encoding")]
    Compressed(String),
    #[error("{0}")]
    Broken(String),
    #[error("the body did not arrive within {} seconds", BODY_TIME_LIMIT.as_secs())]
    TooSlow,
    #[error(transparent)]
    Overloaded(#[from] Overloaded),
}

impl From<Unread> for Problem {
    fn from(error: Unread) -> Self {
        match error {
            Unread::TooLarge(_) => Self::new(StatusCode::PAYLOAD_TOO_LARGE, "too_large", error),
            Unread::Compressed(_) | Unread::Broken(_) => Self::new(StatusCode::BAD_REQUEST, "unreadable", error),
            Unread::TooSlow => Self::new(StatusCode::REQUEST_TIMEOUT, "too_slow", error),
            Unread::Overloaded(error) => error.into(),
        }
    }
}

impl From<BodyError> for Problem {
    fn from(error: BodyError) -> Self {
        match error {
            BodyError::TooManyValues(_) => Self::new(StatusCode::PAYLOAD_TOO_LARGE, "too_large", error),
            _ => Self::new(StatusCode::BAD_REQUEST, "unreadable", error),
        }
    }
}

/// A body whose headers promise nothing that we refuse. None of it has been read.
pub struct Announced {
    payload: Payload,
    limit: usize,
}

/// A whole body, as it came.
pub struct Body {
    bytes: Vec<u8>,
    _buffer: Buffer,
}

impl Announced {
    pub fn new(request: &HttpRequest, payload: Payload, limit: usize) -> Result<Self, Unread> {
        let text_of = |name| request.headers().get(name).and_then(|value| value.to_str().ok());
        if text_of(header::CONTENT_LENGTH).and_then(|it| it.parse::<usize>().ok()).is_some_and(|it| it > limit) {
            return Err(Unread::TooLarge(limit));
        }
        match text_of(header::CONTENT_ENCODING).filter(|coding| !coding.eq_ignore_ascii_case("identity")) {
            Some(coding) => Err(Unread::Compressed(coding.to_owned())),
            None => Ok(Self { payload, limit }),
        }
    }

    pub async fn read(mut self, room: &Room) -> Result<Body, Unread> {
        let buffer = room.buffer();
        let read = async {
            // In blocks, since one growing vector would leave its smaller selves behind, which nobody counts.
            let (mut blocks, mut length) = (Vec::<Vec<u8>>::new(), 0);
            while let Some(chunk) = self.payload.next().await {
                let chunk = chunk.map_err(|error| Unread::Broken(error.to_string()))?;
                length += chunk.len();
                if length > self.limit {
                    return Err(Unread::TooLarge(self.limit));
                }
                buffer.grow(chunk.len())?;
                match blocks.last_mut().filter(|last| last.len() + chunk.len() <= SMALL_BODY) {
                    Some(last) => last.extend_from_slice(&chunk),
                    None => blocks.push(chunk.to_vec()),
                }
            }
            buffer.complete()?;
            Ok(blocks.concat())
        };
        let read = tokio::time::timeout(BODY_TIME_LIMIT, buffer.evicted.run_until_cancelled(read));
        let bytes = read.await.map_err(|_| Unread::TooSlow)?.ok_or(Overloaded)??;
        Ok(Body { bytes, _buffer: buffer })
    }
}

impl Body {
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn is_large(&self) -> bool {
        self.bytes.len() > SMALL_BODY
    }

    /// Gives the bytes once there is memory for their data. Keep the [`Held`] for as long as the data.
    pub async fn hold(self, room: &Room, route: &BodyQueue) -> Result<(Vec<u8>, Held), Overloaded> {
        let (memory, body) = room.run(route, self.is_large(), move || (memory_for(&self.bytes), self)).await?;
        let held = room.hold(route, REQUEST_BYTES + memory).await?;
        Ok((body.bytes, held))
    }
}

/// A repeated header's values are joined by commas, as HTTP defines. Bytes that are not UTF-8 are read as Latin-1,
/// which loses none of them: a header can be a key.
pub fn headers_of(request: &HttpRequest) -> Headers {
    let mut headers = Headers::new();
    for (name, value) in request.headers() {
        let bytes = value.as_bytes();
        let text = str::from_utf8(bytes).map_or_else(|_| encoding_rs::mem::decode_latin1(bytes), Into::into);
        let joined = headers.entry(name.as_str().to_owned()).or_default();
        joined.extend([if joined.is_empty() { "" } else { ", " }, &text]);
    }
    headers
}
