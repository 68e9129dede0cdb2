//! Amounts and times as they really come, seen through `check --event`.

use super::*;

const SPANISH: &str = "time_zone = \"Europe/Madrid\"\nlanguage = \"es\"";

/// What `template` gives for each value of `event.it`.
fn rendered(workflow: &str, template: &str, values: &[Value]) -> Vec<String> {
    let each = format!("{{% for it in event.all %}}<<{{{{ {template} }}}}>>{{% endfor %}}");
    let rig = Rig::new(Setup::default().workflow(workflow).stage(1, &format!("text = {}", json!(each))));
    rig.write("event.json", event_with("S-1", json!({ "all": values })).to_string());
    let said = rig.run(&["check", "--event", "event.json"]).ok();
    said.split("<<").skip(1).map(|rest| rest.split(">>").next().unwrap().to_owned()).collect()
}

#[test]
fn every_spelling_of_a_time_is_the_same_time() {
    let spellings = json!([
        "2026-12-29T23:37:00Z",
        "2026-12-29T23:37:00+00:00",
        "2026-12-29T23:37:00+0000",
        "2026-12-29 23:37:00Z",
        "2026-12-29T23:37:00.123Z",
        "2026-12-29T18:37:00-05:00",
        "2026-12-30T00:37:00",
        "2026-12-30 00:37",
        " 2026-12-29t23:37:00z ",
        1798587420,
        "1798587420",
        1798587420.5,
    ]);
    let spellings = spellings.as_array().unwrap();
    let local = rendered(SPANISH, "it | date('%-d de %B, %H:%M')", spellings);
    assert_eq!(local, vec!["30 de diciembre, 00:37"; spellings.len()]);
}

#[test]
fn a_bare_date_stays_that_day() {
    for zone in ["Pacific/Kiritimati", "America/Los_Angeles"] {
        let day = rendered(&format!("time_zone = \"{zone}\""), "it | date('%A %-d %B')", &[json!("2026-12-28")]);
        assert_eq!(day, ["Monday 28 December"]);
    }
}

#[test]
fn money_follows_the_language() {
    let amounts =
        [json!("1200.00"), json!(19.9), json!("1.234.567,891"), json!(-5), json!("2.675e0".parse::<f64>().unwrap())];
    assert_eq!(
        rendered(SPANISH, "it | money('EUR')", &amounts),
        ["1.200,00 €", "19,90 €", "1.234.567,89 €", "-5,00 €", "2,68 €"]
    );
    assert_eq!(rendered("", "it | money('USD')", &amounts[..2]), ["$1,200.00", "$19.90"]);
    assert_eq!(rendered("", "it | money('JPY')", &amounts[..1]), ["¥1,200"]);
}

#[test]
fn amounts_in_text_compare_and_multiply_as_numbers() {
    let amounts = ["19.90", "1200.00", "1,200.50", "1 200,50", "€999", "1000"].map(Value::from);
    assert_eq!(rendered("", "'over' if it > 1000 else 'not'", &amounts), ["not", "over", "over", "over", "not", "not"]);
    assert_eq!(rendered("", "it * 3", &amounts[..1]), ["59.7"]);
}

#[test]
fn texts_are_joined_and_lists_of_amounts_are_ordered_by_amount() {
    assert_eq!(rendered("", "it[0] + ' ' + it[1]", &[json!(["2", "19.90"])]), ["2 19.90"]);
    let lines = [json!([{ "price": "99.00" }, { "price": "1200.00" }, { "price": "100" }])];
    assert_eq!(rendered("", "(it | max(attribute='price')).price", &lines), ["1200.00"]);
    assert_eq!(rendered("", "it | map(attribute='price') | sort | join(' ')", &lines), ["99.00 100 1200.00"]);
}

#[test]
fn a_day_later_is_the_next_day_when_the_clocks_change() {
    let next = rendered(SPANISH, "it | after('1d') | date('%d %H:%M')", &[json!("2026-10-25 00:00")]);
    assert_eq!(next, ["26 00:00"]);
}

#[test]
fn a_loop_over_one_of_two_lists_still_renders() {
    let text = "{% for it in (event.a if event.n > 1 else event.b) %}<{{ it }}>{% endfor %}";
    let rig = Rig::new(Setup::default().stage(1, &format!("text = {}", json!(text))));
    rig.write("event.json", event_with("S-1", json!({ "n": "2", "a": [1], "b": [2] })).to_string());
    assert_says(&rig.run(&["check", "--event", "event.json"]).ok(), &["<1>"]);
}
