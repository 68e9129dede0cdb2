//! How the installation itself is doing, and what it failed to tell someone. For admins.

use actix_web::web;
use askama::Template;
use chrono::TimeDelta;
use definition::{Destination, Receipts};
use engine::door::Snapshot;
use messages::Text;
use rules::{Digest, Time};
use serde::Deserialize;
use store::{
    DbError,
    announcements::{
        Route,
        failures::{self, FailedRoute, Failure, FailureState},
    },
    definitions::{self, Definition},
    receipts::mailboxes::{self, Health},
    status::{self, Backup, Database, Life, ServerStatus},
};

use super::configuration::outdated;
use crate::{
    auth::Role,
    web::{
        App,
        console::{
            case,
            shell::{Badge, Form, Page, PageError, PageResult, Viewer},
        },
    },
};

const FAILURES_LISTED: i64 = 10;
/// One missed night.
const BACKUP_IS_OLD_AFTER: TimeDelta = TimeDelta::hours(36);

pub fn routes(config: &mut web::ServiceConfig) {
    config.route("/status", web::get().to(show)).route("/status", web::post().to(send_again));
}

struct Facts {
    servers: Vec<ServerStatus>,
    definitions: Vec<Definition>,
    database: Database,
    backup: Option<Backup>,
    mailboxes: Vec<Health>,
    failed: Vec<FailedRoute>,
}

#[derive(Template)]
#[template(path = "admin/status.html")]
struct Status<'a> {
    page: &'a Page,
    app: &'a App,
    facts: Facts,
    /// Those that the failures are about.
    operations: Vec<Snapshot>,
}

fn reads_mailbox(destination: &Destination) -> bool {
    matches!(destination.mail_receipts(), Some(Receipts::Imap(..)))
}

impl Status<'_> {
    fn life(&self, server: &ServerStatus) -> Badge {
        let tone = match server.life {
            Life::Running => "good",
            Life::Silent => "bad",
            Life::Stopped => "closed",
        };
        self.page.badge_saying(tone, self.page.word("status-server", server.life))
    }

    fn configuration(&self, server: &ServerStatus) -> Badge {
        let (tone, word) = match &server.configuration {
            it if it.problem.is_some() => ("bad", "refused"),
            it if outdated(self.app, &self.facts.definitions, it).is_empty() => ("good", "current"),
            _ => ("waiting", "outdated"),
        };
        self.page.badge_saying(tone, self.page.word("configuration", word))
    }

    /// The same on servers that have the same workflows and destinations.
    fn fingerprint(&self, server: &ServerStatus) -> String {
        Digest::of(serde_json::json!(server.configuration.digests).to_string().as_bytes()).as_str()[..8].to_owned()
    }

    fn size(&self, bytes: &i64) -> Text {
        let (unit, each) = [("gb", 1_000_000_000), ("mb", 1_000_000)]
            .into_iter()
            .find(|(_, each)| *bytes >= 10 * each)
            .unwrap_or(("kb", 1000));
        self.page.word("status-size", unit).with("count", (bytes + each / 2) / each)
    }

    fn is_old(&self, backup: &Backup) -> bool {
        self.page.now - backup.made_at > BACKUP_IS_OLD_AFTER
    }

    /// Each that is configured, and how its reading goes once that has begun.
    fn mailboxes(&self) -> Vec<(&str, Option<&Time>, Option<&String>)> {
        let read =
            self.app.destinations(&self.page.reach).into_iter().filter(|(_, destination)| reads_mailbox(destination));
        let row = |name: &str| self.facts.mailboxes.iter().find(|health| health.destination == name);
        read.map(|(name, _)| (name.as_str(), row(name.as_str())))
            .map(|(name, row)| (name, row.and_then(|it| it.read_at.as_ref()), row.and_then(|it| it.problem.as_ref())))
            .collect()
    }

    fn route(&self, route: &Route) -> Text {
        match route {
            Route::Webhook => self.page.t("status-route-webhook"),
            Route::TeamWebhook(team) => self.page.t("status-route-team-webhook").with("name", team.as_str()),
            Route::Mail(account) => self.page.t("status-route-mail").with("name", account),
            Route::Callback(id) => self.page.t("status-route-callback").with("name", self.app.config.workflow_name(id)),
        }
    }

    /// "S-100: finished"
    fn news(&self, Failure { announcement, .. }: &Failure) -> String {
        let known = self.operations.iter().find(|it| Some(&it.operation.id) == announcement.operation.as_ref());
        let about = match known {
            Some(known) => case::title(self.page, &known.operation),
            None => announcement
                .destination
                .clone()
                .unwrap_or_else(|| self.app.config.workflow_name(&announcement.workflow).to_owned()),
        };
        let what = self.page.word("status-news", announcement.kind);
        if about.is_empty() { what.to_string() } else { format!("{about}: {what}") }
    }

    fn state(&self, failure: &Failure) -> Badge {
        let tone = match failure.state {
            FailureState::Retrying => "waiting",
            FailureState::GivenUp => "bad",
            FailureState::Unknown => "doubt",
        };
        self.page.badge_saying(tone, self.page.word("status-failure", failure.state))
    }
}

/// Whether the configuration still has somewhere to send it.
fn is_served(app: &App, route: &Route) -> bool {
    let notifications = app.config.notifications.as_ref();
    match route {
        Route::Webhook => notifications.is_some_and(|it| it.webhook.is_some()),
        Route::TeamWebhook(team) => notifications.is_some_and(|it| it.team_webhooks.contains_key(team)),
        Route::Mail(_) => notifications.is_some_and(|it| it.mail.is_some()),
        Route::Callback(id) => app.config.workflow_by_id(id).is_some_and(|it| it.callback.is_some()),
    }
}

async fn show(viewer: Viewer, app: web::Data<App>) -> PageResult {
    viewer.require(&[Role::Admin])?;
    let reach = viewer.reach.clone();
    let read = move |connection: &mut _| {
        Ok::<_, DbError>(Facts {
            servers: status::servers(connection)?,
            definitions: definitions::latest(connection)?,
            database: status::database(connection)?,
            backup: status::last_backup(connection)?,
            mailboxes: mailboxes::health(connection)?,
            failed: failures::by_route(connection, &reach, FAILURES_LISTED)?,
        })
    };
    let facts = app.db.run(read).await?;
    let ids = facts.failed.iter().flat_map(|it| &it.latest).filter_map(|it| it.announcement.operation.clone());
    let operations = app.door.read_many(&viewer.reach, ids.collect()).await?;
    viewer.show(&Status { page: &viewer, app: &app, facts, operations })
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Fields {
    route: String,
    /// One announcement. Without it, all that failed on the route.
    only: Option<String>,
    /// When the page was made.
    listed_at: String,
}

async fn send_again(viewer: Viewer, form: Form<Fields>, app: web::Data<App>) -> PageResult {
    viewer.require(&[Role::Admin])?;
    let route = Route::parse(&form.route).ok_or_else(|| PageError::Unreadable("route".to_owned()))?;
    let seen = form.listed_at.parse().map_err(|_| PageError::Unreadable("listed_at".to_owned()))?;
    if !route.is_within(&viewer.reach) {
        return Err(PageError::NotFound);
    }
    if !is_served(&app, &route) {
        return Err(PageError::Conflict(viewer.t("status-not-configured")));
    }
    let (only, by) = (form.only.clone(), viewer.me.actor());
    let count =
        app.db.run(move |connection| failures::send_again(connection, &route, only.as_deref(), seen, &by)).await?;
    Ok(viewer.done("/status", viewer.t("status-sent-again").with("count", count)))
}
