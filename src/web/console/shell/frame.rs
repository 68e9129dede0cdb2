//! What happens around every page: who is reading, the page for an error, cookies, security headers and the sub-path.

use actix_web::{
    HttpMessage,
    body::MessageBody,
    dev::{ServiceRequest, ServiceResponse},
    http::{
        Method,
        header::{self, AcceptLanguage, Header, HeaderName, HeaderValue},
    },
    middleware::Next,
    web,
};
use data_encoding::BASE64URL_NOPAD;
use rules::Language;
use store::{Db, DbError, listing::queues};
use tracing::Instrument;

use super::{
    Page, PageError, PageResult, Practice,
    cookies::{CREDENTIAL_COOKIE, NOTICE_COOKIE, cookie, credential_cookie, leave_notice, set},
    drafts::{self, DRAFT_COOKIE},
    focus::Wish,
    repeats,
};
use crate::{
    auth::{self, Credential},
    web::{App, sub_path},
};

/// A response keeps any of these that it sets itself.
const HEADERS: [(HeaderName, &str); 4] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'none'; style-src 'self'; img-src 'self'; frame-src 'self'; form-action 'self'; \
         base-uri 'none'; frame-ancestors 'none'",
    ),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::REFERRER_POLICY, "same-origin"),
    (header::CACHE_CONTROL, "no-store"),
];

pub async fn frame(
    app: web::Data<App>,
    mut request: ServiceRequest,
    next: Next<impl MessageBody + 'static>,
) -> actix_web::Result<ServiceResponse> {
    let presented = request.cookie(CREDENTIAL_COOKIE).map(|cookie| Credential::presented(cookie.value()));
    let presented = presented.filter(|credential| !credential.expose().is_empty());
    let mut page = page_for(&request, presented.clone().unwrap_or_else(|| Credential::fresh("")));
    page.find_way_back(&request, app.config.server.sub_path());
    // The connection remembers that it was HEAD, and leaves the body out.
    if request.method() == Method::HEAD {
        request.head_mut().method = Method::GET;
    }
    let draft = request.cookie(DRAFT_COOKIE).filter(|_| request.method() == Method::GET && !page.is_automatic);
    let mut is_draft_spent = false;
    let wish = Wish::of(&request);
    let response = match identify(&app, &mut page, &wish).await {
        Ok(()) => {
            if let Some(key) = draft {
                let restored = drafts::restore(&app.db, Credential::presented(key.value()), &mut page).await;
                is_draft_spent = restored.unwrap_or(false);
            }
            request.extensions_mut().insert(page.clone());
            answer(app.db.clone(), request, next).await?
        }
        Err(error) => request.error_response(error),
    };
    let mut response = explained(&app, response, page.clone()).await;
    let reply = response.response_mut();
    wish.remember(&page, reply);
    if is_draft_spent {
        set(reply, cookie(DRAFT_COOKIE, String::new(), 0));
    }
    if presented.is_none() && reply.status().is_success() {
        set(reply, credential_cookie(&app.config, &page.credential));
    }
    if page.notice.is_some() && reply.status().is_success() {
        set(reply, cookie(NOTICE_COOKIE, String::new(), 0));
    }
    // A response with a policy of its own shows someone else's content.
    let is_html =
        reply.headers().get(header::CONTENT_TYPE).is_some_and(|kind| kind.as_bytes().starts_with(b"text/html"));
    let is_our_page = is_html && !reply.headers().contains_key(header::CONTENT_SECURITY_POLICY);
    for (name, value) in HEADERS {
        if !reply.headers().contains_key(&name) {
            reply.headers_mut().insert(name, HeaderValue::from_static(value));
        }
    }
    let under = app.config.server.sub_path();
    if !under.is_empty() {
        sub_path::add_to_headers(under, reply);
        if is_our_page {
            response = response.map_body(|_, page| sub_path::add_to_links(under, page));
        }
    }
    Ok(response)
}

async fn answer(
    db: Db,
    request: ServiceRequest,
    next: Next<impl MessageBody + 'static>,
) -> actix_web::Result<ServiceResponse> {
    let is_post = request.method() == Method::POST;
    let answering = async move { Ok(repeats::remember(&db, next.call(request).await?.map_into_boxed_body()).await) };
    if !is_post {
        return answering.await;
    }
    // A second click hangs up on the first, which must still finish and leave its answer.
    actix_web::rt::spawn(answering.in_current_span()).await.map_err(actix_web::error::ErrorInternalServerError)?
}

/// Puts the page for an error in its place, and keeps the text of a form that has expired.
async fn explained(app: &App, response: ServiceResponse, mut page: Page) -> ServiceResponse {
    let Some(error) = response.response().error().and_then(|error| error.as_error::<PageError>()) else {
        return response;
    };
    let has_expired = matches!(error, PageError::SignedOut | PageError::Forged);
    let draft = if has_expired { drafts::keep(app, response.request(), &mut page).await } else { None };
    let kept = page.t("draft-kept").to_string();
    page.notice = draft.is_some().then(|| kept.clone()).or(page.notice);
    let mut explained = error.respond(&page);
    if let Some(draft) = draft {
        set(&mut explained, draft);
        if explained.status().is_redirection() {
            leave_notice(&mut explained, &kept);
        }
    }
    response.into_response(explained)
}

fn page_for(request: &ServiceRequest, credential: Credential) -> Page {
    let ranked = AcceptLanguage::parse(request).map(|accepted| accepted.ranked()).unwrap_or_default();
    let language = ranked.iter().find_map(|tag| tag.item()?.primary_language().parse().ok());
    let mut page = Page::new(language.unwrap_or(Language::En), credential);
    page.here = request.uri().path_and_query().map_or("/", |here| here.as_str()).to_owned();
    page.is_practice = request.app_data::<Practice>().is_some();
    page.is_automatic = request.method() == Method::HEAD
        || request.headers().contains_key("sec-purpose")
        || request.query_string().split('&').any(|pair| pair == "refresh=1");
    let notice = request.cookie(NOTICE_COOKIE).and_then(|it| BASE64URL_NOPAD.decode(it.value().as_bytes()).ok());
    page.notice = notice.and_then(|bytes| String::from_utf8(bytes).ok()).filter(|notice| !notice.is_empty());
    page
}

async fn identify(app: &App, page: &mut Page, wish: &Wish) -> PageResult<()> {
    let (credential, wish) = (page.credential.clone(), wish.clone());
    let found = app.db.run(move |connection| {
        let Some(account) = auth::sign_in::account_of(connection, &credential)? else { return Ok(None) };
        let (now, reach) = (store::now(connection)?, account.reach(connection)?);
        let focus = wish.grant(&reach);
        let outlook = queues::outlook(connection, focus.as_ref().unwrap_or(&reach), now)?;
        Ok::<_, DbError>(Some((account, now, outlook, reach, focus)))
    });
    let Some((account, now, outlook, reach, focus)) = found.await? else { return Ok(()) };
    page.clock.language = account.preferences.language.unwrap_or(page.language);
    page.clock.zone = account.preferences.time_zone.unwrap_or(page.zone);
    (page.clock.now, page.outlook, page.account) = (now, outlook, Some(account));
    (page.focus, page.reach) = (focus.clone().unwrap_or_else(|| reach.clone()), reach);
    focus.map(drop).ok_or(PageError::NotFound)
}
