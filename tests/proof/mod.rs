//! The promise under faults, restores, erasure, changes of configuration and several machines.

mod changed_facts;
mod chaos;
mod database;
mod erasure;
mod forgetting;
mod lineage;
mod machines;
mod properties;
mod reconcile;
mod reconfiguring;
mod reloading;
pub mod restore;
mod rolling;
mod second_person;
mod upgrading;
mod wrong_database;
