//! What a stage's templates can read.

use std::collections::BTreeMap;

use chrono::SecondsFormat;
use rules::{Gap, IdSecret, Operation, Stage, StageName};
use serde_json::{Map, Value, json};

use super::logic::Logic;
use crate::template::{Scope, Unknowns};

/// Stands for the id of a stage that has not run, while a later stage is tried for gaps.
const PLACEHOLDER_ID: &str = "0";

/// What a stage is rendered from.
#[derive(Clone, Copy)]
pub struct Given<'a> {
    pub event: &'a Value,
    pub operation: &'a Operation,
    pub secret: &'a IdSecret,
    /// `stages.NAME.each`, for the settled stages with `for_each` that later ones rest on.
    pub items: &'a BTreeMap<StageName, Value>,
}

pub(super) struct Variables<'a> {
    event: &'a Value,
    reference: Value,
    stages: Value,
    operation: Value,
    values: Value,
    unknowns: Unknowns,
    logic: &'a Logic,
    /// For each value that is missing, the field that it lacks.
    lacking: Vec<(String, String)>,
}

impl<'a> Variables<'a> {
    pub fn new(given: Given<'a>, at: usize, logic: &'a Logic) -> Self {
        let (operation, mut unknowns) = (given.operation, Unknowns::default());
        let earlier = operation.stages.iter().take(at);
        let stages = earlier.map(|stage| (stage.name.as_str(), describe(given, stage, &mut unknowns))).collect();
        let facts = json!({
            "id": operation.id,
            "key": operation.key,
            "contact": operation.contact,
            "created_at": operation.created_at.to_rfc3339_opts(SecondsFormat::Secs, true),
        });
        let mut variables = Self {
            event: given.event,
            reference: json!(operation.stages.get(at).map(|stage| operation.reference(stage))),
            stages,
            operation: facts,
            values: Map::new().into(),
            unknowns,
            logic,
            lacking: Vec::new(),
        };
        variables.work_out_values();
        variables
    }

    /// One that fails holds only a stage that comes to read it.
    fn work_out_values(&mut self) {
        for (name, expression) in &self.logic.values {
            let (path, scope) = (format!("values.{name}"), self.scope());
            if scope.is_undecided(expression.template()) {
                self.unknowns.pending.push(path.clone());
                self.unknowns.undecided.push(path);
                continue;
            }
            match (expression.value(&scope), expression.field(&scope)) {
                (Ok(Value::Null), field) => self.lacking.push((path, field)),
                (Ok(value), _) => self.values[name] = value,
                (Err(gap), _) => self.unknowns.failed.push((path, gap)),
            }
        }
    }

    pub fn scope(&self) -> Scope<'_> {
        let variables = [
            ("event", self.event),
            ("batch", &self.event[crate::BATCH_FIELD]),
            ("reference", &self.reference),
            ("stages", &self.stages),
            ("operation", &self.operation),
            ("values", &self.values),
        ];
        Scope::new(variables).in_locale(self.logic.locale).lacking(&self.unknowns)
    }

    /// Names the field behind a missing value, since that is what a person can supply.
    pub fn trace(&self, mut gap: Gap) -> Gap {
        if let Gap::Absent { field } = &mut gap {
            for (path, source) in self.lacking.iter().rev() {
                if field == path {
                    field.clone_from(source);
                }
            }
        }
        gap
    }
}

fn describe(given: Given, stage: &Stage, unknowns: &mut Unknowns) -> Value {
    let (path, shape) = (format!("stages.{}", stage.name), &stage.shape);
    if !stage.is_settled() {
        let is_plain = !shape.has_when && !shape.has_parts() && !shape.is_read;
        let pending =
            if is_plain { (!shape.keep.is_empty()).then(|| format!("{path}.fields")) } else { Some(path.clone()) };
        unknowns.pending.extend(pending);
        unknowns.undecided.push(path);
    }
    let mut facts = json!({
        "external_id": if stage.is_settled() { stage.external_id() } else { Some(PLACEHOLDER_ID) },
        "reference": given.operation.reference(stage),
    });
    if shape.for_each {
        facts["each"] = given.items.get(&stage.name).cloned().unwrap_or_else(|| json!([]));
    } else if !shape.keep.is_empty() {
        facts["fields"] = stage.fields.to_json(&shape.keep);
    }
    facts
}
