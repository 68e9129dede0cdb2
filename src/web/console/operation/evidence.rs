//! An operation's events and versions, one at a time.

use actix_web::web;
use askama::Template;
use engine::door::Snapshot;
use rules::PayloadId;
use serde::Deserialize;
use store::{events::Event, versions::StoredVersion};

use crate::web::{
    App,
    console::{
        case::{self, Case},
        content::Preview,
        events::one,
        shell::{Page, PageError, PageResult, Query, Viewer},
    },
};

const EVENTS_A_PAGE: usize = 100;

pub fn routes(config: &mut web::ServiceConfig) {
    super::mail::routes(config);
    config
        .route("/operations/{id}/events", web::get().to(events))
        .route("/operations/{id}/events/{event}", web::get().to(event))
        .route("/operations/{id}/stages/{stage}/versions/{number}", web::get().to(version));
}

#[derive(Deserialize)]
struct Paging {
    before: Option<PayloadId>,
}

#[derive(Template)]
#[template(path = "operation/events.html")]
struct EventsPage<'a> {
    page: &'a Page,
    case: Case<'a>,
    events: Vec<Event>,
    older_than: Option<PayloadId>,
}

async fn events(
    viewer: Viewer,
    id: web::Path<String>,
    Query(paging): Query<Paging>,
    app: web::Data<App>,
) -> PageResult {
    let snapshot = case::read(&app, &viewer, &id).await?;
    let (id, reach) = (snapshot.operation.id.clone(), viewer.reach.clone());
    let limit = EVENTS_A_PAGE as i64 + 1;
    let mut events =
        app.db.run(move |it| store::events::page_of(it, &reach, &id, paging.before.as_ref(), limit)).await?;
    let older_than = (events.len() > EVENTS_A_PAGE).then(|| events[EVENTS_A_PAGE - 1].id.clone());
    events.truncate(EVENTS_A_PAGE);
    viewer.show(&EventsPage { page: &viewer, case: Case::new(&viewer, &app.config, &snapshot), events, older_than })
}

async fn event(viewer: Viewer, path: web::Path<(String, PayloadId)>, app: web::Data<App>) -> PageResult {
    let (id, event) = path.into_inner();
    let (operation, event) = (case::read(&app, &viewer, &id).await?.operation, one::find(&app, &viewer, event).await?);
    let is_its_own = event.operation.as_ref() == Some(&operation.id) || event.id == operation.first_event;
    if is_its_own { one::page_of(&viewer, &app, event).await } else { Err(PageError::NotFound) }
}

#[derive(Template)]
#[template(path = "operation/version.html")]
struct VersionPage<'a> {
    page: &'a Page,
    case: Case<'a>,
    version: &'a StoredVersion,
    preview: Preview<'a>,
}

pub(super) type VersionPath = web::Path<(String, String, String)>;

pub(super) async fn find_version(
    app: &App,
    page: &Page,
    (id, stage, number): (String, String, String),
) -> PageResult<(Snapshot, StoredVersion)> {
    let snapshot = case::read(app, page, &id).await?;
    let id = snapshot.operation.id.clone();
    let mut versions = app.db.run(move |connection| store::versions::of_operation(connection, &id)).await?.into_iter();
    let version = versions.find(|it| it.stage.as_str() == stage && number.parse() == Ok(it.number));
    Ok((snapshot, version.ok_or(PageError::NotFound)?))
}

async fn version(viewer: Viewer, path: VersionPath, app: web::Data<App>) -> PageResult {
    let (snapshot, version) = find_version(&app, &viewer, path.into_inner()).await?;
    let case = Case::new(&viewer, &app.config, &snapshot);
    viewer.show(&VersionPage { page: &viewer, case, version: &version, preview: Preview::new(case, &version) })
}
