//! The sign-in, and the notice for the next page.

use actix_web::{
    HttpResponse,
    cookie::{Cookie, SameSite, time},
};
use data_encoding::BASE64URL_NOPAD;
use definition::Config;

use crate::auth::{Credential, sign_in::SIGN_IN_LASTS};

/// Holds a sign-in or, before one, a random value that the sign-in form's CSRF token is made from.
pub(super) const CREDENTIAL_COOKIE: &str = "constancia";

pub(super) const NOTICE_COOKIE: &str = "constancia_notice";

/// Holds a sign-in at a provider that is under way.
pub const FLOW_COOKIE: &str = "constancia_flow";
const FLOW_LASTS_SECONDS: i64 = 15 * 60;

/// An empty `flow` removes it.
pub fn flow_cookie(mut response: HttpResponse, config: &Config, flow: &str) -> HttpResponse {
    let seconds = if flow.is_empty() { 0 } else { FLOW_LASTS_SECONDS };
    let mut cookie = cookie(FLOW_COOKIE, BASE64URL_NOPAD.encode(flow.as_bytes()), seconds);
    cookie.set_secure(config.server.public_url.scheme() == "https");
    set(&mut response, cookie);
    response
}

/// Gives the browser a new sign-in.
pub fn sign_in_cookie(mut response: HttpResponse, config: &Config, credential: &Credential) -> HttpResponse {
    set(&mut response, credential_cookie(config, credential));
    response
}

/// The next page shows `notice`, once.
pub(super) fn leave_notice(response: &mut HttpResponse, notice: &str) {
    let short: String = notice.chars().take(600).collect();
    set(response, cookie(NOTICE_COOKIE, BASE64URL_NOPAD.encode(short.as_bytes()), 60));
}

pub(super) fn credential_cookie(config: &Config, credential: &Credential) -> Cookie<'static> {
    let mut cookie = cookie(CREDENTIAL_COOKIE, credential.expose().to_owned(), SIGN_IN_LASTS.num_seconds());
    cookie.set_secure(config.server.public_url.scheme() == "https");
    cookie
}

/// Lax, so that a link in a notification opens signed in.
pub(super) fn cookie(name: &'static str, value: String, seconds: i64) -> Cookie<'static> {
    let cookie = Cookie::build(name, value).path("/").http_only(true).same_site(SameSite::Lax);
    cookie.max_age(time::Duration::seconds(seconds)).finish()
}

pub(super) fn set(response: &mut HttpResponse, cookie: Cookie) {
    response.add_cookie(&cookie).expect("our cookies are ASCII");
}
