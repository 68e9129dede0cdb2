//! The console, through the built binary, as a browser without scripts sees it.

mod accounts;
mod approving;
mod deciding;
mod editing;
mod explaining;
mod finding;
mod forms;
mod in_bulk;
mod incidents;
mod lists;
mod messages;
mod pages;
mod preparing_again;
mod recovering;
mod true_words;
mod workflows;

use crate::support::*;

const STAGE_ACTIONS: [&str; 9] =
    ["prepare-again", "verify", "resume", "hand-off", "resolve", "approve", "reject", "withdraw", "edit"];
const OPERATION_ACTIONS: [&str; 7] = ["decide", "reissue", "cancel", "release", "acknowledge", "take", "note"];

fn page_of(id: &str) -> String {
    format!("/operations/{id}")
}

fn whole(id: &str, action: &str) -> String {
    format!("/operations/{id}/{action}")
}

fn action_paths(id: &str) -> Vec<String> {
    let on_stages = ["task", "mail"].into_iter().flat_map(|stage| STAGE_ACTIONS.map(|name| action(id, stage, name)));
    on_stages.chain(OPERATION_ACTIONS.map(|name| whole(id, name))).collect()
}

/// Opens a page, which must have all its messages.
#[track_caller]
fn open(browser: &Browser, path: &str) -> Reply {
    worded(browser.get(path).expect(200))
}

#[track_caller]
fn worded(reply: Reply) -> Reply {
    assert!(!reply.body.contains(::messages::BROKEN), "{}: {}", reply.path, reply.text());
    reply
}

/// Every page about an operation as it stands, in both languages.
#[track_caller]
fn tour(browser: &Browser, id: &str) {
    let lists = ["/", "/operations", "/approvals"].map(str::to_owned);
    for path in lists.into_iter().chain([page_of(id), whole(id, "events")]).chain(action_paths(id)) {
        for language in ["en", "es"] {
            worded(browser.request("GET", &path, &[("Accept-Language", language)], b"").expect(200));
        }
    }
}

/// Submits an action's form, and gives the page that follows.
#[track_caller]
fn act(browser: &Browser, path: &str, fields: Pairs) -> Reply {
    worded(browser.follow(browser.submit(path, fields)).expect(200))
}

#[track_caller]
fn says(page: &Reply, css: &str, words: &str) {
    let text = page.texts(css).join(" | ");
    assert!(text.contains(words), "{} has no “{words}” in {css}: {text}", page.path);
}

/// The action's page offers no form and says why, and a form made by hand is refused for the same reason.
#[track_caller]
fn is_locked(browser: &Browser, id: &str, path: &str, why: &str) {
    let page = open(browser, path);
    assert!(page.form(path).is_none(), "{path} offers a form");
    says(&page, ".callout", why);
    let borrowed = open(browser, &whole(id, "note")).form(&whole(id, "note")).unwrap();
    let refusal = worded(browser.send(&Form { action: path.to_owned(), ..borrowed }, &[]).expect(409));
    says(&refusal, "main", why);
}

/// The form of the page at `path` that posts there.
#[track_caller]
fn form_at(browser: &Browser, path: &str) -> Form {
    open(browser, path).form(path).unwrap()
}

/// The value of one field in the form that a page posts to its own address.
#[track_caller]
fn value_in(page: &Reply, field: &str) -> Option<String> {
    page.form(&page.path).unwrap().fields.into_iter().find(|(name, _)| name == field).map(|(_, value)| value)
}

fn with(mut event: serde_json::Value, pointer: &str, value: impl Into<serde_json::Value>) -> serde_json::Value {
    *event.pointer_mut(pointer).unwrap() = value.into();
    event
}

#[track_caller]
fn awaiting_approval(rig: &Rig, key: &str) -> String {
    let id = rig.begin(&event(key));
    rig.reach(&id, "awaiting_approval");
    id
}

#[track_caller]
fn held_for(rig: &Rig, event: &serde_json::Value, reason: &str) -> String {
    let id = rig.begin(event);
    rig.held(&id, reason);
    id
}

fn id_of(page: &Reply) -> String {
    page.path.trim_start_matches("/operations/").to_owned()
}
