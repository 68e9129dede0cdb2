//! The clients that send and look up. Only the engine depends on this crate.

mod client;
mod http;
pub mod imap;
mod outgoing;
mod smtp;
pub mod webhook;

pub use self::{
    client::{Client, probe},
    http::ProbeFinding,
    outgoing::Outgoing,
    smtp::send_notice,
};
