//! What a destination for mail has, whichever way its mail leaves.

use super::{ConfigError, Imap, Item, Login, Receipts, kept_files::LARGEST_FILE};

/// Once encoded, this fits the 10 MB that many servers allow a whole mail.
const USUAL_ATTACHMENTS_MB: u64 = 7;

#[derive(Clone, Debug)]
pub struct Mailing {
    pub receipts: Option<Receipts>,
    /// For all the attachments of one mail together, in millions of bytes.
    pub attachments_mb: u64,
}

impl Mailing {
    pub(super) const KEYS: &[&str] = &["receipts", "attachments_mb"];

    pub(super) fn parse(item: &Item, sent: Option<&Imap>, login: Option<&Login>) -> Result<Self, ConfigError> {
        let limit = item.optional("attachments_mb", |item| item.number(1..=LARGEST_FILE as u64 / 1_000_000))?;
        Ok(Self {
            receipts: item.optional("receipts", |item| Receipts::parse(item, sent, login))?,
            attachments_mb: limit.unwrap_or(USUAL_ATTACHMENTS_MB),
        })
    }
}
