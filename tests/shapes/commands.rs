//! `check` and `drill` know the shapes.

use super::{examples::example, *};

fn rig_of(name: &str) -> Rig {
    let (setup, event) = example(name);
    let rig = Rig::new(setup);
    rig.write("event.json", event.to_string());
    rig
}

#[test]
fn check_explains_each_shape() {
    let order = rig_of("shop-order").run(&["check"]).ok();
    assert_says(&order, &["not stages.find.fields.id", "values.email", "event.lines", "event.total > 1000", "number"]);
    assert_says(&rig_of("enquiry").run(&["check"]).ok(), &["a-model", "3d", "approval"]);
}

#[test]
fn check_shows_what_an_event_would_run_wait_for_and_leave_out() {
    let check =
        |rig: &Rig, more: &[&str]| rig.run(&[&["check", "--offline", "--event", "event.json"], more].concat()).ok();
    let (order, enquiry) = (rig_of("shop-order"), rig_of("enquiry"));
    assert_says(&check(&order, &["--field", "invoice.number=F-1"]), &["Pack 4 × Bandeja", "1.200,00 €", "approval"]);
    assert_says(&check(&order, &["--field", "find.id=C-7"]), &["left out", "C-7"]);
    let fields = ["--field", "classify.topic=repair", "--field", "look.closed=true"];
    assert_says(&check(&enquiry, &fields), &["workshop", "3d", "left out"]);
    assert_says(
        &order.run(&["check", "--offline", "--event", "event.json", "--field", "find.di=1"]).failed(),
        &["di", "id"],
    );
    assert_eq!(order.crm.searches().len() + enquiry.crm.writes().len(), 0);
}

#[test]
fn drill_rehearses_both_examples_without_touching_their_services() {
    for name in ["shop-order", "enquiry"] {
        let rig = rig_of(name);
        let said = rig.run(&["drill", "--event", "event.json"]).ok();
        println!("{said}");
        assert_eq!((rig.effects(), rig.crm.searches().len()), ((0, 0), 0));
    }
}

#[test]
fn a_mistaken_shape_is_named_with_its_line() {
    for (stage, lines, said) in [
        (0, r#"item_key = "item.id""#, "add `for_each`"),
        (0, r#"when = "item.id""#, "item"),
        (0, "for_each = \"event.lines\"\nonce_per = \"event.email\"", "does not read `item`"),
        (0, r#"when = "{{ event.total > 5 }}""#, "when"),
        (0, r#"when = "stages.mail.external_id""#, "mail"),
        (0, r#"approval = "true""#, "without quotes"),
        (0, r#"action = "contact""#, "no action of crm"),
        (0, r#"after = "soon""#, "after"),
        (0, r#"not_before = "tomorrow""#, "is not a time"),
        (1, r#"text = "{{ stages.task.fields.number }}""#, "keep"),
        (1, r#"text = "{{ stages.task.each }}""#, "for_each"),
        (1, r#"text = "{{ values.owner }}""#, "owner"),
    ] {
        let refusal = Rig::new(Setup::default().stage(stage, lines)).run(&["check"]).failed();
        assert_says(&refusal, &["constancia.toml", said]);
    }
}
