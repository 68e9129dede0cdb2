//! The requests that change nothing: the look-up, the search for a contact, and those of `check`.

use std::time::Duration;

use ::http::Method;
use rules::Schedule;

use super::{
    ConfigError, Expression, Item, JsonTemplate, Matcher, Selector, Template,
    api::{parse_method, parse_path},
    reader::MINUTE,
    template::{Escape, root_of},
};

/// Besides `reference`. They narrow a list that cannot be searched for it.
const NARROWING: &[&str] = &["sent", "message_ids", "since", "since_unix"];

/// A request that changes nothing, and whose answer holds records.
#[derive(Clone, Debug)]
pub struct Search {
    pub method: Method,
    pub path: Template,
    pub query: Vec<(String, Template)>,
    pub body: Option<JsonTemplate>,
    /// None if the answer is the one record.
    pub results: Option<Selector>,
    /// In each result. None where records have no id.
    pub id: Option<Selector>,
    /// What an answer must fulfil to be believed.
    pub succeeded: Option<Expression>,
    /// Answers without a list that mean an empty one.
    pub nothing_found: Vec<Matcher>,
}

#[derive(Clone, Debug)]
pub struct Lookup {
    pub search: Search,
    /// In each result.
    pub reference: Selector,
    /// The reference is one word of a longer text.
    pub is_within_text: bool,
    /// The list is not filtered by the reference, so strangers' records are expected in it.
    pub scans: bool,
    /// Without it we cannot know that a filtered list has ended.
    pub pages: Option<Paging>,
    pub schedule: Schedule,
}

#[derive(Clone, Debug)]
pub enum Paging {
    /// The reply gives a cursor, to be sent back as `parameter`.
    Cursor { next: Selector, parameter: String },
    /// The reply gives the next page's address.
    Link { next: Selector },
    /// The reply counts all results, and `parameter` says how many to skip.
    Offset { total: Selector, parameter: String },
    /// The reply says whether there is more, and `parameter` names the last record that was read.
    After { more: Selector, parameter: String },
}

/// Where `check` reads the definition of the field that holds our reference.
#[derive(Clone, Debug)]
pub struct Describe {
    pub path: String,
    /// The definitions, of which ours has `field` at `name`.
    pub fields: Selector,
    pub name: Selector,
    pub field: String,
    pub unique: Option<Selector>,
    pub searchable: Option<Selector>,
}

/// A GET with which `check` tries the credentials.
#[derive(Clone, Debug)]
pub struct Probe {
    pub path: String,
    pub succeeded: Option<Expression>,
}

pub(super) fn parse_succeeded(item: &Item) -> Result<Expression, ConfigError> {
    Expression::parse(item, &["status", "reply"], "reply.ok")
}

/// A pointer, or `false` for none.
fn pointer_or_false(item: &Item) -> Result<Option<Selector>, ConfigError> {
    if item.is_false() { Ok(None) } else { Selector::parse(item).map(Some) }
}

impl Search {
    pub(super) const KEYS: &[&str] =
        &["method", "path", "query", "body", "results", "id", "succeeded", "nothing_found"];

