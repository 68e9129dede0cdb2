//! Each destination: what protects it, how it has answered, what waits there, and its pause switch.

use actix_web::web;
use askama::Template;
use chrono::TimeDelta;
use definition::{Destination, DestinationKind, Receipts};
use messages::Text;
use rules::{ActionName, Channel, DestinationName, OperationState, Time, named_enum};
use serde::Deserialize;
use store::installation::PauseChange;
use store::outages::{self, Rest};
use store::{
    DbError,
    oversight::{
        self, Paused,
        traffic::{self, Traffic},
    },
    receipts::{self, Receipt, mailboxes},
};

use super::confirm::{Confirm, Why, checked_note};
use crate::{
    auth::Role,
    web::{
        App,
        console::shell::{Form, Page, PageError, PageResult, Query, Viewer, url},
    },
};

const MAY_PAUSE: &[Role] = &[Role::Operator, Role::Admin];
const RECENT: TimeDelta = TimeDelta::hours(24);
const REPORTS_A_PAGE: usize = 50;

pub fn routes(config: &mut web::ServiceConfig) {
    config.route("/destinations", web::get().to(show));
    config.route("/destinations/unmatched", web::get().to(unmatched));
    config.route("/destinations/{name}/try", web::post().to(try_now));
    config.route("/destinations/{name}/{switch}", web::get().to(ask));
    config.route("/destinations/{name}/{switch}", web::post().to(switch));
}

named_enum! {
    pub enum Switch { Pause, Unpause }
}

#[derive(Template)]
#[template(path = "admin/destinations.html")]
struct Destinations<'a> {
    page: &'a Page,
    cards: Vec<Card<'a>>,
    last_unmatched: Option<Receipt>,
}

struct Card<'a> {
    page: &'a Page,
    name: &'a DestinationName,
    destination: &'a Destination,
    used_actions: Vec<&'a ActionName>,
    may_pause: bool,
    paused: Option<Paused>,
    rest: Option<&'a Rest>,
    traffic: Traffic,
    mailbox: Option<&'a mailboxes::Health>,
}

impl Card<'_> {
    /// Never the whole address, which may hold a secret.
    fn host(&self) -> Option<&str> {
        match &self.destination.kind {
            DestinationKind::Smtp(smtp) => Some(&smtp.host),
            _ => self.destination.api()?.base_url.host_str(),
        }
    }

    /// Sentences, each with whether it is something that protects.
    fn protection(&self) -> Vec<(bool, Text)> {
        let (page, policy) = (self.page, &self.destination.policy);
        let own = match policy.channel {
            Channel::Model => vec![(true, page.t("destination-only-reads"))],
            _ if policy.lacks_create => {
                Vec::from_iter(policy.actions.is_empty().then(|| (true, page.t("destination-only-reads"))))
            }
            _ => protection_of(page, self.destination),
        };
        let of_actions = self.destination.actions.iter().filter(|(name, _)| self.used_actions.contains(name)).flat_map(
            |(name, action)| {
                let named = move |(protects, line)| {
                    (protects, page.t("destination-of-action").with("action", name.as_str()).with("line", line))
                };
                protection_of(page, action).into_iter().map(named)
            },
        );
        own.into_iter().chain(of_actions).collect()
    }

    fn reads_mailbox(&self) -> bool {
        matches!(self.destination.mail_receipts(), Some(Receipts::Imap(..)))
    }

    fn mailbox_read_at(&self) -> Option<&Time> {
        self.mailbox?.read_at.as_ref()
    }

    fn pace(&self) -> Vec<Text> {
        let (page, Destination { policy, concurrency, rate, .. }) = (self.page, self.destination);
        let limits = [
            Some(page.t("destination-timeout").with("duration", page.duration(&policy.timeout))),
            Some(page.t("destination-tries").with("count", policy.retry.attempts)),
            (policy.channel != Channel::External).then(|| page.t("destination-at-once").with("count", concurrency)),
            self.destination
                .rest_after
                .filter(|_| policy.channel != Channel::External)
                .map(|count| page.t("destination-rests").with("count", count)),
            rate.map(|it| page.t("destination-rate").with("count", it.calls).with("duration", page.duration(&it.per))),
        ];
        limits.into_iter().flatten().collect()
    }

    fn list_of(&self, state: &OperationState) -> String {
        url("/operations", [("state", state.as_str()), ("destination", self.name.as_str())])
    }
}

