//! Each sender's proof of origin, checked over the raw bytes and in constant time. Any one live secret is enough.

use std::time::Duration;

use data_encoding::{BASE64, Encoding, HEXLOWER_PERMISSIVE};
use definition::Secret;
use hmac::{Hmac, KeyInit, Mac};
use rules::Time;
use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;

use self::Unauthenticated::{Missing, Stale, WrongSecret, WrongSignature};
use super::{
    Headers,
    headers::{header, shopify_header, webhook_header},
};

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unauthenticated {
    #[error("{0} is missing or malformed")]
    Missing(&'static str),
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

pub fn bearer(secrets: &[Secret], headers: &Headers) -> Result<(), Unauthenticated> {
    let token = credentials(headers, "bearer").ok_or(Missing("the header Authorization: Bearer"))?;
    one_of(secrets, token.as_bytes())
}

/// The secret is the password. The user's name is not looked at.
pub fn basic(secrets: &[Secret], headers: &Headers) -> Result<(), Unauthenticated> {
    let pair = credentials(headers, "basic").and_then(|pair| BASE64.decode(pair.as_bytes()).ok());
    let password = pair.as_ref().and_then(|pair| pair.splitn(2, |byte| *byte == b':').nth(1));
    one_of(secrets, password.ok_or(Missing("the header Authorization: Basic"))?)
}

pub fn shopify(secrets: &[Secret], headers: &Headers, body: &[u8]) -> Result<(), Unauthenticated> {
    let signature = shopify_header(headers, "hmac-sha256").ok_or(Missing("the header X-Shopify-Hmac-Sha256"))?;
    signed(as_text(secrets), &[body], &BASE64, [signature])
}

pub fn github(secrets: &[Secret], headers: &Headers, body: &[u8]) -> Result<(), Unauthenticated> {
    let signature = header(headers, "x-hub-signature-256").and_then(|value| value.strip_prefix("sha256="));
    let signature = signature.ok_or(Missing("the header X-Hub-Signature-256"))?;
    signed(as_text(secrets), &[body], &HEXLOWER_PERMISSIVE, [signature])
}

pub fn stripe(secrets: &[Secret], headers: &Headers, body: &[u8], window: Window) -> Result<(), Unauthenticated> {
    let list = header(headers, "stripe-signature").unwrap_or_default();
    let values = |prefix: &'static str| list.split(',').filter_map(move |item| item.trim().strip_prefix(prefix));
    let time = values("t=").next().ok_or(Missing("the header Stripe-Signature"))?;
    signed(as_text(secrets), &[time.as_bytes(), b".", body], &HEXLOWER_PERMISSIVE, values("v1="))?;
    window.admits(time)
}

pub fn standard_webhooks(
    secrets: &[Secret],
    headers: &Headers,
    body: &[u8],
    window: Window,
) -> Result<(), Unauthenticated> {
    let list = webhook_header(headers, "signature").ok_or(Missing("the header webhook-signature or svix-signature"))?;
    let id = webhook_header(headers, "id").ok_or(Missing("the header webhook-id or svix-id"))?;
    let time = webhook_header(headers, "timestamp").ok_or(Missing("the header webhook-timestamp or svix-timestamp"))?;
    let signatures = list.split_whitespace().filter_map(|item| item.strip_prefix("v1,"));
    let keys = secrets.iter().filter_map(definition::webhook_key);
    signed(keys, &[id.as_bytes(), b".", time.as_bytes(), b".", body], &BASE64, signatures)?;
    window.admits(time)
}

fn credentials<'a>(headers: &'a Headers, scheme: &str) -> Option<&'a str> {
    let (given, credentials) = header(headers, "authorization")?.trim().split_once(' ')?;
    given.eq_ignore_ascii_case(scheme).then(|| credentials.trim_start())
}

/// Compares digests, so that not even a secret's length shows in the time taken.
fn one_of(secrets: &[Secret], given: &[u8]) -> Result<(), Unauthenticated> {
    let given = Sha256::digest(given);
    let known = as_text(secrets).any(|secret| Sha256::digest(secret)[..].ct_eq(&given[..]).into());
    known.then_some(()).ok_or(WrongSecret)
}

pub fn as_text(secrets: &[Secret]) -> impl Iterator<Item = &str> {
    secrets.iter().map(Secret::expose)
}

/// Whether any of the signatures is the HMAC-SHA256 of `parts` under any of the keys.
pub fn signed<'a>(
    mut keys: impl Iterator<Item = impl AsRef<[u8]>>,
    parts: &[&[u8]],
    encoding: &Encoding,
    signatures: impl IntoIterator<Item = &'a str>,
) -> Result<(), Unauthenticated> {
    let given: Vec<_> = signatures.into_iter().filter_map(|text| encoding.decode(text.as_bytes()).ok()).collect();
    let matches = keys.any(|key| {
        let mut mac = Hmac::<Sha256>::new_from_slice(key.as_ref()).expect("HMAC takes a key of any length");
        parts.iter().for_each(|part| mac.update(part));
        given.iter().any(|signature| mac.clone().verify_slice(signature).is_ok())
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
        let time: i64 = unix_seconds.parse().map_err(|_| Missing("the signed time"))?;
        (time.abs_diff(self.now.timestamp()) <= self.tolerance.as_secs()).then_some(()).ok_or(Stale(self.tolerance))
    }
}
