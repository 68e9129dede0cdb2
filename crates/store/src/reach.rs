//! Which workflows a reader sees. Every query for operations, events, figures or the audit trail asks for this.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use diesel::PgConnection;
use rules::{TeamName, Teams, WorkflowId};

use crate::{DbError, definitions};

/// Only an account or a token gives one to a request. The default sees nothing.
#[derive(Clone, Debug)]
pub struct Reach {
    teams: Teams,
    /// Of each workflow that has a team, removed ones included.
    team_of: Arc<BTreeMap<WorkflowId, TeamName>>,
}

impl Default for Reach {
    fn default() -> Self {
        Self { teams: Teams::Only(BTreeSet::new()), team_of: Arc::default() }
    }
}

impl Reach {
    /// For the workers and the command line. `clippy.toml` keeps it out of the web server.
    pub fn whole() -> Self {
        Self { teams: Teams::All, team_of: Arc::default() }
    }

    pub(crate) fn of(connection: &mut PgConnection, teams: &Teams) -> Result<Self, DbError> {
        let access = definitions::access(connection)?.into_iter();
        let team_of = access.filter_map(|(workflow, access)| Some((workflow, access.team?))).collect();
        Ok(Self { teams: teams.clone(), team_of: Arc::new(team_of) })
    }

    pub fn is_whole(&self) -> bool {
        self.teams == Teams::All
    }

    pub fn teams(&self) -> &Teams {
        &self.teams
    }

    pub fn sees(&self, workflow: &WorkflowId) -> bool {
        self.teams.see(self.team_of.get(workflow))
    }

    /// None for a workflow that has no team, or is not seen.
    pub fn team_of(&self, workflow: &WorkflowId) -> Option<&TeamName> {
        self.team_of.get(workflow).filter(|team| self.teams.see(Some(team)))
    }

    /// The team of all these workflows, if they have the same.
    pub fn common_team<'a>(&self, workflows: impl IntoIterator<Item = &'a WorkflowId>) -> Option<&TeamName> {
        let mut teams = BTreeSet::from_iter(workflows.into_iter().map(|workflow| self.team_of(workflow)));
        teams.pop_first().filter(|_| teams.is_empty()).flatten()
    }

    /// The teams that it can be narrowed to.
    pub fn known_teams(&self) -> BTreeSet<&TeamName> {
        self.team_of.values().filter(|team| self.teams.see(Some(team))).chain(self.teams.names()).collect()
    }

    /// None if that is no team of this reader's.
    pub fn narrowed_to(&self, team: &TeamName) -> Option<Self> {
        let teams = Teams::from_iter([team.clone()]);
        self.known_teams().contains(team).then(|| Self { teams, team_of: self.team_of.clone() })
    }

    /// No wider than the workflow's own team, for what is shown beside one of its operations.
    pub fn beside(&self, workflow: &WorkflowId) -> Self {
        self.team_of(workflow).and_then(|team| self.narrowed_to(team)).unwrap_or_else(|| self.clone())
    }

    /// The ids of those that it sees. None for all.
    pub(crate) fn workflows(&self) -> Option<Vec<String>> {
        let seen = self.team_of.keys().filter(|workflow| self.sees(workflow));
        (!self.is_whole()).then(|| seen.map(ToString::to_string).collect())
    }

    /// The same, within `chosen` if a filter names one.
    pub(crate) fn workflows_within(&self, chosen: Option<&WorkflowId>) -> Option<Vec<String>> {
        match chosen {
            Some(chosen) => Some(Vec::from_iter(self.sees(chosen).then(|| crate::storable(chosen.as_str())))),
            None => self.workflows(),
        }
    }
}
