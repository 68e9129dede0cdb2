//! OpenID Connect, against `oidc-provider`.

use data_encoding::BASE64URL_NOPAD;
use serde_json::{Value, json};

use super::{identity_provider::WithProvider, links::path_of};
use crate::{
    operating::chromium::{Chromium, PHONE},
    support::*,
};

const ACCESS: &str =
    r#"access = [{ domain = "acme.example", roles = "operator" }, { group = "leads", roles = ["approver", "admin"] }]"#;

fn verified(email: &str, groups: &[&str]) -> Value {
    json!({ "email": email, "email_verified": true, "groups": groups })
}

/// The name, address, roles and ways in.
fn me(browser: &Browser) -> Vec<String> {
    browser.get("/account").expect(200).texts(".facts dd")
}

fn connect_address(browser: &Browser) -> String {
    browser.get("/account").attributes("a[href^='/login/']", "href").remove(0)
}

fn give_password(browser: &Browser, password: &str) -> Reply {
    let page = browser.get(&connect_address(browser)).expect(200);
    browser.send(&page.form("/login/acme").unwrap(), &[("current", password)])
}

#[test]
fn a_person_signs_in_with_chromium_and_lands_where_they_were_going() {
    let world = WithProvider::start(ACCESS, &json!({ "s-1": verified("Sales@Acme.example", &["leads"]) }));
    let id = world.rig.begin(&event("S-100"));
    let chromium = Chromium::start(&world.rig.server().origin);
    chromium.resize(PHONE);
    chromium.open(&format!("/operations/{id}"));
    assert_eq!((chromium.serious_violations(), chromium.scrolls_sideways()), (Vec::new(), false));
    chromium.press("Continue with Acme");
    chromium.fill("[name=login]", "s-1");
    chromium.fill("[name=password]", "any");
    chromium.follow("button[type=submit]");
    chromium.follow("button[type=submit]");
    assert_eq!(chromium.path(), format!("/operations/{id}"));
    chromium.open("/account");
    let text = chromium.text();
    assert!(text.contains("sales@acme.example") && text.contains("Operator, Approver, Admin"), "{text}");
    assert_eq!(world.rig.db.count(&format!("identities WHERE issuer = '{}' AND subject = 's-1'", world.issuer)), 1);
    assert_eq!(world.rig.db.count("sign_ins WHERE expires_at < db_now() + interval '12 hours'"), 1);
}

#[test]
fn only_a_mapped_domain_or_group_lets_a_stranger_in() {
    let people = json!({
        "outsider": verified("a@elsewhere.example", &["staff"]),
        "lookalike": verified("a@notacme.example", &[]),
        "unverified": { "email": "b@acme.example", "email_verified": false },
        "unsaid": { "email": "c@acme.example" },
        "namesake": verified("OPS@example.com", &["leads"]),
        "nameless": { "groups": ["leads"] },
        "claimant": { "email": "boss@acme.example", "email_verified": false, "groups": ["leads"] },
        "lead": { "email": "o'lead+x@elsewhere.example", "groups": "leads" },
    });
    let world = WithProvider::start(ACCESS, &people);
    let strangers = ["outsider", "lookalike", "unverified", "unsaid"].map(|subject| (subject, "no access"));
    for (subject, words) in strangers.into_iter().chain([
        ("namesake", "already has your mail address"),
        ("nameless", "did not give"),
        ("claimant", "not verified"),
    ]) {
        let (browser, reply) = world.sign_in(subject);
        assert!(reply.expect(403).text().contains(words), "{subject}");
        browser.get("/").expect(303);
    }
    assert_eq!([world.rig.db.count("accounts"), world.rig.db.count("identities")], [1, 0]);
    let (lead, reply) = world.sign_in("lead");
    assert_eq!(reply.header("location"), Some("/approvals"));
    assert_eq!(me(&lead), ["oleadx@elsewhere.example", "o'lead+x@elsewhere.example", "Approver, Admin", "Acme"]);
}

#[test]
fn the_claims_for_a_domain_and_for_groups_can_be_chosen() {
    let people = json!({
        "private": verified("a@acme.example", &["leads"]),
        "member": { "email": "b@other.example", "hd": "acme.example", "roles": ["leads"] },
    });
    let world = WithProvider::start(&format!("{ACCESS}\ndomain_claim = 'hd'\ngroups_claim = 'roles'"), &people);
    world.sign_in("private").1.expect(403);
    assert_eq!(me(&world.sign_in("member").0)[2], "Operator, Approver, Admin");
}

