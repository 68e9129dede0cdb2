//! Reading a request's body, within limits of size, time and memory.

use std::{io::Read, time::Duration};

use actix_web::{
    HttpRequest,
    http::{StatusCode, header},
    web::Payload,
};
use definition::json_size::memory_for;
use flate2::read::{MultiGzDecoder, ZlibDecoder};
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
/// How many times smaller than its text a real event is packed, at most.
const MODEST_PACKING: usize = 50;

#[derive(Debug, thiserror::Error)]
pub enum Unread {
    #[error("the body is larger than the limit of {0} bytes")]
    TooLarge(usize),
    #[error("the body is compressed ({0}); send it without a Content-Encoding. Only hooks take gzip and deflate")]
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
            _ if error.is_about_size() => Self::new(StatusCode::PAYLOAD_TOO_LARGE, "too_large", error),
            _ => Self::new(StatusCode::BAD_REQUEST, "unreadable", error),
        }
    }
}

/// A body whose headers promise nothing that we refuse. None of it has been read.
pub struct Announced {
    payload: Payload,
    limit: usize,
    packing: Option<Packing>,
}

#[derive(Clone, Copy)]
enum Packing {
    Gzip,
    Deflate,
}

/// A whole body, as it came.
pub struct Body {
    bytes: Vec<u8>,
    buffer: Buffer,
    limit: usize,
    packing: Option<Packing>,
}

impl Announced {
    pub fn new(request: &HttpRequest, payload: Payload, limit: usize) -> Result<Self, Unread> {
        let announced = Self::maybe_packed(request, payload, limit)?;
        if announced.packing.is_some() { Err(Unread::Compressed("gzip or deflate".to_owned())) } else { Ok(announced) }
    }

    /// The limit is for the body both as it comes and once it is [unpacked](Body::unpacked).
    pub fn maybe_packed(request: &HttpRequest, payload: Payload, limit: usize) -> Result<Self, Unread> {
        let text_of = |name| request.headers().get(name).and_then(|value| value.to_str().ok());
        if text_of(header::CONTENT_LENGTH).and_then(|it| it.parse::<usize>().ok()).is_some_and(|it| it > limit) {
            return Err(Unread::TooLarge(limit));
        }
        let packing = match text_of(header::CONTENT_ENCODING).unwrap_or_default().trim().to_lowercase().as_str() {
            "" | "identity" => None,
            "gzip" | "x-gzip" => Some(Packing::Gzip),
            "deflate" => Some(Packing::Deflate),
            other => return Err(Unread::Compressed(other.to_owned())),
        };
        Ok(Self { payload, limit, packing })
    }

    pub fn at_most(self, limit: usize) -> Self {
        Self { limit, ..self }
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
        Ok(Body { bytes, buffer, limit: self.limit, packing: self.packing })
    }
}

impl Body {
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn is_packed(&self) -> bool {
        self.packing.is_some()
    }

    /// For a sender that is not known yet, whose few bytes must not cost us many.
    pub fn modestly_unpacked(self) -> Result<Self, Unread> {
        let limit = self.limit.min(SMALL_BODY + self.bytes.len() * MODEST_PACKING);
        Self { limit, ..self }.unpacked()
    }

    /// Stops at the limit, however much more there would be. Blocks.
    pub fn unpacked(self) -> Result<Self, Unread> {
        let mut unpacking: Box<dyn Read> = match self.packing {
            None => return Ok(self),
            Some(Packing::Gzip) => Box::new(MultiGzDecoder::new(&self.bytes[..])),
            Some(Packing::Deflate) => Box::new(ZlibDecoder::new(&self.bytes[..])),
        };
        let mut bytes = Vec::new();
        loop {
            let more = unpacking.by_ref().take(SMALL_BODY as u64).read_to_end(&mut bytes);
            match more.map_err(|error| {
                Unread::Broken(format!("the body cannot be unpacked as its Content-Encoding says: {error}"))
            })? {
                0 => break,
                _ if bytes.len() > self.limit => return Err(Unread::TooLarge(self.limit)),
                more => self.buffer.grow(more)?,
            }
        }
        drop(unpacking);
        Ok(Self { bytes, packing: None, ..self })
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
