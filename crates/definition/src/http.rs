//! The `http` destination: how a record is created, and what each answer proves.

use ::http::Method;
use serde_json::Value;

use super::{
    Api, ConfigError, Item, JsonTemplate, Search, Selector, Template,
    api::{parse_method, parse_path},
    template::{Escape, STAGE_VARIABLES},
};

#[derive(Clone, Debug)]
pub struct Http {
    pub api: Api,
    /// None where it is only read from, or written to through its actions.
    pub create: Option<Create>,
    pub idempotency_header: Option<String>,
    /// How a second record with our reference is refused.
    pub duplicate: Option<Matcher>,
    /// Further answers that prove that nothing was done, and that it is worth trying again.
    pub not_applied: Vec<Matcher>,
    pub contacts: Option<Contacts>,
}

#[derive(Clone, Debug)]
pub struct Create {
    pub method: Method,
    /// Rendered with each stage, and frozen with it.
    pub path: Template,
    /// Templates added to each stage's `body`.
    pub body: Option<Value>,
    pub id: Selector,
    /// Where the reply must repeat our reference, for services that drop fields silently.
    pub reference: Option<Selector>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Matcher {
    pub status: u16,
    pub body_contains: Option<String>,
}

/// How to find a contact by `email`, and what to add to a new record to link it to that `contact_id`.
#[derive(Clone, Debug)]
pub struct Contacts {
    pub search: Search,
    /// In each result.
    pub email: Selector,
    pub attach: JsonTemplate,
}

impl Http {
    pub(super) const KEYS: &[&str] = &[
        "preset",
        "create",
        "idempotency",
        "unique_reference",
        "settles_within",
        "not_applied",
        "contacts",
        "actions",
    ];

    pub(super) fn parse(item: &Item) -> Result<Self, ConfigError> {
        let header = |item: &Item| {
            item.only(&["header", "window"])?;
            let header = item.need("header", r#""Idempotency-Key""#)?;
            header.header_name(header.text()?)
        };
        let duplicate = item.get("unique_reference").filter(|item| item.flag().unwrap_or(true));
        let http = Self {
            api: Api::parse(item)?,
            create: item.optional("create", Create::parse)?,
            idempotency_header: item.optional("idempotency", header)?,
            duplicate: duplicate.as_ref().map(Matcher::parse).transpose()?,
            not_applied: item.optional("not_applied", |item| item.each(Matcher::parse))?.unwrap_or_default(),
            contacts: item.optional("contacts", Contacts::parse)?,
        };
        if ["lookup", "idempotency", "contacts"].iter().any(|key| item.get(key).is_some()) {
            item.need("create", r#"{ path = "/tasks", id = "/id" }"#)?;
        }
        if http.idempotency_header.is_some() && http.contacts.is_some() {
            let problem = "can change the body between two sends, which `idempotency` forbids: remove one of them";
            return Err(item.error_at("contacts", problem));
        }
        if http.api.headers.iter().any(|(name, _)| Some(name) == http.idempotency_header.as_ref()) {
            return Err(item.error_at("headers", "gives the idempotency header a fixed value: remove it from here"));
        }
        Ok(http)
    }
}

impl Create {
    fn parse(item: &Item) -> Result<Self, ConfigError> {
        item.only(&["method", "path", "body", "id", "reference"])?;
        let path = item.need("path", r#""/tasks""#)?;
        parse_path(&path)?;
        Ok(Self {
            method: parse_method(item, &[Method::POST, Method::PUT, Method::PATCH])?,
            path: Template::parse(&path, Escape::Url, STAGE_VARIABLES)?,
            body: item.optional("body", |item| JsonTemplate::parse(item, STAGE_VARIABLES).map(|_| item.json()))?,
            id: Selector::parse(&item.need("id", r#""/id""#)?)?,
            reference: item.optional("reference", Selector::parse)?,
        })
    }
}

impl Matcher {
    pub(super) fn parse(item: &Item) -> Result<Self, ConfigError> {
        if item.entries().is_err() {
            return Err(item.error(r#"must describe an answer, such as { status = 400, body_contains = "DUPLICATE" }"#));
        }
        item.only(&["status", "body_contains"])?;
        let status = item.need("status", "503")?;
        if status.number(200..=299u16).is_ok() {
            return Err(
                status.error("is a success, which cannot prove that nothing was done: name a status from 300 to 599")
            );
        }
        Ok(Self { status: status.number(300..=599)?, body_contains: item.optional("body_contains", Item::string)? })
    }

    pub fn matches(&self, status: u16, body: &str) -> bool {
        self.status == status && self.body_contains.as_ref().is_none_or(|text| body.contains(text))
    }
}

impl Contacts {
    fn parse(item: &Item) -> Result<Self, ConfigError> {
        item.only(&[Search::KEYS, &["email", "attach"]].concat())?;
        Ok(Self {
            search: Search::parse(item, "email")?,
            email: Selector::parse(&item.need("email", r#""/email""#)?)?,
            attach: JsonTemplate::parse(&item.need("attach", r#"{ contact = "{{ contact_id }}" }"#)?, &["contact_id"])?,
        })
    }
}
