//! Each sender's proof of origin, checked over the raw bytes and in constant time. Any one live secret is enough.

use std::{collections::BTreeSet, time::Duration};
use url::Url;

use data_encoding::{BASE64, Encoding, HEXLOWER_PERMISSIVE};
use definition::{
    Algorithm, Secret, SecretPlace, Sender, Signature, SignatureEncoding, Signed, TimePlace, webhook_key,
};
use percent_encoding::percent_decode_str;
use ring::hmac;
use rules::Time;
use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;

use self::Unauthenticated::{Missing, Stale, WrongSecret, WrongSignature};
use super::{
    Headers, Sent,
    headers::{header, header_of},
};

/// They are sorted before it is known who sent them.
const MOST_SIGNED_FIELDS: usize = 10_000;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unauthenticated {
    #[error("{0} is missing or malformed")]
    Missing(String),
    #[error("the secret is wrong")]
    WrongSecret,
    #[error("the signature does not match: the secret is wrong, or the body was changed on its way")]
    WrongSignature,
    #[error("the signed time is more than {} s from this server's clock", .0.as_secs())]
    Stale(Duration),
    #[error("{0}")]
    UnusableSecret(&'static str),
}

impl Unauthenticated {
    /// For a check that was made before the body came.
    pub fn unless_about_body(self) -> Result<(), Self> {
        if self == WrongSignature { Ok(()) } else { Err(self) }
    }

    /// A secret that can verify nothing is the likelier cause of a mismatch.
    pub fn or_blame(self, unusable_secret: Option<&'static str>) -> Self {
        unusable_secret.filter(|_| self == WrongSignature).map_or(self, Self::UnusableSecret)
    }
}

/// In any of `places`. If it is in none, the first is the one to ask for.
pub fn secret(secrets: &[Secret], places: &[SecretPlace], sent: &Sent) -> Result<(), Unauthenticated> {
    let tries = places.iter().map(|place| match place {
        SecretPlace::Bearer => bearer(secrets, &sent.headers),
        SecretPlace::Basic => basic(secrets, &sent.headers),
        SecretPlace::Address => {
            given(secrets, sent.secret_in_address.as_deref(), "the secret at the end of the address")
        }
        SecretPlace::Header(name) => given(secrets, header(&sent.headers, name), &format!("the header {name}")),
    });
    let rank = |tried: &Result<_, _>| (tried.is_err(), matches!(tried, Err(Missing(_))));
    tries.min_by_key(rank).unwrap_or(Err(WrongSecret))
}

fn given(secrets: &[Secret], text: Option<&str>, place: &str) -> Result<(), Unauthenticated> {
    one_of(secrets, text.ok_or_else(|| Missing(place.to_owned()))?.trim().as_bytes())
}

pub fn bearer(secrets: &[Secret], headers: &Headers) -> Result<(), Unauthenticated> {
    given(secrets, credentials(headers, "bearer"), "the header Authorization: Bearer")
}

/// The secret is the password. The user's name is not looked at.
pub fn basic(secrets: &[Secret], headers: &Headers) -> Result<(), Unauthenticated> {
    let pair = credentials(headers, "basic").and_then(|pair| BASE64.decode(pair.as_bytes()).ok());
    let password = pair.as_ref().and_then(|pair| pair.splitn(2, |byte| *byte == b':').nth(1));
    one_of(secrets, password.ok_or_else(|| Missing("the header Authorization: Basic".to_owned()))?)
}

pub fn signature(
    sender: &Sender,
    scheme: &Signature,
    secrets: &[Secret],
    (sent, body): (&Sent, &[u8]),
    window: Window,
) -> Result<(), Unauthenticated> {
    let missing = |pattern: &str| Missing(format!("the header {}", sender.spellings(pattern).join(" or ")));
    let value = |pattern: &str| header_of(sender, &sent.headers, pattern).ok_or_else(|| missing(pattern));
    let whole = value(&scheme.header)?;
    let items: Vec<_> = scheme.separator.as_ref().map_or(vec![whole], |it| whole.split(it.as_str()).collect());
    let listed = |prefix: &str| Vec::from_iter(items.iter().filter_map(|item| item.trim().strip_prefix(prefix)));
    let time = match &scheme.time {
        Some(TimePlace::Header(pattern)) => Some(value(pattern)?),
        Some(TimePlace::Listed(prefix)) => Some(*listed(prefix).first().ok_or_else(|| missing(&scheme.header))?),
        None => None,
    };
    let signatures = Some(listed(&scheme.prefix)).filter(|it| !it.is_empty()).ok_or_else(|| missing(&scheme.header))?;
    let key =
        |secret: &Secret| if scheme.secret_is_encoded { webhook_key(secret) } else { Some(secret.expose().into()) };
    let encoding = if scheme.encoding == SignatureEncoding::Hex { &HEXLOWER_PERMISSIVE } else { &BASE64 };
    let fields = if scheme.signed.contains(&Signed::Fields) { sorted_fields(body) } else { String::new() };
    let holds_for = |url: &str| {
        let parts = scheme.signed.iter().map(|part| match part {
            Signed::Text(text) => Ok(text.as_bytes()),
            Signed::Body => Ok(body),
            Signed::Fields => Ok(fields.as_bytes()),
            Signed::Time => Ok(time.unwrap_or_default().as_bytes()),
            Signed::Url => Ok(url.as_bytes()),
            Signed::Header(pattern) => value(pattern).map(str::as_bytes),
        });
        let parts = parts.collect::<Result<Vec<_>, _>>()?;
        signed(scheme.algorithm, secrets.iter().filter_map(key), &parts, encoding, signatures.iter().copied())
    };
    // Some senders sign the address with its escapes decoded, or without its port.
    match holds_for(&sent.url) {
        Err(_) if scheme.signed.contains(&Signed::Url) => {
            let decoded = holds_for(&percent_decode_str(&sent.url).decode_utf8_lossy());
            decoded.or_else(|wrong| holds_for(without_port(&sent.url).ok_or(wrong)?.as_str()))?
        }
        verdict => verdict?,
    }
    let per_second = if scheme.time_in_milliseconds { 1000 } else { 1 };
    time.map_or(Ok(()), |time| window.admits_in(time, per_second))
}

fn without_port(url: &str) -> Option<Url> {
    let mut url = Url::parse(url).ok()?;
    url.set_port(None).ok().map(|()| url)
}

/// With nothing between them.
fn sorted_fields(form: &[u8]) -> String {
    let fields: BTreeSet<_> = form_urlencoded::parse(form).take(MOST_SIGNED_FIELDS + 1).collect();
    // No signature covers the rest, so none may hold.
    let excess = form_urlencoded::parse(form).nth(MOST_SIGNED_FIELDS).map(|_| String::from_utf8_lossy(form));
    fields.into_iter().flat_map(|(name, value)| [name, value]).chain(excess).collect()
}

fn credentials<'a>(headers: &'a Headers, scheme: &str) -> Option<&'a str> {
    let (given, credentials) = header(headers, "authorization")?.trim().split_once(' ')?;
    given.eq_ignore_ascii_case(scheme).then(|| credentials.trim_start())
}

