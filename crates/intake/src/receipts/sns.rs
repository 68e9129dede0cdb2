//! Amazon SES's events, in the messages that SNS signs.

use data_encoding::BASE64;
use definition::SnsTopic;
use ring::signature::{RSA_PKCS1_2048_8192_SHA1_FOR_LEGACY_USE_ONLY, RSA_PKCS1_2048_8192_SHA256, UnparsedPublicKey};
use serde_json::Value;
use url::Url;
use x509_cert::{Certificate, der::DecodePem};

use super::{RecipientOutcome, Rejected, json, providers};
use crate::source::Unauthenticated;

/// In the order in which they are signed.
const SIGNED: [&str; 8] = ["Message", "MessageId", "Subject", "SubscribeURL", "Timestamp", "Token", "TopicArn", "Type"];

/// A message that names our topic, and is not yet believed.
pub struct Unverified {
    fields: Value,
    /// At the topic's own SNS.
    pub certificate: Url,
}

pub enum Verified {
    Reports(Vec<RecipientOutcome>),
    /// SNS asks whether we want the topic. A visit to this address, at its own host, says so.
    Subscription(Url),
}

/// The RSA key in a certificate. That it came from SNS over TLS is what makes it SNS's.
pub fn key_in(pem: &str) -> Option<Vec<u8>> {
    let certificate = Certificate::from_pem(pem.trim()).ok()?;
    certificate.tbs_certificate.subject_public_key_info.subject_public_key.as_bytes().map(<[u8]>::to_vec)
}

impl Unverified {
    pub fn read(topic: &SnsTopic, body: &[u8]) -> Result<Self, Rejected> {
        let fields = json(body)?;
        if !fields["Signature"].is_string() {
            return Err(Unauthenticated::Missing("the field Signature (turn raw message delivery off)".into()).into());
        }
        if fields["TopicArn"] != topic.arn.as_str() {
            return Err(Rejected::OtherTopic("it names another"));
        }
        let certificate = fields["SigningCertURL"].as_str().and_then(|address| topic.own_address(address));
        // Keys are kept by address, so one certificate must not have endless addresses.
        let is_bare = |url: &Url| url.query().is_none() && url.fragment().is_none();
        let certificate = certificate.filter(|url| url.path().ends_with(".pem") && is_bare(url));
        Ok(Self { certificate: certificate.ok_or(Rejected::OtherTopic("its certificate is not at SNS"))?, fields })
    }

    /// The signed time is not judged: a retry keeps its signature, and a replay adds nothing.
    pub fn verify(&self, topic: &SnsTopic, key: &[u8]) -> Result<Verified, Rejected> {
        let text = |name: &str| self.fields[name].as_str();
        let algorithm = match text("SignatureVersion") {
            Some("1") => &RSA_PKCS1_2048_8192_SHA1_FOR_LEGACY_USE_ONLY,
            _ => &RSA_PKCS1_2048_8192_SHA256,
        };
        let signed: String = SIGNED.iter().filter_map(|name| Some(format!("{name}\n{}\n", text(name)?))).collect();
        let signature = BASE64.decode(text("Signature").unwrap_or_default().as_bytes()).unwrap_or_default();
        let verified = UnparsedPublicKey::new(algorithm, key).verify(signed.as_bytes(), &signature);
        verified.map_err(|_| Unauthenticated::WrongSignature)?;
        match (text("Type"), text("Message").map(|event| json(event.as_bytes()))) {
            (Some("SubscriptionConfirmation"), _) => {
                let address = text("SubscribeURL").and_then(|address| topic.own_address(address));
                address.map(Verified::Subscription).ok_or(Rejected::OtherTopic("it would be confirmed elsewhere"))
            }
            (Some("Notification"), Some(Ok(event))) => providers::ses(&event).map(Verified::Reports),
            // Such as the sentence with which SES tests a new topic.
            _ => Ok(Verified::Reports(Vec::new())),
        }
    }
}
