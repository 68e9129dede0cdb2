//! `[[workflows.NAME.stages]]`: one intended effect, and how its content is rendered.

use std::{
    collections::BTreeMap,
    sync::{Arc, OnceLock},
};

use chrono::SecondsFormat;
use rules::{Content, DestinationName, Digest, Gap, Mail, Operation, StageName, StagePlan};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{
    CONTACT_FIELD, ConfigError, Destination, DestinationKind, Item, JsonTemplate, Template, clean_mailbox,
    content::{checked_mail, checked_request, is_address},
    merge_json,
    reader::advice,
    template::{Escape, STAGE_VARIABLES, Scope},
};

const OPERATION_FIELDS: &[&str] = &["id", "key", "contact", "created_at"];
const EARLIER_STAGE_FIELDS: &[&str] = &["external_id", "reference"];
/// Stands for the id of a stage that has not run, while a later stage is tried for gaps.
const PLACEHOLDER_ID: &str = "0";

#[derive(Clone, Debug)]
pub struct StageConfig {
    pub plan: StagePlan,
    pub template: StageTemplate,
}

/// Stored for as long as an operation names it. Clones share one compilation.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub struct StageTemplate {
    source: Arc<StageSource>,
    #[serde(skip)]
    compiled: Arc<OnceLock<Result<Compiled, Gap>>>,
}

/// Stored as JSON: a new field needs a default, and none is ever renamed.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StageSource {
    Request {
        path: String,
        /// JSON text, so that no store reorders its fields.
        body: String,
        contact_email: Option<String>,
    },
    Mail(Mail),
}

#[derive(Debug)]
enum Compiled {
    Request {
        path: Template,
        body: JsonTemplate,
        contact_email: Option<Template>,
    },
    Mail {
        from: Template,
        to: Vec<Template>,
        cc: Vec<Template>,
        subject: Template,
        text: Template,
        html: Option<Template>,
    },
}

impl StageTemplate {
    pub fn digest(&self) -> Digest {
        Digest::of(&serde_json::to_vec(self).expect("strings and lists always serialise"))
    }

    /// The content of `operation`'s stage number `stage`.
    pub fn render(&self, event: &Value, operation: &Operation, stage: usize) -> Result<Content, Gap> {
        let compiled = self.compiled.get_or_init(|| self.source.compile()).as_ref().map_err(Gap::clone)?;
        let reference = json!(operation.stages.get(stage).map(|stage| operation.reference(stage)));
        let earlier = operation.stages.iter().take(stage).map(|stage| {
            let external_id = if stage.is_settled() { stage.external_id() } else { Some(PLACEHOLDER_ID) };
            (stage.name.as_str(), json!({ "external_id": external_id, "reference": operation.reference(stage) }))
        });
        let stages = earlier.collect();
        let facts = json!({
            "id": operation.id,
            "key": operation.key,
            "contact": operation.contact,
            "created_at": operation.created_at.to_rfc3339_opts(SecondsFormat::Secs, true),
        });
        compiled.render(&Scope::new([
            ("event", event),
            ("reference", &reference),
            ("stages", &stages),
            ("operation", &facts),
        ]))
    }
}

impl StageSource {
    fn compile(&self) -> Result<Compiled, Gap> {
        let text = |setting, source: &String| Template::compile(setting, source, Escape::Text);
        Ok(match self {
            Self::Request { path, body, contact_email } => Compiled::Request {
                path: Template::compile("path", path, Escape::Url)?,
                body: serde_json::from_str(body)
                    .map_err(|error| Gap::Unrenderable { setting: "body".to_owned(), problem: error.to_string() })
                    .and_then(|body| JsonTemplate::compile("body", &body))?,
                contact_email: contact_email.as_ref().map(|source| text("contact_email", source)).transpose()?,
            },
            Self::Mail(mail) => Compiled::Mail {
                from: text("from", &mail.from)?,
                to: mail.to.iter().map(|source| text("to", source)).collect::<Result<_, _>>()?,
                cc: mail.cc.iter().map(|source| text("cc", source)).collect::<Result<_, _>>()?,
                subject: text("subject", &mail.subject)?,
                text: text("text", &mail.text)?,
                html: mail.html.as_ref().map(|source| Template::compile("html", source, Escape::Html)).transpose()?,
            },
        })
    }
}

