//! Prometheus's text format.

use diesel::PgConnection;
use messages::Translate;
use prometheus::{IntCounterVec, IntGaugeVec, Opts, Registry, TextEncoder};
use rules::Language;
use store::{
    DbError, Reach,
    reports::{self, Figure, Figures, ReportScope},
    restores::epochs,
};
use strum::VariantArray;

use crate::web::App;

const LABELS: &[&str] = &["workflow"];

pub fn read(connection: &mut PgConnection, app: &App, reach: &Reach) -> Result<String, DbError> {
    let config = &app.config;
    // A median of all time would hardly ever move.
    let exported: Vec<_> = Figure::VARIANTS.iter().copied().filter(|it| it.adds_up() || it.is_present()).collect();
    let now = store::now(connection)?;
    let mut workflows = Vec::new();
    for id in reports::known_workflows(connection, reach, &config.workflow_ids())? {
        let name = config.workflow_name(&id).to_owned();
        workflows.push((
            name,
            reports::figures(connection, &ReportScope::all_time(reach.clone(), Some(id), now), &exported)?,
        ));
    }
    let left = epochs::open_window(connection, now)?.map_or(0, |window| (window.until - now).num_seconds());
    let outages = store::installation::surroundings(connection)?.outages;
    let rested = |name| outages.get(name).map_or(0, |outage| (now - outage.since).num_seconds().max(1));
    let rests: Vec<_> = app.destinations(reach).into_iter().map(|(name, _)| (name.as_str(), rested(name))).collect();
    encode(&exported, &workflows, left, &rests).map_err(|error| DbError::Unreadable(error.to_string()))
}

fn encode(
    exported: &[Figure],
    workflows: &[(String, Figures)],
    restore_window: i64,
    rests: &[(&str, i64)],
) -> prometheus::Result<String> {
    let registry = Registry::new_custom(Some("constancia".to_owned()), None)?;
    let gauge = |name: String, help: String, value: &dyn Fn(&Figures) -> i64| {
        let gauges = IntGaugeVec::new(Opts::new(name, help), LABELS)?;
        workflows.iter().for_each(|(name, figures)| gauges.with_label_values(&[name]).set(value(figures)));
        registry.register(Box::new(gauges))
    };
    for figure in exported {
        let value = |figures: &Figures| figures[figure].unwrap_or(0);
        // Declared time can be taken back, and a counter must never fall.
        if !figure.adds_up() || *figure == Figure::DeclaredSeconds {
            gauge(figure.to_string(), definition(*figure), &value)?;
            continue;
        }
        let counters = IntCounterVec::new(Opts::new(format!("{figure}_total"), definition(*figure)), LABELS)?;
        for (name, figures) in workflows {
            counters.with_label_values(&[name]).inc_by(value(figures).unsigned_abs());
        }
        registry.register(Box::new(counters))?;
    }
    let help = "How much longer new requests are checked after a restore.";
    gauge("restore_window_seconds".to_owned(), help.to_owned(), &|_| restore_window)?;
    let help = "How long a failing destination has rested, or 0.";
    let resting = IntGaugeVec::new(Opts::new("destination_resting_seconds", help), &["destination"])?;
    rests.iter().for_each(|(name, seconds)| resting.with_label_values(&[name]).set(*seconds));
    registry.register(Box::new(resting))?;
    TextEncoder::new().encode_to_string(&registry.gather())
}

pub(super) fn definition(figure: Figure) -> String {
    Language::En.word("definition", figure).to_string()
}
