//! Measured and declared operator time.

use super::{column, lose_mail_reply, metrics, resolve, sheet};
use crate::support::*;

/// The clock stands at 10:00:00.
fn rig() -> Rig {
    let rig = Rig::start(Setup::default().crm(LOOKUP));
    at(&rig, "00:00");
    rig
}

fn at(rig: &Rig, minutes_and_seconds: &str) {
    rig.db.freeze_clock(&format!("2026-03-02T10:{minutes_and_seconds}Z"));
}

fn seconds(rig: &Rig, figure: &str) -> i64 {
    metrics(rig, "")[figure].as_i64().unwrap()
}

#[test]
fn looking_without_acting_and_refreshing_count_for_nothing() {
    let rig = rig();
    let (id, operator, colleague) = (lose_mail_reply(&rig, "S-1"), rig.sign_in("ops"), rig.sign_in("colleague"));
    let page = format!("/operations/{id}");
    operator.get(&page);
    colleague.get(&page);
    for time in ["04:00", "08:00", "12:00"] {
        at(&rig, time);
        operator.get(&format!("{page}?refresh=1")).expect(200);
        operator.request("HEAD", &page, &[], b"").expect(200);
        colleague.get(&page).expect(200);
    }
    // A form that is refused is not yet an action.
    operator.submit(&format!("{page}/note"), &[("note", "")]).expect(422);
    assert_eq!(seconds(&rig, "hands_on_seconds"), 0);
    at(&rig, "12:20");
    resolve(&operator, &id);
    assert_eq!(seconds(&rig, "hands_on_seconds"), 300 + 20);

    at(&rig, "14:00");
    operator.submit(&format!("{page}/note"), &[("note", "No longer held.")]).expect(303);
    assert_eq!(seconds(&rig, "hands_on_seconds"), 320);
}

#[test]
fn a_second_tab_does_not_count_twice() {
    let rig = rig();
    let ids = ["S-1", "S-2"].map(|key| lose_mail_reply(&rig, key));
    let tabs = [rig.sign_in("ops"), rig.sign_in("ops")];
    for (tab, id) in [(0, 0), (1, 0), (1, 1)] {
        tabs[tab].get(&format!("/operations/{}", ids[id])).expect(200);
    }
    at(&rig, "01:00");
    tabs[1].get(&format!("/operations/{}", ids[0]));
    at(&rig, "02:00");
    resolve(&tabs[0], &ids[0]);
    at(&rig, "02:30");
    resolve(&tabs[1], &ids[1]);
    assert_eq!(column(&sheet(&tabs[0], "/reports/rows.csv?figure=hands_on_seconds"), "seconds"), ["60", "60"]);
}

#[test]
fn a_bulk_action_shares_its_time() {
    let rig = rig();
    rig.crm.on_write.usually(CrmMove::Refuse(Answer::status(401)));
    let ids = ["S-1", "S-2", "S-3"].map(|key| rig.begin(&event(key)));
    ids.iter().for_each(|id| drop(rig.held(id, "refused")));
    rig.crm.on_write.usually(CrmMove::Ok);
    let operator = rig.sign_in("ops");
    at(&rig, "10:00");
    let preview = operator.get("/bulk?action=resume&reason=refused").expect(200);
    at(&rig, "11:30");
    operator.send(&preview.form("/bulk").unwrap(), &[]).expect(303);
    ids.iter().for_each(|id| drop(rig.reach(id, "completed")));
    assert_eq!(column(&sheet(&operator, "/reports/rows.csv?figure=hands_on_seconds"), "seconds"), ["30"; 3]);
    assert_eq!((seconds(&rig, "recoveries"), seconds(&rig, "wait_median_seconds")), (3, 690));
}

#[test]
fn declared_time_counts_once_and_apart_and_only_its_author_takes_it_back() {
    let rig = rig();
    let (operator, colleague, manager) = (rig.sign_in("ops"), rig.sign_in("colleague"), rig.sign_in("manager"));
    let path = format!("/operations/{}/time", lose_mail_reply(&rig, "S-1"));
    for wrong in ["", "0", "-5", "1,5", "481", "an hour"] {
        assert!(operator.submit(&path, &[("minutes", wrong)]).expect(422).text().contains("from 1 to 480"), "{wrong}");
    }
    let form = operator.get(&path).form(&path).unwrap();
    for _ in 0..2 {
        operator.send(&form, &[("minutes", " 20 min")]).expect(303);
    }
    assert_eq!((seconds(&rig, "declared_seconds"), seconds(&rig, "hands_on_seconds")), (1200, 0));

    let page = manager.get(&path).expect(200);
    assert!(page.form(&path).is_none());
    manager.send(&Form { action: path.clone(), ..page.form("/logout").unwrap() }, &[("minutes", "5")]).expect(403);
    let entry = operator.get(&path).attributes("[name=retract]", "value").remove(0);
    colleague.submit(&path, &[("retract", &entry)]).expect(303);
    assert_eq!(seconds(&rig, "declared_seconds"), 1200);
    operator.submit(&path, &[("retract", &entry)]).expect(303);
    assert_eq!(seconds(&rig, "declared_seconds"), 0);

    let smooth = rig.begin(&event("S-2"));
    let elsewhere = Form { action: format!("/operations/{smooth}/time"), ..form };
    assert!(operator.send(&elsewhere, &[("minutes", "5")]).expect(409).text().contains("never been held"));
}

