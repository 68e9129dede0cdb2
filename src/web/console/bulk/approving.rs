//! Many versions for one approver: what they share, where each differs, and the warnings about them.

use std::collections::BTreeSet;

use messages::Text;
use rules::{Action, Content, OperationId, StageName};
use store::{
    bulk::BulkAction,
    versions::{self, StoredVersion},
};

use super::{candidate::Candidate, examples::Examples, preview::grouped};
use crate::web::{
    App,
    console::{
        actions::{Warning, warnings},
        case::Case,
        content::{FieldChange, changes, named_fields},
        shell::{PageResult, url},
    },
};

/// The versions of one stage of one workflow.
pub(super) struct ApprovalGroup<'a> {
    pub workflow: String,
    pub stage: StageName,
    /// The fields that are the same in all.
    pub shared: Vec<(String, String)>,
    pub versions: Vec<Entry>,
    pub warnings: Vec<(String, Examples<'a>)>,
    /// Each one's latest, with its author: how an operator checked is what the second person goes by.
    pub notes: Vec<(String, Examples<'a>)>,
}

impl ApprovalGroup<'_> {
    /// The preview of `action` on this group alone.
    pub fn path(&self, action: &BulkAction) -> String {
        let ids = self.versions.iter().map(|entry| ("id", entry.id.as_str()));
        url("/bulk", [("action", action.as_str())].into_iter().chain(ids))
    }
}

pub(super) struct Entry {
    pub id: OperationId,
    pub title: String,
    pub path: String,
    pub version: Text,
    /// Its text in the fields that differ, with what the first version does not have marked.
    pub changes: Vec<FieldChange>,
}

pub(super) async fn groups<'a>(app: &App, candidates: &[Candidate<'a>]) -> PageResult<Vec<ApprovalGroup<'a>>> {
    let ids: Vec<_> = candidates.iter().map(|it| it.case.operation.id.clone()).collect();
    let stored = app.db.run(move |connection| versions::of_each(connection, &ids.iter().collect::<Vec<_>>())).await?;
    let mut groups = Vec::new();
    for ((workflow, stage), members) in grouped(candidates, |it| (it.case.workflow(), it.stage().name.clone())) {
        let page = members[0].case.viewer;
        let current = |it: &Candidate<'a>| {
            let named = (&it.case.operation.id, &stage, it.stage().version.as_ref()?.number);
            let version =
                stored.iter().find(|version| (&version.operation, &version.stage, version.number) == named)?;
            Some((*it, version, version.content.as_ref()?))
        };
        let members: Vec<_> = members.iter().map(current).collect::<Option<_>>().ok_or(rules::Refusal::Erased)?;
        let (mut warned, mut noted) = (Vec::new(), Vec::new());
        for (member, _, content) in &members {
            let lead = app
                .door
                .read_many(&page.reach, member.case.operation.part.iter().map(|part| part.lead.clone()).collect())
                .await?;
            let found =
                warnings(app, member.case, member.stage(), lead.first().unwrap_or(&member.case), Some(content)).await?;
            warned.extend(found.into_iter().map(|Warning { text, .. }| (text.to_string(), member.case)));
            noted.extend(latest_note(app, member.case).await?.map(|note| (note, member.case)));
        }
        let examples =
            |group: Vec<(String, Case)>| Examples::new(page, group.len(), group.iter().map(|(_, case)| &**case));
        let by_text = |said: &[(String, Case)]| {
            grouped(said, |(text, _)| text.clone()).into_iter().map(|(text, group)| (text, examples(group))).collect()
        };
        let (shared, versions) = compare(&members);
        groups.push(ApprovalGroup {
            workflow: workflow.to_owned(),
            stage,
            shared,
            versions,
            warnings: by_text(&warned),
            notes: by_text(&noted),
        });
    }
    Ok(groups)
}

async fn latest_note(app: &App, case: Case<'_>) -> PageResult<Option<String>> {
    if case.operation.last_act.is_none() {
        return Ok(None);
    }
    let id = case.operation.id.clone();
    let trail = app.db.run(move |connection| store::audit::of_operation(connection, &id)).await?;
    Ok(trail
        .into_iter()
        .rev()
        .find_map(|(entry, note)| Some(format!("{}: {}", case.viewer.actor(&entry.actor()), note?))))
}

fn compare(members: &[(Candidate, &StoredVersion, &Content)]) -> (Vec<(String, String)>, Vec<Entry>) {
    let (page, first) = (members[0].0.case.viewer, members[0].2);
    let against_first: Vec<_> = members.iter().map(|(.., content)| changes(page, first, content)).collect();
    let differing: BTreeSet<_> = against_first.iter().flatten().map(|change| change.field.clone()).collect();
    let entry = |((member, version, content), marked): (&(Candidate, &StoredVersion, &Content), Vec<FieldChange>)| {
        let own = named_fields(page, content).into_iter().filter(|(field, _)| differing.contains(field));
        let own = own.map(|(field, text)| {
            let runs = marked.iter().find(|change| change.field == field);
            let runs =
                runs.map(|change| change.runs.iter().filter(|(element, _)| *element != "del").cloned().collect());
            FieldChange { field, runs: runs.unwrap_or_else(|| vec![("span", text)]) }
        });
        let mut own: Vec<_> = own.collect();
        // A field that it lacks, or a difference that is no field, such as a mail's layout.
        let others: Vec<_> =
            marked.into_iter().filter(|change| own.iter().all(|it| it.field != change.field)).collect();
        own.extend(others);
        Entry {
            title: member.case.title(),
            id: member.case.operation.id.clone(),
            path: member.case.action_path(Action::Approve, member.case.operation.current_stage()),
            version: page
                .t("approvals-version")
                .with("version", version.number)
                .with("name", page.actor(&version.author)),
            changes: own,
        }
    };
    let shared =
        named_fields(page, first).into_iter().filter(|(field, text)| !differing.contains(field) && !text.is_empty());
    (shared.collect(), members.iter().zip(against_first).map(entry).collect())
}
