//! Stores the job that a preview's form asks for.

use std::collections::BTreeMap;
use std::collections::BTreeSet;

use actix_web::web;
use messages::Text;
use rules::{AccountName, OperationId};
use serde::Deserialize;
use store::{
    DbError,
    bulk::{self, BulkAction, BulkChoice, BulkItem, BulkJob, JobId},
    outages,
    reports::effort,
    transaction::atomically,
};

use super::{candidate::Candidate, preview::Preview, selection::most_for};
use crate::web::{
    App,
    console::{
        actions::{is_odd_id, needs_id, operators},
        admin::checked_note,
        case::Case,
        shell::{Form, PageError, PageResult, Viewer, see_other},
    },
};

#[derive(Deserialize)]
pub struct Order {
    job: String,
    action: BulkAction,
    choice: Option<BulkChoice>,
    /// `id:revision`, and then `:subject` if it has one, for each operation that was shown as safe. Spaces part them.
    seen: String,
    /// Those of `seen` that the person ticked to leave out.
    #[serde(default)]
    without: Vec<String>,
    #[serde(default)]
    to: String,
    #[serde(default)]
    note: String,
}

type Seen = BTreeMap<OperationId, (u32, Option<String>)>;

/// A field of the form, and what is wrong with it.
type FieldProblem = (String, Text);

pub(super) fn needs_note(action: BulkAction) -> bool {
    matches!(action, BulkAction::Resolve | BulkAction::HandOff | BulkAction::Acknowledge | BulkAction::Reject)
}

pub async fn start(mut viewer: Viewer, order: Form<Order>, app: web::Data<App>) -> PageResult {
    let (action, unreadable) = (order.action, |field: &str| PageError::Unreadable(field.to_owned()));
    viewer.require(&[action.role()])?;
    if order.choice.map_or(!action.choices().is_empty(), |choice| !action.choices().contains(&choice)) {
        return Err(unreadable("choice"));
    }
    let mut job = BulkJob {
        workflows: BTreeSet::new(),
        id: JobId::parse(&order.job).ok_or_else(|| unreadable("job"))?,
        action,
        choice: if action == BulkAction::HandOff {
            Some(order.to.clone())
        } else {
            order.choice.map(|it| it.to_string())
        },
        account: viewer.me.name.clone(),
        created_at: viewer.now,
        note: checked_note(&order.note)?,
        stopped_at: None,
        stopped_by: None,
    };
    let seen = read_seen(&order.seen, most_for(action)).ok_or_else(|| unreadable("seen"))?;
    let mut snapshots = app.door.read_many(&viewer.reach, seen.keys().cloned().collect()).await?;
    if snapshots.len() < seen.len() {
        return Err(PageError::NotFound);
    }
    // Protection that is about to lapse goes first, then the oldest.
    snapshots
        .sort_by_key(|it| (it.status.protected_until.is_none(), it.status.protected_until, it.operation.created_at));
    let cases = Case::each(&viewer, &app.config, &snapshots);
    let items = match check_fields(&viewer, &job, &operators(&app, &cases).await?)
        .and_then(|()| items_of(&viewer, &cases, &order, &seen))
    {
        Ok(items) => items,
        Err((field, problem)) => {
            viewer.refuse(&order, &field, problem);
            // What has changed since is not offered in place of what was seen.
            snapshots.retain(|it| seen[&it.operation.id].0 == it.operation.revision);
            return viewer.show(&Preview::of(&viewer, &app, action, order.choice, &snapshots).await?);
        }
    };
    let taken = BTreeSet::from_iter(items.iter().map(|item| &item.operation));
    let is_taken = |it: &&Case| taken.contains(&it.operation.id);
    let requests: Vec<_> = cases.iter().filter(is_taken).map(|it| it.operation.request().clone()).collect();
    job.workflows = cases.iter().filter(is_taken).map(|it| it.operation.workflow.clone()).collect();
    let progress = format!("/bulk/{}", job.id);
    let keep = move |connection: &mut diesel::PgConnection| {
        if bulk::start(connection, &job, &items)? {
            effort::acted_on_many(connection, &job.account, &requests)?;
            let called = BTreeSet::from_iter(items.iter().filter_map(|item| item.destination.as_ref()));
            called.into_iter().try_for_each(|destination| outages::try_now(connection, destination))?;
        }
        Ok::<_, DbError>(())
    };
    app.db.run(|connection| atomically(connection, keep)).await?;
    Ok(see_other(viewer.link(progress)))
}

fn check_fields(viewer: &Viewer, job: &BulkJob, operators: &[AccountName]) -> Result<(), FieldProblem> {
    if job.action == BulkAction::HandOff && operators.iter().all(|name| Some(name.as_str()) != job.choice.as_deref()) {
        return Err(("to".to_owned(), viewer.t("problem-no-operator")));
    }
    if needs_note(job.action) && job.note.is_none() {
        return Err(("note".to_owned(), viewer.t("problem-no-note")));
    }
    Ok(())
}

/// Leaves out those that need their record's id and were given none.
fn items_of(viewer: &Viewer, cases: &[Case], order: &Form<Order>, seen: &Seen) -> Result<Vec<BulkItem>, FieldProblem> {
    let typed: BTreeMap<_, _> = order.pairs.iter().map(|(name, value)| (name.as_str(), value.trim())).collect();
    let mut items = Vec::new();
    for &case in cases.iter().filter(|case| order.without.iter().all(|id| id != case.operation.id.as_str())) {
        let candidate = Candidate { case, action: order.action, choice: order.choice };
        let (operation, (revision, mut subject)) = (case.operation.id.clone(), seen[&case.operation.id].clone());
        if order.choice == Some(BulkChoice::Applied) {
            let field = format!("record-{operation}");
            subject = match typed.get(field.as_str()).filter(|id| !id.is_empty()) {
                Some(id) if is_odd_id(id) => return Err((field, viewer.t("problem-odd-id"))),
                None if needs_id(case, candidate.stage()) => continue,
                id => id.map(|id| (*id).to_owned()),
            };
        }
        items.push(BulkItem {
            operation,
            stage: candidate.stage().name.clone(),
            destination: candidate.calls().cloned(),
            revision,
            subject,
        });
    }
    let why_none = if order.without.is_empty() { "bulk-no-records" } else { "bulk-none-left" };
    if items.is_empty() { Err((String::new(), viewer.t(why_none))) } else { Ok(items) }
}

fn read_seen(text: &str, most: usize) -> Option<Seen> {
    let read = |named: &str| {
        let mut parts = named.splitn(3, ':');
        Some((OperationId::parse(parts.next()?)?, (parts.next()?.parse().ok()?, parts.next().map(str::to_owned))))
    };
    let seen: Seen = text.split_whitespace().map(read).collect::<Option<_>>()?;
    (1..=most).contains(&seen.len()).then_some(seen)
}
