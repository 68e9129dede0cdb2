//! Search, reports, erasure, `reconcile` and restores know the shapes.

use super::{items::each_line, shared::sharing, *};
use crate::proof::restore::{dump, restore};

pub fn whole_database(rig: &Rig) -> String {
    let stored = Ran::of(rig.db.postgres.tool("pg_dump").args(["--data-only", &rig.db.url]), "").ok();
    let bytes = stored.split("\\\\x").skip(1).filter_map(|rest| {
        data_encoding::HEXLOWER.decode(rest.split(|it: char| !it.is_ascii_hexdigit()).next()?.as_bytes()).ok()
    });
    bytes.map(|it| String::from_utf8_lossy(&it).into_owned()).collect::<String>() + &stored
}

#[test]
fn a_search_for_an_item_finds_its_request_and_figures_count_requests() {
    let rig = Rig::start(each_line());
    let id = rig.begin(&order("S-1", 3));
    let item = rig.reach(&id, "completed")["stages"][0]["each"][1].clone();
    for sought in ["key", "external_id", "reference"].map(|field| item[field].as_str().unwrap()) {
        let found = rig.api().get(&format!("/operations?q={sought}")).json()["operations"].clone();
        assert_eq!(
            Vec::from_iter(found.as_array().unwrap().iter().map(|it| it["id"].clone())),
            [id.as_str()],
            "{sought}"
        );
    }
    let figures = rig.api().get("/metrics").json();
    assert_eq!((&figures["operations"], &figures["sends"]), (&json!(1), &json!(4)), "{figures}");
}

#[test]
fn erasure_leaves_nothing_of_items_shared_keys_rules_or_kept_fields() {
    let more = "keep = { subject = \"/subject\" }\nwhen = \"item.title != 'Secret 0'\"";
    for setup in [each_line().stage(0, more), sharing().stage(0, "keep = { subject = \"/subject\" }")] {
        let rig = Rig::start(setup.stage(1, r#"approval = "event.contact.name == 'nobody'""#));
        let lines = json!([{ "id": "secret-a", "title": "Secret 0" }, { "id": "secret-b", "title": "Secret 1" }]);
        rig.reach(&rig.begin(&event_with("S-1", json!({ "lines": lines }))), "completed");
        let made = rig.settled_effects();
        rig.run(&["erase", "--workflow", "campaign", "--contact", "C-08"]).ok();
        let left = whole_database(&rig);
        for private in ["Secret 1", "secret-a", "secret-b", "Begoña", "contact@example.org"] {
            assert_eq!(left.lines().find(|line| line.contains(private)), None, "{private}");
        }
        rig.deliver(&event_with("S-1", json!({ "lines": lines })));
        assert_eq!(rig.settled_effects(), made);
    }
}

#[test]
fn reconcile_finds_an_item_whose_record_is_gone() {
    let rig = Rig::start(each_line().crm(LOOKUP));
    let id = rig.begin(&order("S-1", 3));
    let item = rig.reach(&id, "completed")["stages"][0]["each"][1].clone();
    rig.run(&["reconcile"]).ok();
    rig.crm.delete(item["external_id"].as_str().unwrap());
    let compared = rig.run(&["reconcile", "--hold"]);
    assert_eq!(compared.code, Some(1));
    assert_says(&compared.stdout, &[item["operation"].as_str().unwrap()]);
    rig.reach(&id, "needs_review");
}

#[test]
fn items_and_shared_effects_that_a_restore_forgot_are_found_and_not_repeated() {
    for (setup, tasks) in [(each_line(), 3), (sharing(), 1)] {
        let rig = Rig::start(setup.crm(LOOKUP).without("workflows.campaign.stages.1"));
        rig.token();
        dump(&rig);
        let id = rig.begin(&order("S-1", 3));
        rig.reach(&id, "completed");
        restore(&rig);
        assert_eq!(rig.begin(&order("S-1", 3)), id);
        rig.reach(&id, "completed");
        assert_eq!((rig.settled_effects().0, rig.crm.writes().len()), (tasks, tasks));
    }
}

#[test]
fn a_request_shows_that_its_item_in_doubt_waits_for_an_approver() {
    let rig = Rig::start(each_line().crm(LOOKUP).crm(UNIQUE_REFERENCE).without("workflows.campaign.stages.1"));
    rig.crm.on_write.next([CrmMove::Refuse(Answer::status(422))]);
    let id = rig.begin(&order("S-1", 1));
    let item = part(&rig.held(&id, "refused"), 0);
    dump(&rig);
    restore(&rig);
    rig.reach(&id, "awaiting_approval");
    rig.sign_in("approver").submit(&action(&item, "task", "approve"), &[]).expect(303);
    rig.reach(&id, "completed");
    assert_eq!(rig.settled_effects().0, 1);
}

#[test]
fn a_wait_that_a_restore_brings_back_is_not_sent_twice() {
    let rig = Rig::start(Setup::default().stage(1, super::waits::IN_THREE_DAYS));
    let (ops, id) = (rig.sign_in("ops"), rig.begin(&event("S-1")));
    rig.reach(&id, "waiting");
    dump(&rig);
    ops.submit(&action(&id, "mail", "send-now"), &[]).expect(303);
    rig.reach(&id, "completed");
    restore(&rig);
    rig.db.shift_clock("4 days");
    rig.held(&id, "outcome_unknown");
    assert_eq!(rig.settled_effects(), (1, 1));
}
