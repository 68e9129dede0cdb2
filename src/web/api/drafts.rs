//! What software may write: drafts and notes, each labelled with its token.

use actix_web::{
    HttpRequest, HttpResponse,
    http::StatusCode,
    web::{Data, Json, Path, Payload},
};
use chrono::{DateTime, Utc};
use definition::check_content;
use engine::door::{ActionRequest, DoorError, Snapshot};
use rules::{Action, Actor, Ask, Content, Refusal, Stage};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use store::{
    DbError, Reach, audit, storable,
    versions::{self, StoredVersion},
};
use utoipa::ToSchema;

use super::{
    AnyToken, AutomateToken,
    input::{check_length, read_fields, scalar},
    problems::bad_field,
    reading::{StagePath, operation_id, stage_of},
};
use crate::web::{App, problem::Problem};

pub(super) const LONGEST_NOTE: usize = 10_000;
/// How often a draft is merged again with an operation that changed meanwhile.
const MERGES: usize = 4;

#[derive(Serialize, ToSchema)]
#[schema(as = Version)]
pub struct VersionJson {
    version: u32,
    /// `worker` for what a template made, `person` or `token`.
    author_kind: &'static str,
    author: String,
    created_at: DateTime<Utc>,
    /// Whether it has an approval that has not lapsed.
    approved: bool,
    /// The request's body, or the mail's `from`, `to`, `cc`, `subject`, `text` and `html`. Null once erased.
    #[schema(value_type = Option<Object>)]
    content: Option<Value>,
}

#[derive(Serialize, ToSchema)]
pub struct Versions {
    /// Oldest first. Empty until the stage is reached.
    versions: Vec<VersionJson>,
}

pub(super) fn content_json(content: &Content) -> Result<Value, DbError> {
    match content {
        Content::Request(request) => serde_json::from_str(&request.body),
        Content::Mail(mail) => serde_json::to_value(mail).map(|mut fields| {
            // The stored form leaves out those that are empty.
            definition::merge_json(&mut fields, serde_json::json!({ "reply_to": [], "bcc": [], "attachments": [] }));
            fields
        }),
        Content::Query(query) => serde_json::to_value(query),
        Content::Prompt(prompt) => serde_json::to_value(prompt),
    }
    .map_err(|error| DbError::Unreadable(error.to_string()))
}

impl VersionJson {
    fn of(stored: &StoredVersion, stage: &Stage, snapshot: &Snapshot) -> Result<Self, DbError> {
        let is_current = stage.version.as_ref().is_some_and(|current| current.number == stored.number);
        Ok(Self {
            version: stored.number,
            author_kind: stored.author.kind(),
            author: stored.author.name().to_owned(),
            created_at: stored.created_at,
            approved: is_current && stage.current_approval().is_some_and(|it| it.lapses_at > snapshot.now()),
            content: stored.content.as_ref().map(content_json).transpose()?,
        })
    }
}

/// The versions that `stage` had in `snapshot`, by number.
async fn versions_of(app: &App, snapshot: &Snapshot, stage: &Stage) -> Result<Vec<StoredVersion>, DbError> {
    let id = snapshot.operation.id.clone();
    let mut stored = app.db.run(move |connection| versions::of_operation(connection, &id)).await?;
    stored.retain(|it| it.stage == stage.name && stage.version.as_ref().is_some_and(|last| it.number <= last.number));
    stored.sort_by_key(|it| it.number);
    Ok(stored)
}

/// List a stage's versions
#[utoipa::path(
    get, path = "/api/v1/operations/{id}/stages/{stage}/versions", tag = "drafts", params(StagePath),
    responses((status = 200, description = "Each version, with its content and author", body = Versions))
)]
pub async fn list_versions(
    AnyToken(_, reach): AnyToken,
    app: Data<App>,
    path: Path<StagePath>,
) -> Result<Json<Versions>, Problem> {
    let snapshot = path.read(&app, &reach).await?;
    let (_, stage) = stage_of(&snapshot, &path.stage)?;
    let stored = versions_of(&app, &snapshot, stage).await?;
    let versions = stored.iter().map(|it| VersionJson::of(it, stage, &snapshot)).collect::<Result<_, _>>()?;
    Ok(Json(Versions { versions }))
}

