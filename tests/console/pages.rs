//! What holds for every page.

use super::*;

#[test]
fn reading_changes_nothing_and_a_manager_can_only_read() {
    let rig = Rig::start(Setup::default().crm(LOOKUP).approval());
    rig.account_with("both", &["operator", "approver"]);
    let (id, both, manager) = (rig.begin(&event("S-100")), rig.sign_in("both"), rig.sign_in("manager"));
    rig.reach(&id, "awaiting_approval");
    let record = || (rig.db.rows("SELECT record FROM operations"), rig.db.count("attempts"), rig.db.count("audit"));
    let before = record();
    let own_token = open(&manager, "/").form("/logout").unwrap();

    tour(&both, &id);
    for path in action_paths(&id) {
        assert_eq!(both.request("HEAD", &path, &[], b"").expect(200).body, "");
        assert!(open(&manager, &path).form(&path).is_none(), "{path}");
        worded(manager.send(&Form { action: path.clone(), ..own_token.clone() }, &[("revision", "1")]).expect(403));
        rig.browser().post_form(&path, &[]).expect(303);
    }

    assert_eq!(record(), before);
    assert_eq!((rig.settled_effects(), rig.crm.searches().len()), ((1, 0), 0));
}

#[test]
fn what_senders_destinations_and_people_write_stays_text() {
    const MARKUP: &str = "\"'></textarea><mark id=x>{ $count }</mark>";
    let rig = Rig::start(Setup::default());
    let ops = rig.sign_in("ops");
    rig.crm.on_write.next([CrmMove::Refuse(Answer::text(422, MARKUP))]);
    let contact = serde_json::json!({ "id": MARKUP, "name": MARKUP, "email": "contact@example.org" });
    let mut event = serde_json::json!({ "request_id": MARKUP, "contact": contact, "message": MARKUP, MARKUP: MARKUP });
    let id = rig.begin(&event);
    rig.held(&id, "refused");
    let stays_text = || {
        let evidence = open(&ops, &page_of(&id)).attributes(".timeline a", "href");
        let lists =
            ["/", "/operations", "/approvals", "/operations?q=%22%3E%3Cmark%3E&owner=%3Cmark%3E"].map(str::to_owned);
        for path in action_paths(&id).into_iter().chain(evidence).chain(lists).chain([page_of(&id)]) {
            assert!(open(&ops, &path).texts("mark").is_empty(), "{path}");
        }
    };
    stays_text();

    let page = act(&ops, &whole(&id, "note"), &[("note", &format!("{MARKUP}\0"))]);
    event[MARKUP] = format!("{MARKUP}!").into();
    rig.deliver(&event).expect(422);

    says(&page, "h1", MARKUP);
    says(&page, ".timeline blockquote", MARKUP);
    stays_text();
}

#[test]
fn a_repeated_note_is_kept_once() {
    let rig = Rig::start(Setup::default());
    let (id, ops) = (rig.begin(&event("")), rig.sign_in("ops"));
    let form = open(&ops, &page_of(&id)).form(&whole(&id, "note")).unwrap();

    says(&ops.follow(ops.send(&form, &[("note", "Called her.")])), ".notice", "Your note was added.");
    ops.send(&form, &[("note", "Called her.")]).expect(303);
    ops.get(&page_of(&id));
    ops.send(&form, &[("note", &"x".repeat(10_001))]).expect(422);

    let page = open(&ops, &page_of(&id));
    assert_eq!(page.texts(".timeline blockquote"), ["Called her."]);
    assert_eq!(page.texts(".notice"), [""; 0], "a notice is shown once");
}

#[test]
fn thousands_of_repeats_leave_the_page_short() {
    let rig = Rig::start(Setup::default());
    let (id, ops) = (rig.begin(&event("S-100")), rig.sign_in("ops"));
    std::thread::scope(|scope| {
        for _ in 0..20 {
            scope.spawn(|| (0..100).for_each(|_| drop(rig.deliver(&event("S-100")).expect(200))));
        }
    });
    assert_eq!(rig.settled_effects(), (1, 1));

    let page = open(&ops, &page_of(&id));

    says(&page, ".about", "Arrived 2,001 times");
    says(&page, ".timeline", "It arrived 1,995 more times.");
    assert!(page.texts(".timeline > li").len() < 15);
    let events = open(&ops, &whole(&id, "events"));
    let older = open(&ops, &events.attributes("[rel=next]", "href")[0]);
    let listed: std::collections::BTreeSet<_> =
        [events, older].iter().flat_map(|it| it.attributes("td a", "href")).collect();
    assert_eq!(listed.len(), 200);
}

#[test]
fn pages_forbid_scripts_and_errors_explain_themselves() {
    let rig = Rig::start(Setup::default().private_postgres());
    let (id, ops) = (rig.begin(&event("")), rig.sign_in("ops"));
    let page = open(&ops, "/");
    let policy = page.header("content-security-policy").unwrap();
    assert!(policy.starts_with("default-src 'none'") && !policy.contains("script") && !policy.contains("unsafe"));
    let styles = ops.get(&page.attributes("[rel=stylesheet]", "href")[0]).expect(200);
    assert!(styles.header("cache-control").unwrap().contains("immutable"));

    let unknown = page_of("op_000000000000000000000000");
    let misplaced = [whole(&id, "resume"), action(&id, "task", "cancel"), action(&id, "other", "resume")];
    for path in ["/nowhere", "/operations/%00", &unknown].map(str::to_owned).into_iter().chain(misplaced) {
        says(&worded(ops.get(&path).expect(404)), "h1", "no such page");
    }
    rig.run(&["after-restore"]).ok();
    says(&open(&ops, "/operations"), ".callout", "restored from a backup");
    rig.db.postgres.crash();
    says(&worded(ops.get("/").expect(503)), "h1", "database is not answering");
}

#[test]
fn the_language_follows_the_browser_until_the_person_chooses() {
    let rig = Rig::start(Setup::default());
    let ops = rig.sign_in("ops").with_header("Accept-Language", "fr;q=0.9, es-CO;q=0.8, en;q=0.5");
    assert_eq!(open(&ops, "/").texts("h1"), ["Bandeja"]);

    rig.db.execute("UPDATE accounts SET language = 'en', theme = 'dark'");

    let page = open(&ops, "/");
    assert_eq!((page.texts("h1"), page.attributes("html", "data-theme")), (vec!["Inbox".into()], vec!["dark".into()]));
}
