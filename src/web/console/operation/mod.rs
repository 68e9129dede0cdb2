//! The operation page, and the pages behind it.

mod evidence;
mod history;
mod items;
mod mail;
mod stage;
pub mod timeline;

use actix_web::web;
use askama::Template;
use engine::door::Snapshot;
use messages::Text;
use rules::{Action, Reason, Relation, Step, next_step};

use self::{stage::StageCard, timeline::Moment};
use super::{
    case::{self, Buttons, Case, Story},
    shell::{Page, PageResult, Viewer, url},
};
use crate::{auth::Role, web::App};

pub use self::history::OperationHistory;

const OTHERS_SHOWN: usize = 8;

pub fn routes(config: &mut web::ServiceConfig) {
    config.route("/operations/{id}", web::get().to(show)).configure(evidence::routes);
    config.route("/operations/{id}/stages/{stage}/items", web::get().to(items::show));
}

/// Up to `limit` of the contact's other operations in this workflow, newest first.
pub async fn of_same_contact(
    app: &App,
    reach: &store::Reach,
    snapshot: &Snapshot,
    limit: usize,
) -> PageResult<Vec<Snapshot>> {
    let operation = &snapshot.operation;
    let (workflow, Some(contact)) = (operation.workflow.clone(), operation.contact.clone()) else {
        return Ok(Vec::new());
    };
    let find =
        move |connection: &mut _| store::search_terms::of_contact(connection, &workflow, &contact, limit as i64 + 1);
    let mut others = app.door.read_many(reach, app.db.run(find).await?).await?;
    others.retain(|other| other.operation.id != operation.id && other.operation.contact == operation.contact);
    others.truncate(limit);
    Ok(others)
}

#[derive(Template)]
#[template(path = "operation/page.html")]
struct OperationPage<'a> {
    page: &'a Page,
    case: Case<'a>,
    story: Story<'a>,
    last_word: Option<(Text, &'a str)>,
    stages: Vec<StageCard<'a>>,
    timeline: Vec<Moment>,
    others: Vec<Case<'a>>,
    links: Vec<(Relation, Case<'a>)>,
    /// Of a part, the request that answers for it.
    lead: Option<Case<'a>>,
}

impl<'a> OperationPage<'a> {
    /// The request whose owner answers for this page.
    fn answering(&self) -> Case<'a> {
        self.lead.unwrap_or(self.case)
    }

    fn actions(&self) -> Buttons<'a> {
        let case = self.case;
        let occasional = [Action::Decide, Action::Take, Action::Release, Action::Acknowledge];
        let occasional = occasional.into_iter().filter(|action| case.allows(*action, None));
        if case.operation.part.is_some() {
            return case.buttons(occasional, None);
        }
        let cancel = (!case.operation.has_ended()).then_some(Action::Cancel);
        case.buttons(occasional.chain([Action::Reissue]).chain(cancel), None)
    }

    fn workflow_change(&self) -> Option<Text> {
        let behind = self.answering().stages_behind();
        let names = Vec::from_iter(behind.iter().map(|name| name.as_str())).join(", ");
        (!behind.is_empty()).then(|| self.page.t("workflow-has-changed").with("stages", names))
    }

    fn is_shared(&self) -> bool {
        self.case.operation.part.as_ref().is_some_and(|part| part.is_shared)
    }

    fn may_note(&self) -> bool {
        self.case.lock(Action::Note, None).is_none()
    }

    fn took_effort(&self) -> bool {
        let operation = &self.case.operation;
        self.page.has(Role::Operator) && (operation.is_held() || operation.last_act.is_some())
    }

    fn search_for(&self, text: &str) -> String {
        url("/operations", [("q", text)])
    }
}

async fn show(viewer: Viewer, id: web::Path<String>, app: web::Data<App>) -> PageResult {
    let snapshot = case::read(&app, &viewer, &id).await?;
    let case = Case::new(&viewer, &app.config, &snapshot);
    let record = OperationHistory::of(&app, &viewer.reach, &snapshot).await?;
    let others = of_same_contact(&app, &viewer.reach, &snapshot, OTHERS_SHOWN).await?;
    let links = &snapshot.operation.links;
    let linked = app.door.read_many(&viewer.reach, links.iter().map(|link| link.operation.clone()).collect()).await?;
    let linked = Case::each(&viewer, &app.config, &linked);
    let links = links
        .iter()
        .filter_map(|link| Some((link.relation, *linked.iter().find(|other| other.operation.id == link.operation)?)));
    let lead = app
        .door
        .read_many(&viewer.reach, snapshot.operation.part.iter().map(|part| part.lead.clone()).collect())
        .await?;
    let mut items = Vec::new();
    for stage in &snapshot.operation.stages {
        items.push(items::rows_of(&app, &viewer.reach, &snapshot, stage).await?);
    }
    let parts = items.iter().flatten().filter_map(|row| row.part.as_ref());
    let refresh = parts.chain([&snapshot]).filter_map(refresh_after).min().filter(|_| viewer.typed("note").is_none());
    let page = OperationPage {
        page: &viewer,
        case,
        story: case.story(),
        last_word: last_word(case, &record),
        stages: items.iter().enumerate().map(|(at, items)| StageCard::new(case, at, &record, items)).collect(),
        timeline: timeline::abridged(case, &record),
        others: Case::each(&viewer, &app.config, &others),
        links: links.collect(),
        lead: Case::each(&viewer, &app.config, &lead).pop(),
    };
    match refresh {
        Some(seconds) => viewer.show_refreshing(&page, seconds),
        None => viewer.show(&page),
    }
}

/// Who rejected the operation or handed it off, and what they said.
pub fn last_word<'a>(case: Case, record: &'a OperationHistory) -> Option<(Text, &'a str)> {
    let explains = |action: &str| match action.parse() {
        Ok(Action::HandOff) => case.operation.handed_off.is_some(),
        Ok(Action::Reject) => case.status.reason == Some(Reason::Rejected),
        _ => false,
    };
    let (entry, note) = record.audit.iter().rfind(|(entry, _)| explains(&entry.action))?;
    Some((case.viewer.actor(&entry.actor()), note.as_deref()?))
}

/// Seconds until it is worth looking again, if the automation is about to move.
fn refresh_after(snapshot: &Snapshot) -> Option<u32> {
    let due = snapshot.status.due.as_ref()?;
    if due.queue.as_ref().is_some_and(|destination| snapshot.context().is_resting(destination)) {
        return Some(60);
    }
    if due.queue.as_ref().is_some_and(|destination| snapshot.context().is_paused(destination)) {
        return None;
    }
    match (next_step(&snapshot.operation, &snapshot.context()), (due.at - snapshot.now()).num_seconds()) {
        (Step::Expire { .. }, _) | (_, -60..=2) => Some(3),
        (_, wait @ 3..=60) => u32::try_from(wait + 1).ok(),
        _ => None,
    }
}
