//! The `mail_api` destination. One request sends the mail, or one saves a draft and a second sends that.

use data_encoding::BASE64;
use definition::{Create, JsonFields, MailApi, MailEncoding, ReplyPlace};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use reqwest::Method;
use rules::{Cause, SendResult, Tag};
use serde_json::{Value, json};
use tokio::time::Instant;

use super::{
    Client,
    gate::Gate,
    reply::{Failure, Reply, id_in, unshared},
    session::{JSON, hide_token},
};
use crate::letter::{Posting, Unsendable};

/// One request, and how its success is known.
struct Post<'a> {
    method: Method,
    path: String,
    body: String,
    content_type: &'static str,
    key: Option<(&'a String, &'a String)>,
    create: Option<&'a Create>,
    /// The mail's words, which an answer may quote however they were encoded.
    words: &'a str,
}

impl Client {
    pub async fn send_mail(&self, api: &MailApi, posting: &Posting<'_>, deadline: Instant) -> SendResult {
        let Some(create) = &api.http.create else {
            return self.not_applied(Cause::Refused, "it has no `create`", None);
        };
        let encode = || match &api.encoding {
            MailEncoding::Mime => posting.compose(true).map(|letter| (BASE64.encode(&letter.bytes), "text/plain")),
            MailEncoding::Json(fields) => as_json(posting, fields).map(|body| (body.to_string(), JSON)),
        };
        let (body, content_type) = match unshared(posting.size(), encode) {
            Ok(encoded) => encoded,
            Err(error) => return self.not_applied(Cause::Refused, &error.to_string(), None),
        };
        let (method, path) = (create.method.clone(), create.path.source().to_owned());
        let key = api.http.idempotency_header.as_ref().map(|header| (header, &posting.id));
        let words = &json!(posting.mail).to_string();
        let post = Post { method, path, body, content_type, key, create: Some(create), words };
        let created = self.post(post, deadline).await;
        let Some(path) = &api.send_draft else { return created };
        match created {
            SendResult::Confirmed { external_id: Some(draft), .. } => {
                self.send_draft(path, draft, words, deadline).await
            }
            // At worst this leaves a draft, which nothing will ever send.
            SendResult::Confirmed { .. } => self.not_applied(Cause::Deferred, "the draft was given no id", None),
            SendResult::Unknown { detail, .. } => {
                self.not_applied(Cause::Deferred, &format!("saving the draft failed: {detail}"), None)
            }
            not_applied => not_applied,
        }
    }

    async fn send_draft(&self, path: &str, draft: String, words: &str, deadline: Instant) -> SendResult {
        let path = path.replace(MailApi::DRAFT_ID, &utf8_percent_encode(&draft, NON_ALPHANUMERIC).to_string());
        let post = Post {
            method: Method::POST,
            path,
            body: String::new(),
            content_type: JSON,
            key: None,
            create: None,
            words,
        };
        match self.post(post, deadline).await {
            SendResult::Confirmed { reply, fields, .. } => {
                SendResult::Confirmed { external_id: Some(draft), reply, fields }
            }
            SendResult::Unknown { cause, detail } => {
                self.unknown(cause, &format!("sending the draft {draft}: {detail}"))
            }
            not_applied => not_applied,
        }
    }

    async fn post(&self, post: Post<'_>, deadline: Instant) -> SendResult {
        let token = match self.session.token(deadline).await {
            Ok(token) => token,
            Err(failure) => return self.unprepared("signing in", &failure),
        };
        let (url, token) = (self.api.secret_address(&post.path), token.as_ref());
        let request = self.session.request(post.method, &url, token, post.content_type);
        // A request with no body takes effect by its head, which no gate can hold back or vouch for.
        let gate = (!post.body.is_empty()).then(|| Gate::new(post.body, deadline));
        let request = match &gate {
            Some(gate) => request.body(gate.body()),
            None if Instant::now() < deadline => request.header(reqwest::header::CONTENT_LENGTH, 0),
            None => return self.not_applied(Cause::Unreachable, "the time ran out before the draft was sent", None),
        };
        let request = post.key.into_iter().fold(request, |request, (header, key)| request.header(header, key));
        let mut is_unreached = false;
        let asking = async { request.send().await.inspect_err(|error| is_unreached = error.is_connect()) };
        let judged = self.session.replies.hear(asking, deadline, |mut reply| {
            hide_token(&mut reply, token);
            let succeeded = post.create.and_then(|create| create.succeeded.as_ref());
            self.failure_in(&reply, succeeded, token, post.words).unwrap_or_else(|| self.accepted(post.create, &reply))
        });
        let judged = judged.await;
        judged.unwrap_or_else(|failure: Failure| match gate {
            Some(gate) => self.unanswered(gate, &failure),
            None if is_unreached => {
                self.not_applied(Cause::Unreachable, &format!("nothing was sent: {}", self.explain(&failure)), None)
            }
            None => self.unknown(Cause::NoReply, &self.explain(&failure)),
        })
    }

    fn accepted(&self, create: Option<&Create>, reply: &Reply) -> SendResult {
        let external_id = match create.and_then(|create| create.id.as_ref()) {
            None => Some(None),
            Some(ReplyPlace::Header(name)) => {
                reply.header(name).and_then(|it| super::judge::last_segment(&it)).map(Some)
            }
            Some(ReplyPlace::Body(at)) => reply.json().ok().and_then(|json| id_in(json, at)).map(Some),
        };
        let Some(external_id) = external_id else {
            return self.unknown(Cause::UnclearReply, &format!("the answer has no id. {}", reply.words(&[])));
        };
        SendResult::Confirmed { external_id, reply: Some(format!("HTTP {}", reply.status)), fields: Default::default() }
    }
}

fn as_json(posting: &Posting, fields: &JsonFields) -> Result<Value, Unsendable> {
    let named = |parts: Vec<(&str, Value)>| -> Value {
        let given = parts.into_iter().filter(|(_, it)| !it.is_null() && it.as_array().is_none_or(|it| !it.is_empty()));
        given.filter_map(|(part, value)| Some((fields.name_of(part)?, value))).collect()
    };
    let attachments = posting.attachments()?.into_iter().map(|(attachment, bytes)| {
        named(vec![
            ("attachment_name", json!(attachment.name)),
            ("attachment_type", json!(attachment.media_type)),
            ("attachment_content", BASE64.encode(bytes).into()),
        ])
    });
    let mail = posting.mail;
    Ok(named(vec![
        ("from", json!(mail.from)),
        ("to", json!(mail.to)),
        ("cc", json!(mail.cc)),
        ("bcc", json!(mail.bcc)),
        ("reply_to", json!(mail.reply_to)),
        ("subject", json!(mail.subject)),
        ("text", json!(mail.text)),
        ("html", json!(mail.html)),
        ("headers", posting.headers.iter().cloned().collect()),
        ("tags", json!([{ "name": Tag::FIELD, "value": Tag::undotted(&posting.id) }])),
        ("attachments", attachments.collect()),
    ]))
}
