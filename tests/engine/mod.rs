//! Intake, the door and the worker.

mod batches;
mod bodies;
mod door;
mod intake;
mod pace;
mod resting;
mod worker;
