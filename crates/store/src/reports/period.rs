//! Which days and which workflow a report covers: as typed in a URL, and as checked.

use std::collections::BTreeSet;

use chrono::{Datelike, NaiveDate, TimeDelta};
use chrono_tz::Tz;
use rules::{Time, WorkflowId, WorkflowNames};
use serde::Deserialize;

use super::{Narrowing, ReportScope};
use crate::{
    Reach,
    listing::{BadFilter, start_of_day},
};

/// In days.
pub const LONGEST_PERIOD: i64 = 366;
const USUAL_PERIOD: i64 = 14;

/// The query parameters of a report. An empty one chooses nothing.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Choice {
    pub from: String,
    /// The last day, included.
    pub to: String,
    /// How many days up to `to`, when there is no `from`.
    pub days: String,
    pub workflow: String,
}

/// Whole days, both ends included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Period {
    pub first: NaiveDate,
    pub last: NaiveDate,
}

#[derive(Clone, Debug)]
pub struct Selection {
    /// None for all time.
    pub period: Option<Period>,
    pub zone: Tz,
    pub reach: Reach,
    pub workflow: Option<WorkflowId>,
    pub now: Time,
}

impl Choice {
    pub fn names_period(&self) -> bool {
        [&self.from, &self.to, &self.days].iter().any(|text| !text.trim().is_empty())
    }

    /// It ends today at the latest.
    pub fn period(&self, today: NaiveDate) -> Result<Period, BadFilter> {
        let bad = |parameter, expected: &str| BadFilter { parameter, expected: expected.to_owned() };
        let day = |parameter, text: &str| match text.trim() {
            "" => Ok(None),
            text => (text.parse::<NaiveDate>().ok().filter(|day| day.year() >= 2000).map(Some))
                .ok_or_else(|| bad(parameter, "a day such as 2026-01-31")),
        };
        let length = match self.days.trim() {
            "" => USUAL_PERIOD,
            text => (text.parse().ok().filter(|days| (1..=LONGEST_PERIOD).contains(days)))
                .ok_or_else(|| bad("days", &format!("a number from 1 to {LONGEST_PERIOD}")))?,
        };
        let last = day("to", &self.to)?.map_or(today, |last| last.min(today));
        let period = Period { first: day("from", &self.from)?.unwrap_or(last - TimeDelta::days(length - 1)), last };
        if !(1..=LONGEST_PERIOD).contains(&period.length()) {
            return Err(bad("from", &format!("one of the {LONGEST_PERIOD} days that end with `to` or today")));
        }
        Ok(period)
    }

    /// A misspelt name is refused: its report would be all zeros, and look true.
    pub fn workflow(
        &self,
        configured: &WorkflowNames,
        known: &BTreeSet<WorkflowId>,
    ) -> Result<Option<WorkflowId>, BadFilter> {
        let name = self.workflow.trim();
        match known.get(configured.get(name).map_or(name, WorkflowId::as_str)) {
            None if !name.is_empty() => Err(BadFilter { parameter: "workflow", expected: "a workflow's name".into() }),
            id => Ok(id.cloned()),
        }
    }
}

impl Period {
    pub fn of_day(day: NaiveDate) -> Self {
        Self { first: day, last: day }
    }

    /// The calendar month that `day` is in, up to `day`.
    pub fn month_to(day: NaiveDate) -> Self {
        Self { first: day.with_day(1).unwrap_or(day), last: day }
    }

    pub fn length(&self) -> i64 {
        (self.last - self.first).num_days() + 1
    }

    /// As many days, just before.
    pub fn previous(&self) -> Self {
        Self { first: self.first - TimeDelta::days(self.length()), last: self.first - TimeDelta::days(1) }
    }

    pub fn days(&self) -> impl Iterator<Item = NaiveDate> + use<> {
        self.first.iter_days().take(self.length() as usize)
    }

    /// The start of each day, and the end of the last.
    pub(super) fn midnights(&self, zone: Tz) -> Vec<Time> {
        self.first.iter_days().take(self.length() as usize + 1).map(|day| start_of_day(day, zone)).collect()
    }
}

impl Selection {
    pub fn scope(&self) -> ReportScope {
        self.period.map_or_else(
            || ReportScope::all_time(self.reach.clone(), self.workflow.clone(), self.now),
            |period| self.scope_of(period),
        )
    }

    pub(super) fn scope_of(&self, period: Period) -> ReportScope {
        let [from, until] = [period.first, period.last + TimeDelta::days(1)].map(|day| start_of_day(day, self.zone));
        ReportScope {
            from,
            until,
            reach: self.reach.clone(),
            workflow: self.workflow.clone(),
            now: self.now,
            narrowing: Narrowing::default(),
        }
    }
}
