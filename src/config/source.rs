//! A workflow's `source`: who sends its events, and how they prove it.

use std::time::Duration;

use super::{ConfigError, Item, Secret, reader::MINUTE};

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
        let secrets = item.need("secret", r#"{ env = "HOOK_SECRET" }"#)?.each(Item::secret)?;
        if secrets.is_empty() {
            return Err(item.error_at("secret", "is an empty list: give at least one secret"));
        }
        Ok(Self { kind, secrets, tolerance: item.optional("tolerance", Item::duration)?.unwrap_or(5 * MINUTE) })
    }
}
