//! The practice page: send an event with a fault, and see what the destinations really hold.

use super::mending::Fault;
use std::sync::Arc;

use actix_web::{middleware::from_fn, web};
use askama::Template;
use engine::door::Snapshot;
use practice::{Message, Task, lock};
use rules::{OperationId, Reference};
use serde::Deserialize;

use super::{Demo, scene::Scene};
use crate::web::{
    App,
    console::shell::{self, Form, Page, PageError, PageResult, Query, Viewer},
};

/// How many of the newest each list shows.
const SHOWN: usize = 60;

/// Only `demo` mounts these.
pub fn routes(config: &mut web::ServiceConfig, demo: Arc<Demo>) {
    let pages = web::scope("/practice")
        .wrap(from_fn(crate::web::console::reports::time_requests))
        .wrap(from_fn(shell::frame))
        .route("", web::get().to(show))
        .route("", web::post().to(send))
        .route("/report", web::post().to(report))
        .route("/mend", web::post().to(mend))
        .default_service(web::to(async || -> PageResult { Err(PageError::NotFound) }));
    config.app_data(shell::Practice).app_data(web::Data::from(demo)).service(pages);
}

#[derive(Template)]
#[template(path = "practice/page.html")]
struct Practice<'a> {
    page: &'a Page,
    offered: &'a [Scene],
    faults: Vec<Fault>,
    played: Vec<Row>,
    tasks: Vec<Task>,
    messages: Vec<Message>,
}

/// Our record of an operation, beside the destinations' own counts.
struct Row {
    scene: Scene,
    seen: Snapshot,
    tasks: usize,
    messages: usize,
    /// The Message-ID of its mail, if the delivery report waits for a button.
    unreported: Option<String>,
}

impl Row {
    /// The destination that keeps it waiting, and the message that says why.
    fn waits_at(&self) -> Option<(&rules::DestinationName, &'static str)> {
        let (destination, context) = (self.seen.status.due.as_ref()?.queue.as_ref()?, self.seen.context());
        let resting = context.is_resting(destination).then_some("practice-resting");
        Some((destination, context.is_paused(destination).then_some("practice-paused").or(resting)?))
    }

    fn key(&self) -> Option<String> {
        self.seen.operation.key.as_ref().map(|parts| parts.join(" "))
    }
}

impl Practice<'_> {
    fn subject<'a>(&self, task: &'a Task) -> &'a str {
        task.body["subject"].as_str().unwrap_or_default()
    }
}

fn operation_of(reference: Option<String>) -> Option<OperationId> {
    Reference::new(reference?).parts().map(|(operation, _)| operation)
}

/// The newest, and any older one that is `wanted`.
fn newest<T>(oldest_first: Vec<T>, wanted: impl Fn(&T) -> bool) -> impl Iterator<Item = T> {
    oldest_first.into_iter().rev().enumerate().filter(move |(at, it)| *at < SHOWN || wanted(it)).map(|(_, it)| it)
}

/// What an operation's link to the CRM asks for.
#[derive(Deserialize)]
struct Linked {
    task: Option<String>,
}

async fn show(viewer: Viewer, Query(linked): Query<Linked>, app: web::Data<App>, demo: web::Data<Demo>) -> PageResult {
    viewer.require_whole()?;
    let (scenes, ids): (Vec<_>, Vec<_>) = newest(lock(&demo.played).operations.clone(), |_| false).unzip();
    let operations = app.door.read_many(&viewer.reach, ids).await?;
    let (tasks, messages) = (demo.crm.tasks(), demo.mail.messages());
    let makers = tasks.iter().filter_map(|task| operation_of(task.reference.clone())).collect();
    let task_owners: Vec<_> =
        app.door.read_many(&viewer.reach, makers).await?.iter().map(|it| it.operation.request().clone()).collect();
    let message_owners: Vec<_> = messages.iter().filter_map(|message| operation_of(message.reference())).collect();
    let row = |(scene, seen): (Scene, Snapshot)| {
        let count = |owners: &[OperationId]| owners.iter().filter(|id| **id == seen.operation.id).count();
        let is_its = |it: &&Message| operation_of(it.reference()).as_ref() == Some(&seen.operation.id);
        let unreported =
            messages.iter().filter(is_its).find(|it| demo.is_unreported(it)).map(|it| it.message_id().to_string());
        Row { scene, unreported, tasks: count(&task_owners), messages: count(&message_owners), seen }
    };
    viewer.show(&Practice {
        page: &viewer,
        offered: Scene::OFFERED,
        faults: demo.faults_left(),
        played: scenes.into_iter().zip(operations).map(row).collect(),
        tasks: newest(tasks, |task| linked.task.as_ref() == Some(&task.id)).collect(),
        messages: newest(messages.clone(), |it| demo.is_unreported(it)).collect(),
    })
}

#[derive(Deserialize)]
struct Chosen {
    scene: Scene,
}

async fn send(viewer: Viewer, form: Form<Chosen>, app: web::Data<App>, demo: web::Data<Demo>) -> PageResult {
    viewer.require_whole()?;
    if !Scene::OFFERED.contains(&form.scene) {
        return Err(PageError::Unreadable("scene".to_owned()));
    }
    let id = demo.play(&app.door, form.scene).await.map_err(|error| failed(&viewer, &error))?;
    let key = app.door.read(&viewer.reach, &id).await?.operation.key.as_deref().unwrap_or_default().concat();
    Ok(viewer.done("/practice", viewer.t("practice-sent").with("key", key.as_str())))
}

#[derive(Deserialize)]
struct Reported {
    message: String,
}

async fn report(viewer: Viewer, form: Form<Reported>, demo: web::Data<Demo>) -> PageResult {
    viewer.require_whole()?;
    let message = demo.mail.messages().into_iter().find(|it| it.message_id() == form.message);
    let message = message.ok_or(PageError::NotFound)?;
    demo.report(&message).await.map_err(|error| failed(&viewer, &error))?;
    let operation = operation_of(message.reference()).ok_or(PageError::NotFound)?;
    Ok(viewer.done(format!("/operations/{operation}"), viewer.t("practice-reported")))
}

fn failed(page: &Page, error: &anyhow::Error) -> PageError {
    tracing::warn!("{error:#}");
    PageError::Conflict(page.t("practice-failed"))
}

#[derive(Deserialize)]
struct Mended {
    fault: Fault,
}

async fn mend(viewer: Viewer, form: Form<Mended>, app: web::Data<App>, demo: web::Data<Demo>) -> PageResult {
    viewer.require_whole()?;
    demo.mend(form.fault, &app, viewer.me.actor()).await.map_err(|error| failed(&viewer, &error))?;
    Ok(viewer.done("/", viewer.word("practice-mended", form.fault)))
}
