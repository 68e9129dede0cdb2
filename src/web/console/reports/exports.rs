//! The list of operations and the report's tables, as CSV.

use actix_web::web::{Data, Path};
use definition::Config;
use engine::door::Snapshot;
use futures_util::{TryStreamExt, stream};
use messages::{Clock, Translate};
use rules::{Channel, Stage};
use store::{
    listing::{self, Criteria},
    operations::Detail,
    reports::{Choice, Figure, NONE, Report},
};

use super::{
    filter::ReportFilter,
    remedy::Remedy,
    sheet::{self, Coverage, Dialect, Line, cell},
};
use crate::web::{
    App,
    console::shell::{PageError, PageResult, Query, Viewer},
};

/// So that the database reads some while others are written out.
const BATCHES_AT_ONCE: usize = 3;

pub async fn operations(
    viewer: Viewer,
    Query(criteria): Query<Criteria>,
    Query(dialect): Query<Dialect>,
    app: Data<App>,
) -> PageResult {
    let (filter, clock) = (criteria.filter(&app.config.workflow_ids(), viewer.zone)?, viewer.clock);
    let (db, focus) = (app.db.clone(), viewer.focus.clone());
    let pages = stream::try_unfold(Some(None), move |state| {
        let (db, filter, focus) = (db.clone(), filter.clone(), focus.clone());
        async move {
            let Some(after) = state else { return Ok(None) };
            let listed =
                db.run(move |it| listing::page(it, &focus, &filter, Option::as_ref(&after), sheet::BATCH)).await?;
            Ok::<_, PageError>(Some((listed.ids, listed.next.map(Some))))
        }
    });
    let focus = viewer.focus.clone();
    let read = move |ids| {
        let (app, focus) = (app.clone(), focus.clone());
        async move {
            let config = app.config.clone();
            let line = move |snapshot| operation_line(&snapshot, &config, &clock);
            Ok(app.door.read_as(&focus, ids, Detail::States, line).await?)
        }
    };
    let batches = pages.map_ok(read).try_buffered(BATCHES_AT_ONCE);
    let coverage = Coverage::new(&viewer, criteria.workflow.trim(), [criteria.from.clone(), criteria.to.clone()]);
    Ok(sheet::download(&format!("operations-{}", clock.today()), dialect, coverage, &OPERATION_COLUMNS, batches))
}

const OPERATION_COLUMNS: [&str; 18] = [
    "id",
    "workflow",
    "key",
    "contact",
    "state",
    "reason",
    "owner",
    "created_at",
    "state_since",
    "time_zone",
    "events",
    "stages",
    "external_ids",
    "delivery",
    "state_label",
    "reason_label",
    "stages_label",
    "delivery_label",
];

fn operation_line(snapshot: &Snapshot, config: &Config, clock: &Clock) -> Line {
    let operation = &snapshot.operation;
    let by_stage = |fact: &dyn Fn(&Stage) -> Option<String>| {
        let facts = operation.stages.iter().filter_map(|stage| Some(format!("{}: {}", stage.name, fact(stage)?)));
        facts.collect::<Vec<_>>().join(" | ")
    };
    let was_mailed = |stage: &Stage| stage.channel == Channel::Smtp && stage.sends().next().is_some();
    vec![
        operation.id.to_string(),
        config.workflow_name(&operation.workflow).to_owned(),
        sheet::key(operation),
        cell(operation.contact.as_ref()),
        snapshot.status.state.to_string(),
        cell(snapshot.status.reason),
        cell(operation.owner.as_ref()),
        sheet::time(clock, &operation.created_at),
        sheet::time(clock, &snapshot.state_since),
        clock.zone.to_string(),
        snapshot.events.to_string(),
        by_stage(&|stage| Some(stage.state(snapshot.now()).to_string())),
        by_stage(&|stage| stage.external_id().map(str::to_owned)),
        by_stage(&|stage| was_mailed(stage).then(|| stage.delivery().to_string())),
        clock.language.word("state", snapshot.status.state).to_string(),
        cell(snapshot.status.reason.map(|reason| clock.language.word("reason", reason))),
        by_stage(&|stage| Some(clock.language.word("stage", stage.state(snapshot.now())).to_string())),
        by_stage(&|stage| was_mailed(stage).then(|| clock.language.word("delivery", stage.delivery()).to_string())),
    ]
}

