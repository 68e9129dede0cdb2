//! `/events`.

use super::*;

const MISTAKEN: &str = r#"when = "event.contact.id == 'C-8' and headers['x-api-key'] != 'none'""#;
const MENDED: &str = r#"when = "event.contact.id == 'C-08'""#;
const RUN: &str = "/events/run-ignored";

#[test]
fn an_ignored_event_says_why_and_shows_no_credential() {
    let rig = Rig::start(Setup::default().workflow(MISTAKEN));
    post_with(&rig, &[("X-Api-Key", "a-private-key"), ("User-Agent", "The <b>form</b>")], event("S-1").to_string())
        .expect(200);
    let ops = rig.sign_in("ops");
    let list = ops.get("/events").expect(200);
    let page = ops.get(&list.attributes("#arrivals th a", "href")[0]).expect(200);
    for text in [list.text(), page.text()] {
        assert!(text.contains("Ignored") && text.contains(r#"event.contact.id = "C-08""#), "{text}");
    }
    assert!(page.text().contains("The <b>form</b>") && page.text().contains("Begoña"));
    let stored = crate::shapes::whole_database(&rig);
    assert!(!stored.contains("a-private-key") && !stored.contains(SECRET));
    rig.run(&["erase", "--workflow", "campaign", "--contact", "C-08"]).ok();
    assert_eq!(rig.db.count("events WHERE origin LIKE '%C-08%'"), 0);
}

#[test]
fn arrivals_are_listed_newest_first_with_their_operations() {
    let rig = Rig::start(one_task("Hello"));
    let ids = Vec::from_iter((0..51).map(|number| rig.begin(&event(format!("K{number}x")))));
    let ops = rig.sign_in("manager");
    let first = ops.get("/events?workflow=campaign").expect(200);
    let second = ops.get(&first.attributes("a[rel=next]", "href")[0]).expect(200);
    let links = [first, second].map(|page| page.attributes("#arrivals td a", "href")).concat();
    assert_eq!(links, Vec::from_iter(ids.iter().rev().map(|id| format!("/operations/{id}"))));
    ops.get("/events?workflow=other").expect(400);
}

#[test]
fn refusals_are_counted_within_a_bound_and_nothing_of_them_is_stored() {
    let rig = Rig::start(Setup::default());
    for number in 0..20 {
        rig.browser().request("POST", &format!("/hooks/stranger-{number}"), &[], b"{}").expect(404);
        rig.browser()
            .request("POST", "/hooks/campaign", &[("Authorization", "Bearer stranger")], b"stranger")
            .expect(401);
    }
    post(&rig, JSON, "{ stranger").expect(400);
    until("the counts to be saved", || rig.db.value("SELECT sum(count)::bigint FROM refusals") == 41);
    rig.restart();
    let shown = rig.sign_in("ops").get("/events").texts("#refused tbody tr");
    for (cause, count) in [("No such workflow", "20"), ("Wrong secret", "20"), ("Unreadable body", "1")] {
        assert!(shown.iter().any(|row| row.contains(cause) && row.contains(count)), "{shown:?}");
    }
    assert_eq!(shown.len(), 3);
    assert!(!crate::shapes::whole_database(&rig).contains("stranger"));
}

#[test]
fn after_a_mended_condition_the_ignored_events_run_once() {
    let rig = Rig::start(Setup::default().workflow(MISTAKEN));
    let mut stranger = event("S-3");
    stranger["contact"]["id"] = json!("C-99");
    for event in [event("S-1"), event("S-1"), event("S-2"), event(Value::Null), stranger] {
        assert_eq!(outcome(rig.deliver(&event)), "ignored");
    }
    let operators = ["ops", "ops2"].map(|name| rig.sign_in(name));
    assert!(operators[0].get(RUN).form(RUN).is_none());
    rig.reload(|setup| setup.workflow(MENDED));
    let forms = operators.each_ref().map(|operator| operator.get(RUN).form(RUN).unwrap());
    assert_eq!(forms[0].fields.iter().filter(|(name, _)| name == "event").count(), 4);
    std::thread::scope(|scope| {
        for (operator, form) in operators.iter().zip(&forms) {
            scope.spawn(move || (0..2).for_each(|_| drop(operator.send(form, &[]).expect(303))));
        }
    });
    assert_eq!((rig.db.count("operations"), rig.db.count("events"), rig.settled_effects()), (3, 9, (2, 2)));
    assert_eq!(rig.db.count("audit WHERE action = 'run_ignored'"), 4);
    assert!(operators[0].get(RUN).form(RUN).is_none());
    assert_eq!(outcome(rig.deliver(&event("S-2"))), "duplicate");
    let id = rig.begin(&event("S-2"));
    assert!(!operators[0].get(&format!("/operations/{id}")).expect(200).body.contains('⟦'));
}

#[test]
fn an_ignored_element_runs_with_its_batch_and_the_header_of_its_key() {
    let setup =
        one_task("{{ batch.shop }}").workflow("split = \"/events/*\"\nkey = [\"header:X-Shop\", \"/request_id\"]");
    let rig = Rig::start(setup.workflow(MISTAKEN));
    let deliver = || {
        outcomes(post_with(&rig, &[("X-Shop", "1")], json!({ "shop": "north", "events": [event("a")] }).to_string()))
    };
    assert_eq!(deliver(), ["ignored"]);
    rig.reload(|setup| setup.workflow(MENDED));
    rig.sign_in("ops").submit(RUN, &[]).expect(303);
    assert_eq!((subjects(&rig), deliver()), (vec![json!("north")], vec![json!("duplicate")]));
}

#[test]
fn a_downloaded_event_is_taken_by_check_with_the_command_that_its_page_shows() {
    let rig = Rig::start(one_task("{{ event.topics[1] }}").workflow(r#"key = ["header:X-Key"]"#));
    post_with(&rig, &[("Content-Type", FORM), ("X-Key", "it's $(one)")], "topics[0]=Tea&topics[1]=Cups").expect(200);
    let (ops, id) = (rig.sign_in("ops"), rig.db.value("SELECT id FROM events").as_str().unwrap().to_owned());
    rig.write(&format!("{id}.json"), ops.get(&format!("/events/{id}/download")).expect(200).body);
    let line = ops.get(&format!("/events/{id}")).texts("pre").pop().unwrap().replacen("constancia", BINARY.as_str(), 1);
    let said = Ran::of(std::process::Command::new("sh").args(["-c", &line]).current_dir(&rig.folder), "").ok();
    assert!(said.contains(r#"["it's $(one)"]"#) && said.contains("Cups"), "{said}");
}

#[test]
fn an_event_is_not_offered_while_its_condition_reads_a_header_that_was_not_stored() {
    let rig = Rig::start(Setup::default().workflow(r#"when = "not headers['x-test']""#));
    assert_eq!(outcome(post_with(&rig, &[("X-Test", "true")], event("S-1").to_string())), "ignored");
    assert!(rig.sign_in("ops").get(RUN).expect(200).form(RUN).is_none());
}

#[test]
fn erasing_a_person_reaches_the_ignored_event_that_was_run() {
    let rig = Rig::start(Setup::default().workflow(MISTAKEN).without("workflows.campaign.contact"));
    rig.deliver(&event("S-1"));
    rig.reload(|setup| setup.workflow(MENDED).workflow(r#"contact = "/contact/id""#));
    rig.sign_in("ops").submit(RUN, &[]).expect(303);
    assert_eq!(rig.settled_effects(), (1, 1));
    rig.run(&["erase", "--workflow", "campaign", "--contact", "C-08"]).ok();
    assert_eq!(rig.db.count("events WHERE body IS NOT NULL"), 0);
}

#[test]
fn an_event_that_a_later_ignored_one_overtook_is_not_ticked() {
    let rig = Rig::start(Setup::default().workflow(r#"when = "event.message == 'piad'""#));
    for (key, message) in [("S-1", "paid"), ("S-1", "refunded"), ("S-2", "paid")] {
        let mut event = event(key);
        event["message"] = json!(message);
        rig.deliver(&event).expect(200);
    }
    rig.reload(|setup| setup.workflow(r#"when = "event.message == 'paid'""#));
    assert_eq!(rig.sign_in("ops").get(RUN).texts("input[checked] + span b"), ["S-2"]);
}
