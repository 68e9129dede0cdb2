use messages::Translate;
use rules::{Language, Reason};
use strum::VariantArray;

#[test]
fn the_operators_guide_has_a_row_for_every_reason() {
    let guide = include_str!("../../docs/operators.md");
    for reason in Reason::VARIANTS {
        assert!(guide.contains(&format!("\n| {} |", Language::En.word("reason", reason))), "{reason}");
    }
}
