//! A form's answers by name, since their positions shift when a question is skipped.

use std::collections::{HashMap, HashSet};

use definition::Answers;
use serde_json::{Map, Value};

const FIELD: &str = "answers";

/// Returns whether it added any. A name that two answers share is left out, so that neither is taken for the other.
pub fn add_answers(answers: &Answers, data: &mut Value) -> bool {
    let (mut named, mut ambiguous) = (Map::new(), HashSet::new());
    for answer in data.pointer(&answers.list).and_then(Value::as_array).into_iter().flatten() {
        let value = answers.values.iter().find_map(|it| answer.pointer(it).filter(|it| !it.is_null()));
        let value = value.map(|value| in_words(answers, answer, value)).unwrap_or_default();
        let names: HashSet<_> =
            answers.names.iter().filter_map(|it| Some(answer.pointer(it)?.as_str()?.trim())).collect();
        for name in names {
            ambiguous.extend(named.insert(name.to_owned(), value.clone()).map(|_| name.to_owned()));
        }
    }
    named.retain(|name, value| !ambiguous.contains(name) && !value.is_null());
    named.sort_keys();
    data.as_object_mut().map(|fields| fields.insert(FIELD.to_owned(), named.into())).is_some()
}

/// With the words of each choice in place of its id.
fn in_words(answers: &Answers, answer: &Value, value: &Value) -> Value {
    let mut unused: HashMap<_, _> = (answers.options.iter())
        .flat_map(|[list, id, text]| {
            let options = answer.pointer(list).and_then(Value::as_array).into_iter().flatten();
            options.filter_map(|option| Some((option.pointer(id)?.as_str()?, option.pointer(text)?)))
        })
        .collect();
    // Each choice is spelt out once, so that a list of ids cannot grow the event.
    let mut word = |id: &Value| id.as_str().and_then(|id| unused.remove(id)).unwrap_or(id).clone();
    let other = answers.other.as_ref().and_then(|at| answer.pointer(at)).filter(|it| !it.is_null()).cloned();
    match value {
        Value::Array(ids) => ids.iter().map(word).chain(other).collect(),
        one => word(one),
    }
}
