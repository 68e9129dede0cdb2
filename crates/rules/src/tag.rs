//! The name that a mail carries out, and that a report brings back.

use crate::{OperationId, Reference, StageName};

/// `<reference>.v<version>`, then `.a<attempt>` wherever it may differ between a send and its resend.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tag {
    pub operation: OperationId,
    pub stage: StageName,
    pub version: u32,
    pub attempt: Option<u32>,
}

impl Tag {
    /// What the tag is called among a provider's custom fields.
    pub const FIELD: &str = "constancia";
    /// The header that carries it where a provider hands back the mail's own headers.
    pub const HEADER: &str = "X-Constancia-Tag";

    /// `key` is a [`Reference::versioned`].
    pub fn of_send(key: &str, attempt: u32) -> String {
        format!("{key}.a{attempt}")
    }

    pub fn parse(text: &str) -> Option<Self> {
        let (reference, numbers) = text.trim().split_once(".v")?;
        let (operation, stage) = Reference::new(reference).parts()?;
        let (version, attempt) = match numbers.split_once(".a") {
            Some((version, attempt)) => (version, Some(attempt.parse().ok()?)),
            None => (numbers, None),
        };
        Some(Self { operation, stage, version: version.parse().ok()?, attempt })
    }

    /// A tag's text for a field that allows no dots.
    pub fn undotted(text: &str) -> String {
        text.replace('.', "_")
    }

    /// Read from the end, since a stage's name may hold `_v` too.
    pub fn parse_undotted(text: &str) -> Option<Self> {
        let (reference, numbers) = text.rsplit_once("_v")?;
        Self::parse(&format!("{reference}.v{}", numbers.replace('_', ".")))
    }

    /// With or without the angle brackets.
    pub fn in_message_id(id: &str) -> Option<Self> {
        Self::parse(id.trim().trim_start_matches('<').split_once('@')?.0)
    }
}
