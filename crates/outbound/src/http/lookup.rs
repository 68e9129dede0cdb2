//! Looks for the records that carry a reference. It trusts no filter: each record is checked.

use chrono::SecondsFormat;
use definition::{Lookup, Paging, Selector};
use rules::{Content, Keep, KeptFields, LookupResult, Reference};
use serde_json::{Value, json};
use tokio::time::Instant;

use super::{
    Client,
    judge::is_among,
    reply::{Failure, fields_of_record, id_in},
    search::{ResultPage, SearchRequest},
};
use crate::Wanted;

const MOST_PAGES: usize = 20;
/// Of the records that carry our reference. Two already mean that a person must look.
const MOST_NAMED: usize = 1000;

/// What the pages so far have shown.
#[derive(Default)]
struct SearchTally {
    ours: Vec<String>,
    /// Of the first of them.
    fields: KeptFields,
    records: usize,
    /// A record had no reference field, so it may be ours with the field hidden.
    unlabelled: bool,
    total: Option<u64>,
}

enum Rest {
    Nothing,
    More,
    Unknown,
}

impl Client {
    pub fn looks_by_content(&self) -> bool {
        self.api.lookup.as_ref().is_some_and(Lookup::reads_sent)
    }

    pub async fn lookup(&self, reference: &Reference, wanted: &Wanted, deadline: Instant) -> LookupResult {
        let deadline = deadline.min(Instant::now() + self.policy.timeout);
        self.look_for(reference, wanted, deadline).await.unwrap_or_else(|failure| {
            let (detail, verdicts) = (self.explain(&failure), &self.api.verdicts);
            match failure {
                Failure::Refusal(reply)
                    if self.is_deferral(&reply)
                        && let Some(retry_after) = reply.retry_after(verdicts) =>
                {
                    LookupResult::Deferred { detail, retry_after }
                }
                _ => LookupResult::Inconclusive { detail },
            }
        })
    }

    async fn look_for(
        &self,
        reference: &Reference,
        wanted: &Wanted,
        deadline: Instant,
    ) -> Result<LookupResult, Failure> {
        let lookup = self.api.lookup.as_ref();
        let lookup = lookup.ok_or_else(|| Failure::Unusable("the destination has no look-up".to_owned()))?;
        let mut question = SearchRequest::new(&self.api, &lookup.search, &variables(reference, wanted))?;
        let mut reading = SearchTally::default();
        for turned in 0..MOST_PAGES {
            let asked = question.clone();
            let rest = self.search(&asked, &lookup.search, deadline, |page| {
                reading.take_in(page, lookup, reference, &wanted.keep)?;
                match page.is_blank {
                    true if promises_more(page, lookup) => reading.turn(page, lookup, &mut question),
                    // Later on, it may only mean that the cursor has expired.
                    true => Ok(if turned == 0 { Rest::Nothing } else { Rest::Unknown }),
                    false => reading.turn(page, lookup, &mut question),
                }
            });
            match rest.await {
                Ok(Rest::More) => {}
                Ok(Rest::Nothing) => return reading.conclude(true, lookup),
                Err(failure) if reading.ours.is_empty() => return Err(failure),
                Ok(Rest::Unknown) | Err(_) => break,
            }
        }
        reading.conclude(false, lookup)
    }
}

pub(super) fn variables(reference: &Reference, wanted @ Wanted { sent, since, .. }: &Wanted) -> Value {
    let sent = if let Some(Content::Request(it)) = sent { serde_json::from_str::<Value>(&it.body).ok() } else { None };
    let (since, since_unix) = (since.to_rfc3339_opts(SecondsFormat::Secs, true), since.timestamp());
    json!({ "reference": reference, "sent": sent, "message_ids": wanted.message_ids(reference), "since": since, "since_unix": since_unix })
}

fn carries(record: &Value, lookup: &Lookup, reference: &Reference) -> bool {
    let values = lookup.reference.all(record);
    let is_within = |value: &&Value| value.as_str().is_some_and(|text| reference.is_word_of(text));
    is_among(&values, reference) || lookup.is_within_text && values.iter().any(is_within)
}

