//! What each stage would do with one event, worked out with nothing sent.

use std::{collections::BTreeMap, path::Path};

use anyhow::{Context, bail};
use definition::{Given, Workflow};
use rules::{
    Confirmation, Gap, IdSecret, KeptFields, Opening, Operation, OperationId, PayloadId, Prepared, Proof, Reference,
    Settlement, Stage, StageName, Time,
};
use serde_json::{Map, Value, json};

const PLACEHOLDER_ID: &str = "0";

/// What to suppose that stages keep, by stage and by field.
#[derive(Clone, Default)]
pub struct Answers(pub BTreeMap<StageName, Map<String, Value>>);

impl Answers {
    /// Each of `fields` is `STAGE.FIELD=VALUE`, or a JSON file of `{"STAGE": {"FIELD": VALUE}}`.
    pub fn read(fields: &[String], workflow: &Workflow) -> anyhow::Result<Self> {
        let mut answers = Self::default();
        for given in fields {
            let one = given.split_once('=').and_then(|(name, value)| Some((name.split_once('.')?, value)));
            match one {
                Some(((stage, field), value)) => {
                    answers.set(
                        workflow,
                        stage,
                        field,
                        serde_json::from_str(value).unwrap_or_else(|_| value.into()),
                    )?;
                }
                None => answers.add_file(Path::new(given), workflow)?,
            }
        }
        Ok(answers)
    }

    fn add_file(&mut self, path: &Path, workflow: &Workflow) -> anyhow::Result<()> {
        let advice = || {
            format!(
                "--field {} is neither STAGE.FIELD=VALUE nor a JSON file of stages and their fields",
                path.display()
            )
        };
        let data = intake::parse_body(Some("application/json"), &std::fs::read(path).with_context(advice)?)
            .ok()
            .with_context(advice)?;
        let stages: BTreeMap<String, Map<String, Value>> = serde_json::from_value(data).with_context(advice)?;
        for (stage, fields) in stages {
            fields.into_iter().try_for_each(|(field, value)| self.set(workflow, &stage, &field, value))?;
        }
        Ok(())
    }

    fn set(&mut self, workflow: &Workflow, stage: &str, field: &str, value: Value) -> anyhow::Result<()> {
        let plans = || workflow.stages.iter().map(|it| &it.plan);
        let Some(plan) =
            plans().find(|it| it.name.as_str() == stage.trim() && it.shape.keep.contains_key(field.trim()))
        else {
            let known: Vec<_> =
                plans().flat_map(|it| it.shape.keep.keys().map(|field| format!("{}.{field}", it.name))).collect();
            let known = if known.is_empty() { "none".to_owned() } else { known.join(", ") };
            bail!("--field names {stage}.{field}, which no stage keeps. The workflow keeps: {known}");
        };
        self.0.entry(plan.name.clone()).or_default().insert(field.trim().to_owned(), value);
        Ok(())
    }

    pub fn of(&self, stage: &StageName) -> Option<KeptFields> {
        self.0.get(stage).map(|fields| fields.clone().into_iter().collect())
    }
}

pub struct StageForecast {
    pub not_before: Option<Time>,
    /// None if it depends on an answer that was not given.
    pub prepared: Result<Option<Prepared>, Gap>,
}

impl StageForecast {
    pub fn effects(&self) -> usize {
        match &self.prepared {
            Ok(Some(Prepared::One(draft))) => usize::from(!draft.content.is_read()),
            Ok(Some(Prepared::Parts(listing))) => {
                listing.parts().map(|part| &part.id).collect::<std::collections::BTreeSet<_>>().len()
            }
            _ => 0,
        }
    }

    pub fn runs(&self) -> bool {
        self.prepared.iter().flatten().any(|prepared| prepared.drafts().next().is_some())
    }

    pub fn wants_approval(&self) -> bool {
        self.prepared.iter().flatten().flat_map(Prepared::drafts).any(|draft| draft.wants_approval())
    }
}

/// Ids and references are placeholders.
pub fn forecast(workflow: &Workflow, data: &Value, key: Option<Vec<String>>, answers: &Answers) -> Vec<StageForecast> {
    let opening = Opening {
        id: OperationId::fresh(Default::default()),
        workflow: workflow.id.clone(),
        workflow_version: None,
        key,
        contact: intake::contact_of(workflow, data),
        owner: workflow.owner.clone(),
        terms: workflow.terms,
        event: PayloadId::new("evt_check"),
        fingerprint: None,
        stages: workflow.plans(),
    };
    let mut operation = Operation::open(opening, chrono::Utc::now(), Default::default());
    let (secret, mut items, mut forecasts) = (IdSecret::new(b"check"), BTreeMap::new(), Vec::new());
    for (at, stage) in workflow.stages.iter().enumerate() {
        let given = Given { event: data, operation: &operation, secret: &secret, items: &items };
        let not_before = stage.template.not_before(given, at);
        let prepared = not_before.clone().and_then(|_| stage.template.forecast(given, at));
        if let Ok(Some(prepared)) = &prepared {
            let each = settle(&mut operation.stages[at], prepared, answers);
            items.insert(stage.plan.name.clone(), each);
        }
        forecasts.push(StageForecast { not_before: not_before.unwrap_or_default(), prepared });
    }
    forecasts
}

/// As if it had run, unless it keeps fields that were not given. Gives its `each`.
fn settle(stage: &mut Stage, prepared: &Prepared, answers: &Answers) -> Value {
    let (at, keeps_nothing) = (chrono::Utc::now(), stage.shape.keep.is_empty());
    if let Prepared::LeftOut(_) = prepared {
        stage.settlement = Settlement::LeftOut { at };
    } else if let Some(fields) = answers.of(&stage.name).or(keeps_nothing.then(KeptFields::default)) {
        let confirmation = Confirmation { proof: Proof::Reply, external_id: Some(PLACEHOLDER_ID.to_owned()), at };
        (stage.settlement, stage.fields) = (Settlement::Confirmed { confirmation, found_missing: false }, fields);
    }
    let items = prepared.listing().into_iter().flat_map(|listing| &listing.items);
    let done = items.filter_map(|item| {
        let (reference, fields) =
            (Reference::of(&item.part.as_ref().ok()?.id, &stage.name), stage.fields.to_json(&stage.shape.keep));
        Some(json!({ "key": item.key, "external_id": PLACEHOLDER_ID, "reference": reference, "fields": fields }))
    });
    done.collect()
}
