//! An `http` destination's `receipts`: the callbacks with which a service says what became of a message.

use rules::Delivery;

use super::{ConfigError, Item, Selector, Source};

#[derive(Clone, Debug)]
pub struct MessageReceipts {
    /// How the service proves that a callback is its own.
    pub source: Source,
    /// The reports in one callback. None if it is one itself.
    pub each: Option<Selector>,
    pub reference: Option<ReferencePlace>,
    /// These are in each report.
    pub id: Selector,
    pub recipient: Selector,
    pub status: Selector,
    pub detail: Vec<Selector>,
    /// What each status means. Any other is no report.
    pub statuses: Vec<(String, Delivery)>,
}

#[derive(Clone, Debug)]
pub enum ReferencePlace {
    Report(Selector),
    /// A parameter of the callback's address.
    Query(String),
}

const MEANINGS: [(&str, Delivery); 3] =
    [("accepted", Delivery::Unconfirmed), ("delivered", Delivery::Delivered), ("failed", Delivery::Bounced)];

impl MessageReceipts {
    pub(super) fn parse(item: &Item) -> Result<Self, ConfigError> {
        let places = ["source", "each", "reference", "id", "recipient", "status", "detail"];
        item.only(&[&places[..], &MEANINGS.map(|(key, _)| key)].concat())?;
        let pointer = |key, example| Selector::parse(&item.need(key, example)?);
        let mut statuses = Vec::new();
        for (key, delivery) in MEANINGS {
            let words = item.need(key, &format!(r#"["{key}"]"#))?.each(Item::string)?;
            statuses.extend(words.into_iter().map(|word| (word, delivery)));
        }
        Ok(Self {
            source: Source::parse(
                &item.need("source", r#"{ kind = "bearer", secret = { env = "RECEIPTS_SECRET" } }"#)?,
            )?,
            each: item.optional("each", Selector::parse_elements)?,
            reference: item.optional("reference", |place| match place.text()?.strip_prefix("query:") {
                Some(name) => Ok(ReferencePlace::Query(name.trim().to_owned())),
                None => Selector::parse(place).map(ReferencePlace::Report),
            })?,
            id: pointer("id", r#""/id""#)?,
            recipient: pointer("recipient", r#""/to""#)?,
            status: pointer("status", r#""/status""#)?,
            detail: item.optional("detail", |list| list.each(Selector::parse))?.unwrap_or_default(),
            statuses,
        })
    }
}
