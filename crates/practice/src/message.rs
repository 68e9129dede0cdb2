//! A message as the practice mail server got it, and the delivery reports that a real server would write about it.

use mail_parser::{MessageParser, MimeHeaders};

use super::http::reference_in;

#[derive(Clone, Debug, Default)]
pub struct Message {
    /// The `MAIL FROM` command, with its parameters.
    pub mail_from: String,
    /// Each accepted `RCPT TO` command, with its parameters.
    pub rcpt_to: Vec<String>,
    /// Without the dots that SMTP added.
    pub raw: Vec<u8>,
}

/// What a delivery report says of one recipient.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReportKind {
    Delivered,
    Relayed,
    Delayed,
    Failed,
}

pub(super) fn address_in(command: &str) -> &str {
    command.split(['<', '>']).nth(1).unwrap_or_default()
}

impl Message {
    /// Each one's name, type and bytes.
    pub fn attachments(&self) -> Vec<(String, String, Vec<u8>)> {
        let describe = |part: &mail_parser::MessagePart| {
            let media = part.content_type().map(|it| format!("{}/{}", it.ctype(), it.subtype().unwrap_or_default()));
            (part.attachment_name().unwrap_or_default().to_owned(), media.unwrap_or_default(), part.contents().to_vec())
        };
        self.parsed().attachments().map(describe).collect()
    }

    pub fn parsed(&self) -> mail_parser::Message<'_> {
        MessageParser::default().parse(&self.raw).unwrap_or_default()
    }

    pub fn sender(&self) -> &str {
        address_in(&self.mail_from)
    }

    pub fn recipients(&self) -> Vec<&str> {
        self.rcpt_to.iter().map(|command| address_in(command)).collect()
    }

    pub fn header(&self, name: &str) -> Option<String> {
        self.parsed().header_raw(name).map(|value| value.trim().to_owned())
    }

    pub fn subject(&self) -> String {
        self.parsed().subject().unwrap_or_default().to_owned()
    }

    pub fn text(&self) -> String {
        self.parsed().body_text(0).unwrap_or_default().into_owned()
    }

    /// Without its angle brackets.
    pub fn message_id(&self) -> String {
        self.parsed().message_id().unwrap_or_default().to_owned()
    }

    /// The reference of the stage that sent it.
    pub fn reference(&self) -> Option<String> {
        reference_in(&self.message_id())
    }

    pub fn envelope_id(&self) -> Option<&str> {
        self.mail_from.split(' ').find_map(|parameter| parameter.strip_prefix("ENVID="))
    }

    /// A whole report message (RFC 3464).
    pub fn report(&self, recipient: &str, report: ReportKind) -> String {
        let (action, status, diagnosis) = match report {
            ReportKind::Delivered => ("delivered", "2.0.0", "250 2.0.0 delivered to the mailbox"),
            ReportKind::Relayed => ("relayed", "2.0.0", "250 2.0.0 passed to the next server"),
            ReportKind::Delayed => ("delayed", "4.4.1", "451 4.4.1 no answer from the next server"),
            ReportKind::Failed => ("failed", "5.1.1", "550 5.1.1 no such mailbox"),
        };
        let envelope = self.envelope_id().map(|id| format!("Original-Envelope-Id: {id}\n")).unwrap_or_default();
        let text = format!(
            "From: MAILER-DAEMON@practice.test\nTo: {sender}\nSubject: Delivery report\nMIME-Version: 1.0\n\
             Content-Type: multipart/report; report-type=delivery-status; boundary=part\n\n\
             --part\nContent-Type: text/plain\n\n{recipient}: {diagnosis}\n\n\
             --part\nContent-Type: message/delivery-status\n\n\
             Reporting-MTA: dns; practice.test\n{envelope}\n\
             Final-Recipient: rfc822; {recipient}\nAction: {action}\nStatus: {status}\n\
             Diagnostic-Code: smtp; {diagnosis}\n\n\
             --part\nContent-Type: text/rfc822-headers\n\nMessage-ID: <{id}>\n\n--part--\n",
            sender = self.sender(),
            id = self.message_id(),
        );
        text.replace('\n', "\r\n")
    }
}
