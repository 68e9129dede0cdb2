//! The promise under faults, restores, erasure, changes of configuration and several machines.

mod changed_facts;
mod chaos;
mod erasure;
mod lineage;
mod machines;
mod properties;
mod reconcile;
mod reconfiguring;
mod restore;
mod second_person;
