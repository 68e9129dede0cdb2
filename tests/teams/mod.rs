//! Several teams on one installation.

mod approvers;
mod managing;
mod outsider;
mod sharing;

use serde_json::{Value, json};

use crate::support::*;

const EVERY_ROLE: &str = "operator,approver,manager,admin";

/// `campaign` is north's and `parcels` is south's. They share the CRM.
fn two_teams() -> Setup {
    let parcels = r#"team = " South "
        source = { kind = "bearer", secret = "$SECRET" }
        key = ["/request_id"]
        contact = "/contact/id"
        stages = [{ name = "task", destination = "crm", body = { ref = "{{ reference }}" } }]"#;
    Setup::default().set("workflows.campaign", "team = 'north'").set("workflows.parcels", parcels)
}

#[track_caller]
fn join(rig: &Rig, name: &str, roles: &str, teams: &str) {
    rig.account_in(name, &[roles], &[teams]);
}

#[track_caller]
fn member(rig: &Rig, name: &str, roles: &str, teams: &str) -> Browser {
    join(rig, name, roles, teams);
    rig.sign_in(name)
}

/// Its paths begin at the root.
fn token_of(rig: &Rig, team: &str) -> Browser {
    let token = rig.run(&["token", "add", &format!("bot-{team}"), "--scope", "automate", "--team", team]).ok();
    rig.browser().with_header("Authorization", &format!("Bearer {}", token.trim()))
}

/// Held, since the CRM refuses it.
fn refused_in(rig: &Rig, workflow: &str, key: &str) -> String {
    rig.crm.on_write.next([CrmMove::Refuse(Answer::text(422, format!("No room for {key}")))]);
    let id = rig.begin_in(workflow, &event(key));
    rig.held(&id, "refused");
    id
}

#[track_caller]
fn shows(page: &Reply, present: &[&str], absent: &[&str]) {
    assert_eq!(page.status, 200, "{}: {}", page.path, page.text());
    present.iter().for_each(|it| assert!(page.body.contains(it), "{} lacks {it}: {}", page.path, page.text()));
    absent.iter().for_each(|it| assert!(!page.body.contains(it), "{} shows {it}: {}", page.path, page.body));
}
