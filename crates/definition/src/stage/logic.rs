//! A stage's settings that decide whether, when and how often it runs.

use rules::Gap;
use serde::{Deserialize, Serialize};

use crate::{Expression, Locale, Template, template::Escape};

/// As they were written. A stage with none of them is stored as it was before there were any.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct LogicSource {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub when: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub approval: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub for_each: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub item_key: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub once_per: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub not_before: Option<String>,
    /// Those of the workflow's that it needs, in their order.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub values: Vec<(String, String)>,
    #[serde(skip_serializing_if = "is_usual")]
    pub locale: Locale,
}

fn is_usual(locale: &Locale) -> bool {
    *locale == Locale::default()
}

#[derive(Debug)]
pub(super) struct Logic {
    pub when: Option<Expression>,
    pub approval: Option<Expression>,
    pub for_each: Option<Expression>,
    pub item_key: Option<Expression>,
    pub once_per: Option<Expression>,
    pub not_before: Option<Template>,
    pub values: Vec<(String, Expression)>,
    pub locale: Locale,
}

impl LogicSource {
    pub(super) fn compile(&self) -> Result<Logic, Gap> {
        let expression =
            |setting, source: &Option<String>| source.as_ref().map(|it| Expression::compile(setting, it)).transpose();
        let value = |(name, source): &(String, String)| {
            Ok((name.clone(), Expression::compile(&format!("values.{name}"), source)?))
        };
        Ok(Logic {
            // `when` alone names the workflow's.
            when: expression("the stage's when", &self.when)?,
            approval: expression("approval", &self.approval)?,
            for_each: expression("for_each", &self.for_each)?,
            item_key: expression("item_key", &self.item_key)?,
            once_per: expression("once_per", &self.once_per)?,
            not_before: self
                .not_before
                .as_ref()
                .map(|it| Template::compile("not_before", it, Escape::Text))
                .transpose()?,
            values: self.values.iter().map(value).collect::<Result<_, Gap>>()?,
            locale: self.locale,
        })
    }
}

impl Logic {
    /// Without those of its values.
    pub fn templates(&self) -> impl Iterator<Item = &Template> {
        let expressions = [&self.when, &self.approval, &self.for_each, &self.item_key, &self.once_per];
        expressions.into_iter().flatten().map(Expression::template).chain(&self.not_before)
    }
}
