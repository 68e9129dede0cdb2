//! Who gives people and tokens their teams.

use definition::{Config, Membership};

use super::*;

fn teams_of(rig: &Rig, table: &str, name: &str) -> Value {
    rig.db.value(&format!("SELECT to_json(teams) FROM {table} WHERE name = '{name}'"))
}

#[test]
fn an_admin_with_teams_manages_only_those_and_widens_nobody() {
    let rig = Rig::start(two_teams());
    let admin = member(&rig, "sara", "admin", "south");
    for (name, teams) in [("sam", "south"), ("nora", "north"), ("bea", "north,south")] {
        join(&rig, name, "operator", teams);
    }
    assert_eq!(admin.get("/people").texts("tbody th"), ["sam", "sara"]);
    for name in ["nora", "bea", "ops"] {
        admin.get(&format!("/people/accounts/{name}/password")).expect(404);
    }
    for wider in ["north", "*"] {
        let (team, person) = (("team", wider), [("name", "new"), ("email", "new@example.com")]);
        admin.submit("/people/accounts/sam", &[team]).expect(422);
        admin.submit("/people/accounts/sara", &[team]).expect(422);
        admin.submit("/people/new", &[&person[..], &[team]].concat()).expect(422);
        admin.submit("/people/tokens", &[("name", "new"), team]).expect(422);
    }
    assert_eq!(rig.db.count("accounts WHERE name = 'new' OR name IN ('sam', 'sara') AND teams <> '{south}'"), 0);

    // A script that knows nothing of teams gives the admin's own, and changes none.
    let without_teams = |path: &str, fields: Pairs| {
        let mut form = admin.get(path).form(path).unwrap();
        form.fields.retain(|(name, _)| name != "team");
        assert!(admin.send(&form, fields).status < 400);
    };
    without_teams("/people/new", &[("name", "new"), ("email", "new@example.com")]);
    without_teams("/people/tokens", &[("name", "new")]);
    without_teams("/people/accounts/sam", &[("email", "samuel@example.com")]);
    for (table, name) in [("accounts", "new"), ("tokens", "new"), ("accounts", "sam")] {
        assert_eq!(teams_of(&rig, table, name), json!(["south"]));
    }
    shows(&admin.get("/audit"), &["samuel@example.com"], &["nora", "north"]);
}

#[test]
fn a_link_does_not_outlive_a_change_of_teams() {
    let rig = Rig::start(two_teams());
    let admin = member(&rig, "sara", "admin", "south");
    join(&rig, "sam", "operator", "south");
    admin.submit("/people/accounts/sam/password", &[]).expect(200);
    assert_eq!(rig.db.count("account_links"), 1);
    rig.run(&["user", "teams", "sam", "--all"]).ok();
    assert_eq!((rig.db.count("account_links"), teams_of(&rig, "accounts", "sam")), (0, json!([])));
}

#[test]
fn teams_are_chosen_outright_and_one_admin_keeps_them_all() {
    let rig = Rig::start(two_teams());
    let admin = rig.sign_in("admin");
    join(&rig, "sara", "admin", "south");
    let person = [("name", "new"), ("email", "new@example.com")];
    assert!(admin.submit("/people/new", &person).expect(422).text().contains("Tick one or more teams"));
    admin.submit("/people/accounts/ops", &[("team", "*"), ("team", "north")]).expect(422);
    admin.submit("/people/accounts/ops", &[("team", "north"), ("team", "south")]).expect(303);
    assert!(admin.get("/audit").text().contains("All teams → north, south"));
    assert!(admin.submit("/people/accounts/admin", &[("team", "north")]).expect(422).text().contains("no admin"));
    assert!(rig.run(&["user", "disable", "admin"]).failed().contains("no admin"));

    let added = rig.run(&["token", "add", "bot", "--team", " North", "--team", "wets"]);
    assert!(added.stderr.contains("no workflow has team = \"wets\"") && !added.stderr.contains("\"north"), "{added:?}");
    assert!(rig.run(&["token", "list"]).ok().contains("bot\tread\tactive\tnorth,wets\n"));
    assert!(rig.run(&["user", "list"]).ok().contains("admin@example.com\tadmin\tactive\n"));
    assert!(rig.run(&["token", "add", "other", "--team", ""]).failed().contains("team"));
    rig.run(&["user", "teams", "ops"]).failed();
}

#[test]
fn a_providers_rules_never_give_one_rules_role_in_anothers_team() {
    let text = r#"[sign_in.providers.acme]
        issuer = "https://acme.example"
        client_id = "constancia"
        access = [
          { group = "north-admins", roles = ["admin", "operator"], teams = ["north"] },
          { group = "north", roles = ["operator"], teams = ["north"] },
          { group = "south", roles = ["operator"], teams = ["South"] },
          { group = "board", roles = ["manager"] },
          { group = "support", roles = ["operator"] },
        ]"#;
    let config = Config::parse(text, "/".as_ref()).unwrap();
    for (groups, expected) in [
        ("north south", "[Operator] north,south"),
        ("north-admins south", "[Operator, Admin] north"),
        ("north board", "[Operator, Manager] north"),
        ("north support", "[Operator] "),
        ("board", "[Manager] "),
        ("strangers", "[] "),
    ] {
        let membership = Membership { domain: None, groups: groups.split(' ').map(str::to_owned).collect() };
        let (roles, teams) = config.sign_in.providers[0].access_of(&membership);
        assert_eq!(format!("{roles:?} {teams}"), expected, "{groups}");
    }
}
