//! An `smtp` destination's `receipts`: where its delivery reports come from.

use super::{ConfigError, Item, Secret};
use crate::rules::named_enum;

named_enum! {
    pub enum ReceiptsKind { Dsn, Postmark, Resend, Mailgun, Sendgrid }
}

#[derive(Clone, Debug)]
pub struct Receipts {
    pub kind: ReceiptsKind,
    pub secrets: Vec<Secret>,
}

impl Receipts {
    pub(super) fn parse(item: &Item) -> Result<Self, ConfigError> {
        item.only(&["kind", "secret"])?;
        Ok(Self {
            kind: item.need("kind", r#""dsn""#)?.choice()?,
            secrets: item.need("secret", r#"{ env = "RECEIPTS_SECRET" }"#)?.each(Item::secret)?,
        })
    }
}
