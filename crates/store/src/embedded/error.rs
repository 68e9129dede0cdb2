//! Why the private Postgres cannot run.

use std::{io, path::PathBuf};

#[derive(Debug, thiserror::Error)]
pub enum EmbeddedError {
    #[error(
        "Postgres's programs (version {oldest} or later) were not found. Install them with `apt install postgresql` \
         or `brew install postgresql@17`, or name their folder in {PROGRAMS_VARIABLE}. Except for `demo` and \
         `drill`, you can instead set DATABASE_URL to a Postgres that is already running",
        oldest = OLDEST
    )]
    NoPrograms,
    #[error(
        "the data in {} needs Postgres {needed}, which was not found. Install that version beside any other \
         (`apt install postgresql-{needed}` or `brew install postgresql@{needed}`), or name its programs' folder in \
         {PROGRAMS_VARIABLE}",
        folder.display()
    )]
    OtherVersion { folder: PathBuf, needed: String },
    #[error("Postgres refuses to run as root, and there is no `postgres` or `nobody` account to run it as")]
    NoAccount,
    #[error("the private Postgres cannot use {}: {cause}", folder.display())]
    Folder { folder: PathBuf, cause: io::Error },
    #[error("the private Postgres did not start: {0}")]
    Failed(String),
}

pub(super) const OLDEST: u32 = 14;

/// Names the folder that holds `initdb` and `postgres`. When set, no other is tried.
pub const PROGRAMS_VARIABLE: &str = "CONSTANCIA_POSTGRES_BIN";
