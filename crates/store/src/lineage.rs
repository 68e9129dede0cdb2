//! What people did to a stage's content, in an operation and in those that it reissues.

use diesel::PgConnection;
use rules::{Action, Content, Operation, OperationId, Reference, Relation, StageName};

use crate::{
    DbError, Reach,
    audit::{self, Noted},
    operations,
    versions::{self, StoredVersion},
};

const MOST_GENERATIONS: usize = 20;

/// One operation's versions of one stage, and its trail about them. Both are oldest first.
pub struct StageHistory {
    pub operation: OperationId,
    pub versions: Vec<StoredVersion>,
    pub trail: Vec<Noted>,
}

/// What was rendered, and what people made of it and approved.
pub struct ApprovedEdit {
    pub rendered: Content,
    pub edited: Content,
    /// The one that both carry.
    pub reference: Reference,
}

/// The operation's own first, then its original's, and so on.
pub fn histories(
    connection: &mut PgConnection,
    reach: &Reach,
    operation: &Operation,
    stage: &StageName,
) -> Result<Vec<StageHistory>, DbError> {
    let (mut ids, mut original) = (vec![operation.id.clone()], operation.linked(Relation::ReissueOf).cloned());
    while let Some(id) = original.filter(|_| ids.len() < MOST_GENERATIONS) {
        let stored = operations::read(connection, reach, std::slice::from_ref(&id))?.remove(&id);
        original = stored.and_then(|it| it.operation.linked(Relation::ReissueOf).cloned());
        ids.push(id);
    }
    let read = |operation: OperationId| {
        let mut versions = versions::of_operation(connection, &operation)?;
        let mut trail = audit::of_operation(connection, &operation)?;
        versions.retain(|version| version.stage == *stage);
        trail.retain(|(entry, _)| entry.stage.as_deref() == Some(stage.as_str()));
        Ok(StageHistory { operation, versions, trail })
    };
    ids.into_iter().map(read).collect()
}

impl StageHistory {
    /// Each time that `version` met one of `actions`.
    pub fn met<'a>(
        &'a self,
        version: &'a StoredVersion,
        actions: &'a [Action],
    ) -> impl DoubleEndedIterator<Item = &'a Noted> {
        self.trail.iter().filter(move |(entry, _)| {
            entry.version.map(i32::unsigned_abs) == Some(version.number)
                && actions.iter().any(|action| action.as_str() == entry.action)
        })
    }

    /// The last that no edit made. It replaced the edits before it.
    fn last_rendered(&self) -> Option<&StoredVersion> {
        // An edit that changed nothing can be on record against the version that was there.
        let is_edit = |version: &StoredVersion| {
            self.met(version, &[Action::Edit]).any(|(entry, _)| entry.at == version.created_at && version.number > 1)
        };
        self.versions.iter().rfind(|version| !is_edit(version))
    }

    fn approved_edit(&self) -> Option<ApprovedEdit> {
        let rendered = self.last_rendered()?;
        let is_approved = |version: &&StoredVersion| {
            let last = self.met(version, &[Action::Approve, Action::Reject, Action::Withdraw]).next_back();
            version.number > rendered.number && last.is_some_and(|(entry, _)| entry.action == Action::Approve.as_str())
        };
        let edited = self.versions.iter().rfind(is_approved)?.content.clone()?;
        let reference = Reference::of(&self.operation, &rendered.stage);
        Some(ApprovedEdit { rendered: rendered.content.clone()?, edited, reference })
    }
}

/// The edits that the latest of `histories` rests on, and that were approved. Oldest first.
pub fn approved_edits(histories: &[StageHistory]) -> Vec<ApprovedEdit> {
    let mut edits = Vec::new();
    for history in histories {
        edits.extend(history.approved_edit());
        if history.last_rendered().is_some_and(|version| version.number > 1) {
            break;
        }
    }
    edits.reverse();
    edits
}

impl ApprovedEdit {
    /// `fresh`, which carries `reference`, with this edit.
    pub fn onto(&self, fresh: &Content, reference: &Reference) -> Content {
        let renamed = |content: &Content| {
            let json = content.to_json().replace(self.reference.as_str(), reference.as_str());
            serde_json::from_str(&json).unwrap_or_else(|_| content.clone())
        };
        fresh.with_edit(&renamed(&self.rendered), &renamed(&self.edited))
    }
}
