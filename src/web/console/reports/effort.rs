//! Operator time: timing a person's requests, and the form for time spent elsewhere.

use std::time::Duration;

use actix_web::{
    body::MessageBody,
    dev::{ServiceRequest, ServiceResponse},
    http::{Method, StatusCode},
    middleware::Next,
    web::{Data, Path},
};
use askama::Template;
use chrono::TimeDelta;
use engine::door::Snapshot;
use messages::Text;
use rules::OperationId;
use serde::Deserialize;
use store::{
    DbError, fresh_id,
    reports::effort::{self, Effort},
};

use crate::{
    auth::Role,
    web::{
        App,
        console::{
            case,
            shell::{Form, PageError, PageResult, Viewer},
        },
    },
};

const MOST_MINUTES: i64 = 8 * 60;

/// Times every request that a person makes about one operation. It must run inside the frame, which knows who they are.
pub async fn time_requests(
    app: Data<App>,
    mut request: ServiceRequest,
    next: Next<impl MessageBody + 'static>,
) -> actix_web::Result<ServiceResponse<impl MessageBody>> {
    let within = request.path().strip_prefix("/operations/");
    let operation = within.and_then(|rest| OperationId::parse(rest.split('/').next()?));
    let viewer = request.extract::<Viewer>().await.ok().filter(|viewer| !viewer.is_automatic);
    let (Some(operation), Some(viewer)) = (operation, viewer) else { return next.call(request).await };
    // A figure is never worth refusing a page for.
    let unmeasured = |error: &DbError| tracing::warn!(%error, "operator time was not recorded");
    let (is_post, account) = (request.method() == Method::POST, viewer.me.name.clone());
    let looked = app.db.run(move |connection| effort::looked(connection, &account, &operation)).await;
    let hold = looked.inspect_err(unmeasured).ok().flatten();
    let response = next.call(request).await?;
    if let Some(hold) = hold.filter(|_| is_post && response.status() == StatusCode::SEE_OTHER) {
        let acted = app.db.run(move |connection| effort::acted(connection, &viewer.me.name, hold)).await;
        acted.unwrap_or_else(|error| unmeasured(&error));
    }
    Ok(response)
}

#[derive(Template)]
#[template(path = "reports/effort.html")]
struct EffortPage<'a> {
    page: &'a Viewer,
    case: &'a Snapshot,
    title: String,
    was_held: bool,
    efforts: Vec<Effort>,
    /// Makes a form that is sent twice count once.
    entry: String,
}

impl EffortPage<'_> {
    fn length(&self, effort: &Effort) -> Text {
        self.page.duration(&Duration::from_millis(effort.millis.unsigned_abs()))
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Fields {
    minutes: String,
    entry: String,
    /// The declaration to remove, in place of making one.
    retract: String,
}

pub async fn show(viewer: Viewer, id: Path<String>, app: Data<App>) -> PageResult {
    let case = case::read(&app, &id).await?;
    let id = case.operation.id.clone();
    let read = move |connection: &mut _| {
        Ok::<_, DbError>((effort::was_held(connection, &id)?, effort::of_operation(connection, &id)?))
    };
    let (was_held, efforts) = app.db.run(read).await?;
    let (title, entry) = (case::title(&viewer, &case.operation), fresh_id("eff"));
    viewer.show(&EffortPage { page: &viewer, case: &case, title, was_held, efforts, entry })
}

pub async fn change(mut viewer: Viewer, id: Path<String>, form: Form<Fields>, app: Data<App>) -> PageResult {
    viewer.require(&[Role::Operator])?;
    let (operation, account) = (case::read(&app, &id).await?.operation.id, viewer.me.name.clone());
    let here = format!("/operations/{operation}/time");
    if !form.retract.is_empty() {
        app.db.run(move |connection| effort::retract(connection, &account, &form.retract)).await?;
        return Ok(viewer.done(here, viewer.t("effort-retracted")));
    }
    let typed = form.minutes.trim().trim_end_matches("min").trim_end().parse::<i64>();
    let Some(minutes) = typed.ok().filter(|minutes| (1..=MOST_MINUTES).contains(minutes)) else {
        let problem = viewer.t("effort-bad-minutes").with("most", MOST_MINUTES);
        viewer.refuse(&form, "minutes", problem);
        return show(viewer, id, app).await;
    };
    if form.entry.len() != fresh_id("eff").len() {
        return Err(PageError::Unreadable("entry".to_owned()));
    }
    let time = TimeDelta::minutes(minutes);
    if !app.db.run(move |connection| effort::declare(connection, &account, &operation, &form.entry, time)).await? {
        return Err(PageError::Conflict(viewer.t("effort-never-held")));
    }
    Ok(viewer.done(here, viewer.t("effort-added").with("count", minutes)))
}
