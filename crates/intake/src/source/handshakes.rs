//! Requests with which a sender tests an address. None is an event.

use definition::{Sender, Source};
use serde_json::{Value, json};

use super::{Unauthenticated, headers::header_of, signature::one_of};
use crate::Headers;

pub const LONGEST_PING: usize = 4096;

pub fn is_ping(source: &Source, body: &[u8]) -> bool {
    let is_form = body.len() <= LONGEST_PING && !body.trim_ascii_start().starts_with(b"{") && !body.starts_with(b"[");
    source.sender.ping.as_ref().is_some_and(|field| is_form && form_urlencoded::parse(body).any(|it| it.0 == *field))
}

/// The answer to signed `data` that asks for one of its own fields back.
pub fn echo(source: &Source, data: &Value) -> Option<Value> {
    let echo =
        source.sender.echo.as_ref().filter(|echo| data.pointer(&echo.at).is_some_and(|it| *it == echo.equals))?;
    Some(json!({ &echo.field: data.get(&echo.field) }))
}

/// The challenge in the query of a GET, if it has one.
pub fn answer_handshake(source: &Source, query: &str) -> Result<Option<String>, Unauthenticated> {
    let Some(handshake) = &source.sender.handshake else { return Ok(None) };
    let parameter = |name: &str| form_urlencoded::parse(query.as_bytes()).find(|it| it.0 == name).map(|it| it.1);
    let Some(challenge) = parameter(&handshake.challenge) else { return Ok(None) };
    one_of(source.verify_token.as_slice(), parameter(&handshake.token).unwrap_or_default().as_bytes())?;
    Ok(Some(challenge.into_owned()))
}

/// Whether a request for no known workflow comes from a sender that would switch its webhook off at a 404.
pub fn gives_up_on_404(headers: &Headers) -> bool {
    let has_signed = |sender: &Sender| sender.proof.signature().and_then(|it| header_of(sender, headers, &it.header));
    Sender::built_in().values().any(|sender| sender.gives_up_on_404 && has_signed(sender).is_some())
}
