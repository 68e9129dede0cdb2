//! What the configuration guarantees, in words.

use std::time::Duration;

use definition::{Compare, Destination, DestinationKind, KeyPart, Workflow};
use rules::{Channel, DestinationName, SimilarKeys};
use url::Url;

pub fn span(duration: Duration) -> String {
    // Months and years have no one length, and nobody wrote them.
    match (duration.as_secs() / 86_400, duration.as_millis() % 86_400_000) {
        (days @ 2.., 0) => format!("{days}d"),
        (1, 0) => "24h".to_owned(),
        _ => humantime::format_duration(duration).to_string(),
    }
}

pub fn kind(destination: &Destination) -> String {
    match &destination.kind {
        DestinationKind::Http(http) => {
            let service = destination.preset.as_deref().unwrap_or("http");
            format!("{service} at {}", http.api.address(""))
        }
        DestinationKind::Smtp(smtp) => format!("smtp at {}:{}", smtp.host, smtp.port),
        DestinationKind::MailApi(api) => {
            format!(
                "mail through {} at {}",
                destination.preset.as_deref().unwrap_or("an API"),
                api.http.api.address("")
            )
        }
        DestinationKind::Model(model) => format!("the model {} at {}", model.name, model.api.address("")),
        DestinationKind::External(_) => "external, so the caller performs the effect".to_owned(),
    }
}

pub fn protection(destination: &Destination) -> Vec<String> {
    let (policy, protection) = (&destination.policy, destination.policy.protection);
    if policy.channel == Channel::Model || policy.lacks_create {
        let (timeout, tries) = (span(policy.timeout), policy.retry.attempts);
        return vec![format!(
            "A read has no effect, so it is never in doubt. It has {timeout} to answer, and {tries} tries."
        )];
    }
    let mut remedies = Vec::new();
    if let Some(lookup) = policy.lookup {
        remedies.push(match destination.looks_in_mailbox() {
            true => format!("it is looked for in the Sent folder, up to {} times; a copy confirms it", lookup.attempts),
            false => format!("it is looked up by its reference, up to {} times; a record confirms it", lookup.attempts),
        });
    }
    if protection.unique_reference {
        remedies.push("it can be sent again safely, since the destination refuses a duplicate reference".to_owned());
    }
    if let Some(window) = protection.idempotency_window {
        let is_repeatable = destination.http().is_some_and(|http| http.is_repeatable);
        let why = if is_repeatable { "since a repeat makes no second record" } else { "under its idempotency key" };
        remedies.push(format!("it can be sent again {why}, for {} from the first send", span(window)));
    }
    match protection.settles_within {
        Some(wait) => {
            remedies.push(format!("it can be sent again if still not found {} after its deadline", span(wait)))
        }
        None if policy.lookup.is_some() => {
            let is_resent = protection.unique_reference || protection.idempotency_window.is_some();
            remedies.extend((!is_resent).then(|| "finding nothing proves nothing, and allows no resend".to_owned()));
        }
        None => {}
    }
    let receipts = destination.mail_receipts();
    remedies.extend(receipts.map(|receipts| format!("a delivery report ({}) confirms it", receipts.kind())));
    remedies.extend(destination.message_receipts().map(|_| "a delivery callback confirms it".to_owned()));

    let mut lines = Vec::new();
    if remedies.is_empty() {
        lines.push(
            "No protection: a send whose outcome is unknown is never repeated, and waits for a person.".to_owned(),
        );
        if policy.channel == Channel::Smtp {
            lines.push("A `sent_folder` or `receipts` would settle most such doubts with no person.".to_owned());
        }
        if destination.http().is_some() {
            lines.push("Nothing can find it afterwards, so every lost reply needs someone to look.".to_owned());
        }
    } else {
        lines.push("When a send's outcome is unknown:".to_owned());
        lines.extend(remedies.into_iter().map(|remedy| format!("- {remedy};")));
        lines.push("- otherwise it waits for a person.".to_owned());
    }
    lines.push(format!(
        "A send has {} to answer. One that provably did nothing is tried {} times at most.",
        span(policy.timeout),
        policy.retry.attempts
    ));
    let rest_after = destination.rest_after.filter(|_| policy.channel != Channel::External);
    lines.extend(
        rest_after.map(|count| {
            format!("Once {count} operations in a row have failed there, it rests: the others wait unsent.")
        }),
    );
    if policy.channel == Channel::Smtp && receipts.is_none() {
        lines.push("Without `receipts`, only acceptance is known: never delivery, nor a bounce.".to_owned());
    }
    lines.extend(destination.mailing().map(|it| format!("A mail's attachments may come to {} MB.", it.attachments_mb)));
    lines.extend(destination.rate.map(|rate| {
        let limited = match (policy.channel, rate.shared) {
            (Channel::External, true) => "reservations and look-ups",
            (Channel::External, false) => "look-ups",
            _ => "attempts",
        };
        let among = if rate.shared { "among all servers" } else { "on each server" };
        format!("Its {limited} are limited to {} in {}, {among}.", rate.calls, span(rate.per))
    }));
    lines
}

