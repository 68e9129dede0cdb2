//! Hooks, the API and the console.

pub mod console;
