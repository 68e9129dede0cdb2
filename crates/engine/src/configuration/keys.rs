//! A workflow's key changes only on a person's word, since old requests would look new.

use definition::Config;
use diesel::PgConnection;
use store::{
    DbError,
    installation::{self, KnownWorkflow},
};

#[derive(Debug, thiserror::Error)]
pub enum KeyRisk {
    #[error(
        "the key of workflow {workflow} was {before} and is now {now}. A request that arrived before would look new \
         if it came again, and would be acted on twice. Put the key back or, if no old request can come again, run \
         once with: serve --confirm-key {workflow}"
    )]
    Changed { workflow: String, before: String, now: String },
    #[error(
        "workflow {workflow} is new, and {gone} is gone. If it was renamed, its old requests would look new and be \
         acted on twice: add id = {gone:?} to [workflows.{workflow}]. If it is another workflow, run once with: \
         serve --confirm-key {workflow}"
    )]
    MaybeRenamed { workflow: String, gone: String },
}

impl KeyRisk {
    pub fn workflow(&self) -> &str {
        match self {
            Self::Changed { workflow, .. } | Self::MaybeRenamed { workflow, .. } => workflow,
        }
    }
}

fn gone<'a>(known: &'a [KnownWorkflow], config: &Config) -> Vec<&'a KnownWorkflow> {
    let is_configured = |id: &str| config.workflows.values().any(|workflow| workflow.id.as_str() == id);
    known.iter().filter(|it| !it.retired && !is_configured(&it.id)).collect()
}

pub(super) fn risks(known: &[KnownWorkflow], config: &Config) -> Vec<KeyRisk> {
    let gone = gone(known, config);
    let risks = config.workflows.values().filter_map(|own| {
        let (workflow, now) = (own.name.clone(), own.key_spec());
        match known.iter().find(|it| it.id == own.id.as_str()) {
            Some(it) => (it.key_spec != now).then(|| KeyRisk::Changed { workflow, before: it.key_spec.clone(), now }),
            None => gone.first().map(|gone| KeyRisk::MaybeRenamed { workflow, gone: gone.id.clone() }),
        }
    });
    risks.collect()
}

/// Records each workflow's key. Once a new workflow is accepted, none that is gone is taken for its old name.
pub(super) fn record(connection: &mut PgConnection, known: &[KnownWorkflow], config: &Config) -> Result<(), DbError> {
    if config.workflows.values().any(|own| known.iter().all(|it| it.id != own.id.as_str())) {
        for gone in gone(known, config) {
            installation::keep_workflow(connection, &KnownWorkflow { retired: true, ..gone.clone() })?;
        }
    }
    config.workflows.values().try_for_each(|own| {
        let current = KnownWorkflow {
            id: own.id.to_string(),
            key_spec: own.key_spec(),
            retired: false,
            route: Some(own.name.clone()),
        };
        installation::keep_workflow(connection, &current)
    })
}
