//! `check`: validates the configuration, and says what it guarantees. It sends nothing.

mod event;
mod shapes;
mod sign_in;
mod unset;
mod words;

use std::{path::PathBuf, process::ExitCode};

use anyhow::bail;
use definition::Destination;
use engine::door;

use self::words::print_indented;
use super::Invocation;

pub(super) use crate::forecast::{Answers, StageForecast, forecast};
pub(super) use event::{Sample, workflow_named};

const ELEMENTS_SHOWN: usize = 5;

#[derive(clap::Args)]
pub struct Args {
    /// An event, as JSON or as a URL-encoded form: show its key, and what would run, wait or be left out
    #[arg(long, value_name = "FILE")]
    event: Option<PathBuf>,
    /// The workflow that receives the event, if there are several
    #[arg(long, value_name = "NAME", requires = "event")]
    workflow: Option<String>,
    /// A header that comes with the event
    #[arg(long = "header", value_name = "NAME: VALUE", requires = "event")]
    headers: Vec<String>,
    /// Suppose that a stage keeps this value. Also takes a JSON file of stages and their fields
    #[arg(long = "field", value_name = "STAGE.FIELD=VALUE", requires = "event")]
    fields: Vec<String>,
    /// Check the file alone: ask no destination, and accept environment variables that are not set
    #[arg(long)]
    offline: bool,
}

pub async fn run(args: Args, invocation: &Invocation) -> anyhow::Result<ExitCode> {
    let (config, unset) = invocation.config_and_unset()?;
    let trial = args.event.map(|path| {
        let workflow = workflow_named(&config, args.workflow.as_deref())?;
        anyhow::Ok((workflow, Sample::read(&path, &args.headers, workflow)?))
    });
    let trial = trial.transpose()?;
    println!("{} is valid.", invocation.config_path.display());
    if config.has_include && config.files.len() == 1 {
        println!("  Its `include` matches no file.");
    }
    for file in config.files.iter().skip(1) {
        println!("  It includes {}", file.display());
    }

    let mut problems = Vec::new();
    for (name, destination) in &config.destinations {
        // A preset brings kinds of record that an account need not be ready for.
        let used = config.actions_used(name);
        let is_shown =
            |action| used.contains(&action) || destination.preset.is_none() || used.is_empty() && action.is_none();
        let actions =
            destination.actions.iter().map(|(action, it)| (Some(action), format!("{name}, action {action}"), it));
        for (_, title, it) in
            [(None, name.to_string(), destination)].into_iter().chain(actions).filter(|it| is_shown(it.0))
        {
            println!("\nDestination {title}: {}", words::kind(it));
            print_indented(words::protection(it));
            print_indented(it.message_receipts().map(|_| words::callbacks(&config.server.public_url, name)));
            if unset.is_empty() {
                let found = inspect(it, args.offline).await;
                problems.extend(found.into_iter().map(|problem| format!("destination {title}: {problem}")));
            }
        }
    }
    for (name, workflow) in &config.workflows {
        let public_url = config.server.public_url.as_str().trim_end_matches('/');
        let secret = if workflow.source.sender.proof.is_in_address() { "/SECRET" } else { "" };
        println!("\nWorkflow {name}: {} events at {public_url}/hooks/{name}{secret}", workflow.source.kind);
        print_indented(words::workflow(workflow));
        print_indented(shapes::explain(workflow));
        let unusable = workflow.source.unusable_secret().filter(|_| unset.is_empty());
        problems.extend(unusable.map(|problem| format!("workflow {name}: {problem}")));
    }
    if config.workflows.is_empty() {
        println!("\nThere is no workflow, so no event can be taken.");
    }
    if config.notifications.is_none() {
        println!("\nNobody is notified of work that waits for a person: there is no [notifications] section.");
    }
    if let Some(notifications) = &config.notifications {
        if notifications.webhook.is_some() && !config.teams().is_empty() {
            println!(
                "\nThe notifications' `webhook` hears of every team. For one team's own channel, use `team_webhooks`."
            );
        }
        let unknown = notifications.team_webhooks.keys().filter(|team| !config.teams().contains(team));
        problems.extend(
            unknown.map(|team| format!("notifications.team_webhooks names {team}, which is no workflow's team")),
        );
    }
    problems.extend(sign_in::explain(&config, args.offline).await);
    if let Some((workflow, samples)) = trial {
        if workflow.split.is_some() {
            println!("\nEvents in the file: {}. Up to {ELEMENTS_SHOWN} are shown.", samples.len());
        }
        for sample in samples.iter().take(ELEMENTS_SHOWN) {
            problems.extend(event::show(workflow, sample, &Answers::read(&args.fields, workflow)?)?);
        }
    }

    for (what, names) in unset::to_do(&unset) {
        match args.offline {
            true => println!("\nBefore `serve`, {what}: {names}"),
            false => problems.push(format!("{what}, or check the file alone with --offline: {names}")),
        }
    }
    if !problems.is_empty() {
        println!();
        bail!("{}", problems.join("\nerror: "));
    }
    Ok(ExitCode::SUCCESS)
}

/// Prints what the live service says, and gives the problems.
async fn inspect(destination: &Destination, offline: bool) -> Vec<String> {
    let mut problems = Vec::new();
    let unusable = destination.mail_receipts().and_then(|receipts| receipts.unusable_secret());
    problems.extend(unusable.map(|problem| format!("receipts: {problem}")));
    if offline {
        return problems;
    }
    match door::probe(destination).await {
        Ok(findings) => {
            print_indented(findings.iter().map(ToString::to_string));
            problems.extend(findings.iter().filter_map(|finding| finding.fault()).map(str::to_owned));
        }
        Err(problem) => problems.push(problem.to_string()),
    }
    problems
}
