//! Fingerprints are stored, so they must stay those of the release.

use std::{collections::BTreeMap, path::Path};

use definition::{Compare, Config, Workflow};
use intake::{differences, fingerprint};
use proptest::prelude::*;
use rules::IdSecret;
use serde_json::{Value, json};

fn workflow(compare: Compare) -> Workflow {
    let text = r#"
        [server]
        public_url = "http://127.0.0.1:8080"
        [destinations.crm]
        kind = "external"
        [workflows.campaign]
        source = { kind = "bearer", secret = "a-secret-for-the-tests-only" }
        key = ["/b"]
        owner = "ops"
        stages = [{ name = "task", destination = "crm", body = { ref = "{{ reference }}" } }]
    "#;
    Workflow { compare, ..Workflow::clone(&Config::parse(text, Path::new(".")).unwrap().workflows["campaign"]) }
}

/// The release's own code, from here to `collect`.
fn released_leaves<'a>(compare: &Compare, data: &'a Value) -> Vec<(String, &'a Value)> {
    let mut found = Vec::new();
    match compare {
        Compare::AllBut(ignored) => collect(String::new(), data, ignored, &mut found),
        Compare::Only(pointers) => {
            for (pointer, value) in pointers.iter().filter_map(|it| Some((it, data.pointer(it)?))) {
                collect(pointer.clone(), value, &[], &mut found);
            }
        }
    }
    found.sort_unstable_by(|a, b| a.0.cmp(&b.0));
    found.retain(|(pointer, _)| pointer != "/b");
    found
}

fn collect<'a>(pointer: String, value: &'a Value, ignored: &[String], found: &mut Vec<(String, &'a Value)>) {
    match value {
        _ if ignored.contains(&pointer) => {}
        Value::Object(fields) if !fields.is_empty() => {
            for (name, field) in fields {
                collect(format!("{pointer}/{}", name.replace('~', "~0").replace('/', "~1")), field, ignored, found);
            }
        }
        Value::Array(items) if !items.is_empty() => {
            for (at, item) in items.iter().enumerate() {
                collect(format!("{pointer}/{at}"), item, ignored, found);
            }
        }
        Value::Object(_) | Value::Array(_) if ignored.iter().any(|it| it.starts_with(&format!("{pointer}/"))) => {}
        leaf => found.push((pointer, leaf)),
    }
}

/// Names that sort on either side of a slash, or are escaped. No numbers, so a leaf is spelt as its JSON.
fn data() -> impl Strategy<Value = Value> {
    let leaf = prop::sample::select(vec![json!(null), json!(true), json!("x"), json!({}), json!([])]);
    let name = || prop::sample::select(vec!["", "a", "a b", "a-", "a0", "a/", "a~", "b", "1", "ñ"]);
    leaf.prop_recursive(4, 80, 6, move |inner| {
        prop_oneof![
            1 => prop::collection::vec(inner.clone(), 0..13).prop_map(Value::from),
            3 => prop::collection::vec((name(), inner), 0..8).prop_map(Value::from_iter),
        ]
    })
}

fn compare() -> impl Strategy<Value = Compare> {
    let pointer = prop::sample::select(vec!["/", "/a", "/a/a", "/a/1", "/a~1", "/a b/a", "/b", "/b/a", "/1", "/01"]);
    let pointers = || prop::collection::vec(pointer.clone().prop_map(str::to_owned), 0..5);
    prop_oneof![pointers().prop_map(Compare::AllBut), pointers().prop_map(Compare::Only)]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn fingerprints_and_differences_are_those_of_the_release(compare in compare(), old in data(), new in data()) {
        let (secret, workflow) = (IdSecret::new(b"secret"), workflow(compare.clone()));
        let leaves = [&old, &new].map(|data| released_leaves(&compare, data));
        let text: String = leaves[0].iter().map(|(pointer, value)| format!("{}:{pointer}{value}\n", pointer.len())).collect();
        prop_assert_eq!(fingerprint(&secret, &workflow, &old), secret.digest("data", ["campaign", &text]));

        let [before, after] = leaves.map(BTreeMap::from_iter);
        let mut differing: Vec<_> = before.keys().chain(after.keys()).filter(|it| before.get(*it) != after.get(*it)).collect();
        differing.sort();
        differing.dedup();
        let found = differences(&compare, &workflow.key, &old, &new);
        prop_assert_eq!(found.count, differing.len());
        differing.truncate(200);
        prop_assert_eq!(found.listed.iter().map(|it| &it.pointer).collect::<Vec<_>>(), differing);
    }
}

fn fingerprint_of(json: &str) -> String {
    let workflow = workflow(Compare::AllBut(vec!["/sent".to_owned()]));
    fingerprint(&IdSecret::new(b"secret"), &workflow, &json.parse().unwrap()).to_string()
}

#[test]
fn a_fingerprint_keeps_its_released_value() {
    let json = r#"{"b":7,"sent":1,"total":-1.50,"a":{"x/y":[0,100,"ñ"]},"a b":{}}"#;
    assert_eq!(fingerprint_of(json), "hiviemda93pcav4b7mpkn8sh");
}

#[test]
fn data_whose_pointers_are_too_long_to_spell_out_is_still_told_apart() {
    let (name, list) = ("n".repeat(20_000), super::list_of("0", 1000));
    let plain = fingerprint_of(&format!(r#"{{"{name}":{list},"z":{{"a":1,"c":2}}}}"#));
    assert_eq!(fingerprint_of(&format!(r#"{{"z":{{"c":2.0,"a":1}},"sent":[1],"b":7,"{name}":{list}}}"#)), plain);
    for other in [
        format!(r#"{{"{name}":{list},"z":{{"a":1}},"c":2}}"#),
        format!(r#"{{"{name}":{list},"z":{{"a":1,"c":3}}}}"#),
        format!(r#"{{"{name}m":{list},"z":{{"a":1,"c":2}}}}"#),
    ] {
        assert_ne!(fingerprint_of(&other), plain);
    }
}