/// Opens each page at its time.
fn walk(rig: &Rig, person: &Browser, pages: &[(&str, &str)]) {
    for (time, path) in pages {
        at(rig, time);
        person.get(path).expect(200);
    }
}

/// Seconds of hands-on time on each operation.
fn booked<const N: usize>(rig: &Rig, ids: &[String; N]) -> [i64; N] {
    let sum = "SELECT coalesce(sum(millis), 0)::bigint / 1000 FROM efforts WHERE NOT declared";
    ids.each_ref().map(|id| rig.db.value(&format!("{sum} AND operation_id = '{id}'")).as_i64().unwrap())
}

#[test]
fn a_shift_of_glances_and_detours_books_each_second_to_the_page_that_was_open() {
    let rig = rig();
    let (ids, ops) = (["S-1", "S-2", "S-3"].map(|key| lose_mail_reply(&rig, key)), rig.sign_in("ops"));
    let [glanced, studied, consulted] = ids.each_ref().map(|id| format!("/operations/{id}"));
    walk(&rig, &ops, &[("00:00", &glanced), ("00:02", "/reports"), ("04:00", "/"), ("09:00", &glanced)]);
    at(&rig, "09:10");
    resolve(&ops, &ids[0]);
    walk(&rig, &ops, &[("10:00", &studied), ("11:30", &consulted), ("11:50", &studied)]);
    at(&rig, "12:00");
    resolve(&ops, &ids[1]);
    assert_eq!(booked(&rig, &ids), [12, 100, 0]);

    // A form that waited in one tab while another was opened.
    let path = action(&ids[2], "mail", "resolve");
    let form = ops.get(&path).form(&path).unwrap();
    walk(&rig, &ops, &[("12:05", "/audit")]);
    at(&rig, "12:35");
    ops.send(&form, &[("finding", "applied"), ("note", "In the log.")]).expect(303);
    assert_eq!(booked(&rig, &ids), [12, 100, 20 + 5 + 30]);
}

#[test]
fn declared_minutes_are_not_measured_too_whether_declared_before_or_after_acting() {
    let rig = rig();
    let (ids, ops) = (["S-1", "S-2", "S-3"].map(|key| lose_mail_reply(&rig, key)), rig.sign_in("ops"));
    let pages = ids.each_ref().map(|id| format!("/operations/{id}"));
    let declare = |at: usize, minutes| ops.submit(&format!("{}/time", pages[at]), &[("minutes", minutes)]).expect(303);
    walk(&rig, &ops, &[("00:00", &pages[0]), ("02:15", &pages[0])]);
    declare(0, "2");
    assert_eq!(seconds(&rig, "hands_on_seconds"), 0);
    resolve(&ops, &ids[0]);
    walk(&rig, &ops, &[("10:00", &pages[1]), ("12:30", &pages[1])]);
    resolve(&ops, &ids[1]);
    declare(1, "2");
    // Forty seconds on the page cannot have been a call of twenty minutes.
    walk(&rig, &ops, &[("20:00", &pages[2]), ("20:40", &pages[2])]);
    resolve(&ops, &ids[2]);
    declare(2, "20");
    assert_eq!((booked(&rig, &ids), seconds(&rig, "declared_seconds")), ([15, 30, 40], 24 * 60));
}

#[test]
fn going_back_to_a_preview_keeps_its_time_and_another_selection_does_not_inherit_it() {
    let rig = rig();
    rig.crm.on_write.next(vec![CrmMove::Refuse(Answer::status(401)); 2]);
    let (ids, ops) = (["S-1", "S-2"].map(|key| rig.begin(&event(key))), rig.sign_in("ops"));
    ids.iter().for_each(|id| drop(rig.held(id, "refused")));
    let (preview, case) = ("/bulk?action=resume&reason=refused", format!("/operations/{}", ids[0]));
    let abandoned = "/bulk?action=cancel&reason=bounced";
    walk(&rig, &ops, &[("00:00", abandoned), ("03:00", preview), ("04:00", &case), ("04:25", preview)]);
    at(&rig, "04:45");
    ops.submit(preview, &[]).expect(303);
    assert_eq!(booked(&rig, &ids), [40 + 25, 40]);
}
