//! The `http` destination: how a record is created, and what each answer proves.

use ::http::Method;
use rules::named_enum;
use serde_json::Value;

use super::{
    Api, ConfigError, Expression, Item, JsonTemplate, Markup, Matcher, MessageReceipts, ReplyPlace, Search, Selector,
    Template,
    api::{parse_method, parse_path},
    search::parse_succeeded,
    template::{Escape, STAGE_VARIABLES},
};

/// What `create.path` and `create.wrap` call the stage's rendered `body`.
pub(super) const BODY: &str = "body";

#[derive(Clone, Debug)]
pub struct Http {
    pub api: Api,
    /// None where it is only read from, or written to through its actions.
    pub create: Option<Create>,
    pub idempotency_header: Option<String>,
    /// The same request again has no second effect, with no key.
    pub is_repeatable: bool,
    /// How a second record with our reference is refused.
    pub duplicate: Option<Matcher>,
    pub contacts: Option<Contacts>,
    pub markup: Vec<Markup>,
    pub receipts: Option<MessageReceipts>,
}

#[derive(Clone, Debug)]
pub struct Create {
    pub method: Method,
    /// Rendered with each stage, and frozen with it.
    pub path: Template,
    /// Templates added to each stage's `body`.
    pub body: Option<Value>,
    /// The templates of what is sent in place of the body: a table, or one expression.
    pub wrap: Option<Value>,
    /// The fields that a stage's `body` must have.
    pub required: Vec<String>,
    pub encoding: BodyEncoding,
    /// None where the service gives none.
    pub id: Option<ReplyPlace>,
    /// What a 2xx must fulfil to be a success.
    pub succeeded: Option<Expression>,
    /// Where the reply must repeat our reference, for services that drop fields silently.
    pub reference: Option<Selector>,
}

named_enum! {
    pub enum BodyEncoding { Json, Form, RepeatedForm }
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
        "repeatable",
        "unique_reference",
        "settles_within",
        "contacts",
        "markup",
        "preview",
        "receipts",
        "actions",
    ];

    pub(super) fn parse(item: &Item) -> Result<Self, ConfigError> {
        let header = |item: &Item| {
            item.only(&["header", "window"])?;
            let header = item.need("header", r#""Idempotency-Key""#)?;
            header.header_name(header.text()?)
        };
        let duplicate = item.get("unique_reference").filter(|item| !item.is_false());
        let http = Self {
            api: Api::parse(item)?,
            create: item.optional("create", Create::parse)?,
            idempotency_header: item.optional("idempotency", header)?,
            is_repeatable: item.get("repeatable").is_some(),
            duplicate: duplicate.as_ref().map(Matcher::parse).transpose()?,
            contacts: item.optional("contacts", Contacts::parse)?,
            markup: item.optional("markup", |list| list.each(Markup::parse))?.unwrap_or_default(),
            receipts: item.optional("receipts", MessageReceipts::parse)?,
        };
        if ["lookup", "idempotency", "repeatable", "contacts"].iter().any(|key| item.get(key).is_some()) {
            item.need("create", r#"{ path = "/tasks", id = "/id" }"#)?;
        }
        let repeats = ["idempotency", "repeatable"].into_iter().find(|key| item.get(key).is_some());
        if let Some(repeats) = repeats.filter(|_| http.contacts.is_some()) {
            let problem =
                format!("can change the body between two sends, which `{repeats}` forbids: remove one of them");
            return Err(item.error_at("contacts", problem));
        }
        if http.api.headers.iter().any(|(name, _)| Some(name) == http.idempotency_header.as_ref()) {
            return Err(item.error_at("headers", "gives the idempotency header a fixed value: remove it from here"));
        }
        http.check_listed_successes(item).map(|()| http)
    }

    /// Taking every success for a failure would repeat each effect.
    fn check_listed_successes(&self, item: &Item) -> Result<(), ConfigError> {
        let verdicts = &self.api.verdicts;
        let lists = [("not_applied", &verdicts.not_applied), ("refused", &verdicts.refused)];
        let is_judged = self.create.as_ref().is_none_or(|create| create.succeeded.is_some());
        match lists.into_iter().find(|(_, list)| !is_judged && list.iter().any(Matcher::takes_any_success)) {
            Some((key, _)) => Err(item.error_at(
                key,
                "lists a status that is a success: tell the failure by its body with `at` and `equals`, or add `create.succeeded`",
            )),
            None => Ok(()),
        }
    }
}

impl Create {
    fn parse(item: &Item) -> Result<Self, ConfigError> {
        item.only(&["method", "path", "body", "wrap", "required", "encoding", "id", "succeeded", "reference"])?;
        let (path, id) = (item.need("path", r#""/tasks""#)?, item.need("id", r#""/id" (or false if there is none)"#)?);
        parse_path(&path)?;
        let with_body = [STAGE_VARIABLES, &[BODY]].concat();
        let parse_wrap =
            |wrap: &Item| JsonTemplate::check_strings(wrap, &with_body, &mut |_, _| Ok(())).map(|()| wrap.json());
        Ok(Self {
            method: parse_method(item, &[Method::POST, Method::PUT, Method::PATCH])?,
            path: Template::parse(&path, Escape::Url, &with_body)?,
            body: item.optional("body", |item| JsonTemplate::parse(item, STAGE_VARIABLES).map(|_| item.json()))?,
            wrap: item.optional("wrap", parse_wrap)?,
            required: item.optional("required", |list| list.each(Item::string))?.unwrap_or_default(),
            encoding: item.optional("encoding", Item::choice)?.unwrap_or(BodyEncoding::Json),
            id: (!id.is_false()).then(|| ReplyPlace::parse(&id)).transpose()?,
            succeeded: item.optional("succeeded", parse_succeeded)?,
            reference: item.optional("reference", Selector::parse)?,
        })
    }
}

impl Contacts {
    fn parse(item: &Item) -> Result<Self, ConfigError> {
        item.only(&[Search::KEYS, &["email", "attach"]].concat())?;
        let search = Search::parse(item, &["email"])?;
        if search.id.is_none() {
            return Err(item.error_at("id", r#"must say where a contact has its id, as in "/id""#));
        }
        Ok(Self {
            search,
            email: Selector::parse(&item.need("email", r#""/email""#)?)?,
            attach: JsonTemplate::parse(&item.need("attach", r#"{ contact = "{{ contact_id }}" }"#)?, &["contact_id"])?,
        })
    }
}
