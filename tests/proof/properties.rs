//! Keys and the comparison of data, for any input.

use std::path::Path;

use definition::{Config, Workflow};
use intake::{Arrival, Headers, Identity, differences};
use proptest::{prelude::*, test_runner::RngSeed};
use rules::{Digest, IdSecret, OperationId};
use serde_json::{Map, Value, json};

const CONFIG: &str = r#"
[destinations.caller]
kind = "external"
[workflows.w]
source = { kind = "bearer", secret = "a-secret-for-the-tests-only" }
key = ["/a", "/b"]
ignore = ["/sent_at"]
[[workflows.w.stages]]
name = "s"
destination = "caller"
body = { a = "{{ event.a }}" }
"#;

static WORKFLOW: std::sync::LazyLock<Workflow> =
    std::sync::LazyLock::new(|| Config::parse(CONFIG, Path::new("/")).unwrap().workflows.remove("w").unwrap());

#[derive(Debug, PartialEq)]
struct Keyed {
    id: OperationId,
    key: Vec<String>,
    likeness: Digest,
    fingerprint: Digest,
}

fn read(body: &str) -> Keyed {
    match Arrival::read(&IdSecret::new(b"secret"), &WORKFLOW, &Headers::new(), None, body.into()).unwrap().identity {
        Identity::Keyed { id, key, likeness, fingerprint } => Keyed { id, key, likeness, fingerprint },
        other => panic!("{other:?}"),
    }
}

fn keyed(a: &str, b: &str) -> Keyed {
    read(&json!({ "a": a, "b": b }).to_string())
}

fn with_data(data: &Value) -> Value {
    json!({ "a": "1", "b": "2", "data": data })
}

/// From a small alphabet, so that two values are often nearly equal.
fn any_json() -> impl Strategy<Value = Value> {
    let text = "[01a/~:\"\n]{0,2}";
    let leaf = prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::from),
        (-2..12).prop_map(Value::from),
        text.prop_map(Value::from)
    ];
    leaf.prop_recursive(3, 12, 3, move |inner| {
        // Fields are never named like a list's positions: a form cannot tell the two apart, so neither do we.
        let fields = prop::collection::btree_map("[a/~:\n]{0,2}", inner.clone(), 0..3);
        prop_oneof![
            prop::collection::vec(inner, 0..3).prop_map(Value::from),
            fields.prop_map(|it| Map::from_iter(it).into())
        ]
    })
}

fn reversed(value: &Value) -> Value {
    match value {
        Value::Object(fields) => fields.iter().rev().map(|(name, field)| (name.clone(), reversed(field))).collect(),
        Value::Array(items) => items.iter().map(reversed).collect(),
        leaf => leaf.clone(),
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..<_>::default() })]

    #[test]
    fn a_key_is_read_exactly(a in "\\PC*[^\\s]\\s?", digits in "[1-9][0-9]{0,45}") {
        let as_number = read(&format!(r#"{{"a": {}, "b": {digits}}}"#, json!(a)));
        prop_assert_eq!(&as_number.key, &[a.clone(), digits.clone()]);
        prop_assert_eq!(as_number, keyed(&a, &digits));
    }

    #[test]
    fn two_keys_share_an_id_only_if_they_are_equal(parts in prop::array::uniform4("[aA0]{1,2}")) {
        let [a, b, c, d] = &parts;
        prop_assert_eq!(keyed(a, b).id == keyed(c, d).id, (a, b) == (c, d));
    }

    #[test]
    fn case_outer_spaces_and_leading_zeros_make_a_similar_key(word in "[a-zñ]{1,5}", number in 1..9999u32, zeros in "0{1,3}") {
        let (plain, twin) = (keyed(&format!("{word}-{number}"), "x"), keyed(&format!(" {}-{zeros}{number}\t", word.to_uppercase()), "X"));
        prop_assert_eq!(&plain.likeness, &twin.likeness);
        prop_assert_ne!(plain.id, twin.id);
        prop_assert_ne!(plain.likeness, keyed(&format!("{word}-{number}{zeros}"), "x").likeness);
    }

    #[test]
    fn order_spacing_and_ignored_fields_change_nothing(data in any_json(), sent_at in any_json()) {
        let mut other = reversed(&with_data(&data));
        other["sent_at"] = sent_at;
        prop_assert_eq!(read(&with_data(&data).to_string()), read(&format!("{other:#}")));
    }

    #[test]
    fn data_is_the_same_exactly_when_it_is_equal(old in any_json(), new in any_json()) {
        let (old, new) = (with_data(&old), with_data(&new));
        prop_assert_eq!(read(&old.to_string()) == read(&new.to_string()), old == new);
        prop_assert_eq!(differences(&WORKFLOW.compare, &[], &old, &new).listed.is_empty(), old == new);
    }

    #[test]
    fn numbers_are_compared_by_value_and_never_as_floats(digits in "[1-9][0-9]{0,30}") {
        let number = |spelling: String| read(&format!(r#"{{"a": 1, "b": 2, "n": {spelling}}}"#));
        let plain = number(digits.clone());
        for same in [format!("{digits}.00"), format!("{digits}0e-1"), format!("0.{digits}E+{}", digits.len())] {
            prop_assert_eq!(&plain, &number(same));
        }
        for other in [format!("{digits}.000000000000000000001"), format!("-{digits}"), format!("{digits}0"), format!("\"{digits}\"")] {
            prop_assert_ne!(&plain, &number(other));
        }
    }
}
