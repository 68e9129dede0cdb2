//! Each action's one address. GET shows the consequence and, if it is allowed, a form; POST goes through the door.

mod approval;
mod comparison;
mod decide;
mod edit;
mod plain;
mod reissue;
mod resolve;

use std::time::Duration;

use actix_web::{http::StatusCode, web};
use engine::door::{Acted, DoorError, Request, Snapshot};
use messages::Text;
use rules::{Action, Ask, AttemptKind, Command, OperationId, Outcome, Refusal, Stage, StageName};
use serde::Deserialize;
use serde_json::Value;
use store::versions::StoredVersion;

use super::{
    case::{self, Case, roles_for},
    operation::{Record, last_word},
    shell::{Form, PageError, PageResult, Query, Viewer},
};
use crate::web::App;

/// How long a person waits to hear how their call ended. The call itself goes on.
const PATIENCE: Duration = Duration::from_secs(3);
const LONGEST_NOTE: usize = 10_000;

pub fn routes(config: &mut web::ServiceConfig) {
    for path in ["/operations/{id}/{action}", "/operations/{id}/stages/{stage}/{action}"] {
        config.route(path, web::get().to(show)).route(path, web::post().to(act));
    }
}

#[derive(Deserialize)]
struct Address {
    id: String,
    stage: Option<String>,
    action: String,
}

/// An action on an operation, by a person. Whatever they typed is in `viewer`.
struct Asking {
    viewer: Viewer,
    app: web::Data<App>,
    snapshot: Snapshot,
    record: Record,
    action: Action,
    stage: Option<usize>,
    /// Which conflicting event a decision is about.
    event: Option<String>,
    /// The operation that has the record which the person named.
    record_holder: Option<Snapshot>,
}

/// What a form asks of the door, with the corrected data if it supplies any.
struct Wish(Ask, Option<Value>);

/// A field, and what is wrong with it.
struct Problem(String, Text);

type Reading = PageResult<Result<Wish, Problem>>;

/// What the frame of every action's page needs.
struct Sheet<'a> {
    case: Case<'a>,
    record: &'a Record,
    action: Action,
    path: String,
    title: Text,
    button: Text,
    locked: Option<Text>,
}

impl Sheet<'_> {
    fn last_word(&self) -> Option<(Text, &str)> {
        last_word(self.case, self.record)
    }

    fn is_dangerous(&self) -> bool {
        matches!(self.action, Action::Cancel | Action::Reject)
    }

    /// What was written into a form that can no longer be sent, so that it can be copied.
    fn unsent_text(&self) -> Vec<&str> {
        let fields = ["subject", "text", "html", "external_id", "note"].into_iter();
        fields.filter_map(|field| self.case.viewer.typed(field)).filter(|text| !text.trim().is_empty()).collect()
    }
}

impl Asking {
    async fn at(address: &Address, viewer: Viewer, app: web::Data<App>, event: Option<String>) -> PageResult<Self> {
        use Action::*;
        let action = address.action.replace('-', "_").parse().map_err(|_| PageError::NotFound)?;
        let on_stage = matches!(action, Verify | Resume | HandOff | Resolve | Approve | Reject | Withdraw | Edit);
        if action == Reserve || on_stage != address.stage.is_some() {
            return Err(PageError::NotFound);
        }
        let snapshot = case::read(&app, &address.id).await?;
        let stage = address.stage.as_ref().map(|name| snapshot.operation.stage_index(name).ok_or(PageError::NotFound));
        let (stage, record) = (stage.transpose()?, Record::of(&app, &snapshot).await?);
        Ok(Self { viewer, app, snapshot, record, action, stage, event, record_holder: None })
    }

