//! The events of each mail provider. One that is not about delivery, such as an open or a click, reads as nothing.

use rules::{
    Delivery::{self, Bounced, Delayed, Delivered, Unconfirmed},
    Digest, Tag,
};
use serde_json::Value;

use super::outcome::{MOST_RECIPIENTS, RecipientOutcome, Rejected};

pub fn postmark(event: &Value) -> Result<Vec<RecipientOutcome>, Rejected> {
    let delivery = match (required(event, "/RecordType")?, text(event, "/Type").unwrap_or_default()) {
        // The recipient's filter calls it spam, and so has it.
        ("Delivery", _) | ("Bounce", "SpamNotification") => Delivered,
        ("Bounce", "Transient" | "DnsError") => Delayed,
        // Postmark files these answers as bounces, though nothing failed.
        (
            "Bounce",
            "AutoResponder" | "Subscribe" | "Unsubscribe" | "AddressChange" | "ChallengeVerification" | "OpenRelayTest",
        ) => return Ok(Vec::new()),
        ("Bounce", "SpamComplaint") | ("SpamComplaint", _) => Unconfirmed,
        ("Bounce", _) => Bounced,
        _ => return Ok(Vec::new()),
    };
    let recipient = required(event, "/Recipient").or_else(|_| required(event, "/Email"))?;
    let tag = custom_field(&event["Metadata"]);
    Ok(vec![reading(event, tag, recipient, delivery, &["/Type", "/Details"])])
}

pub fn resend(event: &Value) -> Result<Vec<RecipientOutcome>, Rejected> {
    let delivery = match required(event, "/type")? {
        "email.sent" | "email.complained" => Unconfirmed,
        "email.delivery_delayed" => Delayed,
        "email.delivered" => Delivered,
        "email.bounced" => bounce_of_ses(&event["data"]["bounce"]),
        "email.failed" if text(event, "/data/failed/reason").is_some_and(|why| !why.contains("recipient")) => {
            Delivery::Unsent
        }
        "email.failed" | "email.suppressed" => Bounced,
        _ => return Ok(Vec::new()),
    };
    let header = |name| header_among(&event["data"]["headers"], name);
    let message_ids = [text(event, "/data/message_id"), header("Message-ID")];
    let tag = header(Tag::HEADER).and_then(Tag::parse);
    let tag = tag.or_else(|| Tag::parse_undotted(event["data"]["tags"][Tag::FIELD].as_str()?));
    let tag = tag.or_else(|| message_ids.into_iter().flatten().find_map(Tag::in_message_id));
    let recipients = event["data"]["to"].as_array().ok_or(Rejected::Lacks("/data/to"))?;
    let words = ["/type", "/data/bounce/message", "/data/failed/reason"];
    let each = recipients.iter().filter_map(Value::as_str).map(rules::bare_address);
    let external_id = text(event, "/data/email_id").filter(|id| tag.is_none() && id.len() < 256).map(str::to_owned);
    let readings = readings(event, tag, &each.collect::<Vec<_>>(), delivery, &words)?.into_iter();
    Ok(readings.map(|reading| RecipientOutcome { external_id: external_id.clone(), ..reading }).collect())
}

/// Amazon SES, which Resend passes on, files an out-of-office answer as a transient bounce of no particular kind.
/// So it does a real failure that quotes no refusal. Unless it says which it is, it counts as dropped, which the
/// delivery that goes with every automatic reply outranks.
fn bounce_of_ses(bounce: &Value) -> Delivery {
    const AUTOMATIC: [&str; 6] =
        ["out of office", "out of the office", "automatic reply", "auto reply", "autoreply", "auto respon"];
    let first = |names: [&str; 2]| names.into_iter().find_map(|name| bounce[name].as_str());
    let is_code = |word: &str| word.len() >= 3 && word.starts_with(['4', '5']);
    let words = text(bounce, "/message").unwrap_or_default().split(|c: char| !c.is_ascii_digit() && c != '.');
    let recipients = bounce["bouncedRecipients"].as_array().into_iter().flatten();
    let is_diagnosed = |it: &Value| {
        ["/diagnosticCode", "/diagnosticCode/0", "/status"].iter().any(|pointer| text(it, pointer).is_some())
    };
    let is_vague = first(["type", "bounceType"]) == Some("Transient")
        && first(["subType", "bounceSubType"]).is_none_or(|kind| kind == "General")
        && !words.into_iter().any(is_code)
        && !recipients.chain([bounce]).any(is_diagnosed);
    let said = text(bounce, "/message").unwrap_or_default().to_lowercase().replace('-', " ");
    match is_vague {
        false => Bounced,
        true if AUTOMATIC.iter().any(|words| said.contains(words)) => Unconfirmed,
        true => Delivery::Unsent,
    }
}

