//! What the commands share: the configuration, the database, and the door.

use std::{cell::RefCell, collections::BTreeSet, path::PathBuf, sync::Arc, time::Duration};

use anyhow::Context;
use definition::{Config, UNSET_VARIABLE};
use engine::door::Door;
use rules::WorkflowId;
use store::{Db, embedded::Embedded, migrations};

use super::data_dir;

const TEN_YEARS: Duration = Duration::from_secs(3653 * 24 * 3600);

pub struct Invocation {
    pub config_path: PathBuf,
}

/// A migrated database. If it is the embedded one, it runs until this is dropped.
pub struct Database {
    pub db: Db,
    embedded: Option<Embedded>,
}

impl Database {
    pub fn is_embedded(&self) -> bool {
        self.embedded.is_some()
    }
}

impl Invocation {
    pub fn config(&self) -> anyhow::Result<Config> {
        Ok(Config::load(&self.config_path)?)
    }

    /// For a command that calls no destination and takes no event, so that no secret's variable need be set.
    pub fn config_without_secrets(&self) -> anyhow::Result<Config> {
        Ok(self.config_and_unset()?.0)
    }

    /// The configuration, and the variables that it reads and that are not set.
    pub(super) fn config_and_unset(&self) -> anyhow::Result<(Config, Vec<String>)> {
        let unset = RefCell::new(BTreeSet::new());
        let config = Config::load_with(&self.config_path, &|name| {
            let value = std::env::var(name).ok().filter(|value| !value.trim().is_empty());
            unset.borrow_mut().extend(value.is_none().then(|| name.to_owned()));
            Some(value.unwrap_or_else(|| UNSET_VARIABLE.to_owned()))
        })?;
        Ok((config, unset.into_inner().into_iter().collect()))
    }

    pub async fn database(&self, config: &Config) -> anyhow::Result<Database> {
        let folder = config.server.data_dir.clone();
        let open = move || {
            let location = data_dir::locate(&folder)?;
            let is_empty = !migrations::is_installed(&mut store::connect(&location.url)?)?;
            if is_empty {
                location.allow_empty(&folder)?;
            }
            let db = Db::open(&location.url)?;
            if is_empty {
                data_dir::announce_empty();
            }
            location.note_use(&folder);
            db.memory().load(&mut *db.connection()?, &folder)?;
            Ok(Database { db, embedded: location.embedded })
        };
        tokio::task::spawn_blocking(open).await?
    }

    /// A door that leaves due calls to the servers, and the database that it needs kept.
    pub async fn door(&self, config: Config) -> anyhow::Result<(Door, Database)> {
        let database = self.database(&config).await?;
        Ok((Door::open_for_command(Arc::new(config), database.db.clone()).await?, database))
    }
}

pub(super) fn workflow_id(config: &Config, name: &str) -> anyhow::Result<WorkflowId> {
    let known = || config.workflows.keys().cloned().collect::<Vec<_>>().join(", ");
    let workflow =
        config.workflows.get(name).with_context(|| format!("there is no workflow {name:?}; there is: {}", known()));
    Ok(workflow?.id.clone())
}

pub(super) fn duration(text: &str) -> Result<Duration, &'static str> {
    let parsed = humantime::parse_duration(text.trim()).ok().filter(|duration| *duration <= TEN_YEARS);
    parsed.ok_or("write a number and a unit, such as 12h or 7d, of ten years at most")
}
