//! Everything on record about one operation, to print or to keep as JSON.

use std::collections::HashMap;

use actix_web::{
    HttpResponse,
    http::header::ContentDisposition,
    web::{Data, Path},
};
use askama::Template;
use engine::door::Snapshot;
use rules::{Attempt, Channel, Content, Judgement, Stage};
use serde_json::{Value, json};
use store::{
    DbError,
    audit::Noted,
    events::Event,
    receipts::Receipt,
    reports::{
        effort::{self, Effort},
        evidence::{self, Body, Supplied},
    },
    versions::StoredVersion,
};

use super::sheet;
use crate::web::{
    App,
    console::{
        case::{self, Case, Explained},
        content::parsed,
        operation::{
            OperationHistory,
            timeline::{self, Moment},
        },
        shell::{Page, PageResult, Viewer},
    },
    operation_json::OperationJson,
};

struct Evidence {
    snapshot: Snapshot,
    /// With every event.
    record: OperationHistory,
    bodies: Vec<Body>,
    supplied: Vec<Supplied>,
    efforts: Vec<Effort>,
}

impl Evidence {
    async fn read(app: &App, page: &Page, id: &str) -> PageResult<Self> {
        let snapshot = case::read(app, page, id).await?;
        let mut record = OperationHistory::of(app, &page.reach, &snapshot).await?;
        let reach = page.reach.clone();
        let read = move |connection: &mut _| {
            let operation = &snapshot.operation;
            record.events.retain(|event| event.operation.as_ref() != Some(&operation.id));
            record.events.splice(..0, store::events::page_of(connection, &reach, &operation.id, None, i64::MAX)?);
            let (bodies, supplied) =
                (evidence::bodies(connection, operation)?, evidence::supplied(connection, operation)?);
            let efforts = effort::of_operation(connection, &operation.id)?;
            Ok::<_, DbError>(Self { snapshot, record, bodies, supplied, efforts })
        };
        Ok(app.db.run(read).await?)
    }

    /// Oldest first.
    fn events(&self) -> Vec<(&Event, &Body)> {
        let events: HashMap<_, _> = self.record.events.iter().map(|event| (event.id.as_str(), event)).collect();
        self.bodies.iter().filter_map(|body| Some((*events.get(body.event.as_str())?, body))).collect()
    }
}

#[derive(Template)]
#[template(path = "reports/evidence.html")]
struct EvidencePage<'a> {
    page: &'a Page,
    case: Case<'a>,
    evidence: &'a Evidence,
    timeline: Vec<Moment>,
}

impl EvidencePage<'_> {
    fn has_files(&self, event: &Event) -> bool {
        event.origin.headers.get("content-type").is_some_and(|it| intake::is_multipart(it))
    }

    fn explain<'a>(&'a self, judgement: &'a Judgement) -> Explained<'a> {
        Explained { page: self.page, judgement, is_of_event: false }
    }
}

pub async fn show(viewer: Viewer, id: Path<String>, app: Data<App>) -> PageResult {
    let evidence = Evidence::read(&app, &viewer, &id).await?;
    let case = Case::new(&viewer, &app.config, &evidence.snapshot);
    viewer.show(&EvidencePage {
        page: &viewer,
        case,
        evidence: &evidence,
        timeline: timeline::whole(case, &evidence.record),
    })
}

pub async fn download(viewer: Viewer, id: Path<String>, app: Data<App>) -> PageResult {
    let evidence = Evidence::read(&app, &viewer, &id).await?;
    let Evidence { snapshot, record, supplied, efforts, .. } = &evidence;
    let operation = &snapshot.operation;
    let attempts = operation.stages.iter().flat_map(|stage| stage.attempts.iter().map(move |it| attempt(stage, it)));
    let document = json!({
        "as_of": snapshot.now(),
        "operation": OperationJson::whole(snapshot, &app.door).await?,
        "erased": operation.erased,
        "links": operation.links,
        "events": Value::from_iter(evidence.events().into_iter().map(event)),
        "supplied": Value::from_iter(supplied.iter().map(correction)),
        "versions": Value::from_iter(record.versions.iter().map(version)),
        "attempts": Value::from_iter(attempts),
        "delivery_reports": Value::from_iter(record.receipts.iter().map(receipt)),
        "actions": Value::from_iter(record.audit.iter().map(action)),
        "operator_time": Value::from_iter(efforts.iter().map(time_spent)),
    });
    let name = ContentDisposition::attachment(format!("{}.json", operation.id));
    Ok(HttpResponse::Ok().content_type(mime::APPLICATION_JSON).insert_header(name).body(format!("{document:#}\n")))
}

fn event((event, body): (&Event, &Body)) -> Value {
    json!({
        "id": event.id, "received_at": event.received_at, "outcome": event.outcome, "delivery_id": event.delivery_id,
        "origin": event.origin, "sha256": body.sha256, "body": body.bytes.as_deref().map(String::from_utf8_lossy),
    })
}

fn correction(it: &Supplied) -> Value {
    json!({ "id": it.id, "author": it.author, "created_at": it.created_at, "data": it.data.as_deref().map(parsed) })
}

fn version(it: &StoredVersion) -> Value {
    json!({
        "stage": it.stage, "version": it.number, "digest": it.digest, "author": it.author.name(),
        "author_kind": it.author.kind(), "created_at": it.created_at, "content": it.content,
    })
}

fn attempt(stage: &Stage, it: &Attempt) -> Value {
    let protection = json!({
        "idempotency_window_seconds": it.protection.idempotency_window.map(|window| window.as_secs()),
        "unique_reference": it.protection.unique_reference,
        "settles_within_seconds": it.protection.settles_within.map(|wait| wait.as_secs()),
    });
    json!({
        "id": it.id, "number": it.number, "stage": stage.name, "kind": it.kind, "actor": it.actor.name(),
        "actor_kind": it.actor.kind(), "version": it.version, "started_at": it.started_at, "deadline": it.deadline,
        "ended_at": it.ended_at, "outcome": it.outcome, "cause": it.cause, "late_outcome": it.late_outcome,
        "freed": it.freed, "resend_of": it.resend_of, "protection": protection, "external_id": it.external_id,
        "detail": it.detail,
    })
}

fn receipt(it: &Receipt) -> Value {
    json!({
        "received_at": it.received_at, "stage": it.about.as_ref().map(|(_, stage)| stage), "recipient": it.recipient,
        "delivery": it.delivery, "detail": it.detail, "report": it.evidence,
    })
}

fn action((it, note): &Noted) -> Value {
    json!({
        "at": it.at, "actor": it.actor, "actor_kind": it.actor_kind, "action": it.action, "choice": it.choice,
        "subject": it.subject, "stage": it.stage, "version": it.version, "note": note,
    })
}

fn time_spent(it: &Effort) -> Value {
    json!({ "at": it.at, "account": it.account, "declared": it.declared, "milliseconds": it.millis })
}
