//! Each workflow as it is configured, with its traffic, its open cases and its versions.

mod sample;
mod words;

use actix_web::web;
use askama::Template;
use definition::{Workflow, changed_settings};
use diesel::PgConnection;
use messages::Text;
use rules::{Access, AccountName, EventOutcome, OperationState, Time, WorkflowId};
use serde_json::Value;
use std::collections::BTreeSet;
use store::{
    DbError, Reach,
    definitions::{self, Definition, DefinitionKind},
    events,
    listing::{self, Count},
    operations::from_json,
    oversight::traffic,
};

use self::{sample::SampleEvent, words::Described};
use super::shell::{Page, PageError, PageResult, Viewer, url};
use crate::{auth::Role, web::App};

const RECENT: chrono::TimeDelta = chrono::TimeDelta::hours(24);
const VERSIONS_SHOWN: usize = 20;

pub fn routes(config: &mut web::ServiceConfig) {
    config.route("/workflows", web::get().to(list));
    config.route("/workflows/{name}", web::get().to(show)).route("/workflows/{name}", web::post().to(sample::try_out));
}

struct Activity {
    last_heard: Option<Time>,
    arrivals: Vec<(EventOutcome, i64)>,
    open: Vec<(OperationState, Count)>,
}

impl Activity {
    /// Of each of `workflows`, in their order.
    fn read(
        connection: &mut PgConnection,
        reach: &Reach,
        workflows: &[WorkflowId],
        now: Time,
    ) -> Result<Vec<Self>, DbError> {
        let mut arrivals = traffic::arrivals(connection, reach, now - RECENT)?;
        let (mut open, heard) = (
            listing::open_by_workflow(connection, reach, workflows)?,
            events::last_heard_of_each(connection, workflows)?,
        );
        let of = |(id, last_heard)| Self {
            last_heard,
            arrivals: arrivals.remove(id).unwrap_or_default(),
            open: open.remove(id).unwrap_or_default(),
        };
        Ok(workflows.iter().zip(heard).map(of).collect())
    }

    fn list_of(&self, workflow: &Workflow, state: &OperationState) -> String {
        url("/operations", [("workflow", workflow.name.as_str()), ("state", state.as_str())])
    }
}

#[derive(Template)]
#[template(path = "workflows/list.html")]
struct ListPage<'a> {
    page: &'a Page,
    workflows: Vec<(Described<'a>, Activity)>,
}

#[derive(Template)]
#[template(path = "workflows/one.html")]
struct WorkflowPage<'a> {
    page: &'a Page,
    described: Described<'a>,
    activity: Activity,
    /// Newest first, each with what it changed.
    versions: Vec<(Definition, Text)>,
    /// The approvers whom it names, and who cannot approve.
    unfit_approvers: String,
    samples: Vec<SampleEvent>,
}

async fn list(viewer: Viewer, app: web::Data<App>) -> PageResult {
    let (workflows, focus, now) = (app.workflows(&viewer.focus), viewer.focus.clone(), viewer.now);
    let ids: Vec<_> = workflows.iter().map(|workflow| workflow.id.clone()).collect();
    let read = move |connection: &mut _| Activity::read(connection, &focus, &ids, now);
    let described = workflows.into_iter().map(|workflow| Described { page: &viewer, config: &app.config, workflow });
    viewer.show(&ListPage { page: &viewer, workflows: described.zip(app.db.run(read).await?).collect() })
}

async fn show(viewer: Viewer, name: web::Path<String>, app: web::Data<App>) -> PageResult {
    show_with(&viewer, &app, named(&app, &viewer, &name)?, Vec::new()).await
}

fn named<'a>(app: &'a App, page: &Page, name: &str) -> PageResult<&'a Workflow> {
    app.workflow(&page.reach, name).ok_or(PageError::NotFound)
}

async fn show_with(page: &Page, app: &App, workflow: &Workflow, samples: Vec<SampleEvent>) -> PageResult {
    let (id, reach, now) = (workflow.id.clone(), page.reach.clone(), page.now);
    let read = move |connection: &mut _| {
        let history =
            definitions::history(connection, DefinitionKind::Workflow, id.as_str(), VERSIONS_SHOWN as i64 + 1)?;
        Ok::<_, DbError>((
            Activity::read(connection, &reach, &[id], now)?.remove(0),
            history,
            store::accounts::active(connection)?,
        ))
    };
    let (activity, history, staff) = app.db.run(read).await?;
    let Access { team, approvers } = &workflow.access;
    let is_fit =
        |name: &AccountName| staff.iter().any(|it| it.name == *name && it.may_approve() && it.teams.see(team.as_ref()));
    let unfit =
        BTreeSet::from_iter(approvers.values().flatten().filter(|name| !is_fit(name)).map(|name| name.as_str()));
    let mut versions = Vec::new();
    for (at, version) in history.iter().enumerate().take(VERSIONS_SHOWN) {
        versions.push((version.clone(), change_in_words(page, history.get(at + 1), version)?));
    }
    page.show(&WorkflowPage {
        page,
        described: Described { page, config: &app.config, workflow },
        activity,
        versions,
        unfit_approvers: Vec::from_iter(unfit).join(", "),
        samples,
    })
}

fn change_in_words(page: &Page, before: Option<&Definition>, after: &Definition) -> Result<Text, DbError> {
    let settings =
        |it: Option<&Definition>| it.and_then(|it| it.settings.as_deref()).map(from_json::<Value>).transpose();
    Ok(match (settings(before)?, settings(Some(after))?) {
        (_, None) => page.t("workflow-version-removed"),
        (None, _) => page.t("workflow-version-added"),
        (Some(old), Some(new)) => match changed_settings(&old, &new).join(", ") {
            changed if changed.is_empty() => page.t("workflow-version-indirect"),
            changed => page.t("workflow-version-changed").with("settings", changed),
        },
    })
}
