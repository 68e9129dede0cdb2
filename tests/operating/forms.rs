//! What forms owe to a real browser: its double clicks, its cookies, and the page that it says it came from.

use super::chromium::Chromium;
use crate::support::*;

#[test]
fn a_double_click_on_make_the_token_shows_a_token_that_works() {
    let rig = Rig::start(Setup::default());
    rig.account("admin");
    let chromium = Chromium::start(&rig.server().origin);
    chromium.sign_in("admin", "/people/tokens");
    chromium.fill("main [name=name]", "robot");
    // The first request is slow, so the second click hangs up on it.
    rig.db.execute(
        "CREATE FUNCTION slowly() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN PERFORM pg_sleep(1); RETURN NEW; END $$;
         CREATE TRIGGER slowly BEFORE INSERT ON audit FOR EACH ROW EXECUTE FUNCTION slowly()",
    );
    chromium
        .evaluate("[0, 400].map(after => setTimeout(() => document.querySelector('main form button').click(), after))");
    until("the token", || chromium.text().contains("cst_"));
    let bearer =
        format!("Bearer {}", chromium.evaluate("document.querySelector('#token').textContent").as_str().unwrap());
    rig.browser().with_header("Authorization", &bearer).get("/api/v1/operations").expect(200);
    assert!(!chromium.text().contains("Nothing was changed"));
}

#[test]
fn a_double_click_on_approve_cannot_reach_the_next_approval() {
    let rig = Rig::start(Setup::default().approval());
    let ids = rig.begin_many(2);
    rig.until_count(2, "state = 'awaiting_approval'");
    rig.account("approver");
    let chromium = Chromium::start(&rig.server().origin);
    chromium.sign_in("approver", &action(&ids[0], "mail", "approve"));
    chromium.follow("main form button.primary");
    assert!(chromium.path().contains(&ids[1]));
    let takes_clicks_after = |millis: u32| {
        chromium.evaluate(&format!(
            "(buttons => (buttons.getAnimations()[0].currentTime = {millis}, getComputedStyle(buttons.firstElementChild).pointerEvents))\
             (document.querySelector('.just-arrived'))"
        ))
    };
    assert_eq!([takes_clicks_after(400), takes_clicks_after(1000)], ["none", "auto"]);
}

#[test]
fn an_action_and_back_return_to_the_list_page_and_row() {
    let rig = Rig::start(Setup::default());
    rig.crm.on_write.next(vec![CrmMove::Refuse(Answer::status(422)); 52]);
    rig.begin_many(52);
    rig.until_count(52, "reason = 'refused'");
    rig.account("ops");
    let chromium = Chromium::start(&rig.server().origin);
    chromium.sign_in("ops", "/operations?workflow=campaign");
    chromium.follow("a[rel=next]");
    let (list, row) = (chromium.path(), chromium.evaluate("document.querySelector('tbody tr:last-child').id"));
    let is_back =
        || assert_eq!((&chromium.path(), &chromium.evaluate("document.querySelector(':target').id")), (&list, &row));

    chromium.follow("tbody tr:last-child a");
    chromium.press("Resume");
    chromium.press("Go back");
    chromium.follow("a.back");
    is_back();
    chromium.follow("tbody tr:last-child a");
    chromium.press("Resume");
    chromium.press("Send it now");
    is_back();
    assert!(chromium.text().contains("Sent, and confirmed"));

    chromium.press("Resume all");
    chromium.press("Go back");
    assert_eq!(chromium.path(), list);
    chromium.open("/");
    chromium.follow("a.find");
    assert_eq!(chromium.evaluate("document.activeElement.name"), "q");
}

#[test]
fn an_approver_goes_on_to_the_next_and_keeps_a_reason_through_a_new_sign_in() {
    let rig = Rig::start(Setup::default().approval());
    for key in ["S-1", "S-2", "S-3"] {
        rig.reach(&rig.begin(&event(key)), "awaiting_approval");
    }
    rig.account("approver");
    let chromium = Chromium::without_scripts(&rig.server().origin);
    chromium.sign_in("approver", "/approvals");
    chromium.follow(".queue li:nth-child(2) .buttons a");
    chromium.press("Approve");
    assert!(chromium.text().contains("You approved “mail” for S-2") && chromium.text().contains("Request S-3"));

    chromium.fill("[name=note]", "The price is last year’s.");
    rig.db.execute("DELETE FROM sign_ins");
    chromium.press("Reject");
    chromium.fill("[name=username]", "approver");
    chromium.fill("[name=password]", PASSWORD);
    chromium.press("Sign in");
    chromium.press("Reject");
    assert_eq!(rig.db.value("SELECT text FROM notes"), "The price is last year’s.");
    assert!(chromium.text().contains("Request S-1"));
    chromium.press("Approve");
    assert_eq!((chromium.path().as_str(), rig.settled_effects()), ("/approvals", (3, 2)));
}
