//! Decide: a person's answer to a question raised at intake.

use std::sync::Arc;

use askama::Template;
use engine::door::{Snapshot, fresh_operation_id};
use intake::Difference;
use messages::Text;
use rules::{Ask, Gap, OperationId, PayloadId, Question, Refusal, Relation, Ruling};
use serde_json::Value;
use store::listing;

use super::{
    comparison::{Comparison, compare},
    context::{ActionContext, ActionFrame, FieldProblem, FormResult, Submission},
    reissue::{first_gap, gap_problem, no_place},
};
use crate::web::console::{
    case::{self, Case, field_of},
    content::Editor,
    operation::of_same_contact,
    shell::{Page, PageResult},
};

const CANDIDATES: usize = 25;
const TWINS_SHOWN: usize = 3;
const ARRIVALS_TRIED: usize = 5;

#[derive(Template)]
#[template(path = "actions/decide.html")]
struct DecidePage<'a> {
    page: &'a Page,
    sheet: ActionFrame<'a>,
    asked: Option<Text>,
    /// The conflicting event, and how it differs.
    conflict: Option<(&'a PayloadId, Comparison<'a>)>,
    other_conflicts: Vec<&'a PayloadId>,
    twins: Option<Vec<(Case<'a>, Comparison<'a>)>>,
    editor: Option<Editor<'a>>,
    /// What the template engine said, if the gap is not simply a field.
    template_problem: Option<&'a str>,
    choices: Vec<Choice>,
    /// The choice that is ticked on a fresh form.
    suggested: &'static str,
}

struct Choice {
    value: String,
    label: Text,
    hint: Text,
    locked: Option<Text>,
}

/// The conflict that the address names, or one that also answers a gap, or else the oldest question.
fn question(context: &ActionContext) -> Option<&Question> {
    let questions = || context.snapshot.operation.reviews.iter().map(|review| &review.question);
    let filling = context.filling.as_ref().filter(|_| context.viewer.sent("ruling") != Some("supply"));
    let wanted = context.event.as_deref().or(filling.map(PayloadId::as_str));
    let named = questions().find(|it| conflicting(it).is_some_and(|event| Some(event.as_str()) == wanted));
    named.or_else(|| questions().next())
}

/// What the operation's data lacks, if other data could answer that.
fn open_gap(context: &ActionContext) -> Option<&Gap> {
    context.snapshot.operation.reviews.iter().find_map(|review| match &review.question {
        Question::MissingData { gap, .. } if !review.question.is_about_when() => Some(gap),
        _ => None,
    })
}

/// The latest conflicting event with which the unsent stages can be prepared.
pub async fn arrival_filling_gap(context: &ActionContext) -> PageResult<Option<PayloadId>> {
    let reviews = context.snapshot.operation.reviews.iter().rev();
    let arrivals = reviews.filter_map(|review| conflicting(&review.question)).take(ARRIVALS_TRIED);
    for event in arrivals.filter(|_| open_gap(context).is_some()) {
        if let Some(data) = case::data(&context.app, event).await?
            && first_gap(context, data, |stage| !stage.is_settled()).await?.1.is_none()
        {
            return Ok(Some(event.clone()));
        }
    }
    Ok(None)
}

/// The later data changes nothing that the first one gave. Otherwise it may be another person's request.
fn only_fills(comparison: &Comparison, gap: &Gap) -> bool {
    let is_blank = |value: &Value| value.is_null() || value.as_str().is_some_and(|text| text.trim().is_empty());
    let fills =
        |it: &Difference| it.old.as_ref().is_none_or(is_blank) || Editor::pointer_in(gap).as_ref() == Some(&it.pointer);
    comparison.differences.as_ref().is_some_and(|all| all.count == all.listed.len() && all.listed.iter().all(fills))
}

fn conflicting(question: &Question) -> Option<&PayloadId> {
    if let Question::Conflict { event, .. } = question { Some(event) } else { None }
}

