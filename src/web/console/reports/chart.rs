//! Charts as SVG. Widths are percentages, so a chart fits any screen while its text keeps its size.

use askama::Template;
use messages::Text;
use store::reports::{Figure, Period, Report};

use super::filter::{Number, ReportFilter};

const TOP: i64 = 10;
const HEIGHT: i64 = 130;
/// As many as fit on a phone.
const MOST_LABELS: usize = 5;

/// One bar a day, with its table behind it.
#[derive(Template)]
#[template(path = "reports/chart.html")]
pub struct Chart<'a> {
    report_filter: &'a ReportFilter,
    figure: Figure,
    title: Text,
    /// Each gridline's `y` and value.
    grid: Vec<(i64, Text)>,
    bars: Vec<Bar>,
}

impl askama::filters::HtmlSafe for Chart<'_> {}

struct Bar {
    day: Text,
    is_labelled: bool,
    value: Text,
    number: Number,
    left: String,
    middle: String,
    width: String,
    top: i64,
    height: i64,
}

impl<'a> Chart<'a> {
    pub fn by_day(report_filter: &'a ReportFilter, report: &Report, figure: Figure) -> Self {
        let page = &report_filter.page;
        let values = report.days.iter().map(|(day, figures)| (*day, figures[&figure].unwrap_or(0)));
        let step = round_step(values.clone().map(|(_, value)| value).max().unwrap_or(0));
        let days = report.days.len();
        let slot = 100.0 / days as f64;
        let bar = |(at, (day, value)): (usize, (_, i64))| {
            // Anything at all stays visible beside a much larger day.
            let height = (value * HEIGHT / (2 * step)).max(value.min(1) * 2);
            Bar {
                day: page.day(&day),
                is_labelled: (days - 1 - at).is_multiple_of(days.div_ceil(MOST_LABELS)),
                value: page.number(value),
                number: report_filter.number(figure, Some(value), Period::of_day(day), &[]),
                left: percent((at as f64 + 0.15) * slot),
                middle: percent((at as f64 + 0.5) * slot),
                width: percent(0.7 * slot),
                top: TOP + HEIGHT - height,
                height,
            }
        };
        Self {
            report_filter,
            figure,
            title: page.word("report-chart", figure),
            grid: (0..=2).map(|line| (TOP + HEIGHT - line * HEIGHT / 2, page.number(line * step))).collect(),
            bars: values.enumerate().map(bar).collect(),
        }
    }
}

/// The least round number of which two reach `highest`.
fn round_step(highest: i64) -> i64 {
    let mut steps = (0..18).flat_map(|power| [1, 2, 3, 4, 5, 6, 8].map(|digit| digit * 10_i64.pow(power)));
    steps.find(|step| 2 * step >= highest).unwrap_or(highest)
}

fn percent(value: f64) -> String {
    format!("{value:.2}%")
}

/// A bar within a table's row, whose cells give its numbers.
#[derive(Template)]
#[template(
    ext = "html",
    source = r#"<svg class="meter" aria-hidden="true"><rect class="rest" width="{{ whole }}" height="8" rx="2"/><rect width="{{ part }}" height="8" rx="2"/></svg>"#
)]
pub struct Meter {
    part: String,
    whole: String,
}

impl askama::filters::HtmlSafe for Meter {}

impl Meter {
    /// As long as `whole` is to `longest`, and solid up to `part`.
    pub fn new(part: i64, whole: i64, longest: i64) -> Self {
        let [part, whole] = [part, whole].map(|value| percent(100.0 * value as f64 / longest.max(1) as f64));
        Self { part, whole }
    }
}
