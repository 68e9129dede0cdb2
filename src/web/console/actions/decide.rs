//! Decide: a person's answer to a question raised at intake.

use std::sync::Arc;

use askama::Template;
use serde_json::Value;

use super::{
    Asking, Problem, Reading, Sheet, Wish,
    reissue::{first_gap, gap_problem, no_place},
};
use crate::{
    config::Compare,
    door::{Snapshot, fresh_operation_id},
    intake::{Difference, Differences, differences},
    messages::Text,
    rules::{Ask, Gap, OperationId, PayloadId, Question, Refusal, Relation, Ruling},
    store::{self, listing},
    web::console::{
        case::Case,
        content::{self, Editor},
        operation::of_same_contact,
        shell::{Page, PageResult},
    },
    web::room::Route,
};

const CANDIDATES: usize = 25;
const TWINS_SHOWN: usize = 3;
const LONGEST_NAME: usize = 500;
const LONGEST_VALUE: usize = 2000;
/// Of a longer value, how many bytes are shown before the first that differs.
const LEAD_IN: usize = 100;

#[derive(Template)]
#[template(path = "actions/decide.html")]
struct DecidePage<'a> {
    page: &'a Page,
    sheet: Sheet<'a>,
    asked: Option<Text>,
    /// The conflicting event, and how it differs.
    conflict: Option<(&'a PayloadId, Comparison<'a>)>,
    other_conflicts: Vec<&'a PayloadId>,
    twins: Option<Vec<(Case<'a>, Comparison<'a>)>>,
    editor: Option<Editor<'a>>,
    /// What the template engine said, if the gap is not simply a field.
    template_problem: Option<&'a str>,
    choices: Vec<Choice>,
}

struct Choice {
    value: String,
    label: Text,
    hint: Text,
    locked: Option<Text>,
}

/// Two events, field by field.
#[derive(Template)]
#[template(path = "parts/comparison.html")]
struct Comparison<'a> {
    page: &'a Page,
    /// Messages for the two columns.
    heads: [&'static str; 2],
    /// None if either side was erased.
    differences: Option<Differences>,
}

impl askama::filters::HtmlSafe for Comparison<'_> {}

impl Comparison<'_> {
    fn rows(&self) -> Vec<(String, [Option<String>; 2])> {
        // Quotes are shown only where they are the whole difference, or spaces would hide it.
        let row = |Difference { pointer, old, new }: &Difference| {
            let plain = [old, new].map(|side| side.as_ref().map(|value| self.shown(value)));
            let look_alike = plain[0].as_deref().map(str::trim) == plain[1].as_deref().map(str::trim);
            let sides = if look_alike { [old, new].map(|it| it.as_ref().map(Value::to_string)) } else { plain };
            (content::shortened(&content::label(pointer), LONGEST_NAME), around_difference(sides))
        };
        self.differences.iter().flat_map(|it| &it.listed).map(row).collect()
    }

    fn shown(&self, value: &Value) -> String {
        if value.is_null() || value == "" {
            format!("({})", self.page.t("compare-empty"))
        } else {
            content::plain(value)
        }
    }

    fn unshown(&self) -> usize {
        self.differences.as_ref().map_or(0, |it| it.count - it.listed.len())
    }
}

/// Long values are shown from just before they part.
fn around_difference(sides: [Option<String>; 2]) -> [Option<String>; 2] {
    let from = match &sides {
        [Some(old), Some(new)] if old.len().max(new.len()) > LONGEST_VALUE => {
            old.floor_char_boundary(content::common_start(old, new).saturating_sub(LEAD_IN))
        }
        _ => 0,
    };
    let mark = if from > 0 { "…" } else { "" };
    sides.map(|side| side.map(|text| format!("{mark}{}", content::shortened(&text[from..], LONGEST_VALUE))))
}

/// The conflict that the address names, or else the oldest question.
fn question(asking: &Asking) -> Option<&Question> {
    let questions = || asking.snapshot.operation.reviews.iter().map(|review| &review.question);
    let named =
        questions().find(|it| conflicting(it).is_some_and(|event| Some(event.as_str()) == asking.event.as_deref()));
    named.or_else(|| questions().next())
}

fn conflicting(question: &Question) -> Option<&PayloadId> {
    if let Question::Conflict { event, .. } = question { Some(event) } else { None }
}

