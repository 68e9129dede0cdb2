use std::collections::BTreeSet;

use messages::Translate;
use rules::{Action, Language};
use store::{accounts::AccountChange, bulk::JobChange};
use strum::VariantArray;

use super::scene::*;
use crate::support::*;

#[test]
fn the_trail_says_who_did_what_and_why_and_can_be_filtered() {
    let rig = Rig::start(Setup::default());
    let ids = outage(&rig, 2);
    rig.account("admin");
    rig.db.set_clock("2031-03-03T23:30:00Z");
    let (ops, admin) = (rig.sign_in("ops"), rig.sign_in("admin"));
    ops.submit(&format!("/operations/{}/cancel", ids[0]), &[("note", "Asked <twice>")]).expect(303);
    admin.submit("/destinations/crm/pause", &[]).expect(303);

    let rows = |query: &str| admin.get(&format!("/audit?{query}")).expect(200).texts("tbody tr");
    let cancelled = rows("actor=ops");
    assert_eq!(cancelled.len(), 1);
    assert!(
        cancelled[0].starts_with("3 Mar, 23:3") && cancelled[0].ends_with("ops Cancelled S-0 Asked <twice>"),
        "{cancelled:?}"
    );
    assert_eq!([rows("action=cancel"), rows("q=+s-0+"), rows("actor=OPS")], [0, 1, 2].map(|_| cancelled.clone()));
    assert_eq!([rows("q=crm").len(), rows("q=S-1").len(), rows("q=%00").len()], [1, 0, 0]);
    assert_eq!(rows("from=2031-03-03&to=2031-03-03").len(), 2);
    admin.submit("/account", &[("time_zone", "Europe/Madrid")]).expect(303);
    assert_eq!([rows("from=2031-03-03&to=2031-03-03").len(), rows("from=2031-03-04").len()], [0, 2]);
    assert!(admin.get("/audit?from=yesterday").expect(400).text().contains("“from”"));
}

#[test]
fn pages_neither_skip_nor_repeat_entries_of_one_instant() {
    let rig = Rig::start(Setup::default());
    let ops = rig.sign_in("ops");
    rig.db.execute(
        "INSERT INTO audit (id, at, actor_kind, actor, action, subject) \
         SELECT 'aud_' || n, now(), 'person', 'ops', 'pause', 'd' || n FROM generate_series(1, 120) AS n",
    );
    let (mut seen, mut next) = (Vec::new(), Some("/audit?action=pause".to_owned()));
    while let Some(path) = next {
        let page = ops.get(&path).expect(200);
        seen.extend(page.texts("tbody td:nth-child(4)"));
        next = page.attributes("a[rel=next]", "href").pop();
        ops.submit("/destinations/crm/pause", &[]).expect(303);
    }
    assert_eq!((seen.len(), seen.iter().collect::<BTreeSet<_>>().len()), (120, 120));
}

#[test]
fn postgres_refuses_changes_to_the_trail() {
    let rig = Rig::new(Setup::default());
    rig.account("ops");
    for change in ["UPDATE audit SET actor = 'nobody'", "DELETE FROM audit", "TRUNCATE audit CASCADE"] {
        assert!(rig.db.try_execute(change).unwrap_err().contains("permanent record"), "{change}");
    }
    assert_eq!(rig.db.count("audit WHERE action = 'add_account' AND subject = 'ops' AND actor <> 'nobody'"), 1);
}

#[test]
fn every_audited_action_has_words() {
    let on_operations = Action::VARIANTS.iter().filter(|it| **it != Action::Reserve).map(|it| it.as_str());
    let on_accounts = AccountChange::VARIANTS.iter().map(|it| it.as_str());
    for action in on_operations.chain(on_accounts).chain(JobChange::VARIANTS.iter().map(|it| it.as_str())) {
        assert!(Language::VARIANTS.iter().all(|it| it.has(&format!("audit-action-{action}"))), "{action}");
    }
}

#[test]
fn a_changed_address_shows_its_old_and_new_value() {
    let rig = Rig::start(Setup::default());
    let admin = rig.sign_in("admin");
    admin.submit("/people/accounts/ops", &[("email", "desk@example.org")]).expect(303);
    let rows = admin.get("/audit?action=set_email").texts("tbody tr");
    assert!(rows[0].ends_with("admin Changed a mail address: ops@example.com → desk@example.org ops"), "{rows:?}");
}

#[test]
fn a_tokens_acts_are_not_filed_under_a_person_of_the_same_name() {
    let rig = Rig::start(Setup::default());
    let (person, id) = (rig.sign_in("tests"), outage(&rig, 1).remove(0));
    rig.api()
        .post_json(&format!("/operations/{id}/notes"), &serde_json::json!({ "text": "Of the program." }))
        .expect(201);
    person.submit(&format!("/operations/{id}/note"), &[("note", "Of the person.")]).expect(303);
    let notes = |actor: &str| person.get(&format!("/audit?actor={actor}")).texts("tbody td:last-child");
    assert_eq!([notes("tests"), notes("token:tests")], [["Of the person."], ["Of the program."]]);
    let menu = person.get("/audit").texts("[name=actor] option[value$=tests]");
    assert_eq!(menu, ["tests", "tests (software)"]);
}
