//! Edit: a new version, which needs its own approval.

use askama::Template;
use definition::check_content;
use rules::{Ask, Content, Gap, Mail, Refusal, Request};
use serde_json::Value;

use super::context::{ActionContext, ActionFrame, FieldProblem, FormResult, Submission};
use crate::web::console::{
    content::{Editor, leaves, parsed, version_path},
    shell::{Page, PageResult},
};

#[derive(Template)]
#[template(path = "actions/edit.html")]
struct EditPage<'a> {
    page: &'a Page,
    sheet: ActionFrame<'a>,
    mail: Option<&'a Mail>,
    version_path: String,
    editor: Option<Editor<'a>>,
    second_person: bool,
}

fn current(context: &ActionContext) -> Option<Content> {
    context.current_version()?.content.clone()
}

/// How often the body holds the stage's reference, without which no look-up could find the record.
fn references_in(context: &ActionContext, body: &Value) -> usize {
    body.to_string().matches(context.snapshot.operation.reference(context.stage()).as_str()).count()
}

fn editor<'a>(context: &'a ActionContext, body: &'a Value) -> Editor<'a> {
    let editable = leaves(body).into_iter().filter(|(_, value)| references_in(context, value) == 0);
    Editor::new(
        &context.viewer,
        body,
        &editable.map(|(pointer, _)| pointer).filter(|it| !it.is_empty()).collect::<Vec<_>>(),
    )
}

pub fn show(context: &ActionContext) -> PageResult {
    let (mail, body) = match current(context) {
        Some(Content::Mail(mail)) => (Some(mail), None),
        Some(Content::Request(request)) => (None, Some(parsed(&request.body))),
        _ => (None, None),
    };
    context.viewer.show(&EditPage {
        page: &context.viewer,
        sheet: context.sheet(),
        mail: mail.as_ref(),
        version_path: context.current_version().map(|it| version_path(&context.case(), it)).unwrap_or_default(),
        editor: body.as_ref().map(|body| editor(context, body)),
        second_person: context.snapshot.operation.terms.second_person,
    })
}

pub fn read(context: &ActionContext) -> FormResult {
    let edited = match current(context).ok_or(Refusal::Erased)? {
        Content::Mail(mail) => Ok(edited_mail(context, mail)),
        Content::Request(request) => edited_request(context, request),
        Content::Query(_) | Content::Prompt(_) => return Err(Refusal::IsRead.into()),
    };
    let checked = edited.and_then(|content| {
        check_content(content).map_err(|gap| match gap {
            Gap::InvalidAddress { field } => context.problem(&field, "problem-address"),
            other => FieldProblem(String::new(), context.say("problem-content").with("detail", other.to_string())),
        })
    });
    Ok(checked.map(|content| Submission(Ask::Edit { stage: context.stage_name(), content }, None)))
}

fn edited_mail(context: &ActionContext, mail: Mail) -> Content {
    let typed = |field| context.viewer.typed(field).map(str::to_owned);
    let is_kept = |position: &usize| context.viewer.checked("detach", position.to_string(), false).is_empty();
    Content::Mail(Mail {
        from: typed("from").unwrap_or(mail.from),
        to: typed("to").map_or(mail.to, |list| mailboxes(&list)),
        cc: typed("cc").map_or(mail.cc, |list| mailboxes(&list)),
        subject: typed("subject").unwrap_or(mail.subject),
        text: typed("text").unwrap_or(mail.text),
        html: typed("html").or(mail.html),
        bcc: typed("bcc").map_or(mail.bcc, |list| mailboxes(&list)),
        reply_to: typed("reply_to").map_or(mail.reply_to, |list| mailboxes(&list)),
        attachments: mail
            .attachments
            .into_iter()
            .zip(1..)
            .filter(|(_, at)| is_kept(at))
            .map(|(file, _)| file)
            .collect(),
    })
}

/// One a line, or as mail programs copy them. A comma ends a mailbox only after its address: `Ruiz, Ana <a@b.c>`.
fn mailboxes(list: &str) -> Vec<String> {
    let mut found = vec![String::new()];
    let (mut quoted, mut escaped) = (false, false);
    for letter in list.chars() {
        quoted ^= letter == '"' && !escaped;
        escaped = letter == '\\' && !escaped;
        let last = found.len() - 1;
        if letter == '\n' || !quoted && matches!(letter, ',' | ';') && definition::clean_mailbox(&found[last]).is_some()
        {
            found.push(String::new());
        } else {
            found[last].push(letter);
        }
    }
    found
}

fn edited_request(context: &ActionContext, request: Request) -> Result<Content, FieldProblem> {
    let old = parsed(&request.body);
    let new = editor(context, &old).corrected().map_err(|field| context.problem(&field, "problem-no-place"))?;
    if references_in(context, &new) < references_in(context, &old) {
        return Err(context.problem("", "problem-reference"));
    }
    Ok(Content::Request(Request { body: new.to_string(), ..request }))
}
