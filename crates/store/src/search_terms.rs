//! What an operation can be found by.

use std::collections::HashSet;

use diesel::{dsl::count, prelude::*, sql_types::Text};
use rules::{Digest, OperationId, WorkflowId, bare_address, named_enum};
use serde_json::Value;
use unicode_normalization::UnicodeNormalization;

use super::{
    DbError, Reach, parts,
    schema::{operations, terms},
    storable,
};

/// A longer term is found by its beginning. An index entry has a size limit.
const LONGEST_TERM: usize = 200;
pub const MOST_FOUND: i64 = 10_000;
/// Unrelated destinations may use the same id, one operation each.
const MOST_HOLDERS: i64 = 200;
/// `op_` and six characters, as the console names an operation that has no key.
const SHORTEST_ID_PREFIX: usize = 9;

/// Of one piece of data, how many values are looked at for mail addresses, and how many of those are kept.
const MOST_VALUES_READ: usize = 2000;
const MOST_ADDRESSES: usize = 20;
/// Between the parts of a key, as pages and files show it.
const KEY_SEPARATOR: char = '·';

named_enum! {
    pub enum SearchTermKind {
        Key, Contact, Address, ExternalId,
        /// A keyed digest of the key without its case, outer spaces and leading zeros. It outlives erasure.
        Likeness,
        /// The likeness of a key that was handled elsewhere. Its operation does not exist.
        Imported,
    }
}

const LIKENESSES: [SearchTermKind; 2] = [SearchTermKind::Likeness, SearchTermKind::Imported];

pub struct SearchTerm {
    pub text: String,
    pub kind: SearchTermKind,
    pub operation: OperationId,
}

impl SearchTerm {
    pub fn new(kind: SearchTermKind, text: &str, operation: &OperationId) -> Self {
        Self { text: normalise(text), kind, operation: operation.clone() }
    }
}

/// Stray spaces and letter case make no difference to a search.
pub fn normalise(text: &str) -> String {
    storable(text.trim()).to_lowercase().nfc().take(LONGEST_TERM).collect()
}

/// The values that look like a mail address, the outermost first. They find a request that has no mail yet.
pub fn addresses_in(data: &Value) -> Vec<String> {
    let (mut values, mut next) = (vec![data], 0);
    while let Some(value) = values.get(next).copied() {
        let inner =
            value.as_array().into_iter().flatten().chain(value.as_object().into_iter().flat_map(|it| it.values()));
        values.extend(inner.take(MOST_VALUES_READ - values.len()));
        next += 1;
    }
    let texts = values.into_iter().filter_map(Value::as_str).filter(|text| text.len() <= LONGEST_TERM);
    let addresses = texts.map(|text| bare_address(text.trim())).filter(|it| it.contains('@') && !it.contains(' '));
    addresses.take(MOST_ADDRESSES).map(str::to_owned).collect()
}

pub struct Found {
    pub ids: Vec<OperationId>,
    /// More match than a search reads.
    pub is_cut_short: bool,
}

pub fn find(connection: &mut PgConnection, reach: &Reach, text: &str) -> Result<Vec<OperationId>, DbError> {
    Ok(search(connection, reach, text)?.ids)
}

/// The operations that have every part of a key such as `north · 17`, in that order.
fn with_key_parts(connection: &mut PgConnection, reach: &Reach, text: &str) -> Result<Vec<String>, DbError> {
    if !text.contains(KEY_SEPARATOR) {
        return Ok(Vec::new());
    }
    let in_order: Vec<_> = text.split(KEY_SEPARATOR).map(normalise).collect();
    let parts: HashSet<_> = in_order.iter().collect();
    let by_operation = terms::table.filter(terms::term.eq_any(&in_order)).group_by(terms::operation_id);
    let whole = by_operation.having(count(terms::term).aggregate_distinct().eq(parts.len() as i64));
    let ids = whole.select(terms::operation_id).limit(MOST_FOUND).load::<String>(connection)?;
    let mut found = crate::operations::read(connection, reach, &Vec::from_iter(ids.into_iter().map(OperationId::new)))?;
    // A key that an operator supplied is among the terms alone.
    let fits = |key: &Vec<String>| {
        Vec::from_iter(key.iter().map(|it| normalise(it))).windows(in_order.len()).any(|it| it == in_order)
    };
    found.retain(|_, stored| stored.operation.key.as_ref().is_none_or(fits));
    Ok(found.into_keys().map(|id| id.to_string()).collect())
}

