//! Files that came from outside, as downloads.

use actix_web::{
    HttpResponse,
    http::header::{self, Charset, ContentDisposition, DispositionParam, DispositionType, ExtendedValue},
    web,
};
use store::{DbError, versions::StoredVersion};

use super::App;

/// `position` counts from 1. None if there is no such attachment, or it has been erased.
pub async fn attachment_of(
    app: &App,
    version: &StoredVersion,
    position: &str,
) -> Result<Option<HttpResponse>, DbError> {
    let at = position.parse::<usize>().ok().and_then(|position| position.checked_sub(1));
    let Some(file) = version.content.as_ref().zip(at).and_then(|(content, at)| content.attachments().get(at)) else {
        return Ok(None);
    };
    let sha256 = file.sha256.clone();
    let bytes = app.db.run(move |connection| store::files::bytes_of(connection, &sha256)).await?;
    Ok(bytes.map(|bytes| attachment(&file.name, bytes.into())))
}

/// Whatever it holds, a browser saves it and does not show it.
pub fn attachment(name: &str, bytes: web::Bytes) -> HttpResponse {
    let name = ExtendedValue { charset: Charset::Ext("UTF-8".to_owned()), language_tag: None, value: name.into() };
    HttpResponse::Ok()
        .content_type(mime::APPLICATION_OCTET_STREAM)
        .insert_header(ContentDisposition {
            disposition: DispositionType::Attachment,
            parameters: vec![DispositionParam::FilenameExt(name)],
        })
        .insert_header((header::CONTENT_SECURITY_POLICY, "sandbox; default-src 'none'"))
        .body(bytes)
}
