//! The bytes of attachments.

use diesel::prelude::*;
use rules::{File, Operation, OperationId, PayloadId};

use super::{DbError, schema::files};

/// Stands for the operation and the event of a file that the configuration names.
const FIXED: &str = "";
/// Likewise of a file that a drill made up, in its own database. Any operation there may attach it.
const MADE_UP: &str = "drill";

/// A file, and the operation with which it is erased.
#[derive(Clone, Debug)]
pub struct HeldFile {
    operation: OperationId,
    event: PayloadId,
    file: File,
}

impl HeldFile {
    pub fn new(operation: &Operation, file: &File) -> Self {
        Self { operation: operation.id.clone(), event: operation.first_event.clone(), file: file.clone() }
    }

    pub(super) fn write(&self, connection: &mut PgConnection) -> Result<(), DbError> {
        insert(connection, self.operation.as_str(), self.event.as_str(), &self.file)
    }
}

pub fn keep_fixed(connection: &mut PgConnection, file: &File) -> Result<(), DbError> {
    insert(connection, FIXED, FIXED, file)
}

pub fn keep_made_up(connection: &mut PgConnection, file: &File) -> Result<(), DbError> {
    insert(connection, MADE_UP, MADE_UP, file)
}

fn insert(connection: &mut PgConnection, operation: &str, event: &str, file: &File) -> Result<(), DbError> {
    let key = (files::sha256.eq(&file.sha256), files::operation_id.eq(operation));
    let row = (key, files::event_id.eq(event), files::bytes.eq(&*file.bytes));
    diesel::insert_into(files::table).values(row).on_conflict_do_nothing().execute(connection)?;
    Ok(())
}

/// The size of the file, if `operation` has it already or, where its stage names it by `path`, the configuration had it.
pub fn held_size(
    connection: &mut PgConnection,
    operation: &Operation,
    sha256: &str,
    is_fixed: bool,
) -> Result<Option<u64>, DbError> {
    let holders = [operation.id.as_str(), MADE_UP].into_iter().chain(is_fixed.then_some(FIXED));
    let held = files::table.filter(files::sha256.eq(super::storable(sha256)));
    let held = held.filter(files::operation_id.eq_any(Vec::from_iter(holders)));
    let size = held.select(diesel::dsl::sql::<diesel::sql_types::Integer>("octet_length(bytes)"));
    Ok(size.first::<i32>(connection).optional()?.map(|size| size.unsigned_abs().into()))
}

/// The file, if another operation of the same event has it: one that `operation` reissues.
pub fn inherited(connection: &mut PgConnection, operation: &Operation, sha256: &str) -> Result<Option<File>, DbError> {
    let held = files::table.filter(files::sha256.eq(super::storable(sha256)));
    let held = held.filter(files::event_id.eq(operation.first_event.as_str()));
    Ok(held.select(files::bytes).first::<Vec<u8>>(connection).optional()?.map(File::new))
}

/// Only for what frozen content names, since it asks nobody's leave. None once it has been erased.
pub fn bytes_of(connection: &mut PgConnection, sha256: &str) -> Result<Option<Vec<u8>>, DbError> {
    Ok(files::table.filter(files::sha256.eq(sha256)).select(files::bytes).first(connection).optional()?)
}
