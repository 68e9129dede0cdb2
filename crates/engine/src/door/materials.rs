//! The content that a transaction's sends carry, and the data that it hands on for rendering their next stages.

use std::collections::HashMap;

use diesel::PgConnection;
use rules::{Content, Digest, Operation, OperationId, PayloadId};
use store::{DbError, events, versions};

use super::renderer::{EventData, SMALL_DATA};

#[derive(Default)]
pub(super) struct Materials {
    pub data: HashMap<PayloadId, EventData>,
    contents: HashMap<Digest, Content>,
}

impl Materials {
    /// Reads in two queries what the calls of `calling` are likely to need, and the data of `waking`, whose waits may have
    /// ended. The rest is read when it is wanted.
    pub fn gather(
        connection: &mut PgConnection,
        calling: &[&Operation],
        waking: &[&Operation],
    ) -> Result<Self, DbError> {
        let unfinished =
            calling.iter().chain(waking).filter(|it| it.stages.iter().any(|stage| stage.version.is_none()));
        let payloads: Vec<_> = unfinished.map(|operation| operation.payload()).collect();
        let data = events::small_json_of_each(connection, &payloads, SMALL_DATA)?;
        let data = data.into_iter().map(|(id, json)| (id, EventData::Json(json.into()))).collect();
        let mut materials = Self { data, contents: HashMap::new() };
        materials.read_contents(connection, &calling.iter().map(|operation| &operation.id).collect::<Vec<_>>())?;
        Ok(materials)
    }

    fn read_contents(&mut self, connection: &mut PgConnection, operations: &[&OperationId]) -> Result<(), DbError> {
        let versions = versions::of_each(connection, operations)?;
        // Filed under the digest that it has now, so content that was altered is never found, and never sent.
        self.contents.extend(versions.into_iter().filter_map(|it| it.content).map(|it| (it.digest(), it)));
        Ok(())
    }

    pub fn keep_content(&mut self, operation: &Operation, at: usize, content: Content) {
        self.contents.extend(operation.stages[at].version.as_ref().map(|version| (version.digest.clone(), content)));
    }

    /// The content of the stage's current version.
    pub fn content(
        &mut self,
        connection: &mut PgConnection,
        operation: &Operation,
        at: usize,
    ) -> Result<Content, DbError> {
        let lost = || DbError::Unreadable(format!("the content of {} is missing or altered", operation.id));
        self.kept_content(connection, operation, at)?.ok_or_else(lost)
    }

    /// None if it has none, or that was erased.
    pub fn kept_content(
        &mut self,
        connection: &mut PgConnection,
        operation: &Operation,
        at: usize,
    ) -> Result<Option<Content>, DbError> {
        let Some(version) = &operation.stages[at].version else { return Ok(None) };
        if !self.contents.contains_key(&version.digest) {
            self.read_contents(connection, &[&operation.id])?;
        }
        Ok(self.contents.get(&version.digest).cloned())
    }
}