/// In a list of names and values.
fn header_among<'a>(headers: &'a Value, name: &str) -> Option<&'a str> {
    let mut headers = headers.as_array()?.iter();
    text(headers.find(|header| text(header, "/name").is_some_and(|it| it.eq_ignore_ascii_case(name)))?, "/value")
}

pub fn ses(event: &Value) -> Result<Vec<RecipientOutcome>, Rejected> {
    let kind = text(event, "/eventType").or(text(event, "/notificationType")).unwrap_or_default();
    let (delivery, list) = match kind {
        "Send" => (Unconfirmed, "/mail/destination"),
        "Delivery" => (Delivered, "/delivery/recipients"),
        "DeliveryDelay" => (Delayed, "/deliveryDelay/delayedRecipients"),
        "Bounce" => (bounce_of_ses(&event["bounce"]), "/bounce/bouncedRecipients"),
        "Complaint" => (Unconfirmed, "/complaint/complainedRecipients"),
        // It found a virus.
        "Reject" => (Delivery::Unsent, "/mail/destination"),
        _ => return Ok(Vec::new()),
    };
    let tag = event["mail"]["tags"][Tag::FIELD][0].as_str().and_then(Tag::parse_undotted);
    let tag = tag.or_else(|| Tag::parse(header_among(&event["mail"]["headers"], Tag::HEADER)?));
    let listed = event.pointer(list).and_then(Value::as_array).ok_or(Rejected::Lacks(list))?.iter();
    let recipients = listed.filter_map(|it| it.as_str().or(text(it, "/emailAddress"))).map(rules::bare_address);
    let words = [
        "/eventType",
        "/notificationType",
        "/bounce/bounceSubType",
        "/bounce/bouncedRecipients/0/diagnosticCode",
        "/delivery/smtpResponse",
        "/deliveryDelay/delayType",
        "/reject/reason",
    ];
    readings(event, tag, &recipients.collect::<Vec<_>>(), delivery, &words)
}

/// One event, or a list of them.
pub fn brevo(body: &Value) -> Result<Vec<RecipientOutcome>, Rejected> {
    let read = |event: &Value| {
        let delivery = match text(event, "/event")? {
            "request" | "spam" => Unconfirmed,
            "deferred" => Delayed,
            "delivered" => Delivered,
            "error" => Delivery::Unsent,
            "soft_bounce" | "hard_bounce" | "blocked" | "invalid_email" => Bounced,
            _ => return None,
        };
        let tag = text(event, "/X-Mailin-custom").and_then(Tag::parse);
        let tag = tag.or_else(|| Tag::in_message_id(text(event, "/message-id")?));
        Some(reading(event, tag, text(event, "/email")?, delivery, &["/event", "/reason"]))
    };
    match body {
        Value::Array(events) => Ok(events.iter().filter_map(read).collect()),
        one => required(one, "/event").map(|_| Vec::from_iter(read(one))),
    }
}

