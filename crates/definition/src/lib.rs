//! `constancia.toml`, parsed into checked types, and the templates in it.

mod api;
mod callback;
mod config;
mod content;
mod destination;
mod error;
mod files;
mod http;
pub mod json_size;
mod notifications;
mod pointer;
mod presets;
mod reader;
mod receipts;
mod secret;
mod server;
mod settings_ids;
mod smtp;
mod source;
mod stage;
mod template;
mod version;
mod workflow;

use reader::Item;

pub use api::{Api, Describe, ErrorText, Lookup, OAuth, Paging, Search};
pub use callback::{Callback, SecretUrl, UNSET_VARIABLE};
pub use config::{Config, Reconcile};
pub use content::{CONTACT_FIELD, check_content, clean_mailbox, typed_address};
pub use destination::{Destination, DestinationKind, External, Rate};
pub use error::ConfigError;
pub use http::{Contacts, Create, Http, Matcher};
pub use notifications::{NoticeMail, Notifications};
pub use pointer::{Selector, merge_json};
pub use presets::Preset;
pub use reader::Variables;
pub use receipts::{Imap, NOT_A_SENDGRID_KEY, Receipts, ReceiptsKind, sendgrid_key};
pub use secret::Secret;
pub use server::Server;
pub use smtp::{Authorities, Login, Provider, Smtp, Tls};
pub use source::{NOT_A_WEBHOOK_KEY, Source, SourceKind, USUAL_TOLERANCE, webhook_key};
pub use stage::{StageConfig, StageTemplate};
pub use template::{Condition, JsonTemplate, Template};
pub use version::{Versioned, changed_settings};
pub use workflow::{Compare, KeyPart, Workflow};
