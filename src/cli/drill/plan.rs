//! What the practice destinations answer, and so what each stage must do in a run that goes well.

use definition::Workflow;
use rules::{AnswerField, Channel, Content, Gap, Prepared};
use serde_json::{Value, json};

use crate::cli::check::{Answers, Sample, StageForecast, forecast};

/// Passes as text, as an id and as an amount.
const MADE_UP: &str = "1";

pub struct Plan {
    pub answers: Answers,
    pub stages: Vec<StageForecast>,
}

impl Plan {
    /// A sample only describes its files, so blank ones of their sizes stand in.
    pub fn blank_files(&self) -> Vec<rules::File> {
        let drafts = self.stages.iter().flat_map(|stage| stage.prepared.iter().flatten()).flat_map(Prepared::drafts);
        let sizes = drafts.flat_map(|draft| draft.content.attachments()).map(|it| (it.sha256.clone(), it.size));
        let blank = |(sha256, size)| rules::File { sha256, bytes: vec![0; size as usize].into() };
        sizes.collect::<std::collections::BTreeMap<_, _>>().into_iter().map(blank).collect()
    }

    /// What the user did not give is made up. A read finds nothing, so that most stages run, unless one needs its field.
    pub fn new(workflow: &Workflow, sample: &Sample, mut answers: Answers) -> Self {
        let key = intake::key_of(workflow, &sample.headers, &sample.data).unwrap_or_default();
        for plan in workflow.stages.iter().map(|stage| &stage.plan) {
            let fields = answers.0.entry(plan.name.clone()).or_default();
            for name in plan.shape.keep.keys().filter(|_| !plan.shape.is_read) {
                fields.entry(name).or_insert(MADE_UP.into());
            }
        }
        loop {
            let stages = forecast(workflow, &sample.data, key.clone(), &answers);
            let wanted = workflow
                .stages
                .iter()
                .zip(&stages)
                .flat_map(|(stage, it)| wanted_by(workflow, stage.plan.name.as_str(), it));
            let is_new = |(stage, field, _): &(String, String, Value)| {
                answers.0.get(stage.as_str()).is_some_and(|it| !it.contains_key(field))
            };
            let Some((stage, field, value)) = wanted.into_iter().find(is_new) else { return Self { answers, stages } };
            answers.0.get_mut(stage.as_str()).map(|fields| fields.insert(field, value));
        }
    }
}

/// The stage, field and value of each answer that this stage must have, or must give as a model.
fn wanted_by(workflow: &Workflow, stage: &str, forecast: &StageForecast) -> Vec<(String, String, Value)> {
    match &forecast.prepared {
        Ok(Some(Prepared::One(draft))) if let Content::Prompt(prompt) = &draft.content => {
            let text = prompt.fields.is_empty().then(|| (rules::Prompt::TEXT.to_owned(), AnswerField::Text));
            prompt
                .fields
                .iter()
                .cloned()
                .chain(text)
                .map(|(name, field)| (stage.to_owned(), name, made_up(&field)))
                .collect()
        }
        Err(Gap::Absent { field })
            if let ["stages", name, "fields", field, ..] = field.split('.').collect::<Vec<_>>()[..] =>
        {
            let is_query =
                workflow.stages.iter().any(|it| it.plan.name.as_str() == name && it.plan.channel != Channel::Model);
            let kept = workflow
                .stages
                .iter()
                .find(|it| it.plan.name.as_str() == name)
                .and_then(|it| it.plan.shape.keep.get(field));
            let file = kept.and_then(|kept| definition::FilePlace::of(kept));
            let file =
                file.map(|_| json!(rules::File::new(MADE_UP.as_bytes()).described(field.to_owned(), String::new())));
            Vec::from_iter(is_query.then(|| (name.to_owned(), field.to_owned(), file.unwrap_or(MADE_UP.into()))))
        }
        _ => Vec::new(),
    }
}

fn made_up(field: &AnswerField) -> Value {
    match field {
        AnswerField::Text => json!("A practice answer."),
        AnswerField::Number => json!(1),
        AnswerField::Boolean => json!(true),
        AnswerField::OneOf(choices) => json!(choices.first()),
    }
}
