//! How a job is going, and the latest jobs.

use actix_web::web;
use askama::Template;
use messages::Text;
use rules::{DestinationName, OperationId, OperationState, Reason};
use store::{
    DbError,
    bulk::{
        self, BulkJob, JobId,
        progress::{self, Tally},
    },
    installation,
};

use super::examples::{EXAMPLES, Examples};
use crate::{
    auth::Role,
    web::{
        App,
        console::shell::{Badge, Form, Page, PageError, PageResult, Tone, Viewer},
    },
};

const MAY_STOP: &[Role] = &[Role::Operator, Role::Admin];
const JOBS_LISTED: i64 = 30;
const REFRESH_SECONDS: u32 = 3;
/// After a job, its page follows the operations that are still moving for this long.
const FOLLOWED_FOR: chrono::TimeDelta = chrono::TimeDelta::hours(1);

struct Summary<'a> {
    page: &'a Page,
    job: BulkJob,
    tally: Tally,
}

impl Summary<'_> {
    fn title(&self) -> Text {
        self.page.word("bulk-title", self.job.action).with("count", self.tally.total)
    }

    fn badge(&self) -> Badge {
        let (tone, name) = match self.tally {
            Tally { waiting: 1.., .. } => (Tone::Busy, "running"),
            Tally { stopped: 1.., .. } => (Tone::Closed, "stopped"),
            _ => (Tone::Good, "finished"),
        };
        Badge { tone, text: self.page.word("bulk", name) }
    }

    fn handled(&self) -> i64 {
        self.tally.done + self.tally.refused
    }

    fn progress(&self) -> Text {
        self.page.t("bulk-progress").with("done", self.handled()).with("count", self.tally.total)
    }
}

#[derive(Template)]
#[template(path = "bulk/list.html")]
struct List<'a> {
    page: &'a Page,
    jobs: Vec<Summary<'a>>,
}

#[derive(Template)]
#[template(path = "bulk/progress.html")]
struct Progress<'a> {
    page: &'a Page,
    summary: Summary<'a>,
    may_stop: bool,
    paused: Vec<DestinationName>,
    standing: Vec<(OperationState, Option<Reason>, Examples<'a>)>,
    refusals: Vec<(Text, Examples<'a>)>,
}

pub async fn list(page: &Page, app: &App) -> PageResult {
    let read = app.db.run(|connection| {
        let jobs = bulk::latest(connection, JOBS_LISTED)?.into_iter();
        jobs.map(|job| Ok((progress::tally(connection, &job.id)?, job))).collect::<Result<Vec<_>, DbError>>()
    });
    let jobs = read.await?.into_iter().map(|(tally, job)| Summary { page, job, tally }).collect();
    page.show(&List { page, jobs })
}

pub async fn show(viewer: Viewer, id: web::Path<String>, app: web::Data<App>) -> PageResult {
    let job = find(&app, &id).await?;
    let id = job.id.clone();
    let read = app.db.run(move |connection| {
        let tally = progress::tally(connection, &id)?;
        let (standing, refusals) = (progress::standing(connection, &id)?, progress::refusals(connection, &id)?);
        Ok::<_, DbError>((tally, standing, refusals, installation::surroundings(connection)?.pauses))
    });
    let (tally, standing, refusals, pauses) = read.await?;
    let is_moving = standing.keys().any(|(state, _)| {
        matches!(state, OperationState::Received | OperationState::InProgress | OperationState::Reconciling)
    });
    let refreshes = tally.waiting > 0 || is_moving && viewer.now < job.created_at + FOLLOWED_FOR;
    let paused = tally.waiting_at.iter().filter(|name| pauses.get(*name).is_some_and(|pause| pause.paused));
    let mut shown = Progress {
        page: &viewer,
        may_stop: tally.waiting > 0 && viewer.require(MAY_STOP).is_ok(),
        paused: paused.cloned().collect(),
        summary: Summary { page: &viewer, job, tally },
        standing: Vec::new(),
        refusals: Vec::new(),
    };
    for ((state, reason), ids) in standing {
        shown.standing.push((state, reason, examples(&viewer, &app, &ids).await?));
    }
    for (code, ids) in refusals {
        shown.refusals.push((why_refused(&viewer, &code), examples(&viewer, &app, &ids).await?));
    }
    if refreshes { viewer.show_refreshing(&shown, REFRESH_SECONDS) } else { viewer.show(&shown) }
}

pub async fn stop(viewer: Viewer, _: Form, id: web::Path<String>, app: web::Data<App>) -> PageResult {
    viewer.require(MAY_STOP)?;
    let (job, by) = (find(&app, &id).await?, viewer.me.actor());
    let path = format!("/bulk/{}", job.id);
    let stopped = app.db.run(move |connection| bulk::stop(connection, &job, &by)).await?;
    Ok(viewer.done(path, viewer.t(if stopped { "bulk-stop-done" } else { "bulk-stop-late" })))
}

async fn find(app: &App, id: &str) -> PageResult<BulkJob> {
    let id = JobId::parse(id).ok_or(PageError::NotFound)?;
    app.db.run(move |connection| bulk::get(connection, &id)).await?.ok_or(PageError::NotFound)
}

async fn examples<'a>(page: &'a Page, app: &App, ids: &[OperationId]) -> PageResult<Examples<'a>> {
    let first = app.door.read_many(ids.iter().take(EXAMPLES).cloned().collect()).await?;
    Ok(Examples::new(page, ids.len(), &first))
}

/// Only a refusal's code is stored, so one that has particulars gets words that need none.
fn why_refused(page: &Page, code: &str) -> Text {
    match code {
        "stale" | "held" | "held_at_intake" => page.t("bulk-changed"),
        _ => page.word("refusal", code),
    }
}
