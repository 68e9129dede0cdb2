//! The frozen content of stages.

use diesel::prelude::*;
use rules::{Actor, Content, Digest, OperationId, StageName, Time};

use super::{DbError, operations::from_json, schema::versions};

#[derive(Clone, Debug)]
pub struct StoredVersion {
    pub operation: OperationId,
    pub stage: StageName,
    pub number: u32,
    pub digest: Digest,
    pub author: Actor,
    pub created_at: Time,
    /// None once erased.
    pub content: Option<Content>,
}

#[derive(Queryable)]
struct Row {
    operation_id: String,
    stage: String,
    number: i32,
    digest: String,
    author_kind: String,
    author: String,
    created_at: Time,
    content: Option<String>,
}

/// Oldest first.
pub fn of_operation(connection: &mut PgConnection, operation: &OperationId) -> Result<Vec<StoredVersion>, DbError> {
    of_each(connection, &[operation])
}

pub fn of_each(connection: &mut PgConnection, operations: &[&OperationId]) -> Result<Vec<StoredVersion>, DbError> {
    if operations.is_empty() {
        return Ok(Vec::new());
    }
    let ids: Vec<_> = operations.iter().map(|id| id.as_str()).collect();
    let query = versions::table.filter(versions::operation_id.eq_any(ids));
    let rows: Vec<Row> = query.order((versions::created_at, versions::number)).load(connection)?;
    let parse = |row: Row| {
        Ok(StoredVersion {
            operation: OperationId::new(row.operation_id),
            stage: StageName::new(row.stage),
            number: row.number.unsigned_abs(),
            digest: Digest::new(row.digest),
            author: Actor::from_parts(&row.author_kind, &row.author),
            created_at: row.created_at,
            content: row.content.as_deref().map(from_json).transpose()?,
        })
    };
    rows.into_iter().map(parse).collect()
}
