//! Running the events that a mistaken `when` ignored.

use std::{
    collections::HashSet,
    time::{Duration, Instant},
};

use actix_web::web;
use askama::Template;
use engine::door::DoorError;
use intake::{Identity, key_of};
use rules::{EventOutcome, PayloadId, Refusal};
use serde::Deserialize;
use store::events::{self, Event, EventFilter};

use super::Parameters;
use crate::{
    auth::Role,
    web::{
        App,
        console::shell::{Form, Page, PageError, PageResult, Query, Viewer},
    },
};

/// For one press of the button.
const MOST_RUN: usize = 200;
const READ_AT_ONCE: i64 = 100;
const LONGEST_SEARCH: Duration = Duration::from_secs(3);

#[derive(Template)]
#[template(path = "events/rerun.html")]
struct RerunPage<'a> {
    page: &'a Page,
    wanted: Vec<Wanted>,
    still_ignored: usize,
    older: Option<String>,
}

struct Wanted {
    event: Event,
    workflow: String,
    key: Option<String>,
    /// A later event with its key is still ignored, as the refund of an order would be.
    is_superseded: bool,
}

pub async fn preview(viewer: Viewer, Query(parameters): Query<Parameters>, app: web::Data<App>) -> PageResult {
    let filter = EventFilter { only_ignored: true, ..parameters.filter(&app, &viewer)? };
    let (mut wanted, mut still_ignored, mut before, began) = (Vec::new(), 0, parameters.before(), Instant::now());
    let mut ignored_keys = HashSet::new();
    let has_older = 'search: loop {
        let (filter, from, focus) = (filter.clone(), before.clone(), viewer.focus.clone());
        let events = app
            .db
            .run(move |connection| events::page(connection, &focus, &filter, from.as_ref(), READ_AT_ONCE))
            .await?;
        if events.is_empty() {
            break false;
        }
        for event in events {
            if wanted.len() == MOST_RUN || began.elapsed() > LONGEST_SEARCH {
                break 'search true;
            }
            before = Some(event.id.clone());
            let arrival = app.door.read_again(event.clone()).await?;
            let Some((arrival, workflow)) = arrival.zip(app.config.workflow_by_id(&event.workflow)) else { continue };
            let key = match arrival.identity {
                Identity::Ignored => {
                    let key = key_of(workflow, &event.origin.headers, &arrival.data).ok().flatten();
                    ignored_keys.extend(key.map(|key| (event.workflow, key)));
                    still_ignored += 1;
                    continue;
                }
                Identity::Keyless { .. } => None,
                Identity::Keyed { key, .. } => Some(key),
            };
            let is_superseded = key.clone().is_some_and(|key| ignored_keys.contains(&(event.workflow.clone(), key)));
            let (workflow, key) = (workflow.name.clone(), key.map(|key| key.join(" · ")));
            wanted.push(Wanted { event, workflow, key, is_superseded });
        }
    };
    let older = before.filter(|_| has_older).map(|last| parameters.link("/events/run-ignored", "", last.as_str()));
    viewer.show(&RerunPage { page: &viewer, wanted, still_ignored, older })
}

#[derive(Deserialize)]
pub struct Chosen {
    #[serde(default)]
    event: Vec<PayloadId>,
}

pub async fn run(viewer: Viewer, chosen: Form<Chosen>, app: web::Data<App>) -> PageResult {
    viewer.require(&[Role::Operator])?;
    if chosen.event.len() > MOST_RUN {
        return Err(PageError::TooLarge);
    }
    let (ids, reach) = (chosen.event.clone(), viewer.reach.clone());
    let find = move |it: &mut _| ids.iter().filter_map(|id| events::summary(it, &reach, id).transpose()).collect();
    let mut events: Vec<Event> = app.db.run(find).await?;
    events.sort_by(|a, b| (a.received_at, &a.id).cmp(&(b.received_at, &b.id)));
    let (mut count, mut new) = (0, 0);
    for event in events {
        let arrival = app.door.read_again(event).await?;
        let Some(arrival) = arrival.filter(|it| it.identity.operation().is_some()) else { continue };
        match app.door.run_ignored(arrival, viewer.me.actor()).await {
            Ok(it) => (count, new) = (count + 1, new + usize::from(it.outcome == EventOutcome::Created)),
            // Someone else was first.
            Err(DoorError::Refused(Refusal::NothingToDecide)) => {}
            Err(error) => return Err(error.into()),
        }
    }
    Ok(viewer.done("/events", viewer.t("rerun-done").with("count", count).with("new", new)))
}
