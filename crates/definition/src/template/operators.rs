//! Comparing and adding values as they come: an amount is a number even if it came as text.
//!
//! MiniJinja's own operators cannot be changed, and order any text after any number. So `rewrite` calls these instead.

use std::cmp::Ordering;

use minijinja::{
    AutoEscape, Environment, Error, State, Value, filters,
    value::{Kwargs, ValueKind},
};

use super::{
    Locale,
    amounts::{as_number, calculate, number},
    engine::Dialect,
    faults::{absent, invalid},
    times::{self, Moment},
};

/// A value, and how the template spells it.
type Operand<'a> = (&'a Value, &'a str);

pub(super) fn install(environment: &mut Environment, dialect: Dialect) {
    environment.add_function("_number", number);
    environment.add_function("_time", times::checked);
    environment.add_function("_truth", is_true);
    environment.add_function("_in", contains);
    environment.add_function("_calculate", |operator: &str, a: &Value, b: &Value| calculate(operator, a, b));
    environment.add_function("_add", |state: &State, a: &Value, b: &Value, a_name: &str, b_name: &str| {
        add(state, (a, a_name), (b, b_name))
    });
    for (operator, names) in COMPARISONS {
        environment.add_function(
            format!("_{}", names[0]),
            move |state: &State, a: &Value, b: &Value, a_name: &str, b_name: &str| {
                compare(state, dialect, operator, (a, a_name), (b, b_name))
            },
        );
        // As in `selectattr("price", "gt", 100)`, where an item may lack the field.
        let dialect = if dialect == Dialect::Template { Dialect::Filter } else { dialect };
        for name in names.iter().chain([&operator]) {
            environment.add_test(*name, move |state: &State, a: &Value, b: &Value| {
                compare(state, dialect, operator, (a, "an item"), (b, "a value"))
            });
        }
    }
    environment.add_filter(
        "sum",
        move |state: &State, items: Value, attribute: Option<&str>, start: Option<Value>, kwargs: Kwargs| {
            sum(state, dialect, items, (attribute, start), kwargs)
        },
    );
    environment.add_filter("min", move |state: &State, items: Value, kwargs: Kwargs| {
        match by_amount(state, dialect, &items, &kwargs)? {
            Some(sorted) => Ok(sorted.into_iter().next().unwrap_or_default()),
            None => filters::min(state, items, kwargs),
        }
    });
    environment.add_filter("max", move |state: &State, items: Value, kwargs: Kwargs| {
        match by_amount(state, dialect, &items, &kwargs)? {
            Some(mut sorted) => Ok(sorted.pop().unwrap_or_default()),
            None => filters::max(state, items, kwargs),
        }
    });
    environment.add_filter("sort", move |state: &State, items: Value, kwargs: Kwargs| {
        match by_amount(state, dialect, &items, &kwargs)? {
            Some(sorted) if kwargs.peek::<Option<bool>>("reverse")? == Some(true) => {
                Ok(sorted.into_iter().rev().collect())
            }
            Some(sorted) => Ok(sorted.into()),
            None => filters::sort(state, items, kwargs),
        }
    });
    if dialect == Dialect::Rule {
        environment.add_test("none", is_missing);
    }
}

/// Each operator, and the names of its test.
pub(super) const COMPARISONS: [(&str, &[&str]); 6] = [
    ("==", &["eq", "equalto"]),
    ("!=", &["ne"]),
    ("<", &["lt", "lessthan"]),
    ("<=", &["le"]),
    (">", &["gt", "greaterthan"]),
    (">=", &["ge"]),
];

fn is_missing(value: &Value) -> bool {
    value.is_undefined() || value.is_none()
}

/// Forms say no in text.
fn is_true(value: &Value) -> bool {
    let is_no = |text: &str| ["", "false", "no", "off", "0"].iter().any(|no| text.trim().eq_ignore_ascii_case(no));
    value.as_str().map_or(value.is_true(), |text| !is_no(text))
}

fn compare(state: &State, dialect: Dialect, operator: &str, a: Operand, b: Operand) -> Result<bool, Error> {
    let is_equality = matches!(operator, "==" | "!=");
    let is_refused = |value: &Value| match dialect {
        Dialect::Template => value.is_undefined(),
        Dialect::Filter => false,
        Dialect::Rule => is_missing(value) && !is_equality,
    };
    if let Some((_, name)) = [a, b].into_iter().find(|(value, _)| is_refused(value)) {
        return Err(absent(name));
    }
    if is_equality {
        return Ok(is_equal(state, dialect, a.0, b.0) == (operator == "=="));
    }
    let order = order(state, dialect, a, b)?;
    Ok(if order.is_eq() { operator.ends_with('=') } else { order.is_lt() == operator.starts_with('<') })
}

/// Text equals only the same text, since it may be a key.
fn is_equal(state: &State, dialect: Dialect, a: &Value, b: &Value) -> bool {
    let is_spelt = |text: &Value, other: &Value| match (text.as_str(), other.kind()) {
        (Some(_), ValueKind::Number) => as_number(state, text).as_ref() == Some(other),
        (Some(text), ValueKind::Bool) => {
            text.trim().eq_ignore_ascii_case(if other.is_true() { "true" } else { "false" })
        }
        _ => false,
    };
    a == b || is_spelt(a, b) || is_spelt(b, a) || dialect == Dialect::Rule && is_missing(a) && is_missing(b)
}

