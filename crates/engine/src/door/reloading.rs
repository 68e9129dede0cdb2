//! How the door follows the configuration: its own, and that of the other servers.

use std::sync::Arc;

use definition::Config;
use diesel::PgConnection;
use outbound::GrantStore;
use rules::{DestinationName, WorkflowId};
use store::{Db, DbError, installation};

use super::{
    error::OpenError,
    grants::StoredGrants,
    handle::Door,
    loaded::{Definitions, LoadedConfig, ReadyConfig},
};

impl Door {
    pub(crate) async fn make_ready(config: Arc<Config>, db: &Db) -> Result<ReadyConfig, OpenError> {
        let grants: Arc<dyn GrantStore> = Arc::new(StoredGrants(db.clone()));
        db.run(move |connection| {
            keep_templates(connection, &config)?;
            Ok(ReadyConfig(Arc::new(LoadedConfig::new(config, &grants)?)))
        })
        .await
    }

    pub(crate) fn switch_to(&self, ReadyConfig(loaded): ReadyConfig) {
        self.submitter.renderer.keep_only(&loaded.config);
        self.submitter.resources.switch_to(loaded);
    }

    /// The same door, showing the newest configuration.
    pub fn latest(&self) -> Self {
        Self { submitter: self.submitter.clone(), loaded: self.submitter.resources.latest() }
    }

    /// Completes once there is a newer configuration than this handle shows.
    pub(crate) async fn superseded(&self) {
        let _ = self.submitter.resources.loaded.subscribe().wait_for(|latest| !Arc::ptr_eq(latest, &self.loaded)).await;
    }

    /// Reads the definitions again if they have changed, so that an idle server notices. Gives their stamp.
    pub(crate) fn refresh_definitions(&self, connection: &mut PgConnection) -> Result<i64, DbError> {
        let surroundings = installation::surroundings(connection)?;
        Ok(self
            .submitter
            .resources
            .circumstances(connection, surroundings, Default::default())?
            .surroundings
            .definitions_stamp)
    }

    /// The workflows that only other servers have, as far as this one has noticed.
    pub(crate) fn foreign_workflows(&self) -> Vec<String> {
        self.submitter.resources.latest().last_read().map(|read| read.foreign_workflows.clone()).unwrap_or_default()
    }

    /// As far as this server has noticed.
    pub(crate) fn is_outdated_workflow(&self, workflow: &WorkflowId) -> bool {
        self.submitter.resources.latest().last_read().is_some_and(|read| read.outdated_workflows.contains(workflow))
    }

    /// Whether another server takes events under `name`, which this handle's configuration does not know.
    pub async fn is_hook_elsewhere(&self, name: &str) -> Result<bool, DbError> {
        Ok(self.current_definitions().await?.has_newer_route(name)
            || self.latest().config().workflows.contains_key(name))
    }

    /// Whether another server has a newer version of `destination`, or the only one.
    pub async fn is_destination_elsewhere(&self, destination: &DestinationName) -> Result<bool, DbError> {
        Ok(self.current_definitions().await?.outdated_destinations.contains(destination))
    }

    async fn current_definitions(&self) -> Result<Arc<Definitions>, DbError> {
        let own = self.submitter.clone();
        let read = move |connection: &mut _| {
            let surroundings = installation::surroundings(connection)?;
            Ok(own.resources.circumstances(connection, surroundings, Default::default())?.definitions.clone())
        };
        self.db().run(read).await
    }
}

fn keep_templates(connection: &mut PgConnection, config: &Config) -> Result<(), DbError> {
    for stage in config.workflows.values().flat_map(|workflow| &workflow.stages) {
        let definition =
            serde_json::to_string(&stage.template).map_err(|error| DbError::Unreadable(error.to_string()))?;
        stage.template.fixed_files().iter().try_for_each(|file| store::files::keep_fixed(connection, file))?;
        installation::keep_template(connection, &stage.plan.template, &definition)?;
    }
    Ok(())
}
