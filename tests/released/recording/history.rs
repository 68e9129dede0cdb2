//! What senders, destinations and people did under the release. An operation's name is its key, if it has its own.

use serde_json::{Value, json};

use crate::{
    released::fixture::{ACCOUNTS, World, post_report, request, text},
    support::*,
};

/// Taken out of the configuration while they have work.
const REMOVED: &str = r#"
[destinations.gone]
kind = "http"
base_url = "$CRM_URL"
retry = { attempts = 3, first = "1h", max = "1h" }
create = { path = "/tasks", id = "/id" }

[workflows.retired]
source = { kind = "bearer", secret = "$SECRET" }
key = ["/request_id"]
stages = [{ name = "task", destination = "slow", body = { ref = "{{ reference }}" } }]
"#;

struct History<'a> {
    rig: &'a Rig,
    world: World,
    ops: Browser,
    approver: Browser,
}

/// Ends with a call under way.
pub fn write(rig: &Rig) -> World {
    rig.db.set_clock("2026-03-02T08:00:00Z");
    rig.account_with("both", &["operator", "approver"]);
    rig.account_with("everything", &["operator", "approver", "manager", "admin"]);
    ACCOUNTS.iter().for_each(|name| rig.account(name));
    rig.run(&["user", "disable", "left"]).ok();
    let mut world = World::default();
    world.tokens.insert("tests".into(), rig.token().into());
    for name in ["reader", "revoked"] {
        world.tokens.insert(name.into(), rig.run(&["token", "add", name]).ok().trim().into());
    }
    rig.run(&["token", "revoke", "revoked"]).ok();
    rig.reconfigure(|setup| setup.append(REMOVED).set("workflows.patient.stages.0", r#"destination = "gone""#));
    rig.serve();

    let mut history = History { rig, world, ops: rig.sign_in("ops"), approver: rig.sign_in("approver") };
    history.left_behind();
    history.compared();
    history.mailed();
    history.failed();
    history.questioned();
    history.approvals();
    history.paused();
    history.under_way();
    history.world.cookies = rig.sign_in("everything").cookies.into_inner().unwrap();
    assert_eq!(rig.db.count("operations"), history.world.operations.len() as i64, "each has a name");
    history.world
}

fn with(mut event: Value, pointer: &str, value: impl Into<Value>) -> Value {
    *event.pointer_mut(pointer).unwrap() = value.into();
    event
}

fn busy() -> CrmMove {
    CrmMove::Refuse(Answer::status(429))
}

impl History<'_> {
    /// Waits for a state or a reason.
    #[track_caller]
    fn wait(&self, id: &str, end: &str) -> Value {
        self.rig.reach_where(id, end, |operation| operation["state"] == end || operation["reason"] == end)
    }

    #[track_caller]
    fn name(&mut self, name: &str, id: &str, end: &str) -> String {
        self.wait(id, end);
        self.world.operations.insert(name.into(), id.into());
        id.into()
    }

    #[track_caller]
    fn deliver(&mut self, workflow: &str, name: &str, event: Value, end: &str) -> String {
        let reply = self.rig.server().try_deliver(workflow, &event).unwrap().expect(200).json();
        if !event["request_id"].is_null() && workflow != "retired" {
            self.world.events.push((workflow.into(), event));
        }
        self.name(name, text(&reply["operation"]["id"]), end)
    }

    #[track_caller]
    fn begin(&mut self, workflow: &str, key: &str, end: &str) -> String {
        self.deliver(workflow, key, request(key), end)
    }

    #[track_caller]
    fn fail(&mut self, workflow: &str, key: &str, moves: &[CrmMove], end: &str) -> String {
        let writes = self.rig.crm.writes().len() + moves.len();
        self.rig.crm.on_write.next(moves.to_vec());
        let id = self.begin(workflow, key, end);
        until("the faults", || self.rig.crm.writes().len() >= writes);
        id
    }

    /// As `ops`. Gives the id of the operation that the console goes on to.
    #[track_caller]
    fn act(&self, id: &str, action: &str, fields: Pairs) -> String {
        let reply = self.ops.submit(&format!("/operations/{id}/{action}"), fields);
        self.ops.follow(reply).path.trim_start_matches("/operations/").into()
    }

    #[track_caller]
    fn approve(&self, id: &str, stage: &str) {
        self.approver.submit(&action(id, stage, "approve"), &[]).expect(303);
    }

    fn conflict(&self, workflow: &str, key: &str, pointer: &str, value: impl Into<Value>) {
        self.rig.server().try_deliver(workflow, &with(request(key), pointer, value)).unwrap().expect(422);
    }

    fn report(&self, key: &str, report: Report) -> String {
        self.rig.mail.messages().last().unwrap().report(&format!("{key}@example.org"), report)
    }

    fn left_behind(&mut self) {
        self.fail("retired", "workflow-removed", &[busy()], "in_progress");
        self.fail("patient", "destination-removed", &[busy()], "in_progress");
        self.begin("guarded", "unclaimed", "received");
        self.rig.settled_effects();
        self.rig.reconfigure(|setup| {
            let setup = setup.without("workflows.retired").without("destinations.gone");
            setup.set("workflows.patient.stages.0", r#"destination = "slow""#)
        });
        self.rig.server().terminate();
        self.rig.db.shift_clock("2 hours");
        self.rig.serve();
        for name in ["workflow-removed", "destination-removed", "unclaimed"] {
            self.wait(&self.world.operations[name], &name.replace('-', "_"));
        }
    }

    fn compared(&mut self) {
        let [deleted, doubled] = ["contradicted", "doubled"].map(|key| self.begin("campaign", key, "completed"));
        let task = |id| self.rig.operation(id)["stages"][0].take();
        self.rig.crm.delete(text(&task(&deleted)["external_id"]));
        self.rig.crm.insert(text(&task(&doubled)["reference"]), json!({}));
        assert_eq!(self.rig.run(&["reconcile", "--hold"]).code, Some(1));
        self.wait(&deleted, "contradicted");
        self.wait(&doubled, "doubled");
    }

    fn mailed(&mut self) {
        let id = self.begin("campaign", "completed", "completed");
        self.world.late_bounce = self.report("completed", Report::Failed);
        self.rig.deliver(&request("completed")).expect(200);
        self.rig.deliver(&with(request("ignored"), "/message", "Ignore me.")).expect(200);
        self.act(&id, "note", &[("note", "She called to say “gracias”.")]);
        self.rig.api().post_json(&format!("/operations/{id}/notes"), &json!({ "text": "A program's note." }));
        self.begin("campaign", "delivered", "completed");
        post_report(self.rig, &self.report("delivered", Report::Delivered));
        let stranger = self.report("stranger", Report::Failed).replace("cst-", "other-");
        assert_eq!(post_report(self.rig, &stranger).json()["receipts"][0]["matched"], false);
        self.begin("campaign", "erased", "completed");
        self.rig.run(&["erase", "--workflow", "campaign", "--contact", "C-erased"]).ok();

        self.bounce("bounced");
        let id = self.bounce("reissued");
        let new = self.act(&id, "reissue", &[("data.contact.email", "reissue@example.org")]);
        self.name("reissue", &new, "awaiting_approval");
        let id = self.bounce("reissued-to-new-contact");
        let fields = [("data.contact.id", "C-new-in-reissue"), ("data.contact.email", "new-in-reissue@example.org")];
        let new = self.act(&id, "reissue", &fields);
        self.name("reissue-with-new-contact", &new, "awaiting_approval");
        self.approve(&new, "mail");
        self.wait(&new, "completed");
    }

    fn bounce(&mut self, key: &str) -> String {
        let id = self.begin("campaign", key, "completed");
        post_report(self.rig, &self.report(key, Report::Failed));
        self.wait(&id, "bounced");
        id
    }

    fn failed(&mut self) {
        let refusal = [CrmMove::Refuse(Answer::text(422, "The subject is too long"))];
        let id = self.fail("campaign", "refused", &refusal, "refused");
        self.act(&id, "time", &[("minutes", "12")]);
        let id = self.fail("campaign", "cancelled", &refusal, "refused");
        self.act(&id, "cancel", &[("note", "No longer wanted.")]);
        let id = self.fail("campaign", "skipped", &refusal, "refused");
        self.act(&id, "stages/task/resolve", &[("finding", "skip"), ("note", "No task is needed.")]);
        self.wait(&id, "completed");
        let id = self.fail("campaign", "handed-off", &refusal, "refused");
        self.act(&id, "stages/task/hand-off", &[("to", "ops2"), ("note", "Yours today.")]);
        self.fail("campaign", "retries-exhausted", &[busy(), busy()], "retries_exhausted");
        let id = self.fail("campaign", "resumed-in-bulk", &[busy(), busy()], "retries_exhausted");
        self.ops.submit(&format!("/bulk?action=resume&id={id}"), &[("note", "The CRM is back.")]).expect(303);
        self.wait(&id, "completed");

        self.fail("campaign", "found-by-lookup", &[CrmMove::LoseReply], "completed");
        self.fail("campaign", "unknown-task-not-made", &[CrmMove::LoseRequest], "outcome_unknown");
        let id = self.fail("campaign", "attested-absent", &[CrmMove::LoseRequest], "outcome_unknown");
        let absent = [("finding", "not_applied"), ("note", "Searched by hand.")];
        self.rig.sign_in("both").submit(&action(&id, "task", "resolve"), &absent).expect(303);
        self.wait(&id, "awaiting_approval");
        self.rig.mail.on_message.next([MailMove::LoseReply, MailMove::LoseReply]);
        self.begin("campaign", "unknown-mail-sent", "outcome_unknown");
        let id = self.begin("campaign", "attested-sent", "outcome_unknown");
        self.act(&id, "stages/mail/resolve", &[("finding", "applied"), ("note", "It is in the log.")]);
    }

    fn questioned(&mut self) {
        self.begin("reviewed", "conflicts", "awaiting_approval");
        for message in ["A second.", "A third.", "A fourth."] {
            self.conflict("reviewed", "conflicts", "/message", message);
        }
        let id = self.begin("reviewed", "later-data-changed-contact", "awaiting_approval");
        self.conflict("reviewed", "later-data-changed-contact", "/contact", request("later")["contact"].take());
        self.act(&id, "decide", &[("ruling", "correct")]);
        let id = self.begin("campaign", "split-from", "completed");
        self.conflict("campaign", "split-from", "/contact", request("split")["contact"].take());
        let split = self.act(&id, "decide", &[("ruling", "split")]);
        self.name("split", &split, "awaiting_approval");

        let keyless = |key| with(request(key), "/request_id", Value::Null);
        self.deliver("patient", "no-key", keyless("no-key"), "no_key");
        let id = self.deliver("campaign", "copy", keyless("completed"), "no_key");
        self.act(&id, "decide", &[("ruling", "copy"), ("of", &self.world.operations["completed"])]);
        self.deliver("campaign", "similar-key", request("Delivered"), "similar_key");
        let id =
            self.deliver("campaign", "go-ahead", with(request("go-ahead"), "/request_id", "Bounced"), "similar_key");
        self.act(&id, "decide", &[("ruling", "go_ahead")]);
        self.wait(&id, "awaiting_approval");

        let incomplete = |key| with(request(key), "/contact/email", "not an address");
        self.deliver("campaign", "missing-data", incomplete("missing-data"), "missing_data");
        let id = self.deliver("campaign", "supplied-new-contact", incomplete("supplied-new-contact"), "missing_data");
        self.act(&id, "decide", &[("data.contact.id", "C-supplied"), ("data.contact.email", "supplied@example.org")]);
        self.wait(&id, "completed");
    }

    fn approvals(&mut self) {
        self.begin("reviewed", "awaiting-approval", "awaiting_approval");
        let id = self.begin("reviewed", "rejected", "awaiting_approval");
        self.approver.submit(&action(&id, "mail", "reject"), &[("note", "Too curt.")]).expect(303);
        let id = self.begin("reviewed", "edited-by-two", "awaiting_approval");
        let edit = action(&id, "mail", "edit");
        self.approver.submit(&edit, &[("to", "someone-else@example.org")]).expect(303);
        self.rig.sign_in("approver2").submit(&edit, &[("subject", "Request, edited")]).expect(303);
        let id = self.begin("reviewed", "drafted", "awaiting_approval");
        let draft = json!({ "content": { "text": "A model wrote this.", "html": null }, "note": "Shorter." });
        self.rig.api().post_json(&action(&id, "mail", "versions"), &draft).expect(201);
    }

    fn paused(&mut self) {
        let id = self.fail("archive", "waiting-in-bulk", &[busy(), busy()], "retries_exhausted");
        self.rig.settled_effects();
        for destination in ["paused-crm", "paused-mail"] {
            self.ops.submit(&format!("/destinations/{destination}/pause"), &[]).expect(303);
        }
        self.ops.submit(&format!("/bulk?action=resume&id={id}"), &[]).expect(303);
        self.begin("archive", "received", "received");
        let id = self.begin("newsletter", "approved-unsent", "awaiting_approval");
        self.approve(&id, "mail");
    }

    fn under_way(&mut self) {
        self.fail("patient", "retrying", &[busy()], "in_progress");
        self.rig.crm.on_search.usually(SearchMove::Answer(Answer::status(500)));
        self.fail("patient", "reconciling-task-made", &[CrmMove::LoseReply], "reconciling");
        self.fail("patient", "reconciling-task-not-made", &[CrmMove::LoseRequest], "reconciling");
        let id = self.begin("guarded", "reserved-by-caller", "received");
        self.begin("guarded", "awaiting-caller", "received");
        let busy = "operations WHERE due_at < db_now() + interval '1 minute' AND queue NOT LIKE 'paused-%'";
        until("the worker to rest", || {
            self.rig.db.count(busy) + self.rig.db.count("attempts WHERE ended_at IS NULL") == 0
        });
        self.rig.api().post_json(&action(&id, "task", "reserve"), &json!({})).expect(201);
        let tasks = self.rig.crm.task_count();
        self.fail("campaign", "in-flight", &[CrmMove::Hang], "in_progress");
        self.fail("keyed", "in-flight-under-key", &[CrmMove::Hang], "in_progress");
        until("their tasks", || self.rig.crm.task_count() == tasks + 2);
    }
}
