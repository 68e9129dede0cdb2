//! What a request carries, read so that each mistake is a problem that names it.

use std::future::{Ready, ready};

use actix_web::{
    FromRequest, HttpMessage, HttpRequest, dev,
    http::{StatusCode, header},
    web::{Data, Payload},
};
use intake::parse_body;
use serde::{
    Deserialize, Deserializer,
    de::{DeserializeOwned, Error},
};
use serde_json::Value;

use super::problems::{bad_field, bad_query};
use crate::web::{App, body::Announced, problem::Problem, room::BodyQueue};

const BODY_LIMIT: usize = 1024 * 1024;

pub struct Query<T>(pub T);

impl<T: DeserializeOwned> FromRequest for Query<T> {
    type Error = Problem;
    type Future = Ready<Result<Self, Problem>>;

    fn from_request(request: &HttpRequest, _: &mut dev::Payload) -> Self::Future {
        let query = serde_html_form::Deserializer::from_bytes(request.query_string().as_bytes());
        ready(serde_path_to_error::deserialize(query).map(Self).map_err(bad_query))
    }
}

/// JSON or a form, as events are read. It is no extractor, so that nothing is read before the token is checked.
pub async fn read_fields<T: DeserializeOwned + Send + 'static>(
    request: &HttpRequest,
    payload: Payload,
) -> Result<T, Problem> {
    let room = &request.app_data::<Data<App>>().expect("the server gives every route the app").room;
    let body = Announced::new(request, payload, BODY_LIMIT)?.read(room).await?;
    let is_large = body.is_large();
    let (body, held) = body.hold(room, &BodyQueue::Api).await?;
    request.extensions_mut().insert(held);
    let content_type = request.headers().get(header::CONTENT_TYPE).and_then(|it| it.to_str().ok()).map(str::to_owned);
    let read = move || match parse_body(content_type.as_deref(), &body)? {
        fields @ Value::Object(_) => serde_path_to_error::deserialize(fields).map_err(bad_field),
        _ => Err(Problem::new(StatusCode::BAD_REQUEST, "unreadable", "the body is a list; send an object")),
    };
    room.run(&BodyQueue::Api, is_large, read).await?
}

/// Text without its outer spaces, or a number's digits. Blank is absent, since that is what an unfilled field sends.
pub fn scalar<'de, D: Deserializer<'de>>(field: D) -> Result<Option<String>, D::Error> {
    match Value::deserialize(field)? {
        Value::Null => Ok(None),
        Value::Number(number) => Ok(Some(number.to_string())),
        Value::String(text) => Ok(Some(text.trim().to_owned()).filter(|text| !text.is_empty())),
        _ => Err(D::Error::custom("expected text or a number")),
    }
}

pub fn check_length(field: &str, text: Option<&str>, longest: usize) -> Result<(), Problem> {
    match text {
        Some(text) if text.chars().count() > longest => {
            Err(bad_field(format!("{field}: it can have at most {longest} characters")))
        }
        _ => Ok(()),
    }
}
