//! How values are printed, the filters that we add, and the limits on a rendering.

use std::sync::LazyLock;

use minijinja::{
    AutoEscape, Environment, Error, ErrorKind, Output, State, UndefinedBehavior, Value, escape_formatter,
    value::ValueKind,
};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::{amounts, faults::invalid, operators, times, values::to_json};
use crate::markup::{Escaping, Replacements};

const FUEL: u64 = 2_000_000;
pub(crate) const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');

/// What the output is part of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Escape {
    Text,
    Html,
    Url,
    /// The template is one expression, printed as JSON.
    Json,
}

/// What a missing value, or text that is no number, may take part in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Dialect {
    /// Strict, except that `{% if event.phone %}` may ask whether a value is there.
    Template,
    /// A workflow's [`Condition`](super::Condition).
    Filter,
    /// A stage's [`Expression`](super::Expression).
    Rule,
}

static SHARED: LazyLock<[Environment<'static>; 3]> = LazyLock::new(|| {
    [Dialect::Template, Dialect::Filter, Dialect::Rule].map(|dialect| {
        let mut environment = Environment::new();
        let is_lenient = dialect == Dialect::Filter;
        environment.set_undefined_behavior(if is_lenient {
            UndefinedBehavior::Chainable
        } else {
            UndefinedBehavior::SemiStrict
        });
        // Only in debug mode does an error name the value that was missing.
        environment.set_debug(true);
        environment.set_fuel(Some(FUEL));
        environment.add_filter("tojson", to_json);
        environment.add_filter("after", times::after);
        environment.add_filter("date", times::date);
        environment.add_filter("money", amounts::money);
        environment.add_filter("number", amounts::number);
        operators::install(&mut environment, dialect);
        environment
    })
});

pub(super) fn environment(dialect: Dialect, escape: Escape) -> Environment<'static> {
    let mut environment = SHARED[dialect as usize].clone();
    environment
        .set_auto_escape_callback(move |_| if escape == Escape::Html { AutoEscape::Html } else { AutoEscape::None });
    environment.set_formatter(move |output, state, value| print(escape, output, state, value));
    environment
}

/// Prints each value as plain text within a service's markup, unless the template says that it is `safe`.
pub(super) fn escape_values(
    environment: &mut Environment,
    escape: Escape,
    replacements: Replacements,
    within: Vec<Escaping>,
) {
    // So that what a macro or a `set` block gives counts as escaped already.
    environment.set_auto_escape_callback(|_| AutoEscape::Custom("markup".into()));
    environment.set_formatter(move |output, _, value| {
        let escaped = |text: String| if value.is_safe() { text } else { replacements.apply(text) };
        let text = match value.kind() {
            ValueKind::Undefined => return Ok(()),
            _ if escape == Escape::Json => {
                let mut json = serde_json::from_str(&to_json(value)?).map_err(|error| invalid(error.to_string()))?;
                if !value.is_safe() {
                    escape_texts(&mut json, &replacements, &within);
                }
                json.to_string()
            }
            ValueKind::None => return Err(ErrorKind::UndefinedError.into()),
            ValueKind::Bool | ValueKind::Seq | ValueKind::Map => escaped(to_json(value)?),
            _ => escaped(value.to_string()),
        };
        Ok(output.write_str(&text)?)
    });
}

fn escape_texts(json: &mut serde_json::Value, around: &Replacements, within: &[Escaping]) {
    match json {
        serde_json::Value::String(text) => *text = around.apply(std::mem::take(text)),
        serde_json::Value::Array(items) => items.iter_mut().for_each(|item| escape_texts(item, around, within)),
        serde_json::Value::Object(fields) => {
            for (name, field) in fields {
                let own = Escaping::of_field(within, name);
                escape_texts(field, if own.is_empty() { around } else { &own }, within);
            }
        }
        _ => {}
    }
}

fn print(escape: Escape, output: &mut Output, state: &mut State, value: &Value) -> Result<(), Error> {
    let value = match value.kind() {
        // Only an `if` without an `else` gets here undefined.
        ValueKind::Undefined => return Ok(()),
        _ if escape == Escape::Json => return Ok(write!(output, "{}", to_json(value)?)?),
        ValueKind::None => return Err(ErrorKind::UndefinedError.into()),
        ValueKind::Bool | ValueKind::Seq | ValueKind::Map => Value::from(to_json(value)?),
        _ => value.clone(),
    };
    if escape != Escape::Url {
        return escape_formatter(output, state, &value);
    }
    match value.to_string().as_str() {
        "" | "." | ".." => Err(invalid("a value in an address cannot be empty, `.` or `..`")),
        text => Ok(write!(output, "{}", utf8_percent_encode(text, RESERVED))?),
    }
}
