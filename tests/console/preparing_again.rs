//! Prepare again takes a mended template to work that is held.

use practice::{Answer, CrmMove};
use serde_json::json;

use super::*;

const TYPO: &str = r#"body = { subjcet = "Call {{ event.contact.name }}", ref = "{{ reference }}" }"#;

fn mend(rig: &Rig) {
    rig.reload(|setup| setup.stage(0, &TYPO.replace("subjcet", "subject")));
}

fn with_a_typo(setup: Setup) -> Rig {
    let rig = Rig::start(setup.stage(0, TYPO));
    let refusal = CrmMove::Refuse(Answer::text(422, "No field subjcet"));
    rig.crm.on_write.by(move |write| if write.json().get("subjcet").is_some() { refusal.clone() } else { CrmMove::Ok });
    rig
}

#[test]
fn the_page_says_that_the_workflow_changed_and_the_form_shows_how() {
    let rig = with_a_typo(Setup::default());
    let (ops, id) = (rig.sign_in("ops"), rig.begin(&event("S-1")));
    let path = action(&id, "task", "prepare-again");
    rig.held(&id, "refused");
    is_locked(&ops, &id, &path, "has no change");

    rig.reload(|setup| setup.stage(0, &TYPO.replace("subjcet", "title")));
    let earlier = open(&ops, &path).form(&path).unwrap();
    mend(&rig);
    says(&ops.send(&earlier, &[]).expect(409), ".problems", "changed again");

    let page = open(&ops, &page_of(&id));
    says(&page, "#workflow-changed", "has changed");
    assert_eq!(page.attributes(".story .primary", "href"), [path.as_str()]);
    let form = open(&ops, &path);
    says(&form, ".template-changes", "body.subjcet");
    says(&form, ".content-changes ins", "Call Begoña Muñoz");
    tour(&ops, &id);
    act(&ops, &path, &[]);
    rig.reach(&id, "completed");
    assert_eq!((rig.effects(), &rig.crm.tasks()[0].body["subject"]), ((1, 1), &json!("Call Begoña Muñoz")));
    says(&open(&ops, &page_of(&id)), ".timeline", "ops had the unsent stages prepared again");
}

#[test]
fn it_is_locked_while_a_send_is_in_doubt() {
    let rig = with_a_typo(Setup::default());
    rig.crm.on_write.next([CrmMove::LoseReply]);
    let (ops, id) = (rig.sign_in("ops"), rig.begin(&event("S-1")));
    rig.held(&id, "outcome_unknown");
    mend(&rig);
    is_locked(&ops, &id, &action(&id, "task", "prepare-again"), "outcome of a send is unknown");
    says(&open(&ops, &format!("/bulk?action=prepare_again&id={id}")), "#locked", "outcome of a send is unknown");
    assert_eq!(rig.settled_effects(), (1, 0));
}

#[test]
fn it_voids_an_approval_even_if_the_content_comes_out_the_same() {
    let rig = Rig::start(Setup::default().approval());
    let (ops, id) = (rig.sign_in("ops"), rig.begin(&event("S-1")));
    rig.reach(&id, "awaiting_approval");
    act(&ops, "/destinations/mail/pause", &[]);
    act(&rig.sign_in("approver"), &action(&id, "mail", "approve"), &[]);
    rig.reload(|setup| setup.stage(1, "subject = 'Request {{event.request_id}}'"));
    act(&ops, &action(&id, "mail", "prepare-again"), &[]);
    act(&ops, "/destinations/mail/unpause", &[]);
    rig.reach(&id, "awaiting_approval");
    assert_eq!(rig.settled_effects(), (1, 0));
}

#[test]
fn in_bulk_it_reaches_items_after_a_resume_that_reports_its_failure() {
    let rig = with_a_typo(Setup::default().stage(0, "for_each = 'event.lines'").without("workflows.campaign.stages.1"));
    for key in 0..3 {
        let mut order = event(key);
        order["lines"] = json!([1, 2]);
        rig.begin(&order);
    }
    until("every item to be refused", || rig.db.count("operations WHERE reason = 'refused'") == 9);
    let ops = rig.sign_in("ops");
    let page = in_bulk::run(&rig, &ops, "action=resume&reason=refused", &[]);
    says(&page, "#progress", "0 of 6 moved on");
    says(&page, ".heading .badge", "None worked");
    says(&page, "#results", "Sent, and refused.HTTP 422: No field subjcet");

    mend(&rig);
    let remedy = open(&ops, "/").attributes(".incident .primary", "href").remove(0);
    ops.submit(&remedy, &[]).expect(303);
    rig.until_count(3, "state = 'completed'");
    assert_eq!(rig.settled_effects(), (6, 0));
    says(&open(&ops, &page.path), "#progress", "0 of 6 moved on");
}