fn given<'a>(page: &ResultPage<'a>, at: &Selector) -> Option<&'a Value> {
    at.first(page.document).filter(|next| !next.is_null() && *next != "" && *next != false)
}

fn promises_more(page: &ResultPage, lookup: &Lookup) -> bool {
    match &lookup.pages {
        Some(Paging::Cursor { next: at, .. } | Paging::Link { next: at } | Paging::After { more: at, .. }) => {
            given(page, at).is_some()
        }
        Some(Paging::Offset { total, .. }) => total.text(page.document).is_some_and(|total| total != "0"),
        None => false,
    }
}

impl SearchTally {
    fn take_in(
        &mut self,
        page: &ResultPage,
        lookup: &Lookup,
        reference: &Reference,
        keep: &Keep,
    ) -> Result<(), Failure> {
        self.records += page.records.len();
        self.unlabelled |= !lookup.scans && page.records.iter().any(|record| lookup.reference.first(record).is_none());
        for record in page.records.iter().filter(|record| carries(record, lookup, reference)) {
            let id = match &lookup.search.id {
                Some(at) => {
                    id_in(record, at).ok_or_else(|| Failure::Unusable(format!("our record has no id at {at}")))?
                }
                // With no id of its own, it goes by our reference.
                None if self.ours.is_empty() => reference.to_string(),
                None => format!("{reference} ({})", self.ours.len() + 1),
            };
            if self.ours.is_empty() {
                self.fields = fields_of_record(keep, record);
            }
            // A list that shifts between pages shows one record twice.
            if self.ours.len() < MOST_NAMED && !self.ours.contains(&id) {
                self.ours.push(id);
            }
        }
        Ok(())
    }

    /// Points `question` at the next page, if there is one.
    fn turn(&mut self, page: &ResultPage, lookup: &Lookup, question: &mut SearchRequest) -> Result<Rest, Failure> {
        let given = |at| given(page, at);
        match &lookup.pages {
            None if self.records == 0 || lookup.scans => return Ok(Rest::Nothing),
            None => return Ok(Rest::Unknown),
            Some(Paging::Cursor { next, parameter }) => match given(next) {
                Some(cursor) => question.set(parameter, cursor.clone()),
                None => return Ok(Rest::Nothing),
            },
            Some(Paging::Link { next }) => match given(next).map(Value::as_str) {
                Some(Some(link)) => question.follow(link)?,
                Some(None) => return Ok(Rest::Unknown),
                None => return Ok(Rest::Nothing),
            },
            Some(Paging::After { more, parameter }) => {
                let last = page.records.last().zip(lookup.search.id.as_ref()).and_then(|(last, at)| id_in(last, at));
                match (more.first(page.document).and_then(Value::as_bool), last) {
                    (Some(false), _) => return Ok(Rest::Nothing),
                    (Some(true), Some(last)) => question.set(parameter, last.into()),
                    _ => return Ok(Rest::Unknown),
                }
            }
            Some(Paging::Offset { total, parameter }) => {
                // If the count changes as we read, the list has shifted and a record may have slipped past.
                let total = total.text(page.document).and_then(|total| total.parse().ok());
                match total.filter(|total| *self.total.get_or_insert(*total) == *total) {
                    Some(total) if self.records as u64 >= total => return Ok(Rest::Nothing),
                    Some(_) if !page.records.is_empty() => question.set(parameter, self.records.into()),
                    _ => return Ok(Rest::Unknown),
                }
            }
        }
        Ok(Rest::More)
    }

    fn conclude(mut self, read_to_end: bool, lookup: &Lookup) -> Result<LookupResult, Failure> {
        match self.ours.len() {
            0 if self.unlabelled => Err(Failure::Unusable(format!(
                "the answer lists records with nothing at {}, so ours cannot be told from the others",
                lookup.reference
            ))),
            0 if !read_to_end => Err(Failure::Unusable(format!(
                "ours is not among {} other records, and the list may go on{}",
                self.records,
                if lookup.scans { "" } else { ": the search seems to ignore its filter" }
            ))),
            0 => Ok(LookupResult::Absent),
            1 => Ok(LookupResult::Found { external_id: self.ours.remove(0), fields: self.fields }),
            _ => Ok(LookupResult::Several { external_ids: self.ours }),
        }
    }
}
