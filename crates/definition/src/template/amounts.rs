//! Numbers as shops and people write them, and the `money` filter.

use std::sync::LazyLock;

use iso_currency::Currency;
use minijinja::{Error, State, Value, value::ValueKind};
use regex_lite::Regex;
use rules::Gap;
use rust_decimal::{Decimal, RoundingStrategy};

use super::{
    Locale,
    faults::{absent, failing, invalid},
};

const SYMBOLS: [char; 4] = ['€', '$', '£', '¥'];

/// The ways to write a number. Each captures its whole part and its fraction.
static NOTATIONS: LazyLock<[Regex; 4]> = LazyLock::new(|| {
    [
        r"^(\d*)(?:[.,](\d+))?$",
        r"^([1-9]\d{0,2}(?:,\d{3})+)(?:\.(\d+))?$",
        r"^([1-9]\d{0,2}(?:\.\d{3})+)(?:,(\d+))?$",
        "^([1-9]\\d{0,2}(?:[ '\u{a0}\u{202f}]\\d{3})+)(?:[.,](\\d+))?$",
    ]
    .map(|pattern| Regex::new(pattern).expect("the patterns are valid"))
});

/// None if the text is no number, or could be two: `1,200` anywhere, and `1.200` in Spanish.
fn parse(text: &str, locale: Locale) -> Option<Value> {
    let text = text.trim();
    let (sign, text) =
        text.strip_prefix(['-', '−']).map_or(("", text.strip_prefix('+').unwrap_or(text)), |it| ("-", it));
    let text = text.strip_prefix(SYMBOLS).or_else(|| text.strip_suffix(SYMBOLS)).unwrap_or(text).trim();
    let mut readings = NOTATIONS.iter().filter_map(|notation| notation.captures(text));
    let reading = readings.next().filter(|_| !text.is_empty())?;
    if readings.next().is_some()
        && !text.bytes().all(|byte| byte.is_ascii_digit())
        && (text.contains(',') || locale.is_spanish())
    {
        return None;
    }
    let whole: String = reading[1].chars().filter(char::is_ascii_digit).collect();
    let fraction = reading.get(2).map(|it| it.as_str());
    let integer = format!("{sign}{whole}").parse::<i128>().ok().filter(|_| fraction.is_none());
    let float =
        || format!("{sign}0{whole}.{}", fraction.unwrap_or("0")).parse::<f64>().ok().filter(|it| it.is_finite());
    integer.map(Value::from).or_else(|| float().map(Value::from))
}

/// A number, or text that is one.
pub(super) fn as_number(state: &State, value: &Value) -> Option<Value> {
    match value.kind() {
        ValueKind::Number => Some(value.clone()),
        // A plain object is a number that is too long for the others.
        ValueKind::String | ValueKind::Plain => parse(&value.to_string(), Locale::of(state)),
        _ => None,
    }
}

/// `field` is how the template spells the value.
pub(super) fn number(state: &State, value: &Value, field: Option<&str>) -> Result<Value, Error> {
    let field = field.unwrap_or("a value");
    match value.kind() {
        ValueKind::Undefined | ValueKind::None => Err(absent(field)),
        ValueKind::Bool => Ok(Value::from(i64::from(value.is_true()))),
        _ => as_number(state, value).ok_or_else(|| failing(Gap::NotANumber { field: field.to_owned() })),
    }
}

fn decimal(number: &Value) -> Option<Decimal> {
    number.to_string().parse().ok()
}

/// `+`, `-` or `*` of two numbers, in decimal: three at 19.90 cost 59.7, not 59.699999999999996.
pub(super) fn calculate(operator: &str, left: &Value, right: &Value) -> Result<Value, Error> {
    type Operation<T> = fn(T, T) -> Option<T>;
    type Inexact = fn(f64, f64) -> f64;
    let (on_integers, on_decimals, on_floats): (Operation<i128>, Operation<Decimal>, Inexact) = match operator {
        "+" => (i128::checked_add, Decimal::checked_add, |a, b| a + b),
        "-" => (i128::checked_sub, Decimal::checked_sub, |a, b| a - b),
        _ => (i128::checked_mul, Decimal::checked_mul, |a, b| a * b),
    };
    let result = if left.is_integer() && right.is_integer() {
        on_integers(left.clone().try_into()?, right.clone().try_into()?).map(Value::from)
    } else {
        let exact = decimal(left).zip(decimal(right)).and_then(|(a, b)| on_decimals(a, b)?.to_string().parse().ok());
        let float = |number: &Value| number.to_string().parse::<f64>().ok();
        exact.or_else(|| Some(on_floats(float(left)?, float(right)?))).map(Value::from)
    };
    result.ok_or_else(|| invalid("the result is too large"))
}

/// `event.total | money("EUR")`, with a currency's code or symbol, or with neither.
pub(super) fn money(state: &State, amount: &Value, currency: Option<&str>) -> Result<String, Error> {
    let amount = decimal(&number(state, amount, None)?).ok_or_else(|| invalid("the amount is too large"))?;
    let written = currency.unwrap_or_default().trim();
    let known = Currency::from_code(&written.to_uppercase());
    let places = known.and_then(Currency::exponent).unwrap_or(2);
    let symbol = known.map_or_else(|| written.to_owned(), |it| it.symbol().symbol.replace('¤', it.code()));
    let rounded = amount.round_dp_with_strategy(places.into(), RoundingStrategy::MidpointAwayFromZero);
    let sign = if rounded < Decimal::ZERO { "-" } else { "" };
    let digits = format!("{:.*}", usize::from(places), rounded.abs());
    let (whole, fraction) = digits.split_at(digits.find('.').unwrap_or(digits.len()));
    let groups: Vec<_> = whole.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    Ok(if Locale::of(state).is_spanish() {
        format!("{sign}{}{} {symbol}", groups.join("."), fraction.replace('.', ",")).trim_end().to_owned()
    } else {
        let gap = if symbol.ends_with(char::is_alphabetic) { " " } else { "" };
        format!("{sign}{symbol}{gap}{}{fraction}", groups.join(","))
    })
}
