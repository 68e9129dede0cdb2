//! What each stage's shape means, in words.

use definition::{MOST_ITEMS, StageConfig, Workflow};
use rules::{Channel, StageName};

use super::words::span;

pub fn explain(workflow: &Workflow) -> Vec<String> {
    let zone = workflow.locale.time_zone.map(|zone| format!("Times are read and written in {zone}."));
    let language =
        workflow.locale.language.map(|language| format!("Dates and amounts are written in the language {language}."));
    let values = workflow.values.iter().map(|(name, value)| format!("values.{name} is: {}", value.as_str()));
    let stages = workflow.stages.iter().flat_map(|stage| {
        let sentences = of_stage(stage);
        let heading = (!sentences.is_empty()).then(|| format!("The stage {}:", stage.plan.name));
        heading.into_iter().chain(sentences.into_iter().map(|sentence| format!("- {sentence}")))
    });
    zone.into_iter().chain(language).chain(values).chain(stages).collect()
}

fn of_stage(stage: &StageConfig) -> Vec<String> {
    let (plan, shape, logic) = (&stage.plan, &stage.plan.shape, stage.template.logic());
    let kept = Vec::from_iter(shape.keep.keys().map(String::as_str)).join(", ");
    let models = Vec::from_iter(shape.models.iter().map(StageName::as_str)).join(", ");
    let sentences = [
        shape.after.map(|after| format!("It waits {} from the end of the stage before.", span(after))),
        logic.not_before.as_ref().map(|time| format!("It waits until {time}.")),
        logic.when.as_ref().map(|when| format!("It is left out unless: {when}")),
        shape.action.as_ref().map(|action| format!("It uses the action {action}.")),
        logic.for_each.as_ref().map(|list| format!("It has one effect for each item of {list}, up to {MOST_ITEMS}.")),
        match &logic.item_key {
            Some(key) => Some(format!("Items are told apart by {key}. Two with one key hold the operation.")),
            None => (shape.for_each && !shape.once_per)
                .then(|| "Items are told apart by position, so the list cannot be corrected once one is sent. `item_key` allows that.".to_owned()),
        },
        logic.once_per.as_ref().map(|key| format!("It has one effect, ever, for each exact value of {key}, which all requests share.")),
        match plan.channel {
            Channel::Model => Some(format!("It asks a model, and keeps the first good answer: {kept}.")),
            _ if shape.is_read => Some(format!("It only reads, and keeps from the first good answer: {kept}.")),
            _ => (!kept.is_empty()).then(|| format!("It keeps from the record, even after a lost reply: {kept}.")),
        },
        logic.approval.as_ref().filter(|_| !plan.approval).map(|rule| format!("It needs an approval if: {rule}")),
        (!models.is_empty() && !shape.is_read).then(|| match plan.approval {
            true => format!("It rests on a model ({models}), so it always needs an approval. Only `approval = false` changes that."),
            false => format!("Warning: it rests on a model ({models}), and is sent with no approval."),
        }),
    ];
    sentences.into_iter().flatten().collect()
}
