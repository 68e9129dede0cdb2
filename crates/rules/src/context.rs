//! Everything outside an operation that the rules may ask about.

use super::Outages;
use std::collections::BTreeMap;

use serde::Deserialize;

use super::{Access, Approvers, DestinationName, Epochs, Stage, Time, policy::Policy};

/// A destination's pause switch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub struct Pause {
    pub paused: bool,
    pub changed_at: Time,
}

pub type Policies = BTreeMap<DestinationName, Policy>;

pub type Pauses = BTreeMap<DestinationName, Pause>;

#[derive(Clone, Copy, Debug)]
pub struct Context<'a> {
    /// The database's clock, read after the operation was locked.
    pub now: Time,
    pub entropy: u32,
    pub policies: &'a Policies,
    pub pauses: &'a Pauses,
    /// The destinations that rest.
    pub outages: &'a Outages,
    pub epochs: Epochs,
    /// That of the operation's workflow.
    pub access: &'a Access,
    /// The accounts whose approvals are in question.
    pub approvers: &'a Approvers,
    /// False once no live server has the operation's workflow.
    pub workflow_configured: bool,
}

impl<'a> Context<'a> {
    /// None if the stage's destination or action was removed, or is now of another kind.
    pub fn policy(&self, stage: &Stage) -> Option<&'a Policy> {
        let policy = self.policies.get(&stage.destination).filter(|policy| policy.channel == stage.channel)?;
        match &stage.shape.action {
            Some(action) => policy.actions.get(action),
            None => Some(policy).filter(|policy| stage.shape.is_read || !policy.lacks_create),
        }
    }

    pub fn is_paused(&self, destination: &DestinationName) -> bool {
        self.pauses.get(destination).is_some_and(|pause| pause.paused)
    }
}
