//! A service reached over HTTP: its address, its credentials, and the questions that we ask it.

use std::time::Duration;

use ::http::{Method, header::HeaderValue};
use rules::Schedule;
use url::Url;

use super::{
    Authorities, ConfigError, Item, JsonTemplate, Secret, Selector, Template, connection::parse_authorities,
    reader::MINUTE, template::Escape,
};

#[derive(Clone, Debug)]
pub struct Api {
    pub base_url: Url,
    /// Names are in lower case. Any value may be a credential.
    pub headers: Vec<(String, Secret)>,
    pub oauth: Option<OAuth>,
    pub authorities: Authorities,
    /// Where a refusal gives its reason. With none, the whole body is shown.
    pub error: Vec<ErrorText>,
    pub lookup: Option<Lookup>,
    pub describe: Option<Describe>,
}

/// OAuth 2 client credentials.
#[derive(Clone, Debug)]
pub struct OAuth {
    pub token_url: String,
    pub client_id: Secret,
    pub client_secret: Secret,
    pub scope: Option<String>,
}

#[derive(Clone, Debug)]
pub enum ErrorText {
    Body(Selector),
    Header(String),
}

/// A request that changes nothing, and whose answer holds a list.
#[derive(Clone, Debug)]
pub struct Search {
    pub method: Method,
    pub path: Template,
    pub query: Vec<(String, Template)>,
    pub body: Option<JsonTemplate>,
    pub results: Selector,
    /// In each result.
    pub id: Selector,
}

#[derive(Clone, Debug)]
pub struct Lookup {
    pub search: Search,
    /// In each result.
    pub reference: Selector,
    /// Without it we cannot know that a list has ended.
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

impl Api {
    pub(super) const KEYS: &[&str] =
        &["base_url", "headers", "token", "token_header", "oauth", "ca_file", "error", "lookup", "describe"];