impl Compiled {
    fn render(&self, scope: &Scope) -> Result<Content, Gap> {
        match self {
            Self::Request { path, body, contact_email } => {
                let mut body = body.render_in(scope)?;
                if let Some(template) = contact_email {
                    // An address that no contact can have only means that there is nobody to link.
                    let email = template.render_in(scope)?;
                    if is_address(email.trim()) {
                        merge_json(&mut body, json!({ CONTACT_FIELD: email.trim() }));
                    }
                }
                checked_request(&path.render_in(scope)?, &body)
            }
            Self::Mail { from, to, cc, subject, text, html } => checked_mail(Mail {
                from: render_mailbox("from", from, scope, false)?,
                to: to
                    .iter()
                    .map(|entry| render_mailbox("to", entry, scope, to.len() > 1))
                    .collect::<Result<_, _>>()?,
                cc: cc.iter().map(|entry| render_mailbox("cc", entry, scope, true)).collect::<Result<_, _>>()?,
                subject: subject.render_in(scope)?,
                text: text.render_in(scope)?,
                html: html.as_ref().map(|html| html.render_in(scope)).transpose()?,
            }),
        }
    }
}

/// One template gives one mailbox at most, so no value can add a recipient.
fn render_mailbox(setting: &str, template: &Template, scope: &Scope, may_be_blank: bool) -> Result<String, Gap> {
    let text = template.render_in(scope)?;
    if may_be_blank && text.trim().is_empty() || clean_mailbox(&text).is_some() {
        return Ok(text);
    }
    let field = if let [only] = template.reads().collect::<Vec<_>>()[..] { only } else { setting };
    Err(Gap::InvalidAddress { field: field.to_owned() })
}

