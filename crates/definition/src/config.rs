//! The whole configuration, from its main file and those that it includes.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
    time::Duration,
};

use rules::{ActionName, DestinationName, Policies, TeamName, WorkflowId};

use crate::{
    ConfigError, Destination, Notifications, Server, SignIn, Variables, Workflow,
    api::under,
    files::Document,
    reader::{self, Item},
};

#[derive(Clone, Debug)]
pub struct Config {
    pub server: Server,
    pub sign_in: SignIn,
    pub destinations: BTreeMap<DestinationName, Destination>,
    pub workflows: BTreeMap<String, Workflow>,
    pub notifications: Option<Notifications>,
    /// How long the payloads of finished operations are kept. None is for ever.
    pub retention: Option<Duration>,
    pub reconcile: Option<Reconcile>,
    /// The main file, then those that it includes.
    pub files: Vec<PathBuf>,
    /// Whether the main file has an `include`, even one that matches nothing.
    pub has_include: bool,
}

/// Every `every`, compare the last `period` of our record with the destinations'.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reconcile {
    pub every: Duration,
    pub period: Duration,
}

const KEYS: &[&str] =
    &["include", "server", "sign_in", "destinations", "workflows", "notifications", "retention", "reconcile"];

fn process_variable(name: &str) -> Option<String> {
    std::env::var(name).ok()
}

impl Config {
    pub fn load(path: &Path) -> Result<Self, ConfigError> {
        Self::load_with(path, &process_variable)
    }

    pub fn load_with(path: &Path, variables: Variables) -> Result<Self, ConfigError> {
        Self::read(&Document::load(path, variables)?)
    }

    /// Relative paths in `text` are relative to `folder`.
    pub fn parse(text: &str, folder: &Path) -> Result<Self, ConfigError> {
        Self::parse_with(text, folder, &process_variable)
    }

    pub fn parse_with(text: &str, folder: &Path, variables: Variables) -> Result<Self, ConfigError> {
        Self::read(&Document::parse(text, None, folder.to_owned(), variables)?)
    }

    fn read(main: &Document) -> Result<Self, ConfigError> {
        main.read(|root| root.only(KEYS))?;
        let server = main.read(|root| Server::parse(root.get("server"), main.folder()))?;
        let included = main.included()?;
        let documents = || std::iter::once(main).chain(&included);

        let mut destinations = BTreeMap::new();
        each_named(documents(), "destinations", |name, item| {
            let receipts_url = under(&server.public_url, &format!("/receipts/{name}"));
            destinations.insert(DestinationName::new(name), Destination::parse(item, &receipts_url)?);
            Ok(())
        })?;
        let mut workflows = BTreeMap::<String, Workflow>::new();
        each_named(documents(), "workflows", |name, item| {
            let workflow = Workflow::parse(name, item, &destinations)?;
            if let Some(twin) = workflows.values().find(|other| other.id == workflow.id) {
                let problem = format!("has the same id as the workflow `{}`: give each an id of its own", twin.name);
                return Err(item.error_at("id", problem));
            }
            workflows.insert(name.to_owned(), workflow);
            Ok(())
        })?;
        main.read(|root| {
            Ok(Self {
                server,
                sign_in: root.optional("sign_in", SignIn::parse)?.unwrap_or_default(),
                notifications: root.optional("notifications", |item| Notifications::parse(item, &destinations))?,
                retention: root.optional("retention", parse_retention)?,
                reconcile: root.optional("reconcile", Reconcile::parse)?,
                destinations,
                workflows,
                has_include: root.get("include").is_some(),
                files: documents().filter_map(|document| document.path.clone()).collect(),
            })
        })
    }

    pub fn workflow_by_id(&self, id: &WorkflowId) -> Option<&Workflow> {
        self.workflows.values().find(|workflow| workflow.id == *id)
    }

    /// The workflow's name, or its id if it has left the configuration.
    pub fn workflow_name<'a>(&'a self, id: &'a WorkflowId) -> &'a str {
        self.workflow_by_id(id).map_or(id.as_str(), |workflow| &workflow.name)
    }

    /// What each stage that goes to `destination` names: an action, or none.
    pub fn actions_used<'a>(&'a self, destination: &DestinationName) -> Vec<Option<&'a ActionName>> {
        let plans = self.workflows.values().flat_map(|workflow| &workflow.stages).map(|stage| &stage.plan);
        plans.filter(|plan| plan.destination == *destination).map(|plan| plan.shape.action.as_ref()).collect()
    }

    /// The team of each workflow that uses `destination`. None stands for no team, and for the notifications' mail.
    pub fn teams_at(&self, destination: &DestinationName) -> BTreeSet<Option<&TeamName>> {
        let using = self.workflows.values().filter(|workflow| workflow.uses(destination));
        let mail = self.notifications.iter().filter_map(|it| it.mail.as_ref());
        let for_notices = mail.filter(|mail| mail.destination == *destination).map(|_| None);
        using.map(|workflow| workflow.access.team.as_ref()).chain(for_notices).collect()
    }

    /// The team that has `destination` to itself.
    pub fn sole_team_at(&self, destination: &DestinationName) -> Option<&TeamName> {
        let mut teams = self.teams_at(destination);
        teams.pop_first().filter(|_| teams.is_empty()).flatten()
    }

    pub fn teams(&self) -> BTreeSet<&TeamName> {
        self.workflows.values().filter_map(|workflow| workflow.access.team.as_ref()).collect()
    }

    pub fn workflow_ids(&self) -> rules::WorkflowNames {
        self.workflows.iter().map(|(name, workflow)| (name.clone(), workflow.id.clone())).collect()
    }

    pub fn policies(&self) -> Policies {
        self.destinations.iter().map(|(name, destination)| (name.clone(), destination.policy.clone())).collect()
    }
}

/// Reads the tables under `key` in every document. No two may have one name.
fn each_named<'a>(
    documents: impl Iterator<Item = &'a Document<'a>>,
    key: &str,
    mut read: impl FnMut(&str, &Item) -> Result<(), ConfigError>,
) -> Result<(), ConfigError> {
    let mut places = BTreeMap::new();
    for document in documents {
        document.read(|root| {
            for (name, item) in root.named(key)? {
                if let Some(first) = places.insert(name.to_owned(), document.place_of(&item)) {
                    return Err(item.error(format!("is defined twice, here and in {first}: rename or remove one")));
                }
                read(name, &item)?;
            }
            Ok(())
        })?;
    }
    Ok(())
}

fn parse_retention(item: &Item) -> Result<Duration, ConfigError> {
    item.only(&["payloads"])?;
    item.need("payloads", r#""90d""#)?.duration()
}

impl Reconcile {
    fn parse(item: &Item) -> Result<Self, ConfigError> {
        item.only(&["every", "period"])?;
        Ok(Self {
            every: item.optional("every", Item::duration)?.unwrap_or(reader::DAY),
            period: item.optional("period", Item::duration)?.unwrap_or(7 * reader::DAY),
        })
    }
}
