//! Callbacks, signed as Standard Webhooks. Each has a stable id, so one in doubt is sent again.

use std::{sync::Arc, time::Duration};

use data_encoding::BASE64;
use definition::{Callback, Config, webhook_key};
use hmac::{Hmac, KeyInit, Mac};
use outbound::webhook::{TIMEOUT, Webhook};
use rules::{Cause, SendResult};
use serde_json::json;
use sha2::Sha256;
use store::{
    DbError,
    announcements::{self, Announcement, DispatchClaim, DispatchOutcome, Route},
};

use crate::door::Door;

const LEASE: Duration = TIMEOUT.saturating_mul(2);

pub async fn claim(door: &Door, route: Route, limit: usize) -> Result<Vec<DispatchClaim>, DbError> {
    door.db().run(move |connection| announcements::claim_callbacks(connection, &route, limit, LEASE)).await
}

pub async fn send(door: Door, webhook: Arc<Webhook>, claim: DispatchClaim) -> Result<(), DbError> {
    let (config, news) = (door.config(), &claim.announcement);
    let Some(callback) = config.workflow_by_id(&news.workflow).and_then(|it| it.callback.as_ref()) else {
        return Ok(());
    };
    let (route, body) = (Route::Callback(news.workflow.clone()), body(config, news));
    let result = webhook.post(&signed_headers(callback, &news.id, &body), body).await;
    let (attempts, wait) = (callback.retry.attempts, callback.retry.wait(claim.tries, rand::random()));
    let is_gone = matches!(result, SendResult::NotApplied { cause: Cause::Refused, .. });
    let mut problem = None;
    let outcome = match &result {
        SendResult::Confirmed { .. } => Some(DispatchOutcome::Sent),
        SendResult::NotApplied { detail, .. } | SendResult::Unknown { detail, .. } => {
            let given_up = is_gone || claim.tries >= attempts;
            let operation = news.operation.as_ref().map(rules::OperationId::as_str);
            problem = Some(detail.clone());
            tracing::warn!(operation, %route, id = news.id, tries = claim.tries, given_up, detail, "a callback failed");
            given_up.then_some(DispatchOutcome::GivenUp)
        }
    };
    let record = move |connection: &mut _| {
        let claims = [claim];
        match outcome {
            Some(outcome) => announcements::settle(connection, &route, &claims, outcome)?,
            None => announcements::put_back(connection, &route, &claims, wait, attempts)?,
        }
        problem.map_or(Ok(()), |problem| announcements::note_problem(connection, &route, &claims, &problem))
    };
    door.db().run(record).await
}

fn body(config: &Config, news: &Announcement) -> String {
    let data = json!({
        "operation": news.operation,
        "workflow": config.workflow_name(&news.workflow),
        "stage": news.stage,
        "state": news.state,
        "reason": news.reason,
    });
    json!({ "type": format!("operation.{}", news.kind), "timestamp": news.created_at, "data": data }).to_string()
}

fn signed_headers(callback: &Callback, id: &str, body: &str) -> [(&'static str, String); 3] {
    let time = chrono::Utc::now().timestamp();
    let sign = |key: Vec<u8>| {
        let mac = Hmac::<Sha256>::new_from_slice(&key).expect("HMAC takes a key of any length");
        format!("v1,{}", BASE64.encode(&mac.chain_update(format!("{id}.{time}.{body}")).finalize().into_bytes()))
    };
    let signatures: Vec<_> = callback.secrets.iter().filter_map(webhook_key).map(sign).collect();
    [
        ("webhook-id", id.to_owned()),
        ("webhook-timestamp", time.to_string()),
        ("webhook-signature", signatures.join(" ")),
    ]
}
