//! All that is known of one kind of source. It is read from a small file: one of `kinds`, or the user's own.

use std::{
    collections::BTreeMap,
    path::PathBuf,
    sync::{Arc, LazyLock},
};

use super::proof::{SenderProof, Signature};
use crate::{
    ConfigError, Item, KeyPart, Selector,
    pointer::parse_pointer,
    reader::{FileContext, Node},
};

macro_rules! kinds {
    ($($name:literal),*) => { &[$(($name, include_str!(concat!("kinds/", $name, ".toml")))),*] };
}

pub(super) const KINDS: &[(&str, &str)] = kinds!(
    "bearer",
    "url",
    "hmac",
    "shopify",
    "shopify-flow",
    "standard-webhooks",
    "stripe",
    "github",
    "typeform",
    "tally",
    "woocommerce",
    "calendly",
    "hubspot",
    "meta",
    "slack",
    "telegram"
);

/// In a header's name, `*` stands for the prefix of one of `families`.
#[derive(Clone, Debug)]
pub struct Sender {
    pub proof: SenderProof,
    pub families: Vec<String>,
    /// The key of a workflow that names none: the first of these whose parts are all there.
    pub identity: Vec<Vec<KeyPart>>,
    /// That in words.
    pub identity_is: Option<String>,
    /// A prefix that a part of the identity may come with or without.
    pub identity_strips: String,
    /// What the sender's own log calls a delivery.
    pub delivery_id: Option<KeyPart>,
    /// What it changes between deliveries of one event, which is never "other data".
    pub changing: Vec<String>,
    pub split: Option<Selector>,
    /// Further ones that describe an event.
    pub headers: Vec<String>,
    /// A conflict is answered 422. Most senders would retry, or drop their subscription, on anything but 200.
    pub tells_conflict: bool,
    pub gives_up_on_404: bool,
    /// The field of an unsigned form with which it tests the address.
    pub ping: Option<String>,
    pub echo: Option<Echo>,
    pub handshake: Option<Handshake>,
    pub answers: Option<Answers>,
}

/// A signed request that is no event, and is answered with one of its own fields.
#[derive(Clone, Debug)]
pub struct Echo {
    pub at: String,
    pub equals: String,
    pub field: String,
}

/// The parameters of a GET that brings the `verify_token`, and is answered with its challenge.
#[derive(Clone, Debug)]
pub struct Handshake {
    pub token: String,
    pub challenge: String,
}

/// A form's list of answers, which is offered by name too.
#[derive(Clone, Debug)]
pub struct Answers {
    pub list: String,
    /// An answer goes by each of these.
    pub names: Vec<String>,
    /// The first that an answer has.
    pub values: Vec<String>,
    /// What a list of choices gains, if the answer has it.
    pub other: Option<String>,
    /// Where an answer lists its choices, and where each has its id and its words.
    pub options: Option<[String; 3]>,
}

const KEYS: &[&str] = &[
    "secret_in",
    "secret_is_encoded",
    "families",
    "identity",
    "identity_is",
    "identity_strips",
    "delivery_id",
    "changing",
    "split",
    "headers",
    "tells_conflict",
    "gives_up_on_404",
    "ping",
    "echo",
    "handshake",
    "answers",
];