async fn show(viewer: Viewer, app: web::Data<App>) -> PageResult {
    let shown = app.destinations(&viewer.focus);
    let names: Vec<_> = shown.iter().map(|(name, _)| (*name).clone()).collect();
    let (reach, focus, from) = (viewer.reach.clone(), viewer.focus.clone(), viewer.now - RECENT);
    let governed: Vec<_> = names.iter().map(|name| app.shows_all_at(&reach, name)).collect();
    let read = app.db.run(move |connection| {
        let (mut facts, mut traffic) = (Vec::new(), traffic::since(connection, &focus, from)?);
        let pauses = store::installation::surroundings(connection)?.pauses;
        for (name, is_governed) in names.iter().zip(governed) {
            let is_paused = pauses.get(name).is_some_and(|pause| pause.paused);
            let paused = if is_paused { oversight::paused(connection, name)? } else { None };
            // The note may be about another team.
            let paused = paused.map(|it| Paused { note: it.note.filter(|_| is_governed), ..it });
            facts.push((paused, traffic.remove(name).unwrap_or_default()));
        }
        let last_unmatched = receipts::unmatched(connection, &focus, None, 1)?.pop();
        Ok::<_, DbError>((facts, mailboxes::health(connection)?, last_unmatched, outages::all(connection, &focus)?))
    });
    let (facts, mailboxes, last_unmatched, rests) = read.await?;
    let workflows = app.workflows(&viewer.focus);
    let cards = shown.into_iter().zip(facts).map(|((name, destination), (paused, traffic))| {
        let mailbox = mailboxes.iter().find(|it| it.destination == name.as_str());
        // A preset brings kinds of record that may never be sent.
        let plans =
            || workflows.iter().flat_map(|it| &it.stages).map(|it| &it.plan).filter(|it| it.destination == *name);
        let is_used = |action: &&ActionName| {
            destination.preset.is_none() && viewer.focus.is_whole()
                || plans().any(|it| it.shape.action.as_ref() == Some(action))
        };
        let used_actions = destination.actions.keys().filter(is_used).collect();
        Card {
            page: &viewer,
            name,
            destination,
            used_actions,
            may_pause: viewer.require(MAY_PAUSE).is_ok() && app.shows_all_at(&viewer.reach, name),
            paused,
            rest: rests.iter().find(|rest| rest.destination == *name),
            traffic,
            mailbox,
        }
    });
    viewer.show(&Destinations { page: &viewer, cards: cards.collect(), last_unmatched })
}

#[derive(Deserialize)]
struct Paging {
    cursor: Option<String>,
}

#[derive(Template)]
#[template(path = "admin/unmatched.html")]
struct Unmatched<'a> {
    page: &'a Page,
    reports: Vec<Receipt>,
    next: Option<String>,
}

async fn unmatched(viewer: Viewer, Query(paging): Query<Paging>, app: web::Data<App>) -> PageResult {
    let (limit, focus) = (REPORTS_A_PAGE as i64 + 1, viewer.focus.clone());
    let mut reports = app.db.run(move |it| receipts::unmatched(it, &focus, paging.cursor.as_deref(), limit)).await?;
    let next = (reports.len() > REPORTS_A_PAGE).then(|| reports[REPORTS_A_PAGE - 1].id.clone());
    reports.truncate(REPORTS_A_PAGE);
    viewer.show(&Unmatched { page: &viewer, reports, next })
}

async fn addressed(
    viewer: &Viewer,
    app: &App,
    (name, switch): &(String, String),
) -> PageResult<(DestinationName, Switch)> {
    viewer.require(MAY_PAUSE)?;
    let name = Some(DestinationName::new(name)).filter(|name| app.shows_destination(&viewer.reach, name));
    let (name, switch) = name.zip(switch.parse().ok()).ok_or(PageError::NotFound)?;
    // Another team's stage may have moved elsewhere, and left open operations behind.
    let (reach, at) = (viewer.reach.clone(), name.clone());
    if !app.shows_all_at(&reach, &name) || app.db.run(move |it| traffic::has_work_beyond(it, &reach, &at)).await? {
        return Err(PageError::Conflict(viewer.t("destination-shared")));
    }
    Ok((name, switch))
}

