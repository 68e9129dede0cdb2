//! What "the same data" means.

use std::fmt::Write;

use serde_json::Value;

use crate::{
    config::{Compare, KeyPart, Workflow},
    rules::{Digest, IdSecret},
};

/// A field that is absent from one side, or has another value there.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difference {
    pub pointer: String,
    pub old: Option<Value>,
    pub new: Option<Value>,
}

/// Equal for two events of one key exactly when the workflow counts their data as the same.
pub fn fingerprint(secret: &IdSecret, workflow: &Workflow, data: &Value) -> Digest {
    // The keys are known to be equal, even if one is the number 7 and the other the text "7".
    let is_key = |pointer: &str| workflow.key.iter().any(|part| matches!(part, KeyPart::Pointer(it) if it == pointer));
    let mut canonical = String::new();
    for (pointer, value) in leaves(&workflow.compare, data).into_iter().filter(|(pointer, _)| !is_key(pointer)) {
        let _ = writeln!(canonical, "{}:{pointer}{}", pointer.len(), spelling(value));
    }
    secret.digest("data", [workflow.id.as_str(), &canonical])
}

/// The compared fields in which two events differ, by pointer.
pub fn differences(compare: &Compare, old: &Value, new: &Value) -> Vec<Difference> {
    let mut sides = std::collections::BTreeMap::<String, (Option<&Value>, Option<&Value>)>::new();
    for (pointer, value) in leaves(compare, old) {
        sides.entry(pointer).or_default().0 = Some(value);
    }
    for (pointer, value) in leaves(compare, new) {
        sides.entry(pointer).or_default().1 = Some(value);
    }
    let differing = sides.into_iter().filter(|(_, (old, new))| old.map(spelling) != new.map(spelling));
    differing.map(|(pointer, (old, new))| Difference { pointer, old: old.cloned(), new: new.cloned() }).collect()
}

/// Each compared value that has no parts, in the order of the pointers.
fn leaves<'a>(compare: &Compare, data: &'a Value) -> Vec<(String, &'a Value)> {
    let mut found = Vec::new();
    match compare {
        Compare::AllBut(ignored) => collect(String::new(), data, ignored, &mut found),
        Compare::Only(pointers) => {
            for (pointer, value) in pointers.iter().filter_map(|it| Some((it, data.pointer(it)?))) {
                collect(pointer.clone(), value, &[], &mut found);
            }
        }
    }
    found.sort_unstable_by(|a, b| a.0.cmp(&b.0));
    found
}

fn collect<'a>(pointer: String, value: &'a Value, ignored: &[String], found: &mut Vec<(String, &'a Value)>) {
    match value {
        _ if ignored.contains(&pointer) => {}
        Value::Object(fields) if !fields.is_empty() => {
            for (name, field) in fields {
                collect(format!("{pointer}/{}", name.replace('~', "~0").replace('/', "~1")), field, ignored, found);
            }
        }
        Value::Array(items) if !items.is_empty() => {
            for (at, item) in items.iter().enumerate() {
                collect(format!("{pointer}/{at}"), item, ignored, found);
            }
        }
        // An empty object equals one whose fields are all ignored.
        Value::Object(_) | Value::Array(_) if ignored.iter().any(|it| it.starts_with(&format!("{pointer}/"))) => {}
        leaf => found.push((pointer, leaf)),
    }
}

/// One spelling for equal values: 1.50, 1.5 and 15e-1 are one number, with no float in between.
fn spelling(value: &Value) -> String {
    let written = value.to_string();
    let (mantissa, exponent) = written.split_once(['e', 'E']).unwrap_or((&written, "0"));
    let (true, Ok(exponent)) = (value.is_number(), exponent.parse::<i32>()) else { return written };
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = format!("{whole}{fraction}");
    let leading = digits.trim_start_matches(['-', '0']);
    let significant = leading.trim_end_matches('0');
    let exponent = i64::from(exponent) + (leading.len() - significant.len()) as i64 - fraction.len() as i64;
    match significant {
        "" => "0".to_owned(),
        _ => format!("{}{significant}e{exponent}", if whole.starts_with('-') { "-" } else { "" }),
    }
}
