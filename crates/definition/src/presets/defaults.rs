//! Laying what a user wrote over ready-made settings.

use serde_json::Value;

use crate::{
    ConfigError, Item,
    reader::{Node, NodeValue, decode},
};

/// The file of settings that `item` names.
pub(crate) fn read_own(item: &Item) -> Result<Node, ConfigError> {
    let path = item.path()?;
    let bytes = std::fs::read(&path).map_err(|error| item.error(format!("names {}: {error}", path.display())))?;
    let read = decode(&bytes).and_then(|text| Node::parse(&text));
    read.map_err(|error| item.error(format!("names {}, which has a mistake: {error}", path.display())))
}

pub(crate) fn remove(table: &mut Node, key: &str) {
    if let NodeValue::Table(entries) = &mut table.data {
        entries.retain(|(name, _)| name != key);
    }
}

/// Adds each default that was not written, table by table. Writing `false` removes a default.
pub(crate) fn fill(written: &mut Node, defaults: Node) {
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
pub(super) fn move_to_line(node: &mut Node, line: usize) {
    node.line = line;
    match &mut node.data {
        NodeValue::Scalar(_) => {}
        NodeValue::List(nodes) => nodes.iter_mut().for_each(|node| move_to_line(node, line)),
        NodeValue::Table(entries) => entries.iter_mut().for_each(|(_, node)| move_to_line(node, line)),
    }
}

fn actions_of(table: &mut Node) -> Option<&mut Vec<(String, Node)>> {
    if let NodeValue::Table(actions) = &mut entry(table, "actions")?.data { Some(actions) } else { None }
}

fn entry<'a>(table: &'a mut Node, key: &str) -> Option<&'a mut Node> {
    let NodeValue::Table(entries) = &mut table.data else { return None };
    entries.iter_mut().find(|(name, _)| name == key).map(|(_, node)| node)
}

/// An action that the user wrote whole takes nothing from one that the preset has, or gains, under the same name.
pub(super) fn yield_to_own_actions(defaults: &mut Node, written: &Item) {
    let own_path = |name: &str| written.get("actions")?.get(name)?.get("create")?.get("path");
    if let Some(actions) = actions_of(defaults) {
        actions.retain(|(name, _)| own_path(name).is_none());
    }
}

/// An action's `unique_reference = true` means the preset's answer to a duplicate.
pub(super) fn spell_out_unique_actions(written: &mut Node, duplicate: &Node) {
    let declared = actions_of(written).into_iter().flatten().filter_map(|(_, it)| entry(it, "unique_reference"));
    for node in declared.filter(|it| matches!(it.data, NodeValue::Scalar(Value::Bool(true)))) {
        node.data = duplicate.data.clone();
    }
}
