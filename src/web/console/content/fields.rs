//! Data as a list of fields. The list is bounded, since each name repeats those of its parents.

use definition::Readable;
use serde_json::Value;

use super::{escaped, label, parsed, plain, shortened};

const MOST_LEAVES: usize = 5000;
const LONGEST_POINTER: usize = 500;
/// A page shows a larger body only as text, since parsing it would hold up the other requests on its thread.
pub(super) const LARGEST_LISTED_BODY: usize = 256 * 1024;
const LONGEST_VALUE: usize = 10_000;

/// Each field's name and value, for reading.
#[derive(Default)]
pub struct Fields {
    pub rows: Vec<(String, String)>,
    /// Texts that are read as a letter is.
    pub messages: Vec<String>,
    /// Something was left out, so the page must offer the whole text.
    pub is_abridged: bool,
}

impl Fields {
    pub fn of_event(data: &Value) -> Self {
        let mut fields = Self::of(data, Readable::default());
        for (_, value) in fields.rows.iter_mut().filter(|(_, value)| value.chars().nth(LONGEST_VALUE).is_some()) {
            (*value, fields.is_abridged) = (shortened(value, LONGEST_VALUE), true);
        }
        fields
    }

    pub fn of_request(body: &str) -> Self {
        Self::readable(body, |_| Readable::default())
    }

    /// `read` gives what its destination knows how to show. Every other field is listed after that.
    pub fn readable(body: &str, read: impl FnOnce(&Value) -> Readable) -> Self {
        if body.len() > LARGEST_LISTED_BODY {
            return Self { is_abridged: true, ..Self::default() };
        }
        let sent = parsed(body);
        Self::of(&sent, read(&sent))
    }

    fn of(data: &Value, Readable { mut rows, messages, covered }: Readable) -> Self {
        let Leaves { found, is_abridged } = Leaves::of(data);
        let is_within = |pointer: &str, part: &String| {
            pointer.strip_prefix(part).is_some_and(|it| it.is_empty() || it.starts_with('/'))
        };
        let is_new = |pointer: &str| {
            !covered.iter().any(|part| is_within(pointer, part)) && (!pointer.is_empty() || rows.is_empty())
        };
        let rest: Vec<_> = found.into_iter().filter(|(pointer, _)| is_new(pointer)).collect();
        rows.extend(rest.into_iter().map(|(pointer, value)| (label(&pointer), plain(value))));
        Self { rows, messages, is_abridged }
    }
}

/// The first few thousand values that have no parts, with their JSON Pointers, in the order of the data. Those with a
/// very long pointer are left out.
pub fn leaves(data: &Value) -> Vec<(String, &Value)> {
    Leaves::of(data).found
}

#[derive(Default)]
struct Leaves<'a> {
    found: Vec<(String, &'a Value)>,
    is_abridged: bool,
}

impl<'a> Leaves<'a> {
    fn of(data: &'a Value) -> Self {
        let mut leaves = Self::default();
        leaves.collect(String::new(), data);
        leaves
    }

    /// None once the list is full.
    fn collect(&mut self, pointer: String, value: &'a Value) -> Option<()> {
        match value {
            _ if self.found.len() == MOST_LEAVES => {
                self.is_abridged = true;
                return None;
            }
            _ if pointer.len() > LONGEST_POINTER => self.is_abridged = true,
            Value::Object(fields) if !fields.is_empty() => {
                fields.iter().try_for_each(|(name, it)| self.collect(format!("{pointer}/{}", escaped(name)), it))?;
            }
            Value::Array(items) if !items.is_empty() => {
                items.iter().enumerate().try_for_each(|(at, it)| self.collect(format!("{pointer}/{at}"), it))?;
            }
            leaf => self.found.push((pointer, leaf)),
        }
        Some(())
    }
}
