//! `once_per`.

use std::thread;

use super::*;

pub fn sharing() -> Setup {
    Setup::default().stage(0, ONCE_PER_CONTACT)
}

/// Three requests, whose shared effect met `fault`. Gives them, and the shared effect's operation.
fn stuck(rig: &Rig, fault: CrmMove, reason: &str) -> ([String; 3], String) {
    rig.crm.on_write.next([fault]);
    let first = rig.begin(&event("A"));
    let shared = rig.held(&first, reason)["stages"][0]["shared"].as_str().unwrap().to_owned();
    let requests = [first, rig.begin(&event("B")), rig.begin(&event("C"))];
    assert_eq!(rig.settled_effects().1, 0);
    (requests, shared)
}

#[test]
fn twenty_requests_at_once_on_two_servers_make_one_record() {
    let rig = Rig::start(sharing());
    let servers = [rig.server(), rig.serve()];
    rig.crm.on_write.usually(CrmMove::HoldReply);
    thread::scope(|scope| {
        for (number, server) in servers.iter().cycle().take(20).enumerate() {
            scope.spawn(move || server.deliver(&event(format!("K{number}x"))).expect(200));
        }
    });
    rig.crm.release();
    until("twenty mails", || rig.mail.message_count() == 20);
    rig.reach(&rig.begin(&event("later")), "completed");
    assert_eq!((rig.settled_effects(), rig.crm.writes().len()), ((1, 21), 1));
    assert!((0..21).all(|number| mail_text(&rig, number).contains("(task 4711)")));

    let mut other = event("other");
    other["contact"]["email"] = json!("other@example.org");
    assert_eq!(rig.reach(&rig.begin(&other), "completed")["stages"][0]["external_id"], "4712");
}

#[test]
fn while_it_is_in_doubt_the_others_wait_and_there_is_one_case() {
    let rig = Rig::start(sharing());
    let (requests, shared) = stuck(&rig, CrmMove::LoseReply, "outcome_unknown");
    assert_eq!(rig.api().get("/operations?state=needs_review").json()["operations"].as_array().unwrap().len(), 1);
    assert!(rig.sign_in("ops").get(&format!("/operations/{}", requests[1])).body.contains(&shared));
    let found = [("finding", "applied"), ("external_id", "4711"), ("note", "Seen.")];
    rig.sign_in("ops").submit(&action(&shared, "task", "resolve"), &found).expect(303);
    requests.iter().for_each(|id| assert_eq!(rig.reach(id, "completed")["stages"][0]["external_id"], "4711"));
    assert_eq!(rig.settled_effects(), (1, 3));
}

#[test]
fn cancelling_the_request_that_leads_passes_the_effect_on() {
    let rig = Rig::start(sharing());
    let (requests, _) = stuck(&rig, CrmMove::Refuse(Answer::status(422)), "refused");
    rig.sign_in("ops").submit(&format!("/operations/{}/cancel", requests[0]), &[("note", "No.")]).expect(303);
    requests[1..].iter().for_each(|id| drop(rig.reach(id, "completed")));
    assert_eq!(rig.settled_effects(), (1, 2));
}

#[test]
fn a_doubt_is_passed_on_with_it_and_never_sent_again() {
    let rig = Rig::start(sharing());
    let (requests, _) = stuck(&rig, CrmMove::LoseReply, "outcome_unknown");
    rig.sign_in("ops").submit(&format!("/operations/{}/cancel", requests[0]), &[("note", "No.")]).expect(303);
    let heirs = format!("operations WHERE reason = 'outcome_unknown' AND part_of IS NULL AND id <> '{}'", requests[0]);
    until("another request to answer for it", || rig.db.count(&heirs) == 1);
    assert_eq!((rig.settled_effects(), rig.crm.writes().len()), ((1, 0), 1));
}

#[test]
fn items_of_several_requests_share_their_effects() {
    let rig = Rig::start(super::items::each_line().stage(0, r#"once_per = "item.id""#));
    let ids = [("A", 3), ("B", 5), ("C", 4)].map(|(key, lines)| rig.begin(&order(key, lines)));
    ids.iter().for_each(|id| drop(rig.reach(id, "completed")));
    assert_eq!(rig.settled_effects(), (5, 3));
}
