//! `for_each` and `$each`.

use std::{collections::BTreeSet, time::Instant};

use super::*;

const LIST_THEM: &str = r#"text = "{{ stages.task.each | map(attribute='key') | join(' ') }}.""#;

pub fn each_line() -> Setup {
    Setup::default().stage(0, EACH_LINE).stage(1, LIST_THEM)
}

fn subjects(rig: &Rig) -> Vec<String> {
    let mut all: Vec<_> = rig.crm.tasks().iter().map(|it| it.body["subject"].as_str().unwrap().to_owned()).collect();
    all.sort();
    all
}

/// The second of three lines is refused, and the others are made.
fn one_refused(rig: &Rig) -> (String, Value) {
    on_writes_of(rig, "Cup 1", CrmMove::Refuse(Answer::status(422)));
    let id = rig.begin(&order("S-1", 3));
    rig.held(&id, "refused");
    assert_eq!(rig.settled_effects(), (2, 0));
    rig.crm.on_write.usually(CrmMove::Ok);
    let operation = rig.operation(&id);
    (id, operation)
}

#[test]
fn each_item_has_its_own_reference_and_survives_its_own_fault() {
    let rig = Rig::start(each_line().crm(LOOKUP));
    rig.crm.on_write.next([CrmMove::LoseReply, CrmMove::Refuse(Answer::status(429)), CrmMove::CutReply]);
    let id = rig.begin(&order("S-1", 5));
    let operation = rig.reach(&id, "completed");
    for item in operation["stages"][0]["each"].as_array().unwrap() {
        let made = rig.crm.tasks_with(item["reference"].as_str().unwrap());
        assert_eq!(Vec::from_iter(made.iter().map(|task| json!(task.id))), [item["external_id"].clone()]);
    }
    assert_eq!(rig.deliver(&order("S-1", 5)).json()["outcome"], "duplicate");
    assert_eq!((rig.settled_effects(), mail_text(&rig, 0).as_str()), ((5, 1), "L0 L1 L2 L3 L4."));
}

#[test]
fn a_refused_item_stops_no_sibling_and_later_stages_wait_for_it() {
    let rig = Rig::start(each_line());
    let (id, operation) = one_refused(&rig);
    let ops = rig.sign_in("ops");
    assert_eq!(rig.api().get("/operations").json()["operations"].as_array().unwrap().len(), 1);
    assert_says(&page_text(&rig, &id), &["2 of 3 confirmed", "L1"]);
    ops.submit(&action(&part(&operation, 1), "task", "resume"), &[]).expect(303);
    rig.reach(&id, "completed");
    assert_eq!(rig.settled_effects(), (3, 1));
}

#[test]
fn a_skipped_item_is_not_among_those_that_were_made() {
    let rig = Rig::start(each_line());
    let (id, operation) = one_refused(&rig);
    let skip = [("finding", "skip"), ("note", "Out of stock.")];
    rig.sign_in("ops").submit(&action(&part(&operation, 1), "task", "resolve"), &skip).expect(303);
    rig.reach(&id, "completed");
    assert_eq!((rig.settled_effects(), mail_text(&rig, 0).as_str()), ((2, 1), "L0 L2."));
}

#[test]
fn a_reissue_does_only_the_items_that_are_left() {
    let rig = Rig::start(each_line());
    let (id, operation) = one_refused(&rig);
    let reissued = rig.sign_in("ops").submit(&format!("/operations/{id}/reissue"), &[]).expect(303);
    let reissue = reissued.header("location").unwrap().split(['/', '?']).nth(2).unwrap().to_owned();
    rig.reach(&reissue, "awaiting_approval");
    rig.sign_in("approver").submit(&action(&part(&operation, 1), "task", "approve"), &[]).expect(303);
    rig.reach(&reissue, "completed");
    assert_eq!(subjects(&rig), ["Cup 0", "Cup 1", "Cup 2"]);
    assert_eq!((rig.settled_effects(), mail_text(&rig, 0).as_str()), ((3, 1), "L0 L1 L2."));
}

