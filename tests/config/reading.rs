use std::time::Duration;

use definition::KeyPart;

use super::*;

/// What is replaced, by what, the line of the complaint, and words in it.
const MISTAKES: &[(&str, &str, usize, &str)] = &[
    ("[server]", "[servr]", 1, "did you mean `server`"),
    ("\"127.0.0.1:8080\"", "8080", 2, "an IP address and a port"),
    ("\"http\"", "\"rest\"", 5, r#""http", "smtp", "mail_api", "external""#),
    ("kind = \"http\"", "knid = \"http\"", 5, "did you mean `kind`"),
    ("https://crm.example.com/api/", "crm.example.com", 6, "not a web address"),
    ("https://crm.example.com/api/", "https://me:hidden@crm.example.com", 6, "a password"),
    ("CRM_AUTHORIZATION", "UNSET_NAME", 7, "UNSET_NAME, which is not set"),
    ("{ env = \"CRM_AUTHORIZATION\" }", r#""hidden\nX-Other: 1""#, 7, "line break"),
    ("timeout", "timeuot", 8, "did you mean `timeout`"),
    ("timeout = \"10s\"", "host = \"x\"", 8, "unknown key"),
    ("\"10s\"", "10", 8, "a number and a unit"),
    ("\"10s\"", "\"soon\"", 8, "a number and a unit"),
    ("\"10s\"", "\"0s\"", 8, "cannot be zero"),
    ("\"10s\"", "\"11years\"", 8, "ten years"),
    ("timeout = \"10s\"", "concurrency = 0", 8, "from 1 to"),
    ("timeout = \"10s\"", "retry = { first = \"1m\", max = \"1s\" }", 8, "shorter than `first`"),
    ("timeout = \"10s\"", "idempotency = { header = \"Key\", window = \"15s\" }", 8, "`timeout` plus `grace`"),
    ("timeout = \"10s\"", "not_applied = [{ status = 202 }]", 8, "is a success"),
    ("timeout = \"10s\"", "unique_reference = true", 8, "must describe an answer"),
    ("path = \"/tasks\"", "pth = \"/tasks\"", 9, "did you mean `path`"),
    ("path = \"/tasks\"", "path = \"tasks\"", 9, "begin with a slash"),
    ("id = \"/id\"", "id = \"id\"", 9, "JSON Pointer"),
    ("id = \"/id\" }", "id = \"/id\", reference = \"/ref\" }\nsettles_within = \"1m\"", 10, "is unsafe"),
    ("lookup =", "settles_within = \"2m\" #", 10, "add a `lookup`"),
    ("lookup =", "unique_reference = { status = 400 } #", 10, "add a `lookup`"),
    ("ref={{ reference }}", "ref={{ event.id }}", 10, "unknown variable `event`"),
    ("link = \"https:", "link = \"javascript:", 11, "web address"),
    ("[workflows.campaign]", "[workflows.\"a/b\"]\n[workflows.campaign]", 17, "not a valid name"),
    ("key = [\"/request_id\"]", "", 17, "needs a `key`"),
    ("\"hidden-hook-secret\"", "\"hidden-hook-secret", 19, "may be just above"),
    ("\"hidden-hook-secret\"", "\" \"", 18, "is empty"),
    ("/request_id", "request_id", 19, "JSON Pointer"),
    ("/request_id", "/a~b", 19, "~0"),
    ("/request_id", "header:Authorization", 19, "a secret"),
    ("contact = \"/contact/id\"", "when = \"{{ event.type }}\"", 20, "without braces"),
    ("contact = \"/contact/id\"", "when = \"type == 'signup'\"", 20, "unknown variable `type`"),
    ("contact = \"/contact/id\"", "ignore = []\ncompare = []", 21, "keep one"),
    ("\"task\"", "\"tarea ñ\"", 23, "ASCII letters"),
    ("destination = \"crm\"", "destination = \"cmr\"", 24, "crm, mail"),
    (", ref = \"{{ reference }}\"", "", 25, "never carries the reference"),
    ("event.contact.name }}", "event.contact.name }", 25, "not a valid template"),
    ("event.contact.name", "event.contact.name | shout", 25, "shout"),
    ("event.contact.name", "evnt.contact.name", 25, "did you mean `event`"),
    ("event.contact.name", "stages.mail.external_id", 25, "not an earlier stage"),
    ("name = \"mail\"", "name = \"Task\"", 28, "an earlier stage"),
    ("Shop <hello@example.com>", "a@example.com, b@example.com", 30, "several as a list"),
    ("subject = \"Your request\"", "body = {}", 32, "unknown key"),
    ("stages.task.external_id", "stages.task.id", 33, "external_id, reference"),
];

#[test]
fn each_mistake_gets_its_line_and_what_to_write_and_shows_no_secret() {
    let wrong = MISTAKES.iter().filter_map(|(old, new, line, words)| {
        let complaint = parse(&edited(old, new)).err().map(|error| error.to_string()).unwrap_or_default();
        let is_right = complaint.starts_with(&format!("line {line}: ")) && complaint.contains(words);
        (!is_right || complaint.contains("hidden")).then(|| format!("{new} gave: {complaint}"))
    });
    assert_eq!(wrong.collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn two_workflows_cannot_share_an_id() {
    let twin = FILE[FILE.find("[workflows").unwrap()..]
        .replace("campaign", "other")
        .replace("key =", "id = 'campaign'\nkey =");
    let complaint = parse(&format!("{FILE}{twin}")).unwrap_err().to_string();
    assert!(complaint.starts_with("line 38: ") && complaint.contains("same id"), "{complaint}");
}

#[test]
fn settings_are_read_and_secrets_stay_out_of_debug_output() {
    let text = edited("[server]", "[retention]\npayloads = '90d'\n[reconcile]\n[server]\ndata_dir = 'data'");
    let config = parse(&text.replace(r#"["/request_id"]"#, r#"["/shop", "header:Idempotency-Key"]"#)).unwrap();
    assert_eq!(config.server.data_dir, Path::new("/srv/shop/data"));
    assert_eq!(parse(FILE).unwrap().server.data_dir, Path::new("/srv/shop/constancia-data"));
    assert_eq!(config.retention, Some(Duration::from_secs(90 * 86_400)));
    assert_eq!(config.reconcile.unwrap().period, Duration::from_secs(7 * 86_400));
    let key = [KeyPart::Pointer("/shop".into()), KeyPart::Header("idempotency-key".into())];
    assert_eq!(config.workflows["campaign"].key, key);

    let crm = &config.destinations["crm"];
    assert_eq!(crm.api().unwrap().headers[0].1.expose(), "Bearer hidden-crm-key");
    assert_eq!(crm.api().unwrap().address("/tasks"), "https://crm.example.com/api/tasks");
    assert_eq!(crm.link(Some("a/b\""), &Default::default()).unwrap(), "https://crm.example.com/tasks/a%2Fb%22");
    assert!(!format!("{config:?}").contains("hidden"));
}

#[test]
fn a_file_means_the_same_however_an_editor_saved_it() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("constancia.toml");
    let load = |bytes: &[u8]| {
        std::fs::write(&path, bytes).unwrap();
        Config::load_with(&path, &|_| Some("set".to_owned())).map(|config| config.workflows["campaign"].plans())
    };
    let text = edited("Your request", "Petición");
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let plans = load(text.as_bytes()).unwrap();
    assert_eq!(load(windows.as_bytes()).unwrap(), plans);
    assert_eq!(load(&utf16).unwrap(), plans);
    let complaint = load(&encoding_rs::WINDOWS_1252.encode(&text).0).unwrap_err().to_string();
    assert!(complaint.contains("constancia.toml, line 32: this is not UTF-8"), "{complaint}");
}

#[test]
fn a_preset_claims_no_protection_unless_told_and_yields_to_the_user() {
    let redmine = "[destinations.crm]\nkind = 'http'\npreset = 'Redmine'\nbase_url = 'https://example.com/redmine'\n\
                   token = 'hidden'\nreference_field = 1\n";
    let crm = |extra: &str| parse(&format!("{redmine}{extra}")).map(|config| config.destinations["crm"].clone());
    assert_eq!(crm("").unwrap().policy.protection, Default::default());
    assert_eq!(crm("").unwrap().link(Some("7"), &Default::default()).unwrap(), "https://example.com/redmine/issues/7");
    assert_eq!(crm("lookup.attempts = 2").unwrap().policy.lookup.unwrap().attempts, 2);
    assert!(crm("lookup = false").unwrap().policy.lookup.is_none());
    assert!(crm("unique_reference = true").unwrap_err().to_string().starts_with("line 7: "));
    assert!(crm("settles_within = '2m'").is_err());
    assert!(crm("settles_within = '2m'\ncreate.reference = false").is_ok());
}

#[test]
fn the_example_on_each_presets_page_is_valid() {
    let names = definition::Preset::names().map(|name| name.replace("stripe", "stripe-invoices"));
    let pages = names.map(|name| {
        std::fs::read_to_string(format!("{}/docs/services/{name}.md", env!("CARGO_MANIFEST_DIR"))).unwrap()
    });
    for page in pages {
        let example = page.split("```").nth(1).unwrap().strip_prefix("toml").unwrap();
        let text =
            format!("[workflows.campaign]\nsource = {{ kind = 'bearer', secret = 's' }}\nkey = '/id'\n{example}");
        let config =
            Config::parse_with(&text, Path::new("."), &|_| Some(definition::UNSET_VARIABLE.to_owned())).unwrap();
        assert!(config.destinations.values().all(|destination| destination.preset.is_some()));
    }
}

#[test]
fn the_readmes_workflow_is_valid() {
    let text = include_str!("../../README.md").split("```").nth(1).unwrap().strip_prefix("toml").unwrap();
    let config = Config::parse_with(text, Path::new("."), &|_| Some(definition::UNSET_VARIABLE.to_owned())).unwrap();
    assert_eq!(config.workflows.values().map(|workflow| workflow.stages.len()).collect::<Vec<_>>(), [2]);
}
