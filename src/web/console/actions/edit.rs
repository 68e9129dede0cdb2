//! Edit: a new version, which needs its own approval.

use askama::Template;
use definition::check_content;
use messages::Text;
use rules::{Ask, Content, Digest, Gap, Mail, Refusal, Request};
use serde_json::Value;

use super::context::{ActionContext, ActionFrame, FieldProblem, FormResult, Submission};
use crate::web::console::{
    content::{
        Editor, label, leaves,
        mail_html::{MailOutline, spaced},
        parsed, version_path,
    },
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
    /// What the person ticks to save in spite of the doubts above.
    doubted: Option<Digest>,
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
    .with_removal()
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
        doubted: context.viewer.problem("anyway").and_then(|_| Some(edited(context).ok()?.ok()?.1.digest())),
    })
}

pub fn read(context: &ActionContext) -> FormResult {
    Ok(edited(context)?.and_then(|(old, content)| {
        let doubts = Vec::from_iter(doubts(&context.viewer, &old, &content).iter().map(Text::to_string));
        // The tick names the content, so it does not cover what was changed after it.
        if doubts.is_empty()
            || context.viewer.is_from_script()
            || context.typed("anyway") == Some(content.digest().as_str())
        {
            return Ok(Submission(Ask::Edit { stage: context.stage_name(), content }, None));
        }
        Err(FieldProblem("anyway".to_owned(), context.say("edit-doubts").with("doubts", doubts.join(" "))))
    }))
}

/// What is probably a slip, though it can be sent.
fn doubts(page: &Page, old: &Content, new: &Content) -> Vec<Text> {
    match (old, new) {
        (Content::Mail(old), Content::Mail(new)) => mail_doubts(old, new).map(|key| page.t(key)).collect(),
        (Content::Request(old), Content::Request(new)) => {
            let (old, new) = (parsed(&old.body), parsed(&new.body));
            let doubt = |(pointer, was): (String, &Value)| {
                let key = if was.is_number() { "edit-number-as-text" } else { "edit-flag-as-text" };
                let is_retyped = (was.is_number() || was.is_boolean()) && new.pointer(&pointer)?.is_string();
                is_retyped.then(|| page.t(key).with("field", label(&pointer)))
            };
            leaves(&old).into_iter().filter_map(doubt).collect()
        }
        _ => Vec::new(),
    }
}

fn mail_doubts(old: &Mail, new: &Mail) -> impl Iterator<Item = &'static str> {
    let words = |text: &str| spaced([text].into_iter());
    let html_words = |mail: &Mail| {
        let html = mail.html.as_deref().unwrap_or_default();
        MailOutline::of(html).map_or_else(|| words(html), |outline| outline.words)
    };
    let (text, html) = (words(&new.text), html_words(new));
    let has_html = new.html.as_ref().is_some_and(|html| !html.trim().is_empty());
    let (has_new_text, has_new_html) = (text != words(&old.text), html != html_words(old));
    let doubts = [
        (has_html && has_new_text && !has_new_html && !text.is_empty(), "edit-html-unchanged"),
        (has_html && has_new_html && !has_new_text && !text.is_empty(), "edit-text-unchanged"),
        (text.is_empty() && (!has_html || has_new_html && html.is_empty()), "edit-empty"),
        (new.subject.trim().is_empty() && !old.subject.trim().is_empty(), "edit-no-subject"),
    ];
    doubts.into_iter().filter_map(|(applies, key)| applies.then_some(key))
}

/// The current content, and what the form makes of it.
fn edited(context: &ActionContext) -> PageResult<Result<(Content, Content), FieldProblem>> {
    let old = current(context).ok_or(Refusal::Erased)?;
    let edited = match old.clone() {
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
    Ok(checked.map(|content| (old, content)))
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
