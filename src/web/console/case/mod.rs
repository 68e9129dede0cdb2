//! An operation as one person sees it: its name, its addresses, and the buttons that they may press.

mod shapes;
mod story;

use definition::Workflow;
use rules::{Reason, Relation, StageName, StagePlan};
use std::ops::Deref;

use askama::Template;
use definition::{Config, Destination};
use engine::door::Snapshot;
use messages::Text;
use rules::{Action, Actor, Ask, Attempt, Command, Operation, OperationId, Stage, Time};

use super::shell::{Page, PageError, PageResult, Viewer};
use crate::{auth::Role, web::App};

pub use shapes::{Explained, kind_of};
pub use story::{Story, field_of, gap_in_words, is_of_current, is_on_word_alone, kept_record};

/// An event's or a correction's data. None if it was erased.
pub async fn data(app: &App, id: &rules::PayloadId) -> PageResult<Option<serde_json::Value>> {
    let id = id.clone();
    Ok(app.db.run(move |connection| store::events::data(connection, &id)).await?)
}

#[derive(Clone, Copy)]
pub struct Case<'a> {
    pub viewer: &'a Viewer,
    pub config: &'a Config,
    snapshot: &'a Snapshot,
}

impl Deref for Case<'_> {
    type Target = Snapshot;

    fn deref(&self) -> &Snapshot {
        self.snapshot
    }
}

/// A link to an action's page. Verify and Take can do no harm, so they act at once.
#[derive(Template)]
#[template(path = "parts/button.html")]
pub struct Button<'a> {
    page: &'a Page,
    pub action: Action,
    pub path: String,
    pub label: Text,
    pub locked: Option<Text>,
    pub primary: bool,
    revision: u32,
}

impl askama::filters::HtmlSafe for Button<'_> {}

impl Button<'_> {
    fn acts_at_once(&self) -> bool {
        matches!(self.action, Action::Verify | Action::Take)
    }
}

/// A row of buttons, and under it why the locked ones are locked.
#[derive(Template)]
#[template(path = "parts/buttons.html")]
pub struct Buttons<'a> {
    page: &'a Page,
    pub all: Vec<Button<'a>>,
}

impl askama::filters::HtmlSafe for Buttons<'_> {}

impl Buttons<'_> {
    /// Each reason once, with the buttons that it locks.
    fn locks(&self) -> Vec<(String, String)> {
        let mut locks: Vec<(String, String)> = Vec::new();
        for (label, reason) in self.all.iter().filter_map(|it| Some((&it.label, it.locked.as_ref()?.to_string()))) {
            match locks.iter_mut().find(|(_, known)| *known == reason) {
                Some((labels, _)) => labels.push_str(&format!(", {label}")),
                None => locks.push((label.to_string(), reason)),
            }
        }
        locks
    }
}

/// The roles of which one is needed.
pub fn roles_for(action: Action) -> &'static [Role] {
    match action {
        Action::Approve | Action::Reject | Action::Withdraw => &[Role::Approver],
        Action::Edit | Action::Note | Action::Redraft => &[Role::Operator, Role::Approver],
        _ => &[Role::Operator],
    }
}

/// A send that a restored backup may have forgotten. Its time is when it was presumed, not when it left.
pub fn is_presumed(send: &Attempt) -> bool {
    send.actor == Actor::Restore
}

/// The operation that an address names.
pub async fn read(app: &App, page: &Page, id: &str) -> PageResult<Snapshot> {
    Ok(app.door.read(&page.reach, &OperationId::parse(id).ok_or(PageError::NotFound)?).await?)
}

/// What people call an operation: its key or, without one, the start of its id.
pub fn title(page: &Page, operation: &Operation) -> String {
    match &operation.key {
        Some(key) if !key.is_empty() => key.join(" · "),
        _ => page.t("case-keyless").with("id", operation.id.as_str().get(..9).unwrap_or_default()).to_string(),
    }
}

impl<'a> Case<'a> {
    pub fn new(viewer: &'a Viewer, config: &'a Config, snapshot: &'a Snapshot) -> Self {
        Self { viewer, config, snapshot }
    }

    pub fn each(viewer: &'a Viewer, config: &'a Config, snapshots: &'a [Snapshot]) -> Vec<Self> {
        snapshots.iter().map(|snapshot| Self::new(viewer, config, snapshot)).collect()
    }

    pub fn title(&self) -> String {
        title(self.viewer, &self.operation)
    }

    /// What tells it from the operation whose key it shares.
    pub fn lineage(&self) -> Option<Text> {
        let mut relations = [Relation::ReissueOf, Relation::SplitFrom, Relation::ReissuedAs].into_iter();
        relations.find(|it| self.operation.linked(*it).is_some()).map(|it| self.viewer.word("lineage", it))
    }

