//! A JSON document whose strings are templates, so that no value can change its shape.

use rules::Gap;
use serde_json::{Map, Value};

use super::{
    Escape, Expression, Scope, Template,
    limits::{OUTPUT_LIMIT, too_large},
};
use crate::{
    ConfigError, Item,
    markup::{Escaping, Replacements},
    reader::NodeValue,
};

#[derive(Clone, Debug)]
pub enum JsonTemplate {
    Fixed(Value),
    Text(Template),
    /// One `{{ expression }}`, whose value keeps its type. If it gives nothing, its field is left out.
    Typed(Template),
    List(Vec<Self>),
    Table(Vec<(String, Self)>),
    /// `{ "$each" = LIST, "$as" = TEMPLATE }`: a list, with an element for each `item`.
    Each(Expression, Box<Self>),
}

fn is_one_expression(source: &str) -> bool {
    let inside = source.strip_prefix("{{").and_then(|rest| rest.strip_suffix("}}"));
    inside.is_some_and(|inside| !inside.contains("{{") && !inside.contains("{%"))
}

/// What each element of a built list counts as, besides its text.
const ELEMENT_BYTES: usize = 16;

const EACH: &str = "$each";
const AS: &str = "$as";

/// Other services have a `$each` of their own, so it is ours only beside `$as`.
fn each_and_as(fields: &Map<String, Value>) -> Option<(&str, &Value)> {
    fields.get(EACH)?.as_str().zip(fields.get(AS)).filter(|_| fields.len() == 2)
}

impl JsonTemplate {
    pub(crate) fn compile(setting: &str, source: &Value) -> Result<Self, Gap> {
        Ok(match source {
            Value::String(text) if is_one_expression(text) => {
                Self::Typed(Template::compile(setting, text, Escape::Json)?)
            }
            Value::String(text) if text.contains('{') => Self::Text(Template::compile(setting, text, Escape::Text)?),
            Value::Array(items) => {
                Self::List(items.iter().map(|item| Self::compile(setting, item)).collect::<Result<_, _>>()?)
            }
            Value::Object(fields) if let Some((list, element)) = each_and_as(fields) => {
                Self::Each(Expression::compile(setting, list)?, Self::compile(setting, element)?.into())
            }
            Value::Object(fields) => {
                let compiled = fields
                    .iter()
                    .map(|(key, value)| Ok((key.clone(), Self::compile(&format!("{setting}.{key}"), value)?)));
                Self::Table(compiled.collect::<Result<_, Gap>>()?)
            }
            fixed => Self::Fixed(fixed.clone()),
        })
    }

    /// `around` is what the field that it stands in asks for.
    pub(crate) fn escaping(self, markup: &[Escaping], around: &Replacements) -> Self {
        match self {
            Self::Fixed(_) => self,
            Self::Text(template) => Self::Text(template.escaping(around, &[])),
            Self::Typed(template) => Self::Typed(template.escaping(around, markup)),
            Self::List(items) => Self::List(items.into_iter().map(|item| item.escaping(markup, around)).collect()),
            Self::Each(list, element) => Self::Each(list, element.escaping(markup, around).into()),
            Self::Table(fields) => {
                let escaped = |(name, field): (String, Self)| {
                    let field = field.escaping(markup, &Escaping::of_field(markup, &name));
                    (name, field)
                };
                Self::Table(fields.into_iter().map(escaped).collect())
            }
        }
    }

    /// A table whose templates may read `variables`.
    pub(crate) fn parse(item: &Item, variables: &[&str]) -> Result<Self, ConfigError> {
        item.entries()?;
        Self::check_strings(item, variables, &mut |_, _| Ok(()))?;
        Self::compile("body", &item.json()).map_err(|gap| item.error(gap))
    }

