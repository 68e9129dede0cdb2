//! Every figure of [`history`](super::history), worked out by hand, wherever it is shown.

use messages::Translate;
use serde_json::{Value, json};
use store::reports::{Figure, tallies};
use strum::VariantArray;

use super::{
    column,
    history::{self, PERIOD, ZONE},
    metrics, sheet,
};
use crate::support::*;

/// A value, and how the page says it.
type Shown = (Option<i64>, &'static str);

const NOTHING: Shown = (None, "–");

const fn is(value: i64, words: &'static str) -> Shown {
    (Some(value), words)
}

/// In the period, and in the one before.
const OF_A_PERIOD: [(&str, Shown, Shown); 29] = [
    ("events", is(10, "10"), is(3, "3")),
    ("repeats", is(1, "1"), is(0, "0")),
    ("conflicts", is(1, "1"), is(0, "0")),
    ("ignored", is(1, "1"), is(0, "0")),
    ("operations", is(7, "7"), is(3, "3")),
    ("sends", is(9, "9"), is(6, "6")),
    ("lookups", is(2, "2"), is(0, "0")),
    ("effects_confirmed", is(8, "8"), is(5, "5")),
    ("mail_accepted", is(2, "2"), is(1, "1")),
    ("mail_delivered", is(1, "1"), is(1, "1")),
    ("mail_bounced", is(1, "1"), is(0, "0")),
    ("mail_unreported", is(0, "0"), is(0, "0")),
    ("unresolved_at_end", is(2, "2"), is(1, "1")),
    ("unknown_outcomes", is(2, "2"), is(2, "2")),
    ("settled_alone", is(1, "1"), is(0, "0")),
    ("settled_by_person", is(1, "1"), is(1, "1")),
    ("settled_alone_percent", is(50, "50%"), is(0, "0%")),
    ("holds", is(4, "4"), is(2, "2")),
    ("recoveries", is(3, "3"), is(1, "1")),
    // The waits are 1,200, 1,500 and 36,000 seconds.
    ("wait_median_seconds", is(1500, "25 min"), is(3660, "1 h 1 min")),
    ("wait_p90_seconds", is(1500 + 34_500 * 8 / 10, "8 h 5 min"), is(3660, "1 h 1 min")),
    // The holds lasted 1,200, 1,800 and 43,200 seconds.
    ("resolution_median_seconds", is(1800, "30 min"), is(3660, "1 h 1 min")),
    ("resolution_p90_seconds", is(1800 + 41_400 * 8 / 10, "9 h 42 min"), is(3660, "1 h 1 min")),
    ("hands_on_seconds", is(30 + 300 + 120 + 60 + 300, "14 min"), is(60, "1 min")),
    ("declared_seconds", is(900, "15 min"), is(0, "0 s")),
    ("approvals", is(2, "2"), is(0, "0")),
    ("approval_wait_median_seconds", is((600 + 3600) / 2, "35 min"), NOTHING),
    ("approval_wait_p90_seconds", is(600 + 3000 * 9 / 10, "55 min"), NOTHING),
    ("overrides", is(2, "2"), is(1, "1")),
];

/// The open holds are 1,800, 27,000 and 88,201 seconds old.
const OF_THE_PRESENT: [(&str, Shown); 8] = [
    ("unresolved", is(3, "3")),
    ("unresolved_oldest_seconds", is(88_201, "24 h 30 min")),
    ("unknown_open", is(2, "2")),
    ("holds_open", is(3, "3")),
    ("holds_open_median_seconds", is(27_000, "7 h 30 min")),
    ("holds_open_p90_seconds", is(75_961, "21 h 6 min")),
    ("approvals_open", is(1, "1")),
    ("approvals_open_oldest_seconds", is(88_200, "24 h 30 min")),
];

const BY_DAY: [(&str, [i64; 3]); 5] = [
    ("events", [4, 1, 5]),
    ("operations", [2, 0, 5]),
    ("sends", [3, 1, 5]),
    ("unknown_outcomes", [1, 0, 1]),
    ("unresolved_at_end", [1, 1, 2]),
];

const SPLITS: [(&str, &str, i64); 9] = [
    ("age", "under_hour", 1),
    ("age", "under_day", 1),
    ("age", "under_week", 1),
    ("age", "older", 0),
    ("reason", "outcome_unknown", 2),
    ("reason", "conflict", 1),
    ("destination", "mail", 2),
    ("destination", "-", 1),
    ("owner", "ops", 3),
];

/// With holds, hands-on seconds and declared seconds.
const CAUSES: [(&str, &str, [i64; 3]); 4] = [
    ("outcome_unknown", "mail", [1, 330, 900]),
    ("refused", "crm", [1, 360, 0]),
    ("bounced", "mail", [1, 120, 0]),
    ("conflict", "-", [1, 0, 0]),
];

fn expected() -> impl Iterator<Item = (&'static str, Shown, Option<Shown>)> {
    let of_a_period = OF_A_PERIOD.map(|(name, now, before)| (name, now, Some(before)));
    of_a_period.into_iter().chain(OF_THE_PRESENT.map(|(name, now)| (name, now, None)))
}

#[test]
fn every_figure_is_right_everywhere_across_a_change_of_clocks() {
    assert_eq!(expected().count(), Figure::VARIANTS.len(), "a new figure needs its value here");
    let rig = history::played();
    let manager = rig.sign_in("manager");
    manager.submit("/account", &[("time_zone", ZONE)]).expect(303);

    in_the_api(&rig);
    in_the_csv_files(&manager);
    on_the_page(&manager);
    behind_each_link(&manager);
    for_prometheus(&rig);

    let by_workflow =
        ["campaign", "refund"].map(|name| metrics(&rig, &format!("{PERIOD}&time_zone={ZONE}&workflow={name}")));
    for (name, values) in [("operations", [4, 3]), ("approvals", [0, 2]), ("overrides", [2, 0]), ("unresolved", [3, 0])]
    {
        assert_eq!(by_workflow.each_ref().map(|it| it[name].as_i64().unwrap()), values, "{name}");
    }
    let in_utc = metrics(&rig, PERIOD);
    assert_eq!(Value::from_iter((0..3).map(|day| in_utc["days"][day]["events"].clone())), json!([4, 1, 6]));

    tallies::fold(&mut rig.db.connect()).unwrap();
    assert_eq!(rig.db.count("fresh_tallies"), 0);
    in_the_api(&rig);
    let kept = rig.db.rows("SELECT * FROM tallies ORDER BY 1, 2");
    rig.db.execute("SELECT rebuild_tallies()");
    assert_eq!(rig.db.rows("SELECT * FROM tallies ORDER BY 1, 2"), kept);
}

fn in_the_api(rig: &Rig) {
    let answer = metrics(rig, &format!("{PERIOD}&time_zone={ZONE}"));
    for (name, now, before) in expected() {
        assert_eq!(answer.get(name), Some(&json!(now.0)), "{name}");
        assert_eq!(answer["previous"].get(name), before.map(|it| json!(it.0)).as_ref(), "{name}, before");
    }
    for (name, values) in BY_DAY {
        let days = answer["days"].as_array().unwrap().iter().map(|day| day[name].clone());
        assert_eq!(Value::from_iter(days), json!(values), "{name}, by day");
    }
    let splits = SPLITS.map(|(by, name, operations)| json!({ "by": by, "name": name, "operations": operations }));
    assert_eq!(answer["unresolved_by"], json!(splits));
    let causes = CAUSES.map(|(reason, destination, [holds, measured, declared])| {
        json!({
            "reason": reason, "destination": destination,
            "holds": holds, "hands_on_seconds": measured, "declared_seconds": declared,
        })
    });
    assert_eq!(answer["causes"], json!(causes));
    assert_eq!(answer["sample"], false);
}

fn in_the_csv_files(manager: &Browser) {
    let file = |name: &str| sheet(manager, &format!("/reports/{name}.csv?{PERIOD}"));
    let cell = |value: Option<i64>| value.map(|it| it.to_string()).unwrap_or_default();
    let figures = file("figures");
    for (name, now, before) in expected() {
        let line = figures.iter().find(|line| line[0] == name).unwrap();
        assert_eq!(line[3..5], [cell(now.0), cell(before.and_then(|it| it.0))], "{name}");
    }
    let days = file("days");
    assert_eq!(column(&days, "day"), ["2026-09-05", "2026-09-06", "2026-09-07"]);
    for (name, values) in BY_DAY {
        assert_eq!(column(&days, name), values.map(|it| it.to_string()), "{name}");
    }
    let splits = file("unresolved");
    assert_eq!(column(&splits, "name"), SPLITS.map(|it| it.1.trim_matches('-')));
    assert_eq!(column(&splits, "operations"), SPLITS.map(|it| it.2.to_string()));
    let causes = file("causes");
    for (at, name) in ["holds", "hands_on_seconds", "declared_seconds"].into_iter().enumerate() {
        assert_eq!(column(&causes, name), CAUSES.map(|it| it.2[at].to_string()), "{name}");
    }
    assert_eq!(column(&causes, "setting"), ["destinations.mail.timeout", "", "", "workflows.*.ignore"]);
    let overrides = sheet(manager, &format!("/reports/rows.csv?figure=overrides&{PERIOD}"));
    assert_eq!(column(&overrides, "at"), ["2026-09-07 09:30:00", "2026-09-05 11:59:59"]);
    assert_eq!(column(&overrides, "detail"), ["cancel", "resolve_applied"]);
    assert_eq!(column(&overrides, "note"), ["Llamé al cliente.", "In the mail log."]);
}

fn on_the_page(manager: &Browser) {
    let page = manager.get(&format!("/reports?{PERIOD}")).expect(200);
    let says = |name: &str, period: &str, shown: Shown| {
        let mut texts = page.texts(&format!("a[href='/reports/rows?figure={name}&{period}']"));
        texts.dedup();
        assert_eq!(texts, [shown.1], "{name} for {period}");
    };
    for (name, now, before) in expected() {
        says(name, PERIOD, now);
        before.into_iter().for_each(|before| says(name, "from=2026-09-02&to=2026-09-04", before));
    }
    for (name, values) in [BY_DAY[1], BY_DAY[3], BY_DAY[4]] {
        assert_eq!(page.texts(&format!(".chart.{name} td")), values.map(|it| it.to_string()), "{name}");
    }
    let heights = page.attributes(".chart.unresolved_at_end rect", "height");
    assert_eq!(heights, ["65", "65", "130"]);
    assert_eq!(page.texts(".split .number"), SPLITS.map(|it| it.2.to_string()));
    assert_eq!(page.texts(".causes tbody tr:first-child .number"), ["1", "5 min 30 s", "15 min"]);
    assert!(page.text().contains("The costliest destination is “mail”, with 78% of the time"), "{}", page.text());
    assert_eq!(page.texts("#unresolved .rows tbody th"), ["S-4", "S-7", "S-8"]);
    assert_eq!(page.texts("#overrides .rows tbody th"), ["S-6", "S-3"]);
    assert!(page.texts(".sample").is_empty());
}

/// Each leads to a page that gives the same number, with as many rows if it is a count.
fn behind_each_link(manager: &Browser) {
    let page = manager.get(&format!("/reports?{PERIOD}"));
    let links = page.attributes("a.figure", "href");
    assert!(links.len() > 100);
    for (link, number) in links.iter().zip(page.texts("a.figure")) {
        let rows = manager.get(link).expect(200);
        assert_eq!(rows.texts("h1 .value"), [number.as_str()], "{link}");
        assert!(!rows.body.contains('⟦'), "{}", rows.text());
        if let Ok(count) = number.parse::<usize>() {
            assert_eq!(rows.texts(".rows tbody tr").len(), count, "{link}");
        }
    }
}

fn for_prometheus(rig: &Rig) {
    rig.browser().get("/metrics").expect(401);
    let scraper = rig.browser().with_header("Authorization", &format!("Bearer {}", rig.token()));
    let text = scraper.get("/metrics").expect(200).body;
    for line in [
        "# TYPE constancia_sends_total counter",
        "constancia_events_total{workflow=\"campaign\"} 11",
        "constancia_events_total{workflow=\"refund\"} 3",
        "constancia_sends_total{workflow=\"campaign\"} 15",
        "constancia_recoveries_total{workflow=\"campaign\"} 4",
        "constancia_hands_on_seconds_total{workflow=\"campaign\"} 870",
        "# TYPE constancia_unresolved gauge",
        "constancia_unresolved{workflow=\"campaign\"} 3",
        "constancia_unresolved_oldest_seconds{workflow=\"campaign\"} 88201",
        "constancia_unresolved_oldest_seconds{workflow=\"refund\"} 0",
    ] {
        assert!(text.lines().any(|it| it == line), "{line} is not in {text}");
    }
    let all_time = metrics(rig, "");
    assert_eq!((&all_time["events"], &all_time["previous"]), (&json!(14), &Value::Null));
}

#[test]
fn a_day_begins_on_the_quarter_hour_in_kathmandu_and_lasts_25_hours_in_madrid() {
    let rig = Rig::start(Setup::default());
    for time in ["24T18:14:59", "24T18:15:00", "24T22:00:00", "25T22:59:59", "25T23:00:00"] {
        rig.db.freeze_clock(&format!("2026-10-{time}Z"));
        rig.reach(&rig.begin(&event(time)), "completed");
    }
    rig.db.freeze_clock("2026-10-27T12:00:00Z");
    for (zone, operations) in [("Asia/Kathmandu", [1, 2, 2]), ("Europe/Madrid", [2, 2, 1])] {
        let answer = metrics(&rig, &format!("from=2026-10-24&to=2026-10-26&time_zone={zone}"));
        assert_eq!([0, 1, 2].map(|day| answer["days"][day]["operations"].as_i64().unwrap()), operations, "{zone}");
    }
}

#[test]
fn no_count_is_lost_while_two_servers_write_and_fold() {
    let rig = Rig::start(Setup::default());
    rig.serve();
    std::thread::scope(|threads| {
        for (at, server) in rig.servers().into_iter().enumerate() {
            let rig = &rig;
            threads.spawn(move || {
                let mut connection = rig.db.connect();
                for number in 0..15 {
                    server.deliver(&event(format!("S-{at}-{number}"))).expect(200);
                    tallies::fold(&mut connection).unwrap();
                }
            });
        }
    });
    assert_eq!(rig.settled_effects(), (30, 30));
    let counted = metrics(&rig, "");
    assert_eq!(["events", "sends", "effects_confirmed"].map(|name| counted[name].as_i64().unwrap()), [30, 60, 60]);
}

#[test]
fn the_manual_defines_each_figure_in_the_words_of_the_page() {
    let manual = include_str!("../../docs/reports.md");
    for figure in Figure::VARIANTS {
        let [label, definition] = ["figure", "definition"].map(|it| rules::Language::En.word(it, figure));
        let line = format!("| {label}<br>`{figure}` | {definition} |");
        assert_eq!(manual.lines().filter(|it| *it == line).count(), 1, "docs/reports.md needs:\n{line}");
    }
}
