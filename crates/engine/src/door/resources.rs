//! What every part of the door works with: the configuration, the database, and each destination's client and room.

use std::{collections::BTreeMap, sync::Arc};

use definition::Config;
use outbound::Client;
use rules::{AccountName, DestinationName, IdSecret, Policies};
use store::{Db, installation::Surroundings};
use tokio::sync::Notify;
use tokio_util::task::TaskTracker;

use super::{slots::Slots, snapshot::World};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Duty {
    /// Makes each call that falls due.
    Serving,
    /// Makes only the calls that it is asked for.
    OnRequest,
}

pub(super) struct Resources {
    pub duty: Duty,
    pub config: Arc<Config>,
    pub db: Db,
    pub secret: IdSecret,
    pub policies: Arc<Policies>,
    pub outlets: BTreeMap<DestinationName, Outlet>,
    /// Wakes the worker of the steps that make no call.
    pub timer_wake: Notify,
    /// What a graceful stop waits for.
    pub calls: TaskTracker,
    pub runtime: tokio::runtime::Handle,
}

/// What this server keeps for one destination.
pub(super) struct Outlet {
    pub client: Client,
    pub slots: Slots,
    pub wake: Notify,
}

impl Resources {
    pub fn world(&self, surroundings: Surroundings, former_approvers: Vec<AccountName>) -> Arc<World> {
        Arc::new(World { config: self.config.clone(), policies: self.policies.clone(), surroundings, former_approvers })
    }

    pub fn wake(&self, queue: Option<&DestinationName>) -> &Notify {
        queue.and_then(|name| self.outlets.get(name)).map_or(&self.timer_wake, |outlet| &outlet.wake)
    }
}
