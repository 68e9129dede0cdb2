//! One reader's view of one period: how figures are put in words, and where each leads.

use std::{borrow::Borrow, collections::BTreeSet, sync::Arc, time::Duration};

use askama::Template;
use definition::Config;
use messages::Text;
use rules::{Reason, WorkflowId};
use store::reports::{self, Choice, Figure, NONE, Period, Selection, Split, Unit};

use super::sheet::Coverage;
use crate::web::{
    App,
    console::shell::{Page, PageResult, url},
};

pub struct ReportFilter {
    pub page: Page,
    pub config: Arc<Config>,
    pub period: Period,
    pub workflow: Option<WorkflowId>,
    pub known_workflows: BTreeSet<WorkflowId>,
}

/// A figure's value, as a link to its rows.
#[derive(Template)]
#[template(ext = "html", source = r#"<a class="figure" href="{{ href }}" data-figure="{{ figure }}">{{ text }}</a>"#)]
pub struct Number {
    figure: Figure,
    href: String,
    text: String,
}

impl askama::filters::HtmlSafe for Number {}

impl ReportFilter {
    pub async fn new(page: &Page, choice: &Choice, app: &App) -> PageResult<Self> {
        let (config, focus) = (app.config.clone(), page.focus.clone());
        let known_workflows =
            app.db.run(move |connection| reports::known_workflows(connection, &focus, &config.workflow_ids())).await?;
        let (period, workflow) =
            (choice.period(page.today())?, choice.workflow(&app.config.workflow_ids(), &known_workflows)?);
        Ok(Self { page: page.clone(), config: app.config.clone(), period, workflow, known_workflows })
    }

    pub fn selection(&self) -> Selection {
        Selection {
            period: Some(self.period),
            zone: self.page.zone,
            reach: self.page.focus.clone(),
            workflow: self.workflow.clone(),
            now: self.page.now,
        }
    }

    /// Empty for every workflow.
    pub fn workflow_name(&self) -> &str {
        self.workflow.as_ref().map_or("", |id| self.config.workflow_name(id))
    }

    /// What its files say that they cover. `is_present` for one that describes this moment, whatever the period.
    pub fn coverage(&self, is_present: bool) -> Coverage {
        let days = if is_present { [self.page.today(); 2] } else { [self.period.first, self.period.last] };
        Coverage::new(&self.page, self.workflow_name(), days.map(|day| day.to_string()))
    }

    /// `path`, for the same days, workflow and team.
    pub fn link(&self, path: &str) -> String {
        self.link_with(path, self.period, &[])
    }

    pub fn link_with(&self, path: &str, period: Period, more: &[(&str, &str)]) -> String {
        let (from, to) = (period.first.to_string(), period.last.to_string());
        let team = self.page.team().map_or("", |team| team.as_str());
        url(
            path,
            more.iter().copied().chain([
                ("from", &*from),
                ("to", &*to),
                ("workflow", self.workflow_name()),
                ("team", team),
            ]),
        )
    }

    pub fn number(&self, figure: Figure, value: Option<i64>, period: Period, narrowing: &[(&str, &str)]) -> Number {
        let href = self.link_with("/reports/rows", period, &[&[("figure", figure.as_str())], narrowing].concat());
        Number { figure, href, text: self.say(figure, value) }
    }

    pub fn say(&self, figure: Figure, value: Option<i64>) -> String {
        let Some(value) = value else { return "–".to_owned() };
        let text = match figure.unit() {
            Unit::Count => self.page.number(value),
            Unit::Percent => self.page.t("report-percent").with("count", value),
            // Two days of someone's work are not 48 hours.
            Unit::Seconds if figure.adds_up() && value >= 48 * 3600 => {
                self.page.t("duration-hours").with("count", (value + 1800) / 3600)
            }
            Unit::Seconds => self.length(value),
        };
        text.to_string()
    }

    pub fn length(&self, seconds: i64) -> Text {
        match (seconds / 60, seconds % 60) {
            (minutes @ 1..10, seconds @ 1..) => {
                self.page.t("report-minutes-seconds").with("minutes", minutes).with("seconds", seconds)
            }
            _ => self.page.duration(&Duration::from_secs(seconds.unsigned_abs())),
        }
    }

    pub fn span(&self, period: impl Borrow<Period>) -> Text {
        let Period { first, last } = period.borrow();
        let (from, to) = (self.page.day(first), self.page.day(last));
        if first == last { from } else { self.page.t("report-span").with("from", from).with("to", to) }
    }

    /// Where there is no reason, the state stands in for it.
    pub fn reason(&self, name: &str) -> Text {
        self.page.word(if name.parse::<Reason>().is_ok() { "reason" } else { "state" }, name)
    }

    pub fn name_in(&self, split: impl Borrow<Split>, name: &str) -> String {
        match *split.borrow() {
            Split::Age => self.page.word("report-age", name).to_string(),
            Split::Reason => self.reason(name).to_string(),
            split if name == NONE => self.page.word("report-no", split).to_string(),
            _ => name.to_owned(),
        }
    }
}
