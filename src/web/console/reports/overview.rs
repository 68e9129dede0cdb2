//! The reports page, and its definitions.

use std::borrow::Borrow;

use actix_web::web::Data;
use askama::Template;
use messages::Text;
use store::reports::{Choice, Figure, HoldCause, LONGEST_PERIOD, NONE, Period, Report, Share, Split, Unit};
use strum::VariantArray;

use super::{
    chart::{Chart, Meter},
    filter::{Number, ReportFilter},
    remedy::Remedy,
    rows::Rows,
};
use crate::web::{
    App,
    console::shell::{Page, PageResult, Query, Viewer, url},
};

const PRESET_DAYS: [i64; 4] = [7, 14, 30, 90];
const OLDEST_SHOWN: usize = 5;
const OVERRIDES_SHOWN: usize = 8;

#[derive(Template)]
#[template(path = "reports/overview.html")]
struct Overview<'a> {
    page: &'a Page,
    report_filter: &'a ReportFilter,
    report: Report,
    oldest: Rows<'a>,
    overrides: Rows<'a>,
}

pub async fn show(mut viewer: Viewer, Query(mut choice): Query<Choice>, app: Data<App>) -> PageResult {
    if choice.period(viewer.today()).is_err() {
        let problem = viewer.t("report-bad-period").with("most", LONGEST_PERIOD);
        viewer.problems.push(("from".to_owned(), problem.to_string()));
        choice = Choice { workflow: choice.workflow, ..Choice::default() };
    }
    let report_filter = ReportFilter::new(&viewer, &choice, &app).await?;
    let selection = report_filter.selection();
    let scope = selection.scope();
    let (report, oldest, overrides) = tokio::try_join!(
        app.db.run(move |connection| Report::read(connection, &selection)),
        Rows::read(&app, &report_filter, scope.clone(), Figure::Unresolved, None, OLDEST_SHOWN),
        Rows::read(&app, &report_filter, scope, Figure::Overrides, None, OVERRIDES_SHOWN),
    )?;
    viewer.show(&Overview { page: &viewer, report_filter: &report_filter, report, oldest, overrides })
}

