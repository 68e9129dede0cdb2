//! Who sent an event, and which request the sender says it is.

mod answers;
mod handshakes;
mod headers;
pub(super) mod signature;

use definition::{KeyPart, Sender, SenderProof, Source};
use rules::Time;
use serde_json::Value;

use self::headers::header_of;
use super::Headers;

pub(super) use self::answers::add_answers;
pub use self::{
    handshakes::{LONGEST_PING, answer_handshake, echo, gives_up_on_404, is_ping},
    signature::Unauthenticated,
};

/// A request, without its body. It can hold a secret.
#[derive(Default)]
pub struct Sent {
    pub headers: Headers,
    /// As the sender has it.
    pub url: String,
    pub secret_in_address: Option<String>,
}

impl Sent {
    pub fn with(headers: &Headers) -> Self {
        Self { headers: headers.clone(), ..Self::default() }
    }
}

pub fn authenticate(source: &Source, sent: &Sent, body: &[u8], now: Time) -> Result<(), Unauthenticated> {
    verify(source, sent, body, now).map_err(|error| error.or_blame(source.unusable_secret()))
}

/// Refuses what no body could put right. It does not replace [`authenticate`].
pub fn check_headers(source: &Source, sent: &Sent, now: Time) -> Result<(), Unauthenticated> {
    verify(source, sent, &[], now).or_else(Unauthenticated::unless_about_body)
}

fn verify(source: &Source, sent: &Sent, body: &[u8], now: Time) -> Result<(), Unauthenticated> {
    match &source.sender.proof {
        SenderProof::Secret(places) => signature::secret(&source.secrets, places, sent),
        SenderProof::Signature(scheme) => {
            let window = signature::Window { now, tolerance: source.tolerance };
            signature::signature(&source.sender, scheme, &source.secrets, (sent, body), window)
        }
    }
}

/// The key of a workflow that names none. None makes the arrival keyless.
pub fn identity(source: &Source, headers: &Headers, data: &Value) -> Option<Vec<String>> {
    let sender = &*source.sender;
    let part =
        |part| read(sender, part, headers, data).map(|it| it.strip_prefix(&sender.identity_strips).unwrap_or(it));
    sender.identity.iter().find_map(|parts| parts.iter().map(|it| part(it).map(str::to_owned)).collect())
}

/// What the sender's own log calls this delivery.
pub fn delivery_id(source: &Source, headers: &Headers, data: &Value) -> Option<String> {
    read(&source.sender, source.sender.delivery_id.as_ref()?, headers, data).map(str::to_owned)
}

fn read<'a>(sender: &Sender, part: &KeyPart, headers: &'a Headers, data: &'a Value) -> Option<&'a str> {
    match part {
        KeyPart::Header(pattern) => header_of(sender, headers, pattern),
        KeyPart::Pointer(pointer) => match data.pointer(pointer)? {
            Value::String(text) if !text.trim().is_empty() => Some(text),
            Value::Number(number) => Some(number.as_str()),
            _ => None,
        },
    }
}
