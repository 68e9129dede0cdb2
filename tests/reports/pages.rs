//! The pages themselves: bad input, both languages, and a real browser.

use messages::Translate;
use rules::{Language, Reason};
use store::reports::Figure;
use strum::VariantArray;

use super::{lose_mail_reply, resolve};
use crate::{
    operating::chromium::{Chromium, PHONE, WIDE},
    support::*,
};

#[test]
fn a_wrong_choice_is_named() {
    let rig = Rig::start(Setup::default());
    rig.db.freeze_clock("2026-03-02T10:00:00Z");
    let manager = rig.sign_in("manager");
    let empty = manager.get("/reports").expect(200).text();
    assert!(empty.contains("17 Feb – 2 Mar, against 3 Feb – 16 Feb") && !empty.contains('⟦'), "{empty}");
    assert!(manager.get("/reports?from=2026-03-01&to=2030-01-01").text().contains("1 Mar – 2 Mar, against"));
    let wrong = [
        ("from=2026-03-02&to=2026-03-01", "from"),
        ("from=2020-01-01", "from"),
        ("to=2/3/2026", "to"),
        ("days=0", "days"),
        ("workflow=campaing", "workflow"),
        ("time_zone=Mars", "time_zone"),
        ("form=2026-03-01", "form"),
    ];
    for (query, parameter) in wrong {
        let problem = rig.api().get(&format!("/metrics?{query}")).expect(400).json();
        assert!(problem["detail"].as_str().unwrap().contains(&format!("`{parameter}`")), "{problem}");
    }
    let refused = manager.get(&format!("/reports?{}", wrong[0].0)).expect(422).text();
    assert!(refused.contains("That period cannot be shown") && refused.contains("not after the last"), "{refused}");
    for query in ["", "figure=profit", "figure=holds&cursor=1", "figure=holds&reason=luck", "figure=holds&age=old"] {
        manager.get(&format!("/reports/rows?{query}")).expect(400);
    }
    manager.get("/reports/profit.csv").expect(404);
}

#[test]
fn every_figure_and_cause_has_words_in_both_languages() {
    let figures = Figure::VARIANTS.iter().flat_map(|it| [format!("figure-{it}"), format!("definition-{it}")]);
    let reasons = Reason::VARIANTS.iter().filter(|it| **it != Reason::OutcomeUnknown);
    for key in figures.chain(reasons.map(|it| format!("remedy-{it}"))) {
        assert!(Language::En.has(&key) && Language::Es.has(&key), "{key}");
    }
}

#[test]
fn each_page_fits_a_phone_and_is_accessible() {
    let rig = Rig::start(Setup::default());
    let id = lose_mail_reply(&rig, "S-1");
    resolve(&rig.sign_in("ops"), &id);
    lose_mail_reply(&rig, "S-2");
    let browser = Chromium::start(&rig.server().origin);
    browser.sign_in("ops", "/reports");
    let of_operation = ["evidence", "time"].map(|page| format!("/operations/{id}/{page}"));
    for path in
        ["/reports", "/reports/definitions", "/reports/rows?figure=recoveries", &of_operation[0], &of_operation[1]]
    {
        for (size, scheme) in [(WIDE, "light"), (PHONE, "dark")] {
            browser.resize(size);
            browser.colour_scheme(scheme);
            browser.open(path);
            assert_eq!(browser.serious_violations(), [""; 0], "{path}, {scheme}");
            assert!(!browser.scrolls_sideways(), "{path}");
        }
    }
}
