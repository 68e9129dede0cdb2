//! A database that forgot: noticing it, and keeping the record of each time.

pub mod catch_up;
mod check;
mod declare;
pub mod epochs;
mod identity;
mod memory;
pub mod unfinished;

pub use check::{check_in_door, heartbeat, stop_if_newer};
pub use declare::{Declared, RestoreClaim, declare};
pub use memory::Checked;
pub use memory::Memory;
