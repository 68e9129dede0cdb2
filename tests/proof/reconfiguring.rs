//! A changed configuration neither strands nor silently alters an open operation.

use crate::support::*;

type Change = fn(Setup) -> Setup;

const SLOW_RETRY: &str = r#"retry = { attempts = 3, first = "1h", max = "1h" }"#;

/// An operation that waits an hour to try its first stage again.
fn waiting(setup: Setup) -> (Rig, String) {
    let rig = Rig::start(setup.crm(SLOW_RETRY));
    rig.crm.on_write.next([CrmMove::Refuse(Answer::status(429))]);
    let id = rig.begin(&event("S-100"));
    assert_eq!(rig.settled_effects(), (0, 0));
    (rig, id)
}

fn renamed(setup: Setup) -> Setup {
    Setup::whole(&setup.text.replace("workflows.campaign", "workflows.spring"))
}

#[test]
fn an_operation_keeps_the_stages_and_the_words_that_it_began_with() {
    let (rig, id) = waiting(Setup::default());
    rig.reconfigure(|setup| {
        setup.stage(0, r#"body = { subject = "New", ref = "{{ reference }}" }"#).without("workflows.campaign.stages.1")
    });
    rig.restart();
    rig.db.shift_clock("1 hour");
    rig.reach(&id, "completed");
    assert_eq!(rig.crm.tasks()[0].body["subject"], "Call Begoña Muñoz");
    assert_eq!(rig.mail.messages()[0].subject(), "Request S-100");
    rig.reach(&rig.begin(&event("S-101")), "completed");
    assert_eq!((rig.effects(), &rig.crm.tasks()[1].body["subject"]), ((2, 1), &"New".into()));
}

#[test]
fn a_removed_destination_or_workflow_holds_its_operations_until_it_is_back() {
    let removals: [(Change, &str); 2] = [
        (
            |it| Setup::whole(&it.text.replace("destinations.crm", "destinations.new").replace("\"crm\"", "\"new\"")),
            "destination_removed",
        ),
        (|it| it.without("workflows"), "workflow_removed"),
    ];
    for (remove, reason) in removals {
        let (rig, id) = waiting(Setup::default());
        rig.reconfigure(remove);
        rig.restart();
        rig.held(&id, reason);
        rig.reconfigure(|_| Setup::default());
        rig.restart();
        rig.sign_in("ops").submit(&action(&id, "task", "resume"), &[]).expect(303);
        rig.reach(&id, "completed");
        assert_eq!(rig.effects(), (1, 1));
    }
}

#[test]
fn a_protection_declared_after_a_send_does_not_cover_it() {
    let rig = Rig::start(Setup::default());
    rig.crm.on_write.next([CrmMove::Hang]);
    let id = rig.begin(&event("S-100"));
    until("the task", || rig.crm.task_count() == 1);
    rig.reconfigure(|setup| setup.crm(IDEMPOTENCY));
    rig.restart();
    rig.db.shift_clock("1 minute");
    rig.held(&id, "outcome_unknown");
    assert_eq!(rig.crm.writes().len(), 1);
}

#[test]
fn a_changed_key_is_refused_until_it_is_confirmed() {
    let rig = Rig::start(Setup::default());
    rig.kill();
    rig.reconfigure(|setup| setup.workflow(r#"key = ["/contact/id"]"#));
    let refusal = rig.run(&["serve"]).failed();
    assert!(
        ["/request_id", "/contact/id", "--confirm-key campaign"].iter().all(|it| refusal.contains(it)),
        "{refusal}"
    );
    let log = rig.folder.path().join("log");
    let mut command = Process::command(BINARY.as_str());
    let command = command.current_dir(rig.folder.path()).env("DATABASE_URL", &rig.db.url);
    let confirmed = Process::spawn(command.args(["serve", "--confirm-key", "campaign"]), &log);
    until("the new key to be on record", || rig.db.value("SELECT key_spec FROM workflows") == r#"["/contact/id"]"#);
    confirmed.kill();
    rig.serve();
}

#[test]
fn a_renamed_workflow_is_refused_until_it_keeps_its_id() {
    let rig = Rig::start(Setup::default());
    let id = rig.begin(&event("S-100"));
    rig.reach(&id, "completed");
    rig.kill();
    rig.reconfigure(renamed);
    assert!(rig.run(&["serve"]).failed().contains(r#"add id = "campaign" to [workflows.spring]"#));
    rig.reconfigure(|setup| setup.set("workflows.spring", r#"id = "campaign""#));
    let again = rig.serve().try_deliver("spring", &event("S-100")).unwrap().json();
    assert_eq!(
        [&again["outcome"], &again["operation"]["id"], &again["operation"]["workflow"]],
        ["duplicate", &id, "spring"]
    );
    assert_eq!(rig.settled_effects(), (1, 1));
}
