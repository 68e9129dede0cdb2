//! What teams have in common: a destination, a contact, and people who see several.

use super::*;
use crate::{
    admin::scene,
    api::receiver::{Receiver, drained},
};

#[test]
fn a_shared_destination_shows_each_team_its_own_traffic_and_neither_can_pause_it() {
    let rig = Rig::start(two_teams());
    let (north, south) = (member(&rig, "nora", "operator", "north"), member(&rig, "sam", "operator", "south"));
    let both = member(&rig, "bea", "operator", "north,south");
    let done = rig.begin_in("parcels", &event("P-1"));
    rig.reach(&done, "completed");
    refused_in(&rig, "campaign", "N-1");

    let counts = |browser: &Browser, path| browser.get(path).texts("#destination-crm .counted");
    assert_eq!(counts(&south, "/destinations"), ["Confirmed 1"]);
    assert_eq!(counts(&north, "/destinations"), ["Not done 1", "Needs review 1"]);
    assert_eq!(counts(&both, "/destinations").len(), 3);
    shows(&south.get("/destinations"), &[], &["No room", "/pause", "destination-mail"]);
    shows(&north.get("/destinations"), &["No room for N-1", "/destinations/mail/pause"], &["/destinations/crm/pause"]);
    // The counts are the same once they are folded.
    store::oversight::traffic_counts::fold(&mut rig.db.connect()).unwrap();
    assert_eq!((counts(&south, "/destinations"), rig.db.count("fresh_traffic")), (vec!["Confirmed 1".to_owned()], 0));

    let form = both.get("/destinations/crm/pause").form("/destinations/crm/pause").unwrap();
    let csrf = south.get("/account").attributes("[name=csrf]", "value").remove(0);
    assert!(south.send(&form, &[("csrf", &csrf)]).expect(409).text().contains("shared"));
    both.send(&form, &[("note", "North's import went wrong.")]).expect(303);
    shows(&south.get("/destinations"), &["Paused"], &["import went wrong"]);
    shows(&south.get("/audit"), &[], &["import went wrong"]);
    north.submit("/destinations/mail/pause", &[("note", "Ours alone.")]).expect(303);
    shows(&north.get("/destinations"), &["Ours alone."], &[]);
}

#[test]
fn a_case_is_handed_only_to_someone_who_sees_it_and_is_freed_when_they_no_longer_do() {
    let rig = Rig::start(two_teams());
    let (north, ops) = (member(&rig, "nora", "operator", "north"), rig.sign_in("ops"));
    join(&rig, "sam", "operator", "south");
    let (id, other) = (refused_in(&rig, "campaign", "N-1"), refused_in(&rig, "parcels", "P-1"));
    let path = action(&id, "task", "hand-off");
    let offered = |path: &str| ops.get(path).attributes("[name=to] option", "value");
    assert_eq!(offered(&path), ["", "nora", "ops"]);
    assert_eq!(offered(&format!("/bulk?action=hand_off&id={id}&id={other}")), ["", "ops"]);
    ops.submit(&path, &[("to", "sam"), ("note", "Yours.")]).expect(422);
    ops.submit(&path, &[("to", "nora"), ("note", "Yours.")]).expect(303);
    shows(&north.get("/?show=mine"), &["N-1"], &["P-1"]);

    rig.run(&["user", "teams", "nora", "--team", "south"]).ok();
    assert_eq!(rig.operation(&id)["owner"], Value::Null);
    north.get(&format!("/operations/{id}")).expect(404);

    // A workflow that changes teams takes its history along, and its cases' owners may no longer see them.
    ops.submit(&action(&other, "task", "hand-off"), &[("to", "sam"), ("note", "Yours.")]).expect(303);
    shows(&ops.get("/?show=unowned"), &["N-1"], &["P-1"]);
    rig.reload(|setup| setup.set("workflows.parcels", "team = 'east'"));
    for path in ["/?show=unowned", "/operations?owner=-"] {
        shows(&ops.get(path), &["N-1", "P-1"], &[]);
    }
    north.get(&format!("/operations/{other}")).expect(404);
}

#[test]
fn a_removed_workflow_stays_its_teams() {
    let rig = Rig::start(two_teams());
    let (north, south) = (member(&rig, "nora", "operator", "north"), member(&rig, "sam", "operator", "south"));
    let page = format!("/operations/{}", refused_in(&rig, "parcels", "P-1"));
    rig.reload(|setup| setup.without("workflows.parcels"));
    assert_eq!([north.get(&page).status, south.get(&page).status], [404, 200]);
}

#[test]
fn a_record_id_and_a_bounce_stay_within_their_team() {
    let mail = r#"{ name = "mail", destination = "mail", from = "a@example.com", to = "contact@example.org", subject = "Hi", text = "Hi", approval = true }"#;
    let task = r#"{ name = "task", destination = "crm", body = { ref = "{{ reference }}" } }"#;
    let rig =
        Rig::start(two_teams().mail(scene::RECEIPTS).set("workflows.parcels", &format!("stages = [{task}, {mail}]")));
    let south = member(&rig, "sam", EVERY_ROLE, "south");
    let theirs = rig.begin(&event("N-1"));
    let record = rig.reach(&theirs, "completed")["stages"][0]["external_id"].as_str().unwrap().to_owned();
    scene::report(&rig, &rig.mail.messages()[0].report("contact@example.org", Report::Failed));
    rig.held(&theirs, "bounced");

    let ours = refused_in(&rig, "parcels", "P-1");
    let finding = [("finding", "applied"), ("external_id", &record), ("note", "Made by hand.")];
    // Someone who sees both is still stopped.
    rig.sign_in("ops").submit(&action(&ours, "task", "resolve"), &finding).expect(422);
    south.submit(&action(&ours, "task", "resolve"), &finding).expect(303);
    rig.reach(&ours, "awaiting_approval");
    for browser in [&south, &rig.sign_in("approver")] {
        shows(&browser.get(&action(&ours, "mail", "approve")), &["contact@example.org"], &["bounce", "N-1", &theirs]);
    }
}

