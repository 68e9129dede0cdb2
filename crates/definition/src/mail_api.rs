//! The `mail_api` destination: mail that leaves through an HTTP service.

use super::{ConfigError, Http, Item, Mailing, ReplyPlace, api::parse_path, presets::remove};

#[derive(Clone, Debug)]
pub struct MailApi {
    /// Its `create` takes the mail.
    pub http: Http,
    pub encoding: MailEncoding,
    /// With this, `create` only saves a draft, and a POST here sends it.
    pub send_draft: Option<String>,
    pub mailing: Mailing,
}

#[derive(Clone, Debug)]
pub enum MailEncoding {
    /// The whole message, in base 64.
    Mime,
    Json(JsonFields),
}

/// What the service calls each part of a mail: ours, and then its own.
#[derive(Clone, Debug)]
pub struct JsonFields(Vec<(String, String)>);

impl MailApi {
    pub const DRAFT_ID: &str = "{id}";
    pub(super) const KEYS: &[&str] = &["preset", "create", "idempotency", "fields", "send_draft"];

    pub(super) fn parse(item: &Item) -> Result<Self, ConfigError> {
        let create = item.need("create", r#"{ path = "/emails", id = "/id" }"#)?;
        create.only(&["method", "path", "id", "succeeded"])?;
        // An `http` destination means something else by it.
        let mut of_http = item.node.clone();
        remove(&mut of_http, "receipts");
        let (http, mailing) = (Http::parse(&item.with_node(&of_http))?, Mailing::parse(item, None, None)?);
        if http.create.iter().any(|create| create.path.reads().next().is_some()) {
            return Err(create.error_at("path", "is the same for every mail, so it cannot be a template"));
        }
        if mailing.receipts.as_ref().is_some_and(|it| it.provider().is_some() && item.get("fields").is_none()) {
            return Err(item.error_at("receipts", r#"of a MIME service come as mail: write kind = "imap""#));
        }
        let has_id = http.create.iter().any(|create| matches!(create.id, Some(ReplyPlace::Body(_))));
        let parse_sending = |path: &Item| match parse_path(path)? {
            _ if http.idempotency_header.is_some() => Err(path.error("cannot be combined with `idempotency`")),
            text if has_id && text.contains(Self::DRAFT_ID) => Ok(text.to_owned()),
            _ => Err(path.error(r#"must hold the id that `create.id` points to, as in "/drafts/{id}/send""#)),
        };
        Ok(Self {
            encoding: item.optional("fields", JsonFields::parse)?.map_or(MailEncoding::Mime, MailEncoding::Json),
            send_draft: item.optional("send_draft", parse_sending)?,
            http,
            mailing,
        })
    }
}

impl JsonFields {
    /// A service that lacked one of these would send less than was approved.
    const NEEDED: &[&str] = &[
        "from",
        "to",
        "cc",
        "bcc",
        "reply_to",
        "subject",
        "text",
        "html",
        "attachments",
        "attachment_name",
        "attachment_type",
        "attachment_content",
    ];

    fn parse(item: &Item) -> Result<Self, ConfigError> {
        item.only(&[Self::NEEDED, &["headers", "tags"]].concat())?;
        Self::NEEDED.iter().try_for_each(|part| item.need(part, &format!("{part:?}")).map(drop))?;
        let names = item.entries()?.into_iter().map(|(part, name)| Ok((part.to_owned(), name.string()?)));
        names.collect::<Result<_, _>>().map(Self)
    }

    pub fn name_of(&self, part: &str) -> Option<&str> {
        self.0.iter().find(|(ours, _)| ours == part).map(|(_, theirs)| theirs.as_str())
    }
}
