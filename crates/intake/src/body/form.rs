//! A form's fields, nested as web frameworks write them.

use std::collections::BTreeSet;

use definition::json_size::{CONTAINER_VALUES, TooManyValues, VALUE_LIMIT};
use encoding_rs::Encoding;
use serde_json::{Map, Value};

use super::{BodyError, CONTROL_LIMIT, NESTING_LIMIT, decode};

/// `contact[id]=7` nests, and a repeated name or `tags[]` makes a list.
#[derive(Default)]
pub(super) struct Fields {
    data: Map<String, Value>,
    values: usize,
}

pub(super) fn parse_form(form: &str, encoding: &'static Encoding) -> Result<Value, BodyError> {
    let unescape = |text: &str| {
        let bytes: Vec<u8> = percent_encoding::percent_decode(&encoding.encode(&text.replace('+', " ")).0).collect();
        decode(encoding.output_encoding(), &bytes).map(|text| text.into_owned())
    };
    if form.bytes().filter(u8::is_ascii_control).count() > CONTROL_LIMIT {
        return Err(BodyError::FormNotEncoded);
    }
    let mut fields = Fields::default();
    for pair in form.split('&').filter(|pair| !pair.is_empty()) {
        let (name, value) = pair.split_once('=').ok_or(BodyError::NotAForm)?;
        fields.add(&unescape(name)?, unescape(value)?.into())?;
    }
    Ok(fields.into_value())
}

impl Fields {
    pub fn add(&mut self, name: &str, value: Value) -> Result<(), BodyError> {
        self.values += 1 + CONTAINER_VALUES * self.insert(name, value)?;
        if CONTAINER_VALUES + self.values > VALUE_LIMIT {
            Err(TooManyValues { limit: VALUE_LIMIT }.into())
        } else {
            Ok(())
        }
    }

    pub fn into_value(self) -> Value {
        self.data.into()
    }

    /// Gives the number of lists and objects that it made.
    fn insert(&mut self, name: &str, value: Value) -> Result<usize, BodyError> {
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
        let (mut fields, mut made) = (&mut self.data, 0);
        for step in path {
            made += usize::from(!fields.contains_key(step));
            fields = fields.entry(step).or_insert_with(|| Map::new().into()).as_object_mut().ok_or_else(clash)?;
        }
        made += usize::from(fields.get(leaf).map_or(is_list, Value::is_string));
        match fields.get_mut(leaf) {
            None => drop(fields.insert(leaf.to_owned(), if is_list { vec![value].into() } else { value })),
            Some(Value::Array(values)) => values.push(value),
            // Files are objects, and several can have one name.
            Some(Value::Object(_)) if !value.is_object() => return Err(clash()),
            Some(first) => *first = vec![first.take(), value].into(),
        }
        Ok(made)
    }
}

/// Makes a list of each table whose keys are exactly 0, 1, 2 and so on, unless `tables` names it.
pub(super) fn make_lists(form: &mut Value, tables: &BTreeSet<String>) {
    for (name, field) in form.as_object_mut().into_iter().flatten() {
        make_lists(field, tables);
        let is_numbered = |it: &&mut Map<_, _>| (0..it.len()).all(|at| it.contains_key(&at.to_string()));
        if let Some(table) = field.as_object_mut().filter(is_numbered).filter(|_| !tables.contains(name)) {
            *field = (0..table.len()).map(|at| table[&at.to_string()].take()).collect();
        }
    }
}
