//! The data, templates and content that a transaction renders and sends from.

use std::{
    collections::HashMap,
    sync::{Arc, PoisonError},
};

use diesel::PgConnection;
use serde_json::Value;

use super::{
    Shared,
    job::{Job, Work},
};
use crate::{
    config::StageTemplate,
    rules::{Command, Content, Digest, Gap, Operation, OperationId, PayloadId},
    store::{DbError, events, installation, operations::Stored, versions},
};

pub(super) struct Materials {
    data: HashMap<PayloadId, Arc<Value>>,
    contents: HashMap<Digest, Content>,
}

impl Materials {
    /// Reads in two queries what the batch is likely to need. The rest is read when it is wanted.
    pub fn gather(
        connection: &mut PgConnection,
        jobs: &[Job],
        stored: &HashMap<OperationId, Stored>,
    ) -> Result<Self, DbError> {
        let (mut to_render, mut to_send) = (Vec::new(), Vec::new());
        for job in jobs {
            let Work::Tell { operation, command, .. } = &*job.work else { continue };
            let Some(Stored { operation, .. }) = stored.get(operation) else { continue };
            match command {
                Command::Advance if job.slot.is_some() => to_send.push(&operation.id),
                Command::SendEnded { .. } if operation.stages.iter().any(|stage| stage.version.is_none()) => {
                    to_render.push(operation.payload());
                }
                _ => {}
            }
        }
        let data = events::data_of_each(connection, &to_render)?;
        let data = data.into_iter().map(|(id, data)| (id, Arc::new(data))).collect();
        let mut materials = Self { data, contents: HashMap::new() };
        materials.read_contents(connection, &to_send)?;
        Ok(materials)
    }

    fn read_contents(&mut self, connection: &mut PgConnection, operations: &[&OperationId]) -> Result<(), DbError> {
        let versions = versions::of_each(connection, operations)?;
        // Filed under the digest that it has now, so content that was altered is never found, and never sent.
        self.contents.extend(versions.into_iter().filter_map(|it| it.content).map(|it| (it.digest(), it)));
        Ok(())
    }

    pub fn keep_data(&mut self, id: &PayloadId, data: Arc<Value>) {
        self.data.insert(id.clone(), data);
    }

    pub fn keep_content(&mut self, operation: &Operation, at: usize, content: Content) {
        self.contents.extend(operation.stages[at].version.as_ref().map(|version| (version.digest.clone(), content)));
    }

    /// None if it was erased.
    pub fn data(&mut self, connection: &mut PgConnection, id: &PayloadId) -> Result<Option<Arc<Value>>, DbError> {
        if !self.data.contains_key(id) {
            self.data.extend(events::data(connection, id)?.map(|data| (id.clone(), Arc::new(data))));
        }
        Ok(self.data.get(id).cloned())
    }

    /// The content of the stage's current version.
    pub fn content(
        &mut self,
        connection: &mut PgConnection,
        operation: &Operation,
        at: usize,
    ) -> Result<Content, DbError> {
        let lost = || DbError::Unreadable(format!("the content of {} is missing or altered", operation.id));
        let digest = &operation.stages[at].version.as_ref().ok_or_else(lost)?.digest;
        if !self.contents.contains_key(digest) {
            self.read_contents(connection, &[&operation.id])?;
        }
        self.contents.get(digest).cloned().ok_or_else(lost)
    }

    pub fn render(
        &mut self,
        shared: &Shared,
        connection: &mut PgConnection,
        operation: &Operation,
        at: usize,
    ) -> Result<Result<Content, Gap>, DbError> {
        let template = template(shared, connection, &operation.stages[at].template)?;
        let data = self.data(connection, operation.payload())?;
        Ok(data.ok_or(Gap::Absent { field: "event".to_owned() }).and_then(|data| template.render(&data, operation, at)))
    }
}

fn template(shared: &Shared, connection: &mut PgConnection, digest: &Digest) -> Result<Arc<StageTemplate>, DbError> {
    let known = || shared.templates.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(template) = known().get(digest) {
        return Ok(template.clone());
    }
    let template = Arc::new(installation::template::<StageTemplate>(connection, digest)?);
    known().insert(digest.clone(), template.clone());
    Ok(template)
}
