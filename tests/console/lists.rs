//! The inbox, the list and its search.

use std::collections::BTreeSet;

use super::*;

fn keys(browser: &Browser, query: &str) -> Vec<String> {
    open(browser, &format!("/operations?{query}")).texts(".listing tbody th a")
}

#[test]
fn an_outage_is_one_incident_and_other_cases_keep_their_rows() {
    let rig = Rig::start(Setup::default());
    let ops = rig.sign_in("ops");
    let empty = open(&ops, "/");
    says(&empty, ".empty", "No event has arrived yet");
    says(&empty, ".pulse", "campaign: no request yet");
    rig.crm.on_write.usually(CrmMove::Refuse(Answer::text(401, "The token has expired")));
    let ids: Vec<_> = (0..5).map(|number| rig.begin(&event(format!("S-{number}")))).collect();
    rig.begin(&event(""));
    rig.settled_effects();
    rig.account("ops2");
    act(&ops, &action(&ids[0], "task", "hand-off"), &[("to", "ops2"), ("note", "This one is special.")]);

    let inbox = open(&ops, "/");

    assert_eq!(inbox.texts(".incident h2"), ["4 operations were refused by crm"]);
    says(&inbox, ".incident", "The token has expired");
    assert_eq!(inbox.texts(".queue > li").len(), 3);
    assert_eq!(inbox.texts(".tabs a"), ["All 6", "Mine 5", "Unowned 0"]);
    says(&inbox, ".pulse", "The automation is running");
    let members = open(&ops, &inbox.attributes(".incident h2 a", "href")[0]);
    assert_eq!(members.texts(".listing tbody th a"), ["S-4", "S-3", "S-2", "S-1"]);
    tour(&ops, &ids[1]);

    rig.run(&["user", "disable", "OPS2"]).ok();
    assert_eq!(open(&ops, "/?show=unowned").texts(".queue h2 a"), ["S-0"]);
    assert!(rig.operation(&ids[0])["owner"].is_null());
}

#[test]
fn protection_that_is_about_to_lapse_comes_before_age() {
    let rig = Rig::start(Setup::default().crm(IDEMPOTENCY));
    rig.begin(&event(""));
    rig.crm.on_write.usually(CrmMove::LoseRequest);
    rig.held(&rig.begin(&event("S-100")), "outcome_unknown");
    rig.db.shift_clock("10 minutes");

    let inbox = open(&rig.sign_in("ops"), "/");

    assert_eq!(inbox.texts(".queue h2 a")[0], "S-100");
    says(&inbox, ".queue", "protection ends in 23 h");
}

#[test]
fn one_box_finds_an_operation_by_anything_that_names_it() {
    let rig = Rig::start(Setup::default());
    let (id, ops) = (rig.begin(&event("Año-100")), rig.sign_in("ops"));
    let operation = rig.reach(&id, "completed");
    let mut other = event("S-101");
    other["contact"] = serde_json::json!({ "id": "C-09", "name": "Other", "email": "other@example.org" });
    rig.reach(&rig.begin(&other), "completed");
    let task = |field: &str| operation["stages"][0][field].as_str().unwrap().to_owned();
    let names =
        ["Año-100", &id, &task("reference"), &task("external_id"), "C-08", "contact@example.org"].map(str::to_owned);

    for name in names.into_iter().chain([rig.mail.messages()[0].message_id()]) {
        let pasted = format!("\u{a0} {}\t", name.to_uppercase());
        let query = form_urlencoded::Serializer::new(String::new()).append_pair("q", &pasted).finish();
        assert_eq!(keys(&ops, &query), ["Año-100"], "{name}");
    }
    says(&open(&ops, "/operations?q=%25%00%27"), ".empty", "No operation matches");
}

