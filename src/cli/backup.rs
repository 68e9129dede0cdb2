//! `backup` and `restore`: Postgres's own `pg_dump` and `pg_restore`, pointed at the right database.

use std::{
    fs::File,
    path::{Path, PathBuf},
    process::{Command, ExitCode},
};

use anyhow::{Context, ensure};

use super::{Setting, after_restore};
use crate::store::{embedded::Programs, upkeep};

#[derive(clap::Args)]
pub struct BackupArgs {
    /// The file to write. It must not exist yet
    file: PathBuf,
}

#[derive(clap::Args)]
pub struct RestoreArgs {
    /// A file that `backup` wrote
    file: PathBuf,
    #[command(flatten)]
    after: after_restore::Args,
}

pub async fn backup(BackupArgs { file }: BackupArgs, setting: &Setting) -> anyhow::Result<ExitCode> {
    ensure!(!file.exists(), "{} exists already: choose another name", file.display());
    let database = setting.database(&setting.config_without_secrets()?).await?;
    let cannot_write = || format!("cannot write {}", file.display());
    // Readable by its owner alone, and under its name only once it is whole.
    let draft = tempfile::NamedTempFile::new_in(std::path::absolute(&file)?.parent().unwrap_or(Path::new(".")));
    let draft = draft.with_context(cannot_write)?;
    let dumped = program("pg_dump", &database.url)?.arg("--format=custom").stdout(draft.reopen()?).status();
    ensure!(dumped.context("cannot run pg_dump")?.success(), "pg_dump failed, and no backup was written");
    draft.as_file().sync_all().with_context(cannot_write)?;
    draft.persist_noclobber(&file).with_context(cannot_write)?;
    println!("Wrote {}. It holds customers' data: keep it safe.", file.display());
    Ok(ExitCode::SUCCESS)
}

pub async fn restore(RestoreArgs { file, after }: RestoreArgs, setting: &Setting) -> anyhow::Result<ExitCode> {
    let dump = File::open(&file).with_context(|| format!("cannot read {}", file.display()))?;
    let (url, _embedded) = super::locate_database(&setting.config_without_secrets()?.server.data_dir)?;
    ensure!(
        !upkeep::is_in_use(&url)?,
        "this database is in use, and restore overwrites nothing: name an empty one in DATABASE_URL, or a new data_dir"
    );
    let mut command = program("pg_restore", &url)?;
    let restored = command.args(["--single-transaction", "--no-owner", "--no-privileges"]).stdin(dump).status();
    ensure!(restored.context("cannot run pg_restore")?.success(), "pg_restore failed, and nothing was restored");
    println!("Restored {}.", file.display());
    let made_safe = after_restore::run(after, setting).await;
    made_safe.context("the data is restored but not yet safe to run: run after-restore before serve")
}

/// The password goes in the environment, since other users can read a command line.
fn program(name: &str, database_url: &str) -> anyhow::Result<Command> {
    let mut command = Command::new(Programs::newest()?.folder.join(name));
    match url::Url::parse(database_url).ok().and_then(|url| Some((url.password()?.to_owned(), url))) {
        Some((password, mut url)) => {
            let _ = url.set_password(None);
            command.env("PGPASSWORD", &*percent_encoding::percent_decode_str(&password).decode_utf8()?);
            command.arg("--dbname").arg(url.as_str())
        }
        None => command.arg("--dbname").arg(database_url),
    };
    Ok(command)
}
