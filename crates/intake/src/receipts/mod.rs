//! Delivery reports: who may post them, and what they say of each recipient.

pub mod dsn;
pub mod messages;
mod mime;
mod outcome;
mod providers;
pub mod sns;

use std::time::Duration;

use data_encoding::{BASE64, HEXLOWER_PERMISSIVE};
use definition::{
    Algorithm, Provider, Receipts, Secret, Source,
    json_size::{JsonError, VALUE_LIMIT, parse_within},
};
use ring::signature::{ECDSA_P256_SHA256_ASN1, UnparsedPublicKey};
use rules::{Digest, Time};
use serde::Deserialize;
use serde_json::Value;

use super::source::{
    self, Sent, Unauthenticated,
    signature::{self, Window},
};
use crate::Headers;

pub use self::outcome::{RecipientOutcome, Rejected};
pub use rules::Tag;

/// Mailgun retries for eight hours.
pub const MAILGUN_TOLERANCE: Duration = Duration::from_secs(24 * 3600);

pub struct Posted {
    pub readings: Vec<RecipientOutcome>,
    pub claim: Option<Claim>,
}

/// A signed token and an event that the signature does not cover. Only the first event of a token is believed.
pub struct Claim {
    pub token: Digest,
    pub event: Digest,
}

/// Refuses what no body could put right. It does not replace the checks in [`read`].
pub fn check_headers(receipts: &Receipts, headers: &Headers, now: Time) -> Result<(), Rejected> {
    let checked = match receipts {
        Receipts::Imap(..) => return Err(Rejected::NotPosted),
        Receipts::Dsn(secrets) => signature::bearer(secrets, headers),
        Receipts::Webhook(Provider::Postmark, secrets) => signature::basic(secrets, headers),
        Receipts::Webhook(Provider::Resend, secrets) => {
            source::check_headers(&Source::standard_webhooks(secrets), &Sent::with(headers), now)
        }
        Receipts::Webhook(Provider::Sendgrid, _) => signed_by_sendgrid(&[], headers, &[]),
        // Its signature is in the body.
        Receipts::Webhook(Provider::Mailgun | Provider::Ses, _) | Receipts::Sns(_) => Ok(()),
        Receipts::Webhook(Provider::Brevo, secrets) => bearer_or_basic(secrets, headers),
    };
    Ok(checked.or_else(Unauthenticated::unless_about_body)?)
}

fn json(body: &[u8]) -> Result<Value, Rejected> {
    parse_within(body, VALUE_LIMIT).map_err(|error| match error {
        JsonError::TooManyValues(error) => Rejected::TooManyValues(error),
        JsonError::Invalid(error) => Rejected::NotJson(error),
    })
}

pub fn read(receipts: &Receipts, headers: &Headers, body: &[u8], now: Time) -> Result<Posted, Rejected> {
    let explain = |error: Unauthenticated| error.or_blame(receipts.unusable_secret());
    let readings = match receipts {
        Receipts::Imap(..) => return Err(Rejected::NotPosted),
        Receipts::Dsn(secrets) => {
            signature::bearer(secrets, headers)?;
            dsn::read(body)?
        }
        Receipts::Webhook(Provider::Postmark, secrets) => {
            signature::basic(secrets, headers)?;
            providers::postmark(&json(body)?)?
        }
        Receipts::Webhook(Provider::Resend, secrets) => {
            source::authenticate(&Source::standard_webhooks(secrets), &Sent::with(headers), body, now)?;
            providers::resend(&json(body)?)?
        }
        Receipts::Webhook(Provider::Sendgrid, keys) => {
            signed_by_sendgrid(keys, headers, body).map_err(explain)?;
            providers::sendgrid(&json(body)?)?
        }
        Receipts::Webhook(Provider::Brevo, secrets) => {
            bearer_or_basic(secrets, headers)?;
            providers::brevo(&json(body)?)?
        }
        // These need a certificate first: see `sns`.
        Receipts::Webhook(Provider::Ses, _) | Receipts::Sns(_) => return Err(Unauthenticated::WrongSignature.into()),
        Receipts::Webhook(Provider::Mailgun, secrets) => return read_mailgun(secrets, body, now),
    };
    Ok(Posted { readings, claim: None })
}

fn bearer_or_basic(secrets: &[Secret], headers: &Headers) -> Result<(), Unauthenticated> {
    signature::basic(secrets, headers).or_else(|_| signature::bearer(secrets, headers))
}

/// The signed time is not judged: a retry may keep its first signature, and a replay adds nothing.
fn signed_by_sendgrid(keys: &[Secret], headers: &Headers, body: &[u8]) -> Result<(), Unauthenticated> {
    let header = |name: &str| headers.get(&format!("x-twilio-email-event-webhook-{name}"));
    let missing = Unauthenticated::Missing("the header X-Twilio-Email-Event-Webhook-Signature or -Timestamp".into());
    let signature = header("signature").and_then(|signature| BASE64.decode(signature.as_bytes()).ok());
    let (signature, time) = signature.zip(header("timestamp")).ok_or(missing)?;
    let message = [time.as_bytes(), body].concat();
    let verifies = |key| UnparsedPublicKey::new(&ECDSA_P256_SHA256_ASN1, key).verify(&message, &signature).is_ok();
    keys.iter().filter_map(definition::sendgrid_key).any(verifies).then_some(()).ok_or(Unauthenticated::WrongSignature)
}

fn read_mailgun(secrets: &[Secret], body: &[u8], now: Time) -> Result<Posted, Rejected> {
    #[derive(Deserialize)]
    struct Seal {
        /// Text or a number.
        timestamp: Value,
        token: String,
        signature: String,
        /// Of a subaccount's report, under its parent's key.
        #[serde(rename = "parent-signature")]
        parent_signature: Option<String>,
    }
    let body = json(body)?;
    let seal =
        Seal::deserialize(&body["signature"]).map_err(|_| Unauthenticated::Missing("the field signature".into()))?;
    let timestamp = seal.timestamp.as_str().map_or_else(|| seal.timestamp.to_string(), str::to_owned);
    // The two are signed with nothing between them, so only together do they name the signature.
    let signed = format!("{timestamp}{}", seal.token);
    signature::signed(
        Algorithm::Sha256,
        signature::as_text(secrets),
        &[signed.as_bytes()],
        &HEXLOWER_PERMISSIVE,
        [&*seal.signature].into_iter().chain(seal.parent_signature.as_deref()),
    )?;
    Window { now, tolerance: MAILGUN_TOLERANCE }.admits(&timestamp)?;
    let event = &body["event-data"];
    let claim = Claim { token: Digest::of(signed.as_bytes()), event: providers::digest(event) };
    Ok(Posted { readings: providers::mailgun(event)?, claim: Some(claim) })
}
