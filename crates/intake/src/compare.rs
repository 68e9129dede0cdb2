//! What "the same data" means.

use std::{fmt::Write, ops::ControlFlow};

use data_encoding::HEXLOWER;
use definition::{Compare, KeyPart, Workflow};
use rules::{Digest, IdSecret};
use serde_json::Value;
use sha2::{Digest as _, Sha256};

use super::leaves::{Leaf, walk};

/// Fingerprints are stored, so neither this nor the two texts that it chooses between may change.
const LONGEST_FULL_TEXT: usize = 16 << 20;
/// Past this, room for the longest text is set aside at once, since growing to it by steps would take twice as much.
const USUAL_TEXT: usize = 256 << 10;
const MOST_LISTED: usize = 200;
const MOST_POINTER_BYTES: usize = 1 << 20;

/// A field that is absent from one side, or has another value there.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difference {
    pub pointer: String,
    pub old: Option<Value>,
    pub new: Option<Value>,
}

#[derive(Clone, Debug, Default)]
pub struct Differences {
    /// The first few, by pointer.
    pub listed: Vec<Difference>,
    pub count: usize,
}

/// Equal for two events of one key exactly when the workflow counts their data as the same.
pub fn fingerprint(secret: &IdSecret, workflow: &Workflow, data: &Value) -> Digest {
    match full_text(workflow, data) {
        Some(text) => secret.digest("data", [workflow.id.as_str(), &text]),
        None => secret.digest("long data", [workflow.id.as_str(), &abridged_hash(workflow, data)]),
    }
}

/// A line for each leaf, with its whole pointer. None if that is too long, as with a long name over a long list.
fn full_text(workflow: &Workflow, data: &Value) -> Option<String> {
    let (mut text, mut fits) = (String::new(), true);
    walk(&workflow.compare, &workflow.key, [Some(data), None], |Leaf { pointer, times, sides, .. }| {
        let value = sides[0].map(spelling).unwrap_or_default();
        let digits = pointer.len().max(1).ilog10() as usize + 1;
        let length = text.len() + times * (digits + pointer.len() + value.len() + ":\n".len());
        fits = length <= LONGEST_FULL_TEXT;
        if !fits {
            return ControlFlow::Break(());
        }
        if length > USUAL_TEXT {
            text.reserve(LONGEST_FULL_TEXT - text.len());
        }
        for _ in 0..times {
            let _ = writeln!(text, "{}:{pointer}{value}", pointer.len());
        }
        ControlFlow::Continue(())
    });
    fits.then_some(text)
}

/// Of lines that leave out what a pointer shares with the one before, so that each name is read once.
fn abridged_hash(workflow: &Workflow, data: &Value) -> String {
    let mut hash = Sha256::new();
    walk(&workflow.compare, &workflow.key, [Some(data), None], |Leaf { pointer, shared, sides, .. }| {
        let (rest, value) = (&pointer[shared..], sides[0].map(spelling).unwrap_or_default());
        hash.update(format!("{shared}:{}:{rest}{value}\n", rest.len()));
        ControlFlow::Continue(())
    });
    HEXLOWER.encode(&hash.finalize())
}

/// The compared fields in which two events differ, leaving `key` aside.
pub fn differences(compare: &Compare, key: &[KeyPart], old: &Value, new: &Value) -> Differences {
    let (mut found, mut pointer_bytes) = (Differences::default(), 0);
    walk(compare, key, [Some(old), Some(new)], |Leaf { pointer, sides: [old, new], .. }| {
        if old != new && old.map(spelling) != new.map(spelling) {
            found.count += 1;
            if found.listed.len() < MOST_LISTED && pointer_bytes < MOST_POINTER_BYTES {
                pointer_bytes += pointer.len();
                found.listed.push(Difference { pointer: pointer.to_owned(), old: old.cloned(), new: new.cloned() });
            }
        }
        ControlFlow::Continue(())
    });
    found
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
