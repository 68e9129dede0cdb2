//! Variables, secrets' files, `PORT`, the log's format, and mistakes in `[server]` and `[sign_in]`.

use std::path::Path;

use definition::{Config, Membership};
use serde_json::Value;

use crate::support::*;

#[test]
fn text_comes_from_the_environment_and_a_secret_from_a_file() {
    let setup = Setup::default()
        .crm("timeout = { env = 'TIMEOUT' }\nconcurrency = { env = 'AT_ONCE' }\nheaders = { X-Key = { env = 'KEY' } }")
        .workflow("source = { kind = { env = 'KIND' }, secret = { file = 'hook-secret' } }")
        .stage(0, "body = { where = { env = 'production' }, ref = '{{ reference }}' }")
        .stage(1, "subject = { env = 'SUBJECT' }");
    let variables = [
        ("TIMEOUT", "9s"),
        ("AT_ONCE", "2"),
        ("KEY", "hidden-key"),
        ("KIND", "bearer"),
        ("SUBJECT", " First {{ event.request_id }}\n"),
    ];
    let rig = Rig::new(variables.into_iter().fold(setup, |setup, (name, value)| setup.env(name, value)));
    let refusal = rig.run(&["serve"]).failed();
    assert!(refusal.contains("hook-secret, which cannot be read"), "{refusal}");
    assert!(rig.run(&["check", "--offline"]).ok().contains("put a secret in each of these files"));
    rig.account("ops");

    rig.write("hook-secret", format!("\u{feff}{SECRET}\r\n"));
    rig.serve();
    rig.reach(&rig.begin(&event("S-1")), "completed");
    assert_eq!(rig.crm.writes()[0].json()["where"]["env"], "production");
    let settings = |text: &str| rig.db.count(&format!("definitions WHERE strpos(settings, '{text}') > 0"));
    assert_eq!(["First", "9s", "hidden-key", SECRET].map(settings), [1, 1, 0, 0]);

    // The version follows the value, as it would in the file.
    rig.reconfigure(|setup| setup.env("TIMEOUT", "8s"));
    rig.restart();
    assert_eq!(rig.db.count("definitions WHERE name = 'crm'"), 2);
    rig.write("hook-secret", "another-secret-for-the-tests");
    assert!(rig.hang_up(&rig.server()));
    rig.deliver(&event("S-2")).expect(401);

    let unset = Ran::of(rig.command(&["user", "list"]).env_remove("TIMEOUT"), "").failed();
    assert!(unset.contains("`destinations.crm.timeout` reads the environment variable TIMEOUT"), "{unset}");
}

#[test]
fn the_databases_address_can_come_from_a_file() {
    let rig = Rig::new(Setup::default());
    rig.account("ops");
    let mut list = rig.command(&["user", "list"]);
    list.env("DATABASE_URL_FILE", rig.write("database-url", format!("{}\n", rig.db.url)));
    assert!(Ran::of(&mut list, "").failed().contains("keep one"));
    assert!(Ran::of(list.env_remove("DATABASE_URL"), "").ok().starts_with("ops"));
}

#[test]
fn port_applies_only_where_no_listen_is_set() {
    let (rig, port) = (Rig::start(Setup::default().env("PORT", "no number")), Port::reserve());
    rig.kill();
    rig.reconfigure(|setup| setup.without("server"));
    assert!(rig.run(&["serve"]).failed().contains("PORT is not a number"));
    rig.reconfigure(|setup| setup.env("PORT", &port.number.to_string()));
    let _server = rig.spawn_server();
    until("the server to be ready", || rig.log().contains(&format!("listen=0.0.0.0:{}", port.number)));
    Browser::new(&format!("http://127.0.0.1:{}", port.number)).get("/healthz").expect(200);
}

