//! `markup`: the fields that a service reads as markup, and how a value is made plain text in them.

use std::collections::BTreeMap;

use regex_lite::Regex;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{ConfigError, Item};

#[derive(Clone, Debug)]
pub struct Markup {
    /// It applies only to a body that has these texts, in any letter case.
    when: BTreeMap<String, String>,
    pub(crate) escaping: Escaping,
    /// Turns the markup into what its reader sees.
    reading: Replacements,
}

/// Stored with a stage's templates: a new field needs a default, and none is ever renamed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Escaping {
    /// By name, at any depth.
    pub fields: Vec<String>,
    pub replace: Replacements,
}

/// Patterns and what takes their place, applied in turn.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(try_from = "Vec<(String, String)>", into = "Vec<(String, String)>")]
pub(crate) struct Replacements(Vec<(Regex, String)>);

impl Markup {
    pub(super) fn parse(item: &Item) -> Result<Self, ConfigError> {
        item.only(&["fields", "when", "escape", "read"])?;
        let condition = |(name, text): (&str, Item)| Ok((name.to_owned(), text.string()?));
        let conditions = item.optional("when", Item::entries)?.into_iter().flatten().map(condition);
        Ok(Self {
            when: conditions.collect::<Result<_, ConfigError>>()?,
            escaping: Escaping {
                fields: item.need("fields", r#"["text"]"#)?.each(Item::string)?,
                replace: Replacements::parse(&item.need("escape", r#"[["<", "&lt;"]]"#)?)?,
            },
            reading: item.optional("read", Replacements::parse)?.unwrap_or_default(),
        })
    }

    pub(crate) fn applies_to(&self, body: &Value) -> bool {
        self.when.iter().all(|(name, text)| body[name].as_str().is_some_and(|it| it.trim().eq_ignore_ascii_case(text)))
    }

    /// A field that chooses the markup, and that `body` leaves to a template.
    pub(crate) fn undecided_in(&self, body: &Value) -> Option<&str> {
        self.when.keys().find(|name| body[name].as_str().is_some_and(|it| it.contains('{'))).map(String::as_str)
    }

    pub(crate) fn as_read(&self, field: &str, text: String) -> String {
        if self.escaping.fields.iter().any(|it| it == field) { self.reading.apply(text) } else { text }
    }
}

impl Escaping {
    /// What to do to the values in a field of this name.
    pub fn of_field(all: &[Self], name: &str) -> Replacements {
        let own = all.iter().filter(|it| it.fields.iter().any(|field| field == name));
        Replacements(own.flat_map(|it| it.replace.0.clone()).collect())
    }
}

impl Replacements {
    fn parse(list: &Item) -> Result<Self, ConfigError> {
        let pair = |pair: &Item| match &pair.each(|it| it.text().map(str::to_owned))?[..] {
            [pattern, text] => Regex::new(pattern)
                .map(|pattern| (pattern, text.clone()))
                .map_err(|error| pair.error(format!("has a pattern that is no regular expression: {error}"))),
            _ => Err(pair.error(r#"must be a list of pairs, such as [["<", "&lt;"]]"#)),
        };
        list.each(pair).map(Self)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn apply(&self, text: String) -> String {
        self.0.iter().fold(text, |text, (pattern, with)| pattern.replace_all(&text, with).into_owned())
    }
}

impl TryFrom<Vec<(String, String)>> for Replacements {
    type Error = regex_lite::Error;

    fn try_from(pairs: Vec<(String, String)>) -> Result<Self, Self::Error> {
        pairs.into_iter().map(|(pattern, text)| Ok((Regex::new(&pattern)?, text))).collect::<Result<_, _>>().map(Self)
    }
}

impl From<Replacements> for Vec<(String, String)> {
    fn from(Replacements(pairs): Replacements) -> Self {
        pairs.into_iter().map(|(pattern, text)| (pattern.as_str().to_owned(), text)).collect()
    }
}
