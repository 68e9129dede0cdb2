//! The actions that need a confirmation, and at most a note and a person.

use crate::web::App;
use askama::Template;
use messages::Text;
use rules::{AccountName, Action, Ask, Channel, Standing};
use std::collections::BTreeSet;

use super::context::{ActionContext, ActionFrame, FormResult, Submission};
use crate::{
    auth::{Account, Role, fold_name},
    web::console::{
        case::{Case, kept_record},
        content::Preview,
        shell::{Page, PageError, PageResult},
    },
};

#[derive(Template)]
#[template(path = "actions/plain.html")]
struct PlainPage<'a> {
    page: &'a Page,
    sheet: ActionFrame<'a>,
    consequences: Vec<Text>,
    /// Whom the case can be handed to.
    people: Vec<(String, String)>,
    note: Option<Text>,
    needs_note: bool,
    preview: Option<Preview<'a>>,
}

fn needs_note(action: Action) -> bool {
    matches!(action, Action::HandOff | Action::Acknowledge | Action::Note)
}

/// The operators who see all of `cases`.
pub async fn operators(app: &App, cases: &[Case<'_>]) -> PageResult<Vec<AccountName>> {
    let teams = BTreeSet::from_iter(cases.iter().map(|case| case.context().access.team.as_ref()));
    let may_take =
        |it: &Account| it.has(Role::Operator) && teams.iter().all(|team| it.teams.see(*team)) && !cases.is_empty();
    Ok(app.db.run(store::accounts::active).await?.into_iter().filter(may_take).map(|account| account.name).collect())
}

pub async fn show(context: &ActionContext) -> PageResult {
    let (page, action) = (&context.viewer, context.action);
    let mut people = Vec::new();
    if action == Action::HandOff {
        people.push((String::new(), page.t("hand-off-choose").to_string()));
        people.extend(
            operators(&context.app, &[context.case()]).await?.iter().map(|name| (name.to_string(), name.to_string())),
        );
    }
    let shows_content = matches!(action, Action::Resume | Action::Withdraw);
    let version = context.current_version().filter(|_| shows_content);
    let takes_note = !matches!(action, Action::Verify | Action::Take);
    page.show(&PlainPage {
        page,
        sheet: context.sheet(),
        consequences: consequences(context),
        people,
        note: takes_note.then(|| page.t(if needs_note(action) { format!("note-{action}") } else { "note".to_owned() })),
        needs_note: needs_note(action),
        preview: version.map(|version| Preview::new(context.case(), version)),
    })
}

fn consequences(context: &ActionContext) -> Vec<Text> {
    let (operation, stage) = (&context.snapshot.operation, context.stage());
    let allowed = context.case().allows(context.action, context.stage);
    if context.action == Action::Resume && stage.shape.is_read {
        return vec![context.say("effect-resume-read")];
    }
    let is_last_word = context.action == Action::Verify && (operation.has_ended() || stage.is_settled());
    let mut keys =
        vec![if is_last_word { "effect-verify-ended".to_owned() } else { format!("effect-{}", context.action) }];
    let further = match context.action {
        Action::Resume if stage.channel == Channel::External => Some("effect-resume-external"),
        Action::Resume if allowed && stage.doubt().is_some() => Some("effect-resume-protected"),
        Action::Resume if allowed && stage.rests_on_attestation() => Some("effect-resume-attested"),
        Action::Resume if allowed => Some("effect-resume-safe"),
        Action::Cancel if operation.has_doubt() => Some("effect-cancel-in-doubt"),
        Action::Cancel if operation.stages.iter().any(|it| it.has_part(Standing::Open)) => Some("effect-cancel-parts"),
        Action::Acknowledge if !operation.has_ended() && operation.handed_off.is_none() => {
            Some("effect-acknowledge-goes-on")
        }
        _ => None,
    };
    keys.extend(further.map(str::to_owned));
    let kept = operation.stages.iter().filter(|_| context.action == Action::Acknowledge).filter_map(|stage| {
        let text = context.viewer.t("effect-acknowledge-record").with("record", kept_record(stage)?);
        Some(text.with("stage", &stage.name).with("destination", &stage.destination))
    });
    keys.into_iter().map(|key| context.say(key)).chain(kept).collect()
}

pub async fn read(context: &ActionContext) -> FormResult {
    if needs_note(context.action) && context.typed("note").is_none() {
        return Ok(Err(context.problem("note", "problem-no-note")));
    }
    let stage = context.stage_name();
    let ask = match context.action {
        Action::Verify => Ask::Verify { stage },
        Action::Resume => Ask::Resume { stage },
        Action::Withdraw => Ask::Withdraw { stage },
        Action::SendNow => Ask::SendNow { stage },
        Action::Redraft => Ask::Redraft { stage },
        Action::HandOff => match fold_name(context.typed("to").unwrap_or_default()) {
            to if operators(&context.app, &[context.case()]).await?.contains(&to) => Ask::HandOff { stage, to },
            _ => return Ok(Err(context.problem("to", "problem-no-operator"))),
        },
        Action::Cancel => Ask::Cancel,
        Action::Release => Ask::Release,
        Action::Acknowledge => Ask::Acknowledge,
        Action::Take => Ask::Take,
        Action::Note if repeats_a_note(context) => return Ok(Err(context.problem("note", "problem-same-note"))),
        Action::Note => Ask::Note,
        _ => return Err(PageError::NotFound),
    };
    Ok(Ok(Submission(ask, None)))
}

/// A note's form carries no revision, so a repeated one is known by its words.
fn repeats_a_note(context: &ActionContext) -> bool {
    let last = context.record.audit.last();
    last.is_some_and(|(entry, note)| {
        entry.actor() == context.viewer.me.actor() && note.as_deref() == context.typed("note")
    })
}
