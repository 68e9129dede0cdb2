//! What changed between two versions, word by word.

use std::time::Duration;

use similar::{ChangeTag, TextDiff};

use super::{fields, parsed};
use crate::{rules::Content, web::console::shell::Page};

/// After this long, the difference is coarser but still true.
const PATIENCE: Duration = Duration::from_millis(200);

pub struct Change {
    pub field: String,
    /// Runs of text, each with the element that marks it: `del`, `ins` or `span`.
    pub runs: Vec<(&'static str, String)>,
}

pub fn changes(page: &Page, old: &Content, new: &Content) -> Vec<Change> {
    let (old, new) = (parts(page, old), parts(page, new));
    let before = |field: &str| old.iter().find(|(name, _)| name == field).map_or("", |(_, text)| text.as_str());
    let removed = old.iter().filter(|(field, _)| new.iter().all(|(name, _)| name != field));
    let sides = new.iter().map(|(field, text)| (field, before(field), text.as_str()));
    let sides = sides.chain(removed.map(|(field, text)| (field, text.as_str(), "")));
    let changed = sides.filter(|(_, old, new)| old != new);
    changed.map(|(field, old, new)| Change { field: field.clone(), runs: runs(old, new) }).collect()
}

fn parts(page: &Page, content: &Content) -> Vec<(String, String)> {
    let named = |name, text: String| (page.word("content", name).to_string(), text);
    match content {
        Content::Request(request) => {
            [named("path", request.path.clone())].into_iter().chain(fields(&parsed(&request.body))).collect()
        }
        Content::Mail(mail) => vec![
            named("from", mail.from.clone()),
            named("to", mail.to.join(", ")),
            named("cc", mail.cc.join(", ")),
            named("subject", mail.subject.clone()),
            named("text", mail.text.clone()),
            named("html", mail.html.clone().unwrap_or_default()),
        ],
    }
}

fn runs(old: &str, new: &str) -> Vec<(&'static str, String)> {
    let mut runs: Vec<(&str, String)> = Vec::new();
    let (old, new) = (words(old), words(new));
    for change in TextDiff::configure().timeout(PATIENCE).diff_slices(&old, &new).iter_all_changes() {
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
