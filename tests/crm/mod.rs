//! The `http` destination and its presets, through the built binary.

mod answers;
mod credentials;
mod lookups;
mod outcomes;
mod own_presets;
mod plain_text;
mod presets;
mod probe;
mod quotas;
mod recipes;
mod services;
pub mod stand_ins;

use serde_json::{Value, json};

use crate::support::*;

/// One stage, at the CRM.
fn task_only() -> Setup {
    Setup::default().without("workflows.campaign.stages.1")
}

/// What the destination said to each of an operation's attempts.
fn details(rig: &Rig, id: &str) -> String {
    let details = rig.db.value(&format!("SELECT string_agg(detail, ' | ') FROM attempts WHERE operation_id = '{id}'"));
    details.as_str().unwrap().to_owned()
}

fn external_id(operation: &Value) -> &str {
    operation["stages"][0]["external_id"].as_str().unwrap()
}

fn started(vendor: &'static stand_ins::Vendor) -> (stand_ins::StandIn, Rig) {
    let service = stand_ins::StandIn::start(vendor);
    let rig = Rig::start(service.setup());
    (service, rig)
}

fn page(rig: &Rig, id: &str) -> Reply {
    rig.sign_in("ops").get(&format!("/operations/{id}")).expect(200)
}
