//! `constancia token`: credentials for the API.

use std::process::ExitCode;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use strum::VariantArray;

use super::teams::{self, TeamArgs};
use crate::auth::{self, tokens::Scope};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Make a token and print it; it cannot be shown again
    Add {
        /// What the audit trail calls whoever uses it
        name: String,
        /// `automate` includes `read`
        #[arg(long, default_value = "read")]
        #[arg(value_parser = PossibleValuesParser::new(Scope::VARIANTS.iter().map(|scope| scope.as_str())).try_map(|scope| scope.parse::<Scope>()))]
        scope: Scope,
        #[command(flatten)]
        teams: TeamArgs,
    },
    /// List the tokens' names, scopes and teams
    List,
    /// Refuse a token from now on
    Revoke { name: String },
}

pub async fn run(args: Args, invocation: &super::Invocation) -> anyhow::Result<ExitCode> {
    let config = invocation.config_without_secrets()?;
    let database = invocation.database(&config).await?;
    let (db, by) = (&database.db, &auth::command_line());
    match args.command {
        Command::Add { name, scope, teams } => {
            println!("{}", auth::tokens::add(db, &name, scope, teams.read(&config), by).await?.expose())
        }
        Command::List => {
            for token in auth::tokens::list(db).await? {
                let state = if token.revoked_at.is_some() { "revoked" } else { "active" };
                println!("{}\t{}\t{state}{}", token.name, token.scope, teams::column(&token.teams));
            }
        }
        Command::Revoke { name } => {
            auth::tokens::revoke(db, &name, by).await?;
            println!("Revoked {name}");
        }
    }
    Ok(ExitCode::SUCCESS)
}
