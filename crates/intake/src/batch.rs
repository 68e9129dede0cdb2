//! Dividing a batch while it is still text, so that a fault in one element is that element's alone.

use std::collections::BTreeMap;

use definition::{EventReads, Selector};
use serde_json::{Value, value::RawValue};

use super::{
    BodyError, MOST_ELEMENTS,
    body::json::{check_size, parse_json},
};

/// For the copies of `batch`, of which each element has its own.
const MOST_COPIED_BYTES: usize = 4 * 1024 * 1024;
/// Fields of the batch that no template reads are kept up to this size together, in case one comes to.
const SPARE_BYTES: usize = 512;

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
    if elements.len() > MOST_ELEMENTS || elements.len().saturating_sub(1) * rest.len() > MOST_COPIED_BYTES {
        return Err(BodyError::BatchTooLarge);
    }
    Ok((elements, parse_json(&rest)?))
}

fn fields_of(object: &RawValue) -> BTreeMap<String, &RawValue> {
    serde_json::from_str(object.get()).unwrap_or_default()
}

/// Where `steps` lead nowhere, the `enclosing` element is an event itself, so that nothing is dropped.
fn collect<'a>(value: &'a RawValue, enclosing: &'a RawValue, steps: &[String], elements: &mut Vec<&'a str>) {
    let Some((step, rest)) = steps.split_first() else { return elements.push(value.get()) };
    let items = serde_json::from_str::<Vec<&RawValue>>(value.get()).ok();
    let next = match (step.as_str(), items) {
        ("*", Some(items)) => return items.into_iter().for_each(|item| collect(item, item, rest, elements)),
        ("*", None) => None,
        (_, Some(items)) => step.parse().ok().and_then(|at: usize| items.get(at).copied()),
        (_, None) => fields_of(value).remove(step),
    };
    match next {
        Some(next) => collect(next, enclosing, rest, elements),
        None => elements.push(enclosing.get()),
    }
}

/// The list holds other people's data, so it is kept only for a workflow that reads it.
fn kept_of(whole: &RawValue, list: &str, reads: &EventReads) -> Result<String, BodyError> {
    if reads.batch.contains("") || whole.get().starts_with('[') && !reads.batch.is_empty() {
        return Ok(whole.get().to_owned());
    }
    let (mut fields, mut spare) = (fields_of(whole), SPARE_BYTES);
    fields.retain(|name, value| {
        let left = spare.checked_sub(name.len() + value.get().len()).filter(|_| name != list);
        reads.batch.contains(name) || left.map(|left| spare = left).is_some()
    });
    Ok(serde_json::to_string(&fields)?)
}
