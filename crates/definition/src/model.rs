//! The `model` destination: any service that speaks chat completions.

use serde_json::{Map, Value};

use super::{Api, ConfigError, Item};

#[derive(Clone, Debug)]
pub struct Model {
    pub api: Api,
    pub name: String,
    /// Further fields of each request, such as `temperature`.
    pub options: Map<String, Value>,
}

/// We set the first three. With the others an answer would not be one whole text.
const NO_OPTIONS: &[&str] = &["model", "messages", "response_format", "stream", "n", "tools", "functions"];

impl Model {
    pub const PATH: &str = "/chat/completions";

    pub(super) const KEYS: &[&str] = &["model", "options"];

    pub(super) fn parse(item: &Item) -> Result<Self, ConfigError> {
        let options = item.optional("options", Item::entries)?.unwrap_or_default();
        if let Some((_, option)) = options.iter().find(|(name, _)| NO_OPTIONS.contains(name)) {
            return Err(option.error("cannot be set here: remove it"));
        }
        let api = Api::parse(item)?;
        if api.address("").ends_with(Self::PATH) {
            return Err(item.error_at("base_url", format!("must end before {}, which is added to it", Self::PATH)));
        }
        Ok(Self {
            api,
            name: item.need("model", r#""a-model""#)?.string()?,
            options: options.into_iter().map(|(name, option)| (name.to_owned(), option.json())).collect(),
        })
    }
}
