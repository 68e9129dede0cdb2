//! What must be true of the configuration and the database before anything goes through the door.

use definition::{Config, KeyPart, Workflow};
use diesel::PgConnection;
use rules::DestinationName;
use store::{
    DbError,
    installation::{self, KnownWorkflow},
    transaction::atomically,
};

#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    #[error("destination {destination}: {problem}")]
    Destination { destination: DestinationName, problem: String },
    #[error(
        "the key of workflow {workflow} was {before} and is now {now}. A request that arrived before would look new \
         if it came again, and would be acted on twice. Put the key back or, if no old request can come again, run \
         once with: serve --confirm-key {workflow}"
    )]
    KeyChanged { workflow: String, before: String, now: String },
    #[error(
        "workflow {workflow} is new, and {gone} is gone. If it was renamed, its old requests would look new and be \
         acted on twice: add id = {gone:?} to [workflows.{workflow}]. If it is another workflow, run once with: \
         serve --confirm-key {workflow}"
    )]
    MaybeRenamed { workflow: String, gone: String },
    #[error("the door's thread cannot be started: {0}")]
    Thread(#[from] std::io::Error),
    #[error(transparent)]
    Db(#[from] DbError),
}

impl From<diesel::result::Error> for OpenError {
    fn from(error: diesel::result::Error) -> Self {
        Self::Db(error.into())
    }
}

/// Records each workflow's key. A change that would make old requests look new needs its workflow in `confirmed`.
pub fn register_workflows(
    connection: &mut PgConnection,
    config: &Config,
    confirmed: &[String],
) -> Result<(), OpenError> {
    atomically(connection, |connection| {
        let known = installation::lock_workflows(connection)?;
        let is_configured = |id: &str| config.workflows.values().any(|workflow| workflow.id.as_str() == id);
        let gone: Vec<_> = known.iter().filter(|it| !it.retired && !is_configured(&it.id)).collect();
        for workflow in config.workflows.values() {
            let (name, key_spec) = (workflow.name.clone(), key_spec(workflow));
            let is_confirmed = confirmed.contains(&name);
            match (known.iter().find(|it| it.id == workflow.id.as_str()), gone.first()) {
                (Some(before), _) if before.key_spec != key_spec && !is_confirmed => {
                    return Err(OpenError::KeyChanged {
                        workflow: name,
                        before: before.key_spec.clone(),
                        now: key_spec,
                    });
                }
                (None, Some(gone)) if !is_confirmed => {
                    return Err(OpenError::MaybeRenamed { workflow: name, gone: gone.id.clone() });
                }
                (None, _) => {
                    for gone in &gone {
                        let retired =
                            KnownWorkflow { id: gone.id.clone(), key_spec: gone.key_spec.clone(), retired: true };
                        installation::keep_workflow(connection, &retired)?;
                    }
                }
                (Some(_), _) => {}
            }
            let id = workflow.id.to_string();
            installation::keep_workflow(connection, &KnownWorkflow { id, key_spec, retired: false })?;
        }
        Ok(())
    })
}

/// Stored and compared, so its spelling never changes.
fn key_spec(workflow: &Workflow) -> String {
    match workflow.key.as_slice() {
        [] => format!("the {} source's own", workflow.source.kind.as_str()),
        parts => serde_json::Value::from_iter(parts.iter().map(KeyPart::to_string)).to_string(),
    }
}

pub(super) fn keep_templates(connection: &mut PgConnection, config: &Config) -> Result<(), DbError> {
    for stage in config.workflows.values().flat_map(|workflow| &workflow.stages) {
        let definition =
            serde_json::to_string(&stage.template).map_err(|error| DbError::Unreadable(error.to_string()))?;
        installation::keep_template(connection, &stage.plan.template, &definition)?;
    }
    Ok(())
}
