//! The three things that are done under the lock.

pub mod act;
pub mod admit;
pub mod apply;
mod audit;
