//! `constancia.toml`, parsed into checked types, and the templates in it.

mod action;
mod api;
mod callback;
mod config;
mod connection;
mod content;
mod destination;
mod destination_kind;
mod error;
mod event_reads;
mod files;
mod http;
pub mod json_size;
mod markup;
mod message_receipts;
mod model;
mod notifications;
mod oauth;
mod pointer;
mod presentation;
mod presets;
mod provider;
mod reader;
mod receipts;
mod search;
mod secret;
mod server;
mod settings_ids;
mod smtp;
mod source;
mod stage;
mod template;
mod verdicts;
mod version;
mod workflow;

use reader::Item;

pub use api::Api;
pub use callback::{Callback, SecretUrl, UNSET_VARIABLE};
pub use config::{Config, Reconcile};
pub use connection::{Authorities, Login, Tls};
pub use content::{CONTACT_FIELD, check_content, clean_mailbox, typed_address};
pub use destination::{Destination, Rate};
pub use destination_kind::{DestinationKind, External};
pub use error::ConfigError;
pub use event_reads::{BATCH_FIELD, EventReads, PAYLOAD_FIELD};
pub use http::{BodyEncoding, Contacts, Create, Http};
pub use markup::Markup;
pub use message_receipts::{MessageReceipts, ReferencePlace};
pub use model::Model;
pub use notifications::{NoticeMail, Notifications};
pub use oauth::{Grant, JwtSigner, OAuth, OAuthClient};
pub use pointer::{Selector, kept_fields, merge_json};
pub use presentation::{Presentation, Readable};
pub use presets::{Preset, PresetExample};
pub use provider::Provider;
pub use reader::Variables;
pub use receipts::{Imap, NOT_A_SENDGRID_KEY, Receipts, ReceiptsKind, sendgrid_key};
pub use search::{Describe, Lookup, Paging, Probe, Search};
pub use secret::Secret;
pub use server::Server;
pub use smtp::Smtp;
pub use source::{
    Algorithm, Answers, NOT_A_WEBHOOK_KEY, SecretPlace, Sender, SenderProof, Signature, SignatureEncoding, Signed,
    Source, TimePlace, USUAL_TOLERANCE, webhook_key,
};
pub use stage::{Given, LogicSource, MOST_ITEMS, PLACEHOLDER_ADDRESS, StageConfig, StageTemplate};
pub use template::{Condition, Expression, JsonTemplate, Locale, Template};
pub use verdicts::{Matcher, ReplyPlace, Verdicts};
pub use version::{Versioned, changed_settings};
pub use workflow::{Compare, KeyPart, Workflow};
