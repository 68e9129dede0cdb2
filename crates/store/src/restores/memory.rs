//! What a process knows of the database from outside it: its own last commits, and whether it has become too new.

use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
    sync::{Mutex, MutexGuard, OnceLock, PoisonError},
};

use diesel::{dsl::sql, prelude::*, sql_types::Text};
use rules::{AttemptId, OperationId, Time};
use serde::{Deserialize, Serialize};

use crate::{DbError, error::Unfit, ledger::Ledger};

const FILE: &str = "last-commits.json";

/// A row that one commit added, and that is never deleted.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Mark {
    Event(String),
    Attempt(OperationId, AttemptId),
    Audit(String),
}

impl Mark {
    /// None if the commit only changes rows. To lose that is to lose an outcome, which then becomes unknown.
    pub fn of(ledger: &Ledger) -> Option<Self> {
        let event = ledger.events.last().map(|event| Self::Event(event.envelope.id.to_string()));
        let attempt = || ledger.new_attempts.last().map(|(at, it)| Self::Attempt(at.operation.clone(), it.id.clone()));
        event.or_else(attempt).or_else(|| ledger.audit.last().map(|(entry, _)| Self::Audit(entry.id.clone())))
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct LastCommits {
    /// A commit's mark replaces those that it looked for, so there are no more than there were commits at once.
    pub marks: Vec<Mark>,
    /// When the latest of them was made.
    pub marked_at: Option<Time>,
    /// The `checked_at` that this process last stored.
    pub heartbeat: Option<Time>,
}

#[derive(Serialize, Deserialize)]
struct Saved {
    /// A digest of its secret. Another installation's marks say nothing.
    installation: String,
    commits: LastCommits,
}

#[derive(Default)]
pub struct Memory {
    commits: Mutex<LastCommits>,
    /// `data_dir`, and the installation.
    home: OnceLock<(PathBuf, String)>,
    unknown_migration: OnceLock<String>,
}

impl Memory {
    fn commits(&self) -> MutexGuard<'_, LastCommits> {
        self.commits.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn last_commits(&self) -> LastCommits {
        self.commits().clone()
    }

    /// Call it once the transaction that made the check has committed.
    pub fn committed(&self, checked: Checked) {
        let mut commits = self.commits();
        if checked.mark.is_some() || checked.loss_is_recorded {
            commits.marks.retain(|mark| !checked.looked_for.contains(mark));
        }
        if let Some(mark) = checked.mark {
            commits.marks.push(mark);
            commits.marked_at = commits.marked_at.max(Some(checked.at));
        }
        commits.heartbeat = checked.heartbeat.or(commits.heartbeat);
    }

    /// Takes over what a server last saved in `data_dir`, and makes [`Self::save`] write there.
    pub fn load(&self, connection: &mut PgConnection, data_dir: &Path) -> Result<(), DbError> {
        let digest = sql::<Text>("(SELECT encode(sha256(sha256(secret)), 'hex') FROM installation)");
        let installation: String = diesel::select(digest).get_result(connection)?;
        let saved = fs::read(data_dir.join(FILE)).ok().and_then(|bytes| serde_json::from_slice::<Saved>(&bytes).ok());
        if let Some(saved) = saved.filter(|saved| saved.installation == installation) {
            *self.commits() = saved.commits;
        }
        self.home.get_or_init(|| (data_dir.to_owned(), installation));
        Ok(())
    }

    /// Blocks. A failure is no error: without the file, the next start only has less to go by.
    pub fn save(&self) {
        let Some((data_dir, installation)) = self.home.get() else { return };
        let write = || -> io::Result<()> {
            let saved = Saved { installation: installation.clone(), commits: self.last_commits() };
            let mut draft = tempfile::NamedTempFile::new_in(data_dir)?;
            draft.write_all(&serde_json::to_vec(&saved)?)?;
            draft.persist(data_dir.join(FILE)).map(drop).map_err(|failure| failure.error)
        };
        if let Err(error) = write() {
            tracing::debug!(%error, "the last commits are not saved in data_dir");
        }
    }

    pub(super) fn note_unknown_migration(&self, migration: Option<String>) -> Result<(), DbError> {
        if let Some(migration) = migration
            && self.unknown_migration.set(migration.clone()).is_ok()
        {
            tracing::error!("{}. This process has stopped using the database", Unfit::Newer(migration));
        }
        self.refuse_if_newer()
    }

    /// Fails for good once the database has been seen with a migration that this binary does not have.
    pub fn refuse_if_newer(&self) -> Result<(), DbError> {
        let newer = self.unknown_migration.get().cloned().map(Unfit::Newer);
        newer.map_or(Ok(()), |newer| Err(DbError::Unavailable(newer.to_string())))
    }
}

/// What [`Memory::committed`] needs to know of a transaction.
#[must_use]
pub struct Checked {
    pub(super) at: Time,
    pub(super) looked_for: Vec<Mark>,
    /// Some were missing, and an epoch answers for that.
    pub(super) loss_is_recorded: bool,
    pub(super) heartbeat: Option<Time>,
    pub(super) mark: Option<Mark>,
}

impl Checked {
    pub fn writing(self, ledger: &Ledger) -> Self {
        Self { mark: Mark::of(ledger), ..self }
    }
}
