//! `multipart/form-data`. A file's bytes stay in the raw body, and the data only describes it.

use std::convert::Infallible;

use bytes::Bytes;
use data_encoding::HEXLOWER;
use encoding_rs::UTF_8;
use futures_util::{FutureExt, stream};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::{BODY_LIMIT, BodyError, CONTROL_LIMIT, charset_of, decode, form::Fields};

pub const MULTIPART_LIMIT: usize = 16 * 1024 * 1024;
pub(super) const MOST_FILES: usize = 100;
pub(super) const MOST_PARTS: usize = 10_000;

pub struct UploadedFile {
    /// As the sender gave it.
    pub name: String,
    pub media_type: String,
    pub sha256: String,
    pub bytes: Bytes,
}

enum Part {
    Text(String),
    File(UploadedFile),
}

pub fn is_multipart(content_type: &str) -> bool {
    content_type
        .parse::<mime::Mime>()
        .is_ok_and(|media| media.type_() == mime::MULTIPART && media.subtype() == mime::FORM_DATA)
}

/// Those of a stored body. None if it is no multipart form.
pub fn files_in(content_type: &str, body: &[u8]) -> Vec<UploadedFile> {
    let parts = parts(content_type, body).unwrap_or_default().into_iter();
    parts.filter_map(|(_, part)| if let Part::File(file) = part { Some(file) } else { None }).collect()
}

pub(super) fn parse_multipart(content_type: &str, body: &[u8]) -> Result<Value, BodyError> {
    let (mut fields, mut files, mut text, mut controls) = (Fields::default(), 0, 0, 0);
    for (name, part) in parts(content_type, body)? {
        let (value, words) = match part {
            Part::Text(value) => (Value::from(value.as_str()), value),
            Part::File(UploadedFile { name, media_type, sha256, bytes }) => {
                files += 1;
                (json!({ "name": name, "type": media_type, "size": bytes.len(), "sha256": sha256 }), name + &media_type)
            }
        };
        text += name.len() + words.len();
        controls += words.bytes().filter(u8::is_ascii_control).count();
        if files > MOST_FILES || text > BODY_LIMIT || controls > CONTROL_LIMIT {
            return Err(BodyError::FormTooLarge);
        }
        fields.add(&name, value)?;
    }
    Ok(fields.into_value())
}

fn parts(content_type: &str, body: &[u8]) -> Result<Vec<(String, Part)>, BodyError> {
    let whole = stream::iter([Ok::<_, Infallible>(Bytes::copy_from_slice(body))]);
    let mut form = multer::Multipart::new(whole, multer::parse_boundary(content_type)?);
    let read = async {
        let mut parts = Vec::new();
        while let Some(field) = form.next_field().await? {
            let name = field.name().ok_or(BodyError::UnnamedPart)?.to_owned();
            let (file_name, media) = (field.file_name().map(str::to_owned), field.content_type().cloned());
            let bytes = field.bytes().await?;
            let part = match file_name {
                // A browser sends this for a file that was not chosen.
                Some(file_name) if file_name.is_empty() && bytes.is_empty() => continue,
                Some(name) => Part::File(UploadedFile {
                    name,
                    media_type: media.unwrap_or(mime::APPLICATION_OCTET_STREAM).essence_str().to_owned(),
                    sha256: HEXLOWER.encode(&Sha256::digest(&bytes)),
                    bytes,
                }),
                None => Part::Text(decode(media.as_ref().map_or(Ok(UTF_8), charset_of)?, &bytes)?.into_owned()),
            };
            parts.push((name, part));
            if parts.len() > MOST_PARTS {
                return Err(BodyError::FormTooLarge);
            }
        }
        Ok(parts)
    };
    // All of it is there, so nothing waits.
    read.now_or_never().unwrap_or(Err(multer::Error::IncompleteStream.into()))
}
