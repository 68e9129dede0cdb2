//! Times as services and people write them, and the filters `date` and `after`.

use std::{fmt::Write as _, sync::LazyLock};

use chrono::{DateTime, FixedOffset, NaiveDate, NaiveDateTime, NaiveTime, SecondsFormat, TimeDelta, TimeZone};
use chrono_tz::Tz;
use minijinja::{Error, State, Value};
use regex_lite::Regex;
use rules::{Gap, Time};

use super::{
    Locale,
    faults::{absent, failing, invalid},
};

/// Captures the day, the hours and minutes, the seconds, and the offset.
static ISO_8601: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?i)^(\d{4}-\d\d-\d\d)[t ](\d\d:\d\d)(:\d\d(?:\.\d+)?)? ?(z|utc|[+-]\d\d(?::?\d\d)?)?$";
    Regex::new(pattern).expect("the pattern is valid")
});

/// Captures Unix seconds from 1973 on, and the milliseconds that may follow them.
static UNIX: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^(\d{9,10})(?:(\d{3})|\.\d+)?$").expect("the pattern is valid"));

#[derive(Clone, Copy)]
pub(super) enum Moment {
    /// It is that day in every zone.
    Day(NaiveDate),
    Instant(DateTime<FixedOffset>),
}

impl Moment {
    pub fn parse(text: &str, locale: Locale) -> Option<Self> {
        let text = text.trim();
        if let Some(parts) = ISO_8601.captures(text) {
            let local = format!("{}T{}{}", &parts[1], &parts[2], parts.get(3).map_or(":00", |it| it.as_str()));
            return match parts.get(4).map(|it| it.as_str()) {
                None => in_zone(local.parse().ok()?, locale),
                Some(offset) if offset.starts_with(['+', '-']) => {
                    DateTime::parse_from_str(&format!("{local}{offset}"), "%Y-%m-%dT%H:%M:%S%.f%#z").ok()
                }
                Some(_) => Some(local.parse::<NaiveDateTime>().ok()?.and_utc().fixed_offset()),
            }
            .map(Self::Instant);
        }
        let unix = || Some(Time::from_timestamp(UNIX.captures(text)?[1].parse().ok()?, 0)?.fixed_offset());
        let day = text.parse().ok().filter(|_| text.len() == "2026-01-15".len()).map(Self::Day);
        day.or_else(|| unix().or_else(|| DateTime::parse_from_rfc2822(text).ok()).map(Self::Instant))
    }

    /// Of a day, its start.
    pub fn instant(self, locale: Locale) -> Option<DateTime<FixedOffset>> {
        match self {
            Self::Day(day) => in_zone(day.and_time(NaiveTime::MIN), locale),
            Self::Instant(instant) => Some(instant),
        }
    }
}

/// Of an hour that daylight saving repeats, the first. One that it skips is read as the next.
fn in_zone(local: NaiveDateTime, locale: Locale) -> Option<DateTime<FixedOffset>> {
    let zone = locale.time_zone.unwrap_or(Tz::UTC);
    let existing = |hours| zone.from_local_datetime(&(local + TimeDelta::hours(hours))).earliest();
    existing(0).or_else(|| existing(1)).map(|time| time.fixed_offset())
}

/// For `not_before`.
pub(crate) fn parse_time(text: &str, locale: Locale) -> Option<Time> {
    let instant = Moment::parse(text, locale)?.instant(locale)?;
    // Postgres keeps microseconds, so a finer time would change on its way through the database.
    Time::from_timestamp_millis(instant.timestamp_millis())
}

fn moment(state: &State, value: &Value, field: &str) -> Result<Moment, Error> {
    if value.is_undefined() || value.is_none() {
        return Err(absent(field));
    }
    Moment::parse(&value.to_string(), Locale::of(state))
        .ok_or_else(|| failing(Gap::NotATime { field: field.to_owned() }))
}

/// Lets a time through, so that anything else is refused under the name that the template gives it.
pub(super) fn checked(state: &State, value: Value, field: &str) -> Result<Value, Error> {
    moment(state, &value, field).map(|_| value)
}

/// `operation.created_at | after("2d")`, or `after("-1d")`.
pub(super) fn after(state: &State, time: &Value, wait: &str) -> Result<String, Error> {
    let (sign, wait) = wait.trim().strip_prefix('-').map_or((1, wait), |wait| (-1, wait));
    let wait = humantime::parse_duration(wait).ok().and_then(|wait| TimeDelta::from_std(wait).ok()?.checked_mul(sign));
    let start = moment(state, time, "a value")?;
    let later = wait.and_then(|wait| match start {
        Moment::Day(day) if wait == TimeDelta::days(wait.num_days()) => Some(day.checked_add_signed(wait)?.to_string()),
        _ => Some(
            shifted(start.instant(Locale::of(state))?, wait, Locale::of(state))?
                .to_rfc3339_opts(SecondsFormat::Secs, true),
        ),
    });
    later.ok_or_else(|| invalid("`after` takes a duration such as 2d"))
}

/// In a workflow with a `time_zone`, whole days keep the time of day across a change of the clocks.
fn shifted(start: DateTime<FixedOffset>, by: TimeDelta, locale: Locale) -> Option<DateTime<FixedOffset>> {
    match locale.time_zone.filter(|_| by == TimeDelta::days(by.num_days())) {
        Some(zone) => in_zone(start.with_timezone(&zone).naive_local().checked_add_signed(by)?, locale),
        None => start.checked_add_signed(by),
    }
}

/// `operation.created_at | date`, or with a strftime format.
pub(super) fn date(state: &State, time: &Value, format: Option<&str>) -> Result<String, Error> {
    let (locale, format) = (Locale::of(state), format.unwrap_or("%Y-%m-%d"));
    let unfit = || invalid("`date` takes a format such as %Y-%m-%d");
    let instant = moment(state, time, "a value")?.instant(locale).ok_or_else(unfit)?;
    let words = if locale.is_spanish() { chrono::Locale::es_ES } else { chrono::Locale::POSIX };
    let mut text = String::new();
    let written = match locale.time_zone {
        Some(zone) => write!(text, "{}", instant.with_timezone(&zone).format_localized(format, words)),
        None => write!(text, "{}", instant.format_localized(format, words)),
    };
    written.map(|()| text).map_err(|_| unfit())
}