/// The operations that a key, contact, address, external id, operation id, attempt id, reference or Message-ID names.
/// The beginning of an operation's id will do. With a part come the requests that have it.
/// An id in the text is given back unchecked, so read what is found through the same `reach`.
pub fn search(connection: &mut PgConnection, reach: &Reach, text: &str) -> Result<Found, DbError> {
    let by_parts = with_key_parts(connection, reach, text)?;
    let text = normalise(text);
    let spellings = [text.as_str(), bare_address(&text), text.trim_start_matches('#')];
    let mut matching = terms::table
        .filter(terms::term.eq_any(spellings))
        .filter(terms::kind.ne_all(LIKENESSES.map(SearchTermKind::as_str)))
        .into_boxed();
    if let Some(seen) = reach.workflows() {
        // Before the limit, so that another team's matches neither crowd these out nor show as "there are more".
        let workflow = diesel::dsl::sql::<Text>("(SELECT workflow FROM operations WHERE id = terms.operation_id)");
        matching = matching.filter(workflow.eq_any(seen));
    }
    // In the index's order, so that the search stops at the limit however common the term is.
    let entry = (terms::term, terms::kind, terms::operation_id);
    let rows = matching
        .select(entry)
        .distinct()
        .order(entry)
        .limit(MOST_FOUND + 1)
        .load::<(String, String, String)>(connection)?;
    let is_cut_short = rows.len() > MOST_FOUND as usize;
    let mut ids: Vec<_> = rows.into_iter().take(MOST_FOUND as usize).map(|(.., id)| id).chain(by_parts).collect();
    ids.sort_unstable();
    ids.dedup();
    let named = named_in(&text);
    if let Some(prefix) = id_prefix_in(&text).filter(|_| named.is_none()) {
        // Ids are ordered by byte, and `~` comes after every letter and digit.
        let begun = operations::table.filter(operations::id.between(prefix.to_owned(), format!("{prefix}~")));
        let begun = begun.filter(operations::id.ne_all(ids.clone())).select(operations::id).limit(MOST_FOUND);
        ids.extend(begun.load::<String>(connection)?);
    }
    ids.extend(named.map(|id| id.to_string()));
    let requests = parts::requests_with(connection, &ids)?;
    let known: HashSet<_> = ids.iter().cloned().collect();
    let ids = ids.into_iter().chain(requests.into_iter().filter(|id| !known.contains(id)));
    Ok(Found { ids: ids.map(OperationId::new).collect(), is_cut_short })
}

fn id_prefix_in(text: &str) -> Option<&str> {
    let mut words = text.split(|it: char| !it.is_ascii_alphanumeric() && it != '_');
    words.find(|word| word.starts_with("op_") && word.len() >= SHORTEST_ID_PREFIX)
}

/// Every id of ours carries its operation's hash between separators.
fn named_in(text: &str) -> Option<OperationId> {
    text.split(|it: char| !it.is_ascii_alphanumeric()).find_map(|word| OperationId::parse(&format!("op_{word}")))
}

/// Newest first. The contact's id is matched as a search would match it, so compare it again if that matters.
pub fn of_contact(
    connection: &mut PgConnection,
    workflow: &WorkflowId,
    contact: &str,
    limit: i64,
) -> Result<Vec<OperationId>, DbError> {
    let ids: Vec<String> = terms::table
        .inner_join(operations::table.on(operations::id.eq(terms::operation_id)))
        .filter(terms::term.eq(normalise(contact)).and(terms::kind.eq(SearchTermKind::Contact.as_str())))
        .filter(operations::workflow.eq(workflow.as_str()))
        .order(operations::created_at.desc())
        .limit(limit)
        .select(operations::id)
        .load(connection)?;
    Ok(ids.into_iter().map(OperationId::new).collect())
}

/// A key that has a likeness.
pub struct Alike {
    pub likeness: Digest,
    pub operation: OperationId,
    pub is_imported: bool,
}

pub fn alike(connection: &mut PgConnection, likenesses: &[Digest]) -> Result<Vec<Alike>, DbError> {
    if likenesses.is_empty() {
        return Ok(Vec::new());
    }
    let wanted: Vec<_> = likenesses.iter().map(|it| it.as_str()).collect();
    let matching =
        terms::table.filter(terms::term.eq_any(wanted)).select((terms::term, terms::kind, terms::operation_id));
    let rows = matching.load::<(String, String, String)>(connection)?.into_iter();
    let rows = rows.filter(|(_, kind, _)| LIKENESSES.iter().any(|it| it.as_str() == kind));
    let read = |(likeness, kind, id): (String, String, String)| Alike {
        likeness: Digest::new(likeness),
        operation: OperationId::new(id),
        is_imported: kind == SearchTermKind::Imported.as_str(),
    };
    Ok(rows.map(read).collect())
}

/// Operations that have, or once had, a record with this id at some destination.
pub fn holders_of_record(connection: &mut PgConnection, id: &str) -> Result<Vec<OperationId>, DbError> {
    let matching =
        terms::table.filter(terms::term.eq(normalise(id)).and(terms::kind.eq(SearchTermKind::ExternalId.as_str())));
    let ids: Vec<String> = matching.select(terms::operation_id).limit(MOST_HOLDERS).load(connection)?;
    Ok(ids.into_iter().map(OperationId::new).collect())
}
