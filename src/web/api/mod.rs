//! `/api/v1`.

mod caller;
mod cancel;
mod drafts;
mod endpoint;
mod external;
mod input;
mod metrics;
mod openapi;
mod problems;
mod reading;
mod reference;
mod workflows;

use actix_web::{
    HttpRequest,
    http::{Method, StatusCode},
    middleware::from_fn,
    web::{self, ServiceConfig},
};

use self::endpoint::{endpoint, resource};
use super::{console::shell::frame, problem::Problem};

pub use self::{
    caller::{AnyToken, AutomateToken},
    input::Query,
};

pub fn routes(config: &mut ServiceConfig) {
    metrics::routes(config);
    let versions = resource("/v1/operations/{id}/stages/{stage}/versions", &[Method::GET, Method::POST]);
    let api = web::scope("/api")
        .service(endpoint(Method::GET, "/v1/operations", reading::list_operations))
        .service(endpoint(Method::GET, "/v1/operations/{id}", reading::get_operation))
        .service(endpoint(Method::POST, "/v1/operations/{id}/cancel", cancel::cancel))
        .service(endpoint(Method::POST, "/v1/operations/{id}/stages/{stage}/reserve", external::reserve))
        .service(endpoint(Method::POST, "/v1/attempts/{id}/report", external::report))
        .service(versions.get(drafts::list_versions).post(drafts::propose_version))
        .service(endpoint(
            Method::GET,
            "/v1/operations/{id}/stages/{stage}/versions/{version}/attachments/{position}",
            drafts::get_attachment,
        ))
        .service(endpoint(Method::POST, "/v1/operations/{id}/notes", drafts::add_note))
        .service(endpoint(Method::GET, "/v1/workflows", workflows::list_workflows))
        .service(endpoint(Method::POST, "/v1/workflows/{workflow}/events", workflows::post_event))
        .service(endpoint(Method::POST, "/v1/workflows/{workflow}/stages/{stage}/reserve", workflows::post_and_reserve))
        .service(endpoint(Method::GET, "/v1/openapi.json", openapi::serve))
        .service(endpoint(Method::GET, "/docs", reference::show).wrap(from_fn(frame)))
        .default_service(web::to(no_such_route));
    config.service(api);
}

async fn no_such_route(request: HttpRequest) -> Result<String, Problem> {
    let detail = format!("there is no route {:?}; /api/docs lists them", request.path());
    Err(Problem::new(StatusCode::NOT_FOUND, "no_such_route", detail))
}