#[test]
fn cancelling_the_request_ends_its_items() {
    let rig = Rig::start(each_line());
    let (id, operation) = one_refused(&rig);
    let ops = rig.sign_in("ops");
    let resume = action(&part(&operation, 1), "task", "resume");
    let stale = ops.get(&resume).form(&resume).unwrap();
    ops.submit(&format!("/operations/{id}/cancel"), &[("note", "Withdrawn.")]).expect(303);
    assert_ne!(ops.send(&stale, &[]).status, 303);
    rig.reach(&part(&operation, 1), "cancelled");
    assert_eq!((rig.operation(&id)["state"].as_str(), rig.settled_effects()), (Some("cancelled"), (2, 0)));
}

#[test]
fn a_bulk_resume_of_the_request_resumes_its_held_items() {
    let rig = Rig::start(each_line());
    let (id, _) = one_refused(&rig);
    rig.sign_in("ops").submit(&format!("/bulk?action=resume&id={id}"), &[]).expect(303);
    rig.reach(&id, "completed");
    assert_eq!(rig.settled_effects(), (3, 1));
}

#[test]
fn an_empty_list_is_fine_and_a_bad_one_is_held_before_any_effect() {
    let rig = Rig::start(each_line());
    rig.reach(&rig.begin(&order("none", 0)), "completed");
    let line = |id| json!({ "id": id, "title": "Cup" });
    for (key, lines, said) in [
        ("twice", json!([line(json!("X7")), line(json!("b")), line(json!("X7"))]), "“lines[2].id”"),
        ("keyless", json!([line(json!("a")), line(json!(null))]), "“lines[1].id”"),
        ("untitled", json!([line(json!("a")), { "id": "b" }]), "“lines[1].title”"),
        ("text", json!("cups"), "“lines”"),
        ("absent", json!(null), "“lines”"),
        ("many", order("", 1001)["lines"].clone(), "1,000"),
    ] {
        let id = rig.begin(&event_with(key, json!({ "lines": lines })));
        rig.held(&id, "missing_data");
        assert_says(&page_text(&rig, &id), &[said]);
    }
    assert_eq!(rig.settled_effects(), (0, 1));
}

#[test]
fn the_hooks_answer_shows_the_items_as_they_were_stored() {
    let rig = Rig::start(each_line().stage(0, "approval = true\nwhen = \"item.id != 'L1'\""));
    for outcome in ["created", "duplicate"] {
        let answer = rig.deliver(&order("S-1", 3)).expect(200).json();
        let (told, id) = (&answer["operation"]["stages"][0], answer["operation"]["id"].as_str().unwrap());
        let states = Vec::from_iter(told["each"].as_array().unwrap().iter().map(|item| item["state"].clone()));
        assert_eq!(
            json!([answer["outcome"], states]),
            json!([outcome, ["awaiting_approval", "skipped", "awaiting_approval"]])
        );
        assert_eq!(told, &rig.operation(id)["stages"][0]);
    }
}

#[test]
fn when_and_approval_are_judged_for_each_item() {
    let rig = Rig::start(each_line().stage(0, "when = \"item.id != 'L0'\"\napproval = \"item.id == 'L2'\""));
    let id = rig.begin(&order("S-1", 3));
    rig.reach(&id, "awaiting_approval");
    assert_eq!(rig.settled_effects(), (1, 0));
    let (approver, approve) = (rig.sign_in("approver"), action(&part(&rig.operation(&id), 2), "task", "approve"));
    assert!(approver.get("/approvals").body.contains(&approve), "the approvals do not lead to the item");
    approver.submit(&approve, &[]).expect(303);
    let counts = json!({ "confirmed": 2, "open": 0, "skipped": 0, "left_out": 1 });
    assert_eq!(rig.reach(&id, "completed")["stages"][0]["items"], counts);
    assert_eq!(subjects(&rig), ["Cup 1", "Cup 2"]);
}

