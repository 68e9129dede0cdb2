//! The actions that need a confirmation, and at most a note and a person.

use askama::Template;
use messages::Text;
use rules::{AccountName, Action, Ask, Channel};

use super::asking::{Asking, Reading, Sheet, Wish};
use crate::{
    auth::{Role, fold_name},
    web::console::{
        case::kept_record,
        content::Preview,
        shell::{Page, PageError, PageResult},
    },
};

#[derive(Template)]
#[template(path = "actions/plain.html")]
struct PlainPage<'a> {
    page: &'a Page,
    sheet: Sheet<'a>,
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

async fn operators(asking: &Asking) -> PageResult<Vec<AccountName>> {
    let accounts = asking.app.db.run(store::accounts::active).await?;
    Ok(accounts.into_iter().filter(|account| account.has(Role::Operator)).map(|account| account.name).collect())
}

pub async fn show(asking: &Asking) -> PageResult {
    let (page, action) = (&asking.viewer, asking.action);
    let mut people = Vec::new();
    if action == Action::HandOff {
        people.push((String::new(), page.t("hand-off-choose").to_string()));
        people.extend(operators(asking).await?.iter().map(|name| (name.to_string(), name.to_string())));
    }
    let shows_content = matches!(action, Action::Resume | Action::Withdraw);
    let version = asking.current_version().filter(|_| shows_content);
    let takes_note = !matches!(action, Action::Verify | Action::Take);
    page.show(&PlainPage {
        page,
        sheet: asking.sheet(),
        consequences: consequences(asking),
        people,
        note: takes_note.then(|| page.t(if needs_note(action) { format!("note-{action}") } else { "note".to_owned() })),
        needs_note: needs_note(action),
        preview: version.map(|version| Preview::new(asking.case(), version)),
    })
}

fn consequences(asking: &Asking) -> Vec<Text> {
    let (operation, stage) = (&asking.snapshot.operation, asking.stage());
    let allowed = asking.case().allows(asking.action, asking.stage);
    let mut keys = vec![format!("effect-{}", asking.action)];
    let further = match asking.action {
        Action::Resume if stage.channel == Channel::External => Some("effect-resume-external"),
        Action::Resume if allowed && stage.doubt().is_some() => Some("effect-resume-protected"),
        Action::Resume if allowed && stage.rests_on_attestation() => Some("effect-resume-attested"),
        Action::Resume if allowed => Some("effect-resume-safe"),
        Action::Cancel if operation.has_doubt() => Some("effect-cancel-in-doubt"),
        Action::Acknowledge if !operation.has_ended() && operation.handed_off.is_none() => {
            Some("effect-acknowledge-goes-on")
        }
        _ => None,
    };
    keys.extend(further.map(str::to_owned));
    let kept = operation.stages.iter().filter(|_| asking.action == Action::Acknowledge).filter_map(|stage| {
        let text = asking.viewer.t("effect-acknowledge-record").with("record", kept_record(stage)?);
        Some(text.with("stage", &stage.name).with("destination", &stage.destination))
    });
    keys.into_iter().map(|key| asking.say(key)).chain(kept).collect()
}

pub async fn read(asking: &Asking) -> Reading {
    if needs_note(asking.action) && asking.typed("note").is_none() {
        return Ok(Err(asking.problem("note", "problem-no-note")));
    }
    let stage = asking.stage_name();
    let ask = match asking.action {
        Action::Verify => Ask::Verify { stage },
        Action::Resume => Ask::Resume { stage },
        Action::Withdraw => Ask::Withdraw { stage },
        Action::HandOff => match fold_name(asking.typed("to").unwrap_or_default()) {
            to if operators(asking).await?.contains(&to) => Ask::HandOff { stage, to },
            _ => return Ok(Err(asking.problem("to", "problem-no-operator"))),
        },
        Action::Cancel => Ask::Cancel,
        Action::Release => Ask::Release,
        Action::Acknowledge => Ask::Acknowledge,
        Action::Take => Ask::Take,
        Action::Note if repeats_a_note(asking) => return Ok(Err(asking.problem("note", "problem-same-note"))),
        Action::Note => Ask::Note,
        _ => return Err(PageError::NotFound),
    };
    Ok(Ok(Wish(ask, None)))
}

/// A note's form carries no revision, so a repeated one is known by its words.
fn repeats_a_note(asking: &Asking) -> bool {
    let last = asking.record.audit.last();
    last.is_some_and(|(entry, note)| {
        entry.actor() == asking.viewer.me.actor() && note.as_deref() == asking.typed("note")
    })
}