/// Compares digests, so that not even a secret's length shows in the time taken.
pub(super) fn one_of(secrets: &[Secret], given: &[u8]) -> Result<(), Unauthenticated> {
    let given = Sha256::digest(given);
    let known = as_text(secrets).any(|secret| Sha256::digest(secret)[..].ct_eq(&given[..]).into());
    known.then_some(()).ok_or(WrongSecret)
}

pub fn as_text(secrets: &[Secret]) -> impl Iterator<Item = &str> {
    secrets.iter().map(Secret::expose)
}

/// Whether any of the signatures is the HMAC of `parts` under any of the keys.
pub fn signed<'a>(
    algorithm: Algorithm,
    mut keys: impl Iterator<Item = impl AsRef<[u8]>>,
    parts: &[&[u8]],
    encoding: &Encoding,
    signatures: impl IntoIterator<Item = &'a str>,
) -> Result<(), Unauthenticated> {
    let given: Vec<_> = signatures.into_iter().filter_map(|text| encoding.decode(text.as_bytes()).ok()).collect();
    let algorithm = match algorithm {
        Algorithm::Sha1 => hmac::HMAC_SHA1_FOR_LEGACY_USE_ONLY,
        Algorithm::Sha256 => hmac::HMAC_SHA256,
        Algorithm::Sha512 => hmac::HMAC_SHA512,
    };
    let matches = keys.any(|key| {
        let mut mac = hmac::Context::with_key(&hmac::Key::new(algorithm, key.as_ref()));
        parts.iter().for_each(|part| mac.update(part));
        let right = mac.sign();
        given.iter().any(|signature| signature.ct_eq(right.as_ref()).into())
    });
    matches.then_some(()).ok_or(WrongSignature)
}

/// The signed times that are believed: `tolerance` either side of `now`.
#[derive(Clone, Copy)]
pub struct Window {
    pub now: Time,
    pub tolerance: Duration,
}

impl Window {
    pub fn admits(self, unix_seconds: &str) -> Result<(), Unauthenticated> {
        self.admits_in(unix_seconds, 1)
    }

    fn admits_in(self, unix_time: &str, per_second: i64) -> Result<(), Unauthenticated> {
        let time = unix_time.parse::<i64>().map_err(|_| Missing("the signed time".to_owned()))? / per_second;
        (time.abs_diff(self.now.timestamp()) <= self.tolerance.as_secs()).then_some(()).ok_or(Stale(self.tolerance))
    }
}
