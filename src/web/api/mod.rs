//! `/api/v1`.

mod caller;
mod input;
mod operation;
mod problems;
mod reading;

use actix_web::{
    FromRequest, Handler, HttpRequest, Resource, Responder, ResponseError,
    http::{Method, StatusCode, header},
    web::{self, ServiceConfig},
};

pub use self::{
    caller::{Automator, Reader},
    input::Query,
    operation::OperationJson,
};
use super::problem::Problem;

pub fn routes(config: &mut ServiceConfig) {
    let api = web::scope("/api")
        .service(endpoint(Method::GET, "/v1/operations", reading::list_operations))
        .service(endpoint(Method::GET, "/v1/operations/{id}", reading::get_operation))
        .default_service(web::to(no_such_route));
    config.service(api);
}

/// A route that takes one method, with or without a final slash, and answers any other method with a problem.
pub fn endpoint<F, Args>(method: Method, path: &str, handler: F) -> Resource
where
    F: Handler<Args, Output: Responder + 'static>,
    Args: FromRequest + 'static,
{
    let allowed = method.clone();
    let refuse = move || {
        let detail = format!("this route takes {allowed}");
        let mut response = Problem::new(StatusCode::METHOD_NOT_ALLOWED, "method_not_allowed", detail).error_response();
        if let Ok(allowed) = allowed.as_str().parse() {
            response.headers_mut().insert(header::ALLOW, allowed);
        }
        std::future::ready(response)
    };
    web::resource([path.to_owned(), format!("{path}/")])
        .route(web::method(method).to(handler))
        .default_service(web::to(refuse))
}

async fn no_such_route(request: HttpRequest) -> Result<String, Problem> {
    let detail = format!("there is no route {:?}; /api/docs lists them", request.path());
    Err(Problem::new(StatusCode::NOT_FOUND, "no_such_route", detail))
}
