//! The numbered versions of each workflow and destination.

use diesel::prelude::*;
use rules::{Access, Time, WorkflowId, named_enum};
use std::collections::BTreeMap;

use super::{
    DbError,
    schema::{definitions, installation},
    transaction::WriteDsl,
};

named_enum! {
    pub enum DefinitionKind { Workflow, Destination }
}

named_enum! {
    /// The `choice` of the audit entry that a new version leaves.
    pub enum DefinitionChange { Added, Changed, Removed }
}

impl DefinitionKind {
    /// The `action` of that entry, whose `subject` is the name.
    pub fn audit_action(self) -> String {
        format!("configure_{self}")
    }
}

#[derive(Clone, Debug, Queryable, Selectable, Insertable)]
#[diesel(table_name = definitions, treat_none_as_default_value = false)]
pub struct Definition {
    pub kind: String,
    /// A workflow's id, or a destination's name.
    pub name: String,
    pub number: i32,
    pub created_at: Time,
    /// None for a removal.
    pub digest: Option<String>,
    /// JSON, without secrets.
    pub settings: Option<String>,
    /// A destination's [`rules::Policy`] or a workflow's [`Access`], as JSON. A workflow's removal keeps it.
    pub policy: Option<String>,
    pub has_callback: bool,
}

impl Definition {
    pub fn is(&self, kind: DefinitionKind) -> bool {
        self.kind == kind.as_str()
    }
}

/// The latest version of each, removals included.
pub fn latest(connection: &mut PgConnection) -> Result<Vec<Definition>, DbError> {
    let latest = definitions::table.filter(definitions::is_latest).select(Definition::as_select());
    Ok(latest.order((definitions::kind.desc(), definitions::name)).load(connection)?)
}

/// That of every workflow that has been configured. Its operations outlive it, and stay its team's.
pub fn access(connection: &mut PgConnection) -> Result<BTreeMap<WorkflowId, Access>, DbError> {
    let latest =
        definitions::table.filter(definitions::is_latest.and(definitions::kind.eq(DefinitionKind::Workflow.as_str())));
    let rows: Vec<(String, Option<String>)> =
        latest.select((definitions::name, definitions::policy)).load(connection)?;
    let read = |(id, access): (String, Option<String>)| {
        Ok((WorkflowId::new(id), access.as_deref().map(crate::operations::from_json).transpose()?.unwrap_or_default()))
    };
    rows.into_iter().map(read).collect()
}

pub fn version(
    connection: &mut PgConnection,
    kind: DefinitionKind,
    name: &str,
    number: i32,
) -> Result<Option<Definition>, DbError> {
    let version = definitions::table.find((kind.as_str(), name, number)).select(Definition::as_select());
    Ok(version.first(connection).optional()?)
}

/// The digest and the number of every version of a workflow, oldest first.
pub fn workflow_numbers(connection: &mut PgConnection) -> Result<Vec<(String, i32)>, DbError> {
    let of_workflows = definitions::kind.eq(DefinitionKind::Workflow.as_str()).and(definitions::digest.is_not_null());
    let numbers =
        definitions::table.filter(of_workflows).select((definitions::digest.assume_not_null(), definitions::number));
    Ok(numbers.order(definitions::number).load(connection)?)
}

/// Newest first.
pub fn history(
    connection: &mut PgConnection,
    kind: DefinitionKind,
    name: &str,
    limit: i64,
) -> Result<Vec<Definition>, DbError> {
    let versions = definitions::table.filter(definitions::kind.eq(kind.as_str()).and(definitions::name.eq(name)));
    Ok(versions.select(Definition::as_select()).order(definitions::number.desc()).limit(limit).load(connection)?)
}

/// Call it under [`lock_workflows`](super::installation::lock_workflows), and then [`renew_stamp`].
pub fn add(connection: &mut PgConnection, definition: &Definition) -> Result<(), DbError> {
    if definition.number > 1 {
        let before = definitions::table.find((&definition.kind, &definition.name, definition.number - 1));
        diesel::update(before).set(definitions::is_latest.eq(false)).write_one(connection)?;
    }
    diesel::insert_into(definitions::table).values((definition, definitions::is_latest.eq(true))).write_one(connection)
}

/// Makes every door read the definitions and the keys again before its next decision.
pub fn renew_stamp(connection: &mut PgConnection) -> Result<(), DbError> {
    let stamp = installation::definitions_stamp.eq(rand::random::<i64>());
    diesel::update(installation::table).set(stamp).write_one(connection)
}
