//! The one-step ways for a flow: waiting for the result, posting with a token, and the n8n node.

mod n8n;
mod n8n_server;
mod posting;
mod waiting;

use serde_json::{Value, json};

use crate::support::*;