pub fn mailgun(event: &Value) -> Result<Vec<RecipientOutcome>, Rejected> {
    let delivery = match (required(event, "/event")?, text(event, "/severity")) {
        ("accepted" | "complained", _) => Unconfirmed,
        ("failed", Some("temporary")) => Delayed,
        ("delivered", _) => Delivered,
        ("failed" | "rejected", _) => Bounced,
        _ => return Ok(Vec::new()),
    };
    let tag = custom_field(&event["user-variables"])
        .or_else(|| Tag::in_message_id(text(event, "/message/headers/message-id")?));
    // A rejection is of the whole message, and may name no recipient of its own.
    let recipients: Vec<&str> = match required(event, "/recipient") {
        Ok(recipient) => vec![recipient],
        Err(lacks) => event["message"]["recipients"].as_array().ok_or(lacks)?.iter().flat_map(Value::as_str).collect(),
    };
    let words = ["/event", "/delivery-status/message", "/delivery-status/description", "/reject/reason"];
    readings(event, tag, &recipients, delivery, &words)
}

/// One odd event does not fail its batch, which SendGrid would then send again for a day.
pub fn sendgrid(batch: &Value) -> Result<Vec<RecipientOutcome>, Rejected> {
    let read = |event: &Value| {
        let delivery = match text(event, "/event")? {
            "processed" | "spamreport" => Unconfirmed,
            "deferred" => Delayed,
            "delivered" => Delivered,
            "bounce" | "dropped" => Bounced,
            _ => return None,
        };
        let tag = custom_field(event).or_else(|| Tag::in_message_id(text(event, "/smtp-id")?));
        Some(reading(event, tag, text(event, "/email")?, delivery, &["/event", "/reason", "/response"]))
    };
    Ok(batch.as_array().ok_or(Rejected::Lacks("a list of events"))?.iter().filter_map(read).collect())
}

/// Whatever the order of the fields.
pub fn digest(event: &Value) -> Digest {
    let mut event = event.clone();
    event.sort_all_objects();
    Digest::of(event.to_string().as_bytes())
}

fn readings(
    event: &Value,
    tag: Option<Tag>,
    recipients: &[&str],
    delivery: Delivery,
    words: &[&str],
) -> Result<Vec<RecipientOutcome>, Rejected> {
    if recipients.len() > MOST_RECIPIENTS {
        return Err(Rejected::TooManyRecipients);
    }
    Ok(recipients.iter().copied().map(reader(event, tag, delivery, words)).collect())
}

fn reading(event: &Value, tag: Option<Tag>, recipient: &str, delivery: Delivery, words: &[&str]) -> RecipientOutcome {
    reader(event, tag, delivery, words)(recipient)
}

/// Goes through the event once, however many recipients it names.
fn reader(
    event: &Value,
    tag: Option<Tag>,
    delivery: Delivery,
    words: &[&str],
) -> impl Fn(&str) -> RecipientOutcome + use<> {
    let detail: Vec<_> = words.iter().filter_map(|pointer| text(event, pointer)).collect();
    let detail =
        detail.join(": ").split_whitespace().take(super::outcome::LONGEST_DETAIL).collect::<Vec<_>>().join(" ");
    let identity = text(event, "/sg_event_id").map_or_else(|| digest(event).to_string(), str::to_owned);
    // Indented, a deep event can be a hundred times its size. Writing stops when this is full.
    let mut start = std::io::Cursor::new([0; super::outcome::LONGEST_EVIDENCE * char::MAX.len_utf8()]);
    let _ = serde_json::to_writer_pretty(&mut start, event);
    let evidence = String::from_utf8_lossy(&start.get_ref()[..start.position() as usize]).into_owned();
    move |recipient| RecipientOutcome {
        tag: tag.clone(),
        ..RecipientOutcome::new(&identity, recipient, delivery, &detail, &evidence)
    }
}

/// A header's name may change case on its way to becoming a field's.
fn custom_field(fields: &Value) -> Option<Tag> {
    let (_, value) = fields.as_object()?.iter().find(|(name, _)| name.eq_ignore_ascii_case(Tag::FIELD))?;
    Tag::parse(value.as_str()?)
}

fn text<'a>(event: &'a Value, pointer: &str) -> Option<&'a str> {
    event.pointer(pointer)?.as_str().filter(|text| !text.is_empty())
}

fn required<'a>(event: &'a Value, pointer: &'static str) -> Result<&'a str, Rejected> {
    text(event, pointer).ok_or(Rejected::Lacks(pointer))
}
