//! `[destinations.NAME.actions.NAME]`: a further kind of record at one destination.

use super::{
    ConfigError, Item,
    reader::{Node, NodeValue},
};

/// They describe one kind of record, so an action never takes them over from its destination.
const OWN_KEYS: &[&str] = &[
    "create",
    "lookup",
    "describe",
    "idempotency",
    "repeatable",
    "unique_reference",
    "settles_within",
    "contacts",
    "link",
    "preview",
    "where_to_look",
];

/// An action has its destination's, unless it gives its own.
const INHERITED_KEYS: &[&str] = &["not_applied", "refused", "unclear", "error", "retry_after", "markup"];

/// The action as if it were a destination, written out with the credentials and limits that it shares.
pub(super) fn written_out(action: &Item, destination: &Item) -> Result<Node, ConfigError> {
    action.only(&[OWN_KEYS, INHERITED_KEYS].concat())?;
    action.need("create", r#"{ path = "/contacts", id = "/id" }"#)?;
    let is_shared = |key: &str| !OWN_KEYS.contains(&key) && key != "actions" && action.get(key).is_none();
    let shared = destination.entries()?.into_iter().filter(|(key, _)| is_shared(key));
    let entries = shared.chain(action.entries()?).map(|(key, item)| (key.to_owned(), item.node.clone()));
    Ok(Node { line: action.node.line, data: NodeValue::Table(entries.collect()) })
}
