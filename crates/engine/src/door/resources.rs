//! What every part of the door works with: the configuration, the database, and the room at each destination.

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex},
};

use diesel::PgConnection;
use rules::{Approvers, DestinationName, IdSecret};
use store::{Db, DbError, installation::Surroundings};
use tokio::sync::{Notify, watch};
use tokio_util::task::TaskTracker;

use super::{
    loaded::{Duty, LoadedConfig, lock},
    slots::Slots,
    snapshot::Circumstances,
    watchers::Watchers,
};

pub(super) struct Resources {
    pub duty: Duty,
    /// The newest reading of the files.
    pub loaded: watch::Sender<Arc<LoadedConfig>>,
    pub db: Db,
    pub secret: IdSecret,
    /// They outlast a reload, so that a destination's limits hold across it. None once no further call may be reserved.
    pub slots: Mutex<Option<BTreeMap<DestinationName, Arc<Slots>>>>,
    /// Wakes the worker of the steps that make no call.
    pub timer_wake: Arc<Notify>,
    pub watchers: Arc<Watchers>,
    /// What a graceful stop waits for.
    pub calls: TaskTracker,
    pub runtime: tokio::runtime::Handle,
}

impl Resources {
    pub fn latest(&self) -> Arc<LoadedConfig> {
        self.loaded.borrow().clone()
    }

    /// Later transactions go by `loaded`. Calls under way keep their clients.
    pub fn switch_to(&self, loaded: Arc<LoadedConfig>) {
        for slots in lock(&self.slots).iter_mut() {
            for (name, destination) in &loaded.config.destinations {
                let new = || Arc::new(Slots::new(name, self.calls.clone(), self.db.clone()));
                slots.entry(name.clone()).or_insert_with(new).set_limits(destination);
            }
        }
        self.loaded.send_replace(loaded);
    }

    pub fn circumstances(
        &self,
        connection: &mut PgConnection,
        surroundings: Surroundings,
        approvers: Approvers,
    ) -> Result<Arc<Circumstances>, DbError> {
        let loaded = self.latest();
        let definitions = loaded.definitions(connection, surroundings.definitions_stamp, self.duty)?;
        Ok(Arc::new(Circumstances { loaded, definitions, surroundings, approvers }))
    }

    pub fn slots(&self, destination: &DestinationName) -> Option<Arc<Slots>> {
        lock(&self.slots).as_ref()?.get(destination).cloned()
    }

    pub fn close_slots(&self) {
        lock(&self.slots).take().iter().flat_map(BTreeMap::values).for_each(|slots| slots.close());
    }

    pub fn wake(&self, queue: Option<&DestinationName>) -> Arc<Notify> {
        queue.and_then(|name| self.slots(name)).map_or_else(|| self.timer_wake.clone(), |slots| slots.wake.clone())
    }
}
