//! Locking operations for the door, and reading only those that this process does not have already.

use std::{collections::HashMap, sync::Arc};

use diesel::{
    prelude::*,
    sql_types::{Array, BigInt, Nullable, Text},
};
use rules::{Operation, OperationId};

use super::{
    DbError,
    operations::{Detail, Row, Stored, assemble},
    prepared::Prepared,
};

/// Tells one write of an operation from every other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stamp(pub(crate) i64);

impl Stamp {
    pub fn fresh() -> Self {
        Self(rand::random())
    }
}

/// An operation as this process wrote it. It counts only while its row has the same stamp.
#[derive(Clone)]
pub struct AsWritten {
    pub operation: Arc<Operation>,
    pub stamp: Stamp,
}

/// The operations to lock. A part's lead is locked with it.
#[derive(Default)]
pub struct ToLock<'a> {
    ids: Vec<&'a OperationId>,
    /// Those of `ids` whose lead, if they have one, must be looked up.
    may_have_lead: Vec<&'a str>,
    as_written: HashMap<&'a OperationId, &'a AsWritten>,
}

impl<'a> ToLock<'a> {
    pub fn of(ids: impl IntoIterator<Item = &'a OperationId>) -> Self {
        let mut wanted = Self::default();
        ids.into_iter().for_each(|id| wanted.add(id));
        wanted
    }

    pub fn add(&mut self, id: &'a OperationId) {
        self.ids.push(id);
        self.may_have_lead.push(id.as_str());
    }

    /// For a request, or for a part whose lead cannot change meanwhile and is added too.
    pub fn add_alone(&mut self, id: &'a OperationId) {
        self.ids.push(id);
    }

    pub fn add_as_written(&mut self, written: &'a AsWritten) {
        let id = &written.operation.id;
        // A request never becomes a part.
        if written.operation.part.is_some() {
            self.add(id)
        } else {
            self.add_alone(id)
        }
        self.as_written.insert(id, written);
    }

    /// In the order in which they were added.
    pub fn ids(&self) -> &[&'a OperationId] {
        &self.ids
    }
}

#[derive(QueryableByName)]
struct LockedRow {
    #[diesel(sql_type = Text)]
    id: String,
    #[diesel(sql_type = Nullable<BigInt>)]
    stamp: Option<i64>,
    #[diesel(embed)]
    row: Row,
}

pub type Locked = HashMap<OperationId, Stored<Arc<Operation>>>;

/// Requests come first and each kind in the order of the ids, so that two transactions cannot wait for each other.
pub fn lock(connection: &mut PgConnection, wanted: &ToLock) -> Result<Locked, DbError> {
    if wanted.ids.is_empty() {
        return Ok(HashMap::new());
    }
    let rows: Vec<LockedRow> = Prepared::new(
        "SELECT id, stamp, state, reason, state_since, events, lifted_hold, \
             CASE WHEN stamp = ANY ($1) THEN '' ELSE record END AS record FROM operations \
         WHERE id = ANY ($2 || ARRAY(SELECT part_of FROM operations WHERE id = ANY ($3) AND part_of IS NOT NULL)) \
         ORDER BY part_of IS NOT NULL, id FOR NO KEY UPDATE",
    )
    .bind::<Array<BigInt>, _>(Vec::from_iter(wanted.as_written.values().map(|it| it.stamp.0)))
    .bind::<Array<Text>, _>(Vec::from_iter(wanted.ids.iter().map(|id| id.as_str())))
    .bind::<Array<Text>, _>(&wanted.may_have_lead)
    .load(connection)?;
    let (mut locked, mut unknown) = (HashMap::with_capacity(rows.len()), Vec::new());
    for LockedRow { id, stamp, row } in rows {
        match wanted.as_written.get(&OperationId::new(id)).filter(|it| Some(it.stamp.0) == stamp) {
            Some(AsWritten { operation, .. }) => {
                locked.insert(operation.id.clone(), row.with(operation.clone())?);
            }
            None => unknown.push(row),
        }
    }
    locked.extend(assemble(connection, unknown, Detail::Whole)?.into_iter().map(|(id, it)| (id, it.shared())));
    Ok(locked)
}
