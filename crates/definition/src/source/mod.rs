//! A workflow's `source`: who sends its events, and how they prove it.

mod proof;
mod sender;

use std::{path::Path, sync::Arc, time::Duration};

use data_encoding::BASE64_NOPAD;

use self::sender::KINDS;
use super::{
    ConfigError, Item, Secret, presets,
    reader::{Node, advice},
};

pub use self::{
    proof::{Algorithm, SecretPlace, SenderProof, Signature, SignatureEncoding, Signed, TimePlace},
    sender::{Answers, Sender},
};

#[derive(Clone, Debug)]
pub struct Source {
    /// One of [`Sender::kinds`], or the name of the user's own file.
    pub kind: String,
    pub sender: Arc<Sender>,
    /// Any of them is accepted, so that a secret can be rotated.
    pub secrets: Vec<Secret>,
    /// How far a signed timestamp may be from our clock.
    pub tolerance: Duration,
    pub verify_token: Option<Secret>,
}

const KEYS: &[&str] = &["kind", "secret", "tolerance", "verify_token"];

impl Source {
    pub(super) fn parse(item: &Item) -> Result<Self, ConfigError> {
        let (kind, sender) = parse_kind(item)?;
        let tolerance = item.optional("tolerance", Item::duration)?;
        if tolerance.is_some() && sender.proof.signature().is_none_or(|it| it.time.is_none()) {
            return Err(item.error_at("tolerance", format!("has no effect, since {kind} signs no time: remove it")));
        }
        let verify_token = match sender.handshake {
            Some(_) => Some(item.need("verify_token", r#"{ env = "VERIFY_TOKEN" }"#)?.secret()?),
            None if item.get("verify_token").is_some() => {
                return Err(item.error_at("verify_token", format!("has no effect, since {kind} sends none: remove it")));
            }
            None => None,
        };
        let (secrets, tolerance) = (secrets(item, "HOOK_SECRET")?, tolerance.unwrap_or(USUAL_TOLERANCE));
        Ok(Self { kind, sender, secrets, tolerance, verify_token })
    }

    pub fn standard_webhooks(secrets: &[Secret]) -> Self {
        let kind = "standard-webhooks";
        let (sender, secrets) = (Sender::built_in()[kind].clone(), secrets.to_vec());
        Self { kind: kind.to_owned(), sender, secrets, tolerance: USUAL_TOLERANCE, verify_token: None }
    }

    pub fn is_users_own(&self) -> bool {
        self.kind.ends_with(presets::EXTENSION)
    }

    /// Why one of its secrets can never verify anything.
    pub fn unusable_secret(&self) -> Option<&'static str> {
        let is_encoded = self.sender.proof.signature().is_some_and(|it| it.secret_is_encoded);
        (is_encoded && self.secrets.iter().any(|secret| webhook_key(secret).is_none())).then_some(NOT_A_WEBHOOK_KEY)
    }
}

fn parse_kind(source: &Item) -> Result<(String, Arc<Sender>), ConfigError> {
    source.only(&[KEYS, Signature::KEYS].concat())?;
    let item = source.need("kind", r#""bearer""#)?;
    let name = item.text_if_any()?.unwrap_or_default().trim().to_lowercase();
    if let Some((name, sender)) = Sender::built_in().get_key_value(name.as_str()) {
        return source.only(KEYS).map(|()| ((*name).to_owned(), sender.clone()));
    }
    let (name, defaults) = match KINDS.iter().find(|(kind, _)| *kind == name) {
        Some((_, text)) => (name, Node::parse(text)?),
        None if name.ends_with(presets::EXTENSION) => {
            let file = Path::new(&name).file_name().unwrap_or_default();
            (file.to_string_lossy().into_owned(), presets::read_own(&item)?)
        }
        None => {
            let advice = advice(&name, &Vec::from_iter(Sender::kinds()));
            return Err(item.error(format!("is no kind of source: {advice}, or a file of your own that ends in .toml")));
        }
    };
    let mut settings = source.node.clone();
    KEYS.iter().for_each(|key| presets::remove(&mut settings, key));
    presets::fill(&mut settings, defaults);
    Ok((name, Sender::parse(&source.with_node(&settings))?.into()))
}

pub const USUAL_TOLERANCE: Duration = Duration::from_secs(300);
pub const NOT_A_WEBHOOK_KEY: &str = "the configured secret is not a signing secret, which is whsec_ and then base 64";

/// The bytes that a Standard Webhooks secret stands for.
pub fn webhook_key(secret: &Secret) -> Option<Vec<u8>> {
    let encoded = secret.expose().strip_prefix("whsec_").unwrap_or(secret.expose());
    BASE64_NOPAD.decode(encoded.trim_end_matches('=').as_bytes()).ok().filter(|key| !key.is_empty())
}

/// The table's `secret`: one, or a list during a rotation.
pub(super) fn secrets(table: &Item, example_variable: &str) -> Result<Vec<Secret>, ConfigError> {
    let secrets = table.need("secret", &format!(r#"{{ env = "{example_variable}" }}"#))?.each(Item::secret)?;
    if secrets.is_empty() {
        return Err(table.error_at("secret", "is an empty list: give at least one secret"));
    }
    Ok(secrets)
}
