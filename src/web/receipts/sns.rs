//! A message from Amazon SNS, which is believed only with the certificate that SNS itself serves.

use std::{
    collections::HashMap,
    sync::{LazyLock, Mutex, PoisonError},
};

use actix_web::http::StatusCode;
use definition::SnsTopic;
use engine::door::fetch_text;
use intake::receipts::{
    Posted,
    sns::{Unverified, Verified, key_in},
};
use tokio::sync::Semaphore;
use url::Url;

use super::{refusal, unauthenticated};
use crate::web::{
    App,
    problem::{Problem, RETRY_AFTER_SECONDS},
    room::BodyQueue,
};

/// SNS has one at a time for each region, and never changes what is at an address.
const MOST_KEYS: usize = 64;

static KEYS: LazyLock<Mutex<HashMap<Url, Vec<u8>>>> = LazyLock::new(Mutex::default);
/// Anyone can name a certificate, so few are fetched at once.
static FETCHES: Semaphore = Semaphore::const_new(4);

pub async fn take(app: &App, route: &BodyQueue, topic: &SnsTopic, message: Unverified) -> Result<Posted, Problem> {
    let (key, own) = (key_at(&message.certificate).await?, topic.clone());
    let readings = match app.room.run(route, true, move || message.verify(&own, &key)).await?.map_err(refusal)? {
        Verified::Reports(readings) => readings,
        Verified::Subscription(address) => {
            fetch_text(&address).await.map_err(|problem| later("the subscription was not confirmed", &problem))?;
            tracing::info!(topic = topic.arn, "the subscription to an SNS topic is confirmed");
            Vec::new()
        }
    };
    Ok(Posted { readings, claim: None })
}

async fn key_at(address: &Url) -> Result<Vec<u8>, Problem> {
    let keys = || KEYS.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(key) = keys().get(address) {
        return Ok(key.clone());
    }
    let _turn = FETCHES.acquire().await;
    let pem = fetch_text(address).await.map_err(|problem| later("SNS's certificate was not fetched", &problem))?;
    let key = key_in(&pem).ok_or_else(|| unauthenticated("the message names something that is no certificate"))?;
    let mut keys = keys();
    if keys.len() >= MOST_KEYS {
        keys.clear();
    }
    keys.insert(address.clone(), key.clone());
    Ok(key)
}

fn later(what: &str, problem: &str) -> Problem {
    tracing::warn!(problem, "{what}");
    Problem::new(StatusCode::SERVICE_UNAVAILABLE, "sns_unavailable", what).retry(Some(RETRY_AFTER_SECONDS))
}
