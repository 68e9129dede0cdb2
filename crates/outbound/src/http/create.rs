//! The one write that a reservation buys, and what its answer proves.

use definition::{CONTACT_FIELD, Contacts, Create, Http, Matcher, merge_json};
use reqwest::StatusCode;
use rules::{Cause, Content, Request, SendResult};
use serde_json::{Value, json};
use tokio::time::Instant;

use super::{
    Client,
    gate::Gate,
    lookup::carries,
    oauth::Token,
    reply::{Failure, Reply, fields_of_record, id_in, unshared},
    search::{ResultPage, SearchRequest},
    session::hide_token,
};
use crate::Outgoing;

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
            Err((step, failure)) => return self.unprepared(http, step, &failure),
        };
        let gate = Gate::new(body, deadline);
        let url = self.session.api.address(&request.path);
        let mut write = self.session.request(create.method.clone(), &url, token.as_ref()).body(gate.body());
        if let Some(header) = &http.idempotency_header {
            write = write.header(header, outgoing.key());
        }
        let judged = self.session.replies.ask(write, deadline, |mut reply| {
            hide_token(&mut reply, token.as_ref());
            match reply.status.is_success() {
                true => self.judge_success(create, &reply, &outgoing),
                false => self.judge_failure(http, &reply, token.as_ref()),
            }
        });
        match judged.await {
            Ok(result) => result,
            Err(failure) if gate.withdraw() => self.not_applied(
                Cause::Unreachable,
                &format!("nothing was sent: {}", self.session.explain(&failure)),
                None,
            ),
            Err(Failure::Silence(problem)) => self.unknown(Cause::NoReply, &problem),
            Err(failure) => self.unknown(Cause::UnclearReply, &self.session.explain(&failure)),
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
        let question = SearchRequest::new(&self.session, &contacts.search, &json!({ "email": email }))?;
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
            let link = contacts.attach.render(&json!({ "contact_id": contacts.search.id.first(contact) }));
            link.map(Some).map_err(|gap| Failure::Unusable(gap.to_string()))
        };
        question.ask(&self.session, &contacts.search, deadline, link).await
    }

    /// The write never left, so the only question is whether to try again.
    fn unprepared(&self, http: &Http, step: &str, failure: &Failure) -> SendResult {
        let detail = format!("{step} failed: {}", self.session.explain(failure));
        match failure {
            Failure::Silence(_) | Failure::Unusable(_) => self.not_applied(Cause::Unreachable, &detail, None),
            Failure::Refusal(reply) if is_lasting(reply.status) && !is_deferral(http, reply) => {
                self.not_applied(Cause::Refused, &detail, None)
            }
            Failure::Refusal(reply) => self.not_applied(Cause::Deferred, &detail, Some(reply)),
        }
    }

    fn judge_failure(&self, http: &Http, reply: &Reply, token: Option<&Token>) -> SendResult {
        let words = reply.words(&self.api.error);
        if http.duplicate.iter().any(|matcher| matches(matcher, reply)) {
            self.unknown(Cause::Duplicate, &words)
        } else if self.session.outlived(token, reply) || is_deferral(http, reply) {
            self.not_applied(Cause::Deferred, &words, Some(reply))
        } else if is_lasting(reply.status) {
            self.not_applied(Cause::Refused, &words, None)
        } else {
            self.unknown(Cause::UnclearReply, &words)
        }
    }

    fn judge_success(&self, create: &Create, reply: &Reply, outgoing: &Outgoing) -> SendResult {
        let record = reply.json();
        let unparsed = record.as_ref().err().map(|problem| format!(": {problem}")).unwrap_or_default();
        let record = record.unwrap_or_default();
        let Some(id) = id_in(&record, &create.id) else {
            let problem = format!("the answer has no id at {}{unparsed}. {}", create.id, reply.words(&[]));
            return self.unknown(Cause::UnclearReply, &problem);
        };
        if create.reference.as_ref().is_some_and(|at| !carries(&record, at, &outgoing.reference)) {
            let problem = format!(
                "record {id} was saved without our reference, so no look-up can find it. Resolve it with that id, and \
                 check that the reference field exists and that the API user may edit it"
            );
            return self.unknown(Cause::UnclearReply, &problem);
        }
        let fields = fields_of_record(&outgoing.keep, create.id.holder(&record).unwrap_or(&record));
        SendResult::Confirmed { external_id: Some(id), reply: None, fields }
    }

    fn not_applied(&self, cause: Cause, detail: &str, reply: Option<&Reply>) -> SendResult {
        SendResult::NotApplied {
            cause,
            detail: self.session.detail(detail),
            retry_after: reply.and_then(Reply::retry_after),
        }
    }

    fn unknown(&self, cause: Cause, detail: &str) -> SendResult {
        SendResult::Unknown { cause, detail: self.session.detail(detail) }
    }
}

fn matches(matcher: &Matcher, reply: &Reply) -> bool {
    matcher.matches(reply.status.as_u16(), &reply.body)
}

pub(super) fn is_deferral(http: &Http, reply: &Reply) -> bool {
    reply.status == StatusCode::TOO_MANY_REQUESTS || http.not_applied.iter().any(|matcher| matches(matcher, reply))
}

/// A 408 or a 409 can follow a write that took effect.
pub(super) fn is_lasting(status: StatusCode) -> bool {
    status.is_client_error() && !matches!(status.as_u16(), 408 | 409 | 429)
}
