//! A model drafts or classifies, and a person answers for it.

use super::*;

const WRITER: &str = r#"
kind = "model"
base_url = "$CRM_URL/v1"
model = "a-model"
token = "a-token-of-the-model"
retry = { attempts = 2, first = "100ms", max = "100ms" }"#;

/// The practice CRM stands in for the model, and the stage `task` asks it.
pub fn drafting() -> Setup {
    let setup = Setup::default().set("destinations.writer", WRITER).without("workflows.campaign.stages.0.body");
    let setup = setup.stage(0, "destination = \"writer\"\nprompt = \"Answer: {{ event.message }}\"");
    setup.stage(1, r#"text = "{{ stages.task.fields.text }}""#)
}

pub fn says(content: &str) -> CrmMove {
    CrmMove::Refuse(Answer::completion(content))
}

fn choice(choice: Value) -> CrmMove {
    CrmMove::Refuse(Answer::json(200, &json!({ "choices": [choice] })))
}

#[test]
fn the_first_good_draft_is_frozen_and_the_approver_sees_that_a_model_wrote_it() {
    let rig = Rig::start(drafting());
    rig.crm.on_write.next([CrmMove::LoseRequest, says("First <b>draft</b>.")]);
    rig.crm.on_write.usually(says("Another."));
    rig.mail.on_message.next([MailMove::Refuse("451 later".into())]);
    let id = rig.begin(&event("S-1"));
    rig.reach(&id, "awaiting_approval");
    rig.restart();
    let (approver, approve) = (rig.sign_in("approver"), action(&id, "mail", "approve"));
    assert_says(&approver.get(&approve).text(), &["model", "First <b>draft</b>.", "Answer: Thank you."]);
    approver.submit(&approve, &[]).expect(303);
    rig.reach(&id, "completed");
    assert_eq!((mail_text(&rig, 0).as_str(), rig.crm.writes().len()), ("First <b>draft</b>.", 2));
    let asked = &rig.crm.writes()[1];
    assert_eq!(
        (asked.path(), asked.header("authorization")),
        ("/v1/chat/completions", Some("Bearer a-token-of-the-model"))
    );
    assert_eq!(asked.json()["messages"], json!([{ "role": "user", "content": "Answer: Thank you." }]));
}

#[test]
fn drafting_again_is_a_new_version_that_needs_its_own_approval() {
    let rig = Rig::start(drafting());
    rig.crm.on_write.next([says("First."), says("Second.")]);
    let id = rig.begin(&event("S-1"));
    rig.reach(&id, "awaiting_approval");
    let (approver, approve) = (rig.sign_in("approver"), action(&id, "mail", "approve"));
    let of_the_first = approver.get(&approve).form(&approve).unwrap();
    approver.submit(&action(&id, "task", "redraft"), &[]).expect(303);
    rig.reach_where(&id, "a second version", |it| it["stages"][1]["version"] == 2);
    assert_ne!(approver.send(&of_the_first, &[]).status, 303);
    assert_eq!(rig.settled_effects().1, 0);
    approver.submit(&approve, &[]).expect(303);
    rig.reach(&id, "completed");
    assert_eq!(mail_text(&rig, 0), "Second.");
}

#[test]
fn a_refusal_a_cut_off_answer_or_one_outside_the_fields_is_never_used() {
    let fields = r#"fields = { urgency = ["low", "high"], text = "text" }"#;
    let rig = Rig::start(drafting().stage(0, fields).stage(1, "approval = false"));
    let good = r#"{"urgency": "high", "text": "Soon."}"#;
    for (number, bad) in [
        choice(json!({ "finish_reason": "stop", "message": { "content": null, "refusal": "I cannot." } })),
        choice(json!({ "finish_reason": "length", "message": { "content": good } })),
        choice(json!({ "finish_reason": "content_filter", "message": { "content": good } })),
        says(r#"{"urgency": "extreme", "text": "Soon."}"#),
        says(r#"{"urgency": "low"}"#),
        says(r#"{"urgency": "low", "text": 5}"#),
        says("It is urgent."),
        says(" "),
    ]
    .into_iter()
    .enumerate()
    {
        rig.crm.on_write.usually(bad);
        let operation = rig.reach(&rig.begin(&event(format!("K{number}x"))), "needs_review");
        assert_eq!(operation["stages"][0]["fields"], json!({ "urgency": null, "text": null }), "answer {number}");
    }
    assert_eq!(rig.settled_effects().1, 0);
    rig.crm.on_write.usually(says(good));
    rig.reach(&rig.begin(&event("good")), "completed");
    assert_eq!(mail_text(&rig, 0), "Soon.");
}

#[test]
fn a_condition_or_a_recipient_that_rests_on_a_model_needs_an_approval_too() {
    let plain =
        || drafting().stage(1, r#"text = "Hello""#).workflow(r#"values = { desk = "stages.task.fields.text" }"#);
    for (lines, state) in [
        ("", "completed"),
        (r#"when = "stages.task.fields.text == 'sales'""#, "awaiting_approval"),
        (r#"to = "{{ values.desk }}@example.com""#, "awaiting_approval"),
        ("to = \"{{ stages['task'].fields.text }}@example.com\"\napproval = \"1 > 2\"", "awaiting_approval"),
    ] {
        let rig = Rig::start(plain().stage(1, lines));
        rig.crm.on_write.usually(says("sales"));
        rig.reach(&rig.begin(&event("S-1")), state);
    }
}

#[test]
fn reasoning_and_a_fence_around_the_answer_are_left_out() {
    let rig = Rig::start(drafting().stage(0, r#"fields = { text = "text" }"#).stage(1, "approval = false"));
    rig.crm.on_write.usually(says("<think>They seem cross.</think>\n```json\n{\"text\": \"Sorry.\"}\n```"));
    rig.reach(&rig.begin(&event("S-1")), "completed");
    assert_eq!(mail_text(&rig, 0), "Sorry.");
}

#[test]
fn a_person_who_answers_for_the_model_keeps_to_its_fields() {
    let rig =
        Rig::start(drafting().stage(0, r#"fields = { topic = ["repair", "other"], text = "text", cost = "number" }"#));
    rig.crm.on_write.usually(says("No idea."));
    let id = rig.begin(&event("S-1"));
    rig.reach(&id, "needs_review");
    let (ops, fill_in) = (rig.sign_in("ops"), action(&id, "task", "fill-in"));
    assert_says(&ops.get(&fill_in).text(), &["Answer: Thank you."]);
    for unfit in [("kept.topic", "Reparación"), ("kept.cost", "a lot")] {
        assert_ne!(ops.submit(&fill_in, &[unfit]).status, 303);
    }
    ops.submit(&fill_in, &[("kept.topic", "repair"), ("kept.text", "Soon."), ("kept.cost", "12.5")]).expect(303);
    let fields = &rig.reach(&id, "awaiting_approval")["stages"][0]["fields"];
    assert_eq!(*fields, json!({ "topic": "repair", "text": "Soon.", "cost": 12.5 }));
}
