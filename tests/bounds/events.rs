//! One event, of whatever shape, takes under 150 MB.

use std::sync::{Mutex, PoisonError};

use definition::json_size::VALUE_LIMIT;
use intake::BODY_LIMIT;

use super::*;

const FORM: &str = "application/x-www-form-urlencoded";
const MOST_MEGABYTES: usize = 150;
/// Leaves room for the usual event's own.
const VALUES: usize = VALUE_LIMIT - 100;

/// Unoptimised, each of these events keeps a core busy for seconds.
static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());

/// Each on a server of its own, to the end of both stages.
fn each_runs_within_bounds(setup: Setup, cases: &[(&str, &str, String)]) {
    let _alone = ONE_AT_A_TIME.lock().unwrap_or_else(PoisonError::into_inner);
    let rig = Rig::start(setup);
    for (what, content_type, body) in cases {
        let (answer, took) = timed(|| post(&rig, content_type, body).expect(200).json());
        assert_eq!(answer["outcome"], "created");
        rig.reach(answer["operation"]["id"].as_str().unwrap(), "completed");
        assert_peak_under(&rig, MOST_MEGABYTES, &format!("{what}, {} bytes, answered in {took:.1?}", body.len()));
        rig.restart();
    }
    assert_eq!(rig.effects(), (cases.len(), cases.len()));
}

fn wide_object(fields: usize) -> String {
    format!("{{{}}}", (0..fields).map(|at| format!(r#""{at:010}":"x""#)).collect::<Vec<_>>().join(","))
}

#[test]
fn long_names_over_long_lists_take_little_memory() {
    let long = |key, name, items| event_with(key, &"n".repeat(name), &list_of("0", items));
    let cases =
        [("a long name", JSON, long("1", 15_000, 15_000)), ("the longest name", JSON, long("2", 4 * MIB, VALUES))];
    each_runs_within_bounds(Setup::default(), &cases);
}

#[test]
fn the_most_values_allowed_take_little_memory_in_any_shape() {
    let deep = format!("{}0{}", r#"{"a":"#.repeat(60), "}".repeat(60));
    let record = r#"{"a":1.5,"b":"some text","c":1,"d":"some more text","e":1,"f":"and yet more text","g":1,"h":"and the last of the text in here"}"#;
    let cases = [
        ("deep objects", JSON, event_with("1", "list", &list_of(&deep, VALUES / 241))),
        ("records", JSON, event_with("2", "list", &list_of(record, VALUES / 12))),
        ("one wide object", JSON, event_with("3", "list", &wide_object(VALUES))),
    ];
    // A slice makes a template convert the whole event.
    each_runs_within_bounds(Setup::default().stage(1, r#"subject = "{{ event.message[:5] }}""#), &cases);
}

#[test]
fn the_largest_forms_take_little_memory() {
    let form =
        |key, rest: String| format!("request_id={key}&contact[name]=A&contact[email]=a%40example.org&message=x{rest}");
    let cases = [
        ("a wide form", FORM, form(1, (0..VALUES).map(|at| format!("&{at:010}=value")).collect())),
        ("a deep form", FORM, form(2, (0..VALUES / 241).map(|at| format!("&{at}{}=", "[a]".repeat(60))).collect())),
        ("a form of quotes", FORM, form(3, format!("&text={}", "\"".repeat(BODY_LIMIT - 100)))),
    ];
    each_runs_within_bounds(Setup::default(), &cases);
}

#[test]
fn a_template_can_pass_on_and_loop_over_a_wide_object() {
    let body = r#"body = { all = "{{ event.list }}", ref = "{{ reference }}" }"#;
    let text = r#"text = "{% for name in (event.list | list)[-20000:] %}{{ event.list[name] }}{% endfor %}""#;
    let cases = [("a wide object, passed on", JSON, event_with("1", "list", &wide_object(30_000)))];
    each_runs_within_bounds(Setup::default().stage(0, body).stage(1, text), &cases);
}

#[test]
fn more_values_than_allowed_are_refused_before_they_are_parsed() {
    let rig = Rig::start(Setup::default());
    let zeros = list_of("0", BODY_LIMIT / 2 - 200);
    let cases = [
        (JSON, event_with("1", "list", &zeros)),
        (JSON, event_with("1", "list", &list_of("{}", BODY_LIMIT / 3 - 200))),
        (JSON, event_with("1", "list", &list_of("[[0]]", VALUE_LIMIT / 9))),
        (JSON, format!(r#"{{"\u0024serde_json::private::RawValue":"{zeros}"}}"#)),
        (FORM, "a=&".repeat(BODY_LIMIT / 3)),
    ];
    for (content_type, body) in cases {
        let answer = post(&rig, content_type, &body);
        assert_peak_under(&rig, MOST_MEGABYTES, "too many values");
        let problem = answer.expect(413).json();
        assert!(problem["detail"].as_str().unwrap().contains("more than 200000 values"), "{problem}");
    }
    assert!(post(&rig, FORM, &format!("a={}", "\x01".repeat(MIB))).expect(400).body.contains("control characters"));
    rig.write("event.json", event_with("1", "list", &zeros));
    assert!(rig.run(&["check", "--event", "event.json"]).failed().contains("more than 200000 values"));
    assert_eq!(rig.db.count("events"), 0);
}

#[test]
fn a_long_name_over_a_long_list_can_be_repeated_compared_and_corrected() {
    let body = r#"body = { all = "{{ event }}", ref = "{{ reference }}" }"#;
    let rig = Rig::start(Setup::default().stage(0, body).stage(0, "approval = true"));
    let long = |item| event_with("1", &"n".repeat(15_000), &list_of(item, 15_000));
    let id = post(&rig, JSON, &long("0")).expect(200).json()["operation"]["id"].as_str().unwrap().to_owned();
    assert_peak_under(&rig, MOST_MEGABYTES, "a long name");
    rig.reach(&id, "awaiting_approval");
    assert_eq!(post(&rig, JSON, &long("0.0")).json()["outcome"], "duplicate");
    post(&rig, JSON, &long("1")).expect(422);

    let (ops, at) = (rig.sign_in("ops"), |rest: &str| format!("/operations/{id}{rest}"));
    let decide = ops.get(&at("/decide")).expect(200);
    assert_eq!(decide.texts(".comparison tbody td")[..2], ["0", "1"]);
    assert!(decide.text().contains("14,930"), "{}", decide.text());
    let first = rig.db.value("SELECT id FROM events WHERE outcome = 'created'");
    let shown = ops.get(&at(&format!("/events/{}", first.as_str().unwrap()))).expect(200).text();
    assert!(shown.contains("too large to list in full") && shown.contains("contact.email"));
    ops.submit(&at("/decide"), &[("ruling", "correct")]).expect(303);
    rig.reach(&id, "awaiting_approval");
    for page in [at(""), at("/evidence"), at("/stages/task/edit"), "/approvals".to_owned()] {
        ops.get(&page).expect(200);
    }
    // The changed fields are in no list, and the approver must still see that they changed.
    let approver = rig.sign_in("approver");
    assert!(approver.get(&at("/stages/task/approve")).texts(".changes ins").concat().contains("1,1,1"));
    approver.submit(&at("/stages/task/approve"), &[]).expect(303);
    rig.reach(&id, "completed");
    ops.get(&at("/reissue")).expect(200);
    assert_peak_under(&rig, MOST_MEGABYTES, "every page of a long name");
}
