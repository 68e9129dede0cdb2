//! What a workflow would make of one event.

use std::path::Path;

use anyhow::{Context, bail};
use definition::{Config, Workflow};
use intake::Headers;
use rules::{Content, Opening, Operation, OperationId, PayloadId};
use serde_json::Value;

use super::words::print_indented;

/// An event from a file, read as `/hooks` would read it.
pub struct Sample {
    pub data: Value,
    pub headers: Headers,
}

impl Sample {
    /// Each of `headers` is `Name: value`.
    pub fn read(path: &Path, headers: &[String]) -> anyhow::Result<Self> {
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
        if body.len() > intake::BODY_LIMIT {
            bail!("{} is larger than an event can be: {} MiB", path.display(), intake::BODY_LIMIT >> 20);
        }
        // JSON is recognised under this type too.
        let content_type = headers.get("content-type").map_or("application/x-www-form-urlencoded", String::as_str);
        let (data, _) = intake::parse_body(Some(content_type), &body)
            .map_err(|error| anyhow::anyhow!("{} is not an event: {error}", path.display()))?;
        Ok(Self { data, headers })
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
pub fn show(workflow: &Workflow, Sample { data, headers }: &Sample) -> anyhow::Result<Vec<String>> {
    println!("\nThe event, in workflow {}", workflow.name);
    if let Some(condition) = &workflow.when
        && !condition.holds(data, headers)?
    {
        println!("  It would be recorded as ignored, since it does not meet: {}", condition.as_str());
        return Ok(Vec::new());
    }
    let mut holds = Vec::new();
    let operation =
        pretend_operation(workflow, intake::key_of(workflow, headers, data)?, intake::contact_of(workflow, data));
    match &operation.key {
        Some(key) => print_indented([format!("Key: {}", Value::from(key.clone()))]),
        None => holds.push(format!("the event would be held (no_key): it lacks {}", super::words::key_parts(workflow))),
    }
    print_indented(operation.contact.iter().map(|contact| format!("Contact: {contact}")));
    println!("  References and the ids of earlier stages are placeholders here.");
    for (index, stage) in workflow.stages.iter().enumerate() {
        let name = &stage.plan.name;
        match stage.template.render(data, &operation, index) {
            Ok(content) => {
                println!("\nStage {name}, to {}", stage.plan.destination);
                print_indented(lines(content));
            }
            Err(gap) => holds.push(format!("the event would be held (missing_data): in stage {name}, {gap}")),
        }
    }
    Ok(holds)
}

fn pretend_operation(workflow: &Workflow, key: Option<Vec<String>>, contact: Option<String>) -> Operation {
    let opening = Opening {
        id: OperationId::fresh(Default::default()),
        workflow: workflow.id.clone(),
        workflow_version: None,
        key,
        contact,
        owner: workflow.owner.clone(),
        terms: workflow.terms,
        event: PayloadId::new("evt_check"),
        fingerprint: None,
        stages: workflow.plans(),
    };
    Operation::open(opening, chrono::Utc::now(), Default::default())
}

fn lines(content: Content) -> Vec<String> {
    match content {
        Content::Request(request) => {
            let body = serde_json::from_str::<Value>(&request.body).map_or(request.body, |body| format!("{body:#}"));
            vec![request.path, body]
        }
        Content::Mail(mail) => {
            let mut lines = vec![format!("From: {}", mail.from), format!("To: {}", mail.to.join(", "))];
            lines.extend((!mail.cc.is_empty()).then(|| format!("Cc: {}", mail.cc.join(", "))));
            lines.push(format!("Subject: {}\n\n{}", mail.subject, mail.text));
            lines.extend(mail.html.map(|html| format!("\nHTML:\n{html}")));
            lines
        }
    }
}
