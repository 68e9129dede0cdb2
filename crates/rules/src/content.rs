//! What a stage sends, frozen.

use super::Attachment;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Digest, Reference};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Content {
    /// For `http` and `external` stages.
    Request(Request),
    Mail(Mail),
    Query(Query),
    Prompt(Prompt),
}

/// What a read asks a service.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Query {
    pub method: String,
    /// With its query string, already percent-encoded.
    pub path: String,
    /// JSON text.
    pub body: Option<String>,
}

/// What a read asks a model.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Prompt {
    pub instructions: Option<String>,
    pub text: String,
    /// With none, the whole answer is kept as the field [`Self::TEXT`].
    pub fields: Vec<(String, AnswerField)>,
}

impl Prompt {
    pub const TEXT: &str = "text";
}

/// What one field of a model's answer must be.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum AnswerField {
    Text,
    Number,
    Boolean,
    OneOf(Vec<String>),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Request {
    /// Already percent-encoded. Empty for an `external` stage.
    pub path: String,
    /// JSON text: the exact bytes of every send of this version.
    pub body: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mail {
    /// A mailbox: `hello@example.com` or `Shop <hello@example.com>`. So are the entries of each list.
    pub from: String,
    pub to: Vec<String>,
    pub cc: Vec<String>,
    pub subject: String,
    pub text: String,
    pub html: Option<String>,
    // Left out when empty, so that the digest of a mail without them never changes.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub reply_to: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub bcc: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub attachments: Vec<Attachment>,
}

impl Content {
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("strings and lists always serialise")
    }

    pub fn is_read(&self) -> bool {
        matches!(self, Self::Query(_) | Self::Prompt(_))
    }

    pub fn digest(&self) -> Digest {
        Digest::of(self.to_json().as_bytes())
    }

    /// Whether each field in which `earlier` carries `reference` is unchanged. Look-ups and unique references read those.
    pub fn keeps_reference_of(&self, earlier: &Self, reference: &Reference) -> bool {
        fn kept(old: &Value, new: &Value, reference: &Reference) -> bool {
            match old {
                // The prose around it may change.
                Value::String(text) if text.split_whitespace().count() > 1 && reference.is_word_of(text) => {
                    new.as_str().is_some_and(|new| reference.is_word_of(new))
                }
                Value::String(text) => !text.contains(reference.as_str()) || old == new,
                Value::Array(items) => items.iter().enumerate().all(|(at, item)| kept(item, &new[at], reference)),
                Value::Object(fields) => fields.iter().all(|(name, field)| kept(field, &new[name], reference)),
                _ => true,
            }
        }
        let (Self::Request(old), Self::Request(new)) = (earlier, self) else { return true };
        let parts = |request: &Request| json!([request.path, serde_json::from_str::<Value>(&request.body).ok()]);
        kept(&parts(old), &parts(new), reference)
    }

    pub fn attachments(&self) -> &[Attachment] {
        if let Self::Mail(mail) = self { &mail.attachments } else { &[] }
    }

    /// The bare address of each recipient, once.
    pub fn recipients(&self) -> Vec<String> {
        let Self::Mail(mail) = self else { return Vec::new() };
        let mut addresses: Vec<String> = Vec::new();
        for address in mail.to.iter().chain(&mail.cc).chain(&mail.bcc).map(|mailbox| bare_address(mailbox)) {
            if !addresses.iter().any(|known| known.eq_ignore_ascii_case(address)) {
                addresses.push(address.to_owned());
            }
        }
        addresses
    }
}

/// The address in a mailbox that has already been validated.
pub fn bare_address(mailbox: &str) -> &str {
    mailbox.strip_suffix('>').and_then(|rest| rest.rsplit_once('<')).map_or(mailbox, |(_, address)| address)
}