#[derive(Deserialize, utoipa::IntoParams)]
#[into_params(parameter_in = Path)]
pub struct AttachmentPath {
    /// The version's number
    version: String,
    /// The attachment's place in the list, from 1
    position: String,
}

/// Download an attachment
#[utoipa::path(
    get, path = "/api/v1/operations/{id}/stages/{stage}/versions/{version}/attachments/{position}", tag = "drafts",
    params(StagePath, AttachmentPath),
    responses((status = 200, description = "Its bytes", body = String, content_type = "application/octet-stream"))
)]
pub async fn get_attachment(
    AnyToken(_, reach): AnyToken,
    app: Data<App>,
    path: Path<StagePath>,
    which: Path<AttachmentPath>,
) -> Result<HttpResponse, Problem> {
    let snapshot = path.read(&app, &reach).await?;
    let stored = versions_of(&app, &snapshot, stage_of(&snapshot, &path.stage)?.1).await?;
    let missing =
        || Problem::new(StatusCode::NOT_FOUND, "no_such_attachment", "there is no such attachment, or it was erased");
    let version = stored.iter().find(|it| which.version.parse() == Ok(it.number)).ok_or_else(missing)?;
    crate::web::files::attachment_of(&app, version, &which.position).await?.ok_or_else(missing)
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(example = json!({ "content": { "text": "Thank you for your order." }, "based_on": 1 }))]
pub struct Draft {
    /// For a request, its whole body. For a mail, any of `from`, `to`, `cc`, `bcc`, `reply_to`, `subject`, `text`,
    /// `html` and `attachments`: those left out keep their value, and `"html": null` removes the HTML. Attachments can
    /// only be left out.
    #[schema(value_type = Object)]
    content: Map<String, Value>,
    /// The version that you read. If another has come since, the draft is refused, and does not overwrite it.
    #[serde(default, deserialize_with = "scalar")]
    #[schema(value_type = Option<u32>)]
    based_on: Option<String>,
    /// Why, for the approver.
    #[serde(default, deserialize_with = "scalar")]
    #[schema(max_length = 10000)]
    note: Option<String>,
}

impl Draft {
    fn over(&self, current: &Content) -> Result<Content, Problem> {
        let mut fields = content_json(current)?;
        let merged = match current {
            // Fields in another order are the same content, and must not void its approval.
            Content::Request(_) if fields.as_object() == Some(&self.content) => return Ok(current.clone()),
            Content::Request(request) => {
                let body = Value::Object(self.content.clone()).to_string();
                Content::Request(rules::Request { path: request.path.clone(), body })
            }
            Content::Query(_) | Content::Prompt(_) => return Err(Refusal::IsRead.into()),
            Content::Mail(_) => {
                for (name, value) in &self.content {
                    let field = fields.get_mut(name).ok_or_else(|| {
                        bad_field(format!("content: a mail has from, to, cc, bcc, reply_to, subject, text, html and attachments, but no {name:?}"))
                    })?;
                    *field =
                        if field.is_array() && value.is_string() { vec![value.clone()].into() } else { value.clone() };
                }
                let mail = serde_path_to_error::deserialize(fields);
                Content::Mail(mail.map_err(|error| bad_field(format!("content.{error}")))?)
            }
        };
        let mut available = current.attachments().iter();
        if !merged.attachments().iter().all(|file| available.any(|it| it == file)) {
            return Err(bad_field(
                "content.attachments: a draft can leave attachments out, but cannot add, move or change one",
            ));
        }
        check_content(merged).map_err(|gap| bad_field(format!("content: {gap}")))
    }
}

/// Propose a new version
///
/// A person must approve it, even at a stage that needs no approval otherwise, and any earlier approval is void.
#[utoipa::path(
    post, path = "/api/v1/operations/{id}/stages/{stage}/versions", tag = "drafts", params(StagePath),
    request_body = Draft,
    responses(
        (status = 201, description = "The new version", body = VersionJson),
        (status = 200, description = "That is the current content, so nothing changed", body = VersionJson),
        (status = 409, description = "The content cannot change now. `code` says why",
            body = Problem, content_type = "application/problem+json"),
    )
)]
pub async fn propose_version(
    AutomateToken(token, reach): AutomateToken,
    app: Data<App>,
    path: Path<StagePath>,
    request: HttpRequest,
    payload: Payload,
) -> Result<HttpResponse, Problem> {
    let draft: Draft = read_fields(&request, payload).await?;
    check_length("note", draft.note.as_deref(), LONGEST_NOTE)?;
    for _ in 0..MERGES {
        if let Some((status, version)) = propose(&app, &path, &draft, token.actor(), &reach).await? {
            return Ok(HttpResponse::build(status).json(version));
        }
    }
    Err(Refusal::Stale { by: None }.into())
}

