//! An operation at one moment, with all that is needed to ask the rules about it.

use std::sync::Arc;

use rules::{
    AccountName, Action, Actor, Approvers, Command, Context, Decision, Operation, Refusal, StageName, Status, Step,
    Time, WorkflowId, next_step,
};
use store::{installation::Surroundings, parts::StoredItem};

use super::loaded::{Definitions, LoadedConfig};

/// The configuration and the database's surroundings, as one transaction saw them.
pub(super) struct Circumstances {
    pub loaded: Arc<LoadedConfig>,
    pub definitions: Arc<Definitions>,
    pub surroundings: Surroundings,
    pub approvers: Approvers,
}

impl Circumstances {
    pub fn context(&self, workflow: &WorkflowId) -> Context<'_> {
        Context {
            now: self.surroundings.now,
            entropy: rand::random(),
            policies: &self.definitions.policies,
            pauses: &self.surroundings.pauses,
            outages: &self.surroundings.outages,
            epochs: self.surroundings.epochs,
            access: self.definitions.access_of(workflow),
            approvers: &self.approvers,
            workflow_configured: self.definitions.workflows.contains_key(workflow),
        }
    }
}

#[derive(Clone)]
pub struct Snapshot {
    pub operation: Arc<Operation>,
    pub status: Status,
    /// How many arrivals it has had, repeats included.
    pub events: i64,
    pub state_since: Time,
    pub(super) circumstances: Arc<Circumstances>,
    /// Spares reading back the items that the same transaction listed.
    pub(super) listed: Option<Arc<ListedItems>>,
}

/// A stage's items, each with its part.
pub type Items = Vec<(StoredItem, Option<Snapshot>)>;

pub(super) struct ListedItems {
    pub stage: StageName,
    pub items: Items,
}

impl Snapshot {
    /// The database's clock when it was read.
    pub fn now(&self) -> Time {
        self.circumstances.surroundings.now
    }

    pub fn context(&self) -> Context<'_> {
        self.circumstances.context(&self.operation.workflow)
    }

    /// The stage's items, if they were listed as it was taken.
    pub fn items_at_hand(&self, stage: &StageName) -> Option<&Items> {
        self.listed.as_ref().filter(|listed| listed.stage == *stage).map(|listed| &listed.items)
    }

    /// The stage that must be rendered before the operation can go on.
    pub(super) fn stage_to_render(&self) -> Option<usize> {
        if let Step::Render { stage } = next_step(&self.operation, &self.context()) { Some(stage) } else { None }
    }

    /// What the rules would say of this operation alone. Only the door's answer, under the lock, counts.
    pub fn try_out(&self, command: Command) -> Result<Decision, Refusal> {
        rules::decide(&self.operation, &[], command, &self.context())
    }

    pub fn permit(&self, action: Action, stage: Option<usize>, actor: &Actor) -> Result<(), Refusal> {
        rules::permit(&self.operation, action, stage, actor, &self.context())
    }
}

/// The accounts whose standing decides whether an approval of these operations counts.
pub(super) fn approvers_of<'a>(operations: impl Iterator<Item = &'a Operation>) -> Vec<&'a AccountName> {
    let unsettled = operations.flat_map(|operation| &operation.stages).filter(|stage| !stage.is_settled());
    unsettled.filter_map(|stage| Some(&stage.current_approval()?.by)).collect()
}
