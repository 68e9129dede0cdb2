//! What any content must satisfy before it is frozen, whether a template, a person or a token wrote it.

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};
use rules::{Content, Gap, Mail, Request};
use serde_json::Value;

use super::mailbox::{clean_mailbox, is_address};

/// In a request's body, the address of the contact to link. The client puts the link itself in its place.
pub const CONTACT_FIELD: &str = "$contact_email";

const NOT_IN_A_PATH: &AsciiSet = &CONTROLS.add(b' ').add(b'"').add(b'#').add(b'<').add(b'>').add(b'\\');

/// Validates content, and gives it the one form in which it is stored and sent.
pub fn check_content(content: Content) -> Result<Content, Gap> {
    match content {
        Content::Request(request) => {
            let body = serde_json::from_str::<Value>(request.body.trim_start_matches('\u{feff}'))
                .map_err(|error| unfit("body", &format!("it is not JSON: {error}")))?;
            checked_request(&request.path, &body)
        }
        Content::Mail(mail) => checked_mail(mail),
        Content::Query(_) | Content::Prompt(_) => Err(unfit("content", "only its templates write what a read asks")),
    }
}

fn unfit(setting: &str, problem: &str) -> Gap {
    Gap::Unrenderable { setting: setting.to_owned(), problem: problem.to_owned() }
}

pub(super) fn checked_request(path: &str, body: &Value) -> Result<Content, Gap> {
    if !body.is_object() {
        return Err(unfit("body", "it must be a JSON object"));
    }
    if body.get(CONTACT_FIELD).is_some_and(|email| !email.as_str().is_some_and(is_address)) {
        return Err(Gap::InvalidAddress { field: CONTACT_FIELD.to_owned() });
    }
    Ok(Content::Request(Request { path: checked_path(path)?, body: body.to_string() }))
}

pub(super) fn checked_path(path: &str) -> Result<String, Gap> {
    let path = utf8_percent_encode(path.trim(), NOT_IN_A_PATH).to_string();
    let mut segments = path.split('?').take(1).flat_map(|path| path.split('/'));
    let climbs = segments.any(|segment| matches!(&*percent_decode_str(segment).decode_utf8_lossy(), "." | ".."));
    if climbs || !(path.is_empty() || path.starts_with('/')) {
        return Err(unfit("path", "it must begin with a slash, and no part of it can be `.` or `..`"));
    }
    Ok(path)
}

pub(super) fn checked_mail(mail: Mail) -> Result<Content, Gap> {
    let invalid = |field: &str| Gap::InvalidAddress { field: field.to_owned() };
    let mailboxes = |field: &str, entries: &[String]| {
        let filled = entries.iter().filter(|entry| !entry.trim().is_empty());
        filled.map(|entry| clean_mailbox(entry).ok_or_else(|| invalid(field))).collect::<Result<Vec<_>, _>>()
    };
    let to = mailboxes("to", &mail.to)?;
    if to.is_empty() {
        return Err(invalid("to"));
    }
    Ok(Content::Mail(Mail {
        from: clean_mailbox(&mail.from).ok_or_else(|| invalid("from"))?,
        to,
        cc: mailboxes("cc", &mail.cc)?,
        subject: one_line(&mail.subject),
        text: clean_lines(&mail.text),
        html: mail.html.as_deref().filter(|html| !html.trim().is_empty()).map(clean_lines),
        reply_to: mailboxes("reply_to", &mail.reply_to)?,
        bcc: mailboxes("bcc", &mail.bcc)?,
        attachments: mail.attachments,
    }))
}

pub(super) fn one_line(text: &str) -> String {
    let is_break = |c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}');
    text.split(is_break).map(str::trim).filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" ")
}

fn clean_lines(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n").replace('\0', "\u{fffd}")
}
