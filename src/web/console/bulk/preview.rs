//! Which operations are safe to act on, which are locked and why, and the form that starts the job.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
};

use actix_web::web;
use askama::Template;
use engine::door::Snapshot;
use rules::{DestinationName, OperationId, OperationState, Refusal, Stage, Stop};
use serde::Deserialize;
use store::{
    DbError,
    bulk::{self, BulkAction, BulkItem, BulkJob, JobId, LARGEST_JOB},
    listing::{self, Criteria, Cursor, Filter, Listed},
    reports::effort,
    transaction::atomically,
};
use strum::VariantArray;

use super::{examples::Examples, progress};
use crate::{
    auth::Role,
    web::{
        App,
        console::{
            admin::checked_note,
            list::Paging,
            shell::{Form, Page, PageError, PageResult, Query, Viewer, see_other},
        },
    },
};

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Selection {
    action: Option<BulkAction>,
    id: Vec<String>,
}

#[derive(Deserialize)]
pub struct Order {
    job: String,
    action: BulkAction,
    /// `id:revision` for each operation that was shown as safe, with spaces between.
    seen: String,
    #[serde(default)]
    note: String,
}

#[derive(Template)]
#[template(path = "bulk/preview.html")]
struct Preview<'a> {
    page: &'a Page,
    action: BulkAction,
    job: JobId,
    seen: String,
    safe: usize,
    targets: Vec<Target<'a>>,
    locked: usize,
    /// The largest first.
    locks: Vec<Lock<'a>>,
    /// The next preview, if more match than one job takes. Locked ones may fill this one for good.
    older: Option<String>,
}

/// The operations that one reason locks.
struct Lock<'a> {
    why: String,
    operations: Examples<'a>,
    /// The same selection under Verify, if a look-up could settle the doubt that locks these.
    verify_first: Option<String>,
}

/// The safe operations at one destination.
struct Target<'a> {
    destination: DestinationName,
    is_paused: bool,
    /// How many may have taken effect already, and count on the destination's protection.
    protected: usize,
    operations: Examples<'a>,
}

pub async fn show(
    viewer: Viewer,
    Query(selection): Query<Selection>,
    Query(criteria): Query<Criteria>,
    Query(paging): Query<Paging>,
    app: web::Data<App>,
) -> PageResult {
    let Some(action) = selection.action else { return progress::list(&viewer, &app).await };
    viewer.require(&[Role::Operator])?;
    let filter = criteria.filter(&app.config.workflow_ids(), viewer.zone)?;
    let Listed { ids, next } = chosen(&selection, filter, paging.cursor()?, &app).await?;
    let older = next.map(|next| format!("/bulk?action={action}&{}&cursor={next}", criteria.to_query()));
    let snapshots = with_parts(&app, app.door.read_many(ids).await?).await?;
    if !viewer.is_automatic {
        let name = viewer.me.name.clone();
        app.db.run(move |connection| effort::previewed(connection, &name)).await?;
    }
    viewer.show(&Preview { older, ..Preview::of(&viewer, action, &snapshots) })
}

/// Puts the unresolved parts of each request in its place, since an effect is acted on in its part.
async fn with_parts(app: &App, mut chosen: Vec<Snapshot>) -> PageResult<Vec<Snapshot>> {
    let has_parts = |it: &&Snapshot| it.operation.stages.iter().any(|stage| stage.parts.is_some());
    let leads: Vec<_> = chosen.iter().filter(has_parts).map(|it| it.operation.id.clone()).collect();
    if leads.is_empty() {
        return Ok(chosen);
    }
    let parts = app.db.run(move |connection| store::parts::unresolved(connection, &leads, LARGEST_JOB as i64)).await?;
    let parts = app.door.read_many(parts).await?;
    let replaced: BTreeSet<_> = parts.iter().filter_map(|it| Some(&it.operation.part.as_ref()?.lead)).collect();
    chosen.retain(|it| !replaced.contains(&it.operation.id));
    Ok(chosen.into_iter().chain(parts).take(LARGEST_JOB).collect())
}

/// Ticked operations, or else the unfinished ones that a filter finds. No filter at all chooses nothing.
async fn chosen(selection: &Selection, mut filter: Filter, after: Option<Cursor>, app: &App) -> PageResult<Listed> {
    if !selection.id.is_empty() || filter == Filter::default() {
        let ids: Option<BTreeSet<_>> = selection.id.iter().map(|id| OperationId::parse(id)).collect();
        let ids = ids.filter(|ids| ids.len() <= LARGEST_JOB).ok_or_else(|| PageError::Unreadable("id".to_owned()))?;
        return Ok(Listed { ids: ids.into_iter().collect(), next: None });
    }
    if filter.states.is_empty() {
        filter.states = OperationState::VARIANTS.iter().copied().filter(|state| !state.is_finished()).collect();
    }
    Ok(app.db.run(move |connection| listing::page(connection, &filter, after.as_ref(), LARGEST_JOB)).await?)
}

