//! The OpenAPI document, made from the handlers and their types.

use std::sync::LazyLock;

use actix_web::web::{Data, Json};
use serde_json::{Value, json};
use utoipa::OpenApi;

use super::{cancel, drafts, external, metrics, reading, workflows};
use crate::web::{
    App, health, hooks,
    problem::{PROBLEM_JSON, Problem},
    receipts,
};

#[derive(OpenApi)]
#[openapi(
    info(
        title = "Constancia",
        description = "Post an event, reserve its dangerous step, act, report. Software may read, draft, annotate and cancel. \
            Only a person can approve, resolve or resume. Every error is `application/problem+json`.",
    ),
    tags(
        (name = "events", description = "What senders call, with their own secret rather than a token."),
        (name = "operations", description = "One operation is one request, however often it arrived."),
        (name = "guard", description = "For a flow that performs the effect itself, at an `external` destination."),
        (name = "drafts", description = "What a model or a script may write, always under its token's name."),
        (name = "reports", description = "The same figures as the console's reports."),
    ),
    paths(
        hooks::take_event, receipts::take_reports, health::health,
        reading::list_operations, reading::get_operation, cancel::cancel,
        workflows::list_workflows, workflows::post_event, workflows::post_and_reserve, external::reserve, external::report,
        drafts::list_versions, drafts::get_attachment, drafts::propose_version, drafts::add_note,
        metrics::figures, metrics::prometheus,
    ),
    components(schemas(Problem)),
)]
struct Annotated;

pub static DOCUMENT: LazyLock<Value> = LazyLock::new(|| {
    let mut document = json!(Annotated::openapi());
    if let Some(info) = document["info"].as_object_mut() {
        info.remove("license");
    }
    document["components"]["securitySchemes"] = json!({
        "token": { "type": "http", "scheme": "bearer", "description": "From `constancia token add`, or People → API tokens in the console." },
        "source": {
            "type": "http", "scheme": "bearer",
            "description": "The secret of a `bearer` source or of `dsn` receipts. Other senders sign in their own way.",
        },
    });
    let paths = document["paths"].as_object_mut().into_iter().flatten();
    for (path, item) in paths {
        for (method, route) in item.as_object_mut().into_iter().flatten() {
            if ["take_event", "post_event", "post_and_reserve"].iter().any(|id| route["operationId"] == *id) {
                route["requestBody"]["content"]["application/json"]["example"] = json!({
                    "request_id": "S-100",
                    "contact": { "id": "C-08", "name": "Hotel Miramar", "email": "miramar@example.org" },
                    "message": "Please quote for refitting the breakfast kitchen.",
                });
            }
            if route.get("security").is_none() {
                describe_token_route(path, method, route);
            }
        }
    }
    document
});

/// Adds what follows from a route's extractors, so that no handler has to list it.
fn describe_token_route(path: &str, method: &str, route: &mut Value) {
    let writes = method == "post";
    let has_body = route.get("requestBody").is_some();
    let has_fields = has_body && !path.contains("/workflows/");
    let has_query = route["parameters"].as_array().into_iter().flatten().any(|it| it["in"] == "query");
    route["security"] = json!([{ "token": [if writes { "automate" } else { "read" }] }]);
    let problems = [
        ("400", has_query || has_body, "The query or the body is unreadable"),
        ("401", true, "No token, or one that was revoked"),
        ("403", writes, "This token may not do that"),
        ("404", path.contains('{'), "The path names something that does not exist"),
        ("408", has_body, "Sent too slowly"),
        ("413", has_body, if has_fields { "Over 1 MiB" } else { "Too large, or too many values" }),
        ("422", has_fields, "A field is missing, unknown or invalid"),
        ("503", true, "The database is away: send the same request again"),
    ];
    for (status, _, description) in problems.into_iter().filter(|(_, applies, _)| *applies) {
        let content = json!({ PROBLEM_JSON: { "schema": { "$ref": "#/components/schemas/Problem" } } });
        route["responses"][status] = json!({ "description": description, "content": content });
    }
}

pub async fn serve(app: Data<App>) -> Json<Value> {
    let mut document = DOCUMENT.clone();
    document["servers"] = json!([{ "url": app.config.server.public_url.as_str().trim_end_matches('/') }]);
    Json(document)
}
