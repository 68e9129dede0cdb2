//! A preset's `[parameters]`, and the `${...}` in its settings that they fill.

use std::{collections::BTreeMap, sync::LazyLock};

use minijinja::{Environment, UndefinedBehavior};
use regex_lite::Regex;
use serde_json::Value;

use crate::{
    ConfigError, Item,
    reader::{Node, NodeValue},
};

/// For a parameter that states no pattern. None may hold what would begin a template.
const PLAIN: &str = r"[\w.@-]+";

static MARK: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\$\{([^{}]*)\}").expect("it is valid"));

#[derive(Default)]
pub(super) struct Arguments {
    texts: BTreeMap<String, String>,
    /// As they were written. One can stand only for a whole setting.
    secrets: BTreeMap<String, Node>,
}

impl Arguments {
    /// `preset` is the preset's own table, and `written` the user's.
    pub fn read(preset: &Item, written: &Item) -> Result<Self, ConfigError> {
        let mut arguments = Self::default();
        for (name, parameter) in preset.optional("parameters", Item::entries)?.unwrap_or_default() {
            parameter.only(&["example", "is", "default", "pattern", "secret"])?;
            let given = match written.get(name).or_else(|| parameter.get("default")) {
                Some(given) => given,
                None => written.need(name, parameter.need("example", r#"'"sales"'"#)?.text()?)?,
            };
            if parameter.optional("secret", Item::flag)?.unwrap_or(false) {
                given.each(Item::secret)?;
                arguments.secrets.insert(name.to_owned(), given.node.clone());
            } else {
                arguments.texts.insert(name.to_owned(), checked_text(&parameter, &given)?);
            }
        }
        for (name, text) in preset.optional("names", Item::entries)?.unwrap_or_default() {
            let filled = arguments.fill_text(text.text()?).map_err(|problem| text.error(problem))?;
            arguments.texts.insert(name.to_owned(), filled);
        }
        Ok(arguments)
    }

    pub fn with(mut self, name: &str, text: &str) -> Self {
        self.texts.insert(name.to_owned(), text.to_owned());
        self
    }

    /// In keys and in texts.
    pub fn fill(&self, node: &mut Node) -> Result<(), String> {
        match &mut node.data {
            NodeValue::Scalar(Value::String(text)) => {
                let whole = text.strip_prefix("${").and_then(|rest| rest.strip_suffix('}'));
                match whole.and_then(|name| self.secrets.get(name.trim())) {
                    Some(secret) => node.data = secret.data.clone(),
                    None => *text = self.fill_text(text)?,
                }
            }
            NodeValue::Scalar(_) => {}
            NodeValue::List(nodes) => nodes.iter_mut().try_for_each(|node| self.fill(node))?,
            NodeValue::Table(entries) => {
                for (key, node) in entries {
                    *key = self.fill_text(key)?;
                    self.fill(node)?;
                }
            }
        }
        Ok(())
    }

    fn fill_text(&self, text: &str) -> Result<String, String> {
        let (mut filled, mut copied) = (String::new(), 0);
        for mark in MARK.find_iter(text) {
            let mut environment = Environment::new();
            environment.set_undefined_behavior(UndefinedBehavior::Strict);
            let expression = &mark.as_str()[1..];
            let variables = minijinja::Value::from(self.texts.clone());
            let value = environment.render_str(&format!("{{{expression}}}"), variables).map_err(|_| {
                let known = Vec::from_iter(self.texts.keys().map(String::as_str)).join(", ");
                format!("has `{}`, which can read only {known}: declare it in `[parameters]`, and use a secret only as a whole setting", mark.as_str())
            })?;
            filled.extend([&text[copied..mark.start()], &value]);
            copied = mark.end();
        }
        Ok(filled + &text[copied..])
    }
}

fn checked_text(parameter: &Item, given: &Item) -> Result<String, ConfigError> {
    let text = match given.text_from_variable()?.map_or_else(|| given.json(), Value::from) {
        Value::String(text) => text.trim().to_owned(),
        other => other.to_string(),
    };
    let pattern = parameter.optional("pattern", Item::text)?.unwrap_or(PLAIN);
    let pattern = Regex::new(&format!("^(?:{pattern})$"))
        .map_err(|error| parameter.error_at("pattern", format!("is no regular expression: {error}")))?;
    // With a group, it may take the value out of an address that was pasted whole.
    let value = pattern.captures(&text).and_then(|found| found.get(1).or(found.get(0)));
    match value.map(|it| it.as_str()).filter(|it| !it.contains(['{', '}'])) {
        Some(value) => Ok(value.to_owned()),
        None => {
            let kind = parameter.optional("is", Item::text)?.unwrap_or("one word");
            let example = parameter.optional("example", Item::text)?.map(|it| format!(", such as {it}"));
            Err(given.error(format!("must be {kind}{}", example.unwrap_or_default())))
        }
    }
}
