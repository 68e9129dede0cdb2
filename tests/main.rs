//! The product from outside: the built binary, real Postgres, real sockets.
#![allow(clippy::unwrap_used, clippy::disallowed_methods)]

mod admin;
mod api;
mod bounds;
mod config;
mod console;
mod crm;
mod engine;
mod flows;
mod mail;
mod operating;
mod platform;
mod proof;
mod released;
mod reports;
mod senders;
mod shapes;
mod support;
mod teams;
