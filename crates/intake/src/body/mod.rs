//! An event's body, as JSON or as a form, read into one kind of value.

mod form;
pub(super) mod json;
mod multipart;

use std::borrow::Cow;

use definition::{EventReads, PAYLOAD_FIELD, json_size::TooManyValues};
use encoding_rs::{Encoding, UTF_8};
use serde_json::Value;

use self::{
    json::{parse_json, without_lone_surrogates},
    multipart::{MOST_FILES, MOST_PARTS},
};

pub use self::multipart::{MULTIPART_LIMIT, UploadedFile, files_in, is_multipart};

/// Of one batch.
pub const MOST_ELEMENTS: usize = 5000;
pub const BODY_LIMIT: usize = 5 * 1024 * 1024;
pub const NESTING_LIMIT: usize = 64;
/// In a form that does not escape them. As JSON, each takes six times the room.
const CONTROL_LIMIT: usize = 500_000;

#[derive(Debug, thiserror::Error)]
pub enum BodyError {
    #[error("the body is empty; send a JSON object or a URL-encoded form")]
    Empty,
    #[error(
        "the content type {0:?} is not supported; send application/json, application/x-www-form-urlencoded or multipart/form-data"
    )]
    ContentType(String),
    #[error("the charset {0:?} is not known; send UTF-8")]
    Charset(String),
    #[error("the body is not valid {0}; send UTF-8, or name its charset in the Content-Type header")]
    Encoding(&'static str),
    #[error("the body is not valid JSON: {0}")]
    Json(#[from] serde_json::Error),
    #[error("the body is a single JSON value; send an object")]
    Scalar,
    #[error("the form has a part with no \"=\"; send name=value pairs, or JSON")]
    NotAForm,
    #[error("the form gives {0:?} both a value and fields of its own")]
    FormClash(String),
    #[error("the form is nested more than {NESTING_LIMIT} levels deep")]
    FormTooDeep,
    #[error("the form has more than {CONTROL_LIMIT} control characters that are not percent-encoded")]
    FormNotEncoded,
    #[error("the multipart form cannot be read: {0}")]
    Multipart(#[from] multer::Error),
    #[error("a part of the multipart form has no name")]
    UnnamedPart,
    #[error("the form has more than {MOST_FILES} files, {MOST_PARTS} parts or {} MiB of text", BODY_LIMIT >> 20)]
    FormTooLarge,
    #[error("the batch has more than {MOST_ELEMENTS} elements, or they are too large with what each needs of `batch`")]
    BatchTooLarge,
    #[error("the body is too large: {0}")]
    TooManyValues(#[from] TooManyValues),
}

impl BodyError {
    pub fn is_about_size(&self) -> bool {
        matches!(self, Self::TooManyValues(_) | Self::FormTooLarge | Self::BatchTooLarge)
    }
}

/// A body whose characters are known.
pub(super) enum Decoded<'a> {
    Json {
        text: Cow<'a, str>,
        was_mended: bool,
    },
    /// With the form whose `payload` it was.
    Payload {
        text: String,
        was_mended: bool,
        form: Value,
    },
    Form(Value),
}

/// The data of a body that no workflow reads.
pub fn parse_body(content_type: Option<&str>, body: &[u8]) -> Result<Value, BodyError> {
    match decode_body(content_type, body, &EventReads::default())? {
        Decoded::Json { text, .. } => parse_json(&text),
        Decoded::Payload { form, .. } | Decoded::Form(form) => Ok(form),
    }
}

pub(super) fn decode_body<'a>(
    content_type: Option<&str>,
    body: &'a [u8],
    reads: &EventReads,
) -> Result<Decoded<'a>, BodyError> {
    let content_type = content_type.map(str::trim).filter(|it| !it.is_empty()).unwrap_or("application/json");
    let unsupported = || BodyError::ContentType(content_type.to_owned());
    let media: mime::Mime = content_type.parse().map_err(|_| unsupported())?;
    if media.type_() == mime::MULTIPART && media.subtype() == mime::FORM_DATA {
        return multipart::parse_multipart(content_type, body).map(|form| of_form(form, reads));
    }
    let is_form = media.subtype() == mime::WWW_FORM_URLENCODED;
    if !is_form && media.suffix() != Some(mime::JSON) && ![mime::JSON, mime::PLAIN].contains(&media.subtype()) {
        return Err(unsupported());
    }
    let encoding = charset_of(&media)?;
    let text = decode(encoding, body)?;
    match text.trim() {
        "" => Err(BodyError::Empty),
        // `curl -d '{...}'` calls its JSON a form.
        form if is_form && !form.starts_with(['{', '[']) => Ok(of_form(form::parse_form(form, encoding)?, reads)),
        _ => Ok(match mended(&text) {
            Some(mended) => Decoded::Json { text: mended.into(), was_mended: true },
            None => Decoded::Json { text, was_mended: false },
        }),
    }
}

fn mended(json: &str) -> Option<String> {
    Some(without_lone_surrogates(json)).filter(|mended| mended != json).map(Cow::into_owned)
}

fn of_form(mut form: Value, reads: &EventReads) -> Decoded<'static> {
    let only = form.as_object().filter(|fields| fields.len() == 1).and_then(|it| it.get(PAYLOAD_FIELD)?.as_str());
    if let Some(json) = only.filter(|text| text.trim_start().starts_with(['{', '['])) {
        let (was_mended, text) = mended(json).map_or_else(|| (false, json.to_owned()), |mended| (true, mended));
        if serde_json::from_str::<serde::de::IgnoredAny>(&text).is_ok() {
            return Decoded::Payload { text, was_mended, form };
        }
    }
    form::make_lists(&mut form, &reads.tables);
    Decoded::Form(form)
}

fn charset_of(media: &mime::Mime) -> Result<&'static Encoding, BodyError> {
    let Some(label) = media.get_param(mime::CHARSET) else { return Ok(UTF_8) };
    Encoding::for_label(label.as_str().as_bytes()).ok_or(BodyError::Charset(label.to_string()))
}

fn decode<'a>(encoding: &'static Encoding, bytes: &'a [u8]) -> Result<Cow<'a, str>, BodyError> {
    match encoding.decode(bytes) {
        (text, _, false) => Ok(text),
        (_, used, true) => Err(BodyError::Encoding(used.name())),
    }
}