    fn case(&self) -> Case<'_> {
        Case::new(&self.viewer, &self.app.config, &self.snapshot)
    }

    /// Only for an action on a stage.
    fn stage(&self) -> &Stage {
        &self.snapshot.operation.stages[self.stage.unwrap_or_default()]
    }

    /// By number, since the record was read after the operation.
    fn version(&self, number: u32) -> Option<&StoredVersion> {
        self.record.versions.iter().find(|version| version.stage == self.stage().name && version.number == number)
    }

    fn current_version(&self) -> Option<&StoredVersion> {
        self.version(self.stage().version.as_ref()?.number)
    }

    fn stage_name(&self) -> StageName {
        self.stage().name.clone()
    }

    /// The message `key`, told which stage and destination it is about.
    fn say(&self, key: impl std::fmt::Display) -> Text {
        self.viewer.t(key).with("stage", &self.stage().name).with("destination", &self.stage().destination)
    }

    /// Trimmed. None if it is blank.
    fn typed(&self, field: &str) -> Option<&str> {
        self.viewer.typed(field).map(str::trim).filter(|text| !text.is_empty())
    }

    fn problem(&self, field: &str, key: &str) -> Problem {
        Problem(field.to_owned(), self.say(key))
    }

    fn required(&self, field: &str, otherwise: &str) -> Result<&str, Problem> {
        self.typed(field).ok_or_else(|| self.problem(field, otherwise))
    }

    fn sheet(&self) -> Sheet<'_> {
        let case = self.case();
        Sheet {
            case,
            record: &self.record,
            action: self.action,
            path: case.action_path(self.action, self.stage),
            title: self.say(format_args!("ask-{}", self.action)),
            button: self.say(format_args!("confirm-{}", self.action)),
            locked: case.lock(self.action, self.stage),
        }
    }

    /// The data that the operation's stages are rendered from. None once erased.
    async fn data(&self) -> PageResult<Option<Value>> {
        let payload = self.snapshot.operation.payload().clone();
        Ok(self.app.db.run(move |connection| store::events::data(connection, &payload)).await?)
    }

    async fn show(&self) -> PageResult {
        match self.action {
            Action::Resolve => resolve::show(self),
            Action::Approve | Action::Reject => approval::show(self).await,
            Action::Edit => edit::show(self),
            Action::Decide => decide::show(self).await,
            Action::Reissue => reissue::show(self).await,
            _ => plain::show(self).await,
        }
    }

    async fn read(&self) -> Reading {
        if self.typed("note").is_some_and(|note| note.chars().count() > LONGEST_NOTE) {
            return Ok(Err(Problem("note".to_owned(), self.say("problem-long-note").with("count", LONGEST_NOTE))));
        }
        match self.action {
            Action::Resolve => Ok(resolve::read(self)),
            Action::Approve | Action::Reject => Ok(approval::read(self)),
            Action::Edit => edit::read(self),
            Action::Decide => decide::read(self).await,
            Action::Reissue => reissue::read(self).await,
            _ => plain::read(self).await,
        }
    }

    async fn ask_whose_record(mut self, holder: &OperationId) -> PageResult {
        let holder = self.app.door.read(holder).await?;
        let text = self.say("problem-record-taken").with("title", case::title(&self.viewer, &holder.operation));
        self.record_holder = Some(holder);
        self.refuse(StatusCode::UNPROCESSABLE_ENTITY, Problem("external_id".to_owned(), text)).await
    }

    /// The action's page as things stand now, with what was typed and why it did nothing.
    async fn refuse(mut self, status: StatusCode, Problem(field, problem): Problem) -> PageResult {
        self.snapshot = self.app.door.read(&self.snapshot.operation.id).await?;
        self.record = Record::of(&self.app, &self.snapshot).await?;
        self.viewer.problems.push((field, problem.to_string()));
        let mut response = self.show().await?;
        *response.status_mut() = status;
        Ok(response)
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Hidden {
    revision: Option<u32>,
    event: Option<String>,
}

async fn show(viewer: Viewer, address: web::Path<Address>, query: Query<Hidden>, app: web::Data<App>) -> PageResult {
    Asking::at(&address, viewer, app, query.0.event).await?.show().await
}

async fn act(mut viewer: Viewer, address: web::Path<Address>, form: Form<Hidden>, app: web::Data<App>) -> PageResult {
    viewer.keep(&form);
    let asking = Asking::at(&address, viewer, app, form.event.clone()).await?;
    asking.viewer.require(roles_for(asking.action))?;
    // A note depends on nothing that the person saw.
    let seen = form.revision.ok_or_else(|| PageError::Unreadable("revision".to_owned()));
    let revision = (asking.action != Action::Note).then_some(seen).transpose()?;
    let (actor, snapshot) = (asking.viewer.me.actor(), &asking.snapshot);
    // There is no point in correcting a field of a form that the door would refuse anyway.
    // A note is always allowed, so it is refused only if the form is stale.
    let harmless = Command::Ask { actor: actor.clone(), revision, request: Ask::Note };
    let is_fresh = snapshot.try_out(harmless);
    let allowed = is_fresh.and(snapshot.permit(asking.action, asking.stage, &actor));
    let answer = match allowed {
        Err(refusal) => Err(DoorError::Refused(refusal)),
        Ok(()) => match asking.read().await? {
            Err(problem) => return asking.refuse(StatusCode::UNPROCESSABLE_ENTITY, problem).await,
            Ok(Wish(ask, supplied)) => {
                let (operation, note) = (snapshot.operation.id.clone(), asking.typed("note").map(str::to_owned));
                asking.app.door.act(Request { operation, actor, revision, ask, note, supplied }).await
            }
        },
    };
    let (status, why) = match answer {
        Ok(acted) => return Ok(conclude(&asking, acted).await),
        Err(DoorError::Refused(Refusal::RecordTaken { by })) => return asking.ask_whose_record(&by).await,
        Err(DoorError::Refused(refusal)) if refusal.is_about_original() => {
            let problem = Problem("of".to_owned(), asking.viewer.refusal(&refusal));
            return asking.refuse(StatusCode::UNPROCESSABLE_ENTITY, problem).await;
        }
        Err(DoorError::Refused(refusal)) => (StatusCode::CONFLICT, asking.viewer.refusal(&refusal)),
        Err(DoorError::Busy) => (StatusCode::SERVICE_UNAVAILABLE, asking.viewer.t("error-busy")),
        Err(DoorError::OutOfDate) => (StatusCode::SERVICE_UNAVAILABLE, asking.viewer.t("error-out-of-date")),
        Err(error) => return Err(error.into()),
    };
    asking.refuse(status, Problem(String::new(), why)).await
}

/// Says what came of it, on the page where the person will want to go on.
async fn conclude(asking: &Asking, acted: Acted) -> actix_web::HttpResponse {
    let Acted { snapshot, offspring, attempt, overruled, call, .. } = acted;
    let snapshot = call.finished(PATIENCE).await.unwrap_or(snapshot);
    let made = snapshot.operation.attempts().find(|it| Some(&it.id) == attempt.as_ref());
    let stage = asking.stage.map(|at| &snapshot.operation.stages[at]);
    let rests_on_failed_search = stage.is_some_and(|stage| stage.rests_on_attestation() && stage.last_search_failed());
    let key = match (asking.action, made.map(|it| (it.kind, it.outcome))) {
        _ if overruled => "done-overruled".to_owned(),
        (Action::Resolve, _) if rests_on_failed_search => "done-resolve-search-failed".to_owned(),
        (Action::Resume, Some((AttemptKind::Lookup, outcome)))
            if !matches!(outcome, Some(Outcome::Found | Outcome::Several)) =>
        {
            "done-last-lookup".to_owned()
        }
        (Action::Verify | Action::Resume, Some((_, None))) => "done-under-way".to_owned(),
        (Action::Verify, Some((AttemptKind::Lookup, Some(Outcome::Absent)))) if !snapshot.operation.has_doubt() => {
            "done-absent-settled".to_owned()
        }
        (Action::Verify | Action::Resume, Some((_, Some(outcome)))) => format!("done-{outcome}"),
        (Action::Decide, _) if offspring.is_some() => "done-split".to_owned(),
        (Action::Edit, _) if snapshot.operation.revision == asking.snapshot.operation.revision => {
            "done-same".to_owned()
        }
        (action, _) => format!("done-{action}"),
    };
    let notice = asking.say(key).with("title", asking.case().title());
    let more_to_approve = asking.viewer.outlook.wanting_approval.at_least > 1;
    let path = match (asking.action, offspring) {
        (_, Some(offspring)) => format!("/operations/{offspring}"),
        (Action::Approve | Action::Reject, _) if more_to_approve => "/approvals".to_owned(),
        _ => asking.case().path(),
    };
    asking.viewer.done(path, notice)
}