fn order(state: &State, dialect: Dialect, a: Operand, b: Operand) -> Result<Ordering, Error> {
    let locale = Locale::of(state);
    let instant = |value: &Value| Moment::parse(&value.to_string(), locale)?.instant(locale);
    let numbers = (as_number(state, a.0), as_number(state, b.0));
    if let (Some(a), Some(b)) = &numbers {
        return Ok(a.cmp(b));
    }
    if let Some((a, b)) = instant(a.0).zip(instant(b.0)) {
        return Ok(a.cmp(&b));
    }
    if is_missing(a.0) || is_missing(b.0) {
        return Ok(a.0.cmp(b.0));
    }
    // A rule never falls back on the alphabet where one side is an amount or a time.
    let is_rule = dialect == Dialect::Rule;
    if a.0.is_number() || b.0.is_number() || is_rule && (numbers.0.is_some() || numbers.1.is_some()) {
        return Ok(number(state, a.0, Some(a.1))?.cmp(&number(state, b.0, Some(b.1))?));
    }
    if is_rule && instant(a.0).or(instant(b.0)).is_some() {
        times::checked(state, a.0.clone(), a.1).and(times::checked(state, b.0.clone(), b.1))?;
    }
    Ok(a.0.cmp(b.0))
}

/// Only in a rule: nothing is in a missing list, and a missing value is in none.
fn contains(state: &State, item: &Value, whole: &Value) -> Result<bool, Error> {
    Ok(match whole.as_str() {
        _ if is_missing(item) || is_missing(whole) => false,
        Some(text) => text.contains(&item.to_string()),
        None => whole.try_iter()?.any(|other| is_equal(state, Dialect::Rule, item, &other)),
    })
}

/// `+` where nothing around it says that numbers are meant. Two texts are joined, since they may be keys.
fn add(state: &State, (a, a_name): Operand, (b, b_name): Operand) -> Result<Value, Error> {
    let is_list = |value: &Value| matches!(value.kind(), ValueKind::Seq | ValueKind::Iterable);
    match (a.as_str(), b.as_str()) {
        (Some(left), Some(right)) => {
            if matches!(state.auto_escape(), AutoEscape::Html) && (a.is_safe() || b.is_safe()) {
                let markup = |it: &Value, text: &str| {
                    if it.is_safe() { text.to_owned() } else { minijinja::HtmlEscape(text).to_string() }
                };
                return Ok(Value::from_safe_string(markup(a, left) + &markup(b, right)));
            }
            Ok(Value::from([left, right].concat()))
        }
        _ if is_list(a) && is_list(b) => {
            let count = a.len().unwrap_or(0) + b.len().unwrap_or(0);
            let joined = a.try_iter()?.chain(b.try_iter()?);
            if count > MOST_JOINED { Err(invalid("a list is too long")) } else { Ok(joined.collect()) }
        }
        _ => calculate("+", &number(state, a, Some(a_name))?, &number(state, b, Some(b_name))?),
    }
}

const MOST_JOINED: usize = 1_000_000;

fn sum(
    state: &State,
    dialect: Dialect,
    items: Value,
    (attribute, start): (Option<&str>, Option<Value>),
    kwargs: Kwargs,
) -> Result<Value, Error> {
    let (attribute, start) = (attribute.or(kwargs.get("attribute")?), start.or(kwargs.get("start")?));
    if items.is_undefined() || start.as_ref().is_some_and(|start| !start.is_number()) {
        return filters::sum(state, items, attribute, start, kwargs.clone());
    }
    kwargs.assert_all_used()?;
    let name = attribute.map_or("an item of a sum".to_owned(), |attribute| format!("an item's {attribute}"));
    let terms = items.try_iter()?.map(|item| at_path(item, attribute));
    // A rule does not go by a total that leaves an amount out.
    let mut terms = terms.filter(|term| !term.is_undefined() || dialect == Dialect::Rule);
    terms.try_fold(start.unwrap_or(0.into()), |total, term| calculate("+", &total, &number(state, &term, Some(&name))?))
}

/// The items from the least to the greatest, if each or its `attribute` is an amount, and some are text.
fn by_amount(state: &State, dialect: Dialect, items: &Value, kwargs: &Kwargs) -> Result<Option<Vec<Value>>, Error> {
    let Some(items) = items.as_object().and_then(|_| items.try_iter().ok()) else { return Ok(None) };
    let attribute: Option<&str> = kwargs.peek("attribute")?;
    let items: Vec<_> = items.take(MOST_JOINED).map(|item| (at_path(item.clone(), attribute), item)).collect();
    let count = items.iter().filter(|(key, _)| as_number(state, key).is_some()).count();
    // A rule does not go by the alphabet where any is an amount.
    let are_amounts = count == items.len() || count > 0 && dialect == Dialect::Rule;
    if !are_amounts || items.iter().all(|(key, _)| key.is_number()) {
        return Ok(None);
    }
    let name = attribute.map_or("an item".to_owned(), |attribute| format!("an item's {attribute}"));
    let keyed = items.into_iter().map(|(key, item)| Ok((number(state, &key, Some(&name))?, item)));
    let mut keyed = keyed.collect::<Result<Vec<_>, Error>>()?;
    keyed.sort_by(|a, b| a.0.cmp(&b.0));
    Ok(Some(keyed.into_iter().map(|(_, item)| item).collect()))
}

fn at_path(item: Value, path: Option<&str>) -> Value {
    let step = |value: Value, step: &str| {
        step.parse().map_or_else(|_| value.get_attr(step), |at| value.get_item_by_index(at)).unwrap_or_default()
    };
    path.into_iter().flat_map(|path| path.split('.')).fold(item, step)
}
