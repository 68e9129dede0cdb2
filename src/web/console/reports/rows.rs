//! The rows behind a figure, as a page and as CSV.

use std::collections::HashMap;

use actix_web::web::Data;
use askama::Template;
use futures_util::stream;
use messages::Translate;
use rules::{OperationId, Time};
use serde::Deserialize;
use store::{
    DbError,
    operations::{self, Stored},
    reports::{self, Age, Choice, Figure, Narrowing, ReportScope, Row, Split, at_one_moment},
};

use super::{
    filter::ReportFilter,
    sheet::{self, Dialect, Line, cell},
};
use crate::web::{
    App,
    console::{
        case,
        shell::{Page, PageError, PageResult, Query, Viewer},
    },
};

const ROWS_A_PAGE: usize = 100;

type Cursor = (Time, String);

/// A table with only the columns that some row fills.
#[derive(Template)]
#[template(path = "reports/table.html")]
pub struct Rows<'a> {
    report_filter: &'a ReportFilter,
    figure: Figure,
    rows: Vec<Row>,
    stored: HashMap<OperationId, Stored>,
    next: Option<Cursor>,
}

impl askama::filters::HtmlSafe for Rows<'_> {}

impl<'a> Rows<'a> {
    pub async fn read(
        app: &App,
        report_filter: &'a ReportFilter,
        scope: ReportScope,
        figure: Figure,
        after: Option<Cursor>,
        limit: usize,
    ) -> Result<Self, DbError> {
        let read = move |connection: &mut _| {
            let mut rows = reports::rows(connection, &scope, figure, after.as_ref(), limit + 1)?;
            let next = (rows.len() > limit).then(|| (rows[limit - 1].at, rows[limit - 1].id.clone()));
            rows.truncate(limit);
            let ids: Vec<_> = rows.iter().filter_map(|row| row.operation.clone()).collect();
            Ok((rows, operations::read(connection, &scope.reach, &ids)?, next))
        };
        let (rows, stored, next) = app.db.run(|connection| at_one_moment(connection, read)).await?;
        Ok(Self { report_filter, figure, rows, stored, next })
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    fn title(&self, id: &OperationId) -> String {
        self.stored.get(id).map_or_else(|| id.to_string(), |it| case::title(&self.report_filter.page, &it.operation))
    }

    /// The cells that follow the operation: each one's column and text.
    fn cells(&self, row: &Row) -> [(&'static str, String); 7] {
        let (report_filter, page) = (self.report_filter, &self.report_filter.page);
        let waits = self.figure.is_present();
        [
            ("workflow", report_filter.config.workflow_name(&row.workflow).to_owned()),
            ("reason", cell(row.reason.as_ref().map(|name| report_filter.reason(name)))),
            ("detail", cell(row.detail.as_ref().map(|name| page.word(self.figure.detail_family(), name)))),
            ("destination", cell(row.destination.as_ref())),
            (if waits { "owner" } else { "who" }, cell(row.who.as_ref())),
            ("note", cell(row.note.as_ref())),
            (
                if waits { "age" } else { "time" },
                cell(row.seconds.map(|seconds| report_filter.length(seconds.round() as i64))),
            ),
        ]
    }

    fn columns(&self) -> Vec<&'static str> {
        let all: Vec<_> = self.rows.iter().map(|row| self.cells(row)).collect();
        let filled = |at: &usize| all.iter().any(|cells| !cells[*at].1.is_empty());
        all.iter().take(1).flatten().enumerate().filter(|(at, _)| filled(at)).map(|(_, (name, _))| *name).collect()
    }

    fn line(&self, row: &Row) -> Line {
        let stored = row.operation.as_ref().and_then(|id| self.stored.get(id));
        let [_, (_, reason), (_, detail), ..] = self.cells(row);
        vec![
            sheet::time(&self.report_filter.page, &row.at),
            self.report_filter.page.zone.to_string(),
            cell(row.operation.as_ref()),
            cell(stored.map(|it| sheet::key(&it.operation))),
            self.report_filter.config.workflow_name(&row.workflow).to_owned(),
            cell(row.reason.as_ref()),
            cell(row.detail.as_ref()),
            cell(row.destination.as_ref()),
            cell(row.who.as_ref()),
            cell(row.note.as_ref()),
            cell(row.seconds.map(f64::round)),
            reason,
            detail,
        ]
    }
}

#[derive(Deserialize)]
pub struct Wanted {
    figure: Figure,
    cursor: Option<String>,
}

#[derive(Template)]
#[template(path = "reports/rows.html")]
struct RowsPage<'a> {
    page: &'a Page,
    report_filter: &'a ReportFilter,
    figure: Figure,
    value: String,
    narrowing: Vec<(Split, &'a str)>,
    rows: Rows<'a>,
}

impl RowsPage<'_> {
    fn link(&self, path: &str, cursor: &str) -> String {
        let narrowing = self.narrowing.iter().map(|(split, name)| (split.as_str(), *name));
        let pairs: Vec<_> = narrowing.chain([("figure", self.figure.as_str()), ("cursor", cursor)]).collect();
        self.report_filter.link_with(path, self.report_filter.period, &pairs)
    }

