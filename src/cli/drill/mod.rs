//! `drill`: rehearses faults on the user's own workflow, in a scratch database, against practice destinations.

mod cases;
mod plan;
mod rehearsal;
mod report;
mod sample;
mod stand_in;

use std::{fs, path::PathBuf, process::ExitCode};

use anyhow::Context;
use definition::{Config, Workflow};
use store::embedded::Scratch;
use strum::VariantArray;
use tokio::task::block_in_place;

use self::{cases::Case, plan::Plan, rehearsal::Rehearsal, report::Run};
use super::{
    Invocation,
    check::{self, Answers, Sample},
    serve::stop_signal,
};

#[derive(clap::Args)]
pub struct Args {
    /// The workflow to rehearse, if there are several
    #[arg(long, value_name = "NAME")]
    workflow: Option<String>,
    /// An event as the source would send it: JSON, or a URL-encoded form
    #[arg(long, value_name = "FILE")]
    event: PathBuf,
    /// A header that comes with the event, if the key or `when` reads one
    #[arg(long = "header", value_name = "NAME: VALUE")]
    headers: Vec<String>,
    /// Suppose that a stage keeps this value. Also takes a JSON file of stages and their fields
    #[arg(long = "field", value_name = "STAGE.FIELD=VALUE")]
    fields: Vec<String>,
    /// Also write the results, with every attempt, to this file
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
}

pub async fn run(args: Args, invocation: &Invocation) -> anyhow::Result<ExitCode> {
    let config = invocation.config_without_secrets()?;
    let workflow = check::workflow_named(&config, args.workflow.as_deref())?;
    let sample = sample::completed(Sample::read(&args.event, &args.headers, workflow)?.swap_remove(0), workflow)?;
    let plan = Plan::new(workflow, &sample, Answers::read(&args.fields, workflow)?);
    let interrupted = stop_signal();
    eprintln!("Starting a scratch database. Your own data and services are not touched.");
    let scratch = block_in_place(Scratch::start)?;
    let runs = tokio::select! {
        runs = rehearse(&scratch, &config, workflow, &sample, &plan) => runs?,
        () = interrupted => anyhow::bail!("the drill was interrupted"),
    };
    print!("\n{}", report::text(&runs));
    if let Some(path) = &args.json {
        let json = format!("{:#}\n", report::json(&workflow.name, &runs));
        fs::write(path, json).with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(if runs.iter().all(|run| run.passed) { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

async fn rehearse(
    scratch: &Scratch,
    config: &Config,
    workflow: &Workflow,
    sample: &Sample,
    plan: &Plan,
) -> anyhow::Result<Vec<Run>> {
    let mut runs = Vec::new();
    for &case in Case::VARIANTS {
        for stage in case.runs(workflow, plan) {
            let name = stage.map(|at| workflow.stages[at].plan.name.clone());
            eprintln!("Case {}", report::title(case, name.as_ref()));
            let (cast, remark) = case.cast(workflow, plan, stage);
            let mut rehearsal = Rehearsal::begin(scratch, config, cast, plan).await?;
            let verdict = case.play(&mut rehearsal, sample, stage.unwrap_or_default()).await;
            let seen = rehearsal.end().await;
            runs.push(Run::new(case, name, &rehearsal, &seen, verdict.map(|said| said.or(remark))));
        }
        // Every other case would fail for the same cause.
        if !runs[0].passed {
            break;
        }
    }
    Ok(runs)
}
