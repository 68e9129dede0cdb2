//! The one write that a reservation buys.

use definition::{BodyEncoding, CONTACT_FIELD, Contacts, Http, merge_json};
use rules::{Cause, Content, Request, SendResult};
use serde_json::{Value, json};
use tokio::time::Instant;

use super::{
    Client, form,
    gate::Gate,
    judge::Write,
    reply::{Failure, unshared},
    search::{ResultPage, SearchRequest},
    session::{JSON, hide_token},
};
use crate::{Outgoing, oauth::Token};

impl Client {
    pub async fn send(&self, outgoing: Outgoing) -> SendResult {
        let (Some(http @ Http { create: Some(create), .. }), Content::Request(request)) =
            (&self.http, &outgoing.content)
        else {
            return self.not_applied(Cause::Refused, "this destination cannot send this kind of content", None);
        };
        let reference = &outgoing.reference;
        let protection = self.policy.protection;
        let carried = request.body.contains(reference.as_str()) || request.path.contains(reference.as_str());
        if !carried && (protection.unique_reference || protection.settles_within.is_some()) {
            let problem =
                format!("the content must carry the reference {reference}, or a repeat could not be detected");
            return self.not_applied(Cause::Refused, &problem, None);
        }

        let deadline = outgoing.deadline.min(Instant::now() + self.policy.timeout);
        let (token, body) = match self.prepare(http, request, deadline).await {
            Ok(prepared) => prepared,
            Err((step, failure)) => return self.unprepared(step, &failure),
        };
        let (body, content_type) = match create.encoding {
            BodyEncoding::Json => (body, JSON),
            BodyEncoding::Form | BodyEncoding::RepeatedForm => {
                match unshared(body.len(), || serde_json::from_str(&body).map(|it| form::encode(&it, create.encoding)))
                {
                    Ok(form) => (form, form::CONTENT_TYPE),
                    Err(error) => return self.not_applied(Cause::Refused, &error.to_string(), None),
                }
            }
        };
        let (gate, url, token) = (Gate::new(body, deadline), self.api.secret_address(&request.path), token.as_ref());
        let mut write = self.session.request(create.method.clone(), &url, token, content_type).body(gate.body());
        if let Some(header) = &http.idempotency_header {
            write = write.header(header, outgoing.key());
        }
        let judged = self.session.replies.ask(write, deadline, |mut reply| {
            hide_token(&mut reply, token);
            self.judge(&Write { create, request, outgoing: &outgoing, token }, &reply)
        });
        judged.await.unwrap_or_else(|failure| self.unanswered(gate, &failure))
    }

    pub(super) fn unanswered(&self, gate: Gate, failure: &Failure) -> SendResult {
        match failure {
            _ if gate.withdraw() => {
                self.not_applied(Cause::Unreachable, &format!("nothing was sent: {}", self.explain(failure)), None)
            }
            Failure::Silence(problem) => self.unknown(Cause::NoReply, problem),
            _ => self.unknown(Cause::UnclearReply, &self.explain(failure)),
        }
    }

    /// The reads that come before the write. A failure names its step.
    async fn prepare(
        &self,
        http: &Http,
        request: &Request,
        deadline: Instant,
    ) -> Result<(Option<Token>, String), (&'static str, Failure)> {
        let signing_in = |failure| ("signing in", failure);
        let token = self.session.token(deadline).await.map_err(signing_in)?;
        let parsed = unshared(request.body.len(), || {
            request.body.contains(CONTACT_FIELD).then(|| serde_json::from_str::<Value>(&request.body).ok())
        });
        let Some(mut body) = parsed.flatten() else { return Ok((token, request.body.clone())) };
        let email = body.as_object_mut().and_then(|fields| fields.shift_remove(CONTACT_FIELD));
        if let Some((contacts, email)) = http.contacts.as_ref().zip(email.as_ref().and_then(Value::as_str)) {
            let link = self
                .contact_link(contacts, email, deadline)
                .await
                .map_err(|failure| ("finding the contact", failure))?;
            merge_json(&mut body, link.unwrap_or_default());
        }
        // The search may have renewed the token.
        let token = self.session.token(deadline).await.map_err(signing_in)?;
        Ok((token, unshared(request.body.len(), move || body.to_string())))
    }

    /// None unless exactly one contact has the address: two people can share one, and we do not guess.
    pub(super) async fn contact_link(
        &self,
        contacts: &Contacts,
        email: &str,
        deadline: Instant,
    ) -> Result<Option<Value>, Failure> {
        let question = SearchRequest::new(&self.api, &contacts.search, &json!({ "email": email }))?;
        let has_address = |record: &&Value| {
            contacts
                .email
                .all(record)
                .into_iter()
                .filter_map(Value::as_str)
                .any(|known| known.eq_ignore_ascii_case(email))
        };
        let link = |page: &ResultPage| {
            let [contact] = page.records.iter().filter(has_address).collect::<Vec<_>>()[..] else { return Ok(None) };
            let link = contacts
                .attach
                .render(&json!({ "contact_id": contacts.search.id.as_ref().and_then(|id| id.first(contact)) }));
            link.map(Some).map_err(|gap| Failure::Unusable(gap.to_string()))
        };
        self.search(&question, &contacts.search, deadline, link).await
    }

    /// The write never left, so the only question is whether to try again.
    pub(super) fn unprepared(&self, step: &str, failure: &Failure) -> SendResult {
        let detail = format!("{step} failed: {}", self.explain(failure));
        match failure {
            Failure::Silence(_) | Failure::Unusable(_) => self.not_applied(Cause::Unreachable, &detail, None),
            Failure::Refusal(reply) if self.is_refusal(reply) => self.not_applied(Cause::Refused, &detail, None),
            Failure::Refusal(reply) => self.not_applied(Cause::Deferred, &detail, Some(reply)),
        }
    }
}
