//! The bytes of a mail. The same input gives the same bytes, so that a protected resend is a true repeat.

use data_encoding::BASE64;
use lettre::{
    Address,
    address::Envelope,
    message::{
        Body, Mailbox, Mailboxes, Message, MultiPart, SinglePart,
        header::{self, ContentDisposition, ContentTransferEncoding, ContentType, HeaderName, HeaderValue},
    },
};
use rules::{Attachment, Mail, Time, bare_address};

/// Neither quoted-printable text nor base 64 can contain `=_`.
const BOUNDARY: &str = "=_constancia";
const OUTER_BOUNDARY: &str = "=_files";
/// A header is folded only at spaces, and a line holds 998 bytes.
const LONGEST_WORD: usize = 900;

/// One mail, as either way of sending takes it.
pub struct Posting<'a> {
    pub mail: &'a Mail,
    /// The bytes of its attachments, in their order.
    pub files: &'a [Vec<u8>],
    /// The left half of the Message-ID, and the idempotency key.
    pub id: String,
    pub date: Time,
    pub headers: Vec<(&'static str, String)>,
}

pub struct Letter {
    pub sender: Address,
    pub recipients: Vec<Address>,
    pub bytes: Vec<u8>,
}

#[derive(Debug, thiserror::Error)]
pub enum Unsendable {
    #[error("{0} is not a mail address that can be written to")]
    Address(String),
    #[error("the attachment {0} cannot be put into the mail")]
    Attachment(String),
    #[error("the mail cannot be put together: {0}")]
    Message(#[from] lettre::error::Error),
}

/// With its angle brackets.
pub fn message_id(id: &str, mail: &Mail) -> String {
    format!("<{id}@{}>", bare_address(&mail.from).rsplit('@').next().unwrap_or_default())
}

impl Posting<'_> {
    pub fn size(&self) -> usize {
        self.files.iter().map(Vec::len).sum::<usize>() + self.mail.text.len()
    }

    /// Each with its bytes. A mail never leaves with fewer than were approved.
    pub fn attachments(&self) -> Result<Vec<(&Attachment, &[u8])>, Unsendable> {
        let each = self.mail.attachments.iter().enumerate().map(|(at, attachment)| {
            let bytes = self.files.get(at).ok_or_else(|| Unsendable::Attachment(attachment.name.clone()))?;
            Ok((attachment, bytes.as_slice()))
        });
        each.collect()
    }

    /// `shows_bcc` is for a service that reads the recipients from the message, and takes that header out itself.
    pub fn compose(&self, shows_bcc: bool) -> Result<Letter, Unsendable> {
        let Self { mail, id, date, headers, .. } = self;
        let from = mailbox(&mail.from)?;
        let list = |list: &[String]| list.iter().map(|text| mailbox(text)).collect::<Result<Mailboxes, _>>();
        let (to, cc, bcc) = (list(&mail.to)?, list(&mail.cc)?, list(&mail.bcc)?);
        let mut recipients: Vec<Address> = Vec::new();
        for Mailbox { email, .. } in to.iter().chain(cc.iter()).chain(bcc.iter()) {
            if !recipients.iter().any(|known| known.to_string().eq_ignore_ascii_case(email.as_ref())) {
                recipients.push(email.clone());
            }
        }
        let sender = from.email.clone();
        let mut builder = Message::builder()
            .envelope(Envelope::new(Some(sender.clone()), recipients.clone())?)
            .message_id(Some(message_id(id, mail)))
            .date((*date).into())
            .from(from)
            .header(header::To::from(to))
            .raw_header(subject(&mail.subject));
        if !mail.cc.is_empty() {
            builder = builder.header(header::Cc::from(cc));
        }
        if shows_bcc && !mail.bcc.is_empty() {
            builder = builder.header(header::Bcc::from(bcc)).keep_bcc();
        }
        if !mail.reply_to.is_empty() {
            builder = builder.header(header::ReplyTo::from(list(&mail.reply_to)?));
        }
        for (name, value) in headers {
            builder = builder.raw_header(HeaderValue::new(HeaderName::new_from_ascii_str(name), value.clone()));
        }
        let text = || part(ContentType::TEXT_PLAIN, &mail.text);
        let both = mail.html.as_ref().map(|html| {
            MultiPart::alternative()
                .boundary(BOUNDARY)
                .singlepart(text())
                .singlepart(part(ContentType::TEXT_HTML, html))
        });
        let outer = MultiPart::mixed().boundary(OUTER_BOUNDARY);
        let message = match (both, mail.attachments.is_empty()) {
            (Some(both), true) => builder.multipart(both),
            (None, true) => builder.singlepart(text()),
            (Some(both), false) => builder.multipart(self.with_files(outer.multipart(both))?),
            (None, false) => builder.multipart(self.with_files(outer.singlepart(text()))?),
        };
        Ok(Letter { sender, recipients, bytes: message?.formatted() })
    }

    /// Always in base 64: any other encoding would change the line ends of a text file.
    fn with_files(&self, body: MultiPart) -> Result<MultiPart, Unsendable> {
        self.attachments()?.into_iter().try_fold(body, |body, (Attachment { name, media_type, .. }, bytes)| {
            let encoded = Body::new_with_encoding(bytes.to_vec(), ContentTransferEncoding::Base64).ok();
            let both = ContentType::parse(media_type).ok().zip(encoded);
            let (media_type, encoded) = both.ok_or_else(|| Unsendable::Attachment(name.clone()))?;
            let headers = SinglePart::builder().content_type(media_type).header(ContentDisposition::attachment(name));
            Ok(body.singlepart(headers.body(encoded)))
        })
    }
}

fn mailbox(text: &str) -> Result<Mailbox, Unsendable> {
    definition::read_mailbox(text).ok_or_else(|| Unsendable::Address(text.to_owned()))
}

/// A bare CR or LF could end the message early at a lenient server, and what follows would be read as commands.
fn part(content_type: ContentType, text: &str) -> SinglePart {
    let text = text.replace("\r\n", "\n").replace('\r', "\n").replace('\n', "\r\n");
    SinglePart::builder().content_type(content_type).header(ContentTransferEncoding::QuotedPrintable).body(text)
}

/// lettre leaves ASCII words alone, even one that is too long for a line or that a reader would decode.
fn subject(text: &str) -> HeaderValue {
    let name = HeaderName::new_from_ascii_str("Subject");
    let text = text.replace(char::is_control, " ");
    if !text.contains("=?") && text.split(' ').all(|word| word.len() <= LONGEST_WORD) {
        return HeaderValue::new(name, text);
    }
    let characters: Vec<char> = text.chars().collect();
    let encoded = |chunk: &[char]| format!("=?utf-8?b?{}?=", BASE64.encode(String::from_iter(chunk).as_bytes()));
    let words: Vec<_> = characters.chunks(9).map(encoded).collect();
    HeaderValue::dangerous_new_pre_encoded(name, text, words.join("\r\n "))
}