/// The rulings that need nothing typed, by the name that the form gives them.
fn rulings(context: &ActionContext, question: &Question) -> Vec<(&'static str, Ruling)> {
    let conflicts = context.snapshot.operation.reviews.iter().filter_map(|review| conflicting(&review.question));
    match question {
        Question::Conflict { event, .. } => {
            let mut rulings = vec![
                ("keep", Ruling::KeepOriginal { event: Some(event.clone()) }),
                ("correct", Ruling::Correct { event: event.clone(), contact: None }),
                ("split", Ruling::Split { event: event.clone(), id: fresh_operation_id(), contact: None }),
            ];
            rulings.extend((conflicts.count() > 1).then_some(("keep_all", Ruling::KeepOriginal { event: None })));
            rulings
        }
        Question::NoKey | Question::SimilarKey { .. } => vec![("go_ahead", Ruling::GoAhead)],
        Question::MissingData { .. } => vec![("supply", Ruling::Supply { correction: None, plans: Vec::new() })],
    }
}

fn editor<'a>(context: &'a ActionContext, data: &'a Value, gap: &Gap) -> Editor<'a> {
    Editor::new(&context.viewer, data, Editor::pointer_in(gap).as_slice())
}

pub async fn show(context: &ActionContext) -> PageResult {
    let (page, case, question) = (&context.viewer, context.case(), question(context));
    let data = context.data().await?.map(Arc::new);
    let choice = |value: String, name, locked| Choice {
        value,
        label: page.word("ruling", name),
        hint: page.word("ruling-hint", name),
        locked,
    };
    let offered = question.into_iter().flat_map(|question| rulings(context, question));
    let mut choices: Vec<_> =
        offered.map(|(name, ruling)| choice(name.to_owned(), name, case.would_refuse(Ask::Decide(ruling)))).collect();
    let (mut conflict, mut twins, mut gap) = (None, None, None);
    match question {
        Some(Question::Conflict { event, .. }) => {
            let workflow = &case.operation.workflow;
            conflict = Some((event, Comparison::with_later(page, &context.app, workflow, data.clone(), event).await?));
        }
        Some(Question::NoKey) => twins = Some(likely_twins(context, &data, None).await?),
        Some(Question::SimilarKey { of }) => twins = Some(likely_twins(context, &data, Some(of)).await?),
        Some(Question::MissingData { gap: it, .. }) => gap = Some(it),
        None => {}
    }
    let (twins, comparisons): (Option<Vec<_>>, Option<Vec<_>>) = twins.map(|it| it.into_iter().unzip()).unzip();
    let twins = twins.as_deref().map(|twins| Case::each(page, &context.app.config, twins));
    for twin in twins.iter().flatten() {
        let copy = choice(twin.operation.id.to_string(), "twin", None);
        let label = copy.label.with("title", twin.title()).with("time", page.exact(&twin.operation.created_at));
        choices.push(Choice { label, ..copy });
    }
    choices.push(choice("copy".to_owned(), "copy", None));
    let conflicts = case.operation.reviews.iter().filter_map(|review| conflicting(&review.question));
    let filled = open_gap(context)
        .filter(|_| context.filling.is_some() && context.filling.as_ref() == question.and_then(conflicting))
        .filter(|gap| conflict.as_ref().is_some_and(|(_, comparison)| only_fills(comparison, gap)));
    let suggested = match filled {
        _ if context.is_stale() && gap.is_none() => "",
        Some(_) => "correct",
        None => "supply",
    };
    page.show(&DecidePage {
        page,
        sheet: ActionFrame {
            title: page.t(if gap.is_some() { "ask-supply" } else { "ask-decide" }),
            ..context.sheet()
        },
        asked: (filled.map(|gap| page.t("decide-sent-since").with("field", field_of(gap))))
            .or(question.map(|question| case.question(question))),
        suggested,
        other_conflicts: conflicts.filter(|event| Some(*event) != question.and_then(conflicting)).collect(),
        conflict,
        twins: twins.zip(comparisons).map(|(twins, comparisons)| twins.into_iter().zip(comparisons).collect()),
        editor: data.as_deref().zip(gap).map(|(data, gap)| editor(context, data, gap)),
        template_problem: if let Some(Gap::Unrenderable { problem, .. }) = gap { Some(problem) } else { None },
        choices,
    })
}

