//! Which operations a bulk action is about.

use std::collections::BTreeSet;

use engine::door::Snapshot;
use rules::{OperationId, OperationState};
use serde::Deserialize;
use store::{
    bulk::{BulkAction, BulkChoice, LARGEST_JOB},
    listing::{self, Cursor, Filter, Listed, queues},
};
use strum::VariantArray;

use crate::web::{
    App,
    console::shell::{Page, PageError, PageResult},
};

/// An approver is shown each version, so a page must be able to hold them.
const MOST_APPROVALS: usize = 200;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Selection {
    pub action: Option<BulkAction>,
    pub choice: Option<BulkChoice>,
    id: Vec<String>,
}

pub fn most_for(action: BulkAction) -> usize {
    if is_for_approvers(action) { MOST_APPROVALS } else { LARGEST_JOB }
}

pub fn is_for_approvers(action: BulkAction) -> bool {
    matches!(action, BulkAction::Approve | BulkAction::Reject)
}

impl Selection {
    /// Ticked operations, or else the unfinished ones that a filter finds. No filter at all chooses nothing, except that
    /// an approver gets what waits for approval.
    pub async fn find(
        &self,
        app: &App,
        action: BulkAction,
        mut filter: Filter,
        after: Option<Cursor>,
        page: &Page,
    ) -> PageResult<Listed> {
        let (focus, now) = (page.focus.clone(), page.now);
        let (most, is_unfiltered) = (most_for(action), filter == Filter::default());
        if self.id.is_empty() && is_unfiltered && is_for_approvers(action) {
            return Ok(app
                .db
                .run(move |connection| queues::approvals(connection, &focus, now, after.as_ref(), most))
                .await?);
        }
        if !self.id.is_empty() || is_unfiltered {
            let ids: Option<BTreeSet<_>> = self.id.iter().map(|id| OperationId::parse(id)).collect();
            let ids = ids.filter(|ids| ids.len() <= most).ok_or_else(|| PageError::Unreadable("id".to_owned()))?;
            return Ok(Listed { ids: ids.into_iter().collect(), next: None });
        }
        if filter.states.is_empty() {
            filter.states = OperationState::VARIANTS.iter().copied().filter(|state| !state.is_finished()).collect();
        }
        Ok(app.db.run(move |connection| listing::page(connection, &focus, &filter, after.as_ref(), most)).await?)
    }
}

/// Whether the action is about one effect, and so is done in a request's parts.
pub fn reaches_parts(action: BulkAction) -> bool {
    use BulkAction::*;
    matches!(action, Verify | Resume | Resolve | Acknowledge | Approve | Reject)
}

/// Puts a request's parts in its place, where the action is about those.
pub async fn with_parts(
    app: &App,
    reach: &store::Reach,
    action: BulkAction,
    mut chosen: Vec<Snapshot>,
) -> PageResult<Vec<Snapshot>> {
    use OperationState::{AwaitingApproval, NeedsReview, Reconciling};
    let has_parts = |it: &&Snapshot| it.operation.stages.iter().any(|stage| stage.parts.is_some());
    let leads: Vec<_> = chosen.iter().filter(has_parts).map(|it| it.operation.id.clone()).collect();
    if leads.is_empty() || !reaches_parts(action) {
        return Ok(chosen);
    }
    let (states, most) =
        ([NeedsReview, if is_for_approvers(action) { AwaitingApproval } else { Reconciling }], most_for(action));
    let parts = app.db.run(move |connection| store::parts::in_states(connection, &leads, &states, most as i64)).await?;
    let parts = app.door.read_many(reach, parts).await?;
    let replaced: BTreeSet<_> = parts.iter().flat_map(|it| [it.operation.request(), &it.operation.id]).collect();
    chosen.retain(|it| !replaced.contains(&it.operation.id));
    Ok(chosen.into_iter().chain(parts).take(most).collect())
}
