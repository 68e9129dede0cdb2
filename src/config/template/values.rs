//! JSON as templates see it: numbers stay exact, and a null field counts as missing.

use std::{collections::BTreeMap, fmt, sync::Arc};

use minijinja::{
    Error, ErrorKind, Value,
    value::{Enumerator, Object, ObjectRepr, ValueKind},
};
use serde_json::{Number, Value as Json};

/// A float holds any decimal number of this many digits.
const FLOAT_DIGITS: usize = 15;

/// The variables of one rendering.
pub(in crate::config) struct Scope<'a>(BTreeMap<&'a str, &'a Json>);

impl<'a> Scope<'a> {
    pub fn new(variables: impl IntoIterator<Item = (&'a str, &'a Json)>) -> Self {
        Self(variables.into_iter().collect())
    }

    pub fn of(object: &'a Json) -> Self {
        Self::new(fields_of(object))
    }

    pub(super) fn has(&self, path: &str) -> bool {
        let mut steps = path.split('.');
        let root = steps.next().and_then(|name| self.0.get(name).copied());
        steps.fold(root, |value, step| value?.get(step)).is_some_and(|value| !value.is_null())
    }

    /// Converts only what `paths` read, since an event can be large, unless told to `keep_rest`.
    pub(super) fn narrowed_to(&self, paths: &[String], keep_rest: bool) -> Value {
        narrow(
            self.0.iter().map(|(name, value)| (*name, *value)).collect(),
            paths.iter().map(String::as_str),
            keep_rest,
        )
    }
}

/// A missing parent becomes an empty one, so that `event.customer.name | default("")` works without a customer.
fn narrow<'p>(fields: Vec<(&str, &Json)>, paths: impl IntoIterator<Item = &'p str>, keep_rest: bool) -> Value {
    let mut wanted = BTreeMap::<&str, Vec<&str>>::new();
    for path in paths {
        let (name, rest) = path.split_once('.').unwrap_or((path, ""));
        wanted.entry(name).or_default().push(rest);
    }
    let rest = fields.iter().filter(|(name, _)| keep_rest && !wanted.contains_key(name));
    let mut kept: Vec<_> = rest.map(|(name, value)| ((*name).to_owned(), from_json(value))).collect();
    for (name, inner) in wanted {
        let value = fields.iter().find(|(field, _)| *field == name).map_or(&Json::Null, |(_, value)| value);
        let value =
            if inner.contains(&"") { from_json(value) } else { narrow(fields_of(value).collect(), inner, keep_rest) };
        kept.push((name.to_owned(), value));
    }
    Value::from_object(Record(kept))
}

fn fields_of(object: &Json) -> impl Iterator<Item = (&str, &Json)> {
    object.as_object().into_iter().flatten().map(|(name, value)| (name.as_str(), value))
}

fn from_json(json: &Json) -> Value {
    match json {
        Json::Null => Value::from(()),
        Json::Bool(flag) => Value::from(*flag),
        Json::String(text) => Value::from(text),
        Json::Number(number) => from_number(number),
        Json::Array(items) => items.iter().map(from_json).collect(),
        Json::Object(fields) => {
            Value::from_object(Record(fields.iter().map(|(name, value)| (name.clone(), from_json(value))).collect()))
        }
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

pub(super) fn to_json(value: &Value) -> Result<Json, Error> {
    if let Some(Digits(number)) = value.downcast_object_ref() {
        return Ok(number.clone().into());
    }
    if let Some(Record(fields)) = value.downcast_object_ref() {
        return fields.iter().map(|(name, value)| Ok((name.clone(), to_json(value)?))).collect();
    }
    match value.kind() {
        ValueKind::Undefined => Err(ErrorKind::UndefinedError.into()),
        ValueKind::None => Ok(Json::Null),
        ValueKind::Bool => Ok(value.is_true().into()),
        ValueKind::Number => (value.to_string().parse().map(Json::Number))
            .map_err(|_| Error::new(ErrorKind::InvalidOperation, "the result is not a number")),
        ValueKind::Seq | ValueKind::Iterable => value.try_iter()?.map(|item| to_json(&item)).collect(),
        ValueKind::Map => {
            value.try_iter()?.map(|key| Ok((key.to_string(), to_json(&value.get_item(&key)?)?))).collect()
        }
        _ => Ok(value.to_string().into()),
    }
}

/// A JSON object, in its own order.
#[derive(Debug)]
struct Record(Vec<(String, Value)>);

impl Object for Record {
    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        let key = key.as_str()?;
        self.0.iter().find(|(name, value)| name == key && !value.is_none()).map(|(_, value)| value.clone())
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        let present = self.0.iter().filter(|(_, value)| !value.is_none());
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
