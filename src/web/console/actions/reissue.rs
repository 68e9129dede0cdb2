//! Reissue: a new operation that runs the chosen stages again, from data that can be corrected first.

use askama::Template;
use engine::door::fresh_operation_id;
use rules::{Ask, Delivery, Gap, Refusal, Stage, bare_address};
use serde_json::Value;

use super::asking::{Asking, Problem, Reading, Sheet, Wish};
use crate::web::{
    console::{
        case::field_of,
        content::{Editor, leaves},
        shell::{Page, PageResult},
    },
    room::Route,
};

#[derive(Template)]
#[template(path = "actions/reissue.html")]
struct ReissuePage<'a> {
    page: &'a Page,
    sheet: Sheet<'a>,
    editor: Option<Editor<'a>>,
}

impl ReissuePage<'_> {
    fn bounced(&self, stage: &Stage) -> bool {
        stage.delivery() == Delivery::Bounced
    }

    fn bounced_addresses(&self) -> Vec<&str> {
        let recipients = self.sheet.case.operation.stages.iter().flat_map(|stage| &stage.recipients);
        recipients.filter(|it| it.delivery == Delivery::Bounced).map(|it| it.address.as_str()).collect()
    }
}

/// The fields that hold a recipient's address come first.
fn editor<'a>(asking: &'a Asking, data: &'a Value) -> Editor<'a> {
    let recipients = || asking.snapshot.operation.stages.iter().flat_map(|stage| &stage.recipients);
    let is_recipient = |text: &str| recipients().any(|it| it.address.eq_ignore_ascii_case(bare_address(text.trim())));
    let addresses = leaves(data).into_iter().filter(|(_, value)| value.as_str().is_some_and(is_recipient));
    Editor::new(&asking.viewer, data, &addresses.map(|(pointer, _)| pointer).collect::<Vec<_>>())
}

pub async fn show(asking: &Asking) -> PageResult {
    let data = asking.data().await?;
    let editor = data.as_ref().map(|data| editor(asking, data));
    asking.viewer.show(&ReissuePage { page: &asking.viewer, sheet: asking.sheet(), editor })
}

pub async fn read(asking: &Asking) -> Reading {
    let old = asking.data().await?.ok_or(Refusal::Erased)?;
    let new = match editor(asking, &old).corrected() {
        Ok(new) => new,
        Err(field) => return Ok(Err(no_place(asking, &field, &old))),
    };
    let stages = &asking.snapshot.operation.stages;
    let chosen = |stage: &&Stage| !asking.viewer.checked("again", &stage.name, false).is_empty();
    let again: Vec<_> = stages.iter().filter(chosen).map(|stage| stage.name.clone()).collect();
    let runs = |stage: &Stage| !stage.is_settled() || again.contains(&stage.name);
    if !stages.iter().any(runs) {
        return Ok(Err(asking.problem("again", "refusal-nothing_to_reissue")));
    }
    let (new, gap) = first_gap(asking, new, runs).await?;
    if let Some(gap @ Gap::InvalidAddress { .. }) = gap {
        return Ok(Err(gap_problem(asking, &gap)));
    }
    let ask = Ask::Reissue { id: fresh_operation_id(), again, correction: None };
    Ok(Ok(Wish(ask, (new != old).then_some(new))))
}

/// Tries `data` on the workflow's templates, so that a mistake is caught while the form is still open.
pub async fn first_gap(
    asking: &Asking,
    data: Value,
    runs: impl Fn(&Stage) -> bool,
) -> PageResult<(Value, Option<Gap>)> {
    let operation = asking.snapshot.operation.clone();
    let configured = asking.app.config.workflow_by_id(&operation.workflow).map_or(&[][..], |it| &it.stages);
    let template_of = |(at, stage): (usize, &Stage)| {
        Some((at, configured.iter().find(|it| it.plan.name == stage.name && runs(stage))?.template.clone()))
    };
    let templates: Vec<_> = operation.stages.iter().enumerate().filter_map(template_of).collect();
    let render = move || {
        let gap = templates.iter().find_map(|(at, template)| template.render(&data, &operation, *at).err());
        (data, gap)
    };
    Ok(asking.app.room.run(&Route::Console, true, render).await?)
}

/// Why the event's `data` cannot take what was typed into `field`.
pub fn no_place(asking: &Asking, field: &str, data: &Value) -> Problem {
    asking.problem(field, if data.is_array() { "problem-data-is-list" } else { "problem-no-place" })
}

pub fn gap_problem(asking: &Asking, gap: &Gap) -> Problem {
    let text = match gap {
        Gap::Absent { .. } => asking.say("problem-still-absent"),
        Gap::InvalidAddress { .. } => asking.say("problem-still-invalid"),
        Gap::Unrenderable { problem, .. } => asking.say("problem-content").with("detail", problem),
    };
    let input = Editor::pointer_in(gap).map(|pointer| Editor::input_name(&pointer));
    Problem(input.unwrap_or_default(), text.with("field", field_of(gap)))
}
