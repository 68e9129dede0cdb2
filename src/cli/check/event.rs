//! What a workflow would make of one event.

use crate::forecast::{Answers, StageForecast, forecast};
use std::path::Path;

use anyhow::{Context, bail, ensure};
use definition::{Config, StageConfig, Workflow};
use intake::{Event, Headers};
use rules::{Content, Draft, Judgement, Prepared, Rule, StagePlan};
use serde_json::Value;

use super::words::print_indented;

const ITEMS_SHOWN: usize = 5;

/// An event from a file, read as `/hooks` would read it.
pub struct Sample {
    pub data: Value,
    pub headers: Headers,
}

impl Sample {
    /// One for each element, if the workflow splits it. Each of `headers` is `Name: value`.
    pub fn read(path: &Path, headers: &[String], workflow: &Workflow) -> anyhow::Result<Vec<Self>> {
        let split = |header: &String| {
            let (name, value) = header.split_once(':').context("write each --header as \"Name: value\"")?;
            Ok((name.trim().to_lowercase(), value.trim().to_owned()))
        };
        let headers: Headers = headers.iter().map(split).collect::<anyhow::Result<_>>()?;
        let body = std::fs::read(path).with_context(|| {
            format!(
                "cannot read {} (save one of the source's JSON bodies in a file, and name it with --event)",
                path.display()
            )
        })?;
        let mut typed = headers.clone();
        // JSON is recognised under this type too.
        let content_type =
            typed.entry("content-type".to_owned()).or_insert("application/x-www-form-urlencoded".to_owned());
        let limit = if intake::is_multipart(content_type) { intake::MULTIPART_LIMIT } else { intake::BODY_LIMIT };
        if body.len() > limit {
            bail!("{} is larger than an event can be: {} MiB", path.display(), limit >> 20);
        }
        // One that was downloaded from the console is an element already.
        let events = match Event::read(workflow, &typed, body.clone()) {
            Ok(event) if Event::is_element(&event.data) => Ok(vec![event]),
            _ => Event::read_all(workflow, &typed, body),
        };
        let events = events.map_err(|error| anyhow::anyhow!("{} is not an event: {error}", path.display()))?;
        ensure!(!events.is_empty(), "{} is a batch with no element in it", path.display());
        Ok(events.into_iter().map(|event| Self { data: event.data, headers: headers.clone() }).collect())
    }
}

/// The name may be left out where there is only one.
pub fn workflow_named<'a>(config: &'a Config, name: Option<&str>) -> anyhow::Result<&'a Workflow> {
    let known = config.workflows.keys().map(String::as_str).collect::<Vec<_>>().join(", ");
    match name {
        Some(name) => {
            config.workflows.get(name).with_context(|| format!("there is no workflow {name}; there are: {known}"))
        }
        None => (config.workflows.values().next().filter(|_| config.workflows.len() == 1))
            .with_context(|| format!("choose a workflow with --workflow; there are: {known}")),
    }
}

/// Prints the key and the stages, and gives the reasons for which the event would be held.
pub fn show(workflow: &Workflow, Sample { data, headers }: &Sample, answers: &Answers) -> anyhow::Result<Vec<String>> {
    println!("\nThe event, in workflow {}", workflow.name);
    match workflow.when.as_ref().map(|condition| (condition.holds(data, headers), condition)) {
        Some((Ok(false), condition)) => {
            println!(
                "  It would be recorded as ignored, since it does not meet: {}",
                with_values(&condition.failure(data, headers))
            );
            return Ok(Vec::new());
        }
        Some((Err(gap), _)) => {
            return Ok(vec![format!("the event would be held (missing_data): in the workflow's when, {gap}")]);
        }
        _ => {}
    }
    let (mut holds, key) = (Vec::new(), intake::key_of(workflow, headers, data)?);
    match &key {
        Some(key) => print_indented([format!("Key: {}", Value::from(key.clone()))]),
        None => holds.push(format!("the event would be held (no_key): it lacks {}", super::words::key_parts(workflow))),
    }
    print_indented(intake::contact_of(workflow, data).map(|contact| format!("Contact: {contact}")));
    println!("  References and the ids of earlier stages are placeholders here.");
    let mut plans = workflow.stages.iter().map(|stage| &stage.plan).filter(|plan| answers.of(&plan.name).is_none());
    if let Some((stage, field)) = plans.find_map(|plan| Some((&plan.name, plan.shape.keep.keys().next()?))) {
        println!(
            "  A template that needs a kept field is shown as it is written. To suppose a value: --field {stage}.{field}=VALUE"
        );
    }
    for (stage, StageForecast { not_before, prepared }) in
        workflow.stages.iter().zip(forecast(workflow, data, key, answers))
    {
        let StagePlan { name, destination, shape, .. } = &stage.plan;
        let prepared = match prepared {
            Ok(prepared) => prepared,
            Err(gap) => {
                holds.push(format!("the event would be held (missing_data): in stage {name}, {gap}"));
                continue;
            }
        };
        println!("\nStage {name}, {} {destination}", if shape.is_read { "reading from" } else { "to" });
        print_indented(shape.after.map(|after| format!("It would wait {} first.", super::words::span(after))));
        print_indented(not_before.map(|time| format!("It would wait until {}.", time.format("%Y-%m-%d %H:%M:%S UTC"))));
        print_indented(describe(stage, prepared));
    }
    Ok(holds)
}

