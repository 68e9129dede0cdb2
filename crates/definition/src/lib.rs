//! `constancia.toml`, parsed into checked types, and the templates in it.

mod api;
mod callback;
mod content;
mod destination;
mod http;
pub mod json_size;
mod notifications;
mod pointer;
mod presets;
mod reader;
mod receipts;
mod secret;
mod server;
mod settings_ids;
mod smtp;
mod source;
mod stage;
mod template;
mod workflow;

use std::{
    collections::BTreeMap,
    fs, io,
    path::{Path, PathBuf},
    time::Duration,
};

use reader::{Item, Node, Surroundings};
use rules::{DestinationName, Policies, WorkflowId};

pub use api::{Api, Describe, ErrorText, Lookup, OAuth, Paging, Search};
pub use callback::{Callback, SecretUrl, UNSET_VARIABLE};
pub use content::{CONTACT_FIELD, check_content, clean_mailbox, typed_address};
pub use destination::{Destination, DestinationKind, External, Rate};
pub use http::{Contacts, Create, Http, Matcher};
pub use notifications::{NoticeMail, Notifications};
pub use pointer::{Selector, merge_json};
pub use presets::Preset;
pub use receipts::{Imap, NOT_A_SENDGRID_KEY, Receipts, ReceiptsKind, sendgrid_key};
pub use secret::Secret;
pub use server::Server;
pub use smtp::{Authorities, Login, Provider, Smtp, Tls};
pub use source::{NOT_A_WEBHOOK_KEY, Source, SourceKind, USUAL_TOLERANCE, webhook_key};
pub use stage::{StageConfig, StageTemplate};
pub use template::{Condition, JsonTemplate, Template};
pub use workflow::{Compare, KeyPart, Workflow};

#[derive(Clone, Debug)]
pub struct Config {
    pub server: Server,
    pub destinations: BTreeMap<DestinationName, Destination>,
    pub workflows: BTreeMap<String, Workflow>,
    pub notifications: Option<Notifications>,
    /// How long the payloads of finished operations are kept. None is for ever.
    pub retention: Option<Duration>,
    pub reconcile: Option<Reconcile>,
}

/// Every `every`, compare the last `period` of our record with the destinations'.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reconcile {
    pub every: Duration,
    pub period: Duration,
}

#[derive(Debug, thiserror::Error)]
pub enum ConfigError {
    #[error("{} does not exist: write one with `constancia init`, or name another with --config", .0.display())]
    Missing(PathBuf),
    #[error("cannot read {}: {cause}", path.display())]
    Unreadable { path: PathBuf, cause: io::Error },
    #[error("{}line {line}: {problem}", file.as_ref().map(|file| format!("{}, ", file.display())).unwrap_or_default())]
    Invalid { file: Option<PathBuf>, line: usize, problem: String },
}

/// Gives the value of an environment variable.
pub type Variables<'a> = &'a dyn Fn(&str) -> Option<String>;

fn process_variable(name: &str) -> Option<String> {
    std::env::var(name).ok()
}

impl Config {
    pub fn load(path: &Path) -> Result<Self, ConfigError> {
        Self::load_with(path, &process_variable)
    }

    pub fn load_with(path: &Path, variables: Variables) -> Result<Self, ConfigError> {
        let unreadable = |cause: io::Error| match cause.kind() {
            io::ErrorKind::NotFound => ConfigError::Missing(path.to_owned()),
            _ => ConfigError::Unreadable { path: path.to_owned(), cause },
        };
        let bytes = fs::read(path).map_err(unreadable)?;
        let absolute = std::path::absolute(path).map_err(unreadable)?;
        let folder = absolute.parent().unwrap_or(&absolute).canonicalize().map_err(unreadable)?;
        reader::decode(&bytes).and_then(|text| Self::parse_with(&text, &folder, variables)).map_err(|error| match error
        {
            ConfigError::Invalid { line, problem, .. } => {
                ConfigError::Invalid { file: Some(path.into()), line, problem }
            }
            other => other,
        })
    }

    /// Relative paths in `text` are relative to `folder`.
    pub fn parse(text: &str, folder: &Path) -> Result<Self, ConfigError> {
        Self::parse_with(text, folder, &process_variable)
    }

    pub fn parse_with(text: &str, folder: &Path, variables: Variables) -> Result<Self, ConfigError> {
        let document = Node::parse(text)?;
        let surroundings = Surroundings { folder, variables };
        let root = Item::root(&document, &surroundings);
        root.only(&["server", "destinations", "workflows", "notifications", "retention", "reconcile"])?;

        let server = Server::parse(root.get("server"), folder)?;
        let mut destinations = BTreeMap::new();
        for (name, item) in root.named("destinations")? {
            destinations.insert(DestinationName::new(name), Destination::parse(&item)?);
        }
        let mut workflows = BTreeMap::<String, Workflow>::new();
        for (name, item) in root.named("workflows")? {
            let workflow = Workflow::parse(name, &item, &destinations)?;
            if let Some(twin) = workflows.values().find(|other| other.id == workflow.id) {
                let problem = format!("has the same id as the workflow `{}`: give each an id of its own", twin.name);
                return Err(item.error_at("id", problem));
            }
            workflows.insert(name.to_owned(), workflow);
        }
        Ok(Self {
            server,
            notifications: root.optional("notifications", |item| Notifications::parse(item, &destinations))?,
            retention: root.optional("retention", parse_retention)?,
            reconcile: root.optional("reconcile", Reconcile::parse)?,
            destinations,
            workflows,
        })
    }

    pub fn workflow_by_id(&self, id: &WorkflowId) -> Option<&Workflow> {
        self.workflows.values().find(|workflow| workflow.id == *id)
    }

    /// The workflow's name, or its id if it has left the configuration.
    pub fn workflow_name<'a>(&'a self, id: &'a WorkflowId) -> &'a str {
        self.workflow_by_id(id).map_or(id.as_str(), |workflow| &workflow.name)
    }

    pub fn workflow_ids(&self) -> rules::WorkflowNames {
        self.workflows.iter().map(|(name, workflow)| (name.clone(), workflow.id.clone())).collect()
    }

    pub fn policies(&self) -> Policies {
        self.destinations.iter().map(|(name, destination)| (name.clone(), destination.policy.clone())).collect()
    }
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
