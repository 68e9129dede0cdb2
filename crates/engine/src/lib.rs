//! The door, through which every effect goes, and the workers that bring it what is due.

pub mod configuration;
pub mod door;
pub mod worker;
