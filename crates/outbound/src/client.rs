//! One destination's client, whichever protocols it speaks.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use definition::{Destination, DestinationKind, MailApi, Receipts};
use rules::{ActionName, Cause, Content, File, Keep, LookupResult, Mail, ReadResult, SendResult, Tag};
use tokio::time::Instant;

use crate::{
    GrantStore, Outgoing, Wanted,
    http::{self, ProbeFinding},
    imap::Mailbox,
    letter::Posting,
    smtp,
};

const PROBE_WAIT: Duration = Duration::from_secs(20);

#[derive(Default)]
pub struct Client {
    /// Creates, looks up, or both.
    http: Option<http::Client>,
    smtp: Option<smtp::Client>,
    /// How `http` sends mail, if it does.
    mail_api: Option<MailApi>,
    sent_folder: Option<Mailbox>,
    reports: Option<Mailbox>,
    actions: BTreeMap<ActionName, Arc<Client>>,
}

impl Client {
    pub fn new(destination: &Destination, grants: Option<&Arc<dyn GrantStore>>) -> Result<Self, String> {
        let only_looks_up = matches!(destination.kind, DestinationKind::External(_));
        let speaks_http = destination.api().is_some() && (!only_looks_up || destination.policy.lookup.is_some());
        let connect =
            |destination, shared| http::Client::new(destination, shared, grants).map_err(|error| error.to_string());
        let mut client = Self { http: speaks_http.then(|| connect(destination, None)).transpose()?, ..Self::default() };
        for (name, action) in &destination.actions {
            let own = Self { http: Some(connect(action, client.http.as_ref())?), ..Self::default() };
            client.actions.insert(name.clone(), Arc::new(own));
        }
        match &destination.kind {
            DestinationKind::Smtp(smtp) => {
                client.smtp = Some(smtp::Client::new(smtp, grants)?);
                client.sent_folder = smtp.sent_folder.as_ref().map(|it| Mailbox::new(&it.imap, grants)).transpose()?;
            }
            DestinationKind::MailApi(api) => client.mail_api = Some(api.clone()),
            _ => {}
        }
        if let Some(Receipts::Imap(imap, _)) = destination.mail_receipts() {
            client.reports = Some(Mailbox::new(imap, grants)?);
        }
        Ok(client)
    }

    /// Itself, or its action's.
    pub fn for_action<'a>(self: &'a Arc<Self>, action: Option<&ActionName>) -> Option<&'a Arc<Self>> {
        action.map_or(Some(self), |action| self.actions.get(action))
    }

    /// Where its delivery reports are read from.
    pub fn reports(&self) -> Option<&Mailbox> {
        self.reports.as_ref()
    }

    /// Gives the files that the kept fields describe as well.
    pub async fn read(&self, question: &Content, keep: &Keep, deadline: Instant) -> (ReadResult, Vec<File>) {
        let mut files = Vec::new();
        let Some(http) = &self.http else {
            let detail = "the destination cannot be read".to_owned();
            return (ReadResult::Failed { cause: Cause::Refused, detail, retry_after: None }, files);
        };
        (Box::pin(http.read(question, keep, &mut files, deadline)).await, files)
    }

    pub async fn send(&self, outgoing: Outgoing) -> SendResult {
        let Content::Mail(mail) = &outgoing.content else {
            return match &self.http {
                Some(http) if self.smtp.is_none() && self.mail_api.is_none() => http.send(outgoing).await,
                _ => wrong_content(),
            };
        };
        // No attempt number: a resend under an idempotency key must have the same bytes.
        let headers = vec![(Tag::HEADER, outgoing.key())];
        let posting =
            Posting { mail, files: &outgoing.files, id: outgoing.key(), date: outgoing.first_sent_at, headers };
        match (&self.smtp, self.http.as_ref().zip(self.mail_api.as_ref())) {
            (Some(smtp), _) => Box::pin(smtp.send(&outgoing, posting)).await,
            (_, Some((http, api))) => Box::pin(http.send_mail(api, &posting, outgoing.deadline)).await,
            _ => wrong_content(),
        }
    }

    /// A notification to staff. It is no stage's effect, so it needs no reservation and asks for no report.
    pub async fn send_notice(&self, mail: &Mail, id: String, timeout: Duration) -> SendResult {
        let (headers, deadline) = (vec![("Auto-Submitted", "auto-generated".to_owned())], Instant::now() + timeout);
        let posting = Posting { mail, files: &[], id, date: chrono::Utc::now(), headers };
        match (&self.smtp, self.http.as_ref().zip(self.mail_api.as_ref())) {
            (Some(smtp), _) => smtp.send_notice(&posting, deadline).await,
            (_, Some((http, api))) => http.send_mail(api, &posting, deadline).await,
            _ => wrong_content(),
        }
    }

    /// Whether its look-up narrows the search by what was sent.
    pub fn looks_by_content(&self) -> bool {
        self.sent_folder.is_some() || self.http.as_ref().is_some_and(http::Client::looks_by_content)
    }

    /// Searches for each reference in turn. Absence needs every search to say so.
    pub async fn lookup(&self, wanted: &Wanted, deadline: Instant) -> LookupResult {
        if let Some(folder) = &self.sent_folder {
            return Box::pin(folder.look_up(wanted, deadline)).await;
        }
        let Some(http) = &self.http else {
            return LookupResult::Inconclusive { detail: "the destination has no look-up".to_owned() };
        };
        if self.mail_api.is_some() && self.looks_by_content() && wanted.sent.is_none() {
            return LookupResult::Inconclusive {
                detail: "without its content, the mail cannot be looked for".to_owned(),
            };
        }
        let mut result = LookupResult::Absent;
        for reference in &wanted.references {
            result = result.and(Box::pin(http.lookup(reference, wanted, deadline)).await);
        }
        result
    }
}

fn wrong_content() -> SendResult {
    let detail = "the destination cannot send this kind of content".to_owned();
    SendResult::NotApplied { cause: Cause::Refused, detail, retry_after: None }
}

/// Reads the live account behind a destination, and creates and sends nothing.
pub async fn probe(destination: &Destination) -> Result<Vec<ProbeFinding>, String> {
    let (client, mut findings) = (Client::new(destination, None)?, Vec::new());
    let deadline = || Instant::now() + destination.policy.timeout.min(PROBE_WAIT);
    if let Some(smtp) = &client.smtp {
        findings.extend(smtp.probe(deadline()).await);
    }
    if let Some(http) = &client.http {
        findings.extend(http.probe().await);
    }
    for (mailbox, what) in [(&client.sent_folder, "the Sent folder"), (&client.reports, "the folder of reports")] {
        if let Some(mailbox) = mailbox {
            findings.push(mailbox.probe(what, deadline()).await);
        }
    }
    Ok(findings)
}
