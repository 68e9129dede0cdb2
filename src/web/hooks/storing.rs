//! From arrivals to their commit, the wait for their results, and the answer.

use actix_web::{HttpRequest, HttpResponse, http::StatusCode};
use definition::Workflow;
use engine::door::{Admitted, DoorError};
use futures_util::future::join_all;
use intake::Arrival;
use rules::EventOutcome;
use serde::Serialize;
use store::DbError;
use utoipa::ToSchema;

use super::prefer;
use crate::web::{App, operation_json::OperationJson, problem::Problem, room::Held};

/// What became of a stored event.
#[derive(Serialize, ToSchema)]
pub struct EventAnswer {
    outcome: EventOutcome,
    /// Null for an ignored event, or one whose key was imported.
    operation: Option<OperationJson>,
}

#[derive(Serialize)]
#[serde(untagged)]
#[expect(clippy::large_enum_variant, reason = "nearly every one is the large one")]
enum HookAnswer {
    One(EventAnswer),
    /// For a workflow with `split`: one for each element, in their order.
    Batch {
        events: Vec<EventAnswer>,
    },
}

/// Returns only after the commit.
pub async fn store(
    app: &App,
    workflow: &Workflow,
    mut arrivals: Vec<Arrival>,
    held: Held,
) -> Result<Vec<Admitted>, Problem> {
    // A task of its own, since the data waits for its commit even if the sender hangs up.
    let (door, is_batch) = (app.door.clone(), workflow.split.is_some());
    let admitted = actix_web::rt::spawn(async move {
        let _held = held;
        match arrivals.pop_if(|_| !is_batch) {
            Some(arrival) => door.admit(arrival).await.map(|admitted| vec![admitted]),
            None => door.admit_batch(arrivals).await,
        }
    });
    let admitted = match admitted.await.map_err(|error| DbError::Unavailable(error.to_string()))? {
        Ok(admitted) => Ok(admitted),
        Err(DoorError::OutOfDate) => {
            tracing::warn!(
                workflow = workflow.name,
                "an event was answered 503: the database has another key or id for this workflow. Reload this server"
            );
            return Err(Problem::out_of_date());
        }
        Err(DoorError::Db(error)) => Err(error),
        Err(other) => Err(DbError::Unreadable(other.to_string())),
    };
    let admitted = admitted.inspect_err(|error| app.storage.event_failed(error))?;
    for Admitted { outcome, snapshot } in &admitted {
        let operation = snapshot.as_ref().map(|it| it.operation.id.as_str());
        tracing::info!(target: "operations", operation, workflow = workflow.name, %outcome, "an event was taken");
    }
    Ok(admitted)
}

/// Holds the answer until the operations have their results, if the request prefers that.
pub async fn store_and_answer(
    app: &App,
    workflow: &Workflow,
    request: &HttpRequest,
    (arrivals, held): (Vec<Arrival>, Held),
) -> Result<HttpResponse, Problem> {
    let waiting = prefer::wait(request).and_then(|patience| {
        let ids: Vec<_> = arrivals.iter().filter_map(|arrival| arrival.identity.operation()).collect();
        let watches = app.door.watch(&ids, patience)?;
        Some((patience, Vec::from_iter(ids.into_iter().cloned().zip(watches))))
    });
    let admitted = store(app, workflow, arrivals, held).await?;
    let Some((patience, watches)) = waiting else { return Ok(answer(app, workflow, &admitted).await) };

    // Both are in the arrivals' order. An imported key has a watch, and no operation.
    let mut watches = watches.into_iter();
    let results = admitted.into_iter().map(|Admitted { outcome, snapshot }| {
        let watch = snapshot.as_ref().and_then(|known| watches.find(|(id, _)| *id == known.operation.id));
        async move {
            match (snapshot, watch) {
                (Some(known), Some((_, watch))) => Admitted { outcome, snapshot: Some(watch.result(known).await) },
                (snapshot, _) => Admitted { outcome, snapshot },
            }
        }
    });
    let mut response = answer(app, workflow, &join_all(results).await).await;
    if let Ok(applied) = format!("wait={}", patience.as_secs_f64()).parse() {
        response.headers_mut().insert(actix_web::http::header::HeaderName::from_static("preference-applied"), applied);
    }
    Ok(response)
}

async fn answer(app: &App, workflow: &Workflow, admitted: &[Admitted]) -> HttpResponse {
    let brief = |Admitted { outcome, snapshot }: &Admitted| EventAnswer {
        outcome: *outcome,
        operation: snapshot.as_ref().map(|it| OperationJson::of(it, &app.config)),
    };
    let ([one], None) = (admitted, &workflow.split) else {
        return HttpResponse::Ok().json(HookAnswer::Batch { events: admitted.iter().map(brief).collect() });
    };
    let whole = match &one.snapshot {
        Some(snapshot) => OperationJson::whole(snapshot, &app.door).await.ok(),
        None => None,
    };
    // The event is stored, so the answer does not fail for want of the items.
    let answer = whole.map_or_else(|| brief(one), |whole| EventAnswer { outcome: one.outcome, operation: Some(whole) });
    let tells_conflict = one.outcome == EventOutcome::Conflict && workflow.source.sender.tells_conflict;
    let status = if tells_conflict { StatusCode::UNPROCESSABLE_ENTITY } else { StatusCode::OK };
    HttpResponse::build(status).json(HookAnswer::One(answer))
}
