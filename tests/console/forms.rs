//! What holds for every form: a repeat, a stale form, and an expired one.

use super::*;

/// Sends the form twice at once and once more, and gives the answer that all three had.
#[track_caller]
fn thrice(browser: &Browser, path: &str, fields: Pairs, status: u16) -> Reply {
    let form = form_at(browser, path);
    let [first, second] = std::thread::scope(|scope| {
        [(); 2].map(|()| scope.spawn(|| browser.send(&form, fields))).map(|click| click.join().unwrap())
    });
    let first = first.expect(status);
    for repeat in [second, browser.send(&form, fields)] {
        assert_eq!(
            (repeat.status, repeat.header("location"), &repeat.body),
            (status, first.header("location"), &first.body)
        );
    }
    first
}

#[test]
fn a_repeated_action_answers_as_the_first_and_acts_once() {
    let rig = Rig::start(Setup::default().crm(LOOKUP).approval());
    let (ops, approver) = (rig.sign_in("ops"), rig.sign_in("approver"));
    rig.crm.on_write.next([CrmMove::Refuse(Answer::status(422))]);
    let id = held_for(&rig, &event("S-1"), "refused");
    thrice(&ops, &action(&id, "task", "verify"), &[], 303);
    says(&ops.follow(thrice(&ops, &action(&id, "task", "resume"), &[], 303)), ".notice", "Sent, and confirmed");
    rig.reach(&id, "awaiting_approval");
    rig.deliver(&with(event("S-1"), "/message", "Other.")).expect(422);
    thrice(&ops, &whole(&id, "decide"), &[("ruling", "keep")], 303);
    thrice(&ops, &whole(&id, "note"), &[("note", "Once.")], 303);
    thrice(&approver, &action(&id, "mail", "approve"), &[], 303);
    assert_eq!((rig.settled_effects(), rig.crm.searches().len()), ((1, 1), 1));
    assert_eq!(rig.db.count("audit WHERE operation_id IS NOT NULL"), 5);
}

#[test]
fn a_repeat_shows_the_same_secret_which_is_never_stored_readable() {
    let rig = Rig::start(Setup::default());
    let admin = rig.sign_in("admin");
    let token = thrice(&admin, "/people/tokens", &[("name", "robot")], 200).texts("#token").remove(0);
    rig.browser().with_header("Authorization", &format!("Bearer {token}")).get("/api/v1/operations").expect(200);
    let invited = thrice(&admin, "/people/new", &[("name", "ana"), ("email", "ana@example.org")], 200).text();
    assert!(invited.contains("/welcome?token="), "{invited}");
    let new = "another horse on a longer road";
    thrice(&admin, "/account/password", &[("current", PASSWORD), ("password", new), ("again", new)], 303);
    for secret in [&token, "welcome", new] {
        assert_eq!(rig.db.count(&format!("kept_forms WHERE position('{secret}'::bytea IN sealed) > 0")), 0);
    }
    rig.db.shift_clock("25 hours");
    until("the answers to be forgotten", || rig.db.count("kept_forms") == 0);
}

#[test]
fn a_stale_edit_shows_the_other_edit_and_keeps_only_what_this_person_typed() {
    let rig = Rig::start(Setup::default().approval());
    let edit = action(&awaiting_approval(&rig, "S-1"), "mail", "edit");
    let (first, second) = (rig.sign_in("ops"), rig.sign_in("ops2"));
    let form = form_at(&second, &edit);
    act(&first, &edit, &[("to", "right@example.org"), ("text", "It costs 45.")]);

    let refused = worded(second.send(&form, &[("subject", "Your quote")]).expect(409));
    says(&refused, "#meanwhile", "ops wrote version 2");
    says(&refused, "#meanwhile ins", "right@example.org");
    second.send(&refused.form(&edit).unwrap(), &[]).expect(303);
    let now = open(&first, &edit);
    let fields = ["to", "subject", "text"].map(|field| value_in(&now, field).unwrap());
    assert_eq!(fields, ["right@example.org", "Your quote", "It costs 45."]);
}

#[test]
fn a_stale_decision_loses_its_tick_and_keeps_its_note() {
    let rig = Rig::start(Setup::default().approval());
    let decide = whole(&awaiting_approval(&rig, "S-1"), "decide");
    for message in ["Second.", "Third."] {
        rig.deliver(&with(event("S-1"), "/message", message)).expect(422);
    }
    let (first, second) = (rig.sign_in("ops"), rig.sign_in("ops2"));
    let form = form_at(&second, &decide);
    act(&first, &decide, &[("ruling", "keep")]);
    let refused = worded(second.send(&form, &[("ruling", "correct"), ("note", "They rang.")]).expect(409));
    says(&refused, ".comparison", "Third.");
    says(&refused, "#meanwhile", "ops kept the original data");
    assert_eq!((value_in(&refused, "ruling"), value_in(&refused, "note").unwrap().as_str()), (None, "They rang."));
}