#[test]
fn a_person_is_their_subject_and_their_roles_follow_the_file() {
    let world = WithProvider::start(ACCESS, &json!({ "one": verified("desk@acme.example", &["leads"]) }));
    let (first, _) = world.sign_in("one");
    world.set_people(
        &json!({ "one": verified("renamed@acme.example", &[]), "two": verified("desk@acme.example", &["leads"]) }),
    );
    world.sign_in("two").1.expect(403);
    assert_eq!(me(&world.sign_in("one").0)[..3], ["desk@acme.example", "desk@acme.example", "Operator"]);

    let (admin, path) = (world.rig.sign_in("admin"), "/people/accounts/desk%40acme.example");
    admin.submit(path, &[("role", "admin")]).expect(422);
    admin.submit(path, &[("email", "desk@other.example")]).expect(303);
    admin.submit(&format!("{path}/disable"), &[]).expect(303);
    world.sign_in("one").1.expect(403);
    admin.submit(&format!("{path}/enable"), &[]).expect(303);
    let (last, _) = world.sign_in("one");
    last.get("/").expect(200);

    world.set_people(&json!({ "one": verified("gone@elsewhere.example", &[]) }));
    world.sign_in("one").1.expect(403);
    assert_eq!([first.get("/").status, last.get("/").status], [303, 303]);
    let trail = admin.get("/audit?action=set_roles").texts("tbody tr");
    assert!(trail[0].contains("acme (sign-in) Changed roles: Operator → none"), "{trail:?}");
}

#[test]
fn an_answer_counts_only_with_its_own_state_nonce_and_verifier_and_only_once() {
    let world = WithProvider::start(ACCESS, &json!({ "one": verified("a@acme.example", &[]) }));
    let (rig, browser) = (&world.rig, world.rig.browser());
    let leave =
        |browser: &Browser| browser.get("/login/acme?next=//elsewhere.example").header("location").unwrap().to_owned();
    for (parameter, status, logged) in
        [("state", 403, ""), ("nonce", 502, "nonce"), ("code_challenge", 502, "invalid_grant")]
    {
        let changed = leave(&browser).replace(&format!("&{parameter}="), &format!("&{parameter}=x"));
        browser.get(&world.vouch(&changed, "one")).expect(status);
        assert!(rig.log().contains(logged), "{}", rig.log());
    }
    let answer = world.vouch(&leave(&browser), "one");
    let other = rig.browser();
    other.get(&answer).expect(403);
    leave(&other);
    other.get(&answer).expect(403);
    assert_eq!(rig.db.count("sign_ins"), 0);

    *other.cookies.lock().unwrap() = browser.cookies.lock().unwrap().clone();
    assert_eq!(browser.get(&answer).expect(303).header("location"), Some("/"));
    other.get(&answer).expect(502);
    assert_eq!(rig.db.count("sign_ins"), 1);

    let state =
        url::Url::parse(&leave(&other)).unwrap().query_pairs().find(|it| it.0 == "state").unwrap().1.into_owned();
    let declined = other.get(&format!("/login/acme/callback?error=access_denied&state={state}"));
    assert!(declined.expect(403).text().contains("Acme did not sign you in"));
    assert!(!rig.log().contains("client's secret"));
}

#[test]
fn an_invitation_or_a_signed_in_person_connects_an_account() {
    let world = WithProvider::start("", &json!({ "one": verified("ops@example.com", &[]), "two": {} }));
    let (rig, ops) = (&world.rig, world.rig.sign_in("ops"));
    world.sign_in("one").1.expect(403);
    ops.get("/login/acme?connect=guessed").expect(403);
    let onward = give_password(&ops, PASSWORD).expect(200).attributes("#onward", "href").remove(0);
    ops.get(&world.vouch(&onward, "one")).expect(303);
    assert_eq!(me(&world.sign_in("one").0), ["ops", "ops@example.com", "Operator", "Password, Acme"]);

    let link = path_of(&rig.run(&["user", "invite", "guest", "--email", "g@example.com", "--role", "manager"]).ok());
    let guest = rig.browser();
    let accept = guest.get(&link).attributes("a[href^='/login/']", "href").remove(0);
    // As when another site sends its visitor there.
    rig.browser().get(&accept).expect(403);
    guest.get(accept.split_once('&').unwrap().0).expect(403);
    assert!(guest.follow(world.go(&guest, &accept, "one")).expect(200).text().contains("another account"));
    assert_eq!(world.go(&guest, &accept, "two").header("location"), Some("/reports"));
    rig.browser().get(&link).expect(409);
    assert_eq!(me(&world.sign_in("two").0), ["guest", "g@example.com", "Manager", "Acme"]);
}

