//! Where a person goes once their action is done.

use engine::door::Snapshot;
use rules::Action;
use store::listing::queues;

use super::context::ActionContext;
use crate::web::console::{case::Case, shell::PageResult};

/// How far down the queue to look for an approval that this person may give.
const APPROVALS_TRIED: usize = 100;

/// `after` is the operation as the action left it.
pub(super) async fn destination(context: &ActionContext, after: &Snapshot) -> String {
    let (case, action) = (context.case(), context.action);
    // The action is done, so a failure to find the next one is no error.
    if matches!(action, Action::Approve | Action::Reject)
        && let Ok(Some(next)) = next_approval(context).await
    {
        return context.viewer.link(next);
    }
    let has_more_to_do = match action {
        Action::Note | Action::Take => true,
        Action::HandOff | Action::Reject | Action::Approve => false,
        _ => after.status.state.needs_person(),
    };
    case.row_in_list().filter(|_| !has_more_to_do).unwrap_or_else(|| context.viewer.link(case.path()))
}

/// The one after this in the queue or, at its end, the first. So one that they passed over does not come straight back.
async fn next_approval(context: &ActionContext) -> PageResult<Option<String>> {
    let (app, now, done) = (&context.app, context.viewer.now, &context.snapshot);
    let focus = context.viewer.focus.clone();
    let listed =
        app.db.run(move |connection| queues::approvals(connection, &focus, now, None, APPROVALS_TRIED)).await?;
    let waiting = app.door.read_many(&context.viewer.reach, listed.ids).await?;
    let mut cases = Case::each(&context.viewer, &app.config, &waiting);
    cases.sort_by_key(|case| case.status.approval_wanted_at < done.status.approval_wanted_at);
    let open = |case: &Case| case.lock(Action::Approve, case.operation.current_stage()).is_none();
    let next = cases.into_iter().filter(|case| case.operation.id != done.operation.id).find(open);
    Ok(next.map(|case| case.action_path(Action::Approve, case.operation.current_stage())))
}
