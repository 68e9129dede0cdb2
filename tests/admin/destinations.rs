use super::scene::*;
use crate::support::*;

#[test]
fn a_pause_loses_nothing_and_uses_no_retry() {
    let rig = Rig::start(Setup::default());
    let ops = rig.sign_in("ops");
    let page = ops.follow(ops.submit("/destinations/mail/pause", &[("note", "Moving <servers>")]));
    assert!(page.texts("#destination-mail .callout")[0].contains("ops paused it"));
    assert!(page.text().contains("Moving <servers>"));
    let id = rig.begin(&event("S-1"));
    rig.reach_where(&id, "the task", |it| it["stages"][0]["state"] == "confirmed");
    rig.db.shift_clock("3 hours");
    rig.restart();

    let page = ops.get("/destinations");
    assert_eq!(page.texts("#destination-mail .backlog a"), ["In progress 1"]);
    assert!(ops.get(&page.attributes("#destination-mail .backlog a", "href")[0]).text().contains("S-1"));
    assert_eq!(rig.effects(), (1, 0));
    ops.submit("/destinations/mail/unpause", &[]).expect(303);
    assert_eq!(attempts(&rig.reach(&id, "completed"), 1), ["send:confirmed"]);
    assert_eq!(rig.db.count("audit WHERE subject = 'mail' AND action IN ('pause', 'unpause')"), 2);
    ops.get("/destinations/nowhere/pause").expect(404);
    ops.get("/destinations/mail/delete").expect(404);
}

#[test]
fn each_destination_says_what_protects_it_and_how_it_answered() {
    let rig = Rig::start(Setup::default().crm(LOOKUP).crm(IDEMPOTENCY).crm(r#"settles_within = "2m""#));
    rig.reach(&rig.begin(&event("S-1")), "completed");
    rig.crm.on_write.next([CrmMove::Refuse(Answer::text(401, "<i>expired</i>"))]);
    rig.held(&rig.begin(&event("S-2")), "refused");

    let manager = rig.sign_in("manager");
    let page = manager.get("/destinations").expect(200);
    let crm = page.texts("#destination-crm .promise.good").concat();
    assert!(crm.contains("a repeat for 24 h") && crm.contains("searches it") && crm.contains("2 min"), "{crm}");
    assert!(page.texts("#destination-mail .promise.good").is_empty());
    assert!(page.texts("#destination-mail .promise")[0].contains("would accept a duplicate"));
    assert_eq!(page.texts("#destination-crm .outcomes .counted"), ["Confirmed 1", "Not done 1"]);
    assert!(page.texts("#destination-crm pre")[0].contains("<i>expired</i>"));
    assert!(page.attributes("a[href$=pause]", "href").is_empty());

    rig.db.shift_clock("25 hours");
    assert!(manager.get("/destinations").texts(".outcomes .counted").is_empty());
}

#[test]
fn a_destination_shows_its_latest_trouble_of_any_kind() {
    let rig = Rig::start(Setup::default());
    let manager = rig.sign_in("manager");
    for (status, words, reason) in
        [(401, "first", "refused"), (500, "second", "outcome_unknown"), (401, "third", "refused")]
    {
        rig.crm.on_write.next([CrmMove::Refuse(Answer::text(status, words))]);
        rig.held(&rig.begin(&event(words)), reason);
        let page = manager.get("/destinations").expect(200);
        assert!(page.texts("#destination-crm pre")[0].contains(words), "{words}");
        assert!(page.texts("#destination-mail pre").is_empty());
    }
}

#[test]
fn reports_that_match_nothing_are_shown_page_by_page() {
    let rig = Rig::start(Setup::default().mail(RECEIPTS));
    let ops = rig.sign_in("ops");
    assert!(!ops.get("/destinations").body.contains("/destinations/unmatched"));
    for number in 0..51 {
        let answer = report(&rig, &STRANGERS_BOUNCE.replace("stranger@", &format!("stranger{number}@")));
        assert_eq!(answer["receipts"][0]["matched"], false);
    }
    assert!(ops.get("/destinations").body.contains("/destinations/unmatched"));
    let page = ops.get("/destinations/unmatched");
    assert_eq!(page.texts("tbody th").len(), 50);
    assert!(page.text().contains("<b>No such user</b>"));
    assert_eq!(ops.get(&page.attributes("a[rel=next]", "href")[0]).texts("tbody th"), ["stranger0@example.org"]);
}

#[test]
fn an_admin_can_end_the_window_after_a_restore() {
    let rig = Rig::new(Setup::default());
    rig.account("ops");
    rig.run(&["after-restore"]).ok();
    rig.serve();
    let admin = rig.sign_in("admin");
    let suspect = rig.begin(&event("S-1"));
    rig.held(&suspect, "outcome_unknown");
    assert_eq!(admin.get("/").texts("a[href='/after-restore/end']"), ["End this early"]);

    let page = admin.follow(admin.submit("/after-restore/end", &[("note", "The shop has stopped retrying.")]));
    assert!(!page.text().contains("Until"));
    rig.reach(&rig.begin(&event("S-2")), "completed");
    assert_eq!((rig.operation(&suspect)["reason"].as_str(), rig.effects()), (Some("outcome_unknown"), (1, 1)));
    assert!(admin.get("/audit").texts("tbody tr")[0].contains("The shop has stopped retrying."));
    admin.get("/after-restore/end").expect(409);
}