#[test]
fn with_passwords_off_and_the_provider_away_the_command_line_lets_an_admin_in() {
    let world = WithProvider::start("", &json!({}));
    let (rig, admin, visitor) = (&world.rig, world.rig.sign_in("admin"), world.rig.browser());
    let checked = String::from_utf8(rig.command(&["check"]).output().unwrap().stdout).unwrap();
    assert!(checked.contains("/login/acme/callback") && checked.contains("It publishes"), "{checked}");
    let form = visitor.get("/login").form("/login").unwrap();
    let of_console = path_of(&admin.submit("/people/accounts/ops/password", &[]).texts("#link")[0]);
    let welcome = visitor.get(&of_console).form("/welcome").unwrap();
    rig.reload(|setup| setup.set("sign_in", "passwords = false"));
    world.process.kill();

    assert!(visitor.get("/login").forms().is_empty() && visitor.get(&of_console).forms().is_empty());
    visitor.send(&form, &[("username", "admin"), ("password", PASSWORD)]).expect(403);
    visitor.send(&welcome, &[("password", PASSWORD), ("again", PASSWORD)]).expect(403);
    visitor.get(&of_console).expect(200);
    admin.get("/account/password").expect(403);
    assert!(visitor.get("/login/acme").expect(502).text().contains("Signing in with Acme did not work"));

    let rescue = path_of(&rig.run(&["user", "link", "admin"]).ok());
    visitor.submit(&rescue, &[]).expect(303);
    visitor.get("/people").expect(200);
    rig.browser().get(&rescue).expect(409);
}

#[test]
fn connecting_takes_the_password_and_a_reset_undoes_it() {
    let world = WithProvider::start("", &json!({ "one": {} }));
    let (rig, ops) = (&world.rig, world.rig.sign_in("ops"));
    assert!(give_password(&ops, "not the password").expect(422).text().contains("not your current password"));

    // The cookie is the browser's to write, so a sign-in's holder can turn a plain flow into one that connects.
    let own = connect_address(&ops);
    let answer = world.vouch(ops.get("/login/acme").header("location").unwrap(), "one");
    {
        let mut cookies = ops.cookies.lock().unwrap();
        let cookie = cookies.get_mut("constancia_flow").unwrap();
        let mut flow: Value = serde_json::from_slice(&BASE64URL_NOPAD.decode(cookie.as_bytes()).unwrap()).unwrap();
        flow["connect"] = own.split_once('=').unwrap().1.into();
        *cookie = BASE64URL_NOPAD.encode(flow.to_string().as_bytes());
    }
    assert!(ops.follow(ops.get(&answer)).text().contains("password is wrong"));
    assert_eq!(rig.db.count("identities"), 0);

    let chromium = Chromium::start(&rig.server().origin);
    chromium.resize(PHONE);
    chromium.sign_in("ops", "/account");
    chromium.press("Connect Acme");
    assert_eq!((chromium.serious_violations(), chromium.scrolls_sideways()), (Vec::new(), false));
    chromium.fill("[name=current]", PASSWORD);
    chromium.follow("main form button.primary");
    until("the provider's page", || chromium.path().starts_with("/interaction"));
    chromium.fill("[name=login]", "one");
    chromium.fill("[name=password]", "any");
    chromium.follow("button[type=submit]");
    chromium.follow("button[type=submit]");
    let (connected, _) = world.sign_in("one");
    assert_eq!(me(&connected)[3], "Password, Acme");

    rig.run_with_input(&["user", "password", "ops", "--password-stdin"], PASSWORD).ok();
    connected.get("/").expect(303);
    world.sign_in("one").1.expect(403);
}

#[test]
fn the_console_resets_no_account_that_follows_the_file_and_its_links_end_with_its_role() {
    let world = WithProvider::start(ACCESS, &json!({ "one": verified("desk@acme.example", &["leads"]) }));
    let (rig, lead) = (&world.rig, world.sign_in("one").0);
    let refused = rig.sign_in("admin").submit("/people/accounts/desk%40acme.example/password", &[]);
    assert!(refused.expect(409).text().contains("The configuration gives this account its roles"));
    assert_eq!(rig.db.count("account_links"), 0);

    let link = path_of(&lead.submit("/people/accounts/admin/password", &[]).expect(200).texts("#link")[0]);
    world.set_people(&json!({ "one": verified("desk@acme.example", &[]) }));
    world.sign_in("one").1.expect(303);
    rig.browser().get(&link).expect(409);
    rig.browser().get(&path_of(&rig.run(&["user", "link", "desk@acme.example"]).ok())).expect(200);
}
