//! An operation at one moment, with all that is needed to ask the rules about it.

use std::sync::Arc;

use crate::{
    config::Config,
    rules::{self, Action, Actor, Context, Operation, Policies, Refusal, Status, Time, WorkflowId},
    store::installation::Surroundings,
};

/// The configuration and the database's surroundings, as one transaction saw them.
pub(super) struct World {
    pub config: Arc<Config>,
    pub policies: Arc<Policies>,
    pub surroundings: Surroundings,
}

impl World {
    pub fn context(&self, workflow: &WorkflowId) -> Context<'_> {
        Context {
            now: self.surroundings.now,
            entropy: rand::random(),
            policies: &self.policies,
            pauses: &self.surroundings.pauses,
            epochs: self.surroundings.epochs,
            workflow_configured: self.config.workflow_by_id(workflow).is_some(),
        }
    }
}

#[derive(Clone)]
pub struct Snapshot {
    pub operation: Operation,
    pub status: Status,
    /// How many arrivals it has had, repeats included.
    pub events: i64,
    pub state_since: Time,
    pub(super) world: Arc<World>,
}

impl Snapshot {
    /// The database's clock when it was read.
    pub fn now(&self) -> Time {
        self.world.surroundings.now
    }

    pub fn context(&self) -> Context<'_> {
        self.world.context(&self.operation.workflow)
    }

    pub fn permit(&self, action: Action, stage: Option<usize>, actor: &Actor) -> Result<(), Refusal> {
        rules::permit(&self.operation, action, stage, actor, &self.context())
    }
}
