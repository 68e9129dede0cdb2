//! Ready-made settings for a service: one of these files, or the user's own. Whatever is written beside it wins.

mod defaults;
mod parameters;

use std::path::{Path, PathBuf};

use rules::Channel;
use serde_json::Value;

use self::parameters::Arguments;
use super::destination::KindName;
use super::{
    Api, ConfigError, Item,
    reader::{FileContext, Node, NodeValue, advice},
};

pub(crate) use self::defaults::{fill, read_own, remove};

pub(super) const EXTENSION: &str = ".toml";

macro_rules! files {
    ($($name:literal),*) => { &[$(($name, include_str!(concat!($name, ".toml")))),*] };
}

const FILES: &[(&str, &str)] = files!(
    "hubspot",
    "salesforce",
    "espocrm",
    "redmine",
    "pipedrive",
    "jira",
    "zendesk",
    "slack",
    "telegram",
    "twilio",
    "whatsapp",
    "google-sheets",
    "airtable",
    "notion",
    "stripe"
);

const MAIL_FILES: &[(&str, &str)] = files!("microsoft-365", "microsoft-graph", "google-workspace", "resend-api");
/// The tables of a preset that are about the preset itself.
const OWN_KEYS: &[&str] = &["parameters", "names", "needs", "init"];

pub struct Preset {
    /// Of the user's own, its file's name.
    pub(super) name: String,
    settings: Node,
}

/// What `init` writes for a preset.
pub struct PresetExample {
    pub destination_name: String,
    pub destination: String,
    pub stages: String,
}

impl Preset {
    pub fn names() -> impl Iterator<Item = &'static str> {
        FILES.iter().map(|(name, _)| *name)
    }

    pub fn example(name: &str) -> Option<PresetExample> {
        let settings = Node::parse(FILES.iter().find(|(it, _)| *it == name)?.1).ok()?;
        let init = Item::root(&settings, &FileContext::new(PathBuf::new(), &|_| None)).get("init")?.json();
        let text = |key| init[key].as_str().map(|text| text.trim().to_owned());
        Some(PresetExample {
            destination_name: text("name")?,
            destination: text("destination")?,
            stages: text("stages")?,
        })
    }

    pub(super) fn parse(item: &Item) -> Result<Self, ConfigError> {
        let name = item.text_if_any()?.unwrap_or_default().trim().to_lowercase();
        if let Some((_, text)) =
            FILES.iter().chain(MAIL_FILES).find(|(known, _)| *known == name.replace(['_', ' '], "-"))
        {
            return Ok(Self { name, settings: Node::parse(text)? });
        }
        if !name.ends_with(EXTENSION) {
            let advice = advice(&name, &Vec::from_iter(FILES.iter().chain(MAIL_FILES).map(|(name, _)| *name)));
            return Err(item.error(format!("is no preset: {advice}, or a file of your own that ends in .toml")));
        }
        let name = Path::new(&name).file_name().unwrap_or_default().to_string_lossy().into_owned();
        Ok(Self { name, settings: read_own(item)? })
    }

    /// The kind of destination that it describes.
    pub(super) fn kind(&self, written: &Item) -> Result<KindName, ConfigError> {
        let own = written.with_node(&self.settings).part(&self.name);
        Ok(own.optional("kind", Item::choice)?.unwrap_or(KindName::Http))
    }

    /// Of the user's own file, whose changes make a new version of the destination.
    pub(super) fn own_settings(&self, written: &Item) -> Option<Value> {
        self.name.ends_with(EXTENSION).then(|| written.with_node(&self.settings).json())
    }

    /// The settings that a user gives it, besides those of any destination.
    pub(super) fn parameters(&self) -> Vec<&str> {
        let NodeValue::Table(entries) = &self.settings.data else { return Vec::new() };
        let tables = entries.iter().filter(|(key, _)| key == "parameters");
        let names = tables.flat_map(|(_, table)| if let NodeValue::Table(it) = &table.data { &it[..] } else { &[] });
        names.map(|(name, _)| name.as_str()).collect()
    }

    /// The destination as if the user had written out its preset. `known` are the settings that its kind has.
    pub(super) fn complete(
        &self,
        item: &Item,
        channel: Channel,
        known: &[&str],
        receipts_url: &str,
    ) -> Result<Node, ConfigError> {
        let mut defaults = self.settings.clone();
        defaults::move_to_line(&mut defaults, item.get("preset").map_or(item.node.line, |it| it.node.line));
        let own = item.with_node(&defaults).part(&self.name);
        if channel != Channel::External {
            own.only(&[OWN_KEYS, known].concat())?;
        }
        let arguments = Arguments::read(&own, item)?.with("receipts_url", receipts_url);
        for (keys, example) in own.optional("needs", Item::entries)?.unwrap_or_default() {
            let key = keys.split(" or ").find(|key| item.get(key).is_some()).or(keys.split(" or ").next());
            item.need(key.unwrap_or(keys), example.text()?)?;
        }

        let mut written = item.node.clone();
        self.parameters().into_iter().for_each(|key| remove(&mut written, key));
        if let NodeValue::Table(entries) = &mut defaults.data {
            // An outside caller may not send as the preset would, so what protects a send is for it to declare.
            let is_of_senders = |key: &str| channel == Channel::External && key == "idempotency";
            entries.retain(|(key, _)| known.contains(&key.as_str()) && !is_of_senders(key));
        }
        arguments.fill(&mut defaults).map_err(|problem| item.error_at("preset", problem))?;
        if let Some(duplicate) = item.with_node(&defaults).get("unique_reference") {
            defaults::spell_out_unique_actions(&mut written, duplicate.node);
        }
        // A preset knows how a duplicate is refused. Only the user knows whether their field is unique.
        match item.get("unique_reference") {
            Some(unique) if unique.flag().unwrap_or(false) => {
                if item.with_node(&defaults).get("unique_reference").is_none() {
                    return Err(
                        unique.error(format!("cannot be true, since {} has no unique fields: remove it", self.name))
                    );
                }
                remove(&mut written, "unique_reference");
            }
            _ => remove(&mut defaults, "unique_reference"),
        }
        defaults::yield_to_own_actions(&mut defaults, item);
        fill(&mut written, defaults);
        Ok(written)
    }
}

/// Postmark's message search, as the look-up of an `smtp` destination.
pub(super) fn postmark_search(item: &Item) -> Result<Api, ConfigError> {
    item.only(&["token", "base_url", "attempts", "first", "max"])?;
    item.need("token", r#"{ env = "POSTMARK_TOKEN" }"#)?;
    let mut written = item.node.clone();
    fill(&mut written, Node::parse(include_str!("postmark.toml"))?);
    let mut api = Api::parse(&item.with_node(&written))?;
    if let Some(lookup) = &mut api.lookup {
        lookup.schedule = item.schedule(lookup.schedule)?;
    }
    Ok(api)
}
