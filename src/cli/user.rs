//! `constancia user`: people's accounts.

use definition::Config;
use std::process::ExitCode;

use anyhow::Context;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use engine::door::Door;
use strum::VariantArray;

use super::teams::{self, TeamArgs};
use crate::auth::{
    self, Credential, Role,
    accounts::{Changes, NewAccount},
};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Add an account
    Add {
        #[command(flatten)]
        person: Person,
        #[command(flatten)]
        password: FromStdin,
    },
    /// Add an account, and print a one-time link with which the person chooses how they sign in
    Invite(Person),
    /// Print a one-time link that resets how a person signs in. With passwords off, it can also sign them in once
    Link { name: String },
    /// List the accounts
    List,
    /// Set a new password, and end the person's sign-ins and connections to providers
    Password {
        name: String,
        #[command(flatten)]
        password: FromStdin,
    },
    /// Set the teams whose work a person sees, and free their other cases
    #[command(group = clap::ArgGroup::new("reach").args(["names", "all"]).required(true))]
    Teams {
        name: String,
        #[command(flatten)]
        teams: TeamArgs,
        /// Let them see every workflow
        #[arg(long)]
        all: bool,
    },
    /// End a person's sign-ins, refuse new ones, and free their cases
    Disable { name: String },
    /// Let a disabled account sign in again
    Enable { name: String },
}

#[derive(clap::Args)]
struct Person {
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
    teams: TeamArgs,
}

impl Person {
    fn into_account(self, config: &Config) -> NewAccount {
        let Self { name, email, roles, teams } = self;
        NewAccount { name, email, roles, teams: teams.read(config), ..NewAccount::default() }
    }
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
        Command::Add { person, password } => {
            let new = NewAccount { password: Some(password.read()?), ..person.into_account(&config) };
            let account = auth::accounts::add(db, new, by).await?;
            println!("Added {}, who can sign in at {}", account.name, config.server.public_url);
            warn_if_passwords_are_off(&config);
        }
        Command::Invite(person) => {
            print_link(&config, &auth::links::invite(db, person.into_account(&config), by).await?.1)
        }
        Command::Link { name } => print_link(&config, &auth::links::make(db, &auth::fold_name(&name), by).await?),
        Command::List => {
            for account in auth::accounts::list(db).await? {
                let roles: Vec<_> = account.roles.iter().map(|role| role.as_str()).collect();
                let state = if account.is_active() { "active" } else { "disabled" };
                println!(
                    "{}\t{}\t{}\t{state}{}",
                    account.name,
                    account.email,
                    roles.join(","),
                    teams::column(&account.teams)
                );
            }
        }
        Command::Password { name, password } => {
            auth::accounts::reset_password(db, &auth::fold_name(&name), &password.read()?, by).await?;
            println!("Set the password of {name}, and ended their sign-ins and any connections to providers");
            warn_if_passwords_are_off(&config);
        }
        Command::Teams { name, teams, all } => {
            let teams = teams.read(&config);
            let seen = if all { "every workflow".to_owned() } else { format!("only the workflows of: {teams}") };
            let changes = Changes { teams: Some(teams), ..Changes::default() };
            auth::accounts::update(&quiet_door(config, db).await?, &auth::fold_name(&name), changes, by).await?;
            println!("{name} now sees {seen}");
        }
        Command::Disable { name } => {
            auth::accounts::disable(&quiet_door(config, db).await?, &auth::fold_name(&name), by).await?;
            println!("Disabled {name}, and freed their cases");
        }
        Command::Enable { name } => {
            auth::accounts::enable(db, &auth::fold_name(&name), by).await?;
            println!("Enabled {name}");
        }
    }
    Ok(ExitCode::SUCCESS)
}

/// For changing owners. The servers make any calls that follow.
async fn quiet_door(config: Config, db: &store::Db) -> anyhow::Result<Door> {
    let door = Door::open_for_command(config.into(), db.clone()).await?;
    door.reserve_no_calls();
    Ok(door)
}

/// The link stands alone on standard output, for a script to take.
fn print_link(config: &Config, token: &Credential) {
    eprintln!("Pass this link on privately. It works once, within three days:");
    println!("{}", auth::links::address(&config.server, token));
}

fn warn_if_passwords_are_off(config: &Config) {
    if !config.sign_in.passwords {
        eprintln!("warning: passwords are turned off in [sign_in]. `constancia user link NAME` lets the person in.");
    }
}
