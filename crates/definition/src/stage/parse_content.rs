//! Reads the settings that say what a stage sends or asks.

use super::mail::MailSource;
use std::collections::BTreeSet;

use ::http::Method;
use rules::{AnswerField, Prompt};
use serde_json::json;

use super::{
    content::ContentSource,
    parse::{Surroundings, field_name},
};
use crate::{
    ConfigError, Destination, DestinationKind, Item, JsonTemplate, Markup, Template,
    api::{parse_method, parse_path},
    http::BODY,
    merge_json,
    reader::NodeValue,
};

const OF_EVERY_STAGE: &[&str] = &["name", "destination", "when", "after", "not_before"];
const OF_EFFECTS: &[&str] = &["approval", "approvers", "for_each", "item_key", "once_per"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ContentKind {
    Request,
    Mail,
    Query,
    Prompt,
}

impl ContentKind {
    /// The settings that hold its templates, and its others.
    fn keys(self) -> (&'static [&'static str], &'static [&'static str]) {
        match self {
            Self::Request => (&["body", "contact_email"], &["action", "keep"]),
            Self::Mail => (&["from", "to", "cc", "bcc", "reply_to", "subject", "text", "html"], &["attachments"]),
            Self::Query => (&["read"], &["keep"]),
            Self::Prompt => (&["prompt", "instructions"], &["fields"]),
        }
    }

    pub fn every_key() -> Vec<&'static str> {
        let own = [Self::Request, Self::Mail, Self::Prompt].map(|kind| [kind.keys().0, kind.keys().1].concat());
        [OF_EVERY_STAGE, OF_EFFECTS, &own.concat(), &["read"]].concat()
    }

    pub fn is_read(self) -> bool {
        matches!(self, Self::Query | Self::Prompt)
    }

    /// Refuses the settings that do not go with it.
    pub fn of(item: &Item, destination: &Destination) -> Result<Self, ConfigError> {
        let kind = match destination.kind {
            DestinationKind::Smtp(_) | DestinationKind::MailApi(_) => Self::Mail,
            DestinationKind::Model(_) => Self::Prompt,
            DestinationKind::Http(_) if item.get("read").is_some() => Self::Query,
            DestinationKind::Http(_) | DestinationKind::External(_) => Self::Request,
        };
        if let Some(setting) = OF_EFFECTS.iter().find_map(|key| item.get(key)).filter(|_| kind.is_read()) {
            return Err(setting.error(
                "is for a stage that has an effect, and this one only reads: put it on the stage that uses the answer",
            ));
        }
        if matches!(destination.kind, DestinationKind::External(_)) && item.get("action").is_some() {
            return Err(item.error_at("action", r#"needs a destination of kind = "http": remove it"#));
        }
        item.only(
            &[OF_EVERY_STAGE, if kind.is_read() { &[] } else { OF_EFFECTS }, kind.keys().0, kind.keys().1].concat(),
        )?;
        Ok(kind)
    }

    pub fn parse(
        self,
        item: &Item,
        destination: &Destination,
        variables: &[&str],
        around: &Surroundings,
    ) -> Result<ContentSource, ConfigError> {
        for setting in self.keys().0.iter().filter_map(|key| item.get(key)) {
            JsonTemplate::check_strings(&setting, variables, &mut |item, template| around.check_reads(item, template))?;
        }
        match self {
            Self::Request => parse_request(item, destination, around),
            Self::Mail => {
                let mailing = destination.mailing().ok_or_else(|| item.error_at("destination", "sends no mail"))?;
                Ok(ContentSource::Mail(MailSource::parse(item, mailing, variables, around)?.into()))
            }
            Self::Query => parse_query(&item.need("read", "")?, destination.http().map_or(&[], |http| &http.markup)),
            Self::Prompt => parse_prompt(item),
        }
    }
}

fn parse_request(item: &Item, destination: &Destination, around: &Surroundings) -> Result<ContentSource, ConfigError> {
    let http = destination.http();
    let contact_email = item.optional("contact_email", Item::string)?;
    if contact_email.is_some() && http.is_none_or(|http| http.contacts.is_none()) {
        return Err(item.error_at("contact_email", "needs a destination that can find `contacts`: remove it"));
    }
    let Some(http) = http else {
        // The caller is handed the reference, so its body need not carry it.
        let body = item.optional("body", |body| body.entries().map(|_| body.json()))?.unwrap_or(json!({}));
        let (path, body) = (String::new(), body.to_string());
        return Ok(ContentSource::Request { path, body, contact_email, wrap: None, markup: Vec::new() });
    };
    let Some(create) = &http.create else {
        let problem =
            "names a destination that has no `create`: add one there, or give this stage an `action` or a `read`";
        return Err(item.error_at("destination", problem));
    };
    let needed: Vec<_> = create.required.iter().map(|names| format!(r#"{} = "...""#, first_of(names))).collect();
    let example = Some(needed.join(", ")).filter(|it| !it.is_empty());
    let example = example.as_deref().unwrap_or(r#"subject = "{{ event.subject }}", ref = "{{ reference }}""#);
    let written = item.need("body", &format!("{{ {example} }}"))?;
    written.entries()?;
    let mut body = written.json();
    merge_json(&mut body, create.body.clone().unwrap_or_default());
    if let Some(names) = create.required.iter().find(|names| names.split(" or ").all(|name| body.get(name).is_none())) {
        written.need(first_of(names), r#""...""#)?;
    }
    if let Some(name) = http.markup.iter().find_map(|markup| markup.undecided_in(&body)) {
        return Err(
            written.error_at(name, "chooses how values are kept from becoming markup, so it cannot be a template")
        );
    }

    let path = &create.path;
    let blamed = item.need("destination", r#""crm""#)?;
    around.check_reads(&blamed, path)?;
    if item.get("for_each").is_none() && path.reads().any(|it| crate::template::root_of(it) == "item") {
        return Err(blamed.error("has a path that reads `item`: add `for_each` to this stage"));
    }
    let compile = |json| JsonTemplate::compile("body", json).map_err(|gap| written.error(gap));
    let wrap = create.wrap.as_ref().map(compile).transpose()?;
    if let Some(wrap) = &wrap {
        refuse_unsent_fields(&written, &[wrap.templates(), vec![path]].concat())?;
    }
    let in_body = wrap.iter().chain([&compile(&body)?]).any(|it| it.reads("reference"));
    let reports_by_reference = http.receipts.as_ref().is_some_and(|it| it.reference.is_some());
    if (http.api.lookup.is_some() || reports_by_reference) && !in_body && path.reads().all(|it| it != "reference") {
        return Err(written.error(match http.api.lookup {
            Some(_) => r#"never carries the reference that the destination's look-up searches for: add a field such as ref = "{{ reference }}""#,
            None => "never carries the reference that the destination's callbacks name: leave its field to the preset, or write `receipts = false` at the destination",
        }));
    }
    Ok(ContentSource::Request {
        path: path.source().to_owned(),
        markup: http.markup.iter().filter(|it| it.applies_to(&body)).map(|it| it.escaping.clone()).collect(),
        body: body.to_string(),
        wrap: create.wrap.as_ref().map(ToString::to_string),
        contact_email,
    })
}

/// Of fields of which any one will do, written as "text or blocks".
fn first_of(names: &str) -> &str {
    names.split_once(" or ").map_or(names, |(first, _)| first)
}

/// A field that the wrapping does not read would be dropped without a word.
fn refuse_unsent_fields(body: &Item, readers: &[&Template]) -> Result<(), ConfigError> {
    let read: Vec<_> = readers.iter().flat_map(|it| it.mentions()).filter_map(|path| path.strip_prefix(BODY)).collect();
    if read.contains(&"") {
        return Ok(());
    }
    let fields: BTreeSet<_> = read.iter().filter_map(|path| path.split('.').nth(1)).collect();
    body.only(&Vec::from_iter(fields))
}

fn parse_query(read: &Item, markup: &[Markup]) -> Result<ContentSource, ConfigError> {
    read.only(&["method", "path", "query", "body"])?;
    let method = parse_method(read, &[Method::GET, Method::POST])?;
    let parameter = |(name, value): (&str, Item)| match &value.node.data {
        _ if value.node.variable().is_some() => {
            Err(value.error("cannot read a variable, since it is stored: put a key in the destination's `headers`"))
        }
        NodeValue::Scalar(number) if !number.is_string() => Ok((name.to_owned(), number.to_string())),
        _ => value.text().map(|text| (name.to_owned(), text.to_owned())),
    };
    let body = read.optional("body", |body| body.entries().map(|_| body.json().to_string()))?;
    if body.is_some() && method == Method::GET {
        return Err(read.error_at("body", r#"cannot be sent with GET: add method = "POST""#));
    }
    let path = parse_path(&read.need("path", r#""/orders/{{ event.order_id }}""#)?)?;
    let markup: Vec<_> = markup.iter().filter(|it| it.applies_to(&json!({}))).map(|it| it.escaping.clone()).collect();
    let is_in_path = |field: &&String| ['?', '&'].iter().any(|start| path.contains(&format!("{start}{field}=")));
    if let Some(field) = markup.iter().flat_map(|it| &it.fields).find(is_in_path).filter(|_| path.contains("{{")) {
        return Err(
            read.error_at("path", format!("has `{field}`, whose values are escaped only in `query`: move it there"))
        );
    }
    Ok(ContentSource::Query {
        method: method.to_string(),
        path: path.to_owned(),
        markup,
        query: read.optional("query", Item::entries)?.into_iter().flatten().map(parameter).collect::<Result<_, _>>()?,
        body,
    })
}

fn parse_prompt(item: &Item) -> Result<ContentSource, ConfigError> {
    let field = |(name, kind): (&str, Item)| Ok((field_name(&kind, name)?, parse_answer_field(&kind)?));
    Ok(ContentSource::Prompt(Prompt {
        instructions: item.optional("instructions", Item::string)?,
        text: item.need("prompt", r#""Answer this customer: {{ event.message }}""#)?.string()?,
        fields: item
            .optional("fields", Item::entries)?
            .into_iter()
            .flatten()
            .map(field)
            .collect::<Result<_, ConfigError>>()?,
    }))
}

fn parse_answer_field(item: &Item) -> Result<AnswerField, ConfigError> {
    match (&item.node.data, item.text().unwrap_or_default().trim().to_lowercase().as_str()) {
        (NodeValue::List(choices), _) if !choices.is_empty() => item.each(Item::string).map(AnswerField::OneOf),
        (_, "text") => Ok(AnswerField::Text),
        (_, "number") => Ok(AnswerField::Number),
        (_, "boolean") => Ok(AnswerField::Boolean),
        _ => Err(item.error(r#"must be "text", "number", "boolean", or a list of choices such as ["low", "high"]"#)),
    }
}
