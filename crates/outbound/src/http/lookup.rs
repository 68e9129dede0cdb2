//! Looks for the records that carry a reference. It trusts no filter: each record is checked.

use definition::{Lookup, Paging, Selector};
use rules::{Keep, KeptFields, LookupResult, Reference};
use serde_json::{Value, json};
use tokio::time::Instant;

use super::{
    Client,
    reply::{Failure, fields_of_record, id_in},
    search::{ResultPage, SearchRequest},
};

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
    pub async fn lookup(&self, reference: &Reference, keep: &Keep, deadline: Instant) -> LookupResult {
        let deadline = deadline.min(Instant::now() + self.policy.timeout);
        self.look_for(reference, keep, deadline).await.unwrap_or_else(|failure| LookupResult::Inconclusive {
            detail: self.session.detail(&self.session.explain(&failure)),
        })
    }

    async fn look_for(&self, reference: &Reference, keep: &Keep, deadline: Instant) -> Result<LookupResult, Failure> {
        let lookup = self.api.lookup.as_ref();
        let lookup = lookup.ok_or_else(|| Failure::Unusable("the destination has no look-up".to_owned()))?;
        let mut question = SearchRequest::new(&self.session, &lookup.search, &json!({ "reference": reference }))?;
        let mut reading = SearchTally::default();
        for _ in 0..MOST_PAGES {
            let asked = question.clone();
            let rest = asked.ask(&self.session, &lookup.search, deadline, |page| {
                reading.take_in(page, lookup, reference, keep)?;
                reading.turn(page, lookup.pages.as_ref(), &mut question)
            });
            match rest.await? {
                Rest::More => {}
                Rest::Nothing => return reading.conclude(true, lookup),
                Rest::Unknown => break,
            }
        }
        reading.conclude(false, lookup)
    }
}

pub(super) fn carries(record: &Value, at: &Selector, reference: &Reference) -> bool {
    at.all(record).into_iter().any(|value| value == reference.as_str())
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
        self.unlabelled |= page.records.iter().any(|record| lookup.reference.first(record).is_none());
        for record in page.records.iter().filter(|record| carries(record, &lookup.reference, reference)) {
            let at = &lookup.search.id;
            let id = id_in(record, at).ok_or_else(|| Failure::Unusable(format!("our record has no id at {at}")))?;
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
    fn turn(
        &mut self,
        page: &ResultPage,
        paging: Option<&Paging>,
        question: &mut SearchRequest,
    ) -> Result<Rest, Failure> {
        let given =
            |at: &Selector| at.first(page.document).filter(|next| !next.is_null() && *next != "" && *next != false);
        match paging {
            None if self.records == 0 => return Ok(Rest::Nothing),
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
                "ours is not among {} other records, and the list may go on: the search seems to ignore its filter",
                self.records
            ))),
            0 => Ok(LookupResult::Absent),
            1 => Ok(LookupResult::Found { external_id: self.ours.remove(0), fields: self.fields }),
            _ => Ok(LookupResult::Several { external_ids: self.ours }),
        }
    }
}