#[test]
fn corrected_data_changes_only_the_items_that_are_not_made() {
    let rig = Rig::start(each_line().workflow("second_person = false"));
    let (id, _) = one_refused(&rig);
    let line = |id, title| json!({ "id": id, "title": title });
    let lines = json!([line("L2", "Renamed"), line("L1", "Mug"), line("L3", "Jug")]);
    rig.deliver(&event_with("S-1", json!({ "lines": lines }))).expect(422);
    rig.sign_in("ops").submit(&format!("/operations/{id}/decide"), &[("ruling", "correct")]).expect(303);
    rig.reach(&id, "completed");
    assert_eq!(subjects(&rig), ["Cup 0", "Cup 2", "Jug", "Mug"]);
}

#[test]
fn a_thousand_items_cost_what_ten_hundreds_do_and_the_page_stays_small() {
    let rig = Rig::start(each_line().crm("concurrency = 16"));
    let stored = "SELECT ((SELECT sum(length(record)) FROM operations) + 100 * (SELECT count(*) FROM attempts) \
                  + 100 * (SELECT count(*) FROM items))::bigint";
    let run = |key, lines| {
        let (began, id) = (Instant::now(), rig.begin(&order(key, lines)));
        until("every item", || rig.db.count(&format!("operations WHERE id = '{id}' AND state = 'completed'")) == 1);
        println!("{lines} items: {:?}", began.elapsed());
        (id, rig.db.value(stored).as_i64().unwrap())
    };
    let ((_, hundred), (id, both)) = (run("small", 100), run("large", 1000));
    assert!(both - hundred < hundred * 11, "{hundred} bytes, then {both}");
    assert_eq!(BTreeSet::from_iter(rig.crm.tasks().into_iter().map(|task| task.reference)).len(), 1100);
    assert_eq!(rig.settled_effects(), (1100, 2));

    let ops = rig.sign_in("ops");
    let page = ops.get(&format!("/operations/{id}")).expect(200);
    assert!(page.body.len() < 100_000 && page.text().contains("See all 1,000"), "{}", page.text());
    let (mut path, mut seen) = (Some(action(&id, "task", "items")), 0);
    while let Some(page) = path.map(|path| ops.get(&path).expect(200)) {
        seen += page.texts("table.items tbody tr").len();
        path = page.attributes("a[rel=next]", "href").pop();
    }
    assert_eq!(seen, 1000);
}

#[test]
fn each_builds_a_list_inside_one_body() {
    let rows = r#"body = { rows = { "$each" = "event.lines", "$as" = { name = "{{ item.title }}" } } }"#;
    let rig = Rig::start(Setup::default().stage(0, rows));
    for (key, lines) in [("two", 2), ("none", 0)] {
        rig.reach(&rig.begin(&order(key, lines)), "completed");
    }
    let made = Vec::from_iter(rig.crm.tasks().iter().map(|task| task.body["rows"].clone()));
    assert_eq!(made, [json!([{ "name": "Cup 0" }, { "name": "Cup 1" }]), json!([])]);
}

#[test]
fn a_list_whose_every_item_was_skipped_can_be_reissued() {
    let rig = Rig::start(each_line().workflow("second_person = false"));
    rig.crm.on_write.next([CrmMove::Refuse(Answer::status(422))]);
    let (ops, id) = (rig.sign_in("ops"), rig.begin(&order("S-1", 1)));
    let item = part(&rig.held(&id, "refused"), 0);
    ops.submit(&action(&item, "task", "resolve"), &[("finding", "skip"), ("note", "Later.")]).expect(303);
    rig.reach(&id, "completed");
    let reissued = ops.submit(&format!("/operations/{id}/reissue"), &[("again", "task")]).expect(303);
    let reissue = reissued.header("location").unwrap().split(['/', '?']).nth(2).unwrap().to_owned();
    let again = part(&rig.reach(&reissue, "awaiting_approval"), 0);
    rig.sign_in("approver").submit(&action(&again, "task", "approve"), &[]).expect(303);
    rig.reach(&reissue, "completed");
    assert_eq!(rig.settled_effects(), (1, 1));
}
