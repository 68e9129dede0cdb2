//! The user's event: made whole, and changed.

use anyhow::{bail, ensure};
use definition::{Compare, KeyPart, Workflow};
use intake::{differences, key_of};
use serde_json::{Value, json};

use crate::cli::check::Sample;

const MADE_UP: &str = "drill";

/// Makes up any header that identifies the event, since a file has none. Refuses an event that would never run.
pub fn completed(mut sample: Sample, workflow: &Workflow) -> anyhow::Result<Sample> {
    let sender = &workflow.source.sender;
    for pattern in workflow.key.iter().chain(sender.identity.first().into_iter().flatten()).filter_map(KeyPart::header)
    {
        let names: Vec<_> = sender.spellings(pattern).iter().map(|name| name.to_lowercase()).collect();
        if names.iter().all(|name| !sample.headers.contains_key(name)) {
            sample.headers.extend(names.into_iter().map(|name| (name, MADE_UP.to_owned())));
        }
    }
    // The data is sent on as JSON, however the file wrote it.
    sample.headers.insert("content-type".to_owned(), "application/json".to_owned());

    if let Some(condition) = &workflow.when {
        let (holds, text) = (condition.holds(&sample.data, &sample.headers)?, condition.as_str());
        ensure!(holds, "the workflow would ignore this event, which does not meet `{text}`: give one that does");
    }
    if key_of(workflow, &sample.headers, &sample.data)?.is_none() {
        let parts: Vec<_> = workflow.key.iter().map(KeyPart::to_string).collect();
        let key = if parts.is_empty() {
            format!("the id that {} gives it", workflow.source.kind)
        } else {
            parts.join(" and ")
        };
        bail!("the event would be held (no_key), so there is nothing to rehearse: it needs {key}");
    }
    Ok(sample)
}

/// The same request with other data, and where it differs. None if the workflow compares nothing but its key.
pub fn changed(sample: &Sample, workflow: &Workflow) -> Option<(Sample, String)> {
    let key = |sample: &Sample| key_of(workflow, &sample.headers, &sample.data).ok();
    let is_other_data = |other: &Sample| {
        key(other) == key(sample)
            && differences(&workflow.compare, &[], &sample.data, &other.data).count > 0
            && workflow.when.as_ref().is_none_or(|it| it.holds(&other.data, &other.headers).is_ok_and(|holds| holds))
    };
    let present =
        differences(&workflow.compare, &[], &sample.data, &Value::Null).listed.into_iter().map(|field| field.pointer);
    let absent = match &workflow.compare {
        Compare::Only(pointers) => pointers.clone(),
        Compare::AllBut(_) => vec![format!("/{MADE_UP}")],
    };
    present.chain(absent).find_map(|pointer| {
        let mut other = Sample { data: sample.data.clone(), headers: sample.headers.clone() };
        let field = field_at(&mut other.data, &pointer)?;
        *field = json!(format!("{}, changed", field.as_str().unwrap_or(MADE_UP)));
        is_other_data(&other).then_some((other, pointer))
    })
}

/// Adds the field, as null, if it is absent.
fn field_at<'a>(data: &'a mut Value, pointer: &str) -> Option<&'a mut Value> {
    if data.pointer(pointer).is_some() {
        return data.pointer_mut(pointer);
    }
    let (parent, name) = pointer.rsplit_once('/')?;
    let parent = field_at(data, parent).filter(|parent| parent.is_null() || parent.is_object())?;
    Some(&mut parent[name.replace("~1", "/").replace("~0", "~")])
}
