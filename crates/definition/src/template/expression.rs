//! Settings that are MiniJinja without braces: conditions, lists, keys and named values.

use std::collections::BTreeMap;

use rules::{Gap, Judgement, Rule};
use serde_json::Value;

use super::{Escape, Locale, Scope, Template, engine::Dialect, faults::gap_of, root_of};
use crate::{BATCH_FIELD, ConfigError, Item};

/// Of each value that a judgement records.
const LONGEST_VALUE: usize = 200;
const MOST_VALUES: usize = 20;

/// One of a stage's. A missing field is false and equals nothing, but cannot be ordered or calculated with.
#[derive(Clone, Debug)]
pub struct Expression {
    source: String,
    truth: Template,
    value: Template,
}

/// Whatever `source` says, it is then one expression and nothing more.
fn check_syntax(setting: &str, source: &str) -> Result<(), Gap> {
    minijinja::machinery::parse_expr(source).map(drop).map_err(|error| gap_of(setting, &error))
}

fn as_truth(setting: &str, source: &str, dialect: Dialect) -> Result<Template, Gap> {
    check_syntax(setting, source)?;
    Template::compile_in(dialect, Escape::Text, setting, &format!("{{% if ({source}) %}}yes{{% endif %}}"))
}

impl Expression {
    pub(crate) fn compile(setting: &str, source: &str) -> Result<Self, Gap> {
        let truth = as_truth(setting, source, Dialect::Rule)?;
        let value = Template::compile_in(
            Dialect::Rule,
            Escape::Json,
            setting,
            &format!("{{{{ ({source}) | default(none) }}}}"),
        )?;
        Ok(Self { source: source.to_owned(), truth, value })
    }

    /// `example` is one that would do for this setting.
    pub(crate) fn parse(item: &Item, variables: &[&str], example: &str) -> Result<Self, ConfigError> {
        let expression = Self::compile("the expression", &item.string()?)
            .map_err(|_| item.error(format!("is not an expression: write one without braces, such as {example:?}")))?;
        Template::checked(item, Ok(expression.value.clone()), variables).map(|_| expression)
    }

    pub fn as_str(&self) -> &str {
        &self.source
    }

    pub(crate) fn template(&self) -> &Template {
        &self.value
    }

    /// Null for a missing field.
    pub(crate) fn value(&self, scope: &Scope) -> Result<Value, Gap> {
        self.value.render_json(scope).map(Option::unwrap_or_default)
    }

    /// A missing field is a gap.
    pub(crate) fn given_value(&self, scope: &Scope) -> Result<Value, Gap> {
        Some(self.value(scope)?)
            .filter(|value| !value.is_null())
            .ok_or_else(|| Gap::Absent { field: self.field(scope) })
    }

    pub(crate) fn list(&self, scope: &Scope) -> Result<Vec<Value>, Gap> {
        match self.given_value(scope)? {
            Value::Array(items) => Ok(items),
            _ => Err(Gap::Unrenderable { setting: self.field(scope), problem: "it is not a list".to_owned() }),
        }
    }

    /// What a complaint calls it: the first missing field that it reads, or else its only one.
    pub(crate) fn field(&self, scope: &Scope) -> String {
        let reads: Vec<_> = self.value.reads().collect();
        let only = reads.first().filter(|_| reads.len() == 1);
        reads.iter().find(|path| scope.get(path).is_none()).or(only).map_or(self.as_str(), |it| it).to_owned()
    }

    /// Of a gap in an item of this list: `item.title` becomes `event.lines[2].title`, which a person can find.
    pub(crate) fn blame_item(&self, at: usize, mut gap: Gap) -> Gap {
        if let Some(field) = gap.faulty_field()
            && let Some(rest) =
                field.strip_prefix("item").filter(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
        {
            let is_plain = self.value.reads().eq([self.as_str()]);
            *field = if is_plain {
                format!("{}[{at}]{rest}", self.source)
            } else {
                format!("({})[{at}]{rest}", self.source)
            };
        }
        gap
    }

    /// Each field of `variables` is a variable. It does not hold if it cannot be evaluated.
    pub fn holds_for(&self, variables: &Value) -> bool {
        self.truth.render(variables).is_ok_and(|text| !text.is_empty())
    }

    pub(crate) fn judge(&self, rule: Rule, scope: &Scope) -> Result<Judgement, Gap> {
        let holds = !self.truth.render_in(scope)?.is_empty();
        Ok(Judgement { rule, expression: self.source.clone(), holds, values: values_read(&self.value, scope) })
    }
}

fn values_read(template: &Template, scope: &Scope) -> Vec<(String, Option<String>)> {
    let read = template.mentions().filter(|path| scope.has_variable(root_of(path))).take(MOST_VALUES);
    read.map(|path| (path.to_owned(), scope.get(path).map(glimpse))).collect()
}

/// The start of its JSON text, at a cost that does not grow with the value.
fn glimpse(value: &Value) -> String {
    let mut start = [0; LONGEST_VALUE];
    let mut rest = &mut start[..];
    let mark = if serde_json::to_writer(&mut rest, value).is_ok() { "" } else { "…" };
    let length = LONGEST_VALUE - rest.len();
    start[..length].utf8_chunks().map(|chunk| chunk.valid()).chain([mark]).collect()
}

/// A workflow's `when`. A field that the event lacks equals nothing, so one filter can face events of several shapes.
#[derive(Clone, Debug)]
pub struct Condition {
    expression: String,
    template: Template,
    locale: Locale,
}

impl Condition {
    pub(crate) fn parse(item: &Item, locale: Locale) -> Result<Self, ConfigError> {
        let expression = item.string()?;
        let compiled = as_truth("when", &expression, Dialect::Filter).map_err(|_| {
            item.error(r#"is not a condition: write one without braces, such as "event.type == 'signup'""#)
        })?;
        Ok(Self {
            template: Template::checked(item, Ok(compiled), &["event", "batch", "headers"])?,
            expression,
            locale,
        })
    }

    pub fn as_str(&self) -> &str {
        &self.expression
    }

    pub(crate) fn template(&self) -> &Template {
        &self.template
    }

    /// An empty name stands for any.
    pub fn headers_read(&self) -> impl Iterator<Item = &str> {
        let paths = self.template.mentions().filter(|path| root_of(path) == "headers");
        paths.map(|path| path.split('.').nth(1).unwrap_or_default())
    }

    pub fn holds(&self, event: &Value, headers: &BTreeMap<String, String>) -> Result<bool, Gap> {
        self.with_scope(event, headers, |scope| Ok(!self.template.render_in(scope)?.is_empty()))
    }

    /// What it read of an event for which it does not hold. It is stored, so give it no header with a credential.
    pub fn failure(&self, event: &Value, headers: &BTreeMap<String, String>) -> Judgement {
        let values = self.with_scope(event, headers, |scope| values_read(&self.template, scope));
        Judgement { rule: Rule::When, expression: self.expression.clone(), holds: false, values }
    }

    fn with_scope<T>(&self, event: &Value, headers: &BTreeMap<String, String>, ask: impl FnOnce(&Scope) -> T) -> T {
        let headers = headers.iter().map(|(name, value)| (name.as_str(), value.as_str())).collect();
        ask(&Scope::new([("event", event), ("batch", &event[BATCH_FIELD]), ("headers", &headers)])
            .in_locale(self.locale))
    }
}
