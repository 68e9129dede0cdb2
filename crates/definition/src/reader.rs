//! Reads TOML so that every complaint has its line and its key. Complaints never repeat a value: it may be a secret.

use std::{cell::RefCell, collections::BTreeSet, fmt::Display, ops::RangeInclusive, path::PathBuf, time::Duration};

use rules::Schedule;
use serde_json::{Number, Value};
use strum::VariantArray;
use toml::de::{DeTable, DeValue};
use url::Url;

use super::{ConfigError, Secret, environment::TextVariables};

pub(super) const MINUTE: Duration = Duration::from_secs(60);
pub(super) const HOUR: Duration = Duration::from_secs(3600);
pub(super) const DAY: Duration = Duration::from_secs(86_400);
const LONGEST_DURATION: Duration = Duration::from_secs(3653 * 86_400);
const LONGEST_NAME: usize = 40;

/// A TOML value, with tables in the order of the file.
#[derive(Clone)]
pub(super) struct Node {
    pub line: usize,
    pub data: NodeValue,
}

#[derive(Clone)]
pub(super) enum NodeValue {
    /// A string, a number or a boolean.
    Scalar(Value),
    List(Vec<Node>),
    Table(Vec<(String, Node)>),
}

fn invalid(line: usize, problem: impl Display) -> ConfigError {
    ConfigError::Invalid { file: None, line, problem: problem.to_string() }
}

fn line_at(text: &[u8], offset: usize) -> usize {
    1 + text.iter().take(offset).filter(|byte| **byte == b'\n').count()
}

/// UTF-8, or the UTF-16 that a byte order mark announces.
pub(super) fn decode(bytes: &[u8]) -> Result<String, ConfigError> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    match text.find(char::REPLACEMENT_CHARACTER).filter(|_| malformed).or(text.find('\0')) {
        Some(offset) => Err(invalid(line_at(text.as_bytes(), offset), "this is not UTF-8: save the file as UTF-8")),
        None => Ok(text.into_owned()),
    }
}

impl Node {
    pub fn parse(text: &str) -> Result<Self, ConfigError> {
        // The same file must give the same templates, whichever editor saved it.
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        let table = DeTable::parse(&text).map_err(|error| {
            let line = line_at(text.as_bytes(), error.span().map_or(0, |span| span.start));
            invalid(line, format!("this is not valid TOML: {} (the mistake may be just above)", error.message()))
        })?;
        Self::convert(&DeValue::Table(table.into_inner()), 1, text.as_bytes())
    }

    fn convert(value: &DeValue, line: usize, text: &[u8]) -> Result<Self, ConfigError> {
        let bad_number = || invalid(line, "this number is out of range: write it in quotes");
        let data = match value {
            DeValue::String(string) => NodeValue::Scalar(string.as_ref().into()),
            DeValue::Datetime(time) => NodeValue::Scalar(time.to_string().into()),
            DeValue::Boolean(flag) => NodeValue::Scalar((*flag).into()),
            DeValue::Integer(digits) => {
                let number = i128::from_str_radix(digits.as_str(), digits.radix()).ok().and_then(Number::from_i128);
                NodeValue::Scalar(number.ok_or_else(bad_number)?.into())
            }
            DeValue::Float(digits) => NodeValue::Scalar(Value::Number(
                digits.as_str().trim_start_matches('+').parse().map_err(|_| bad_number())?,
            )),
            DeValue::Array(items) => {
                let nodes =
                    items.iter().map(|item| Self::convert(item.get_ref(), line_at(text, item.span().start), text));
                NodeValue::List(nodes.collect::<Result<_, _>>()?)
            }
            DeValue::Table(table) => {
                let mut entries: Vec<_> = table.iter().collect();
                entries.sort_by_key(|(key, _)| key.span().start);
                let entries = entries.into_iter().map(|(key, value)| {
                    Ok((
                        key.get_ref().to_string(),
                        Self::convert(value.get_ref(), line_at(text, key.span().start), text)?,
                    ))
                });
                NodeValue::Table(entries.collect::<Result<_, ConfigError>>()?)
            }
        };
        Ok(Self { line, data })
    }