impl<'a> Preview<'a> {
    fn of(viewer: &'a Viewer, action: BulkAction, snapshots: &[Snapshot]) -> Self {
        let (mut safe, mut locks) = (BTreeMap::<_, Vec<_>>::new(), BTreeMap::<_, Vec<_>>::new());
        for snapshot in snapshots {
            match check(snapshot, action, viewer) {
                Ok(()) => safe.entry(&stage_for(snapshot, action).destination).or_default().push(snapshot),
                Err(refusal) => locks.entry(viewer.refusal(&refusal).to_string()).or_default().push(snapshot),
            }
        }
        let examples = |group: &[&Snapshot]| Examples::new(viewer, group.len(), group.iter().copied());
        let seen: Vec<_> =
            safe.values().flatten().map(|it| format!("{}:{}", it.operation.id, it.operation.revision)).collect();
        let targets = safe.iter().map(|(destination, group)| Target {
            destination: (*destination).clone(),
            is_paused: group.iter().any(|it| it.context().is_paused(destination)),
            protected: group.iter().filter(|it| stage_for(it, action).doubt().is_some()).count(),
            operations: examples(group),
        });
        let is_worth_verifying = |snapshot: &&Snapshot| {
            matches!(check(snapshot, action, viewer), Err(Refusal::CouldDuplicate | Refusal::ProtectionLapsed))
                && check(snapshot, BulkAction::Verify, viewer).is_ok()
        };
        let lock = |(why, group): (String, Vec<&Snapshot>)| Lock {
            why,
            operations: examples(&group),
            verify_first: (group.iter().any(is_worth_verifying))
                .then(|| viewer.here.replace("action=resume", "action=verify")),
        };
        let mut locks: Vec<_> = locks.into_iter().map(lock).collect();
        locks.sort_by_key(|lock| Reverse(lock.operations.count));
        Self {
            page: viewer,
            action,
            job: JobId::fresh(),
            safe: seen.len(),
            locked: snapshots.len() - seen.len(),
            seen: seen.join(" "),
            targets: targets.collect(),
            locks,
            older: None,
        }
    }
}

/// The stage that the action is about: for Verify one in doubt, else the one whose turn it is, else the last.
fn stage_index(snapshot: &Snapshot, action: BulkAction) -> usize {
    let stages = &snapshot.operation.stages;
    let in_doubt = stages.iter().position(|stage| action == BulkAction::Verify && stage.doubt().is_some());
    in_doubt.or(snapshot.operation.current_stage()).unwrap_or(stages.len() - 1)
}

fn stage_for(snapshot: &Snapshot, action: BulkAction) -> &Stage {
    &snapshot.operation.stages[stage_index(snapshot, action)]
}

/// The rules' answer, except that a pause is waited out, and that Resume sweeps up no case that needs a closer look.
fn check(snapshot: &Snapshot, action: BulkAction, viewer: &Viewer) -> Result<(), Refusal> {
    let (operation, at) = (&snapshot.operation, stage_index(snapshot, action));
    if operation.has_ended() && !operation.has_doubt() {
        let ended = if operation.cancelled { Refusal::Cancelled } else { Refusal::Finished };
        return Err(snapshot.status.reason.map_or(ended, Refusal::Held));
    }
    if action == BulkAction::Resume {
        if operation.stop() == Some(Stop::Attended) {
            return Err(Refusal::RequestAttended);
        }
        if operation.handed_off.is_some() && operation.owner.as_ref().is_some_and(|it| *it != viewer.me.name) {
            return Err(Refusal::HandedOff);
        }
        if let Some(reason) = operation.stages.iter().filter_map(Stage::held_for).find(|it| it.is_acknowledgeable()) {
            return Err(Refusal::Held(reason));
        }
    }
    match snapshot.permit(action.action(), Some(at), &viewer.me.actor()) {
        Err(Refusal::Paused) => Ok(()),
        verdict => verdict,
    }
}

pub async fn start(viewer: Viewer, order: Form<Order>, app: web::Data<App>) -> PageResult {
    viewer.require(&[Role::Operator])?;
    let job = BulkJob {
        id: JobId::parse(&order.job).ok_or_else(|| PageError::Unreadable("job".to_owned()))?,
        action: order.action,
        account: viewer.me.name.clone(),
        created_at: viewer.now,
        note: checked_note(&order.note)?,
        stopped_at: None,
        stopped_by: None,
    };
    let seen = read_seen(&order.seen).ok_or_else(|| PageError::Unreadable("seen".to_owned()))?;
    let mut snapshots = app.door.read_many(seen.keys().cloned().collect()).await?;
    // Protection that is about to lapse goes first, then the oldest.
    snapshots
        .sort_by_key(|it| (it.status.protected_until.is_none(), it.status.protected_until, it.operation.created_at));
    let item = |snapshot: &Snapshot| {
        let (operation, stage) = (snapshot.operation.id.clone(), stage_for(snapshot, job.action));
        BulkItem {
            revision: seen[&operation],
            operation,
            stage: stage.name.clone(),
            destination: stage.destination.clone(),
        }
    };
    let items: Vec<_> = snapshots.iter().map(item).collect();
    let request_of = |it: &Snapshot| it.operation.request().clone();
    let requests: Vec<_> = snapshots.iter().map(request_of).collect();
    let progress = format!("/bulk/{}", job.id);
    let keep = move |connection: &mut diesel::PgConnection| {
        if bulk::start(connection, &job, &items)? {
            effort::acted_on_many(connection, &job.account, &requests)?;
        }
        Ok::<_, DbError>(())
    };
    app.db.run(|connection| atomically(connection, keep)).await?;
    Ok(see_other(progress))
}

fn read_seen(text: &str) -> Option<BTreeMap<OperationId, u32>> {
    let read = |pair: &str| {
        let (id, revision) = pair.split_once(':')?;
        Some((OperationId::parse(id)?, revision.parse().ok()?))
    };
    let seen: BTreeMap<_, _> = text.split_whitespace().map(read).collect::<Option<_>>()?;
    (1..=LARGEST_JOB).contains(&seen.len()).then_some(seen)
}
