//! The look-up in the Sent folder. A copy there proves that the server took the mail; none proves nothing.

use std::collections::BTreeSet;

use chrono::TimeDelta;
use mail_parser::MessageParser;
use rules::{LookupResult, Reference, Tag};
use tokio::time::{Instant, timeout_at};

use super::{Folder, ImapError, Mailbox};
use crate::Wanted;

/// The newest mail, whose headers are read where the server's search finds nothing.
const MOST_SCANNED: u32 = 200;
const MOST_HITS: usize = 20;

impl Mailbox {
    pub(crate) async fn look_up(&self, wanted: &Wanted, deadline: Instant) -> LookupResult {
        match timeout_at(deadline, self.copies(wanted)).await.unwrap_or_else(|late| Err(late.into())) {
            Ok(sends) if sends.len() > 1 => LookupResult::Several { external_ids: sends.into_iter().collect() },
            Ok(mut sends) => sends.pop_first().map_or(LookupResult::Absent, LookupResult::found),
            Err(error) => LookupResult::Inconclusive { detail: error.to_string().replace('\0', "") },
        }
    }

    /// The tags of the sends that have a copy. Two copies of one send are one mail.
    async fn copies(&self, wanted: &Wanted) -> Result<BTreeSet<String>, ImapError> {
        let (mut folder, mut sends) = (self.open().await?, BTreeSet::new());
        for reference in &wanted.references {
            let criteria = format!(r#"OR HEADER Message-ID "{reference}.v" HEADER {} "{reference}.v""#, Tag::HEADER);
            // Some servers match only a whole Message-ID.
            let whole =
                wanted.message_ids(reference).into_iter().filter(|id| !id.contains(['"', '\\']) && id.is_ascii());
            let criteria = whole.fold(criteria, |others, id| format!(r#"OR HEADER Message-ID "{id}" {others}"#));
            let hits = match folder.search(&criteria).await {
                Err(ImapError::Refused(..)) => Vec::new(),
                hits => hits?,
            };
            for uid in hits.into_iter().rev().take(MOST_HITS) {
                sends.extend(sends_among(&mut folder, uid, uid, wanted).await?);
            }
        }
        if sends.is_empty() && folder.size > 0 {
            // A server's index can lag, or leave out our header. Its dates are in a time zone of its own.
            let since = (wanted.since - TimeDelta::days(1)).format("%d-%b-%Y");
            // By position too, or a busy day's answer would name every mail.
            let from = folder.size.saturating_sub(MOST_SCANNED) + 1;
            let newest = folder.search(&format!("{from}:* SINCE {since}")).await?;
            if let Some((first, last)) = newest.first().zip(newest.last()) {
                sends.extend(sends_among(&mut folder, *first, *last, wanted).await?);
            }
        }
        tokio::spawn(folder.close());
        Ok(sends)
    }
}

/// A search matches parts of words, so the headers themselves decide.
async fn sends_among(folder: &mut Folder, first: u32, last: u32, wanted: &Wanted) -> Result<Vec<String>, ImapError> {
    let headers = folder.peek(first, last, &format!("[HEADER.FIELDS (MESSAGE-ID {})]", Tag::HEADER)).await?;
    let send_of = |headers: &Vec<u8>| {
        let message = MessageParser::default().parse_headers(headers)?;
        let id = message.message_id().and_then(|id| id.split('@').next());
        let text = message.header_raw(Tag::HEADER).or(id)?.trim();
        let tag = Tag::parse(text)?;
        wanted.references.contains(&Reference::of(&tag.operation, &tag.stage)).then(|| text.to_owned())
    };
    Ok(headers.values().filter_map(send_of).collect())
}
