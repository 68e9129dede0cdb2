//! Which operations a list holds: as typed in a URL, and as checked.

use chrono::{DateTime, Datelike, NaiveDate, NaiveTime, TimeDelta, TimeZone};
use chrono_tz::Tz;
use rules::{AccountName, DestinationName, OperationState, Reason, Time, WorkflowId, WorkflowNames};
use serde::{Deserialize, Serialize};
use strum::VariantArray;

/// The query parameters of a list. An empty one does not filter.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Criteria {
    /// A state, `unresolved` or `needs_person`.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub state: String,
    /// A workflow's name, or the id of one that is no longer configured.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub workflow: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub reason: String,
    /// An account's name, or [`NOBODY`].
    #[serde(skip_serializing_if = "String::is_empty")]
    pub owner: String,
    /// Where the operation stands now. A finished one stands nowhere.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub destination: String,
    /// The cause that holds them, as an operation's `incident` names it.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub incident: String,
    /// The first day of creation, `2026-01-31`, or an RFC 3339 time.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub from: String,
    /// The last day, included, or an RFC 3339 time, excluded.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub to: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub q: String,
}

/// The `owner` that finds operations with none. No account can have this name.
pub const NOBODY: &str = "-";
pub const UNRESOLVED: &str = "unresolved";
pub const NEEDS_PERSON: &str = "needs_person";

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Filter {
    /// Empty for every state.
    pub states: Vec<OperationState>,
    pub workflow: Option<WorkflowId>,
    pub reason: Option<Reason>,
    pub owner: Option<Owner>,
    pub destination: Option<DestinationName>,
    pub incident: Option<String>,
    pub created_from: Option<Time>,
    pub created_before: Option<Time>,
    pub search: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Owner {
    /// No owner, or one who cannot sign in or does not see the operation.
    Nobody,
    Account(AccountName),
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{parameter}` must be {expected}")]
pub struct BadFilter {
    pub parameter: &'static str,
    pub expected: String,
}

impl Criteria {
    /// Days are those of `zone`.
    pub fn filter(&self, configured: &WorkflowNames, zone: Tz) -> Result<Filter, BadFilter> {
        let workflow_id = |name| configured.get(name).cloned().unwrap_or_else(|| WorkflowId::new(name));
        Ok(Filter {
            states: given(&self.state).map(states).transpose()?.unwrap_or_default(),
            workflow: given(&self.workflow).map(workflow_id),
            reason: given(&self.reason).map(reason).transpose()?,
            owner: given(&self.owner).map(|name| match name {
                NOBODY => Owner::Nobody,
                name => Owner::Account(AccountName::new(name.to_lowercase())),
            }),
            destination: given(&self.destination).map(DestinationName::new),
            incident: given(&self.incident).map(str::to_owned),
            created_from: given(&self.from).map(|text| bound("from", text, 0, zone)).transpose()?,
            created_before: given(&self.to).map(|text| bound("to", text, 1, zone)).transpose()?,
            search: given(&self.q).map(str::to_owned),
        })
    }

    /// For a URL, without the `?`.
    pub fn to_query(&self) -> String {
        serde_html_form::to_string(self).expect("strings always serialise")
    }
}

impl Filter {
    /// The operations that wait for a person.
    pub fn needing_person() -> Self {
        Self { states: states_where(OperationState::needs_person), ..Self::default() }
    }

    /// Whether only operations that have not completed can match, whatever the states.
    pub(super) fn is_about_open_work(&self) -> bool {
        self.reason.is_some() || self.destination.is_some() || self.incident.is_some()
    }
}

fn given(text: &str) -> Option<&str> {
    Some(text.trim()).filter(|text| !text.is_empty())
}

fn states_where(holds: fn(OperationState) -> bool) -> Vec<OperationState> {
    OperationState::VARIANTS.iter().copied().filter(|state| holds(*state)).collect()
}

fn states(text: &str) -> Result<Vec<OperationState>, BadFilter> {
    match text.to_lowercase().replace('-', "_").as_str() {
        UNRESOLVED => Ok(states_where(OperationState::is_unresolved)),
        NEEDS_PERSON => Ok(states_where(OperationState::needs_person)),
        one => one.parse().map(|state| vec![state]).map_err(|_| {
            one_of("state", OperationState::VARIANTS.iter().map(|it| it.as_str()).chain([UNRESOLVED, NEEDS_PERSON]))
        }),
    }
}

fn reason(text: &str) -> Result<Reason, BadFilter> {
    let name = text.to_lowercase().replace('-', "_");
    name.parse().map_err(|_| one_of("reason", Reason::VARIANTS.iter().map(|it| it.as_str())))
}

fn one_of(parameter: &'static str, names: impl Iterator<Item = &'static str>) -> BadFilter {
    BadFilter { parameter, expected: format!("one of {}", names.collect::<Vec<_>>().join(", ")) }
}

fn bound(parameter: &'static str, text: &str, days_later: i64, zone: Tz) -> Result<Time, BadFilter> {
    let day = text.parse::<NaiveDate>().ok().filter(|day| (1000..=9999).contains(&day.year()));
    (day.map(|day| start_of_day(day + TimeDelta::days(days_later), zone)))
        .or_else(|| Some(DateTime::parse_from_rfc3339(text).ok()?.to_utc()))
        .ok_or_else(|| BadFilter { parameter, expected: "a day such as 2026-01-31, or an RFC 3339 time".to_owned() })
}

/// Where daylight saving skips midnight, as in Santiago, the day starts with its first hour that exists.
pub fn start_of_day(day: NaiveDate, zone: Tz) -> Time {
    let midnight = day.and_time(NaiveTime::MIN);
    let first = (0..=24).find_map(|hour| zone.from_local_datetime(&(midnight + TimeDelta::hours(hour))).earliest());
    first.map_or(midnight.and_utc(), |time| time.to_utc())
}
