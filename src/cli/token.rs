//! `constancia token`: credentials for the API.

use std::process::ExitCode;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use strum::VariantArray;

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
    },
    /// List the tokens' names and scopes
    List,
    /// Refuse a token from now on
    Revoke { name: String },
}

pub async fn run(args: Args, invocation: &super::Invocation) -> anyhow::Result<ExitCode> {
    let database = invocation.database(&invocation.config_without_secrets()?).await?;
    let (db, by) = (&database.db, &auth::command_line());
    match args.command {
        Command::Add { name, scope } => println!("{}", auth::tokens::add(db, &name, scope, by).await?.expose()),
        Command::List => {
            for token in auth::tokens::list(db).await? {
                let state = if token.revoked_at.is_some() { "revoked" } else { "active" };
                println!("{}\t{}\t{state}", token.name, token.scope);
            }
        }
        Command::Revoke { name } => {
            auth::tokens::revoke(db, &name, by).await?;
            println!("Revoked {name}");
        }
    }
    Ok(ExitCode::SUCCESS)
}
