//! Which operations the action can be done to, which are locked and why, and the form that starts the job.

use std::{cmp::Reverse, collections::BTreeMap};

use actix_web::web;
use askama::Template;
use engine::door::Snapshot;
use messages::Text;
use rules::{DestinationName, OperationId, Refusal};
use store::{
    bulk::{BulkAction, BulkChoice, JobId},
    listing::{Criteria, Listed},
};

use super::{
    approving::{self, ApprovalGroup},
    candidate::Candidate,
    conflicts::Conflicts,
    examples::Examples,
    progress,
    selection::{Selection, is_for_approvers, most_for, with_parts},
    start::needs_note,
};
use crate::web::{
    App,
    console::{
        actions::{WorkflowChanges, needs_id, operators},
        case::Case,
        list::Paging,
        shell::{Page, PageError, PageResult, Query, Viewer, url},
    },
};

/// Each is rendered for the preview.
const MOST_CHANGES_SHOWN: usize = 10;

#[derive(Template)]
#[template(path = "bulk/preview.html")]
pub(super) struct Preview<'a> {
    page: &'a Page,
    action: BulkAction,
    choice: Option<BulkChoice>,
    /// The findings or rulings that fit any of them, each with the address of its own preview.
    choices: Vec<(BulkChoice, String)>,
    job: JobId,
    seen: String,
    safe: usize,
    targets: Vec<Target<'a>>,
    locked: usize,
    /// The largest first.
    locks: Vec<Lock<'a>>,
    /// The next preview, if more match than one job takes. Locked ones may fill this one for good.
    older: Option<String>,
    /// Whom they can be handed to.
    people: Vec<(String, String)>,
    /// Those that are said to have happened and need their record's id, by title.
    records: Vec<(OperationId, String)>,
    /// One for each set of old templates, with how many have it.
    changes: Vec<(usize, WorkflowChanges<'a>)>,
    approvals: Vec<ApprovalGroup<'a>>,
    conflicts: Conflicts<'a>,
}

/// The operations that one reason locks.
struct Lock<'a> {
    why: String,
    operations: Examples<'a>,
    /// The same selection under an action that could settle the doubt that locks these.
    first: Option<(BulkAction, String)>,
}

/// The safe operations at one destination.
struct Target<'a> {
    destination: DestinationName,
    /// Why their calls would have to wait.
    delay: Option<Text>,
    notes: Vec<Text>,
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
    viewer.require(&[action.role()])?;
    if selection.choice.is_some_and(|choice| !action.choices().contains(&choice)) {
        return Err(PageError::Unreadable("choice".to_owned()));
    }
    let filter = criteria.filter(&app.config.workflow_ids(), viewer.zone)?;
    let Listed { ids, next } = selection.find(&app, action, filter, paging.cursor()?, &viewer).await?;
    let snapshots = with_parts(&app, &viewer.reach, action, app.door.read_many(&viewer.reach, ids).await?).await?;
    let older = next.map(|next| here_with(&viewer, "cursor", &next.to_string()));
    viewer.show(&Preview { older, ..Preview::of(&viewer, &app, action, selection.choice, &snapshots).await? })
}

/// This page's address with one parameter changed. A choice belongs to its action.
fn here_with(page: &Page, name: &str, value: &str) -> String {
    let query = page.here.split_once('?').map_or("", |(_, query)| query);
    let kept =
        form_urlencoded::parse(query.as_bytes()).filter(|(it, _)| it != name && (name != "action" || it != "choice"));
    url("/bulk", kept.chain([(name.into(), value.into())]))
}

