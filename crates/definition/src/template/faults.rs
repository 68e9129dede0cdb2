//! What goes wrong in a rendering, on its way through MiniJinja and back.

use std::error::Error as _;

use minijinja::{Error, ErrorKind};
use rules::Gap;

pub(super) fn invalid(problem: impl Into<String>) -> Error {
    Error::new(ErrorKind::InvalidOperation, problem.into())
}

/// Comes out of the rendering as it is.
pub(super) fn failing(gap: Gap) -> Error {
    invalid(gap.to_string()).with_source(gap)
}

pub(super) fn absent(field: &str) -> Error {
    failing(Gap::Absent { field: field.to_owned() })
}

/// `error` in the setting's own terms. A missing value is for the caller to name.
pub(super) fn gap_of(setting: &str, error: &Error) -> Gap {
    if let Some(gap) = error.source().and_then(|source| source.downcast_ref::<Gap>()) {
        return gap.clone();
    }
    let problem = match (error.kind(), error.detail()) {
        (ErrorKind::OutOfFuel, _) => "it takes too many steps".to_owned(),
        (_, Some(detail)) => detail.to_owned(),
        (kind, None) => kind.to_string(),
    };
    Gap::Unrenderable { setting: setting.to_owned(), problem }
}
