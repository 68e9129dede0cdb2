//! An incident is one cause, and quotes it.

use practice::{Answer, CrmMove};
use serde_json::json;

use super::*;

#[test]
fn refusals_are_grouped_by_what_the_destination_said() {
    let rig = Rig::start(Setup::default());
    let expired = (0..4).map(|number| Answer::text(401, format!("Token expired (request r-{number}7)")));
    rig.crm.on_write.next(expired.chain([Answer::text(422, "No such owner")]).map(CrmMove::Refuse));
    let ids: Vec<_> = (0..5).map(|number| rig.held(&rig.begin(&event(number)), "refused")).collect();
    let ops = rig.sign_in("ops");
    let inbox = open(&ops, "/");
    assert_eq!(inbox.texts(".incident h2"), ["4 operations were refused by crm"]);
    says(&inbox, ".incident .quote", "HTTP 401: Token expired");
    assert_eq!(inbox.texts(".queue > li").len(), 2);
    says(&open(&ops, &inbox.attributes(".incident .primary", "href")[0]), "h2", "4 are safe to resume");

    assert_ne!(ids[0]["incident"], ids[4]["incident"]);
    let alike = rig.api().get(&format!("/operations?incident={}", ids[0]["incident"].as_str().unwrap())).json();
    assert_eq!(alike["operations"].as_array().unwrap().len(), 4);

    rig.db.execute("UPDATE operations SET incident = NULL");
    rig.restart();
    rig.until_count(0, "incident IS NULL");
    assert_eq!(
        open(&ops, "/").texts(".incident h2"),
        ["4 operations were refused by crm"],
        "as an earlier release left them"
    );
}

#[test]
fn requests_are_grouped_by_what_was_said_of_their_items() {
    let rig = Rig::start(Setup::default().stage(0, "for_each = 'event.lines'").without("workflows.campaign.stages.1"));
    for (key, status) in [401, 401, 401, 422].into_iter().enumerate() {
        rig.crm.on_write.usually(CrmMove::Refuse(Answer::status(status)));
        let mut order = event(key);
        order["lines"] = json!([1, 2]);
        rig.held(&rig.begin(&order), "refused");
        rig.settled_effects();
    }
    let inbox = open(&rig.sign_in("ops"), "/");
    assert_eq!(inbox.texts(".incident h2"), ["3 operations were refused by crm"]);
    says(&inbox, ".incident .quote", "HTTP 401");
}

#[test]
fn a_misspelt_variable_is_one_incident_that_prepare_again_clears() {
    let rig = Rig::start(Setup::default().stage(1, "text = '{{ event.mesage }}'"));
    rig.begin_many(5);
    rig.until_count(5, "reason = 'missing_data'");
    let ops = rig.sign_in("ops");
    let inbox = open(&ops, "/");
    assert_eq!(inbox.texts(".queue h2"), ["5 operations of campaign cannot be prepared"]);
    says(&inbox, ".quote", "The workflow reads event.mesage");

    rig.reload(|setup| setup.stage(1, "text = '{{ event.massage }}'"));
    let remedy = open(&ops, "/").attributes(".incident .primary", "href").remove(0);
    says(&open(&ops, &remedy), ".callout", "would hold it too");
    rig.reload(|setup| setup.stage(1, "text = '{{ event.message }}'"));
    ops.submit(&remedy, &[]).expect(303);
    rig.until_count(5, "state = 'completed'");
    assert_eq!(rig.effects(), (5, 5));
}
