//! Invitations and resets.

use crate::support::*;

const NEW_PASSWORD: &str = "una contraseña más larga";
const CHOSEN: Pairs = &[("password", NEW_PASSWORD), ("again", NEW_PASSWORD)];

pub fn path_of(link: &str) -> String {
    link.trim()[link.find("/welcome").unwrap()..].to_owned()
}

fn reset_link(admin: &Browser) -> String {
    path_of(&admin.submit("/people/accounts/ops/password", &[]).expect(200).texts("#link")[0])
}

fn signs_in(rig: &Rig, name: &str, password: &str) -> bool {
    rig.browser().submit("/login", &[("username", name), ("password", password)]).status == 303
}

#[test]
fn an_invitation_survives_being_opened_and_works_once() {
    let rig = Rig::start(Setup::default());
    let admin = rig.sign_in("admin");
    assert!(admin.get("/people/new").texts("[type=password]").is_empty());
    let fields = [("name", "new"), ("email", "new@example.com")];
    let link = path_of(&admin.submit("/people/new", &fields).expect(200).texts("#link")[0]);
    assert!(!signs_in(&rig, "new", PASSWORD) && !signs_in(&rig, "new", ""));

    let stored = || {
        ["accounts", "account_links", "audit", "sign_ins"].map(|table| rig.db.rows(&format!("SELECT * FROM {table}")))
    };
    let before = stored();
    for method in ["GET", "HEAD", "GET"] {
        rig.browser().request(method, &link, &[], b"").expect(200);
    }
    let (person, other) = (rig.browser(), rig.browser());
    person.submit(&link, &[("password", "short"), ("again", "short")]).expect(422);
    person.submit(&link, &[("password", NEW_PASSWORD), ("again", PASSWORD)]).expect(422);
    assert_eq!(stored(), before);
    let token = link.split_once('=').unwrap().1;
    assert!(!format!("{before:?}{}", rig.log()).contains(token));

    let late = other.get(&link).form("/welcome").unwrap();
    assert!(person.follow(person.submit(&link, CHOSEN)).expect(200).text().contains("Your password is saved"));
    other.send(&late, &[("password", PASSWORD), ("again", PASSWORD)]).expect(409);
    assert!(signs_in(&rig, "new", NEW_PASSWORD));
}

#[test]
fn a_script_may_post_only_the_fields_that_the_first_release_had() {
    let rig = Rig::start(Setup::default());
    let admin = rig.sign_in("admin");
    let post = |path: &str, fields: Pairs| {
        let token = admin.get("/people/new").attributes("main [name=csrf]", "value").remove(0);
        admin.post_form(path, &[fields, &[("csrf", &token)]].concat()).expect(303)
    };
    post("/people/new", &[("name", "new"), ("email", "new@example.com"), ("role", "manager"), ("password", PASSWORD)]);
    assert!(signs_in(&rig, "new", PASSWORD));
    post("/people/accounts/new/password", &[("password", NEW_PASSWORD)]);
    post("/people/accounts/new", &[("email", "new@example.com"), ("role", "operator")]);
    post("/people/accounts/new/disable", &[]);
    assert!(!signs_in(&rig, "new", NEW_PASSWORD));
    post("/people/accounts/new/enable", &[]);
    assert!(signs_in(&rig, "new", NEW_PASSWORD));
    post("/account", &[("language", "en"), ("time_zone", "Europe/Madrid"), ("theme", "dark")]);
    for (switch, paused) in [("pause", 1), ("pause", 1), ("unpause", 0)] {
        post(&format!("/destinations/crm/{switch}"), &[]);
        assert_eq!(rig.db.count("pauses WHERE paused"), paused);
    }
}

#[test]
fn a_reset_changes_nothing_until_it_is_used_and_then_ends_every_sign_in() {
    let rig = Rig::start(Setup::default());
    let ops = rig.sign_in("ops");
    let link = reset_link(&rig.sign_in("admin"));
    assert!(signs_in(&rig, "ops", PASSWORD) && ops.get("/").status == 200);
    rig.browser().submit(&link, CHOSEN).expect(303);
    ops.get("/").expect(303);
    assert!(signs_in(&rig, "ops", NEW_PASSWORD) && !signs_in(&rig, "ops", PASSWORD));
    assert_eq!(
        rig.db
            .count("audit WHERE subject = 'ops' AND (action, actor) IN (('make_link', 'admin'), ('use_link', 'ops'))"),
        2
    );
}

#[test]
fn a_link_ends_with_a_newer_one_a_change_of_the_account_or_three_days() {
    let rig = Rig::start(Setup::default());
    let admin = rig.sign_in("admin");
    let ends_with = |change: &dyn Fn()| {
        let link = reset_link(&admin);
        rig.browser().get(&link).expect(200);
        change();
        rig.browser().get(&link).expect(409);
    };
    ends_with(&|| drop(reset_link(&admin)));
    ends_with(&|| drop(admin.submit("/people/accounts/ops", &[("email", "right@example.com")])));
    ends_with(&|| drop(rig.run_with_input(&["user", "password", "ops", "--password-stdin"], PASSWORD).ok()));
    ends_with(&|| {
        rig.run(&["user", "disable", "ops"]).ok();
        assert!(rig.run(&["user", "link", "ops"]).failed().contains("disabled"));
        rig.run(&["user", "enable", "ops"]).ok();
    });
    ends_with(&|| rig.db.set_clock(&(chrono::Utc::now() + chrono::TimeDelta::hours(73)).to_rfc3339()));
}

#[test]
fn an_admins_links_end_for_good_with_their_role_their_account_or_a_reset_of_it() {
    let rig = Rig::start(Setup::default());
    let admin = rig.sign_in("admin");
    rig.account("ops");
    let kept = path_of(&admin.submit("/people/new", &[("name", "new"), ("email", "n@example.com")]).texts("#link")[0]);
    let ends_with = |maker: &str, change: &dyn Fn(&str)| {
        let link = reset_link(&rig.sign_in(maker));
        rig.browser().get(&link).expect(200);
        change(maker);
        rig.browser().get(&link).expect(409);
    };
    ends_with("admin2", &|it| {
        drop(admin.submit(&format!("/people/accounts/{it}"), &[("role", "manager")]).expect(303))
    });
    ends_with("admin3", &|it| drop(["disable", "enable"].map(|verb| rig.run(&["user", verb, it]).ok())));
    ends_with("admin4", &|it| drop(rig.run_with_input(&["user", "password", it, "--password-stdin"], PASSWORD).ok()));
    rig.browser().get(&kept).expect(200);
}
