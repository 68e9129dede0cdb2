//! Keys that were handled elsewhere. Only their keyed digests are stored, beside the likenesses of operations' keys.

use std::collections::HashSet;

use diesel::prelude::*;
use rules::{Digest, OperationId};

use super::{
    DbError,
    columns::{Columns, Statement},
    schema::terms,
    search_terms::{SearchTermKind, alike},
    transaction::atomically,
};

/// The id that a key's operation would have, and the key's likeness.
pub type ImportedKey = (OperationId, Digest);

#[derive(Clone, Copy, Default)]
pub struct ImportCounts {
    pub new: usize,
    pub imported_before: usize,
    /// They have an operation here, which stays as it is.
    pub known: usize,
}

pub fn import(connection: &mut PgConnection, keys: &[ImportedKey], is_dry_run: bool) -> Result<ImportCounts, DbError> {
    let found = alike(connection, &Vec::from_iter(keys.iter().map(|(_, likeness)| likeness.clone())))?;
    let (imported, known): (Vec<_>, Vec<_>) = found.iter().partition(|it| it.is_imported);
    let [mut imported, known] =
        [imported, known].map(|it| HashSet::<_>::from_iter(it.into_iter().map(|it| &it.operation)));
    let (known, unknown): (Vec<_>, Vec<_>) = keys.iter().partition(|(id, _)| known.contains(id));
    let new: Vec<_> = unknown.iter().filter(|(id, _)| imported.insert(id)).collect();
    if !is_dry_run {
        let rows = Columns::of(terms::table, &new)
            .text(terms::term, |(_, likeness)| likeness.as_str())
            .text(terms::kind, |_| SearchTermKind::Imported.as_str())
            .text(terms::operation_id, |(id, _)| id.as_str());
        let mut statement = Statement::default();
        statement.insert(rows)?;
        atomically(connection, |connection| statement.execute(connection))?;
    }
    Ok(ImportCounts { new: new.len(), imported_before: unknown.len() - new.len(), known: known.len() })
}
