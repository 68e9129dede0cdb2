//! "Did it arrive?": the latest arrivals, and the counts of those that were refused.

pub mod one;
mod rerun;

use actix_web::web;
use askama::Template;
use definition::Config;
use engine::door::Snapshot;
use rules::{EventOutcome, PayloadId, WorkflowId};
use serde::Deserialize;
use store::{
    DbError,
    events::{self, Event, EventFilter},
    refusals::{self, Refusals},
};

use super::{
    case::{self, Explained},
    shell::{Badge, Page, PageError, PageResult, Query, Viewer, url},
};
use crate::{auth::Role, web::App};

const ROWS_A_PAGE: usize = 50;

pub fn routes(config: &mut web::ServiceConfig) {
    config
        .route("/events", web::get().to(show))
        .route("/events/run-ignored", web::get().to(rerun::preview))
        .route("/events/run-ignored", web::post().to(rerun::run))
        .route("/events/{event}", web::get().to(one::show))
        .route("/events/{event}/download", web::get().to(one::download))
        .route("/events/{event}/files/{sha256}", web::get().to(one::file));
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
struct Parameters {
    workflow: String,
    /// Empty, or `ignored`.
    outcome: String,
    before: String,
}

impl Parameters {
    fn link(&self, path: &str, outcome: &str, before: &str) -> String {
        url(path, [("workflow", self.workflow.as_str()), ("outcome", outcome), ("before", before)])
    }

    fn filter(&self, app: &App, page: &Page) -> PageResult<EventFilter> {
        let workflow = match self.workflow.trim() {
            "" => None,
            name => {
                Some(app.workflow(&page.reach, name).ok_or(PageError::Unreadable("workflow".to_owned()))?.id.clone())
            }
        };
        let only_ignored = match self.outcome.trim() {
            "" => false,
            "ignored" => true,
            _ => return Err(PageError::Unreadable("outcome".to_owned())),
        };
        Ok(EventFilter { workflow, only_ignored, operation: None })
    }

    fn before(&self) -> Option<PayloadId> {
        (!self.before.is_empty()).then(|| PayloadId::new(&self.before))
    }
}

#[derive(Template)]
#[template(path = "events/list.html")]
struct EventsPage<'a> {
    page: &'a Page,
    config: &'a Config,
    workflows: Vec<&'a definition::Workflow>,
    parameters: &'a Parameters,
    events: Vec<Event>,
    operations: Vec<Snapshot>,
    refusals: Vec<Refusals>,
    older: Option<String>,
}

impl EventsPage<'_> {
    /// The path, the title and the state of its operation.
    fn title_of(&self, event: &Event) -> Option<(String, String, Badge)> {
        let known = self.operations.iter().find(|it| Some(&it.operation.id) == event.operation.as_ref())?;
        let (path, state) = (format!("/operations/{}", known.operation.id), self.page.badge(known.status.state));
        Some((path, case::title(self.page, &known.operation), state))
    }

    fn workflow(&self, id: &WorkflowId) -> String {
        self.config.workflow_name(id).to_owned()
    }
}

fn badge(page: &Page, event: &Event) -> Badge {
    let (tone, word) = match event.outcome {
        EventOutcome::Ignored if event.rerun_as.is_some() => ("closed", "rerun"),
        EventOutcome::Duplicate if event.operation.is_none() => ("closed", "imported"),
        EventOutcome::Created => ("good", event.outcome.as_str()),
        EventOutcome::Conflict | EventOutcome::NoKey => ("doubt", event.outcome.as_str()),
        EventOutcome::Duplicate | EventOutcome::Ignored => ("closed", event.outcome.as_str()),
    };
    page.badge_saying(tone, page.word("arrived-as", word))
}

fn why_ignored<'a>(page: &'a Page, event: &'a Event) -> Option<Explained<'a>> {
    event.origin.ignored_by.as_ref().map(|judgement| Explained { page, judgement, is_of_event: true })
}

async fn show(viewer: Viewer, Query(parameters): Query<Parameters>, app: web::Data<App>) -> PageResult {
    let (filter, before) = (parameters.filter(&app, &viewer)?, parameters.before());
    let focus = viewer.focus.clone();
    app.save_refusals().await?;
    let read = app.db.run(move |connection| {
        let mut refusals = refusals::all(connection, &focus)?;
        refusals.retain(|it| {
            before.is_none() && filter.workflow.as_ref().is_none_or(|id| it.workflow.as_ref() == Some(id))
        });
        Ok::<_, DbError>((
            events::page(connection, &focus, &filter, before.as_ref(), ROWS_A_PAGE as i64 + 1)?,
            refusals,
        ))
    });
    let (mut events, refusals) = read.await?;
    let last = events.get(ROWS_A_PAGE).map(|_| events[ROWS_A_PAGE - 1].id.as_str());
    let older = last.map(|last| parameters.link("/events", &parameters.outcome, last));
    events.truncate(ROWS_A_PAGE);
    let operations =
        app.door.read_many(&viewer.reach, events.iter().filter_map(|it| it.operation.clone()).collect()).await?;
    let (page, config, parameters) = (&*viewer, &*app.config, &parameters);
    viewer.show(&EventsPage {
        page,
        config,
        workflows: app.workflows(&viewer.focus),
        parameters,
        events,
        operations,
        refusals,
        older,
    })
}
