//! Reissue: a new operation that runs the chosen stages again, from data that can be corrected first.

use askama::Template;
use definition::Given;
use engine::door::{fresh_operation_id, items_of};
use rules::{Ask, Delivery, Gap, Operation, Refusal, Stage, StageName, bare_address};
use serde_json::Value;
use store::lineage;

use super::{
    approval::histories,
    context::{ActionContext, ActionFrame, FieldProblem, FormResult, Submission},
};
use crate::web::{
    console::{
        case::{field_of, kind_of},
        content::{Editor, FieldChange, changes, leaves},
        shell::{Page, PageResult},
    },
    room::BodyQueue,
};

#[derive(Template)]
#[template(path = "actions/reissue.html")]
struct ReissuePage<'a> {
    page: &'a Page,
    sheet: ActionFrame<'a>,
    editor: Option<Editor<'a>>,
    /// By stage, the approved edits that the new operation starts from.
    edits: Vec<(StageName, Vec<FieldChange>)>,
}

impl ReissuePage<'_> {
    fn bounced(&self, stage: &Stage) -> bool {
        stage.delivery().is_failure()
    }

    fn kind(&self, stage: &Stage) -> messages::Text {
        kind_of(self.page, stage)
    }

    fn bounced_addresses(&self) -> Vec<&str> {
        let recipients = self.sheet.case.operation.stages.iter().flat_map(|stage| &stage.recipients);
        recipients.filter(|it| it.delivery == Delivery::Bounced).map(|it| it.address.as_str()).collect()
    }
}

/// The fields that hold a recipient's address come first.
fn editor<'a>(context: &'a ActionContext, data: &'a Value) -> Editor<'a> {
    let recipients = || context.snapshot.operation.stages.iter().flat_map(|stage| &stage.recipients);
    let is_recipient = |text: &str| recipients().any(|it| it.address.eq_ignore_ascii_case(bare_address(text.trim())));
    let addresses = leaves(data).into_iter().filter(|(_, value)| value.as_str().is_some_and(is_recipient));
    Editor::new(&context.viewer, data, &addresses.map(|(pointer, _)| pointer).collect::<Vec<_>>())
}

pub async fn show(context: &ActionContext) -> PageResult {
    let data = context.data().await?;
    let editor = data.as_ref().map(|data| editor(context, data));
    let mut edits = Vec::new();
    for stage in &context.snapshot.operation.stages {
        let histories = histories(&context.app, &context.viewer, &context.snapshot.operation, stage).await?;
        let approved = lineage::approved_edits(&histories);
        let changed = approved.iter().flat_map(|edit| changes(&context.viewer, &edit.rendered, &edit.edited));
        edits.push((stage.name.clone(), changed.collect::<Vec<_>>()));
    }
    edits.retain(|(_, changes)| !changes.is_empty());
    context.viewer.show(&ReissuePage { page: &context.viewer, sheet: context.sheet(), editor, edits })
}

pub async fn read(context: &ActionContext) -> FormResult {
    let old = context.data().await?.ok_or(Refusal::Erased)?;
    let new = match editor(context, &old).corrected() {
        Ok(new) => new,
        Err(field) => return Ok(Err(no_place(context, &field, &old))),
    };
    let stages = &context.snapshot.operation.stages;
    let chosen = |stage: &&Stage| !context.viewer.checked("again", &stage.name, false).is_empty();
    let again: Vec<_> = stages.iter().filter(chosen).map(|stage| stage.name.clone()).collect();
    let runs = |stage: &Stage| !stage.is_settled() || again.contains(&stage.name);
    if !stages.iter().any(runs) {
        return Ok(Err(context.problem("again", "refusal-nothing_to_reissue")));
    }
    let (new, gap) = first_gap(context, new, runs).await?;
    if let Some(gap @ Gap::InvalidAddress { .. }) = gap {
        return Ok(Err(gap_problem(context, &gap)));
    }
    let ask = Ask::Reissue { id: fresh_operation_id(), again, correction: None };
    Ok(Ok(Submission(ask, (new != old).then_some(new))))
}

/// Tries `data` on the workflow's templates, so that a mistake is caught while the form is still open.
pub async fn first_gap(
    context: &ActionContext,
    data: Value,
    runs: impl Fn(&Stage) -> bool,
) -> PageResult<(Value, Option<Gap>)> {
    first_gap_of(context, (*context.snapshot.operation).clone(), data, runs).await
}

/// Like [`first_gap`], for the operation as an action would leave it.
pub async fn first_gap_of(
    context: &ActionContext,
    mut operation: Operation,
    data: Value,
    runs: impl Fn(&Stage) -> bool,
) -> PageResult<(Value, Option<Gap>)> {
    let workflow = context.app.config.workflow_by_id(&operation.workflow);
    operation.contact = workflow.and_then(|workflow| intake::contact_of(workflow, &data)).or(operation.contact);
    let configured = workflow.map_or(&[][..], |it| &it.stages);
    let template_of = |(at, stage): (usize, &Stage)| {
        Some((at, configured.iter().find(|it| it.plan.name == stage.name && runs(stage))?.template.clone()))
    };
    let templates: Vec<_> = operation.stages.iter().enumerate().filter_map(template_of).collect();
    let (secret, own) = (context.app.door.secret().clone(), operation.clone());
    let items = context.app.db.run(move |connection| items_of(connection, &own)).await?;
    let render = move || {
        let given = Given { event: &data, operation: &operation, secret: &secret, items: &items };
        let gap =
            templates.iter().find_map(|(at, it)| it.not_before(given, *at).and_then(|_| it.forecast(given, *at)).err());
        (data, gap)
    };
    Ok(context.app.room.run(&BodyQueue::Console, true, render).await?)
}

/// Why the event's `data` cannot take what was typed into `field`.
pub fn no_place(context: &ActionContext, field: &str, data: &Value) -> FieldProblem {
    context.problem(field, if data.is_array() { "problem-data-is-list" } else { "problem-no-place" })
}

pub fn gap_problem(context: &ActionContext, gap: &Gap) -> FieldProblem {
    let text = match gap {
        Gap::Absent { .. } => context.say("problem-still-absent"),
        Gap::InvalidAddress { .. } => context.say("problem-still-invalid"),
        Gap::Unrenderable { problem, .. } => context.say("problem-content").with("detail", problem),
        Gap::NotANumber { .. } => context.say("problem-still-no-number"),
        Gap::NotATime { .. } => context.say("problem-still-no-time"),
        Gap::SameKey { .. } => context.say("problem-still-same-key"),
        other => context.say("problem-content").with("detail", other.to_string()),
    };
    let input = Editor::pointer_in(gap).map(|pointer| Editor::input_name(&pointer));
    FieldProblem(input.unwrap_or_default(), text.with("field", field_of(gap)))
}