impl Sender {
    pub fn kinds() -> impl Iterator<Item = &'static str> {
        KINDS.iter().map(|(name, _)| *name)
    }

    /// Those that need no setting from a workflow, by name.
    pub fn built_in() -> &'static BTreeMap<&'static str, Arc<Self>> {
        static ALL: LazyLock<BTreeMap<&str, Arc<Sender>>> = LazyLock::new(|| {
            let context = FileContext::new(PathBuf::new(), &|_| None);
            let read = |text| Sender::parse(&Item::root(&Node::parse(text)?, &context));
            KINDS.iter().filter_map(|(name, text)| Some((*name, Arc::new(read(text).ok()?)))).collect()
        });
        &ALL
    }

    pub(super) fn parse(item: &Item) -> Result<Self, ConfigError> {
        item.only(&[KEYS, Signature::KEYS].concat())?;
        let flag = |key| item.optional(key, Item::flag).map(Option::unwrap_or_default);
        let list = |key, read: fn(&Item) -> Result<String, ConfigError>| {
            item.optional(key, |list| list.each(read)).map(Option::unwrap_or_default)
        };
        let identity = item.optional("identity", |keys| keys.each(|key| key.each(parse_part)))?.unwrap_or_default();
        if identity.iter().any(Vec::is_empty) {
            return Err(item.error_at("identity", r#"has an empty key: write one such as [["/id"]]"#));
        }
        Ok(Self {
            proof: SenderProof::parse(item)?,
            families: list("families", |it| it.string())?,
            identity,
            identity_is: item.optional("identity_is", Item::string)?,
            identity_strips: item.optional("identity_strips", Item::string)?.unwrap_or_default(),
            delivery_id: item.optional("delivery_id", parse_part)?,
            changing: list("changing", parse_pointer)?,
            split: item.optional("split", Selector::parse_elements)?,
            headers: list("headers", |it| header_pattern(it, it.text()?))?,
            tells_conflict: flag("tells_conflict")?,
            gives_up_on_404: flag("gives_up_on_404")?,
            ping: item.optional("ping", Item::string)?,
            echo: item.optional("echo", |echo| {
                let [at, equals, field] = texts(echo, ["at", "equals", "field"])?;
                Ok(Echo { at, equals, field })
            })?,
            handshake: item.optional("handshake", |handshake| {
                texts(handshake, ["token", "challenge"]).map(|[token, challenge]| Handshake { token, challenge })
            })?,
            answers: item.optional("answers", Answers::parse)?,
        })
    }

    /// Each name that a header's pattern stands for.
    pub fn spellings(&self, pattern: &str) -> Vec<String> {
        match pattern.strip_prefix('*') {
            Some(name) => self.families.iter().map(|family| format!("{family}{name}")).collect(),
            None => vec![pattern.to_owned()],
        }
    }

    /// In lower case: those that identify or describe an event.
    pub fn telling_headers(&self) -> impl Iterator<Item = String> {
        let parts = self.identity.iter().flatten().chain(&self.delivery_id).filter_map(KeyPart::header);
        let patterns = parts.chain(self.headers.iter().map(String::as_str));
        patterns.flat_map(|pattern| self.spellings(pattern)).map(|name| name.to_lowercase())
    }
}

impl Answers {
    fn parse(item: &Item) -> Result<Self, ConfigError> {
        item.only(&["list", "name", "value", "other", "options"])?;
        Ok(Self {
            list: parse_pointer(&item.need("list", r#""/fields""#)?)?,
            names: item.need("name", r#""/label""#)?.each(parse_pointer)?,
            values: item.need("value", r#""/value""#)?.each(parse_pointer)?,
            other: item.optional("other", parse_pointer)?,
            options: item.optional("options", |options| texts(options, ["list", "id", "text"]))?,
        })
    }
}

fn texts<const N: usize>(table: &Item, keys: [&str; N]) -> Result<[String; N], ConfigError> {
    table.only(&keys)?;
    let mut texts = keys.map(str::to_owned);
    texts.iter_mut().try_for_each(|key| table.need(key, r#""...""#)?.string().map(|text| *key = text))?;
    Ok(texts)
}

fn parse_part(item: &Item) -> Result<KeyPart, ConfigError> {
    match item.text()?.strip_prefix("header:") {
        Some(name) => header_pattern(item, name).map(KeyPart::Header),
        None => parse_pointer(item).map(KeyPart::Pointer),
    }
}

/// As it was written, for messages.
pub(super) fn header_pattern(item: &Item, name: &str) -> Result<String, ConfigError> {
    item.header_name(name).map(|_| name.trim().to_owned())
}
