//! A JSON document whose strings are templates, so that no value can change its shape.

use rules::Gap;
use serde_json::{Map, Value};

use super::{
    Escape, Scope, Template,
    limits::{OUTPUT_LIMIT, too_large},
};
use crate::{ConfigError, Item, reader::NodeValue};

#[derive(Clone, Debug)]
pub enum JsonTemplate {
    Fixed(Value),
    Text(Template),
    /// One `{{ expression }}`, whose value keeps its type. If it gives nothing, its field is left out.
    Typed(Template),
    List(Vec<Self>),
    Table(Vec<(String, Self)>),
}

fn is_one_expression(source: &str) -> bool {
    let inside = source.strip_prefix("{{").and_then(|rest| rest.strip_suffix("}}"));
    inside.is_some_and(|inside| !inside.contains("{{") && !inside.contains("{%"))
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
            Value::Object(fields) => {
                let compiled = fields
                    .iter()
                    .map(|(key, value)| Ok((key.clone(), Self::compile(&format!("{setting}.{key}"), value)?)));
                Self::Table(compiled.collect::<Result<_, Gap>>()?)
            }
            fixed => Self::Fixed(fixed.clone()),
        })
    }

    /// A table whose templates may read `variables`.
    pub(crate) fn parse(item: &Item, variables: &[&str]) -> Result<Self, ConfigError> {
        item.entries()?;
        Self::each_string(item, &mut |item| Template::parse(item, Escape::Text, variables).map(drop))?;
        Self::compile("body", &item.json()).map_err(|gap| item.error(gap))
    }

    /// Visits the strings of a setting one by one, so that a complaint has the right line.
    pub(crate) fn each_string(
        item: &Item,
        visit: &mut dyn FnMut(&Item) -> Result<(), ConfigError>,
    ) -> Result<(), ConfigError> {
        match &item.node.data {
            NodeValue::Scalar(Value::String(_)) => visit(item),
            NodeValue::Scalar(_) => Ok(()),
            NodeValue::List(_) => item.each(|item| Self::each_string(item, visit)).map(drop),
            NodeValue::Table(_) => item.entries()?.iter().try_for_each(|(_, item)| Self::each_string(item, visit)),
        }
    }

    pub(crate) fn reads(&self, variable: &str) -> bool {
        match self {
            Self::Fixed(_) => false,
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
            Self::Typed(template) => match text(template)?.as_str() {
                "" => None,
                json => Some(serde_json::from_str(json).map_err(|error| Gap::Unrenderable {
                    setting: template.0.setting.clone(),
                    problem: error.to_string(),
                })?),
            },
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