    fn to_json(&self) -> Value {
        match &self.data {
            NodeValue::Scalar(value) => value.clone(),
            NodeValue::List(items) => items.iter().map(Self::to_json).collect(),
            NodeValue::Table(entries) => entries.iter().map(|(key, node)| (key.clone(), node.to_json())).collect(),
        }
    }
}

/// Gives the value of an environment variable.
pub type Variables<'a> = &'a dyn Fn(&str) -> Option<String>;

/// What the settings of one file are read against.
pub(super) struct FileContext<'a> {
    pub folder: PathBuf,
    pub variables: Variables<'a>,
    pub text_variables: TextVariables,
    /// The settings that hold a secret itself, so that [`Item::without_secrets`] can leave them out.
    secrets: RefCell<BTreeSet<String>>,
}

impl<'a> FileContext<'a> {
    pub fn new(folder: PathBuf, variables: Variables<'a>) -> Self {
        Self { folder, variables, text_variables: TextVariables::default(), secrets: RefCell::default() }
    }
}

/// One setting or table, which knows where it was written.
#[derive(Clone)]
pub(super) struct Item<'a> {
    pub node: &'a Node,
    pub path: String,
    pub file: &'a FileContext<'a>,
}

/// Finding one's way.
impl<'a> Item<'a> {
    pub fn root(node: &'a Node, file: &'a FileContext<'a>) -> Self {
        Self { node, path: String::new(), file }
    }

    /// The same setting, with other content.
    pub fn with_node(&self, node: &'a Node) -> Self {
        Self { node, ..self.clone() }
    }

    fn child(&self, key: &str, node: &'a Node) -> Self {
        let path = if self.path.is_empty() { key.to_owned() } else { format!("{}.{key}", self.path) };
        Self { node, path, file: self.file }
    }

    /// For a complaint about something that this table uses, but that is written elsewhere.
    pub fn part(&self, name: &str) -> Self {
        Self { path: name.to_owned(), ..self.clone() }
    }

    /// `problem` continues a sentence that begins with the setting's name.
    pub fn error(&self, problem: impl Display) -> ConfigError {
        invalid(self.node.line, format!("`{}` {problem}", self.path))
    }

    /// About `key` if it was written, otherwise about this table.
    pub fn error_at(&self, key: &str, problem: impl Display) -> ConfigError {
        self.get(key).as_ref().unwrap_or(self).error(problem)
    }

    pub fn entries(&self) -> Result<Vec<(&'a str, Self)>, ConfigError> {
        let NodeValue::Table(entries) = &self.node.data else {
            return Err(self.error("must be a table: write { key = value, ... }"));
        };
        Ok(entries.iter().map(|(key, node)| (key.as_str(), self.child(key, node))).collect())
    }

    /// Refuses any other key. Call it first, so that a misspelt key is not reported as a missing one.
    pub fn only(&self, known: &[&str]) -> Result<(), ConfigError> {
        match self.entries()?.into_iter().find(|(key, _)| !known.contains(key)) {
            Some(("include", item)) if !self.path.is_empty() => {
                Err(item.error("is an unknown key here: move `include` above the first [section]"))
            }
            Some((key, item)) => Err(item.error(format!("is an unknown key: {}", advice(key, known)))),
            None => Ok(()),
        }
    }

    pub fn get(&self, key: &str) -> Option<Self> {
        let NodeValue::Table(entries) = &self.node.data else { return None };
        entries.iter().find(|(name, _)| name == key).map(|(_, node)| self.child(key, node))
    }

    /// `example` is a value as it would be written in TOML.
    pub fn need(&self, key: &str, example: &str) -> Result<Self, ConfigError> {
        self.entries()?;
        self.get(key).ok_or_else(|| self.error(format!("needs `{key}`: add a setting such as {key} = {example}")))
    }

    pub fn optional<T>(
        &self,
        key: &str,
        read: impl FnOnce(&Self) -> Result<T, ConfigError>,
    ) -> Result<Option<T>, ConfigError> {
        self.get(key).as_ref().map(read).transpose()
    }

