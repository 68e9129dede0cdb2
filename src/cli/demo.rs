//! `demo`: the whole product with no configuration, on a scratch database, between practice destinations.

use rules::{TeamName, Teams};
use std::{
    net::{SocketAddr, TcpListener},
    process::ExitCode,
    sync::Arc,
};

use anyhow::Context;
use engine::configuration::LiveConfig;
use store::{Db, embedded::Scratch};
use strum::VariantArray;
use tokio::task::block_in_place;

use super::serve::{RunningServer, stop_signal};
use crate::{
    auth::{self, Role, accounts::NewAccount, tokens::Scope},
    demo::{self, Demo},
};

/// Those of the demo's configuration.
const TEAMS: [&str; 2] = ["sales", "shop"];

#[derive(clap::Args)]
pub struct Args {
    /// The address and port to listen on
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:8080", value_parser = parse_address)]
    listen: SocketAddr,
}

fn parse_address(typed: &str) -> Result<SocketAddr, &'static str> {
    typed
        .trim()
        .replace("localhost:", "127.0.0.1:")
        .parse()
        .or(Err("give an IP address and a port, as in 127.0.0.1:8081"))
}

pub async fn run(Args { listen }: Args) -> anyhow::Result<ExitCode> {
    let listener = TcpListener::bind(listen)
        .with_context(|| format!("cannot listen on {listen} (choose another address with --listen)"))?;
    let interrupted = stop_signal();
    eprintln!("Starting a scratch database and the practice services...");
    let scratch = block_in_place(Scratch::start)?;
    let db = block_in_place(|| scratch.database())?;
    let demo = Arc::new(Demo::start(listener.local_addr()?)?);
    let config = LiveConfig::start(demo.config.clone(), db.clone(), Vec::new()).await?;
    demo.history.write(demo.config.clone(), db.clone()).await?;
    let shown = demo.clone();
    let routes = move |config: &mut _| demo::routes(config, shown.clone());
    let server = RunningServer::start(config, listener, routes)?;
    let reports = tokio::spawn(demo.clone().report_deliveries());

    let show = async {
        let password = add_accounts(&db).await?;
        let token = auth::tokens::add(&db, "demo", Scope::Automate, Teams::All, &auth::command_line()).await?;
        demo.play_all(server.door()).await?;
        println!("{}", welcome(&demo, &password, token.expose()));
        std::future::pending().await
    };
    let ended = tokio::select! {
        failed = show => failed,
        () = interrupted => Ok(ExitCode::SUCCESS),
    };
    reports.abort();
    server.stop().await;
    ended
}

/// One for each role and one for each team, named after it. Gives their password.
async fn add_accounts(db: &Db) -> anyhow::Result<String> {
    let password = demo::fresh_secret();
    for &role in Role::VARIANTS {
        let roles = if role == Role::Admin { Role::VARIANTS.to_vec() } else { vec![role] };
        let (name, email) = (role.to_string(), format!("{role}@example.com"));
        let account = NewAccount { name, email, roles, password: Some(password.clone()), ..NewAccount::default() };
        auth::accounts::add(db, account, &auth::command_line()).await?;
    }
    for team in TEAMS {
        let (name, email, teams) =
            (team.to_owned(), format!("{team}@example.com"), Teams::from_iter([TeamName::new(team)]));
        let (roles, password) = (Role::VARIANTS.to_vec(), Some(password.clone()));
        let account = NewAccount { name, email, roles, teams, password, ..NewAccount::default() };
        auth::accounts::add(db, account, &auth::command_line()).await?;
    }
    Ok(password)
}

fn welcome(demo: &Demo, password: &str, token: &str) -> String {
    let (origin, secret, event) = (demo.origin(), &demo.secret, demo::event(1));
    let file = demo.file().display().to_string();
    format!(
        "
Constancia's demo is ready. Its CRM and mail server are simulated, and its data is sample data.

  Console    {origin}
  Practice   {origin}/practice
  Reports    {origin}/reports
  Sign in    operator, approver, manager, or admin (who has every role)
             sales or shop, who have every role but see only their own team
  Password   {password}
  API token  {token}
  Settings   {file} (change it, then press Reload under Configuration)

Send an event, and then send it again:

  curl {origin}/hooks/quote -H 'Authorization: Bearer {secret}' -H 'Content-Type: application/json' -d '{event}'

Ctrl-C stops the demo and removes its data."
    )
}
