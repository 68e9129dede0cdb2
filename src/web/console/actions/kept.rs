//! Kept fields that a person types: with the record that they resolve, or afterwards with Fill in.

use askama::Template;
use rules::{AnswerField, Ask, Content, KeptFields};
use serde_json::Value;

use super::context::{ActionContext, ActionFrame, FieldProblem, Submission};
use crate::web::console::{
    content::Preview,
    shell::{Field, Page, PageResult},
};

const LONGEST_VALUE: usize = 20_000;

/// An input for each field that the stage lacks.
#[derive(Template)]
#[template(path = "parts/kept.html")]
pub struct KeptInputs<'a> {
    inputs: Vec<Field<'a>>,
}

impl askama::filters::HtmlSafe for KeptInputs<'_> {}

fn input_name(field: &str) -> String {
    format!("kept.{field}")
}

/// What the field must be, if a model was asked for it.
fn declared<'a>(context: &'a ActionContext, field: &str) -> Option<&'a AnswerField> {
    let Content::Prompt(prompt) = context.current_version()?.content.as_ref()? else { return None };
    Some(prompt.fields.iter().find(|(name, _)| name == field).map_or(&AnswerField::Text, |(_, kind)| kind))
}

impl<'a> KeptInputs<'a> {
    pub fn of(context: &'a ActionContext) -> Self {
        let page = &context.viewer;
        let input = |name: &String| {
            let field = page.field(input_name(name), name).may_be_empty();
            let choose = |choices: Vec<(String, String)>| [vec![Default::default()], choices].concat();
            match declared(context, name) {
                None => field.hint(page.t("kept-hint")),
                Some(AnswerField::Text) => field.rows(4),
                Some(AnswerField::Number) => field.hint(page.t("kept-number")),
                Some(AnswerField::Boolean) => field.options(&choose(
                    ["true", "false"].map(|it| (it.into(), page.word("kept", it).to_string())).into(),
                )),
                Some(AnswerField::OneOf(all)) => {
                    field.options(&choose(all.iter().map(|it| (it.clone(), it.clone())).collect()))
                }
            }
        };
        Self { inputs: context.stage().lacking_fields().map(input).collect() }
    }
}

/// A record's fields are text, which conditions and `money` read as a number where they need one.
pub fn typed(context: &ActionContext) -> Result<KeptFields, FieldProblem> {
    let given = context.stage().lacking_fields().filter_map(|name| Some((name, context.typed(&input_name(name))?)));
    let field = |(name, text): (&String, &str)| {
        if text.chars().count() > LONGEST_VALUE {
            return Err(FieldProblem(input_name(name), context.say("problem-long-value").with("count", LONGEST_VALUE)));
        }
        let value = match declared(context, name) {
            None | Some(AnswerField::Text) => Some(text.into()),
            Some(AnswerField::Number) => text.parse().ok().map(Value::Number),
            Some(AnswerField::Boolean) => text.parse().ok().map(Value::Bool),
            Some(AnswerField::OneOf(all)) => all.iter().find(|it| *it == text).map(|it| it.as_str().into()),
        };
        value
            .map(|value| (name.clone(), value))
            .ok_or_else(|| context.problem(&input_name(name), "problem-unfit-field"))
    };
    given.map(field).collect()
}

#[derive(Template)]
#[template(path = "actions/fill_in.html")]
struct FillInPage<'a> {
    page: &'a Page,
    sheet: ActionFrame<'a>,
    context: &'a ActionContext,
    question: Option<Preview<'a>>,
    inputs: KeptInputs<'a>,
}

pub fn show(context: &ActionContext) -> PageResult {
    context.viewer.show(&FillInPage {
        page: &context.viewer,
        sheet: context.sheet(),
        context,
        question: context
            .current_version()
            .filter(|_| context.stage().shape.is_read)
            .map(|it| Preview::new(context.case(), it)),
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
