//! Reading a program's request, within limits of size and time.

use std::time::Duration;

use actix_web::{
    HttpRequest,
    http::{StatusCode, header},
    web::{Bytes, Payload},
};

use super::problem::Problem;
use crate::intake::Headers;

/// A client that sends its body more slowly than this is cut off.
pub const BODY_TIME_LIMIT: Duration = Duration::from_secs(30);

pub async fn read_body(request: &HttpRequest, payload: Payload, limit: usize) -> Result<Bytes, Problem> {
    let too_large = || {
        let detail = format!("the body is larger than the limit of {limit} bytes");
        Problem::new(StatusCode::PAYLOAD_TOO_LARGE, "too_large", detail)
    };
    let text_of = |name| request.headers().get(name).and_then(|value| value.to_str().ok());
    if text_of(header::CONTENT_LENGTH).and_then(|length| length.parse::<usize>().ok()).is_some_and(|it| it > limit) {
        return Err(too_large());
    }
    if let Some(coding) = text_of(header::CONTENT_ENCODING).filter(|coding| !coding.eq_ignore_ascii_case("identity")) {
        let detail = format!("the body is compressed ({coding}); send it without a Content-Encoding");
        return Err(Problem::new(StatusCode::BAD_REQUEST, "unreadable", detail));
    }
    match tokio::time::timeout(BODY_TIME_LIMIT, payload.to_bytes_limited(limit)).await {
        Ok(Ok(Ok(body))) => Ok(body),
        Ok(Ok(Err(error))) => Err(Problem::new(StatusCode::BAD_REQUEST, "unreadable", error)),
        Ok(Err(_)) => Err(too_large()),
        Err(_) => {
            let detail = format!("the body did not arrive within {} seconds", BODY_TIME_LIMIT.as_secs());
            Err(Problem::new(StatusCode::REQUEST_TIMEOUT, "too_slow", detail))
        }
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
