//! The inbox: what needs a person, and whether an empty one can be trusted.

use super::incident::Incident;
use actix_web::web;
use askama::Template;
use messages::Text;
use rules::{Action, DestinationName, OperationState, Time, named_enum};
use serde::Deserialize;
use store::bulk::BulkAction;
use store::outages::{self, Rest};
use store::{
    DbError,
    listing::{
        self, COUNT_CAP, Count, Criteria, Filter,
        queues::{self, Inbox},
    },
};

use super::{
    case::{Case, Story},
    shell::{Page, PageResult, Query, Viewer, url},
};
use crate::web::App;

const CASES_SHOWN: usize = 50;
const REFRESH_SECONDS: u32 = 60;

pub fn routes(config: &mut web::ServiceConfig) {
    config.route("/", web::get().to(show));
}

named_enum! {
    pub enum Whose { All, Mine, Unowned }
}

#[derive(Deserialize)]
struct Choice {
    show: Option<Whose>,
}

struct Source {
    workflow: String,
    last_heard: Option<Time>,
    is_quiet: bool,
}

/// Whether the machinery that fills the inbox is running.
struct Pulse {
    servers: i64,
    last_beat: Option<Time>,
    sources: Vec<Source>,
    paused: Vec<DestinationName>,
    /// Those for which work waits.
    resting: Vec<Rest>,
    reconciling: Count,
}

struct IncidentRow<'a> {
    counted: &'a queues::Incident,
    incident: Incident<'a>,
    /// What the destination said to its latest case, or to an item of that.
    quote: Option<String>,
}

#[derive(Template)]
#[template(path = "inbox.html")]
struct InboxPage<'a> {
    page: &'a Page,
    whose: Whose,
    tabs: Vec<(Whose, Count)>,
    incidents: Vec<IncidentRow<'a>>,
    cases: Vec<Case<'a>>,
    /// Where the rest are, if not all are shown.
    more: Option<String>,
    pulse: Pulse,
    /// Nothing is held, and no work waits for a resting destination.
    is_settled: bool,
}

impl InboxPage<'_> {
    /// Straight to the next step, unless that is to acknowledge evidence which only the operation's page shows.
    fn shortcut(&self, case: &Case, story: &Story) -> (String, Text) {
        let best = story.buttons.first().filter(|button| button.action != Action::Acknowledge);
        let best = best.map(|it| (it.path.clone(), it.label.clone())).or_else(|| story.link.clone());
        best.unwrap_or_else(|| (case.path(), self.page.t("inbox-open")))
    }

    fn awaits_first_event(&self) -> bool {
        self.pulse.sources.iter().all(|source| source.last_heard.is_none())
    }

    fn tab_path(&self, whose: &Whose) -> String {
        url("/", [("show", if *whose == Whose::All { "" } else { whose.as_str() })])
    }
}

fn criteria(viewer: &Viewer, whose: Whose) -> Criteria {
    let owner = match whose {
        Whose::All => "",
        Whose::Mine => viewer.me.name.as_str(),
        Whose::Unowned => listing::NOBODY,
    };
    Criteria { state: listing::NEEDS_PERSON.to_owned(), owner: owner.to_owned(), ..Criteria::default() }
}

async fn show(viewer: Viewer, Query(choice): Query<Choice>, app: web::Data<App>) -> PageResult {
    let (whose, now) = (choice.show.unwrap_or(Whose::All), viewer.now);
    let filter_of = |whose| criteria(&viewer, whose).filter(&app.config.workflow_ids(), viewer.zone);
    let filter = filter_of(whose)?;
    let tabs = [Whose::All, Whose::Mine, Whose::Unowned].map(|whose| filter_of(whose).map(|filter| (whose, filter)));
    let tabs = tabs.into_iter().collect::<Result<Vec<_>, _>>()?;
    let [focus, same] = [(); 2].map(|()| viewer.focus.clone());
    let counted = app.db.run(move |connection| {
        let counted =
            tabs.iter().map(|(whose, filter)| Ok((*whose, listing::count(connection, &same, filter, COUNT_CAP)?)));
        counted.collect::<Result<_, DbError>>()
    });
    let found = app.db.run(move |connection| queues::inbox(connection, &focus, &filter, now, CASES_SHOWN));
    let beside = async { Ok::<_, DbError>((counted.await?, pulse(&app, &viewer).await?)) };
    let (Inbox { mut incidents, cases, has_more }, (tabs, pulse)) = tokio::try_join!(found, beside)?;
    incidents.sort_by_key(|incident| (incident.protected_until.is_none(), incident.protected_until, incident.since));
    let latest = incidents.iter().map(|incident| incident.latest.clone()).collect();
    let (latest, cases) =
        tokio::try_join!(app.door.read_many(&viewer.reach, latest), app.door.read_many(&viewer.reach, cases))?;
    let mut rows = Vec::new();
    for (counted, latest) in incidents.iter().zip(Case::each(&viewer, &app.config, &latest)) {
        let Some(incident) = Incident::of(latest, &criteria(&viewer, whose)) else { continue };
        rows.push(IncidentRow { counted, incident, quote: complaint(&app, latest).await? });
    }
    let page = InboxPage {
        page: &viewer,
        whose,
        tabs,
        is_settled: incidents.is_empty() && cases.is_empty() && pulse.resting.is_empty(),
        incidents: rows,
        cases: Case::each(&viewer, &app.config, &cases),
        more: has_more.then(|| format!("/operations?{}", criteria(&viewer, whose).to_query())),
        pulse,
    };
    viewer.show_refreshing(&page, REFRESH_SECONDS)
}

async fn complaint(app: &App, case: Case<'_>) -> PageResult<Option<String>> {
    let Some(stage) = case.status.stage.map(|at| case.stage(at)) else { return Ok(None) };
    if stage.parts.is_none() {
        return Ok(stage.complaint().map(str::to_owned));
    }
    let (parts, incident) = (app.door.read_items(stage).await?, case.operation.incident());
    let alike = parts.into_iter().filter_map(|(_, part)| part).find(|part| part.operation.incident() == incident);
    Ok(alike.and_then(|part| part.operation.stages.first()?.complaint().map(str::to_owned)))
}

async fn pulse(app: &App, page: &Page) -> Result<Pulse, DbError> {
    let (own, focus, now) = (app.clone(), page.focus.clone(), page.now);
    let read = move |connection: &mut _| {
        let mut sources = Vec::new();
        let workflows = own.workflows(&focus);
        let ids: Vec<_> = workflows.iter().map(|workflow| workflow.id.clone()).collect();
        for (workflow, last_heard) in workflows.into_iter().zip(store::events::last_heard_of_each(connection, &ids)?) {
            let is_quiet = last_heard.zip(workflow.quiet_after).is_some_and(|(heard, limit)| heard + limit < now);
            sources.push(Source { workflow: workflow.name.clone(), last_heard, is_quiet });
        }
        let pauses = store::installation::surroundings(connection)?.pauses;
        let paused = pauses.into_iter().filter(|(name, pause)| pause.paused && own.shows_destination(&focus, name));
        let reconciling = Filter { states: vec![OperationState::Reconciling], ..Filter::default() };
        Ok(Pulse {
            servers: store::servers::alive(connection)?,
            last_beat: store::servers::last_seen(connection)?,
            sources,
            resting: outages::all(connection, &focus)?.into_iter().filter(|rest| rest.waiting.at_least > 0).collect(),
            paused: paused.map(|(name, _)| name).collect(),
            reconciling: listing::count(connection, &focus, &reconciling, COUNT_CAP)?,
        })
    };
    app.db.run(read).await
}
