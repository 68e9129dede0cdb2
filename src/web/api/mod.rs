//! `/api/v1`.

mod caller;
mod drafts;
mod guard;
mod input;
mod openapi;
mod operation;
mod problems;
mod reading;
mod reference;

use actix_web::{
    FromRequest, Handler, HttpRequest, Resource, Responder, ResponseError,
    http::{Method, StatusCode, header},
    middleware::from_fn,
    web::{self, ServiceConfig},
};

use super::{console::shell::frame, problem::Problem};

pub use self::{
    caller::{Automator, Reader},
    input::Query,
    operation::OperationJson,
};

pub fn routes(config: &mut ServiceConfig) {
    let versions = resource("/v1/operations/{id}/stages/{stage}/versions", &[Method::GET, Method::POST]);
    let api = web::scope("/api")
        .service(endpoint(Method::GET, "/v1/operations", reading::list_operations))
        .service(endpoint(Method::GET, "/v1/operations/{id}", reading::get_operation))
        .service(endpoint(Method::POST, "/v1/operations/{id}/stages/{stage}/reserve", guard::reserve))
        .service(endpoint(Method::POST, "/v1/attempts/{id}/report", guard::report))
        .service(versions.get(drafts::list_versions).post(drafts::propose_version))
        .service(endpoint(Method::POST, "/v1/operations/{id}/notes", drafts::add_note))
        .service(endpoint(Method::GET, "/v1/openapi.json", openapi::serve))
        .service(endpoint(Method::GET, "/docs", reference::show).wrap(from_fn(frame)))
        .default_service(web::to(no_such_route));
    config.service(api);
}

/// A route that takes one method, with or without a final slash, and answers any other method with a problem.
pub fn endpoint<F, Args>(method: Method, path: &str, handler: F) -> Resource
where
    F: Handler<Args, Output: Responder + 'static>,
    Args: FromRequest + 'static,
{
    resource(path, std::slice::from_ref(&method)).route(web::method(method).to(handler))
}

fn resource(path: &str, methods: &[Method]) -> Resource {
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

async fn no_such_route(request: HttpRequest) -> Result<String, Problem> {
    let detail = format!("there is no route {:?}; /api/docs lists them", request.path());
    Err(Problem::new(StatusCode::NOT_FOUND, "no_such_route", detail))
}
