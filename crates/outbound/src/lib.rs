//! The clients that send and look up. Only the engine depends on this crate.

mod client;
mod http;
pub mod imap;
mod oauth;
mod outgoing;
mod smtp;
pub mod webhook;

pub use self::{
    client::{Client, probe},
    http::ProbeFinding,
    oauth::{GrantStore, StoreAnswer, StoredGrant},
    outgoing::{Outgoing, Wanted},
    smtp::send_notice,
};
