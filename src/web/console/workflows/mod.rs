//! Each workflow as it is configured, with its traffic, its open cases and its versions.

mod sample;
mod words;

use actix_web::web;
use askama::Template;
use definition::{Workflow, changed_settings};
use diesel::PgConnection;
use messages::Text;
use rules::{EventOutcome, OperationState, Time, WorkflowId};
use serde_json::Value;
use store::{
    DbError,
    definitions::{self, Definition, DefinitionKind},
    listing::{self, COUNT_CAP, Count, Filter},
    operations::from_json,
    oversight::traffic,
};
use strum::VariantArray;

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
    fn read(connection: &mut PgConnection, workflow: &WorkflowId, now: Time) -> Result<Self, DbError> {
        let mut open = Vec::new();
        for &state in OperationState::VARIANTS.iter().filter(|state| !state.is_finished()) {
            let filter = Filter { states: vec![state], workflow: Some(workflow.clone()), ..Filter::default() };
            open.extend(
                Some((state, listing::count(connection, &filter, COUNT_CAP)?)).filter(|(_, count)| count.at_least > 0),
            );
        }
        let (last_heard, arrivals) =
            (store::events::last_heard(connection, workflow)?, traffic::arrivals(connection, workflow, now - RECENT)?);
        Ok(Self { last_heard, arrivals, open })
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
    samples: Vec<SampleEvent>,
}

async fn list(viewer: Viewer, app: web::Data<App>) -> PageResult {
    let (config, now) = (app.config.clone(), viewer.now);
    let read = move |connection: &mut _| {
        config.workflows.values().map(|it| Activity::read(connection, &it.id, now)).collect::<Result<Vec<_>, _>>()
    };
    let described =
        app.config.workflows.values().map(|workflow| Described { page: &viewer, config: &app.config, workflow });
    viewer.show(&ListPage { page: &viewer, workflows: described.zip(app.db.run(read).await?).collect() })
}

async fn show(viewer: Viewer, name: web::Path<String>, app: web::Data<App>) -> PageResult {
    show_with(&viewer, &app, named(&app, &name)?, Vec::new()).await
}

fn named<'a>(app: &'a App, name: &str) -> PageResult<&'a Workflow> {
    app.config.workflows.get(name).ok_or(PageError::NotFound)
}

async fn show_with(page: &Page, app: &App, workflow: &Workflow, samples: Vec<SampleEvent>) -> PageResult {
    let (id, now) = (workflow.id.clone(), page.now);
    let read = move |connection: &mut _| {
        let history =
            definitions::history(connection, DefinitionKind::Workflow, id.as_str(), VERSIONS_SHOWN as i64 + 1)?;
        Ok::<_, DbError>((Activity::read(connection, &id, now)?, history))
    };
    let (activity, history) = app.db.run(read).await?;
    let mut versions = Vec::new();
    for (at, version) in history.iter().enumerate().take(VERSIONS_SHOWN) {
        versions.push((version.clone(), change_in_words(page, history.get(at + 1), version)?));
    }
    page.show(&WorkflowPage {
        page,
        described: Described { page, config: &app.config, workflow },
        activity,
        versions,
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
