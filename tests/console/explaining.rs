//! Pages say what a person needs in order to look in the right place, and to keep the right thing.

use serde_json::json;

use super::*;

#[test]
fn a_send_presumed_after_a_restore_is_not_shown_as_an_attempt() {
    let rig = Rig::start(Setup::default().without("workflows.campaign.stages.0").stage(0, r#"text = "Hello""#));
    rig.run(&["after-restore"]).ok();
    let (id, ops, approver) = (rig.begin(&event("S-100")), rig.sign_in("ops"), rig.sign_in("approver"));
    rig.held(&id, "outcome_unknown");
    let (resolve, approve) = (action(&id, "mail", "resolve"), action(&id, "mail", "approve"));
    for page in [open(&ops, &page_of(&id)), open(&ops, &resolve)] {
        says(&page, ".facts", "any time between the backup and");
        let text = page.text();
        assert!(!["One attempt", "No reply", "First attempt"].iter().any(|it| text.contains(it)), "{text}");
    }
    says(&open(&approver, &approve), ".callout", "would not refuse a duplicate");

    act(&ops, &resolve, &[("finding", "not_applied"), ("note", "It is not in the log.")]);
    rig.reach(&id, "awaiting_approval");
    says(&open(&approver, &approve), ".callout", "any time between the backup and");
}

#[test]
fn a_doubled_stage_names_the_record_to_keep() {
    let rig = Rig::start(Setup::default().crm(LOOKUP));
    rig.crm.on_write.next([CrmMove::Refuse(Answer::text(422, "No"))]);
    let (id, ops) = (rig.begin(&event("S-100")), rig.sign_in("ops"));
    let reference = rig.held(&id, "refused")["stages"][0]["reference"].take();
    for _ in 0..2 {
        rig.crm.insert(reference.as_str().unwrap(), json!({}));
    }
    act(&ops, &action(&id, "task", "verify"), &[]);
    let kept = rig.held(&id, "doubled")["stages"][0]["external_id"].as_str().unwrap().to_owned();
    tour(&ops, &id);
    says(&open(&ops, &page_of(&id)), ".story", &format!("keep the record {kept}"));
    let form = open(&ops, &whole(&id, "acknowledge"));
    says(&form, ".lead", &format!("keeps using the record {kept}"));
    says(&form, ".lead", "have not been sent then go on");

    act(&ops, &whole(&id, "acknowledge"), &[("note", "The other is removed.")]);
    rig.reach(&id, "completed");
}

#[test]
fn a_keyless_case_is_found_by_the_name_that_it_is_shown_under() {
    let rig = Rig::start(Setup::default());
    let [id, _other] = [event(""), json!({ "contact": { "id": "C-09" } })].map(|event| rig.begin(&event));
    let found = |text: &str| rig.api().get(&format!("/operations?q={text}")).expect(200).json()["operations"].clone();
    for text in [&id[..9], &id[..12].to_uppercase(), &format!("No%20key%20({})", &id[..9])] {
        let found = found(text);
        assert_eq!((&found[0]["id"], &found[1]), (&json!(id), &json!(null)), "{text}");
    }
    assert_eq!(found(&id[..8]), json!([]));
}

#[test]
fn signing_in_leads_to_the_persons_own_work() {
    let rig = Rig::start(Setup::default());
    for (name, next, landing) in [
        ("ops", "", "/"),
        ("approver", "/", "/approvals"),
        ("manager", "", "/reports"),
        ("approver", "/operations", "/operations"),
    ] {
        rig.account(name);
        let reply = rig.browser().submit("/login", &[("username", name), ("password", PASSWORD), ("next", next)]);
        assert_eq!(reply.expect(303).header("location"), Some(landing), "{name}");
    }
}

#[test]
fn a_list_around_an_event_is_named_as_the_cause() {
    let rig = Rig::start(Setup::default());
    let (id, ops) = (rig.begin(&json!([event("S-100")])), rig.sign_in("ops"));
    let path = whole(&id, "decide");
    act(&ops, &path, &[("ruling", "go_ahead")]);
    rig.held(&id, "missing_data");
    says(&ops.submit(&path, &[("data.contact.name", "Ana")]).expect(422), ".problems", "The data is a list");
}
