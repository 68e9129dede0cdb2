//! RFC 3464 delivery status notifications. Only their fields count: prose is never guessed at.

use rules::{Delivery, Digest, Tag};

use super::{
    mime::Part,
    outcome::{MOST_RECIPIENTS, RecipientOutcome, Rejected},
};

/// The headers that [`may_be_report`] reads.
pub const TELLING_HEADERS: &str = "Content-Type From Return-Path";

/// Whether a message with these headers is worth downloading. Some servers wrap a report in `multipart/mixed`.
pub fn may_be_report(headers: &[u8]) -> bool {
    let Some(message) = Part::new(headers) else { return false };
    let sender = message.head.from().and_then(|from| from.first()?.address()?.split('@').next()).unwrap_or_default();
    let from_a_server = ["mailer-daemon", "postmaster"].iter().any(|name| sender.eq_ignore_ascii_case(name))
        || message.head.header_raw("Return-Path").is_some_and(|path| path.trim() == "<>");
    from_a_server || message.is("multipart", &["report"])
}

/// Empty for any other message. A report that someone attached to a mail of their own is not read.
pub fn read(bytes: &[u8]) -> Result<Vec<RecipientOutcome>, Rejected> {
    let text = with_plain_line_ends(bytes);
    if !text.contains('\n') && text.contains("message/delivery-status") {
        return Err(Rejected::OneLine);
    }
    let Some(message) = Part::new(text.as_bytes()) else { return Ok(Vec::new()) };
    let parts = message.leaves();
    let status = parts.iter().find(|part| part.is("message", &["delivery-status", "global-delivery-status"]));
    let status = status.map(Part::text).unwrap_or_default();
    let groups = groups(&status);
    let recipients: Vec<_> = groups.iter().filter(|group| group.get("Action").is_some()).collect();
    if recipients.len() > MOST_RECIPIENTS {
        return Err(Rejected::TooManyRecipients);
    }
    let envelope_id = groups.iter().find_map(|group| group.get("Original-Envelope-Id"));
    let tag = envelope_id.and_then(Tag::parse).or_else(|| returned_tag(&message, &parts));
    let heading = groups.first().filter(|group| group.get("Action").is_none()).map(Group::text).unwrap_or_default();
    let identity =
        Digest::of(format!("{:?} {:?} {tag:?} {status}", message.head.message_id(), message.head.date()).as_bytes());
    let read = |group: &Group| {
        let original_recipient = group.get("Original-Recipient").and_then(address);
        let recipient = group.get("Final-Recipient").and_then(address).or(original_recipient)?;
        let detail = group.get("Diagnostic-Code").map(untyped).or(group.get("Status")).unwrap_or_default();
        let evidence = format!("{heading}\n{}", group.text());
        let reading = RecipientOutcome::new(
            identity.as_str(),
            recipient,
            delivery(group.get("Action")?)?,
            detail,
            evidence.trim(),
        );
        Some(RecipientOutcome {
            tag: tag.clone(),
            original_recipient: original_recipient.map(str::to_owned),
            ..reading
        })
    };
    Ok(recipients.into_iter().filter_map(read).collect())
}

/// So that a report is the same report however it was saved or passed on.
fn with_plain_line_ends(bytes: &[u8]) -> String {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    text.trim().replace('\r', if text.contains('\n') { "" } else { "\n" })
}

/// By the action alone: a status of 4.x.x comes with a failure as well as with a delay.
fn delivery(action: &str) -> Option<Delivery> {
    match action.split(|c: char| !c.is_ascii_alphabetic()).next()?.to_ascii_lowercase().as_str() {
        "delivered" => Some(Delivery::Delivered),
        "relayed" | "expanded" => Some(Delivery::Relayed),
        "delayed" => Some(Delivery::Delayed),
        "failed" | "failure" | "expired" => Some(Delivery::Bounced),
        // Such as "deliverable", the answer to a probe that delivers nothing.
        _ => None,
    }
}

/// From the Message-ID of the mail that comes back with the report or, if none does, that the report answers.
fn returned_tag(report: &Part, parts: &[Part]) -> Option<Tag> {
    let returned = parts.iter().find(|part| {
        part.is("message", &["rfc822", "global", "global-headers"]) || part.is("text", &["rfc822-headers"])
    });
    match returned {
        Some(part) => Tag::in_message_id(Part::new(part.text().trim_start().as_bytes())?.head.message_id()?),
        None => Tag::in_message_id(report.head.in_reply_to().as_text()?),
    }
}

/// `rfc822; <someone@example.org>` without its type and brackets.
fn address(field: &str) -> Option<&str> {
    let address = untyped(field);
    let bracketed = address.split_once('<').and_then(|(_, rest)| rest.split_once('>'));
    Some(bracketed.map_or(address, |(inner, _)| inner)).filter(|address| !address.is_empty())
}

fn untyped(field: &str) -> &str {
    field.split_once(';').map_or(field, |(_, value)| value.trim())
}

/// The fields about the message, or about one recipient.
#[derive(Default)]
struct Group<'a>(Vec<(&'a str, String)>);

impl Group<'_> {
    fn get(&self, name: &str) -> Option<&str> {
        self.0.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, value)| value.trim())
    }

    fn text(&self) -> String {
        self.0.iter().map(|(name, value)| format!("{name}: {}\n", value.trim())).collect()
    }
}

fn groups(status: &str) -> Vec<Group<'_>> {
    let (mut groups, mut group) = (Vec::new(), Group::default());
    for line in status.lines() {
        let field = line.split_once(':').filter(|(name, _)| !name.contains(char::is_whitespace));
        // Some servers leave out the blank line between two recipients.
        let repeats = field.is_some_and(|(name, _)| {
            ["Original-Recipient", "Final-Recipient", "Action"].iter().any(|it| it.eq_ignore_ascii_case(name))
                && group.get(name).is_some()
        });
        if (repeats || line.trim().is_empty()) && !group.0.is_empty() {
            groups.push(std::mem::take(&mut group));
        }
        match (field, group.0.last_mut()) {
            (Some((name, value)), _) => group.0.push((name, value.to_owned())),
            (None, Some((_, value))) => value.extend([" ", line.trim()]),
            (None, None) => {}
        }
    }
    groups.push(group);
    groups
}
