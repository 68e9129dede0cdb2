//! Stages that name who approves them.

use super::*;

fn naming(names: &str) -> Setup {
    two_teams().stage(1, &format!("approvers = {names}"))
}

#[test]
fn only_a_named_approver_answers_for_a_stage() {
    let rig = Rig::start(naming("['Ana']"));
    let [ana, other] = ["ana", "luis"].map(|name| member(&rig, name, "approver", "north"));
    let id = rig.begin(&event("N-1"));
    rig.reach(&id, "awaiting_approval");
    let form = ana.get(&action(&id, "mail", "approve")).form(&action(&id, "mail", "approve")).unwrap();
    let csrf = other.get("/account").attributes("[name=csrf]", "value").remove(0);
    for name in ["approve", "reject"] {
        let path = action(&id, "mail", name);
        assert!(other.get(&path).form(&path).is_none());
        let refused = other.send(&Form { action: path, ..form.clone() }, &[("csrf", &csrf), ("note", "No.")]);
        assert!(refused.expect(409).text().contains("names other people"));
    }
    assert!(other.get("/bulk?action=approve").form("/bulk").is_none());
    assert_eq!(rig.settled_effects(), (1, 0));

    ana.send(&form, &[]).expect(303);
    rig.reach(&id, "completed");
    assert_eq!(rig.effects(), (1, 1));
    shows(&other.get("/workflows/campaign"), &["Only these people can approve it: ana", "Team: north"], &[]);
    let explained = rig.run(&["check", "--offline"]).ok();
    assert!(explained.contains("Only ana can approve mail") && explained.contains("the team north"), "{explained}");
}

#[test]
fn an_unused_approval_stops_counting_when_its_approver_is_unnamed_or_leaves_the_team() {
    let rig = Rig::start(naming("['ana', 'luis']"));
    let [ana, luis] = ["ana", "luis"].map(|name| member(&rig, name, "approver", "north"));
    let (ops, ids) = (rig.sign_in("ops"), rig.begin_many(2));
    ops.submit("/destinations/mail/pause", &[]).expect(303);
    for (id, approver) in ids.iter().zip([ana, luis]) {
        rig.reach(id, "awaiting_approval");
        approver.submit(&action(id, "mail", "approve"), &[]).expect(303);
    }
    rig.reload(|setup| setup.stage(1, "approvers = ['luis']"));
    rig.until_count(1, "state = 'awaiting_approval'");
    rig.run(&["user", "teams", "luis", "--team", "south"]).ok();
    rig.until_count(2, "state = 'awaiting_approval'");
    ops.submit("/destinations/mail/unpause", &[]).expect(303);
    assert_eq!(rig.settled_effects(), (2, 0));
}

#[test]
fn a_stage_that_was_renamed_keeps_its_approvers_for_open_operations() {
    let rig = Rig::start(naming("'ana'"));
    shows(&rig.sign_in("ops").get("/workflows/campaign"), &["no active account with that role in this team: ana"], &[]);
    let id = rig.begin(&event("N-1"));
    rig.reach(&id, "awaiting_approval");
    rig.reload(|setup| setup.stage(1, "name = 'letter'"));
    let path = action(&id, "mail", "approve");
    assert!(rig.sign_in("approver").get(&path).form(&path).is_none());
    assert!(member(&rig, "ana", "approver", "north").get(&path).form(&path).is_some());
}

#[test]
fn mistaken_teams_and_approvers_are_named() {
    for (setup, words) in [
        (naming("[]"), "nobody could approve"),
        (naming("'ana, luis'"), "by itself"),
        (two_teams().set("workflows.campaign", "team = 'north/east'"), "a team's name has"),
        (two_teams().set("workflows.campaign", "team = ['north']"), "team"),
    ] {
        let problem = Rig::new(setup).run(&["check", "--offline"]).failed();
        assert!(problem.contains(words), "{problem}");
    }
}
