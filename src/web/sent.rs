//! What a request says of its sender, before its body is read.

use actix_web::{HttpRequest, HttpResponse, http::header};
use intake::source::Sent;
use percent_encoding::percent_decode_str;

use super::{App, body::headers_of};

pub fn sent_by(app: &App, request: &HttpRequest) -> Sent {
    // Both as they came, since a secret can hold any character.
    let in_path =
        request.uri().path().splitn(4, '/').nth(3).map(|it| it.trim_end_matches('/')).filter(|it| !it.is_empty());
    let in_query = || request.query_string().split('&').find_map(|pair| pair.strip_prefix("token="));
    let address = request.uri().path_and_query().map_or("", |it| it.as_str());
    Sent {
        headers: headers_of(request),
        url: format!("{}{address}", app.config.server.public_url.as_str().trim_end_matches('/')),
        secret_in_address: in_path.or_else(in_query).map(|it| percent_decode_str(it).decode_utf8_lossy().into_owned()),
    }
}

/// To a GET, with which a sender tests an address.
pub fn plain_answer(text: String) -> HttpResponse {
    let mut answer = HttpResponse::Ok();
    answer.content_type(mime::TEXT_PLAIN_UTF_8).insert_header((header::X_CONTENT_TYPE_OPTIONS, "nosniff")).body(text)
}