    fn next(&self) -> Option<String> {
        let (at, id) = self.rows.next.as_ref()?;
        Some(self.link("/reports/rows", &format!("{}.{id}", at.timestamp_micros())))
    }
}

fn scope(report_filter: &ReportFilter, figure: Figure, narrowing: Narrowing) -> PageResult<ReportScope> {
    let is_reason =
        |name: &String| ["reason", "state"].iter().any(|it| report_filter.page.language.has(&format!("{it}-{name}")));
    if !narrowing.reason.iter().all(is_reason) {
        return Err(PageError::Unreadable("reason".to_owned()));
    }
    let narrowing = if figure.can_be_narrowed() { narrowing } else { Narrowing::default() };
    Ok(ReportScope { narrowing, ..report_filter.selection().scope() })
}

fn cursor(text: &str) -> Option<Cursor> {
    let (micros, id) = text.split_once('.')?;
    Some((Time::from_timestamp_micros(micros.parse().ok().filter(|micros| *micros >= 0)?)?, id.to_owned()))
}

pub async fn show(
    viewer: Viewer,
    Query(Wanted { figure, cursor: after }): Query<Wanted>,
    Query(choice): Query<Choice>,
    Query(narrowing): Query<Narrowing>,
    app: Data<App>,
) -> PageResult {
    let after = after.map(|text| cursor(&text).ok_or(PageError::Unreadable("cursor".to_owned()))).transpose()?;
    let report_filter = ReportFilter::new(&viewer, &choice, &app).await?;
    let scope = scope(&report_filter, figure, narrowing)?;
    let Narrowing { reason, destination, owner, age } = scope.narrowing.clone();
    let rows = Rows::read(&app, &report_filter, scope.clone(), figure, after, ROWS_A_PAGE).await?;
    let measure = move |connection: &mut _| at_one_moment(connection, |it| reports::figures(it, &scope, &[figure]));
    let value = report_filter.say(figure, app.db.run(measure).await?[&figure]);
    let narrowing = [
        (Split::Reason, reason.as_deref()),
        (Split::Destination, destination.as_deref()),
        (Split::Owner, owner.as_deref()),
        (Split::Age, age.map(Age::as_str)),
    ];
    let narrowing = narrowing.into_iter().filter_map(|(split, name)| Some((split, name?))).collect();
    viewer.show(&RowsPage { page: &viewer, report_filter: &report_filter, figure, value, narrowing, rows })
}

pub async fn download(
    viewer: Viewer,
    Query(Wanted { figure, .. }): Query<Wanted>,
    Query(choice): Query<Choice>,
    Query(narrowing): Query<Narrowing>,
    Query(dialect): Query<Dialect>,
    app: Data<App>,
) -> PageResult {
    let report_filter = ReportFilter::new(&viewer, &choice, &app).await?;
    let scope = scope(&report_filter, figure, narrowing)?;
    let coverage = report_filter.coverage(figure.is_present());
    let name = format!("{figure}-{}-{}", report_filter.period.first, report_filter.period.last);
    let batches = stream::try_unfold(Some((app, report_filter, scope, None)), move |state| async move {
        let Some((app, report_filter, scope, after)) = state else { return Ok(None) };
        let rows = Rows::read(&app, &report_filter, scope.clone(), figure, after, sheet::BATCH).await?;
        let lines = rows.rows.iter().map(|row| rows.line(row)).collect();
        let next = rows.next;
        Ok(Some((lines, next.map(|next| (app, report_filter, scope, Some(next))))))
    });
    let header = [
        "at",
        "time_zone",
        "operation",
        "key",
        "workflow",
        "reason",
        "detail",
        "destination",
        "who",
        "note",
        "seconds",
        "reason_label",
        "detail_label",
    ];
    Ok(sheet::download(&name, dialect, coverage, &header, batches))
}
