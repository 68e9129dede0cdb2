//! One person's action on one operation, as its page and its form see it.

use actix_web::web;
use engine::door::Snapshot;
use messages::Text;
use rules::{Action, Ask, Stage, StageName};
use serde::Deserialize;
use serde_json::Value;
use store::versions::StoredVersion;

use super::meanwhile::Meanwhile;
use crate::web::{
    App,
    console::{
        case::{self, Case},
        operation::{OperationHistory, last_word},
        shell::{PageError, PageResult, Viewer},
    },
};

#[derive(Deserialize)]
pub(super) struct Address {
    pub id: String,
    pub stage: Option<String>,
    pub action: String,
}

/// An action on an operation, by a person. Whatever they typed is in `viewer`.
pub(super) struct ActionContext {
    pub viewer: Viewer,
    pub app: web::Data<App>,
    pub snapshot: Snapshot,
    pub record: OperationHistory,
    pub action: Action,
    pub stage: Option<usize>,
    /// Which conflicting event a decision is about.
    pub event: Option<String>,
    /// The operation that has the record which the person named.
    pub record_holder: Option<Snapshot>,
    /// A conflicting event that has what the operation is held for lacking.
    pub filling: Option<rules::PayloadId>,
}

/// What a form asks of the door, with the corrected data if it supplies any.
pub(super) struct Submission(pub Ask, pub Option<Value>);

/// A field, and what is wrong with it.
pub(super) struct FieldProblem(pub String, pub Text);

pub(super) type FormResult = PageResult<Result<Submission, FieldProblem>>;

/// What the frame of every action's page needs.
pub(super) struct ActionFrame<'a> {
    pub case: Case<'a>,
    pub record: &'a OperationHistory,
    pub action: Action,
    pub path: String,
    pub title: Text,
    pub button: Text,
    pub locked: Option<Text>,
    /// The number of the stage's current version, or 0.
    pub version: u32,
    pub meanwhile: Option<Meanwhile<'a>>,
}

impl ActionFrame<'_> {
    pub(super) fn last_word(&self) -> Option<(Text, &str)> {
        last_word(self.case, self.record)
    }

    /// To the operation's page if they came by it, and otherwise to their row in the list.
    pub(super) fn way_back(&self) -> String {
        let (viewer, path) = (self.case.viewer, self.case.path());
        let came_by_page = viewer.referer.as_ref().is_some_and(|referer| referer.split('?').next() == Some(&path));
        self.case.row_in_list().filter(|_| !came_by_page).unwrap_or_else(|| viewer.link(path))
    }

    pub(super) fn is_dangerous(&self) -> bool {
        matches!(self.action, Action::Cancel | Action::Reject)
    }

    /// What was written into a form that can no longer be sent, so that it can be copied.
    pub(super) fn unsent_text(&self) -> Vec<&str> {
        self.case.viewer.touched_texts()
    }
}

impl ActionContext {
    pub(super) async fn at(
        address: &Address,
        viewer: Viewer,
        app: web::Data<App>,
        event: Option<String>,
    ) -> PageResult<Self> {
        use Action::*;
        let action = address.action.replace('-', "_").parse().map_err(|_| PageError::NotFound)?;
        let is_about_effect = matches!(action, Verify | Resume | Resolve | Approve | Reject | Withdraw | Edit);
        let on_stage = is_about_effect || matches!(action, HandOff | SendNow | FillIn | Redraft | PrepareAgain);
        if action == Reserve || on_stage != address.stage.is_some() {
            return Err(PageError::NotFound);
        }
        let mut snapshot = case::read(&app, &viewer, &address.id).await?;
        if let Some(stage) = address.stage.as_ref().filter(|_| is_about_effect) {
            snapshot = app.door.effect_of(snapshot, stage).await?;
        }
        let stage = address.stage.as_ref().map(|name| snapshot.operation.stage_index(name).ok_or(PageError::NotFound));
        let (stage, record) = (stage.transpose()?, OperationHistory::of(&app, &viewer.reach, &snapshot).await?);
        let mut context =
            Self { viewer, app, snapshot, record, action, stage, event, record_holder: None, filling: None };
        if action == Decide {
            context.filling = super::decide::arrival_filling_gap(&context).await?;
        }
        Ok(context)
    }

    /// The form that was sent saw the operation as it no longer is.
    pub(super) fn is_stale(&self) -> bool {
        let seen = self.viewer.sent("revision").and_then(|revision| revision.parse::<u32>().ok());
        self.action != Action::Note && seen.is_some_and(|seen| seen != self.snapshot.operation.revision)
    }

    pub(super) fn case(&self) -> Case<'_> {
        Case::new(&self.viewer, &self.app.config, &self.snapshot)
    }

    /// Only for an action on a stage.
    pub(super) fn stage(&self) -> &Stage {
        &self.snapshot.operation.stages[self.stage.unwrap_or_default()]
    }

    /// By number, since the record was read after the operation.
    pub(super) fn version(&self, number: u32) -> Option<&StoredVersion> {
        self.record.versions.iter().find(|version| version.stage == self.stage().name && version.number == number)
    }

    pub(super) fn current_version(&self) -> Option<&StoredVersion> {
        self.version(self.stage().version.as_ref()?.number)
    }

    pub(super) fn stage_name(&self) -> StageName {
        self.stage().name.clone()
    }

    /// The message `key`, told which stage and destination it is about.
    pub(super) fn say(&self, key: impl std::fmt::Display) -> Text {
        self.viewer.t(key).with("stage", &self.stage().name).with("destination", &self.stage().destination)
    }

    /// Trimmed. None if it is blank.
    pub(super) fn typed(&self, field: &str) -> Option<&str> {
        self.viewer.typed(field).map(str::trim).filter(|text| !text.is_empty())
    }

    pub(super) fn problem(&self, field: &str, key: &str) -> FieldProblem {
        FieldProblem(field.to_owned(), self.say(key))
    }

    pub(super) fn required(&self, field: &str, otherwise: &str) -> Result<&str, FieldProblem> {
        self.typed(field).ok_or_else(|| self.problem(field, otherwise))
    }

    pub(super) fn sheet(&self) -> ActionFrame<'_> {
        let case = self.case();
        ActionFrame {
            case,
            record: &self.record,
            action: self.action,
            path: case.action_path(self.action, self.stage),
            title: self.say(format_args!("ask-{}", self.action)),
            button: self.say(format_args!("confirm-{}", self.action)),
            locked: case.lock(self.action, self.stage),
            version: self.stage.and(self.current_version()).map_or(0, |version| version.number),
            meanwhile: Meanwhile::of(self),
        }
    }

    /// The data that the operation's stages are rendered from. None once erased.
    pub(super) async fn data(&self) -> PageResult<Option<Value>> {
        case::data(&self.app, self.snapshot.operation.payload()).await
    }
}
