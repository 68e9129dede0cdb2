//! A workflow's `source`: who sends its events, and how they prove it.

use std::time::Duration;

use data_encoding::BASE64_NOPAD;

use super::{ConfigError, Item, Secret};

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString, strum::IntoStaticStr, strum::VariantArray,
)]
#[strum(serialize_all = "kebab-case")]
pub enum SourceKind {
    Bearer,
    Shopify,
    ShopifyFlow,
    StandardWebhooks,
    Stripe,
    Github,
}

impl SourceKind {
    pub fn as_str(self) -> &'static str {
        self.into()
    }

    /// Whether its events identify themselves, so that `key` may be left out.
    pub fn has_identity(self) -> bool {
        self != Self::Bearer
    }

    /// What it changes between deliveries of one event, which is never "other data".
    pub fn changing_fields(self) -> &'static [&'static str] {
        if self == Self::Stripe { &["/pending_webhooks"] } else { &[] }
    }
}

#[derive(Clone, Debug)]
pub struct Source {
    pub kind: SourceKind,
    /// Any of them is accepted, so that a secret can be rotated.
    pub secrets: Vec<Secret>,
    /// How far a signed timestamp may be from our clock.
    pub tolerance: Duration,
}

impl Source {
    pub(super) fn parse(item: &Item) -> Result<Self, ConfigError> {
        item.only(&["kind", "secret", "tolerance"])?;
        let kind = item.need("kind", r#""bearer""#)?.choice()?;
        let tolerance = item.optional("tolerance", Item::duration)?;
        if tolerance.is_some() && !matches!(kind, SourceKind::StandardWebhooks | SourceKind::Stripe) {
            return Err(item.error_at("tolerance", format!("has no effect, since {kind} signs no time: remove it")));
        }
        Ok(Self { kind, secrets: secrets(item, "HOOK_SECRET")?, tolerance: tolerance.unwrap_or(USUAL_TOLERANCE) })
    }

    /// Why one of its secrets can never verify anything.
    pub fn unusable_secret(&self) -> Option<&'static str> {
        let is_encoded = self.kind == SourceKind::StandardWebhooks;
        (is_encoded && self.secrets.iter().any(|secret| webhook_key(secret).is_none())).then_some(NOT_A_WEBHOOK_KEY)
    }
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