async fn ask(viewer: Viewer, path: web::Path<(String, String)>, app: web::Data<App>) -> PageResult {
    let (name, switch) = addressed(&viewer, &app, &path).await?;
    confirm(&viewer, &name, switch, paused(&app, &name).await?.as_ref())
}

async fn paused(app: &App, name: &DestinationName) -> PageResult<Option<Paused>> {
    let name = name.clone();
    Ok(app.db.run(move |connection| oversight::paused(connection, &name)).await?)
}

fn confirm(page: &Page, name: &DestinationName, switch: Switch, paused: Option<&Paused>) -> PageResult {
    let key = &format!("destination-{switch}");
    let seen = paused.map_or_else(|| "not paused".to_owned(), |it| it.since.to_rfc3339());
    Confirm { page, key, name: name.as_str(), back: "/destinations", seen, asks_why: true, is_grave: false }.show()
}

async fn switch(
    mut viewer: Viewer,
    why: Form<Why>,
    path: web::Path<(String, String)>,
    app: web::Data<App>,
) -> PageResult {
    let (name, switch) = addressed(&viewer, &app, &path).await?;
    let change = match switch {
        Switch::Pause => PauseChange::Begin,
        Switch::Unpause => match why.seen_state.named() {
            Some(seen) => PauseChange::End { begun_at: seen.parse().ok() },
            None => PauseChange::EndAny,
        },
    };
    if !app.door.set_paused(&name, change, &viewer.me.actor(), checked_note(&why.note)?).await?
        && let Some(other) = paused(&app, &name).await?
        && why.seen_state.is_stale(&other.since.to_rfc3339())
    {
        let changed = viewer.t("stale-pause").with("name", &other.by).with("time", viewer.exact(&other.since));
        viewer.refuse_stale(&why, changed.with("note", other.note.as_deref().unwrap_or_default()));
        return confirm(&viewer, &name, switch, Some(&other));
    }
    Ok(viewer.done("/destinations", viewer.t(format_args!("destination-{switch}-done")).with("name", name)))
}

/// What protects a destination from duplicates, each line with whether it does.
pub fn protection_of(page: &Page, destination: &Destination) -> Vec<(bool, Text)> {
    let policy = &destination.policy;
    let is_repeatable = destination.http().is_some_and(|http| http.is_repeatable);
    let lasting = |key, duration| (true, page.t(key).with("duration", page.duration(&duration)));
    let promises = policy.protection;
    let is_unprotected = !promises.unique_reference && promises.idempotency_window.is_none();
    let can_look = policy.lookup.is_some();
    let lines = [
        promises.unique_reference.then(|| (true, page.t("destination-unique"))),
        promises
            .idempotency_window
            .map(|window| lasting(if is_repeatable { "destination-repeatable" } else { "destination-key" }, window)),
        is_unprotected.then(|| (false, page.t("destination-unprotected"))),
        Some((can_look, page.t(if can_look { "destination-lookup" } else { "destination-no-lookup" }))),
        promises.settles_within.map(|within| lasting("destination-settles", within)),
        (policy.channel == Channel::Smtp).then(|| match destination.mail_receipts() {
            Some(_) => (true, page.t("destination-reports")),
            None => (false, page.t("destination-no-reports")),
        }),
        destination.message_receipts().map(|_| (true, page.t("destination-callbacks"))),
    ];
    lines.into_iter().flatten().collect()
}

async fn try_now(viewer: Viewer, _: Form, name: web::Path<String>, app: web::Data<App>) -> PageResult {
    viewer.require(MAY_PAUSE)?;
    let mut shown = app.destinations(&viewer.reach).into_iter();
    let (name, _) = shown.find(|(it, _)| it.as_str() == *name).ok_or(PageError::NotFound)?;
    let tried = name.clone();
    app.db.run(move |connection| outages::try_now(connection, &tried)).await?;
    app.door.wake(Some(name)).notify_one();
    Ok(viewer.done("/", viewer.t("rest-try-done").with("destination", name)))
}