impl<'a> Preview<'a> {
    /// With no `choice`, the first that fits any of them.
    pub async fn of(
        viewer: &'a Viewer,
        app: &'a App,
        action: BulkAction,
        choice: Option<BulkChoice>,
        snapshots: &'a [Snapshot],
    ) -> PageResult<Self> {
        let cases = Case::each(viewer, &app.config, snapshots);
        let fits =
            |it: &BulkChoice| cases.iter().any(|&case| Candidate { case, action, choice: Some(*it) }.check().is_ok());
        let choices: Vec<_> = action.choices().iter().copied().filter(fits).collect();
        let choice = choice.or(choices.iter().chain(action.choices()).next().copied());
        let (mut safe, mut refused) = (Vec::new(), Vec::new());
        for candidate in cases.into_iter().map(|case| Candidate { case, action, choice }) {
            match candidate.check() {
                Ok(()) => safe.push(candidate),
                Err(refusal) => refused.push((candidate, refusal)),
            }
        }
        let named = |it: &Candidate| {
            format!(
                "{}:{}{}",
                it.case.operation.id,
                it.case.operation.revision,
                it.subject().map(|it| format!(":{it}")).unwrap_or_default()
            )
        };
        let wants_record = |it: &&Candidate| choice == Some(BulkChoice::Applied) && needs_id(it.case, it.stage());
        let has_selection = viewer.here.contains('?');
        let mut people = Vec::new();
        if action == BulkAction::HandOff {
            people.push((String::new(), viewer.t("hand-off-choose").to_string()));
            people.extend(
                operators(app, &Vec::from_iter(safe.iter().map(|it| it.case)))
                    .await?
                    .iter()
                    .map(|name| (name.to_string(), name.to_string())),
            );
        }
        Ok(Self {
            page: viewer,
            action,
            choice,
            choices: choices
                .into_iter()
                .filter(|_| has_selection)
                .map(|it| (it, here_with(viewer, "choice", it.as_str())))
                .collect(),
            job: JobId::fresh(),
            seen: Vec::from_iter(safe.iter().map(named)).join(" "),
            safe: safe.len(),
            targets: grouped(&safe, |it| it.stage().destination.clone())
                .into_iter()
                .map(|(name, group)| Target::of(viewer, name, &group))
                .collect(),
            locked: refused.len(),
            locks: locks(viewer, &refused),
            older: None,
            people,
            records: safe
                .iter()
                .filter(wants_record)
                .map(|it| (it.case.operation.id.clone(), it.case.title()))
                .collect(),
            changes: if action == BulkAction::PrepareAgain { changes(app, &safe).await? } else { Vec::new() },
            approvals: if is_for_approvers(action) { approving::groups(app, &safe).await? } else { Vec::new() },
            conflicts: Conflicts::of(viewer, app, if action == BulkAction::Decide { &safe } else { &[] }).await?,
        })
    }

    fn button(&self) -> Text {
        self.page.word("bulk-title", self.action).with("count", self.safe)
    }

    fn choice_name(&self, choice: &BulkChoice) -> Text {
        self.page.word("bulk-choice", choice)
    }

    fn note_label(&self) -> Text {
        self.page.t(if needs_note(self.action) { format!("note-{}", self.action) } else { "admin-note".to_owned() })
    }

    fn most(&self) -> usize {
        most_for(self.action)
    }

    fn needs_note(&self) -> bool {
        needs_note(self.action)
    }

    fn rejecting(&self) -> String {
        here_with(self.page, "action", BulkAction::Reject.as_str())
    }

    fn home(&self) -> &str {
        self.page.list.as_deref().unwrap_or(if is_for_approvers(self.action) { "/approvals" } else { "/" })
    }
}

pub(super) fn grouped<K: Ord, T: Clone>(all: &[T], key: impl Fn(&T) -> K) -> BTreeMap<K, Vec<T>> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    all.iter().for_each(|it| groups.entry(key(it)).or_default().push(it.clone()));
    groups
}

