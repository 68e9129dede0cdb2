//! Running the events that a mistaken `when` ignored.

use std::time::{Duration, Instant};

use actix_web::web;
use askama::Template;
use engine::door::DoorError;
use intake::Identity;
use rules::{PayloadId, Refusal};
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
    /// Each with its workflow and its key.
    wanted: Vec<(Event, String, Option<String>)>,
    still_ignored: usize,
    older: Option<String>,
}

pub async fn preview(viewer: Viewer, Query(parameters): Query<Parameters>, app: web::Data<App>) -> PageResult {
    let filter = EventFilter { only_ignored: true, ..parameters.filter(&app.config)? };
    let (mut wanted, mut still_ignored, mut before, began) = (Vec::new(), 0, parameters.before(), Instant::now());
    let has_older = 'search: loop {
        let (filter, from) = (filter.clone(), before.clone());
        let events =
            app.db.run(move |connection| events::page(connection, &filter, from.as_ref(), READ_AT_ONCE)).await?;
        if events.is_empty() {
            break false;
        }
        for event in events {
            if wanted.len() == MOST_RUN || began.elapsed() > LONGEST_SEARCH {
                break 'search true;
            }
            before = Some(event.id.clone());
            let key = match app.door.read_again(event.clone()).await?.map(|arrival| arrival.identity) {
                None => continue,
                Some(Identity::Ignored) => {
                    still_ignored += 1;
                    continue;
                }
                Some(Identity::Keyless { .. }) => None,
                Some(Identity::Keyed { key, .. }) => Some(key.join(" · ")),
            };
            let workflow = app.config.workflow_name(&event.workflow).to_owned();
            wanted.push((event, workflow, key));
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
    let ids = chosen.event.clone();
    let find = move |it: &mut _| ids.iter().filter_map(|id| events::summary(it, id).transpose()).collect();
    let mut events: Vec<Event> = app.db.run(find).await?;
    events.sort_by(|a, b| (a.received_at, &a.id).cmp(&(b.received_at, &b.id)));
    let mut count = 0;
    for event in events {
        let arrival = app.door.read_again(event).await?;
        let Some(arrival) = arrival.filter(|it| it.identity.operation().is_some()) else { continue };
        match app.door.run_ignored(arrival, viewer.me.actor()).await {
            Ok(_) => count += 1,
            // Someone else was first.
            Err(DoorError::Refused(Refusal::NothingToDecide)) => {}
            Err(error) => return Err(error.into()),
        }
    }
    Ok(viewer.done("/events", viewer.t("rerun-done").with("count", count)))
}
