//! The configuration that this process has loaded, and how it stands against the current definitions.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    sync::{Arc, Mutex, PoisonError},
};

use definition::{Config, Workflow};
use diesel::PgConnection;
use outbound::{Client, GrantStore};
use rules::{Access, DestinationName, Digest, Policies, WorkflowId};
use store::{
    DbError,
    definitions::{self, DefinitionKind},
    installation::{self, KnownWorkflow},
    operations::from_json,
    server_configurations,
};

use super::error::OpenError;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Duty {
    /// Makes each call that falls due.
    Serving,
    /// Makes only the calls that it is asked for.
    OnRequest,
}

pub(super) fn lock<T>(mutex: &Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// One reading of the files. Whatever began under it ends under it.
pub(super) struct LoadedConfig {
    pub config: Arc<Config>,
    pub clients: BTreeMap<DestinationName, Arc<Client>>,
    last_read: Mutex<Option<Arc<Definitions>>>,
}

/// A configuration whose clients are made and whose templates are stored.
pub(crate) struct ReadyConfig(pub(super) Arc<LoadedConfig>);

/// What the database says is current, and beside that whatever only this process has.
pub(super) struct Definitions {
    stamp: i64,
    pub policies: Policies,
    /// Each workflow that some live server has, and whether it has a callback.
    pub workflows: BTreeMap<WorkflowId, bool>,
    access: BTreeMap<WorkflowId, Access>,
    /// Those that this process has an older version of, or none.
    pub outdated_destinations: BTreeSet<DestinationName>,
    pub outdated_workflows: BTreeSet<WorkflowId>,
    /// Those that it has no version of.
    pub foreign_workflows: Vec<String>,
    known: Vec<KnownWorkflow>,
    numbers: HashMap<String, i32>,
}

impl LoadedConfig {
    /// Blocks.
    pub fn new(config: Arc<Config>, grants: &Arc<dyn GrantStore>) -> Result<Self, OpenError> {
        let mut clients = BTreeMap::new();
        for (name, destination) in &config.destinations {
            let client = Client::new(destination, Some(grants))
                .map_err(|problem| OpenError::Destination { destination: name.clone(), problem })?;
            clients.insert(name.clone(), Arc::new(client));
        }
        Ok(Self { config, clients, last_read: Mutex::default() })
    }

    /// For sparing work only: no decision may rest on it.
    pub fn last_read(&self) -> Option<Arc<Definitions>> {
        lock(&self.last_read).clone()
    }

    /// The definitions as of `stamp`. They are read again only when it has changed.
    pub fn definitions(
        &self,
        connection: &mut PgConnection,
        stamp: i64,
        duty: Duty,
    ) -> Result<Arc<Definitions>, DbError> {
        if let Some(known) = self.last_read().filter(|known| known.stamp == stamp) {
            return Ok(known);
        }
        let read = Arc::new(self.read(connection, stamp, duty)?);
        *lock(&self.last_read) = Some(read.clone());
        Ok(read)
    }

    fn read(&self, connection: &mut PgConnection, stamp: i64, duty: Duty) -> Result<Definitions, DbError> {
        let config = &self.config;
        let own_access = config.workflows.values().map(|it| (it.id.clone(), it.access.clone()));
        let mut read = Definitions {
            stamp,
            policies: config.policies(),
            workflows: config.workflows.values().map(|it| (it.id.clone(), it.callback.is_some())).collect(),
            access: own_access.chain(definitions::access(connection)?).collect(),
            outdated_destinations: BTreeSet::new(),
            outdated_workflows: BTreeSet::new(),
            foreign_workflows: Vec::new(),
            known: installation::workflows(connection)?,
            numbers: definitions::workflow_numbers(connection)?.into_iter().collect(),
        };
        // With no server running, the file that a command was given is all the configuration there is.
        if duty == Duty::OnRequest && server_configurations::running(connection)?.is_empty() {
            return Ok(read);
        }
        for current in definitions::latest(connection)? {
            let Some(digest) = current.digest.as_deref().map(Digest::new) else { continue };
            if let Some(policy) = current.policy.as_deref().filter(|_| current.is(DefinitionKind::Destination)) {
                let name = DestinationName::new(&current.name);
                if config.destinations.get(&name).is_none_or(|own| own.version.digest != digest) {
                    read.policies.insert(name.clone(), from_json(policy)?);
                    read.outdated_destinations.insert(name);
                }
                continue;
            }
            let id = WorkflowId::new(&current.name);
            let own = config.workflow_by_id(&id);
            read.foreign_workflows.extend(own.is_none().then_some(current.name));
            read.outdated_workflows.extend(own.is_none_or(|own| own.version.digest != digest).then(|| id.clone()));
            read.workflows.insert(id, current.has_callback);
        }
        Ok(read)
    }
}

impl Definitions {
    pub fn access_of(&self, workflow: &WorkflowId) -> &Access {
        self.access.get(workflow).unwrap_or(Access::OPEN)
    }

    /// Whether this process may call `destination` for an operation of `workflow`.
    pub fn allow_call(&self, workflow: &WorkflowId, destination: &DestinationName) -> bool {
        !self.outdated_destinations.contains(destination)
            && !self.foreign_workflows.iter().any(|it| it == workflow.as_str())
    }

    /// Whether events that `workflow` identifies get the ids that every other server would give them.
    pub fn has_key_of(&self, workflow: &Workflow) -> bool {
        self.known.iter().all(|known| match known.id == workflow.id.as_str() {
            true => known.key_spec == workflow.key_spec(),
            false => known.route.as_ref() != Some(&workflow.name),
        })
    }

    /// Whether a newer configuration takes events under `name`.
    pub fn has_newer_route(&self, name: &str) -> bool {
        self.known
            .iter()
            .any(|it| it.route.as_deref() == Some(name) && self.outdated_workflows.contains(it.id.as_str()))
    }

    pub fn number_of(&self, workflow: &Workflow) -> Option<u32> {
        self.numbers.get(workflow.version.digest.as_str()).map(|number| number.unsigned_abs())
    }
}

impl super::Door {
    /// For what is no stage's effect: a notification, or the reading of a mailbox.
    pub(crate) fn client(&self, destination: &DestinationName) -> Option<&Client> {
        self.loaded.clients.get(destination).map(Arc::as_ref)
    }
}