#[test]
fn a_json_log_follows_an_operation_by_its_id_and_holds_no_customer_data() {
    let rig = Rig::start(Setup::default().env("CONSTANCIA_LOG_FORMAT", "json"));
    let id = rig.begin(&event("S-100"));
    rig.reach(&id, "completed");
    let api = rig.api();
    rig.db.execute("ALTER TABLE tokens RENAME TO away");
    api.get(&format!("/operations/{id}")).expect(503);

    let log = rig.log();
    let lines: Vec<Value> = log.lines().map(|line| serde_json::from_str(line).expect(line)).collect();
    assert!(lines.iter().all(|line| ["timestamp", "level", "message"].iter().all(|name| line[name].is_string())));
    let mut own: Vec<_> =
        lines.iter().filter(|line| line["operation"] == id).map(|it| it["message"].as_str().unwrap()).collect();
    own.sort_unstable();
    assert_eq!(own, ["a call ended", "a call ended", "a request was answered 503", "an event was taken"]);
    assert!(["S-100", "Muñoz", "contact@", SECRET].iter().all(|private| !log.contains(private)), "{log}");

    let failure: Value = serde_json::from_str(&rig.run(&["--config", "none.toml", "serve"]).failed()).unwrap();
    assert_eq!(failure["level"], "ERROR");
    assert!(Ran::of(rig.command(&["check"]).env("CONSTANCIA_LOG_FORMAT", "xml"), "").failed().contains("text or json"));
}

fn parse(text: &str) -> Result<Config, String> {
    Config::parse_with(text, Path::new("/nowhere"), &|_| Some("from-a-variable".to_owned()))
        .map_err(|it| it.to_string())
}

#[test]
fn mistakes_are_named() {
    let provider =
        |more: &str| format!("[sign_in.providers.a]\nissuer = 'https://id.example'\nclient_id = 'c'\n{more}");
    for (text, words) in [
        ("[server]\ntrusted_proxies = ['proxy.example']".to_owned(), "must be IP addresses or networks"),
        ("[server]\ntrusted_proxies = '0.0.0.0/0'".to_owned(), "anyone claim any address"),
        ("[sign_in]\npasswords = false".to_owned(), "no way to sign in"),
        (provider("").replace("https", "http"), "must begin with https"),
        (provider("access = [{ roles = ['admin'] }]"), "would let everyone in"),
        (provider("access = [{ domain = '*.example', roles = ['admin'] }]"), "one whole domain"),
        (provider("access = [{ group = 'g', roles = ['boss'] }]"), "must be one of"),
        (provider("access = [{ group = 'g', roles = [] }]"), "at least one role"),
        (provider("client_secret = { env = 'A', file = 'b' }"), "keep one"),
        (provider(&provider("").replace(".a]", ".b]")), "is that of `a` too"),
    ] {
        let error = parse(&text).unwrap_err();
        assert!(error.contains(words) && error.starts_with("line "), "{text}: {error}");
    }
}

#[test]
fn the_manuals_providers_are_valid_and_googles_domain_is_its_hd_claim() {
    let manual = include_str!("../../../docs/sign-in.md");
    let examples: String = manual.split("```toml").skip(1).map(|rest| rest.split("```").next().unwrap()).collect();
    let sign_in = parse(&examples).unwrap().sign_in;
    let google = sign_in.provider("google").unwrap();
    assert_eq!((google.domain_claim.as_deref(), sign_in.providers.len()), (Some("hd"), 3));
    let roles =
        |domain: &str| google.access_of(&Membership { domain: Some(domain.to_owned()), groups: Vec::new() }).0.len();
    assert_eq!(["Example.com", "mail.example.com"].map(roles), [1, 0]);
}

const SHARES_A_VARIABLE: &str = r#"
[destinations.as_text]
kind = "http"
base_url = "https://other.example"
token = "a-token"
token_header = { env = "SHARED" }
create = { path = "/tasks", id = "/id" }
[destinations.crm]
kind = "http"
base_url = "https://crm.example"
token = { env = "SHARED" }
create = { path = "/tasks", id = "/id", body = { note = { env = "SHARED" } } }
[workflows.w]
source = { kind = "bearer", secret = "a-secret-that-is-long-enough-for-it" }
key = ["/id"]
stages = [
  { name = "find", destination = "crm", read = { path = "/x", query = { page = 1 } }, keep = { id = "/id" } },
  { name = "task", destination = "crm", body = { ref = "{{ reference }}" } },
]
"#;

#[test]
fn a_variable_is_stored_only_where_it_was_read_as_text() {
    let config = parse(SHARES_A_VARIABLE).unwrap();
    let stored = Vec::from_iter(config.destinations.values().map(|it| it.version.settings.to_string()));
    assert_eq!(Vec::from_iter(stored.iter().map(|it| it.matches("from-a-variable").count())), [1, 0], "{stored:?}");
}

#[test]
fn a_reads_query_takes_no_variable() {
    let error = parse(&SHARES_A_VARIABLE.replace("page = 1", "api_key = { env = 'KEY' }")).unwrap_err();
    assert!(error.contains("query.api_key` cannot read a variable"), "{error}");
}
