//! Intake, the door and the worker.

mod bodies;
mod door;
mod intake;
mod worker;