#[test]
fn someone_who_sees_several_teams_narrows_the_console_to_one() {
    let rig = Rig::start(two_teams());
    let (id, other) = (refused_in(&rig, "campaign", "N-1"), refused_in(&rig, "parcels", "P-1"));
    let ops = rig.sign_in("ops");
    assert_eq!(ops.get("/").texts(".teams a"), ["All teams", "north", "south"]);
    shows(&ops.get("/?team=South"), &["P-1"], &["N-1"]);
    for path in ["/", "/operations", "/operations.csv", "/events", "/reports/rows?figure=sends"] {
        shows(&ops.get(path), &["P-1"], &["N-1"]);
    }
    // A link from a notification still opens.
    shows(&ops.get(&format!("/operations/{id}")), &["N-1"], &[]);

    let report = ops.get("/reports");
    assert_eq!(
        (report.texts("h1"), &report.texts("[data-figure=operations]")[0]),
        (vec!["Reports: south".to_owned()], &"1".to_owned())
    );
    assert!(report.attributes(".tabs a", "href").pop().unwrap().ends_with("team=south"));
    shows(&ops.get("/reports/figures.csv"), &["Workflows of south"], &[]);
    shows(&ops.get("/?team="), &["P-1", "N-1"], &[]);
    ops.get("/reports?team=west").expect(404);

    let listed = rig.api().get("/operations?team=south").json();
    assert_eq!((&listed["operations"][0]["id"], &listed["operations"][0]["team"]), (&json!(other), &json!("south")));
    assert_eq!(rig.api().get("/metrics?team=north").json()["operations"], 1);
    assert!(member(&rig, "sam", "operator", "south").get("/").texts(".teams").is_empty());
}

#[test]
fn a_teams_lists_page_through_all_its_workflows_in_order() {
    let rig = Rig::start(two_teams().set("workflows.parcels", "team = 'north'").external());
    let mut ids: Vec<_> =
        (0..7).map(|at| rig.begin_in(["campaign", "parcels"][at % 3 % 2], &event(format!("K-{at}")))).collect();
    ids.reverse();
    let token = token_of(&rig, "north");
    for filter in ["", "&state=received", "&destination=crm"] {
        let (mut seen, mut cursor) = (Vec::new(), Some(String::new()));
        while let Some(after) = cursor {
            let page = token.get(&format!("/api/v1/operations?limit=2&cursor={after}{filter}")).json();
            seen.extend(page["operations"].as_array().unwrap().iter().map(|it| it["id"].as_str().unwrap().to_owned()));
            cursor = page["next"].as_str().map(str::to_owned);
        }
        assert_eq!(seen, ids, "{filter}");
    }
}

#[test]
fn a_bulk_job_is_seen_by_those_who_see_all_of_it_and_stops_when_its_person_leaves() {
    let rig = Rig::start(two_teams());
    let (ops, south) = (rig.sign_in("ops"), member(&rig, "sam", "operator", "south"));
    let [id, other, last] =
        [("campaign", "N-1"), ("parcels", "P-1"), ("parcels", "P-2")].map(|(it, key)| refused_in(&rig, it, key));
    let mixed = scene::start_bulk(&ops, &format!("/bulk?action=cancel&id={id}&id={other}"));
    scene::ended(&rig, &ops, &mixed);
    south.get(&mixed).expect(404);

    ops.submit("/destinations/crm/pause", &[]).expect(303);
    let own = scene::start_bulk(&south, &format!("/bulk?action=resume&id={last}"));
    for path in ["/bulk", "/audit"] {
        shows(&south.get(path), &[&own], &[&mixed, "N-1"]);
    }
    rig.run(&["user", "teams", "sam", "--team", "north"]).ok();
    ops.submit("/destinations/crm/unpause", &[]).expect(303);
    until("the job to stop", || rig.db.count("bulk_items WHERE state = 'stopped'") == 1);
    assert_eq!(rig.settled_effects(), (0, 0));
}

#[test]
fn notifications_go_only_to_people_who_see_the_case() {
    let settings = "destination = 'mail'\nfrom = 'constancia@example.com'\ndigest_every = '100ms'";
    let chats = [Receiver::start(), Receiver::start()];
    let hooks = format!("north = '{}'\nSouth = '{}'", chats[0].url(), chats[1].url());
    let rig = Rig::new(
        two_teams()
            .set("notifications", settings)
            .set("notifications.team_webhooks", &hooks)
            .set("workflows.parcels", "owner = 'nora'"),
    );
    for (name, roles, team) in [("nora", "operator,admin", "north"), ("sam", "operator", "south")] {
        join(&rig, name, roles, team);
    }
    rig.serve();
    refused_in(&rig, "parcels", "P-1");
    until("the notification", || rig.mail.message_count() == 1);
    drained(&rig);
    assert_eq!(Vec::from_iter(rig.mail.messages().iter().flat_map(Message::recipients)), ["sam@example.com"]);
    assert_eq!((chats[1].wait_for(1).len(), chats[0].requests().len()), (1, 0));
}
