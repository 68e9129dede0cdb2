//! Approve and reject: the exact content, what changed, and what the approver should know first.

use crate::web::App;
use askama::Template;
use definition::Compare;
use engine::door::Snapshot;
use intake::differences;
use messages::Text;
use rules::Stage;
use rules::{
    AccountName, Action, Actor, Ask, Content, Digest, Operation, OperationId, Question, Relation, Rule, StageName,
};
use store::{
    DbError,
    lineage::{self, StageHistory},
    versions::StoredVersion,
};

use super::{
    comparison::Comparison,
    context::{ActionContext, ActionFrame, FieldProblem, Submission},
};
use crate::web::console::{
    case::{Button, Case, Explained, is_presumed},
    content::{FieldChange, Preview, changes},
    operation::of_same_contact,
    shell::{Page, PageResult},
};

const OTHERS_CHECKED: usize = 200;
const NOTES_SHOWN: usize = 5;

#[derive(Template)]
#[template(path = "actions/approval.html")]
struct ApprovalPage<'a> {
    page: &'a Page,
    sheet: ActionFrame<'a>,
    rejecting: bool,
    version: Option<&'a StoredVersion>,
    preview: Option<Preview<'a>>,
    /// Since the last approved version, or the first.
    changes: Vec<FieldChange>,
    compared_version: u32,
    authors: String,
    data_changes: Option<Comparison<'a>>,
    warnings: Vec<Warning>,
    /// The rule that asks for this approval.
    rule: Option<Explained<'a>>,
    /// What each model that it rests on was asked.
    questions: Vec<(StageName, String)>,
    /// Who wrote each, and what.
    notes: Vec<(Text, &'a str)>,
    alternatives: Vec<Button<'a>>,
}

pub struct Warning {
    pub text: Text,
    /// The operation that it is about, if that is another.
    link: Option<String>,
}

pub async fn show(context: &ActionContext) -> PageResult {
    let (page, case, stage) = (&context.viewer, context.case(), context.stage());
    let (record, version) = (&context.record, context.current_version());
    let content = version.and_then(|version| version.content.as_ref());
    let previous = stage.compared_version().and_then(|number| context.version(number)?.content.as_ref());
    let notes =
        record.audit.iter().rev().filter_map(|(entry, note)| Some((page.actor(&entry.actor()), note.as_deref()?)));
    let rejecting = context.action == Action::Reject;
    let alternatives = [if rejecting { Action::Approve } else { Action::Reject }, Action::Edit, Action::Withdraw];
    let redraft = context
        .stage
        .and_then(|at| case.models_behind(at).next_back())
        .map(|at| case.button(Action::Redraft, Some(at)));
    let alternatives =
        case.buttons(alternatives, context.stage).all.into_iter().chain(redraft).filter(|it| it.locked.is_none());
    // A part's data and contact are its request's.
    let lead = match &context.snapshot.operation.part {
        Some(part) => Some(context.app.door.read(&context.viewer.reach, &part.lead).await?),
        None => None,
    };
    let request = lead.as_ref().unwrap_or(&context.snapshot);
    page.show(&ApprovalPage {
        page,
        sheet: context.sheet(),
        rejecting,
        version,
        preview: version.map(|version| Preview::new(case, version)),
        changes: previous.zip(content).map(|(old, new)| changes(page, old, new)).unwrap_or_default(),
        compared_version: stage.compared_version().unwrap_or(1),
        authors: Vec::from_iter(stage.authorship.iter().flat_map(|it| &it.people).map(AccountName::as_str)).join(", "),
        data_changes: data_changes(context, request).await?,
        warnings: if stage.is_settled() {
            Vec::new()
        } else {
            warnings(&context.app, case, stage, request, content).await?
        },
        rule: stage.judgements.iter().find(|it| it.rule == Rule::Approval && it.holds).map(|judgement| Explained {
            page,
            judgement,
            is_of_event: false,
        }),
        questions: questions(context, request).await?,
        notes: notes.take(NOTES_SHOWN).collect(),
        alternatives: alternatives.collect(),
    })
}