    /// The tables under `key`, whose names appear in addresses.
    pub fn named(&self, key: &str) -> Result<Vec<(&'a str, Self)>, ConfigError> {
        let entries = self.optional(key, Self::entries)?.unwrap_or_default();
        entries.iter().try_for_each(|(name, item)| item.check_name(name))?;
        Ok(entries)
    }

    /// Reads each element of a list. Anything else counts as a list of one.
    pub fn each<T>(&self, mut read: impl FnMut(&Self) -> Result<T, ConfigError>) -> Result<Vec<T>, ConfigError> {
        match &self.node.data {
            NodeValue::List(nodes) => nodes.iter().map(|node| read(&self.with_node(node))).collect(),
            _ => Ok(vec![read(self)?]),
        }
    }
}

/// Reading values.
impl<'a> Item<'a> {
    fn scalar(&self) -> Option<&'a Value> {
        if let NodeValue::Scalar(value) = &self.node.data { Some(value) } else { None }
    }

    pub fn json(&self) -> Value {
        self.node.to_json()
    }

    /// Call it once the settings are read: only then is it known which of them are secrets.
    pub fn without_secrets(&self) -> Value {
        if let Some(text) = self.file.text_variables.value_read(&self.path, self.node) {
            return text.into();
        }
        match &self.node.data {
            NodeValue::Scalar(_) if self.file.secrets.borrow().contains(&self.path) => "[secret]".into(),
            NodeValue::Scalar(value) => value.clone(),
            NodeValue::List(nodes) => nodes.iter().map(|node| self.with_node(node).without_secrets()).collect(),
            NodeValue::Table(entries) => {
                entries.iter().map(|(key, node)| (key.clone(), self.child(key, node).without_secrets())).collect()
            }
        }
    }

    pub fn text(&self) -> Result<&'a str, ConfigError> {
        self.text_if_any()?.ok_or_else(|| self.error("must be text: write it in double quotes"))
    }

    /// Fails only over a variable, so that the caller can say what it would take in place of anything else.
    pub fn text_if_any(&self) -> Result<Option<&'a str>, ConfigError> {
        Ok(self.text_from_variable()?.or_else(|| self.scalar()?.as_str()))
    }

    /// Text that is not blank, without its outer spaces.
    pub fn string(&self) -> Result<String, ConfigError> {
        match self.text()?.trim() {
            "" => Err(self.error("is empty: give it a value, or remove it")),
            text => Ok(text.to_owned()),
        }
    }

    pub fn flag(&self) -> Result<bool, ConfigError> {
        let from_variable = self.text_from_variable()?.and_then(|text| text.to_lowercase().parse().ok());
        from_variable
            .or_else(|| self.scalar()?.as_bool())
            .ok_or_else(|| self.error("must be true or false, without quotes"))
    }

    pub fn is_false(&self) -> bool {
        self.scalar() == Some(&Value::Bool(false))
    }

    pub fn number<T: TryFrom<u64> + PartialOrd + Display>(&self, range: RangeInclusive<T>) -> Result<T, ConfigError> {
        let from_variable = self.text_from_variable()?.and_then(|text| text.parse().ok());
        let number = from_variable.or_else(|| self.scalar()?.as_u64()).and_then(|number| T::try_from(number).ok());
        number.filter(|number| range.contains(number)).ok_or_else(|| {
            self.error(format!("must be a whole number from {} to {}, without quotes", range.start(), range.end()))
        })
    }

    /// One of an enum's variants, by the name that it displays, in any letter case.
    pub fn choice<T: VariantArray + Display + Copy>(&self) -> Result<T, ConfigError> {
        let written = self.text_if_any()?.unwrap_or_default();
        T::VARIANTS.iter().copied().find(|variant| variant.to_string().eq_ignore_ascii_case(written.trim())).ok_or_else(
            || {
                let names: Vec<_> = T::VARIANTS.iter().map(|variant| format!("\"{variant}\"")).collect();
                self.error(format!("must be one of {}", names.join(", ")))
            },
        )
    }

    pub fn name(&self) -> Result<&'a str, ConfigError> {
        self.text().and_then(|name| self.check_name(name).map(|()| name))
    }

    fn check_name(&self, name: &str) -> Result<(), ConfigError> {
        let plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-'));
        if plain && (1..=LONGEST_NAME).contains(&name.len()) {
            return Ok(());
        }
        Err(self.error(format!("is not a valid name: use 1 to {LONGEST_NAME} ASCII letters, digits, `_` or `-`")))
    }

    pub fn duration_or_zero(&self) -> Result<Duration, ConfigError> {
        let parsed = self.text_if_any()?.and_then(|text| humantime::parse_duration(text.trim()).ok());
        match parsed {
            None => {
                Err(self.error(r#"is not a duration: write a number and a unit, such as "30s", "5m", "24h" or "7d""#))
            }
            Some(duration) if duration > LONGEST_DURATION => Err(self.error("is too long: write ten years or less")),
            Some(duration) if duration.subsec_nanos() % 1_000_000 != 0 => {
                Err(self.error("is too fine: write whole milliseconds"))
            }
            Some(duration) => Ok(duration),
        }
    }

    pub fn duration(&self) -> Result<Duration, ConfigError> {
        let duration = self.duration_or_zero()?;
        if duration.is_zero() {
            Err(self.error(r#"cannot be zero: write a duration such as "10s""#))
        } else {
            Ok(duration)
        }
    }

    /// This table's `attempts`, `first` and `max`.
    pub fn schedule(&self, default: Schedule) -> Result<Schedule, ConfigError> {
        let attempts = self.optional("attempts", |item| item.number(1..=1000))?.unwrap_or(default.attempts);
        let max = self.optional("max", Self::duration)?;
        let first = self.optional("first", Self::duration)?.unwrap_or(default.first.min(max.unwrap_or(default.max)));
        let max = max.unwrap_or(default.max.max(first));
        if max < first {
            return Err(self.error_at("max", "is shorter than `first`: make it at least as long"));
        }
        Ok(Schedule { attempts, first, max })
    }

    /// A string, `{ env = "NAME" }` or `{ file = "PATH" }`, without its outer white space.
    pub fn secret(&self) -> Result<Secret, ConfigError> {
        if matches!(self.node.data, NodeValue::Table(_)) {
            return self.secret_from_elsewhere();
        }
        self.text()
            .map_err(|_| self.error(r#"must be text in double quotes, or { env = "NAME" }, or { file = "PATH" }"#))?;
        self.file.secrets.borrow_mut().insert(self.path.clone());
        self.string().map(Secret::new)
    }

    /// An http or https address that is fit to be shown: it holds no password and no query.
    pub fn url(&self) -> Result<Url, ConfigError> {
        let url = Url::parse(self.text()?).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let url = url.ok_or_else(|| self.error(r#"is not a web address: write one such as "https://example.com""#))?;
        if !url.username().is_empty() || url.password().is_some() || url.query().is_some() || url.fragment().is_some() {
            return Err(self.error("cannot hold a user name, a password, `?` or `#`: write the address without them"));
        }
        Ok(url)
    }

    /// Relative to the configuration's folder.
    pub fn path(&self) -> Result<PathBuf, ConfigError> {
        let written = self.string()?;
        if written.starts_with('~') {
            return Err(self.error("begins with `~`, which only a shell understands: write the whole path"));
        }
        Ok(self.file.folder.join(written))
    }

    /// In lower case.
    pub fn header_name(&self, name: &str) -> Result<String, ConfigError> {
        let name = ::http::header::HeaderName::try_from(name.trim());
        name.map(|name| name.to_string())
            .map_err(|_| self.error("is not a header's name: write one such as X-Request-Id"))
    }
}

/// What to write in place of an unknown word.
pub(super) fn advice(written: &str, known: &[&str]) -> String {
    let choices = format!("use one of {}", known.join(", "));
    match similar::get_close_matches(written.to_lowercase().as_str(), known, 1, 0.7).first() {
        Some(near) => format!("did you mean `{near}`? Otherwise {choices}"),
        None if known.is_empty() => "there is none to choose from yet".to_owned(),
        None => choices,
    }
}
