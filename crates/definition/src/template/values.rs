//! JSON as templates see it: numbers stay exact, and a null field counts as missing.

use std::{
    collections::BTreeMap,
    fmt,
    sync::{Arc, OnceLock},
};

use minijinja::{
    Error, ErrorKind, Value,
    value::{Enumerator, Object, ObjectRepr, ValueKind},
};
use serde_json::{Number, Value as Json};

use super::limits::OUTPUT_LIMIT;
use crate::BATCH_FIELD;

/// A float holds any decimal number of this many digits.
const FLOAT_DIGITS: usize = 15;
/// A field of a larger object is found through an index, or a loop that reads each would take quadratic time.
const MOST_SCANNED: usize = 32;

/// The fields that `paths` read, and with `keep_rest` the others.
/// A missing parent becomes an empty one, so that `event.customer.name | default("")` works without a customer.
pub(super) fn narrowed<'p>(
    fields: Vec<(&str, &Json)>,
    paths: impl IntoIterator<Item = &'p str>,
    keep_rest: bool,
) -> Vec<(String, Value)> {
    let mut wanted = BTreeMap::<&str, Vec<&str>>::new();
    for path in paths {
        let (name, rest) = path.split_once('.').unwrap_or((path, ""));
        wanted.entry(name).or_default().push(rest);
    }
    let rest = fields.iter().filter(|(name, _)| keep_rest && !wanted.contains_key(name));
    let mut kept: Vec<_> = rest.map(|(name, value)| ((*name).to_owned(), from_json(value))).collect();
    for (name, inner) in wanted {
        let value = fields.iter().find(|(field, _)| *field == name).map_or(&Json::Null, |(_, value)| value);
        let value = if inner.contains(&"") {
            from_json(value)
        } else {
            record(narrowed(fields_of(value).collect(), inner, keep_rest))
        };
        kept.push((name.to_owned(), value));
    }
    kept
}

pub(super) fn record(fields: Vec<(String, Value)>) -> Value {
    Value::from_object(Record::new(fields))
}

pub(super) fn fields_of(object: &Json) -> impl Iterator<Item = (&str, &Json)> {
    let all = object.as_object().into_iter().flatten();
    all.map(|(name, value)| (name.as_str(), value)).filter(|(name, _)| *name != BATCH_FIELD)
}

fn from_json(json: &Json) -> Value {
    match json {
        Json::Null => Value::from(()),
        Json::Bool(flag) => Value::from(*flag),
        Json::String(text) => Value::from(text),
        Json::Number(number) => from_number(number),
        Json::Array(items) => items.iter().map(from_json).collect(),
        Json::Object(_) => record(fields_of(json).map(|(name, value)| (name.to_owned(), from_json(value))).collect()),
    }
}

fn from_number(number: &Number) -> Value {
    let text = number.as_str();
    let is_short = || text.bytes().filter(u8::is_ascii_digit).count() <= FLOAT_DIGITS;
    let float = || number.as_f64().filter(|float| is_short() || float.fract() != 0.0 && float.to_string() == text);
    (number.as_i64().map(Value::from))
        .or_else(|| number.as_i128().map(Value::from))
        .or_else(|| float().map(Value::from))
        .unwrap_or_else(|| Value::from_object(Digits(number.clone())))
}

/// As text, with no second copy of the data in between.
pub(super) fn to_json(value: &Value) -> Result<String, Error> {
    let mut json = String::new();
    write_json(&mut json, value)?;
    Ok(json)
}

fn write_json(json: &mut String, value: &Value) -> Result<(), Error> {
    if let Some(Record { fields, .. }) = value.downcast_object_ref() {
        return write_parts(
            json,
            ['{', '}'],
            fields.iter().map(|(name, value)| Ok((Some(name.clone()), value.clone()))),
        );
    }
    let scalar: Json = match (value.downcast_object_ref(), value.kind()) {
        (Some(Digits(number)), _) => number.clone().into(),
        (_, ValueKind::Undefined) => return Err(ErrorKind::UndefinedError.into()),
        (_, ValueKind::None) => Json::Null,
        (_, ValueKind::Bool) => value.is_true().into(),
        (_, ValueKind::Number) => (value.to_string().parse().map(Json::Number))
            .map_err(|_| Error::new(ErrorKind::InvalidOperation, "the result is not a number"))?,
        (_, ValueKind::Seq | ValueKind::Iterable) => {
            return write_parts(json, ['[', ']'], value.try_iter()?.map(|item| Ok((None, item))));
        }
        (_, ValueKind::Map) => {
            let fields = value.try_iter()?.map(|key| Ok((Some(key.to_string()), value.get_item(&key)?)));
            return write_parts(json, ['{', '}'], fields);
        }
        _ => value.to_string().into(),
    };
    json.push_str(&scalar.to_string());
    Ok(())
}

/// A list's items, or an object's fields with their names.
fn write_parts(
    json: &mut String,
    [open, close]: [char; 2],
    parts: impl Iterator<Item = Result<(Option<String>, Value), Error>>,
) -> Result<(), Error> {
    json.push(open);
    for (at, part) in parts.enumerate() {
        if json.len() > OUTPUT_LIMIT {
            return Err(ErrorKind::WriteFailure.into());
        }
        let (name, value) = part?;
        json.extend((at > 0).then_some(','));
        json.extend(name.map(|name| format!("{}:", Json::from(name))));
        write_json(json, &value)?;
    }
    json.push(close);
    Ok(())
}

/// A JSON object, in its own order.
#[derive(Debug)]
struct Record {
    fields: Vec<(String, Value)>,
    /// The fields' positions, in the order of their names.
    index: OnceLock<Box<[usize]>>,
}

impl Record {
    fn new(fields: Vec<(String, Value)>) -> Self {
        Self { fields, index: OnceLock::new() }
    }

    fn position(&self, name: &str) -> Option<usize> {
        if self.fields.len() <= MOST_SCANNED {
            return self.fields.iter().position(|(it, _)| it == name);
        }
        let name_at = |at: &usize| self.fields[*at].0.as_str();
        let index = self.index.get_or_init(|| {
            let mut index: Box<[usize]> = (0..self.fields.len()).collect();
            index.sort_unstable_by_key(name_at);
            index
        });
        index.binary_search_by_key(&name, name_at).ok().map(|found| index[found])
    }
}

impl Object for Record {
    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        Some(self.fields[self.position(key.as_str()?)?].1.clone()).filter(|value| !value.is_none())
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        let present = self.fields.iter().filter(|(_, value)| !value.is_none());
        let pairs: Vec<_> = present.map(|(name, value)| (Value::from(name), value.clone())).collect();
        Enumerator::KeyValueIter(Box::new(pairs.into_iter()))
    }
}

/// A number too long to calculate with. It can still be printed and passed on.
#[derive(Debug)]
struct Digits(Number);

impl Object for Digits {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        ObjectRepr::Plain
    }

    fn render(self: &Arc<Self>, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.as_str())
    }
}
