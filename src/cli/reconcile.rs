//! `reconcile`: compares our record with the destinations'.

use std::{process::ExitCode, time::Duration};

use engine::worker::reconcile::{Agreement, Comparison, compare};
use store::upkeep::ComparedPeriod;

use super::{Invocation, duration, workflow_id};

#[derive(clap::Args)]
pub struct Args {
    /// Compare what was sent in this last stretch of time
    #[arg(long, value_name = "DURATION", default_value = "7d", value_parser = duration)]
    since: Duration,
    /// Only this workflow
    #[arg(long, value_name = "NAME")]
    workflow: Option<String>,
    /// Also put each operation with a missing record in the inbox (a doubled one always goes there)
    #[arg(long)]
    hold: bool,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub async fn run(args: Args, invocation: &Invocation) -> anyhow::Result<ExitCode> {
    let (door, _database) = invocation.door(invocation.config()?).await?;
    let workflow = args.workflow.map(|name| workflow_id(door.config(), &name)).transpose()?;
    let to = door.db().run(store::now).await?;
    let comparison = compare(&door, &ComparedPeriod { from: to - args.since, to, workflow }, args.hold).await?;
    if args.json {
        println!("{}", serde_json::to_string_pretty(&comparison)?);
    } else {
        print(&comparison);
    }
    Ok(if comparison.discrepancies.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn print(comparison: &Comparison) {
    for it in &comparison.discrepancies {
        // The detail holds the destination's words, which must not steer a terminal.
        let detail = it.detail.replace(char::is_control, " ");
        println!("{}  {}  {}  {detail}", it.operation, it.stage, it.verdict);
    }
    let count = |verdict| comparison.discrepancies.iter().filter(|it| it.verdict == verdict).count();
    println!(
        "Stages compared: {}. Missing: {}. Doubled: {}. Still unknown: {}. Could not be checked: {}.",
        comparison.looked_up,
        count(Agreement::Missing),
        count(Agreement::Doubled),
        count(Agreement::StillUnknown),
        count(Agreement::Unchecked),
    );
    if count(Agreement::Missing) > 0 {
        println!(
            "A missing record was deleted, is hidden from our account, or is too new for the destination's search."
        );
    }
    for name in &comparison.not_compared {
        println!("Not compared: {name}, which has no look-up.");
    }
}