async fn questions(context: &ActionContext, request: &Snapshot) -> PageResult<Vec<(StageName, String)>> {
    let (models, id) = (&context.stage().shape.models, request.operation.id.clone());
    if models.is_empty() {
        return Ok(Vec::new());
    }
    let versions = context.app.db.run(move |connection| store::versions::of_operation(connection, &id)).await?;
    let question = |name: &StageName| match &versions.iter().rfind(|it| it.stage == *name)?.content {
        Some(Content::Prompt(prompt)) => Some((name.clone(), prompt.text.clone())),
        _ => None,
    };
    Ok(models.iter().filter_map(question).collect())
}

/// What a person typed into the data, or how a split-off event differs from the original's.
async fn data_changes<'a>(context: &'a ActionContext, request: &Snapshot) -> PageResult<Option<Comparison<'a>>> {
    let operation = &request.operation;
    let Some(before) = operation.data_departed_from().cloned() else { return Ok(None) };
    let now = operation.payload().clone();
    let compare = move |connection: &mut _| {
        let both = store::events::data(connection, &before)?.zip(store::events::data(connection, &now)?);
        Ok::<_, DbError>(both.map(|(before, now)| differences(&Compare::AllBut(Vec::new()), &[], &before, &now)))
    };
    let differences = context.app.db.run(compare).await?;
    Ok(Some(Comparison { page: &context.viewer, heads: ["compare-original", "compare-now"], differences }))
}

pub async fn histories(app: &App, page: &Page, operation: &Operation, stage: &Stage) -> PageResult<Vec<StageHistory>> {
    let reach = page.reach.clone();
    let (operation, stage) = (operation.clone(), stage.name.clone());
    Ok(app.db.run(move |connection| lineage::histories(connection, &reach, &operation, &stage)).await?)
}

/// Each time that the stage's present content met one of `actions`, under whichever number. The latest first.
fn verdicts_on<'a>(
    histories: &'a [StageHistory],
    stage: &'a Stage,
    actions: &'static [Action],
) -> impl Iterator<Item = (&'a StageHistory, &'a store::audit::Noted)> {
    let is_same = move |it: &&StoredVersion| stage.version.as_ref().is_some_and(|version| version.digest == it.digest);
    histories.iter().flat_map(move |history| {
        let same = history.versions.iter().rev().filter(is_same);
        same.flat_map(move |version| history.met(version, actions).rev()).map(move |noted| (history, noted))
    })
}

