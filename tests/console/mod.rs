//! The console, through the built binary, as a browser without scripts sees it.

mod accounts;
mod approving;
mod deciding;
mod explaining;
mod in_bulk;
mod incidents;
mod lists;
mod messages;
mod pages;
mod preparing_again;
mod recovering;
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

fn id_of(page: &Reply) -> String {
    page.path.trim_start_matches("/operations/").to_owned()
}
