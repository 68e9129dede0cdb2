//! What is configured, on which servers, and the button that reads the files again. For admins.

use actix_web::web;
use askama::Template;
use definition::changed_settings;
use rules::WorkflowId;
use serde::Deserialize;
use serde_json::Value;
use store::{
    DbError,
    definitions::{self, Definition, DefinitionKind},
    operations::from_json,
    server_configurations::{self, ServerConfiguration},
};

use crate::{
    auth::Role,
    web::{
        App,
        console::shell::{Form, Page, PageError, PageResult, Viewer, see_other},
    },
};

pub fn routes(config: &mut web::ServiceConfig) {
    config.route("/configuration", web::get().to(overview)).route("/configuration", web::post().to(reload));
    config.route("/configuration/{kind}/{name}/{number}", web::get().to(version));
}

#[derive(Template)]
#[template(path = "admin/configuration.html")]
struct ConfigurationPage<'a> {
    page: &'a Page,
    app: &'a App,
    servers: Vec<ServerConfiguration>,
    definitions: Vec<Definition>,
}

impl ConfigurationPage<'_> {
    /// Each workflow, and the value that confirms its new key.
    fn unconfirmed_keys(&self) -> std::collections::BTreeSet<(&str, &String)> {
        let tickets = self.servers.iter().flat_map(|server| &server.unconfirmed_keys);
        tickets.filter_map(|ticket| Some((ticket.split_once(':')?.0, ticket))).collect()
    }
}

/// The names of what this server has another version of, or lacks.
pub(super) fn outdated(app: &App, definitions: &[Definition], server: &ServerConfiguration) -> String {
    let differs = |it: &&Definition| {
        it.digest.is_some() && it.kind.parse().is_ok_and(|kind| server.digest(kind, &it.name) != it.digest.as_ref())
    };
    definitions.iter().filter(differs).map(|it| shown_name(app, it)).collect::<Vec<_>>().join(", ")
}

fn shown_name(app: &App, definition: &Definition) -> String {
    match definition.is(DefinitionKind::Workflow) {
        true => app.config.workflow_name(&WorkflowId::new(&definition.name)).to_owned(),
        false => definition.name.clone(),
    }
}

async fn overview(viewer: Viewer, app: web::Data<App>) -> PageResult {
    viewer.require(&[Role::Admin])?;
    viewer.require_whole()?;
    let read = |connection: &mut _| {
        Ok::<_, DbError>((server_configurations::running(connection)?, definitions::latest(connection)?))
    };
    let (servers, definitions) = app.db.run(read).await?;
    viewer.show(&ConfigurationPage { page: &viewer, app: &app, servers, definitions })
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Fields {
    confirm_key: Vec<String>,
}

async fn reload(viewer: Viewer, form: Form<Fields>, app: web::Data<App>) -> PageResult {
    viewer.require(&[Role::Admin])?;
    viewer.require_whole()?;
    // A task of its own: a reload that is cut off between its commit and its switch would leave the two apart.
    let (config, by) = (app.live_config.clone(), viewer.me.actor());
    let reloaded = app.runtime.spawn(async move { config.reload(by, form.fields.confirm_key).await }).await;
    let Ok(Ok(changed)) = reloaded else { return Ok(see_other("/configuration")) };
    app.live_config.ask_others_to_reload().await?;
    Ok(viewer.done(
        "/configuration",
        viewer.t("configuration-reloaded").with("count", changed.len()).with("names", changed.join(", ")),
    ))
}

#[derive(Template)]
#[template(path = "admin/definition.html")]
struct DefinitionPage<'a> {
    page: &'a Page,
    name: String,
    definition: Definition,
    has_next: bool,
    /// None for a removal.
    settings: Option<String>,
    changed: Vec<String>,
}

async fn version(viewer: Viewer, path: web::Path<(String, String, String)>, app: web::Data<App>) -> PageResult {
    viewer.require(&[Role::Admin])?;
    let (kind, name, number) = path.into_inner();
    let (Ok(kind), Ok(number @ 1..)) = (kind.parse(), number.parse::<i32>()) else { return Err(PageError::NotFound) };
    if kind != DefinitionKind::Workflow || !viewer.reach.sees(&WorkflowId::new(&name)) {
        viewer.require_whole()?;
    }
    let read = move |connection: &mut _| {
        let mut read = |number| definitions::version(connection, kind, &store::storable(&name), number);
        Ok::<_, DbError>((read(number - 1)?, read(number)?, read(number.saturating_add(1))?))
    };
    let (before, Some(definition), next) = app.db.run(read).await? else { return Err(PageError::NotFound) };
    let settings_of = |it: &Definition| it.settings.as_deref().map(from_json::<Value>).transpose();
    let (old, new) = (before.as_ref().map(settings_of).transpose()?.flatten(), settings_of(&definition)?);
    let changed = old.as_ref().zip(new.as_ref()).map(|(old, new)| changed_settings(old, new)).unwrap_or_default();
    let (name, settings) = (shown_name(&app, &definition), new.map(|settings| format!("{settings:#}")));
    viewer.show(&DefinitionPage { page: &viewer, name, definition, has_next: next.is_some(), settings, changed })
}
