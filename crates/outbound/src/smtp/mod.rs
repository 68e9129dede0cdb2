//! The `smtp` destination.

mod conversation;
mod wire;

use std::sync::Arc;

use definition::{ProviderTraits, Smtp};
use lettre::transport::smtp::extension::ClientId;
use rules::{Cause, SendResult, Tag};
use tokio::time::Instant;

use self::conversation::{Peer, Reports};
use crate::{GrantStore, Outgoing, ProbeFinding, http::unshared, letter::Posting, sign_in::SignIn, tls::Connector};

const LONGEST_DETAIL: usize = 2000;

pub struct Client {
    peer: Peer,
}

impl Client {
    pub fn new(smtp: &Smtp, grants: Option<&Arc<dyn GrantStore>>) -> Result<Self, String> {
        let peer = Peer {
            name: smtp.ehlo_name.clone().map(ClientId::Domain).unwrap_or_default(),
            connector: Connector::new(&smtp.host, smtp.port, &smtp.authorities),
            sign_in: smtp.login.as_ref().map(|login| SignIn::new(login, &smtp.authorities, grants)).transpose()?,
            smtp: smtp.clone(),
        };
        Ok(Self { peer })
    }

    pub async fn send(&self, outgoing: &Outgoing, posting: Posting<'_>) -> SendResult {
        let tag = Tag::of_send(&outgoing.key(), outgoing.attempt);
        let posting = Posting { headers: self.naming_headers(outgoing, &tag), ..posting };
        // Reports of success would only fill the sender's mailbox if nothing reads them.
        let notify = if self.peer.smtp.mailing.receipts.is_some() { "SUCCESS,FAILURE,DELAY" } else { "FAILURE,DELAY" };
        self.deliver(&posting, Some(Reports { envelope_id: tag, notify }), outgoing.deadline).await
    }

    pub async fn send_notice(&self, posting: &Posting<'_>, deadline: Instant) -> SendResult {
        self.deliver(posting, None, deadline).await
    }

    /// What names this send in the provider's webhooks, its search and the Sent folder, and lets it know a repeat.
    fn naming_headers(&self, outgoing: &Outgoing, tag: &str) -> Vec<(&'static str, String)> {
        let smtp = &self.peer.smtp;
        let traits = ProviderTraits::of(smtp.provider);
        let filled = |value: &str| {
            (value.replace("{tag}", tag).replace("{undotted_tag}", &Tag::undotted(tag)))
                .replace("{key}", &outgoing.key())
                .replace("{reference}", outgoing.reference.as_str())
        };
        let mut headers: Vec<_> = traits.headers.iter().map(|(name, value)| (*name, filled(value))).collect();
        headers.extend(traits.configuration_set_header.zip(smtp.configuration_set.clone()));
        // It outlasts a server that replaces the Message-ID.
        if smtp.sent_folder.is_some() && headers.iter().all(|(name, _)| *name != Tag::HEADER) {
            headers.push((Tag::HEADER, tag.to_owned()));
        }
        headers
    }

    async fn deliver(&self, posting: &Posting<'_>, reports: Option<Reports>, deadline: Instant) -> SendResult {
        let compose = || posting.compose(false).map(|letter| (wire::dot_stuffed(&letter.bytes), letter));
        let mut result = match unshared(posting.size(), compose) {
            Err(error) => {
                SendResult::NotApplied { cause: Cause::Refused, detail: error.to_string(), retry_after: None }
            }
            Ok((data, letter)) => match self.peer.open(deadline).await {
                Ok(conversation) => conversation.deliver(&letter, &data, reports).await,
                Err(unsent) => unsent.into(),
            },
        };
        if let SendResult::Confirmed { reply: Some(words), .. }
        | SendResult::NotApplied { detail: words, .. }
        | SendResult::Unknown { detail: words, .. } = &mut result
        {
            words.truncate(words.floor_char_boundary(LONGEST_DETAIL));
        }
        result
    }

    /// Signs in, and sends nothing.
    pub async fn probe(&self, deadline: Instant) -> Vec<ProbeFinding> {
        let Peer { sign_in, smtp, .. } = &self.peer;
        if sign_in.as_ref().is_some_and(SignIn::is_out_of_reach) {
            return vec![ProbeFinding::Doubt("only `serve` signs in, since that may use up the refresh token".into())];
        }
        let conversation = match self.peer.open(deadline).await {
            Ok(conversation) => conversation,
            Err(unsent) => {
                let text = format!("the mail server: {}", unsent.detail);
                let lasts = unsent.cause == Cause::Refused || unsent.detail.starts_with("the server");
                return vec![if lasts { ProbeFinding::Fault(text) } else { ProbeFinding::Doubt(text) }];
            }
        };
        let accepts = if sign_in.is_some() { ", and accepts the credentials" } else { "" };
        let mut findings = vec![ProbeFinding::Good(format!("the mail server answers{accepts}"))];
        let wants_reports = smtp.mailing.receipts.as_ref().is_some_and(|it| it.provider().is_none());
        if wants_reports && conversation.offers("DSN").is_none() {
            let text = "reports of success: the mail server does not offer DSN, so expect only bounces";
            findings.push(ProbeFinding::Doubt(text.to_owned()));
        }
        conversation.quit();
        findings
    }
}
