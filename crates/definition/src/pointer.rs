//! Places in a JSON document.

use std::fmt;

use rules::{Keep, KeptFields};
use serde_json::Value;

use super::{ConfigError, Item};

/// A JSON Pointer into a destination's reply, where the step `*` stands for every element of a list.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Selector(String);

impl Selector {
    pub(super) fn parse(item: &Item) -> Result<Self, ConfigError> {
        if item.text()?.is_empty() { Ok(Self(String::new())) } else { parse_pointer(item).map(Self) }
    }

    pub(super) fn fixed(pointer: &str) -> Self {
        Self(pointer.to_owned())
    }

    /// One that ends at the elements of a list.
    pub(super) fn parse_elements(item: &Item) -> Result<Self, ConfigError> {
        match parse_pointer(item)? {
            pointer if pointer.split('/').any(|step| step == "*") => Ok(Self(pointer)),
            _ => Err(item.error(r#"must have a * for the elements of a list, as in "/*" or "/events/*""#)),
        }
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn all<'a>(&self, document: &'a Value) -> Vec<&'a Value> {
        self.0.split('/').skip(1).fold(vec![document], |values, step| match step {
            "*" => values.into_iter().filter_map(Value::as_array).flatten().collect(),
            _ => values.into_iter().filter_map(|value| value.pointer(&format!("/{step}"))).collect(),
        })
    }

    pub fn first<'a>(&self, document: &'a Value) -> Option<&'a Value> {
        self.all(document).into_iter().next()
    }

    /// The object that holds what this points at.
    pub fn holder<'a>(&self, document: &'a Value) -> Option<&'a Value> {
        Self(self.0.rsplit_once('/').map_or("", |(parent, _)| parent).to_owned()).first(document)
    }

    /// Text that is not blank, or a number's exact digits.
    pub fn text(&self, document: &Value) -> Option<String> {
        match self.first(document)? {
            Value::String(text) if !text.trim().is_empty() => Some(text.clone()),
            Value::Number(number) => Some(number.to_string()),
            _ => None,
        }
    }
}

impl fmt::Display for Selector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\"{}\"", self.0)
    }
}

/// What `keep` names in a record. A pointer with a `*` gives a list.
pub fn kept_fields(keep: &Keep, record: &Value) -> KeptFields {
    let value = |pointer: &String| match Selector(pointer.clone()) {
        every if pointer.split('/').any(|step| step == "*") => every.all(record).into_iter().cloned().collect(),
        one => one.first(record).cloned().unwrap_or_default(),
    };
    keep.iter().map(|(name, pointer)| (name.clone(), value(pointer))).collect()
}

/// An RFC 6901 pointer to something inside a document.
pub(super) fn parse_pointer(item: &Item) -> Result<String, ConfigError> {
    let pointer = item.text()?;
    if !pointer.starts_with('/') {
        return Err(item.error(r#"is not a JSON Pointer: put a slash before each field, as in "/contact/id""#));
    }
    if pointer.split('~').skip(1).any(|rest| !rest.starts_with(['0', '1'])) {
        return Err(item.error("is not a JSON Pointer: in a field's name, write ~0 for `~` and ~1 for `/`"));
    }
    Ok(pointer.to_owned())
}

/// Adds to `base` what `extra` holds, table by table. Lists are joined; elsewhere `base` wins.
pub fn merge_json(base: &mut Value, extra: Value) {
    match (base, extra) {
        (Value::Object(base), Value::Object(extra)) => {
            for (key, value) in extra {
                match base.get_mut(&key) {
                    Some(existing) => merge_json(existing, value),
                    None => drop(base.insert(key, value)),
                }
            }
        }
        (Value::Array(base), Value::Array(extra)) => base.extend(extra),
        _ => {}
    }
}
