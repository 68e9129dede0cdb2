//! `after-restore`: makes a database that was restored from a backup safe to run, or says that a move lost nothing.

use std::{process::ExitCode, time::Duration};

use diesel::PgConnection;
use store::{
    migrations,
    restores::{self, Declared, RestoreClaim, epochs},
};

use super::{Invocation, data_dir, duration};
use crate::auth;

const MINUTE: &str = "%Y-%m-%d %H:%M UTC";

#[derive(clap::Args)]
pub struct Args {
    /// For how long sources may redeliver events that the backup has forgotten
    #[arg(long, value_name = "DURATION", default_value = "3d", value_parser = duration)]
    window: Duration,
    /// This was a planned move or switchover, and every commit came along: begin no checks, or end those that it began
    #[arg(long, conflicts_with = "window")]
    nothing_lost: bool,
}

pub async fn run(args: Args, invocation: &Invocation) -> anyhow::Result<ExitCode> {
    let folder = invocation.config_without_secrets()?.server.data_dir;
    let location = data_dir::locate(&folder)?;
    let connection = &mut store::connect(&location.url)?;
    let is_empty = !migrations::is_installed(connection)?;
    if is_empty {
        location.allow_empty(&folder)?;
    }
    declare(args, connection)?;
    if is_empty {
        data_dir::announce_empty();
    }
    location.note_use(&folder);
    Ok(ExitCode::SUCCESS)
}

pub(super) fn declare(args: Args, connection: &mut PgConnection) -> anyhow::Result<()> {
    let claim =
        if args.nothing_lost { RestoreClaim::NothingLost } else { RestoreClaim::Restored { window: args.window } };
    match restores::declare(connection, claim, &auth::command_line())? {
        Declared::Raised { unfinished, until } => {
            println!(
                "Unfinished operations: {unfinished}. Each of their unfinished stages counts as unknown when its turn comes."
            );
            println!("So does every stage of an operation that arrives before {}.", until.format(MINUTE));
            println!("You can start the servers now. An admin can end that window early in the console.");
            return Ok(());
        }
        Declared::Adopted => println!("The move is on record as having lost nothing, so no checks begin."),
        Declared::Cleared(epoch) => {
            let seen = if epoch.seen.is_empty() { String::new() } else { format!(" ({})", epoch.seen) };
            println!("Ended the checks that began at {}{seen}.", epoch.began_at.format(MINUTE));
            println!("Approvals that were dropped meanwhile are asked for again.");
        }
        Declared::NothingToClear => println!("The latest move has left no checks to end. Nothing was changed."),
    }
    let now = store::now(connection)?;
    if let Some(window) = epochs::open_window(connection, now)? {
        println!("The checks of an earlier restore go on until {}.", window.until.format(MINUTE));
    }
    Ok(())
}
