//! Kept fields that a person types: with the record that they resolve, or afterwards with Fill in.

use askama::Template;
use rules::{Ask, KeptFields};
use serde_json::Value;

use super::context::{ActionContext, ActionFrame, FieldProblem, Submission};
use crate::web::console::shell::{Page, PageResult};

const LONGEST_VALUE: usize = 20_000;

/// An input for each field that the stage lacks.
#[derive(Template)]
#[template(path = "parts/kept.html")]
pub struct KeptInputs<'a> {
    page: &'a Page,
    names: Vec<&'a String>,
    rows: u32,
}

impl askama::filters::HtmlSafe for KeptInputs<'_> {}

fn input_name(field: &str) -> String {
    format!("kept.{field}")
}

impl<'a> KeptInputs<'a> {
    pub fn of(context: &'a ActionContext) -> Self {
        let rows = if context.stage().channel == rules::Channel::Model { 4 } else { 0 };
        Self { page: &context.viewer, names: context.stage().lacking_fields().collect(), rows }
    }

    fn input_name(&self, field: &str) -> String {
        input_name(field)
    }
}

/// As text, which conditions and `money` read as a number where they need one.
pub fn typed(context: &ActionContext) -> Result<KeptFields, FieldProblem> {
    let given = context.stage().lacking_fields().filter_map(|name| Some((name, context.typed(&input_name(name))?)));
    let field = |(name, text): (&String, &str)| match text.chars().count() {
        ..=LONGEST_VALUE => Ok((name.clone(), Value::from(text))),
        _ => Err(FieldProblem(input_name(name), context.say("problem-long-value").with("count", LONGEST_VALUE))),
    };
    given.map(field).collect()
}

#[derive(Template)]
#[template(path = "actions/fill_in.html")]
struct FillInPage<'a> {
    page: &'a Page,
    sheet: ActionFrame<'a>,
    context: &'a ActionContext,
    inputs: KeptInputs<'a>,
}

pub fn show(context: &ActionContext) -> PageResult {
    context.viewer.show(&FillInPage {
        page: &context.viewer,
        sheet: context.sheet(),
        context,
        inputs: KeptInputs::of(context),
    })
}

pub fn read(context: &ActionContext) -> Result<Submission, FieldProblem> {
    let fields = typed(context)?;
    if fields == KeptFields::default() {
        let first = context.stage().lacking_fields().next().map(|name| input_name(name));
        return Err(context.problem(&first.unwrap_or_default(), "problem-no-field"));
    }
    Ok(Submission(Ask::FillIn { stage: context.stage_name(), fields }, None))
}
