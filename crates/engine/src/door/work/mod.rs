//! The things that are done under the lock.

pub mod act;
pub mod admit;
pub(super) mod admit_batch;
pub mod apply;
mod audit;
pub mod take_due;