impl<'a> Target<'a> {
    fn of(page: &'a Page, destination: DestinationName, group: &[Candidate]) -> Self {
        let counted = |key: &str, holds: &dyn Fn(&Candidate) -> bool| {
            Some(group.iter().filter(|it| holds(it)).count())
                .filter(|count| *count > 0)
                .map(|count| page.t(key).with("count", count))
        };
        let (first, in_doubt) = (group[0], |it: &Candidate| it.stage().doubt().is_some());
        let notes = match first.action {
            BulkAction::Resume => {
                let risky = [
                    counted("bulk-protected", &in_doubt),
                    counted("bulk-attested", &|it| it.stage().rests_on_attestation()),
                ];
                let none = risky.iter().all(Option::is_none).then(|| page.t("bulk-not-done"));
                risky.into_iter().chain([none, counted("bulk-old-content", &|it| it.case.may_be_mended())]).collect()
            }
            BulkAction::Resolve if first.choice != Some(BulkChoice::Skip) => vec![
                counted("bulk-last-lookup", &|it| it.calls().is_some()),
                counted("bulk-no-lookup", &|it| it.calls().is_none()),
                counted("bulk-search-failed", &|it| it.stage().last_search_failed()),
            ],
            BulkAction::Cancel => vec![counted("bulk-stays-unknown", &|it| it.case.operation.has_doubt())],
            BulkAction::PrepareAgain => vec![
                counted("bulk-loses-edit", &|it| {
                    it.stage().version.as_ref().is_some_and(|version| version.author != rules::Actor::Worker)
                }),
                counted("bulk-loses-approval", &|it| it.stage().current_approval().is_some()),
            ],
            _ => Vec::new(),
        };
        let delay = group.iter().find_map(|it| delay_at(page, &it.case.context(), it.calls()?));
        let operations = Examples::new(page, group.len(), group.iter().map(|it| &*it.case));
        Self { destination, delay, notes: notes.into_iter().flatten().collect(), operations }
    }
}

/// Why a job's calls to `destination` wait.
pub(super) fn delay_at(page: &Page, context: &rules::Context, destination: &DestinationName) -> Option<Text> {
    let resting = context.is_resting(destination).then_some("bulk-resting");
    Some(page.t(context.is_paused(destination).then_some("bulk-paused").or(resting)?).with("destination", destination))
}

fn locks<'a>(page: &'a Page, refused: &[(Candidate, Refusal)]) -> Vec<Lock<'a>> {
    let way_out = |(candidate, refusal): &(Candidate, Refusal)| {
        let is_doubt = matches!(refusal, Refusal::CouldDuplicate | Refusal::ProtectionLapsed | Refusal::InDoubt);
        let is_searched = candidate
            .stage()
            .attempts
            .last()
            .is_some_and(|it| it.outcome == Some(rules::Outcome::Absent) && it.actor.person().is_some());
        let can_verify =
            !is_searched && Candidate { action: BulkAction::Verify, choice: None, ..*candidate }.check().is_ok();
        (is_doubt && page.has(BulkAction::Resolve.role())).then_some(if can_verify {
            BulkAction::Verify
        } else {
            BulkAction::Resolve
        })
    };
    let why = |(candidate, refusal): &(Candidate, Refusal)| match refusal {
        Refusal::NothingToDecide if !candidate.case.operation.reviews.is_empty() => {
            page.t("bulk-other-question").to_string()
        }
        refusal => page.refusal(refusal).to_string(),
    };
    let lock = |(why, group): (String, Vec<(Candidate, Refusal)>)| Lock {
        why,
        operations: Examples::new(page, group.len(), group.iter().map(|(it, _)| &*it.case)),
        first: group.iter().find_map(way_out).map(|action| (action, here_with(page, "action", action.as_str()))),
    };
    let mut locks: Vec<_> = grouped(refused, why).into_iter().map(lock).collect();
    locks.sort_by_key(|lock| Reverse(lock.operations.count));
    locks
}

async fn changes<'a>(app: &App, safe: &[Candidate<'a>]) -> PageResult<Vec<(usize, WorkflowChanges<'a>)>> {
    let templates = |it: &Candidate| {
        Vec::from_iter(
            it.case.operation.stages.iter().filter(|stage| !stage.is_settled()).map(|stage| stage.template.clone()),
        )
    };
    let mut groups = Vec::from_iter(grouped(safe, templates).into_values());
    groups.sort_by_key(|group| Reverse(group.len()));
    let mut changes = Vec::new();
    for group in groups.iter().take(MOST_CHANGES_SHOWN) {
        changes.push((group.len(), WorkflowChanges::of(app, group[0].case).await?));
    }
    Ok(changes)
}
