//! The templates of what a stage sends or asks.

use super::mail::{MailSource, MailTemplates};
use crate::mailbox::is_address;
use percent_encoding::utf8_percent_encode;
use rules::{Content, Gap, Prompt, Query};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{
    CONTACT_FIELD, JsonTemplate, Template,
    content::{checked_path, checked_request},
    http::BODY,
    markup::Escaping,
    merge_json,
    template::{Escape, RESERVED, Scope},
};

/// Stored as JSON: a new field needs a default, and none is ever renamed.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum ContentSource {
    Request {
        path: String,
        /// JSON text, so that no store reorders its fields.
        body: String,
        contact_email: Option<String>,
        /// JSON text too.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        wrap: Option<String>,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        markup: Vec<Escaping>,
    },
    Mail(Box<MailSource>),
    Query {
        method: String,
        path: String,
        query: Vec<(String, String)>,
        body: Option<String>,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        markup: Vec<Escaping>,
    },
    Prompt(Prompt),
}

#[derive(Debug)]
pub(super) enum ContentTemplates {
    Request { path: Template, body: JsonTemplate, contact_email: Option<Template>, wrap: Option<JsonTemplate> },
    Mail(Box<MailTemplates>),
    Query { method: String, path: Template, query: Vec<(String, Template)>, body: Option<JsonTemplate> },
    Prompt { instructions: Option<Template>, text: Template, fields: Vec<(String, rules::AnswerField)> },
}

fn compile_body(json: &str) -> Result<JsonTemplate, Gap> {
    let unfit = |error: serde_json::Error| Gap::Unrenderable { setting: "body".to_owned(), problem: error.to_string() };
    JsonTemplate::compile("body", &serde_json::from_str(json).map_err(unfit)?)
}

impl ContentSource {
    pub fn compile(&self) -> Result<ContentTemplates, Gap> {
        let text = |setting, source: &String| Template::compile(setting, source, Escape::Text);
        Ok(match self {
            Self::Request { path, body, contact_email, wrap, markup } => ContentTemplates::Request {
                path: Template::compile("path", path, Escape::Url)?,
                body: compile_body(body)?.escaping(markup, &Default::default()),
                wrap: wrap.as_deref().map(compile_body).transpose()?,
                contact_email: contact_email.as_ref().map(|source| text("contact_email", source)).transpose()?,
            },
            Self::Mail(mail) => ContentTemplates::Mail(mail.compile()?.into()),
            Self::Query { method, path, query, body, markup } => {
                let parameter = |(name, source): &(String, String)| {
                    Ok((name.clone(), text("query", source)?.escaping(&Escaping::of_field(markup, name), &[])))
                };
                let body = body.as_deref().map(compile_body).transpose()?;
                ContentTemplates::Query {
                    method: method.clone(),
                    path: Template::compile("path", path, Escape::Url)?,
                    query: query.iter().map(parameter).collect::<Result<_, Gap>>()?,
                    body: body.map(|body| body.escaping(markup, &Default::default())),
                }
            }
            Self::Prompt(prompt) => ContentTemplates::Prompt {
                instructions: prompt.instructions.as_ref().map(|source| text("instructions", source)).transpose()?,
                text: text("prompt", &prompt.text)?,
                fields: prompt.fields.clone(),
            },
        })
    }
}

impl ContentTemplates {
    pub fn templates(&self) -> Vec<&Template> {
        match self {
            Self::Request { path, body, contact_email, wrap } => {
                wrap.iter().chain([body]).flat_map(JsonTemplate::templates).chain([path]).chain(contact_email).collect()
            }
            Self::Mail(mail) => mail.templates(),
            Self::Query { path, query, body, .. } => {
                let parameters = query.iter().map(|(_, value)| value);
                body.iter().flat_map(JsonTemplate::templates).chain([path]).chain(parameters).collect()
            }
            Self::Prompt { instructions, text, .. } => instructions.iter().chain([text]).collect(),
        }
    }

    pub fn render(&self, scope: &Scope) -> Result<Content, Gap> {
        match self {
            Self::Request { path, body, contact_email, wrap } => {
                let (path, mut body) = render_request(path, body, wrap.as_ref(), scope)?;
                if let Some(template) = contact_email {
                    // An address that no contact can have only means that there is nobody to link.
                    let email = template.render_in(scope)?;
                    if is_address(email.trim()) {
                        merge_json(&mut body, json!({ CONTACT_FIELD: email.trim() }));
                    }
                }
                checked_request(&path, &body)
            }
            Self::Mail(mail) => mail.render(scope),
            Self::Query { method, path, query, body } => Ok(Content::Query(Query {
                method: method.clone(),
                path: render_address(path, query, scope)?,
                body: body.as_ref().map(|body| body.render_in(scope)).transpose()?.map(|body| body.to_string()),
            })),
            Self::Prompt { instructions, text, fields } => Ok(Content::Prompt(Prompt {
                instructions: instructions.as_ref().map(|it| it.render_in(scope)).transpose()?,
                text: text.render_in(scope)?,
                fields: fields.clone(),
            })),
        }
    }
}

fn render_request(
    path: &Template,
    body: &JsonTemplate,
    wrap: Option<&JsonTemplate>,
    scope: &Scope,
) -> Result<(String, Value), Gap> {
    let written = body.render_in(scope)?;
    let with_body = scope.with([(BODY, &written)]);
    let (path, wrapped) = (path.render_in(&with_body)?, wrap.map(|wrap| wrap.render_in(&with_body)));
    drop(with_body);
    match wrapped {
        // A placeholder is text, whatever kind of value the wrapping expects.
        Some(Err(_)) if body.templates().into_iter().any(|it| scope.is_pending(it)) => Ok((path, written)),
        Some(wrapped) => Ok((path, wrapped?)),
        None => Ok((path, written)),
    }
}

fn render_address(path: &Template, query: &[(String, Template)], scope: &Scope) -> Result<String, Gap> {
    let mut address = checked_path(&path.render_in(scope)?)?;
    for (name, template) in query {
        let value = template.render_in(scope)?;
        // Many services take an empty filter as none, and would answer with a stranger's record.
        let may_be_blank = ["default", "if "].iter().any(|word| template.source().contains(word));
        if let Some(field) = template.reads().next().filter(|_| value.trim().is_empty() && !may_be_blank) {
            return Err(Gap::Absent { field: field.to_owned() });
        }
        let separator = if address.contains('?') { '&' } else { '?' };
        address +=
            &format!("{separator}{}={}", utf8_percent_encode(name, RESERVED), utf8_percent_encode(&value, RESERVED));
    }
    Ok(address)
}
