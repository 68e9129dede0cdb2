//! Edit: a new version, which needs its own approval.

use askama::Template;
use definition::check_content;
use rules::{Ask, Content, Gap, Mail, Refusal, Request};
use serde_json::Value;

use super::asking::{Asking, Problem, Reading, Sheet, Wish};
use crate::web::console::{
    content::{Editor, leaves, parsed},
    shell::{Page, PageResult},
};

#[derive(Template)]
#[template(path = "actions/edit.html")]
struct EditPage<'a> {
    page: &'a Page,
    sheet: Sheet<'a>,
    mail: Option<&'a Mail>,
    editor: Option<Editor<'a>>,
    second_person: bool,
}

fn current(asking: &Asking) -> Option<Content> {
    asking.current_version()?.content.clone()
}

/// How often the body holds the stage's reference, without which no look-up could find the record.
fn references_in(asking: &Asking, body: &Value) -> usize {
    body.to_string().matches(asking.snapshot.operation.reference(asking.stage()).as_str()).count()
}

fn editor<'a>(asking: &'a Asking, body: &'a Value) -> Editor<'a> {
    let editable = leaves(body).into_iter().filter(|(_, value)| references_in(asking, value) == 0);
    Editor::new(
        &asking.viewer,
        body,
        &editable.map(|(pointer, _)| pointer).filter(|it| !it.is_empty()).collect::<Vec<_>>(),
    )
}

pub fn show(asking: &Asking) -> PageResult {
    let (mail, body) = match current(asking) {
        Some(Content::Mail(mail)) => (Some(mail), None),
        Some(Content::Request(request)) => (None, Some(parsed(&request.body))),
        None => (None, None),
    };
    asking.viewer.show(&EditPage {
        page: &asking.viewer,
        sheet: asking.sheet(),
        mail: mail.as_ref(),
        editor: body.as_ref().map(|body| editor(asking, body)),
        second_person: asking.snapshot.operation.terms.second_person,
    })
}

pub fn read(asking: &Asking) -> Reading {
    let edited = match current(asking).ok_or(Refusal::Erased)? {
        Content::Mail(mail) => Ok(edited_mail(asking, mail)),
        Content::Request(request) => edited_request(asking, request),
    };
    let checked = edited.and_then(|content| {
        check_content(content).map_err(|gap| match gap {
            Gap::InvalidAddress { field } => asking.problem(&field, "problem-address"),
            other => Problem(String::new(), asking.say("problem-content").with("detail", other.to_string())),
        })
    });
    Ok(checked.map(|content| Wish(Ask::Edit { stage: asking.stage_name(), content }, None)))
}

fn edited_mail(asking: &Asking, mail: Mail) -> Content {
    let typed = |field| asking.viewer.typed(field).map(str::to_owned);
    Content::Mail(Mail {
        from: typed("from").unwrap_or(mail.from),
        to: typed("to").map_or(mail.to, |list| mailboxes(&list)),
        cc: typed("cc").map_or(mail.cc, |list| mailboxes(&list)),
        subject: typed("subject").unwrap_or(mail.subject),
        text: typed("text").unwrap_or(mail.text),
        html: typed("html").or(mail.html),
    })
}

/// One a line, or as mail programs copy them. A comma ends a mailbox only after its address: `Ruiz, Ana <a@b.c>`.
fn mailboxes(list: &str) -> Vec<String> {
    let mut found = vec![String::new()];
    let mut quoted = false;
    for letter in list.chars() {
        quoted ^= letter == '"';
        let last = found.len() - 1;
        if letter == '\n' || !quoted && matches!(letter, ',' | ';') && found[last].contains('@') {
            found.push(String::new());
        } else {
            found[last].push(letter);
        }
    }
    found
}

fn edited_request(asking: &Asking, request: Request) -> Result<Content, Problem> {
    let old = parsed(&request.body);
    let new = editor(asking, &old).corrected().map_err(|field| asking.problem(&field, "problem-no-place"))?;
    if references_in(asking, &new) < references_in(asking, &old) {
        return Err(asking.problem("", "problem-reference"));
    }
    Ok(Content::Request(Request { body: new.to_string(), ..request }))
}
