//! What `check` learns from a live account.

use super::{stand_ins::*, *};

fn check(crm: &StandIn, setup: Setup) -> Ran {
    let ran = Rig::new(setup).run(&["check"]);
    assert_eq!(crm.creates(), 0);
    assert!(!format!("{ran:?}").contains(KEY));
    ran
}

#[test]
fn a_sound_account_passes_and_a_wrong_key_or_a_missing_field_does_not() {
    for vendor in VENDORS {
        let crm = StandIn::start(vendor);
        let report = check(&crm, crm.setup()).ok();
        assert!(report.contains("accepts the credentials") && !report.contains("not checked"), "{report}");
        assert!(check(&crm, crm.setup_with_wrong_key()).failed().contains("signing in failed"));
        crm.account().field = Field::Missing;
        let complaint = check(&crm, crm.setup()).failed();
        assert!(complaint.contains("does not exist") || complaint.contains("Not existing attribute"), "{complaint}");
    }
}

#[test]
fn a_declared_uniqueness_must_be_real() {
    for vendor in [&SALESFORCE, &HUBSPOT] {
        let crm = StandIn::start(vendor);
        let declared = || crm.setup().crm("unique_reference = true");
        assert!(check(&crm, declared()).failed().contains("it is not unique"));
        crm.account().field = Field::Unique;
        assert!(check(&crm, declared()).ok().contains("it is unique, as declared"));
        assert!(check(&crm, crm.setup()).ok().contains("declare `unique_reference`"));
    }
}

#[test]
fn a_filter_that_is_ignored_is_a_problem() {
    let crm = StandIn::start(&REDMINE);
    crm.account().field = Field::Restricted;
    assert!(check(&crm, crm.setup()).failed().contains("it is not searchable"));
    crm.account().tasks.push(json!({}));
    assert!(check(&crm, crm.setup()).failed().contains("its filter is ignored"));
}

#[test]
fn offline_asks_nothing_and_a_service_that_is_down_is_not_called_sound() {
    let rig = Rig::new(Setup::default().crm(LOOKUP));
    rig.run(&["check", "--offline"]).ok();
    assert_eq!(rig.crm.listener.connections(), 0);
    rig.crm.listener.go_down();
    assert!(rig.run(&["check"]).ok().contains("not checked: reaching the service failed"));
}

#[test]
fn no_services_name_is_in_the_engines_code() {
    let names = Vec::from_iter(definition::Preset::names().chain(["sheets"])).join("|");
    let folders = ["crates/engine/src", "crates/outbound/src", "crates/rules/src"];
    let mut grep = std::process::Command::new("grep");
    let found = grep.current_dir(env!("CARGO_MANIFEST_DIR")).args(["-rniwE", &names]).args(folders).output().unwrap();
    assert_eq!((found.status.code(), String::from_utf8_lossy(&found.stdout).as_ref()), (Some(1), ""));
}
