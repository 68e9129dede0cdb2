//! What `demo` runs beside the server: practice destinations, the scenes played against them, and their page.

#![expect(clippy::disallowed_methods, reason = "it plays every team's scenes")]

mod history;
mod mending;
mod page;
mod scene;
mod scenes;
mod services;

pub use self::{
    page::routes,
    scenes::event,
    services::{Demo, fresh_secret},
};
