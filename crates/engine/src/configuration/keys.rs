//! A workflow's key changes only on a person's word, since old requests would look new.

use definition::Config;
use diesel::PgConnection;
use rules::{Actor, Digest};
use store::{
    DbError, audit,
    installation::{self, KnownWorkflow},
};

#[derive(Debug, thiserror::Error)]
pub enum KeyRisk {
    #[error(
        "the key of workflow {workflow} was {before} and is now {now}. A request that arrived before would look new \
         if it came again, and would be acted on twice. Put the key back or, if no old request can come again, \
         confirm it beside Reload in the console, or run once with: serve --confirm-key {workflow}"
    )]
    Changed { workflow: String, before: String, now: String },
    #[error(
        "workflow {workflow} is new, and {} is gone. If it was renamed, its old requests would look new and be \
         acted on twice: add {} to [workflows.{workflow}]. If it is another workflow, confirm it beside Reload in \
         the console, or run once with: serve --confirm-key {workflow}",
        gone.join(" and "),
        gone.iter().map(|id| format!("id = {id:?}")).collect::<Vec<_>>().join(" or ")
    )]
    MaybeRenamed { workflow: String, gone: Vec<String> },
}

impl KeyRisk {
    pub fn workflow(&self) -> &str {
        match self {
            Self::Changed { workflow, .. } | Self::MaybeRenamed { workflow, .. } => workflow,
        }
    }

    /// `WORKFLOW:DIGEST`. It accepts this risk alone, so that a form cannot accept a key that it did not show.
    pub fn ticket(&self) -> String {
        format!("{}:{}", self.workflow(), Digest::of(self.to_string().as_bytes()))
    }

    /// `confirmed` holds tickets, or workflows' names.
    pub(super) fn is_among(&self, confirmed: &[String]) -> bool {
        confirmed.iter().any(|it| it == self.workflow() || *it == self.ticket())
    }

    /// Records that `by` accepted it.
    pub(super) fn audit(&self, connection: &mut PgConnection, by: &Actor) -> Result<(), DbError> {
        let note = match self {
            Self::Changed { before, now, .. } => format!("{before} → {now}"),
            Self::MaybeRenamed { workflow, gone } => format!("{workflow} ≠ {}", gone.join(", ")),
        };
        let entry = audit::Entry::new(by, "confirm_key", store::now(connection)?).about(self.workflow());
        audit::append(connection, &[(entry, Some(note))])
    }
}

fn gone<'a>(known: &'a [KnownWorkflow], config: &Config) -> Vec<&'a KnownWorkflow> {
    let is_configured = |id: &str| config.workflows.values().any(|workflow| workflow.id.as_str() == id);
    known.iter().filter(|it| !it.retired && !is_configured(&it.id)).collect()
}

pub(super) fn risks(known: &[KnownWorkflow], config: &Config) -> Vec<KeyRisk> {
    let gone: Vec<_> = gone(known, config).into_iter().map(|it| it.id.clone()).collect();
    let risks = config.workflows.values().filter_map(|own| {
        let (workflow, now) = (own.name.clone(), own.key_spec());
        match known.iter().find(|it| it.id == own.id.as_str()) {
            Some(it) => (it.key_spec != now).then(|| KeyRisk::Changed { workflow, before: it.key_spec.clone(), now }),
            None => (!gone.is_empty()).then(|| KeyRisk::MaybeRenamed { workflow, gone: gone.clone() }),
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
