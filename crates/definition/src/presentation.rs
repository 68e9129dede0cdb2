//! How the console shows a destination's records: their link, their preview, and where a person finds them.

use rules::{Language, named_enum};
use serde_json::{Value, json};

use super::{Api, ConfigError, Item, Markup, Template, pointer::parse_pointer, reader::NodeValue, template::Escape};

#[derive(Clone, Debug)]
pub struct Presentation {
    link: Option<Template>,
    where_to_look: Option<Bilingual<Template>>,
    preview: Vec<PreviewPart>,
}

#[derive(Clone, Debug)]
struct Bilingual<T> {
    en: T,
    es: Option<T>,
}

#[derive(Clone, Debug)]
struct PreviewPart {
    /// None for the request's path.
    at: Option<String>,
    label: Option<Bilingual<String>>,
    role: Role,
}

named_enum! {
    pub enum Role { Field, Fields, Columns, Message, Hidden }
}

/// A request, as a person would read it.
#[derive(Debug, Default)]
pub struct Readable {
    pub rows: Vec<(String, String)>,
    pub messages: Vec<String>,
    /// The pointers of what has been dealt with. An approver must still see the rest.
    pub covered: Vec<String>,
}

impl Presentation {
    pub(super) fn parse(item: &Item, api: Option<&Api>) -> Result<Self, ConfigError> {
        let sentence = |item: &Item| Template::parse(item, Escape::Text, &["sent", "reference"]);
        Ok(Self {
            link: item.optional("link", |item| parse_link(item, api))?,
            where_to_look: item.optional("where_to_look", |item| Bilingual::parse(item, sentence))?,
            preview: item.optional("preview", |list| list.each(PreviewPart::parse))?.unwrap_or_default(),
        })
    }

    /// None if it needs what is not given.
    pub(super) fn link(&self, external_id: Option<&str>, sent: &Value) -> Option<String> {
        self.link.as_ref()?.render(&json!({ "external_id": external_id, "sent": sent })).ok()
    }

    pub fn says_where_to_look(&self) -> bool {
        self.where_to_look.is_some()
    }

    pub fn where_to_look(&self, language: Language, reference: &str, sent: &Value) -> Option<String> {
        self.where_to_look.as_ref()?.of(language).render(&json!({ "reference": reference, "sent": sent })).ok()
    }

    pub(super) fn readable(&self, language: Language, path: &str, sent: &Value, markup: &[Markup]) -> Readable {
        let unescaped = |field: &str, text: String| {
            let applying = markup.iter().rev().filter(|it| it.applies_to(sent));
            applying.fold(text, |text, markup| markup.as_read(field, text))
        };
        let as_read = |field: &str, value: &Value| words_in(field, value, &unescaped);
        let mut readable = Readable::default();
        for part in &self.preview {
            let label = part.label.as_ref().map(|it| it.of(language).clone());
            let Some(at) = &part.at else {
                readable.rows.push((label.unwrap_or_default(), path.to_owned()));
                continue;
            };
            let (Some(value), field) = (sent.pointer(at), at.rsplit('/').next().unwrap_or_default()) else { continue };
            let numbered = |(at, value): (usize, &Value)| {
                let place = if part.role == Role::Columns { column_letters(at) } else { (at + 1).to_string() };
                (format!("{} {place}", label.as_deref().unwrap_or(field)), as_read(field, value))
            };
            match (part.role, value) {
                (Role::Hidden, _) => {}
                (Role::Message, Value::Array(paragraphs)) => {
                    readable.messages.push(Vec::from_iter(paragraphs.iter().map(|it| as_read(field, it))).join("\n"));
                }
                (Role::Message, _) => readable.messages.push(as_read(field, value)),
                (Role::Fields | Role::Columns, Value::Array(items)) => {
                    readable.rows.extend(items.iter().enumerate().map(numbered));
                }
                (Role::Fields, Value::Object(fields)) => {
                    readable.rows.extend(fields.iter().map(|(name, value)| (name.clone(), as_read(name, value))));
                }
                _ => readable.rows.push((label.unwrap_or_else(|| field.to_owned()), as_read(field, value))),
            }
            readable.covered.push(at.clone());
        }
        readable
    }
}

/// Every value in it, but for the names of the nodes of a document's tree.
fn words_in(field: &str, value: &Value, unescaped: &impl Fn(&str, String) -> String) -> String {
    let joined = |parts: Vec<String>| Vec::from_iter(parts.into_iter().filter(|it| !it.is_empty())).join(" ");
    match value {
        Value::Null => String::new(),
        Value::String(text) => unescaped(field, text.clone()),
        Value::Array(items) => joined(items.iter().map(|item| words_in(field, item, unescaped)).collect()),
        Value::Object(fields) => {
            let said = fields.iter().filter(|(name, _)| !["type", "object"].contains(&name.as_str()));
            joined(said.map(|(name, value)| words_in(name, value, unescaped)).collect())
        }
        other => other.to_string(),
    }
}

/// As a spreadsheet names them: A to Z, and then AA.
fn column_letters(at: usize) -> String {
    let before = (at / 26).checked_sub(1).map(column_letters).unwrap_or_default();
    format!("{before}{}", char::from(b'A' + (at % 26) as u8))
}

impl<T> Bilingual<T> {
    /// One text, or `{ en, es }`.
    fn parse(item: &Item, read: impl Fn(&Item) -> Result<T, ConfigError>) -> Result<Self, ConfigError> {
        if !matches!(item.node.data, NodeValue::Table(_)) || item.node.variable().is_some() {
            return Ok(Self { en: read(item)?, es: None });
        }
        item.only(&["en", "es"])?;
        Ok(Self { en: read(&item.need("en", r#""In English""#)?)?, es: item.optional("es", &read)? })
    }

    fn of(&self, language: Language) -> &T {
        self.es.as_ref().filter(|_| language == Language::Es).unwrap_or(&self.en)
    }
}

impl PreviewPart {
    fn parse(item: &Item) -> Result<Self, ConfigError> {
        item.only(&["at", "label", "as"])?;
        let at = item.need("at", r#""/text""#)?;
        Ok(Self {
            at: (at.text()? != "path").then(|| parse_pointer(&at)).transpose()?,
            label: item.optional("label", |label| Bilingual::parse(label, |it| it.string()))?,
            role: item.optional("as", Item::choice)?.unwrap_or(Role::Field),
        })
    }
}

fn parse_link(item: &Item, api: Option<&Api>) -> Result<Template, ConfigError> {
    let link = item.text()?;
    if !(link.starts_with("https://") || link.starts_with("http://") || link.starts_with('/') && api.is_some()) {
        return Err(item.error(r#"must be a web address, such as "https://crm.example.com/tasks/{{ external_id }}""#));
    }
    Template::parse(item, Escape::Url, &["external_id", "sent"])
}