/// The rulings that need nothing typed, by the name that the form gives them.
fn rulings(asking: &Asking, question: &Question) -> Vec<(&'static str, Ruling)> {
    let conflicts = asking.snapshot.operation.reviews.iter().filter_map(|review| conflicting(&review.question));
    match question {
        Question::Conflict { event, .. } => {
            let mut rulings = vec![
                ("keep", Ruling::KeepOriginal { event: Some(event.clone()) }),
                ("correct", Ruling::Correct { event: event.clone() }),
                ("split", Ruling::Split { event: event.clone(), id: fresh_operation_id(), contact: None }),
            ];
            rulings.extend((conflicts.count() > 1).then_some(("keep_all", Ruling::KeepOriginal { event: None })));
            rulings
        }
        Question::NoKey | Question::SimilarKey { .. } => vec![("go_ahead", Ruling::GoAhead)],
        Question::MissingData { .. } => vec![("supply", Ruling::Supply { correction: None, plans: Vec::new() })],
    }
}

fn editor<'a>(asking: &'a Asking, data: &'a Value, gap: &Gap) -> Editor<'a> {
    Editor::new(&asking.viewer, data, Editor::pointer_in(gap).as_slice())
}

pub async fn show(asking: &Asking) -> PageResult {
    let (page, case, question) = (&asking.viewer, asking.case(), question(asking));
    let data = asking.data().await?.map(Arc::new);
    let choice = |value: String, name, locked| Choice {
        value,
        label: page.word("ruling", name),
        hint: page.word("ruling-hint", name),
        locked,
    };
    let offered = question.into_iter().flat_map(|question| rulings(asking, question));
    let mut choices: Vec<_> =
        offered.map(|(name, ruling)| choice(name.to_owned(), name, case.would_refuse(Ask::Decide(ruling)))).collect();
    let (mut conflict, mut twins, mut gap) = (None, None, None);
    match question {
        Some(Question::Conflict { event, .. }) => conflict = Some((event, conflict_with(asking, &data, event).await?)),
        Some(Question::NoKey) => twins = Some(likely_twins(asking, &data, None).await?),
        Some(Question::SimilarKey { of }) => twins = Some(likely_twins(asking, &data, Some(of)).await?),
        Some(Question::MissingData { gap: it, .. }) => gap = Some(it),
        None => {}
    }
    let (twins, comparisons): (Option<Vec<_>>, Option<Vec<_>>) = twins.map(|it| it.into_iter().unzip()).unzip();
    let twins = twins.as_deref().map(|twins| Case::each(page, &asking.app.config, twins));
    for twin in twins.iter().flatten() {
        let copy = choice(twin.operation.id.to_string(), "twin", None);
        let label = copy.label.with("title", twin.title()).with("time", page.exact(&twin.operation.created_at));
        choices.push(Choice { label, ..copy });
    }
    choices.push(choice("copy".to_owned(), "copy", None));
    let conflicts = case.operation.reviews.iter().filter_map(|review| conflicting(&review.question));
    page.show(&DecidePage {
        page,
        sheet: Sheet { title: page.t(if gap.is_some() { "ask-supply" } else { "ask-decide" }), ..asking.sheet() },
        asked: question.map(|question| case.question(question)),
        other_conflicts: conflicts.filter(|event| Some(*event) != question.and_then(conflicting)).collect(),
        conflict,
        twins: twins.zip(comparisons).map(|(twins, comparisons)| twins.into_iter().zip(comparisons).collect()),
        editor: data.as_deref().zip(gap).map(|(data, gap)| editor(asking, data, gap)),
        template_problem: if let Some(Gap::Unrenderable { problem, .. }) = gap { Some(problem) } else { None },
        choices,
    })
}

/// Where two events differ in what the workflow compares, leaving the key aside.
async fn compare(asking: &Asking, old: Option<Arc<Value>>, new: Option<Arc<Value>>) -> PageResult<Option<Differences>> {
    let workflow = asking.app.config.workflow_by_id(&asking.snapshot.operation.workflow);
    let (compare, key) =
        workflow.map_or((Compare::AllBut(Vec::new()), Vec::new()), |it| (it.compare.clone(), it.key.clone()));
    let find = move || old.zip(new).map(|(old, new)| differences(&compare, &key, &old, &new));
    Ok(asking.app.room.run(&Route::Console, true, find).await?)
}

async fn conflict_with<'a>(
    asking: &'a Asking,
    data: &Option<Arc<Value>>,
    event: &PayloadId,
) -> PageResult<Comparison<'a>> {
    let event = event.clone();
    let later = asking.app.db.run(move |connection| store::events::data(connection, &event)).await?;
    let differences = compare(asking, data.clone(), later.map(Arc::new)).await?;
    Ok(Comparison { page: &asking.viewer, heads: ["compare-original", "compare-later"], differences })
}

