//! Who did what, when and why.

use actix_web::web;
use askama::Template;
use engine::door::Snapshot;
use messages::Translate;
use rules::{Actor, OperationId};
use serde::Deserialize;
use store::{
    DbError,
    accounts::AccountChange,
    audit::Entry,
    bulk::JobId,
    definitions::DefinitionKind,
    listing::Criteria,
    oversight::trail::{self, AuditFilter},
};
use strum::VariantArray;

use crate::{
    auth,
    web::{
        App,
        console::{
            case,
            shell::{Page, PageResult, Query, Viewer, url},
        },
    },
};

const ROWS_A_PAGE: usize = 50;

pub fn routes(config: &mut web::ServiceConfig) {
    config.route("/audit", web::get().to(show));
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Parameters {
    actor: String,
    action: String,
    from: String,
    to: String,
    q: String,
    cursor: String,
}

impl Parameters {
    fn link(&self, cursor: &str) -> String {
        let Self { actor, action, from, to, q, .. } = self;
        let filters = [("actor", actor), ("action", action), ("from", from), ("to", to), ("q", q)];
        url("/audit", filters.map(|(name, value)| (name, value.as_str())).into_iter().chain([("cursor", cursor)]))
    }

    fn is_filtered(&self) -> bool {
        self.link("").contains('?')
    }
}

/// A drop-down filter.
struct Menu {
    name: &'static str,
    label: &'static str,
    /// Values, their labels, and whether each is chosen.
    options: Vec<(String, String, bool)>,
}

impl Menu {
    fn options(mut values: Vec<String>, chosen: &str, label: impl Fn(&str) -> String) -> Vec<(String, String, bool)> {
        if !chosen.is_empty() && !values.iter().any(|value| value == chosen) {
            values.push(chosen.to_owned());
        }
        let mut options: Vec<_> = values.iter().map(|value| (value.clone(), label(value), value == chosen)).collect();
        options.sort_by_key(|(_, label, _)| label.to_lowercase());
        options
    }
}

#[derive(Template)]
#[template(path = "admin/audit.html")]
struct Audit<'a> {
    page: &'a Page,
    parameters: &'a Parameters,
    menus: [Menu; 2],
    rows: Vec<(Entry, Option<String>)>,
    operations: Vec<Snapshot>,
    next: Option<String>,
}

impl Audit<'_> {
    /// The operation, account, token, destination or job that an entry names, each with its page if it has one.
    fn things(&self, entry: &Entry) -> Vec<(String, Option<String>)> {
        let kind = DefinitionKind::VARIANTS.iter().find(|kind| kind.audit_action() == entry.action);
        if let (Some(kind), Some(name), Some(number)) = (kind, &entry.subject, entry.version) {
            let path = self.page.has(auth::Role::Admin).then(|| format!("/configuration/{kind}/{name}/{number}"));
            return vec![(format!("{name}, {}", self.page.t("audit-version").with("number", number)), path)];
        }
        let thing = |name: &String| match self.operations.iter().find(|it| it.operation.id.as_str() == name) {
            Some(known) => (case::title(self.page, &known.operation), Some(format!("/operations/{name}"))),
            None if JobId::parse(name).is_some() => {
                (self.page.t("audit-job").to_string(), Some(format!("/bulk/{name}")))
            }
            None => (name.clone(), None),
        };
        // An event's id means nothing to a reader. The operation's page shows the event.
        let subject = entry.subject.iter().filter(|it| entry.operation_id.is_none() || !it.starts_with("evt_"));
        entry.operation_id.iter().chain(subject).map(thing).collect()
    }

    /// "new", or "old → new".
    fn choices(&self, entry: &Entry) -> String {
        let families = ["audit-choice", "role", "scope", "action", "reason"];
        let words = |list: &String| match list.as_str() {
            "" if entry.action == AccountChange::SetTeams.as_str() => self.page.t("teams-all").to_string(),
            _ if entry.action == AccountChange::SetTeams.as_str() => list.replace(',', ", "),
            "" => self.page.t("audit-nothing").to_string(),
            _ if entry.action == AccountChange::SetEmail.as_str() => list.clone(),
            _ => list.split(',').map(|it| first_word(self.page, &families, it)).collect::<Vec<_>>().join(", "),
        };
        entry.previous.iter().chain(&entry.choice).map(words).collect::<Vec<_>>().join(" → ")
    }
}

fn actor_word(page: &Page, actor: &Actor) -> String {
    if *actor == auth::command_line() { page.t("audit-command-line") } else { page.actor(actor) }.to_string()
}

/// For a value of [`trail::actors`].
fn name_word(page: &Page, name: &str) -> String {
    if let Some(token) = name.strip_prefix(trail::TOKEN_MARK) {
        return actor_word(page, &Actor::Token(token.to_owned()));
    }
    let own = [Actor::Worker, Actor::Restore, auth::command_line()].into_iter().find(|actor| actor.name() == name);
    own.map_or_else(|| name.to_owned(), |actor| actor_word(page, &actor))
}

fn action_word(page: &Page, action: &str) -> String {
    first_word(page, &["audit-action"], action)
}

/// The trail is for ever, so it may hold a name that this version has no words for.
fn first_word(page: &Page, families: &[&str], name: &str) -> String {
    let known = families.iter().map(|family| format!("{family}-{name}")).find(|key| page.language.has(key));
    known.map_or_else(|| name.to_owned(), |key| page.t(key).to_string())
}

async fn show(viewer: Viewer, Query(parameters): Query<Parameters>, app: web::Data<App>) -> PageResult {
    let given = |text: &str| Some(text.trim().to_owned()).filter(|text| !text.is_empty());
    let days = Criteria { from: parameters.from.clone(), to: parameters.to.clone(), ..Criteria::default() };
    let days = days.filter(&app.config.workflow_ids(), viewer.zone)?;
    let filter = AuditFilter {
        actor: given(&parameters.actor.to_lowercase()),
        action: given(&parameters.action),
        from: days.created_from,
        before: days.created_before,
        about: given(&parameters.q),
    };
    let (after, focus) = (given(&parameters.cursor), viewer.focus.clone());
    let read = app.db.run(move |connection| {
        let rows = trail::page(connection, &focus, &filter, after.as_deref(), ROWS_A_PAGE as i64 + 1)?;
        Ok::<_, DbError>((rows, trail::actors(connection, &focus)?, trail::actions(connection, &focus)?))
    });
    let (mut rows, actors, actions) = read.await?;
    let next = (rows.len() > ROWS_A_PAGE).then(|| parameters.link(&rows[ROWS_A_PAGE - 1].0.id));
    rows.truncate(ROWS_A_PAGE);
    let names = rows.iter().flat_map(|(entry, _)| entry.operation_id.iter().chain(&entry.subject));
    let operations =
        app.door.read_many(&viewer.reach, names.filter_map(|name| OperationId::parse(name)).collect()).await?;
    let actors = Menu::options(actors, &parameters.actor, |name| name_word(&viewer, name));
    let actions = Menu::options(actions, &parameters.action, |action| action_word(&viewer, action));
    let menus = [
        Menu { name: "actor", label: "audit-who", options: actors },
        Menu { name: "action", label: "audit-what", options: actions },
    ];
    viewer.show(&Audit { page: &viewer, parameters: &parameters, menus, rows, operations, next })
}
