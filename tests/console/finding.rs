//! An operation is found by what people know of it.

use serde_json::Value;

use super::*;

#[track_caller]
fn found(browser: &Browser, text: &str) -> Vec<String> {
    let query = form_urlencoded::Serializer::new(String::new()).append_pair("q", text).finish();
    open(browser, &format!("/operations?{query}")).attributes("tbody tr", "id")
}

#[test]
fn a_request_held_on_arrival_is_found_by_its_address_and_by_what_an_operator_supplied() {
    let rig = Rig::start(Setup::default());
    let (ops, to) = (rig.sign_in("ops"), |key: Value, address: &str| with(event(key), "/contact/email", address));
    let keyless =
        held_for(&rig, &with(to(Value::Null, "Ana <ana@example.org>"), "/contact/name", Value::Null), "no_key");
    let incomplete =
        held_for(&rig, &with(to("S-1".into(), "bea@example.org"), "/contact/name", Value::Null), "missing_data");
    rig.deliver(&to("S-1".into(), "later@example.org")).expect(422);
    for (text, id) in
        [(" ANA@example.org", &keyless), ("bea@example.org", &incomplete), ("later@example.org", &incomplete)]
    {
        assert_eq!(found(&ops, text), [id.as_str()], "{text}");
    }
    act(&ops, &whole(&keyless, "decide"), &[("ruling", "go_ahead")]);
    rig.held(&keyless, "missing_data");
    let supplied = [("data.contact.name", "Ana"), ("data.request_id", "T-77"), ("data.contact.id", "C-99")];
    act(&ops, &whole(&keyless, "decide"), &supplied);
    assert_eq!([found(&ops, "t-77"), found(&ops, "C-99")], [[keyless.as_str()]; 2]);
}

#[test]
fn a_key_of_two_parts_is_found_as_the_page_shows_it_and_a_reissue_is_labelled() {
    let rig = Rig::start(Setup::default().workflow(r#"key = ["/contact/id", "/request_id"]"#));
    let (ids, ops) = (["S-1", "S-2"].map(|key| rig.begin(&event(key))), rig.sign_in("ops"));
    rig.reach(&ids[0], "completed");
    assert_eq!(found(&ops, "C-08 · S-1"), [ids[0].as_str()]);
    assert_eq!(found(&ops, "c-08·s-2 "), [ids[1].as_str()]);
    assert!(found(&ops, "S-1 · C-08").is_empty() && found(&ops, "S-1 · S-1").is_empty());
    let new = id_of(&act(&ops, &whole(&ids[0], "reissue"), &[("again", "mail")]));
    rig.reach(&new, "awaiting_approval");
    assert_eq!(open(&ops, "/operations").texts(".lineage"), ["Reissue", "Reissued"]);
    assert_eq!(open(&ops, "/approvals").texts(".lineage"), ["Reissue"]);
}

#[test]
fn a_search_says_when_it_was_cut_short() {
    let rig = Rig::start(Setup::default());
    let ops = rig.sign_in("ops");
    let add = |numbers| {
        rig.db.execute(&format!(
            "INSERT INTO terms (term, kind, operation_id) SELECT 'common', 'contact', 'op_' || n FROM generate_series({numbers}) n"
        ));
        open(&ops, "/operations?q=common").texts("#cut-short").concat()
    };
    assert_eq!(add("1, 10000"), "");
    assert!(add("0, 0").contains("cut short at 10,000 matches"));
}