impl StageConfig {
    pub(super) fn parse(
        item: &Item,
        earlier: &[Self],
        destinations: &BTreeMap<DestinationName, Destination>,
    ) -> Result<Self, ConfigError> {
        let (shared, request, mail) = (
            ["name", "destination", "approval"],
            ["body", "contact_email"],
            ["from", "to", "cc", "subject", "text", "html"],
        );
        item.only(&[&shared[..], &request, &mail].concat())?;
        let name = item.need("name", r#""task""#)?.name()?;
        if earlier.iter().any(|stage| stage.plan.name.as_str().eq_ignore_ascii_case(name)) {
            return Err(item.error_at("name", "is the name of an earlier stage: give each stage its own"));
        }
        let wanted = item.need("destination", r#""crm""#)?.text()?;
        let Some(destination) = destinations.get(wanted) else {
            let known: Vec<_> = destinations.keys().map(DestinationName::as_str).collect();
            return Err(item.error_at(
                "destination",
                format!("names `{wanted}`, an unknown destination: {}", advice(wanted, &known)),
            ));
        };
        let is_mail = matches!(destination.kind, DestinationKind::Smtp(_));
        let templates: &[&str] = if is_mail { &mail } else { &request };
        item.only(&[&shared, templates].concat())?;
        for setting in templates.iter().filter_map(|key| item.get(key)) {
            JsonTemplate::each_string(&setting, &mut |item| {
                check_reads(item, &Template::parse(item, Escape::Text, STAGE_VARIABLES)?, earlier)
            })?;
        }
        let source = if is_mail { parse_mail(item)? } else { parse_request(item, destination, earlier)? };
        let template = StageTemplate { source: Arc::new(source), compiled: Arc::default() };
        let plan = StagePlan {
            name: StageName::new(name),
            destination: DestinationName::new(wanted),
            channel: destination.policy.channel,
            template: template.digest(),
            written_for: Some(destination.policy.settings.lookup),
            planned_under: Some(destination.policy.settings.protection),
            approval: item.optional("approval", Item::flag)?.unwrap_or(false),
        };
        Ok(Self { plan, template })
    }
}

fn check_reads(item: &Item, template: &Template, earlier: &[StageConfig]) -> Result<(), ConfigError> {
    let names: Vec<_> = earlier.iter().map(|stage| stage.plan.name.as_str()).collect();
    for path in template.reads() {
        let (what, word, known) = match path.split('.').collect::<Vec<_>>()[..] {
            ["stages", name, ..] if !names.contains(&name) => ("which is not an earlier stage", name, &names[..]),
            ["stages", _, field, ..] => ("which a stage does not have", field, EARLIER_STAGE_FIELDS),
            ["operation", field, ..] => ("which an operation does not have", field, OPERATION_FIELDS),
            _ => continue,
        };
        if !known.contains(&word) {
            return Err(item.error(format!("reads `{path}`, {what}: {}", advice(word, known))));
        }
    }
    Ok(())
}

fn parse_request(item: &Item, destination: &Destination, earlier: &[StageConfig]) -> Result<StageSource, ConfigError> {
    let http = if let DestinationKind::Http(http) = &destination.kind { Some(http) } else { None };
    let contact_email = item.optional("contact_email", Item::string)?;
    if contact_email.is_some() && http.is_none_or(|http| http.contacts.is_none()) {
        return Err(item.error_at("contact_email", "needs a destination that can find `contacts`: remove it"));
    }
    let Some(http) = http else {
        // The caller is handed the reference, so its body need not carry it.
        let body = item.optional("body", |body| body.entries().map(|_| body.json()))?.unwrap_or(json!({}));
        return Ok(StageSource::Request { path: String::new(), body: body.to_string(), contact_email });
    };
    let written = item.need("body", r#"{ subject = "{{ event.subject }}", ref = "{{ reference }}" }"#)?;
    written.entries()?;
    let mut body = written.json();
    merge_json(&mut body, http.create.body.clone().unwrap_or_default());

    let path = &http.create.path;
    check_reads(&item.need("destination", r#""crm""#)?, path, earlier)?;
    let in_body = JsonTemplate::compile("body", &body).map_err(|gap| written.error(gap))?.reads("reference");
    if http.api.lookup.is_some() && !in_body && path.reads().all(|variable| variable != "reference") {
        return Err(written.error(
            r#"never carries the reference that the destination's look-up searches for: add a field such as ref = "{{ reference }}""#,
        ));
    }
    Ok(StageSource::Request { path: path.source().to_owned(), body: body.to_string(), contact_email })
}

fn parse_mail(item: &Item) -> Result<StageSource, ConfigError> {
    let to = item.need("to", r#""{{ event.contact.email }}""#)?.each(parse_mailbox)?;
    if to.is_empty() {
        return Err(item.error_at("to", "is an empty list: name at least one recipient"));
    }
    Ok(StageSource::Mail(Mail {
        from: parse_mailbox(&item.need("from", r#""Shop <hello@example.com>""#)?)?,
        to,
        cc: item.optional("cc", |cc| cc.each(parse_mailbox))?.unwrap_or_default(),
        subject: item.need("subject", r#""Your request""#)?.string()?,
        text: item.need("text", r#""Hello {{ event.contact.name }}""#)?.text()?.to_owned(),
        html: item.optional("html", Item::string)?,
    }))
}

fn parse_mailbox(item: &Item) -> Result<String, ConfigError> {
    let source = item.string()?;
    if !source.contains('{') && clean_mailbox(&source).is_none() {
        return Err(item.error(r#"is not one mail address: write "Name <name@example.com>", and several as a list"#));
    }
    Ok(source)
}
