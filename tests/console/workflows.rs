//! The pages that describe each workflow.

use super::*;

#[test]
fn an_empty_inbox_leads_to_the_workflows_which_show_all_but_secrets() {
    let setup =
        Setup::default().crm(LOOKUP).workflow("source = { kind = 'url', secret = '$SECRET' }\nwhen = 'event.message'");
    let rig = Rig::start(setup.stage(1, "approval = 'event.message == \"Urgent\"'\nafter = '3d'"));
    let ops = rig.sign_in("ops");
    assert_eq!(open(&ops, "/").attributes(".empty a", "href"), ["/workflows"]);
    let address = open(&ops, "/workflows").texts(".address").remove(0);
    let path = address.trim_start_matches(&ops.origin).replace("SECRET", SECRET);
    rig.browser().post_json(&path, &event("S-1")).expect(200);
    rig.until_count(1, "state = 'waiting'");
    rig.reload(|setup| setup.stage(1, "subject = 'Hello'"));

    let page = open(&ops, "/workflows/campaign");
    for (css, words) in [
        ("#arrival", "/request_id"),
        ("#arrival", "ignored unless: event.message"),
        ("#stages", "It waits 3 days first"),
        ("#stages", "needs an approval if: event.message =="),
        (".traffic", "New requests 1"),
        (".open", "Waiting 1"),
        ("#versions", "Changed: stages.2.subject"),
    ] {
        says(&page, css, words);
    }
    assert!(
        !page.body.contains(SECRET) && page.form("/workflows/campaign").is_none() && !page.texts(".promise").is_empty()
    );
    worded(ops.request("GET", &page.path, &[("Accept-Language", "es")], b""));
    ops.get("/workflows/other").expect(404);
}

#[test]
fn an_admin_previews_a_sample_event_and_nothing_is_stored_or_sent() {
    let rig = Rig::start(Setup::default());
    let admin = rig.sign_in("admin");
    let form =
        Form { action: "/workflows/campaign".to_owned(), ..open(&admin, "/workflows/campaign").forms().pop().unwrap() };
    let tried = |body: &str| worded(admin.send(&form, &[("event", body)]));
    let page = tried(&event("<b>S-1</b>").to_string()).expect(200);
    says(&page, ".forecast", "Key: <b>S-1</b>");
    says(&page, ".forecast", "Call Begoña Muñoz");
    says(&tried("request_id=7").expect(200), ".forecast", "It would be held. The workflow reads event.contact");
    let refused = tried("{ \"request_id\": ").expect(422);
    says(&refused, ".problems", "That is not an event");
    says(&refused, "textarea", "request_id");
    assert_eq!((rig.db.count("events"), rig.effects()), (0, (0, 0)));
}
