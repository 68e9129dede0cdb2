//! The body parsers, for any input. To fuzz them for longer: `PROPTEST_CASES=1000000 scripts/test senders::properties`.

use std::{path::Path, sync::LazyLock};

use definition::{BATCH_FIELD, Config, Workflow};
use intake::{Arrival, Event, Headers};
use proptest::{prelude::*, sample::Index, test_runner::RngSeed};
use rules::IdSecret;

use super::*;

pub fn workflow(source: &str, more: &str) -> Workflow {
    let stage = "stages = [{ name = 's', destination = 'caller' }]";
    let text =
        format!("destinations.caller.kind = 'external'\n[workflows.w]\n{source}\nkey = ['/id']\n{stage}\n{more}");
    Config::parse(&text, Path::new("/")).unwrap().workflows.remove("w").unwrap()
}

static WHOLE: LazyLock<Workflow> = LazyLock::new(|| workflow("source = { kind = 'tally', secret = 's' }", ""));
static PLAIN: LazyLock<Workflow> = LazyLock::new(|| workflow("source = { kind = 'bearer', secret = 's' }", ""));
static SPLIT: LazyLock<Workflow> =
    LazyLock::new(|| workflow("source = { kind = 'bearer', secret = 's' }", "split = '/a/*/b/*'"));

fn read(workflow: &Workflow, content_type: &str, body: impl Into<Vec<u8>>) -> Option<Vec<Event>> {
    Event::read_all(workflow, &Headers::from([("content-type".to_owned(), content_type.to_owned())]), body.into()).ok()
}

fn data(content_type: &str, body: impl Into<Vec<u8>>) -> Value {
    read(&PLAIN, content_type, body).unwrap().remove(0).data
}

fn samples() -> Vec<(String, Vec<u8>)> {
    let json = r#"{"id":1.5e3,"a":[{"b":[{"id":"\ud83d\ude00"},7]},{"c":null}],"data":{"fields":[{"label":"x","value":["o"],"options":[{"id":"o","text":"t"}]}]}}"#;
    vec![
        (JSON.to_owned(), json.into()),
        (FORM.to_owned(), "id=%C3%B1&a[0][b][0][id]=1&a[1][b][]=2&t[0]=x&t[1]=y+z".into()),
        (FORM.to_owned(), form(&[("payload", json)]).into()),
        multipart(
            "b",
            &[
                ("name=\"id\"", b"1"),
                ("name=\"a[0]\"; filename=\"f\"\r\nContent-Type: text/plain; charset=latin1", b"\xff\r\n--"),
            ],
        ),
    ]
}

fn splice() -> impl Strategy<Value = (Index, usize, Vec<u8>)> {
    let words =
        ["[", "]", "{", "}", "\"", "\\", "\\ud83d", "[0]", "[]", "&", "=", "%", "\r\n", "--b", "--b--", ";", ",", "\0"];
    let bytes =
        prop_oneof![prop::sample::select(words.to_vec()).prop_map(Vec::from), prop::collection::vec(any::<u8>(), 0..3)];
    (any::<Index>(), 0..6usize, bytes)
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..<_>::default() })]

    #[test]
    fn a_damaged_body_is_refused_or_read_into_data_that_can_be_stored(
        (content_type, mut body) in prop::sample::select(samples()),
        splices in prop::collection::vec(splice(), 0..5),
    ) {
        for (at, cut, bytes) in splices {
            let at = at.index(body.len() + 1);
            body.splice(at..(at + cut).min(body.len()), bytes);
        }
        for workflow in [&*WHOLE, &*SPLIT] {
            for event in read(workflow, &content_type, body.clone()).into_iter().flatten() {
                let arrival = Arrival::of(&IdSecret::new(b"s"), workflow, &Headers::new(), None, event).unwrap();
                let stored = arrival.envelope.data.as_ref().map_or(&arrival.envelope.body[..], String::as_bytes);
                prop_assert_eq!(&serde_json::from_slice::<Value>(stored).unwrap(), &*arrival.data);
            }
        }
    }

    #[test]
    fn a_form_a_multipart_form_and_json_give_the_same_data(name in "\\PC*", topics in prop::collection::vec("\\PC*", 1..12)) {
        let numbered = topics.iter().enumerate().rev().map(|(at, topic)| (format!("of[topics][{at}]"), topic.as_str()));
        let fields = Vec::from_iter(numbered.chain([("name".to_owned(), name.as_str())]));
        let expected = json!({ "of": { "topics": topics }, "name": name });
        prop_assert_eq!(&data(FORM, form(&Vec::from_iter(fields.iter().map(|(name, it)| (name.as_str(), *it))))), &expected);
        let abouts = Vec::from_iter(fields.iter().map(|(name, it)| (format!("name=\"{name}\""), it.as_bytes())));
        let (content_type, body) = multipart("a-boundary", &Vec::from_iter(abouts.iter().map(|(about, it)| (about.as_str(), *it))));
        prop_assert_eq!(&data(&content_type, body), &expected);
        prop_assert_eq!(&data(FORM, form(&[("payload", &expected.to_string())])), &expected);
    }

    #[test]
    fn text_cut_at_any_utf16_unit_is_read_as_javascript_shows_it(text in "[a\\\\u😀-😏ñ]{0,12}", from: Index, to: Index) {
        let units = Vec::from_iter(text.encode_utf16());
        let rest = &units[from.index(units.len() + 1)..];
        let cut = &rest[..to.index(rest.len() + 1)];
        let escaped = cut.iter().map(|unit| if *unit == 0x5c { "\\\\".to_owned() } else { format!("\\u{unit:04x}") });
        let read = data(JSON, format!("[\"{}\"]", String::from_iter(escaped)));
        prop_assert_eq!(read, json!([String::from_utf16_lossy(cut)]));
    }

    #[test]
    fn every_element_of_a_batch_comes_out_once_and_in_order(groups in prop::collection::vec(prop::collection::vec(any::<u64>(), 0..4), 0..4)) {
        let entries = groups.iter().map(|ids| json!({ "b": Value::from_iter(ids.iter().map(|id| json!({ "id": id }))) }));
        let events = read(&SPLIT, JSON, json!({ "a": Value::from_iter(entries) }).to_string()).unwrap();
        let expected = groups.concat().into_iter().map(|id| json!({ "id": id, BATCH_FIELD: {} }));
        prop_assert_eq!(Vec::from_iter(events.into_iter().map(|event| event.data)), Vec::from_iter(expected));
    }
}
