//! Correcting data field by field, so that nobody has to write JSON.

use std::collections::HashSet;

use askama::Template;
use definition::json_size::parse_within;
use intake::NESTING_LIMIT;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use rules::Gap;
use serde_json::Value;
use store::storable;

use super::{escaped, label, leaves, plain};
use crate::web::console::shell::Page;

/// Past this, a field is changed by typing its name.
const MOST_INPUTS: usize = 300;
/// In what is typed into one input as JSON. More is taken as text.
const MOST_TYPED_VALUES: usize = 10_000;
const IN_A_NAME: &AsciiSet = &NON_ALPHANUMERIC.remove(b'_').remove(b'-');

#[derive(Template)]
#[template(path = "parts/editor.html")]
pub struct Editor<'a> {
    page: &'a Page,
    data: &'a Value,
    featured: Vec<Input>,
    others: Vec<Input>,
    /// Each featured field can be ticked to go.
    removes: bool,
}

impl askama::filters::HtmlSafe for Editor<'_> {}

struct Input {
    name: String,
    pointer: String,
    value: String,
}

impl Input {
    fn of(pointer: &str, value: Option<&Value>) -> Self {
        let value = value.map(as_shown).unwrap_or_default();
        Self { name: Editor::input_name(pointer), pointer: pointer.to_owned(), value }
    }

    fn label(&self) -> String {
        label(&self.pointer)
    }

    fn rows(&self) -> u32 {
        if self.value.contains('\n') || self.value.len() > 90 { 4 } else { 0 }
    }
}

impl<'a> Editor<'a> {
    /// The `featured` pointers come first, even where the data lacks them. The other fields are folded away.
    pub fn new(page: &'a Page, data: &'a Value, featured: &[String]) -> Self {
        let first: HashSet<_> = featured.iter().collect();
        let others = leaves(data).into_iter().filter(|(pointer, _)| !pointer.is_empty() && !first.contains(pointer));
        Self {
            page,
            data,
            removes: false,
            featured: featured.iter().take(MOST_INPUTS).map(|it| Input::of(it, data.pointer(it))).collect(),
            others: others.take(MOST_INPUTS).map(|(pointer, value)| Input::of(&pointer, Some(value))).collect(),
        }
    }

    pub fn with_removal(self) -> Self {
        Self { removes: true, ..self }
    }

    /// `data.contact.email`. Anything but letters and digits is escaped, since the name is also the input's id.
    pub fn input_name(pointer: &str) -> String {
        let steps = pointer.split('/').map(|step| utf8_percent_encode(step, IN_A_NAME).to_string());
        format!("data{}", steps.collect::<Vec<_>>().join("."))
    }

    /// The event's field that a gap is about, if it is about one.
    pub fn pointer_in(gap: &Gap) -> Option<String> {
        let field = gap.clone().faulty_field()?.clone();
        field.strip_prefix("event").filter(|rest| rest.starts_with(['.', '['])).map(Self::pointer_of)
    }

    /// `contact.email`, `items[0].sku` or `contact["e-mail"]` as a pointer.
    fn pointer_of(name: &str) -> String {
        let steps = name.split(['.', '[', ']']).map(|step| step.trim().trim_matches(['"', '\'']));
        steps.filter(|step| !step.is_empty()).map(|step| format!("/{}", escaped(step))).collect()
    }

    /// The data as the form that the page has kept leaves it, or the input whose field has no place in the data.
    pub fn corrected(&self) -> Result<Value, String> {
        let mut data = self.data.clone();
        for input in self.featured.iter().chain(&self.others) {
            if let Some(typed) = self.page.typed(&input.name).filter(|typed| *typed != input.value) {
                self.set(&mut data, &input.pointer, typed).ok_or_else(|| input.name.clone())?;
            }
        }
        // From the end, so that a list's items keep their places until their turn.
        for input in self.featured.iter().rev().filter(|_| self.removes) {
            if !self.page.checked("remove", &input.pointer, false).is_empty() {
                remove(&mut data, &input.pointer).ok_or_else(|| input.name.clone())?;
            }
        }
        let pointer = Self::pointer_of(self.page.typed("new_field").unwrap_or_default());
        let typed = self.page.typed("new_value").unwrap_or_default();
        if !pointer.is_empty() || !typed.is_empty() {
            self.set(&mut data, &pointer, typed).ok_or("new_field")?;
        }
        Ok(data)
    }

    /// A field keeps its type where what was typed has that type.
    fn set(&self, data: &mut Value, pointer: &str, typed: &str) -> Option<()> {
        let literal = parse_within(typed.as_bytes(), MOST_TYPED_VALUES).ok();
        let as_text = Value::from(if typed.contains('\n') { typed } else { typed.trim() });
        let place = place(data, pointer)?;
        *place = match (&*place, literal) {
            (Value::Number(_), Some(number @ Value::Number(_))) | (Value::Bool(_), Some(number @ Value::Bool(_))) => {
                number
            }
            (Value::Null | Value::Array(_) | Value::Object(_), Some(literal))
                if self.page.typed("literal").is_some() =>
            {
                literal
            }
            _ => as_text,
        };
        Some(())
    }
}

/// As an untouched input sends it back.
fn as_shown(value: &Value) -> String {
    if value.is_null() { String::new() } else { storable(&plain(value).replace("\r\n", "\n").replace('\r', "\n")) }
}

fn remove(data: &mut Value, pointer: &str) -> Option<Value> {
    let (parent, step) = pointer.rsplit_once('/')?;
    match data.pointer_mut(parent)? {
        Value::Object(fields) => fields.shift_remove(&label(&format!("/{step}"))),
        Value::Array(items) => step.parse().ok().filter(|at| *at < items.len()).map(|at| items.remove(at)),
        _ => None,
    }
}

/// Makes the objects and lists on the way. None if the way leads through a value that has no parts.
fn place<'a>(data: &'a mut Value, pointer: &str) -> Option<&'a mut Value> {
    let steps: Vec<_> = pointer.split('/').skip(1).collect();
    let steps = Some(steps).filter(|steps| (1..NESTING_LIMIT).contains(&steps.len()))?;
    steps.into_iter().try_fold(data, |parent, step| {
        if parent.is_null() {
            *parent = if step == "0" { Value::Array(Vec::new()) } else { Value::Object(serde_json::Map::new()) };
        }
        match parent {
            Value::Object(fields) => Some(fields.entry(label(&format!("/{step}"))).or_insert(Value::Null)),
            Value::Array(items) => {
                let at: usize = step.parse().ok()?;
                items.extend((at == items.len()).then_some(Value::Null));
                items.get_mut(at)
            }
            _ => None,
        }
    })
}
