//! `backup` and `restore`: Postgres's own `pg_dump` and `pg_restore`, pointed at the right database.

use std::{
    fs::File,
    path::{Path, PathBuf},
    process::{Command, ExitCode},
};

use anyhow::{Context, bail, ensure};
use store::{embedded::Programs, migrations, restores::unfinished};

use super::{Invocation, after_restore, data_dir};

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

pub async fn backup(BackupArgs { file }: BackupArgs, invocation: &Invocation) -> anyhow::Result<ExitCode> {
    ensure!(!file.exists(), "{} exists already: choose another name", file.display());
    let database = data_dir::locate_existing(&invocation.config_without_secrets()?.server.data_dir)?;
    let mut connection = store::connect(&database.url)?;
    unfinished::refuse(&mut connection)?;
    ensure!(migrations::is_installed(&mut connection)?, "this database is empty, so there is nothing to back up");
    drop(connection);
    let cannot_write = || format!("cannot write {}", file.display());
    // Readable by its owner alone, and under its name only once it is whole.
    let draft = tempfile::NamedTempFile::new_in(std::path::absolute(&file)?.parent().unwrap_or(Path::new(".")));
    let draft = draft.with_context(cannot_write)?;
    let dumped = program("pg_dump", &database.url)?.arg("--format=custom").stdout(draft.reopen()?).status();
    ensure!(dumped.context("cannot run pg_dump")?.success(), "pg_dump failed, and no backup was written");
    draft.as_file().sync_all().with_context(cannot_write)?;
    draft.persist_noclobber(&file).with_context(cannot_write)?;
    println!("Wrote {}. It holds customers' data: keep it safe.", file.display());
    let bytes = i64::try_from(file.metadata()?.len())?;
    // As on a standby, which can be read but not written.
    if let Err(error) = store::connect(&database.url).and_then(|mut it| store::status::note_backup(&mut it, bytes)) {
        eprintln!("warning: the backup is whole, but the status page will not know of it: {error}");
    }
    Ok(ExitCode::SUCCESS)
}

pub async fn restore(RestoreArgs { file, after }: RestoreArgs, invocation: &Invocation) -> anyhow::Result<ExitCode> {
    let dump = File::open(&file).with_context(|| format!("cannot read {}", file.display()))?;
    let folder = invocation.config_without_secrets()?.server.data_dir;
    let database = data_dir::locate(&folder)?;
    let mut command = program("pg_restore", &database.url)?;
    let is_first_try = unfinished::begin(&mut store::connect(&database.url)?)?;
    database.note_use(&folder);
    let restored = command.args(["--single-transaction", "--no-owner", "--no-privileges"]).stdin(dump).status();

    let not_safe = "the restore is unfinished, and no server will start: mend this, then run after-restore";
    let connection = &mut store::connect(&database.url).context(not_safe)?;
    let is_loaded = migrations::is_installed(connection).context(not_safe)?;
    // What a killed pg_restore sent may yet commit, and so may that of an earlier try.
    let was_killed = restored.as_ref().is_ok_and(|status| status.code().is_none());
    if !is_loaded && is_first_try && !was_killed {
        unfinished::end(connection)?;
    }
    match (restored.context("cannot run pg_restore")?.success(), is_loaded) {
        (true, true) => {}
        (true, false) => bail!("{} is not a backup of Constancia, though pg_restore loaded it", file.display()),
        (false, true) => bail!("pg_restore failed, yet the database holds a backup: if it is yours, run after-restore"),
        (false, false) => bail!("pg_restore failed, and nothing was restored"),
    }
    println!("Restored {}.", file.display());
    after_restore::declare(after, connection).context(not_safe)?;
    Ok(ExitCode::SUCCESS)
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
