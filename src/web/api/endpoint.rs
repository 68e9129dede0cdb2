//! Routes that answer a wrong method with a problem.

use actix_web::{
    FromRequest, Handler, Resource, Responder, ResponseError,
    http::{Method, StatusCode, header},
    web,
};

use crate::web::problem::Problem;

/// A route that takes one method, with or without a final slash, and answers any other method with a problem.
pub fn endpoint<F, Args>(method: Method, path: &str, handler: F) -> Resource
where
    F: Handler<Args, Output: Responder + 'static>,
    Args: FromRequest + 'static,
{
    resource(path, std::slice::from_ref(&method)).route(web::method(method).to(handler))
}

pub(super) fn resource(path: &str, methods: &[Method]) -> Resource {
    let allowed = methods.iter().map(Method::as_str).collect::<Vec<_>>().join(", ");
    let refuse = move || {
        let detail = format!("this route takes {allowed}");
        let mut response = Problem::new(StatusCode::METHOD_NOT_ALLOWED, "method_not_allowed", detail).error_response();
        if let Ok(allowed) = allowed.parse() {
            response.headers_mut().insert(header::ALLOW, allowed);
        }
        std::future::ready(response)
    };
    web::resource([path.to_owned(), format!("{path}/")]).default_service(web::to(refuse))
}