    /// Checks the strings of a setting one by one, so that a complaint has the right line.
    pub(crate) fn check_strings(
        item: &Item,
        variables: &[&str],
        check: &mut dyn FnMut(&Item, &Template) -> Result<(), ConfigError>,
    ) -> Result<(), ConfigError> {
        match (&item.node.data, item.get(EACH), item.get(AS)) {
            (NodeValue::Scalar(Value::String(_)), ..) => check(item, &Template::parse(item, Escape::Text, variables)?),
            (NodeValue::Scalar(_), ..) => Ok(()),
            (NodeValue::List(_), ..) => item.each(|item| Self::check_strings(item, variables, check)).map(drop),
            (NodeValue::Table(_), Some(list), Some(element)) => {
                item.only(&[EACH, AS])?;
                check(&list, Expression::parse(&list, variables, "event.lines")?.template())?;
                Self::check_strings(&element, &[variables, &["item"]].concat(), check)
            }
            (NodeValue::Table(_), ..) => {
                item.entries()?.iter().try_for_each(|(_, item)| Self::check_strings(item, variables, check))
            }
        }
    }

    pub(crate) fn templates(&self) -> Vec<&Template> {
        match self {
            Self::Fixed(_) => Vec::new(),
            Self::Text(template) | Self::Typed(template) => vec![template],
            Self::List(items) => items.iter().flat_map(Self::templates).collect(),
            Self::Table(fields) => fields.iter().flat_map(|(_, field)| field.templates()).collect(),
            Self::Each(list, element) => [list.template()].into_iter().chain(element.templates()).collect(),
        }
    }

    /// Whether it reads `variable` whatever the data: a list may be empty.
    pub(crate) fn reads(&self, variable: &str) -> bool {
        match self {
            Self::Fixed(_) | Self::Each(..) => false,
            Self::Text(template) | Self::Typed(template) => template.reads().any(|path| path == variable),
            Self::List(items) => items.iter().any(|item| item.reads(variable)),
            Self::Table(fields) => fields.iter().any(|(_, field)| field.reads(variable)),
        }
    }

    /// Each field of `variables` is a variable.
    pub fn render(&self, variables: &Value) -> Result<Value, Gap> {
        self.render_in(&Scope::of(variables))
    }

    pub(crate) fn render_in(&self, scope: &Scope) -> Result<Value, Gap> {
        Ok(self.render_counting(scope, &mut 0)?.unwrap_or_default())
    }

    fn render_counting(&self, scope: &Scope, size: &mut usize) -> Result<Option<Value>, Gap> {
        let mut text = |template: &Template| {
            let text = template.render_in(scope)?;
            *size += text.len();
            if *size > OUTPUT_LIMIT { Err(too_large("body")) } else { Ok(text) }
        };
        Ok(match self {
            Self::Fixed(value) => Some(value.clone()),
            Self::Text(template) => Some(text(template)?.into()),
            Self::Typed(template) => template.parse_json(&text(template)?)?,
            Self::Each(list, _) if scope.is_undecided(list.template()) => Some(Value::Array(Vec::new())),
            Self::Each(list, element) => {
                let items = list.list(scope)?;
                let values = items.iter().enumerate().filter_map(|(at, item)| {
                    // So that lists within lists cannot grow past the limit on fixed values alone.
                    *size += ELEMENT_BYTES;
                    let value = if *size > OUTPUT_LIMIT {
                        Err(too_large("body"))
                    } else {
                        element.render_counting(&scope.with([("item", item)]), size)
                    };
                    value.map_err(|gap| list.blame_item(at, gap)).transpose()
                });
                Some(values.collect::<Result<_, _>>()?)
            }
            Self::List(items) => {
                let values = items.iter().filter_map(|item| item.render_counting(scope, size).transpose());
                Some(values.collect::<Result<_, _>>()?)
            }
            Self::Table(fields) => {
                let mut object = Map::new();
                for (key, field) in fields {
                    object.extend(field.render_counting(scope, size)?.map(|value| (key.clone(), value)));
                }
                Some(object.into())
            }
        })
    }
}