    /// The first of `variables` is what is searched for.
    pub(super) fn parse(item: &Item, variables: &[&str]) -> Result<Self, ConfigError> {
        let path = item.need("path", &format!(r#""/search?q={{{{ {} }}}}""#, variables[0]))?;
        parse_path(&path)?;
        let query = item.optional("query", Item::entries)?.unwrap_or_default().into_iter();
        let query = query.map(|(name, value)| Ok((name.to_owned(), Template::parse(&value, Escape::Text, variables)?)));
        let search = Self {
            method: parse_method(item, &[Method::GET, Method::POST])?,
            path: Template::parse(&path, Escape::Url, variables)?,
            query: query.collect::<Result<_, ConfigError>>()?,
            body: item.optional("body", |item| JsonTemplate::parse(item, variables))?,
            results: pointer_or_false(&item.need("results", r#""/results" (or "" if the reply is the list itself)"#)?)?,
            id: pointer_or_false(&item.need("id", r#""/id""#)?)?,
            succeeded: item.optional("succeeded", parse_succeeded)?,
            nothing_found: Matcher::list(item, "nothing_found")?,
        };
        if search.body.is_some() && search.method == Method::GET {
            return Err(item.error_at("body", r#"cannot be sent with GET: add method = "POST""#));
        }
        Ok(search)
    }

    fn reads(&self, variables: &[&str]) -> bool {
        let in_body = self.body.iter().flat_map(JsonTemplate::templates);
        let mut templates = self.query.iter().map(|(_, value)| value).chain([&self.path]).chain(in_body);
        templates.any(|template| template.mentions().any(|path| variables.contains(&root_of(path))))
    }
}

impl Lookup {
    pub(super) fn parse(item: &Item) -> Result<Self, ConfigError> {
        let own = ["reference", "within_text", "scans", "pages", "attempts", "first", "max"];
        item.only(&[Search::KEYS, &own].concat())?;
        let flag = |key| item.optional(key, Item::flag).map(Option::unwrap_or_default);
        Ok(Self {
            search: Search::parse(item, &[&["reference"], NARROWING].concat())?,
            reference: Selector::parse(&item.need("reference", r#""/ref""#)?)?,
            is_within_text: flag("within_text")?,
            scans: flag("scans")?,
            pages: item.optional("pages", Paging::parse)?,
            schedule: item.schedule(Schedule { attempts: 6, first: Duration::from_secs(5), max: 10 * MINUTE })?,
        })
    }

    pub fn reads_sent(&self) -> bool {
        self.search.reads(&["sent", "message_ids"])
    }

    /// It sees only a part of the records, which may not hold ours.
    pub(super) fn is_narrowed(&self) -> bool {
        self.search.reads(NARROWING)
    }
}

impl Paging {
    fn parse(item: &Item) -> Result<Self, ConfigError> {
        item.only(&["next", "total", "more", "parameter"])?;
        let pointer = |key| item.optional(key, Selector::parse);
        match (pointer("next")?, pointer("total")?, pointer("more")?, item.optional("parameter", Item::string)?) {
            (Some(next), None, None, Some(parameter)) => Ok(Self::Cursor { next, parameter }),
            (Some(next), None, None, None) => Ok(Self::Link { next }),
            (None, Some(total), None, Some(parameter)) => Ok(Self::Offset { total, parameter }),
            (None, None, Some(more), Some(parameter)) => Ok(Self::After { more, parameter }),
            _ => Err(item.error(concat!(
                r#"must be { next = "/cursor", parameter = "after" }, { next = "/next_url" }, "#,
                r#"{ total = "/total", parameter = "offset" } or { more = "/has_more", parameter = "after" }"#,
            ))),
        }
    }
}

impl Probe {
    pub(super) fn parse(item: &Item) -> Result<Self, ConfigError> {
        item.only(&["path", "succeeded"])?;
        Ok(Self {
            path: parse_path(&item.need("path", r#""/me""#)?)?.to_owned(),
            succeeded: item.optional("succeeded", parse_succeeded)?,
        })
    }
}

impl Describe {
    pub(super) fn parse(item: &Item) -> Result<Self, ConfigError> {
        item.only(&["path", "fields", "name", "field", "unique", "searchable"])?;
        Ok(Self {
            path: parse_path(&item.need("path", r#""/tasks/fields""#)?)?.to_owned(),
            fields: Selector::parse(&item.need("fields", r#""/fields/*""#)?)?,
            name: Selector::parse(&item.need("name", r#""/name""#)?)?,
            field: item.need("field", r#""ref""#)?.string()?,
            unique: item.optional("unique", Selector::parse)?,
            searchable: item.optional("searchable", Selector::parse)?,
        })
    }
}