    /// Its row in the list that the person came from.
    pub fn row_in_list(&self) -> Option<String> {
        let list = self.viewer.list.as_ref()?;
        let row = if list.starts_with("/approvals") { &self.operation.id } else { self.operation.request() };
        Some(format!("{list}#{row}"))
    }

    pub fn workflow(&self) -> &'a str {
        self.config.workflow_name(&self.snapshot.operation.workflow)
    }

    /// The stage's destination or action, if it is still configured.
    pub fn destination_of(&self, stage: &Stage) -> Option<&'a Destination> {
        self.config.destinations.get(&stage.destination)?.for_action(stage.shape.action.as_ref())
    }

    pub fn path(&self) -> String {
        format!("/operations/{}", self.operation.id)
    }

    pub fn stage(&self, at: usize) -> &'a Stage {
        &self.snapshot.operation.stages[at]
    }

    pub fn stage_path(&self, at: usize) -> String {
        format!("{}/stages/{}", self.path(), self.stage(at).name)
    }

    pub fn items_path(&self, at: usize) -> String {
        format!("{}/items", self.stage_path(at))
    }

    pub fn action_path(&self, action: Action, stage: Option<usize>) -> String {
        let under = stage.map_or_else(|| self.path(), |at| self.stage_path(at));
        format!("{under}/{}", action.as_str().replace('_', "-"))
    }

    pub fn owner(&self) -> String {
        self.operation.owner.as_ref().map_or_else(|| self.viewer.t("case-unowned").to_string(), ToString::to_string)
    }

    /// When the protection of a send in doubt runs out, if it has not yet.
    pub fn protected_until(&self) -> Option<Time> {
        self.status.protected_until.filter(|until| *until > self.now())
    }

    /// The workflow's stages as they are configured now.
    pub fn plans(&self) -> Vec<StagePlan> {
        self.config.workflow_by_id(&self.operation.workflow).map(Workflow::plans).unwrap_or_default()
    }

    /// The unsent stages whose templates have changed in the workflow.
    pub fn stages_behind(&self) -> Vec<StageName> {
        self.operation.stages_behind(&self.plans()).map(|(stage, _)| stage.name.clone()).collect()
    }

    /// Whether what holds it may be a mistake in a template that has been changed since.
    pub fn may_be_mended(&self) -> bool {
        let (behind, held) = (self.stages_behind(), self.status.stage.map(|at| &self.stage(at).name));
        let is_about_template = match self.status.reason {
            Some(Reason::Refused | Reason::Rejected) => held.is_some_and(|name| behind.contains(name)),
            reason => reason == Some(Reason::MissingData) && !behind.is_empty(),
        };
        is_about_template && self.allows(Action::PrepareAgain, self.operation.current_stage())
    }

    /// Whether the rules allow it, whatever this person's roles.
    pub fn allows(&self, action: Action, stage: Option<usize>) -> bool {
        self.permit(action, stage, &self.viewer.me.actor()).is_ok()
    }

    /// Why this person cannot take `action` now.
    pub fn lock(&self, action: Action, stage: Option<usize>) -> Option<Text> {
        if self.viewer.require(roles_for(action)).is_err() {
            return Some(self.viewer.needs_role(roles_for(action)));
        }
        if action == Action::PrepareAgain && self.allows(action, stage) && self.stages_behind().is_empty() {
            return Some(self.viewer.refusal(&rules::Refusal::NothingToPrepare));
        }
        self.permit(action, stage, &self.viewer.me.actor()).err().map(|refusal| self.viewer.refusal(&refusal))
    }

    /// Why the rules would refuse exactly this request. Pages ask it of each choice that they offer.
    pub fn would_refuse(&self, request: Ask) -> Option<Text> {
        let command = Command::Ask { actor: self.viewer.me.actor(), revision: None, request };
        self.try_out(command).err().map(|refusal| self.viewer.refusal(&refusal))
    }

    pub fn button(&self, action: Action, stage: Option<usize>) -> Button<'a> {
        Button {
            page: self.viewer,
            action,
            path: self.action_path(action, stage),
            label: self.viewer.word(if action == Action::Approve { "open" } else { "action" }, action),
            locked: self.lock(action, stage),
            primary: false,
            revision: self.operation.revision,
        }
    }

    pub fn buttons(&self, actions: impl IntoIterator<Item = Action>, stage: Option<usize>) -> Buttons<'a> {
        Buttons { page: self.viewer, all: actions.into_iter().map(|action| self.button(action, stage)).collect() }
    }
}
