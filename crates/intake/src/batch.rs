//! Dividing a batch while it is still text, so that a fault in one element is that element's alone.

use std::{collections::BTreeMap, fmt};

use definition::{
    EventReads, Selector,
    json_size::{VALUE_LIMIT, count_values},
};
use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::{Value, value::RawValue};

use super::{
    BodyError, MOST_ELEMENTS,
    body::json::{check_size, parse_json},
};

/// For the copies of `batch`, of which each element has its own.
const MOST_COPIED_BYTES: usize = 4 * 1024 * 1024;
/// Plain fields of the batch that no template reads are kept up to this size together, in case one comes to.
const SPARE_BYTES: usize = 256;

/// The elements' texts, and what each keeps of the whole.
pub(super) fn split<'a>(
    json: &'a str,
    selector: &Selector,
    reads: &EventReads,
) -> Result<(Vec<&'a str>, Value), BodyError> {
    check_size(json)?;
    let whole: &RawValue = serde_json::from_str(json)?;
    if !whole.get().starts_with(['{', '[']) {
        return Err(BodyError::Scalar);
    }
    let steps: Vec<_> =
        selector.as_str().split('/').skip(1).map(|it| it.replace("~1", "/").replace("~0", "~")).collect();
    let mut elements = Vec::new();
    collect(whole, whole, &steps, &mut elements);
    let rest = kept_of(whole, &steps[0], reads)?;
    let copies = elements.len().saturating_sub(1);
    let is_heavy = copies * rest.len() > MOST_COPIED_BYTES || copies * count_values(rest.as_bytes()) > VALUE_LIMIT;
    if elements.len() > MOST_ELEMENTS || is_heavy {
        return Err(BodyError::BatchTooLarge);
    }
    Ok((elements, parse_json(&rest)?))
}

/// In order, with a repeated name as often as it comes.
fn fields_of(object: &RawValue) -> Vec<(String, &RawValue)> {
    struct Fields;
    impl<'a> Visitor<'a> for Fields {
        type Value = Vec<(String, &'a RawValue)>;

        fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
            f.write_str("an object")
        }

        fn visit_map<M: MapAccess<'a>>(self, mut map: M) -> Result<Self::Value, M::Error> {
            std::iter::from_fn(|| map.next_entry().transpose()).collect()
        }
    }
    serde_json::Deserializer::from_str(object.get()).deserialize_map(Fields).unwrap_or_default()
}

/// Where `steps` lead nowhere, the `enclosing` element is an event itself, so that nothing is dropped.
fn collect<'a>(value: &'a RawValue, enclosing: &'a RawValue, steps: &[String], elements: &mut Vec<&'a str>) {
    let Some((step, rest)) = steps.split_first() else { return elements.push(value.get()) };
    let items = serde_json::from_str::<Vec<&RawValue>>(value.get()).ok();
    let next: Vec<_> = match (step.as_str(), items) {
        ("*", Some(items)) => return items.into_iter().for_each(|item| collect(item, item, rest, elements)),
        ("*", None) => Vec::new(),
        (_, Some(items)) => Vec::from_iter(step.parse().ok().and_then(|at: usize| items.get(at).copied())),
        (_, None) => fields_of(value).into_iter().filter(|(name, _)| name == step).map(|(_, field)| field).collect(),
    };
    match next[..] {
        [] => elements.push(enclosing.get()),
        [only] => collect(only, enclosing, rest, elements),
        _ => next.into_iter().for_each(|field| collect(field, field, rest, elements)),
    }
}

/// The list holds other people's data, so it is kept only for a workflow that reads it.
fn kept_of(whole: &RawValue, list: &str, reads: &EventReads) -> Result<String, BodyError> {
    if reads.batch.contains("") || whole.get().starts_with('[') && !reads.batch.is_empty() {
        return Ok(whole.get().to_owned());
    }
    let (mut fields, mut spare) = (BTreeMap::from_iter(fields_of(whole)), SPARE_BYTES);
    fields.retain(|name, value| {
        let left = spare
            .checked_sub(name.len() + value.get().len())
            .filter(|_| name != list && !value.get().starts_with(['{', '[']));
        reads.batch.contains(name) || left.map(|left| spare = left).is_some()
    });
    Ok(serde_json::to_string(&fields)?)
}
