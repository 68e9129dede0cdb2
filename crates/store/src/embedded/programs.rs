//! Where Postgres's programs are, and whom they run as.

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::Command,
};

use nix::unistd::{User, geteuid};

use super::error::{EmbeddedError, OLDEST, PROGRAMS_VARIABLE};

/// Packages keep the server off `PATH`, in a folder per version: the parent, and how that folder's name begins.
const PACKAGED: [(&str, &str); 4] = [
    ("/usr/lib/postgresql", ""),
    ("/usr", "pgsql-"),
    ("/opt/homebrew/opt", "postgresql"),
    ("/usr/local/opt", "postgresql"),
];

/// One installed version of Postgres.
#[derive(Clone, Debug)]
pub struct Programs {
    pub folder: PathBuf,
    pub major: u32,
}

impl Programs {
    /// The options that make `initdb` give UTF-8 text in byte order, whatever the environment's locale.
    pub const LOCALE: [&str; 3] = [
        "--encoding=UTF8",
        "--locale=C",
        if cfg!(target_os = "macos") { "--lc-ctype=en_US.UTF-8" } else { "--lc-ctype=C.UTF-8" },
    ];

    pub fn newest() -> Result<Self, EmbeddedError> {
        Self::installed().filter(|it| it.major >= OLDEST).max_by_key(|it| it.major).ok_or(EmbeddedError::NoPrograms)
    }

    pub(super) fn installed() -> impl Iterator<Item = Self> {
        folders().into_iter().filter_map(|folder| Some(Self { major: major_version(&folder)?, folder }))
    }

    /// The account that Postgres runs as in place of root. None for any other user.
    pub fn stand_in() -> Result<Option<User>, EmbeddedError> {
        if !geteuid().is_root() {
            return Ok(None);
        }
        let account = ["postgres", "nobody"].into_iter().find_map(|name| User::from_name(name).ok()?);
        account.map(Some).ok_or(EmbeddedError::NoAccount)
    }
}

fn folders() -> Vec<PathBuf> {
    if let Some(named) = env::var_os(PROGRAMS_VARIABLE) {
        return Vec::from_iter(std::path::absolute(named));
    }
    let packaged = PACKAGED.into_iter().flat_map(|(parent, prefix)| {
        let versions = fs::read_dir(parent).into_iter().flatten().flatten();
        versions.filter(move |it| it.file_name().to_string_lossy().starts_with(prefix)).map(|it| it.path().join("bin"))
    });
    env::split_paths(&env::var_os("PATH").unwrap_or_default()).chain(packaged).collect()
}

/// Reads `postgres (PostgreSQL) 15.18 (Debian ...)`.
fn major_version(folder: &Path) -> Option<u32> {
    let said = Command::new(folder.join("postgres")).arg("--version").output().ok()?.stdout;
    let version = str::from_utf8(&said).ok()?.split_whitespace().nth(2)?;
    version.split(|it: char| !it.is_ascii_digit()).next()?.parse().ok()
}