/// A header, and its lines.
type Table = (Vec<&'static str>, Vec<Line>);

pub async fn table(
    viewer: Viewer,
    name: Path<String>,
    Query(choice): Query<Choice>,
    Query(dialect): Query<Dialect>,
    app: Data<App>,
) -> PageResult {
    let tabulate: fn(&Report, &ReportFilter) -> Table = match name.as_str() {
        "figures" => figures,
        "days" => days,
        "unresolved" => unresolved,
        "causes" => causes,
        _ => return Err(PageError::NotFound),
    };
    let report_filter = ReportFilter::new(&viewer, &choice, &app).await?;
    let selection = report_filter.selection();
    let report = app.db.run(move |connection| Report::read(connection, &selection)).await?;
    let (header, lines) = tabulate(&report, &report_filter);
    let sample = if report.has_sample { "sample-" } else { "" };
    let coverage = report_filter.coverage(name.as_str() == "unresolved");
    let name = format!("{sample}{name}-{}-{}", report_filter.period.first, report_filter.period.last);
    Ok(sheet::download(&name, dialect, coverage, &header, stream::iter([Ok(lines)])))
}

fn figures(report: &Report, report_filter: &ReportFilter) -> Table {
    let lines = report.figures.iter().map(|(figure, value)| {
        let (label, previous) =
            (report_filter.page.word("figure", figure), report.previous.get(figure).copied().flatten());
        vec![
            figure.to_string(),
            label.to_string(),
            figure.unit().to_string(),
            cell(*value),
            cell(previous),
            report_filter.say(*figure, *value),
        ]
    });
    (vec!["figure", "label", "unit", "value", "previous", "value_label"], lines.collect())
}

fn days(report: &Report, _: &ReportFilter) -> Table {
    let columns = || Figure::tallied().chain([Figure::UnresolvedAtEnd]);
    let lines = (report.days.iter())
        .map(|(day, figures)| [day.to_string()].into_iter().chain(columns().map(|it| cell(figures[&it]))).collect());
    (["day"].into_iter().chain(columns().map(Figure::as_str)).collect(), lines.collect())
}

/// A lone dash would be defused.
fn named(name: &str) -> String {
    cell(Some(name).filter(|name| *name != NONE))
}

fn unresolved(report: &Report, report_filter: &ReportFilter) -> Table {
    let lines = (report.unresolved.iter()).map(|it| {
        vec![
            it.by.to_string(),
            named(&it.name),
            report_filter.name_in(it.by, &it.name),
            it.operations.to_string(),
            report_filter.page.word("report-by", it.by).to_string(),
        ]
    });
    (vec!["by", "name", "label", "operations", "by_label"], lines.collect())
}

fn causes(report: &Report, report_filter: &ReportFilter) -> Table {
    let lines = report.causes.iter().map(|cause| {
        let remedy = Remedy::of(cause, &report_filter.config);
        vec![
            cause.reason.clone(),
            named(&cause.destination),
            cause.holds.to_string(),
            cause.hands_on_seconds.to_string(),
            cause.declared_seconds.to_string(),
            cell(remedy.setting),
            report_filter.page.word("remedy", remedy.advice).to_string(),
            report_filter.reason(&cause.reason).to_string(),
        ]
    });
    (
        vec![
            "reason",
            "destination",
            "holds",
            "hands_on_seconds",
            "declared_seconds",
            "setting",
            "advice",
            "reason_label",
        ],
        lines.collect(),
    )
}