impl Overview<'_> {
    /// Each one's words and address, and whether it is shown.
    fn presets(&self) -> Vec<(Text, String, bool)> {
        let (filter, today) = (self.report_filter, self.page.today());
        let team = self.page.team().map_or("", |team| team.as_str());
        let recent = PRESET_DAYS.map(|days| {
            let link =
                url("/reports", [("days", &*days.to_string()), ("workflow", filter.workflow_name()), ("team", team)]);
            let is_shown = filter.period.last == today && filter.period.length() == days;
            (self.page.t("duration-days").with("count", days), link, is_shown)
        });
        let last_month = Period::month_to(Period::month_to(today).previous().last);
        let month = (
            self.page.t("report-last-month"),
            filter.link_with("/reports", last_month, &[]),
            filter.period == last_month,
        );
        recent.into_iter().chain([month]).collect()
    }

    /// The cases of today do not belong in a printed report on an earlier period.
    fn is_past(&self) -> bool {
        self.report_filter.period.last < self.page.today()
    }

    /// With the year, since paper lasts.
    fn as_of(&self) -> String {
        self.page.now.with_timezone(&self.page.zone).format("%Y-%m-%d %H:%M").to_string()
    }

    fn workflow_names(&self) -> Vec<&str> {
        self.report_filter.known_workflows.iter().map(|id| self.report_filter.config.workflow_name(id)).collect()
    }

    fn value(&self, figure: impl Borrow<Figure>) -> i64 {
        self.report.figures[figure.borrow()].unwrap_or(0)
    }

    fn now(&self, figure: impl Borrow<Figure>) -> Number {
        self.report_filter.number(
            *figure.borrow(),
            self.report.figures[figure.borrow()],
            self.report_filter.period,
            &[],
        )
    }

    fn before(&self, figure: impl Borrow<Figure>) -> Number {
        self.report_filter.number(
            *figure.borrow(),
            self.report.previous[figure.borrow()],
            self.report_filter.period.previous(),
            &[],
        )
    }

    /// The difference from the period before, in the figure's own unit. Empty if there is none to take.
    fn change(&self, figure: impl Borrow<Figure>) -> String {
        let figure = *figure.borrow();
        let Some((now, before)) = self.report.figures[&figure].zip(self.report.previous[&figure]) else {
            return String::new();
        };
        let size = match figure.unit() {
            Unit::Percent => self.page.t("report-points").with("count", (now - before).abs()).to_string(),
            _ => self.report_filter.say(figure, Some((now - before).abs())),
        };
        match now - before {
            0 => "=".to_owned(),
            1.. => format!("+{size}"),
            _ => format!("−{size}"),
        }
    }

    fn chart(&self, figure: Figure) -> Chart<'_> {
        Chart::by_day(self.report_filter, &self.report, figure)
    }

    fn shares(&self, by: impl Borrow<Split>) -> Vec<(String, Meter, Number)> {
        let line = |share: &Share| {
            let narrowing = [(share.by.as_str(), share.name.as_str())];
            let number = self.report_filter.number(
                Figure::Unresolved,
                Some(share.operations),
                self.report_filter.period,
                &narrowing,
            );
            let meter = Meter::new(share.operations, share.operations, self.value(Figure::Unresolved));
            (self.report_filter.name_in(share.by, &share.name), meter, number)
        };
        self.report.unresolved.iter().filter(|share| share.by == *by.borrow()).map(line).collect()
    }

    /// Its holds, its hands-on time and its declared time.
    fn costs(&self, cause: &HoldCause) -> [(Figure, Number); 3] {
        let narrowing = [("reason", cause.reason.as_str()), ("destination", cause.destination.as_str())];
        let values = [
            (Figure::Holds, cause.holds),
            (Figure::HandsOnSeconds, cause.hands_on_seconds),
            (Figure::DeclaredSeconds, cause.declared_seconds),
        ];
        values.map(|(figure, value)| {
            (figure, self.report_filter.number(figure, Some(value), self.report_filter.period, &narrowing))
        })
    }

    fn cost_meter(&self, cause: &HoldCause) -> Meter {
        Meter::new(cause.hands_on_seconds, cause.seconds(), self.report.causes.first().map_or(0, HoldCause::seconds))
    }

    fn remedy(&self, cause: &HoldCause) -> Remedy {
        Remedy::of(cause, &self.report_filter.config)
    }

    /// Names the destination whose causes together took the most time.
    fn costliest(&self) -> Option<Text> {
        let causes = &self.report.causes;
        let cost = |name: &str| causes.iter().filter(|it| it.destination == name).map(HoldCause::seconds).sum::<i64>();
        let named = causes.iter().map(|cause| cause.destination.as_str()).filter(|name| *name != NONE);
        let name = named.max_by_key(|name| cost(name)).filter(|name| cost(name) > 0)?;
        let share = 100 * cost(name) / causes.iter().map(HoldCause::seconds).sum::<i64>();
        Some(
            self.page
                .t("report-costliest")
                .with("destination", name)
                .with("share", self.page.t("report-percent").with("count", share)),
        )
    }

    /// None if the page shows them all.
    fn all_overrides(&self) -> Option<String> {
        let link = self.report_filter.link_with(
            "/reports/rows",
            self.report_filter.period,
            &[("figure", Figure::Overrides.as_str())],
        );
        (self.value(Figure::Overrides) > OVERRIDES_SHOWN as i64).then_some(link)
    }

    /// Each table's name, and its file's address with commas and with semicolons.
    fn downloads(&self) -> [(&'static str, String, String); 5] {
        ["figures", "days", "unresolved", "causes", "overrides"].map(|table| {
            let (file, figure) = if table == "overrides" { ("rows", table) } else { (table, "") };
            let link = |separator| {
                let more = [("figure", figure), ("separator", separator)];
                self.report_filter.link_with(&format!("/reports/{file}.csv"), self.report_filter.period, &more)
            };
            (table, link(""), link("semicolon"))
        })
    }
}

#[derive(Template)]
#[template(path = "reports/definitions.html")]
struct DefinitionsOfFigures<'a> {
    page: &'a Page,
    figures: &'static [Figure],
}

pub async fn definitions(viewer: Viewer) -> PageResult {
    viewer.show(&DefinitionsOfFigures { page: &viewer, figures: Figure::VARIANTS })
}