pub fn callbacks(public_url: &Url, destination: &DestinationName) -> String {
    let warning = match public_url.host_str() {
        Some("localhost" | "127.0.0.1" | "[::1]") => "\nWarning: no service can reach that address. Set `public_url`.",
        _ => "",
    };
    format!("Its callbacks come to {}/receipts/{destination}.{warning}", public_url.as_str().trim_end_matches('/'))
}

pub fn key_parts(workflow: &Workflow) -> String {
    let (sender, spelt) = (&workflow.source.sender, |parts: &Vec<KeyPart>| {
        parts.iter().map(ToString::to_string).collect::<Vec<_>>().join(" + ")
    });
    match &sender.identity_is {
        _ if !workflow.key.is_empty() => spelt(&workflow.key),
        Some(words) => words.clone(),
        None => sender.identity.iter().map(spelt).collect::<Vec<_>>().join(", or else "),
    }
}

pub fn workflow(workflow: &Workflow) -> Vec<String> {
    let mut lines = vec![format!("Key: {}.", key_parts(workflow))];
    lines.extend(workflow.split.iter().map(|split| format!("Each element at {split} is an event of its own.")));
    let in_key = |field: &&String| workflow.key.iter().any(|part| part.batch_field() == Some(field));
    lines.extend(workflow.reads.batch.iter().filter(|field| !field.is_empty() && !in_key(field)).map(|field| {
        format!(r#"Elements that differ only in batch.{field} count as one request. If they are not, add "batch:/{field}" to the key."#)
    }));
    lines.push(match workflow.key.len() {
        0 => "It cannot tell that two different events describe one request: each would run.".to_owned(),
        1 => "It cannot tell apart two requests that reuse the value, nor recognise a retry that gets a new one."
            .to_owned(),
        _ => "It cannot tell apart two real requests that agree in all these parts: the second counts as a repeat."
            .to_owned(),
    });
    if workflow.key.iter().any(|part| Some(part.to_string()) == workflow.contact) && workflow.key.len() == 1 {
        lines.push("Warning: the key is the contact, so one person can make only one request, ever.".to_owned());
    }
    lines.push(match &workflow.compare {
        Compare::AllBut(ignored) if ignored.is_empty() => {
            "A repeat whose data differs in any way is held as a conflict.".to_owned()
        }
        Compare::AllBut(ignored) => {
            format!("A repeat whose data differs outside {} is held as a conflict.", ignored.join(", "))
        }
        Compare::Only(compared) if compared.is_empty() => "A repeat is never a conflict, whatever its data.".to_owned(),
        Compare::Only(compared) => {
            format!("A repeat whose data differs in {} is held as a conflict.", compared.join(", "))
        }
    });
    let treatment = match workflow.similar_keys {
        SimilarKeys::Review => "is held for review",
        SimilarKeys::Distinct => "runs as a request of its own",
    };
    lines.push(format!("A key that differs from another only in case, outer spaces or leading zeros {treatment}."));
    lines.extend(workflow.when.iter().map(|condition| format!("Events are ignored unless: {}", condition.as_str())));
    lines.extend(
        workflow
            .access
            .team
            .iter()
            .map(|team| format!("It belongs to the team {team}. People and tokens of other teams do not see it.")),
    );
    let stages = workflow.stages.iter().map(|stage| {
        let approval = if stage.plan.approval { ", after an approval" } else { "" };
        let way = if stage.plan.shape.is_read { "reading from" } else { "to" };
        format!("{} ({way} {}{approval})", stage.plan.name, stage.plan.destination)
    });
    lines.push(format!("Stages: {}.", stages.collect::<Vec<_>>().join(", then ")));
    for (stage, names) in &workflow.access.approvers {
        let names = Vec::from_iter(names.iter().map(|name| name.as_str())).join(" or ");
        lines.push(format!("Only {names} can approve {stage}, with the role approver."));
    }
    lines
}

/// Text from an event or a service could otherwise drive the terminal.
pub(super) fn print_indented(paragraphs: impl IntoIterator<Item = String>) {
    for paragraph in paragraphs {
        for line in paragraph.lines() {
            println!("  {}", line.replace(|c: char| c.is_control() && c != '\t', "\u{fffd}"));
        }
    }
}
