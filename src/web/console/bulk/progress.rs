//! How a job is going, and the latest jobs.

use actix_web::web;
use askama::Template;
use engine::door::Snapshot;
use messages::Text;
use rules::{OperationId, OperationState, Reason};
use store::{
    DbError,
    bulk::{
        self, BulkAction, BulkJob, ItemState, JobId,
        progress::{self, ItemGroup},
    },
    listing::Criteria,
};

use super::{
    examples::{EXAMPLES, Examples},
    preview::{delay_at, grouped},
    results::Results,
};
use crate::{
    auth::Role,
    web::{
        App,
        console::{
            case::Case,
            incident::Incident,
            shell::{Form, Page, PageError, PageResult, Viewer},
        },
    },
};

const JOBS_LISTED: i64 = 30;
const REFRESH_SECONDS: u32 = 3;
/// After a job, its page follows the operations that are still moving for this long.
const FOLLOWED_FOR: chrono::TimeDelta = chrono::TimeDelta::hours(1);

#[derive(Template)]
#[template(path = "bulk/list.html")]
struct List<'a> {
    page: &'a Page,
    jobs: Vec<Results<'a>>,
}

#[derive(Template)]
#[template(path = "bulk/progress.html")]
struct Progress<'a> {
    page: &'a Page,
    results: &'a Results<'a>,
    may_stop: bool,
    delays: Vec<Text>,
    /// What the job's calls brought, with what a destination said to one of them.
    calls: Vec<(String, Option<String>, Examples<'a>)>,
    standing: Vec<Standing<'a>>,
    refusals: Vec<(Text, Examples<'a>)>,
}

/// The operations that stand in one state, for one cause.
struct Standing<'a> {
    state: OperationState,
    reason: Option<Reason>,
    /// What a destination said, unless the job's own calls show it.
    complaint: Option<&'a str>,
    operations: Examples<'a>,
    /// What can be done to them next, with the address of its preview.
    remedies: Vec<(BulkAction, String)>,
}

pub async fn list(page: &Page, app: &App) -> PageResult {
    let focus = page.focus.clone();
    let read = app.db.run(move |connection| {
        let jobs = bulk::latest(connection, &focus, JOBS_LISTED)?.into_iter();
        jobs.map(|job| Ok((progress::groups(connection, &job.id, 0)?, job))).collect::<Result<Vec<_>, DbError>>()
    });
    let jobs = read.await?.into_iter().map(|(groups, job)| Results { page, job, groups }).collect();
    page.show(&List { page, jobs })
}

pub async fn show(viewer: Viewer, id: web::Path<String>, app: web::Data<App>) -> PageResult {
    let job = find(&app, &viewer, &id).await?;
    let id = job.id.clone();
    let groups = app.db.run(move |connection| progress::groups(connection, &id, EXAMPLES)).await?;
    let snapshots =
        app.door.read_many(&viewer.reach, groups.iter().flat_map(|group| group.first.clone()).collect()).await?;
    let results = Results { page: &viewer, job, groups };
    let is_moving =
        results.groups.iter().any(|group| group.state == ItemState::Done && group.standing.0.is_under_way());
    let shown = Progress::of(&viewer, &app, &results, &snapshots);
    if results.waiting() > 0 || is_moving && viewer.now < results.job.created_at + FOLLOWED_FOR {
        viewer.show_refreshing(&shown, REFRESH_SECONDS)
    } else {
        viewer.show(&shown)
    }
}

impl<'a> Progress<'a> {
    fn of(viewer: &'a Viewer, app: &'a App, results: &'a Results<'a>, snapshots: &'a [Snapshot]) -> Self {
        let snapshot = |id: &OperationId| snapshots.iter().find(|it| it.operation.id == *id);
        let examples = |groups: &[&ItemGroup]| {
            let first = groups.iter().flat_map(|group| &group.first).filter_map(snapshot);
            Examples::new(viewer, groups.iter().map(|group| group.count).sum(), first)
        };
        let in_state = |state| Vec::from_iter(results.groups.iter().filter(|group| group.state == state));
        let (done, action) = (in_state(ItemState::Done), results.job.action);
        let by_call = grouped(&done, |group| {
            group.call.map(|call| {
                // Only a failure is told apart by its cause.
                (results.call_in_words(call).to_string(), group.complaint.as_ref().and(group.incident.clone()))
            })
        });
        let standing = |((state, reason), incident): ((OperationState, Option<Reason>), Option<String>),
                        groups: &[&ItemGroup]| {
            let example = groups[0].first.first().and_then(snapshot).map(|it| Case::new(viewer, &app.config, it));
            let complaint = example
                .filter(|_| groups[0].complaint.is_none())
                .and_then(|case| case.stage(case.status.stage?).complaint());
            let held = example.filter(|_| incident.is_some() && state == OperationState::NeedsReview);
            let remedies = held.and_then(|case| Incident::of(case, &Criteria::default())).map(|it| {
                let is_new = |next: &BulkAction| *next != action || groups[0].complaint.is_some();
                it.remedies()
                    .into_iter()
                    .filter(is_new)
                    .map(|next| (next, format!("/bulk?action={next}&{}", it.query)))
                    .collect()
            });
            Standing { state, reason, complaint, operations: examples(groups), remedies: remedies.unwrap_or_default() }
        };
        let waiting_at =
            grouped(&in_state(ItemState::Waiting), |group| group.destination.clone()).into_keys().flatten();
        let refused = grouped(&in_state(ItemState::Refused), |group| group.refusal.clone().unwrap_or_default());
        Self {
            page: viewer,
            results,
            may_stop: results.waiting() > 0 && may_stop(viewer, &results.job).is_ok(),
            delays: waiting_at.filter_map(|name| delay_at(viewer, &snapshots.first()?.context(), &name)).collect(),
            calls: by_call
                .into_iter()
                .filter_map(|(key, groups)| Some((key?.0, groups[0].complaint.clone(), examples(&groups))))
                .collect(),
            standing: grouped(&done, |group| (group.standing, group.incident.clone()))
                .into_iter()
                .map(|(key, groups)| standing(key, &groups))
                .collect(),
            refusals: refused
                .into_iter()
                .map(|(code, groups)| (why_refused(viewer, &code), examples(&groups)))
                .collect(),
        }
    }
}

fn may_stop(viewer: &Viewer, job: &BulkJob) -> PageResult<()> {
    if job.account == viewer.me.name { Ok(()) } else { viewer.require(&[Role::Operator, Role::Admin]) }
}

pub async fn stop(viewer: Viewer, _: Form, id: web::Path<String>, app: web::Data<App>) -> PageResult {
    let (job, by) = (find(&app, &viewer, &id).await?, viewer.me.actor());
    may_stop(&viewer, &job)?;
    let path = format!("/bulk/{}", job.id);
    let stopped = app.db.run(move |connection| bulk::stop(connection, &job, &by)).await?;
    Ok(viewer.done(path, viewer.t(if stopped { "bulk-stop-done" } else { "bulk-stop-late" })))
}

async fn find(app: &App, page: &Page, id: &str) -> PageResult<BulkJob> {
    let (id, reach) = (JobId::parse(id).ok_or(PageError::NotFound)?, page.reach.clone());
    app.db.run(move |connection| bulk::get(connection, &reach, &id)).await?.ok_or(PageError::NotFound)
}

/// Only a refusal's code is stored, so one that has particulars gets words that need none.
fn why_refused(page: &Page, code: &str) -> Text {
    match code {
        "stale" | "held" | "held_at_intake" => page.t("bulk-changed"),
        _ => page.word("refusal", code),
    }
}
