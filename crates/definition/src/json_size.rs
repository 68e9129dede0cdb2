//! How much there is in a JSON text, known before it is parsed: parsed data takes memory by the value, not by the byte.

use serde_json::Value;

/// The most values in an event, a delivery report or a request to the API.
pub const VALUE_LIMIT: usize = 200_000;
/// What a list or an object that is not empty counts as, since the least room that it takes is for this many.
pub const CONTAINER_VALUES: usize = 4;
/// serde_json reads the text in an object's first field as JSON of its own, if the field has this name.
const EMBEDDED_JSON: &str = "$serde_json::private::RawValue";

#[derive(Debug, thiserror::Error)]
#[error(
    "it has more than {limit} values, counting a list or an object that is not empty as {CONTAINER_VALUES}; \
     send long lists in parts, or as text"
)]
pub struct TooManyValues {
    pub limit: usize,
}

#[derive(Debug, thiserror::Error)]
pub enum JsonError {
    #[error(transparent)]
    TooManyValues(#[from] TooManyValues),
    #[error(transparent)]
    Invalid(#[from] serde_json::Error),
}

/// For JSON from outside.
pub fn parse_within(json: &[u8], limit: usize) -> Result<Value, JsonError> {
    check_values(json, limit)?;
    Ok(serde_json::from_slice(json)?)
}

pub fn check_values(json: &[u8], limit: usize) -> Result<(), TooManyValues> {
    let may_exceed = json.len() * CONTAINER_VALUES >= limit;
    if may_exceed && count_values(json) > limit { Err(TooManyValues { limit }) } else { Ok(()) }
}

/// Exact for valid JSON. It allocates nothing, whatever the text.
pub fn count_values(json: &[u8]) -> usize {
    let (mut count, mut at, mut previous) = (1, 0, b' ');
    while at < json.len() {
        let (byte, start) = (json[at], at);
        at += 1;
        match byte {
            b' ' | b'\t' | b'\n' | b'\r' => continue,
            b',' => count += 1,
            b'[' | b'{' => count += CONTAINER_VALUES,
            b']' | b'}' if matches!(previous, b'[' | b'{') => count -= CONTAINER_VALUES,
            b'"' => {
                while at < json.len() && json[at] != b'"' {
                    at += if json[at] == b'\\' { 2 } else { 1 };
                }
                at += 1;
                if previous == b'{' && json.get(start..at).is_some_and(names_embedded_json) {
                    return count + (json.len() - at) * CONTAINER_VALUES;
                }
            }
            _ => {}
        }
        previous = byte;
    }
    count
}

fn names_embedded_json(quoted: &[u8]) -> bool {
    let lengths = EMBEDDED_JSON.len()..=EMBEDDED_JSON.len() * r"\u0000".len() + 2;
    lengths.contains(&quoted.len()) && serde_json::from_slice::<String>(quoted).is_ok_and(|name| name == EMBEDDED_JSON)
}

/// Roughly the bytes that `body` takes once it is read as JSON or as a form, with the copies on its way to the database.
pub fn memory_for(body: &[u8]) -> usize {
    let values = match body.trim_ascii_start().first() {
        Some(b'{' | b'[') if !body.contains(&0) => count_values(body),
        // A form, or JSON in another encoding.
        _ => body.iter().filter(|byte| matches!(byte, b'&' | b'%' | b',' | b'[' | b'{')).count() * CONTAINER_VALUES,
    };
    4 * body.len() + 200 * values.min(VALUE_LIMIT)
}
