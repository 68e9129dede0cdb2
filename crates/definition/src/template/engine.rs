//! How values are printed, the filters that we add, and the limits on a rendering.

use std::{fmt::Write as _, sync::LazyLock};

use chrono::{DateTime, SecondsFormat, TimeDelta};
use minijinja::{
    AutoEscape, Environment, Error, ErrorKind, Output, State, UndefinedBehavior, Value, escape_formatter,
    value::ValueKind,
};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::values::to_json;

const FUEL: u64 = 2_000_000;
const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');

/// What the output is part of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Escape {
    Text,
    Html,
    Url,
    /// The template is one expression, printed as JSON.
    Json,
}

static SHARED: LazyLock<Environment<'static>> = LazyLock::new(|| {
    let mut environment = Environment::new();
    // Strict, except that `{% if event.phone %}` may ask whether a value is there.
    environment.set_undefined_behavior(UndefinedBehavior::SemiStrict);
    // Only in debug mode does an error name the value that was missing.
    environment.set_debug(true);
    environment.set_fuel(Some(FUEL));
    environment.add_filter("tojson", to_json);
    environment.add_filter("after", after);
    environment.add_filter("date", date);
    environment
});

pub(super) fn environment(escape: Escape) -> Environment<'static> {
    let mut environment = SHARED.clone();
    environment
        .set_auto_escape_callback(move |_| if escape == Escape::Html { AutoEscape::Html } else { AutoEscape::None });
    environment.set_formatter(move |output, state, value| print(escape, output, state, value));
    environment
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

fn invalid(problem: &'static str) -> Error {
    Error::new(ErrorKind::InvalidOperation, problem)
}

fn parse_time(text: &str) -> Result<DateTime<chrono::FixedOffset>, Error> {
    DateTime::parse_from_rfc3339(text).map_err(|_| invalid("a time must look like 2026-01-15T09:00:00Z"))
}

/// `operation.created_at | after("2d")`
fn after(time: String, wait: String) -> Result<String, Error> {
    let start = parse_time(&time)?;
    let wait = humantime::parse_duration(&wait).ok().and_then(|wait| TimeDelta::from_std(wait).ok());
    let later = wait.and_then(|wait| start.checked_add_signed(wait));
    Ok(later.ok_or_else(|| invalid("`after` takes a duration such as 2d"))?.to_rfc3339_opts(SecondsFormat::Secs, true))
}

/// `operation.created_at | date`, or with a strftime format.
fn date(time: String, format: Option<String>) -> Result<String, Error> {
    let mut text = String::new();
    write!(text, "{}", parse_time(&time)?.format(format.as_deref().unwrap_or("%Y-%m-%d")))
        .map_err(|_| invalid("`date` takes a format such as %Y-%m-%d"))?;
    Ok(text)
}
