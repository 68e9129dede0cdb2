//! Posting an event with a token, and reserving in the same call.

use super::*;

const RESERVE: &str = "/workflows/campaign/stages/task/reserve";

#[track_caller]
fn refused(reply: Reply, status: u16, code: &str) -> Value {
    let problem = reply.expect(status).json();
    assert_eq!(problem["code"], code);
    problem
}

#[test]
fn of_many_who_post_and_reserve_one_acts_and_the_rest_learn_its_result() {
    let rig = Rig::start(Setup::default().external());
    let (api, event) = (rig.api(), event("S-1"));
    let replies: Vec<_> = std::thread::scope(|scope| {
        let callers: Vec<_> = (0..8).map(|_| scope.spawn(|| api.post_json(RESERVE, &event))).collect();
        callers.into_iter().map(|caller| caller.join().unwrap()).collect()
    });
    let (won, lost): (Vec<_>, Vec<_>) = replies.into_iter().partition(|reply| reply.status == 201);
    let reserved = won[0].json();
    assert_eq!(
        (won.len(), &reserved["content"]["subject"], &reserved["expires_in_ms"]),
        (1, &json!("Call Begoña Muñoz"), &json!(20_000))
    );
    lost.into_iter()
        .for_each(|reply| assert_eq!(refused(reply, 409, "attempt_open")["operation"], reserved["operation"]));

    let report = format!("/attempts/{}/report", reserved["attempt"].as_str().unwrap());
    api.post_json(&report, &json!({ "outcome": "confirmed", "external_id": "7" })).expect(200);
    let saved = json!({ "state": "confirmed", "external_id": "7", "operation": reserved["operation"] });
    assert_eq!(api.post_json(RESERVE, &event).expect(200).json(), saved);
    // The hook names the same request, and other data is not taken for done.
    assert_eq!(rig.begin(&event), reserved["operation"]);
    let mut other = event.clone();
    other["message"] = json!("Something else.");
    refused(api.post_json(RESERVE, &other), 409, "conflict");
    let first = rig.db.value("SELECT id FROM events WHERE outcome = 'created'");
    assert!(
        rig.sign_in("ops")
            .get(&format!("/events/{}", first.as_str().unwrap()))
            .text()
            .contains("Posted with the token")
    );
}

#[test]
fn what_cannot_be_reserved_says_why_and_a_wrong_address_stores_nothing() {
    let signed = "source = { kind = 'github', secret = '$SECRET' }\nstages = [{ name = 'task', destination = 'crm', body = {} }]";
    let rig = Rig::start(
        Setup::default().external().workflow("when = \"event.request_id != 'X'\"").set("workflows.signed", signed),
    );
    let post = |path: &str, key| rig.api().post_json(path, &event(key));
    refused(post("/workflows/nothing/stages/task/reserve", "A"), 404, "no_such_workflow");
    refused(post("/workflows/campaign/stages/nothing/reserve", "A"), 404, "no_such_stage");
    refused(post("/workflows/campaign/stages/mail/reserve", "A"), 409, "not_external");
    refused(post("/workflows/signed/stages/task/reserve", "A"), 403, "signed_source");
    refused(post("/workflows/signed/events", "A"), 403, "signed_source");
    let reader = format!("Bearer {}", rig.run(&["token", "add", "reader"]).ok().trim());
    for path in [RESERVE, "/workflows/campaign/events"] {
        refused(rig.api().request("POST", path, &[("Authorization", &reader)], b"{}"), 403, "scope_too_narrow");
        refused(rig.api().request("POST", path, &[("Content-Type", "application/json")], b"{"), 400, "unreadable");
    }
    assert_eq!(rig.db.count("events"), 0);

    assert_eq!(refused(post(RESERVE, "X"), 409, "ignored")["retryable"], false);
    assert!(
        refused(post(RESERVE, ""), 409, "held")["detail"].as_str().unwrap().contains("lacks its key (/request_id)")
    );
    rig.write("done.csv", "request_id\nOLD\n");
    rig.run(&["import", "--workflow", "campaign", "done.csv"]).ok();
    assert_eq!(
        post(RESERVE, "OLD").expect(200).json(),
        json!({ "state": "confirmed", "external_id": null, "operation": null })
    );

    let listed = rig.api().get("/workflows").json();
    let [campaign, signed] = &listed["workflows"].as_array().unwrap()[..] else { panic!("{listed}") };
    assert_eq!(
        (&campaign["key"], &campaign["stages"][0]["external"], &signed["takes_tokens"]),
        (&json!(["/request_id"]), &json!(true), &json!(false))
    );
}
