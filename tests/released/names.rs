//! The names that a build offers to programs, one a line, so that two builds can be compared.

use std::{collections::BTreeSet, fs};

use serde_json::{Value, json};

use super::fixture::{Released, post_report, request, text};
use crate::support::*;

/// Takes a database that was just loaded.
pub fn all(released: &Released) -> BTreeSet<String> {
    let rig = &released.rig;
    rig.db.set_clock(&released.world.time);
    rig.serve();
    let mut openapi = rig.api().get("/openapi.json").expect(200).json();
    openapi.as_object_mut().unwrap().retain(|name, _| !matches!(name.as_str(), "info" | "servers"));
    let mut names = commands(rig, &[]);
    names.extend(leaves("openapi ", &openapi, true));
    for (what, reply) in replies(released) {
        names.extend(leaves(&format!("{what} {} ", reply.status), &reply.json(), false));
    }
    let compared = rig.run(&["reconcile", "--json", "--since", "1d", "--workflow", "campaign"]);
    names.extend(leaves("reconcile --json ", &serde_json::from_str(&compared.stdout).unwrap(), false));
    rig.write("event.json", request("drill").to_string());
    rig.run(&["drill", "--workflow", "archive", "--event", "event.json", "--json", "drill.json"]).ok();
    let drilled = fs::read(rig.folder.path().join("drill.json")).unwrap();
    names.extend(leaves("drill --json ", &serde_json::from_slice(&drilled).unwrap(), false));
    names.into_iter().filter(|name| !name.contains(" --help")).collect()
}

/// Each command, flag, default and possible value that `-h` lists.
fn commands(rig: &Rig, command: &[&str]) -> Vec<String> {
    let help = rig.run(&[command, &["-h"]].concat()).ok();
    let prefix = [&["constancia"], command].concat().join(" ");
    let (mut names, mut section, mut flag) = (vec![prefix.clone()], "", "");
    for line in help.lines().filter(|line| !line.trim().is_empty()) {
        let mut words = line.split_whitespace();
        match section {
            _ if !line.starts_with(' ') => section = line,
            "Commands:" => {
                let name = words.next().filter(|name| *name != "help");
                names.extend(name.into_iter().flat_map(|name| commands(rig, &[command, &[name]].concat())));
            }
            "Options:" => {
                flag = words.take(2).find(|word| word.starts_with("--")).unwrap_or(flag);
                let listed = |label| line.split_once(label).and_then(|(_, rest)| rest.split(']').next());
                let values = listed("[possible values: ").into_iter().flat_map(|values| values.split(", "));
                names.push(format!("{prefix} {flag}"));
                names.extend(values.map(|value| format!("{prefix} {flag} {value}")));
                names.extend(listed("[default: ").map(|value| format!("{prefix} {flag} is by default {value}")));
            }
            _ => {}
        }
    }
    names
}

/// What `answers.json` cannot hold: the replies to requests that change something, and errors.
fn replies(released: &Released) -> Vec<(&'static str, Reply)> {
    let (rig, api) = (&released.rig, released.rig.api());
    let saying = |message: &str| {
        let mut event = request("delivered");
        event["message"] = message.into();
        rig.deliver(&event)
    };
    let reserve = || api.post_json(&action(released.id("awaiting-caller"), "task", "reserve"), &json!({}));
    let reserved = reserve();
    let report = format!("/attempts/{}/report", text(&reserved.json()["attempt"]));
    let draft = json!({ "content": { "subject": "A draft" }, "based_on": 1, "note": "Why." });
    vec![
        ("new event", rig.server().try_deliver("guarded", &request("new")).unwrap()),
        ("repeated event", saying("Thank you.")),
        ("ignored event", saying("Ignore me.")),
        ("conflicting event", saying("Something else.")),
        ("event without a secret", rig.browser().post_json("/hooks/campaign/", &request("new"))),
        ("event for no workflow", rig.server().try_deliver("none", &request("new")).unwrap()),
        ("delivery report", post_report(rig, &released.world.late_bounce)),
        ("reserve", reserved),
        ("reserve again", reserve()),
        ("report", api.post_json(&report, &json!({ "outcome": "confirmed", "external_id": "7" }))),
        ("reserve when done", reserve()),
        ("draft", api.post_json(&action(released.id("awaiting-approval"), "mail", "versions"), &draft)),
        ("bad query", api.get("/operations?state=none")),
        ("no such route", api.get("/none")),
    ]
}

/// The pointer of each leaf, with `*` for any index. Values are kept if `with_values`, or if programs branch on them.
fn leaves(at: &str, value: &Value, with_values: bool) -> Vec<String> {
    let last = at.rsplit('/').next().unwrap();
    match value {
        Value::Object(fields) => {
            fields.iter().flat_map(|(name, field)| leaves(&format!("{at}/{name}"), field, with_values)).collect()
        }
        Value::Array(items) => items.iter().flat_map(|item| leaves(&format!("{at}/*"), item, with_values)).collect(),
        _ if with_values && (matches!(last, "description" | "summary") || at.contains("/example")) => Vec::new(),
        _ if with_values || at.ends_with(" /code") || at.ends_with(" /outcome") => vec![format!("{at} = {value}")],
        _ => vec![at.to_owned()],
    }
}
