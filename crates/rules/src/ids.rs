//! Identities, and how each derives from another.

use std::{borrow::Borrow, fmt, sync::Arc};

use data_encoding::BASE32_DNSSEC;
use hmac::{Hmac, KeyInit, Mac};
use serde::{Deserialize, Serialize};
use sha2::Sha256;

macro_rules! text_id {
    ($($(#[$meta:meta])* $name:ident),* $(,)?) => {$(
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[serde(transparent)]
        pub struct $name(Arc<str>);

        impl $name {
            pub fn new(text: impl AsRef<str>) -> Self {
                Self(text.as_ref().into())
            }

            pub fn as_str(&self) -> &str {
                &self.0
            }
        }

        impl Borrow<str> for $name {
            fn borrow(&self) -> &str {
                &self.0
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(&self.0)
            }
        }
    )*};
}

text_id! {
    /// `op_` and 24 characters that reveal nothing of the key.
    OperationId,
    /// Names its operation, so that a report needs nothing else.
    AttemptId,
    /// An event (`evt_`), or data that a person supplied in its place (`cor_`).
    PayloadId,
    /// What the destination stores so that we can recognise our own effect: `cst-<operation>-<stage>`.
    Reference,
    /// The workflow's `id`, which outlives a rename.
    WorkflowId,
    StageName,
    DestinationName,
    /// One of the kinds of record that a destination makes.
    ActionName,
    AccountName,
    /// In lower case. Parse one that a person typed.
    TeamName,
    /// 120 bits of SHA-256, in base 32.
    Digest,
}

const HASH_BYTES: usize = 15;
const HASH_CHARS: usize = 24;

fn is_hash(text: &str) -> bool {
    text.len() == HASH_CHARS && text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'v'))
}

impl Digest {
    pub fn of(bytes: &[u8]) -> Self {
        Self::new(BASE32_DNSSEC.encode(&<Sha256 as sha2::Digest>::digest(bytes)[..HASH_BYTES]))
    }
}

/// The installation's secret. Digests made with it cannot be reversed by guessing at keys or data.
#[derive(Clone)]
pub struct IdSecret(Hmac<Sha256>);

impl IdSecret {
    pub fn new(secret: &[u8]) -> Self {
        Self(Hmac::new_from_slice(secret).expect("HMAC takes a key of any length"))
    }

    /// Each part is preceded by its length, so `["ab", "c"]` and `["a", "bc"]` differ.
    pub fn digest<'a>(&self, purpose: &'a str, parts: impl IntoIterator<Item = &'a str>) -> Digest {
        let mut mac = self.0.clone();
        for part in std::iter::once(purpose).chain(parts) {
            mac.update(&(part.len() as u64).to_be_bytes());
            mac.update(part.as_bytes());
        }
        Digest::new(BASE32_DNSSEC.encode(&mac.finalize().into_bytes()[..HASH_BYTES]))
    }
}

impl OperationId {
    /// The same on every retry, and after a restore from backup.
    pub fn for_key(secret: &IdSecret, workflow: &WorkflowId, key: &[String]) -> Self {
        let parts = std::iter::once(workflow.as_str()).chain(key.iter().map(String::as_str));
        Self::from_hash(secret.digest("operation", parts).as_str())
    }

    /// For the effect of one item. `owner` is the [`item_owner`](crate::Operation::item_owner).
    pub fn for_item(secret: &IdSecret, owner: &Self, stage: &StageName, key: &str) -> Self {
        Self::from_hash(secret.digest("item", [owner.as_str(), stage.as_str(), key]).as_str())
    }

    /// For the one effect of all the workflow's requests that have this value of `once_per`.
    pub fn for_shared(secret: &IdSecret, workflow: &WorkflowId, stage: &StageName, key: &str) -> Self {
        Self::from_hash(secret.digest("shared", [workflow.as_str(), stage.as_str(), key]).as_str())
    }

    /// For an operation that no key identifies: keyless, split off or reissued.
    pub fn fresh(entropy: [u8; HASH_BYTES]) -> Self {
        Self::from_hash(&BASE32_DNSSEC.encode(&entropy))
    }

    pub fn parse(text: &str) -> Option<Self> {
        text.strip_prefix("op_").filter(|hash| is_hash(hash)).map(Self::from_hash)
    }

    fn from_hash(hash: &str) -> Self {
        Self::new(format!("op_{hash}"))
    }

    fn hash(&self) -> &str {
        self.as_str().trim_start_matches("op_")
    }
}

impl AttemptId {
    /// The entropy keeps an id from being used again after a restore from backup.
    pub fn of(operation: &OperationId, number: u32, entropy: u32) -> Self {
        Self::new(format!("att_{}_{number}_{entropy:x}", operation.hash()))
    }

    pub fn operation(&self) -> Option<OperationId> {
        let (hash, _) = self.as_str().strip_prefix("att_")?.split_once('_')?;
        is_hash(hash).then(|| OperationId::from_hash(hash))
    }
}

impl Reference {
    /// Whether `text` has it whole, and not as the start of another stage's.
    pub fn is_word_of(&self, text: &str) -> bool {
        text.split(|it: char| !it.is_ascii_alphanumeric() && it != '-' && it != '_').any(|word| word == self.as_str())
    }

    pub fn of(operation: &OperationId, stage: &StageName) -> Self {
        Self::new(format!("cst-{}-{stage}", operation.hash()))
    }

    pub fn parts(&self) -> Option<(OperationId, StageName)> {
        let (hash, stage) = self.as_str().strip_prefix("cst-")?.split_once('-')?;
        (is_hash(hash) && !stage.is_empty()).then(|| (OperationId::from_hash(hash), StageName::new(stage)))
    }

    /// Names one version of the content: the idempotency key, and the left half of a Message-ID.
    pub fn versioned(&self, version: u32) -> String {
        format!("{self}.v{version}")
    }
}

/// Who did something.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Actor {
    Worker,
    /// Stands in for a send that a restored backup may have forgotten.
    Restore,
    Person(AccountName),
    Token(String),
}

impl Actor {
    pub fn name(&self) -> &str {
        match self {
            Self::Worker | Self::Restore => self.kind(),
            Self::Person(name) => name.as_str(),
            Self::Token(name) => name,
        }
    }

    pub fn kind(&self) -> &'static str {
        match self {
            Self::Worker => "worker",
            Self::Restore => "restore",
            Self::Person(_) => "person",
            Self::Token(_) => "token",
        }
    }

    /// The inverse of [`Self::kind`] and [`Self::name`].
    pub fn from_parts(kind: &str, name: &str) -> Self {
        match kind {
            "person" => Self::Person(AccountName::new(name)),
            "token" => Self::Token(name.to_owned()),
            "restore" => Self::Restore,
            _ => Self::Worker,
        }
    }

    pub fn person(&self) -> Option<&AccountName> {
        match self {
            Self::Person(name) => Some(name),
            _ => None,
        }
    }
}

/// An id that sorts by time, so that new rows share index pages.
pub fn sortable_id(prefix: &str, now: crate::Time, random: [u8; 8]) -> String {
    let bytes = [&now.timestamp_micros().to_be_bytes()[1..], &random].concat();
    format!("{prefix}_{}", BASE32_DNSSEC.encode(&bytes))
}

/// The configured workflows' ids, by their names.
pub type WorkflowNames = std::collections::BTreeMap<String, WorkflowId>;
