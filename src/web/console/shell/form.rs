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

use super::{
    Page, PageError, PageResult,
    page::Pairs,
    repeats::{self, FORM_ID},
};
use crate::{
    auth::Credential,
    web::{
        App,
        body::Announced,
        room::{BodyQueue, Room},
    },
};

/// Room for the largest event, corrected by hand and percent-encoded.
const LARGEST_FORM: usize = 16 << 20;
const LARGEST_ANONYMOUS_FORM: usize = 32 << 10;
/// Of a form that has expired, and whose text is kept for after the sign-in.
const LARGEST_DRAFT: usize = 512 << 10;
const MOST_FIELDS: usize = 50_000;

/// A POST whose origin and CSRF token are right. Line ends are `\n`, and there is no NUL. Give `T` `#[serde(default)]`.
pub struct Form<T = IgnoredAny> {
    pub fields: T,
    pub pairs: Pairs,
}

/// The body waits on the request, where it is still found if the handler turns out to need a sign-in.
struct UnreadBody(<web::Payload as FromRequest>::Future);

/// On a request from our origin whose CSRF token was another sign-in's.
struct ExpiredPairs(Pairs);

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
        let (request, unread) = (request.clone(), UnreadBody(web::Payload::from_request(request, payload)));
        request.extensions_mut().insert(unread);
        Box::pin(async move {
            let page = Page::of(&request)?;
            if !is_from_our_origin(&request) {
                return Err(PageError::Forged);
            }
            let (route, limit) = match page.account {
                Some(_) => (BodyQueue::Console, LARGEST_FORM),
                None => (BodyQueue::SignIn, LARGEST_ANONYMOUS_FORM),
            };
            let app = request.app_data::<web::Data<App>>().expect("the server gives every route the app");
            let room = &app.room;
            let payload = take_body(&request).await.ok_or_else(|| PageError::Unreadable("form".to_owned()))?;
            let body = Announced::new(&request, payload, limit)?.read(room).await?;
            let is_large = body.is_large();
            let (body, held) = body.hold(room, &route).await?;
            request.extensions_mut().insert(held);
            let (credential, path) = (page.credential, request.path().to_owned());
            let read = move || -> PageResult<_> {
                let pairs = pairs_of_form(&body).ok_or(PageError::TooLarge)?;
                let token = pairs.iter().find(|(name, _)| name == "csrf");
                if !token.is_some_and(|(_, token)| credential.accepts_csrf_token(token)) {
                    return Ok(Err(ExpiredPairs(pairs)));
                }
                let is_named = pairs.iter().any(|(name, _)| name == FORM_ID);
                let secret = is_named.then(|| credential.derive(&format!("form {path} {}", encoded(&pairs))));
                Ok(Ok((Self { fields: read(&pairs)?, pairs }, secret)))
            };
            match room.run(&route, is_large, read).await?? {
                Ok((form, Some(secret))) => {
                    repeats::claim(&app.db, &request, Credential::presented(&secret)).await.map(|()| form)
                }
                Ok((form, None)) => Ok(form),
                Err(expired) => {
                    request.extensions_mut().insert(expired);
                    Err(PageError::Forged)
                }
            }
        })
    }
}

async fn take_body(request: &HttpRequest) -> Option<web::Payload> {
    let unread = request.extensions_mut().remove::<UnreadBody>()?;
    unread.0.await.ok()
}

/// The fields of a form from our origin that was turned away for its sign-in or its CSRF token.
pub(super) async fn expired_pairs(request: &HttpRequest, room: &Room) -> Option<Pairs> {
    let expired = request.extensions_mut().remove::<ExpiredPairs>();
    if let Some(ExpiredPairs(pairs)) = expired {
        return Some(pairs)
            .filter(|it| it.iter().map(|(name, value)| name.len() + value.len()).sum::<usize>() <= LARGEST_DRAFT);
    }
    let is_form = request.content_type() == mime::APPLICATION_WWW_FORM_URLENCODED.essence_str();
    let payload = take_body(request).await.filter(|_| is_form && is_from_our_origin(request))?;
    let body = Announced::new(request, payload, LARGEST_DRAFT).ok()?.read(room).await.ok()?;
    let is_large = body.is_large();
    room.run(&BodyQueue::SignIn, is_large, move || pairs_of_form(body.bytes())).await.ok()?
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

/// None if it has too many fields.
fn pairs_of_form(body: &[u8]) -> Option<Pairs> {
    form_urlencoded::parse(body).nth(MOST_FIELDS).is_none().then(|| pairs(body))
}

fn encoded(pairs: &Pairs) -> String {
    form_urlencoded::Serializer::new(String::new()).extend_pairs(pairs).finish()
}

fn read<T: DeserializeOwned>(pairs: &Pairs) -> PageResult<T> {
    let encoded = encoded(pairs);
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
