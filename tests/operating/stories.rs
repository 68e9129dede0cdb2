//! What people come to the console for, from the first page to the effect.

use super::chromium::{Chromium, PHONE};
use crate::{admin::scene::*, support::*};

#[test]
fn an_operator_clears_an_overnight_outage_of_100_operations_in_two_clicks_with_scripts_off() {
    let rig = Rig::start(Setup::default());
    outage(&rig, 100);
    rig.db.shift_clock("9 hours");
    let chromium = Chromium::without_scripts(&rig.server().origin);
    chromium.sign_in("ops", "/");
    assert!(chromium.text().contains("100 operations did not get through to crm"));

    chromium.press("Resume all");
    assert!(chromium.text().contains("100 are safe to resume"));
    assert_eq!(rig.effects(), (0, 0));
    chromium.press("Resume 100 operations");
    until("the page to refresh itself to the end", || chromium.text().contains("100 Completed"));
    assert_eq!((chromium.clicks(), rig.settled_effects()), (2, (100, 100)));
    chromium.press("Go to the inbox");
    assert!(chromium.text().contains("Nothing needs a person"));
}

#[test]
fn an_approver_edits_and_a_second_one_approves_on_a_phone() {
    let rig = Rig::start(Setup::default().approval());
    let id = rig.begin(&event("S-100"));
    rig.reach(&id, "awaiting_approval");
    rig.account("approver1");
    rig.account("approver2");
    let (chromium, form) = (Chromium::start(&rig.server().origin), action(&id, "mail", "approve"));
    chromium.resize(PHONE);

    chromium.sign_in("approver1", "/approvals");
    chromium.press("Review");
    chromium.press("Edit");
    chromium.fill("[name=text]", "Hola, Begoña.\nTe llamamos mañana.");
    chromium.press("Save as a new version");
    chromium.open(&form);
    assert!(chromium.text().contains("a second person must approve it"));
    assert_eq!(rig.settled_effects(), (1, 0));

    chromium.sign_in("approver2", &form);
    assert_eq!(chromium.path(), form);
    assert!(chromium.text().contains("What changed") && chromium.text().contains("Te llamamos mañana."));
    assert!(!chromium.scrolls_sideways());
    chromium.press("Approve");
    rig.reach(&id, "completed");
    assert_eq!((chromium.clicks(), rig.effects()), (1, (1, 1)));
    assert_eq!(rig.mail.messages()[0].text().lines().collect::<Vec<_>>(), ["Hola, Begoña.", "Te llamamos mañana."]);
}

#[test]
fn a_conflict_is_corrected_and_only_the_unsent_stage_changes() {
    let rig = Rig::start(Setup::default().approval());
    let id = rig.begin(&event("S-100"));
    rig.reach(&id, "awaiting_approval");
    rig.deliver(&changed("S-100", "/contact/email", "right@example.org")).expect(422);
    let chromium = Chromium::start(&rig.server().origin);

    chromium.sign_in("ops", "/");
    chromium.press("Decide");
    assert!(chromium.text().contains("contact@example.org right@example.org"), "{}", chromium.text());
    chromium.click("[name=ruling][value=correct]");
    chromium.press("Record my decision");
    assert_eq!(chromium.clicks(), 3);

    rig.reach(&id, "awaiting_approval");
    rig.sign_in("approver").submit(&action(&id, "mail", "approve"), &[]).expect(303);
    rig.reach(&id, "completed");
    assert_eq!(rig.effects(), (1, 1));
    assert_eq!(rig.mail.messages()[0].recipients(), ["right@example.org"]);
}

#[test]
fn a_hundred_doubts_are_cleared_in_five_clicks_for_the_operator_and_three_for_the_approver() {
    let rig = Rig::start(Setup::default().crm(LOOKUP));
    rig.crm.on_write.next(vec![practice::CrmMove::Refuse(practice::Answer::status(503)); 100]);
    rig.begin_many(100);
    rig.until_count(100, "reason = 'outcome_unknown'");
    rig.account("approver");
    let chromium = Chromium::without_scripts(&rig.server().origin);
    chromium.sign_in("ops", "/");
    chromium.press("Verify all");
    chromium.press("Verify 100 operations");
    until("the searches", || chromium.text().contains("None worked"));
    chromium.press("Resolve all");
    chromium.click("[name=note]");
    chromium.fill("[name=note]", "The CRM's log has no write from last night.");
    chromium.press("Resolve 100 operations");
    assert_eq!(chromium.clicks(), 5);
    rig.until_count(100, "state = 'awaiting_approval'");

    chromium.sign_in("approver", "/");
    chromium.follow("nav a[href='/approvals']");
    chromium.press("Review them together");
    chromium.press("Approve 100 operations");
    rig.until_count(100, "state = 'completed'");
    assert_eq!((chromium.clicks(), rig.settled_effects()), (3, (100, 100)));
}
