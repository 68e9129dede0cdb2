//! What a browser sends: a query, or a form that is checked to come from one of our pages.

use std::{
    future::{Ready, ready},
    ops::Deref,
};

use actix_web::{
    FromRequest, HttpMessage, HttpRequest,
    dev::Payload,
    http::header::{self, HeaderName},
    web,
};
use futures_util::future::LocalBoxFuture;
use messages::Text;
use serde::de::{DeserializeOwned, IgnoredAny};
use store::storable;

use super::{Page, PageError, PageResult, page::Pairs};
use crate::web::{App, body::Announced, room::BodyQueue};

/// Room for the largest event, corrected by hand and percent-encoded.
const LARGEST_FORM: usize = 16 << 20;
const LARGEST_ANONYMOUS_FORM: usize = 32 << 10;
const MOST_FIELDS: usize = 50_000;

/// A POST whose origin and CSRF token are right. Line ends are `\n`, and there is no NUL. Give `T` `#[serde(default)]`.
pub struct Form<T = IgnoredAny> {
    pub fields: T,
    pub pairs: Pairs,
}

impl<T> Deref for Form<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.fields
    }
}

impl<T: DeserializeOwned + Send + 'static> FromRequest for Form<T> {
    type Error = PageError;
    type Future = LocalBoxFuture<'static, PageResult<Self>>;

    fn from_request(request: &HttpRequest, payload: &mut Payload) -> Self::Future {
        let (request, payload) = (request.clone(), web::Payload::from_request(request, payload));
        Box::pin(async move {
            let page = Page::of(&request)?;
            if !is_from_our_origin(&request) {
                return Err(PageError::Forged);
            }
            let (route, limit) = match page.account {
                Some(_) => (BodyQueue::Console, LARGEST_FORM),
                None => (BodyQueue::SignIn, LARGEST_ANONYMOUS_FORM),
            };
            let room = &request.app_data::<web::Data<App>>().expect("the server gives every route the app").room;
            let payload = payload.await.map_err(|_| PageError::Unreadable("form".to_owned()))?;
            let body = Announced::new(&request, payload, limit)?.read(room).await?;
            let is_large = body.is_large();
            let (body, held) = body.hold(room, &route).await?;
            request.extensions_mut().insert(held);
            let credential = page.credential;
            let read = move || {
                if form_urlencoded::parse(&body).nth(MOST_FIELDS).is_some() {
                    return Err(PageError::TooLarge);
                }
                let pairs = pairs(&body);
                let token = pairs.iter().find(|(name, _)| name == "csrf");
                if !token.is_some_and(|(_, token)| credential.accepts_csrf_token(token)) {
                    return Err(PageError::Forged);
                }
                Ok(Self { fields: read(&pairs)?, pairs })
            };
            room.run(&route, is_large, read).await?
        })
    }
}

/// The query string. A repeated parameter can fill a `Vec`.
pub struct Query<T>(pub T);

impl<T: DeserializeOwned> FromRequest for Query<T> {
    type Error = PageError;
    type Future = Ready<PageResult<Self>>;

    fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
        ready(read(&pairs(request.query_string().as_bytes())).map(Self))
    }
}

fn pairs(encoded: &[u8]) -> Pairs {
    let clean = |text: &str| storable(&text.replace("\r\n", "\n"));
    form_urlencoded::parse(encoded).map(|(name, value)| (clean(&name), clean(&value))).collect()
}

fn read<T: DeserializeOwned>(pairs: &Pairs) -> PageResult<T> {
    let encoded = form_urlencoded::Serializer::new(String::new()).extend_pairs(pairs).finish();
    serde_path_to_error::deserialize(serde_html_form::Deserializer::from_bytes(encoded.as_bytes()))
        .map_err(|error| PageError::Unreadable(error.path().to_string()))
}

/// Browsers name the origin of every POST. It must be the public address, or the one that this request was sent to.
fn is_from_our_origin(request: &HttpRequest) -> bool {
    let text = |name: HeaderName| request.headers().get(name).map(|value| value.to_str().unwrap_or_default());
    let Some(origin) = text(header::ORIGIN) else { return true };
    let public = request.app_data::<web::Data<App>>().map(|app| app.config.server.public_url.origin());
    public.is_some_and(|public| public.ascii_serialization() == origin)
        || origin.split_once("://").is_some_and(|(_, host)| Some(host) == text(header::HOST))
}

impl Page {
    /// Fields will show what was typed into `form`.
    pub fn keep<T>(&mut self, form: &Form<T>) {
        self.typed = Some(form.pairs.clone());
    }

    /// Keeps what was typed, and shows `problem` at `field` and at the top. An empty `field` means the whole form.
    pub fn refuse<T>(&mut self, form: &Form<T>, field: &str, problem: Text) {
        self.keep(form);
        self.problems.push((field.to_owned(), problem.to_string()));
    }
}
