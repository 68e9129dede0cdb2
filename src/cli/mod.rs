//! One file a command.

#![expect(clippy::disallowed_methods, reason = "whoever runs a command has the whole database")]

mod after_restore;
mod backup;
mod check;
mod data_dir;
mod demo;
mod drill;
mod erase;
mod import;
mod init;
mod invocation;
mod logging;
mod reconcile;
pub mod serve;
mod teams;
mod token;
mod user;

use std::{path::PathBuf, process::ExitCode};

use anyhow::Context;
use clap::{Parser, Subcommand};

use self::invocation::{duration, workflow_id};

pub use self::invocation::Invocation;

/// Makes automations safe to retry: no effect repeated on a guess, no request dropped.
///
/// DATABASE_URL names a Postgres. Without it, Constancia runs its own. CONSTANCIA_LOG sets the log's level, and
/// CONSTANCIA_LOG_FORMAT=json its format.
#[derive(Parser)]
#[command(name = "constancia", version)]
struct Cli {
    /// The configuration file
    #[arg(long, global = true, value_name = "FILE", default_value = "constancia.toml")]
    config: PathBuf,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Try everything, with practice services and no configuration
    Demo(demo::Args),
    /// Write a commented constancia.toml
    Init(init::Args),
    /// Validate the configuration, and say what protects each destination
    Check(check::Args),
    /// Rehearse faults on one of your workflows, against practice destinations
    Drill(drill::Args),
    /// Run the web server and the workers
    Serve(serve::Args),
    /// Manage the people who sign in to the console
    User(user::Args),
    /// Manage API tokens
    Token(token::Args),
    /// Record keys as done elsewhere, so that they never run here
    Import(import::Args),
    /// Compare our record with the destinations', and list what is missing or doubled
    Reconcile(reconcile::Args),
    /// Write the whole database to a file
    Backup(backup::BackupArgs),
    /// Load a backup into an empty database, and make it safe to run
    Restore(backup::RestoreArgs),
    /// Make a database that was restored by other means safe to run, or say that a planned move lost nothing
    AfterRestore(after_restore::Args),
    /// Remove a person's data, and keep deduplication working
    Erase(erase::Args),
}

pub fn main() -> ExitCode {
    let cli = Cli::parse();
    // `constancia check | head` closes our output, which is no fault to report.
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !panic.payload_as_str().is_some_and(|message| message.starts_with("failed printing to stdout")) {
            report(panic);
        }
    }));
    #[expect(deprecated, reason = "ring has no post-quantum key exchange, but builds with a C compiler alone")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    logging::start().and_then(|()| run(cli)).unwrap_or_else(|error| {
        logging::announce(tracing::Level::ERROR, &format!("{error:#}"));
        ExitCode::FAILURE
    })
}

fn run(cli: Cli) -> anyhow::Result<ExitCode> {
    let invocation = Invocation { config_path: cli.config };
    let runtime = tokio::runtime::Runtime::new().context("cannot start")?;
    let result = runtime.block_on(async {
        match cli.command {
            Command::Demo(args) => demo::run(args).await,
            Command::Init(args) => init::run(args, &invocation).await,
            Command::Check(args) => check::run(args, &invocation).await,
            Command::Drill(args) => drill::run(args, &invocation).await,
            Command::Serve(args) => serve::run(args, &invocation).await,
            Command::User(args) => user::run(args, &invocation).await,
            Command::Token(args) => token::run(args, &invocation).await,
            Command::Import(args) => import::run(args, &invocation).await,
            Command::Reconcile(args) => reconcile::run(args, &invocation).await,
            Command::Backup(args) => backup::backup(args, &invocation).await,
            Command::Restore(args) => backup::restore(args, &invocation).await,
            Command::AfterRestore(args) => after_restore::run(args, &invocation).await,
            Command::Erase(args) => erase::run(args, &invocation).await,
        }
    });
    // A query that still waits for a database that is gone must not keep the process alive.
    runtime.shutdown_background();
    result
}
