//! One file a command.

mod check;
mod demo;
mod drill;
mod init;
pub mod serve;
mod token;
mod user;

use std::{io::IsTerminal, path::PathBuf, process::ExitCode};

use anyhow::Context;
use clap::{Parser, Subcommand};
use tracing_subscriber::EnvFilter;

use crate::{
    config::Config,
    store::{Db, embedded::Embedded},
};

/// Makes automations safe to retry: no effect repeated on a guess, no request dropped.
///
/// DATABASE_URL names a Postgres. Without it, Constancia runs its own. CONSTANCIA_LOG sets the log's level.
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
    /// Write a commented constancia.toml
    Init(init::Args),
    /// Validate the configuration, and say what protects each destination
    Check(check::Args),
    /// Run the web server and the workers
    Serve(serve::Args),
    /// Manage the people who sign in to the console
    User(user::Args),
    /// Manage API tokens
    Token(token::Args),
}

/// What every command is given.
pub struct Setting {
    pub config_path: PathBuf,
}

/// A migrated database. If it is the embedded one, it runs until this is dropped.
pub struct Database {
    pub db: Db,
    pub url: String,
    _embedded: Option<Embedded>,
}

impl Setting {
    pub fn config(&self) -> anyhow::Result<Config> {
        Ok(Config::load(&self.config_path)?)
    }

    pub async fn database(&self, config: &Config) -> anyhow::Result<Database> {
        let data_dir = config.server.data_dir.clone();
        let open = move || {
            // Falling back to an empty embedded database would make every old request look new.
            let (url, embedded) = match std::env::var("DATABASE_URL") {
                Err(std::env::VarError::NotPresent) => Embedded::start(&data_dir).map(|it| (it.url(), Some(it)))?,
                Ok(url) if !url.trim().is_empty() => (url.trim().to_owned(), None),
                _ => anyhow::bail!(
                    "DATABASE_URL is set, but to no URL: give it one, or unset it to use the embedded Postgres"
                ),
            };
            Ok(Database { db: Db::open(&url)?, url, _embedded: embedded })
        };
        tokio::task::spawn_blocking(open).await?
    }
}

pub fn main() -> ExitCode {
    let cli = Cli::parse();
    let filter = EnvFilter::try_from_env("CONSTANCIA_LOG").unwrap_or_else(|_| EnvFilter::new("warn,constancia=info"));
    let log = tracing_subscriber::fmt().with_env_filter(filter).with_target(false).with_writer(std::io::stderr);
    log.with_ansi(std::io::stderr().is_terminal()).init();
    #[expect(deprecated, reason = "ring has no post-quantum key exchange, but builds with a C compiler alone")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    run(cli).unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    })
}

fn run(cli: Cli) -> anyhow::Result<ExitCode> {
    let setting = Setting { config_path: cli.config };
    let runtime = tokio::runtime::Runtime::new().context("cannot start")?;
    let result = runtime.block_on(async {
        match cli.command {
            Command::Init(args) => init::run(args, &setting).await,
            Command::Check(args) => check::run(args, &setting).await,
            Command::Serve(args) => serve::run(args, &setting).await,
            Command::User(args) => user::run(args, &setting).await,
            Command::Token(args) => token::run(args, &setting).await,
        }
    });
    // A query that still waits for a database that is gone must not keep the process alive.
    runtime.shutdown_background();
    result
}
