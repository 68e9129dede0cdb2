//! The bytes of a mail. The same input gives the same bytes, so that a protected resend is a true repeat.

use data_encoding::BASE64;
use lettre::{
    Address,
    address::Envelope,
    message::{
        Mailbox, Mailboxes, Message, MultiPart, SinglePart,
        header::{self, ContentTransferEncoding, ContentType, HeaderName, HeaderValue},
    },
};
use rules::{Mail, Time, bare_address};

/// Quoted-printable text cannot contain `=_`.
const BOUNDARY: &str = "=_constancia";
/// A header is folded only at spaces, and a line holds 998 bytes.
const LONGEST_WORD: usize = 900;

pub struct Letter {
    pub sender: Address,
    pub recipients: Vec<Address>,
    /// Without the last line end, which is written with the final dot.
    pub bytes: Vec<u8>,
}

#[derive(Debug, thiserror::Error)]
pub enum Unsendable {
    #[error("{0} is not a mail address that can be written to")]
    Address(String),
    #[error("the mail cannot be put together: {0}")]
    Message(#[from] lettre::error::Error),
}

/// `id` is the left half of the Message-ID.
pub fn compose(mail: &Mail, id: &str, date: Time, extra: Vec<(&'static str, String)>) -> Result<Letter, Unsendable> {
    let from = mailbox(&mail.from)?;
    let mailboxes = |list: &[String]| list.iter().map(|text| mailbox(text)).collect::<Result<Mailboxes, _>>();
    let (to, cc) = (mailboxes(&mail.to)?, mailboxes(&mail.cc)?);
    let mut recipients: Vec<Address> = Vec::new();
    for Mailbox { email, .. } in to.iter().chain(cc.iter()) {
        if !recipients.iter().any(|known| known.to_string().eq_ignore_ascii_case(email.as_ref())) {
            recipients.push(email.clone());
        }
    }
    let sender = from.email.clone();
    let mut builder = Message::builder()
        .envelope(Envelope::new(Some(sender.clone()), recipients.clone())?)
        .message_id(Some(format!("<{id}@{}>", sender.domain())))
        .date(date.into())
        .from(from)
        .header(header::To::from(to))
        .raw_header(subject(&mail.subject));
    if !mail.cc.is_empty() {
        builder = builder.header(header::Cc::from(cc));
    }
    for (name, value) in extra {
        builder = builder.raw_header(HeaderValue::new(HeaderName::new_from_ascii_str(name), value));
    }
    let text = part(ContentType::TEXT_PLAIN, &mail.text);
    let message = match &mail.html {
        Some(html) => builder.multipart(
            MultiPart::alternative().boundary(BOUNDARY).singlepart(text).singlepart(part(ContentType::TEXT_HTML, html)),
        ),
        None => builder.singlepart(text),
    };
    let bytes = message?.formatted();
    Ok(Letter { sender, recipients, bytes: bytes.strip_suffix(b"\r\n").unwrap_or(&bytes).to_vec() })
}

/// lettre drops the quotes of a quoted local part, and would write to another address.
fn mailbox(text: &str) -> Result<Mailbox, Unsendable> {
    let parsed = text.parse::<Mailbox>().ok().filter(|_| !bare_address(text).contains('"'));
    parsed.ok_or_else(|| Unsendable::Address(text.to_owned()))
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
