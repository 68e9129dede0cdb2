//! Which version of each workflow and destination is current: that of the live server which loaded its files last.

use definition::{Config, Versioned, Workflow, changed_settings};
use diesel::PgConnection;
use rules::{Access, Actor, Time, WorkflowId};
use serde_json::json;
use store::{
    DbError, audit,
    definitions::{self, Definition, DefinitionChange, DefinitionKind},
    installation::KnownWorkflow,
    operations::from_json,
    server_configurations::{Digests, ServerConfiguration},
};

/// A definition as this server has it.
struct Own<'a> {
    kind: DefinitionKind,
    name: &'a str,
    version: &'a Versioned,
    policy: Option<String>,
    has_callback: bool,
}

fn own(config: &Config) -> impl Iterator<Item = Own<'_>> {
    let destinations = config.destinations.iter().map(|(name, it)| Own {
        kind: DefinitionKind::Destination,
        name: name.as_str(),
        version: &it.version,
        policy: Some(json!(it.policy).to_string()),
        has_callback: false,
    });
    destinations.chain(config.workflows.values().map(|it| Own {
        kind: DefinitionKind::Workflow,
        name: it.id.as_str(),
        version: &it.version,
        policy: None,
        has_callback: it.callback.is_some(),
    }))
}

pub(super) fn digests(config: &Config) -> Digests {
    let mut digests = Digests::new();
    for Own { kind, name, version, .. } in own(config) {
        digests.entry(kind).or_default().insert(name.to_owned(), version.digest.to_string());
    }
    digests
}

/// Adds a version for each definition that `server` has the last word on, and a removal for each that no server has.
/// `live` is in the order of loading. Gives the names of what changed.
pub(super) fn publish(
    connection: &mut PgConnection,
    config: &Config,
    server: &str,
    live: &[ServerConfiguration],
    keys: &[KnownWorkflow],
    by: &Actor,
) -> Result<Vec<String>, DbError> {
    let (latest, now) = (definitions::latest(connection)?, store::now(connection)?);
    let last_holder = |kind, name: &str| live.iter().rfind(|it| it.digest(kind, name).is_some()).map(|it| &it.server);
    let mut changes = Vec::new();
    for Own { kind, name, version, policy, has_callback } in own(config) {
        let before = latest.iter().find(|it| it.is(kind) && it.name == name);
        let is_current = before.and_then(|it| it.digest.as_deref()) == Some(version.digest.as_str());
        let has_old_key = kind == DefinitionKind::Workflow && has_old_key(config, name, keys);
        if !is_current && !has_old_key && last_holder(kind, name).is_some_and(|holder| holder == server) {
            let (digest, settings) = (Some(version.digest.to_string()), Some(version.settings.to_string()));
            let policy =
                match config.workflows.values().find(|it| kind == DefinitionKind::Workflow && it.id.as_str() == name) {
                    Some(workflow) => Some(json!(lasting_access(workflow, before)?).to_string()),
                    None => policy,
                };
            let after = Definition { digest, settings, policy, has_callback, ..successor(kind, name, before, now) };
            changes.push((kind, before, after));
        }
    }
    for before in latest.iter().filter(|it| it.digest.is_some()) {
        let kind =
            if before.is(DefinitionKind::Workflow) { DefinitionKind::Workflow } else { DefinitionKind::Destination };
        if last_holder(kind, &before.name).is_none() {
            changes.push((kind, Some(before), successor(kind, &before.name, Some(before), now)));
        }
    }
    for (kind, before, after) in &changes {
        definitions::add(connection, after)?;
        // The first configuration is no change to anything.
        if !latest.is_empty() {
            audit_change(connection, *kind, *before, after, by)?;
        }
    }
    Ok(changes.into_iter().map(|(.., after)| after.name).collect())
}

/// Open operations may still have a stage that the workflow has lost, and its approvers stay those that it named.
fn lasting_access(workflow: &Workflow, before: Option<&Definition>) -> Result<Access, DbError> {
    let before: Option<Access> = before.and_then(|it| it.policy.as_deref()).map(from_json).transpose()?;
    let mut approvers = before.unwrap_or_default().approvers;
    approvers.retain(|name, _| workflow.stages.iter().all(|stage| stage.plan.name != *name));
    approvers.extend(workflow.access.approvers.clone());
    Ok(Access { team: workflow.access.team.clone(), approvers })
}

fn has_old_key(config: &Config, id: &str, keys: &[KnownWorkflow]) -> bool {
    let (own, known) = (config.workflows.values().find(|it| it.id.as_str() == id), keys.iter().find(|it| it.id == id));
    own.zip(known).is_some_and(|(own, known)| own.key_spec() != known.key_spec)
}

/// As it stands, a removal.
fn successor(kind: DefinitionKind, name: &str, before: Option<&Definition>, now: Time) -> Definition {
    Definition {
        kind: kind.to_string(),
        name: name.to_owned(),
        number: before.map_or(1, |it| it.number + 1),
        created_at: now,
        digest: None,
        settings: None,
        policy: before.filter(|_| kind == DefinitionKind::Workflow).and_then(|it| it.policy.clone()),
        has_callback: false,
    }
}

fn audit_change(
    connection: &mut PgConnection,
    kind: DefinitionKind,
    before: Option<&Definition>,
    after: &Definition,
    by: &Actor,
) -> Result<(), DbError> {
    let (change, settings) = match (before.and_then(|it| it.settings.as_deref()), after.settings.as_deref()) {
        (_, None) => (DefinitionChange::Removed, Vec::new()),
        (None, _) => (DefinitionChange::Added, Vec::new()),
        (Some(old), Some(new)) => (DefinitionChange::Changed, changed_settings(&from_json(old)?, &from_json(new)?)),
    };
    let settings = settings.join(", ");
    tracing::info!(version = after.number, settings, "{kind} {} was {change}", after.name);
    let entry = audit::Entry::new(by, &kind.audit_action(), after.created_at).about(&after.name);
    let entry = if kind == DefinitionKind::Workflow { entry.of_workflow(&WorkflowId::new(&after.name)) } else { entry };
    let entry = audit::Entry { choice: Some(change.to_string()), version: Some(after.number), ..entry };
    audit::append(connection, &[(entry, Some(settings).filter(|settings| !settings.is_empty()))])
}