#[test]
fn a_stale_person_form_gives_no_role_back() {
    let rig = Rig::start(Setup::default());
    rig.account_with("ana", &["operator", "admin"]);
    let (first, second, path) = (rig.sign_in("admin"), rig.sign_in("admin2"), "/people/accounts/ana");
    let (form, disabling) = (form_at(&second, path), form_at(&second, &format!("{path}/disable")));
    act(&first, path, &[("role", "operator")]);
    let refused = worded(second.send(&form, &[("email", "new@example.org")]).expect(409));
    says(&refused, ".problems", "roles: Operator.");
    says(&second.send(&disabling, &[]).expect(409), "main", "was changed while this form was open");
    second.send(&refused.form(path).unwrap(), &[]).expect(303);
    let now = open(&first, path);
    assert_eq!(now.attributes("[name=role][checked]", "value"), ["operator"]);
    assert_eq!(value_in(&now, "email").unwrap(), "new@example.org");
}

#[test]
fn a_stale_form_does_not_end_a_newer_pause_or_undo_newer_preferences() {
    let rig = Rig::start(Setup::default());
    let (first, second) = (rig.sign_in("ops"), rig.sign_in("ops2"));
    let (pause, unpause) = ("/destinations/crm/pause", "/destinations/crm/unpause");
    act(&first, pause, &[]);
    let form = form_at(&second, unpause);
    act(&first, unpause, &[]);
    act(&first, pause, &[("note", "The migration failed.")]);
    let refused = worded(second.send(&form, &[]).expect(409));
    says(&refused, ".problems", "The migration failed.");
    assert_eq!(rig.db.count("pauses WHERE paused"), 1);
    second.send(&refused.form(unpause).unwrap(), &[]).expect(303);
    assert_eq!(rig.db.count("pauses WHERE paused"), 0);

    let form = form_at(&first, "/account");
    act(&first, "/account", &[("theme", "dark")]);
    let refused = first.send(&form, &[("time_zone", "Europe/Madrid")]).expect(409);
    assert_eq!(["theme", "time_zone"].map(|field| value_in(&refused, field).unwrap()), ["dark", "Europe/Madrid"]);
}

#[test]
fn typed_text_survives_an_ended_sign_in_and_an_expired_form_for_its_author_alone() {
    let rig = Rig::start(Setup::default().approval());
    let edit = action(&awaiting_approval(&rig, "S-1"), "mail", "edit");
    let (browser, long) = (rig.sign_in("ops"), "An hour’s work. ".repeat(4000));
    rig.account("ops2");
    let sign_in = |name| {
        rig.db.execute("DELETE FROM sign_ins");
        browser.follow(browser.submit("/login", &[("username", name), ("password", PASSWORD), ("next", &edit)]))
    };
    let form = form_at(&browser, &edit);
    rig.db.execute("DELETE FROM sign_ins");
    says(&browser.follow(browser.send(&form, &[("text", &long)])), ".notice", "What you typed is kept");
    assert_eq!(rig.db.count("kept_forms WHERE position('work'::bytea IN sealed) > 0"), 0);
    assert!(!sign_in("ops2").text().contains("hour’s work"));
    assert_eq!(value_in(&sign_in("ops"), "text"), Some(long));

    let expired = worded(browser.send(&form, &[("subject", "From the old tab")]).expect(403));
    let again = open(&browser, &expired.attributes("main a.primary", "href")[0]);
    browser.send(&again.form(&edit).unwrap(), &[]).expect(303);
    assert_eq!(value_in(&open(&browser, &edit), "subject").unwrap(), "From the old tab");

    let foreign = [("Origin", "https://elsewhere.example"), ("Content-Type", "application/x-www-form-urlencoded")];
    let body = form_urlencoded::Serializer::new(String::new())
        .append_pair("note", "Planted")
        .extend_pairs(&form.fields)
        .finish();
    browser.request("POST", &edit, &foreign, body.as_bytes()).expect(403);
    assert_eq!(rig.db.count("kept_forms WHERE is_draft"), 0);
}

#[test]
fn a_page_that_reloads_itself_has_nothing_to_type_into() {
    let rig = Rig::start(Setup::default().crm(r#"retry = { attempts = 3, first = "50s", max = "50s" }"#));
    let ops = rig.sign_in("ops");
    rig.crm.on_write.usually(CrmMove::Refuse(Answer::status(429)));
    let id = rig.begin(&event("S-1"));
    for path in ["/", "/approvals", &page_of(&id)] {
        let page = open(&ops, path);
        assert!(page.header("refresh").is_some(), "{path}");
        assert_eq!(page.attributes("input:not([type=hidden]), textarea", "name"), [""; 0], "{path}");
    }
}
