//! What a sample event would become, as `check --event` works it out. Nothing is stored or sent.

use actix_web::web;
use definition::{StageConfig, Workflow};
use intake::{Event, Headers};
use messages::Text;
use rules::{Draft, Judgement, Prepared, StageName};
use serde::Deserialize;
use serde_json::Value;

use super::{named, show_with};
use crate::{
    auth::Role,
    forecast::{Answers, StageForecast, forecast},
    web::{
        App,
        console::{
            case::gap_in_words,
            content::named_fields,
            shell::{Form, Page, PageResult, Viewer},
        },
        room::BodyQueue,
    },
};

/// Of a batch's elements, and of a stage's items.
const MOST_SHOWN: usize = 5;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Sample {
    event: String,
    headers: String,
}

pub(super) struct SampleEvent {
    pub verdicts: Vec<Text>,
    pub stages: Vec<SampleStage>,
}

pub(super) struct SampleStage {
    pub name: StageName,
    pub verdicts: Vec<String>,
    /// The fields of each effect.
    pub contents: Vec<Vec<(String, String)>>,
}

pub async fn try_out(
    mut viewer: Viewer,
    form: Form<Sample>,
    name: web::Path<String>,
    app: web::Data<App>,
) -> PageResult {
    viewer.require(&[Role::Admin])?;
    let workflow = named(&app, &viewer, &name)?;
    viewer.keep(&form);
    let (page, config, name) = (viewer.page.clone(), app.config.clone(), workflow.name.clone());
    let work = move || preview(&page, &config.workflows[&name], &form.fields);
    let samples = app.room.run(&BodyQueue::Console, true, work).await?.unwrap_or_else(|(field, problem)| {
        viewer.problems.push((field.to_owned(), problem.to_string()));
        Vec::new()
    });
    show_with(&viewer, &app, workflow, samples).await
}

fn preview(page: &Page, workflow: &Workflow, sample: &Sample) -> Result<Vec<SampleEvent>, (&'static str, Text)> {
    let header =
        |line: &str| line.split_once(':').map(|(name, value)| (name.trim().to_lowercase(), value.trim().to_owned()));
    let lines = sample.headers.lines().filter(|line| !line.trim().is_empty());
    let mut headers: Headers =
        lines.map(header).collect::<Option<_>>().ok_or_else(|| ("headers", page.t("sample-bad-header")))?;
    headers.entry("content-type".to_owned()).or_insert_with(|| "application/x-www-form-urlencoded".to_owned());
    let unreadable = |problem: String| ("event", page.t("sample-unreadable").with("problem", problem));
    if sample.event.len() > intake::BODY_LIMIT {
        return Err(("event", page.t("sample-too-large").with("count", intake::BODY_LIMIT >> 20)));
    }
    let events = Event::read_all(workflow, &headers, sample.event.trim().into())
        .map_err(|error| unreadable(error.to_string()))?;
    if events.is_empty() {
        return Err(("event", page.t("sample-empty-batch")));
    }
    let shown = events.iter().take(MOST_SHOWN).map(|event| of_event(page, workflow, &event.data, &headers));
    shown.collect::<Result<_, _>>().map_err(|error| unreadable(error.to_string()))
}

fn of_event(
    page: &Page,
    workflow: &Workflow,
    data: &Value,
    headers: &Headers,
) -> Result<SampleEvent, intake::KeyTooLong> {
    let stopped = match workflow.when.as_ref().map(|when| (when.holds(data, headers), when)) {
        Some((Ok(false), when)) => Some(page.t("sample-ignored").with("rule", when.as_str())),
        Some((Err(gap), _)) => Some(page.t("sample-held").with("gap", gap_in_words(page, &gap))),
        _ => None,
    };
    if let Some(verdict) = stopped {
        return Ok(SampleEvent { verdicts: vec![verdict], stages: Vec::new() });
    }
    let key = intake::key_of(workflow, headers, data)?;
    let mut verdicts = vec![
        key.as_ref().map_or_else(|| page.t("sample-no-key"), |key| page.t("sample-key").with("key", key.join(" · "))),
    ];
    verdicts
        .extend(intake::contact_of(workflow, data).map(|contact| page.t("sample-contact").with("contact", contact)));
    let stages = workflow.stages.iter().zip(forecast(workflow, data, key, &Answers::default()));
    Ok(SampleEvent { verdicts, stages: stages.map(|(stage, forecast)| of_stage(page, stage, &forecast)).collect() })
}

fn of_stage(page: &Page, stage: &StageConfig, forecast: &StageForecast) -> SampleStage {
    let judged =
        |it: &Judgement| format!("{} {}", page.t(format_args!("judged-{}-{}", it.rule, it.holds)), it.expression);
    let drafts: Vec<&Draft> = forecast.prepared.iter().flatten().flat_map(Prepared::drafts).take(MOST_SHOWN).collect();
    let mut verdicts =
        Vec::from_iter(forecast.not_before.map(|time| page.t("wait-until").with("time", page.time(&time)).to_string()));
    match &forecast.prepared {
        Err(gap) => verdicts.push(page.t("sample-held").with("gap", gap_in_words(page, gap)).to_string()),
        Ok(None | Some(Prepared::Wait { .. })) => verdicts.push(page.t("sample-depends").to_string()),
        Ok(Some(Prepared::LeftOut(when))) => verdicts.push(judged(when)),
        Ok(Some(Prepared::One(draft))) => verdicts.extend(draft.judgements.iter().map(judged)),
        Ok(Some(Prepared::Parts(_))) => verdicts
            .push(page.t("sample-effects").with("count", forecast.effects()).with("shown", drafts.len()).to_string()),
    }
    verdicts.extend((stage.plan.approval && !drafts.is_empty()).then(|| page.t("workflow-approval").to_string()));
    let filled =
        |draft: &&Draft| named_fields(page, &draft.content).into_iter().filter(|(_, text)| !text.is_empty()).collect();
    SampleStage { name: stage.plan.name.clone(), verdicts, contents: drafts.iter().map(filled).collect() }
}