/// The operations most like this one: the similar key's, the contact's, and neighbours in time with the same data.
async fn likely_twins<'a>(
    asking: &'a Asking,
    data: &Option<Arc<Value>>,
    similar: Option<&OperationId>,
) -> PageResult<Vec<(Snapshot, Comparison<'a>)>> {
    let (app, own) = (&asking.app, &asking.snapshot.operation);
    let filter = listing::Filter {
        workflow: Some(own.workflow.clone()),
        created_before: Some(own.created_at + chrono::TimeDelta::minutes(1)),
        ..listing::Filter::default()
    };
    let near = app.db.run(move |connection| listing::page(connection, &filter, None, CANDIDATES)).await?.ids;
    let mut candidates = of_same_contact(app, &asking.snapshot, CANDIDATES).await?;
    let is_new = |id: &OperationId| *id != own.id && candidates.iter().all(|it| it.operation.id != *id);
    let further = similar.cloned().into_iter().chain(near).filter(is_new).collect();
    candidates.extend(app.door.read_many(further).await?);
    let mut twins = Vec::new();
    for candidate in candidates.into_iter().filter(|it| it.operation.linked(Relation::CopyOf).is_none()) {
        let payload = candidate.operation.payload().clone();
        let theirs = app.db.run(move |connection| store::events::data(connection, &payload)).await?;
        let differences = compare(asking, theirs.map(Arc::new), data.clone()).await?;
        let apart = differences.as_ref().map_or(usize::MAX, |it| it.count);
        let is_similar = Some(&candidate.operation.id) == similar;
        if is_similar || apart <= 1 || own.contact.is_some() && candidate.operation.contact == own.contact {
            let comparison = Comparison { page: &asking.viewer, heads: ["compare-that", "compare-this"], differences };
            twins.push(((!is_similar, apart), candidate, comparison));
            twins.sort_by_key(|(rank, ..)| *rank);
            twins.truncate(TWINS_SHOWN);
        }
    }
    Ok(twins.into_iter().map(|(_, twin, comparison)| (twin, comparison)).collect())
}

pub async fn read(asking: &Asking) -> Reading {
    let question = question(asking).ok_or(Refusal::NothingToDecide)?;
    let wish = |ruling, supplied| Wish(Ask::Decide(ruling), supplied);
    let chosen = asking.typed("ruling").unwrap_or_default();
    Ok(match (rulings(asking, question).into_iter().find(|(name, _)| *name == chosen), question) {
        (Some((_, ruling)), Question::MissingData { gap, .. }) => {
            let old = asking.data().await?.ok_or(Refusal::Erased)?;
            supplied(asking, &old, gap).map(|new| wish(ruling, (new != old).then_some(new)))
        }
        (Some((_, ruling)), _) => Ok(wish(ruling, None)),
        (None, _) if chosen == "copy" || OperationId::parse(chosen).is_some() => {
            let named = if chosen == "copy" { asking.typed("of").unwrap_or_default() } else { chosen };
            let event = conflicting(question).cloned();
            original(asking, named).await?.map(|of| wish(Ruling::Copy { of, event }, None))
        }
        (None, _) => Err(asking.problem("ruling", "problem-no-choice")),
    })
}

/// Data that closes this gap. It may uncover another, which is then the next question.
fn supplied(asking: &Asking, old: &Value, gap: &Gap) -> Result<Value, Problem> {
    let new = editor(asking, old, gap).corrected().map_err(|field| no_place(asking, &field, old))?;
    let same_field =
        |left: &Gap| left == gap || Editor::pointer_in(left).is_some_and(|it| Some(it) == Editor::pointer_in(gap));
    match first_gap(asking, &new, |stage| !stage.is_settled()).filter(same_field) {
        Some(left) => Err(gap_problem(asking, &left)),
        None => Ok(new),
    }
}

/// The one other operation that `named` finds: a key, an id or a pasted link.
async fn original(asking: &Asking, named: &str) -> PageResult<Result<OperationId, Problem>> {
    let named = named.to_owned();
    let mut found = asking.app.db.run(move |connection| store::terms::find(connection, &named)).await?;
    found.retain(|id| *id != asking.snapshot.operation.id);
    found.truncate(2);
    Ok(match asking.app.door.read_many(found).await?.as_slice() {
        // Two that each defer to the other would drop the request.
        [only] if only.operation.linked(Relation::CopyOf).is_some() => {
            Err(asking.problem("of", "problem-copy-of-copy"))
        }
        [only] => Ok(only.operation.id.clone()),
        [] => Err(asking.problem("of", "problem-no-original")),
        _ => Err(asking.problem("of", "problem-many-originals")),
    })
}
