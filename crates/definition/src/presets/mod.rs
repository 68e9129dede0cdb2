//! Ready-made settings for known services. A preset is only TOML: whatever the user writes beside it wins.

use rules::{Channel, named_enum};
use serde_json::Value;

use super::{
    Api, ConfigError, Item,
    reader::{Node, NodeValue, decode},
};

named_enum! {
    pub enum Preset { Hubspot, Salesforce, Espocrm, Redmine }
}

pub(super) const EXTENSION: &str = ".toml";

struct PresetSettings {
    /// `$FIELD` stands for the user's `reference_field`.
    settings: &'static str,
    example_field: &'static str,
    /// The setting that signs in, and an example of it.
    credential: (&'static str, &'static str),
}

impl Preset {
    fn definition(self) -> PresetSettings {
        let token = ("token", r#"{ env = "CRM_TOKEN" }"#);
        let oauth =
            ("oauth", r#"{ client_id = { env = "CRM_CLIENT_ID" }, client_secret = { env = "CRM_CLIENT_SECRET" } }"#);
        let (settings, example_field, credential) = match self {
            Self::Hubspot => (include_str!("hubspot.toml"), r#""constancia_reference""#, token),
            Self::Salesforce => (include_str!("salesforce.toml"), r#""Constancia_Reference__c""#, oauth),
            Self::Espocrm => (include_str!("espocrm.toml"), r#""cConstanciaReference""#, token),
            Self::Redmine => (include_str!("redmine.toml"), "1 (the custom field's id)", token),
        };
        PresetSettings { settings, example_field, credential }
    }
}

/// The destination as if the user had written out its preset.
pub(super) fn complete(preset: Preset, item: &Item, channel: Channel) -> Result<Node, ConfigError> {
    let definition = preset.definition();
    let field = parse_field(preset, &item.need("reference_field", definition.example_field)?)?;
    item.need(definition.credential.0, definition.credential.1)?;

    let mut written = item.node.clone();
    let mut defaults = Node::parse(&definition.settings.replace("$FIELD", &field))?;
    remove(&mut written, "reference_field");
    if channel == Channel::External {
        ["create", "not_applied", "contacts"].into_iter().for_each(|key| remove(&mut defaults, key));
    }
    // A preset knows how a duplicate is refused. Only the user knows whether their field is unique.
    match item.get("unique_reference") {
        Some(unique) if unique.flag().unwrap_or(false) => {
            if item.with_node(&defaults).get("unique_reference").is_none() {
                return Err(unique.error(format!("cannot be true, since {preset} has no unique fields: remove it")));
            }
            remove(&mut written, "unique_reference");
        }
        _ => remove(&mut defaults, "unique_reference"),
    }
    fill(&mut written, defaults);
    Ok(written)
}

/// The file of settings that `item` names.
pub(super) fn read_own(item: &Item) -> Result<Node, ConfigError> {
    let path = item.path()?;
    let bytes = std::fs::read(&path).map_err(|error| item.error(format!("names {}: {error}", path.display())))?;
    let read = decode(&bytes).and_then(|text| Node::parse(&text));
    read.map_err(|error| item.error(format!("names {}, which has a mistake: {error}", path.display())))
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

fn parse_field(preset: Preset, item: &Item) -> Result<String, ConfigError> {
    let field = match item.json() {
        Value::String(name) => name.trim().to_owned(),
        other => other.to_string(),
    };
    if preset == Preset::Redmine && field.parse::<u32>().is_err() {
        return Err(item.error("must be the custom field's id, such as 1: it is in the address of the field's page"));
    }
    if field.is_empty() || !field.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_') {
        return Err(item.error(format!("must be the field's API name, such as {}", preset.definition().example_field)));
    }
    Ok(field)
}

pub(super) fn remove(table: &mut Node, key: &str) {
    if let NodeValue::Table(entries) = &mut table.data {
        entries.retain(|(name, _)| name != key);
    }
}

/// Adds each default that was not written, table by table. Writing `false` removes a default.
pub(super) fn fill(written: &mut Node, defaults: Node) {
    let line = written.line;
    let (NodeValue::Table(entries), NodeValue::Table(defaults)) = (&mut written.data, defaults.data) else { return };
    for (key, mut default) in defaults {
        match entries.iter_mut().find(|(name, _)| *name == key) {
            Some((_, Node { data: NodeValue::Scalar(Value::Bool(false)), .. })) => {
                entries.retain(|(name, _)| *name != key)
            }
            Some((_, node)) => fill(node, default),
            None => {
                move_to_line(&mut default, line);
                entries.push((key, default));
            }
        }
    }
}

/// A complaint about a default must point into the user's file.
fn move_to_line(node: &mut Node, line: usize) {
    node.line = line;
    match &mut node.data {
        NodeValue::Scalar(_) => {}
        NodeValue::List(nodes) => nodes.iter_mut().for_each(|node| move_to_line(node, line)),
        NodeValue::Table(entries) => entries.iter_mut().for_each(|(_, node)| move_to_line(node, line)),
    }
}
