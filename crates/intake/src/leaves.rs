//! Walking the compared values that have no parts, in the order of their pointers.
//!
//! Only one pointer exists at a time: all of them together can be thousands of times larger than the data.

use std::{cmp::Ordering, ops::ControlFlow};

use definition::{BATCH_FIELD, Compare, KeyPart};
use serde_json::Value;

pub struct Leaf<'a> {
    pub pointer: &'a str,
    /// How many bytes of `pointer` lead to the parent that it shares with the leaf before.
    pub shared: usize,
    /// How many of the pointers in `compare` lead to it. One, unless they overlap.
    pub times: usize,
    /// What each of the two documents has there.
    pub sides: Sides<'a>,
}

pub type Sides<'a> = [Option<&'a Value>; 2];

/// Visits each leaf that either document has, apart from the key's.
pub fn walk(compare: &Compare, key: &[KeyPart], documents: Sides, mut visit: impl FnMut(Leaf) -> ControlFlow<()>) {
    let mut walk = Walk { compare, key, pointer: String::new(), shared: 0, visit: &mut visit };
    let roots = documents.map(|root| Vec::from_iter(root.map(|root| step(String::new(), root))));
    let _ = walk.steps(roots, usize::from(matches!(compare, Compare::AllBut(_))));
}

struct Walk<'a> {
    compare: &'a Compare,
    key: &'a [KeyPart],
    pointer: String,
    shared: usize,
    visit: &'a mut dyn FnMut(Leaf) -> ControlFlow<()>,
}

/// What a value adds to its parent's pointer. It ends in a slash if the value has parts, so steps sort as pointers do.
type Step<'a> = (Box<str>, &'a Value);

fn step(mut name: String, value: &Value) -> Step<'_> {
    if value.as_object().is_some_and(|it| !it.is_empty()) || value.as_array().is_some_and(|it| !it.is_empty()) {
        name.push('/');
    }
    (name.into(), value)
}

fn steps_in(parent: Option<&Value>) -> Vec<Step<'_>> {
    let mut steps: Vec<_> = match parent {
        Some(Value::Object(fields)) => {
            fields.iter().map(|(name, field)| step(name.replace('~', "~0").replace('/', "~1"), field)).collect()
        }
        Some(Value::Array(items)) => items.iter().enumerate().map(|(at, item)| step(at.to_string(), item)).collect(),
        _ => Vec::new(),
    };
    steps.sort_unstable_by(|a, b| a.0.cmp(&b.0));
    steps
}

impl Walk<'_> {
    fn steps(&mut self, [old, new]: [Vec<Step>; 2], times: usize) -> ControlFlow<()> {
        let (mut old, mut new, parent) = (old.iter().peekable(), new.iter().peekable(), self.pointer.len());
        loop {
            let order = old.peek().zip(new.peek()).map_or(Ordering::Equal, |(old, new)| old.0.cmp(&new.0));
            let next = [old.next_if(|_| order.is_le()), new.next_if(|_| order.is_ge())];
            let Some((name, _)) = next[0].or(next[1]) else { return ControlFlow::Continue(()) };
            self.pointer.truncate(parent);
            self.pointer.push_str(name);
            self.shared = self.shared.min(parent);
            self.value(next.map(|side| side.map(|(_, value)| *value)), name.ends_with('/'), times)?;
        }
    }

    fn value(&mut self, mut sides: Sides, has_parts: bool, mut times: usize) -> ControlFlow<()> {
        let pointer = &self.pointer[..self.pointer.len() - usize::from(has_parts)];
        let is_within = |it: &String| it.strip_prefix(pointer).is_some_and(|rest| rest.starts_with('/'));
        match self.compare {
            // A retry may regroup a batch.
            _ if pointer.strip_prefix('/') == Some(BATCH_FIELD) => return ControlFlow::Continue(()),
            Compare::AllBut(ignored) if ignored.iter().any(|it| it == pointer) => return ControlFlow::Continue(()),
            // An empty object equals one whose fields are all ignored.
            Compare::AllBut(ignored) if !has_parts && ignored.iter().any(is_within) => {
                sides = sides.map(|side| side.filter(|value| !value.is_object() && !value.is_array()));
            }
            Compare::AllBut(_) => {}
            Compare::Only(pointers) => {
                times += pointers.iter().filter(|it| *it == pointer).count();
                if times == 0 && !(has_parts && pointers.iter().any(is_within)) {
                    return ControlFlow::Continue(());
                }
            }
        }
        if has_parts {
            return self.steps(sides.map(steps_in), times);
        }
        // The keys are known to be equal, even if one is the number 7 and the other the text "7".
        let is_key = self.key.iter().any(|part| matches!(part, KeyPart::Pointer(it) if it == pointer));
        if is_key || sides.iter().all(Option::is_none) {
            return ControlFlow::Continue(());
        }
        let shared = std::mem::replace(&mut self.shared, usize::MAX);
        (self.visit)(Leaf { pointer, shared, times, sides })
    }
}