    pub(super) fn parse(item: &Item) -> Result<Self, ConfigError> {
        let base_url = item.need("base_url", r#""https://crm.example.com""#)?.url()?;
        let api = Self {
            headers: parse_headers(item)?,
            oauth: item.optional("oauth", |item| OAuth::parse(item, &base_url))?,
            authorities: item.optional("ca_file", parse_authorities)?.unwrap_or_default(),
            error: item.optional("error", |item| item.each(ErrorText::parse))?.unwrap_or_default(),
            lookup: item.optional("lookup", Lookup::parse)?,
            describe: item.optional("describe", Describe::parse)?,
            base_url,
        };
        if api.oauth.is_some() && api.headers.iter().any(|(name, _)| name == "authorization") {
            return Err(item.error_at("oauth", "sets the Authorization header, and so does another setting: keep one"));
        }
        Ok(api)
    }

    /// `path` goes after the base's own path.
    pub fn address(&self, path: &str) -> String {
        under(&self.base_url, path)
    }
}

fn under(base: &Url, path: &str) -> String {
    format!("{}{path}", base.as_str().trim_end_matches('/'))
}

fn parse_headers(item: &Item) -> Result<Vec<(String, Secret)>, ConfigError> {
    let mut written = Vec::new();
    for (name, value) in item.optional("headers", Item::entries)?.unwrap_or_default() {
        written.push((value.header_name(name)?, value.secret()?, value));
    }
    if let Some(token) = item.get("token") {
        let (name, value) = match item.get("token_header") {
            Some(name) => (name.header_name(name.text()?)?, token.secret()?),
            None => ("authorization".to_owned(), Secret::new(format!("Bearer {}", token.secret()?.expose()))),
        };
        written.push((name, value, token));
    }
    let mut headers: Vec<(String, Secret)> = Vec::new();
    for (name, value, item) in written {
        if HeaderValue::from_str(value.expose()).is_err() {
            return Err(item.error("holds a line break or a control character: write it on one line"));
        }
        if ["content-length", "transfer-encoding"].contains(&name.as_str())
            || headers.iter().any(|(other, _)| *other == name)
        {
            return Err(item.error(format!("sets the header {name}, which is already set: remove it")));
        }
        headers.push((name, value));
    }
    Ok(headers)
}

impl OAuth {
    fn parse(item: &Item, base_url: &Url) -> Result<Self, ConfigError> {
        item.only(&["token_url", "client_id", "client_secret", "scope"])?;
        let token_url = item.need("token_url", r#""https://login.example.com/oauth2/token""#)?;
        Ok(Self {
            token_url: match token_url.text()? {
                path if path.starts_with('/') => under(base_url, path),
                _ => token_url.url()?.into(),
            },
            client_id: item.need("client_id", r#"{ env = "CRM_CLIENT_ID" }"#)?.secret()?,
            client_secret: item.need("client_secret", r#"{ env = "CRM_CLIENT_SECRET" }"#)?.secret()?,
            scope: item.optional("scope", Item::string)?,
        })
    }
}

impl ErrorText {
    fn parse(item: &Item) -> Result<Self, ConfigError> {
        match item.text()?.strip_prefix("header:") {
            Some(name) => item.header_name(name).map(Self::Header),
            None => Selector::parse(item).map(Self::Body),
        }
    }
}

/// The first of `allowed` is the default.
pub(super) fn parse_method(table: &Item, allowed: &[Method]) -> Result<Method, ConfigError> {
    let written = table.optional("method", Item::text)?;
    let method = allowed.iter().find(|method| written.is_none_or(|name| name.eq_ignore_ascii_case(method.as_str())));
    method.cloned().ok_or_else(|| {
        let names: Vec<_> = allowed.iter().map(|method| format!("\"{method}\"")).collect();
        table.error_at("method", format!("must be one of {}", names.join(", ")))
    })
}

/// The text of a path that follows `base_url`.
pub(super) fn parse_path<'a>(item: &Item<'a>) -> Result<&'a str, ConfigError> {
    let path = item.text()?;
    if path.starts_with('/') {
        Ok(path)
    } else {
        Err(item.error(r#"must begin with a slash, as in "/tasks": it follows `base_url`"#))
    }
}

impl Search {
    pub(super) const KEYS: &[&str] = &["method", "path", "query", "body", "results", "id"];

    /// `subject` is the one variable that its templates have.
    pub(super) fn parse(item: &Item, subject: &str) -> Result<Self, ConfigError> {
        let path = item.need("path", &format!(r#""/search?q={{{{ {subject} }}}}""#))?;
        parse_path(&path)?;
        let query = item.optional("query", Item::entries)?.unwrap_or_default().into_iter();
        let query =
            query.map(|(name, value)| Ok((name.to_owned(), Template::parse(&value, Escape::Text, &[subject])?)));
        let search = Self {
            method: parse_method(item, &[Method::GET, Method::POST])?,
            path: Template::parse(&path, Escape::Url, &[subject])?,
            query: query.collect::<Result<_, ConfigError>>()?,
            body: item.optional("body", |item| JsonTemplate::parse(item, &[subject]))?,
            results: Selector::parse(&item.need("results", r#""/results" (or "" if the reply is the list itself)"#)?)?,
            id: Selector::parse(&item.need("id", r#""/id""#)?)?,
        };
        if search.body.is_some() && search.method == Method::GET {
            return Err(item.error_at("body", r#"cannot be sent with GET: add method = "POST""#));
        }
        Ok(search)
    }
}

impl Lookup {
    fn parse(item: &Item) -> Result<Self, ConfigError> {
        item.only(&[Search::KEYS, &["reference", "pages", "attempts", "first", "max"]].concat())?;
        Ok(Self {
            search: Search::parse(item, "reference")?,
            reference: Selector::parse(&item.need("reference", r#""/ref""#)?)?,
            pages: item.optional("pages", Paging::parse)?,
            schedule: item.schedule(Schedule { attempts: 6, first: Duration::from_secs(5), max: 10 * MINUTE })?,
        })
    }
}

impl Paging {
    fn parse(item: &Item) -> Result<Self, ConfigError> {
        item.only(&["next", "total", "parameter"])?;
        let parameter = item.optional("parameter", Item::string)?;
        match (item.optional("next", Selector::parse)?, item.optional("total", Selector::parse)?, parameter) {
            (Some(next), None, Some(parameter)) => Ok(Self::Cursor { next, parameter }),
            (Some(next), None, None) => Ok(Self::Link { next }),
            (None, Some(total), Some(parameter)) => Ok(Self::Offset { total, parameter }),
            _ => Err(item.error(
                r#"must be { next = "/cursor", parameter = "after" }, { next = "/next_url" } or { total = "/total", parameter = "offset" }"#,
            )),
        }
    }
}

impl Describe {
    fn parse(item: &Item) -> Result<Self, ConfigError> {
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
