//! What an answer proves.

use definition::{Create, Expression, Matcher, ReplyPlace};
use percent_encoding::percent_decode_str;
use reqwest::StatusCode;
use rules::{Cause, Reference, Request, SendResult};
use serde_json::Value;

use super::{
    Client,
    reply::{Failure, Reply, fields_of_record, id_in, is_fit_id},
};
use crate::{Outgoing, oauth::Token};

/// The write that an answer is to.
pub(super) struct Write<'a> {
    pub create: &'a Create,
    pub request: &'a Request,
    pub outgoing: &'a Outgoing,
    pub token: Option<&'a Token>,
}

impl Client {
    pub(super) fn judge(&self, write: &Write, reply: &Reply) -> SendResult {
        let failure = self.failure_in(reply, write.create.succeeded.as_ref(), write.token, &write.request.body);
        failure.unwrap_or_else(|| self.judge_success(write, reply))
    }

    /// None if it is the success that the destination declares. `sent` is the text that it may quote.
    pub(super) fn failure_in(
        &self,
        reply: &Reply,
        succeeded: Option<&Expression>,
        token: Option<&Token>,
        sent: &str,
    ) -> Option<SendResult> {
        let (verdicts, duplicate) = (&self.api.verdicts, self.http.as_ref().and_then(|http| http.duplicate.as_ref()));
        let lists = [&verdicts.not_applied, &verdicts.refused, &verdicts.unclear];
        let listed = || reply.listed_in(lists.into_iter().flatten().chain(duplicate));
        if !reply.status.is_success() || succeeded.is_some_and(|it| !reply.fulfils(it)) {
            return Some(self.judge_failure(duplicate, token, reply));
        }
        // A success may quote what was sent, and a customer can have written anything there.
        let is_echo = |it: &Matcher| it.field.is_none() && it.body_contains.iter().any(|it| sent.contains(it));
        Some(match succeeded.map_or_else(listed, |_| None)? {
            matcher if is_echo(matcher) => self.unknown(Cause::UnclearReply, &reply.words(&verdicts.error)),
            _ => self.judge_failure(duplicate, token, reply),
        })
    }

    pub(super) fn judge_failure(
        &self,
        duplicate: Option<&Matcher>,
        token: Option<&Token>,
        reply: &Reply,
    ) -> SendResult {
        let words = reply.words(&self.api.verdicts.error);
        if reply.listed_in(duplicate).is_some() {
            self.unknown(Cause::Duplicate, &words)
        } else if reply.listed_in(&self.api.verdicts.unclear).is_some() {
            self.unknown(Cause::UnclearReply, &words)
        } else if self.session.outlived(token, reply) || self.is_deferral(reply) {
            self.not_applied(Cause::Deferred, &words, Some(reply))
        } else if self.is_refusal(reply) {
            self.not_applied(Cause::Refused, &words, None)
        } else {
            self.unknown(Cause::UnclearReply, &words)
        }
    }

    fn judge_success(&self, Write { create, outgoing, .. }: &Write, reply: &Reply) -> SendResult {
        let whole = reply.json().unwrap_or(&Value::Null);
        let lacking = |what: String| self.unknown(Cause::UnclearReply, &format!("{what}. {}", reply.words(&[])));
        let (id, record) = match &create.id {
            None => (None, whole),
            Some(ReplyPlace::Header(name)) => match reply.header(name).and_then(|value| last_segment(&value)) {
                Some(id) => (Some(id), whole),
                None => return lacking(format!("the answer has no id in the header {name}")),
            },
            Some(ReplyPlace::Body(at)) => match id_in(whole, at) {
                Some(id) => (Some(id), at.holder(whole).unwrap_or(whole)),
                None => {
                    let unparsed = reply.json().err().map(|problem| format!(": {problem}")).unwrap_or_default();
                    return lacking(format!("the answer has no id at {at}{unparsed}"));
                }
            },
        };
        if create.reference.as_ref().is_some_and(|at| !is_among(&at.all(whole), &outgoing.reference)) {
            let problem = format!(
                "record {} was saved without our reference, so no look-up can find it. Resolve it with that id, and \
                 check that the reference field exists and that the API user may edit it",
                id.unwrap_or_default()
            );
            return self.unknown(Cause::UnclearReply, &problem);
        }
        SendResult::Confirmed { external_id: id, reply: None, fields: fields_of_record(&outgoing.keep, record) }
    }

    /// Nothing was done, and it is worth trying again.
    pub(super) fn is_deferral(&self, reply: &Reply) -> bool {
        let verdicts = &self.api.verdicts;
        let is_usual = reply.status == StatusCode::TOO_MANY_REQUESTS && reply.listed_in(&verdicts.refused).is_none();
        is_usual || reply.listed_in(&verdicts.not_applied).is_some()
    }

    /// Nothing was done, and another try would end the same. A 408 or a 409 can follow a write that took effect.
    pub(super) fn is_refusal(&self, reply: &Reply) -> bool {
        let is_usual = reply.status.is_client_error() && !matches!(reply.status.as_u16(), 408 | 409 | 429);
        (is_usual || reply.listed_in(&self.api.verdicts.refused).is_some()) && !self.is_deferral(reply)
    }

    /// Of an answer to a request that changes nothing. It may quote any words, so only a field tells a failure.
    pub(super) fn document(&self, reply: Reply, succeeded: Option<&Expression>) -> Result<Value, Failure> {
        let verdicts = &self.api.verdicts;
        let lists = [&verdicts.refused, &verdicts.not_applied, &verdicts.unclear];
        let failures = lists.into_iter().flatten().filter(|it| it.field.is_some());
        let has_failed = reply.listed_in(failures).is_some() || succeeded.is_some_and(|it| !reply.fulfils(it));
        if has_failed { Err(reply.into_refusal()) } else { reply.success_json() }
    }

    /// In words that are fit to be stored.
    pub(super) fn explain(&self, failure: &Failure) -> String {
        self.session.detail(&match failure {
            Failure::Silence(problem) | Failure::Unusable(problem) => problem.clone(),
            Failure::Refusal(reply) => reply.words(&self.api.verdicts.error),
        })
    }

    pub(super) fn not_applied(&self, cause: Cause, detail: &str, reply: Option<&Reply>) -> SendResult {
        let retry_after = reply.and_then(|reply| reply.retry_after(&self.api.verdicts));
        SendResult::NotApplied { cause, detail: self.session.detail(detail), retry_after }
    }

    pub(super) fn unknown(&self, cause: Cause, detail: &str) -> SendResult {
        SendResult::Unknown { cause, detail: self.session.detail(detail) }
    }
}

pub(super) fn is_among(values: &[&Value], reference: &Reference) -> bool {
    values.iter().any(|value| *value == reference.as_str())
}

/// Of an address. Any other value is taken whole.
pub(super) fn last_segment(value: &str) -> Option<String> {
    let value = value.trim();
    let id = match value.starts_with('/') || value.contains("://") {
        true => {
            let path = value.split(['?', '#']).next()?.trim_end_matches('/');
            percent_decode_str(path.rsplit('/').next()?).decode_utf8().ok()?.into_owned()
        }
        false => value.to_owned(),
    };
    Some(id).filter(|id| is_fit_id(id))
}
