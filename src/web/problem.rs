//! Errors for programs: `application/problem+json` (RFC 9457).

use std::fmt;

use actix_web::{
    HttpResponse, ResponseError,
    http::{StatusCode, header},
};
use serde::Serialize;
use store::DbError;
use utoipa::ToSchema;

use super::room::Overloaded;

pub const PROBLEM_JSON: &str = "application/problem+json";
pub const RETRY_AFTER_SECONDS: u32 = 5;

/// Why a request was refused.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Problem {
    /// Always `about:blank`: tell problems apart by `code`.
    #[serde(rename = "type")]
    kind: &'static str,
    title: &'static str,
    status: u16,
    /// A stable name for the cause.
    code: &'static str,
    detail: String,
    /// Whether the same request can succeed later.
    #[serde(skip_serializing_if = "Option::is_none")]
    retryable: Option<bool>,
    /// Seconds to wait before asking again. Also sent as `Retry-After`.
    #[serde(skip_serializing_if = "Option::is_none")]
    retry_after: Option<u32>,
    /// Where a reservation is refused: the operation that was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    operation: Option<Box<str>>,
}

impl Problem {
    pub fn new(status: StatusCode, code: &'static str, detail: impl ToString) -> Self {
        Self {
            kind: "about:blank",
            title: status.canonical_reason().unwrap_or_default(),
            status: status.as_u16(),
            code,
            detail: detail.to_string(),
            retryable: None,
            retry_after: None,
            operation: None,
        }
    }

    pub fn out_of_date() -> Self {
        let detail = "this server's configuration is being replaced; send the same request again";
        Self::new(StatusCode::SERVICE_UNAVAILABLE, "configuration_out_of_date", detail).retry(Some(RETRY_AFTER_SECONDS))
    }

    /// For a sender that would take a 503 as final.
    pub fn saying_later_with(self, status: Option<StatusCode>) -> Self {
        match status.filter(|_| self.status == StatusCode::SERVICE_UNAVAILABLE) {
            Some(status) => Self::new(status, self.code, self.detail).retry(self.retry_after),
            None => self,
        }
    }

    pub fn about(self, operation: &rules::OperationId) -> Self {
        Self { operation: Some(operation.as_str().into()), ..self }
    }

    /// Says whether asking again can help and, if so, after how many seconds.
    pub fn retry(self, after: Option<u32>) -> Self {
        Self { retryable: Some(after.is_some()), retry_after: after, ..self }
    }
}

/// The cause goes to the log: it can name hosts that the caller has no need to know.
impl From<DbError> for Problem {
    fn from(error: DbError) -> Self {
        tracing::warn!(%error, "a request was answered 503");
        let detail = "the database is not available; send the same request again";
        Self::new(StatusCode::SERVICE_UNAVAILABLE, "database_unavailable", detail).retry(Some(RETRY_AFTER_SECONDS))
    }
}

impl From<Overloaded> for Problem {
    fn from(error: Overloaded) -> Self {
        Self::new(StatusCode::SERVICE_UNAVAILABLE, "overloaded", error).retry(Some(RETRY_AFTER_SECONDS))
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.detail)
    }
}

impl ResponseError for Problem {
    fn status_code(&self) -> StatusCode {
        StatusCode::from_u16(self.status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR)
    }

    fn error_response(&self) -> HttpResponse {
        let mut response = HttpResponse::build(self.status_code());
        if let Some(seconds) = self.retry_after {
            response.insert_header((header::RETRY_AFTER, seconds));
        }
        if self.status_code() == StatusCode::UNAUTHORIZED {
            response.insert_header((header::WWW_AUTHENTICATE, "Bearer"));
        }
        response.content_type(PROBLEM_JSON).json(self)
    }
}
