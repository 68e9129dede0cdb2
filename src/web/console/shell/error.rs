//! Why a page cannot be shown, as a page that says what to do instead.

use actix_web::{
    HttpResponse, ResponseError,
    http::{StatusCode, header},
};
use askama::Template;
use engine::door::DoorError;
use messages::Text;
use rules::Refusal;
use store::{DbError, listing::BadFilter};

use super::{Page, see_other, url};
use crate::{
    auth::{AuthError, Role},
    web::{body::Unread, problem::RETRY_AFTER_SECONDS, room::Overloaded},
};

pub type PageResult<T = HttpResponse> = Result<T, PageError>;

#[derive(Debug, thiserror::Error)]
pub enum PageError {
    #[error("nobody is signed in")]
    SignedOut,
    /// Any one of these roles would do.
    #[error("a role is missing")]
    Forbidden(Vec<Role>),
    #[error("the form did not come from a page of this sign-in")]
    Forged,
    #[error("no such page")]
    NotFound,
    /// Names the parameter or field.
    #[error("a value cannot be read")]
    Unreadable(String),
    #[error("the form is too large")]
    TooLarge,
    #[error(transparent)]
    Refused(#[from] Refusal),
    /// A refusal that is not the rules', in its own words.
    #[error("refused")]
    Conflict(Text),
    #[error("the destination has no room")]
    Busy,
    #[error("the configuration is out of date")]
    OutOfDate,
    #[error(transparent)]
    Overloaded(#[from] Overloaded),
    #[error(transparent)]
    Db(#[from] DbError),
    #[error("a page cannot be rendered: {0}")]
    Render(#[from] askama::Error),
    #[error(transparent)]
    Auth(AuthError),
}

impl From<DoorError> for PageError {
    fn from(error: DoorError) -> Self {
        match error {
            DoorError::NoSuchOperation => Self::NotFound,
            DoorError::Refused(refusal) => Self::Refused(refusal),
            DoorError::Busy => Self::Busy,
            DoorError::OutOfDate => Self::OutOfDate,
            DoorError::Db(error) => Self::Db(error),
        }
    }
}

impl From<Unread> for PageError {
    fn from(error: Unread) -> Self {
        match error {
            Unread::TooLarge(_) => Self::TooLarge,
            Unread::Compressed(_) | Unread::Broken(_) | Unread::TooSlow => Self::Unreadable("form".to_owned()),
            Unread::Overloaded(error) => error.into(),
        }
    }
}

impl From<AuthError> for PageError {
    fn from(error: AuthError) -> Self {
        match error {
            AuthError::Db(error) => Self::Db(error),
            AuthError::NoSuchAccount => Self::NotFound,
            error => Self::Auth(error),
        }
    }
}

impl From<diesel::result::Error> for PageError {
    fn from(error: diesel::result::Error) -> Self {
        Self::Db(error.into())
    }
}

impl From<BadFilter> for PageError {
    fn from(error: BadFilter) -> Self {
        Self::Unreadable(error.parameter.to_owned())
    }
}

/// [`super::frame`] replaces the body, since it knows who is reading.
impl ResponseError for PageError {
    fn status_code(&self) -> StatusCode {
        match self {
            Self::SignedOut => StatusCode::SEE_OTHER,
            Self::Forbidden(_) | Self::Forged => StatusCode::FORBIDDEN,
            Self::NotFound => StatusCode::NOT_FOUND,
            Self::Unreadable(_) => StatusCode::BAD_REQUEST,
            Self::TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
            Self::Busy | Self::OutOfDate | Self::Overloaded(_) | Self::Db(DbError::Unavailable(_)) => {
                StatusCode::SERVICE_UNAVAILABLE
            }
            Self::Db(_) | Self::Render(_) | Self::Auth(AuthError::Hashing) => StatusCode::INTERNAL_SERVER_ERROR,
            Self::Refused(_) | Self::Conflict(_) | Self::Auth(_) => StatusCode::CONFLICT,
        }
    }
}

#[derive(Template)]
#[template(path = "error.html")]
struct ErrorPage<'a> {
    page: &'a Page,
    title: Text,
    explanation: Text,
    /// Where opening the same address again may help.
    retry: bool,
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
