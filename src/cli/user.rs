//! `constancia user`: people's accounts.

use std::process::ExitCode;

use anyhow::Context;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use engine::door::Door;
use strum::VariantArray;

use crate::auth::{self, Role, accounts::NewAccount};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Add an account
    Add {
        /// What the person signs in with, in any letter case
        name: String,
        /// Where notifications go
        #[arg(long, value_name = "ADDR")]
        email: String,
        /// What the person may do; no role includes another
        #[arg(long = "role", value_name = "ROLE", required = true, num_args = 1.., value_delimiter = ',')]
        #[arg(value_parser = PossibleValuesParser::new(Role::VARIANTS.iter().map(|role| role.as_str())).try_map(|role| role.parse::<Role>()))]
        roles: Vec<Role>,
        #[command(flatten)]
        password: FromStdin,
    },
    /// List the accounts
    List,
    /// Set a new password, and end the person's sign-ins
    Password {
        name: String,
        #[command(flatten)]
        password: FromStdin,
    },
    /// End a person's sign-ins, refuse new ones, and free their cases
    Disable { name: String },
    /// Let a disabled account sign in again
    Enable { name: String },
}

#[derive(clap::Args)]
struct FromStdin {
    /// Read the password from the first line of standard input
    #[arg(long, required = true)]
    password_stdin: bool,
}

impl FromStdin {
    fn read(self) -> anyhow::Result<String> {
        let mut line = String::new();
        std::io::stdin().read_line(&mut line).context("cannot read the password from standard input")?;
        Ok(line.trim_start_matches('\u{feff}').trim_end_matches(['\r', '\n']).to_owned())
    }
}

pub async fn run(args: Args, invocation: &super::Invocation) -> anyhow::Result<ExitCode> {
    let config = invocation.config_without_secrets()?;
    let database = invocation.database(&config).await?;
    let (db, by) = (&database.db, &auth::command_line());
    match args.command {
        Command::Add { name, email, roles, password } => {
            let new = NewAccount { name, email, roles, password: password.read()?, ..NewAccount::default() };
            let account = auth::accounts::add(db, new, by).await?;
            println!("Added {}, who can sign in at {}", account.name, config.server.public_url);
        }
        Command::List => {
            for account in auth::accounts::list(db).await? {
                let roles: Vec<_> = account.roles.iter().map(|role| role.as_str()).collect();
                let state = if account.is_active() { "active" } else { "disabled" };
                println!("{}\t{}\t{}\t{state}", account.name, account.email, roles.join(","));
            }
        }
        Command::Password { name, password } => {
            auth::accounts::reset_password(db, &auth::fold_name(&name), &password.read()?, by).await?;
            println!("Set the password of {name}, and ended their sign-ins");
        }
        Command::Disable { name } => {
            let door = Door::open_for_command(config.into(), db.clone()).await?;
            door.reserve_no_calls();
            auth::accounts::disable(&door, &auth::fold_name(&name), by).await?;
            println!("Disabled {name}, and freed their cases");
        }
        Command::Enable { name } => {
            auth::accounts::enable(db, &auth::fold_name(&name), by).await?;
            println!("Enabled {name}");
        }
    }
    Ok(ExitCode::SUCCESS)
}
