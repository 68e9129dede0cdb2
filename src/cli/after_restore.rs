//! `after-restore`: makes a database that was restored from a backup safe to run.

use std::{process::ExitCode, time::Duration};

use futures_util::future::try_join_all;

use super::{Setting, duration};
use crate::{
    auth,
    rules::Command,
    store::{self, DbError, audit, installation, transaction::atomically, upkeep},
};

const PAGE: i64 = 256;

#[derive(clap::Args)]
pub struct Args {
    /// For how long sources may redeliver events that the backup has forgotten
    #[arg(long, value_name = "DURATION", default_value = "3d", value_parser = duration)]
    window: Duration,
}

pub async fn run(args: Args, setting: &Setting) -> anyhow::Result<ExitCode> {
    let (door, _database) = setting.door(setting.config_without_secrets()?).await?;
    let open_window = move |connection: &mut _| {
        let now = store::now(connection)?;
        installation::set_suspect_until(connection, Some(now + args.window))?;
        audit::append(connection, &[(audit::Entry::new(&auth::command_line(), "after_restore", now), None)])?;
        Ok::<_, DbError>(now + args.window)
    };
    let until = door.db().run(move |connection| atomically(connection, open_window)).await?;
    let (mut marked, mut after) = (0, None);
    loop {
        let page = door.db().run(move |connection| upkeep::unfinished(connection, after.as_ref(), PAGE)).await?;
        marked += try_join_all(page.iter().map(|id| door.tell(id, Command::Restored))).await?.len();
        after = page.last().cloned();
        if after.is_none() {
            break;
        }
    }
    println!("Unfinished operations: {marked}. Each of their unfinished stages counts as unknown when its turn comes.");
    println!("So does every stage of an operation that arrives before {}.", until.format("%Y-%m-%d %H:%M UTC"));
    println!("You can start the servers now. An admin can end that window early in the console.");
    Ok(ExitCode::SUCCESS)
}
