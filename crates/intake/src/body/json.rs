//! JSON that every reader would read the same way.

use std::{borrow::Cow, collections::HashSet, fmt, sync::LazyLock};

use definition::json_size::{VALUE_LIMIT, check_values};
use regex_lite::{Captures, Regex};
use serde::de::{DeserializeSeed, Deserializer, Error as _, MapAccess, SeqAccess, Visitor};
use serde_json::Value;

use super::{BodyError, NESTING_LIMIT};

fn check(text: &str) -> Result<(), serde_json::Error> {
    Unambiguous { depth: 0 }.deserialize(&mut serde_json::Deserializer::from_str(text))
}

pub(crate) fn check_size(text: &str) -> Result<(), BodyError> {
    check_values(text.as_bytes(), VALUE_LIMIT).map_err(|too_many| {
        // A fault near the start, such as endless nesting, is the likelier cause.
        let fault = check(&text[..text.floor_char_boundary(4096)]).err().filter(serde_json::Error::is_data);
        fault.map_or(too_many.into(), Into::into)
    })
}

pub(crate) fn parse_json(text: &str) -> Result<Value, BodyError> {
    check_size(text)?;
    check(text)?;
    let data: Value = serde_json::from_str(text)?;
    if data.is_object() || data.is_array() { Ok(data) } else { Err(BodyError::Scalar) }
}

/// With U+FFFD for each half of a surrogate pair that stands alone, as in text that was cut inside an emoji.
pub(super) fn without_lone_surrogates(json: &str) -> Cow<'_, str> {
    static ESCAPES: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r"(?i)\\\\|\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}|(\\ud[89a-f][0-9a-f]{2})";
        Regex::new(pattern).expect("it is valid")
    });
    if !json.contains("\\ud") && !json.contains("\\uD") {
        return json.into();
    }
    ESCAPES.replace_all(json, |found: &Captures| found.get(1).map_or(&found[0], |_| "\\ufffd").to_owned())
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
