//! The `smtp` destination.

mod conversation;
mod message;

use std::time::Duration;

use data_encoding::BASE64;
use definition::{Provider, Smtp, Tls};
use lettre::transport::smtp::{
    client::{Certificate, TlsParameters},
    extension::ClientId,
};
use rules::{Cause, Content, Mail, SendResult, Tag};
use serde_json::json;
use tokio::time::Instant;

use self::{
    conversation::{Peer, Reports},
    message::Letter,
};
use crate::Outgoing;

const LONGEST_DETAIL: usize = 2000;

pub struct Client {
    peer: Peer,
}

#[derive(Debug, thiserror::Error)]
#[error("TLS cannot be set up for the mail server: {0}")]
pub struct SetupError(#[from] lettre::transport::smtp::Error);

impl Client {
    pub fn new(smtp: &Smtp) -> Result<Self, SetupError> {
        let mut tls = TlsParameters::builder(smtp.host.clone());
        for authority in &smtp.authorities {
            tls = tls.add_root_certificate(Certificate::from_der(authority.to_vec())?);
        }
        let tls = (smtp.tls != Tls::None).then(|| tls.build()).transpose()?;
        Ok(Self {
            peer: Peer {
                smtp: smtp.clone(),
                name: smtp.ehlo_name.clone().map(ClientId::Domain).unwrap_or_default(),
                tls,
            },
        })
    }

    pub async fn send(&self, outgoing: Outgoing) -> SendResult {
        let Content::Mail(mail) = &outgoing.content else {
            return not_sent(Cause::Refused, "the stage's content is not a mail");
        };
        let tag = Tag::of_send(&outgoing.key(), outgoing.attempt);
        let headers = self.provider_headers(&outgoing, &tag);
        let letter = match message::compose(mail, &outgoing.key(), outgoing.first_sent_at, headers) {
            Ok(letter) => letter,
            Err(error) => return not_sent(Cause::Refused, error),
        };
        // Reports of success would only fill the sender's mailbox if nothing reads them.
        let notify = if self.peer.smtp.receipts.is_some() { "SUCCESS,FAILURE,DELAY" } else { "FAILURE,DELAY" };
        self.deliver(&letter, Some(Reports { envelope_id: tag, notify }), outgoing.deadline).await
    }

    /// What makes the provider name this send in its webhooks and its search, and know a repeat.
    fn provider_headers(&self, outgoing: &Outgoing, tag: &str) -> Vec<(&'static str, String)> {
        match self.peer.smtp.provider {
            None => Vec::new(),
            Some(Provider::Postmark) => vec![
                ("X-PM-Metadata-constancia", tag.to_owned()),
                ("X-PM-Metadata-reference", outgoing.reference.to_string()),
                ("X-PM-KeepID", "true".to_owned()),
            ],
            // No attempt number: a resend must have the same bytes.
            Some(Provider::Resend) => {
                vec![("Resend-Idempotency-Key", outgoing.key()), (Tag::HEADER, outgoing.key())]
            }
            Some(Provider::Mailgun) => vec![("X-Mailgun-Variables", json!({ Tag::FIELD: tag }).to_string())],
            Some(Provider::Sendgrid) => vec![("X-SMTPAPI", json!({ "unique_args": { Tag::FIELD: tag } }).to_string())],
        }
    }

    async fn deliver(&self, letter: &Letter, reports: Option<Reports>, deadline: Instant) -> SendResult {
        let mut result = conversation::deliver(&self.peer, letter, reports, deadline).await;
        if let SendResult::Confirmed { reply: Some(words), .. }
        | SendResult::NotApplied { detail: words, .. }
        | SendResult::Unknown { detail: words, .. } = &mut result
        {
            *words = self.without_password(words).chars().take(LONGEST_DETAIL).collect();
        }
        result
    }

    /// A server may quote the command that it refuses.
    fn without_password(&self, words: &str) -> String {
        let Some(login) = &self.peer.smtp.login else { return words.to_owned() };
        let password = login.password.expose();
        let plain = format!("\0{}\0{password}", login.username.expose());
        let forms = [BASE64.encode(plain.as_bytes()), BASE64.encode(password.as_bytes()), password.to_owned()];
        forms.iter().fold(words.to_owned(), |words, form| words.replace(form, "[secret]"))
    }
}

/// A notification to staff. It is no stage's effect, so it needs no reservation and asks for no report.
pub async fn send_notice(smtp: &Smtp, mail: &Mail, id: &str, timeout: Duration) -> SendResult {
    let deadline = Instant::now() + timeout;
    let headers = vec![("Auto-Submitted", "auto-generated".to_owned())];
    match (Client::new(smtp), message::compose(mail, id, chrono::Utc::now(), headers)) {
        (Ok(client), Ok(letter)) => client.deliver(&letter, None, deadline).await,
        (Err(error), _) => not_sent(Cause::Unreachable, error),
        (_, Err(error)) => not_sent(Cause::Refused, error),
    }
}

fn not_sent(cause: Cause, why: impl ToString) -> SendResult {
    SendResult::NotApplied { cause, detail: why.to_string().chars().take(LONGEST_DETAIL).collect(), retry_after: None }
}
