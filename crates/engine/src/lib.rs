//! The door, through which every effect goes, and the workers that bring it what is due.

pub mod door;
pub mod worker;
