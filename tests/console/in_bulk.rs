//! Whatever can be done to one can be done to many, under the same rules, and the job says what came of it.

use practice::{Answer, CrmMove, SearchMove};
use serde_json::{Value, json};

use super::*;

const NOTE: Pairs = &[("note", "Checked in the CRM's log.")];

/// Confirms a preview, and gives the job's page once all is quiet.
#[track_caller]
pub(super) fn run(rig: &Rig, browser: &Browser, query: &str, fields: Pairs) -> Reply {
    let preview = format!("/bulk?{query}");
    worded(browser.request("GET", &preview, &[("Accept-Language", "es")], b"").expect(200));
    let job = act(browser, &preview, fields).path;
    until("the job to end", || rig.db.count("bulk_items WHERE state = 'waiting'") == 0);
    rig.settled_effects();
    worded(browser.request("GET", &job, &[("Accept-Language", "es")], b"").expect(200));
    open(browser, &job)
}

fn doubts(rig: &Rig, count: usize) -> Vec<String> {
    rig.crm.on_write.next(vec![CrmMove::LoseRequest; count]);
    let ids = rig.begin_many(count);
    rig.until_count(count, "reason = 'outcome_unknown'");
    ids
}

#[test]
fn it_did_not_happen_takes_one_note_one_second_person_and_a_last_look_up_each() {
    let rig = Rig::start(Setup::default().crm(LOOKUP));
    rig.account_with("both", &["operator", "approver"]);
    let (both, ids) = (rig.sign_in("both"), doubts(&rig, 4));
    let appear = |id: &str| rig.crm.insert(rig.operation(id)["stages"][0]["reference"].as_str().unwrap(), json!({}));
    let query = "action=resolve&choice=not_applied&reason=outcome_unknown";
    says(&both.submit(&format!("/bulk?{query}"), &[]).expect(422), ".problems", "Write a note");

    appear(&ids[0]);
    let page = run(&rig, &both, query, NOTE);
    says(&page, "#results", "1 The last search found the record");
    says(&page, "#results", "3 The last search found nothing");
    says(&open(&both, "/bulk?action=approve"), "#locked", "a second person must approve");
    assert_eq!(rig.effects(), (1, 1));

    appear(&ids[1]);
    let approver = rig.sign_in("approver");
    says(&open(&approver, "/bulk?action=approve"), ".versions .callout", "both says that it did not happen");
    says(&run(&rig, &approver, "action=approve", &[]), "#progress", "3 of 3 moved on");
    assert_eq!((rig.effects(), rig.crm.writes().len()), ((4, 4), 4 + 2));
}

#[test]
fn a_search_that_is_down_is_not_reported_as_one_that_found_nothing() {
    let rig = Rig::start(Setup::default().crm(LOOKUP));
    let (ops, _) = (rig.sign_in("ops"), doubts(&rig, 3));
    says(&run(&rig, &ops, "action=verify&state=unresolved", &[]), "#results", "The search worked, and found nothing");
    rig.crm.on_search.usually(SearchMove::Answer(Answer::text(500, "Reindexing")));
    let page = run(&rig, &ops, "action=verify&state=unresolved", &[]);
    says(&page, "#results", "The search failed");
    says(&page, "#results .quote", "Reindexing");
    says(&page, "#progress", "0 of 3 moved on");
}

#[test]
fn those_that_happened_take_their_records_ids_and_the_others_can_be_skipped() {
    let rig = Rig::start(Setup::default().stage(1, "text = 'Hello.'"));
    let (ops, ids) = (rig.sign_in("ops"), doubts(&rig, 3));
    let query = "action=resolve&choice=applied&state=unresolved";
    says(&ops.submit(&format!("/bulk?{query}"), NOTE).expect(422), ".problems", "at least one record");
    run(&rig, &ops, query, &[NOTE[0], (&format!("record-{}", ids[0]), " T-9 ")]);
    assert_eq!(rig.reach(&ids[0], "completed")["stages"][0]["external_id"], "T-9");
    says(&run(&rig, &ops, "action=resolve&choice=skip&state=unresolved", NOTE), "#progress", "2 of 2 moved on");
    assert_eq!(rig.effects(), (0, 3));
}

#[test]
fn an_approval_names_exact_versions_and_shows_what_they_share() {
    let rig = Rig::start(Setup::default().approval());
    let ids = rig.begin_many(4);
    rig.until_count(4, "state = 'awaiting_approval'");
    let (ops, approver) = (rig.sign_in("ops"), rig.sign_in("approver"));
    ops.get("/bulk?action=approve").expect(403);
    let preview = open(&approver, "/bulk?action=approve");
    says(&preview, ".shared", "contact@example.org");
    assert!(!preview.texts(".shared")[0].contains("Request"));
    (0..3).for_each(|number| says(&preview, ".version", &format!("Request S-{number}")));
    let form = preview.form("/bulk").unwrap();
    ops.send(
        &open(&ops, "/bulk?action=cancel&state=awaiting_approval").form("/bulk").unwrap(),
        &[("action", "approve")],
    )
    .expect(403);

    act(&ops, &action(&ids[0], "mail", "edit"), &[("text", "Everything is free.")]);
    let job = approver.follow(approver.send(&form, &[("without", &ids[3])])).path;
    rig.until_count(2, "state = 'completed'");
    until("the job to end", || rig.db.count("bulk_items WHERE state = 'waiting'") == 0);
    says(&open(&approver, &job), "#refused", "changed after the preview");
    says(&run(&rig, &approver, "action=reject", NOTE), "#progress", "2 of 2 rejected");
    assert_eq!((rig.operation(&ids[0])["reason"].as_str(), rig.effects()), (Some("rejected"), (4, 2)));
}

