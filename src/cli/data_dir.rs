//! Which database a command uses, and the note in `data_dir` that keeps it from taking the wrong one.

use std::{env::VarError, fs, path::Path};

use anyhow::{Context, bail, ensure};
use store::embedded::Embedded;

const NOTE: &str = "database-is-elsewhere";
const NOTE_TEXT: &str = "This installation keeps its data in the Postgres that DATABASE_URL names.\n\
                         While this file exists, Constancia does not start an embedded database here.\n";

/// If it is the embedded one, it runs until this is dropped.
pub(super) struct Location {
    pub url: String,
    pub embedded: Option<Embedded>,
}

pub(super) fn locate(data_dir: &Path) -> anyhow::Result<Location> {
    if let Some(url) = named_database(data_dir)? {
        return Ok(Location { url, embedded: None });
    }
    let embedded = Embedded::start(data_dir)?;
    Ok(Location { url: embedded.url(), embedded: Some(embedded) })
}

/// Like [`locate`], but makes no embedded database.
pub(super) fn locate_existing(data_dir: &Path) -> anyhow::Result<Location> {
    ensure!(
        named_database(data_dir)?.is_some() || Embedded::exists(data_dir),
        "there is no database: DATABASE_URL is not set, and {} holds none",
        data_dir.display()
    );
    locate(data_dir)
}

/// None for the embedded one. Falling back to that by mistake would make every old request look new.
fn named_database(data_dir: &Path) -> anyhow::Result<Option<String>> {
    let note = data_dir.join(NOTE);
    if let Some(file) = std::env::var_os("DATABASE_URL_FILE") {
        ensure!(
            std::env::var_os("DATABASE_URL").is_none(),
            "DATABASE_URL and DATABASE_URL_FILE are both set: keep one"
        );
        let url =
            fs::read_to_string(&file).with_context(|| format!("cannot read DATABASE_URL_FILE, {}", file.display()))?;
        let url = url.trim_start_matches('\u{feff}').trim();
        ensure!(!url.is_empty(), "DATABASE_URL_FILE, {}, is empty: write the URL in it", file.display());
        return Ok(Some(url.to_owned()));
    }
    match std::env::var("DATABASE_URL") {
        Ok(url) if !url.trim().is_empty() => Ok(Some(url.trim().to_owned())),
        Err(VarError::NotPresent) if note.exists() => bail!(
            "DATABASE_URL is not set, but this installation keeps its data in the Postgres that it named. An embedded \
             database would not know what was sent, and would send it again. Set DATABASE_URL. To use the embedded \
             Postgres on purpose, choose a new data_dir or delete {}, and bring the data over with backup and restore",
            note.display()
        ),
        Err(VarError::NotPresent) => Ok(None),
        _ => bail!("DATABASE_URL is set, but to no URL: give it one, or unset it to use the embedded Postgres"),
    }
}

impl Location {
    /// Call it before an installation is made in an empty database.
    pub fn allow_empty(&self, data_dir: &Path) -> anyhow::Result<()> {
        ensure!(
            self.embedded.is_some() || !Embedded::exists(data_dir),
            "DATABASE_URL names an empty database, but {} holds an embedded one. An empty database would not know what \
             was sent, and would send it again. Unset DATABASE_URL, or bring the data over with backup and restore. To \
             begin empty on purpose, choose a new data_dir",
            data_dir.display()
        );
        Ok(())
    }

    /// For a command. Beside an embedded database it notes nothing, since that stays current until a server runs.
    pub fn note_use(&self, data_dir: &Path) {
        if self.embedded.is_none() && !Embedded::exists(data_dir) {
            let _ = note_elsewhere(data_dir);
        }
    }
}

/// It names no host, so it can hold no password and cannot go out of date.
pub(super) fn note_elsewhere(data_dir: &Path) -> std::io::Result<()> {
    let note = data_dir.join(NOTE);
    if note.exists() {
        return Ok(());
    }
    fs::create_dir_all(data_dir)?;
    fs::write(note, NOTE_TEXT)
}

/// Not through the log's filter, which could hide it. The log goes to the same place.
pub(super) fn announce_empty() {
    super::logging::announce(
        tracing::Level::WARN,
        "this is a NEW, EMPTY installation, to which every request looks new. If Constancia has run for you before, \
         stop it now, and check DATABASE_URL and data_dir.",
    );
}
