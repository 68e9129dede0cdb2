//! One arrival: its data, its origin, and its files.

use crate::web::files::attachment;
use actix_web::web;
use askama::Template;
use intake::{UploadedFile, files_in, is_multipart};
use rules::PayloadId;
use store::{DbError, events, events::Event};

use crate::web::{
    App,
    console::{
        case::Case,
        content::Fields,
        shell::{Page, PageError, PageResult, Viewer},
    },
    room::BodyQueue,
};

#[derive(Template)]
#[template(path = "events/one.html")]
struct EventPage<'a> {
    page: &'a Page,
    case: Option<Case<'a>>,
    workflow: &'a str,
    event: Event,
    /// None once erased.
    fields: Option<Fields>,
    /// None for a multipart form, whose files are only for downloading.
    body: Option<String>,
    files: Vec<UploadedFile>,
}

impl EventPage<'_> {
    /// With the headers that its key or condition may read.
    fn check_command(&self) -> String {
        let is_of_transport = |name: &str| ["content-type", "user-agent", "x-forwarded-for"].contains(&name);
        let headers = self.event.origin.headers.iter().filter(|(name, _)| !is_of_transport(name));
        let quoted =
            headers.map(|(name, value)| format!(" --header '{}'", format!("{name}: {value}").replace('\'', r"'\''")));
        format!(
            "constancia check --workflow {} --event {}.json{}",
            self.workflow,
            self.event.id,
            quoted.collect::<String>()
        )
    }
}

fn content_type(event: &Event) -> String {
    event.origin.headers.get("content-type").cloned().unwrap_or_default()
}

pub async fn find(app: &App, page: &Page, id: PayloadId) -> PageResult<Event> {
    let reach = page.reach.clone();
    app.db.run(move |connection| events::summary(connection, &reach, &id)).await?.ok_or(PageError::NotFound)
}

pub async fn show(viewer: Viewer, id: web::Path<PayloadId>, app: web::Data<App>) -> PageResult {
    page_of(&viewer, &app, find(&app, &viewer, id.into_inner()).await?).await
}

pub async fn page_of(viewer: &Viewer, app: &App, event: Event) -> PageResult {
    let (id, content_type) = (event.id.clone(), content_type(&event));
    let read = move |it: &mut _| Ok::<_, DbError>((events::data(it, &id)?, events::raw_body(it, &id)?));
    let (data, body) = app.db.run(read).await?;
    let unpack = move || {
        let files = body.as_ref().map(|body| files_in(&content_type, body)).unwrap_or_default();
        let text = body.filter(|_| !is_multipart(&content_type)).map(|it| String::from_utf8_lossy(&it).into_owned());
        (data.as_ref().map(Fields::of_event), text, files)
    };
    let (fields, body, files) = app.room.run(&BodyQueue::Console, true, unpack).await?;
    let operation = app.door.read_many(&viewer.reach, Vec::from_iter(event.operation.clone())).await?.pop();
    let case = operation.as_ref().map(|it| Case::new(viewer, &app.config, it));
    let workflow = app.config.workflow_name(&event.workflow).to_owned();
    viewer.show(&EventPage { page: viewer, case, workflow: &workflow, event, fields, body, files })
}

/// Its data, as `check --event` and `drill` take it.
pub async fn download(viewer: Viewer, id: web::Path<PayloadId>, app: web::Data<App>) -> PageResult {
    let id = find(&app, &viewer, id.into_inner()).await?.id;
    let name = format!("{id}.json");
    let json = app.db.run(move |connection| events::json(connection, &id)).await?.ok_or(PageError::NotFound)?;
    Ok(attachment(&name, json.into()))
}

pub async fn file(viewer: Viewer, path: web::Path<(PayloadId, String)>, app: web::Data<App>) -> PageResult {
    let (id, sha256) = path.into_inner();
    let content_type = content_type(&find(&app, &viewer, id.clone()).await?);
    let body = app.db.run(move |connection| events::raw_body(connection, &id)).await?.ok_or(PageError::NotFound)?;
    let search = move || files_in(&content_type, &body).into_iter().find(|file| file.sha256 == sha256);
    let file = app.room.run(&BodyQueue::Console, true, search).await?.ok_or(PageError::NotFound)?;
    Ok(attachment(&file.name, file.bytes))
}
