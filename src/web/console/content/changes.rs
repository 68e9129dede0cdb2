//! What changed between two versions, word by word.

use super::mail_html::MailOutline;
use std::{
    collections::HashMap,
    time::{Duration, Instant},
};

use rules::Content;
use similar::{ChangeTag, TextDiff};

use super::Fields;
use crate::web::console::shell::Page;

/// For all fields together. After this long, the difference is coarser but still true.
const PATIENCE: Duration = Duration::from_millis(50);
/// A longer stretch of changed text is shown as removed and added whole.
const LONGEST_COMPARED: usize = 64 * 1024;
/// The bytes of unchanged source that are shown on each side of a change.
const CONTEXT: usize = 80;

pub struct FieldChange {
    pub field: String,
    /// Runs of text, each with the element that marks it: `del`, `ins` or `span`.
    pub runs: Vec<(&'static str, String)>,
}

pub fn changes(page: &Page, old: &Content, new: &Content) -> Vec<FieldChange> {
    let unlisted = unlisted_change(page, old, new);
    let listed = |content: &Content| match content {
        Content::Request(request) => Some(Fields::of_request(&request.body)).filter(|fields| !fields.is_abridged),
        _ => None,
    };
    // A list that leaves a field out could hide a change, so then the bodies are compared as text.
    let (old_fields, new_fields) = listed(old).zip(listed(new)).unzip();
    let (old, new) = (parts(page, old, old_fields), parts(page, new, new_fields));
    let [before, after] = [&old, &new].map(|parts| {
        parts.iter().rev().map(|(field, text)| (field.as_str(), text.as_str())).collect::<HashMap<_, _>>()
    });
    let removed = old.iter().filter(|(field, _)| !after.contains_key(field.as_str()));
    let sides = new.iter().map(|(field, text)| (field, before.get(field.as_str()).map_or("", |it| it), text.as_str()));
    let sides = sides.chain(removed.map(|(field, text)| (field, text.as_str(), "")));
    let (changed, deadline) = (sides.filter(|(_, old, new)| old != new), Instant::now() + PATIENCE);
    changed
        .map(|(field, old, new)| FieldChange { field: field.clone(), runs: runs(old, new, deadline) })
        .chain(unlisted)
        .collect()
}

fn parts(page: &Page, content: &Content, fields: Option<Fields>) -> Vec<(String, String)> {
    let named = |name, text: String| (page.word("content", name).to_string(), text);
    match content {
        Content::Request(request) => {
            let body = fields.map_or_else(|| vec![named("bytes", request.body.clone())], |fields| fields.rows);
            [named("path", request.path.clone())].into_iter().chain(body).collect()
        }
        Content::Query(_) | Content::Prompt(_) => vec![named("bytes", content.to_json())],
        Content::Mail(mail) => {
            let files = mail.attachments.iter().map(|it| {
                format!("{} ({}, {})", it.name, super::file_size(&it.size), it.sha256.get(..8).unwrap_or_default())
            });
            let plain = [
                named("from", mail.from.clone()),
                named("to", mail.to.join(", ")),
                named("cc", mail.cc.join(", ")),
                named("bcc", mail.bcc.join(", ")),
                named("reply_to", mail.reply_to.join(", ")),
                named("subject", mail.subject.clone()),
                named("attachments", files.collect::<Vec<_>>().join("\n")),
                named("text", mail.text.clone()),
            ];
            let html = mail.html.iter().flat_map(|html| html_parts(html)).map(|(name, text)| named(name, text));
            plain.into_iter().chain(html).collect()
        }
    }
}

fn runs(old: &str, new: &str, deadline: Instant) -> Vec<(&'static str, String)> {
    if old.len().max(new.len()) <= LONGEST_COMPARED {
        return runs_by_word(old, new, deadline);
    }
    let (start, old) = old.split_at(common_start(old, new));
    let new = &new[start.len()..];
    let same = old.bytes().rev().zip(new.bytes().rev()).take_while(|(old, new)| old == new).count();
    let (old, end) = old.split_at(old.ceil_char_boundary(old.len() - same));
    let new = &new[..new.len() - end.len()];
    let middle = match old.len().max(new.len()) {
        ..=LONGEST_COMPARED => runs_by_word(old, new, deadline),
        _ => vec![("del", old.to_owned()), ("ins", new.to_owned())],
    };
    let all = [("span", start.to_owned())].into_iter().chain(middle).chain([("span", end.to_owned())]);
    all.filter(|(_, text)| !text.is_empty()).collect()
}

/// The length in bytes of the text with which both begin.
pub fn common_start(old: &str, new: &str) -> usize {
    old.floor_char_boundary(old.bytes().zip(new.bytes()).take_while(|(old, new)| old == new).count())
}

fn runs_by_word(old: &str, new: &str, deadline: Instant) -> Vec<(&'static str, String)> {
    let mut runs: Vec<(&str, String)> = Vec::new();
    let (old, new) = (words(old), words(new));
    for change in TextDiff::configure().deadline(deadline).diff_slices(&old, &new).iter_all_changes() {
        let element = match change.tag() {
            ChangeTag::Equal => "span",
            ChangeTag::Delete => "del",
            ChangeTag::Insert => "ins",
        };
        match runs.last_mut().filter(|(last, _)| *last == element) {
            Some((_, text)) => text.push_str(change.value()),
            None => runs.push((element, change.value().to_owned())),
        }
    }
    runs
}

/// Each word with the space before it. Matching the spaces alone would shuffle a rewritten sentence into the old one.
fn words(text: &str) -> Vec<&str> {
    let starts = text.match_indices(char::is_whitespace).map(|(at, _)| at);
    let cuts: Vec<_> = [0].into_iter().chain(starts).chain([text.len()]).collect();
    cuts.windows(2).map(|cut| &text[cut[0]..cut[1]]).filter(|word| !word.is_empty()).collect()
}

/// What a reader sees and where it leads. The source stands in only for a mail that is too large to take apart.
fn html_parts(html: &str) -> Vec<(&'static str, String)> {
    let Some(MailOutline { words, hidden_words, links, pictures, .. }) = MailOutline::of(html) else {
        return vec![("html", html.to_owned())];
    };
    let links: Vec<_> = links.iter().map(|link| format!("{} → {}", link.words, link.address)).collect();
    vec![
        ("html-words", words),
        ("hidden-words", hidden_words),
        ("links", links.join("\n")),
        ("pictures", pictures.join("\n")),
    ]
}

/// A change of style can hide words or move them, so it is told, though not spelt out. One that shows nowhere else is
/// given as source.
fn unlisted_change(page: &Page, old: &Content, new: &Content) -> Option<FieldChange> {
    let (Content::Mail(old), Content::Mail(new)) = (old, new) else { return None };
    let (old, new) = old.html.as_deref().zip(new.html.as_deref()).filter(|(old, new)| old.lines().ne(new.lines()))?;
    let (before, after) = (MailOutline::of(old)?, MailOutline::of(new)?);
    if before.layout != after.layout {
        let runs = vec![("span", page.t("content-layout-changed").to_string())];
        return Some(FieldChange { field: page.t("content-layout").to_string(), runs });
    }
    (before == after).then(|| {
        let said = ("span", format!("{}\n", page.t("content-source-changed")));
        let source = runs(old, new, Instant::now() + PATIENCE).into_iter();
        let source = source.map(|(element, text)| (element, if element == "span" { abridged(text) } else { text }));
        FieldChange { field: page.t("content-source").to_string(), runs: [said].into_iter().chain(source).collect() }
    })
}

fn abridged(text: String) -> String {
    let (start, end) = (text.floor_char_boundary(CONTEXT), text.ceil_char_boundary(text.len().saturating_sub(CONTEXT)));
    if start < end { format!("{} … {}", &text[..start], &text[end..]) } else { text }
}

/// Every field of `content` by the name that a [`FieldChange`] gives it, with its text.
pub fn named_fields(page: &Page, content: &Content) -> Vec<(String, String)> {
    let listed = if let Content::Request(request) = content { Some(Fields::of_request(&request.body)) } else { None };
    parts(page, content, listed.filter(|fields| !fields.is_abridged))
}
