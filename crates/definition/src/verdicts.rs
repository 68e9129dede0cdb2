//! What a service's answers mean, where their status alone does not say.

use crate::{Expression, search::parse_succeeded};
use std::time::Duration;

use serde_json::Value;

use super::{ConfigError, Item, Selector};

#[derive(Clone, Debug)]
pub struct Verdicts {
    /// Where a refusal gives its reason. With none, the whole body is shown.
    pub error: Vec<ReplyPlace>,
    /// Where an answer says how many seconds to wait, besides `Retry-After`.
    pub retry_after: Vec<ReplyPlace>,
    /// Nothing was done, and it is worth trying again.
    pub not_applied: Vec<Matcher>,
    /// Nothing was done, and another try would end the same.
    pub refused: Vec<Matcher>,
    /// They look like refusals, and prove nothing.
    pub unclear: Vec<Matcher>,
    /// What a 2xx to a read stage must fulfil.
    pub read_succeeded: Option<Expression>,
}

#[derive(Clone, Debug)]
pub enum ReplyPlace {
    Body(Selector),
    Header(String),
}

#[derive(Clone, Debug)]
pub struct Matcher {
    pub status: u16,
    pub body_contains: Option<String>,
    /// A place in the body, and what may stand there.
    pub field: Option<(Selector, Vec<String>)>,
    /// How long to stay away, if the answer does not say.
    pub wait: Option<Duration>,
}

impl Verdicts {
    /// Besides `error`, which any API has.
    pub(super) const KEYS: &[&str] = &["retry_after", "not_applied", "refused", "unclear", "reads"];

    pub(super) fn parse(item: &Item) -> Result<Self, ConfigError> {
        let places = |key| item.optional(key, |list| list.each(ReplyPlace::parse));
        let usual_waits = ["/retry_after", "/parameters/retry_after"].map(|at| ReplyPlace::Body(Selector::fixed(at)));
        let reads = |reads: &Item| {
            reads.only(&["succeeded"])?;
            parse_succeeded(&reads.need("succeeded", r#""reply.ok""#)?)
        };
        let verdicts = Self {
            error: places("error")?.unwrap_or_default(),
            retry_after: places("retry_after")?.unwrap_or(usual_waits.into()),
            not_applied: Matcher::list(item, "not_applied")?,
            refused: Matcher::list(item, "refused")?,
            unclear: Matcher::list(item, "unclear")?,
            read_succeeded: item.optional("reads", reads)?,
        };
        match verdicts.refused.iter().chain(&verdicts.unclear).any(|it| it.wait.is_some()) {
            true => Err(item.error("has a `wait` for an answer that is not tried again: it is only for `not_applied`")),
            false => Ok(verdicts),
        }
    }
}

impl ReplyPlace {
    pub(super) fn parse(item: &Item) -> Result<Self, ConfigError> {
        match item.text()?.strip_prefix("header:") {
            Some(name) => item.header_name(name).map(Self::Header),
            None => Selector::parse(item).map(Self::Body),
        }
    }
}

impl Matcher {
    pub(super) fn list(table: &Item, key: &str) -> Result<Vec<Self>, ConfigError> {
        Ok(table.optional(key, |list| list.each(Self::parse))?.unwrap_or_default())
    }

    pub(super) fn parse(item: &Item) -> Result<Self, ConfigError> {
        if item.entries().is_err() {
            return Err(item.error(r#"must describe an answer, such as { status = 400, body_contains = "DUPLICATE" }"#));
        }
        item.only(&["status", "body_contains", "at", "equals", "wait"])?;
        let field = || {
            let values = item.need("equals", r#"["not_found"]"#)?.each(|it| Ok(spelt(&it.json())))?;
            Ok::<_, ConfigError>((Selector::parse(&item.need("at", r#""/error""#)?)?, values))
        };
        Ok(Self {
            status: item.need("status", "503")?.number(200..=599)?,
            body_contains: item.optional("body_contains", Item::string)?,
            field: item.get("at").or(item.get("equals")).map(|_| field()).transpose()?,
            wait: item.optional("wait", Item::duration)?,
        })
    }

    /// Any success of its status would match it.
    pub fn takes_any_success(&self) -> bool {
        self.status < 300 && self.body_contains.is_none() && self.field.is_none()
    }

    /// `json` gives the parsed body, and is called only if need be.
    pub fn matches<'a>(&self, status: u16, body: &str, json: impl FnOnce() -> &'a Value) -> bool {
        let has_value = |(at, values): &(Selector, Vec<String>)| {
            at.all(json()).into_iter().any(|found| values.contains(&spelt(found)))
        };
        self.status == status
            && self.body_contains.as_ref().is_none_or(|text| body.contains(text))
            && self.field.as_ref().is_none_or(has_value)
    }
}

/// So that the code `4` and the code `"4"` are one.
fn spelt(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}