#[test]
fn filters_narrow_the_list_and_days_are_the_viewers() {
    let rig = Rig::start(Setup::default());
    rig.db.set_clock("2030-01-15T02:00:00Z");
    rig.reach(&rig.begin(&event("S-100")), "completed");
    rig.db.set_clock("2030-01-15T12:00:00Z");
    rig.begin(&event("s-100"));
    let ops = rig.sign_in("ops");

    for (query, expected) in [
        ("state=&workflow=campaign&owner=OPS&q=", &["s-100", "S-100"][..]),
        ("state=completed", &["S-100"]),
        ("state=unresolved", &["s-100"]),
        ("reason=similar_key", &["s-100"]),
        ("workflow=other", &[]),
        ("owner=-", &[]),
        ("from=2030-01-15&to=2030-01-15", &["s-100", "S-100"]),
        ("to=2030-01-15T03:00:00Z", &["S-100"]),
    ] {
        assert_eq!(keys(&ops, query), expected, "{query}");
    }
    rig.db.execute("UPDATE accounts SET time_zone = 'America/Bogota'");
    assert_eq!(keys(&ops, "from=2030-01-15"), ["s-100"]);
    says(&open(&ops, "/operations?to=2030-01-14"), ".listing", "14 Jan, 21:00");
    for (name, value) in [("state", "lost"), ("reason", "x"), ("from", "15/01/2030"), ("cursor", "1.x")] {
        says(&worded(ops.get(&format!("/operations?{name}={value}")).expect(400)), "main", name);
    }
}

#[test]
fn paging_misses_and_repeats_nothing_while_more_arrive() {
    let rig = Rig::start(Setup::default());
    // One instant for all, so that only the id orders them.
    rig.db.freeze_clock("2030-01-15T12:00:00Z");
    let expected: BTreeSet<_> = (0..120).map(|_| page_of(&rig.begin(&event("")))).collect();
    rig.db.set_clock("2030-01-15T13:00:00Z");
    let ops = rig.sign_in("ops");

    let (mut seen, mut next) = (Vec::new(), Some("/operations?reason=no_key".to_owned()));
    while let Some(path) = next {
        let page = open(&ops, &path);
        seen.extend(page.attributes(".listing tbody th a", "href"));
        next = page.attributes("[rel=next]", "href").pop();
        rig.begin(&event(""));
    }

    seen.sort();
    assert_eq!(seen, Vec::from_iter(expected));
    assert_eq!(open(&ops, "/").texts(".queue > li").len(), 1);
    rig.db.execute("UPDATE operations SET incident = id");
    assert_eq!(open(&ops, "/").texts(".queue > li").len(), 50, "each with a cause of its own");
}

#[test]
fn a_list_of_several_states_is_newest_first_from_page_to_page() {
    let rig = Rig::start(Setup::default());
    rig.crm.on_write.usually(CrmMove::Refuse(Answer::status(401)));
    let ops = rig.sign_in("ops");
    let ids: Vec<_> = (0..60).map(|number| rig.begin(&event(format!("S-{number}")))).collect();
    rig.settled_effects();
    for id in ids.iter().step_by(7) {
        act(&ops, &action(id, "task", "hand-off"), &[("to", "ops"), ("note", "Mine.")]);
    }

    for query in ["state=unresolved", "state=needs_person&owner=ops", "destination=crm", "reason=refused"] {
        let first = open(&ops, &format!("/operations?{query}"));
        let second = open(&ops, &first.attributes("[rel=next]", "href")[0]);
        assert!(second.attributes("[rel=next]", "href").is_empty());
        let seen = [first, second].map(|page| page.texts(".listing tbody th a")).concat();
        assert_eq!(seen, Vec::from_iter((0..60).rev().map(|number| format!("S-{number}"))), "{query}");
    }
}

#[test]
fn the_inbox_says_when_a_source_is_quiet_and_counts_an_owner_without_an_account_as_none() {
    let rig = Rig::start(Setup::default().workflow("owner = \"nobody-added-me\"\nquiet_after = \"1h\""));
    let ops = rig.sign_in("ops");
    rig.begin(&event(""));
    rig.db.shift_clock("3 hours");

    let inbox = open(&ops, "/");

    says(&inbox, ".callout", "campaign has had no request for 3 h");
    assert_eq!(inbox.texts(".tabs a"), ["All 1", "Mine 0", "Unowned 1"]);
}

#[test]
fn an_empty_list_gives_advice_on_searching_only_after_a_search() {
    let rig = Rig::start(Setup::default());
    let ops = rig.sign_in("ops");
    let advises = |path| ops.get(path).expect(200).text().contains("Search for a whole value");
    assert_eq!((advises("/operations?q=nobody"), advises("/operations?destination=crm")), (true, false));
}
