//! Prepare again: what has changed in the workflow, and what that changes in what would be sent.

use askama::Template;
use definition::Compare;
use intake::differences;
use messages::Text;
use rules::{Ask, Digest, Prepared, StageName, templates_id};
use serde_json::Value;
use store::{DbError, installation, versions};

use super::{
    comparison::Comparison,
    context::{ActionContext, ActionFrame, Submission},
};
use crate::web::{
    App,
    console::{
        case::{Case, gap_in_words},
        content::{FieldChange, changes},
        shell::{Page, PageResult},
    },
};

#[derive(Template)]
#[template(path = "actions/prepare_again.html")]
struct PrepareAgainPage<'a> {
    page: &'a Page,
    sheet: ActionFrame<'a>,
    changes: WorkflowChanges<'a>,
    templates: Digest,
}

#[derive(Template)]
#[template(path = "parts/workflow_changes.html")]
pub struct WorkflowChanges<'a> {
    page: &'a Page,
    title: String,
    templates: Vec<(StageName, Comparison<'a>)>,
    /// Of the stage whose turn it is, against its current version.
    content: Option<(StageName, Vec<FieldChange>)>,
    /// Why the new templates would hold it too.
    gap: Option<Text>,
}

impl askama::filters::HtmlSafe for WorkflowChanges<'_> {}

impl<'a> WorkflowChanges<'a> {
    pub async fn of(app: &App, case: Case<'a>) -> PageResult<Self> {
        let (page, plans, id) = (case.viewer, case.plans(), case.operation.id.clone());
        let behind = case.operation.stages_behind(&plans);
        let behind: Vec<_> =
            behind.map(|(stage, plan)| (stage.name.clone(), [stage.template.clone(), plan.template.clone()])).collect();
        let read = move |connection: &mut _| {
            let mut compared = Vec::new();
            for (stage, [old, new]) in behind {
                let (old, new) = (installation::template(connection, &old)?, installation::template(connection, &new)?);
                compared
                    .push((stage, differences(&Compare::AllBut(Vec::new()), &[], &as_written(old), &as_written(new))));
            }
            Ok::<_, DbError>((compared, versions::of_operation(connection, &id)?))
        };
        let (compared, stored) = app.db.run(read).await?;
        let comparison =
            |found| Comparison { page, heads: ["prepare-before", "compare-now"], differences: Some(found) };
        let templates = compared.into_iter().map(|(stage, found)| (stage, comparison(found))).collect();
        let (mut content, mut gap) = (None, None);
        match app.door.foresee_preparing(&case, &page.me.actor()).await? {
            Some((stage, Ok(Prepared::One(draft)))) => {
                let current = stored.iter().rfind(|version| version.stage == stage).and_then(|it| it.content.as_ref());
                content = current.map(|current| (stage, changes(page, current, &draft.content)));
            }
            Some((stage, Err(it))) => {
                gap = Some(page.t("prepare-gap").with("stage", stage).with("gap", gap_in_words(page, &it)))
            }
            _ => {}
        }
        Ok(Self { page, title: case.title(), templates, content, gap })
    }
}

/// A stored template, with its settings named and nested as in the file.
fn as_written(stored: Value) -> Value {
    let Value::Object(stored) = stored else { return stored };
    let settings = stored.into_iter().flat_map(|(name, value)| match value {
        Value::Object(content) if name != "locale" => Vec::from_iter(content),
        value => vec![(name, value)],
    });
    let unfold = |(name, value): (String, Value)| {
        let nested = value.as_str().filter(|_| name == "body").and_then(|text| serde_json::from_str(text).ok());
        (name, nested.unwrap_or(value))
    };
    settings.map(unfold).collect()
}

pub async fn show(context: &ActionContext) -> PageResult {
    let (page, case) = (&context.viewer, context.case());
    let changes = WorkflowChanges::of(&context.app, case).await?;
    page.show(&PrepareAgainPage { page, sheet: context.sheet(), changes, templates: templates_id(&case.plans()) })
}

pub fn read(context: &ActionContext) -> Submission {
    let seen = context.typed("templates").map(Digest::new);
    Submission(Ask::PrepareAgain { stage: context.stage_name(), plans: Vec::new(), seen }, None)
}
