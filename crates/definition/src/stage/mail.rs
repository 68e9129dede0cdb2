//! The templates of a mail stage.

use rules::{Content, Gap, Mail};
use serde::{Deserialize, Serialize};

use super::{
    Surroundings,
    attachments::{Attachments, AttachmentsSource},
};
use crate::{
    ConfigError, Item, Mailing, Template, clean_mailbox,
    content::checked_mail,
    mailbox::named_mailbox,
    template::{Escape, Scope},
};

/// Stands for an address that comes from a stage which has not run.
pub const PLACEHOLDER_ADDRESS: &str = "not-known-yet@example.invalid";

/// Stored, and named by its digest: a new field is left out when it is empty.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct MailSource {
    from: String,
    to: Vec<String>,
    cc: Vec<String>,
    subject: String,
    text: String,
    html: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    reply_to: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    bcc: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub attachments: Option<AttachmentsSource>,
}

#[derive(Debug)]
pub(super) struct MailTemplates {
    from: MailboxTemplate,
    to: Vec<MailboxTemplate>,
    cc: Vec<MailboxTemplate>,
    bcc: Vec<MailboxTemplate>,
    reply_to: Vec<MailboxTemplate>,
    subject: Template,
    text: Template,
    html: Option<Template>,
    attachments: Option<Attachments>,
}

#[derive(Debug)]
struct MailboxTemplate {
    setting: &'static str,
    whole: Template,
    /// The name and the address, where the template's own brackets tell them apart. Then the name may be any text.
    halves: Option<(Template, Template)>,
}

impl MailSource {
    pub fn parse(
        item: &Item,
        mailing: &Mailing,
        variables: &[&str],
        around: &Surroundings,
    ) -> Result<Self, ConfigError> {
        let to = item.need("to", r#""{{ event.contact.email }}""#)?.each(parse_mailbox)?;
        if to.is_empty() {
            return Err(item.error_at("to", "is an empty list: name at least one recipient"));
        }
        let list = |key| item.optional(key, |list| list.each(parse_mailbox)).map(Option::unwrap_or_default);
        let attachments = |list: &Item| AttachmentsSource::parse(list, mailing.attachments_mb, variables, around);
        Ok(Self {
            from: parse_mailbox(&item.need("from", r#""Shop <hello@example.com>""#)?)?,
            to,
            cc: list("cc")?,
            subject: item.need("subject", r#""Your request""#)?.string()?,
            text: item.need("text", r#""Hello {{ event.contact.name }}""#)?.text()?.to_owned(),
            html: item.optional("html", Item::string)?,
            reply_to: list("reply_to")?,
            bcc: list("bcc")?,
            attachments: item.optional("attachments", attachments)?,
        })
    }

    pub fn compile(&self) -> Result<MailTemplates, Gap> {
        let list = |setting, sources: &[String]| {
            sources.iter().map(|source| MailboxTemplate::compile(setting, source)).collect::<Result<_, _>>()
        };
        Ok(MailTemplates {
            from: MailboxTemplate::compile("from", &self.from)?,
            to: list("to", &self.to)?,
            cc: list("cc", &self.cc)?,
            bcc: list("bcc", &self.bcc)?,
            reply_to: list("reply_to", &self.reply_to)?,
            subject: Template::compile("subject", &self.subject, Escape::Text)?,
            text: Template::compile("text", &self.text, Escape::Text)?,
            html: self.html.as_ref().map(|source| Template::compile("html", source, Escape::Html)).transpose()?,
            attachments: self.attachments.as_ref().map(AttachmentsSource::compile).transpose()?,
        })
    }
}

fn parse_mailbox(item: &Item) -> Result<String, ConfigError> {
    let source = item.string()?;
    if !source.contains('{') && clean_mailbox(&source).is_none() {
        return Err(item.error(r#"is not one mail address: write "Name <name@example.com>", and several as a list"#));
    }
    Ok(source)
}

impl MailTemplates {
    pub fn templates(&self) -> Vec<&Template> {
        let mailboxes = [&self.to, &self.cc, &self.bcc, &self.reply_to].into_iter().flatten().map(|it| &it.whole);
        let attachments = self.attachments.iter().flat_map(Attachments::templates);
        let first = [&self.from.whole, &self.subject, &self.text].into_iter();
        first.chain(mailboxes).chain(&self.html).chain(attachments).collect()
    }

    pub fn render(&self, scope: &Scope) -> Result<Content, Gap> {
        let list = |entries: &[MailboxTemplate], may_be_blank| {
            entries.iter().map(|entry| entry.render(scope, may_be_blank)).collect::<Result<_, _>>()
        };
        checked_mail(Mail {
            from: self.from.render(scope, false)?,
            to: list(&self.to, self.to.len() > 1)?,
            cc: list(&self.cc, true)?,
            subject: self.subject.render_in(scope)?,
            text: self.text.render_in(scope)?,
            html: self.html.as_ref().map(|html| html.render_in(scope)).transpose()?,
            reply_to: list(&self.reply_to, true)?,
            bcc: list(&self.bcc, true)?,
            attachments: self.attachments.as_ref().map_or(Ok(Vec::new()), |it| it.render(scope))?,
        })
    }
}

impl MailboxTemplate {
    fn compile(setting: &'static str, source: &str) -> Result<Self, Gap> {
        let compile = |source| Template::compile(setting, source, Escape::Text);
        let halves = source.strip_suffix('>').and_then(|rest| rest.rsplit_once('<'));
        // A statement in the name may set what the address reads.
        let halves = halves.filter(|(name, _)| !name.contains("set ")).and_then(|(name, address)| {
            let bare = name.trim().strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
            compile(bare.filter(|it| !it.contains('\\')).unwrap_or(name)).ok().zip(compile(address).ok())
        });
        Ok(Self { setting, whole: compile(source)?, halves })
    }

    fn render(&self, scope: &Scope, may_be_blank: bool) -> Result<String, Gap> {
        if scope.is_pending(&self.whole) {
            return Ok(PLACEHOLDER_ADDRESS.to_owned());
        }
        let (mailbox, blamed) = match &self.halves {
            Some((name, address)) => (named_mailbox(&name.render_in(scope)?, &address.render_in(scope)?), address),
            None => match self.whole.render_in(scope)? {
                text if may_be_blank && text.trim().is_empty() => return Ok(text),
                text => (clean_mailbox(&text), &self.whole),
            },
        };
        let field = if let [only] = blamed.reads().collect::<Vec<_>>()[..] { only } else { self.setting };
        mailbox.ok_or_else(|| Gap::InvalidAddress { field: field.to_owned() })
    }
}
