//! An event's body, as JSON or as a form, read into one kind of value.

use std::{collections::HashSet, fmt};

use definition::json_size::{CONTAINER_VALUES, TooManyValues, VALUE_LIMIT, check_values};
use encoding_rs::{Encoding, UTF_8};
use serde::de::{DeserializeSeed, Deserializer, Error as _, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value};

pub const BODY_LIMIT: usize = 5 * 1024 * 1024;
pub const NESTING_LIMIT: usize = 64;
/// In a form that does not escape them. As JSON, each takes six times the room.
const CONTROL_LIMIT: usize = 500_000;

#[derive(Debug, thiserror::Error)]
pub enum BodyError {
    #[error("the body is empty; send a JSON object or a URL-encoded form")]
    Empty,
    #[error("the content type {0:?} is not supported; send application/json or application/x-www-form-urlencoded")]
    ContentType(String),
    #[error("the charset {0:?} is not known; send UTF-8")]
    Charset(String),
    #[error("the body is not valid {0}; send UTF-8, or name its charset in the Content-Type header")]
    Encoding(&'static str),
    #[error("the body is not valid JSON: {0}")]
    Json(#[from] serde_json::Error),
    #[error("the body is a single JSON value; send an object")]
    Scalar,
    #[error("the form has a part with no \"=\"; send name=value pairs, or JSON")]
    NotAForm,
    #[error("the form gives {0:?} both a value and fields of its own")]
    FormClash(String),
    #[error("the form is nested more than {NESTING_LIMIT} levels deep")]
    FormTooDeep,
    #[error("the form has more than {CONTROL_LIMIT} control characters that are not percent-encoded")]
    FormNotEncoded,
    #[error("the body is too large: {0}")]
    TooManyValues(#[from] TooManyValues),
}

/// The event's data, and whether `body` is already that data as UTF-8 JSON.
pub fn parse_body(content_type: Option<&str>, body: &[u8]) -> Result<(Value, bool), BodyError> {
    let content_type = content_type.map(str::trim).filter(|it| !it.is_empty()).unwrap_or("application/json");
    let unsupported = || BodyError::ContentType(content_type.to_owned());
    let media: mime::Mime = content_type.parse().map_err(|_| unsupported())?;
    let is_form = media.subtype() == mime::WWW_FORM_URLENCODED;
    if !is_form && media.suffix() != Some(mime::JSON) && ![mime::JSON, mime::PLAIN].contains(&media.subtype()) {
        return Err(unsupported());
    }
    let encoding = match media.get_param(mime::CHARSET) {
        Some(label) => Encoding::for_label(label.as_str().as_bytes()).ok_or(BodyError::Charset(label.to_string()))?,
        None => UTF_8,
    };
    let text = decode(encoding, body)?;
    match text.trim() {
        "" => Err(BodyError::Empty),
        // `curl -d '{...}'` calls its JSON a form.
        form if is_form && !form.starts_with(['{', '[']) => Ok((parse_form(form, encoding)?, false)),
        _ => Ok((parse_json(&text)?, text.as_bytes() == body)),
    }
}

fn decode<'a>(encoding: &'static Encoding, bytes: &'a [u8]) -> Result<std::borrow::Cow<'a, str>, BodyError> {
    match encoding.decode(bytes) {
        (text, _, false) => Ok(text),
        (_, used, true) => Err(BodyError::Encoding(used.name())),
    }
}

fn parse_json(text: &str) -> Result<Value, BodyError> {
    let check = |text| Unambiguous { depth: 0 }.deserialize(&mut serde_json::Deserializer::from_str(text));
    if let Err(too_many) = check_values(text.as_bytes(), VALUE_LIMIT) {
        // A fault near the start, such as endless nesting, is the likelier cause.
        let fault = check(&text[..text.floor_char_boundary(4096)]).err().filter(serde_json::Error::is_data);
        return Err(fault.map_or(too_many.into(), Into::into));
    }
    check(text)?;
    let data: Value = serde_json::from_str(text)?;
    if data.is_object() || data.is_array() { Ok(data) } else { Err(BodyError::Scalar) }
}

/// `contact[id]=7` nests, and a repeated name or `tags[]` makes a list, as web frameworks write them.
fn parse_form(form: &str, encoding: &'static Encoding) -> Result<Value, BodyError> {
    let unescape = |text: &str| {
        let bytes: Vec<u8> = percent_encoding::percent_decode(&encoding.encode(&text.replace('+', " ")).0).collect();
        decode(encoding.output_encoding(), &bytes).map(|text| text.into_owned())
    };
    if form.bytes().filter(u8::is_ascii_control).count() > CONTROL_LIMIT {
        return Err(BodyError::FormNotEncoded);
    }
    let (mut data, mut values) = (Map::new(), CONTAINER_VALUES);
    for pair in form.split('&').filter(|pair| !pair.is_empty()) {
        let (name, value) = pair.split_once('=').ok_or(BodyError::NotAForm)?;
        values += 1 + CONTAINER_VALUES * insert_field(&mut data, &unescape(name)?, unescape(value)?)?;
        if values > VALUE_LIMIT {
            return Err(TooManyValues { limit: VALUE_LIMIT }.into());
        }
    }
    Ok(Value::Object(data))
}

/// Gives the number of lists and objects that it made.
fn insert_field(data: &mut Map<String, Value>, name: &str, value: String) -> Result<usize, BodyError> {
    let clash = || BodyError::FormClash(name.to_owned());
    let (plain, is_list) = name.strip_suffix("[]").map_or((name, false), |plain| (plain, true));
    let mut path: Vec<&str> = match plain.strip_suffix(']').and_then(|it| it.split_once('[')) {
        Some((first, rest)) => std::iter::once(first).chain(rest.split("][")).take(NESTING_LIMIT).collect(),
        None => vec![plain],
    };
    if path.len() + usize::from(is_list) >= NESTING_LIMIT {
        return Err(BodyError::FormTooDeep);
    }
    let leaf = path.pop().unwrap_or_default();
    let (mut fields, mut made) = (data, 0);
    for step in path {
        made += usize::from(!fields.contains_key(step));
        fields = fields.entry(step).or_insert_with(|| Map::new().into()).as_object_mut().ok_or_else(clash)?;
    }
    made += usize::from(fields.get(leaf).map_or(is_list, Value::is_string));
    match fields.get_mut(leaf) {
        None => drop(fields.insert(leaf.to_owned(), if is_list { vec![value].into() } else { value.into() })),
        Some(Value::Array(values)) => values.push(value.into()),
        Some(Value::Object(_)) => return Err(clash()),
        Some(first) => *first = vec![first.take(), value.into()].into(),
    }
    Ok(made)
}

/// Refuses deep nesting, and a field given twice, which readers resolve differently.
#[derive(Clone, Copy)]
struct Unambiguous {
    depth: usize,
}

impl Unambiguous {
    fn deeper<E: serde::de::Error>(self) -> Result<Self, E> {
        if self.depth >= NESTING_LIMIT {
            return Err(E::custom(format_args!("it is nested more than {NESTING_LIMIT} levels deep")));
        }
        Ok(Self { depth: self.depth + 1 })
    }
}

impl<'de> DeserializeSeed<'de> for Unambiguous {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

macro_rules! accept {
    ($($visit:ident($kind:ty)),*) => {$(
        fn $visit<E>(self, _: $kind) -> Result<(), E> {
            Ok(())
        }
    )*};
}

impl<'de> Visitor<'de> for Unambiguous {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("JSON")
    }

    accept!(visit_bool(bool), visit_i64(i64), visit_u64(u64), visit_f64(f64), visit_str(&str));

    fn visit_unit<E>(self) -> Result<(), E> {
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        let inner = self.deeper()?;
        while items.next_element_seed(inner)?.is_some() {}
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<(), A::Error> {
        let inner = self.deeper()?;
        let mut seen = HashSet::new();
        while let Some(name) = fields.next_key::<String>()? {
            if let Some(name) = seen.replace(name) {
                return Err(A::Error::custom(format_args!("the field {name:?} appears twice in one object")));
            }
            fields.next_value_seed(inner)?;
        }
        Ok(())
    }
}
