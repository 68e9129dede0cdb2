//! The business key: read exactly, and recognised when it nearly repeats another.

use definition::{KeyPart, Workflow};
use serde_json::Value;
use unicode_normalization::UnicodeNormalization;

use super::{Headers, source};

/// In bytes, for each part of a key.
pub const KEY_LIMIT: usize = 1024;

#[derive(Debug, thiserror::Error)]
#[error("part {part} of the key is {length} bytes long; the limit is {KEY_LIMIT}")]
pub struct KeyTooLong {
    part: usize,
    length: usize,
}

/// None if any part is missing, null, blank, or neither text nor a number.
pub fn key_of(workflow: &Workflow, headers: &Headers, data: &Value) -> Result<Option<Vec<String>>, KeyTooLong> {
    let read = |part: &KeyPart| match part {
        KeyPart::Pointer(pointer) => text_at(data, pointer),
        KeyPart::Header(name) => headers.get(name).map(|value| unquote(value)),
    };
    let key: Option<Vec<String>> = match workflow.key.as_slice() {
        [] => source::identity(&workflow.source, headers, data),
        parts => parts.iter().map(read).collect(),
    };
    let key = key.filter(|parts| parts.iter().all(|part| !part.trim().is_empty()));
    match key.iter().flatten().enumerate().find(|(_, part)| part.len() > KEY_LIMIT) {
        Some((at, part)) => Err(KeyTooLong { part: at + 1, length: part.len() }),
        None => Ok(key),
    }
}

pub fn contact_of(workflow: &Workflow, data: &Value) -> Option<String> {
    text_at(data, workflow.contact.as_ref()?).filter(|contact| !contact.trim().is_empty() && contact.len() <= KEY_LIMIT)
}

fn text_at(data: &Value, pointer: &str) -> Option<String> {
    match data.pointer(pointer)? {
        Value::String(text) => Some(text.clone()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    }
}

/// `Idempotency-Key` is specified as a quoted string (RFC 8941), and often sent bare.
fn unquote(value: &str) -> String {
    let quoted = value.starts_with('"').then(|| serde_json::from_str(value).ok()).flatten();
    quoted.unwrap_or_else(|| value.to_owned())
}

/// What is left of a key's part without letter case, outer spaces, and zeros that lead it or a number in it.
pub(super) fn likeness(part: &str) -> String {
    let folded: Vec<char> = part.trim().to_lowercase().nfc().collect();
    let mut kept = String::new();
    for (at, letter) in folded.iter().enumerate() {
        let next = folded.get(at + 1);
        let leads_number = !kept.ends_with(|it: char| it.is_ascii_digit()) && next.is_some_and(char::is_ascii_digit);
        if *letter != '0' || !(leads_number || kept.is_empty() && next.is_some()) {
            kept.push(*letter);
        }
    }
    kept
}
