//! The console in real Chromium.

mod accessibility;
pub mod chromium;
mod forms;
mod stories;