/// The operations most like this one: the similar key's, the contact's, and neighbours in time with the same data.
async fn likely_twins<'a>(
    context: &'a ActionContext,
    data: &Option<Arc<Value>>,
    similar: Option<&OperationId>,
) -> PageResult<Vec<(Snapshot, Comparison<'a>)>> {
    let (app, own) = (&context.app, &context.snapshot.operation);
    let filter = listing::Filter {
        workflow: Some(own.workflow.clone()),
        created_before: Some(own.created_at + chrono::TimeDelta::minutes(1)),
        ..listing::Filter::default()
    };
    let reach = context.viewer.reach.clone();
    let near = app.db.run(move |connection| listing::page(connection, &reach, &filter, None, CANDIDATES)).await?.ids;
    let mut candidates = of_same_contact(app, &context.viewer.reach, &context.snapshot, CANDIDATES).await?;
    let is_new = |id: &OperationId| *id != own.id && candidates.iter().all(|it| it.operation.id != *id);
    let further = similar.cloned().into_iter().chain(near).filter(is_new).collect();
    candidates.extend(app.door.read_many(&context.viewer.reach, further).await?);
    let mut twins = Vec::new();
    for candidate in candidates
        .into_iter()
        .filter(|it| !it.operation.cancelled || it.operation.linked(Relation::ReissuedAs).is_some())
    {
        let theirs = case::data(app, candidate.operation.payload()).await?;
        let differences = compare(app, &own.workflow, theirs.map(Arc::new), data.clone()).await?;
        let apart = differences.as_ref().map_or(usize::MAX, |it| it.count);
        let is_similar = Some(&candidate.operation.id) == similar;
        if is_similar || apart <= 1 || own.contact.is_some() && candidate.operation.contact == own.contact {
            let comparison = Comparison { page: &context.viewer, heads: ["compare-that", "compare-this"], differences };
            twins.push(((!is_similar, apart), candidate, comparison));
            twins.sort_by_key(|(rank, ..)| *rank);
            twins.truncate(TWINS_SHOWN);
        }
    }
    Ok(twins.into_iter().map(|(_, twin, comparison)| (twin, comparison)).collect())
}

pub async fn read(context: &ActionContext) -> FormResult {
    let question = question(context).ok_or(Refusal::NothingToDecide)?;
    let submission = |ruling, supplied| Submission(Ask::Decide(ruling), supplied);
    let chosen = context.typed("ruling").unwrap_or_default();
    Ok(match (rulings(context, question).into_iter().find(|(name, _)| *name == chosen), question) {
        (Some((_, ruling)), Question::MissingData { gap, .. }) => {
            let old = context.data().await?.ok_or(Refusal::Erased)?;
            supplied(context, &old, gap).await?.map(|new| submission(ruling, (new != old).then_some(new)))
        }
        (Some((_, ruling)), _) => Ok(submission(ruling, None)),
        (None, _) if chosen == "copy" || OperationId::parse(chosen).is_some() => {
            let named = if chosen == "copy" { context.typed("of").unwrap_or_default() } else { chosen };
            let event = conflicting(question).cloned();
            original(context, named).await?.map(|of| submission(Ruling::Copy { of, event }, None))
        }
        (None, _) => Err(context.problem("ruling", "problem-no-choice")),
    })
}

/// Data that closes this gap. It may uncover another, which is then the next question.
async fn supplied(context: &ActionContext, old: &Value, gap: &Gap) -> PageResult<Result<Value, FieldProblem>> {
    let new = match editor(context, old, gap).corrected() {
        Ok(new) => new,
        Err(field) => return Ok(Err(no_place(context, &field, old))),
    };
    let same_field =
        |left: &Gap| left == gap || Editor::pointer_in(left).is_some_and(|it| Some(it) == Editor::pointer_in(gap));
    // New data may make an earlier read ask another question.
    if new != *old && gap.field().is_some_and(|field| field.starts_with("stages")) {
        return Ok(Ok(new));
    }
    let (new, left) = first_gap(context, new, |stage| !stage.is_settled()).await?;
    Ok(left.filter(same_field).map_or(Ok(new), |left| Err(gap_problem(context, &left))))
}

/// The one other operation that `named` finds: a key, an id or a pasted link.
async fn original(context: &ActionContext, named: &str) -> PageResult<Result<OperationId, FieldProblem>> {
    let reach = context.viewer.reach.beside(&context.snapshot.operation.workflow);
    let (named, seen) = (named.to_owned(), reach.clone());
    let mut found = context.app.db.run(move |connection| store::search_terms::find(connection, &seen, &named)).await?;
    found.retain(|id| *id != context.snapshot.operation.id);
    found.truncate(2);
    Ok(match context.app.door.read_many(&reach, found).await?.as_slice() {
        [only] => Ok(only.operation.id.clone()),
        [] => Err(context.problem("of", "problem-no-original")),
        _ => Err(context.problem("of", "problem-many-originals")),
    })
}