#[test]
fn each_ruling_reaches_only_the_cases_that_it_answers() {
    let rig = Rig::start(Setup::default().stage(1, "subject = 'Your request'"));
    let (ops, ids) = (rig.sign_in("ops"), rig.begin_many(3));
    rig.until_count(3, "state = 'completed'");
    for number in 0..3 {
        let mut changed = event(format!("S-{number}"));
        changed["message"] = json!("Other.");
        rig.deliver(&changed).expect(422);
        rig.begin(&event(Value::Null));
        rig.begin(&event(format!("s-{number}")));
    }
    assert_eq!(open(&ops, "/").texts(".incident .primary"), ["Decide all"; 3]);
    says(&open(&ops, "/bulk?action=decide&choice=keep&state=unresolved"), "#locked", "6 That decision does not answer");
    let preview = open(&ops, "/bulk?action=decide&choice=keep&state=unresolved");
    assert_eq!(preview.texts("#conflicts .after"), ["Other."; 3]);
    assert_eq!(preview.attributes("#conflicts [name=without]", "value").len(), 3);
    run(&rig, &ops, &format!("action=decide&choice=split&id={}", ids[0]), &[]);
    for (choice, done) in [("keep", "2 of 2"), ("copy", "3 of 3"), ("go_ahead", "3 of 3")] {
        says(&run(&rig, &ops, &format!("action=decide&choice={choice}&state=unresolved"), &[]), "#progress", done);
    }
    rig.until_count(4, "state = 'awaiting_approval'");
    assert_eq!(rig.effects(), (3, 3));
}

#[test]
fn many_are_handed_off_released_and_cancelled() {
    let rig = Rig::start(Setup::default());
    let (ops, colleague, _) = (rig.sign_in("ops"), rig.sign_in("colleague"), doubts(&rig, 3));
    let query = "action=hand_off&state=unresolved";
    says(
        &ops.submit(&format!("/bulk?{query}"), &[NOTE[0], ("to", "nobody")]).expect(422),
        ".problems",
        "Choose an operator",
    );
    says(&run(&rig, &ops, query, &[NOTE[0], ("to", "colleague")]), "#progress", "3 of 3 handed off");
    says(&open(&ops, "/bulk?action=cancel&state=unresolved"), "#locked", "handed to a person");
    run(&rig, &colleague, "action=release&state=unresolved", &[]);
    rig.until_count(3, "state = 'needs_review' AND owner = 'colleague'");
    says(&open(&ops, "/bulk?action=cancel&state=unresolved"), "#safe", "stays on record as unknown: 3");
    says(&run(&rig, &ops, "action=cancel&state=unresolved", &[]), "#progress", "3 of 3 cancelled");
    assert_eq!(rig.effects(), (0, 0));
}

#[test]
fn possible_duplicates_are_acknowledged_together() {
    let rig = Rig::start(Setup::default().crm(LOOKUP));
    let ops = rig.sign_in("ops");
    for id in doubts(&rig, 3) {
        let reference = rig.operation(&id)["stages"][0]["reference"].take();
        (0..2).for_each(|_| drop(rig.crm.insert(reference.as_str().unwrap(), json!({}))));
    }
    let next = run(&rig, &ops, "action=verify&state=unresolved", &[]).attributes("#standing .button", "href").remove(0);
    says(&run(&rig, &ops, next.trim_start_matches("/bulk?"), NOTE), "#progress", "3 of 3 moved on");
    assert_eq!(rig.effects(), (6, 3));
}

#[test]
fn the_second_person_reads_how_the_first_checked_and_can_approve_that_incident_alone() {
    let rig = Rig::start(Setup::default().approval());
    let (ops, approver, unrelated) = (rig.sign_in("ops"), rig.sign_in("approver"), awaiting_approval(&rig, "other"));
    doubts(&rig, 2);
    run(&rig, &ops, "action=resolve&choice=not_applied&state=unresolved", &[("note", "Not in the CRM's list.")]);
    let all = open(&approver, "/bulk?action=approve");
    assert_eq!(all.texts(".versions blockquote"), ["ops: Not in the CRM's list."]);
    let tasks = all.attributes(".only", "href").pop().unwrap();
    assert!(!tasks.contains(&unrelated));
    says(&open(&approver, &tasks), "#safe", "2 can be approved");
}
