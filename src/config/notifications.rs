//! `[notifications]`: how staff hear that something waits for them.

use std::collections::BTreeMap;

use super::{ConfigError, Destination, DestinationKind, Item, clean_mailbox};
use crate::rules::DestinationName;

#[derive(Clone, Debug)]
pub struct Notifications {
    /// An `smtp` destination.
    pub destination: DestinationName,
    pub from: String,
}

impl Notifications {
    pub(super) fn parse(
        item: &Item,
        destinations: &BTreeMap<DestinationName, Destination>,
    ) -> Result<Self, ConfigError> {
        item.only(&["destination", "from"])?;
        let destination = DestinationName::new(item.need("destination", r#""mail""#)?.text()?);
        if !destinations.get(&destination).is_some_and(|found| matches!(found.kind, DestinationKind::Smtp(_))) {
            return Err(item.error_at("destination", "must name an smtp destination"));
        }
        let from = item.need("from", r#""Constancia <constancia@example.com>""#)?;
        Ok(Self { destination, from: clean_mailbox(from.text()?).ok_or_else(|| from.error("is not a mail address"))? })
    }
}
