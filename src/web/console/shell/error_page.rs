//! The page that explains an error.

use actix_web::{HttpResponse, ResponseError, http::header};
use askama::Template;
use messages::Text;
use store::DbError;

use super::{Page, error::PageError, see_other, url};
use crate::{auth::AuthError, web::problem::RETRY_AFTER_SECONDS};

#[derive(Template)]
#[template(path = "error.html")]
pub(super) struct ErrorPage<'a> {
    pub page: &'a Page,
    pub title: Text,
    pub explanation: Text,
    /// Where opening the same address again may help.
    pub retry: bool,
}

impl PageError {
    pub(super) fn respond(&self, page: &Page) -> HttpResponse {
        let status = self.status_code();
        if status.is_server_error() {
            tracing::error!(error = %self, "a page failed");
        }
        let plain = |kind| (kind, page.word("error", kind));
        let (kind, explanation) = match self {
            Self::SignedOut => return see_other(url("/login", [("next", &page.here)])),
            Self::Repeated(answer) => return answer.response(),
            Self::Forbidden(roles) => ("forbidden", page.needs_role(roles)),
            Self::Forged => plain("forged"),
            Self::OutOfDate => plain("out-of-date"),
            Self::NotFound => plain("not-found"),
            Self::Unreadable(name) => ("unreadable", page.t("error-unreadable").with("name", name)),
            Self::TooLarge => plain("too-large"),
            Self::Refused(refusal) => ("refused", page.refusal(refusal)),
            Self::Conflict(text) => ("refused", text.clone()),
            Self::Busy => plain("busy"),
            Self::Overloaded(_) => plain("overloaded"),
            Self::Db(DbError::Unavailable(_)) => plain("database"),
            Self::Db(_) | Self::Render(_) | Self::Auth(AuthError::Hashing) => plain("internal"),
            Self::Auth(error) => ("refused", page.word("auth", error.code())),
        };
        let retry = matches!(self, Self::Forged) || status.is_server_error();
        let shown = page.show(&ErrorPage { page, title: page.word("error-title", kind), explanation, retry });
        let mut response = shown.unwrap_or_else(|error| error.error_response());
        *response.status_mut() = status;
        if matches!(self, Self::Overloaded(_)) {
            response.headers_mut().insert(header::RETRY_AFTER, RETRY_AFTER_SECONDS.into());
        }
        response
    }
}
