//! The clients that send and look up. Only the engine depends on this crate.

mod client;
mod fetch;
mod http;
pub mod imap;
mod letter;
mod oauth;
mod outgoing;
mod sign_in;
mod smtp;
mod tls;
pub mod webhook;

pub use self::{
    client::{Client, probe},
    fetch::fetch_text,
    http::ProbeFinding,
    oauth::{GrantStore, StoreAnswer, StoredGrant},
    outgoing::{Outgoing, Wanted},
};
