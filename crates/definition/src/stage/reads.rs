//! What a stage's templates read of the workflow: whether that exists, and what the stage therefore rests on.

use rules::{Channel, StageName};

use super::{StageConfig, parse::Surroundings};
use crate::{
    ConfigError, Expression, Item, Template,
    reader::advice,
    template::{overlap, root_of},
};

const OPERATION_FIELDS: &[&str] = &["id", "key", "contact", "created_at"];

fn facts_of(stage: &StageConfig) -> Vec<&'static str> {
    let shape = &stage.plan.shape;
    let (has_record, has_fields) = (!shape.for_each && !shape.is_read, !shape.for_each && !shape.keep.is_empty());
    let facts =
        [("external_id", has_record), ("reference", has_record), ("fields", has_fields), ("each", shape.for_each)];
    facts.into_iter().filter_map(|(name, has)| has.then_some(name)).collect()
}

impl Surroundings<'_> {
    /// `item` is the setting to blame.
    pub(super) fn check_reads(&self, item: &Item, template: &Template) -> Result<(), ConfigError> {
        let stage = |name: &str| self.earlier.iter().find(|stage| stage.plan.name.as_str() == name);
        for path in template.reads() {
            let steps: Vec<_> = path.split('.').collect();
            let (what, word, known): (_, _, Vec<&str>) = match steps[..] {
                ["stages", name, ref rest @ ..] => match (stage(name), rest) {
                    (None, _) => {
                        ("is not an earlier stage", name, self.earlier.iter().map(|it| it.plan.name.as_str()).collect())
                    }
                    (Some(stage), ["fields", field, ..]) if facts_of(stage).contains(&"fields") => {
                        ("that stage does not keep", *field, stage.plan.shape.keep.keys().map(String::as_str).collect())
                    }
                    (Some(stage), ["fields", ..]) if !stage.plan.shape.for_each => {
                        return Err(item.error(format!("reads `{path}`, but {name} keeps nothing: give it `keep`")));
                    }
                    (Some(stage), ["each", ..]) if !stage.plan.shape.for_each => {
                        return Err(item.error(format!("reads `{path}`, but {name} has no `for_each`")));
                    }
                    (Some(stage), [fact, ..]) => ("that stage does not have", *fact, facts_of(stage)),
                    (Some(_), []) => continue,
                },
                ["operation", field, ..] => ("an operation does not have", field, OPERATION_FIELDS.to_vec()),
                ["values", name, ..] => (
                    "is not among the `values` before it",
                    name,
                    self.values.iter().map(|(name, _)| name.as_str()).collect(),
                ),
                _ => continue,
            };
            if !known.contains(&word) {
                return Err(item.error(format!("reads `{path}`, which {what}: {}", advice(word, &known))));
            }
        }
        Ok(())
    }

    /// The values that `templates` read, and those that these read in turn, in the workflow's order.
    pub(super) fn values_for(&self, templates: &[&Template]) -> Vec<&(String, Expression)> {
        let mut needed: Vec<&(String, Expression)> = Vec::new();
        for value in self.values.iter().rev() {
            let mut readers = templates.iter().copied().chain(needed.iter().map(|(_, it)| it.template()));
            if readers.any(|reader| reader.touches(&format!("values.{}", value.0))) {
                needed.insert(0, value);
            }
        }
        needed
    }

    /// The earlier stages whose kept fields or items `templates` read, themselves or through a read.
    pub(super) fn rests_on(&self, templates: &[&Template]) -> Vec<&StageConfig> {
        let mentions = || templates.iter().flat_map(|it| it.mentions()).filter(|path| root_of(path) == "stages");
        let mut found: Vec<&StageConfig> = Vec::new();
        for stage in self.earlier.iter().rev() {
            let kept = facts_of(stage).into_iter().filter(|fact| matches!(*fact, "fields" | "each"));
            let mut paths = kept.map(|fact| format!("stages.{}.{fact}", stage.plan.name));
            let passes_it_on =
                |it: &&StageConfig| it.plan.shape.is_read && it.plan.shape.rests_on.contains(&stage.plan.name);
            if paths.any(|path| mentions().any(|it| overlap(it, &path))) || found.iter().any(passes_it_on) {
                found.insert(0, stage);
            }
        }
        found
    }
}

pub(super) fn names<'a>(stages: impl IntoIterator<Item = &'a StageConfig>) -> Vec<StageName> {
    stages.into_iter().map(|stage| stage.plan.name.clone()).collect()
}

pub(super) fn is_model(stage: &&StageConfig) -> bool {
    stage.plan.channel == Channel::Model
}