/// None if the operation changed between reading it and asking the door.
async fn propose(
    app: &App,
    path: &StagePath,
    draft: &Draft,
    actor: Actor,
    reach: &Reach,
) -> Result<Option<(StatusCode, VersionJson)>, Problem> {
    let based_on = draft.based_on.as_deref().map(str::parse::<u32>).transpose();
    let based_on = based_on.map_err(|_| bad_field("based_on: expected a version's number"))?;
    let seen = path.read(app, reach).await?;
    let (at, stage) = stage_of(&seen, &path.stage)?;
    seen.permit(Action::Edit, Some(at), &actor)?;
    let current = versions_of(app, &seen, stage).await?.pop().ok_or(Refusal::NotReached)?;
    let content = draft.over(current.content.as_ref().ok_or(Refusal::Erased)?)?;
    if current.content.as_ref() == Some(&content) {
        return Ok(Some((StatusCode::OK, VersionJson::of(&current, stage, &seen)?)));
    }
    if based_on.is_some_and(|number| number != current.number) {
        return Err(Refusal::VersionChanged.into());
    }
    let request = ActionRequest {
        operation: seen.operation.id.clone(),
        actor,
        reach: reach.clone(),
        revision: Some(seen.operation.revision),
        ask: Ask::Edit { stage: stage.name.clone(), content },
        note: draft.note.clone(),
        supplied: None,
    };
    let snapshot = match app.door.act(request).await {
        Err(DoorError::Refused(Refusal::Stale { .. })) => return Ok(None),
        acted => acted?.snapshot,
    };
    let stage = &snapshot.operation.stages[at];
    let made = versions_of(app, &snapshot, stage).await?.pop().ok_or(Refusal::NotReached)?;
    Ok(Some((StatusCode::CREATED, VersionJson::of(&made, stage, &snapshot)?)))
}

#[derive(Deserialize, Serialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(example = json!({ "text": "The CRM's error means that the contact was merged." }))]
pub struct Note {
    #[schema(min_length = 1, max_length = 10000)]
    text: String,
}

/// Add a note
///
/// It appears in the operation's history under the token's name, and decides nothing.
#[utoipa::path(
    post, path = "/api/v1/operations/{id}/notes", tag = "drafts", request_body = Note,
    params(("id" = String, Path, description = "The operation's id")),
    responses(
        (status = 201, description = "Added", body = Note),
        (status = 200, description = "It repeats this token's last note, so nothing changed", body = Note),
        (status = 409, description = "The operation takes no more notes. `code` says why",
            body = Problem, content_type = "application/problem+json"),
    )
)]
pub async fn add_note(
    AutomateToken(token, reach): AutomateToken,
    app: Data<App>,
    id: Path<String>,
    request: HttpRequest,
    payload: Payload,
) -> Result<HttpResponse, Problem> {
    let text = storable(read_fields::<Note>(&request, payload).await?.text.trim());
    check_length("text", Some(&text), LONGEST_NOTE)?;
    if text.is_empty() {
        return Err(bad_field("text: it is blank"));
    }
    let (operation, actor) = (app.door.read(&reach, &operation_id(&id)?).await?.operation.id.clone(), token.actor());
    let of = operation.clone();
    let trail = app.db.run(move |connection| audit::of_operation(connection, &of)).await?;
    let last = trail.iter().rfind(|(entry, _)| entry.action == Action::Note.as_str() && entry.actor() == actor);
    if last.is_some_and(|(_, note)| note.as_ref() == Some(&text)) {
        return Ok(HttpResponse::Ok().json(Note { text }));
    }
    let note = Some(text.clone());
    app.door
        .act(ActionRequest { operation, actor, reach, revision: None, ask: Ask::Note, note, supplied: None })
        .await?;
    Ok(HttpResponse::Created().json(Note { text }))
}
