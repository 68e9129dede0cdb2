//! One person's repeat of one form is answered as the first was, and does nothing.
//!
//! The answer is kept sealed by a secret made from the browser's cookie and the form's fields, so the database alone
//! cannot give up a token or a link that it shows.

use std::time::{Duration, Instant};

use actix_web::{
    HttpMessage, HttpRequest, HttpResponse,
    body::{self, BoxBody},
    dev::ServiceResponse,
    http::StatusCode,
};
use askama::Template;
use serde::{Deserialize, Serialize};
use store::{
    Db,
    kept_forms::{self, Turn},
};

use super::{Page, PageError, PageResult};
use crate::auth::Credential;

/// The hidden field that tells one showing of a form from another.
pub(super) const FORM_ID: &str = "form_id";
/// After this, whoever was answering the first has died. The repeat is then judged by what it says that it saw.
const PATIENCE: Duration = Duration::from_secs(20);
const LOOK_EVERY: Duration = Duration::from_millis(50);

#[derive(Clone, Serialize, Deserialize)]
pub struct Answer {
    is_redirect: bool,
    headers: Vec<(String, String)>,
    body: String,
}

/// It may hold a secret.
impl std::fmt::Debug for Answer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Answer")
    }
}

impl Answer {
    pub(super) fn response(&self) -> HttpResponse {
        let mut response = HttpResponse::build(if self.is_redirect { StatusCode::SEE_OTHER } else { StatusCode::OK });
        for (name, value) in &self.headers {
            response.append_header((name.as_str(), value.as_str()));
        }
        response.body(self.body.clone())
    }
}

/// On the request that is the first of its form.
struct Claim(Credential);

/// On a response that is the result of a change, though it is no redirect.
struct IsResult;

impl Page {
    /// What was sent is no form of ours, so nobody is there to be asked twice.
    pub fn is_from_script(&self) -> bool {
        self.sent(FORM_ID).is_none()
    }

    /// For a result that no address can show again, such as a new secret.
    pub fn show_result(&self, template: &impl Template) -> PageResult {
        let mut response = self.show(template)?;
        response.extensions_mut().insert(IsResult);
        Ok(response)
    }
}

/// Fails with [`PageError::Repeated`] unless this request is the one to do what the form asks.
pub(super) async fn claim(db: &Db, request: &HttpRequest, secret: Credential) -> PageResult<()> {
    let began = Instant::now();
    loop {
        let digest = secret.digest();
        match db.run(move |connection| kept_forms::claim(connection, &digest)).await? {
            Turn::Waiting if began.elapsed() < PATIENCE => tokio::time::sleep(LOOK_EVERY).await,
            Turn::First | Turn::Waiting => {
                request.extensions_mut().insert(Claim(secret));
                return Ok(());
            }
            Turn::Answered(sealed) => {
                let answer = secret.unseal(sealed).and_then(|json| serde_json::from_slice(&json).ok());
                return Err(answer.map_or(PageError::Forged, PageError::Repeated));
            }
        }
    }
}

/// Keeps the answer to a form that did its work. One that was refused may be sent again.
pub(super) async fn remember(db: &Db, response: ServiceResponse) -> ServiceResponse {
    let claim = response.request().extensions_mut().remove::<Claim>();
    let Some(Claim(secret)) = claim else { return response };
    let is_redirect = response.status() == StatusCode::SEE_OTHER && response.response().error().is_none();
    let is_done = is_redirect || response.response().extensions().contains::<IsResult>();
    let digest = secret.digest();
    let (response, kept) = if is_done {
        let (request, response) = response.into_parts();
        let (head, body) = response.into_parts();
        let bytes = body::to_bytes(body).await.unwrap_or_default();
        let headers = head.headers().iter().filter_map(|(name, it)| Some((name.to_string(), it.to_str().ok()?.into())));
        let answer = Answer { is_redirect, headers: headers.collect(), body: String::from_utf8_lossy(&bytes).into() };
        let sealed = secret.seal(serde_json::json!(answer).to_string().into_bytes());
        let kept = db.run(move |connection| kept_forms::answer(connection, &digest, &sealed)).await;
        (ServiceResponse::new(request, head.set_body(BoxBody::new(bytes))), kept)
    } else {
        (response, db.run(move |connection| kept_forms::forget(connection, &digest)).await)
    };
    kept.unwrap_or_else(|error| tracing::warn!(%error, "a form's answer was not kept"));
    response
}
