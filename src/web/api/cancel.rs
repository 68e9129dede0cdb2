//! Software calls off a request that is no longer wanted, such as a follow-up to a deal that has closed.

use actix_web::web::{Data, Json, Path};
use engine::door::{ActionRequest, DoorError};
use rules::{Ask, Refusal};
use serde::Deserialize;
use store::storable;
use utoipa::IntoParams;

use super::{AutomateToken, Query, drafts::LONGEST_NOTE, input::check_length, reading::operation_id};
use crate::web::{App, operation_json::OperationJson, problem::Problem};

#[derive(Default, Deserialize, IntoParams)]
#[serde(default, deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct Why {
    /// Why, for the operation's history.
    note: String,
}

/// Cancel an operation
///
/// Nothing more is sent, and nothing that was sent is undone. The request needs no body, and is safe to repeat.
#[utoipa::path(
    post, path = "/api/v1/operations/{id}/cancel", tag = "operations",
    params(("id" = String, Path, description = "The operation's id"), Why),
    responses(
        (status = 200, description = "Cancelled, now or before", body = OperationJson),
        (status = 409, description = "It has finished, or a call is under way. `code` says which",
            body = Problem, content_type = "application/problem+json"),
    )
)]
pub async fn cancel(
    AutomateToken(token, reach): AutomateToken,
    app: Data<App>,
    id: Path<String>,
    Query(why): Query<Why>,
) -> Result<Json<OperationJson>, Problem> {
    check_length("note", Some(&why.note), LONGEST_NOTE)?;
    let (operation, note) = (operation_id(&id)?, Some(storable(&why.note)));
    let request = ActionRequest {
        operation: operation.clone(),
        actor: token.actor(),
        reach: reach.clone(),
        revision: None,
        ask: Ask::Cancel,
        note,
        supplied: None,
    };
    let snapshot = match app.door.act(request).await {
        Err(DoorError::Refused(Refusal::Cancelled)) => app.door.read(&reach, &operation).await?,
        acted => acted?.snapshot,
    };
    Ok(Json(OperationJson::whole(&snapshot, &app.door).await?))
}
