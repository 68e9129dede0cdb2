use super::scene::*;
use crate::support::*;

const NEW_PASSWORD: &str = "una contraseña más larga";

fn signs_in(rig: &Rig, name: &str, password: &str) -> bool {
    rig.browser().submit("/login", &[("username", name), ("password", password)]).status == 303
}

#[test]
fn the_set_up_link_makes_one_account_once() {
    let rig = Rig::new(Setup::default());
    let server = rig.serve();
    let log = rig.log();
    let link = log
        .split_whitespace()
        .find_map(|word| word.strip_prefix(&server.origin).filter(|it| it.starts_with("/setup?")));
    let (link, first, second) = (link.unwrap(), rig.browser(), rig.browser());
    first.get("/setup?token=wrong").expect(409);
    let late = second.get(link).form("/setup").unwrap();
    let fields = |name, again| [("name", name), ("email", "a@example.com"), ("password", PASSWORD), ("again", again)];

    let mistyped = first.submit(link, &fields("admin", "something else entirely")).expect(422);
    assert!(mistyped.text().contains("differ") && !mistyped.body.contains(PASSWORD));
    let page = first.follow(first.send(&mistyped.form("/setup").unwrap(), &fields(" Admin ", PASSWORD))).expect(200);
    assert!(page.texts("tbody tr")[0].starts_with("admin a@example.com Operator, Approver, Manager, Admin"));
    second.send(&late, &fields("other", PASSWORD)).expect(409);
    second.get(link).expect(409);
    assert_eq!(rig.db.count("accounts"), 1);
}

#[test]
fn an_admin_adds_a_person_and_changes_their_roles() {
    let rig = Rig::start(Setup::default());
    let admin = rig.sign_in("admin");
    let good = [("name", "Revisión"), ("email", " r@example.com "), ("role", "approver")];
    for (field, bad) in [("name", "two words"), ("name", "OPS"), ("email", "nobody")] {
        let page =
            admin.submit("/people/new", &good.map(|it| if it.0 == field { (field, bad) } else { it })).expect(422);
        assert_eq!(page.attributes("[aria-invalid]", "name"), [field]);
        assert_eq!(page.attributes("input[name=role][checked]", "value"), ["approver"]);
    }
    let link = super::links::path_of(&admin.submit("/people/new", &good).texts("#link")[0]);
    let list = admin.get("/people");
    let path = list.attributes("tbody a", "href").into_iter().find(|path| path.contains("revisi")).unwrap();
    let person = rig.browser();
    person.submit(&link, &[("password", PASSWORD), ("again", PASSWORD)]).expect(303);
    assert!(signs_in(&rig, "revisión", PASSWORD));
    person.get("/people").expect(403);

    admin.submit(&path, &[("role", "admin"), ("email", "nobody")]).expect(422);
    person.get("/people").expect(403);
    admin.submit(&path, &[("role", "admin"), ("role", "manager")]).expect(303);
    person.get("/people").expect(200);
    assert!(
        admin.get("/audit").texts("tbody tr")[0].contains("admin Changed roles: Approver → Manager, Admin revisión")
    );
    admin.get("/people/accounts/nobody%00").expect(404);
}

#[test]
fn disabling_ends_sign_ins_and_frees_cases() {
    let rig = Rig::start(Setup::default());
    let (ops, admin, id) = (rig.sign_in("ops"), rig.sign_in("admin"), outage(&rig, 1).remove(0));
    assert_eq!(rig.operation(&id)["owner"], "ops");
    admin.submit("/people/accounts/ops/disable", &[]).expect(303);
    ops.get("/").expect(303);
    assert!(!signs_in(&rig, "ops", PASSWORD));
    assert!(rig.operation(&id)["owner"].is_null());

    admin.submit("/people/accounts/ops/enable", &[]).expect(303);
    ops.get("/").expect(303);
    assert!(signs_in(&rig, "ops", PASSWORD));
}

#[test]
fn the_last_admin_stays() {
    let rig = Rig::start(Setup::default());
    let admin = rig.sign_in("admin");
    assert!(admin.submit("/people/accounts/admin/disable", &[]).expect(409).text().contains("no admin"));
    assert!(admin.submit("/people/accounts/admin", &[("role", "operator")]).expect(422).text().contains("no admin"));
    admin.get("/people").expect(200);
}

#[test]
fn a_change_of_password_ends_every_sign_in_but_this_one() {
    let rig = Rig::start(Setup::default());
    let (here, elsewhere) = (rig.sign_in("ops"), rig.sign_in("ops"));
    let fields = |current| [("current", current), ("password", NEW_PASSWORD), ("again", NEW_PASSWORD)];
    let wrong = here.submit("/account/password", &fields("not the password")).expect(422);
    assert_eq!(wrong.attributes("[aria-invalid]", "name"), ["current"]);
    here.submit("/account/password", &fields(PASSWORD)).expect(303);
    assert_eq!([here.get("/").status, elsewhere.get("/").status], [200, 303]);
    assert!(signs_in(&rig, "ops", NEW_PASSWORD) && !signs_in(&rig, "ops", PASSWORD));
}

#[test]
fn a_token_is_shown_once_stored_hashed_and_revoked_at_once() {
    let rig = Rig::start(Setup::default());
    let admin = rig.sign_in("admin");
    let token = admin.submit("/people/tokens", &[("name", "n8n")]).expect(200).texts("#token").remove(0);
    let program = rig.browser().with_header("Authorization", &format!("Bearer {token}"));
    program.get("/api/v1/operations").expect(200);
    assert!(!admin.get("/people/tokens").body.contains(&token) && !rig.log().contains(&token));
    assert_eq!(rig.db.count(&format!("tokens WHERE strpos(tokens::text, '{token}') = 0 AND scope = 'read'")), 1);
    admin.submit("/people/tokens", &[("name", "n8n")]).expect(422);

    admin.submit("/people/tokens/n8n/revoke", &[]).expect(303);
    program.get("/api/v1/operations").expect(401);
}

#[test]
fn preferences_belong_to_one_person() {
    let rig = Rig::start(Setup::default());
    let (ops, other) = (rig.sign_in("ops"), rig.sign_in("other"));
    let page =
        ops.follow(ops.submit("/account", &[("language", "es"), ("time_zone", "America/Lima"), ("theme", "dark")]));
    assert!(page.text().contains("Se guardaron tus preferencias.") && page.text().contains("Horas en America/Lima"));
    assert_eq!(page.attributes("html", "data-theme"), ["dark"]);
    assert_eq!(page.attributes("option[selected]", "value"), ["es", "America/Lima", "dark"]);
    assert_eq!(other.get("/account").attributes("option[selected]", "value"), ["browser", "UTC", "system"]);
    ops.submit("/account", &[("time_zone", "Mars/Olympus")]).expect(400);
}
