//! Each action's one address. GET shows the consequence and, if it is allowed, a form; POST goes through the door.

mod approval;
mod comparison;
mod context;
mod decide;
mod edit;
mod kept;
mod meanwhile;
mod onward;
mod plain;
mod prepare_again;
mod reissue;
mod resolve;

pub(super) use self::{
    approval::{Warning, warnings},
    comparison::Comparison,
    plain::operators,
    prepare_again::WorkflowChanges,
    resolve::{is_odd_id, needs_id},
};
use std::time::Duration;

use actix_web::{http::StatusCode, web};
use engine::door::{Acted, ActionRequest, DoorError};
use rules::{Action, Ask, AttemptKind, Command, OperationId, Outcome, Refusal};
use serde::Deserialize;

use self::context::{ActionContext, Address, FieldProblem, FormResult, Submission};
use super::{
    case::{self, roles_for},
    operation::OperationHistory,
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

#[derive(Default, Deserialize)]
#[serde(default)]
struct Hidden {
    revision: Option<u32>,
    event: Option<String>,
}

async fn show(viewer: Viewer, address: web::Path<Address>, query: Query<Hidden>, app: web::Data<App>) -> PageResult {
    ActionContext::at(&address, viewer, app, query.0.event).await?.show().await
}

async fn act(mut viewer: Viewer, address: web::Path<Address>, form: Form<Hidden>, app: web::Data<App>) -> PageResult {
    viewer.keep(&form);
    let context = ActionContext::at(&address, viewer, app, form.event.clone()).await?;
    context.viewer.require(roles_for(context.action))?;
    // A note depends on nothing that the person saw.
    let seen = form.revision.ok_or_else(|| PageError::Unreadable("revision".to_owned()));
    let revision = (context.action != Action::Note).then_some(seen).transpose()?;
    let (actor, snapshot) = (context.viewer.me.actor(), &context.snapshot);
    // There is no point in correcting a field of a form that the door would refuse anyway.
    // A note is always allowed, so it is refused only if the form is stale.
    let harmless = Command::Ask { actor: actor.clone(), revision, request: Ask::Note };
    let is_fresh = snapshot.try_out(harmless);
    let allowed = is_fresh.and(snapshot.permit(context.action, context.stage, &actor));
    let answer = match allowed {
        Err(refusal) => Err(DoorError::Refused(refusal)),
        Ok(()) => match context.read().await? {
            Err(problem) => return context.refuse(StatusCode::UNPROCESSABLE_ENTITY, problem).await,
            Ok(Submission(ask, supplied)) => {
                let (operation, note) = (snapshot.operation.id.clone(), context.typed("note").map(str::to_owned));
                context
                    .app
                    .door
                    .act(ActionRequest {
                        operation,
                        actor,
                        reach: context.viewer.reach.clone(),
                        revision,
                        ask,
                        note,
                        supplied,
                    })
                    .await
            }
        },
    };
    let (status, why) = match answer {
        Ok(acted) => return Ok(conclude(&context, acted).await),
        Err(DoorError::Refused(Refusal::RecordTaken { by })) => return context.ask_whose_record(&by).await,
        Err(DoorError::Refused(refusal)) if refusal.is_about_original() => {
            let problem = FieldProblem("of".to_owned(), context.viewer.refusal(&refusal));
            return context.refuse(StatusCode::UNPROCESSABLE_ENTITY, problem).await;
        }
        Err(DoorError::Refused(refusal)) => (StatusCode::CONFLICT, context.viewer.refusal(&refusal)),
        Err(DoorError::Busy) => (StatusCode::SERVICE_UNAVAILABLE, context.viewer.t("error-busy")),
        Err(DoorError::OutOfDate) => (StatusCode::SERVICE_UNAVAILABLE, context.viewer.t("error-out-of-date")),
        Err(error) => return Err(error.into()),
    };
    context.refuse(status, FieldProblem(String::new(), why)).await
}

/// Says what came of it, on the page where the person will want to go on.
async fn conclude(context: &ActionContext, acted: Acted) -> actix_web::HttpResponse {
    let Acted { snapshot, offspring, attempt, overruled, call, .. } = acted;
    let snapshot = call.finished(PATIENCE).await.unwrap_or(snapshot);
    let made = snapshot.operation.attempts().find(|it| Some(&it.id) == attempt.as_ref());
    let stage = context.stage.map(|at| &snapshot.operation.stages[at]);
    let rests_on_failed_search = stage.is_some_and(|stage| stage.rests_on_attestation() && stage.last_search_failed());
    let key = match (context.action, made.map(|it| (it.kind, it.outcome))) {
        _ if overruled => "done-overruled".to_owned(),
        (Action::Resolve, _) if rests_on_failed_search && !snapshot.operation.has_ended() => {
            "done-resolve-search-failed".to_owned()
        }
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
        (Action::Edit, _) if snapshot.operation.revision == context.snapshot.operation.revision => {
            "done-same".to_owned()
        }
        (Action::PrepareAgain, _) if snapshot.status.state.needs_person() => "done-prepare_again-held".to_owned(),
        (action, _) => format!("done-{action}"),
    };
    let notice = context.say(key).with("title", context.case().title());
    let path = match offspring {
        Some(offspring) => context.viewer.link(format!("/operations/{offspring}")),
        None => onward::destination(context, &snapshot).await,
    };
    context.viewer.done(path, notice)
}

impl ActionContext {
    pub(super) async fn show(&self) -> PageResult {
        match self.action {
            Action::Resolve => resolve::show(self).await,
            Action::Approve | Action::Reject => approval::show(self).await,
            Action::Edit => edit::show(self),
            Action::PrepareAgain => prepare_again::show(self).await,
            Action::FillIn => kept::show(self),
            Action::Decide => decide::show(self).await,
            Action::Reissue => reissue::show(self).await,
            _ => plain::show(self).await,
        }
    }

    pub(super) async fn read(&self) -> FormResult {
        if self.typed("note").is_some_and(|note| note.chars().count() > LONGEST_NOTE) {
            return Ok(Err(FieldProblem("note".to_owned(), self.say("problem-long-note").with("count", LONGEST_NOTE))));
        }
        match self.action {
            Action::Resolve => Ok(resolve::read(self)),
            Action::Approve | Action::Reject => Ok(approval::read(self)),
            Action::Edit => edit::read(self),
            Action::PrepareAgain => Ok(Ok(prepare_again::read(self))),
            Action::FillIn => Ok(kept::read(self)),
            Action::Decide => decide::read(self).await,
            Action::Reissue => reissue::read(self).await,
            _ => plain::read(self).await,
        }
    }

    pub(super) async fn ask_whose_record(mut self, holder: &OperationId) -> PageResult {
        let holder = self.app.door.read(&self.viewer.reach, holder).await?;
        let text = self.say("problem-record-taken").with("title", case::title(&self.viewer, &holder.operation));
        self.record_holder = Some(holder);
        self.refuse(StatusCode::UNPROCESSABLE_ENTITY, FieldProblem("external_id".to_owned(), text)).await
    }

    /// The action's page as things stand now, with what was typed and why it did nothing.
    pub(super) async fn refuse(mut self, status: StatusCode, FieldProblem(field, problem): FieldProblem) -> PageResult {
        self.snapshot = self.app.door.read(&self.viewer.reach, &self.snapshot.operation.id).await?;
        self.record = OperationHistory::of(&self.app, &self.viewer.reach, &self.snapshot).await?;
        // The search that found the record's holder was this person's own change.
        if self.is_stale() && self.record_holder.is_none() {
            self.viewer.keep_only_touched();
        }
        self.viewer.problems.push((field, problem.to_string()));
        let mut response = self.show().await?;
        *response.status_mut() = status;
        Ok(response)
    }
}
