//! What is kept in the database of one version of a workflow or a destination.

use std::{collections::BTreeSet, sync::Arc};

use rules::Digest;
use serde_json::{Value, json};

#[derive(Clone, Debug)]
pub struct Versioned {
    /// As they were written, without secrets.
    pub settings: Arc<Value>,
    /// The same on every server that has these settings, whatever its secrets, and in whatever order they were written.
    pub digest: Digest,
}

impl Versioned {
    /// `derived` is what follows from the settings, and could differ with a preset or a file.
    pub(crate) fn new(settings: Value, derived: Value) -> Self {
        let mut both = json!([settings, derived]);
        both.sort_all_objects();
        Self { digest: Digest::of(both.to_string().as_bytes()), settings: Arc::new(settings) }
    }
}

/// The settings that differ, such as `lookup.path` and `stages.2.subject`. Lists count from 1.
pub fn changed_settings(before: &Value, after: &Value) -> Vec<String> {
    let below = |key: &str, before, after| -> Vec<String> {
        let paths = changed_settings(before, after).into_iter();
        paths.map(|path| if path.is_empty() { key.to_owned() } else { format!("{key}.{path}") }).collect()
    };
    match (before, after) {
        _ if before == after => Vec::new(),
        (Value::Object(old), Value::Object(new)) => {
            let keys: BTreeSet<_> = old.keys().chain(new.keys()).collect();
            keys.into_iter().flat_map(|key| below(key, &before[key], &after[key])).collect()
        }
        (Value::Array(old), Value::Array(new)) if old.iter().all(Value::is_object) => {
            (0..old.len().max(new.len())).flat_map(|at| below(&(at + 1).to_string(), &before[at], &after[at])).collect()
        }
        _ => vec![String::new()],
    }
}
