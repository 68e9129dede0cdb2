//! What waits for an approver, the longest wait first.

use actix_web::web;
use askama::Template;
use rules::{Action, Content, Stage};
use store::{
    DbError,
    listing::{Cursor, queues},
    versions::StoredVersion,
};

use super::{
    case::{Button, Case},
    content::{Fields, shortened},
    list::Paging,
    shell::{Page, PageResult, Query, Viewer},
};
use crate::web::App;

const ROWS_A_PAGE: usize = 30;
const GLIMPSE_CHARS: usize = 160;
const REFRESH_SECONDS: u32 = 60;

pub fn routes(config: &mut web::ServiceConfig) {
    config.route("/approvals", web::get().to(show));
}

struct Row<'a> {
    case: Case<'a>,
    stage: &'a Stage,
    version: &'a StoredVersion,
    button: Button<'a>,
    headline: String,
    glimpse: String,
}

impl<'a> Row<'a> {
    /// None if the operation has moved on since it was listed.
    fn of(case: Case<'a>, versions: &'a [StoredVersion]) -> Option<Self> {
        let at = case.operation.current_stage()?;
        let stage = case.stage(at);
        let version = versions.iter().rfind(|it| it.operation == case.operation.id && it.stage == stage.name)?;
        let (headline, glimpse) = match &version.content {
            Some(Content::Mail(mail)) => (mail.subject.clone(), format!("{} — {}", mail.to.join(", "), mail.text)),
            other => {
                let headline = case.viewer.t("approvals-request").with("stage", &stage.name);
                let glimpse =
                    if let Some(Content::Request(request)) = other { values_in(&request.body) } else { String::new() };
                (headline.with("destination", &stage.destination).to_string(), glimpse)
            }
        };
        let button = case.button(Action::Approve, Some(at));
        Some(Self { case, stage, version, button, headline, glimpse: shortened(&glimpse, GLIMPSE_CHARS) })
    }
}

fn values_in(body: &str) -> String {
    let values: Vec<_> = Fields::of_request(body).rows.into_iter().map(|(_, value)| value).collect();
    if values.is_empty() { shortened(body, GLIMPSE_CHARS) } else { values.join(" · ") }
}

#[derive(Template)]
#[template(path = "approvals.html")]
struct ApprovalsPage<'a> {
    page: &'a Page,
    rows: Vec<Row<'a>>,
    next: Option<Cursor>,
}

async fn show(viewer: Viewer, paging: Query<Paging>, app: web::Data<App>) -> PageResult {
    let (after, now, focus) = (paging.0.cursor()?, viewer.now, viewer.focus.clone());
    let read = app.db.run(move |connection| {
        let listed = queues::approvals(connection, &focus, now, after.as_ref(), ROWS_A_PAGE)?;
        let versions = store::versions::of_each(connection, &listed.ids.iter().collect::<Vec<_>>())?;
        Ok::<_, DbError>((listed, versions))
    });
    let (listed, versions) = read.await?;
    let snapshots = app.door.read_many(&viewer.reach, listed.ids).await?;
    let rows = Case::each(&viewer, &app.config, &snapshots).into_iter().filter_map(|case| Row::of(case, &versions));
    viewer.show_refreshing(&ApprovalsPage { page: &viewer, rows: rows.collect(), next: listed.next }, REFRESH_SECONDS)
}