fn describe(stage: &StageConfig, prepared: Option<Prepared>) -> Vec<String> {
    let of_draft = |draft: &Draft| {
        let approval = stage.plan.approval.then(|| "It would wait for an approval.".to_owned());
        draft.judgements.iter().map(explain).chain(approval).chain(lines(draft.content.clone())).collect::<Vec<_>>()
    };
    let listing = match prepared {
        None | Some(Prepared::Wait { .. }) => {
            let logic = stage.template.logic();
            let settings: Vec<_> =
                [&logic.when, &logic.for_each, &logic.once_per].into_iter().flatten().cloned().collect();
            return vec![format!("What it would do depends on an earlier stage's answer: {}", settings.join("; "))];
        }
        Some(Prepared::LeftOut(when)) => return vec![explain(&when)],
        Some(Prepared::One(draft)) => return of_draft(&draft),
        Some(Prepared::Parts(listing)) => listing,
    };
    let (is_list, count) = (stage.plan.shape.for_each, listing.parts().count());
    let mut lines = Vec::from_iter(listing.when.as_ref().map(explain));
    lines.extend(is_list.then(|| format!("It would have one effect for each of {count} items.")));
    for item in listing.items.iter().take(ITEMS_SHOWN) {
        lines.extend(is_list.then(|| format!("Item {}:", item.key)));
        let shared = item.part.iter().filter_map(|part| part.shared_key.as_ref());
        lines.extend(shared.map(|key| format!("It would be sent only if no request has sent it for {key:?}.")));
        lines.extend(item.part.as_ref().map_or_else(|when| vec![explain(when)], |part| of_draft(&part.draft)));
    }
    let rest = listing.items.len().saturating_sub(ITEMS_SHOWN);
    lines.into_iter().chain((rest > 0).then(|| format!("And {rest} more."))).collect()
}

fn explain(judgement: &Judgement) -> String {
    let verdict = match (judgement.rule, judgement.holds) {
        (Rule::When, true) => "It would run, since this holds",
        (Rule::When, false) => "It would be left out, since this does not hold",
        (Rule::Approval, true) => "It would wait for an approval, since this holds",
        (Rule::Approval, false) => "This would ask for no approval, since it does not hold",
    };
    format!("{verdict}: {}", with_values(judgement))
}

fn with_values(judgement: &Judgement) -> String {
    let value =
        |(field, value): &(String, Option<String>)| format!("; {field} is {}", value.as_deref().unwrap_or("missing"));
    format!("{}{}", judgement.expression, judgement.values.iter().map(value).collect::<String>())
}

fn lines(content: Content) -> Vec<String> {
    match content {
        Content::Request(request) => {
            let body = serde_json::from_str::<Value>(&request.body).map_or(request.body, |body| format!("{body:#}"));
            vec![request.path, body]
        }
        Content::Query(query) => [format!("{} {}", query.method, query.path)].into_iter().chain(query.body).collect(),
        Content::Prompt(prompt) => prompt.instructions.into_iter().chain([prompt.text]).collect(),
        Content::Mail(mail) => {
            let mut lines = vec![format!("From: {}", mail.from), format!("To: {}", mail.to.join(", "))];
            lines.extend((!mail.cc.is_empty()).then(|| format!("Cc: {}", mail.cc.join(", "))));
            lines.extend((!mail.bcc.is_empty()).then(|| format!("Bcc: {}", mail.bcc.join(", "))));
            lines.extend((!mail.reply_to.is_empty()).then(|| format!("Reply-To: {}", mail.reply_to.join(", "))));
            lines.extend(mail.attachments.iter().map(|it| format!("Attachment: {} ({} bytes)", it.name, it.size)));
            lines.push(format!("Subject: {}\n\n{}", mail.subject, mail.text));
            lines.extend(mail.html.map(|html| format!("\nHTML:\n{html}")));
            lines
        }
    }
}
