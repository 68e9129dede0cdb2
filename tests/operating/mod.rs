//! The console in real Chromium.

pub mod chromium;
