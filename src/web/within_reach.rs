//! The part of the configuration that a person or a token sees.

use definition::{Destination, Workflow};
use rules::DestinationName;
use store::Reach;

use super::App;

impl App {
    pub fn workflows(&self, reach: &Reach) -> Vec<&Workflow> {
        self.config.workflows.values().filter(|workflow| reach.sees(&workflow.id)).collect()
    }

    pub fn workflow(&self, reach: &Reach, name: &str) -> Option<&Workflow> {
        self.config.workflows.get(name).filter(|workflow| reach.sees(&workflow.id))
    }

    /// Those that the reader's workflows use.
    pub fn destinations(&self, reach: &Reach) -> Vec<(&DestinationName, &Destination)> {
        self.config.destinations.iter().filter(|(name, _)| self.shows_destination(reach, name)).collect()
    }

    pub fn shows_destination(&self, reach: &Reach, name: &DestinationName) -> bool {
        let is_used = || self.workflows(reach).iter().any(|workflow| workflow.uses(name));
        self.config.destinations.contains_key(name) && (reach.is_whole() || is_used())
    }

    /// Whether the reader sees all that goes there, and so may pause it.
    pub fn shows_all_at(&self, reach: &Reach, name: &DestinationName) -> bool {
        self.shows_destination(reach, name)
            && self.config.teams_at(name).into_iter().all(|team| reach.teams().see(team))
    }
}
