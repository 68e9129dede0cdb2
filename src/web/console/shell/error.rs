//! Why a page cannot be shown, as a page that says what to do instead.

use actix_web::{HttpResponse, ResponseError, http::StatusCode};
use engine::door::DoorError;
use messages::Text;
use rules::Refusal;
use store::{DbError, listing::BadFilter};

use crate::{
    auth::{AuthError, Role},
    web::{body::Unread, room::Overloaded},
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
    /// No error: the frame gives the answer that the form had the first time.
    #[error("the form was sent before")]
    Repeated(super::repeats::Answer),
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
            DoorError::Busy | DoorError::RateLimited(_) => Self::Busy,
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
            Self::Repeated(_) => StatusCode::OK,
            Self::Forbidden(_) | Self::Forged | Self::Auth(AuthError::PasswordsOff) => StatusCode::FORBIDDEN,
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