/// `request` is the case, or the request that it is a part of.
pub async fn warnings(
    app: &App,
    case: Case<'_>,
    stage: &Stage,
    request: &Snapshot,
    content: Option<&Content>,
) -> PageResult<Vec<Warning>> {
    let (page, operation) = (case.viewer, &request.operation);
    let say = |key: &str| page.t(key).with("destination", &stage.destination);
    let mut warnings = Vec::new();
    let mut warn = |text, other: Option<&OperationId>| {
        warnings.push(Warning { text, link: other.map(|id| format!("/operations/{id}")) });
    };
    let histories = match case.operation.last_act.is_some() || case.operation.linked(Relation::ReissueOf).is_some() {
        true => histories(app, case.viewer, &case.operation, stage).await?,
        false => Vec::new(),
    };
    let verdicts = |actions| verdicts_on(&histories, stage, actions);
    for (history, (entry, note)) in verdicts(&[Action::Reject, Action::Withdraw]).take(NOTES_SHOWN) {
        let text = page.word("warning-earlier", &entry.action).with("name", page.actor(&entry.actor()));
        let why = note.as_ref().map_or(page.t("warning-no-reason"), |note| page.t("warning-reason").with("note", note));
        let other = Some(&history.operation).filter(|id| **id != case.operation.id);
        warn(text.with("time", page.time(&entry.at)).with("why", why), other);
    }
    let is_reissued_first = stage.version.as_ref().is_some_and(|version| version.number == 1);
    if is_reissued_first && !lineage::approved_edits(&histories).is_empty() {
        warn(page.t("warning-edit-kept"), case.operation.linked(Relation::ReissueOf));
    }
    if !stage.shape.models.is_empty() {
        warn(
            page.t("warning-model")
                .with("stages", Vec::from_iter(stage.shape.models.iter().map(StageName::as_str)).join(", ")),
            None,
        );
    }
    let rests_on = operation.stages.iter().find(|it| it.name == stage.name).map_or(&[][..], |it| &it.shape.rests_on);
    for typed in operation.stages.iter().filter(|it| rests_on.contains(&it.name) && !it.typed_by.is_empty()) {
        let names = Vec::from_iter(typed.typed_by.iter().map(AccountName::as_str)).join(", ");
        warn(page.t("warning-typed-fields").with("names", names).with("stage", &typed.name), None);
    }
    let others = of_same_contact(app, &page.reach, request, OTHERS_CHECKED).await?;
    let is_uncertain = |other: &&Snapshot| {
        let maybe_a_twin = |question: &Question| matches!(question, Question::NoKey | Question::SimilarKey { .. });
        other.operation.has_doubt() || other.operation.reviews.iter().any(|review| maybe_a_twin(&review.question))
    };
    for other in others.iter().filter(is_uncertain).take(3) {
        let key = if other.operation.has_doubt() { "warning-contact-in-doubt" } else { "warning-contact-twin" };
        let title = Case::new(page, case.config, other).title();
        warn(page.t(key).with("title", title), Some(&other.operation.id));
    }
    let addresses = content.map(Content::recipients).unwrap_or_default();
    let reach = page.reach.beside(&case.operation.workflow);
    for bounce in app.db.run(move |connection| store::receipts::last_bounces(connection, &reach, &addresses)).await? {
        let text = page.t("warning-bounced").with("address", &bounce.recipient).with("detail", &bounce.detail);
        warn(text.with("time", page.time(&bounce.received_at)), bounce.about.as_ref().map(|(id, _)| id));
    }
    if let Some(name) = &stage.attested_by {
        let text = match stage.sends().next_back().filter(|send| is_presumed(send)) {
            Some(send) => page.t("warning-attested-restored").with("time", page.exact(&send.started_at)),
            None => page.t("warning-attested"),
        };
        warn(text.with("name", name), None);
        if stage.last_search_failed() {
            warn(say("warning-search-failed"), None);
        }
    }
    if let Some(voided) = &stage.voided_approval {
        warn(say(&format!("warning-voided-{}", voided.because)).with("name", &voided.by), None);
    }
    if let Some(Actor::Token(name)) = stage.version.as_ref().map(|version| &version.author) {
        let is_checked = verdicts(&[Action::Approve, Action::Reject]).next().is_some();
        warn(page.t(if is_checked { "warning-software-checked" } else { "warning-software" }).with("name", name), None);
    }
    if stage.doubt().is_some() {
        let covered = case.context().policy(stage).is_some_and(|policy| stage.is_covered(policy, page.now));
        warn(if covered { say("warning-resend") } else { say("warning-in-doubt") }, None);
    }
    if let Some(lapsed) = stage.current_approval().filter(|approval| approval.lapses_at <= page.now) {
        warn(page.t("warning-lapsed").with("name", &lapsed.by).with("time", page.time(&lapsed.at)), None);
    }
    if operation.on_probation {
        match (operation.linked(Relation::ReissueOf), operation.linked(Relation::SplitFrom)) {
            (Some(original), _) => warn(page.t("warning-reissue"), Some(original)),
            (None, original) => warn(page.t("warning-own-request"), original),
        }
    }
    Ok(warnings)
}

pub fn read(context: &ActionContext) -> Result<Submission, FieldProblem> {
    let stage = context.stage_name();
    let ask = match context.action {
        Action::Reject => context.required("note", "problem-no-reason").map(|_| Ask::Reject { stage })?,
        _ => Ask::Approve { stage, digest: Digest::new(context.typed("digest").unwrap_or_default()) },
    };
    Ok(Submission(ask, None))
}
