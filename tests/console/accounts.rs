//! Signing in, forged forms, and the `user` and `token` commands.

use super::*;

fn try_password(rig: &Rig, name: &str, password: &str) -> Reply {
    worded(rig.browser().submit("/login", &[("username", name), ("password", password)]))
}

fn add_user(rig: &Rig, name: &str, email: &str, password: &str) -> Ran {
    rig.run_with_input(&["user", "add", name, "--email", email, "--role", "admin", "--password-stdin"], password)
}

#[test]
fn signing_in_returns_to_the_same_page_and_never_to_another_site() {
    let rig = Rig::start(Setup::default());
    let (browser, wanted) = (rig.browser(), "/operations?q=a%26b&state=completed");
    let form = browser.follow(browser.get(wanted)).form("/login").unwrap();

    let signed_in = browser.send(&form, &[("username", " OPS "), ("password", PASSWORD)]).expect(303);

    assert_eq!(signed_in.header("location"), Some(wanted));
    let cookie = signed_in.header("set-cookie").unwrap();
    assert!(cookie.contains("HttpOnly") && cookie.contains("SameSite=Lax"), "{cookie}");
    for elsewhere in ["//example.org", "/%5Cexample.org", "/%09/example.org", "https://example.org", "%0D%0AX:y"] {
        assert_eq!(browser.get(&format!("/login?next={elsewhere}")).header("location"), Some("/"), "{elsewhere}");
    }
}

#[test]
fn a_sign_in_ends_on_the_server() {
    let rig = Rig::start(Setup::default());
    let (ops, copy) = (rig.sign_in("ops"), rig.browser());
    *copy.cookies.lock().unwrap() = ops.cookies.lock().unwrap().clone();
    ops.send(&open(&copy, "/").form("/logout").unwrap(), &[]).expect(303);
    copy.get("/").expect(303);

    let ops = rig.sign_in("ops");
    rig.db.shift_clock("15 days");
    ops.get("/").expect(303);

    let ops = rig.sign_in("ops");
    rig.run(&["user", "disable", "ops"]).ok();
    try_password(&rig, "ops", PASSWORD).expect(422);
    rig.run(&["user", "enable", "ops"]).ok();
    ops.get("/").expect(303);

    let ops = rig.sign_in("ops");
    rig.run_with_input(&["user", "password", "ops", "--password-stdin"], "\u{feff}contrase\u{f1}a muy larga\r\n").ok();
    ops.get("/").expect(303);
    try_password(&rig, "ops", "contrasen\u{303}a muy larga").expect(303);
}

#[test]
fn guessing_is_throttled_alike_for_names_that_exist_and_names_that_do_not() {
    let rig = Rig::start(Setup::default());
    let guesses = |name| -> Vec<_> {
        (0..11).map(|_| try_password(&rig, name, "a wrong guess")).map(|it| (it.status, it.texts(".problem"))).collect()
    };

    let (known, unknown) = (guesses("ops"), guesses("nobody\0"));

    assert_eq!(known, unknown);
    assert_eq!((known[9].0, known[10].0), (422, 429));
    rig.restart();
    assert!(!try_password(&rig, "ops", PASSWORD).expect(429).body.contains(PASSWORD));
    rig.db.shift_clock("16 minutes");
    try_password(&rig, "ops", PASSWORD).expect(303);
}

#[test]
fn a_form_needs_its_own_token_and_our_origin() {
    let rig = Rig::start(Setup::default());
    let (id, ops, other) = (rig.begin(&event("")), rig.sign_in("ops"), rig.sign_in("ops2"));
    let path = whole(&id, "cancel");
    let form = ops.get(&path).form(&path).unwrap();
    let body = form_urlencoded::Serializer::new(String::new()).extend_pairs(&form.fields).finish();

    worded(ops.send(&form, &[("csrf", "")]).expect(403));
    other.send(&form, &[]).expect(403);
    for origin in ["https://example.org", "null"] {
        ops.request("POST", &path, &[("Origin", origin)], body.as_bytes()).expect(403);
    }
    ops.send(&form, &[("revision", "")]).expect(400);
    rig.browser().post_form("/login", &[("username", "ops"), ("password", PASSWORD)]).expect(403);

    rig.held(&id, "no_key");
    ops.send(&form, &[]).expect(303);
}

#[test]
fn bad_accounts_are_refused_with_the_cause_and_the_last_admin_stays() {
    let rig = Rig::new(Setup::default());
    add_user(&rig, "Begoña", "b@example.com", PASSWORD).ok();

    for (name, email, password, cause) in [
        ("BEGON\u{303}A", "b@example.com", PASSWORD, "taken"),
        ("Worker", "b@example.com", PASSWORD, "reserved"),
        ("restore", "b@example.com", PASSWORD, "reserved"),
        ("two words", "b@example.com", PASSWORD, "letters, digits"),
        ("second", "nowhere", PASSWORD, "not a mail address"),
        ("second", "b@example.com", "short", "at least 12"),
    ] {
        assert!(add_user(&rig, name, email, password).failed().contains(cause), "{name}: {cause}");
    }
    assert!(rig.run(&["user", "disable", "begoña"]).failed().contains("no admin"));
    assert_eq!(rig.run(&["user", "list"]).ok(), "begoña\tb@example.com\tadmin\tactive\n");
    assert_eq!(rig.db.rows("SELECT action FROM audit"), [serde_json::json!({ "action": "add_account" })]);
}

#[test]
fn a_token_is_stored_as_a_digest_and_stops_when_revoked() {
    let rig = Rig::start(Setup::default());
    let api = rig.api();
    api.get("/operations").expect(200);
    let stored = serde_json::to_string(&rig.db.rows("SELECT *, encode(digest, 'escape') AS raw FROM tokens")).unwrap();
    assert!(!stored.contains(rig.token()));

    rig.run(&["token", "revoke", "TESTS"]).ok();

    api.get("/operations").expect(401);
    assert_eq!(rig.run(&["token", "list"]).ok(), "tests\tautomate\trevoked\n");
    assert!(rig.run(&["token", "add", "tests"]).failed().contains("taken"));
}
