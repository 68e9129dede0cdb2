//! Times and durations in words.

use std::time::Duration;

use chrono::{Datelike, NaiveDate};
use chrono_tz::Tz;
use rules::{Language, Time};

use crate::{Text, Translate};

/// One reader's view of time.
#[derive(Clone, Copy, Debug)]
pub struct Clock {
    pub language: Language,
    pub zone: Tz,
    pub now: Time,
}

impl Clock {
    pub fn today(&self) -> NaiveDate {
        self.now.with_timezone(&self.zone).date_naive()
    }

    /// "3 Mar", with the year if it is not this one.
    pub fn day(&self, day: &NaiveDate) -> Text {
        let key = if day.year() == self.today().year() { "time-day" } else { "time-day-year" };
        let month = self.language.word("month", day.month());
        self.language.t(key).with("day", day.day()).with("month", month).with("year", day.year().to_string())
    }

    /// "3 Mar, 10:02"
    pub fn time(&self, at: &Time) -> Text {
        self.day_and(at, "%H:%M")
    }

    /// "3 Mar, 10:02:11"
    pub fn exact(&self, at: &Time) -> Text {
        self.day_and(at, "%H:%M:%S")
    }

    fn day_and(&self, at: &Time, format: &str) -> Text {
        let local = at.with_timezone(&self.zone);
        let day = self.day(&local.date_naive());
        self.language.t("time-day-and-hour").with("day", day).with("hour", local.format(format).to_string())
    }

    /// "40 s", "14 min", "3 h 5 min", "2 days 14 h". Its last unit is rounded to the nearest.
    pub fn duration(&self, duration: &Duration) -> Text {
        let seconds = duration.as_secs();
        let (minutes, whole_hours) = (seconds.saturating_add(30) / 60, seconds.saturating_add(1800) / 3600);
        let (hours, days) = (minutes / 60, whole_hours / 24);
        match () {
            () if seconds < 60 => self.language.t("duration-seconds").with("count", seconds),
            () if hours == 0 => self.language.t("duration-minutes").with("count", minutes),
            () if hours >= 48 && whole_hours % 24 == 0 => self.language.t("duration-days").with("count", days),
            () if hours >= 48 => {
                self.language.t("duration-days-hours").with("days", days).with("hours", whole_hours % 24)
            }
            () if minutes % 60 == 0 => self.language.t("duration-hours").with("count", hours),
            () => self.language.t("duration-hours-minutes").with("hours", hours).with("minutes", minutes % 60),
        }
    }

    /// The time between now and `at`, whichever is first.
    pub fn distance(&self, at: &Time) -> Text {
        self.duration(&(self.now - *at).abs().to_std().unwrap_or_default())
    }

    /// "14 min ago", "in 3 h"
    pub fn relative(&self, at: &Time) -> Text {
        let key = match (*at - self.now).num_seconds() {
            -4..=0 => "time-just-now",
            ..-4 => "time-ago",
            _ => "time-in",
        };
        self.language.t(key).with("duration", self.distance(at))
    }
}
