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
use rules::{Digest, OperationId};
use serde::Deserialize;
use store::{
    DbError, fresh_id,
    reports::effort::{self, Approach, Effort, Topic},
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

/// Notes every page that a person asks for, since that ends their time on the one before.
/// It must run inside the frame, which knows who they are.
pub async fn time_requests(
    app: Data<App>,
    mut request: ServiceRequest,
    next: Next<impl MessageBody + 'static>,
) -> actix_web::Result<ServiceResponse<impl MessageBody>> {
    let viewer = request.extract::<Viewer>().await.ok().filter(|viewer| !viewer.is_automatic);
    let Some(viewer) = viewer else { return next.call(request).await };
    // A figure is never worth refusing a page for.
    let unmeasured = |error: &DbError| tracing::warn!(%error, "operator time was not recorded");
    let (is_post, account) = (request.method() == Method::POST, viewer.me.name.clone());
    let (topic, is_declaring) = (topic_of(&request), request.path().ends_with("/time"));
    let approach = match (&topic, viewer.referer.as_deref().and_then(case_in)) {
        _ if is_post => Approach::Form,
        (Topic::Case(this), Some(last)) if *this == last => Approach::FromSameCase,
        _ => Approach::Unknown,
    };
    let looked = app.db.run(move |connection| effort::opened(connection, &account, &topic, approach)).await;
    let hold = looked.inspect_err(unmeasured).ok().flatten();
    let response = next.call(request).await?;
    if let Some(hold) = hold.filter(|_| is_post && !is_declaring && response.status() == StatusCode::SEE_OTHER) {
        let acted = app.db.run(move |connection| effort::acted(connection, &viewer.me.name, hold)).await;
        acted.unwrap_or_else(|error| unmeasured(&error));
    }
    Ok(response)
}

fn case_in(address: &str) -> Option<OperationId> {
    OperationId::parse(address.strip_prefix("/operations/")?.split(['/', '?']).next()?)
}

fn topic_of(request: &ServiceRequest) -> Topic {
    let query = || form_urlencoded::parse(request.query_string().as_bytes());
    match request.path() {
        "/bulk" if request.method() == Method::POST => Topic::Preview(None),
        "/bulk" if query().any(|(name, _)| name == "action") => {
            let selection = query().filter(|(name, _)| !["action", "choice", "back"].contains(&name.as_ref()));
            let selection: String = selection.map(|(name, value)| format!("{name}={value}&")).collect();
            Topic::Preview(Some(Digest::of(selection.as_bytes()).to_string()))
        }
        path => case_in(path).map_or(Topic::Other, Topic::Case),
    }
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
    let case = case::read(&app, &viewer, &id).await?;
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
    let (operation, account) = (case::read(&app, &viewer, &id).await?.operation.id.clone(), viewer.me.name.clone());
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
