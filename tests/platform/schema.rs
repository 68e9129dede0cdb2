//! The generated schema and the constraints on states agree with the migrations and the code.

use std::{collections::BTreeSet, fmt::Display};

use rules::{AttemptKind, Delivery, EventOutcome, Freed, OperationState, Outcome};
use store::{announcements::DispatchOutcome, bulk::ItemState, definitions::DefinitionKind, ledger::WaitKind};
use strum::VariantArray;

use crate::support::*;

const FILE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/crates/store/src/schema.rs");
const HEADING: &str =
    "//! Generated from the migrations. To write it again: `WRITE_SCHEMA=1 scripts/test platform::schema`.\n\n";

#[test]
fn the_generated_schema_is_that_of_the_migrations() {
    let db = Postgres::shared().migrated_database();
    let generated = HEADING.to_owned() + db.value(include_str!("schema.sql")).as_str().unwrap();
    if std::env::var_os("WRITE_SCHEMA").is_some() {
        std::fs::write(FILE, &generated).unwrap();
    }
    assert!(std::fs::read_to_string(FILE).unwrap() == generated, "{FILE} is out of date. {HEADING}");
}

#[test]
fn postgres_allows_exactly_the_states_that_the_code_has() {
    fn names(variants: &[impl Display]) -> BTreeSet<String> {
        variants.iter().map(ToString::to_string).collect()
    }
    let db = Postgres::shared().migrated_database();
    let expected = [
        ("attempts.known_freed", names(Freed::VARIANTS)),
        ("attempts.known_kind", names(AttemptKind::VARIANTS)),
        ("attempts.known_outcome", names(Outcome::VARIANTS)),
        ("bulk_items.known_state", names(ItemState::VARIANTS)),
        ("definitions.known_kind", names(DefinitionKind::VARIANTS)),
        ("dispatches.known_outcome", names(DispatchOutcome::VARIANTS)),
        ("events.known_outcome", names(EventOutcome::VARIANTS)),
        ("operations.known_state", names(OperationState::VARIANTS)),
        ("outages.known_kind", names(rules::OutageKind::VARIANTS)),
        ("receipts.known_delivery", names(Delivery::VARIANTS)),
        ("spells.known_kind", names(WaitKind::VARIANTS)),
    ];
    let rows = db.rows(
        "SELECT conrelid::regclass || '.' || conname AS name, substring(pg_get_constraintdef(oid) FROM '\\{(.*)\\}') AS list
         FROM pg_constraint WHERE conname LIKE 'known%' ORDER BY 1",
    );
    let allowed = |list: &str| list.split(',').map(str::to_owned).collect::<BTreeSet<_>>();
    let found = rows.iter().map(|row| (row["name"].as_str().unwrap(), allowed(row["list"].as_str().unwrap())));
    assert_eq!(found.collect::<Vec<_>>(), expected);
}

#[test]
fn an_unknown_state_is_refused() {
    let rig = Rig::start(Setup::default());
    rig.begin(&event("S-1"));
    let refused = rig.db.try_execute("UPDATE operations SET state = 'finished'").unwrap_err();
    assert!(refused.contains("known_state"), "{refused}");
}
